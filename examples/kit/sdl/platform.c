/* The clock, the loop, saves and sound on SDL. */
#include "kit/platform.h"

#include <SDL.h>
#include <keel/modules/time.h>

#include <math.h>
#include <stdlib.h>

enum {
    SHORTEST_FRAME_MS = 4, /* for displays that do not hold a frame back */
    CHANNELS = 2,
    DEVICE_FRAMES = 512, /* 12 ms */
};

int64_t kit_now_ns(void)
{
    uint64_t count = SDL_GetPerformanceCounter();
    uint64_t frequency = SDL_GetPerformanceFrequency();
    return (int64_t)(count / frequency * KEEL_SECOND + count % frequency * KEEL_SECOND / frequency);
}

int kit_run_loop(kit_loop loop)
{
    for (int64_t began_ns = kit_now_ns(); loop.frame(loop.context); began_ns = kit_now_ns()) {
        int64_t spent_ms = (kit_now_ns() - began_ns) / KEEL_MILLISECOND;
        if (spent_ms < SHORTEST_FRAME_MS)
            SDL_Delay((uint32_t)(SHORTEST_FRAME_MS - spent_ms));
    }
    return loop.finish(loop.context);
}

const char *kit_find_save_path(const char *game_name, char path[FILENAME_MAX])
{
    char *folder = SDL_GetPrefPath("keel", game_name);
    if (!folder)
        return SDL_GetError();
    bool fits = snprintf(path, FILENAME_MAX, "%squicksave.save", folder) < FILENAME_MAX;
    SDL_free(folder);
    return fits ? NULL : "its path is too long";
}

void kit_keep_saves(void)
{
}

static void feed_device(void *context, Uint8 *bytes, int size)
{
    const kit_speaker_desc *desc = context;
    void *samples = bytes;
    desc->mix(desc->context, samples, (size_t)size / (CHANNELS * sizeof(float)));
}

kit_speaker kit_speaker_open(const kit_speaker_desc *desc)
{
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) != 0)
        return 0;
    SDL_AudioSpec wanted = {.freq = KIT_SAMPLE_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = CHANNELS,
                            .samples = DEVICE_FRAMES,
                            .callback = feed_device,
                            .userdata = (void *)desc};
    SDL_AudioDeviceID device = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    if (device)
        SDL_PauseAudioDevice(device, 0);
    else
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    return device;
}

void kit_speaker_close(kit_speaker speaker)
{
    if (!speaker)
        return;
    SDL_CloseAudioDevice(speaker);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
}

void kit_speaker_set_locked(kit_speaker speaker, bool locked)
{
    if (locked)
        SDL_LockAudioDevice(speaker);
    else
        SDL_UnlockAudioDevice(speaker);
}

/* To one channel at the mixer's rate. On failure, SDL_GetError says why. */
static bool convert(kit_sound *sound, const SDL_AudioSpec *spec, const Uint8 *bytes, Uint32 size)
{
    SDL_AudioStream *stream =
        SDL_NewAudioStream(spec->format, spec->channels, spec->freq, AUDIO_F32SYS, 1, KIT_SAMPLE_RATE);
    if (!stream)
        return false;
    if (SDL_AudioStreamPut(stream, bytes, (int)size) == 0 && SDL_AudioStreamFlush(stream) == 0) {
        int available = SDL_AudioStreamAvailable(stream);
        sound->samples = available > 0 ? malloc((size_t)available) : NULL;
        int got = sound->samples ? SDL_AudioStreamGet(stream, sound->samples, available)
                                 : SDL_SetError("%s", available > 0 ? "out of memory" : "it has no samples");
        sound->count = got > 0 ? (size_t)got / sizeof(float) : 0;
    }
    SDL_FreeAudioStream(stream);
    for (size_t i = 0; sound->samples && i < sound->count; i++)
        sound->samples[i] = fminf(fmaxf(sound->samples[i], -1), 1); /* a file of floats can hold anything */
    return sound->count > 0;
}

const char *kit_decode_wav(kit_sound *sound, const unsigned char *bytes, size_t size)
{
    SDL_AudioSpec spec;
    Uint8 *samples = NULL;
    Uint32 length = 0;
    bool usable = SDL_LoadWAV_RW(SDL_RWFromConstMem(bytes, (int)size), 1, &spec, &samples, &length) &&
                  convert(sound, &spec, samples, length);
    SDL_FreeWAV(samples);
    return usable ? NULL : SDL_GetError();
}
