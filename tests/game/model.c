/* Long random sequences of commands, from the host, ordinary systems and batches, against a naive model.
 *
 * Each tick's script is drawn beforehand and names entities by number. Each author records its own lines. The
 * model is a second world, changed by immediate calls, one entity at a time, so its hash must be the same. */
#include "../support/dice.h"
#include "fixture.h"

enum {
    WORKERS = 20, /* entities that give the batch systems a batch each */
    MOST_LINES = 6,
    MOST_ACTORS = 16384,
    RECENT_ACTORS = 24,
    TICKS = 150,
};

/* The host, a system, each batch of a system, then a flush, and the same without the host. */
enum {
    HOST,
    FIRST_SYSTEM,
    FIRST_BATCHES,
    SECOND_SYSTEM = FIRST_BATCHES + WORKERS,
    SECOND_BATCHES,
    AUTHORS = SECOND_BATCHES + WORKERS,
};

typedef enum verb {
    SET,
    SET_FIELD,
    ADD,
    REMOVE,
    ENABLE,
    DISABLE,
    SPAWN,
    DESPAWN,
    CUSTOM,
} verb;

/* Each of these has one number that counts, but for Target, which names an actor. */
typedef enum part {
    PAD,
    SHIELD,
    OWNED,
    TARGET,
    PARTS,
} part;

typedef struct line {
    verb verb;
    part part;
    uint32_t actor;
    int32_t number;
} line;

typedef struct script {
    line lines[MOST_LINES];
    uint32_t count;
} script;

typedef struct record {
    bool alive;
    bool has[PARTS];
    bool off;
    int32_t numbers[PARTS];
} record;

KEEL_COMMAND(Bump, (keel_entity, entity));

static const keel_type *const types[PARTS] = {KEEL_TYPE(Pad), KEEL_TYPE(Shield), KEEL_TYPE(Owned),
                                              KEEL_TYPE(Target)};

static script scripts[AUTHORS];
static keel_entity recorded[MOST_ACTORS]; /* what spawning returned: in a batch, a placeholder */

static struct {
    keel_world *world;
    keel_entity handles[MOST_ACTORS];
    record records[MOST_ACTORS];
    uint32_t actors;
    uint64_t skipped;
} model;

static void draw_script(test_dice *dice, script *drawn, uint32_t settled)
{
    static const verb verbs[] = {SET,    SET,    SET,     SET_FIELD, SET_FIELD, ADD,   ADD,     REMOVE,
                                 REMOVE, ENABLE, DISABLE, SPAWN,     SPAWN,     SPAWN, DESPAWN, CUSTOM};
    uint32_t own = model.actors;
    drawn->count = dice_below(dice, MOST_LINES + 1);
    for (line *next = drawn->lines; next < drawn->lines + drawn->count; next++) {
        uint32_t actors[2];
        for (size_t index = 0; index < LENGTH(actors); index++)
            actors[index] =
                model.actors > own && dice_one_in(dice, 3)
                    ? own + dice_below(dice, model.actors - own)
                    : settled - 1 - dice_below(dice, settled < RECENT_ACTORS ? settled : RECENT_ACTORS);
        *next = (line){verbs[dice_below(dice, LENGTH(verbs))], PAD, actors[0], 0};
        next->part = next->verb == ENABLE || next->verb == DISABLE ? SHIELD : (part)dice_below(dice, PARTS);
        next->number = (int32_t)(next->part == TARGET ? actors[1] : dice_below(dice, 1000));
        if (next->verb == SPAWN)
            next->actor = model.actors++;
    }
}

typedef union value {
    int32_t number;
    keel_entity entity;
    Owned owned;
} value;

static value make_value(part part, int32_t number, const keel_entity *handles, bool whole)
{
    if (part == TARGET)
        return (value){.entity = handles[number]};
    return part == OWNED && whole ? (value){.owned = owned(number)} : (value){.number = number};
}

static void record_script(keel_commands *commands, const script *lines)
{
    for (const line *next = lines->lines; next < lines->lines + lines->count; next++) {
        const keel_type *type = types[next->part];
        value given =
            make_value(next->part, next->number, recorded, next->verb == SET || next->verb == SPAWN);
        if (next->verb == SPAWN)
            recorded[next->actor] = keel_cmd_spawn(commands, ((keel_value){type, &given, 0}));
        else if (next->verb == DESPAWN)
            keel_cmd_despawn(commands, recorded[next->actor]);
        else if (next->verb == CUSTOM)
            keel_cmd_custom(commands, Bump, recorded[next->actor]);
        else
            keel_commands_edit(commands, recorded[next->actor],
                               (keel_edit){(keel_edit_kind)next->verb, type->field_count - 1, type, &given});
    }
}

KEEL_SYSTEM(author, (commands, commands), (data, Config, first))
{
    record_script(commands, &scripts[first->speed]);
}

KEEL_SYSTEM(authors, (batch, Healths, batch), (commands, commands), (data, Config, first))
{
    record_script(commands, &scripts[first->speed + batch.health.points[0]]);
}

/* Copies the entity's Pad, as it is now, into its Shield in the next group. */
static void bump(keel_game *game, const void *payload)
{
    keel_entity entity = ((const Bump *)payload)->entity;
    Pad pad;
    if (keel_get(keel_game_world(game), entity, Pad, &pad))
        keel_cmd_set(keel_game_commands(game), entity, Shield, pad.stick);
}

static void play_line(record *state, const line *next)
{
    bool *has = &state->has[next->part];
    if (next->verb == REMOVE) {
        *has = false;
    } else if (next->verb == ENABLE || next->verb == DISABLE) {
        state->off = next->verb == DISABLE;
    } else if (next->verb != ADD || !*has) {
        state->off &= *has || next->part != SHIELD;
        state->numbers[next->part] = next->verb == ADD ? 0 : next->number;
        *has = true;
    }
}

