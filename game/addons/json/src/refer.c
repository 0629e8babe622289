/* Which entity a scene means by a name, an id or a prefab. */
#include "scene.h"

static bool refuse_name(const scene *scene, const node *reference, uint32_t root)
{
    guess guess = {.wanted = reference->text};
    const actor *actors = scene->actors.items;
    ARRAY_EACH(entry, scene->names)
        if (entry->number >= scene->first_entity ||
            (root != NOBODY && entry->number >= root && entry->number < actors[root].end))
            kj_consider(&guess, entry->name);
    if (kj_roster_named(&scene->prefabs, reference->text))
        return REFUSE(scene->doc, reference, UNKNOWN,
                      "no entity here is named " QUOTED "; for the prefab, write {\"prefab\": " QUOTED "}",
                      reference->text, reference->text);
    return REFUSE(scene->doc, reference, UNKNOWN, "no entity here is named " QUOTED "%s", reference->text,
                  kj_suggestion(&guess));
}

/* The nearest one: under the entity that is being read, then under each of its ancestors, then among all that
 * are in no prefab. */
static bool refer_by_name(const scene *scene, const node *reference, keel_entity *entity)
{
    const actor *actors = scene->actors.items;
    const entry *found = NULL;
    uint64_t end = UINT64_MAX;
    uint32_t root = NOBODY;
    for (uint32_t above = scene->reading; !found && above != NOBODY; above = actors[above].parent) {
        root = above;
        end = actors[above].end;
        found = kj_roster_between(&scene->names, reference->text, above, end);
    }
    if (!found) {
        end = UINT64_MAX;
        found = kj_roster_between(&scene->names, reference->text, scene->first_entity, end);
    }
    if (!found)
        return refuse_name(scene, reference, root);

    const entry *rival = kj_roster_between(&scene->names, reference->text, found->number + 1, end);
    if (rival)
        return REFUSE(scene->doc, reference, DUPLICATE,
                      QUOTED
                      " could be the entity on line %zu or the one on line %zu; give one an \"id\", and "
                      "refer to that",
                      reference->text, kj_line_of(scene->doc, actors[found->number].cause->at),
                      kj_line_of(scene->doc, actors[rival->number].cause->at));
    *entity = stand_in_for((uint32_t)found->number);
    return true;
}

static bool refer_by_id(const scene *scene, const node *reference, keel_entity *entity)
{
    uint32_t id = 0;
    if (!kj_read_integer(scene->doc, reference, KEEL_KIND_UINT32, &id))
        return false;
    const entry *found = kj_roster_between(&scene->ids, "", (uint64_t)id << 32, (uint64_t)id << 32 | NOBODY);
    if (!found)
        return REFUSE(scene->doc, reference, UNKNOWN, "no entity has the id %u", (unsigned)id);
    *entity = stand_in_for((uint32_t)found->number);
    return true;
}

bool kj_refer(document *doc, const node *reference, keel_entity *entity)
{
    const scene *scene = doc->context;
    if (reference->kind == NODE_STRING)
        return refer_by_name(scene, reference, entity);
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
