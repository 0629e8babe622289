/* Making instances and clones by command. */
#include "prefab.h"

KEEL_COMMAND(copy_command, named("keel.copy_tree"), (keel_entity, root), (bool, is_template));
/* Does nothing, but commands do not merge across it. Without it, what is recorded for a clone's source after
 * the clone, even a despawn, could be applied before. */
KEEL_TAG(clone_fence, named("keel.clone_fence"));

static void report_for_commands(const keel_error *error, void *commands)
{
    keel_commands_fail(commands, error->code, "%s", error->message);
}

static const keel_prefab_shelf *shelf_for(const keel_commands *commands)
{
    const keel_prefab_shelf *shelf = keel_service(keel_commands_game(commands), keel_prefab_shelf);
    if (!shelf)
        keel_commands_fail(commands, commands ? KEEL_ERROR_NOT_FOUND : KEEL_ERROR_ARGUMENT,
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
        (!command.is_template && !keel_cmd_custom(commands, clone_fence)))
        return KEEL_NULL_ENTITY;

    keel_entity entity = keel_commands_custom_spawn(commands, KEEL_TYPE(copy_command), &command);
    for (const keel_edit *edit = overrides; entity && edit && edit < overrides + count; edit++) {
        /* Memory has run out. Those before are handed over, so the call must count as done. */
        if (!keel_commands_edit(commands, entity, *edit)) {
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
    keel_entity root = shelf ? kg_prefab_find(shelf, name) : KEEL_NULL_ENTITY;
    if (shelf && !root)
        keel_commands_fail(commands, KEEL_ERROR_NOT_FOUND, NO_PREFAB, name ? name : "NULL");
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
    if (kg_prefab_copy_consuming(shelf, command->root, entity,
                                 command->is_template ? MAKE_VISIBLE : KEEP_VISIBILITY, edits, count))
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

void kg_prefab_commands_install(keel_builder *builder)
{
    keel_add_command(builder, copy_command, .spawn = apply_copy);
    keel_add_command(builder, clone_fence, apply_fence);
}
