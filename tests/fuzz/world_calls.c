/* The steps that any world can take. */
#include "calls.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEW = 4,
    CROWD = 2100, /* more than a batch holds */
};

/* A crowd has this too, which spreads it over several chunks. */
KEEL_COMPONENT(Ballast, (keel_byte, bytes, array(256)));

static bool holds(const caller *caller, keel_entity entity, const sample *sample)
{
    const keel_type *type = sample->type;
    struct sample stored;
    if (!sample->data)
        return keel_entity_has(caller->world, entity, type);
    return keel_entity_get(caller->world, entity, type, &stored.as) &&
           keel_hash_values(0, type, &stored.as, 1) == keel_hash_values(0, type, sample->data, 1);
}

static keel_value value_of(const sample *sample)
{
    return (keel_value){sample->type, sample->data, 0};
}

static size_t pick_entities(caller *caller, keel_entity *entities)
{
    size_t count = pick(caller, FEW + 1);
    for (size_t index = 0; index < count; index++)
        entities[index] = pick_entity(caller);
    return count;
}

static bool spawn(caller *caller)
{
    sample samples[2];
    pick_sample(caller, &samples[0]);
    pick_sample(caller, &samples[1]);
    const keel_value values[] = {value_of(&samples[0]), value_of(&samples[1])};
    keel_entity entity = keel_entity_spawn(caller->world, values, 2);
    AUDIT(!entity || holds(caller, entity, &samples[1]));
    return remember(caller, entity);
}

static bool spawn_many(caller *caller)
{
    sample sample;
    pick_sample(caller, &sample);
    uint8_t choice = take_byte(&caller->input);
    size_t count = choice == UINT8_MAX && !caller->game ? CROWD : choice % 20;
    keel_entity spawned[CROWD];
    const keel_value values[] = {value_of(&sample), KEEL_DEFAULT(Ballast)};
    if (!keel_entities_spawn(caller->world, spawned, count, values, count == CROWD ? 2 : 1))
        return false;
    return !count ||
           (AUDIT(holds(caller, spawned[count - 1], &sample)), remember(caller, spawned[count / 2]));
}

static bool despawn(caller *caller)
{
    keel_entity entity = pick_entity(caller);
    bool alive = keel_alive(caller->world, entity);
    bool done = keel_despawn(caller->world, entity);
    AUDIT(done ? alive && !keel_alive(caller->world, entity) : !alive || caller->ledger.refusals);
    return done;
}

static bool despawn_many(caller *caller)
{
    keel_entity entities[FEW];
    size_t count = pick_entities(caller, entities);
    bool done = keel_despawn_many(caller->world, entities, count);
    for (size_t index = 0; done && index < count; index++)
        AUDIT(!keel_alive(caller->world, entities[index]));
    return done;
}

static bool set(caller *caller)
{
    sample sample;
    pick_sample(caller, &sample);
    keel_entity entity = pick_entity(caller);
    bool done = keel_entity_set(caller->world, entity, sample.type, sample.data);
    AUDIT(!done || holds(caller, entity, &sample));
    return done;
}

static bool hand_over(caller *caller)
{
    keel_entity entities[FEW];
    size_t count = pick_entities(caller, entities);
    if (!count)
        return true;
    Deed deed = new_deed(take_byte(&caller->input));
    bool done = keel_set_many(caller->world, entities, count, KEEL_VALUE_FROM(Deed, &deed));
    if (!done)
        keel_value_destroy(KEEL_TYPE(Deed), &deed);
    return done;
}

static bool store_what_was_lent(caller *caller)
{
    Diary diary = {0};
    keel_get(caller->world, pick_entity(caller), Diary, &diary);
    return keel_set_from(caller->world, pick_entity(caller), Diary, &diary);
}

static bool add_or_remove(caller *caller)
{
    keel_entity entities[FEW] = {0};
    size_t count = pick_entities(caller, entities);
    const keel_type *type = pick_component(caller);
    bool adding = pick(caller, 2);
    bool done = count == 1 ? (adding ? keel_entity_add : keel_entity_remove)(caller->world, entities[0], type)
                           : (adding ? keel_entities_add : keel_entities_remove)(caller->world, entities,
                                                                                 count, type);
    for (size_t index = 0; done && index < count; index++)
        AUDIT(keel_entity_has(caller->world, entities[index], type) == adding);
    return done;
}

