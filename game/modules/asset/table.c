/* Handles, the entries that they lead to, and the queues that entries wait in. */
#include "asset.h"

#include "support/splitmix.h"

/* Little-endian words, the last of which has at least one zero byte to end the text. Not keel_hash_text,
 * which is free to change: handles are in saves. */
static uint64_t fold(uint64_t hash, const char *text, size_t length)
{
    for (size_t start = 0; start <= length; start += sizeof hash) {
        uint64_t word = 0;
        for (size_t byte = 0; byte < sizeof word && start + byte < length; byte++)
            word |= (uint64_t)(unsigned char)text[start + byte] << (8 * byte);
        hash = splitmix(hash ^ word);
    }
    return hash;
}

keel_asset kg_asset_handle(asset_name name)
{
    uint64_t hash = fold(fold(0, name.type, strlen(name.type)), name.key, name.key_length);
    return hash ? hash : 1;
}

keel_asset keel_asset_handle(const keel_type *type, const char *key)
{
    return type && type->name && key ? kg_asset_handle((asset_name){type->name, key, strlen(key)}) : 0;
}

static size_t place_of(const keel_asset_table *table, keel_asset handle)
{
    size_t place = 0;
    for (size_t end = table->slots.count; place < end;) {
        size_t middle = place + ((end - place) / 2);
        if (table->slots.items[middle].handle < handle)
            place = middle + 1;
        else
            end = middle;
    }
    return place;
}

asset_entry *kg_asset_find(const keel_asset_table *table, keel_asset handle)
{
    size_t place = place_of(table, handle);
    bool found = place < table->slots.count && table->slots.items[place].handle == handle;
    return found ? table->slots.items[place].entry : NULL;
}

bool kg_asset_is_named(const asset_entry *entry, asset_name name)
{
    return strcmp(entry->type_name, name.type) == 0 && strlen(entry->key) == name.key_length &&
           memcmp(entry->key, name.key, name.key_length) == 0;
}

const keel_asset_loader *kg_asset_loader(const keel_asset_table *table, const char *type_name)
{
    for (size_t index = 0; index < table->loader_count; index++)
        if (strcmp(table->loaders[index].type->name, type_name) == 0)
            return &table->loaders[index];
    return NULL;
}

static size_t entry_size(const char *type_name, size_t key_length)
{
    return sizeof(asset_entry) + key_length + 1 + strlen(type_name) + 1;
}

asset_entry *kg_asset_create(keel_asset_table *table, asset_name name)
{
    if (!array_reserve(table->allocator, &table->slots, 1))
        return NULL;
    asset_entry *entry = allocate(table->allocator, entry_size(name.type, name.key_length), WORD_ALIGNMENT);
    if (!entry)
        return NULL;
    memcpy(entry->key, name.key, name.key_length);
    entry->type_name = memcpy(entry->key + name.key_length + 1, name.type, strlen(name.type) + 1);
    entry->handle = kg_asset_handle(name);
    entry->loader = kg_asset_loader(table, name.type);
    entry->state = entry->loader ? KEEL_ASSET_LOADING : KEEL_ASSET_FAILED;

    size_t place = place_of(table, entry->handle);
    asset_slot *slot = table->slots.items + place;
    memmove(slot + 1, slot, (table->slots.count++ - place) * sizeof *slot);
    *slot = (asset_slot){entry->handle, entry};
    /* In case whoever wanted it fails before holding it. */
    kg_asset_enqueue(table, RELEASED, entry);
    return entry;
}

void kg_asset_destroy(keel_asset_table *table, asset_entry *entry)
{
    size_t place = place_of(table, entry->handle);
    asset_slot *slot = table->slots.items + place;
    memmove(slot, slot + 1, (--table->slots.count - place) * sizeof *slot);
    array_release(table->allocator, &entry->requirements);
    keel_allocator_release(table->allocator, entry, entry_size(entry->type_name, strlen(entry->key)),
                           WORD_ALIGNMENT);
}

void kg_asset_enqueue(keel_asset_table *table, queue_name name, asset_entry *entry)
{
    entry_queue *queue = &table->queues[name];
    if (entry->queued[name])
        return;
    entry->queued[name] = true;
    entry->next[name] = NULL;
    *(queue->first ? &queue->last->next[name] : &queue->first) = entry;
    queue->last = entry;
}

asset_entry *kg_asset_dequeue(keel_asset_table *table, queue_name name)
{
    asset_entry *entry = table->queues[name].first;
    if (entry) {
        table->queues[name].first = entry->next[name];
        entry->queued[name] = false;
    }
    return entry;
}
