/* Every macro of libgame, with positional values, in what C11 and C++17 have in common. Prints:
 *   recorded x 1
 *   stick was 3, corrected 1
 *   at 17 5, speed 4, damage 13, healed 2, heard 13
 *   runs 2, lines 9, rounds 7, limit 9, volume 5
 *   drew 1 in frame of 1, 1 entity
 */
#include <keel/game.h>
#include <keel/modules/history.h>
#include <stdio.h>

typedef struct {
    float gravity;
    int limit;
} Config;

typedef struct {
    int lines;
} Log;

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Velocity, (float, x), (float, y));
KEEL_TAG(Frozen, toggleable);
KEEL_QUERY(Moving, (write, Position, position), (read, Velocity, velocity), (without, Frozen));

KEEL_RESOURCE(Config);
KEEL_STRUCT(Sound, (int, volume), (int, pitch));
KEEL_STRUCT(Count, (int, value), (int, spare));
KEEL_STATE(Score, (int, rounds), (int, damage), (int, healed), (int, runs), (keel_entity, ship));
KEEL_STATE(Stick, (float, x), (float, y));
KEEL_EVENT(Hit, (int, damage), (keel_entity, victim));
KEEL_COMMAND(Heal, (int, amount), (keel_entity, patient));
KEEL_SERVICE(Log);
KEEL_SERVICE(StoredLog);

/* A kind of parameter of the program's own, which is another word for `call`. */
#define KEEL_PARAMETER_caller(name) KEEL_PARAMETER(keel_call *, name, "call", NULL, NULL, NULL)

KEEL_SERVICE_INIT(open_log, Log, self, (resource, Config, config))
{
    self->lines = config->limit - 2;
    return true;
}

static void write_log(const void *service, keel_section *section)
{
    keel_write_record(section, "lines", int, &((const Log *)service)->lines, 1);
}

static bool read_log(void *service, keel_section *section)
{
    const int *lines = keel_read_record(section, "lines", int, NULL);
    if (lines)
        ((Log *)service)->lines = *lines;
    return lines != NULL;
}

static void heal(keel_game *game, const void *payload)
{
    keel_edit_state(game, Score)->healed += ((const Heal *)payload)->amount;
}

static void hear(keel_game *game, const void *event, void *context)
{
    (void)game;
    *(int *)context += ((const Hit *)event)->damage;
}

KEEL_SYSTEM(launch, (commands, commands), (write, Score, score), (timers, timers))
{
    Position at = {0, 0};
    Velocity velocity = {1, 0};
    score->ship = keel_cmd_spawn(commands, KEEL_VALUE(Position, 9));
    keel_cmd_set(commands, score->ship, Position, 1);
    keel_cmd_set_from(commands, score->ship, Velocity, &velocity);
    keel_cmd_set_field(commands, score->ship, Velocity, x, 4);
    keel_cmd_add(commands, score->ship, Frozen);
    keel_cmd_enable(commands, score->ship, Frozen, false);
    keel_cmd_remove(commands, score->ship, Frozen);
    if (keel_cmd_peek(commands, score->ship, Position, &at) == KEEL_RECORDED_PRESENT)
        printf("recorded x %g\n", at.x);
    keel_cmd_despawn(commands, keel_cmd_spawn(commands));
    keel_cmd_custom(commands, Heal, 2);
    keel_start_timer(timers, KEEL_MILLISECOND, 0, 0, KEEL_VALUE(Hit, 1));
}

KEEL_CONDITION(is_steered, (read, Stick, stick))
{
    return stick->x > 0;
}

KEEL_SYSTEM(move, (batch, Moving, batch), (read, Stick, stick))
{
    KEEL_SIMD_ROWS(i, batch)
        batch.position.x[i] += batch.velocity.x[i] * stick->x;
}

KEEL_EXTERN(always);
KEEL_PUBLIC_CONDITION(always)
{
    return true;
}

KEEL_EXTERN(nudge);
KEEL_PUBLIC_SYSTEM(nudge, (lookup_write, Position, positions), (lookup, Velocity, velocities),
                   (read, Score, score))
{
    Position at;
    float speed;
    if (!keel_read(positions, score->ship, Position, &at) ||
        !keel_read_field(velocities, score->ship, Velocity, x, &speed))
        return;
    keel_write_from(positions, score->ship, Position, &at);
    keel_write(positions, score->ship, Position, at.x + speed);
    keel_write_field(positions, score->ship, Position, y, 5);
}

KEEL_SYSTEM(strike, (event_writer, Hit, hits), (data, Count, strength), (service_write, Log, log))
{
    keel_send(hits, Hit, strength->value);
    log->lines++;
}

