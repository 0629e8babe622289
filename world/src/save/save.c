/* Saving a world or a snapshot, to bytes or to a file. */
#include "save/file.h"
#include "save/format.h"
#include "snapshot/snapshot.h"

/* To `path` or to `bytes`, whichever is given. */
static bool save_to(const keel_world *world, const archive *sections, const keel_allocator *allocator,
                    const char *path, keel_bytes *bytes)
{
    if (!bytes && !(path && path[0]))
        return FAIL(world, ARGUMENT, "cannot save: the path or `bytes` is NULL or empty");
    file_call call = {"save", path, world->on_error};
    keel_error_handler on_error = kw_file_errors(&call);
    keel_bytes fresh = {.allocator = *allocator};
    if (!kw_encode(world, sections, &fresh, &on_error))
        return false;

    if (bytes) {
        keel_bytes_destroy(bytes);
        *bytes = fresh;
        return true;
    }
    bool ok = keel_bytes_save(&fresh, path, &on_error);
    keel_bytes_destroy(&fresh);
    return ok;
}

static bool save_world(keel_world *world, const char *path, keel_bytes *bytes)
{
    if (!MAY_RESTRUCTURE(world, "save the world"))
        return false;
    world->callbacks++;
    bool ok = save_to(world, NULL, &world->allocator, path, bytes);
    world->callbacks--;
    return ok;
}

static bool save_snapshot(const keel_snapshot *snapshot, const char *path, keel_bytes *bytes)
{
    if (!snapshot)
        return keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot save the snapshot: it is NULL");
    if (!snapshot->world)
        return FAIL(snapshot, LIFECYCLE, "cannot save the snapshot: nothing has been captured into it");
    return save_to(snapshot->world, snapshot->sections, &snapshot->allocator, path, bytes);
}

bool keel_world_save(keel_world *world, const char *path)
{
    return save_world(world, path, NULL);
}

bool keel_world_save_bytes(keel_world *world, keel_bytes *bytes)
{
    return save_world(world, NULL, bytes);
}

bool keel_snapshot_save(const keel_snapshot *snapshot, const char *path)
{
    return save_snapshot(snapshot, path, NULL);
}

bool keel_snapshot_save_bytes(const keel_snapshot *snapshot, keel_bytes *bytes)
{
    return save_snapshot(snapshot, NULL, bytes);
}
