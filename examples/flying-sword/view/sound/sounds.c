/* What each of the simulation's events sounds like. Those that come in hundreds are short and quiet, and
 * those that warn are low and long. Whatever has a pitch is in the music's scale, D major pentatonic. */
#include "kit/mixer.h"
#include "simulation/attacks.h"
#include "simulation/boss.h"
#include "simulation/elements.h"
#include "simulation/enemies.h"
#include "simulation/orbs.h"
#include "simulation/progression.h"
#include "simulation/waves.h"
#include "view/scene.h"

static const float EARSHOT = 1100; /* pixels from the centre of the screen */
static const float SCALE_RATIOS[] = {1, 1.122f, 1.26f, 1.498f, 1.682f};

/* clang-format off */
static const kit_tone launch[] = {
    {KIT_NOISE, 1800, 4200, .seconds = 0.14f, .attack = 0.04f, .volume = 0.05f}};
static const kit_tone cut[] = {
    {KIT_NOISE, 5200, 2200, .seconds = 0.07f, .volume = 0.16f},
    {KIT_BELL, 1760, .seconds = 0.12f, .volume = 0.05f}};
static const kit_tone felling[] = {
    {KIT_TRIANGLE, 240, 70, .seconds = 0.13f, .volume = 0.16f},
    {KIT_NOISE, 900, 300, .seconds = 0.1f, .volume = 0.1f}};
static const kit_tone hurt[] = {
    {KIT_SAW, 190, 60, .seconds = 0.3f, .volume = 0.35f},
    {KIT_NOISE, 600, 150, .seconds = 0.2f, .volume = 0.4f}};
static const kit_tone arc[] = {
    {KIT_SAW, 1400, 500, .seconds = 0.09f, .volume = 0.04f, .vibrato = 8},
    {KIT_NOISE, 6500, .seconds = 0.08f, .volume = 0.08f}};
static const kit_tone blast[] = {
    {KIT_NOISE, 420, 70, .seconds = 0.4f, .volume = 0.2f},
    {KIT_SINE, 110, 42, .seconds = 0.3f, .volume = 0.2f}};
static const kit_tone gem[] = {{KIT_SINE, 1174.7f, .seconds = 0.13f, .volume = 0.09f}};
static const kit_tone heal[] = {
    {KIT_SINE, 587.3f, .seconds = 0.4f, .volume = 0.2f},
    {KIT_SINE, 880, .start = 0.09f, .seconds = 0.6f, .volume = 0.2f}};
static const kit_tone gather[] = {{KIT_NOISE, 500, 3600, .seconds = 0.4f, .attack = 0.24f, .volume = 0.25f}};
static const kit_tone release[] = {
    {KIT_NOISE, 4500, 500, .seconds = 0.6f, .volume = 0.45f},
    {KIT_BELL, 880, .seconds = 0.9f, .volume = 0.25f},
    {KIT_SINE, 147, 55, .seconds = 0.4f, .volume = 0.4f}};
static const kit_tone formation[] = {
    {KIT_BELL, 293.7f, .seconds = 1.4f, .volume = 0.3f},
    {KIT_BELL, 440, .start = 0.08f, .seconds = 1.2f, .volume = 0.2f}};
static const kit_tone fusion[] = {
    {KIT_NOISE, 300, 2400, .seconds = 0.9f, .attack = 0.1f, .volume = 0.4f},
    {KIT_SAW, 110, 294, .seconds = 0.7f, .attack = 0.05f, .volume = 0.1f}};
static const kit_tone recall[] = {
    {KIT_NOISE, 3800, 700, .seconds = 0.45f, .attack = 0.15f, .volume = 0.2f},
    {KIT_BELL, 1174.7f, .start = 0.25f, .seconds = 0.7f, .volume = 0.15f}};
static const kit_tone refusal[] = {{KIT_SQUARE, 147, 123, .seconds = 0.16f, .hold = 0.06f, .volume = 0.1f}};
static const kit_tone growl[] = {
    {KIT_SAW, 55, 98, .seconds = 0.9f, .attack = 0.5f, .volume = 0.2f, .vibrato = 1},
    {KIT_NOISE, 140, 320, .seconds = 0.9f, .attack = 0.5f, .volume = 0.2f}};
static const kit_tone slam[] = {
    {KIT_SINE, 90, 30, .seconds = 0.9f, .volume = 0.7f},
    {KIT_NOISE, 500, 50, .seconds = 0.8f, .volume = 0.5f}};
