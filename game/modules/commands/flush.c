/* Applying commands. A group is all that was pending; it is cut at each custom command, and within a stretch
 * the commands of each entity are chained together and applied as one edit. */
#include "commands.h"

enum {
    LOOK_AHEAD = 4
};

static const char *const verbs[] = {
    [KEEL_EDIT_SET] = "set",       [KEEL_EDIT_SET_FIELD] = "set a field of",
    [KEEL_EDIT_ADD] = "add",       [KEEL_EDIT_REMOVE] = "remove",
    [KEEL_EDIT_ENABLE] = "enable", [KEEL_EDIT_DISABLE] = "disable",
    [COMMAND_SPAWN] = "spawn",     [COMMAND_DESPAWN] = "despawn",
    [COMMAND_CUSTOM] = "apply",    [COMMAND_CUSTOM_SPAWN] = "spawn by",
};

static command *command_at(const keel_command_queue *queue, uint32_t index)
{
    return index == NONE ? NULL : &queue->applying.commands.items[index];
}

#define CHAIN_EACH(item, queue, first) \
    for (command *item = (first); item; item = command_at(queue, item->link))

static void report_dropped(const keel_command_queue *queue, const command *command, keel_error_code code,
                           const char *reason)
{
    keel_commands_fail(&queue->host, code,
                       "dropped the command of %s%s to %s%s%s (entity " KEEL_ENTITY_FORMAT "): %s",
                       command->origin ? "system " : "the host", command->origin ? command->origin : "",
                       verbs[command->kind], command->type ? " " : "",
                       command->type ? command->type->name : "", KEEL_ENTITY_PARTS(command->entity), reason);
}

static void drop(keel_command_queue *queue, const command *command, keel_error_code code, const char *reason)
{
    queue->skipped += code == KEEL_ERROR_DEAD;
    if (code != KEEL_ERROR_DEAD || queue->strict)
        report_dropped(queue, command, code, reason);
}

void keel_game_drop_command(keel_game *game, keel_entity entity, keel_error_code code, const char *reason)
{
    keel_command_queue *queue = kg_command_queue(game);
    if (queue && queue->current) {
        command about = *queue->current;
        about.entity = entity;
        drop(queue, &about, code, reason ? reason : "its handler refused it");
    } else if (queue) {
        keel_commands_fail(&queue->host, KEEL_ERROR_LIFECYCLE, "cannot drop a command outside its handler");
    }
}

static void skip_all(keel_command_queue *queue, command *first)
{
    CHAIN_EACH(command, queue, first) {
        drop(queue, command, KEEL_ERROR_DEAD,
             keel_index(command->entity) & DETACHED_BIT ? "the entity is not alive: it is a placeholder, "
                                                          "kept past the batch or the list that spawned it"
                                                        : "the entity is not alive");
        discard_payload(&queue->applying, command);
    }
}

static bool despawn_now(keel_command_queue *queue, keel_entity entity, bool spawning)
{
    bool ok =
        spawning ? keel_entity_unreserve(queue->world, entity) : keel_entity_despawn(queue->world, entity);
    if (!ok)
        keel_game_invalidate(queue->game);
    return ok;
}

static bool apply_postponed(keel_command_queue *queue)
{
    bool ok = true;
    ARRAY_EACH(despawn, queue->postponed) {
        if (keel_entity_alive(queue->world, (*despawn)->entity))
            ok &= despawn_now(queue, (*despawn)->entity, false);
        else
            drop(queue, *despawn, KEEL_ERROR_DEAD, "the entity is not alive");
    }
    queue->postponed.count = 0;
    queue->postponing = false;
    return ok;
}

static bool apply_despawn(keel_command_queue *queue, command *first, command *despawn, bool spawning)
{
    for (const command *command = first; command != despawn; command = command_at(queue, command->link))
        discard_payload(&queue->applying, command);
    bool waits = queue->postponing && !spawning;
    if (waits)
        array_append(&queue->postponed, despawn);
    bool ok = waits || despawn_now(queue, first->entity, spawning);
    skip_all(queue, command_at(queue, despawn->link));
    return ok;
}

