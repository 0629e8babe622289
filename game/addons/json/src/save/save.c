/* Writing a scene's entities, prefabs and states. */
#include "file.h"
#include "writer.h"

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
    if (!find_member(writer, target) || (!link->orders && !kj_order_sources(writer, link)))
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

static void write_scene(writer *writer, bool silent)
{
    output *out = writer->out;
    out->silent = silent;
    kj_open(out, '{', LAYOUT_LINES);
    kj_key(out, "kind");
    kj_string(out, "scene");
    kj_key(out, "format");
    kj_unsigned(out, KEEL_JSON_VERSION);
    kj_write_declarations(writer, false);
    kj_write_declarations(writer, true);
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

    if (!out.failed && kj_select(&writer.chosen, desc) && kj_list_types(&writer)) {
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
