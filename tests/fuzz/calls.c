/* Sequences of calls on a bare world or on the town, with dead handles, senseless arguments and refused
 * allocations among them. A failure must be reported and change nothing, and the audits must pass. */
#include "calls.h"

#include "../support/dice.h"

#include <stdlib.h>

/* An input's first byte. */
enum {
    IN_GAME = 1,
    WITH_HISTORY = 2,
};

enum {
    REFUSE_A_REQUEST = 0xe0, /* a step from here up sets the next one's allocator against it */
    MOST_STEPS = 48,
    MOST_ENTITIES = 3000,
    HISTORY_TICKS = 4,
    SEED_COUNT = 24,
};

#define IS(type, T) (keel_type_key(type) == keel_type_key(KEEL_TYPE(T)))

uint8_t pick(caller *caller, size_t choices)
{
    return (uint8_t)(take_byte(&caller->input) % choices);
}

keel_entity pick_entity(caller *caller)
{
    uint8_t choice = take_byte(&caller->input);
    if (choice <= INT8_MAX) {
        size_t back = choice % 2 ? choice / 2 % 4 : choice / 2; /* half of the time, one of the latest */
        return caller->handles[(caller->handle_count - 1 - back) % HANDLE_COUNT];
    }
    if (choice == UINT8_MAX)
        return UINT64_MAX;
    keel_entity living[HANDLE_COUNT] = {0};
    size_t count = keel_world_entities(caller->world, living, HANDLE_COUNT);
    return living[choice % (count < HANDLE_COUNT ? count + 1 : HANDLE_COUNT)];
}

const keel_type *pick_component(caller *caller)
{
    uint8_t choice = pick(caller, TOWN_COMPONENT_COUNT + 2);
    if (choice < TOWN_COMPONENT_COUNT)
        return town_components[choice];
    return choice == TOWN_COMPONENT_COUNT ? KEEL_TYPE(keel_parent) : KEEL_TYPE(keel_pose2);
}

const char *pick_name(caller *caller)
{
    static const char *const names[] = {"cart", "wheel", "barge", "a/b", "", NULL};
    return names[pick(caller, LENGTH(names))];
}

static float pick_float(caller *caller)
{
    static const float floats[] = {0, 1, -2.5f, 3, 1e-30f, 1e17f, 1e30f, INFINITY, NAN};
    return floats[pick(caller, LENGTH(floats))];
}

void pick_sample(caller *caller, sample *sample)
{
    const keel_type *type = pick_component(caller);
    uint8_t number = take_byte(&caller->input);
    keel_entity entity = pick_entity(caller);
    float real = pick_float(caller);
    *sample = (struct sample){.type = type, .data = &sample->as};
    sample->entries[1] = (Entry){KEEL_STRING(pick_name(caller)), entity};

    if (IS(type, Place))
        sample->as.place = (Place){real, number % 8};
    else if (IS(type, Age))
        sample->as.age = (Age){number % LIFESPAN, number};
    else if (IS(type, Health))
        sample->as.health = (Health){number, (Mood)(number % 3), number % 2};
    else if (IS(type, Sight))
        sample->as.sight = (Sight){entity, "a", 0};
    else if (IS(type, Diary))
        sample->as.diary = (Diary){sample->entries[1].text, KEEL_SLICE(Entries, sample->entries, number % 3)};
    else if (IS(type, keel_collider))
        sample->as.collider = (keel_collider){.radius = real, .layers = number % 4, .contacts = number / 64};
    else if (IS(type, keel_transform2))
        sample->as.transform = (keel_transform2){{{number, 1}}, real, {{(float)(number % 3), 1}}};
    else
        sample->data = NULL;
}

keel_edit pick_edit(caller *caller, sample *sample)
{
    pick_sample(caller, sample);
    keel_edit edit = {pick(caller, KEEL_EDIT_DISABLE + 2), pick(caller, 3), sample->type, sample->data};
    if (edit.kind == KEEL_EDIT_SET_FIELD && edit.value && edit.field < sample->type->field_count)
        edit.value = (const char *)edit.value + sample->type->fields[edit.field].offset;
    return edit;
}

