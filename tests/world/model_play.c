/* Long random sequences of every operation, played on a real world and on the naive one.
 *
 * Each seed is played twice: calmly, and then with trims and failed allocations thrown in by other dice. Both
 * must agree with the model throughout, and with each other's hash at the end. */
#include "../support/dice.h"
#include "model.h"

enum {
    STEPS = 3000,
    STEPS_BETWEEN_COMPARISONS = 8,
    MOST_EDITS = 7,
    MOST_IN_BULK = 150,
    CROWDED = MOST_ALIVE - (2 * MOST_IN_BULK),
};

typedef struct game {
    fixture *test;
    keel_world *world;
    test_dice dice;
    test_dice trouble;
    bool troubled;
    bool listening;
    entity_list everyone;
    notice_list heard;
    model model;
} game;

/* Perhaps arranges for an allocation to fail soon. */
static uint64_t invite_trouble(game *game)
{
    if (!game->troubled || !dice_one_in(&game->trouble, 4))
        return 0;
    test_heap_fail_at(&game->test->heap, 1 + dice_below(&game->trouble, 4));
    return keel_world_hash(game->world);
}

static bool survived(game *game, uint64_t hash, bool succeeded)
{
    cr_assert_neq(succeeded, test_heap_recover(&game->test->heap));
    if (!succeeded) {
        assert_error(&game->test->errors, KEEL_ERROR_MEMORY, "out of memory");
        cr_assert_eq(keel_world_hash(game->world), hash);
    }
    return succeeded;
}

/* Makes the call, and again if it ran out of memory. */
#define PLAY(game, call)                      \
    do {                                      \
        uint64_t hash = invite_trouble(game); \
        if (!survived(game, hash, (call)))    \
            cr_assert(call);                  \
    } while (0)

static uint32_t roll(game *game, size_t limit)
{
    return dice_below(&game->dice, (uint32_t)limit);
}

static keel_entity anyone(game *game)
{
    return game->everyone.items[roll(game, game->everyone.count)];
}

/* Of a kind up to `last_kind` that suits its component. */
static model_edit any_edit(game *game, keel_edit_kind last_kind)
{
    model_edit edit = {.kind = roll(game, last_kind + 1)};
    edit.component = roll(game, roll(game, 4) ? HIDDEN : COMPONENTS);
    if (edit.kind >= KEEL_EDIT_ENABLE)
        edit.component = roll(game, 2) ? FLAG : GATE;
    if (edit.kind == KEEL_EDIT_SET_FIELD && !type_of(edit.component)->size)
        edit.kind = KEEL_EDIT_ADD;
    edit.is_default = !type_of(edit.component)->size || roll(game, 4) == 0;
    edit.value.first = (int32_t)roll(game, 1000);
    edit.value.second = (int32_t)roll(game, 1000);
    edit.value.link = roll(game, 2) ? anyone(game) : KEEL_NULL_ENTITY;
    return edit;
}

/* The same edit for the real world, with its value in `room`. */
static keel_edit realise(const model_edit *edit, any_value *room)
{
    keel_edit real = {edit->kind, KEEL_FIELD(Alpha, second), type_of(edit->component), NULL};
    room->payload = edit->value;
    if (edit->kind == KEEL_EDIT_SET_FIELD)
        real.value = &room->payload.second;
    if (edit->kind == KEEL_EDIT_SET && !edit->is_default) {
        room->holder.token = edit->component == HOLDER ? own(0) : NULL;
        real.value = room;
    }
    return real;
}

typedef struct edit_list {
    size_t count;
    model_edit naive[MOST_EDITS];
    keel_edit real[MOST_EDITS];
    keel_value values[MOST_EDITS];
    any_value rooms[MOST_EDITS];
} edit_list;

static void any_edits(game *game, keel_edit_kind last_kind, edit_list *edits)
{
    edits->count = roll(game, MOST_EDITS + 1);
    for (size_t index = 0; index < edits->count; index++) {
        edits->naive[index] = any_edit(game, last_kind);
        edits->real[index] = realise(&edits->naive[index], &edits->rooms[index]);
        edits->values[index] = (keel_value){edits->real[index].component, edits->real[index].value, 0};
    }
}

static void spawn_one(game *game)
{
    edit_list edits;
    any_edits(game, KEEL_EDIT_SET, &edits);
    keel_entity entity = KEEL_NULL_ENTITY;
    PLAY(game, (entity = keel_entity_spawn(game->world, edits.values, edits.count)) != KEEL_NULL_ENTITY);
    cr_assert_eq(entity, model_reserve(&game->model));
    model_apply(&game->model, entity, edits.naive, edits.count);
}

