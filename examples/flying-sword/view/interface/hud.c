/* The top of the screen: the player's gauges, the clock, the tallies, the boss's health, and announcements.
 */
#include "simulation/boss.h"
#include "simulation/player.h"
#include "simulation/swords.h"
#include "simulation/waves.h"
#include "view/interface/widgets.h"

#include <inttypes.h>

#define WITH_HUD KEEL_IN_MODE(Phase, PHASE_PLAYING, PHASE_PAUSED, PHASE_CHOOSING)

enum {
    HURT_TICKS = 24,
    HINT_SECONDS = 7,
};

static const float LOW_HEALTH = 0.3f;
static const float SHADE_HEIGHT = 240;
static const float NEWS_SECONDS = 3;
static const kit_point LEVEL_CENTRE = {54, 54};
static const kit_rectangle HEALTH_BAR = {98, 26, 230, 16};
static const kit_rectangle MANA_BAR = {98, 51, 190, 10};
static const kit_rectangle STAMINA_BAR = {98, 70, 190, 10};
static const kit_rectangle EXPERIENCE_BAR = {0, 0, SCREEN_WIDTH, 6};
static const kit_rectangle BOSS_BAR = {MIDDLE - 250, 96, 500, 12};
static const kit_rectangle PAUSE_BUTTON = {SCREEN_WIDTH - 64, 16, 48, 48};

typedef struct News {
    Moment broke;
    const char *text;
} News;
KEEL_SERVICE(News);

static void draw_vignette(Scene *scene, kit_color color, float strength)
{
    kit_sprite vignette =
        round_sprite(&scene->art->vignette, (kit_point){MIDDLE, SCREEN_HEIGHT / 2.0f}, MIDDLE);
    vignette.scale.y *= (float)SCREEN_HEIGHT / SCREEN_WIDTH;
    vignette.layer = LAYER_VIGNETTE;
    scene_stain(scene, vignette, color, strength);
}

/* The edges of the screen redden with a wound, and throb while health is low. */
KEEL_SYSTEM(draw_edges, (service_write, Scene, scene), (read, Player, player), (lookup, Health, healths),
            (read, Run, run))
{
    Health health = {0};
    keel_read(healths, player->entity, Health, &health);
    const float hurt = wound_flash(run, health.wounded_tick, HURT_TICKS);
    const bool low = (float)health.left < LOW_HEALTH * (float)health.full;
    const float red = fmaxf(hurt, low ? 0.6f + 0.25f * wave(scene->clock, 1.2f, 0) : 0);
    draw_vignette(scene, kit_color_mix(INK, DARK_CINNABAR, 0.7f * red), 0.8f);

    /* Shade along the top, so that the HUD can be read over a crowd. */
    kit_sprite shade = round_sprite(&scene->art->glow, (kit_point){MIDDLE, 0}, SHADE_HEIGHT);
    shade.scale.x *= 100;
    shade.layer = LAYER_VIGNETTE;
    scene_stain(scene, shade, INK, 1);
}

static void draw_gauge(Scene *scene, kit_rectangle bar, const char *name, float left, float full,
                       kit_color color)
{
    draw_bar(scene, bar, full > 0 ? left / full : 0, color);
    draw_text(scene, aligned(KIT_ALIGN_LEFT, bar.x + bar.width + 9, bar.y + bar.height / 2, TEXT_SMALL, SILK),
              "%.0f %s", (double)floorf(left), name);
}

KEEL_SYSTEM(draw_gauges, (service_write, Scene, scene), (read, Player, player), (lookup, Health, healths),
            (read, Progress, progress), (resource, Tuning, tuning))
{
    Health health = {0};
    keel_read(healths, player->entity, Health, &health);
    draw_gauge(scene, HEALTH_BAR, "health", (float)health.left, (float)health.full, CINNABAR);
    draw_gauge(scene, MANA_BAR, "mana", player->mana, tuning->player.mana, AZURE);
    draw_gauge(scene, STAMINA_BAR, "stamina", player->stamina, tuning->player.stamina, GOLD);
    draw_bar(scene, EXPERIENCE_BAR, (float)progress->experience / (float)progress->level_cost, LEAF);

    draw_medallion(scene, LEVEL_CENTRE, 33, GOLD);
    draw_text(scene, centred(LEVEL_CENTRE.x, LEVEL_CENTRE.y - 14, TEXT_SMALL, MIST), "Level");
    draw_text(scene, centred(LEVEL_CENTRE.x, LEVEL_CENTRE.y + 8, 30, SILK), "%d", (int)progress->level);
}

