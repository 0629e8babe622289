/* The speaker's thread mixes the voices, so the game changes them only while the speaker is locked. */
#include "kit/mixer.h"

#include "kit/platform.h"
#include "kit/sound.h"

#include <keel/game/math.h>

#include <math.h>
#include <string.h>

enum {
    CHANNELS = 2,
    TOGETHER_SAMPLES = KIT_SAMPLE_RATE * 30 / 1000,
    HIGHEST_PITCH = 16,
    MOST_REPORTS = 16,
};

static const float QUARTER_TURN = 1.5707963f;
static const float CEILING = 0.95f;

/* For each sample. */
static const float MUSIC_FADE = 2.0f / KIT_SAMPLE_RATE;
static const float VOLUME_FADE = 100.0f / KIT_SAMPLE_RATE;
static const float LIMITER_RECOVERY = 2.0f / KIT_SAMPLE_RATE;

typedef struct voice {
    const kit_sound *sound; /* NULL: free */
    double position;        /* in its samples */
    float pitch;
    float left, right;
    float volume, wanted_volume;
    bool loops;
} voice;

struct kit_mixer {
    const keel_game *game;
    keel_assets *assets;
    kit_speaker_desc feed;
    kit_speaker speaker;

    voice voices[KIT_VOICES];
    voice music, old_music;
    float volume;
    bool muted;
    float heard_volume; /* it follows those two, gently enough not to click */
    float limit;        /* below 1 while the sum is too loud */

    size_t held; /* how many of the declared sounds */
    keel_asset reported[MOST_REPORTS];
    size_t report_count;
};

static float approach(float value, float wanted, float step)
{
    return value == wanted ? value : keel_clampf(wanted, value - step, value + step);
}

static void mix_voice(voice *voice, float *samples, size_t frames)
{
    for (size_t frame = 0; frame < frames && voice->sound; frame++) {
        const kit_sound *sound = voice->sound;
        size_t index = (size_t)voice->position;
        size_t next = index + 1 < sound->count ? index + 1 : voice->loops ? 0 : index;
        float between = (float)(voice->position - (double)index);
        float sample = sound->samples[index] + (sound->samples[next] - sound->samples[index]) * between;
        voice->volume = approach(voice->volume, voice->wanted_volume, MUSIC_FADE);
        samples[frame * CHANNELS] += sample * voice->volume * voice->left;
        samples[frame * CHANNELS + 1] += sample * voice->volume * voice->right;

        voice->position += voice->pitch;
        if (voice->loops && voice->position >= (double)sound->count)
            voice->position = fmod(voice->position, (double)sound->count);
        if (voice->position >= (double)sound->count || voice->volume == 0)
            voice->sound = NULL;
    }
}

void kit_mixer_render(kit_mixer *mixer, float *samples, size_t frames)
{
    memset(samples, 0, frames * CHANNELS * sizeof *samples);
    for (size_t i = 0; i < KIT_VOICES; i++)
        mix_voice(&mixer->voices[i], samples, frames);
    mix_voice(&mixer->music, samples, frames);
    mix_voice(&mixer->old_music, samples, frames);

    /* The limiter ducks at once and recovers slowly, so a loud moment keeps its shape instead of clipping. */
    for (float *frame = samples; frame < samples + frames * CHANNELS; frame += CHANNELS) {
        float peak = fmaxf(fabsf(frame[0]), fabsf(frame[1]));
        mixer->limit = fminf(mixer->limit + LIMITER_RECOVERY, peak > CEILING ? CEILING / peak : 1);
        mixer->heard_volume = approach(mixer->heard_volume, mixer->muted ? 0 : mixer->volume, VOLUME_FADE);
        frame[0] *= mixer->limit * mixer->heard_volume;
        frame[1] *= mixer->limit * mixer->heard_volume;
    }
}

/* Each key once, since a cue comes many times a second. */
static void report_unknown(kit_mixer *mixer, keel_asset asset, const char *key)
{
    for (size_t i = 0; i < mixer->report_count; i++) {
        if (mixer->reported[i] == asset)
            return;
    }
    if (mixer->report_count == MOST_REPORTS)
        return;
    mixer->reported[mixer->report_count++] = asset;
    keel_error_report(keel_game_error_handler(mixer->game), KEEL_ERROR_NOT_FOUND,
                      "cannot play the sound '%s': add it with kit_add_sound, or acquire it first", key);
}

static voice voice_for(kit_mixer *mixer, kit_cue cue)
{
    if (!cue.sound)
        return (voice){0};
    keel_asset asset = keel_asset_of(kit_sound, cue.sound);
    if (keel_asset_status_of(mixer->assets, asset) == KEEL_ASSET_ABSENT)
        report_unknown(mixer, asset, cue.sound);

    /* Sine and cosine keep the power the same wherever the sound is. */
    float angle = (keel_clampf(cue.pan, -1, 1) + 1) / 2 * QUARTER_TURN;
    float volume = cue.volume == 0 ? 1 : keel_clampf(cue.volume, 0, 1);
    return (voice){
        .sound = keel_asset_data(mixer->assets, kit_sound, asset),
        .pitch = cue.pitch == 0 ? 1 : keel_clampf(cue.pitch, 1.0f / HIGHEST_PITCH, HIGHEST_PITCH),
        .left = cosf(angle),
        .right = sinf(angle),
        .volume = volume,
        .wanted_volume = volume,
    };
}

