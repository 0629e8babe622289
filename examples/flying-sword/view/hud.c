/* Health, swords, time and score; and the banners for the start, a pause and a defeat. */
#include "view/view.h"

#include "kit/font.h"
#include "simulation/combat.h"
#include "simulation/flow.h"
#include "simulation/player.h"
#include "simulation/progression.h"
#include "view/art.h"
#include "view/camera.h"
#include "view/palette.h"

#include <inttypes.h>

enum {
    MARGIN = 28,
    LINE = 30,
    LABEL_WIDTH = 96,
    BAR_WIDTH = 220,
    BAR_BORDER = 2,
    SMALL_TEXT = 12,
    LARGE_TEXT = 22,
    TITLE_TEXT = 44,
    BANNER_TOP = 130,
    BANNER_HEIGHT = 140,
    HINT_SECONDS = 6,
    SECONDS_PER_MINUTE = 60,
};

static const kit_color BACKDROP = WITH_ALPHA(INK, 0xd0);

static kit_text text_at(int x, int y, int height, kit_alignment alignment, kit_color color)
{
    return (kit_text){{(float)x, (float)y}, 1.4f * (float)height, alignment, color, .layer = LAYER_HUD};
}

static void draw_gauge(kit_canvas *canvas, const kit_font *font, int top, const char *label, int number,
                       float share, kit_color color)
{
    const int left = MARGIN + LABEL_WIDTH;
    kit_rectangle border = {(float)left - BAR_BORDER, (float)top - BAR_BORDER, BAR_WIDTH + 2 * BAR_BORDER,
                            SMALL_TEXT + 2 * BAR_BORDER};
    kit_draw_rectangle(canvas, border, PALE_SLATE, LAYER_HUD);
    kit_draw_rectangle(canvas, (kit_rectangle){(float)left, (float)top, BAR_WIDTH, SMALL_TEXT}, INK,
                       LAYER_HUD);
    kit_draw_rectangle(canvas, (kit_rectangle){(float)left, (float)top, BAR_WIDTH * share, SMALL_TEXT}, color,
                       LAYER_HUD);
    kit_print(canvas, font, text_at(MARGIN, top, SMALL_TEXT, KIT_ALIGN_LEFT, MIST), "%s", label);
    kit_print(canvas, font, text_at(left + BAR_WIDTH + SMALL_TEXT, top, SMALL_TEXT, KIT_ALIGN_LEFT, SILK),
              "%d", number);
}

static void draw_banner(kit_canvas *canvas, const kit_font *font, const char *title, kit_color color,
                        const char *hint)
{
    const int middle = SCREEN_WIDTH / 2;
    kit_draw_rectangle(canvas, (kit_rectangle){0, BANNER_TOP, SCREEN_WIDTH, BANNER_HEIGHT}, BACKDROP,
                       LAYER_HUD);
    kit_print(canvas, font, text_at(middle, BANNER_TOP + LINE, TITLE_TEXT, KIT_ALIGN_CENTRE, color), "%s",
              title);
    kit_print(canvas, font,
              text_at(middle, BANNER_TOP + TITLE_TEXT + 2 * LINE, SMALL_TEXT, KIT_ALIGN_CENTRE, MIST), "%s",
              hint);
}

KEEL_SYSTEM(draw_vignette, (service_write, kit_canvas, canvas), (service, Art, art))
{
    const kit_point half = {SCREEN_WIDTH / 2.0f, SCREEN_HEIGHT / 2.0f};
    kit_draw(canvas, (kit_sprite){.picture = &art->vignette,
                                  .at = half,
                                  .scale = {half.x / DISC_RADIUS, half.y / DISC_RADIUS},
                                  .tint = BACKDROP,
                                  .layer = LAYER_VIGNETTE});
}

KEEL_SYSTEM(draw_status, (service_write, kit_canvas, canvas), (service, kit_font, font), (read, Run, run),
            (read, Progress, progress), (read, Player, player), (lookup, Health, healths))
{
    Health health;
    if (!keel_read(healths, player->entity, Health, &health))
        return;
    draw_gauge(canvas, font, MARGIN, "Health", health.left, (float)health.left / (float)health.full,
               CINNABAR);
    draw_gauge(canvas, font, MARGIN + LINE, "Level", progress->level,
               (float)progress->experience / (float)progress->level_cost, JADE);

    const int right = SCREEN_WIDTH - MARGIN;
    int64_t seconds = run->elapsed_ns / KEEL_SECOND;
    kit_print(canvas, font, text_at(SCREEN_WIDTH / 2, MARGIN, LARGE_TEXT, KIT_ALIGN_CENTRE, SILK), "%d:%02d",
              (int)(seconds / SECONDS_PER_MINUTE), (int)(seconds % SECONDS_PER_MINUTE));
    kit_print(canvas, font, text_at(right, MARGIN, LARGE_TEXT, KIT_ALIGN_RIGHT, GOLD), "%" PRIu64,
              progress->score);
    kit_print(canvas, font,
              text_at(right, MARGIN + LARGE_TEXT + SMALL_TEXT, SMALL_TEXT, KIT_ALIGN_RIGHT, MIST),
              "Kills %" PRIu32, progress->kills);
}

KEEL_SYSTEM(draw_messages, (service_write, kit_canvas, canvas), (service, kit_font, font), (read, Run, run),
            (mode, Phase, phase), (call, call))
{
    if (keel_game_paused(keel_call_game(call)))
        draw_banner(canvas, font, "Paused", JADE, "Press Esc to go on");
    else if (phase->current == PHASE_DEFEAT)
        draw_banner(canvas, font, "Defeated", CINNABAR,
                    "Press Enter to begin again or hold Backspace to rewind");
    else if (run->elapsed_ns < HINT_SECONDS * KEEL_SECOND)
        kit_print(canvas, font,
                  text_at(SCREEN_WIDTH / 2, SCREEN_HEIGHT - 2 * MARGIN, SMALL_TEXT, KIT_ALIGN_CENTRE, MIST),
                  "Move with WASD or a click. Your swords fight by themselves. Hold Backspace to rewind.");
}

static void install(keel_builder *builder)
{
    keel_add_system(builder, KEEL_RENDER, draw_vignette);
    keel_add_system(builder, KEEL_RENDER, draw_status);
    keel_add_system(builder, KEEL_RENDER, draw_messages);
}

const keel_module hud_module = {"hud", install, "art, kit.font"};
