#include "colony.h"

#include "../support/dice.h"

enum {
    CROWDED = 120,
    FEW_SPARKS = 8,
};

static atomic_long live_notes;
static atomic_long copies_until_failure;
static atomic_bool copy_failed;

static int32_t *new_number(int32_t number)
{
    int32_t *made = malloc(sizeof *made);
    if (!made)
        abort();
    *made = number;
    live_notes++;
    return made;
}

static const keel_hooks note_hooks;
KEEL_COMPONENT(Note, (int32_t, number, pointer), hooks(&note_hooks));

static int32_t number_in(const void *note)
{
    return ((const Note *)note)->number ? *((const Note *)note)->number : 0;
}

static bool copy_note(void *to, const void *from, __attribute__((unused)) void *context)
{
    if (copies_until_failure > 0 && --copies_until_failure == 0) {
        copy_failed = true;
        return false;
    }
    ((Note *)to)->number = new_number(number_in(from));
    return true;
}

static void destroy_note(void *note, __attribute__((unused)) void *context)
{
    free(((Note *)note)->number);
    live_notes--;
}

static uint64_t hash_note(const void *note, __attribute__((unused)) void *context)
{
    return (uint64_t)number_in(note);
}

static size_t save_note(const void *note, void *bytes, size_t capacity, __attribute__((unused)) void *context)
{
    if (capacity >= sizeof(int32_t))
        memcpy(bytes, &(int32_t){number_in(note)}, sizeof(int32_t));
    return sizeof(int32_t);
}

static bool load_note(void *note, const void *bytes, size_t size, __attribute__((unused)) void *context)
{
    if (size == sizeof(int32_t))
        ((Note *)note)->number = memcpy(new_number(0), bytes, size);
    return size == sizeof(int32_t);
}

static const keel_hooks note_hooks = {copy_note, destroy_note, hash_note, save_note, load_note, NULL};

long colony_live_notes(void)
{
    return live_notes;
}

bool colony_fail_copy(long nth)
{
    copies_until_failure = nth;
    return atomic_exchange(&copy_failed, false);
}

/* The load makes chunks of 32 rows, so that a few ants take several. */
KEEL_COMPONENT(Ant, (int32_t, life), (keel_entity, mother), (keel_byte, load, array(8192), transient));
KEEL_COMPONENT(Glow, (float, heat), toggleable);
KEEL_COMPONENT(Shade, (float, depth));
KEEL_STATE(Orders, (uint64_t, whim));
KEEL_STRUCT(Counter, (uint64_t, runs));
KEEL_EVENT(Spark, (keel_entity, source), (int32_t, heat));
KEEL_EVENT(Alarm, (uint64_t, set_at));
KEEL_COMMAND(Tribute, (uint64_t, amount));
KEEL_QUERY(Ants, (write, Ant, ant));
KEEL_QUERY(Everyone, (with, Ant));
KEEL_QUERY(Glowing, (read, Glow, glow), (changed, Glow), (write, Shade, shade));

static void count(Tally *tally, colony_source source, uint64_t number)
{
    tally->sums[source] = keel_hash_number(tally->sums[source], number);
}

static void count_all(Tally *tally, colony_source source, const keel_entity *entities, size_t entity_count)
{
    for (size_t index = 0; index < entity_count; index++)
        count(tally, source, entities[index]);
}

/* A call that fails does not take the value over. */
static void give_note(keel_commands *commands, keel_entity entity, int32_t number)
{
    Note note = {new_number(number)};
    if (!keel_cmd_set_from(commands, entity, Note, &note))
        destroy_note(&note, NULL);
}

/* It runs before the flush that changes Glow, so there are changes due between any two ticks. */
KEEL_SYSTEM(cast_shade, (batch, Glowing, batch))
{
    KEEL_ROWS(row, batch)
        batch.shade.depth[row] = -batch.glow.heat[row];
}