static const kit_tone gong[] = {
    {KIT_BELL, 73.4f, .seconds = 3, .volume = 0.6f},
    {KIT_BELL, 111, .seconds = 2.4f, .volume = 0.35f},
    {KIT_NOISE, 700, 250, .seconds = 0.9f, .volume = 0.1f}};
static const kit_tone level[] = {
    {KIT_PLUCK, 587.3f, .seconds = 0.6f, .volume = 0.35f},
    {KIT_PLUCK, 740, .start = 0.08f, .seconds = 0.6f, .volume = 0.35f},
    {KIT_PLUCK, 880, .start = 0.16f, .seconds = 0.6f, .volume = 0.35f},
    {KIT_BELL, 1174.7f, .start = 0.24f, .seconds = 1.1f, .volume = 0.3f}};
static const kit_tone choice[] = {
    {KIT_PLUCK, 440, .seconds = 0.3f, .volume = 0.35f},
    {KIT_BELL, 880, .start = 0.06f, .seconds = 0.6f, .volume = 0.25f}};
static const kit_tone victory[] = {
    {KIT_PLUCK, 293.7f, .seconds = 1, .volume = 0.45f},
    {KIT_PLUCK, 440, .start = 0.18f, .seconds = 1, .volume = 0.45f},
    {KIT_PLUCK, 587.3f, .start = 0.36f, .seconds = 1, .volume = 0.45f},
    {KIT_PLUCK, 740, .start = 0.54f, .seconds = 1, .volume = 0.45f},
    {KIT_BELL, 1174.7f, .start = 0.8f, .seconds = 2, .volume = 0.4f}};
static const kit_tone defeat[] = {
    {KIT_PLUCK, 370, .seconds = 1, .volume = 0.45f},
    {KIT_PLUCK, 293.7f, .start = 0.35f, .seconds = 1, .volume = 0.45f},
    {KIT_PLUCK, 246.9f, 233, .start = 0.7f, .seconds = 1.6f, .volume = 0.45f},
    {KIT_BELL, 61.7f, .start = 0.7f, .seconds = 2, .volume = 0.5f}};
/* clang-format on */

typedef struct Ear {
    kit_mixer *mixer;
    const Camera *camera;
    keel_random random;
    int32_t phase; /* as of the last frame */
} Ear;
KEEL_SERVICE(Ear);

KEEL_SERVICE_INIT(init_ear, Ear, ear, (service_write, kit_mixer, mixer), (service, Camera, camera))
{
    *ear = (Ear){mixer, camera, keel_random_from_seed(1), KEEL_NO_MODE};
    return true;
}

static void hear(Ear *ear, const char *sound)
{
    kit_play(ear->mixer, (kit_cue){.sound = sound});
}

/* From its side of the screen, fainter from further off, and never quite the same twice. */
static void hear_at(Ear *ear, const char *sound, vec3s position)
{
    const kit_point offset = screen_offset(glms_vec3_sub(position, ear->camera->focus));
    const float volume = 1 - hypotf(offset.x, offset.y) / EARSHOT;
    if (volume > 0)
        kit_play(ear->mixer,
                 (kit_cue){sound, volume, offset.x / EARSHOT, keel_random_range(&ear->random, 0.9f, 1.1f)});
}

KEEL_SYSTEM(hear_combat, (service_write, Ear, ear), (event_reader, SwordLaunched, launches),
            (event_reader, Wound, wounds), (event_reader, Death, deaths), (event_reader, Arc, arcs),
            (event_reader, Explosion, explosions))
{
    KEEL_EVENTS(SwordLaunched, launched, launches)
        hear_at(ear, "launch", launched->position);
    KEEL_EVENTS(Wound, wound, wounds) {
        if (wound->cause != CAUSE_ELEMENT)
            hear_at(ear, wound->cause == CAUSE_ENEMY ? "hurt" : "cut", wound->position);
    }
    KEEL_EVENTS(Death, death, deaths)
        hear_at(ear, death->kind >= ENEMY_GOLEM ? "blast" : "felling", death->position);
    KEEL_EVENTS(Arc, jump, arcs)
        hear_at(ear, "arc", jump->to);
    KEEL_EVENTS(Explosion, explosion, explosions)
        hear_at(ear, "blast", explosion->position);
}

