/* The view is added as the kit's host adds it. */
#include "watched.h"

#include "kit/canvas.h"
#include "kit/notice.h"
#include "kit/rewind.h"
#include "view/camera.h"
#include "view/view.h"

static void install(keel_builder *builder)
{
    keel_add_resource(builder, kit_screen, .width = SCREEN_WIDTH, .height = SCREEN_HEIGHT);
    keel_add_module(builder, kit_canvas_module);
    keel_add_module(builder, view_module);
    keel_add_module(builder, kit_notice_module);
    keel_add_module(builder, kit_rewind_module);
}

field *open_watched(field_desc desc)
{
    static const keel_module watched = {.name = "watched", .install = install};
    desc.view = &watched;
    return open_field(desc);
}

Tuning waveless_tuning(void)
{
    Tuning tuning = standard_tuning();
    tuning.waves.most_enemies = 0;
    return tuning;
}
