/* What the kit needs of a platform, besides window.h. The folders sdl/ and web/ each provide all of it. */
#ifndef KIT_PLATFORM_H
#define KIT_PLATFORM_H

#include "kit/synth.h"

#include <stdint.h>
#include <stdio.h>

/* Monotonic. */
int64_t kit_now_ns(void);

typedef struct kit_loop {
    bool (*frame)(void *context); /* false: it was the last */
    int (*finish)(void *context); /* gives the exit status */
    void *context;
} kit_loop;

/* Returns what `main` should. A browser runs the frames only after `main` has returned, so nothing that the
 * loop uses may be on the stack. */
int kit_run_loop(kit_loop loop);

/* Where a game's save belongs. Returns NULL, or why there is no such place. */
const char *kit_find_save_path(const char *game_name, char path[FILENAME_MAX]);
/* After a save, for a platform whose files would otherwise end with the program. */
void kit_keep_saves(void);

/* 0: none, which can be locked and closed like any other. */
typedef uint32_t kit_speaker;

typedef struct kit_speaker_desc {
    /* Gives the next frames at KIT_SAMPLE_RATE, each a left and a right sample. It may be called on another
     * thread, but not while the speaker is locked. */
    void (*mix)(void *context, float *samples, size_t frames);
    void *context;
} kit_speaker_desc;

/* The desc must last until the speaker is closed. */
kit_speaker kit_speaker_open(const kit_speaker_desc *desc);
void kit_speaker_close(kit_speaker speaker);
void kit_speaker_set_locked(kit_speaker speaker, bool locked);

/* Gives the sound its samples, from malloc. Returns NULL, or what is wrong with the bytes. */
const char *kit_decode_wav(kit_sound *sound, const unsigned char *bytes, size_t size);

#endif
