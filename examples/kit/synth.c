/* Tones are added into one buffer, one after another. */
#include "kit/synth.h"

#include <keel/game/math.h>

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    PARTIALS = 5,
    ECHO_SAMPLES = KIT_SAMPLE_RATE * 3 / 16,
    ECHO_REPEATS = 6,
    SEMITONES = 12,
    CONCERT_NOTE = 69,
    CONCERT_HERTZ = 440,
    HIGHEST_HERTZ = KIT_SAMPLE_RATE / 2,
};

static const float TURN = 6.2831853f;
static const float SHORTEST_ATTACK = 0.002f;
static const float VIBRATO_HERTZ = 5.5f;
static const float LONGEST_ECHO = 0.9f;

/* Multiples of the frequency. A bell's are not whole, which is what makes it clang. */
static const float BELL_PARTIALS[PARTIALS] = {1, 2.01f, 2.76f, 4.07f, 5.4f};

typedef struct oscillator {
    double phase; /* in turns */
    uint32_t seed;
    float low, band; /* the noise's filter */
} oscillator;

float kit_note(float number)
{
    return CONCERT_HERTZ * exp2f((number - CONCERT_NOTE) / SEMITONES);
}

static float fraction(double turns)
{
    return (float)(turns - (double)(int64_t)turns);
}

/* Rounds off a jump over one sample on each side, or its overtones would fold back as a whine. */
static float soften(float phase, float step)
{
    if (phase < step)
        return -(1 - phase / step) * (1 - phase / step);
    return phase > 1 - step ? (1 + (phase - 1) / step) * (1 + (phase - 1) / step) : 0;
}

static float saw(float phase, float step)
{
    return 2 * phase - 1 - soften(phase, step);
}

/* White noise through a state-variable filter, which is stable up to about a sixth of the sample rate. */
static float noise(oscillator *oscillator, float step)
{
    oscillator->seed = oscillator->seed * 1664525 + 1013904223;
    float white = (float)oscillator->seed / (float)UINT32_MAX * 2 - 1;
    float width = keel_minf(TURN * step, 1);
    oscillator->low += width * oscillator->band;
    oscillator->band += width * (white - oscillator->low - oscillator->band);
    return oscillator->band * 0.7f / sqrtf(width);
}

/* A string's partials are whole multiples, so the sine of each follows from the two below it. */
static float pluck(float phase, float step, float brightness)
{
    const float twice_cosine = 2 * cosf(TURN * phase);
    float sine = sinf(TURN * phase);
    float below = 0;
    float sum = 0;
    float strength = 0.5f;
    for (int multiple = 1; multiple <= PARTIALS && step * (float)multiple < 0.5f; multiple++) {
        sum += strength * sine;
        strength *= brightness;
        const float above = twice_cosine * sine - below;
        below = sine;
        sine = above;
    }
    return sum;
}

static float bell(double turns, float step, float brightness)
{
    float sum = 0;
    float strength = 0.5f;
    for (int i = 0; i < PARTIALS && step * BELL_PARTIALS[i] < 0.5f; i++) {
        sum += strength * sinf(TURN * fraction(turns * BELL_PARTIALS[i]));
        strength *= brightness;
    }
    return sum;
}

/* `step` is turns per sample, and `left` how much of the tone is to come. */
static float next_sample(oscillator *oscillator, kit_wave wave, float step, float left)
{
    oscillator->phase += step;
    float phase = fraction(oscillator->phase);
    switch (wave) {
    case KIT_TRIANGLE:
        return 4 * fabsf(phase - 0.5f) - 1;
    case KIT_SQUARE:
        return saw(phase, step) - saw(fraction(oscillator->phase + 0.5), step);
    case KIT_SAW:
        return saw(phase, step);
    case KIT_NOISE:
        return noise(oscillator, step);
    case KIT_PLUCK:
        return pluck(phase, step, 0.7f * left * left * left);
    case KIT_BELL:
        return bell(oscillator->phase, step, 0.7f * left);
    default:
        return sinf(TURN * phase);
    }
}

static float envelope(const kit_tone *tone, float time)
{
    float attack = keel_maxf(tone->attack, SHORTEST_ATTACK);
    float decay = keel_maxf(tone->seconds - attack - tone->hold, SHORTEST_ATTACK);
    float left = keel_minf((tone->seconds - time) / decay, 1);
    return keel_minf(time / attack, 1) * left * left * left;
}

