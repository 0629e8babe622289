/* The routes under api/, and the checks of a request that need no game. */
#include "inspector.h"

#include <microhttpd.h>

#define FIELD " entity component state path "
#define PAGED " offset limit "

static const route routes[] = {
    {"GET", "status", ki_get_status, "", 0},
    {"GET", "hash", ki_get_hash, "", 0},
    {"GET", "entities", ki_get_entities, " search with without parent" PAGED, 0},
    {"GET", "entity", ki_get_entity, " entity tick items ", 0},
    {"GET", "components", ki_get_components, "", 0},
    {"GET", "data", ki_get_data, " role items ", 0},
    {"GET", "tables", ki_get_tables, PAGED, 0},
    {"GET", "timers", ki_get_timers, PAGED, 0},
    {"GET", "events", ki_get_events, "", 0},
    {"GET", "systems", ki_get_systems, "", 0},
    {"GET", "timings", ki_get_timings, " since ", 0},
    {"GET", "trace", ki_get_trace, "", 0},
    {"GET", "changes", ki_get_changes, " from to component change" PAGED, 0},
    {"GET", "plot", ki_get_plot, FIELD, 0},
    {"GET", "save", ki_get_save, "", 0},
    {"POST", "pause", ki_post_pause, "", 0},
    {"POST", "resume", ki_post_resume, "", 0},
    {"POST", "step", ki_post_step, "", 0},
    {"POST", "seek", ki_post_seek, " tick ", 0},
    {"PUT", "history", ki_put_history, "", ROUTE_HAS_BODY},
    {"PUT", "field", ki_put_field, " at" FIELD, ROUTE_EDITS | ROUTE_HAS_BODY},
    {"POST", "item", ki_post_item, " at" FIELD, ROUTE_EDITS},
    {"DELETE", "item", ki_delete_item, " at index" FIELD, ROUTE_EDITS},
    {"PUT", "component", ki_put_component, " at entity component ", ROUTE_EDITS},
    {"DELETE", "component", ki_delete_component, " at entity component ", ROUTE_EDITS},
    {"PUT", "enabled", ki_put_enabled, " at entity component system ", ROUTE_EDITS | ROUTE_HAS_BODY},
};

static bool takes(const route *route, const char *name)
{
    size_t length = strlen(name);
    for (const char *word = route->parameters; *word && word[1]; word += strcspn(word + 1, " ") + 1)
        if (strcspn(word + 1, " ") == length && strncmp(word + 1, name, length) == 0)
            return true;
    return false;
}

static bool add_parameter(request *request, parameter given)
{
    const route *route = request->route;
    if (!takes(route, given.name))
        return REFUSE(request, BAD, "%s %s has no parameter '%.100s'; it takes:%s", route->method,
                      route->name, given.name, *route->parameters ? route->parameters : " none");
    if (ki_parameter(request, given.name) && !same_text(given.name, "with") &&
        !same_text(given.name, "without"))
        return REFUSE(request, BAD, "the parameter '%s' is given twice", given.name);
    if (request->parameter_count == MOST_PARAMETERS)
        return REFUSE(request, BAD, "there are more than %d parameters", MOST_PARAMETERS);
    request->parameters[request->parameter_count++] = given;
    return true;
}

static enum MHD_Result take_parameter(void *request, enum MHD_ValueKind kind, const char *name,
                                      size_t name_size, const char *value, size_t value_size)
{
    (void)kind;
    value = value ? value : "";
    bool taken = strlen(name) == name_size && strlen(value) == value_size
                     ? add_parameter(request, (parameter){name, value})
                     : REFUSE(request, BAD, "a parameter holds a zero byte");
    return taken ? MHD_YES : MHD_NO;
}

static const route *find_route(request *request, const char *method, const char *name)
{
    char allowed[sizeof request->allowed] = "";
    for (const route *route = routes; route < routes + (sizeof routes / sizeof *routes); route++) {
        if (!same_text(route->name, name))
            continue;
        if (same_text(route->method, method))
            return route;
        size_t length = strlen(allowed);
        snprintf(allowed + length, sizeof allowed - length, "%s%s", length ? ", " : "", route->method);
    }
    if (*allowed)
        ki_refuse(request, STATUS_WRONG_METHOD, "the route %s takes %s, not %.20s", name, allowed, method);
    else
        ki_refuse(request, STATUS_NOT_FOUND, "there is no route '%.100s'", name);
    memcpy(request->allowed, allowed, sizeof allowed);
    return NULL;
}

bool ki_route(request *request, const char *method, const char *name)
{
    request->route = find_route(request, method, name);
    if (!request->route)
        return false;
    if (request->body.size && !(request->route->flags & ROUTE_HAS_BODY))
        return REFUSE(request, BAD, "%s %s takes no body; give its parameters in the address", method, name);
    MHD_get_connection_values_n(request->connection, MHD_GET_ARGUMENT_KIND, take_parameter, request);
    return request->status == STATUS_OK;
}
