/* The ways in for a scene. */
#include "scene.h"

static const keel_json_load_desc no_options = {0};

/* The format comes first: whatever else is strange in a newer file, that is the reason. */
static bool check_heading(const document *doc)
{
    static const char *const keys[] = {"kind",    "format", "components", "relations",
                                       "prefabs", "states", "entities",   NULL};
    if (!EXPECT(doc, doc->root, NODE_OBJECT, "a scene, such as {\"entities\": [...]}"))
        return false;
    const node *kind = kj_member(doc->root, "kind");
    if (kind && (kind->kind != NODE_STRING || !same_text(kind->text, "scene")))
        return REFUSE(doc, kind, FORMAT,
                      "expected \"scene\"; the dump of a save or a replay cannot be loaded");

    const node *format = kj_member(doc->root, "format");
    uint32_t version = KEEL_JSON_VERSION;
    if (format && !kj_read_integer(doc, format, KEEL_KIND_UINT32, &version))
        return false;
    if (format && !version)
        return REFUSE(doc, format, FORMAT, "there is no format 0; the first is 1");
    if (format && version > KEEL_JSON_VERSION)
        return REFUSE(doc, format, FORMAT,
                      "it is in format %u, and this version of Keel reads up to %d; use a newer one",
                      (unsigned)version, KEEL_JSON_VERSION);
    return kj_only_keys(doc, doc->root, keys);
}

static void release_scene(scene *scene)
{
    const keel_allocator *allocator = &scene->doc->allocator;
    array_release(allocator, &scene->catalogue);
    array_release(allocator, &scene->prefabs);
    array_release(allocator, &scene->names);
    array_release(allocator, &scene->children);
    array_release(allocator, &scene->ids);
    array_release(allocator, &scene->actors);
    array_release(allocator, &scene->links);
}

static bool check_parent(const scene *scene)
{
    keel_entity parent = scene->desc->parent;
    if (parent && !scene->hierarchy)
        return REFUSE_WHOLE(scene->doc, ARGUMENT, "a `parent` needs a game with keel_hierarchy_module");
    if (parent && !keel_entity_alive(scene->world, parent))
        return REFUSE_WHOLE(scene->doc, DEAD, "the parent, " KEEL_ENTITY_FORMAT ", is not alive",
                            KEEL_ENTITY_PARTS(parent));
    for (keel_entity above = parent; above; above = keel_links_target(scene->hierarchy, above))
        if (keel_has(scene->world, above, keel_prefab))
            return REFUSE_WHOLE(scene->doc, ARGUMENT,
                                "the parent, " KEEL_ENTITY_FORMAT
                                ", is part of a prefab's template; use an instance of it",
                                KEEL_ENTITY_PARTS(parent));
    return true;
}

/* Assets come first, so that whoever hears of the entities finds their handles good. */
static bool commit_with_assets(scene *scene)
{
    const named_asset *list = scene->doc->assets;
    if (!list || !scene->game)
        return kj_commit(scene);
    if (!keel_game_assets_read(scene->game))
        return REFUSE(scene->doc, scene->doc->first_asset_source, NOT_FOUND,
                      "this needs keel_asset_module; add it to the builder");
    keel_assets *assets = keel_game_assets(scene->game);
    if (!kj_acquire_assets(assets, list))
        return false;
    bool ok = kj_commit(scene);
    if (ok)
        kj_pin_assets(assets, list, scene->desc->asset_groups);
    else
        kj_release_assets(assets, list);
    return ok;
}