static bool toggle(caller *caller)
{
    keel_entity entity = pick_entity(caller);
    bool on = pick(caller, 2);
    bool done = keel_enable(caller->world, entity, Health, on);
    AUDIT(!done || keel_enabled(caller->world, entity, Health) == on);
    return done;
}

static bool edit(caller *caller)
{
    sample samples[FEW];
    keel_edit edits[FEW];
    size_t count = 1 + pick(caller, FEW);
    for (size_t index = 0; index < count; index++)
        edits[index] = pick_edit(caller, &samples[index]);
    keel_entity entity = pick_entity(caller);
    bool done = (keel_entity_reserved(caller->world, entity)
                     ? keel_entity_spawn_reserved
                     : keel_entity_apply)(caller->world, entity, edits, count);
    if (done && edits[count - 1].kind == KEEL_EDIT_SET)
        AUDIT(holds(caller, entity, &samples[count - 1]));
    return done;
}

static bool reserve_or_release(caller *caller)
{
    return pick(caller, 2) ? remember(caller, keel_entity_reserve(caller->world))
                           : keel_entity_unreserve(caller->world, pick_entity(caller));
}

static bool name(caller *caller)
{
    keel_entity entity = pick_entity(caller);
    const char *text = pick(caller, 4) ? pick_name(caller) : keel_entity_name(caller->world, entity);
    bool named = text && text[0];
    bool done = keel_entity_set_name(caller->world, entity, text);
    AUDIT(!done || (keel_entity_name(caller->world, entity) != NULL) == named);
    return done;
}

static bool copy(caller *caller)
{
    keel_entity entities[FEW];
    keel_entity copies[FEW];
    size_t count = pick_entities(caller, entities);
    const keel_world *source = keel_snapshot_world(caller->snapshots[0]);
    source = source && pick(caller, 2) ? source : caller->world;
    return keel_entities_copy(caller->world, source, entities, count, copies) &&
           (!count || remember(caller, copies[0]));
}

/* ---- Queries ---- */

static bool matches(const keel_world *world, const keel_term *terms, keel_entity entity)
{
    bool sees_hidden = false;
    for (const keel_term *term = terms; term < terms + TERMS_PER_QUERY; term++) {
        sees_hidden |= keel_type_key(term->component) == keel_type_key(KEEL_TYPE(keel_hidden));
        bool optional = term->kind == KEEL_TERM_OPTIONAL_READ || term->kind == KEEL_TERM_OPTIONAL_WRITE;
        if (!optional &&
            keel_entity_enabled(world, entity, term->component) == (term->kind == KEEL_TERM_WITHOUT))
            return false;
    }
    return sees_hidden || !keel_has(world, entity, keel_hidden);
}

static bool make_query(caller *caller)
{
    uint8_t slot = pick(caller, QUERY_COUNT);
    keel_query_destroy(caller->queries[slot]);
    keel_term *terms = caller->terms[slot];
    for (size_t index = 0; index < TERMS_PER_QUERY; index++) {
        terms[index].kind = pick(caller, KEEL_TERM_CHANGED + 1);
        terms[index].component = pick_component(caller);
    }
    caller->queries[slot] =
        keel_query_create(caller->world, &(keel_query_type){"Picked", terms, TERMS_PER_QUERY, NULL});
    return caller->queries[slot] != NULL;
}

/* It yields just what a look at every entity finds, in the same order. */
static bool read_query(caller *caller)
{
    uint8_t slot = pick(caller, QUERY_COUNT);
    if (!caller->queries[slot])
        return true;
    roll all = call_roll(caller->world);
    roll found = call_roll(caller->world);
    found.count = keel_query_entities(caller->queries[slot], found.entities, found.count);
    size_t count = 0;
    for (size_t index = 0; index < all.count; index++)
        if (matches(caller->world, caller->terms[slot], all.entities[index]))
            AUDIT(found.entities[count++] == all.entities[index]);
    AUDIT(count == found.count && count == keel_query_count(caller->queries[slot]));
    free(all.entities);
    free(found.entities);
    return true;
}

