/* Handles for spawns. A batch may be one of many that run at once, so it gets placeholders, and the real
 * handles are reserved afterwards, in batch order. */
#include "routine.h"

/* No real handle has this bit in its index. */
#define PLACEHOLDER_BIT 0x80000000u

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
