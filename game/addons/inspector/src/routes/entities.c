/* Listing entities a page at a time, and showing one.
 *
 * A filter by components is decided once for each table, and rows outside the page are counted without being
 * visited, so a page costs the same in a world of any size. Only a search by name visits every entity. */
#include "inspector.h"
#include "values/slot.h"

#include <keel/modules/hierarchy.h>

#include <stdlib.h>

enum {
    MOST_SORTED = 4096 /* this many matches are put in the order of their indices, which holds still */
};

typedef struct filter {
    const keel_world *world;
    window window;
    struct {
        const keel_type *component;
        bool wanted;
    } terms[MOST_PARAMETERS + 1];
    size_t term_count;

    const char *search; /* NULL: everything matches */
    keel_entity handle; /* that the search spells, if any */
    bool by_index;
    uint64_t index;
} filter;

void ki_write_summary(writer *out, const keel_world *world, keel_entity entity)
{
    size_t count = 0;
    const keel_type *const *components = keel_entity_components(world, entity, &count);
    keel_children children = {0};
    keel_get(world, entity, keel_children, &children);
    ki_handle(out, "entity", entity);
    ki_text(out, "name", keel_entity_name(world, entity));
    ki_names(out, "components", components, count);
    ki_unsigned(out, "children", children.count);
}

static void add_term(filter *filter, const keel_type *component, bool wanted)
{
    filter->terms[filter->term_count].component = component;
    filter->terms[filter->term_count++].wanted = wanted;
}

static bool read_filter(request *request, filter *filter)
{
    *filter = (struct filter){.world = keel_game_world(request->game)};
    const keel_type *hidden = keel_world_find_component(filter->world, KEEL_TYPE(keel_hidden)->name);
    bool names_hidden = false;
    for (const parameter *given = request->parameters; given < request->parameters + request->parameter_count;
         given++) {
        if (!same_text(given->name, "with") && !same_text(given->name, "without"))
            continue;
        const keel_type *component = ki_component(request, given->value);
        if (!component)
            return false;
        add_term(filter, component, same_text(given->name, "with"));
        names_hidden |= component == hidden;
    }
    if (hidden && !names_hidden)
        add_term(filter, hidden, false);

    const char *search = ki_parameter(request, "search");
    if (search && *search) {
        filter->search = search;
        parse_handle(search, &filter->handle);
        filter->by_index = scan_decimal(&search, UINT32_MAX, &filter->index) && !*search;
    }
    return ki_window(request, &filter->window);
}

static bool admits_table(const filter *filter, const keel_table_info *table)
{
    for (size_t term = 0; term < filter->term_count; term++) {
        bool has = false;
        for (size_t index = 0; index < table->component_count; index++)
            has |= table->components[index] == filter->terms[term].component;
        if (has != filter->terms[term].wanted)
            return false;
    }
    return true;
}

static bool finds_whole_table(const filter *filter, const keel_table_info *table)
{
    for (size_t index = 0; filter->search && index < table->component_count; index++)
        if (strcasestr(table->components[index]->name, filter->search))
            return true;
    return !filter->search;
}

static bool finds_entity(const filter *filter, keel_entity entity)
{
    if (entity == filter->handle || (filter->by_index && keel_index(entity) == filter->index))
        return true;
    const char *name = keel_entity_name(filter->world, entity);
    return name && strcasestr(name, filter->search);
}

static void count_match(progress *progress, window window, keel_entity entity)
{
    if (progress->matches < MOST_SORTED)
        array_append(&progress->first, entity);
    if (window_holds(window, progress->matches++))
        array_append(&progress->page, entity);
}

/* How many of the next matches need only be counted. */
static uint64_t skippable(const progress *progress, window window)
{
    if (progress->matches < MOST_SORTED || window_holds(window, progress->matches))
        return 0;
    return progress->matches < window.offset ? window.offset - progress->matches : UINT64_MAX;
}

static void scan_some_rows(progress *progress, const filter *filter, const keel_table_info *table)
{
    bool whole = finds_whole_table(filter, table);
    uint64_t skipped = whole ? skippable(progress, filter->window) : 0;
    if (skipped) {
        size_t rest = table->entity_count - progress->row;
        skipped = skipped < rest ? skipped : rest;
        progress->matches += skipped;
        progress->row += (size_t)skipped;
        return;
    }
    keel_entity batch[SCAN_BATCH];
    size_t count =
        keel_world_table_entities(filter->world, progress->table, progress->row, batch, SCAN_BATCH);
    progress->row += count;
    for (size_t index = 0; index < count; index++)
        if (whole || finds_entity(filter, batch[index]))
            count_match(progress, filter->window, batch[index]);
}

