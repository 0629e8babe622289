/* Running a routine: once, batch by batch, or in lanes. */
#include "system.h"

/* No real handle has this bit in its index. */
#define PLACEHOLDER_BIT 0x80000000u

bool keel_call_fail(keel_call *call, keel_error_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kg_report_list(call ? &(keel_error_handler){kg_report_for_call, call} : NULL, code, "", format,
                   arguments);
    va_end(arguments);
    return false;
}

const char *keel_call_name(const keel_call *call)
{
    return call->routine->name;
}

void *keel_call_context(const keel_call *call)
{
    return call->routine->context;
}

keel_game *keel_call_game(const keel_call *call)
{
    return call->routine->game;
}

keel_function_role keel_call_role(const keel_call *call)
{
    return call->routine->function->role;
}

const char *keel_call_sets(const keel_call *call)
{
    const system_entry *system = call->routine->system;
    return system && system->desc.sets ? system->desc.sets : "";
}

bool keel_call_renders(const keel_call *call)
{
    return call->routine->renders;
}

bool keel_call_is_batched(const keel_call *call)
{
    const keel_function *function = call->routine->function;
    for (size_t index = 0; index < function->parameter_count; index++)
        if (strcmp(function->parameters[index].kind, "batch") == 0)
            return true;
    return false;
}

size_t keel_call_batch(const keel_call *call)
{
    return call->batch_index;
}

/* A placeholder is its batch, in the generation, and its number within that batch. It can end up in a
 * component, so it must not depend on lanes; and it is offset by the tick and the system, so that a stale one
 * stays dead. */
static uint32_t first_generation(const routine *routine)
{
    return (uint32_t)(keel_hash_text(routine->game->tick, routine->name) >> 33) | 1;
}

keel_entity keel_call_reserve(keel_call *call)
{
    const routine *routine = call->routine;
    if (UNLIKELY(!routine->reserves))
        return keel_call_fail(
            call, KEEL_ERROR_ACCESS,
            "cannot reserve an entity without `commands`, or another parameter that appends "
            "to KEEL_ENTITY_HANDLES");
    if (!routine->batch_query)
        return keel_entity_reserve(routine->game->world);

    const keel_allocator *allocator = &routine->game->allocator;
    if (!array_reserve(allocator, &call->spans, 1) || !array_reserve(allocator, &call->handles, 1))
        return keel_call_fail(call, KEEL_ERROR_MEMORY, "out of memory reserving an entity");
    if (!call->spans.count)
        call->first_generation = first_generation(routine);
    if (!call->spans.count || call->spans.items[call->spans.count - 1].batch != call->batch_index)
        array_append(&call->spans, ((placeholder_span){call->batch_index, call->handles.count}));

    size_t number = call->handles.count - call->spans.items[call->spans.count - 1].first;
    array_append(&call->handles, KEEL_NULL_ENTITY);
    return (keel_entity)(call->first_generation + call->batch_index) << 32 | PLACEHOLDER_BIT | number;
}

bool keel_call_has_placeholders(const keel_call *call)
{
    return call->handles.count > 0;
}

keel_entity keel_call_resolve(const keel_call *call, keel_entity entity)
{
    if (!(keel_index(entity) & PLACEHOLDER_BIT) || !call->spans.count)
        return entity;

    size_t batch = (uint32_t)(keel_generation(entity) - call->first_generation);
    size_t low = 0;
    for (size_t high = call->spans.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(call->spans.items[middle].batch <= batch ? &low : &high) = middle;
    }
    const placeholder_span *span = &call->spans.items[low];
    size_t end = low + 1 < call->spans.count ? span[1].first : call->handles.count;
    size_t number = keel_index(entity) & ~PLACEHOLDER_BIT;
    return span->batch == batch && number < end - span->first ? call->handles.items[span->first + number]
                                                              : entity;
}