/* Lists the chain as edits. One whose type clashes with the world's is dropped alone, to spare the others. */
static bool gather_edits(keel_command_queue *queue, command *first)
{
    bool ok = true;
    queue->edits.count = 0;
    CHAIN_EACH(command, queue, first) {
        if (is_spawn(command))
            continue;
        uint64_t key = remembered_key(command->type);
        if (LIKELY(key && key == queue->known_key) || keel_world_register(queue->world, command->type)) {
            queue->known_key = key;
            array_append(&queue->edits, ((keel_edit){command->kind, command->field, command->type,
                                                     payload_of(&queue->applying, command)}));
        } else {
            report_dropped(queue, command, KEEL_ERROR_TYPE, "the world refused the component");
            discard_payload(&queue->applying, command);
            command->payload = NONE;
            command->has_lists = false;
            /* With no namesake to blame, a sound command has been lost. */
            if (!keel_world_find_component(queue->world, command->type->name))
                keel_game_invalidate(queue->game);
            ok = false;
        }
    }
    return ok;
}

/* Once its edits are `stored`, what their hooks own is the world's. A spawn's own payload never is. */
static void discard_chain(const keel_command_queue *queue, command *first, bool stored)
{
    CHAIN_EACH(command, queue, first)
        (LIKELY(stored) && command->kind != COMMAND_CUSTOM_SPAWN ? discard_lists : discard_payload)(
            &queue->applying, command);
}

/* The callback has said why, if it refuses. */
static bool apply_custom_spawn(keel_command_queue *queue, command *first)
{
    bool gathered = gather_edits(queue, first);
    queue->current = first;
    bool spawned = kg_custom_command_find(queue, first->type)
                       ->desc.spawn(queue->game, payload_of(&queue->applying, first), first->entity,
                                    queue->edits.items, queue->edits.count);
    queue->current = NULL;
    discard_chain(queue, first, spawned);
    if (keel_entity_reserved(queue->world, first->entity))
        keel_entity_unreserve(queue->world, first->entity);
    return gathered;
}

static bool apply_edits(keel_command_queue *queue, command *first, bool spawning)
{
    keel_world *world = queue->world;
    keel_entity entity = first->entity;
    bool gathered = gather_edits(queue, first);
    const keel_edit *edits = queue->edits.items;
    size_t count = queue->edits.count;

    bool ok = spawning ? keel_entity_spawn_reserved(world, entity, edits, count)
                       : keel_entity_apply(world, entity, edits, count);
    discard_chain(queue, first, ok);
    if (UNLIKELY(!ok)) {
        if (spawning)
            keel_entity_unreserve(world, entity);
        keel_game_invalidate(queue->game);
    }
    return ok && gathered;
}

static bool apply_chain(keel_command_queue *queue, command *first)
{
    bool spawning = is_spawn(first) && keel_entity_reserved(queue->world, first->entity);
    if (!spawning && !keel_entity_alive(queue->world, first->entity)) {
        skip_all(queue, first);
        return true;
    }
    CHAIN_EACH(command, queue, first)
        if (command->kind == COMMAND_DESPAWN)
            return apply_despawn(queue, first, command, spawning);
    return spawning && first->type ? apply_custom_spawn(queue, first) : apply_edits(queue, first, spawning);
}

/* The commonest chain: one set or removal, of a plain component that the world knows. */
static inline bool is_simple(const keel_command_queue *queue, const command *command)
{
    return command->link == NONE && (command->kind == KEEL_EDIT_SET || command->kind == KEEL_EDIT_REMOVE) &&
           !command->has_lists && queue->known_key && remembered_key(command->type) == queue->known_key;
}

static inline bool apply_simple(keel_command_queue *queue, const command *command)
{
    bool ok = command->kind == KEEL_EDIT_SET
                  ? keel_entity_set(queue->world, command->entity, command->type,
                                    payload_of(&queue->applying, command))
                  : keel_entity_remove(queue->world, command->entity, command->type);
    if (UNLIKELY(!ok)) {
        discard_payload(&queue->applying, command);
        keel_game_invalidate(queue->game);
    }
    return ok;
}

static bool apply_stretch(keel_command_queue *queue, uint32_t begin, uint32_t end)
{
    command *commands = queue->applying.commands.items;
    bool ok = true;
    for (uint32_t index = begin; index < end; index++) {
        if (end - index > 2 * LOOK_AHEAD)
            keel_world_prefetch(queue->world, commands[index + LOOK_AHEAD].entity,
                                commands[index + 2 * LOOK_AHEAD].entity);
        if (!commands[index].leads)
            continue;
        if (is_simple(queue, &commands[index]) && keel_entity_alive(queue->world, commands[index].entity))
            ok &= apply_simple(queue, &commands[index]);
        else
            ok &= apply_chain(queue, &commands[index]);
    }
    return ok;
}

