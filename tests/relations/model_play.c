/* Random spawns, edits, links, reorders and despawns, at once and by command, with restores and loads. After
 * each step the game must be as the model is, and its observers must have heard what the model predicts. */
#include "family.h"
#include "model.h"

TestSuite(model, .fini = tear_down);

enum {
    PLAYS = SANITIZED ? 10 : 100,
    MOST_STEPS = 4000,
    RECENT = 12,
};

static const keel_type *const subjects[] = {
    KEEL_TYPE(keel_parent), KEEL_TYPE(Follows), KEEL_TYPE(TiedTo), KEEL_TYPE(keel_children),
    KEEL_TYPE(Followers),   KEEL_TYPE(Ties),    KEEL_TYPE(Health),
};

static test_dice dice;
static hearing actual;
static bool saw_broken_list;
static size_t cascades;

static keel_entity handle(int actor)
{
    return now.actors[actor].handle;
}

static const keel_links *links_of(int relation)
{
    return relation == PARENT ? hierarchy : relation == FOLLOWS ? follows : ties;
}

static bool is_whole(const keel_links *links, keel_entity target)
{
    const keel_sources list = keel_links_sources(links, target);
    keel_entity previous = KEEL_NULL_ENTITY;
    uint32_t count = 0;
    KEEL_SOURCES(source, links, target) {
        if (keel_links_target(links, source) != target || keel_links_previous(links, source) != previous)
            return false;
        previous = source;
        count++;
    }
    return count == list.count && previous == list.last;
}

KEEL_SYSTEM(listen, (notice, notice), (commands, commands))
{
    int subject = 0;
    while (subject < ENTITY && keel_type_key(subjects[subject]) != keel_type_key(notice->component))
        subject++;
    for (int relation = 0; relation < RELATIONS; relation++)
        saw_broken_list |=
            !is_whole(links_of(relation), notice->entity) ||
            !is_whole(links_of(relation), keel_links_target(links_of(relation), notice->entity));
    if (subject == ENTITY && notice->component)
        return;
    if (actual.count < MOST_HEARD)
        actual.items[actual.count++] = (heard){notice->kind, subject, notice->entity};
    if (notice->kind == KEEL_NOTICE_ADDED && subject == LINK + FOLLOWS)
        keel_cmd_set(commands, notice->entity, Health, -1);
}

/* One of the latest that live or, now and then, of the latest at all. 0 before there are any. */
static int draw_actor(void)
{
    int choices[RECENT];
    uint32_t count = 0;
    bool any = dice_one_in(&dice, 6);
    for (int actor = now.actor_count; actor && count < RECENT; actor--)
        if (any || now.actors[actor].alive)
            choices[count++] = actor;
    return count ? choices[dice_below(&dice, count)] : now.actor_count;
}

static line draw_line(void)
{
    uint32_t roll = dice_below(&dice, 32);
    line line = {.points = (int32_t)dice_below(&dice, 100), .actor = draw_actor()};
    line.verb = roll < 4 || !line.actor ? SPAWN
                : roll < 7              ? SET
                : roll < 9              ? REMOVE
                : roll < 10             ? DESPAWN
                                        : RELINK;
    if (line.verb == SPAWN)
        line.actor = ++now.actor_count;
    if (line.verb != RELINK)
        return line;

    line.relation = (relation)dice_below(&dice, RELATIONS);
    line.target = roll < 14   ? 0
                  : roll < 19 ? now.actors[line.actor].ends[line.relation].target
                              : draw_actor();
    const ends *list = &now.actors[line.target].ends[line.relation];
    if (dice_one_in(&dice, 16))
        line.before = draw_actor();
    else if (list->count && dice_one_in(&dice, 2))
        line.before = list->sources[dice_below(&dice, (uint32_t)list->count)];
    return line;
}

static bool call(line line)
{
    keel_entity entity = handle(line.actor);
    switch (line.verb) {
    case SPAWN:
        now.actors[line.actor].handle = keel_spawn(world, KEEL_VALUE(Health, line.points));
        return handle(line.actor);
    case SET:
        return keel_set(world, entity, Health, line.points);
    case REMOVE:
        return keel_remove(world, entity, Health);
    case DESPAWN:
        return keel_despawn(world, entity);
    default:
        return keel_game_link(game, entity, subjects[line.relation], handle(line.target),
                              handle(line.before));
    }
}

static bool record(keel_commands *commands, line line)
{
    keel_entity entity = handle(line.actor);
    switch (line.verb) {
    case SPAWN:
        now.actors[line.actor].handle = keel_cmd_spawn(commands, KEEL_VALUE(Health, line.points));
        return handle(line.actor);
    case SET:
        return keel_cmd_set(commands, entity, Health, line.points);
    case REMOVE:
        return keel_cmd_remove(commands, entity, Health);
    case DESPAWN:
        return keel_cmd_despawn(commands, entity);
    default:
        return keel_commands_link(commands, entity, subjects[line.relation], handle(line.target),
                                  handle(line.before));
    }
}

