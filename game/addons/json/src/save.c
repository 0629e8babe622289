/* Writing a scene. It is rehearsed in silence first, to learn which types must be declared and which entities
 * need an id. */
#include "file.h"
#include "selection.h"
#include "shape.h"

/* A component of the world, or the type of a state. */
typedef struct usage {
    const keel_type *type;
    bool used;
    keel_relation_info relation; /* zero unless it is the link of one */
    uint32_t *orders; /* by member: 0, or 1 + the place that it must ask for among its target's sources */
} usage;

typedef struct writer {
    selection chosen;
    output *out;
    arena memory;
    roster types;
    void *value;             /* room for any component */
    keel_entity prefab_root; /* the prefab that is being written, or null */
} writer;

static void *take(writer *writer, size_t size, size_t alignment)
{
    void *memory = kj_arena_take(&writer->memory, size, alignment);
    if (!memory)
        (void)OUTPUT_FAIL(writer->out, MEMORY, "out of memory");
    return memory;
}

static member *find_member(const writer *writer, keel_entity entity)
{
    return kj_roster_numbered(&writer->chosen.by_handle, entity);
}

static usage *list_type(writer *writer, const keel_type *type)
{
    usage *fresh = take(writer, sizeof *fresh, _Alignof(usage));
    if (!fresh)
        return NULL;
    fresh->type = type;
    return kj_roster_add(writer->out->allocator, &writer->types, type->name, writer->types.count, fresh) ||
                   OUTPUT_FAIL(writer->out, MEMORY, "out of memory")
               ? fresh
               : NULL;
}

static bool list_types(writer *writer)
{
    const selection *chosen = &writer->chosen;
    size_t size = 1;
    size_t alignment = 1;
    const keel_type *type = NULL;
    for (size_t index = 0; (type = keel_world_component_at(chosen->world, index)); index++) {
        if (!list_type(writer, type))
            return false;
        size = type->size > size ? type->size : size;
        alignment = type->alignment > alignment ? type->alignment : alignment;
    }
    kj_roster_sort(&writer->types);

    keel_relation_info relation;
    for (size_t index = 0; chosen->game && keel_game_relation_at(chosen->game, index, &relation); index++) {
        usage *link = kj_roster_named(&writer->types, relation.link->name);
        if (link && relation.links != chosen->hierarchy)
            link->relation = relation;
    }
    ARRAY_EACH(state, chosen->states) {
        keel_data_info data;
        keel_game_data_at(chosen->game, (size_t)state->number, &data);
        usage *usage = kj_roster_named(&writer->types, state->name);
        usage = usage ? usage : list_type(writer, data.type);
        if (!usage)
            return false;
        if (keel_type_key(usage->type) != keel_type_key(data.type))
            return OUTPUT_FAIL(writer->out, TYPE, "%s names both a state and another component; rename one",
                               state->name);
        usage->used = true;
    }
    kj_roster_sort(&writer->types);
    writer->value = take(writer, size, alignment);
    return writer->value;
}

/* Sources that come in the order of the text need not say so. */
static void order_sources(const writer *writer, const usage *link, keel_entity target)
{
    const member *previous = NULL;
    bool in_order = true;
    KEEL_SOURCES(source, link->relation.links, target) {
        const member *found = find_member(writer, source);
        in_order &= !found || !previous || previous < found;
        previous = found ? found : previous;
    }
    if (in_order)
        return;
    uint32_t order = 0;
    KEEL_SOURCES(source, link->relation.links, target) {
        const member *found = find_member(writer, source);
        if (found)
            link->orders[found - writer->chosen.members.items] = ++order;
    }
}

static bool order_links(writer *writer, usage *link)
{
    link->orders = take(writer, writer->chosen.members.count * sizeof(uint32_t), _Alignof(uint32_t));
    if (link->orders)
        ARRAY_EACH(target, writer->chosen.members)
            order_sources(writer, link, target->entity);
    return link->orders;
}

static void write_reference(output *out, keel_entity entity)
{
    const writer *writer = out->context;
    member *target = find_member(writer, entity);
    if (!target) {
        kj_raw(out, "null");
    } else if (target->prefab) {
        kj_open(out, '{', LAYOUT_INLINE);
        kj_key(out, "prefab");
        kj_string(out, target->prefab);
        kj_close(out, '}');
    } else if (target->has_unique_name &&
               (!target->prefab_root || target->prefab_root == writer->prefab_root)) {
        kj_string(out, keel_entity_name(writer->chosen.world, entity));
    } else {
        target->id += !target->id;
        kj_unsigned(out, target->id);
    }
}

