#include "screens.h"

KEEL_PUBLIC_SYSTEM(say, (call, call))
{
    note("%s", keel_call_name(call));
}

KEEL_PUBLIC_SYSTEM(wish, (modes, modes), (data, Wish, wanted))
{
    keel_modes_request(modes, KEEL_TYPE(Screen), wanted->screen, wanted->restart);
}

void build_screens(uint32_t threads)
{
    build_on(threads, NULL);
    keel_add_mode(builder, Screen, TITLE);
    keel_add_mode(builder, Play, RUNNING, .within = KEEL_IN_MODE(Screen, PLAYING));
}

void note_changes(const keel_type *type)
{
    for (uint32_t place = 0; place < type->enumerator_count; place++) {
        const char *mode = type->enumerators[place].name;
        add_speaker(keel_builder_text(builder, "enter %s.%s", type->name, mode),
                    keel_builder_text(builder, "+%s", mode), NULL);
        add_speaker(keel_builder_text(builder, "exit %s.%s", type->name, mode),
                    keel_builder_text(builder, "-%s", mode), NULL);
    }
}

void begin(void)
{
    start();
    run_ticks(1);
    take_trace();
}
