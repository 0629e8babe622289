/* The prefab module: templates by name, and the calls and commands that copy them. */
#include "prefab.h"
#include "support/inspect.h"

KEEL_SERVICE(keel_prefab_shelf);
/* A root that has been made visible is still a prefab, after a restore as before it. */
KEEL_QUERY(Templates, (read, keel_prefab, prefab), (optional_read, keel_hidden, hidden));
KEEL_COMMAND(copy_command, named("keel.copy_tree"), (keel_entity, root), (bool, is_template));
/* Does nothing, but commands do not merge across it. Without it, what is recorded for a clone's source after
 * the clone, even a despawn, could be applied before. */
KEEL_TAG(clone_fence, named("keel.clone_fence"));

#define NO_MODULE "the game has no prefabs; add keel_prefab_module"
#define NO_PREFAB "there is no prefab named \"%s\"; define it first"
#define FAIL(shelf, code, ...) (keel_error_report((shelf)->on_error, KEEL_ERROR_##code, __VA_ARGS__), false)

/* The index is sorted by hash. This is where those with that one begin. */
static size_t position_of(const keel_prefab_shelf *shelf, uint64_t hash)
{
    size_t low = 0;
    for (size_t high = shelf->index.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (shelf->index.items[middle].name_hash < hash)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void enter_in_index(keel_prefab_shelf *shelf, const char *name, keel_entity root)
{
    const prefab_entry entry = {keel_hash_text(0, name), root};
    size_t position = position_of(shelf, entry.name_hash);
    prefab_entry *at = shelf->index.items + position;
    memmove(at + 1, at, (shelf->index.count++ - position) * sizeof *at);
    *at = entry;
}

static keel_entity find(const keel_prefab_shelf *shelf, const char *name)
{
    uint64_t hash = keel_hash_text(0, name);
    for (size_t at = position_of(shelf, hash);
         name && at < shelf->index.count && shelf->index.items[at].name_hash == hash; at++) {
        keel_prefab prefab;
        if (keel_get(shelf->world, shelf->index.items[at].root, keel_prefab, &prefab) &&
            strcmp(prefab.name.text, name) == 0)
            return shelf->index.items[at].root;
    }
    return KEEL_NULL_ENTITY;
}

keel_entity keel_prefab_find(const keel_game *game, const char *name)
{
    const keel_prefab_shelf *shelf = keel_service(game, keel_prefab_shelf);
    return shelf ? find(shelf, name) : KEEL_NULL_ENTITY;
}

static keel_prefab_shelf *open_shelf(keel_game *game, const char *doing)
{
    if (!keel_game_check_exclusive(game, doing))
        return NULL;
    keel_prefab_shelf *shelf = keel_service(game, keel_prefab_shelf);
    if (!shelf || !shelf->game)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_UNKNOWN, "cannot %s: " NO_MODULE, doing);
    else if (keel_world_locked(shelf->world))
        (void)FAIL(shelf, LOCKED,
                   "cannot %s inside a loop or a notice; do it afterwards, or record a command", doing);
    else
        return shelf;
    return NULL;
}

static keel_entity require(const keel_prefab_shelf *shelf, const char *name)
{
    keel_entity root = shelf ? find(shelf, name) : KEEL_NULL_ENTITY;
    if (shelf && !root)
        (void)FAIL(shelf, UNKNOWN, NO_PREFAB, name ? name : "NULL");
    return root;
}

/* ---- Defining ---- */

/* Also makes room for it in the index. */
static bool check_new_name(keel_prefab_shelf *shelf, const char *name)
{
    if (!name || !name[0])
        return FAIL(shelf, ARGUMENT, "a prefab needs a name");
    if (find(shelf, name))
        return FAIL(shelf, DUPLICATE,
                    "there is already a prefab named \"%s\"; to replace it, despawn its root first", name);

    if (shelf->index.count < shelf->index.capacity)
        return true;
    size_t kept = 0;
    ARRAY_EACH(entry, shelf->index)
        if (keel_alive(shelf->world, entry->root))
            shelf->index.items[kept++] = *entry;
    shelf->index.count = kept;
    return array_reserve(shelf->allocator, &shelf->index, 1) ||
           FAIL(shelf, MEMORY, "out of memory for the prefab \"%s\"", name);
}

static bool label(keel_prefab_shelf *shelf, keel_entity root, const char *name)
{
    if (!keel_entity_manage(shelf->world, root, &KEEL_WITH(keel_prefab, KEEL_STRING(name)), 1))
        return false;
    enter_in_index(shelf, name, root);
    return true;
}

static keel_entity discard(keel_prefab_shelf *shelf, keel_entity entity)
{
    if (entity)
        kg_prefab_undo(shelf, entity);
    return KEEL_NULL_ENTITY;
}

/* The values go in last, since what is handed over cannot be given back. */
static keel_entity fill(keel_prefab_shelf *shelf, keel_entity entity, const keel_value *values, size_t count)
{
    shelf->overrides.count = 0;
    if (!array_reserve(shelf->allocator, &shelf->overrides, count)) {
        (void)FAIL(shelf, MEMORY, "out of memory for a prefab");
        return discard(shelf, entity);
    }
    for (size_t index = 0; index < count; index++)
        array_append(&shelf->overrides, keel_edit_from_value(values[index]));
    return keel_entity_apply(shelf->world, entity, shelf->overrides.items, count) ? entity
                                                                                  : discard(shelf, entity);
}

static keel_entity spawn_empty(keel_prefab_shelf *shelf, const keel_value *values, size_t count)
{
    if (count && !values)
        return FAIL(shelf, ARGUMENT, "cannot define a prefab: `values` is NULL");
    for (size_t index = 0; index < count; index++)
        if (!keel_edit_check(&(keel_edit){.component = values[index].type}, shelf->on_error) ||
            !keel_world_register(shelf->world, values[index].type))
            return KEEL_NULL_ENTITY;
    return keel_spawn(shelf->world, KEEL_DEFAULT(keel_hidden));
}

keel_entity keel_prefab_define(keel_game *game, const char *name, const keel_value *values, size_t count)
{
    keel_prefab_shelf *shelf = open_shelf(game, "define a prefab");
    keel_entity root =
        shelf && check_new_name(shelf, name) ? spawn_empty(shelf, values, count) : KEEL_NULL_ENTITY;
    return root && label(shelf, root, name) ? fill(shelf, root, values, count) : discard(shelf, root);
}

keel_entity keel_prefab_define_child(keel_game *game, keel_entity parent, const char *name,
                                     const keel_value *values, size_t count)
{
    keel_prefab_shelf *shelf = open_shelf(game, "add a child to a prefab");
    if (!shelf)
        return KEEL_NULL_ENTITY;
    if (!kg_prefab_is_part(shelf->hierarchy, parent))
        return FAIL(shelf, ARGUMENT,
                    "cannot add a child to entity " KEEL_ENTITY_FORMAT
                    ": it is no part of a prefab; for others, use keel_set_parent",
                    KEEL_ENTITY_PARTS(parent));
    keel_entity child = spawn_empty(shelf, values, count);
    return child && keel_entity_set_name(shelf->world, child, name) && keel_set_parent(game, child, parent)
               ? fill(shelf, child, values, count)
               : discard(shelf, child);
}

keel_entity keel_prefab_define_variant(keel_game *game, const char *name, const char *base,
                                       const keel_edit *overrides, size_t count)
{
    keel_prefab_shelf *shelf = open_shelf(game, "define a variant");
    keel_entity original = require(shelf, base);
    keel_entity root =
        original && check_new_name(shelf, name)
            ? kg_prefab_copy(shelf, original, KEEL_NULL_ENTITY, KEEP_VISIBILITY, overrides, count)
            : KEEL_NULL_ENTITY;
    if (!root || !keel_add(shelf->world, root, keel_hidden) || !label(shelf, root, name))
        return discard(shelf, root);
    kg_prefab_consume(overrides, count);
    return root;
}

bool keel_prefab_adopt(keel_game *game, const char *name, keel_entity root)
{
    keel_prefab_shelf *shelf = open_shelf(game, "make a prefab");
    if (!shelf || !check_new_name(shelf, name))
        return false;
#define REFUSE(code, reason)                                                                  \
    FAIL(shelf, code, "cannot make entity " KEEL_ENTITY_FORMAT " the prefab \"%s\": " reason, \
         KEEL_ENTITY_PARTS(root), name)
    if (!keel_alive(shelf->world, root))
        return REFUSE(DEAD, "it is not alive");
    if (keel_has(shelf->world, root, keel_parent))
        return REFUSE(ARGUMENT, "it has a parent; detach it first");
    if (keel_has(shelf->world, root, keel_prefab))
        return REFUSE(DUPLICATE, "it is one already; define a variant of it");
#undef REFUSE

    if (!kg_prefab_gather(shelf, root) || !label(shelf, root, name))
        return false;
    if (keel_add_many(shelf->world, shelf->tree.items, shelf->tree.count, keel_hidden))
        return true;
    if (!keel_entity_manage(shelf->world, root, &KEEL_WITHOUT(keel_prefab), 1))
        keel_game_invalidate(game);
    return false;
}

/* ---- Copying ---- */

static keel_entity copy_now(keel_prefab_shelf *shelf, keel_entity root, keel_entity handle,
                            visibility visibility, const keel_edit *overrides, size_t count)
{
    keel_entity copy = kg_prefab_copy(shelf, root, handle, visibility, overrides, count);
    if (copy)
        kg_prefab_consume(overrides, count);
    return copy;
}

keel_entity keel_game_instantiate(keel_game *game, const char *name, const keel_edit *overrides, size_t count)
{
    keel_prefab_shelf *shelf = open_shelf(game, "instantiate a prefab");
    keel_entity root = require(shelf, name);
    return root ? copy_now(shelf, root, KEEL_NULL_ENTITY, MAKE_VISIBLE, overrides, count) : KEEL_NULL_ENTITY;
}

bool keel_game_instantiate_many(keel_game *game, const char *name, keel_entity *roots, size_t count,
                                const keel_value *values, size_t value_count)
{
    keel_prefab_shelf *shelf = open_shelf(game, "instantiate a prefab");
    keel_entity root = require(shelf, name);
    return root && kg_prefab_copy_many(shelf, root, count, roots, values, value_count);
}

keel_entity keel_game_clone_tree(keel_game *game, keel_entity root, const keel_edit *overrides, size_t count)
{
    keel_prefab_shelf *shelf = open_shelf(game, "clone a tree");
    if (shelf && !keel_alive(shelf->world, root))
        return FAIL(shelf, DEAD, "cannot clone the tree of entity " KEEL_ENTITY_FORMAT ": it is not alive",
                    KEEL_ENTITY_PARTS(root));
    return shelf ? copy_now(shelf, root, KEEL_NULL_ENTITY, KEEP_VISIBILITY, overrides, count)
                 : KEEL_NULL_ENTITY;
}

static void report_for_commands(const keel_error *error, void *commands)
{
    keel_commands_fail(commands, error->code, "%s", error->message);
}

static const keel_prefab_shelf *shelf_for(const keel_commands *commands)
{
    const keel_prefab_shelf *shelf = keel_service(keel_commands_game(commands), keel_prefab_shelf);
    if (!shelf)
        keel_commands_fail(commands, commands ? KEEL_ERROR_UNKNOWN : KEEL_ERROR_ARGUMENT,
                           "cannot record a copy: %s", commands ? NO_MODULE : "`commands` is NULL");
    return shelf;
}

/* All that recording them could refuse, but for lack of memory. */
static bool check_recordable(keel_commands *commands, const keel_edit *overrides, size_t count)
{
    if (count && !overrides)
        return keel_commands_fail(commands, KEEL_ERROR_ARGUMENT,
                                  "cannot record %zu overrides: the list is NULL", count);
    for (size_t index = 0; index < count; index++) {
        if (!keel_edit_check(&overrides[index], &(keel_error_handler){report_for_commands, commands}))
            return false;
        if (overrides[index].component->kind != KEEL_KIND_STRUCT)
            return keel_commands_fail(commands, KEEL_ERROR_TYPE,
                                      "%s cannot be a component: it is not a struct or a tag",
                                      overrides[index].component->name);
    }
    return true;
}

static keel_entity record_copy(keel_commands *commands, copy_command command, const keel_edit *overrides,
                               size_t count)
{
    if (!check_recordable(commands, overrides, count) ||
        (!command.is_template && !keel_commands_custom(commands, KEEL_TYPE(clone_fence), NULL)))
        return KEEL_NULL_ENTITY;

    keel_entity entity = keel_commands_custom_spawn(commands, KEEL_TYPE(copy_command), &command);
    for (const keel_edit *edit = overrides; entity && edit && edit < overrides + count; edit++) {
        /* Memory has run out. Those before are handed over, so the call must count as done. */
        if (!keel_commands_edit(commands, entity, edit->kind, edit->component, edit->field, edit->value)) {
            kg_prefab_consume(edit, 1);
            keel_game_invalidate((keel_game *)keel_commands_game(commands));
        }
    }
    return entity;
}

keel_entity keel_commands_instantiate(keel_commands *commands, const char *name, const keel_edit *overrides,
                                      size_t count)
{
    const keel_prefab_shelf *shelf = shelf_for(commands);
    keel_entity root = shelf ? find(shelf, name) : KEEL_NULL_ENTITY;
    if (shelf && !root)
        keel_commands_fail(commands, KEEL_ERROR_UNKNOWN, NO_PREFAB, name ? name : "NULL");
    return root ? record_copy(commands, (copy_command){root, true}, overrides, count) : KEEL_NULL_ENTITY;
}

keel_entity keel_commands_clone_tree(keel_commands *commands, keel_entity root, const keel_edit *overrides,
                                     size_t count)
{
    return shelf_for(commands) ? record_copy(commands, (copy_command){root, false}, overrides, count)
                               : KEEL_NULL_ENTITY;
}

static bool apply_copy(keel_game *game, const void *payload, keel_entity entity, const keel_edit *edits,
                       size_t count)
{
    const copy_command *command = payload;
    keel_prefab_shelf *shelf = keel_service(game, keel_prefab_shelf);
    if (!keel_alive(shelf->world, command->root)) {
        keel_game_drop_command(game, entity, KEEL_ERROR_DEAD, "what it copies is not alive");
        return false;
    }
    if (copy_now(shelf, command->root, entity, command->is_template ? MAKE_VISIBLE : KEEP_VISIBILITY, edits,
                 count))
        return true;
    if (!shelf->refused)
        keel_game_invalidate(game);
    return false;
}

static void apply_fence(keel_game *game, const void *payload)
{
    (void)game;
    (void)payload;
}

/* ---- The service ---- */

/* The index never shrinks, so it has room already for any earlier state of this world. */
static bool make_room_in_index(const keel_world *incoming, void *context)
{
    keel_prefab_shelf *shelf = context;
    size_t count = count_holders(incoming, KEEL_TYPE(keel_prefab));
    return count <= shelf->index.count ||
           array_reserve(shelf->allocator, &shelf->index, count - shelf->index.count) ||
           FAIL(shelf, MEMORY, "out of memory listing the prefabs");
}

static void rebuild_index(void *context)
{
    keel_prefab_shelf *shelf = context;
    shelf->index.count = 0;
    KEEL_BATCHES(Templates, batch, shelf->templates)
        KEEL_ROWS(row, batch)
            enter_in_index(shelf, batch.prefab.name[row].text, batch.entities[row]);
}

KEEL_SERVICE_INIT(shelf_init, keel_prefab_shelf, shelf, (game, game), (links, keel_parent, hierarchy),
                  (query, Templates, templates))
{
    shelf->game = game;
    shelf->world = keel_game_world(game);
    shelf->allocator = keel_game_allocator(game);
    shelf->on_error = keel_game_error_handler(game);
    shelf->hierarchy = hierarchy;
    shelf->templates = templates;
    return keel_listener_create(shelf->world, &(keel_listener_desc){.component = KEEL_TYPE(keel_prefab),
                                                                    .context = shelf,
                                                                    .admit = make_room_in_index,
                                                                    .restored = rebuild_index});
}

static void dispose(void *service)
{
    keel_prefab_shelf *shelf = service;
    array_release(shelf->allocator, &shelf->index);
    array_release(shelf->allocator, &shelf->tree);
    array_release(shelf->allocator, &shelf->twins);
    array_release(shelf->allocator, &shelf->roots);
    array_release(shelf->allocator, &shelf->edits);
    array_release(shelf->allocator, &shelf->overrides);
    array_release(shelf->allocator, &shelf->values);
    buffer_release(shelf->allocator, &shelf->bytes);
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, keel_hierarchy_module);
    keel_builder_add_link_rule(builder, KEEL_TYPE(keel_parent), kg_prefab_parent_rule, NULL);
    keel_add_service(builder, keel_prefab_shelf, .size = sizeof(keel_prefab_shelf),
                     .init = KEEL_FUNCTION(shelf_init), .dispose = dispose);
    keel_add_command(builder, copy_command, .spawn = apply_copy);
    keel_add_command(builder, clone_fence, apply_fence);
}

const keel_module keel_prefab_module = {.name = "keel.prefab", .install = install};