/* A component's values for a bulk call: the default, one for all, or one each. */
typedef struct bulk_value {
    model_edit naive[MOST_ALIVE];
    any_value rooms[MOST_ALIVE];
} bulk_value;

static keel_value any_bulk_value(game *game, model_component component, size_t count, bulk_value *bulk)
{
    model_edit edit = any_edit(game, KEEL_EDIT_SET);
    edit.component = component;
    edit.is_default |= !type_of(component)->size;
    bool one_each = !edit.is_default && count && roll(game, 2);
    keel_value value = {type_of(component), realise(&edit, bulk->rooms).value,
                        one_each ? sizeof(any_value) : 0};
    for (size_t index = 0; index < count; index++) {
        if (one_each && index) {
            edit.value.first++;
            realise(&edit, &bulk->rooms[index]);
        }
        bulk->naive[index] = edit;
    }
    return value;
}

static void spawn_many(game *game)
{
    static bulk_value bulk[COMPONENTS];
    keel_value values[COMPONENTS];
    size_t value_count = 0;
    size_t count = roll(game, MOST_IN_BULK);
    for (model_component component = COMPONENTS; component-- > 0;) {
        if (roll(game, component == HIDDEN ? 8 : 2) == 0) {
            values[value_count] = any_bulk_value(game, component, count, &bulk[value_count]);
            value_count++;
        }
    }
    keel_entity spawned[MOST_IN_BULK];
    PLAY(game, keel_entities_spawn(game->world, spawned, count, values, value_count));
    for (size_t index = 0; index < count; index++) {
        model_edit edits[COMPONENTS];
        for (size_t value = 0; value < value_count; value++)
            edits[value] = bulk[value].naive[index];
        cr_assert_eq(spawned[index], model_reserve(&game->model));
        model_apply(&game->model, spawned[index], edits, value_count);
    }
}

static void reserve_or_settle(game *game)
{
    model *model = &game->model;
    keel_entity entity = KEEL_NULL_ENTITY;
    for (size_t slot = 0; slot < model->slot_count; slot++)
        entity = model->slots[slot].reserved && roll(game, 3) == 0 ? model->slots[slot].handle : entity;

    if (!entity) {
        PLAY(game, (entity = keel_entity_reserve(game->world)) != KEEL_NULL_ENTITY);
        cr_assert_eq(entity, model_reserve(model));
    } else if (roll(game, 3) == 0) {
        PLAY(game, keel_entity_unreserve(game->world, entity));
        model_release(model, entity);
    } else {
        edit_list edits;
        any_edits(game, KEEL_EDIT_DISABLE, &edits);
        PLAY(game, keel_entity_spawn_reserved(game->world, entity, edits.real, edits.count));
        model_apply(model, entity, edits.naive, edits.count);
    }
}

static bool make_edit(keel_world *world, keel_entity entity, keel_edit edit)
{
    switch (edit.kind) {
    case KEEL_EDIT_SET:
        return keel_entity_set(world, entity, edit.component, edit.value);
    case KEEL_EDIT_SET_FIELD:
        return keel_entity_set_field(world, entity, edit.component, edit.field, edit.value);
    case KEEL_EDIT_ADD:
        return keel_entity_add(world, entity, edit.component);
    case KEEL_EDIT_REMOVE:
        return keel_entity_remove(world, entity, edit.component);
    default:
        return !keel_entity_has(world, entity, edit.component) ||
               keel_entity_enable(world, entity, edit.component, edit.kind == KEEL_EDIT_ENABLE);
    }
}

static void edit_singly(game *game)
{
    for (uint32_t left = 1 + roll(game, 20); left > 0; left--) {
        keel_entity entity = anyone(game);
        any_value room;
        model_edit naive = any_edit(game, KEEL_EDIT_DISABLE);
        keel_edit real = realise(&naive, &room);
        PLAY(game, make_edit(game->world, entity, real));
        model_apply(&game->model, entity, &naive, 1);
    }
}

static void edit_by_list(game *game)
{
    keel_entity entity = anyone(game);
    edit_list edits;
    any_edits(game, KEEL_EDIT_DISABLE, &edits);
    PLAY(game, keel_entity_apply(game->world, entity, edits.real, edits.count));
    model_apply(&game->model, entity, edits.naive, edits.count);
}

static void write_quietly(game *game)
{
    model_slot *slot = model_slot_of(&game->model, anyone(game));
    model_component component = roll(game, 2) ? BULKY : GATE;
    int32_t second = (int32_t)roll(game, 1000);
    cr_assert_eq(
        keel_entity_write(game->world, slot->handle, type_of(component), KEEL_FIELD(Alpha, second), &second),
        (slot->has & bit(component)) != 0);
    slot->values[component].second = second;
    model_touch(slot, slot->has & bit(component));
}