static void write_link(writer *writer, const member *source, usage *link)
{
    output *out = writer->out;
    keel_entity target = keel_links_target(link->relation.links, source->entity);
    if (!find_member(writer, target) || (!link->orders && !order_links(writer, link)))
        return;
    link->used = true;
    kj_escaped_key(out, link->type->name, is_entity_keyword(link->type->name));
    uint32_t order = link->orders[source - writer->chosen.members.items];
    if (!order) {
        write_reference(out, target);
        return;
    }
    kj_open(out, '{', LAYOUT_INLINE);
    kj_key(out, "target");
    write_reference(out, target);
    kj_key(out, "order");
    kj_unsigned(out, order);
    kj_close(out, '}');
}

static void write_component(writer *writer, const member *member, const keel_type *type)
{
    usage *usage = kj_roster_named(&writer->types, type->name);
    bool is_hidden_tag = same_text(type->name, KEEL_TYPE(keel_hidden)->name);
    if (usage->relation.links) {
        write_link(writer, member, usage);
    } else if ((type->flags & KEEL_TYPE_MANAGED) && !writer->chosen.game) {
        (void)OUTPUT_FAIL(writer->out, ACCESS, "%s is kept by a module of a game; use keel_json_save_game",
                          type->name);
    } else if (is_content(type) && !(is_hidden_tag && member->prefab_root)) {
        usage->used = !is_hidden_tag;
        keel_entity_get(writer->chosen.world, member->entity, type, writer->value);
        kj_escaped_key(writer->out, type->name, is_entity_keyword(type->name));
        kj_value(writer->out, type, writer->value, LAYOUT_INLINE);
    }
}

/* Opens a member of the object at hand when its first item comes. */
static void open_once(output *out, bool *opened, const char *key, char bracket, layout layout)
{
    if (!*opened) {
        kj_key(out, key);
        kj_open(out, bracket, layout);
    }
    *opened = true;
}

static void write_components(writer *writer, const member *member)
{
    const keel_world *world = writer->chosen.world;
    size_t count = 0;
    const keel_type *const *types = keel_entity_components(world, member->entity, &count);
    for (size_t index = 0; index < count; index++)
        write_component(writer, member, types[index]);

    bool any_off = false;
    for (size_t index = 0; index < count; index++) {
        if (!is_content(types[index]) || keel_entity_enabled(world, member->entity, types[index]))
            continue;
        open_once(writer->out, &any_off, "off", '[', LAYOUT_INLINE);
        kj_string(writer->out, types[index]->name);
    }
    if (any_off)
        kj_close(writer->out, ']');
}

/* Returns the member after its last descendant. A failure, such as too much depth, ends the recursion. */
static const member *write_tree(writer *writer, const member *root)
{
    output *out = writer->out;
    const char *name = keel_entity_name(writer->chosen.world, root->entity);
    kj_open(out, '{', LAYOUT_LINES);
    if (name) {
        kj_key(out, "name");
        kj_string(out, name);
    }
    if (root->id) {
        kj_key(out, "id");
        kj_unsigned(out, root->id);
    }
    write_components(writer, root);

    const member *next = root + 1;
    bool any_children = false;
    const keel_links *hierarchy = writer->chosen.hierarchy;
    for (uint32_t left = hierarchy ? keel_links_sources(hierarchy, root->entity).count : 0;
         left && !out->failed; left--) {
        open_once(out, &any_children, "children", '[', LAYOUT_LINES);
        next = write_tree(writer, next);
    }
    if (any_children)
        kj_close(out, ']');
    kj_close(out, '}');
    return next;
}

