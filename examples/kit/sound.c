/* A sound is synthesised if a score has its key, and otherwise read from a WAV file. */
#include "kit/sound.h"

#include "kit/file.h"

#include <SDL.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

KEEL_OPAQUE(kit_named_score);

void kit_add_sound(keel_builder *builder, const char *key, kit_score score)
{
    const char *problem = key ? kit_score_problem(&score) : "it has no key";
    if (problem) {
        keel_builder_fail(builder, KEEL_ERROR_ARGUMENT, "cannot add the sound '%s': %s", key ? key : "",
                          problem);
        return;
    }
    kit_tone *tones = keel_builder_allocate(builder, score.count * sizeof *tones);
    if (!tones)
        return;
    score.tones = memcpy(tones, score.tones, score.count * sizeof *tones);
    kit_named_score named = {keel_builder_text(builder, "%s", key), score};
    keel_add_module(builder, kit_mixer_module);
    keel_builder_declare(builder, (keel_value){KEEL_TYPE(kit_named_score), &named, 0});
}

const kit_named_score *kit_sound_scores(const keel_game *game, size_t *count)
{
    return keel_game_declarations(game, KEEL_TYPE(kit_named_score), count);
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

static keel_asset_state read_wav(const keel_asset_request *request, kit_sound *sound)
{
    size_t size = 0;
    unsigned char *file = kit_read_file(request->key, &size);
    if (!file)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FILE, "%s", strerror(errno));
    SDL_AudioSpec spec;
    Uint8 *bytes = NULL;
    Uint32 length = 0;
    bool usable = SDL_LoadWAV_RW(SDL_RWFromConstMem(file, (int)size), 1, &spec, &bytes, &length) &&
                  convert(sound, &spec, bytes, length);
    SDL_FreeWAV(bytes);
    free(file);
    return usable
               ? KEEL_ASSET_READY
               : keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FORMAT,
                                 "it is not a usable WAV file (%s)", size ? SDL_GetError() : "it is empty");
}

static const kit_score *find_score(const keel_game *game, const char *key)
{
    size_t count = 0;
    const kit_named_score *scores = kit_sound_scores(game, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(scores[i].key, key) == 0)
            return &scores[i].score;
    }
    return NULL;
}

keel_asset_state kit_sound_load(keel_asset_request *request, const keel_game *game)
{
    const kit_score *score = find_score(game, request->key);
    kit_sound *sound = calloc(1, sizeof *sound);
    keel_asset_state state = KEEL_ASSET_READY;
    if (!sound || (score && !kit_synthesise(sound, score)))
        state = keel_asset_fail(request->assets, request->asset, KEEL_ERROR_MEMORY, "out of memory");
    else if (!score)
        state = read_wav(request, sound);

    if (state == KEEL_ASSET_READY)
        request->data = sound;
    else
        kit_sound_destroy(sound);
    return state;
}

void kit_sound_destroy(kit_sound *sound)
{
    if (sound)
        free(sound->samples);
    free(sound);
}