KEEL_SYSTEM(hatch, (commands, commands), (query, Everyone, everyone), (read, Orders, orders),
            (random, "hatch", random), (local, Counter, counter), (write, Tally, tally), (time, time))
{
    counter->runs += 1 + (orders->whim % 3);
    count(tally, FROM_LOCAL, counter->runs);
    count(tally, FROM_TIME, (uint64_t)time->now_ns);
    for (uint64_t left = keel_query_count(everyone) < CROWDED ? orders->whim % 12 : 0; left > 0; left--)
        keel_cmd_spawn(commands, KEEL_VALUE(Ant, .life = (int32_t)keel_random_between(random, 2, 30)),
                       KEEL_VALUE(Glow, keel_random_float(random)), KEEL_DEFAULT(Shade));
}

KEEL_SYSTEM(live, (batch, Ants, batch), (commands, commands), (entity_random, "fate", fate),
            (event_writer, Spark, sparks))
{
    KEEL_ROWS(row, batch) {
        keel_entity ant = batch.entities[row];
        keel_random random = keel_random_for(fate, ant);
        uint64_t roll = keel_random_below(&random, 40);
        if (--batch.ant.life[row] <= 0) {
            keel_cmd_despawn(commands, ant);
        } else if (roll == 0) {
            keel_entity child = keel_cmd_spawn(commands, KEEL_VALUE(Ant, .life = 9, .mother = ant));
            keel_cmd_set_field(commands, ant, Ant, mother, child);
            keel_send(sparks, Spark, child, 0);
        } else if (roll == 1) {
            keel_cmd_set(commands, ant, Glow, keel_random_float(&random));
        } else if (roll == 2) {
            keel_cmd_enable(commands, ant, Glow, keel_random_chance(&random, 0.5F));
        } else if (roll == 3) {
            keel_cmd_remove(commands, ant, Glow);
        } else if (roll == 4) {
            give_note(commands, ant, batch.ant.life[row]);
        } else if (roll < 7) {
            keel_send(sparks, Spark, ant, batch.ant.life[row]);
        }
    }
}

KEEL_CONDITION(now_and_then, (local, Counter, counter), (read, Orders, orders))
{
    counter->runs += 1 + (orders->whim % 2);
    return counter->runs % 5 == 0;
}

KEEL_SYSTEM(read_at_once, (event_reader, Spark, sparks), (event_reader, Alarm, alarms), (write, Tally, tally))
{
    KEEL_EVENTS(Spark, spark, sparks)
        count(tally, FROM_READER, spark->source + (uint64_t)spark->heat);
    KEEL_EVENTS(Alarm, alarm, alarms)
        count(tally, FROM_ALARM, alarm->set_at);
}

KEEL_SYSTEM(read_slowly, (event_reader, Spark, sparks), (event_reader, Note, notes), (write, Tally, tally))
{
    KEEL_EVENTS(Spark, spark, sparks)
        count(tally, FROM_SLOW_READER, spark->source);
    KEEL_EVENTS(Note, note, notes)
        count(tally, FROM_SLOW_READER, (uint64_t)number_in(note));
    tally->sums[FROM_DROPS] += keel_event_dropped(sparks);
}

KEEL_SYSTEM(keep_watch, (watch, Glow, watch), (write, Tally, tally))
{
    keel_changes changes;
    keel_watch_poll(watch, &changes);
    count_all(tally, FROM_LOST, changes.lost, changes.lost_count);
    count_all(tally, FROM_GAINED, changes.gained, changes.gained_count);
    count_all(tally, FROM_CHANGED, changes.changed, changes.changed_count);
}

/* It touches nothing else, and so may run beside the others. */
KEEL_SYSTEM(watch_idly, (watch, Note, watch))
{
    keel_watch_poll(watch, &(keel_changes){0});
}