bool remember(caller *caller, keel_entity entity)
{
    if (entity)
        caller->handles[caller->handle_count++ % HANDLE_COUNT] = entity;
    return entity != KEEL_NULL_ENTITY;
}

uint64_t hash_of(const caller *caller)
{
    return caller->game ? keel_game_hash(caller->game) : keel_world_hash(caller->world);
}

static bool is_broken(const caller *caller)
{
    return caller->game && !keel_game_check_idle(caller->game, "go on");
}

static call_step *pick_step(const caller *caller, size_t choice, bool *whole)
{
    const call_list *lists[] = {&world_calls, &game_calls, &long_game_calls};
    choice %= world_calls.count + (caller->game ? game_calls.count + long_game_calls.count : 0);
    size_t list = 0;
    while (list + 1 < LENGTH(lists) && choice >= lists[list]->count)
        choice -= lists[list++]->count;
    *whole = lists[list] != &long_game_calls;
    return lists[list]->steps[choice];
}

static void take_step(caller *caller)
{
    ledger *ledger = &caller->ledger;
    uint8_t choice = take_byte(&caller->input);
    size_t countdown = 0;
    if (choice >= REFUSE_A_REQUEST) {
        countdown = 1 + (take_byte(&caller->input) >> (choice % 8));
        choice = take_byte(&caller->input);
    }
    bool whole = false;
    call_step *step = pick_step(caller, choice, &whole);
    bool was_broken = is_broken(caller);
    uint64_t before = hash_of(caller);

    *ledger = (struct ledger){.bytes = ledger->bytes, .countdown = countdown};
    bool done = step(caller);
    ledger->countdown = 0;
    if (done && !caller->game && !ledger->refusals)
        AUDIT(ledger->errors == 0);
    if (!done)
        AUDIT(ledger->errors > 0);

    bool broken = is_broken(caller);
    AUDIT(!broken || was_broken || ledger->refusals);
    if (!done && !broken && (whole || !ledger->refusals))
        AUDIT(hash_of(caller) == before);
    if (ledger->refusals)
        audit_world(caller->world);
    if (caller->game && !broken && (!whole || ledger->refusals))
        audit_links(caller->game);
}

static void finish(caller *caller)
{
    caller->ledger.unbounded = true;
    audit_world(caller->world);
    if (!caller->game)
        audit_world_copies(caller->world);
    else if (!is_broken(caller))
        try_out(caller->game, &caller->ledger);

    /* What was captured stays as it was, whatever became of its world. */
    for (size_t index = 0; index < SNAPSHOT_COUNT; index++) {
        if (keel_snapshot_world(caller->snapshots[index]))
            AUDIT(keel_snapshot_hash(caller->snapshots[index]) == caller->captured_hashes[index]);
        keel_snapshot_destroy(caller->snapshots[index]);
    }
    keel_bytes_destroy(&caller->save);
    if (caller->game)
        keel_game_destroy(caller->game);
    else
        keel_world_destroy(caller->world);
    close_ledger(&caller->ledger);
}

static void run(fuzz_input input)
{
    uint8_t options = take_byte(&input);
    caller caller = {.input = input};
    if (options & IN_GAME)
        caller.game = open_small_town(&caller.ledger, options & WITH_HISTORY ? HISTORY_TICKS : 0);
    caller.world = caller.game ? keel_game_world(caller.game) : open_bare_world(&caller.ledger);
    for (size_t index = 0; index < SNAPSHOT_COUNT; index++)
        caller.snapshots[index] = keel_snapshot_create(
            &(keel_snapshot_desc){ledger_allocator(&caller.ledger), ledger_handler(&caller.ledger)});

    for (int step = 0; step < MOST_STEPS && caller.input.size; step++)
        if (keel_world_entities(caller.world, NULL, 0) < MOST_ENTITIES)
            take_step(&caller);
    finish(&caller);
}

static void sow(seed_sink *sink, void *context)
{
    test_dice dice = {1};
    for (unsigned seed = 0; seed < SEED_COUNT; seed++) {
        uint8_t program[200];
        for (size_t at = 0; at < sizeof program; at++)
            program[at] = (uint8_t)dice_next(&dice);
        sow_with_options(sink, context, (uint8_t)(seed % 4), program, sizeof program);
    }
}

const fuzz_target calls_target = {"calls", run, sow};
