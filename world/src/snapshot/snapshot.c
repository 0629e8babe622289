#include "snapshot/snapshot.h"

#include "entity/listener.h"
#include "query/watch.h"
#include "snapshot/mirror.h"

static void *counted_allocate(size_t size, size_t alignment, void *context)
{
    keel_snapshot *snapshot = context;
    void *block = keel_allocator_allocate(&snapshot->allocator, size, alignment);
    snapshot->size += block ? size : 0;
    return block;
}

static void counted_release(void *block, size_t size, size_t alignment, void *context)
{
    keel_snapshot *snapshot = context;
    snapshot->size -= size;
    keel_allocator_release(&snapshot->allocator, block, size, alignment);
}

keel_snapshot *keel_snapshot_create(const keel_snapshot_desc *desc)
{
    desc = desc ? desc : &(const keel_snapshot_desc){0};
    keel_snapshot *snapshot = allocate(&desc->allocator, sizeof *snapshot);
    if (!snapshot) {
        keel_error_report(&desc->on_error, KEEL_ERROR_MEMORY, "out of memory creating a snapshot");
        return NULL;
    }
    snapshot->allocator = desc->allocator;
    snapshot->counted = (keel_allocator){counted_allocate, counted_release, snapshot};
    snapshot->size = sizeof *snapshot;
    snapshot->on_error = desc->on_error;
    snapshot->sections = &snapshot->archives[0];
    snapshot->spare = &snapshot->archives[1];
    snapshot->sections->allocator = snapshot->spare->allocator = &snapshot->counted;
    snapshot->sections->heap = snapshot->spare->heap = (keel_heap){snapshot->counted, desc->on_error};
    return snapshot;
}

void kw_snapshot_part(keel_snapshot *snapshot)
{
    keel_world *world = snapshot->met;
    if (!world)
        return;
    spin_lock(&world->snapshots_lock);
    *snapshot->link_met = snapshot->next_met;
    if (snapshot->next_met)
        snapshot->next_met->link_met = snapshot->link_met;
    spin_unlock(&world->snapshots_lock);
    snapshot->met = NULL;
}

/* Notes that the two are the same from this moment. */
static void meet(keel_snapshot *snapshot, keel_world *world)
{
    if (snapshot->met != world) {
        kw_snapshot_part(snapshot);
        spin_lock(&world->snapshots_lock);
        snapshot->next_met = world->snapshots;
        snapshot->link_met = &world->snapshots;
        if (world->snapshots)
            world->snapshots->link_met = &snapshot->next_met;
        world->snapshots = snapshot;
        spin_unlock(&world->snapshots_lock);
        snapshot->met = world;
    }
    snapshot->met_version = world_mark(world);
}

void kw_snapshots_forget(keel_world *world)
{
    for (keel_snapshot *snapshot = world->snapshots; snapshot; snapshot = snapshot->next_met)
        snapshot->met = NULL;
}

void keel_snapshot_destroy(keel_snapshot *snapshot)
{
    if (!snapshot)
        return;
    kw_snapshot_part(snapshot);
    keel_world_destroy(snapshot->world);
    kw_archive_release(snapshot->sections);
    kw_archive_release(snapshot->spare);
    keel_allocator allocator = snapshot->allocator;
    release(&allocator, snapshot, sizeof *snapshot);
}

/* Names that are those of the last capture, in order, are known to be distinct. */
static bool check_distinct(const keel_world *world, const keel_snapshot *snapshot,
                           const keel_section_desc *sections, size_t count, const char *verb)
{
    size_t index = 0;
    while (index < smaller(count, snapshot->sections->sections.count) &&
           strcmp(sections[index].name, keel_snapshot_section_at(snapshot, index)) == 0)
        index++;
    for (; index < count; index++)
        for (size_t earlier = 0; earlier < index; earlier++)
            if (strcmp(sections[earlier].name, sections[index].name) == 0)
                return FAIL(world, DUPLICATE, "cannot %s: two sections are named \"%s\"", verb,
                            sections[index].name);
    return true;
}

