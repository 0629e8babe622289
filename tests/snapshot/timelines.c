/* Random edits, captures and restores among several worlds and a ring of snapshots. A naive model goes with
 * each, copied whole wherever the real thing may skip. */
#include "../support/dice.h"
#include "../world/model.h"
#include "fixture.h"

enum {
    STEPS = 1500,
    WORLDS = 2,
    RING = 4,
    MOST_IN_BULK = 400,
    CROWDED = MOST_ALIVE - MOST_IN_BULK,
    SLOTS = 2048,
    WATCHES = 4,
    NAMED_WATCHES = 2,
};

static const model_component watched[WATCHES] = {BULKY, GATE, ALPHA, HOLDER};
static const char *const watch_names[WATCHES] = {"bulky", "gate"};

/* What a naive watch remembers of each slot. */
typedef struct memory {
    keel_entity entity;
    payload value;
} memory;

typedef struct state {
    model model;
    memory memories[WATCHES][SLOTS];
} state;

typedef struct live {
    keel_world *world;
    keel_watch *watches[WATCHES];
    state state;
} live;

typedef struct kept {
    keel_snapshot *snapshot;
    uint64_t hash;
    state state;
} kept;

typedef struct play {
    fixture *test;
    test_dice dice;
    uint32_t last_generation;
    live lives[WORLDS];
    kept ring[RING];
    live *live; /* the one that is being played, its model and its entities */
    model *model;
    entity_list everyone;
} play;

static uint32_t roll(play *play, size_t limit)
{
    return dice_below(&play->dice, (uint32_t)limit);
}

/* Most changes are small, so that there is much to skip. */
static size_t a_few(play *play)
{
    return 1 + roll(play, roll(play, 4) ? 3 : MOST_IN_BULK);
}

static keel_entity anyone(play *play)
{
    return play->everyone.items[roll(play, play->everyone.count)];
}

/* Values repeat often, so that a watch has writes to overlook. */
static keel_edit any_set(play *play, model_component component, model_edit *naive, any_value *room)
{
    bool is_tag = !type_of(component)->size;
    *naive = (model_edit){KEEL_EDIT_SET, component, is_tag, {(int32_t)roll(play, 3), 0, KEEL_NULL_ENTITY}};
    room->payload = naive->value;
    room->holder.token = component == HOLDER ? own(0) : NULL;
    return (keel_edit){KEEL_EDIT_SET, 0, type_of(component), is_tag ? NULL : room};
}

static void spawn_some(play *play)
{
    static const unsigned kinds[] = {0, 1U << ALPHA, 1U << BULKY,
                                     (1U << BULKY) | (1U << GATE) | (1U << HOLDER)};
    unsigned kind = kinds[roll(play, LENGTH(kinds))];
    for (size_t left = play->everyone.count < CROWDED ? a_few(play) : 0; left > 0; left--) {
        model_edit naive[COMPONENTS];
        keel_edit real[COMPONENTS];
        any_value rooms[COMPONENTS];
        size_t count = 0;
        for (model_component component = 0; component < COMPONENTS; component++) {
            if (kind & bit(component)) {
                real[count] = any_set(play, component, &naive[count], &rooms[count]);
                count++;
            }
        }
        keel_entity entity = keel_entity_reserve(play->live->world);
        cr_assert(entity == model_reserve(play->model) && keel_index(entity) < SLOTS);
        cr_assert(keel_entity_spawn_reserved(play->live->world, entity, real, count));
        model_apply(play->model, entity, naive, count);
    }
}

static void despawn_some(play *play)
{
    size_t end = 1 + roll(play, play->everyone.count);
    for (size_t left = a_few(play); left > 0 && end > 0; left--) {
        cr_assert(keel_despawn(play->live->world, play->everyone.items[--end]));
        model_despawn(play->model, play->everyone.items[end]);
    }
}

static void set_one(play *play)
{
    keel_entity entity = anyone(play);
    model_component component = roll(play, COMPONENTS);
    for (int tries = 0; tries < 8 && !(model_slot_of(play->model, entity)->has & bit(component)); tries++)
        component = roll(play, COMPONENTS);
    model_edit naive;
    any_value room;
    keel_edit real = any_set(play, component, &naive, &room);
    cr_assert(keel_entity_set(play->live->world, entity, real.component, real.value));
    model_apply(play->model, entity, &naive, 1);
}

static void remove_or_toggle(play *play)
{
    keel_entity entity = anyone(play);
    model_edit naive = {.kind = KEEL_EDIT_REMOVE + roll(play, 3)};
    naive.component = naive.kind == KEEL_EDIT_REMOVE ? roll(play, COMPONENTS) : FLAG + roll(play, 2);
    cr_assert(keel_entity_apply(play->live->world, entity,
                                &(keel_edit){naive.kind, 0, type_of(naive.component), NULL}, 1));
    model_apply(play->model, entity, &naive, 1);
}

static void rename_one(play *play)
{
    static const char *const names[] = {"ash", "birch", NULL};
    model_slot *slot = model_slot_of(play->model, anyone(play));
    slot->name = names[roll(play, LENGTH(names))];
    cr_assert(keel_entity_set_name(play->live->world, slot->handle, slot->name));
}

