/* The synthesiser and the mixer, heard through kit_mixer_render. */
#include "stage.h"

#include <SDL.h>

#include <math.h>
#include <stdlib.h>

enum {
    TENTH = KIT_SAMPLE_RATE / 10,
    LEFT = 0,
    RIGHT = 1,
};

static const float CENTRED = 0.7071f;
static const kit_tone HUM[] = {{KIT_SINE, 440, .seconds = 2, .hold = 1.9f, .volume = 0.1f}};
static const kit_tone BLARE[] = {{KIT_SINE, 300, .seconds = 0.5f, .hold = 0.45f}};

static float heard[TENTH][2];

static void open_with_sounds(void)
{
    stage_open();
    kit_add_sound(stage.builder, "hum", (kit_score){KIT_TONES(HUM)});
    kit_add_sound(stage.builder, "blare", (kit_score){KIT_TONES(BLARE)});
}

TestSuite(mixer, .init = open_with_sounds, .fini = stage_close);

static void listen(int tenths)
{
    while (tenths-- > 0)
        kit_mixer_render(stage.mixer, &heard[0][0], TENTH);
}

static float peak(int side)
{
    float highest = 0;
    for (int i = 0; i < TENTH; i++)
        highest = fmaxf(highest, fabsf(heard[i][side]));
    return highest;
}

static int hertz(void)
{
    int rises = 0;
    for (int i = 1; i < TENTH; i++)
        rises += heard[i - 1][LEFT] <= 0 && heard[i][LEFT] > 0;
    return rises * 10;
}

Test(mixer, plays_a_sound_at_its_volume_pan_and_pitch_and_then_is_silent)
{
    stage_start();
    kit_play(stage.mixer, (kit_cue){.sound = "hum"});
    listen(1);
    cr_assert_float_eq(hertz(), 440, 10);
    cr_assert_float_eq(peak(LEFT), 0.1f * CENTRED, 0.001f);
    cr_assert_float_eq(peak(RIGHT), peak(LEFT), 0.001f);
    listen(20);
    cr_assert_eq(peak(LEFT), 0);

    kit_play(stage.mixer, (kit_cue){"hum", .volume = 0.5f, .pan = -1, .pitch = 2});
    listen(1);
    cr_assert_float_eq(hertz(), 880, 10);
    cr_assert_float_eq(peak(LEFT), 0.05f, 0.001f);
    cr_assert_eq(peak(RIGHT), 0);
    listen(10);
    cr_assert_eq(peak(LEFT), 0);
}

Test(mixer, a_hundred_hits_at_once_sound_as_the_loudest)
{
    stage_start();
    for (int i = 0; i < 100; i++)
        kit_play(stage.mixer, (kit_cue){"hum", .volume = i == 50 ? 1 : 0.3f, .pan = -1});
    listen(1);
    cr_assert_float_eq(peak(LEFT), 0.1f, 0.001f);
}

Test(mixer, one_sound_has_only_so_many_voices)
{
    stage_start();
    for (int i = 0; i < 10; i++) { /* a tenth of a second is 44 whole waves, so they add up */
        kit_play(stage.mixer, (kit_cue){"hum", .pan = -1});
        listen(1);
    }
    cr_assert_float_eq(peak(LEFT), 0.1f * KIT_VOICES_PER_SOUND, 0.01f);
}

Test(mixer, a_crowd_of_sounds_shares_the_voices_and_leaves_the_music_alone)
{
    char keys[2 * KIT_VOICES][8];
    for (int i = 0; i < 2 * KIT_VOICES; i++) {
        snprintf(keys[i], sizeof keys[i], "hum %d", i);
        kit_add_sound(stage.builder, keys[i], (kit_score){KIT_TONES(HUM)});
    }
    stage_start();
    kit_play_music(stage.mixer, (kit_cue){"hum", .pan = 1});
    for (int i = 0; i < 2 * KIT_VOICES; i++)
        kit_play(stage.mixer, (kit_cue){keys[i], .volume = 0.1f, .pan = -1});
    listen(7);
    cr_assert_float_eq(peak(LEFT), 0.01f * KIT_VOICES, 0.002f);
    cr_assert_float_eq(peak(RIGHT), 0.1f, 0.002f);
}

