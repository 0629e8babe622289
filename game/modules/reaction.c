/* Observers and reactive systems. Each is added as an ordinary system that has the parameters of the user's
 * functions, and calls those with the arguments that it is given. */
#include <keel/game.h>
#include <keel/modules/reaction.h>

#include <string.h>

#define OBSERVERS "keel.observers"
#define SUBJECT UINT8_MAX

enum {
    EVERY_NOTICE = KEEL_NOTICE_ADDED | KEEL_NOTICE_SET | KEEL_NOTICE_REMOVING | KEEL_NOTICE_DESPAWNING,
    EVERY_CHANGE = KEEL_GAINED | KEEL_CHANGED | KEEL_LOST,
};

/* One of the user's functions. */
typedef struct step {
    const keel_function *function;
    /* For each parameter, the index of the system's own; or SUBJECT, for the notice or change. */
    uint8_t sources[KEEL_MAX_PARAMETERS];
} step;

typedef struct reaction {
    /* The first is a "keel.reaction", whose argument is this struct. A reactive system's watch is next. */
    keel_parameter parameters[KEEL_MAX_PARAMETERS];
    keel_function system;
    step body;
    step cleanup;
    const keel_type *component;
    uint32_t on;

    keel_call *call; /* these three are an observer's */
    keel_listener *listener;
    const keel_notice *notice;
} reaction;

static void run_step(const step *step, keel_call *call, void *const *arguments, const void *subject)
{
    void *own[KEEL_MAX_PARAMETERS];
    for (size_t index = 0; index < step->function->parameter_count; index++)
        own[index] = step->sources[index] == SUBJECT ? (void *)subject : arguments[step->sources[index]];
    step->function->run(call, own);
}

/* ---- Running ---- */

static bool run_observer(keel_call *call, void *const *arguments)
{
    const reaction *observer = arguments[0];
    if (!observer->notice)
        return keel_call_fail(call, KEEL_ERROR_LIFECYCLE,
                              "an observer runs only for a change; its stage cannot be run");
    run_step(&observer->body, call, arguments, observer->notice);
    return true;
}

static void hear(const keel_notice *notice, void *context)
{
    reaction *observer = context;
    if (keel_has(notice->world, notice->entity, keel_hidden) &&
        keel_type_key(observer->component) != keel_type_key(KEEL_TYPE(keel_hidden)))
        return;
    observer->notice = notice;
    keel_call_run(observer->call);
    observer->notice = NULL;
}

static void react(const reaction *reaction, keel_call *call, void *const *arguments, keel_change_kind kind,
                  const keel_entity *entities, size_t count)
{
    bool runs = reaction->on & kind;
    bool cleans = reaction->cleanup.function && (kind == KEEL_LOST || (kind == KEEL_CHANGED && runs));
    for (size_t index = 0; (runs || cleans) && index < count; index++) {
        const keel_change change = {kind, entities[index]};
        if (cleans)
            run_step(&reaction->cleanup, call, arguments, &change);
        if (runs)
            run_step(&reaction->body, call, arguments, &change);
    }
}

static bool run_reactive(keel_call *call, void *const *arguments)
{
    keel_changes changes;
    if (!keel_watch_poll(arguments[1], &changes))
        return false;
    react(arguments[0], call, arguments, KEEL_LOST, changes.lost, changes.lost_count);
    react(arguments[0], call, arguments, KEEL_GAINED, changes.gained, changes.gained_count);
    react(arguments[0], call, arguments, KEEL_CHANGED, changes.changed, changes.changed_count);
    return true;
}

/* ---- Binding ---- */

/* Systems are bound in the order added, which thus becomes the order of the listeners. */
static bool bind_reaction(keel_binding *binding, const keel_parameter *parameter, void *service,
                          void **argument)
{
    (void)service;
    reaction *self = *argument = (void *)parameter;
    if (self->system.run != run_observer)
        return true;
    self->call = keel_binding_call(binding);
    self->listener = keel_listener_create(
        keel_game_world(keel_call_game(self->call)),
        &(keel_listener_desc){.component = self->component, .on = self->on, .notice = hear, .context = self});
    return self->listener;
}

