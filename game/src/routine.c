/* Binding a function's parameters, and deciding whether its batches may run in parallel. */
#include "service.h"

/* More lanes than threads, so that one slow stretch of batches does not leave the other threads idle. */
enum {
    LANES_PER_THREAD = 8,
    MAX_LANES = 128
};

bool kg_function_check(keel_game *game, const keel_function *function, keel_function_role role,
                       const char *use)
{
    static const char *const macros[] = {"KEEL_SYSTEM", "KEEL_CONDITION", "KEEL_SERVICE_INIT"};
    if (!function || !function->name || !function->run ||
        (function->parameter_count && !function->parameters))
        return FAIL(game, ARGUMENT, "%s needs a function with a name, a body and its parameters", use);
    if (function->role != role)
        return FAIL(game, TYPE, "%s cannot be %s: declare it with %s", function->name, use, macros[role]);
    if (function->parameter_count > KEEL_MAX_PARAMETERS)
        return FAIL(game, LIMIT, "%s has %zu parameters, and the limit is %d", function->name,
                    function->parameter_count, KEEL_MAX_PARAMETERS);
    for (size_t index = 0; index < function->parameter_count; index++)
        if (!function->parameters[index].kind || !function->parameters[index].name)
            return FAIL(game, ARGUMENT, "parameter %zu of %s has no kind or no name", index + 1,
                        function->name);
    return true;
}

bool keel_binding_fail(keel_binding *binding, keel_error_code code, const char *format, ...)
{
    char prefix[MESSAGE_CAPACITY / 4];
    snprintf(prefix, sizeof prefix, "parameter %s: ", binding->parameter->name);
    va_list arguments;
    va_start(arguments, format);
    kg_report_list(&(keel_error_handler){kg_report_for_call, keel_binding_call(binding)}, code, prefix,
                   format, arguments);
    va_end(arguments);
    return false;
}

keel_call *keel_binding_call(const keel_binding *binding)
{
    return binding->routine->lanes[binding->lane];
}

void *keel_binding_allocate(keel_binding *binding, size_t size, size_t alignment)
{
    if (!alignment || (alignment & (alignment - 1)) || alignment > KEEL_MAX_ALIGNMENT) {
        keel_binding_fail(binding, KEEL_ERROR_ARGUMENT, "the alignment %zu is not a power of two up to %d",
                          alignment, KEEL_MAX_ALIGNMENT);
        return NULL;
    }
    /* What one lane writes should not share a cache line with another's. */
    if (binding->routine->batch_query && binding->routine->game->threaded && alignment < CACHE_LINE)
        alignment = CACHE_LINE;
    return kg_allocate(binding->routine->game, align_up(size, alignment), alignment);
}

bool kg_binding_claim(keel_binding *binding, claim claim)
{
    routine *routine = binding->routine;
    if (claim.mode != KEEL_ACCESS_READ && routine->function->role == KEEL_FUNCTION_CONDITION)
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "its condition %s writes %s, and a condition may only read",
                                 routine->function->name, claim.name);
    if (claim.mode != KEEL_ACCESS_READ && claim.simulation && routine->renders)
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "it writes %s, and RENDER cannot write simulation state", claim.name);

    if (!RESERVE(routine->game, &routine->claims))
        return false;
    array_append(&routine->claims, claim);
    return true;
}

bool kg_binding_access(keel_binding *binding, keel_access_mode mode, const char *what, const char *name,
                       claim traits)
{
    if (binding->lane > 0)
        return true;
    if (mode == KEEL_ACCESS_PRIVATE) {
        binding->routine->in_order = true;
        return true;
    }
    if (!what)
        return keel_binding_fail(binding, KEEL_ERROR_ARGUMENT, "its kind declares access to NULL");

    traits.mode = mode;
    traits.name = kg_text(binding->routine->game, "%s%s%s", what, name ? " " : "", name ? name : "");
    traits.key = keel_hash_text(0, traits.name);
    binding->routine->reserves |= mode != KEEL_ACCESS_READ && !name && strcmp(what, KEEL_ENTITY_HANDLES) == 0;
    return traits.name && kg_binding_claim(binding, traits);
}

bool keel_binding_access(keel_binding *binding, keel_access_mode mode, const char *what, const char *name)
{
    return kg_binding_access(
        binding, mode, what, name,
        (claim){.simulation = true, .component = what && strcmp(what, KEEL_COMPONENT_ACCESS) == 0});
}

