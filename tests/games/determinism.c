/* The game is the same whoever watches, and whatever it comes to can be drawn and heard. */
#include "watched.h"

#include "kit/mixer.h"
#include "simulation/boss.h"

/* A whole run in about a minute, with every kind of enemy and every element from the start. */
static Tuning hasty_tuning(void)
{
    Tuning tuning = standard_tuning();
    tuning.player.unkillable = true;
    tuning.waves.first_threat = 40;
    tuning.enemies.golem.first_wave = tuning.enemies.wraith.first_wave = 1;
    tuning.upgrades.lightning.first_rank = tuning.upgrades.metal.first_rank = 1;
    tuning.upgrades.fire.first_rank = tuning.upgrades.frost.first_rank = 1;
    tuning.boss.arrival_seconds = 30;
    tuning.enemies.boss.health = 8000;
    return tuning;
}

Test(determinism, drawing_a_whole_run_at_any_rate_changes_nothing)
{
    const Tuning tuning = hasty_tuning();
    field *unseen = open_field((field_desc){.tuning = &tuning});
    field *seen = open_watched((field_desc){.tuning = &tuning});
    const keel_mode *phase = keel_mode_of(seen->game, Phase);
    for (int tick = 0; tick < 300 * SECOND && phase->current != PHASE_VICTORY; tick++) {
        play_by_itself(unseen, 1);
        play_by_itself(seen, 1);
        for (int frame = 0; frame < tick % 3; frame++)
            keel_game_render(seen->game);
    }
    cr_assert(keel_game_render(seen->game));

    cr_assert_eq(phase->current, PHASE_VICTORY);
    cr_assert_eq(keel_game_hash(seen->game), keel_game_hash(unseen->game));
    close_field(unseen);
    close_field(seen);
}

static float loudest_in_a_second(field *field)
{
    static float samples[2 * KIT_SAMPLE_RATE];
    cr_assert(keel_game_render(field->game));
    kit_mixer_render(keel_service(field->game, kit_mixer), samples, KIT_SAMPLE_RATE);
    float loudest = 0;
    for (size_t i = 0; i < sizeof samples / sizeof samples[0]; i++)
        loudest = fmaxf(loudest, fabsf(samples[i]));
    return loudest;
}

Test(sound, quiet_music_plays_under_the_sounds_of_a_fight_and_stops_at_its_end)
{
    const Tuning tuning = calm_tuning(0);
    field *field = open_watched((field_desc){.tuning = &tuning});
    loudest_in_a_second(field); /* the chime that opens a run */
    const float music = loudest_in_a_second(field);
    cr_assert(music > 0.02f && music < 0.25f, "%f", music);

    cr_assert(keel_emit(field->game, BossAttacked, .attack = BOSS_SLAM, .aim = {{9, 0, 9}}));
    cr_assert_gt(loudest_in_a_second(field), 2 * music);

    keel_request_mode(keel_game_modes(field->game), Phase, PHASE_DEFEAT);
    play(field, 1);
    cr_assert_gt(loudest_in_a_second(field), music);
    for (int second = 0; second < 4; second++)
        loudest_in_a_second(field);
    cr_assert_lt(loudest_in_a_second(field), 0.001f);
    close_field(field);
}