/* A free voice is further on than any other. */
static double progress(const voice *voice)
{
    return voice->sound ? voice->position / (double)voice->sound->count : 1;
}

/* NULL if the cue is drowned by its like. */
static voice *find_voice(kit_mixer *mixer, const voice *wanted)
{
    voice *furthest = mixer->voices;
    voice *furthest_alike = NULL;
    int alike = 0;
    for (voice *voice = mixer->voices; voice < mixer->voices + KIT_VOICES; voice++) {
        if (progress(voice) > progress(furthest))
            furthest = voice;
        if (voice->sound != wanted->sound)
            continue;
        if (voice->position < TOGETHER_SAMPLES * voice->pitch)
            return wanted->volume > voice->volume ? voice : NULL;
        if (alike++ == 0 || progress(voice) > progress(furthest_alike))
            furthest_alike = voice;
    }
    return alike < KIT_VOICES_PER_SOUND ? furthest : furthest_alike;
}

void kit_play(kit_mixer *mixer, kit_cue cue)
{
    voice wanted = voice_for(mixer, cue);
    if (!wanted.sound || wanted.volume == 0)
        return;
    kit_speaker_set_locked(mixer->speaker, true);
    voice *voice = find_voice(mixer, &wanted);
    if (voice)
        *voice = wanted;
    kit_speaker_set_locked(mixer->speaker, false);
}

void kit_play_music(kit_mixer *mixer, kit_cue cue)
{
    voice wanted = voice_for(mixer, cue);
    wanted.loops = true;
    wanted.volume = 0;
    kit_speaker_set_locked(mixer->speaker, true);
    if (wanted.sound == mixer->music.sound) {
        wanted.position = mixer->music.position;
        wanted.volume = mixer->music.volume;
    } else if (mixer->music.sound) {
        mixer->old_music = mixer->music;
        mixer->old_music.wanted_volume = 0;
    }
    mixer->music = wanted;
    kit_speaker_set_locked(mixer->speaker, false);
}

void kit_mixer_set_volume(kit_mixer *mixer, float volume)
{
    kit_speaker_set_locked(mixer->speaker, true);
    mixer->volume = keel_clampf(volume, 0, 1);
    kit_speaker_set_locked(mixer->speaker, false);
}

void kit_mixer_set_muted(kit_mixer *mixer, bool muted)
{
    kit_speaker_set_locked(mixer->speaker, true);
    mixer->muted = muted;
    kit_speaker_set_locked(mixer->speaker, false);
}

bool kit_mixer_muted(const kit_mixer *mixer)
{
    return mixer->muted;
}

static void feed_speaker(void *mixer, float *samples, size_t frames)
{
    kit_mixer_render(mixer, samples, frames);
}

bool kit_mixer_open_device(kit_mixer *mixer)
{
    if (!mixer->speaker) {
        mixer->feed = (kit_speaker_desc){feed_speaker, mixer};
        mixer->speaker = kit_speaker_open(&mixer->feed);
    }
    return mixer->speaker != 0;
}

static void close_device(void *service)
{
    kit_mixer *mixer = service;
    kit_speaker_close(mixer->speaker);
    mixer->speaker = 0;
}

static keel_asset_status load_sound(keel_asset_request *request)
{
    return kit_sound_load(request, ((const kit_mixer *)request->service)->game);
}

static void stop_if_playing(voice *voice, const kit_sound *sound)
{
    if (voice->sound == sound)
        voice->sound = NULL;
}

static void unload_sound(const keel_asset_request *request)
{
    kit_mixer *mixer = request->service;
    kit_speaker_set_locked(mixer->speaker, true);
    for (size_t i = 0; i < KIT_VOICES; i++)
        stop_if_playing(&mixer->voices[i], request->data);
    stop_if_playing(&mixer->music, request->data);
    stop_if_playing(&mixer->old_music, request->data);
    kit_speaker_set_locked(mixer->speaker, false);
    kit_sound_destroy(request->data);
}

static void *create_mixer(keel_game *game, void *memory)
{
    kit_mixer *mixer = memory;
    *mixer = (kit_mixer){.game = game, .volume = 1, .heard_volume = 1, .limit = 1};
    return mixer;
}

KEEL_SERVICE_INIT(init_mixer, kit_mixer, mixer, (view_assets, assets))
{
    size_t count = 0;
    const kit_named_score *scores = kit_sound_scores(mixer->game, &count);
    mixer->assets = assets;
    while (mixer->held < count && keel_acquire(assets, kit_sound, scores[mixer->held].key))
        mixer->held++;
    return mixer->held == count;
}

static void dispose_mixer(void *service)
{
    kit_mixer *mixer = service;
    size_t count = 0;
    const kit_named_score *scores = kit_sound_scores(mixer->game, &count);
    close_device(mixer);
    for (size_t i = 0; i < mixer->held; i++)
        keel_asset_release(mixer->assets, keel_asset_of(kit_sound, scores[i].key));
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, kit_mixer, .create = create_mixer,
                     .context = keel_builder_allocate(builder, sizeof(kit_mixer)),
                     .init = KEEL_FUNCTION(init_mixer), .stop = close_device, .dispose = dispose_mixer);
    keel_add_loader(builder, kit_sound, load_sound, unload_sound, .service = KEEL_TYPE(kit_mixer));
}

const keel_module kit_mixer_module = {.name = "kit.mixer", .install = install};
