/* The part of the window that is the same on every platform. */
#include "kit/window.h"

#include "kit/canvas.h"

KEEL_SYSTEM(show_canvas, (service, kit_window, window), (service_write, kit_canvas, canvas))
{
    kit_canvas_attach(canvas, kit_window_backend(window));
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, kit_canvas_module);
    keel_add_module(builder, kit_input_module);
    keel_add_system(builder, KIT_BEGIN_FRAME, show_canvas);
}

const keel_module kit_window_module = {.name = "kit.window", .install = install};