KEEL_SYSTEM(tally, (event_reader, Hit, hits), (write, Score, score), (local, Count, runs))
{
    KEEL_EVENTS(Hit, hit, hits)
        score->damage += hit->damage;
    score->runs = ++runs->value;
}

KEEL_SYSTEM(inspect, (query, Moving, moving), (optional_resource, Count, absent), (service, Log, log),
            (time, time), (random, "dice", dice), (entity_random, "wind", wind), (timers_read, timers),
            (call, call), (caller, same_call))
{
    if (!moving || absent || !log || time->tick == 0 || !dice || !wind || !timers || !same_call)
        printf("%s has a wrong argument\n", keel_call_name(call));
}

KEEL_SYSTEM(observe, (watch, Position, watch), (resimulating, again))
{
    keel_changes changes;
    if (!keel_watch_poll(watch, &changes) || *again)
        puts("observe has a wrong argument");
}

KEEL_SYSTEM(take_over, (world, world), (game, game))
{
    if (keel_game_world(game) != world)
        puts("another world");
}

KEEL_SYSTEM(report, (world_read, world), (read, Score, score))
{
    Position at;
    Velocity velocity;
    if (keel_get(world, score->ship, Position, &at) && keel_get(world, score->ship, Velocity, &velocity))
        printf("at %g %g, speed %g, damage %d, healed %d", at.x, at.y, velocity.x, score->damage,
               score->healed);
}

static unsigned frames_drawn, frame_ticks;

KEEL_SYSTEM(draw, (frame, frame), (confirmed_reader, Hit, hits))
{
    frames_drawn += keel_event_count(hits) > 0;
    frame_ticks = frame->ticks;
}

static keel_game *assemble(const Sound *sound)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_history_module);
    keel_add_resource(builder, keel_history_config, 0, 0, true);
    keel_register_component(builder, Frozen);
    keel_add_resource(builder, Config, 9.8f, 9);
    keel_borrow_resource(builder, Sound, sound);
    keel_add_state(builder, Score, 7);
    keel_add_input(builder, Stick);
    keel_add_event(builder, Hit, 16);
    keel_add_command(builder, Heal, heal);
    keel_add_service(builder, Log, NULL, sizeof(Log), NULL, NULL, KEEL_FUNCTION(open_log));

    static keel_service_desc stored;
    stored.size = sizeof(Log);
    stored.store.write = write_log;
    stored.store.read = read_log;
    keel_builder_add_service(builder, KEEL_TYPE(StoredLog), &stored);

    keel_add_stage(builder, "combat", KEEL_UPDATE);
    keel_add_set(builder, "late", "move");
    keel_add_system(builder, KEEL_STARTUP, launch);
    keel_add_system(builder, KEEL_UPDATE, nudge, "push", NULL, NULL, "late", KEEL_FUNCTION(always));
    keel_add_system(builder, KEEL_UPDATE, move, NULL, NULL, NULL, NULL, KEEL_FUNCTION(is_steered));
    keel_add_system(builder, "combat", strike, NULL, NULL, NULL, NULL, NULL, KEEL_VALUE(Count, 3));
    keel_add_system(builder, "combat", tally);
    keel_add_system(builder, KEEL_UPDATE_LAST, inspect);
    keel_add_system(builder, KEEL_UPDATE_LAST, observe);
    keel_add_system(builder, KEEL_UPDATE_LAST, take_over);
    keel_add_system(builder, KEEL_RENDER, draw);
    keel_add_system(builder, KEEL_SHUTDOWN, report);
    return keel_builder_finish(builder);
}

int main(void)
{
    Sound sound = {5, 0};
    keel_game *game = assemble(&sound);
    if (!game || !keel_game_start(game))
        return 1;

    int heard = 0;
    Stick rest = {0, 0};
    keel_subscribe(game, Hit, hear, &heard);
    keel_set_input_from(game, Stick, &rest);
    keel_game_update(game);
    keel_history_confirm(game, 1);
    keel_emit(game, Hit, 6);
    keel_set_input(game, Stick, 3);
    keel_game_advance(game, 20 * KEEL_MILLISECOND, NULL);

    Stick past;
    if (keel_past_input(game, 2, Stick, &past))
        printf("stick was %g, corrected %d\n", past.x, keel_correct_input_from(game, 2, Stick, &rest));

    int lines = keel_service(game, Log)->lines;
    keel_game_stop(game);
    const Score *score = keel_state(game, Score);
    printf(", heard %d\nruns %d, lines %d, rounds %d, limit %d, volume %d\n", heard, score->runs, lines,
           score->rounds, keel_resource(game, Config)->limit, keel_resource(game, Sound)->volume);
    printf("drew %u in frame of %u, %zu entity\n", frames_drawn, frame_ticks,
           keel_world_count(keel_game_world(game)));
    keel_game_destroy(game);
    return 0;
}
