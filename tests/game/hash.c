/* What keel_game_hash covers, and what it leaves out. */
#include "fixture.h"

KEEL_STATE(Cache, (int32_t, kept), (int32_t, scratch, transient));

typedef struct Bank {
    int32_t gold;
} Bank;
KEEL_SERVICE(Bank);

static Bank bank;
static int32_t step;

static void write_bank(const void *service, keel_section *section)
{
    keel_write_record(section, "gold", int32_t, &((const Bank *)service)->gold, 1);
}

static bool read_bank(void *service, keel_section *section)
{
    const int32_t *gold = keel_read_record(section, "gold", int32_t, NULL);
    if (gold)
        ((Bank *)service)->gold = *gold;
    return gold;
}

KEEL_SYSTEM(accumulate, (local, Pad, sum))
{
    sum->stick += step;
}

static keel_game *start_afresh(int32_t speed)
{
    keel_builder *builder = builder_on(1);
    bank.gold = step = 0;
    keel_add_module(builder, keel_commands_module);
    keel_add_resource(builder, Config, speed);
    keel_add_state(builder, Cache);
    keel_add_input(builder, Pad);
    keel_add_service(builder, Bank, .instance = &bank, .store = {write_bank, read_bank, NULL});
    keel_add_system(builder, KEEL_UPDATE, accumulate);
    return start();
}

static uint64_t hash_after_a_tick(void)
{
    tick(1);
    return keel_game_hash(test.game);
}

GAME_TEST(hash, covers_all_that_decides_the_future)
{
    uint64_t hashes[10] = {keel_game_hash(start_afresh(1)), hash_after_a_tick()};
    uint64_t *next = hashes + 2;

    keel_spawn(keel_game_world(start_afresh(1)), KEEL_DEFAULT(Frozen));
    *next++ = hash_after_a_tick();
    keel_edit_state(start_afresh(1), Cache)->kept = 1;
    *next++ = hash_after_a_tick();
    keel_set_input(start_afresh(1), Pad, 1);
    *next++ = hash_after_a_tick();
    keel_service(start_afresh(1), Bank)->gold = 1;
    *next++ = hash_after_a_tick();
    keel_game_enable(start_afresh(1), "accumulate", false);
    *next++ = hash_after_a_tick();
    start_afresh(1);
    step = 1;
    *next++ = hash_after_a_tick();
    for (int32_t points = 0; points < 2; points++) {
        start_afresh(1);
        tick(1);
        keel_cmd_set(keel_game_commands(test.game), KEEL_NULL_ENTITY, Health, points);
        *next++ = keel_game_hash(test.game);
    }

    for (size_t first = 0; first < LENGTH(hashes); first++)
        for (size_t second = 0; second < first; second++)
            cr_assert_neq(hashes[first], hashes[second], "%zu and %zu", first, second);
}

GAME_TEST(hash, leaves_out_resources_transient_fields_unlatched_inputs_and_the_count_of_skips)
{
    start_afresh(1);
    uint64_t plain = hash_after_a_tick();

    keel_game *game = start_afresh(2);
    keel_edit_state(game, Cache)->scratch = 1;
    keel_cmd_despawn(keel_game_commands(game), KEEL_NULL_ENTITY);
    tick(1);
    keel_set_input(game, Pad, 1);
    cr_assert_eq(keel_game_skipped_commands(game), 1);
    cr_assert_eq(keel_game_hash(game), plain);
}

KEEL_SYSTEM(take_hash, (game, game), (call, call))
{
    *(uint64_t *)keel_call_context(call) = keel_game_hash(game);
}

GAME_TEST(hash, an_exclusive_system_may_take_it)
{
    uint64_t inside = 0;
    keel_add_system(builder, KEEL_UPDATE_POST, take_hash, .context = &inside);
    start();
    uint64_t outside = hash_after_a_tick();
    cr_assert_eq(inside, outside);
}
