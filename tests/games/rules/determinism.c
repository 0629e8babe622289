/* The same seed and controls give the same game, whatever runs it and however it is interrupted. */
#include "field.h"

#include <keel/modules/sync_test.h>

/* clang-format off */
#define EVERY_EVENT(X)                                                                                  \
    X(SwordLaunched)                                                                                    \
    X(SwordsSwapped)                                                                                    \
    X(FocusReleased)                                                                                    \
    X(Arc) X(Explosion) X(ChargeStepped) X(AuraPulsed) X(Surge) X(PickedUp) X(UpgradeTaken) X(Summoned) \
        X(BossAttacked)
/* clang-format on */

enum {
    STORY_TICKS = 15 * SECOND,
    CROWD_TICKS = 30,
};

/* Autoplay, with a hand on the controls now and then, through a whole small run and into the next. */
static void play_story(field *field, int ticks)
{
    static const Controls hands[] = {{.formation = true}, {.next_pattern = true}, {.recall = true},
                                     {.pause = true},     {.focus = true},        {.fusion = true},
                                     {.confirm = true}};
    for (int played = 0; played < ticks; played++) {
        const uint64_t tick = keel_game_tick(field->game);
        autoplay(field->game);
        if (tick % 29 == 0)
            keel_set_input_from(field->game, Controls, &hands[tick / 29 % (sizeof hands / sizeof hands[0])]);
        play(field, 1);
    }
}

static field *open_story(field_desc desc)
{
    Tuning tuning = hurried_tuning();
    tuning.waves.most_enemies = 50;
    tuning.waves.surge_every = 2;
    tuning.player.mana_recovery = 30;
    tuning.boss.arrival_seconds = 3;
    tuning.boss.wind_up_seconds = 0.3f;
    tuning.enemies.boss.health = 500;
    tuning.enemies.boss.speed = 8;
    tuning.enemies.wraith.health = 30;
    tuning.levels.first_cost = 2;
    tuning.orbs.attraction = 20;
    tuning.boss.rest_seconds = 0.3f;
    desc.tuning = &tuning;
    desc.at_title = true;
    return open_field(desc);
}

static void note_stance(keel_game *game, const void *event, void *stances)
{
    (void)game;
    *(unsigned *)stances |= 1u << ((const StanceTaken *)event)->stance;
}

Test(determinism, a_run_with_every_feature_passes_the_sync_test)
{
    field *field = open_story((field_desc){.module = &keel_sync_test_module});
    unsigned stances = 0;
    keel_subscribe(field->game, StanceTaken, note_stance, &stances);
#define COUNT(T) COUNT_EVENTS(field, T, count_of_##T);
    EVERY_EVENT(COUNT)

    play_story(field, STORY_TICKS);
    cr_assert_null(keel_sync_test_mismatch(field->game));
    cr_assert_eq(keel_sync_test_count(field->game), STORY_TICKS);
    cr_assert_eq(stances, 0x1f);
    cr_assert_geq(state_of(field, Run)->number, 2);
#define CHECK(T) cr_assert_gt(count_of_##T, 0, "there was no " #T);
    EVERY_EVENT(CHECK)
    close_field(field);
}

static uint64_t hash_of_story(keel_executor *executor)
{
    field *field = open_story((field_desc){.executor = executor});
    play_story(field, STORY_TICKS);
    const uint64_t hash = keel_game_hash(field->game);
    close_field(field);
    return hash;
}

static uint64_t hash_of_stress(keel_executor *executor)
{
    Tuning tuning = standard_tuning();
    crowd_tuning(&tuning, STRESS_ENEMIES, STRESS_SWORDS);
    cr_assert(check_tuning(&tuning, "stress", NULL));
    field *field = open_field((field_desc){.tuning = &tuning, .executor = executor});
    play(field, CROWD_TICKS);
    const size_t killed = state_of(field, Progress)->kills;
    play(field, 1);

    cr_assert_gt(killed, 0);
    cr_assert_eq(count_of(field, Enemy) + (state_of(field, Progress)->kills - killed), 20000);
    cr_assert_eq(count_of(field, Sword), 2000);
    cr_assert_gt(count_of(field, Hunting), 500);
    const uint64_t hash = keel_game_hash(field->game);
    close_field(field);
    return hash;
}

static void assert_same_on_any_threads(uint64_t (*hash_with)(keel_executor *executor))
{
    const uint64_t alone = hash_with(NULL);
    for (uint32_t threads = 2; threads <= 4; threads *= 2) {
        keel_executor *executor =
            keel_executor_create(&(keel_executor_desc){.threads = threads, .eager = true});
        cr_assert_not_null(executor);
        cr_assert_eq(hash_with(executor), alone, "%u threads differ from one", threads);
        keel_executor_destroy(executor);
    }
}

Test(determinism, a_run_is_the_same_when_every_system_is_shared_among_threads)
{
    assert_same_on_any_threads(hash_of_story);
}

Test(determinism, stress_replaces_its_kills_and_is_the_same_on_any_threads)
{
    assert_same_on_any_threads(hash_of_stress);
}

Test(determinism, the_controls_alone_repeat_what_autoplay_did)
{
    field *original = open_story((field_desc){.seed = 5});
    field *copy = open_story((field_desc){.seed = 5});
    for (int tick = 0; tick < STORY_TICKS; tick++) {
        play_by_itself(original, 1);
        keel_set_input_from(copy->game, Controls, state_of(original, Controls));
        play(copy, 1);
    }
    cr_assert_eq(keel_game_hash(copy->game), keel_game_hash(original->game));
    close_field(original);
    close_field(copy);
}

Test(determinism, a_save_from_any_phase_goes_on_bit_for_bit_in_a_game_that_has_just_started)
{
    enum {
        BETWEEN_SAVES = 97
    };
    field *original = open_story((field_desc){.seed = 3});
    unsigned phases = 0;
    while (keel_game_tick(original->game) < STORY_TICKS) {
        keel_bytes save = {0};
        field *loaded = open_story((field_desc){.seed = 99});
        cr_assert(keel_game_save_bytes(original->game, &save));
        const bool has_loaded = keel_game_load_bytes(loaded->game, save.data, save.size, NULL);
        assert_no_error(&loaded->errors);
        cr_assert(has_loaded);
        keel_bytes_destroy(&save);

        /* On to the next phase that is new, or for a while. */
        int32_t phase = mode_of(original, Phase);
        phases |= phase == KEEL_NO_MODE ? 0 : 1u << phase;
        for (int tick = 0; tick < BETWEEN_SAVES; tick++) {
            play_story(original, 1);
            play_story(loaded, 1);
            phase = mode_of(original, Phase);
            if (phase != KEEL_NO_MODE && !(phases & 1u << phase))
                break;
        }
        cr_assert_eq(keel_game_hash(loaded->game), keel_game_hash(original->game));
        close_field(loaded);
    }
    cr_assert_eq(phases,
                 1u << PHASE_PLAYING | 1u << PHASE_PAUSED | 1u << PHASE_CHOOSING | 1u << PHASE_VICTORY);
    close_field(original);
}
