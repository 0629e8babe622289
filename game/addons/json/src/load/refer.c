/* Which entity a scene means by a name, a path, an id or a prefab. */
#include "scene.h"

/* The named actors that something could mean. */
typedef struct search {
    const entry *found;
    const entry *rival;
    uint32_t root; /* the last ancestor that was searched under, or NOBODY */
} search;

static search search_between(const roster *roster, const char *name, uint64_t least, uint64_t end)
{
    const entry *found = kj_roster_between(roster, name, least, end);
    return (search){found, found ? kj_roster_between(roster, name, found->number + 1, end) : NULL, NOBODY};
}

/* Under the entity that is being read, then under each of its ancestors, then among all that are in no
 * prefab.
 */
static search find_nearest(const scene *scene, const char *name)
{
    const actor *actors = scene->actors.items;
    search result = {0};
    uint32_t root = NOBODY;
    for (uint32_t above = scene->reading; !result.found && above != NOBODY; above = actors[above].parent) {
        root = above;
        result = search_between(&scene->names, name, above, actors[above].end);
    }
    if (!result.found)
        result = search_between(&scene->names, name, scene->first_entity, UINT64_MAX);
    result.root = root;
    return result;
}

static bool refuse_name(const scene *scene, const node *reference, const char *name, uint32_t root)
{
    guess guess = {.wanted = name};
    const actor *actors = scene->actors.items;
    ARRAY_EACH(entry, scene->names)
        if (entry->number >= scene->first_entity ||
            (root != NOBODY && entry->number >= root && entry->number < actors[root].end))
            kj_consider(&guess, entry->name);
    if (kj_roster_named(&scene->prefabs, name))
        return REFUSE(scene->doc, reference, NOT_FOUND,
                      "no entity here is named " QUOTED "; for the prefab, write {\"prefab\": " QUOTED "}",
                      name, name);
    return REFUSE(scene->doc, reference, NOT_FOUND, "no entity here is named " QUOTED "%s", name,
                  kj_suggestion(&guess));
}

static bool accept_one(const scene *scene, const node *reference, search result, uint32_t *at)
{
    const actor *actors = scene->actors.items;
    *at = (uint32_t)result.found->number;
    return !result.rival ||
           REFUSE(scene->doc, reference, DUPLICATE,
                  QUOTED " could be the entity on line %zu or the one on line %zu; give one an \"id\", and "
                         "refer to that",
                  result.found->name, kj_line_of(scene->doc, actors[*at].cause->at),
                  kj_line_of(scene->doc, actors[(uint32_t)result.rival->number].cause->at));
}

static bool step_to_nearest(const scene *scene, const node *reference, const char *name, uint32_t *at)
{
    search result = find_nearest(scene, name);
    return result.found ? accept_one(scene, reference, result, at)
                        : refuse_name(scene, reference, name, result.root);
}

static bool step_up(const scene *scene, const node *reference, uint32_t *at)
{
    *at = *at == NOBODY ? NOBODY : scene->actors.items[*at].parent;
    return *at != NOBODY || REFUSE(scene->doc, reference, NOT_FOUND,
                                   QUOTED " goes up from what has no parent here", reference->text);
}

static bool list_children(scene *scene)
{
    ARRAY_EACH(entry, scene->names) {
        uint64_t parent = scene->actors.items[entry->number].parent;
        if (!kj_enrol(scene->doc, &scene->children, entry->name, parent << 32 | entry->number, NULL))
            return false;
    }
    kj_roster_sort(&scene->children);
    return true;
}

static bool step_down(scene *scene, const node *reference, const char *name, uint32_t *at)
{
    if (!scene->children.count && !list_children(scene))
        return false;
    uint64_t first = (uint64_t)*at << 32;
    search result = search_between(&scene->children, name, first, first | NOBODY);
    if (result.found)
        return accept_one(scene, reference, result, at);

    guess guess = {.wanted = name};
    ARRAY_EACH(entry, scene->children)
        if (entry->number >> 32 == *at)
            kj_consider(&guess, entry->name);
    return REFUSE(scene->doc, reference, NOT_FOUND, "in the path " QUOTED ", there is no child " QUOTED "%s",
                  reference->text, name, kj_suggestion(&guess));
}

static bool follow_path(scene *scene, const node *reference, uint32_t *at)
{
    char *path = TAKE(scene->doc, reference, (size_t)reference->count + 1, char);
    if (!path)
        return false;
    memcpy(path, reference->text, reference->count);
    *at = scene->reading;
    bool ok = true;
    for (char *name = path; ok && name <= path + reference->count; name += strlen(name) + 1) {
        name[strcspn(name, "/")] = 0;
        ok = same_text(name, "..") ? step_up(scene, reference, at)
             : name == path        ? step_to_nearest(scene, reference, name, at)
                                   : step_down(scene, reference, name, at);
    }
    return ok;
}

/* A name may itself look like a path, and then comes first. */
static bool refer_by_text(scene *scene, const node *reference, keel_entity *entity)
{
    search whole = find_nearest(scene, reference->text);
    uint32_t at = NOBODY;
    if (whole.found ? !accept_one(scene, reference, whole, &at) : !follow_path(scene, reference, &at))
        return false;
    *entity = stand_in_for(at);
    return true;
}

static bool refer_by_id(const scene *scene, const node *reference, keel_entity *entity)
{
    uint32_t id = 0;
    if (!kj_read_integer(scene->doc, reference, KEEL_KIND_UINT32, &id))
        return false;
    const entry *found = kj_roster_between(&scene->ids, "", (uint64_t)id << 32, (uint64_t)id << 32 | NOBODY);
    if (!found)
        return REFUSE(scene->doc, reference, NOT_FOUND, "no entity has the id %u", (unsigned)id);
    *entity = stand_in_for((uint32_t)found->number);
    return true;
}

bool kj_refer(document *doc, const node *reference, keel_entity *entity)
{
    scene *scene = doc->context;
    if (reference->kind == NODE_STRING)
        return refer_by_text(scene, reference, entity);
    if (reference->kind == NODE_NUMBER)
        return refer_by_id(scene, reference, entity);
    const node *name = reference->count == 1 ? kj_member(reference, "prefab") : NULL;
    if (!name)
        return MISMATCH(doc, reference, "an entity: a name, an id, {\"prefab\": name} or null");
    const prefab *found = kj_find_prefab(scene, name);
    if (found)
        *entity = found->source ? stand_in_for(found->root) : found->handle;
    return found;
}