static void write_contents(writer *writer)
{
    output *out = writer->out;
    bool any_prefabs = false;
    size_t prefab_count = 0;
    ARRAY_EACH(member, writer->chosen.members) {
        if (!member->prefab)
            continue;
        if (++prefab_count > KEEL_JSON_MAX_DECLARED)
            (void)OUTPUT_FAIL(out, LIMIT, "a scene may have at most %d prefabs", KEEL_JSON_MAX_DECLARED);
        open_once(out, &any_prefabs, "prefabs", '{', LAYOUT_LINES);
        kj_key(out, member->prefab);
        writer->prefab_root = member->entity;
        write_tree(writer, member);
    }
    if (any_prefabs)
        kj_close(out, '}');
    writer->prefab_root = KEEL_NULL_ENTITY;

    bool any_states = false;
    ARRAY_EACH(state, writer->chosen.states) {
        const usage *usage = kj_roster_named(&writer->types, state->name);
        open_once(out, &any_states, "states", '{', LAYOUT_LINES);
        kj_key(out, state->name);
        kj_value(out, usage->type, state->item, LAYOUT_INLINE);
    }
    if (any_states)
        kj_close(out, '}');

    kj_key(out, "entities");
    kj_open(out, '[', LAYOUT_LINES);
    ARRAY_EACH(member, writer->chosen.members)
        if (member->is_root && !member->prefab)
            write_tree(writer, member);
    kj_close(out, ']');
}

static void write_relation(output *out, const keel_relation_info *relation)
{
    kj_open(out, '{', LAYOUT_INLINE);
    kj_key(out, "sources");
    kj_string(out, relation->sources->name);
    if (relation->desc.despawn_sources) {
        kj_key(out, "despawn_sources");
        kj_bool(out, true);
    }
    if (relation->desc.acyclic) {
        kj_key(out, "acyclic");
        kj_bool(out, true);
    }
    kj_close(out, '}');
}

static void write_declarations(const writer *writer, bool of_relations)
{
    output *out = writer->out;
    const char *key = of_relations ? "relations" : "components";
    size_t limit = of_relations ? KEEL_JSON_MAX_RELATIONS : KEEL_JSON_MAX_DECLARED;
    size_t count = 0;
    bool any = false;
    ARRAY_EACH(entry, writer->types) {
        const usage *usage = entry->item;
        if (!usage->used || of_relations != (usage->relation.links != NULL))
            continue;
        if (++count > limit)
            (void)OUTPUT_FAIL(out, LIMIT, "a scene may declare at most %zu %s", limit, key);
        open_once(out, &any, key, '{', LAYOUT_LINES);
        kj_key(out, entry->name);
        if (of_relations)
            write_relation(out, &usage->relation);
        else
            kj_write_shape(out, usage->type);
    }
    if (any)
        kj_close(out, '}');
}

static void write_scene(writer *writer, bool silent)
{
    output *out = writer->out;
    out->silent = silent;
    kj_open(out, '{', LAYOUT_LINES);
    kj_key(out, "kind");
    kj_string(out, "scene");
    kj_key(out, "format");
    kj_unsigned(out, KEEL_JSON_VERSION);
    write_declarations(writer, false);
    write_declarations(writer, true);
    write_contents(writer);
    kj_close(out, '}');
}

static bool save(const keel_game *game, const keel_world *world, const char *path,
                 const keel_json_save_desc *desc)
{
    desc = desc ? desc : &(const keel_json_save_desc){0};
    destination to = {.path = path, .bytes = desc->bytes, .on_error = keel_world_error_handler(world)};
    output out = kj_save_begin(&to, keel_world_allocator(world));
    writer writer = {.chosen = {.game = game, .world = world, .out = &out},
                     .out = &out,
                     .memory.allocator = *out.allocator};
    out.write_entity = write_reference;
    out.context = &writer;
    out.assets = keel_game_assets_read(game);

    if (!out.failed && kj_select(&writer.chosen, desc) && list_types(&writer)) {
        write_scene(&writer, true);
        uint32_t ids = 0;
        ARRAY_EACH(member, writer.chosen.members)
            member->id = member->id ? ++ids : 0;
        if (!out.failed)
            write_scene(&writer, false);
    }
    array_release(out.allocator, &writer.types);
    kj_arena_release(&writer.memory);
    kj_selection_release(&writer.chosen);
    return kj_save_end(&to, &out);
}

bool keel_json_save_game(const keel_game *game, const char *path, const keel_json_save_desc *desc)
{
    return game ? save(game, keel_game_world(game), path, desc)
                : keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot save a scene: the game is NULL");
}

bool keel_json_save_world(const keel_world *world, const char *path, const keel_json_save_desc *desc)
{
    return world ? save(NULL, world, path, desc)
                 : keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot save a scene: the world is NULL");
}