static void play_line(bool commanded)
{
    line line = draw_line();
    if (commanded) {
        cr_assert(record(keel_game_commands(game), line));
        model_record(line);
        return;
    }
    bool allowed = model_allows(line);
    cr_assert(call(line) == allowed && errors.count == !allowed);
    error_log_clear(&errors);
    if (allowed)
        model_apply(line);
}

static void despawn_several(void)
{
    int actors[3];
    keel_entity entities[3];
    int count = 0;
    for (int tries = 0; tries < 3; tries++) {
        actors[count] = draw_actor();
        entities[count] = handle(actors[count]);
        count += now.actors[actors[count]].alive;
    }
    size_t population = keel_world_count(world);
    cr_assert(keel_despawn_many(world, entities, (size_t)count));
    cascades += population - keel_world_count(world) > (size_t)count;
    model_despawn(actors, count);
}

static void tick(void)
{
    uint64_t skipped = keel_game_skipped_commands(game);
    predicted_cycles = predicted_skips = 0;
    run_ticks(1);
    model_flush();
    cr_assert(error_log_explain(&errors, errors.count == predicted_cycles));
    cr_assert_eq(keel_game_skipped_commands(game) - skipped, predicted_skips);
    error_log_clear(&errors);
}

static bool matches(const actor *actor)
{
    Health health = {0};
    bool same = keel_alive(world, actor->handle) == actor->alive &&
                keel_get(world, actor->handle, Health, &health) == actor->has_health &&
                (!actor->has_health || health.points == actor->points);
    for (int relation = 0; same && actor->alive && relation < RELATIONS; relation++) {
        const ends *ends = &actor->ends[relation];
        same = keel_links_target(links_of(relation), actor->handle) == handle(ends->target) &&
               keel_entity_has(world, actor->handle, subjects[LINK + relation]) == (ends->target != 0) &&
               keel_entity_has(world, actor->handle, subjects[LIST + relation]) == (ends->count != 0) &&
               keel_links_sources(links_of(relation), actor->handle).count == (uint32_t)ends->count &&
               is_whole(links_of(relation), actor->handle);
        int place = 0;
        KEEL_SOURCES(source, links_of(relation), actor->handle)
            same = same && source == handle(ends->sources[place++]);
    }
    return same;
}

/* What differs, or NULL. */
static const char *compare(void)
{
    if (actual.count != predicted.count)
        return "the number of notices";
    for (int index = 0; index < actual.count; index++)
        if (actual.items[index].kind != predicted.items[index].kind ||
            actual.items[index].subject != predicted.items[index].subject ||
            actual.items[index].entity != predicted.items[index].entity)
            return "a notice";
    actual.count = predicted.count = 0;
    for (int actor = 1; actor <= now.actor_count; actor++)
        if (!matches(&now.actors[actor]))
            return "an entity";
    return saw_broken_list ? "a list that an observer saw" : NULL;
}

static void play(uint64_t seed)
{
    static model kept;
    build_family(1);
    keel_add_observer(builder, listen, NULL,
                      KEEL_NOTICE_ADDED | KEEL_NOTICE_SET | KEEL_NOTICE_REMOVING | KEEL_NOTICE_DESPAWNING);
    begin();
    dice.state = seed;
    actual.count = 0;
    memset(&now, 0, sizeof now);
    keel_snapshot *snapshot = keel_snapshot_create(NULL);
    keel_bytes save = {0};

    for (int step = 0; step < MOST_STEPS && now.actor_count + 1 < MOST_ACTORS; step++) {
        uint32_t roll = step ? dice_below(&dice, 200) : 0;
        if (roll < 3) {
            cr_assert(keel_game_capture(game, snapshot) && keel_game_save_bytes(game, &save));
            kept = now;
        } else if (roll < 5) {
            cr_assert(roll == 3 ? keel_game_restore(game, snapshot)
                                : keel_game_load_bytes(game, save.data, save.size, NULL));
            now = kept;
        } else if (roll < 6) {
            despawn_several();
        } else if (roll < 20) {
            tick();
        } else {
            play_line(roll < 110);
        }
        const char *difference = compare();
        if (difference)
            cr_assert_fail("seed %u, step %d: %s differs", (unsigned)seed, step, difference);
    }
    keel_bytes_destroy(&save);
    keel_snapshot_destroy(snapshot);
    tear_down();
}

Test(model, random_play_matches_a_naive_model)
{
    for (uint64_t seed = 1; seed <= PLAYS; seed++)
        play(seed);
    cr_assert_gt(cascades, PLAYS);
}
