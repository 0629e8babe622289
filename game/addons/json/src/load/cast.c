/* Which entities a scene comes to: those that it lists, and the descendants that prefabs bring. */
#include "scene.h"

#define HIERARCHY_MODULE "keel_hierarchy_module"
#define PREFAB_MODULE "keel_prefab_module"

uint32_t kj_add_actor(scene *scene, const actor *fresh)
{
    document *doc = scene->doc;
    uint32_t index = (uint32_t)scene->actors.count;
    bool ok = (index < KEEL_JSON_MAX_ENTITIES ||
               REFUSE(doc, fresh->cause, LIMIT, "the scene comes to more than the limit of %u entities",
                      KEEL_JSON_MAX_ENTITIES)) &&
              (array_reserve(&doc->allocator, &scene->actors, 1) || OUT_OF_MEMORY(doc)) &&
              (!fresh->name || kj_enrol(doc, &scene->names, fresh->name, index, NULL));
    if (ok)
        array_append(&scene->actors, *fresh);
    return ok ? index : NOBODY;
}

prefab *kj_find_prefab(const scene *scene, const node *name)
{
    if (!kj_needs(scene, name, scene->has_prefabs, PREFAB_MODULE))
        return NULL;
    const char *text = kj_read_text(scene->doc, name);
    prefab *found = text ? kj_roster_named(&scene->prefabs, text) : NULL;
    if (text && !found) {
        guess guess = {.wanted = text};
        kj_consider_all(&guess, &scene->prefabs);
        (void)REFUSE(scene->doc, name, NOT_FOUND, "there is no prefab " QUOTED "%s", text,
                     kj_suggestion(&guess));
    }
    return found;
}

static bool check_generation(const scene *scene, const node *cause, unsigned generation)
{
    return generation < MAX_GENERATIONS ||
           REFUSE(scene->doc, cause, LIMIT, "children and prefabs are nested deeper than the limit, %d",
                  MAX_GENERATIONS);
}

static bool cast_prefab(scene *scene, prefab *prefab, const node *cause, unsigned generation);

/* Checks the outline of a tree of entities, and casts the prefabs that it uses, which must come first. */
static bool prepare(scene *scene, const node *entity, unsigned generation)
{
    if (!EXPECT(scene->doc, entity, NODE_OBJECT, "an entity, which is an object") ||
        !check_generation(scene, entity, generation))
        return false;
    const node *name = kj_member(entity, "prefab");
    prefab *base = name ? kj_find_prefab(scene, name) : NULL;
    if (name && (!base || !cast_prefab(scene, base, name, generation + 1)))
        return false;

    const node *children = kj_member(entity, "children");
    if (!children)
        return true;
    if (!EXPECT(scene->doc, children, NODE_ARRAY, "an array") ||
        (children->count && !kj_needs(scene, children, scene->hierarchy, HIERARCHY_MODULE)))
        return false;
    MEMBERS(child, children)
        if (!prepare(scene, child, generation + 1))
            return false;
    return true;
}

static bool begin_instance(scene *scene, actor *fresh, const node *name)
{
    const prefab *base = kj_find_prefab(scene, name);
    instance *copy = base ? TAKE(scene->doc, name, 1, instance) : NULL;
    if (!copy)
        return false;
    copy->first = fresh->original = base->root;
    copy->count = scene->actors.items[base->root].end - base->root;
    copy->copies = TAKE(scene->doc, name, copy->count, uint32_t);
    fresh->instance = copy;
    return copy->copies;
}

static bool read_name(document *doc, const node *entity, const char **name)
{
    const node *given = kj_member(entity, "name");
    if (!given)
        return true;
    const char *text = given->kind == NODE_NULL ? "" : kj_read_text(doc, given);
    *name = text && text[0] ? text : NULL;
    return text;
}

static bool read_id(scene *scene, const node *entity, uint32_t index)
{
    const node *given = kj_member(entity, "id");
    uint32_t id = 0;
    return !given || (kj_read_integer(scene->doc, given, KEEL_KIND_UINT32, &id) &&
                      kj_enrol(scene->doc, &scene->ids, "", (uint64_t)id << 32 | index, given));
}

static bool cast(scene *scene, actor fresh, unsigned generation);

static bool cast_child(scene *scene, uint32_t parent, const node *source, uint32_t original,
                       unsigned generation)
{
    const actor *above = &scene->actors.items[parent];
    return cast(scene,
                (actor){.source = source,
                        .cause = source ? source : above->cause,
                        .parent = parent,
                        .original = original,
                        .instance = above->instance,
                        .in_template = above->in_template},
                generation + 1);
}

/* Lists the children in the text that may change inherited ones: those with a name, and no prefab. */
static bool list_overrides(document *doc, const node *children, roster *overrides)
{
    uint64_t position = 0;
    MEMBERS(child, children) {
        const char *name = NULL;
        if (!read_name(doc, child, &name) ||
            (name && !kj_member(child, "prefab") && !kj_enrol(doc, overrides, name, position, child)))
            return false;
        position++;
    }
    kj_roster_sort(overrides);
    return true;
}

/* The nth inherited child of a name goes with the nth of that name in the text. */
static bool cast_inherited(scene *scene, uint32_t parent, const node *children, bool *used,
                           unsigned generation)
{
    roster overrides = {0};
    uint32_t original = scene->actors.items[parent].original;
    uint32_t *taken = children ? TAKE(scene->doc, children, children->count, uint32_t) : NULL;
    bool ok = !children || (taken && list_overrides(scene->doc, children, &overrides));
    for (uint32_t child = original + 1; ok && child < scene->actors.items[original].end;
         child = scene->actors.items[child].end) {
        const char *name = scene->actors.items[child].name;
        const entry *first = name && taken ? kj_roster_between(&overrides, name, 0, UINT64_MAX) : NULL;
        size_t next = first ? (size_t)(first - overrides.items) + taken[first->number]++ : overrides.count;
        const entry *match = first && next < overrides.count && same_text(overrides.items[next].name, name)
                                 ? &overrides.items[next]
                                 : NULL;
        if (match)
            used[match->number] = true;
        ok = cast_child(scene, parent, match ? match->item : NULL, child, generation);
    }
    array_release(&scene->doc->allocator, &overrides);
    return ok;
}

