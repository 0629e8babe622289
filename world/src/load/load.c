/* Loading: checking the frame of a file, going through its blocks, and handing over the result. */
#include "load/load.h"

#include "snapshot/snapshot.h"

#include <inttypes.h>

typedef struct allocation {
    struct allocation *next;
    size_t size;
    uint64_t contents[];
} allocation;

void *kw_load_allocate(loader *loader, size_t count, size_t item_size)
{
    size_t size = 0;
    bool sane = !loader->failed && !__builtin_mul_overflow(count, item_size, &size) && size < SIZE_MAX / 2;
    allocation *fresh = sane ? allocate(loader->allocator, sizeof *fresh + size) : NULL;
    if (!fresh) {
        kw_load_fail(loader, KEEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    fresh->next = loader->allocations;
    fresh->size = sizeof *fresh + size;
    loader->allocations = fresh;
    return fresh->contents;
}

static void release_loader(loader *loader)
{
    while (loader->allocations) {
        allocation *first = loader->allocations;
        loader->allocations = first->next;
        release(loader->allocator, first, first->size);
    }
    array_release(loader->allocator, &loader->types);
}

uint32_t keel_save_version(const void *data, size_t size)
{
    if (!data || size < LENGTH_OFFSET || memcmp(data, KEEL_SAVE_MAGIC, KEEL_SAVE_MAGIC_SIZE) != 0)
        return 0;
    return (uint32_t)number_at((const unsigned char *)data + VERSION_OFFSET, U32);
}

#define REJECT(loader, ...) kw_load_fail(loader, KEEL_ERROR_FORMAT, __VA_ARGS__)

/* The frame is the same in every version, so damage is told from a newer format by looking at it first. */
static bool check_frame(loader *loader, const unsigned char *bytes, size_t size)
{
    if (!size)
        return REJECT(loader, "it is empty");
    if (memcmp(bytes, KEEL_SAVE_MAGIC, smaller(size, KEEL_SAVE_MAGIC_SIZE)) != 0)
        return REJECT(loader, "it is not a Keel save");
    if (size < HEADER_SIZE + CHECKSUM_SIZE)
        return REJECT(loader, "it is cut short, after %zu bytes", size);

    uint64_t length = number_at(bytes + LENGTH_OFFSET, U64);
    if (size < length)
        return REJECT(loader, "it is cut short: it has %zu of its %" PRIu64 " bytes", size, length);
    if (size > length)
        return REJECT(loader, "it is corrupt: it goes on past its stated length, %" PRIu64 " bytes", length);
    if (keel_checksum(0, bytes, size - CHECKSUM_SIZE) != number_at(bytes + size - CHECKSUM_SIZE, U32))
        return REJECT(loader, "it is corrupt: its checksum does not match");

    uint32_t version = keel_save_version(bytes, size);
    if (version > KEEL_SAVE_VERSION)
        return TOO_NEW(loader, "format %" PRIu32 ", and this program reads up to %d", version,
                       KEEL_SAVE_VERSION);
    return version || REJECT(loader, "it is corrupt: there is no format 0");
}

typedef struct block_kind {
    const char *tag;
    void (*load)(loader *loader);
    bool repeats;
} block_kind;

/* In the order that they must come in. */
static const block_kind block_kinds[] = {
    {TAG_TYPE, kw_load_type, true},   {TAG_SLOTS, kw_load_slots, false},
    {TAG_TABLE, kw_load_table, true}, {TAG_NAMES, kw_load_names, false},
    {TAG_WATCH, kw_load_watch, true}, {TAG_SECTION, kw_load_section, true},
};

static bool is_small_letter(unsigned char letter)
{
    return letter >= 'a' && letter <= 'z';
}

/* NULL for a block that is to be passed over, and on failure. */
static const block_kind *find_block_kind(loader *loader, const unsigned char *tag)
{
    for (size_t index = 0; index < sizeof block_kinds / sizeof block_kinds[0]; index++)
        if (memcmp(tag, block_kinds[index].tag, TAG_SIZE) == 0)
            return &block_kinds[index];

    bool optional = true;
    for (size_t at = 0; at < TAG_SIZE; at++) {
        optional &= is_small_letter(tag[at]);
        if (!is_small_letter(tag[at]) && (tag[at] < 'A' || tag[at] > 'Z'))
            kw_load_corrupt(loader, "a block has no tag");
    }
    if (!optional)
        TOO_NEW(loader, "the unknown block %.4s", (const char *)tag);
    return NULL;
}

/* Its name, or NULL if the file has no sections. */
static const char *first_section(loader *loader, const unsigned char *end)
{
    const unsigned char *start = loader->next;
    const char *name = NULL;
    for (loader->end = end; !name && loader->next < end && !loader->failed;) {
        const unsigned char *tag = kw_take_items(loader, 1, TAG_SIZE);
        uint64_t size = kw_take_number(loader, U64);
        if (tag && memcmp(tag, TAG_SECTION, TAG_SIZE) == 0)
            name = kw_take_text(loader);
        else
            kw_take_items(loader, size, 1);
    }
    loader->next = start;
    return name;
}

/* The save of a game where a world's is wanted, or the reverse, would otherwise be reported type by type. */
static void check_kind(loader *loader, const char *section)
{
    const keel_load_source *source = loader->source;
    if (!section && keel_snapshot_section_at(source->initial, 0))
        REJECT(loader, "it is the save of a world alone, not of a game; use keel_world_load");
    if (section && source->world && !source->initial && loader->desc->unknown != KEEL_UNKNOWN_DROP)
        kw_load_fail(loader, KEEL_ERROR_NOT_FOUND,
                     "it has the section \"%s\", which a world has no place for; load it into a game or a "
                     "snapshot, or load with KEEL_UNKNOWN_DROP",
                     section);
}

static void load_blocks(loader *loader, const unsigned char *end)
{
    const block_kind *earliest = block_kinds;
    bool has_slots = false;
    for (loader->end = end; loader->next < end; loader->end = end) {
        const unsigned char *tag = kw_take_items(loader, 1, TAG_SIZE);
        const unsigned char *body = kw_take_items(loader, kw_take_number(loader, U64), 1);
        const block_kind *kind = tag && body ? find_block_kind(loader, tag) : NULL;
        if (kind && kind < earliest)
            kw_load_corrupt(loader, "a %s block is out of order", kind->tag);
        if (loader->failed)
            return;
        if (!kind)
            continue;

        earliest = kind->repeats ? kind : kind + 1;
        has_slots |= kind->load == kw_load_slots;
        loader->end = loader->next;
        loader->next = body;
        kind->load(loader);
        if (loader->next != loader->end)
            kw_load_corrupt(loader, "a %s block is longer than its contents", kind->tag);
    }
    if (!has_slots)
        kw_load_corrupt(loader, "it has no " TAG_SLOTS " block");
}

static bool decode(loader *loader, keel_snapshot *snapshot, const unsigned char *bytes, size_t size)
{
    if (!check_frame(loader, bytes, size))
        return false;
    keel_world *world = keel_world_create(
        &(keel_world_desc){.allocator = snapshot->counted, .on_error = {kw_ignore_error, NULL}});
    if (!world)
        return kw_load_fail(loader, KEEL_ERROR_MEMORY, "out of memory");

    world->on_error = loader->on_error;
    loader->world = world;
    loader->sections = snapshot->spare;
    loader->start = bytes;
    loader->next = bytes + HEADER_SIZE;
    const unsigned char *end = bytes + size - CHECKSUM_SIZE;
    check_kind(loader, first_section(loader, end));
    load_blocks(loader, end);
    kw_load_check_slots(loader);
    kw_load_missing_sections(loader);
    world->on_error = snapshot->on_error;

    bool ok = !loader->failed && !loader->refused;
    keel_world_destroy(ok ? snapshot->world : world);
    if (ok) {
        kw_snapshot_part(snapshot);
        snapshot->world = world;
        snapshot->spare = snapshot->sections;
        snapshot->sections = loader->sections;
    }
    kw_archive_clear(snapshot->spare);
    return ok;
}

/* Reads no more than the header of a foreign file, and no more of any other than shows that it is too
 * long. */
static bool read_file(const loader *loader, const char *path, keel_bytes *bytes)
{
    FILE *file = kw_file_open(path, &loader->on_error);
    if (!file)
        return false;
    bool ok = kw_file_read(file, bytes, HEADER_SIZE + CHECKSUM_SIZE, &loader->on_error);
    if (ok && bytes->size > HEADER_SIZE && memcmp(bytes->data, KEEL_SAVE_MAGIC, KEEL_SAVE_MAGIC_SIZE) == 0) {
        uint64_t length = number_at(bytes->data + LENGTH_OFFSET, U64);
        ok = kw_file_read(file, bytes, length < SIZE_MAX ? (size_t)length + 1 : SIZE_MAX, &loader->on_error);
    }
    fclose(file);
    return ok;
}

static bool check_desc(loader *loader)
{
    const keel_load_desc *desc = loader->desc;
    if ((unsigned)desc->unknown > KEEL_UNKNOWN_KEEP)
        return kw_load_fail(loader, KEEL_ERROR_ARGUMENT, "`unknown` is not a keel_unknown_data");
    for (size_t index = 0; index < desc->type_count; index++)
        if (!keel_type_check(desc->types ? desc->types[index] : NULL, &loader->on_error))
            return false;
    for (size_t index = 0; index < desc->rename_count; index++)
        if (!desc->renames || !desc->renames[index].from || !desc->renames[index].to ||
            !desc->renames[index].to[0])
            return kw_load_fail(loader, KEEL_ERROR_ARGUMENT, "each rename needs `from` and `to`");
    for (size_t index = 0; index < desc->migration_count; index++)
        if (!desc->migrations || !desc->migrations[index].type || !desc->migrations[index].migrate)
            return kw_load_fail(loader, KEEL_ERROR_ARGUMENT, "each migration needs `type` and `migrate`");
    return true;
}

bool keel_snapshot_load_with(keel_snapshot *snapshot, const keel_load_source *source,
                             const keel_load_desc *desc)
{
    if (!snapshot)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot load: the snapshot is NULL");
    if (!source || (!source->data && !(source->path && source->path[0])))
        return FAIL(snapshot, ARGUMENT, "cannot load: the path or the data is NULL or empty");

    loader loader = {.source = source,
                     .desc = desc ? desc : &(const keel_load_desc){0},
                     .allocator = &snapshot->allocator,
                     .call = {"load", source->path, snapshot->on_error}};
    loader.on_error = kw_file_errors(&loader.call);
    keel_bytes read = {.allocator = snapshot->allocator};
    bool ok = check_desc(&loader) && (source->data ? decode(&loader, snapshot, source->data, source->size)
                                                   : read_file(&loader, source->path, &read) &&
                                                         decode(&loader, snapshot, read.data, read.size));
    release_loader(&loader);
    keel_bytes_destroy(&read);
    return ok;
}

bool keel_snapshot_load(keel_snapshot *snapshot, const char *path, const keel_load_desc *desc)
{
    return keel_snapshot_load_with(snapshot, &(keel_load_source){.path = path}, desc);
}

bool keel_snapshot_load_bytes(keel_snapshot *snapshot, const void *data, size_t size,
                              const keel_load_desc *desc)
{
    return keel_snapshot_load_with(snapshot, &(keel_load_source){.data = data, .size = size}, desc);
}

static bool load_world(keel_world *world, keel_load_source source, const keel_load_desc *desc)
{
    if (!MAY_RESTRUCTURE(world, "load the world"))
        return false;
    keel_snapshot *snapshot = keel_snapshot_create(&(keel_snapshot_desc){world->allocator, world->on_error});
    source.world = world;
    world->callbacks++;
    bool ok = snapshot && keel_snapshot_load_with(snapshot, &source, desc);
    world->callbacks--;

    file_call call = {"load", source.path, world->on_error};
    world->on_error = kw_file_errors(&call);
    ok = ok && keel_world_restore(world, snapshot);
    world->on_error = call.on_error;

    world->callbacks++;
    keel_snapshot_destroy(snapshot);
    world->callbacks--;
    return ok;
}

bool keel_world_load(keel_world *world, const char *path, const keel_load_desc *desc)
{
    return load_world(world, (keel_load_source){.path = path}, desc);
}

bool keel_world_load_bytes(keel_world *world, const void *data, size_t size, const keel_load_desc *desc)
{
    return load_world(world, (keel_load_source){.data = data, .size = size}, desc);
}
