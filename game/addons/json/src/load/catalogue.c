/* What the names in a scene stand for: the program's types where it has them, and otherwise the scene's. */
#include "scene.h"
#include "shape.h"

bool kj_section(const document *doc, const char *key, node_kind kind, const node **section)
{
    *section = kj_member(doc->root, key);
    return !*section || EXPECT(doc, *section, kind, kind == NODE_ARRAY ? "an array" : "an object");
}

bool kj_needs(const scene *scene, const node *cause, bool has, const char *module)
{
    if (!scene->game)
        return REFUSE_KEY(scene->doc, cause, ACCESS,
                          "a bare world cannot have this; use keel_json_load_into_game, on a game with %s",
                          module);
    return has || REFUSE_KEY(scene->doc, cause, NOT_FOUND, "this needs %s; add it to the builder", module);
}

/* Where a name is listed twice, the first counts. */
static known *list(scene *scene, const char *name, const known *model)
{
    known *fresh = TAKE(scene->doc, scene->doc->root, 1, known);
    if (!fresh || !kj_enrol(scene->doc, &scene->catalogue, name, scene->catalogue.count, fresh))
        return NULL;
    *fresh = *model;
    return fresh;
}

static bool list_component(scene *scene, const keel_type *type)
{
    return list(scene, type->name, &(known){.type = type, .is_component = true});
}

static bool list_given_types(scene *scene)
{
    const keel_json_load_desc *desc = scene->desc;
    if (desc->type_count && !desc->types)
        return REFUSE_WHOLE(scene->doc, ARGUMENT, "`types` is NULL");
    for (size_t index = 0; index < desc->type_count; index++) {
        const keel_type *type = desc->types[index];
        if (!keel_type_check(type, &scene->doc->on_error) || !list_component(scene, type))
            return false;
        const keel_type *met = keel_world_find_component(scene->world, type->name);
        if (met && keel_type_key(met) != keel_type_key(type))
            return REFUSE_WHOLE(scene->doc, TYPE, "the world has met another %s than the one in `types`",
                                type->name);
    }
    return true;
}

static bool list_program(scene *scene)
{
    keel_relation_info relation;
    for (uint32_t rank = 0; scene->game && keel_game_relation_at(scene->game, rank, &relation); rank++) {
        if (same_text(relation.link->name, KEEL_TYPE(keel_parent)->name))
            scene->hierarchy = relation.links;
        else if (!list(scene, relation.link->name,
                       &(known){.type = relation.link, .relation = relation, .rank = rank}))
            return false;
    }
    for (size_t index = 0; keel_world_component_at(scene->world, index); index++)
        if (!list_component(scene, keel_world_component_at(scene->world, index)))
            return false;
    if (!list_given_types(scene) || !list_component(scene, KEEL_TYPE(keel_hidden)) ||
        !list_component(scene, KEEL_TYPE(keel_parent)) || !list_component(scene, KEEL_TYPE(keel_children)) ||
        !list_component(scene, KEEL_TYPE(keel_prefab)))
        return false;
    kj_roster_sort(&scene->catalogue);

    keel_data_info data;
    for (size_t index = 0; keel_game_data_at(scene->game, index, &data); index++) {
        known *namesake = kj_roster_named(&scene->catalogue, data.type->name);
        if (data.role == KEEL_DATA_STATE && namesake)
            namesake->is_state = keel_type_key(namesake->type) == keel_type_key(data.type);
        else if (data.role == KEEL_DATA_STATE &&
                 !list(scene, data.type->name, &(known){.type = data.type, .is_state = true}))
            return false;
    }
    kj_roster_sort(&scene->catalogue);
    return true;
}

static bool refuse_reference(document *doc, const node *reference, keel_entity *entity)
{
    (void)entity;
    return MISMATCH(doc, reference, "null, since a default refers to no entity");
}

static bool has_items(const keel_type *type, const unsigned char *value)
{
    if (type->kind == KEEL_KIND_LIST)
        return ((const keel_list *)value)->count;
    if (type->kind == KEEL_KIND_STRING)
        return ((const keel_string *)value)->text[0];
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        size_t size = keel_type_has_lists(field->type) ? keel_field_size(field) : 0;
        for (size_t at = 0; at < size; at += field->type->size)
            if (has_items(field->type, value + field->offset + at))
                return true;
    }
    return false;
}

