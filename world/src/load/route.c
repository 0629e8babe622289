/* Matching the file's types to the program's by name, and reporting what would not fit. */
#include "load/load.h"
#include "snapshot/snapshot.h"
#include "type/list.h"

/* What follows "<scope>.", or NULL. */
static const char *within(const char *scope, const char *name)
{
    if (!scope)
        return name;
    size_t length = strlen(scope);
    return strncmp(name, scope, length) == 0 && name[length] == '.' ? name + length + 1 : NULL;
}

const char *kw_load_renamed(const loader *loader, const char *scope, const char *name)
{
    for (size_t index = 0; index < loader->desc->rename_count; index++) {
        const keel_rename *rename = &loader->desc->renames[index];
        const char *from = within(scope, rename->from);
        if (from && strcmp(from, name) == 0)
            return within(scope, rename->to) ? within(scope, rename->to) : rename->to;
    }
    return name;
}

route_name kw_route_name(const route *route)
{
    route_name name = route->outer ? kw_route_name(route->outer) : (route_name){""};
    size_t length = strlen(name.text);
    snprintf(name.text + length, sizeof name.text - length, "%s%s", route->outer ? "." : "",
             route->to.type ? route->to.name : route->from.name);
    return name;
}

/* ---- Fields ---- */

typedef struct field_summary {
    char text[128];
} field_summary;

static field_summary summarise(const keel_field *field)
{
    field_summary summary;
    const char *name = type_is_blob(field->type) ? "saved by hooks" : field->type->name;
    if (field->count > 1)
        snprintf(summary.text, sizeof summary.text, "%s[%u]", name, (unsigned)field->count);
    else
        snprintf(summary.text, sizeof summary.text, "%s", name);
    return summary;
}

static void report_change(loader *loader, const route *route, const char *consequence)
{
    if (!route->migrated)
        kw_load_lose(
            loader, KEEL_ERROR_TYPE, "%s is %s in the file and %s in the program, %s; declare a migration",
            kw_route_name(route).text, summarise(&route->from).text, summarise(&route->to).text, consequence);
}

static const keel_enumerator *find_enumerator(const keel_type *type, const char *name)
{
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        if (strcmp(type->enumerators[index].name, name) == 0)
            return &type->enumerators[index];
    return NULL;
}

/* An enumerator that has gone is a loss only once a value turns out to use it. */
static void match_enumerators(loader *loader, route *route)
{
    const keel_type *from = route->from.type;
    const keel_type *to = route->to.type;
    route->renamed = kw_load_allocate(loader, from->enumerator_count, sizeof(keel_enumerator *));
    route->keeps_numbers = true;
    for (uint32_t index = 0; route->renamed && index < from->enumerator_count; index++) {
        const keel_enumerator *old = &from->enumerators[index];
        const char *name = kw_load_renamed(loader, to->name, old->name);
        const keel_enumerator *found =
            find_enumerator(to, name != old->name && !find_enumerator(from, name) ? name : old->name);
        route->renamed[index] = found;
        route->keeps_numbers &= found && found->value == old->value;
    }
}

static void match_field(loader *loader, route *route);

static bool is_taken(const route *members, uint32_t count, const keel_field *field)
{
    for (uint32_t index = 0; index < count; index++)
        if (members[index].to.name == field->name)
            return true;
    return false;
}

static void match_members(loader *loader, route *outer)
{
    const keel_type *from = outer->from.type;
    const keel_type *to = outer->to.type;
    outer->members = kw_load_allocate(loader, from->field_count, sizeof(route));
    for (uint32_t index = 0; !loader->failed && index < from->field_count; index++) {
        route *member = &outer->members[index];
        *member = (route){.from = from->fields[index], .migrated = outer->migrated, .outer = outer};
        const char *name = kw_load_renamed(loader, to->name, member->from.name);
        const keel_field *field =
            keel_type_find_field(to, keel_type_find_field(from, name) ? member->from.name : name);

        if (field && is_taken(outer->members, index, field)) {
            kw_load_fail(loader, KEEL_ERROR_DUPLICATE, "two of its fields are renamed to %s.%s", to->name,
                         name);
        } else if (field && !field_is_transient(field)) {
            member->to = *field;
            match_field(loader, member);
        } else if (!outer->migrated) {
            kw_load_lose(loader, KEEL_ERROR_NOT_FOUND,
                         "it has the field %s, which %s; declare a rename or a migration",
                         kw_route_name(member).text, field ? "is now transient" : "the program lacks");
        }
    }
}

static void match_items(loader *loader, route *list)
{
    list->members = kw_load_allocate(loader, 1, sizeof(route));
    if (!list->members)
        return;
    *list->members = (route){.from = item_field(list->from.type),
                             .to = item_field(list->to.type),
                             .migrated = list->migrated,
                             .outer = list};
    match_field(loader, list->members);
    list->carries = list->members->carries;
}

