/* The relations of a game: adding them, finding them, and linking at once or by command. */
#include "relation.h"

typedef struct keel_relation_table {
    keel_links *const *relations;
    size_t count;
} keel_relation_table;
KEEL_SERVICE(keel_relation_table);

typedef keel_links *declared_relation;
KEEL_OPAQUE(declared_relation);
KEEL_OPAQUE(declared_link_rule);

KEEL_COMMAND(link_command, named("keel.link"), (uint64_t, relation), (keel_entity, source),
             (keel_entity, target), (keel_entity, before));

static const keel_links *find_by_id(const keel_relation_table *table, uint64_t id)
{
    for (size_t index = 0; table && index < table->count; index++)
        if (table->relations[index]->id == id)
            return table->relations[index];
    return NULL;
}

static const keel_links *find(const keel_relation_table *table, const keel_type *link)
{
    uint64_t key = keel_type_key(link);
    for (size_t index = 0; table && index < table->count; index++)
        if (*table->relations[index]->link->key == key)
            return table->relations[index];
    return NULL;
}

#define NOT_ADDED                                                                                         \
    "%s is not one of the game's relations; add it with keel_add_relation, or add keel_hierarchy_module " \
    "for parents"

static const char *name_of(const keel_type *type)
{
    return type && type->name ? type->name : "NULL";
}

const keel_links *keel_game_links(const keel_game *game, const keel_type *relation)
{
    const keel_links *links = find(keel_service(game, keel_relation_table), relation);
    if (!links)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND, NOT_ADDED, name_of(relation));
    return links;
}

bool keel_game_relation_at(const keel_game *game, size_t index, keel_relation_info *info)
{
    const keel_relation_table *table = keel_service(game, keel_relation_table);
    if (!table || index >= table->count || !info)
        return false;
    const keel_links *links = table->relations[index];
    *info = (keel_relation_info){links->link, links->sources, links->desc, links};
    return true;
}

bool keel_game_link(keel_game *game, keel_entity source, const keel_type *relation, keel_entity target,
                    keel_entity before)
{
    const keel_links *links =
        keel_game_check_exclusive(game, "change a link") ? keel_game_links(game, relation) : NULL;
    if (!links)
        return false;

#define REFUSE(code, reason)                                                                              \
    keel_error_report(keel_game_error_handler(game), code,                                                \
                      "cannot set the %s of entity " KEEL_ENTITY_FORMAT " to " KEEL_ENTITY_FORMAT ": %s", \
                      relation->name, KEEL_ENTITY_PARTS(source), KEEL_ENTITY_PARTS(target), reason)
    if (keel_world_locked(links->world))
        return REFUSE(KEEL_ERROR_LOCKED,
                      "a loop is open or a notice is running; do it afterwards, or record a command");
    if (!keel_alive(links->world, source))
        return REFUSE(KEEL_ERROR_DEAD, "the source is not alive");
    if (target && !keel_alive(links->world, target))
        return REFUSE(KEEL_ERROR_DEAD, "the target is not alive");
    if (before && (!target || keel_links_target(links, before) != target))
        return REFUSE(KEEL_ERROR_ARGUMENT, "`before` is not one of that target's sources");
    keel_error obstacle = keel_links_obstacle(links, source, target);
    return obstacle.message ? REFUSE(obstacle.code, obstacle.message)
                            : kg_link(links, source, target, before);
#undef REFUSE
}

bool keel_commands_link(keel_commands *commands, keel_entity source, const keel_type *relation,
                        keel_entity target, keel_entity before)
{
    if (!commands)
        return keel_commands_fail(NULL, KEEL_ERROR_ARGUMENT, "cannot record a link: `commands` is NULL");
    const keel_links *links = find(keel_service(keel_commands_game(commands), keel_relation_table), relation);
    return links ? keel_cmd_custom(commands, link_command, links->id, source, target, before)
                 : keel_commands_fail(commands, KEEL_ERROR_NOT_FOUND, NOT_ADDED, name_of(relation));
}

static void apply_link(keel_game *game, const void *payload)
{
    link_command command = *(const link_command *)payload;
    const keel_links *links = find_by_id(keel_service(game, keel_relation_table), command.relation);
    if (!links) {
        keel_game_drop_command(game, command.source, KEEL_ERROR_NOT_FOUND, "the game lacks its relation");
        return;
    }
    if (!keel_alive(links->world, command.source)) {
        keel_game_drop_command(game, command.source, KEEL_ERROR_DEAD, "the entity is not alive");
        return;
    }
    keel_error obstacle = keel_links_obstacle(links, command.source, command.target);
    if (obstacle.message) {
        keel_game_drop_command(game, command.source, obstacle.code, obstacle.message);
        return;
    }
    if (command.target && !keel_alive(links->world, command.target)) {
        command.target = KEEL_NULL_ENTITY;
        if (links->desc.despawn_sources)
            keel_cmd_despawn(keel_game_commands(game), command.source);
    }

    bool has_place = keel_links_target(links, command.before) == command.target;
    if (!kg_link(links, command.source, command.target, has_place ? command.before : KEEL_NULL_ENTITY))
        keel_game_invalidate(game);
}