static bool change_by_query(caller *caller)
{
    keel_query *query = caller->queries[pick(caller, QUERY_COUNT)];
    sample sample;
    pick_sample(caller, &sample);
    switch (query ? pick(caller, 4) : UINT8_MAX) {
    case 0:
        return keel_query_set(query, value_of(&sample));
    case 1:
        return keel_query_add(query, sample.type);
    case 2:
        return keel_query_remove(query, sample.type);
    case 3:
        return keel_query_despawn(query) && (AUDIT(caller->game || !keel_query_count(query)), true);
    default:
        return true;
    }
}

static bool step_inside_a_loop(caller *caller)
{
    static call_step *const steps[] = {spawn, despawn_many, set, add_or_remove, toggle, edit, name, copy};
    keel_query *query = caller->queries[pick(caller, QUERY_COUNT)];
    keel_iterator loop;
    if (!query || !keel_iterator_open(&loop, query, NULL))
        return !query;
    roll before = call_roll(caller->world);
    bool done = steps[pick(caller, LENGTH(steps))](caller);
    roll after = call_roll(caller->world);
    AUDIT(before.count == after.count &&
          memcmp(before.entities, after.entities, before.count * sizeof(keel_entity)) == 0);
    free(before.entities);
    free(after.entities);
    keel_iterator_close(&loop);
    return done;
}

/* ---- The whole ---- */

static bool trim_or_clear(caller *caller)
{
    uint64_t before = hash_of(caller);
    if (pick(caller, 4))
        return keel_world_trim(caller->world) && (AUDIT(hash_of(caller) == before), true);
    AUDIT(keel_world_clear(caller->world) && !keel_world_entities(caller->world, NULL, 0));
    return true;
}

static bool capture(caller *caller)
{
    uint8_t slot = pick(caller, SNAPSHOT_COUNT);
    keel_snapshot *snapshot = caller->snapshots[slot];
    if (!(caller->game ? keel_game_capture(caller->game, snapshot)
                       : keel_world_capture(caller->world, snapshot)))
        return false;
    caller->captured_hashes[slot] = hash_of(caller);
    AUDIT(keel_snapshot_hash(snapshot) == caller->captured_hashes[slot]);
    return true;
}

static bool restore(caller *caller)
{
    uint8_t slot = pick(caller, SNAPSHOT_COUNT);
    keel_snapshot *snapshot = caller->snapshots[slot];
    bool done = caller->game ? keel_game_restore(caller->game, snapshot)
                             : keel_world_restore(caller->world, snapshot);
    AUDIT(done ? hash_of(caller) == caller->captured_hashes[slot]
               : caller->ledger.refusals || !keel_snapshot_world(snapshot));
    return done;
}

static bool save(caller *caller)
{
    bool done = caller->game ? keel_game_save_bytes(caller->game, &caller->save)
                             : keel_world_save_bytes(caller->world, &caller->save);
    if (done)
        caller->saved_hash = hash_of(caller);
    return done;
}

static bool load(caller *caller)
{
    const keel_bytes *save = &caller->save;
    bool done = caller->game ? keel_game_load_bytes(caller->game, save->data, save->size, NULL)
                             : keel_world_load_bytes(caller->world, save->data, save->size, NULL);
    AUDIT(done ? hash_of(caller) == caller->saved_hash : caller->ledger.refusals || !save->size);
    return done;
}

static call_step *const steps[] = {
    spawn,
    spawn_many,
    despawn,
    despawn_many,
    set,
    hand_over,
    add_or_remove,
    toggle,
    store_what_was_lent,
    edit,
    name,
    copy,
    make_query,
    reserve_or_release,
    read_query,
    change_by_query,
    step_inside_a_loop,
    trim_or_clear,
    capture,
    restore,
    save,
    load,
};

const call_list world_calls = {steps, LENGTH(steps)};
