/* The core module, which is the five that most games want. */
#include <keel/game.h>

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_module(builder, keel_time_module);
    keel_add_module(builder, keel_event_module);
    keel_add_module(builder, keel_timer_module);
    keel_add_module(builder, keel_random_module);
}

const keel_module keel_core_module = {.name = "keel.core", .install = install};