static void reserve_or_release(play *play)
{
    for (size_t index = 0; index < play->model->slot_count; index++) {
        if (play->model->slots[index].reserved && roll(play, 2)) {
            cr_assert(keel_entity_unreserve(play->live->world, play->model->slots[index].handle));
            model_release(play->model, play->model->slots[index].handle);
            return;
        }
    }
    cr_assert_eq(keel_entity_reserve(play->live->world), model_reserve(play->model));
}

static void trim(play *play)
{
    cr_assert(keel_world_trim(play->live->world));
}

static void run_a_loop(play *play)
{
    compare_loop(play->model, play->live->world, roll(play, QUERIES));
}

static void assert_listed(const keel_entity *found, size_t count, const entity_list *expected)
{
    cr_assert_eq(count, expected->count);
    cr_assert(!count || memcmp(found, expected->items, count * sizeof *found) == 0);
}

static void look(play *play)
{
    static memory now[SLOTS];
    size_t watch = roll(play, WATCHES);
    memory *before = play->live->state.memories[watch];
    entity_list lost = {0};
    entity_list gained = {0};
    entity_list changed = {0};
    memset(now, 0, sizeof now);
    for (size_t index = 0; index < play->everyone.count; index++) {
        keel_entity entity = play->everyone.items[index];
        const model_slot *slot = model_slot_of(play->model, entity);
        if (!(slot->has & bit(watched[watch])) || (slot->has & bit(HIDDEN)))
            continue;
        now[keel_index(entity)] = (memory){entity, slot->values[watched[watch]]};
        if (before[keel_index(entity)].entity != entity)
            gained.items[gained.count++] = entity;
        else if (memcmp(&before[keel_index(entity)], &now[keel_index(entity)], sizeof(memory)) != 0)
            changed.items[changed.count++] = entity;
    }
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (before[slot].entity && before[slot].entity != now[slot].entity)
            lost.items[lost.count++] = before[slot].entity;
    memcpy(before, now, sizeof now);

    keel_changes changes;
    cr_assert(keel_watch_poll(play->live->watches[watch], &changes));
    assert_listed(changes.lost, changes.lost_count, &lost);
    assert_listed(changes.gained, changes.gained_count, &gained);
    assert_listed(changes.changed, changes.changed_count, &changed);
}

static void start_watching(live *live, size_t watch)
{
    cr_assert(keel_watch_destroy(live->watches[watch]));
    live->watches[watch] =
        keel_watch_create(live->world, &(keel_watch_desc){type_of(watched[watch]), watch_names[watch]});
    memset(live->state.memories[watch], 0, sizeof live->state.memories[watch]);
}

static void replace_a_watch(play *play)
{
    start_watching(play->live, roll(play, WATCHES));
}

static void start_world(play *play, live *live)
{
    static const model_query queries[QUERIES] = {
        {NULL, 2, {{KEEL_TERM_READ, BULKY}, {KEEL_TERM_CHANGED, BULKY}}},
        {NULL, 2, {{KEEL_TERM_WRITE, ALPHA}, {KEEL_TERM_CHANGED, ALPHA}}},
        {NULL, 3, {{KEEL_TERM_READ, GATE}, {KEEL_TERM_CHANGED, GATE}, {KEEL_TERM_WRITE, HOLDER}}},
        {NULL, 2, {{KEEL_TERM_WRITE, BULKY}, {KEEL_TERM_WITH, FLAG}}},
        {NULL, 2, {{KEEL_TERM_WRITE, GATE}, {KEEL_TERM_WITHOUT, FLAG}}},
    };
    keel_world_destroy(live->world);
    memset(live, 0, sizeof *live);
    live->world = fixture_world(play->test, (keel_world_desc){.last_generation = play->last_generation});
    live->state.model.last_generation = play->last_generation;
    for (size_t index = 0; index < QUERIES; index++) {
        model_query *query = memcpy(&live->state.model.queries[index], &queries[index], sizeof *query);
        keel_term terms[MOST_TERMS];
        for (size_t term = 0; term < query->term_count; term++)
            terms[term] = (keel_term){query->terms[term].kind, type_of(query->terms[term].component)};
        query->real = keel_query_create(
            live->world, &(keel_query_type){"Fixed", terms, (uint32_t)query->term_count, NULL});
    }
    for (size_t watch = 0; watch < WATCHES; watch++)
        start_watching(live, watch);
}

/* Queries and unnamed watches stay with their world. */
static void copy_state(state *to, const state *from)
{
    to->model.slot_count = from->model.slot_count;
    to->model.free_count = from->model.free_count;
    memcpy(to->model.slots, from->model.slots, SLOTS * sizeof(model_slot));
    memcpy(to->model.free_slots, from->model.free_slots, SLOTS * sizeof(uint32_t));
    for (size_t table = 0; table < TABLES; table++) {
        to->model.tables[table].count = from->model.tables[table].count;
        memcpy(to->model.tables[table].items, from->model.tables[table].items,
               from->model.tables[table].count * sizeof(keel_entity));
    }
    memcpy(to->memories, from->memories, NAMED_WATCHES * sizeof from->memories[0]);
}