KEEL_SYSTEM(wind, (timers, timers), (random, "wind", random), (write, Tally, tally), (time, time))
{
    keel_timer *timer = &tally->timers[keel_random_below(random, COLONY_TIMERS)];
    int64_t interval = keel_random_between(random, 10, 150) * KEEL_MILLISECOND;
    uint64_t roll = keel_random_below(random, 4);
    if (roll == 0) {
        keel_timer_set_paused(timers, *timer, keel_random_chance(random, 0.5F));
        return;
    }
    keel_timer_cancel(timers, *timer);
    if (roll == 1) {
        *timer = keel_start_timer(timers, .interval_ns = interval, .event = KEEL_VALUE(Alarm, time->tick));
    } else if (roll == 2) {
        Note note = {new_number((int32_t)time->tick)};
        *timer = keel_start_timer(timers, .delay_ns = interval, .event = KEEL_VALUE_FROM(Note, &note));
        if (!*timer)
            destroy_note(&note, NULL);
    } else {
        *timer = keel_start_timer(timers, .interval_ns = interval, .repeats = 3);
        keel_commands *later = keel_timer_commands(timers, *timer);
        if (!later)
            return;
        keel_entity queen = keel_cmd_spawn(later, KEEL_VALUE(Ant, .life = 5));
        give_note(later, queen, 1);
        keel_cmd_spawn(later, KEEL_VALUE(Ant, .life = 4, .mother = queen));
        keel_cmd_custom(later, Tribute, time->tick);
    }
}

KEEL_SYSTEM(switched, (write, Tally, tally), (time, time))
{
    count(tally, FROM_SWITCHED, time->tick);
}

/* It runs after the flush and the dispatch, so what it records waits for the next tick. */
KEEL_SYSTEM(linger, (batch, Ants, batch), (commands, commands), (event_writer, Spark, sparks))
{
    if (batch.ant.life[0] % 6 != 0)
        return;
    keel_entity late = keel_cmd_spawn(commands, KEEL_VALUE(Ant, .life = 2));
    give_note(commands, late, 2);
    keel_cmd_set_field(commands, batch.entities[0], Ant, mother, late);
    keel_send(sparks, Spark, late, -1);
}

KEEL_SYSTEM(draw, (watch, Glow, watch), (random, "wind", random), (local, Counter, counter),
            (event_reader, Spark, sparks))
{
    keel_changes changes;
    keel_watch_poll(watch, &changes);
    counter->runs += changes.gained_count + keel_event_count(sparks) + keel_random_bits(random);
}

static void hear_spark(keel_game *game, const void *spark, __attribute__((unused)) void *context)
{
    count(keel_edit_state(game, Tally), FROM_LISTENER, ((const Spark *)spark)->source);
}

static void pay_tribute(keel_game *game, const void *tribute)
{
    count(keel_edit_state(game, Tally), FROM_COMMAND, ((const Tribute *)tribute)->amount);
}

keel_game *colony_start(keel_game_desc desc, uint64_t seed)
{
    keel_builder *builder = keel_builder_create(&desc);
    keel_add_module(builder, keel_core_module);
    keel_add_resource(builder, keel_random_config, .seed = seed);
    keel_add_input(builder, Orders);
    keel_add_state(builder, Tally);
    keel_add_event(builder, Spark, .capacity = FEW_SPARKS);
    keel_add_command(builder, Tribute, pay_tribute);
    keel_add_system(builder, KEEL_UPDATE_FIRST, cast_shade);
    keel_add_system(builder, KEEL_UPDATE, hatch);
    keel_add_system(builder, KEEL_UPDATE, watch_idly);
    keel_add_system(builder, KEEL_UPDATE, live);
    keel_add_system(builder, KEEL_UPDATE, wind);
    keel_add_system(builder, KEEL_UPDATE, switched);
    keel_add_system(builder, KEEL_UPDATE, read_at_once);
    keel_add_system(builder, KEEL_UPDATE, read_slowly, .when = KEEL_FUNCTION(now_and_then));
    keel_add_system(builder, KEEL_UPDATE, keep_watch);
    keel_add_system(builder, KEEL_UPDATE, keep_watch, .name = "doze", .when = KEEL_FUNCTION(now_and_then));
    keel_add_system(builder, KEEL_UPDATE_POST, linger, .after = KEEL_FLUSH);
    keel_add_system(builder, KEEL_RENDER, draw);
    keel_game *game = keel_builder_finish(builder);
    cr_assert(game && keel_subscribe(game, Spark, hear_spark, NULL) && keel_game_start(game));
    return game;
}