/* Makes the model world's entity what its record says, in one move. */
static void settle(uint32_t actor, bool spawning)
{
    const record *state = &model.records[actor];
    keel_entity entity = model.handles[actor];
    keel_edit edits[PARTS + 1];
    value values[PARTS];
    for (part each = 0; each < PARTS; each++) {
        values[each] = make_value(each, state->numbers[each], model.handles, state->has[each]);
        edits[each] =
            (keel_edit){state->has[each] ? KEEL_EDIT_SET : KEEL_EDIT_REMOVE, 0, types[each], &values[each]};
    }
    edits[PARTS] = (keel_edit){state->off ? KEEL_EDIT_DISABLE : KEEL_EDIT_ENABLE, 0, types[SHIELD], NULL};
    if (state->alive) {
        cr_assert((spawning ? keel_entity_spawn_reserved : keel_entity_apply)(model.world, entity, edits,
                                                                              PARTS + 1));
        return;
    }
    if (state->has[OWNED])
        disown(values[OWNED].owned);
    cr_assert((spawning ? keel_entity_unreserve : keel_entity_despawn)(model.world, entity));
}

/* Plays all the lines on one actor, up to the next custom command, and ticks them off. */
static void play_actor(const line *lines, bool *done, size_t first, size_t count)
{
    uint32_t actor = lines[first].actor;
    record *state = &model.records[actor];
    bool spawning = lines[first].verb == SPAWN;
    bool existed = state->alive |= spawning;
    for (size_t index = first; index < count && lines[index].verb != CUSTOM; index++) {
        if (lines[index].actor != actor)
            continue;
        done[index] = true;
        if (!state->alive)
            model.skipped++;
        else if (lines[index].verb == DESPAWN)
            state->alive = false;
        else
            play_line(state, &lines[index]);
    }
    if (existed)
        settle(actor, spawning);
}

static void play_flush(const script *first, const script *past)
{
    line lines[2 * AUTHORS * MOST_LINES];
    bool done[LENGTH(lines)] = {0};
    size_t count = 0;
    for (; first < past; first++) {
        for (uint32_t index = 0; index < first->count; index++) {
            lines[count++] = first->lines[index];
            if (first->lines[index].verb == SPAWN)
                model.handles[first->lines[index].actor] = keel_entity_reserve(model.world);
        }
    }

    size_t first_group = count;
    for (size_t index = 0; index < count; index++) {
        const record *state = &model.records[lines[index].actor];
        if (lines[index].verb != CUSTOM && !done[index])
            play_actor(lines, done, index, index < first_group ? first_group : count);
        else if (lines[index].verb == CUSTOM && state->alive && state->has[PAD])
            lines[count++] = (line){SET, SHIELD, lines[index].actor, state->numbers[PAD]};
    }
}

static void compare(uint32_t first_actor)
{
    cr_assert_eq(keel_game_skipped_commands(test.game), model.skipped);
    keel_difference difference;
    cr_assert_not(keel_world_diff(test.world, model.world, &difference), "%s", difference.text);
    cr_assert_eq(keel_world_hash(test.world), keel_world_hash(model.world));

    long owners = 0;
    for (uint32_t actor = 0; actor < model.actors; actor++)
        owners += model.records[actor].alive && model.records[actor].has[OWNED];
    cr_assert_eq(test.owned, 2 * owners);
    memcpy(recorded + first_actor, model.handles + first_actor,
           (model.actors - first_actor) * sizeof *recorded);
}

static void play(uint64_t seed, uint32_t threads)
{
    keel_builder *builder = builder_on(threads);
    keel_add_command(builder, Bump, bump);
    keel_add_system(builder, KEEL_UPDATE, authors, .after = "author",
                    .data = KEEL_VALUE(Config, FIRST_BATCHES));
    keel_add_system(builder, KEEL_UPDATE, author, .data = KEEL_VALUE(Config, FIRST_SYSTEM));
    keel_add_system(builder, KEEL_UPDATE, keel_flush);
    keel_add_system(builder, KEEL_UPDATE, author, .name = "late", .data = KEEL_VALUE(Config, SECOND_SYSTEM));
    keel_add_system(builder, KEEL_UPDATE_LAST, authors, .name = "last",
                    .data = KEEL_VALUE(Config, SECOND_BATCHES));
    start();

    /* Actor 0 is the null entity. */
    memset(&model, 0, sizeof model);
    model.actors = 1;
    model.world = test.world = keel_world_create(NULL);
    spawn_batches(WORKERS, NULL);
    test.world = keel_game_world(test.game);
    spawn_batches(WORKERS, NULL);

    test_dice dice = {seed};
    for (int round = 0; round < TICKS; round++) {
        uint32_t settled = model.actors;
        cr_assert_leq(settled + (AUTHORS * MOST_LINES), MOST_ACTORS);
        for (script *drawn = scripts; drawn < scripts + AUTHORS; drawn++)
            draw_script(&dice, drawn, settled);
        record_script(keel_game_commands(test.game), &scripts[HOST]);
        tick(1);
        play_flush(scripts, scripts + SECOND_SYSTEM);
        play_flush(scripts + SECOND_SYSTEM, scripts + AUTHORS);
        compare(settled);
    }
    cr_assert(model.skipped > TICKS && keel_world_count(model.world) > TICKS);
    keel_world_destroy(model.world);
}

GAME_TEST(model, random_commands_give_what_the_naive_model_does)
{
    for (uint32_t threads = 1; threads <= 8; threads *= 2)
        play(threads, threads);
}