KEEL_SYSTEM(hear_attacks, (service_write, Ear, ear), (event_reader, StanceTaken, takings),
            (event_reader, FocusReleased, releases), (event_reader, StanceRefused, refusals))
{
    static const char *const sounds[] = {[STANCE_FOCUS] = "gather",
                                         [STANCE_FORMATION] = "formation",
                                         [STANCE_FUSION] = "fusion",
                                         [STANCE_RECALL] = "recall"};
    KEEL_EVENTS(StanceTaken, taken, takings) {
        if (sounds[taken->stance])
            hear(ear, sounds[taken->stance]);
    }
    if (keel_event_count(releases) > 0)
        hear(ear, "release");
    if (keel_event_count(refusals) > 0)
        hear(ear, "refusal");
}

KEEL_SYSTEM(hear_threats, (service_write, Ear, ear), (event_reader, ChargeStepped, steps),
            (event_reader, Surge, surges), (event_reader, BossArrived, arrivals),
            (event_reader, BossWoundUp, wind_ups), (event_reader, BossAttacked, attacks))
{
    KEEL_EVENTS(ChargeStepped, step, steps) {
        if (step->step == CHARGE_WINDING_UP)
            hear_at(ear, "growl", step->position);
    }
    if (keel_event_count(surges) + keel_event_count(arrivals) > 0)
        hear(ear, "gong");
    if (keel_event_count(wind_ups) > 0)
        kit_play(ear->mixer, (kit_cue){.sound = "growl", .pitch = 0.75f});
    KEEL_EVENTS(BossAttacked, attack, attacks)
        kit_play(ear->mixer,
                 (kit_cue){.sound = attack->attack == BOSS_SLAM ? "slam" : "release", .pitch = 0.75f});
}

KEEL_SYSTEM(hear_progress, (service_write, Ear, ear), (event_reader, PickedUp, pick_ups),
            (event_reader, LevelGained, levels), (event_reader, UpgradeTaken, takings), (mode, Phase, phase))
{
    KEEL_EVENTS(PickedUp, orb, pick_ups) {
        const size_t degree = keel_random_below(&ear->random, sizeof SCALE_RATIOS / sizeof SCALE_RATIOS[0]);
        if (orb->kind == ORB_HEALTH)
            hear(ear, "heal");
        else
            kit_play(ear->mixer, (kit_cue){.sound = "gem", .pitch = SCALE_RATIOS[degree]});
    }
    if (keel_event_count(levels) > 0)
        hear(ear, "level");
    if (keel_event_count(takings) > 0 || (ear->phase == KEEL_NO_MODE && phase->current == PHASE_PLAYING))
        hear(ear, "choice");
    if (phase->current != ear->phase && (phase->current == PHASE_VICTORY || phase->current == PHASE_DEFEAT))
        hear(ear, phase->current == PHASE_VICTORY ? "victory" : "defeat");
    ear->phase = phase->current;
}

/* A sound's key is the name of its tones. */
#define ADD_SOUND(builder, tones, reverberation) \
    kit_add_sound(builder, #tones, (kit_score){KIT_TONES(tones), .echo = (reverberation)})

static void install(keel_builder *builder)
{
    ADD_SOUND(builder, launch, 0);
    ADD_SOUND(builder, cut, 0);
    ADD_SOUND(builder, felling, 0);
    ADD_SOUND(builder, hurt, 0);
    ADD_SOUND(builder, arc, 0);
    ADD_SOUND(builder, blast, 0);
    ADD_SOUND(builder, gem, 0);
    ADD_SOUND(builder, heal, 0.3f);
    ADD_SOUND(builder, gather, 0);
    ADD_SOUND(builder, release, 0.25f);
    ADD_SOUND(builder, formation, 0.3f);
    ADD_SOUND(builder, fusion, 0);
    ADD_SOUND(builder, recall, 0.25f);
    ADD_SOUND(builder, refusal, 0);
    ADD_SOUND(builder, growl, 0);
    ADD_SOUND(builder, slam, 0.25f);
    ADD_SOUND(builder, gong, 0.35f);
    ADD_SOUND(builder, level, 0.35f);
    ADD_SOUND(builder, choice, 0.25f);
    ADD_SOUND(builder, victory, 0.4f);
    ADD_SOUND(builder, defeat, 0.4f);

    keel_add_service(builder, Ear, .size = sizeof(Ear), .init = KEEL_FUNCTION(init_ear));
    keel_add_system(builder, KEEL_RENDER, hear_combat);
    keel_add_system(builder, KEEL_RENDER, hear_attacks);
    keel_add_system(builder, KEEL_RENDER, hear_threats);
    keel_add_system(builder, KEEL_RENDER, hear_progress);
}

const keel_module sounds_module = {.name = "view.sounds", .install = install, .needs = "camera, kit.mixer"};