void colony_prepare(keel_game *game, uint64_t whim)
{
    test_dice dice = {whim};
    keel_entity first = KEEL_NULL_ENTITY;
    keel_world_entities(keel_game_world(game), &first, 1);
    cr_assert(keel_set_input(game, Orders, dice_next(&dice)));
    if (dice_one_in(&dice, 4))
        cr_assert(keel_game_enable(game, dice_one_in(&dice, 2) ? "switched" : "read_at_once",
                                   dice_one_in(&dice, 2)));
    if (dice_one_in(&dice, 3))
        cr_assert(keel_cmd_custom(keel_game_commands(game), Tribute, whim));
    if (dice_one_in(&dice, 3))
        cr_assert(keel_game_send(game, KEEL_TYPE(Note), &(Note){new_number((int32_t)dice_below(&dice, 99))}));
    if (first && dice_one_in(&dice, 3))
        cr_assert(keel_entity_set_name(keel_game_world(game), first, "scout"));
}

static void look_at_ant(const keel_world *world, keel_entity entity, colony_ant *ant)
{
    Note note = {0};
    ant->entity = entity;
    keel_get_field(world, entity, Ant, mother, &ant->mother);
    keel_get_field(world, entity, Ant, life, &ant->life);
    keel_get_field(world, entity, Glow, heat, &ant->heat);
    keel_get_field(world, entity, Shade, depth, &ant->shade);
    ant->note = keel_get(world, entity, Note, &note) ? number_in(&note) : -1;
    ant->glows = keel_enabled(world, entity, Glow);
    ant->named = keel_entity_name(world, entity);
}

void colony_look(keel_game *game, colony_view *view)
{
    memset(view, 0, sizeof *view);
    view->tick = keel_game_tick(game);
    view->hash = keel_game_hash(game);
    view->tally = *keel_state(game, Tally);
    view->latched = keel_state(game, Orders)->whim;
    view->streams[0] = *keel_game_random(game, "hatch");
    view->streams[1] = *keel_game_random(game, "wind");
    view->timer_count = keel_timers_count(keel_game_timers(game));
    for (size_t index = 0; index < COLONY_TIMERS; index++)
        keel_timer_pending(keel_game_timers(game), view->tally.timers[index], &view->remaining_ns[index]);

    keel_entity entities[MOST_ANTS];
    view->ant_count = keel_world_entities(keel_game_world(game), entities, MOST_ANTS);
    cr_assert_leq(view->ant_count, MOST_ANTS);
    for (size_t index = 0; index < view->ant_count; index++)
        look_at_ant(keel_game_world(game), entities[index], &view->ants[index]);
}

static bool same_ant(const colony_ant *a, const colony_ant *b)
{
    return a->entity == b->entity && a->mother == b->mother && a->life == b->life && a->note == b->note &&
           a->heat == b->heat && a->shade == b->shade && a->glows == b->glows && a->named == b->named;
}

void assert_colony_is(keel_game *game, const colony_view *expected)
{
    static colony_view view;
    colony_look(game, &view);
    int tick = (int)expected->tick;
    cr_assert(view.tick == expected->tick && view.latched == expected->latched, "tick %d", tick);
    cr_assert_eq(view.ant_count, expected->ant_count, "tick %d", tick);
    for (size_t index = 0; index < view.ant_count; index++)
        cr_assert(same_ant(&view.ants[index], &expected->ants[index]), "tick %d, ant %zu", tick, index);
    for (size_t source = 0; source < SOURCES; source++)
        cr_assert_eq(view.tally.sums[source], expected->tally.sums[source], "tick %d, sum %zu", tick, source);
    cr_assert_arr_eq(view.tally.timers, expected->tally.timers, sizeof view.tally.timers, "tick %d", tick);
    cr_assert_arr_eq(view.remaining_ns, expected->remaining_ns, sizeof view.remaining_ns, "tick %d", tick);
    cr_assert_arr_eq(view.streams, expected->streams, sizeof view.streams, "tick %d", tick);
    cr_assert(view.timer_count == expected->timer_count && view.hash == expected->hash, "tick %d", tick);
}