static inline void begin(const routine *routine, size_t lanes)
{
    ARRAY_EACH(hook, routine->hooks)
        if (hook->kind->begin && hook->lane < lanes)
            hook->kind->begin(hook->argument);
}

static inline void end(const routine *routine, size_t lanes)
{
    ARRAY_EACH(hook, routine->hooks)
        if (hook->kind->end && hook->lane < lanes)
            hook->kind->end(hook->argument);
}

static void end_batches(const routine *routine, size_t lanes)
{
    bool ok = true;
    for (size_t lane = 0; lane < lanes; lane++) {
        ARRAY_EACH(handle, routine->lanes[lane]->handles) {
            *handle = ok ? keel_entity_reserve(routine->game->world) : KEEL_NULL_ENTITY;
            ok = *handle != KEEL_NULL_ENTITY;
        }
    }
    end(routine, lanes);
    for (size_t lane = 0; lane < lanes; lane++)
        routine->lanes[lane]->handles.count = routine->lanes[lane]->spans.count = 0;
}

void kg_call_run_batch(void *context)
{
    keel_call *call = context;
    call->batch_index++;
    call->run(call, call->arguments);
}

static inline void run_in_order(routine *routine)
{
    keel_call *call = routine->lanes[0];
    begin(routine, 1);
    call->batch_index = SIZE_MAX;
    keel_query_each(routine->batch_query, call->batch, kg_call_run_batch, call);
    routine->was_one_batch = call->batch_index + 1 <= 1;
    if (routine->hooks.count || routine->reserves)
        end_batches(routine, 1);
}

typedef struct sharing {
    const routine *routine;
    size_t lanes;
} sharing;

/* Lanes get equal shares of the rows, rounded to whole batches. */
static size_t first_batch_of(const sharing *sharing, size_t lane)
{
    const keel_batch_list *list = sharing->routine->batch_list;
    size_t high = keel_batch_list_count(list);
    if (sharing->lanes >= high || lane == sharing->lanes)
        return lane < high && lane < sharing->lanes ? lane : high;

    uint64_t first_row = (uint64_t)keel_batch_list_rows_before(list, high) * lane / sharing->lanes;
    size_t low = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (keel_batch_list_rows_before(list, middle) < first_row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void run_lanes(size_t first, size_t past, void *context)
{
    const sharing *sharing = context;
    const routine *routine = sharing->routine;
    for (size_t lane = first; lane < past; lane++) {
        keel_call *call = routine->lanes[lane];
        size_t stop = first_batch_of(sharing, lane + 1);
        for (call->batch_index = first_batch_of(sharing, lane); call->batch_index < stop;
             call->batch_index++) {
            keel_batch_list_get(routine->batch_list, call->batch_index, call->batch);
            routine->function->run(call, call->arguments);
        }
    }
}

__attribute__((noinline)) static void run_in_parallel(routine *routine)
{
    if (!keel_batch_list_open(routine->batch_list))
        return;
    size_t batches = keel_batch_list_count(routine->batch_list);
    routine->was_one_batch = batches <= 1;
    sharing sharing = {routine, batches < 1                     ? 1
                                : batches < routine->lane_count ? batches
                                                                : routine->lane_count};

    begin(routine, sharing.lanes);
    if (sharing.lanes == 1)
        run_lanes(0, 1, &sharing);
    else
        keel_executor_parallel_for(
            routine->game->executor,
            &(keel_parallel_desc){
                .count = sharing.lanes, .run = run_lanes, .context = &sharing, .history = &routine->history});
    keel_batch_list_close(routine->batch_list);
    end_batches(routine, sharing.lanes);
}

bool kg_routine_run(routine *routine)
{
    if (routine->batch_query) {
        if (routine->batch_list && !routine->was_one_batch)
            run_in_parallel(routine);
        else
            run_in_order(routine);
        return true;
    }
    begin(routine, 1);
    bool result = routine->function->run(routine->lanes[0], routine->lanes[0]->arguments);
    end(routine, 1);
    return result;
}
