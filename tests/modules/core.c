/* The core modules, together and each alone. */
#include "fixture.h"

TestSuite(core, .fini = tear_down);

KEEL_SYSTEM(use_commands, (commands, commands))
{
    note("commands:%d", keel_cmd_spawn(commands, KEEL_DEFAULT(Health)) != KEEL_NULL_ENTITY);
}

KEEL_SYSTEM(use_time, (time, time))
{
    note("time:%d", (int)time->tick);
}

KEEL_SYSTEM(use_events, (event_writer, Hit, hits))
{
    note("event:%d", keel_send(hits, Hit));
}

KEEL_SYSTEM(use_random, (random, "dice", random))
{
    note("random:%d", (int)keel_random_between(random, 1, 1));
}

KEEL_SYSTEM(use_timers, (timers, timers))
{
    note("timer:%d", keel_start_timer(timers, .event = KEEL_DEFAULT(Hit)) != 0);
}

Test(core, each_module_works_alone_and_as_part_of_the_core)
{
    const struct {
        const keel_module *module;
        const keel_function *user;
        const char *trace;
    } cases[] = {
        {&keel_commands_module, KEEL_FUNCTION(use_commands), "commands:1"},
        {&keel_time_module, KEEL_FUNCTION(use_time), "time:1"},
        {&keel_event_module, KEEL_FUNCTION(use_events), "event:1"},
        {&keel_random_module, KEEL_FUNCTION(use_random), "random:1"},
        {&keel_timer_module, KEEL_FUNCTION(use_timers), "timer:1"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        for (int alone = 0; alone < 2; alone++) {
            build_on(1, alone ? cases[index].module : &keel_core_module);
            keel_builder_add_system(builder, KEEL_UPDATE, cases[index].user, NULL);
            start();
            run_ticks(1);
            assert_trace(cases[index].trace);
        }
    }
}

Test(core, a_module_or_its_builder_call_adds_the_modules_that_it_stands_on)
{
    build(keel_timer_module);
    keel_add_system(builder, KEEL_UPDATE, use_commands);
    keel_add_system(builder, KEEL_UPDATE, use_time);
    keel_add_system(builder, KEEL_UPDATE, use_events);
    start();
    run_ticks(1);

    build_on(1, NULL);
    keel_add_event(builder, Hit);
    keel_add_system(builder, KEEL_UPDATE, use_events);
    start();
    run_ticks(1);
    assert_trace("commands:1 time:1 event:1 event:1");
}