static int compare_indices(const void *a, const void *b)
{
    uint32_t first = keel_index(*(const keel_entity *)a);
    uint32_t second = keel_index(*(const keel_entity *)b);
    return (first > second) - (first < second);
}

static void find_matches(request *request, const filter *filter)
{
    progress *progress = &request->progress;
    for (keel_table_info table; keel_world_table_at(filter->world, progress->table, &table);
         progress->table++) {
        while (progress->row < table.entity_count && admits_table(filter, &table)) {
            scan_some_rows(progress, filter, &table);
            if (ki_yield(request))
                return;
        }
        progress->row = 0;
    }
    if (progress->matches > MOST_SORTED || !progress->page.count)
        return;
    qsort(progress->first.items, progress->first.count, sizeof(keel_entity), compare_indices);
    memcpy(progress->page.items, progress->first.items + filter->window.offset,
           progress->page.count * sizeof(keel_entity));
}

static bool find_children(request *request, const filter *filter)
{
    keel_entity parent = KEEL_NULL_ENTITY;
    if (ki_parameter(request, "search") || ki_parameter(request, "with") || ki_parameter(request, "without"))
        return REFUSE(request, BAD,
                      "'parent' lists all of an entity's children, and takes no search or filter");
    if (!ki_entity(request, "parent", &parent) || !ki_check_alive(request, filter->world, parent))
        return false;
    keel_children children = {0};
    const keel_links *links = ki_find_links(request->game, KEEL_TYPE(keel_parent));
    if (!links || !keel_get(filter->world, parent, keel_children, &children))
        return true;

    progress *progress = &request->progress;
    progress->latest = progress->row ? progress->latest : children.first;
    progress->matches = children.count;
    while (progress->latest && progress->page.count < filter->window.limit) {
        if (window_holds(filter->window, progress->row++))
            array_append(&progress->page, progress->latest);
        progress->latest = keel_links_next(links, progress->latest);
        if (progress->row % SCAN_BATCH == 0 && ki_yield(request))
            break;
    }
    return true;
}

bool ki_get_entities(request *request)
{
    progress *progress = &request->progress;
    filter filter;
    if (!read_filter(request, &filter))
        return false;
    if (!progress->begun && (!array_reserve(NULL, &progress->first, MOST_SORTED) ||
                             !array_reserve(NULL, &progress->page, LARGEST_PAGE)))
        return OUT_OF_MEMORY(request);
    progress->begun = true;

    if (!ki_parameter(request, "parent"))
        find_matches(request, &filter);
    else if (!find_children(request, &filter))
        return false;
    if (request->unfinished)
        return true;

    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_unsigned(out, "total", progress->matches);
    ki_open(out, "entities", '[');
    ARRAY_EACH(entity, progress->page) {
        if (!keel_alive(filter.world, *entity))
            continue;
        ki_open(out, NULL, '{');
        ki_write_summary(out, filter.world, *entity);
        ki_close(out, '}');
    }
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}

bool ki_get_entity(request *request)
{
    const keel_world *world = keel_game_world(request->game);
    if (ki_parameter(request, "tick")) {
        const keel_snapshot *past = ki_moment(request, "tick");
        if (!past)
            return false;
        world = keel_snapshot_world(past);
    }
    keel_entity entity = KEEL_NULL_ENTITY;
    size_t items = 0;
    if (!ki_entity(request, "entity", &entity) || !ki_items(request, &items) ||
        !ki_check_alive(request, world, entity))
        return false;

    writer *out = &request->out;
    size_t count = 0;
    const keel_type *const *components = keel_entity_components(world, entity, &count);
    ki_open(out, NULL, '{');
    ki_write_summary(out, world, entity);
    ki_open(out, "values", '[');
    for (size_t index = 0; index < count; index++) {
        const keel_type *component = components[index];
        const void *value = ki_read_component(request, 0, world, entity, component);
        if (!value)
            return OUT_OF_MEMORY(request);
        ki_open(out, NULL, '{');
        if (component->flags & KEEL_TYPE_TOGGLEABLE)
            ki_bool(out, "enabled", keel_entity_enabled(world, entity, component));
        ki_write_value(out, world, whole_slot(component, value), items);
        ki_close(out, '}');
    }
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}