Test(mixer, a_loud_sum_is_turned_down_instead_of_clipped)
{
    stage_start();
    for (int i = 0; i < 4; i++) {
        kit_play(stage.mixer, (kit_cue){"blare", .pan = -1});
        listen(1);
        cr_assert(peak(LEFT) > 0.9f && peak(LEFT) < 1);
    }
    double power = 0;
    for (int i = 0; i < TENTH; i++)
        power += heard[i][LEFT] * heard[i][LEFT];
    cr_assert_float_eq(sqrt(power / TENTH) / peak(LEFT), CENTRED, 0.03, "it is still a sine");
}

Test(mixer, music_loops_fades_and_is_not_restarted_by_the_same_cue)
{
    kit_add_sound(stage.builder, "tune", (kit_score){KIT_TONES(BLARE), .loop_seconds = 1});
    stage_start();
    for (int tenth = 0; tenth < 30; tenth++) {
        kit_play_music(stage.mixer, (kit_cue){.sound = "tune"});
        listen(1);
        cr_assert_eq(peak(LEFT) > 0.1f, tenth % 10 < 5, "in tenth %d", tenth);
    }
    kit_play_music(stage.mixer, (kit_cue){0});
    listen(2);
    cr_assert(peak(LEFT) > 0.3f && peak(LEFT) < 0.6f);
    listen(9);
    cr_assert_eq(peak(LEFT), 0);
}

Test(mixer, muting_silences_it_and_keeps_the_volume)
{
    stage_start();
    kit_play(stage.mixer, (kit_cue){"hum", .pan = -1});
    kit_mixer_set_volume(stage.mixer, 0.5f);
    kit_mixer_set_muted(stage.mixer, true);
    listen(2);
    cr_assert_eq(peak(LEFT), 0);
    kit_mixer_set_muted(stage.mixer, false);
    listen(2);
    cr_assert_float_eq(peak(LEFT), 0.05f, 0.001f);
}

Test(mixer, a_cue_of_nonsense_does_no_harm)
{
    stage_start();
    kit_play(stage.mixer, (kit_cue){"hum", INFINITY, NAN, INFINITY});
    kit_play(stage.mixer, (kit_cue){"blare", NAN, 1e30f, -1});
    kit_play_music(stage.mixer, (kit_cue){"blare", 1, -INFINITY, NAN});
    listen(3);
    for (int i = 0; i < TENTH; i++)
        cr_assert(fabsf(heard[i][LEFT]) < 1 && fabsf(heard[i][RIGHT]) < 1);
}

Test(mixer, an_unknown_sound_is_reported_once)
{
    stage_start();
    kit_play(stage.mixer, (kit_cue){.sound = "hun"});
    kit_play(stage.mixer, (kit_cue){.sound = "hun"});
    assert_error(&stage.errors, KEEL_ERROR_NOT_FOUND, "'hun'", "kit_add_sound");
}

Test(mixer, a_wav_file_is_resampled_and_stops_when_it_is_released)
{
    static const char header[] =
        "RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x40\x1f\0\0\1\0\x08\0data\x40\x1f\0\0";
    unsigned char file[sizeof header - 1 + 8000]; /* a second of 200 Hz, in bytes at 8000 Hz */
    memcpy(file, header, sizeof header - 1);
    for (int i = 0; i < 8000; i++)
        file[sizeof header - 1 + i] = (unsigned char)(128 + 64 * sin(2 * M_PI * i / 40));
    write_file("gong.wav", file, sizeof file);

    stage_start();
    keel_asset gong = keel_acquire(stage.assets, kit_sound, "gong.wav");
    kit_play(stage.mixer, (kit_cue){"gong.wav", .pan = -1});
    listen(2);
    cr_assert_float_eq(hertz(), 200, 10);
    cr_assert_float_eq(peak(LEFT), 0.5f, 0.05f);
    keel_asset_release(stage.assets, gong);
    stage_draw(NULL);
    listen(1);
    cr_assert_eq(peak(LEFT), 0);
}

Test(mixer, a_missing_or_bad_file_is_named_and_silent)
{
    write_text("diary.wav", "Dear diary, today I played a game.");
    stage_start();
    keel_asset_release(stage.assets, keel_acquire(stage.assets, kit_sound, "missing.wav"));
    assert_error(&stage.errors, KEEL_ERROR_FILE, "missing.wav", "No such file");
    keel_asset_release(stage.assets, keel_acquire(stage.assets, kit_sound, "diary.wav"));
    assert_error(&stage.errors, KEEL_ERROR_FORMAT, "diary.wav", "not a usable WAV file");
    kit_play(stage.mixer, (kit_cue){.sound = "diary.wav"});
    listen(1);
    cr_assert_eq(peak(LEFT), 0);
}

