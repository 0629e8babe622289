/* The clock, the loop, saves and sound in a web page, which has one game and one thread. */
#include "kit/platform.h"

#include <emscripten.h>

#include <stdlib.h>

enum {
    MOST_FRAMES = 16384, /* that speaker.js asks for at once */
    NS_PER_MILLISECOND = 1000000,
};

static kit_loop the_loop;
static kit_speaker_desc the_speaker;

/* clang-format off */
EM_JS(void, page_start_loop, (void), { Module.page.startLoop(); })
EM_JS(void, page_keep_saves, (void), { Module.page.keepSaves(); })
EM_JS(void, page_open_speaker, (int rate), { Module.page.openSpeaker(rate); })
/* clang-format on */

int64_t kit_now_ns(void)
{
    return (int64_t)(emscripten_get_now() * NS_PER_MILLISECOND);
}

int kit_run_loop(kit_loop loop)
{
    the_loop = loop;
    page_start_loop();
    return EXIT_SUCCESS;
}

EMSCRIPTEN_KEEPALIVE bool kit_web_frame(void)
{
    return the_loop.frame(the_loop.context);
}

EMSCRIPTEN_KEEPALIVE int kit_web_finish(void)
{
    return the_loop.finish(the_loop.context);
}

const char *kit_find_save_path(const char *game_name, char path[FILENAME_MAX])
{
    return snprintf(path, FILENAME_MAX, "/saves/%s.save", game_name) < FILENAME_MAX ? NULL
                                                                                    : "its path is too long";
}

void kit_keep_saves(void)
{
    page_keep_saves();
}

kit_speaker kit_speaker_open(const kit_speaker_desc *desc)
{
    the_speaker = *desc;
    page_open_speaker(KIT_SAMPLE_RATE);
    return 1;
}

void kit_speaker_close(kit_speaker speaker)
{
    (void)speaker;
    the_speaker = (kit_speaker_desc){0};
}

/* The page asks for sound between frames, so there is nothing to keep out. */
void kit_speaker_set_locked(kit_speaker speaker, bool locked)
{
    (void)speaker;
    (void)locked;
}

EMSCRIPTEN_KEEPALIVE const float *kit_web_mix(size_t frames)
{
    static float samples[2 * MOST_FRAMES];
    if (the_speaker.mix)
        the_speaker.mix(the_speaker.context, samples, frames < MOST_FRAMES ? frames : MOST_FRAMES);
    return samples;
}

const char *kit_decode_wav(kit_sound *sound, const unsigned char *bytes, size_t size)
{
    (void)sound;
    (void)bytes;
    (void)size;
    return "a web page plays only scores";
}