static bool check_call(keel_world *world, const keel_snapshot *snapshot, const keel_section_desc *sections,
                       size_t count, const char *verb)
{
    if (!world && snapshot)
        return keel_error_report(&snapshot->on_error, KEEL_ERROR_ARGUMENT, "cannot %s: the world is NULL",
                                 verb);
    if (!MAY_RESTRUCTURE(world, verb))
        return false;
    if (world->holds)
        return REFUSE(world, LOCKED, "notices are held; call keel_world_release_notices first", verb);
    if (world->ticking)
        return REFUSE(world, LOCKED, "a tick is in progress; do it between ticks", verb);
    if (!snapshot || (count && !sections))
        return REFUSE(world, ARGUMENT, "the snapshot or the list of sections is NULL", verb);
    for (size_t index = 0; index < count; index++)
        if (!sections[index].name || !sections[index].write || !sections[index].read)
            return REFUSE(world, ARGUMENT, "each section needs a name, `write` and `read`", verb);
    return check_distinct(world, snapshot, sections, count, verb);
}

/* Fills the spare archive. The owners' callbacks must not change the world meanwhile. */
static bool write_sections(keel_world *world, keel_snapshot *snapshot, const keel_section_desc *sections,
                           size_t count)
{
    bool ok = true;
    world->callbacks++;
    for (size_t index = 0; ok && index < count; index++)
        ok = kw_section_store(snapshot->spare, &sections[index], &world->on_error);
    world->callbacks--;
    return ok;
}

/* Whether the snapshot's components have the world's shapes and hooks. Having met it does not ensure that:
 * the snapshot may have been restored from elsewhere, or the hooks rebound. */
static bool agree_on_components(const keel_world *world, const keel_snapshot *snapshot)
{
    ARRAY_EACH(kept, snapshot->world->components) {
        const keel_type *type = (*kept)->type;
        const component *live = map_get(&world->components_by_key, (*kept)->key);
        if (!live || (type->hooks && memcmp(type->hooks, live->type->hooks, sizeof *type->hooks) != 0))
            return false;
    }
    return true;
}

/* A world that may mean other things by the same names is captured into a fresh one. */
static keel_world *world_to_capture_into(keel_world *world, keel_snapshot *snapshot)
{
    if (snapshot->met != world || !agree_on_components(world, snapshot))
        return keel_world_create(
            &(keel_world_desc){.allocator = snapshot->counted, .on_error = world->on_error});
    snapshot->world->on_error = world->on_error;
    return snapshot->world;
}

bool keel_world_capture_with(keel_world *world, keel_snapshot *snapshot, const keel_section_desc *sections,
                             size_t count)
{
    if (!check_call(world, snapshot, sections, count, "capture the world"))
        return false;
    keel_world *kept =
        write_sections(world, snapshot, sections, count) ? world_to_capture_into(world, snapshot) : NULL;
    mirror mirror = {.to = kept,
                     .from = world,
                     .live = world,
                     .since = kept == snapshot->world ? snapshot->met_version : 0};

    world->callbacks++;
    bool ok = kept && kw_mirror_prepare(&mirror);
    if (ok) {
        kw_mirror_commit(&mirror);
        mirror.to = snapshot->world;
        snapshot->world = kept;
        archive *written = snapshot->spare;
        snapshot->spare = snapshot->sections;
        snapshot->sections = written;
        meet(snapshot, world);
    }
    /* Whichever the snapshot does not keep: its old world, or the fresh one that could not be filled. */
    if (mirror.to != snapshot->world)
        keel_world_destroy(mirror.to);
    if (snapshot->world)
        snapshot->world->on_error = snapshot->on_error;
    kw_archive_clear(snapshot->spare);
    world->callbacks--;
    return ok;
}

static bool check_sections(const keel_world *world, const archive *archive, const keel_section_desc *sections,
                           size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (!kw_archive_find(archive, sections[index].name, index))
            return FAIL(world, ABSENT,
                        "cannot restore the snapshot: it has no section \"%s\"; it was captured from %s",
                        sections[index].name,
                        archive->sections.count ? "a different program" : "a world alone, not from a game");

    for (size_t stored = 0; archive->sections.count != count && stored < archive->sections.count; stored++) {
        const char *name = archive_text(archive, archive->sections.items[stored].name);
        size_t index = 0;
        while (index < count && strcmp(sections[index].name, name) != 0)
            index++;
        if (index == count)
            return FAIL(world, NOT_FOUND,
                        "cannot restore the snapshot: nothing here takes its section \"%s\"; restore it into "
                        "what it was captured from",
                        name);
    }
    return true;
}