KEEL_SYSTEM(draw_tallies, (service_write, Scene, scene), (read, Run, run), (read, Progress, progress),
            (read, Arsenal, arsenal))
{
    const float y = PAUSE_BUTTON.y + PAUSE_BUTTON.height / 2;
    draw_duration(scene, centred(MIDDLE, y, TEXT_HEADING, SILK), run->elapsed_ns);

    const float kills = PAUSE_BUTTON.x - 96;
    scene_stain(scene, round_sprite(&scene->art->skull, (kit_point){kills, y}, 12), BONE, 1);
    draw_text(scene, aligned(KIT_ALIGN_LEFT, kills + 18, y, TEXT_LARGE, SILK), "%" PRIu32, progress->kills);

    const float swords = kills - 104;
    draw_sword_icon(scene, (kit_point){swords, y}, -1, 0.55f, WHITE);
    draw_text(scene, aligned(KIT_ALIGN_LEFT, swords + 16, y, TEXT_LARGE, SILK), "%d", (int)arsenal->swords);
}

KEEL_SYSTEM(draw_pause_button, (service_write, Scene, scene), (service_write, Actions, actions))
{
    const kit_point centre = {PAUSE_BUTTON.x + PAUSE_BUTTON.width / 2,
                              PAUSE_BUTTON.y + PAUSE_BUTTON.height / 2};
    draw_medallion(scene, centre, 17, offer_button(actions, ACTION_PAUSE, PAUSE_BUTTON) ? GOLD : BRONZE);
    draw_box(scene, (kit_rectangle){centre.x - 6, centre.y - 7, 4, 14}, MIST);
    draw_box(scene, (kit_rectangle){centre.x + 2, centre.y - 7, 4, 14}, MIST);
}

KEEL_SYSTEM(draw_boss_health, (service_write, Scene, scene), (read, BossFight, fight),
            (lookup, Health, healths), (resource, Tuning, tuning))
{
    Health health;
    if (!keel_read(healths, fight->boss, Health, &health))
        return;
    draw_text(scene, centred(MIDDLE, BOSS_BAR.y - 16, TEXT_BODY, BLOSSOM), "%s", tuning->enemies.boss.name);
    draw_bar(scene, BOSS_BAR, (float)health.left / (float)health.full, CURSE);
    for (int end = 0; end <= 1; end++) {
        const kit_point at = {BOSS_BAR.x - 2 + (float)end * (BOSS_BAR.width + 4),
                              BOSS_BAR.y + BOSS_BAR.height / 2};
        scene_stain(scene, round_sprite(&scene->art->star, at, 17), GOLD, 1);
    }
}

KEEL_SYSTEM(hear_news, (service_write, News, news), (service, Clock, clock), (event_reader, Surge, surges),
            (event_reader, BossArrived, arrivals), (resource, Tuning, tuning))
{
    if (keel_event_count(surges) > 0)
        *news = (News){clock->now, "A horde approaches"};
    if (keel_event_count(arrivals) > 0)
        *news = (News){clock->now, tuning->enemies.boss.name};
}

KEEL_SYSTEM(draw_news, (service, News, news), (service_write, Scene, scene), (service, kit_devices, devices))
{
    static const char *const hints[] = {
        [KIT_KEYBOARD_AND_MOUSE] = "Move with WASD or a click.",
        [KIT_TOUCH] = "Touch the ground to move.",
        [KIT_GAMEPAD] = "Move with the left stick, and aim with the right.",
    };
    kit_text hint = centred(MIDDLE, 560, TEXT_BODY, SILK);
    hint.fade = scene->clock->now.seconds - HINT_SECONDS;
    if (hint.fade < 1)
        draw_text(scene, hint, "%s Your swords fight by themselves.", hints[devices->latest]);

    kit_text headline = centred(MIDDLE, 160, TEXT_HEADING, EMBER);
    headline.outline = INK;
    headline.fade = 1 - 4 * waning(scene->clock, news->broke, NEWS_SECONDS);
    if (headline.fade < 1)
        draw_text(scene, headline, "%s", news->text);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, News, .size = sizeof(News));
    keel_add_system(builder, KEEL_RENDER, draw_edges, .sets = DURING_RUN);
    keel_add_system(builder, KEEL_RENDER, draw_gauges, .sets = WITH_HUD);
    keel_add_system(builder, KEEL_RENDER, draw_tallies, .sets = WITH_HUD);
    keel_add_system(builder, KEEL_RENDER, draw_boss_health, .sets = WHILE_PLAYING);
    keel_add_system(builder, KEEL_RENDER, draw_pause_button, .sets = WHILE_PLAYING);
    keel_add_system(builder, KEEL_RENDER, hear_news);
    keel_add_system(builder, KEEL_RENDER, draw_news, .sets = WHILE_PLAYING);
}

const keel_module hud_module = {.name = "view.hud", .install = install, .needs = "scene, view.actions"};
