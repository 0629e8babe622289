#include "fixture.h"

enum {
    LIFETIME = 5
};

KEEL_SYSTEM(push, (read, Stick, stick), (write, Tally, tally), (commands, commands), (time, time),
            (random, "pushes", random), (event_writer, Pushed, pushed))
{
    tally->mixed = keel_hash_number(tally->mixed, (uint64_t)stick->push);
    if (!stick->push)
        return;
    keel_cmd_spawn(commands, KEEL_VALUE(Body, (int32_t)keel_random_below(random, 1000)));
    keel_send(pushed, Pushed, time->tick, stick->push);
}

KEEL_SYSTEM(move, (batch, Bodies, batch), (read, Stick, stick), (commands, commands))
{
    KEEL_ROWS(i, batch) {
        batch.body.x[i] += stick->push;
        if (++batch.body.age[i] == LIFETIME)
            keel_cmd_despawn(commands, batch.entities[i]);
    }
}

KEEL_SYSTEM(count, (event_reader, Pushed, pushed), (write, Tally, tally))
{
    tally->pushes += (int32_t)keel_event_count(pushed);
}

static void install_rules(keel_builder *into)
{
    keel_add_module(into, keel_core_module);
    keel_add_input(into, Stick);
    keel_add_state(into, Tally);
    keel_add_system(into, KEEL_UPDATE_FIRST, count);
    keel_add_system(into, KEEL_UPDATE, push);
    keel_add_system(into, KEEL_UPDATE, move);
}

const keel_module rules = {.name = "rules", .install = install_rules};

void assemble_from(uint32_t threads, const keel_module *const *modules)
{
    build_on(threads, NULL);
    for (; *modules; modules++)
        keel_builder_add_module(builder, *modules);
}

void start_history_with(keel_history_config config)
{
    assemble(&rules, &keel_history_module);
    keel_builder_add_resource(builder, KEEL_TYPE(keel_history_config), &config);
    start();
}

static uint64_t play_in(keel_game *which, const char *pushes)
{
    bool ok = true;
    for (; ok && *pushes; pushes++)
        ok = keel_set_input(which, Stick, (int8_t)(*pushes - '0')) && keel_game_update(which);
    cr_assert(error_log_explain(&errors, ok), "a tick failed");
    return keel_game_hash(which);
}

uint64_t play(const char *pushes)
{
    return play_in(game, pushes);
}

uint64_t straight_hash(const char *pushes)
{
    keel_builder *plain = keel_builder_create(NULL);
    keel_add_module(plain, rules);
    keel_game *straight = keel_builder_finish(plain);
    cr_assert(keel_game_start(straight));
    uint64_t hash = play_in(straight, pushes);
    keel_game_destroy(straight);
    return hash;
}

void correct(uint64_t tick, int8_t push)
{
    cr_assert(error_log_explain(&errors, keel_correct_input(game, tick, Stick, .push = push)));
}