/* A layer that owns the world would never take up such a watch, and could not load its own saves again. */
static bool check_watches(const keel_world *world, const keel_world *incoming)
{
    ARRAY_EACH(watch, incoming->watches) {
        if (!world->owner || !(*watch)->name || !(*watch)->count)
            continue;
        const keel_watch *own = kw_watch_find(world, (*watch)->name);
        if (!own || !own->query)
            return FAIL(
                world, NOT_FOUND,
                "cannot restore the snapshot: nothing here has its watch \"%s\"; restore it into what it "
                "was captured from",
                (*watch)->name);
    }
    return true;
}

static bool check_stranger(keel_world *world, const keel_snapshot *snapshot)
{
    return snapshot->met == world ||
           (check_watches(world, snapshot->world) && kw_listeners_admit(world, snapshot->world));
}

/* Reads each section. If one fails, those that were touched are read back from the spare archive. */
static bool read_sections(keel_world *world, const keel_snapshot *snapshot, const keel_section_desc *sections,
                          size_t count)
{
    size_t touched = 0;
    bool ok = true;
    world->callbacks++;
    for (; ok && touched < count; touched++)
        ok = kw_section_restore(snapshot->sections,
                                kw_archive_find(snapshot->sections, sections[touched].name, touched),
                                &sections[touched], &world->on_error);
    for (size_t index = 0; !ok && index < touched; index++)
        if (!kw_section_restore(snapshot->spare, &snapshot->spare->sections.items[index], &sections[index],
                                &world->on_error))
            (void)FAIL(world, INCOMPLETE, "the section \"%s\" could not be put back as it was; restore again",
                       sections[index].name);
    world->callbacks--;
    return ok;
}

bool keel_world_restore_with(keel_world *world, keel_snapshot *snapshot, const keel_section_desc *sections,
                             size_t count)
{
    if (!check_call(world, snapshot, sections, count, "restore the world"))
        return false;
    if (!snapshot->world)
        return FAIL(world, LIFECYCLE, "cannot restore the snapshot: nothing has been captured into it");
    if (!check_sections(world, snapshot->sections, sections, count) || !check_stranger(world, snapshot))
        return false;

    mirror mirror = {.to = world,
                     .from = snapshot->world,
                     .live = world,
                     .since = snapshot->met == world ? snapshot->met_version : 0};
    bool prepared = write_sections(world, snapshot, sections, count) && kw_mirror_prepare(&mirror);
    bool ok = prepared && read_sections(world, snapshot, sections, count);
    if (ok) {
        kw_mirror_commit(&mirror);
        meet(snapshot, world);
        kw_listeners_restored(world);
    } else if (prepared) {
        kw_mirror_cancel(&mirror);
    }
    kw_archive_clear(snapshot->spare);
    return ok;
}

bool keel_world_capture(keel_world *world, keel_snapshot *snapshot)
{
    return keel_world_capture_with(world, snapshot, NULL, 0);
}

bool keel_world_restore(keel_world *world, keel_snapshot *snapshot)
{
    return keel_world_restore_with(world, snapshot, NULL, 0);
}

const keel_world *keel_snapshot_world(const keel_snapshot *snapshot)
{
    return snapshot ? snapshot->world : NULL;
}

const char *keel_snapshot_section_at(const keel_snapshot *snapshot, size_t index)
{
    if (!snapshot || index >= snapshot->sections->sections.count)
        return NULL;
    return archive_text(snapshot->sections, snapshot->sections->sections.items[index].name);
}

bool keel_snapshot_read(const keel_snapshot *snapshot, const keel_section_desc *section)
{
    if (!snapshot || !section || !section->name || !section->read)
        return keel_error_report(snapshot ? &snapshot->on_error : NULL, KEEL_ERROR_ARGUMENT,
                                 "cannot read a section: it needs a snapshot, a name and `read`");
    const stored_section *stored = kw_archive_find(snapshot->sections, section->name, 0);
    return stored && kw_section_restore(snapshot->sections, stored, section, &snapshot->on_error);
}

uint64_t keel_snapshot_hash(const keel_snapshot *snapshot)
{
    return snapshot ? kw_sections_hash(snapshot->sections, keel_world_hash(snapshot->world)) : 0;
}

size_t keel_snapshot_size(const keel_snapshot *snapshot)
{
    return snapshot ? snapshot->size : 0;
}
