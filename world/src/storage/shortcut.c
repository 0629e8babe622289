#include "storage/shortcut.h"

#include "world.h"

#define SAME_OFFSET(own, member, head, its_member)                      \
    _Static_assert(offsetof(own, member) == offsetof(head, its_member), \
                   #own "." #member " is part of the ABI")

SAME_OFFSET(keel_world, version, keel_m_world, version);
SAME_OFFSET(keel_world, locks, keel_m_world, locks);
SAME_OFFSET(keel_world, callbacks, keel_m_world, callbacks);
SAME_OFFSET(keel_world, chunks.items, keel_m_world, chunks);
SAME_OFFSET(keel_world, index.pages, keel_m_world, pages);
SAME_OFFSET(keel_world, index.page_count, keel_m_world, page_count);
SAME_OFFSET(chunk_entry, chunk, keel_m_chunk, start);
SAME_OFFSET(chunk_entry, shortcuts, keel_m_chunk, shortcuts);
SAME_OFFSET(chunk_entry, shortcut_mask, keel_m_chunk, shortcut_mask);
_Static_assert(sizeof(chunk_entry) == sizeof(keel_m_chunk) && offsetof(chunk, rows_version) == 0 &&
                   VACANT == 1u << 31,
               "these are part of the ABI");

uint32_t kw_shortcut_capacity(size_t count)
{
    uint32_t capacity = 1;
    while (capacity < 2 * count)
        capacity *= 2;
    return capacity;
}

void kw_shortcuts_refresh(table *table)
{
    for (uint32_t at = 0; at < table->shortcut_capacity; at++)
        table->shortcuts[at].key = KEEL_M_NO_SHORTCUT;

    size_t mask = table->shortcut_capacity - 1;
    for (const part *part = table->parts; part < table->parts + table->part_count; part++) {
        if (!has_shortcut(part->component))
            continue;
        size_t at = (size_t)part->key / sizeof(keel_m_shortcut);
        while (table->shortcuts[at & mask].key != KEEL_M_NO_SHORTCUT)
            at++;
        keel_m_shortcut *shortcut = &table->shortcuts[at & mask];
        shortcut->key = part->key;
        shortcut->toggles = part->toggles;
        for (size_t index = 0; index < smaller(part->column_count, KEEL_M_SHORTCUT_COLUMNS); index++)
            shortcut->columns[index] = part->columns[index].offset;
    }
}
