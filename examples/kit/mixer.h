/* The mixer: a view service that plays sounds, which are counted assets.
 *
 *   kit_add_sound(builder, "coin", (kit_score){KIT_TONES(coin)});
 *
 *   KEEL_SYSTEM(play_coins, (service_write, kit_mixer, mixer), ...)     in RENDER
 *   {
 *       kit_play(mixer, (kit_cue){.sound = "coin", .pan = -0.5f});
 *   }
 *
 * Any other key is the path of a WAV file, which can be played while it is held: keel_acquire(assets,
 * kit_sound, "gong.wav"). One that cannot be loaded is reported, and is silent. */
#ifndef KIT_MIXER_H
#define KIT_MIXER_H

#include "kit/synth.h"

#include <keel/modules/asset.h>

enum {
    KIT_VOICES = 24,
    KIT_VOICES_PER_SOUND = 4,
};

/* "kit.mixer" */
extern const keel_module kit_mixer_module;

typedef struct kit_mixer kit_mixer;
KEEL_SERVICE(kit_mixer);
KEEL_ASSET(kit_sound);

/* Copies the key and the tones. The mixer holds the sound for as long as the game lasts. */
void kit_add_sound(keel_builder *builder, const char *key, kit_score score);

typedef struct kit_cue {
    const char *sound;
    float volume; /* up to 1. 0: 1, so leave out a cue that has faded to nothing */
    float pan;    /* from -1, left, to 1, right */
    float pitch;  /* 2 is an octave up, and twice as fast. 0: 1 */
} kit_cue;

/* Call it for every hit. Cues of one sound that come within 30 ms are heard as the loudest of them, and past
 * either limit on voices, the one nearest its end makes way. A sound that nobody holds is an error. */
void kit_play(kit_mixer *mixer, kit_cue cue);

/* Loops a sound on a voice of its own, fading over from what it played before; with no sound, into silence.
 * For the sound that is playing it only changes the rest, so it can be called in every frame. */
void kit_play_music(kit_mixer *mixer, kit_cue cue);

/* Of everything, from 0 to 1. It starts at 1. */
void kit_mixer_set_volume(kit_mixer *mixer, float volume);
void kit_mixer_set_muted(kit_mixer *mixer, bool muted);
bool kit_mixer_muted(const kit_mixer *mixer);

/* ---- For a host ---- */

/* Plays on the usual audio device until the game stops. False if there is none, and the game stays silent. */
bool kit_mixer_open_device(kit_mixer *mixer);

/* What the device calls: the next frames, each a left and a right sample, from -1 to 1. */
void kit_mixer_render(kit_mixer *mixer, float *samples, size_t frames);

#endif
