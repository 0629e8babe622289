/* Running a routine: once, batch by batch, or in lanes. */
#include "system.h"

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
        call_enter(call);
        for (call->batch_index = first_batch_of(sharing, lane); call->batch_index < stop;
             call->batch_index++) {
            keel_batch_list_get(routine->batch_list, call->batch_index, call->batch);
            routine->function->run(call, call->arguments);
        }
        call_leave(call);
    }
}

__attribute__((noinline)) static void run_in_parallel(routine *routine)
{
    if (!keel_batch_list_open(routine->batch_list, NULL))
        return;
    size_t batches = keel_batch_list_count(routine->batch_list);
    routine->was_one_batch = batches <= 1;
    sharing sharing = {routine, batches < 1                     ? 1
                                : batches < routine->lane_count ? batches
                                                                : routine->lane_count};

    begin(routine, sharing.lanes);
    call_leave(routine->lanes[0]);
    if (sharing.lanes == 1)
        run_lanes(0, 1, &sharing);
    else
        keel_executor_parallel_for(
            routine->game->executor,
            &(keel_parallel_desc){
                .count = sharing.lanes, .run = run_lanes, .context = &sharing, .history = &routine->history});
    keel_batch_list_close(routine->batch_list);

    /* Errors from here on follow those of every batch. */
    keel_call *last = routine->lanes[sharing.lanes - 1];
    call_enter(last);
    end_batches(routine, sharing.lanes);
    call_leave(last);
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