static void stop_listening(void *argument)
{
    keel_listener_destroy(((reaction *)argument)->listener);
}

static bool refuse_subject(keel_binding *binding, const keel_parameter *parameter, void *service,
                           void **argument)
{
    (void)service;
    (void)argument;
    return keel_binding_fail(
        binding, KEEL_ERROR_ACCESS, "only a function added with %s can have a `%s`",
        strcmp(parameter->kind, "notice") == 0 ? "keel_add_observer" : "keel_add_reactive", parameter->kind);
}

static const keel_parameter_kind kinds[] = {
    {.name = "keel.reaction", .bind = bind_reaction, .dispose = stop_listening},
    {.name = "notice", .bind = refuse_subject},
    {.name = "change", .bind = refuse_subject},
};

static void install(keel_builder *builder)
{
    keel_add_stage(builder, OBSERVERS, .on_demand = true);
    for (size_t index = 0; index < sizeof kinds / sizeof kinds[0]; index++)
        keel_builder_add_parameter_kind(builder, &kinds[index]);
}

/* ---- Adding ---- */

static bool same_text(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

/* A system has one `commands`, whatever each function calls it. */
static bool is_shared(const keel_parameter *a, const keel_parameter *b)
{
    return same_text(a->kind, b->kind) && (same_text(a->name, b->name) || same_text(a->kind, "commands")) &&
           keel_type_key(a->type) == keel_type_key(b->type) && a->query == b->query &&
           same_text(a->text, b->text);
}

static bool is_among(const char *kind, const char *const *kinds)
{
    while (*kinds && !same_text(kind, *kinds))
        kinds++;
    return *kinds;
}

static bool writes_rows(const keel_query_type *query)
{
    for (uint32_t index = 0; query && query->terms && index < query->term_count; index++)
        if (query->terms[index].kind == KEEL_TERM_WRITE ||
            query->terms[index].kind == KEEL_TERM_OPTIONAL_WRITE)
            return true;
    return false;
}

/* Sections and watches are known by their parameter's name, so two of a kind cannot have the same. */
static bool clashes(const keel_parameter *a, const keel_parameter *b)
{
    return (same_text(a->kind, "local") || same_text(a->kind, "watch")) && same_text(a->kind, b->kind) &&
           same_text(a->name, b->name);
}

/* What a sort of reaction is called, and may be given. */
typedef struct sort {
    const char *name;
    const char *subject;
    const char *const *refused;
    const char *advice;
} sort;

static bool add_step(keel_builder *builder, reaction *reaction, step *step, const keel_function *function,
                     const sort *sort)
{
    if (!function || !function->name || !function->run || function->role != KEEL_FUNCTION_SYSTEM ||
        (function->parameter_count && !function->parameters))
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT, "%s needs a function from KEEL_SYSTEM",
                                 sort->name);
    step->function = function;

    size_t earlier = reaction->system.parameter_count;
    for (size_t index = 0; index < function->parameter_count; index++) {
        const keel_parameter *parameter = &function->parameters[index];
        if (is_among(parameter->kind, sort->refused))
            return keel_builder_fail(builder, KEEL_ERROR_ACCESS, "%s cannot be %s, since it has a `%s`; %s",
                                     function->name, sort->name, parameter->kind, sort->advice);
        size_t source = 0;
        for (; source < earlier && !is_shared(&reaction->parameters[source], parameter); source++)
            if (clashes(&reaction->parameters[source], parameter))
                return keel_builder_fail(
                    builder, KEEL_ERROR_DUPLICATE,
                    "the %s `%s` of %s has another type in the reactive system; rename it", parameter->kind,
                    parameter->name, function->name);
        source = source < earlier ? source : reaction->system.parameter_count;
        if (source == KEEL_MAX_PARAMETERS || index == KEEL_MAX_PARAMETERS)
            return keel_builder_fail(builder, KEEL_ERROR_LIMIT,
                                     "%s has too many parameters: %s can have %d in all", function->name,
                                     sort->name, KEEL_MAX_PARAMETERS - 2);

        step->sources[index] = same_text(parameter->kind, sort->subject) ? SUBJECT : (uint8_t)source;
        if (step->sources[index] == reaction->system.parameter_count)
            reaction->parameters[reaction->system.parameter_count++] = *parameter;
    }
    return true;
}