static long holders_in(const state *state)
{
    long holders = 0;
    for (unsigned table = 0; table < TABLES; table++)
        holders += table & bit(HOLDER) ? (long)state->model.tables[table].count : 0;
    return holders;
}

/* compare_entities expects the ledger to hold this world's values alone. */
static void compare(play *play, state *state, const keel_world *world)
{
    long elsewhere = -holders_in(state);
    for (size_t index = 0; index < WORLDS; index++)
        elsewhere += holders_in(&play->lives[index].state);
    for (size_t index = 0; index < RING; index++)
        elsewhere += holders_in(&play->ring[index].state);
    owned_ledger()->live -= elsewhere;
    compare_entities(&state->model, world);
    owned_ledger()->live += elsewhere;
}

/* Sometimes an allocation fails. Then nothing may change, and the play goes on from there. */
static bool attempt(play *play, bool (*call)(keel_world *, keel_snapshot *), const kept *kept)
{
    if (roll(play, 5) == 0)
        test_heap_fail_at(&play->test->heap, 1 + roll(play, 12));
    bool succeeded = call(play->live->world, kept->snapshot);
    cr_assert_neq(succeeded, test_heap_recover(&play->test->heap));
    if (!succeeded)
        assert_error(&play->test->errors, KEEL_ERROR_MEMORY, "out of memory");
    return succeeded;
}

static void capture(play *play)
{
    kept *kept = &play->ring[roll(play, RING)];
    if (attempt(play, keel_world_capture, kept)) {
        copy_state(&kept->state, &play->live->state);
        kept->hash = keel_world_hash(play->live->world);
    }
    compare(play, &kept->state, keel_snapshot_world(kept->snapshot));
    cr_assert_eq(keel_snapshot_hash(kept->snapshot), kept->hash);
}

static void restore(play *play)
{
    kept *kept = &play->ring[roll(play, RING)];
    keel_world *world = play->live->world;
    uint64_t hash = keel_world_hash(world);
    cr_assert_eq(keel_world_diff(world, keel_snapshot_world(kept->snapshot), NULL), hash != kept->hash);
    if (attempt(play, keel_world_restore, kept)) {
        copy_state(&play->live->state, &kept->state);
        hash = kept->hash;
        for (size_t slot = 0; slot < play->model->slot_count; slot++)
            model_touch(&play->model->slots[slot], play->model->slots[slot].has);
    }
    compare(play, &play->live->state, world);
    cr_assert_eq(keel_world_hash(world), hash);
}

static void step(play *play)
{
    static void (*const moves[])(struct play *) = {
        spawn_some, spawn_some,       despawn_some,     set_one,    set_one,
        set_one,    remove_or_toggle, remove_or_toggle, rename_one, reserve_or_release,
        trim,       run_a_loop,       run_a_loop,       look,       look,
        look,       capture,          capture,          capture,    restore,
        restore,
    };
    if (roll(play, 60) == 0)
        play->live = &play->lives[roll(play, WORLDS)];
    if (roll(play, 300) == 0)
        start_world(play, play->live);
    if (roll(play, 60) == 0)
        replace_a_watch(play);
    play->model = &play->live->state.model;
    play->model->notices.count = 0;
    model_list(play->model, NULL, &play->everyone);
    (play->everyone.count ? moves[roll(play, LENGTH(moves))] : spawn_some)(play);
}

static void play_timelines(fixture *test, uint64_t seed, uint32_t last_generation)
{
    static play play;
    play.test = test;
    play.dice = (test_dice){seed};
    play.last_generation = last_generation;
    play.live = play.lives;
    for (size_t index = 0; index < WORLDS; index++)
        start_world(&play, &play.lives[index]);
    for (kept *kept = play.ring; kept < play.ring + RING; kept++) {
        kept->snapshot = fixture_snapshot(test);
        kept->hash = keel_world_hash(play.live->world);
        cr_assert(keel_world_capture(play.live->world, kept->snapshot));
    }

    size_t most_slots = 0;
    for (size_t done = 0; done < STEPS; done++) {
        step(&play);
        most_slots = play.model->slot_count > most_slots ? play.model->slot_count : most_slots;
    }
    cr_assert_gt(most_slots, 512, "the play never left the first page of the index");

    keel_world_destroy(play.lives[0].world);
    for (size_t index = 0; index < RING; index++)
        keel_snapshot_destroy(play.ring[index].snapshot);
    keel_world_destroy(play.lives[1].world);
}

#define TIMELINES_TEST(name, seed, last_generation)  \
    WORLD_TEST(timelines, name)                      \
    {                                                \
        play_timelines(test, seed, last_generation); \
    }

TIMELINES_TEST(agree_with_the_model_from_one_seed, 1, 0)
TIMELINES_TEST(agree_with_the_model_from_another, 2, 0)
TIMELINES_TEST(agree_with_the_model_from_a_third, 3, 0)
TIMELINES_TEST(agree_with_the_model_as_slots_retire, 4, 3)