static bool read_default(document *doc, const node *from, known *known)
{
    void *value = kj_duplicate(doc, from, known->type, NULL);
    doc->refer = refuse_reference;
    if (!value || !kj_read_value(doc, from, known->type, value))
        return false;
    known->start = value;
    return !has_items(known->type, value) ||
           REFUSE(doc, from, TYPE, "the lists and strings of a default must be empty");
}

static bool declare_type(scene *scene, const node *from)
{
    document *doc = scene->doc;
    keel_type *declared = from->key[0] ? kj_read_shape(doc, from, from->key) : NULL;
    if (!declared)
        return !from->key[0] && REFUSE_KEY(doc, from, TYPE, "a component needs a name");
    known *own = kj_roster_named(&scene->catalogue, from->key);
    if (own && !kj_check_shape(doc, from, declared, own->type))
        return false;

    known *known = own ? own : list(scene, from->key, &(struct known){.type = declared});
    const node *start = kj_member(from, "@default");
    if (!known || (start && !read_default(doc, start, known)))
        return false;
    known->is_component = true;
    declared->default_value = own || !declared->size ? NULL : known->start;
    return true;
}

static bool read_flag(const document *doc, const node *object, const char *key, bool *flag)
{
    const node *member = kj_member(object, key);
    if (member && !EXPECT(doc, member, NODE_BOOL, "true or false"))
        return false;
    *flag = member && member->truth;
    return true;
}

static bool declare_relation(scene *scene, const node *from)
{
    document *doc = scene->doc;
    known relation = {.declaration = from};
    if (!EXPECT(doc, from, NODE_OBJECT, "an object") ||
        !kj_only_keys(doc, from, (const char *const[]){"sources", "despawn_sources", "acyclic", NULL}) ||
        !read_flag(doc, from, "despawn_sources", &relation.relation.desc.despawn_sources) ||
        !read_flag(doc, from, "acyclic", &relation.relation.desc.acyclic))
        return false;
    const node *sources = kj_member(from, "sources");
    if (!from->key[0] || !sources || sources->kind != NODE_STRING || !sources->count)
        return REFUSE(
            doc, sources ? sources : from, TYPE,
            "a relation needs a name, and \"sources\": the name of the component that its targets get");

    const known *own = kj_roster_named(&scene->catalogue, from->key);
    if (own)
        return own->relation.links ||
               REFUSE_KEY(doc, from, TYPE, "%.100s is a component, and no relation of this game", from->key);
    return list(scene, from->key, &relation) &&
           (scene->world || list(scene, sources->text, &(known){.declaration = sources}));
}

static bool check_relation_names(const scene *scene)
{
    for (size_t index = 1; index < scene->catalogue.count; index++) {
        const entry *later = &scene->catalogue.items[index];
        const node *declaration = ((const known *)later->item)->declaration;
        if (declaration && same_text(later[-1].name, later->name))
            return REFUSE(scene->doc, declaration, DUPLICATE, "the name " QUOTED " is taken", later->name);
    }
    return true;
}

static bool declare_all(scene *scene, const char *key, uint32_t limit,
                        bool (*declare)(struct scene *, const node *))
{
    const node *section = NULL;
    if (!kj_section(scene->doc, key, NODE_OBJECT, &section))
        return false;
    if (section && section->count > limit)
        return REFUSE(scene->doc, section, LIMIT, "a scene may declare at most %u %s", (unsigned)limit, key);
    for (const node *member = section ? section->first : NULL; member; member = member->next)
        if (!declare(scene, member))
            return false;
    kj_roster_sort(&scene->catalogue);
    return true;
}

bool kj_make_catalogue(scene *scene)
{
    return list_program(scene) && declare_all(scene, "components", KEEL_JSON_MAX_DECLARED, declare_type) &&
           declare_all(scene, "relations", KEEL_JSON_MAX_RELATIONS, declare_relation) &&
           check_relation_names(scene);
}