static reaction *new_reaction(keel_builder *builder, const keel_type *component, uint32_t on)
{
    static const keel_module module = {.name = "keel.reaction", .install = install};
    reaction *fresh = keel_add_module(builder, module) ? keel_builder_allocate(builder, sizeof *fresh) : NULL;
    if (!fresh)
        return NULL;
    fresh->parameters[0] = (keel_parameter){.kind = kinds[0].name, .name = "reaction"};
    fresh->system =
        (keel_function){.role = KEEL_FUNCTION_SYSTEM, .parameters = fresh->parameters, .parameter_count = 1};
    fresh->component = component ? keel_builder_type(builder, component) : NULL;
    fresh->on = on;
    return component && !fresh->component ? NULL : fresh;
}

bool keel_builder_add_observer(keel_builder *builder, const keel_function *function,
                               const keel_observer_desc *desc)
{
    static const char *const refused[] = {"batch", "world", "game", "lookup_write", "watch", NULL};
    static const sort sort = {
        "an observer", "notice", refused,
        "it runs for one entity while the world is read-only, so use a `lookup` and `commands`"};
    desc = desc ? desc : &(const keel_observer_desc){0};
    reaction *observer = new_reaction(builder, desc->component, desc->on);
    if (!observer || !add_step(builder, observer, &observer->body, function, &sort))
        return false;
    for (size_t index = 0; index < function->parameter_count; index++)
        if (writes_rows(function->parameters[index].query))
            return keel_builder_fail(builder, KEEL_ERROR_ACCESS,
                                     "%s cannot be an observer, since its query `%s` writes; %s",
                                     function->name, function->parameters[index].name, sort.advice);
    if (!desc->on || (desc->on & ~(uint32_t)EVERY_NOTICE))
        return keel_builder_fail(
            builder, KEEL_ERROR_ARGUMENT,
            "the observer %s needs `on`: KEEL_NOTICE_ADDED, _SET, _REMOVING or _DESPAWNING", function->name);
    if (desc->system.after || desc->system.before)
        return keel_builder_fail(
            builder, KEEL_ERROR_ARGUMENT,
            "the observer %s cannot have `after` or `before`: observers run in the order added",
            function->name);

    observer->system.name = function->name;
    observer->system.run = run_observer;
    return keel_builder_add_system(builder, OBSERVERS, &observer->system, &desc->system);
}

bool keel_builder_add_reactive(keel_builder *builder, const char *stage, const keel_function *function,
                               const keel_reactive_desc *desc)
{
    static const char *const refused[] = {"batch", NULL};
    static const sort sort = {"a reactive system", "change", refused,
                              "it runs for one entity, so use a `lookup`"};
    desc = desc ? desc : &(const keel_reactive_desc){0};
    reaction *reactive =
        new_reaction(builder, desc->component, desc->on ? desc->on : KEEL_GAINED | KEEL_CHANGED);
    if (!reactive)
        return false;
    reactive->parameters[reactive->system.parameter_count++] =
        (keel_parameter){.kind = "watch", .name = "reaction", .type = reactive->component};
    if (!add_step(builder, reactive, &reactive->body, function, &sort) ||
        (desc->cleanup && !add_step(builder, reactive, &reactive->cleanup, desc->cleanup, &sort)))
        return false;
    if (!desc->component || (desc->on & ~(uint32_t)EVERY_CHANGE))
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT,
                                 "the reactive system %s needs a `component`, and in `on` only KEEL_GAINED, "
                                 "KEEL_CHANGED and KEEL_LOST",
                                 function->name);

    reactive->system.name = function->name;
    reactive->system.run = run_reactive;
    return keel_builder_add_system(builder, stage, &reactive->system, &desc->system);
}