/* Links each command of [begin, end) to the next on its entity. A spawn always starts a chain: whatever came
 * before it was recorded for an entity that did not exist. */
static void chain(keel_command_queue *queue, uint32_t begin, uint32_t end)
{
    command *commands = queue->applying.commands.items;
    kg_entity_table_reset(queue->allocator, &queue->table, end - begin);
    for (uint32_t index = begin; index < end; index++) {
        uint32_t *latest = table_cell(&queue->table, &queue->applying, commands[index].entity);
        commands[index].link = NONE;
        commands[index].leads = *latest == NONE || is_spawn(&commands[index]);
        if (!commands[index].leads)
            commands[*latest].link = index;
        *latest = index;
    }
}

/* The last that comes before despawns, or NULL. */
static const command *last_before_despawns(const keel_command_queue *queue, const command_list *list)
{
    for (size_t index = list->commands.count; queue->custom_count && index-- > 0;) {
        const command *command = &list->commands.items[index];
        if (command->kind == COMMAND_CUSTOM &&
            kg_custom_command_find(queue, command->type)->desc.before_despawns)
            return command;
    }
    return NULL;
}

static void apply_custom(keel_command_queue *queue, const command *command)
{
    queue->current = command;
    kg_custom_command_find(queue, command->type)
        ->desc.handler(queue->game, payload_of(&queue->applying, command));
    queue->current = NULL;
    discard_payload(&queue->applying, command);
}

static bool apply_group(keel_command_queue *queue, const command *awaited)
{
    command_list *list = &queue->applying;
    command *commands = list->commands.items;
    uint32_t count = (uint32_t)list->commands.count;
    bool ok = true;
    queue->postponing = awaited;
    for (uint32_t begin = 0, end = 0; begin < count; begin = end + 1) {
        for (end = begin; end < count && commands[end].kind != COMMAND_CUSTOM;)
            end++;
        chain(queue, begin, end);
        ok &= apply_stretch(queue, begin, end);
        if (end < count)
            apply_custom(queue, &commands[end]);
        if (&commands[end] == awaited)
            ok &= apply_postponed(queue);
    }
    list->commands.count = 0;
    list->payloads.size = 0;
    return ok;
}

static bool reserve_for_group(keel_command_queue *queue, bool postpones)
{
    size_t count = queue->pending.commands.count;
    queue->edits.count = 0;
    return (array_reserve(queue->allocator, &queue->edits, count) &&
            (!postpones || array_reserve(queue->allocator, &queue->postponed, count)) &&
            kg_entity_table_reset(queue->allocator, &queue->table, count)) ||
           keel_commands_fail(&queue->host, KEEL_ERROR_MEMORY, "out of memory applying commands");
}

static void swap_lists(keel_command_queue *queue)
{
    command_list spare = queue->applying;
    queue->applying = queue->pending;
    queue->pending = spare;
    queue->generation++;
}

bool kg_command_queue_flush(keel_command_queue *queue)
{
    if (queue->flushing)
        return keel_commands_fail(
            &queue->host, KEEL_ERROR_LIFECYCLE,
            "cannot flush commands from inside a flush; what is recorded now is applied by this one");
    if (!queue->pending.commands.count)
        return true;
    if (keel_world_locked(queue->world))
        return keel_commands_fail(&queue->host, KEEL_ERROR_LOCKED,
                                  "cannot flush commands while a loop is open, or inside a notice");

    bool ok = true;
    queue->flushing = true;
    for (unsigned group = 0; queue->pending.commands.count; group++) {
        if (group == KEEL_MAX_COMMAND_GROUPS) {
            ok = keel_commands_fail(
                &queue->host, KEEL_ERROR_LIMIT,
                "commands were still recording commands after %d groups; the rest wait for the next flush",
                KEEL_MAX_COMMAND_GROUPS);
            break;
        }
        const command *awaited = last_before_despawns(queue, &queue->pending);
        if (!reserve_for_group(queue, awaited)) {
            ok = false;
            break;
        }
        swap_lists(queue);
        ok &= apply_group(queue, awaited);
        /* The list that has grown to a tick's worth goes back to being the one that systems record on. */
        if (!queue->pending.commands.count)
            swap_lists(queue);
    }
    queue->flushing = false;
    return ok;
}