static const keel_migration *find_migration(const loader *loader, const keel_type *type)
{
    for (size_t index = 0; index < loader->desc->migration_count; index++)
        if (strcmp(loader->desc->migrations[index].type, type->name) == 0)
            return &loader->desc->migrations[index];
    return NULL;
}

static void match_field(loader *loader, route *route)
{
    const keel_type *from = route->from.type;
    const keel_type *to = route->to.type;
    bool structs = from->kind == KEEL_KIND_STRUCT && to->kind == KEEL_KIND_STRUCT;
    route->identical = kw_same_saved_shape(from, to);
    route->migration = !route->identical && (structs || !route->outer) ? find_migration(loader, to) : NULL;
    route->migrated |= route->migration != NULL;
    if (type_is_tag(from) || (type_is_blob(from) && type_is_blob(to)))
        return;

    route->carries = from->kind == KEEL_KIND_TEXT && to->kind == KEEL_KIND_STRING;
    if (route->carries)
        return;

    route->carries = !type_is_blob(from) && !type_is_blob(to) &&
                     (from->kind == to->kind || kw_kind_widens(from->kind, to->kind));
    if (!route->carries) {
        report_change(loader, route, "which cannot hold all its values");
        return;
    }
    grid old, present;
    kw_route_grids(route, &old, &present);
    if (present.rows < old.rows || present.width < old.width)
        report_change(loader, route, "which is shorter");

    if (structs)
        match_members(loader, route);
    else if (from->kind == KEEL_KIND_LIST)
        match_items(loader, route);
    else if (from->kind == KEEL_KIND_ENUM && !route->identical)
        match_enumerators(loader, route);
}

route *kw_load_route(loader *loader, const keel_type *from, const keel_type *to)
{
    route *fresh = kw_load_allocate(loader, 1, sizeof *fresh);
    if (!fresh)
        return NULL;
    *fresh = (route){.from = whole_field(from), .to = whole_field(to)};
    match_field(loader, fresh);
    return loader->failed ? NULL : fresh;
}

/* ---- Types ---- */

/* Records may hold types that share a name, so one of the very same shape is preferred. */
typedef struct search {
    const char *name;
    const keel_type *saved;
    bool nested; /* look among the types of fields too */
    const keel_type *found;
} search;

static void consider(search *search, const keel_type *type)
{
    if (!type)
        return;
    if (strcmp(type->name, search->name) == 0 &&
        (!search->found ||
         (!kw_same_saved_shape(search->saved, search->found) && kw_same_saved_shape(search->saved, type))))
        search->found = type;
    for (uint32_t index = 0; search->nested && index < type->field_count; index++)
        consider(search, type->fields[index].type);
    if (search->nested)
        consider(search, type->element);
}

static void consider_all(const loader *loader, search *search)
{
    const keel_load_source *source = loader->source;
    for (size_t index = 0; keel_world_component_at(source->world, index); index++)
        consider(search, keel_world_component_at(source->world, index));
    for (size_t index = 0; index < loader->desc->type_count; index++)
        consider(search, loader->desc->types[index]);
    for (size_t index = 0; source->initial && index < source->initial->sections->records.count; index++)
        consider(search, source->initial->sections->records.items[index].type);
    consider(search, keel_type_builtin(search->name));
    consider(search, KEEL_TYPE(keel_hidden));
}

static const keel_type *find_type(const loader *loader, const keel_type *saved, bool as_component)
{
    search search = {kw_load_renamed(loader, NULL, saved->name), saved, false, NULL};
    const keel_type *component = keel_world_find_component(loader->source->world, search.name);
    if (component && as_component)
        return component;
    consider_all(loader, &search);
    search.nested = !search.found && !as_component;
    if (search.nested)
        consider_all(loader, &search);
    return search.found;
}

static const char *how_to_meet(const loader *loader, const char *name, bool as_component)
{
    if (!loader->source->world)
        return "name it in the `types` of keel_load_desc";
    if (within("keel", name))
        return "add the module that declares it";
    if (!as_component && loader->source->initial)
        return "name it in the `types` of keel_load_desc or, for an event, with keel_add_event";
    return "name it with keel_register_component (keel_world_register for a world alone) or in the `types` "
           "of keel_load_desc";
}

route *kw_load_match(loader *loader, saved_type *saved, bool as_component)
{
    if (saved->matched)
        return saved->route;
    saved->matched = true;

    const keel_type *type = find_type(loader, &saved->type, as_component);
    if (!type && loader->desc->unknown == KEEL_UNKNOWN_KEEP) {
        saved->type.name = kw_load_renamed(loader, NULL, saved->name);
        type = &saved->type;
    }
    loader->lacks_types |= !type;
    const char *name = kw_load_renamed(loader, NULL, saved->name);
    if (type)
        saved->route = kw_load_route(loader, &saved->type, type);
    else
        kw_load_lose(loader, KEEL_ERROR_NOT_FOUND,
                     "it has the %s %s, which the program has not met; if that is still in use, %s; if not, "
                     "declare a rename",
                     as_component ? "component" : "type", name, how_to_meet(loader, name, as_component));
    return saved->route;
}
