#include "cell.h"

#include "plain.h"

static void retain(size_t *references)
{
    __atomic_add_fetch(references, 1, __ATOMIC_RELAXED);
}

static bool was_last(size_t *references)
{
    return __atomic_sub_fetch(references, 1, __ATOMIC_ACQ_REL) == 0;
}

static void release_blob(const keeper *keeper, blob *blob)
{
    if (blob && was_last(&blob->references))
        keel_allocator_release(&keeper->allocator, blob, sizeof *blob + blob->size, WORD_ALIGNMENT);
}

const char *kl_blob_bytes(const blob *blob, size_t *size)
{
    *size = blob ? blob->size : sizeof EMPTY_TABLE - 1;
    return blob ? blob->bytes : EMPTY_TABLE;
}

keeper *kl_keeper_create(const keel_allocator *allocator, const char *name, bool holds_objects)
{
    size_t name_size = strlen(name) + 1;
    keeper *fresh = allocate(allocator, sizeof *fresh + name_size, WORD_ALIGNMENT);
    if (!fresh)
        return NULL;
    fresh->references = 1;
    fresh->allocator = *allocator;
    fresh->holds_objects = holds_objects;
    memcpy(fresh->name, name, name_size);
    return fresh;
}

life *kl_keeper_take_ended(keeper *keeper)
{
    if (!keeper->due && __atomic_load_n(&keeper->ended, __ATOMIC_RELAXED)) {
        for (life *ended = __atomic_exchange_n(&keeper->ended, NULL, __ATOMIC_ACQUIRE), *next = NULL; ended;
             ended = next) {
            next = ended->next;
            ended->next = keeper->due;
            keeper->due = ended;
        }
    }
    life *earliest = keeper->due;
    keeper->due = earliest ? earliest->next : NULL;
    return earliest;
}

void kl_keeper_release(keeper *keeper)
{
    if (!was_last(&keeper->references))
        return;
    for (life *ended = NULL; (ended = kl_keeper_take_ended(keeper));)
        kl_life_free(ended);
    const keel_allocator allocator = keeper->allocator;
    keel_allocator_release(&allocator, keeper, sizeof *keeper + strlen(keeper->name) + 1, WORD_ALIGNMENT);
}

life *kl_life_create(keeper *keeper)
{
    life *fresh = allocate(&keeper->allocator, sizeof *fresh, WORD_ALIGNMENT);
    if (!fresh)
        return NULL;
    *fresh = (life){.references = 1, .keeper = keeper};
    retain(&keeper->references);
    return fresh;
}

void kl_life_free(life *life)
{
    release_blob(life->keeper, life->last);
    keel_allocator_release(&life->keeper->allocator, life, sizeof *life, WORD_ALIGNMENT);
}

bool kl_cell_store(cell *cell, keeper *keeper, const void *bytes, size_t size)
{
    /* A restore can bring a value from another world, whose memory is that world's. */
    keeper = cell->life ? cell->life->keeper : keeper;
    blob *fresh = keel_allocator_allocate(&keeper->allocator, sizeof *fresh + size, WORD_ALIGNMENT);
    if (!fresh)
        return false;
    fresh->references = 1;
    fresh->size = size;
    if (size)
        memcpy(fresh->bytes, bytes, size);

    if (!cell->life) {
        cell->life = kl_life_create(keeper);
        if (!cell->life) {
            keel_allocator_release(&keeper->allocator, fresh, sizeof *fresh + size, WORD_ALIGNMENT);
            return false;
        }
        cell->life->owed = true;
    }
    release_blob(keeper, cell->blob);
    cell->blob = fresh;
    return true;
}

void kl_cell_release(cell *cell)
{
    const struct cell old = *cell;
    *cell = (struct cell){0};
    if (!old.life)
        return;
    /* Once this lets go of the life, another thread could free the keeper, whose allocator the blob needs. */
    keeper *keeper = old.life->keeper;
    retain(&keeper->references);
    if (was_last(&old.life->references)) {
        old.life->last = old.blob;
        old.life->next = __atomic_load_n(&keeper->ended, __ATOMIC_RELAXED);
        while (!__atomic_compare_exchange_n(&keeper->ended, &old.life->next, old.life, true, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED))
            continue;
        was_last(&keeper->references);
    } else {
        release_blob(keeper, old.blob);
    }
    kl_keeper_release(keeper);
}

/* ---- Hooks ---- */

static bool copy(void *to, const void *from, void *context)
{
    (void)from;
    (void)context;
    cell *twin = to;
    if (twin->life)
        retain(&twin->life->references);
    if (twin->blob)
        retain(&twin->blob->references);
    return true;
}

static void destroy(void *value, void *context)
{
    (void)context;
    kl_cell_release(value);
}

static uint64_t hash(const void *value, void *context)
{
    (void)context;
    size_t size = 0;
    const char *bytes = kl_blob_bytes(((const cell *)value)->blob, &size);
    const keel_type run = {.name = "bytes", .kind = KEEL_KIND_BYTES, .size = (uint32_t)size, .alignment = 1};
    return size ? keel_hash_values(size, &run, bytes, 1) : 0;
}

static size_t save(const void *value, void *to, size_t capacity, void *context)
{
    (void)context;
    size_t size = 0;
    const char *bytes = kl_blob_bytes(((const cell *)value)->blob, &size);
    if (size <= capacity)
        memcpy(to, bytes, size);
    return size;
}

static bool load(void *value, const void *bytes, size_t size, void *context)
{
    return kl_cell_store(value, context, bytes, size);
}

keel_hooks kl_keeper_hooks(keeper *keeper)
{
    return keeper->holds_objects ? (keel_hooks){.copy = copy, .destroy = destroy, .context = keeper}
                                 : (keel_hooks){copy, destroy, hash, save, load, keeper};
}

keeper *kl_keeper_of(const keel_type *type)
{
    return type->hooks && type->hooks->copy == copy ? type->hooks->context : NULL;
}
