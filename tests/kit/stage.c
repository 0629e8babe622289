/* The fixture of the kit's tests. */
#include "stage.h"

KEEL_SERVICE(Stage);

Stage stage;

static void keep_frame(const kit_image *frame, void *context)
{
    memcpy(context, frame->pixels, sizeof stage.seen);
}

KEEL_SYSTEM(draw_stage, (service_write, kit_canvas, canvas), (service, Stage, self))
{
    if (self->draw)
        self->draw();
}

void stage_open(void)
{
    enter_folder();
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.on_error = error_log_handler(&stage.errors)});
    keel_add_module(builder, keel_time_module);
    keel_add_resource(builder, kit_screen, WIDTH, HEIGHT, BLACK);
    keel_add_module(builder, kit_font_module);
    keel_add_module(builder, kit_mixer_module);
    keel_add_service(builder, Stage, .instance = &stage);
    keel_add_system(builder, KEEL_RENDER, draw_stage);
    stage.builder = builder;
}

void stage_start(void)
{
    stage.game = keel_builder_finish(stage.builder);
    stage.builder = NULL;
    cr_assert(error_log_explain(&stage.errors, stage.game && keel_game_start(stage.game)));
    stage.assets = keel_game_view_assets(stage.game);
    stage.canvas = keel_service(stage.game, kit_canvas);
    stage.font = keel_service(stage.game, kit_font);
    stage.mixer = keel_service(stage.game, kit_mixer);
    stage.software = kit_software_backend_create(WIDTH, HEIGHT, keep_frame, stage.seen);
    kit_canvas_attach(stage.canvas, stage.software);
}

void stage_close(void)
{
    keel_builder_destroy(stage.builder);
    keel_game_destroy(stage.game);
    if (stage.software)
        stage.software->destroy(stage.software);
    leave_folder();
    assert_no_error(&stage.errors);
}

void stage_draw(void (*draw)(void))
{
    stage.draw = draw;
    cr_assert(keel_game_render(stage.game));
}

kit_color color_of(kit_pixel pixel)
{
    return (kit_color)pixel.red << 24 | (kit_color)pixel.green << 16 | (kit_color)pixel.blue << 8 |
           pixel.alpha;
}

kit_color seen_at(int x, int y)
{
    return color_of(stage.seen[y][x]);
}