static size_t samples_in(float seconds)
{
    return (size_t)lroundf(seconds * KIT_SAMPLE_RATE);
}

static void add_tone(kit_sound *sound, const kit_tone *tone, uint32_t seed)
{
    oscillator oscillator = {.seed = seed};
    size_t to = samples_in(tone->start) % sound->count;
    size_t count = samples_in(tone->seconds);
    float volume = tone->volume > 0 ? tone->volume : 1;
    double step = tone->hertz / KIT_SAMPLE_RATE;
    double glide =
        tone->end_hertz > 0 && count > 0 ? pow(tone->end_hertz / tone->hertz, 1 / (double)count) : 1;
    for (size_t i = 0; i < count; i++) {
        float time = (float)i / KIT_SAMPLE_RATE;
        float waver =
            tone->vibrato > 0 ? exp2f(tone->vibrato / SEMITONES * sinf(TURN * VIBRATO_HERTZ * time)) : 1;
        float sample = next_sample(&oscillator, tone->wave, (float)step * waver, 1 - time / tone->seconds);
        sound->samples[to] += sample * volume * envelope(tone, time);
        to = to + 1 < sound->count ? to + 1 : 0;
        step *= glide;
    }
}

static bool add_echo(kit_sound *sound, float echo)
{
    float *wet = calloc(sound->count, sizeof *wet);
    if (!wet)
        return false;
    float strength = 1;
    for (size_t repeat = 0; repeat <= ECHO_REPEATS; repeat++) {
        size_t to = repeat * ECHO_SAMPLES % sound->count;
        for (size_t from = 0; from < sound->count; from++) {
            wet[to] += sound->samples[from] * strength;
            to = to + 1 < sound->count ? to + 1 : 0;
        }
        strength *= echo;
    }
    free(sound->samples);
    sound->samples = wet;
    return true;
}

static void keep_from_clipping(kit_sound *sound)
{
    float peak = 1;
    for (size_t i = 0; i < sound->count; i++)
        peak = keel_maxf(peak, fabsf(sound->samples[i]));
    for (size_t i = 0; peak > 1 && i < sound->count; i++)
        sound->samples[i] /= peak;
}

static bool is_within(float value, float highest)
{
    return value >= 0 && value <= highest;
}

const char *kit_score_problem(const kit_score *score)
{
    if (!score->tones || score->count == 0)
        return "it has no tones";
    if (!is_within(score->loop_seconds, KIT_LONGEST_SOUND) || !is_within(score->echo, LONGEST_ECHO))
        return "its loop must be from 0 to 300 seconds, and its echo from 0 to 0.9";
    for (const kit_tone *tone = score->tones; tone < score->tones + score->count; tone++) {
        if (!(tone->hertz >= 1 && tone->hertz <= HIGHEST_HERTZ) || !is_within(tone->end_hertz, HIGHEST_HERTZ))
            return "a tone's hertz must be from 1 to 22050";
        if (!(tone->seconds > 0 && tone->start >= 0 && tone->start + tone->seconds <= KIT_LONGEST_SOUND))
            return "a tone must have some seconds, and lie within the first 300";
        if (!is_within(tone->volume, 1) || !is_within(tone->vibrato, SEMITONES))
            return "a tone's volume must be from 0 to 1, and its vibrato from 0 to 12";
    }
    return NULL;
}

static size_t length_of(const kit_score *score)
{
    if (samples_in(score->loop_seconds) > 0)
        return samples_in(score->loop_seconds);
    size_t length = 1;
    for (size_t i = 0; i < score->count; i++) {
        size_t end = samples_in(score->tones[i].start) + samples_in(score->tones[i].seconds);
        length = end > length ? end : length;
    }
    return length + (score->echo > 0 ? ECHO_REPEATS * ECHO_SAMPLES : 0);
}

bool kit_synthesise(kit_sound *sound, const kit_score *score)
{
    sound->count = length_of(score);
    sound->samples = calloc(sound->count, sizeof(float));
    if (!sound->samples)
        return false;
    for (size_t i = 0; i < score->count; i++)
        add_tone(sound, &score->tones[i], (uint32_t)i + 1);
    if (score->echo > 0 && !add_echo(sound, score->echo)) {
        free(sound->samples);
        *sound = (kit_sound){0};
        return false;
    }
    keep_from_clipping(sound);
    return true;
}