Test(mixer, with_no_device_it_plays_on)
{
    setenv("SDL_AUDIODRIVER", "none-such", 1);
    stage_start();
    cr_assert_not(kit_mixer_open_device(stage.mixer));
    kit_play(stage.mixer, (kit_cue){.sound = "hum"});
    listen(1);
    cr_assert_gt(peak(LEFT), 0);
    SDL_Quit();
}

Test(mixer, the_device_gets_what_is_played, .timeout = 60)
{
    setenv("SDL_AUDIODRIVER", "disk", 1);
    setenv("SDL_DISKAUDIOFILE", "speaker.raw", 1);
    SDL_LogSetOutputFunction(NULL, NULL);
    stage_start();
    cr_assert(kit_mixer_open_device(stage.mixer), "%s", SDL_GetError());
    FILE *speaker = fopen("speaker.raw", "rb");
    cr_assert_not_null(speaker);
    for (float sample = 0; sample < 0.5f;) {
        kit_play(stage.mixer, (kit_cue){.sound = "blare"});
        if (fread(&sample, sizeof sample, 1, speaker) == 0) {
            clearerr(speaker);
            SDL_Delay(1);
        }
    }
    fclose(speaker);
    cr_assert(keel_game_stop(stage.game));
    cr_assert_eq(SDL_WasInit(SDL_INIT_AUDIO), 0);
    SDL_Quit();
}

Test(mixer, a_score_that_cannot_be_played_fails_the_build)
{
    kit_add_sound(stage.builder, "mute", (kit_score){&(kit_tone){.seconds = 1}, .count = 1});
    assert_error(&stage.errors, KEEL_ERROR_ARGUMENT, "'mute'", "hertz");
    kit_add_sound(stage.builder, "brief", (kit_score){&(kit_tone){.hertz = 440, .seconds = NAN}, .count = 1});
    assert_error(&stage.errors, KEEL_ERROR_ARGUMENT, "'brief'", "seconds");
}

static float loudness(const kit_sound *sound, float from, float to)
{
    float highest = 0;
    for (size_t i = (size_t)(from * KIT_SAMPLE_RATE); i < (size_t)(to * KIT_SAMPLE_RATE); i++)
        highest = fmaxf(highest, fabsf(sound->samples[i]));
    return highest;
}

Test(synth, every_wave_is_heard_and_starts_and_ends_without_a_click)
{
    for (kit_wave wave = KIT_SINE; wave <= KIT_BELL; wave++) {
        for (int octave = 0; octave < 9; octave++) {
            kit_sound sound;
            kit_tone tone = {wave, (float)(50 << octave), .seconds = 0.2f, .volume = 0.5f};
            cr_assert(kit_synthesise(&sound, &(kit_score){&tone, .count = 1}));
            cr_assert_eq(sound.count, (size_t)2 * TENTH);
            cr_assert_gt(loudness(&sound, 0, 0.1f), 0.1f, "wave %d at %g Hz", wave, tone.hertz);
            cr_assert_lt(fabsf(sound.samples[0]) + loudness(&sound, 0.19f, 0.2f), 0.001f);
            free(sound.samples);
        }
    }
}

Test(synth, a_tone_glides_and_an_echo_repeats_it)
{
    kit_sound sound;
    kit_tone tone = {KIT_SINE, kit_note(69), kit_note(81), .seconds = 0.1f, .volume = 0.5f};
    cr_assert(kit_synthesise(&sound, &(kit_score){&tone, 1, .echo = 0.5f}));
    for (int i = 0; i < TENTH; i++)
        heard[i][LEFT] = sound.samples[i];
    cr_assert_float_eq(hertz(), 440 / log(2), 15);
    cr_assert_eq(loudness(&sound, 0.11f, 0.18f), 0);
    cr_assert_float_eq(loudness(&sound, 0.18f, 0.3f), loudness(&sound, 0, 0.1f) / 2, 0.001f);
    free(sound.samples);
}

Test(synth, what_rings_past_a_loop_is_heard_at_its_start)
{
    kit_sound sound;
    kit_tone tone = {KIT_SINE, 440, .start = 0.9f, .seconds = 0.3f, .hold = 0.25f};
    cr_assert(kit_synthesise(&sound, &(kit_score){&tone, 1, .loop_seconds = 1}));
    cr_assert_eq(sound.count, KIT_SAMPLE_RATE);
    cr_assert_gt(loudness(&sound, 0, 0.1f), 0.9f);
    cr_assert_eq(loudness(&sound, 0.21f, 0.89f), 0);
    free(sound.samples);
}