static bool cast_children(scene *scene, uint32_t parent, unsigned generation)
{
    const node *children = kj_member(scene->actors.items[parent].source, "children");
    bool inherits = scene->actors.items[parent].original != NOBODY;
    bool *used = children && inherits ? TAKE(scene->doc, children, children->count, bool) : NULL;
    if (inherits && ((children && !used) || !cast_inherited(scene, parent, children, used, generation)))
        return false;

    size_t position = 0;
    for (const node *child = children ? children->first : NULL; child; child = child->next, position++)
        if (!(used && used[position]) && !cast_child(scene, parent, child, NOBODY, generation))
            return false;
    return true;
}

static bool cast(scene *scene, actor fresh, unsigned generation)
{
    const node *base = kj_member(fresh.source, "prefab");
    if (!check_generation(scene, fresh.cause, generation) || (base && !begin_instance(scene, &fresh, base)))
        return false;
    fresh.name = fresh.original == NOBODY ? NULL : scene->actors.items[fresh.original].name;
    uint32_t index = read_name(scene->doc, fresh.source, &fresh.name) ? kj_add_actor(scene, &fresh) : NOBODY;
    if (index == NOBODY || !read_id(scene, fresh.source, index))
        return false;
    if (fresh.original != NOBODY)
        fresh.instance->copies[fresh.original - fresh.instance->first] = index;
    if (!cast_children(scene, index, generation))
        return false;
    scene->actors.items[index].end = (uint32_t)scene->actors.count;
    return true;
}

static bool cast_root(scene *scene, const node *source, bool in_template)
{
    return cast(scene,
                (actor){.source = source,
                        .cause = source,
                        .parent = NOBODY,
                        .original = NOBODY,
                        .in_template = in_template},
                0);
}

static bool cast_prefab(scene *scene, prefab *prefab, const node *cause, unsigned generation)
{
    if (prefab->root != NOBODY)
        return true;
    if (!prefab->source)
        return kj_borrow_prefab(scene, prefab, cause);
    if (prefab->begun)
        return REFUSE(scene->doc, cause, CYCLE, "the prefab " QUOTED " would be made of itself",
                      prefab->name);
    prefab->begun = true;
    if (!prepare(scene, prefab->source, generation))
        return false;
    prefab->root = (uint32_t)scene->actors.count;
    return cast_root(scene, prefab->source, true);
}

static bool list_prefab(scene *scene, const node *source)
{
    document *doc = scene->doc;
    if (!source->key[0])
        return REFUSE_KEY(doc, source, TYPE, "a prefab needs a name");
    if (kj_roster_named(&scene->prefabs, source->key))
        return scene->desc->keep_prefabs ||
               REFUSE_KEY(doc, source, DUPLICATE,
                          "the game already has a prefab " QUOTED "; despawn it first, or set `keep_prefabs`",
                          source->key);
    prefab *fresh = TAKE(doc, source, 1, prefab);
    if (fresh)
        *fresh = (prefab){.name = source->key, .source = source, .root = NOBODY};
    return fresh && kj_enrol(doc, &scene->prefabs, source->key, 0, fresh);
}

static bool cast_prefabs(scene *scene, const node *section)
{
    if (!kj_needs(scene, section, scene->has_prefabs, PREFAB_MODULE))
        return false;
    if (section->count > KEEL_JSON_MAX_DECLARED)
        return REFUSE(scene->doc, section, LIMIT, "a scene may have at most %d prefabs",
                      KEEL_JSON_MAX_DECLARED);
    MEMBERS(source, section)
        if (!list_prefab(scene, source))
            return false;
    kj_roster_sort(&scene->prefabs);
    ARRAY_EACH(entry, scene->prefabs) {
        prefab *prefab = entry->item;
        if (prefab->source && !cast_prefab(scene, prefab, prefab->source, 0))
            return false;
    }
    return true;
}

static bool check_ids(scene *scene)
{
    kj_roster_sort(&scene->ids);
    for (size_t index = 1; index < scene->ids.count; index++) {
        const entry *later = &scene->ids.items[index];
        if (later[-1].number >> 32 == later->number >> 32)
            return REFUSE(scene->doc, (const node *)later->item, DUPLICATE,
                          "the id %u is also used on line %zu", (unsigned)(later->number >> 32),
                          kj_line_of(scene->doc, ((const node *)later[-1].item)->at));
    }
    return true;
}

bool kj_cast(scene *scene)
{
    const node *prefabs = NULL;
    const node *entities = NULL;
    if (!kj_section(scene->doc, "prefabs", NODE_OBJECT, &prefabs) ||
        !kj_section(scene->doc, "entities", NODE_ARRAY, &entities) || !kj_list_game_prefabs(scene) ||
        (prefabs && prefabs->count && !cast_prefabs(scene, prefabs)))
        return false;

    const node *first = entities ? entities->first : NULL;
    for (const node *entity = first; entity; entity = entity->next)
        if (!prepare(scene, entity, 0))
            return false;
    scene->first_entity = (uint32_t)scene->actors.count;
    for (const node *entity = first; entity; entity = entity->next)
        if (!cast_root(scene, entity, false))
            return false;
    kj_roster_sort(&scene->names);
    return check_ids(scene);
}
