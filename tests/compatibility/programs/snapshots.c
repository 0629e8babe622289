/* Snapshots of a world, with a section of the program's own, and what a tool can read from one. Prints:
 *   the hash is kept 1, has a size 1, 1 entity
 *   watch wounds saw 1, 1 free slot
 *   worlds differ in Health.points, snapshots too 1
 *   restored 1
 *   section ledger, the hash is kept 1
 *   record coins of int32: 3, hashed
 *   record cache of int32: 1, unhashed
 *   coins are back to 1 2 3
 *   refused 3
 */
#include <keel/world.h>
#include <stdio.h>
#include <string.h>

KEEL_COMPONENT(Health, (int32_t, points));

static void go_back(keel_world *world, keel_snapshot *before, keel_snapshot *after)
{
    keel_entity hero = keel_spawn(world, KEEL_VALUE(Health, 10));
    keel_despawn(world, keel_spawn(world));
    keel_changes changes;
    keel_watch_poll(keel_watch_create(world, &(keel_watch_desc){KEEL_TYPE(Health), "wounds"}), &changes);

    keel_world_capture(world, before);
    printf("the hash is kept %d, has a size %d, %zu entity\n",
           keel_snapshot_hash(before) == keel_world_hash(world), keel_snapshot_size(before) > 0,
           keel_world_count(keel_snapshot_world(before)));
    printf("watch %s saw %zu, %zu free slot\n", keel_snapshot_watch_at(before, 0),
           keel_snapshot_watched(before, "wounds", NULL, 0),
           keel_snapshot_vacancies(before, KEEL_VACANCY_FREE, NULL, 0));

    keel_set(world, hero, Health, 4);
    keel_world_capture(world, after);
    keel_difference difference;
    if (keel_world_diff(keel_snapshot_world(before), world, &difference) && difference.entity == hero)
        printf("worlds differ in %s.%s, snapshots too %d\n", difference.component, difference.field,
               keel_snapshot_diff(before, after, NULL));
    keel_world_restore(world, before);
    printf("restored %d\n", keel_world_hash(world) == keel_snapshot_hash(before));
}

static void write_ledger(const void *owner, keel_section *section)
{
    const int32_t *coins = owner;
    keel_write_record(section, "coins", int32_t, coins, 2);
    keel_section_extend(section, coins + 2, 1);
    keel_section_write_unhashed(section, "cache", KEEL_TYPE(int32_t), coins, 1);
}

static bool read_ledger(void *owner, keel_section *section)
{
    size_t count = 0;
    const int32_t *coins = keel_read_record(section, "coins", int32_t, &count);
    if (!coins || count != 3)
        return false;
    memcpy(owner, coins, count * sizeof *coins);
    return keel_read_record(section, "cache", int32_t, NULL) != NULL;
}

static bool list_records(void *owner, keel_section *section)
{
    (void)owner;
    keel_record record;
    while (keel_section_next(section, &record))
        printf("record %s of %s: %zu, %s\n", record.label, record.type->name, record.count,
               record.unhashed ? "unhashed" : "hashed");
    return true;
}

static void with_a_section(keel_world *world, keel_snapshot *snapshot)
{
    int32_t coins[] = {1, 2, 3};
    keel_section_desc ledger = {.name = "ledger", .write = write_ledger, .read = read_ledger, .owner = coins};
    keel_world_capture_with(world, snapshot, &ledger, 1);
    printf("section %s, the hash is kept %d\n", keel_snapshot_section_at(snapshot, 0),
           keel_snapshot_hash(snapshot) == keel_world_hash_with(world, &ledger, 1));
    keel_snapshot_read(snapshot, &(keel_section_desc){.name = "ledger", .read = list_records});

    coins[2] = 99;
    keel_world_restore_with(world, snapshot, &ledger, 1);
    printf("coins are back to %d %d %d\n", (int)coins[0], (int)coins[1], (int)coins[2]);
}

static bool refuse(void *owner, keel_section *section)
{
    (void)owner;
    return keel_section_fail(section, KEEL_ERROR_FORMAT, "%d coins are too few", 3);
}

static bool refuse_through_a_handler(void *owner, keel_section *section)
{
    (void)owner;
    return keel_error_report(keel_section_error_handler(section), KEEL_ERROR_FORMAT, "no");
}

static void count(const keel_error *error, void *context)
{
    *(int *)context += error->code == KEEL_ERROR_FORMAT || error->code == KEEL_ERROR_LOCKED;
}

int main(void)
{
    int refusals = 0;
    keel_error_handler handler = {count, &refusals};
    keel_world *world = keel_world_create(&(keel_world_desc){.on_error = handler});
    keel_snapshot *first = keel_snapshot_create(NULL);
    keel_snapshot *second = keel_snapshot_create(&(keel_snapshot_desc){.on_error = handler});
    go_back(world, first, second);
    with_a_section(world, second);

    keel_snapshot_read(second, &(keel_section_desc){.name = "ledger", .read = refuse});
    keel_snapshot_read(second, &(keel_section_desc){.name = "ledger", .read = refuse_through_a_handler});
    keel_world_set_ticking(world, true);
    keel_world_capture(world, first);
    keel_world_set_ticking(world, false);
    printf("refused %d\n", refusals);

    keel_snapshot_destroy(first);
    keel_snapshot_destroy(second);
    keel_world_destroy(world);
    return 0;
}
