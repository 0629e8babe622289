#include "roster.h"

#include "support/sort.h"

bool kj_roster_add(const keel_allocator *allocator, roster *roster, const char *name, uint64_t number,
                   const void *item)
{
    if (!array_reserve(allocator, roster, 1))
        return false;
    array_append(roster, ((entry){name, number, (void *)item}));
    return true;
}

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first;
    const entry *b = second;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

void kj_roster_sort(roster *roster)
{
    if (roster->count > 1)
        sort_in_place(roster->items, roster->count, sizeof(entry), compare_entries);
    roster->sorted = roster->count;
}

static const entry *first_from(const roster *roster, const char *name, uint64_t least)
{
    const entry wanted = {name, least, NULL};
    size_t low = 0;
    for (size_t high = roster->sorted; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_entries(&roster->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < roster->sorted && same_text(roster->items[low].name, name) ? &roster->items[low] : NULL;
}

const entry *kj_roster_between(const roster *roster, const char *name, uint64_t least, uint64_t end)
{
    const entry *found = first_from(roster, name, least);
    return found && found->number < end ? found : NULL;
}

void *kj_roster_named(const roster *roster, const char *name)
{
    const entry *found = first_from(roster, name, 0);
    return found ? found->item : NULL;
}

void *kj_roster_numbered(const roster *roster, uint64_t number)
{
    const entry *found = first_from(roster, "", number);
    return found && found->number == number ? found->item : NULL;
}
