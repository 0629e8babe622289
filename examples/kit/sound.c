/* A sound is synthesised if a score has its key, and otherwise read from a WAV file. */
#include "kit/sound.h"

#include "kit/file.h"
#include "kit/platform.h"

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

static keel_asset_status read_wav(const keel_asset_request *request, kit_sound *sound)
{
    size_t size = 0;
    unsigned char *file = kit_read_file(request->key, &size);
    if (!file)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FILE, "%s", strerror(errno));
    const char *problem = size ? kit_decode_wav(sound, file, size) : "it is empty";
    free(file);
    return problem ? keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FORMAT,
                                     "it is not a usable WAV file (%s)", problem)
                   : KEEL_ASSET_READY;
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

keel_asset_status kit_sound_load(keel_asset_request *request, const keel_game *game)
{
    const kit_score *score = find_score(game, request->key);
    kit_sound *sound = calloc(1, sizeof *sound);
    keel_asset_status state = KEEL_ASSET_READY;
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