static void rename_one(game *game)
{
    static const char *const names[] = {"ash", "birch", "cedar", NULL};
    model *model = &game->model;
    model_slot *slot = model_slot_of(model, anyone(game));
    slot->name = names[roll(game, LENGTH(names))];
    PLAY(game, keel_entity_set_name(game->world, slot->handle, slot->name));

    const char *wanted = names[roll(game, LENGTH(names) - 1)];
    keel_entity lowest = KEEL_NULL_ENTITY;
    for (size_t index = model->slot_count; index-- > 0;)
        lowest = model->slots[index].name == wanted && !(model->slots[index].has & bit(HIDDEN))
                     ? model->slots[index].handle
                     : lowest;
    cr_assert_eq(keel_entity_find(game->world, wanted), lowest);
}

static void despawn_one(game *game)
{
    keel_entity entity = anyone(game);
    PLAY(game, keel_despawn(game->world, entity));
    model_despawn(&game->model, entity);
}

static void copy_some(game *game)
{
    entity_list originals = {0};
    entity_list copies;
    entity_list expected;
    size_t spacing = 1 + roll(game, 9);
    for (size_t at = roll(game, game->everyone.count); at < game->everyone.count && originals.count < 30;
         at += spacing)
        originals.items[originals.count++] = game->everyone.items[at];
    PLAY(game, keel_entities_copy(game->world, game->world, originals.items, originals.count, copies.items));
    model_copy(&game->model, &originals, &expected);
    cr_assert_arr_eq(copies.items, expected.items, expected.count * sizeof(keel_entity));
}

/* Lists what a query matches and returns it, or lists entities at random, with repeats, and returns NULL. */
static keel_query *any_group(game *game, entity_list *group)
{
    const model_query *query = &game->model.queries[roll(game, QUERIES)];
    if (roll(game, 3) == 0) {
        model_list(&game->model, query, group);
        return query->real;
    }
    group->count = roll(game, MOST_IN_BULK);
    for (size_t index = 0; index < group->count; index++)
        group->items[index] = anyone(game);
    return NULL;
}

static void despawn_many(game *game)
{
    entity_list group;
    keel_query *query = any_group(game, &group);
    PLAY(game, query ? keel_despawn_all(query) : keel_despawn_many(game->world, group.items, group.count));
    for (size_t index = 0; index < group.count; index++)
        model_despawn(&game->model, group.items[index]);
}

static void set_many(game *game)
{
    static bulk_value bulk;
    entity_list group;
    keel_query *query = any_group(game, &group);
    keel_value value = any_bulk_value(game, roll(game, HIDDEN), group.count, &bulk);
    PLAY(game, query ? keel_query_set(query, value)
                     : keel_entities_set(game->world, group.items, group.count, value));
    for (size_t index = 0; index < group.count; index++)
        model_apply(&game->model, group.items[index], &bulk.naive[index], 1);
}

static void add_or_remove_many(game *game)
{
    entity_list group;
    keel_query *query = any_group(game, &group);
    model_edit edit = {.kind = roll(game, 2) ? KEEL_EDIT_ADD : KEEL_EDIT_REMOVE};
    edit.component = roll(game, edit.kind == KEEL_EDIT_ADD ? HIDDEN : COMPONENTS);
    const keel_type *type = type_of(edit.component);
    if (edit.kind == KEEL_EDIT_ADD)
        PLAY(game, query ? keel_query_add(query, type)
                         : keel_entities_add(game->world, group.items, group.count, type));
    else
        PLAY(game, query ? keel_query_remove(query, type)
                         : keel_entities_remove(game->world, group.items, group.count, type));
    for (size_t index = 0; index < group.count; index++)
        model_apply(&game->model, group.items[index], &edit, 1);
}

static void add_term(model_query *query, keel_term_kind kind, model_component component)
{
    query->terms[query->term_count].kind = kind;
    query->terms[query->term_count++].component = component;
}

static void any_terms(game *game, model_query *query)
{
    unsigned alternatives = 0;
    bool watches = false;
    for (model_component component = 0; component < COMPONENTS; component++) {
        keel_term_kind kind = roll(game, KEEL_TERM_ANY_OF + 1);
        bool writes = kind == KEEL_TERM_WRITE || kind == KEEL_TERM_OPTIONAL_WRITE;
        if (roll(game, 2) || (writes && !type_of(component)->size))
            continue;
        if (kind == KEEL_TERM_ANY_OF)
            alternatives |= bit(component);
        else
            add_term(query, kind, component);
        if (kind <= KEEL_TERM_WRITE && !watches && roll(game, 2)) {
            add_term(query, KEEL_TERM_CHANGED, component);
            watches = true;
        }
    }
    for (model_component component = 0; component < COMPONENTS; component++)
        if (alternatives & bit(component))
            add_term(query, alternatives & (bit(component) - 1) ? KEEL_TERM_OR : KEEL_TERM_ANY_OF, component);
}

