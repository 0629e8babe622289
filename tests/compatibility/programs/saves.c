/* Save files, loaded by a later version of the program and by a tool. Prints:
 *   begins as a save 1, in a format that is known 1
 *   from a file: 0v1 Vitality{hearts: 3, shield: 5}
 *   from bytes: 0v1 Vitality{hearts: 3, shield: 5}
 *   a tool sees: 0v1 Health{points: 30}
 *   and saves the same bytes 1
 *   every way in agrees 1
 */
#include <keel/world.h>
#include <stdio.h>
#include <string.h>

KEEL_COMPONENT(Health, (int32_t, points));
KEEL_COMPONENT(Vitality, (int32_t, hearts), (int32_t, shield), defaults(0, 5));

static bool points_to_hearts(void *value, const keel_type *old_type, const void *old_value, void *context)
{
    int32_t points;
    memcpy(&points, (const char *)old_value + keel_type_find_field(old_type, "points")->offset,
           sizeof points);
    ((Vitality *)value)->hearts = points / *(const int *)context;
    return true;
}

static void show(const char *label, const keel_world *world, keel_entity entity)
{
    printf("%s: ", label);
    keel_entity_print(world, entity, stdout);
}

static void load_in_a_later_version(const keel_bytes *bytes, keel_entity hero)
{
    int points_per_heart = 10;
    const keel_type *types[] = {KEEL_TYPE(Vitality)};
    keel_load_desc desc = {
        .types = types,
        .type_count = 1,
        .renames = &(keel_rename){.from = "Health", .to = "Vitality"},
        .rename_count = 1,
        .migrations =
            &(keel_migration){.type = "Vitality", .migrate = points_to_hearts, .context = &points_per_heart},
        .migration_count = 1,
        .unknown = KEEL_UNKNOWN_REFUSE,
    };
    keel_world *world = keel_world_create(NULL);
    if (keel_world_load(world, "world.save", &desc))
        show("from a file", world, hero);
    if (keel_world_clear(world) && keel_world_load_bytes(world, bytes->data, bytes->size, &desc))
        show("from bytes", world, hero);
    keel_world_destroy(world);
}

static void load_in_a_tool(const keel_bytes *bytes, keel_entity hero, uint64_t hash)
{
    const keel_load_desc keep = {.unknown = KEEL_UNKNOWN_KEEP};
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_bytes again = {0};
    if (keel_snapshot_load_bytes(snapshot, bytes->data, bytes->size, &keep))
        show("a tool sees", keel_snapshot_world(snapshot), hero);
    if (keel_snapshot_save_bytes(snapshot, &again))
        printf("and saves the same bytes %d\n",
               again.size == bytes->size && memcmp(again.data, bytes->data, again.size) == 0);

    bool agree =
        keel_snapshot_save(snapshot, "snapshot.save") && keel_bytes_save(&again, "bytes.save", NULL) &&
        keel_snapshot_load(snapshot, "snapshot.save", &keep) && keel_snapshot_hash(snapshot) == hash &&
        keel_snapshot_load_with(snapshot, &(keel_load_source){.path = "bytes.save"}, &keep) &&
        keel_snapshot_hash(snapshot) == hash;
    printf("every way in agrees %d\n", agree);
    keel_bytes_destroy(&again);
    keel_snapshot_destroy(snapshot);
}

int main(void)
{
    keel_world *world = keel_world_create(NULL);
    keel_entity hero = keel_spawn(world, KEEL_VALUE(Health, 30));
    keel_bytes bytes = {0};
    if (!keel_world_save(world, "world.save") || !keel_world_save_bytes(world, &bytes))
        return 1;
    printf("begins as a save %d, in a format that is known %d\n",
           memcmp(bytes.data, KEEL_SAVE_MAGIC, KEEL_SAVE_MAGIC_SIZE) == 0,
           keel_save_version(bytes.data, bytes.size) == KEEL_SAVE_VERSION);

    load_in_a_later_version(&bytes, hero);
    load_in_a_tool(&bytes, hero, keel_world_hash(world));
    keel_bytes_destroy(&bytes);
    keel_world_destroy(world);
    return 0;
}
