/* Questions about a world or a snapshot that take a search. */
#ifndef KEEL_SUPPORT_INSPECT_H
#define KEEL_SUPPORT_INSPECT_H

#include "text.h"

#include <keel/game.h>
#include <keel/world/inspect.h>

/* Hidden entities count too. */
static inline size_t count_holders(const keel_world *world, const keel_type *component)
{
    const uint64_t key = keel_type_key(component);
    size_t count = 0;
    keel_table_info table;
    for (size_t index = 0; keel_world_table_at(world, index, &table); index++)
        for (size_t part = 0; part < table.component_count; part++)
            count += keel_type_key(table.components[part]) == key ? table.entity_count : 0;
    return count;
}

static inline bool take_first_record(void *first, keel_section *section)
{
    keel_record record;
    if (keel_section_next(section, &record))
        *(keel_record *)first = record;
    return true;
}

/* The state or input of that name, as a game's snapshot holds it; all zero if it has none. */
static inline keel_record captured_data(const keel_snapshot *snapshot, keel_data_role role, const char *name)
{
    const char *prefix = role == KEEL_DATA_INPUT ? "input " : "state ";
    keel_record first = {0};
    const char *section = NULL;
    for (size_t index = 0; !first.type && (section = keel_snapshot_section_at(snapshot, index)); index++)
        if (strncmp(section, prefix, strlen(prefix)) == 0 && same_text(section + strlen(prefix), name))
            keel_snapshot_read(
                snapshot, &(keel_section_desc){.name = section, .read = take_first_record, .owner = &first});
    return first;
}

#endif