static void replace_query(game *game, size_t index)
{
    model_query *query = &game->model.queries[index];
    keel_query_destroy(query->real);
    *query = (model_query){0};
    any_terms(game, query);
    keel_term terms[MOST_TERMS];
    for (size_t term = 0; term < query->term_count; term++)
        terms[term] = (keel_term){query->terms[term].kind, type_of(query->terms[term].component)};
    const keel_query_type type = {"Random", terms, (uint32_t)query->term_count, NULL};
    PLAY(game, (query->real = keel_query_create(game->world, &type)) != NULL);
    for (size_t slot = 0; slot < game->model.slot_count; slot++)
        game->model.slots[slot].unseen[index] = game->model.slots[slot].has;
}

static void run_a_loop(game *game)
{
    size_t index = roll(game, QUERIES);
    if (roll(game, 12) == 0)
        replace_query(game, index);
    compare_loop(&game->model, game->world, index);
}

static void step(game *game)
{
    static void (*const moves[])(struct game *) = {
        spawn_one,    spawn_one,          spawn_one,     reserve_or_settle, edit_singly, edit_singly,
        edit_by_list, edit_by_list,       write_quietly, rename_one,        despawn_one, copy_some,
        set_many,     add_or_remove_many, spawn_many,    despawn_many,      run_a_loop,  run_a_loop,
        run_a_loop,   run_a_loop,         run_a_loop,
    };
    model_list(&game->model, NULL, &game->everyone);
    if (game->everyone.count == 0)
        spawn_many(game);
    else if (game->everyone.count > CROWDED)
        despawn_many(game);
    else
        moves[roll(game, LENGTH(moves))](game);

    const notice_list *expected = &game->model.notices;
    cr_assert_eq(game->heard.count, game->listening ? expected->count : 0);
    cr_assert_arr_eq(game->heard.items, expected->items, game->heard.count * sizeof(model_notice));
    game->heard.count = game->model.notices.count = 0;
    if (game->troubled && dice_one_in(&game->trouble, 10))
        cr_assert(keel_world_trim(game->world));
}

static void hear(const keel_notice *notice, void *context)
{
    notice_list *heard = context;
    cr_assert_lt(heard->count, MOST_NOTICES);
    heard->items[heard->count++] =
        (model_notice){notice->entity, notice->kind, component_of(notice->component)};
}

static void name_link(const keel_world *world, keel_entity entity, keel_dependants *list, void *context)
{
    (void)context;
    keel_entity link = KEEL_NULL_ENTITY;
    cr_assert(keel_get_field(world, entity, Alpha, link, &link));
    keel_dependants_add(list, link);
}

static uint64_t play(fixture *test, uint64_t seed, bool troubled)
{
    static game game;
    memset(&game, 0, sizeof game);
    game.test = test;
    game.dice = (test_dice){seed};
    game.trouble = (test_dice){~seed};
    game.troubled = troubled;
    game.listening = seed & 1;
    game.model.has_dependants = seed & 2;
    game.model.last_generation = seed & 4 ? 9 : 0;
    game.world = fixture_world(test, (keel_world_desc){.last_generation = game.model.last_generation});
    if (game.listening)
        keel_listener_create(game.world, &(keel_listener_desc){.notice = hear, .context = &game.heard});
    if (game.model.has_dependants)
        keel_listener_create(game.world,
                             &(keel_listener_desc){.component = KEEL_TYPE(Alpha), .dependants = name_link});
    for (size_t index = 0; index < QUERIES; index++)
        replace_query(&game, index);

    for (size_t done = 1; done <= STEPS; done++) {
        step(&game);
        if (done % STEPS_BETWEEN_COMPARISONS == 0)
            compare_entities(&game.model, game.world);
    }
    uint64_t hash = keel_world_hash(game.world);
    keel_world_destroy(game.world);
    return hash;
}

/* A seed's low bits choose whether there are notices, dependants, and slots that retire early. */
#define MODEL_TEST(name, seed)                                         \
    WORLD_TEST(model, name)                                            \
    {                                                                  \
        cr_assert_eq(play(test, seed, false), play(test, seed, true)); \
    }

MODEL_TEST(agrees_with_no_listeners, 0)
MODEL_TEST(agrees_on_notices, 1)
MODEL_TEST(agrees_on_dependants, 2)
MODEL_TEST(agrees_on_notices_of_dependants, 3)
MODEL_TEST(agrees_on_retired_slots, 4)
MODEL_TEST(agrees_on_everything_at_once, 7)
