/* Each table's side of keel/world/private/shortcut.h. */
#ifndef KW_SHORTCUT_H
#define KW_SHORTCUT_H

#include "storage/table.h"

/* How many slots a table needs, if this many of its components have a shortcut. */
uint32_t kw_shortcut_capacity(size_t count);

static inline bool has_shortcut(const component *component)
{
    const keel_type *type = component->type;
    return !type_owns(type) && (component->column_count || (type->flags & KEEL_TYPE_TOGGLEABLE));
}

/* For a table whose columns have moved. */
void kw_shortcuts_refresh(table *table);

#endif
