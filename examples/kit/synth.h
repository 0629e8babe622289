/* Sounds from code: a sound is a few tones, each a wave that glides and dies away.
 *
 *   static const kit_tone coin[] = {
 *       {KIT_SQUARE, .hertz = 988, .seconds = 0.08f, .volume = 0.3f},
 *       {KIT_SQUARE, .hertz = 1319, .start = 0.07f, .seconds = 0.3f, .volume = 0.3f},
 *   };
 *
 * A tune is the same, with a tone for each note. */
#ifndef KIT_SYNTH_H
#define KIT_SYNTH_H

#include <stdbool.h>
#include <stddef.h>

enum {
    KIT_SAMPLE_RATE = 44100,
    KIT_LONGEST_SOUND = 300, /* seconds */
};

typedef enum kit_wave {
    KIT_SINE,
    KIT_TRIANGLE,
    KIT_SQUARE,
    KIT_SAW,
    KIT_NOISE, /* in a band around its frequency: a rumble, a whoosh or a hiss */
    KIT_PLUCK, /* a string, whose overtones die first */
    KIT_BELL,  /* struck metal */
} kit_wave;

typedef struct kit_tone {
    kit_wave wave;
    float hertz;
    float end_hertz; /* that it glides to. 0: no glide */
    float start;     /* seconds into the sound */
    float seconds;   /* until it has died away */
    float attack;    /* of those seconds, how long it swells. 0: just enough not to click */
    float hold;      /* and how long it then stays at its full volume */
    float volume;    /* 0: 1 */
    float vibrato;   /* in semitones */
} kit_tone;

typedef struct kit_score {
    const kit_tone *tones;
    size_t count;
    float loop_seconds; /* for music: its length. What rings on past that is heard at the start */
    float echo;         /* from 0, dry, to 0.9, a cave */
} kit_score;

/* For a score's first two fields. */
#define KIT_TONES(array) .tones = (array), .count = sizeof(array) / sizeof(array)[0]

/* One channel, from -1 to 1. */
typedef struct kit_sound {
    float *samples;
    size_t count;
} kit_sound;

/* The frequency of a MIDI note: 60 is middle C, and 69 is 440 Hz. */
float kit_note(float number);

/* NULL if the score can be played, otherwise what is wrong with it. */
const char *kit_score_problem(const kit_score *score);

/* For a score with no problem. A sound that would clip is made quieter. Free the samples. False if memory has
 * run out. */
bool kit_synthesise(kit_sound *sound, const kit_score *score);

#endif