static bool bind_links(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    *argument = (void *)find(service, parameter->type);
    return *argument || keel_binding_fail(binding, KEEL_ERROR_NOT_FOUND, NOT_ADDED, name_of(parameter->type));
}

static const keel_parameter_kind links_kind = {
    .name = "links", .service = KEEL_TYPE(keel_relation_table), .injectable = true, .bind = bind_links};

KEEL_SERVICE_INIT(table_init, keel_relation_table, table, (game, game), (call, call))
{
    table->relations = keel_game_declarations(game, KEEL_TYPE(declared_relation), &table->count);
    size_t rule_count = 0;
    const declared_link_rule *rules =
        keel_game_declarations(game, KEEL_TYPE(declared_link_rule), &rule_count);
    for (size_t index = 0; index < rule_count; index++)
        if (!find(table, rules[index].relation))
            keel_call_fail(call, KEEL_ERROR_NOT_FOUND, "cannot add a rule: " NOT_ADDED,
                           rules[index].relation->name);
    for (size_t index = 0; index < table->count; index++) {
        keel_links *links = table->relations[index];
        links->rules = rules;
        links->rule_count = rule_count;
        links->game = game;
        links->world = keel_game_world(game);
        for (size_t earlier = 0; earlier < index; earlier++)
            if (table->relations[earlier]->link == links->link ||
                table->relations[earlier]->sources == links->sources)
                keel_call_fail(call, KEEL_ERROR_DUPLICATE, "the relation %s, or its %s, is added twice",
                               links->link->name, links->sources->name);
        if (!kg_links_listen(links))
            return false;
    }
    return true;
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, keel_relation_table, .size = sizeof(keel_relation_table),
                     .init = KEEL_FUNCTION(table_init));
    keel_builder_add_parameter_kind(builder, &links_kind);
    keel_add_command(builder, link_command, apply_link, .before_despawns = true);
}

static const keel_module relation_module = {.name = "keel.relation", .install = install};

bool keel_builder_add_link_rule(keel_builder *builder, const keel_type *relation, keel_link_rule *rule,
                                void *context)
{
    relation = keel_builder_type(builder, relation);
    if (!relation || !keel_add_module(builder, relation_module))
        return false;
    if (!rule)
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT, "cannot add a rule to %s: the rule is NULL",
                                 relation->name);
    const declared_link_rule declared = {relation, rule, context};
    return keel_builder_declare(builder, KEEL_VALUE_FROM(declared_link_rule, &declared));
}

/* Whether the two differ in no more than their names. */
static bool has_shape(const keel_type *type, const keel_type *model)
{
    keel_type renamed = *model;
    renamed.name = type->name;
    renamed.key = NULL;
    return keel_type_key(&renamed) == keel_type_key(type);
}

bool keel_builder_add_relation(keel_builder *builder, const keel_type *link, const keel_type *sources,
                               const keel_relation_desc *desc)
{
    link = keel_builder_type(builder, link);
    sources = link ? keel_builder_type(builder, sources) : NULL;
    if (!sources || !keel_add_module(builder, relation_module))
        return false;
    if (!has_shape(link, KEEL_TYPE(keel_parent)) || !has_shape(sources, KEEL_TYPE(keel_children)))
        return keel_builder_fail(builder, KEEL_ERROR_TYPE,
                                 "%s and %s cannot be a relation: declare them with KEEL_RELATION",
                                 link->name, sources->name);

    keel_type order = *KEEL_TYPE(siblings);
    order.name = keel_builder_text(builder, "%s.order", link->name);
    order.key = NULL;
    keel_links *links = order.name ? keel_builder_allocate(builder, sizeof *links) : NULL;
    if (!links)
        return false;
    *links = (keel_links){.link = link,
                          .sources = sources,
                          .order = keel_builder_type(builder, &order),
                          .desc = desc ? *desc : (keel_relation_desc){0},
                          .id = keel_hash_text(0, link->name)};
    return links->order && keel_builder_register(builder, links->order) &&
           keel_builder_declare(builder, KEEL_VALUE_FROM(declared_relation, &links));
}
