/* A zither over a drone, composed as the game starts. The tune wanders by small steps in a pentatonic scale,
 * where no two notes clash, and its first phrase comes back so that it sounds meant. */
#include "kit/mixer.h"
#include "simulation/boss.h"
#include "view/scene.h"

enum {
    DEGREES = 5, /* in an octave */
    OCTAVE = 12, /* semitones */
    TONIC = 62,  /* the D above middle C */
    HIGHEST_DEGREE = 8,
    BEATS = 16, /* in a phrase */
    PHRASES = 4,
    MOST_TONES = PHRASES * (BEATS + 2),
};

static const int SCALE[DEGREES] = {0, 2, 4, 7, 9};
static const float BEAT_SECONDS = 0.45f;
static const float PLAYING_VOLUME = 0.3f;
static const float MENU_VOLUME = 0.18f;
static const float BOSS_PITCH = 1.335f; /* a fourth higher, and a third faster */

/* Phrases with the same seed are the same tune. */
static const struct {
    uint64_t seed;
    int last_degree, bass;
} FORM[PHRASES] = {{7, 3, 0}, {12, 4, -3}, {7, 1, -5}, {21, 0, 0}};

static float hertz_of(int degree)
{
    const int octave = degree / DEGREES;
    return kit_note((float)(TONIC + OCTAVE * octave + SCALE[degree % DEGREES]));
}

static size_t compose_phrase(kit_tone *tones, int phrase)
{
    const float start = (float)(phrase * BEATS) * BEAT_SECONDS;
    const float bass = kit_note((float)(TONIC - OCTAVE + FORM[phrase].bass));
    keel_random random = keel_random_from_seed(FORM[phrase].seed);
    size_t count = 0;
    tones[count++] =
        (kit_tone){KIT_TRIANGLE,   bass / 2,  .start = start, .seconds = (BEATS + 3) * BEAT_SECONDS,
                   .attack = 1.5f, .hold = 3, .volume = 0.14f};
    tones[count++] = (kit_tone){KIT_PLUCK, bass, .start = start, .seconds = 2.5f, .volume = 0.4f};

    int degree = DEGREES;
    int beat = 0;
    for (; beat < BEATS - 5; beat += keel_random_chance(&random, 0.45f) ? 1 : 2) {
        tones[count++] = (kit_tone){KIT_PLUCK, hertz_of(degree), .start = start + (float)beat * BEAT_SECONDS,
                                    .seconds = 1.3f, .volume = beat % 2 ? 0.3f : 0.42f};
        const int step = (int)keel_random_between(&random, 1, 2);
        const bool rises =
            degree < step || (degree + step <= HIGHEST_DEGREE && keel_random_chance(&random, 0.45f));
        degree += rises ? step : -step;
    }
    tones[count++] = (kit_tone){KIT_PLUCK,
                                hertz_of(FORM[phrase].last_degree),
                                .start = start + (float)beat * BEAT_SECONDS,
                                .seconds = 2.4f,
                                .volume = 0.42f,
                                .vibrato = 0.25f};
    return count;
}

KEEL_SYSTEM(play_music, (service_write, kit_mixer, mixer), (mode, Phase, phase), (read, BossFight, fight))
{
    const bool has_ended = phase->current == PHASE_VICTORY || phase->current == PHASE_DEFEAT;
    kit_play_music(mixer, (kit_cue){.sound = has_ended ? NULL : "music",
                                    .volume = phase->current == PHASE_PLAYING ? PLAYING_VOLUME : MENU_VOLUME,
                                    .pitch = fight->boss ? BOSS_PITCH : 1});
}

static void install(keel_builder *builder)
{
    kit_tone tones[MOST_TONES];
    size_t count = 0;
    for (int phrase = 0; phrase < PHRASES; phrase++)
        count += compose_phrase(&tones[count], phrase);
    kit_add_sound(builder, "music", (kit_score){tones, count, PHRASES * BEATS * BEAT_SECONDS, .echo = 0.4f});
    keel_add_system(builder, KEEL_RENDER, play_music);
}

const keel_module music_module = {.name = "view.music", .install = install, .needs = "kit.mixer"};
