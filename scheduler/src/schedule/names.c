/* Checks names, parses lists such as "input, physics, audio?", and interns both. */
#include "schedule/names.h"

#include <string.h>

#define BLANKS " \t\r\n"
#define FNV_OFFSET UINT64_C(0xCBF29CE484222325)
#define FNV_PRIME UINT64_C(0x100000001B3)

typedef struct list_entry {
    const char *name;
    size_t length;
    bool optional;
} list_entry;

static bool is_blank(char character)
{
    return character != '\0' && strchr(BLANKS, character);
}

static size_t trimmed_length(const char *text, size_t length)
{
    while (length > 0 && is_blank(text[length - 1]))
        length--;
    return length;
}

/* A cursor for next_entry; NULL if the list has no entries. */
static const char *first_entry(const char *list)
{
    return list && list[strspn(list, BLANKS)] != '\0' ? list : NULL;
}

static list_entry next_entry(const char **cursor)
{
    const char *name = *cursor + strspn(*cursor, BLANKS);
    size_t length = strcspn(name, ",");
    *cursor = name[length] == ',' ? name + length + 1 : NULL;
    length = trimmed_length(name, length);
    bool optional = length > 0 && name[length - 1] == '?';
    return (list_entry){name, optional ? trimmed_length(name, length - 1) : length, optional};
}

const char *ks_name_fault(const char *name)
{
    if (!name || name[0] == '\0')
        return "is missing";
    if (strpbrk(name, ",?"))
        return "must hold no comma or '?'";
    if (is_blank(name[0]) || is_blank(name[strlen(name) - 1]))
        return "must not begin or end with a space";
    return NULL;
}

const char *ks_list_fault(const char *list)
{
    for (const char *cursor = first_entry(list); cursor;) {
        list_entry entry = next_entry(&cursor);
        if (entry.length == 0)
            return "has an empty entry; put one comma between each two names";
        if (memchr(entry.name, '?', entry.length))
            return "has a '?' that does not end a name";
    }
    return NULL;
}

static uint64_t hash_name(const char *name, size_t length)
{
    uint64_t hash = FNV_OFFSET;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * FNV_PRIME;
    return hash;
}

static symbol *find(const map *symbols, const char *name, size_t length)
{
    symbol *found = ks_map_find(symbols, hash_name(name, length));
    while (found && (strncmp(found->name, name, length) != 0 || found->name[length] != '\0'))
        found = found->same_hash;
    return found;
}

static symbol *intern(map *symbols, arena *memory, const char *name, size_t length)
{
    symbol *found = find(symbols, name, length);
    if (found)
        return found;
    symbol *made = ks_arena_allocate(memory, 1, sizeof(symbol) + length + 1);
    if (!made)
        return NULL;
    memcpy(made->name, name, length);
    uint64_t hash = hash_name(name, length);
    made->same_hash = ks_map_find(symbols, hash);
    return ks_map_put(symbols, memory, hash, made) ? made : NULL;
}

symbol *ks_symbol_find(const map *symbols, const char *name)
{
    return find(symbols, name, strlen(name));
}

symbol *ks_symbol_intern(map *symbols, arena *memory, const char *name)
{
    return intern(symbols, memory, name, strlen(name));
}

bool ks_list_intern(map *symbols, arena *memory, const char *list, name_list *parsed)
{
    *parsed = (name_list){0};
    size_t count = 0;
    for (const char *cursor = first_entry(list); cursor; count++)
        next_entry(&cursor);
    if (count == 0)
        return true;
    parsed->items = ARENA_NEW(memory, reference, count);
    if (!parsed->items)
        return false;
    for (const char *cursor = list; cursor;) {
        list_entry entry = next_entry(&cursor);
        symbol *target = intern(symbols, memory, entry.name, entry.length);
        if (!target)
            return false;
        parsed->items[parsed->count++] = (reference){target, entry.optional};
    }
    return true;
}

bool ks_symbol_in_stage(const symbol *named, keel_stage stage)
{
    for (size_t i = 0; i < named->stages.count; i++) {
        if (named->stages.items[i] == stage)
            return true;
    }
    return false;
}
