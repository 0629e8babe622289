/* The figures are means over half a second, which is as fast as they can be read. */
#include "kit/profiler.h"

#include "kit/font.h"

#include <keel/scheduler/inspect.h>

#include <limits.h>

enum {
    MOST_ROWS = 24,
    ROW_HEIGHT = 17,
    TEXT_SIZE = 13,
    PANEL_WIDTH = 390,
    PANEL_TOP = 100,
    MARGIN = 10,
    STAGE_COLUMN = 210,
    LAYER = INT_MAX - 1,
};

static const int64_t PERIOD_NS = KEEL_SECOND / 2;
static const kit_color PANEL_COLOR = 0x000000d0;
static const kit_color BAR_COLOR = 0x3f8fd070;
static const kit_color DIM_COLOR = 0xa0a8b0ff;

typedef struct row {
    const char *name, *stage;
    double milliseconds;
} row;

typedef struct kit_profiler {
    bool shown;
    int64_t measured_ns;
    int frames;
    double frames_per_second;
    row rows[MOST_ROWS]; /* the slowest first */
    size_t count;
} kit_profiler;
KEEL_SERVICE(kit_profiler);

static const keel_profile_desc TIMINGS = {.timings = true};

void kit_profiler_toggle(keel_game *game)
{
    kit_profiler *profiler = keel_service(game, kit_profiler);
    *profiler = (kit_profiler){.shown = !profiler->shown};
    keel_game_profile(game, profiler->shown ? &TIMINGS : NULL);
}

static void insert_row(kit_profiler *profiler, row row)
{
    size_t place = profiler->count < MOST_ROWS ? profiler->count++ : MOST_ROWS;
    for (; place > 0 && profiler->rows[place - 1].milliseconds < row.milliseconds; place--) {
        if (place < MOST_ROWS)
            profiler->rows[place] = profiler->rows[place - 1];
    }
    if (place < MOST_ROWS)
        profiler->rows[place] = row;
}

void kit_profiler_update(keel_game *game, int64_t elapsed_ns)
{
    kit_profiler *profiler = keel_service(game, kit_profiler);
    if (!profiler->shown)
        return;
    profiler->frames++;
    profiler->measured_ns += elapsed_ns;
    if (profiler->measured_ns < PERIOD_NS)
        return;

    double rate = (double)profiler->frames * KEEL_SECOND / (double)profiler->measured_ns;
    *profiler = (kit_profiler){.shown = true, .frames_per_second = rate};
    keel_system_info system;
    for (size_t i = 0; keel_scheduler_system_at(keel_game_scheduler(game), i, &system); i++) {
        if (system.runs > 0)
            insert_row(profiler, (row){system.name, system.stage_name,
                                       (double)system.total_ns / (double)system.runs / KEEL_MILLISECOND});
    }
    keel_game_profile(game, &TIMINGS);
}

static kit_text cell(float x, float top, kit_alignment alignment, kit_color color)
{
    return (kit_text){.at = {x, top + ROW_HEIGHT / 2.0f},
                      .size = TEXT_SIZE,
                      .alignment = alignment,
                      .color = color,
                      .layer = LAYER,
                      .middle = true};
}

KEEL_SYSTEM(draw_profile, (service, kit_profiler, profiler), (service_write, kit_canvas, canvas),
            (service, kit_font, font), (world_read, world))
{
    if (!profiler->shown)
        return;
    const float left = 2 * MARGIN;
    const float right = PANEL_WIDTH;
    float top = PANEL_TOP + MARGIN;
    float height = (float)(profiler->count + 1) * ROW_HEIGHT + 2 * MARGIN;
    kit_draw_rectangle(canvas, (kit_rectangle){MARGIN, PANEL_TOP, PANEL_WIDTH, height}, PANEL_COLOR, LAYER);
    kit_print(canvas, font, cell(left, top, KIT_ALIGN_LEFT, DIM_COLOR), "%.0f frames a second, %zu entities",
              profiler->frames_per_second, keel_world_count(world));
    kit_print(canvas, font, cell(right, top, KIT_ALIGN_RIGHT, DIM_COLOR), "ms a run");

    for (const row *row = profiler->rows; row < profiler->rows + profiler->count; row++) {
        float share = (float)(row->milliseconds / profiler->rows[0].milliseconds);
        top += ROW_HEIGHT;
        kit_draw_rectangle(canvas, (kit_rectangle){left, top + 1, (right - left) * share, ROW_HEIGHT - 2},
                           BAR_COLOR, LAYER);
        kit_print(canvas, font, cell(left, top, KIT_ALIGN_LEFT, 0), "%.26s", row->name);
        kit_print(canvas, font, cell(STAGE_COLUMN, top, KIT_ALIGN_LEFT, DIM_COLOR), "%.18s", row->stage);
        kit_print(canvas, font, cell(right, top, KIT_ALIGN_RIGHT, 0), "%.3f", row->milliseconds);
    }
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, kit_font_module);
    keel_add_service(builder, kit_profiler, .size = sizeof(kit_profiler));
    keel_add_system(builder, KEEL_RENDER, draw_profile);
}

const keel_module kit_profiler_module = {.name = "kit.profiler", .install = install};