static bool load_document(document *doc, keel_game *game, keel_world *world, const keel_json_load_desc *desc)
{
    scene scene = {.doc = doc, .desc = desc, .world = world, .game = game};
    bool ok = kj_make_catalogue(&scene) && check_parent(&scene);
    scene.has_prefabs = scene.hierarchy && keel_world_find_component(world, KEEL_TYPE(keel_prefab)->name);
    doc->refer = kj_refer;
    doc->context = &scene;
    ok = ok && kj_cast(&scene) && kj_read_parts(&scene) && kj_read_states(&scene) && kj_order_links(&scene) &&
         commit_with_assets(&scene);
    if (ok && desc->first)
        *desc->first = scene.first_entity < scene.actors.count ? scene.actors.items[scene.first_entity].handle
                                                               : KEEL_NULL_ENTITY;
    doc->context = NULL;
    release_scene(&scene);
    return ok;
}

static bool load(keel_game *game, keel_world *world, const char *path, const keel_json_load_desc *desc)
{
    desc = desc ? desc : &no_options;
    document doc = {.path = path,
                    .allocator = *keel_world_allocator(world),
                    .on_error = *keel_world_error_handler(world)};
    if (keel_world_locked(world))
        return REFUSE_WHOLE(&doc, LOCKED, "a loop is open or a callback is running; load it afterwards");
    bool ok = kj_document_open(&doc, desc->text, desc->size) && check_heading(&doc) &&
              load_document(&doc, game, world, desc);
    kj_document_close(&doc);
    return ok;
}

bool keel_json_load_into_game(keel_game *game, const char *path, const keel_json_load_desc *desc)
{
    return keel_game_check_exclusive(game, "load a scene") && load(game, keel_game_world(game), path, desc);
}

bool keel_json_load_into_world(keel_world *world, const char *path, const keel_json_load_desc *desc)
{
    return world ? load(NULL, world, path, desc)
                 : keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot load a scene: the world is NULL");
}

/* Whatever is wrong with the states is left for the load to explain. */
static bool add_declared(keel_builder *builder, const scene *scene)
{
    const node *relations = kj_member(scene->doc->root, "relations");
    for (const node *member = relations ? relations->first : NULL; member; member = member->next) {
        const known *known = kj_roster_named(&scene->catalogue, member->key);
        keel_type link = renamed(KEEL_TYPE(keel_parent), member->key);
        keel_type sources = renamed(KEEL_TYPE(keel_children), kj_member(member, "sources")->text);
        if (!keel_builder_add_relation(builder, &link, &sources, &known->relation.desc))
            return false;
    }
    const node *states = kj_member(scene->doc->root, "states");
    for (const node *member = states && states->kind == NODE_OBJECT ? states->first : NULL; member;
         member = member->next) {
        const known *known = kj_roster_named(&scene->catalogue, member->key);
        if (known && known->type && known->type->size && !keel_builder_add_state(builder, known->type, NULL))
            return false;
    }
    return true;
}

static keel_game *build_game(document *doc, const keel_game_desc *game_desc, const keel_json_load_desc *desc)
{
    scene scene = {.doc = doc, .desc = desc};
    keel_builder *builder = kj_make_catalogue(&scene) ? keel_builder_create(game_desc) : NULL;
    bool ok = builder && keel_add_module(builder, keel_prefab_module) &&
              keel_add_module(builder, keel_asset_module) && add_declared(builder, &scene);
    release_scene(&scene);
    if (ok)
        return keel_builder_finish(builder);
    keel_builder_destroy(builder);
    return NULL;
}

keel_game *keel_json_create_game(const keel_game_desc *game_desc, const char *path,
                                 const keel_json_load_desc *desc)
{
    desc = desc ? desc : &no_options;
    document doc = {.path = path};
    if (game_desc) {
        doc.allocator = game_desc->allocator;
        doc.on_error = game_desc->on_error;
    }
    keel_game *game = kj_document_open(&doc, desc->text, desc->size) && check_heading(&doc)
                          ? build_game(&doc, game_desc, desc)
                          : NULL;
    if (game && !load_document(&doc, game, keel_game_world(game), desc)) {
        keel_game_destroy(game);
        game = NULL;
    }
    kj_document_close(&doc);
    return game;
}