static bool bind_parameter(routine *routine, size_t lane, size_t index)
{
    keel_game *game = routine->game;
    const keel_parameter *parameter = &routine->function->parameters[index];
    keel_binding binding = {routine, parameter, lane};
    void **argument = &routine->lanes[lane]->arguments[index];

    const keel_parameter_kind *kind = kg_kind_find(game, parameter->kind);
    if (!kind)
        return keel_binding_fail(&binding, KEEL_ERROR_NOT_FOUND, "no module provides `%s` parameters; %s",
                                 parameter->kind, kg_advice_for_kind(parameter->kind));
    if (routine->service && !kind->injectable)
        return keel_binding_fail(&binding, KEEL_ERROR_ACCESS,
                                 "a service cannot be injected with `%s`; have its callers pass that in",
                                 kind->name);
    if (lane > 0 && !kind->per_lane) {
        *argument = routine->lanes[0]->arguments[index];
        return true;
    }

    const service *provider = kind->service ? kg_service_require(&binding, kind->service) : NULL;
    bool hooked = kind->begin || kind->end || kind->dispose;
    if ((kind->service && !provider) || (hooked && !RESERVE(game, &routine->hooks)))
        return false;

    bool failed_before = game->failed;
    game->failed = false;
    bool bound = kind->bind(&binding, parameter, provider ? provider->instance : NULL, argument);
    if (!bound && !game->failed)
        keel_binding_fail(&binding, KEEL_ERROR_CALLBACK, "its kind, %s, refused it", kind->name);
    game->failed |= failed_before;
    if (bound && hooked)
        array_append(&routine->hooks, ((hook){kind, *argument, lane}));
    return bound;
}

static bool add_lane(routine *routine)
{
    size_t count = routine->function->parameter_count;
    keel_call *call =
        kg_allocate(routine->game, align_up(sizeof *call + count * sizeof(void *), CACHE_LINE), CACHE_LINE);
    if (!call)
        return false;
    call->routine = routine;
    call->run = routine->function->run;
    call->arguments = (void **)(call + 1);
    routine->lanes[routine->lane_count++] = call;

    bool ok = true;
    for (size_t index = 0; index < count; index++)
        ok &= bind_parameter(routine, routine->lane_count - 1, index);
    return ok;
}

static bool batches_interfere(const routine *routine)
{
    ARRAY_EACH(claim, routine->claims) {
        if (claim->mode != KEEL_ACCESS_WRITE)
            continue;
        if (!claim->by_batch || routine->reads_world)
            return true;
        ARRAY_EACH(other, routine->claims)
            if (!other->by_batch && other->key == claim->key)
                return true;
    }
    return false;
}

bool kg_routine_bind(routine *routine)
{
    keel_game *game = routine->game;
    routine->lanes = kg_allocate(game, sizeof(keel_call *), WORD_ALIGNMENT);
    if (!routine->lanes || !add_lane(routine))
        return false;
    if (!routine->batch_query || !game->threaded || routine->in_order || routine->exclusive ||
        routine->renders || batches_interfere(routine))
        return true;

    size_t count = (size_t)LANES_PER_THREAD * keel_executor_threads(game->executor);
    count = count < MAX_LANES ? count : MAX_LANES;
    keel_call **lanes = kg_allocate(game, count * sizeof(keel_call *), WORD_ALIGNMENT);
    routine->batch_list = lanes ? keel_batch_list_create(routine->batch_query) : NULL;
    if (!routine->batch_list)
        return false;
    lanes[0] = routine->lanes[0];
    routine->lanes = lanes;

    bool ok = true;
    while (ok && routine->lane_count < count)
        ok = add_lane(routine);
    return ok;
}

void kg_routine_release(routine *routine)
{
    if (!routine->game)
        return;
    const keel_allocator *allocator = &routine->game->allocator;
    ARRAY_EACH(hook, routine->hooks)
        if (hook->kind->dispose)
            hook->kind->dispose(hook->argument);
    ARRAY_EACH(local, routine->locals)
        keel_value_destroy(local->type, local->value);
    for (size_t lane = 0; lane < routine->lane_count; lane++) {
        buffer_release(allocator, &routine->lanes[lane]->log.entries);
        array_release(allocator, &routine->lanes[lane]->spans);
        array_release(allocator, &routine->lanes[lane]->handles);
    }
    keel_batch_list_destroy(routine->batch_list);
    array_release(allocator, &routine->hooks);
    array_release(allocator, &routine->claims);
    array_release(allocator, &routine->locals);
}
