/* What each entity of the plan has: what it inherits from a prefab, changed by what the text says. */
#include "scene.h"
#include "shape.h"

static keel_entity to_copy(keel_entity entity, void *context)
{
    const instance *copy = context;
    uint32_t original = actor_of(entity);
    bool inside = original != NOBODY && original >= copy->first && original - copy->first < copy->count;
    return inside ? stand_in_for(copy->copies[original - copy->first]) : entity;
}

/* The part of the actor being read, or NULL. */
static part *held(const scene *scene, const known *known)
{
    return known->holder == scene->reading + 1 ? &scene->actors.items[scene->reading].parts[known->slot]
                                               : NULL;
}

static part *add_part(const scene *scene, const part *fresh)
{
    actor *actor = &scene->actors.items[scene->reading];
    fresh->known->holder = scene->reading + 1;
    fresh->known->slot = actor->part_count;
    actor->parts[actor->part_count] = *fresh;
    return &actor->parts[actor->part_count++];
}

static void take_away(part *part)
{
    if (part) {
        part->known->holder = 0;
        part->known = NULL;
    }
}

static bool inherit(const scene *scene, const actor *actor, const struct actor *original)
{
    for (uint32_t index = 0; index < original->part_count; index++) {
        part copy = original->parts[index];
        if (!copy.known || same_text(copy.known->type->name, KEEL_TYPE(keel_hidden)->name))
            continue;
        if (copy.value) {
            copy.value = kj_duplicate(scene->doc, actor->cause, copy.known->type, copy.value);
            if (!copy.value)
                return false;
            keel_value_remap(copy.known->type, copy.value, to_copy, (void *)actor->instance);
        }
        keel_entity target = to_copy(copy.target, (void *)actor->instance);
        copy.order = target == copy.target ? LAST_IN_ORDER : copy.order;
        copy.target = target;
        add_part(scene, &copy);
    }
    return true;
}

/* A component that the program has not added is as likely as a misspelling, so nothing far-fetched is
 * offered: only what is near, or has all of the name's letters in order, as "keel.collider" has those of
 * "collider". */
static void consider_if_likely(guess *guess, const char *candidate)
{
    struct guess alone = {.wanted = guess->wanted};
    kj_consider(&alone, candidate);
    if (kj_is_near(&alone) || strlen(guess->wanted) + alone.distance == strlen(candidate))
        kj_consider(guess, candidate);
}

static bool refuse_component(const scene *scene, const node *member, const char *name)
{
    static const char *const keywords[] = {"name", "id", "prefab", "off", "children"};
    guess guess = {.wanted = name};
    ARRAY_EACH(entry, scene->catalogue) {
        const known *known = entry->item;
        if (known->relation.links || (known->is_component && is_content(known->type)))
            consider_if_likely(&guess, entry->name);
    }
    for (size_t index = 0; index < sizeof keywords / sizeof keywords[0]; index++)
        consider_if_likely(&guess, keywords[index]);
    return REFUSE_KEY(scene->doc, member, NOT_FOUND,
                      "the component " QUOTED
                      " is neither known to the program, from keel_register_component or "
                      "`types`, nor declared in \"components\"%s",
                      name, kj_suggestion(&guess));
}

/* "duck" or {"target": "duck", "order": 2} */
static bool read_link(const scene *scene, const node *from, known *known)
{
    document *doc = scene->doc;
    part link = {.known = known, .order = LAST_IN_ORDER, .source = from};
    const node *target = kj_member(from, "target");
    const node *order = target ? kj_member(from, "order") : NULL;
    if ((target && !kj_only_keys(doc, from, (const char *const[]){"target", "order", NULL})) ||
        (order && !kj_read_integer(doc, order, KEEL_KIND_UINT32, &link.order)) ||
        !kj_read_scalar(doc, target ? target : from, KEEL_TYPE(keel_entity), &link.target))
        return false;
    take_away(held(scene, known));
    return !link.target || add_part(scene, &link);
}

static bool read_component(const scene *scene, const node *from, known *known)
{
    const keel_type *type = known->type;
    part *part = held(scene, known);
    bool is_flag = from->kind == NODE_BOOL && !type->size;
    if ((from->kind == NODE_NULL && part) || (is_flag && !from->truth)) {
        take_away(part);
        return true;
    }
    if (!part)
        part = add_part(scene, &(struct part){.known = known,
                                              .value = kj_duplicate(scene->doc, from, type, known->start)});
    return part->value && (is_flag || kj_read_value(scene->doc, from, type, part->value));
}

static bool read_member(const scene *scene, const node *member)
{
    document *doc = scene->doc;
    const char *name = kj_unescape(member->key);
    known *known = kj_roster_named(&scene->catalogue, name);
    if (!known)
        return refuse_component(scene, member, name);
    if (known->mentioned_in == member->parent)
        return REFUSE_KEY(doc, member, DUPLICATE, "%.100s is given twice", name);
    known->mentioned_in = member->parent;
    if (known->relation.links)
        return read_link(scene, member, known);
    if (!known->type)
        return kj_needs(scene, member, false, "that relation, from keel_add_relation");
    if (known->type->flags & KEEL_TYPE_MANAGED)
        return REFUSE_KEY(doc, member, ACCESS,
                          "%.100s is kept by a module, and cannot be given; use \"children\" for parents, "
                          "\"prefabs\" for prefabs, and a relation's own name for its links",
                          name);
    if (known->type->flags & KEEL_TYPE_DERIVED)
        return REFUSE_KEY(doc, member, ACCESS, "%.100s is worked out by a module; leave it out", name);
    if (!known->is_component || known->type->kind != KEEL_KIND_STRUCT)
        return REFUSE_KEY(doc, member, TYPE, "%.100s is not a component; a state goes in \"states\"", name);
    return read_component(scene, member, known);
}

/* It lists all that are off, and so switches on any other that was inherited. */
static bool read_off(const scene *scene, const actor *actor, const node *off)
{
    document *doc = scene->doc;
    if (!EXPECT(doc, off, NODE_ARRAY, "an array of names of components"))
        return false;
    for (uint32_t index = 0; index < actor->part_count; index++)
        actor->parts[index].off = false;

    MEMBERS(name, off) {
        if (!EXPECT(doc, name, NODE_STRING, "the name of a component"))
            return false;
        const known *known = kj_roster_named(&scene->catalogue, name->text);
        part *part = known ? held(scene, known) : NULL;
        if (!part) {
            guess guess = {.wanted = name->text};
            for (uint32_t index = 0; index < actor->part_count; index++)
                if (actor->parts[index].known)
                    kj_consider(&guess, actor->parts[index].known->type->name);
            return REFUSE(doc, name, NOT_FOUND, "the entity has no " QUOTED " to switch off%s", name->text,
                          kj_suggestion(&guess));
        }
        if (!(known->type->flags & KEEL_TYPE_TOGGLEABLE))
            return REFUSE(doc, name, TYPE, "%.100s cannot be switched off: it is not toggleable", name->text);
        part->off = true;
    }
    return true;
}

static bool read_actor(const scene *scene, actor *actor)
{
    const struct actor *original = actor->original == NOBODY ? NULL : &scene->actors.items[actor->original];
    const node *source = actor->source;
    size_t most = (size_t)(original ? original->part_count : 0) + (source ? source->count : 0);
    actor->parts = TAKE(scene->doc, actor->cause, most, part);
    if (!actor->parts || (original && !inherit(scene, actor, original)))
        return false;
    for (const node *member = source ? source->first : NULL; member; member = member->next)
        if (!is_entity_keyword(member->key) && !read_member(scene, member))
            return false;

    size_t count = 0;
    for (uint32_t index = 0; index < actor->part_count; index++)
        count += actor->parts[index].known != NULL;
    if (count > KEEL_MAX_ENTITY_COMPONENTS)
        return REFUSE(scene->doc, actor->cause, LIMIT, "an entity may have at most %d components",
                      KEEL_MAX_ENTITY_COMPONENTS);
    const node *off = kj_member(source, "off");
    return !off || read_off(scene, actor, off);
}

bool kj_read_parts(scene *scene)
{
    for (scene->reading = 0; scene->reading < scene->actors.count; scene->reading++) {
        actor *actor = &scene->actors.items[scene->reading];
        if (!actor->borrowed && !read_actor(scene, actor))
            return false;
    }
    scene->reading = NOBODY;
    return true;
}

static bool refuse_state(const scene *scene, const node *member)
{
    guess guess = {.wanted = member->key};
    ARRAY_EACH(entry, scene->catalogue)
        if (((const known *)entry->item)->is_state)
            kj_consider(&guess, entry->name);
    return REFUSE_KEY(scene->doc, member, NOT_FOUND, "the game has no state " QUOTED "%s", member->key,
                      kj_suggestion(&guess));
}

static bool read_state(scene *scene, const node *member)
{
    document *doc = scene->doc;
    const known *known = kj_roster_named(&scene->catalogue, member->key);
    if (!known || !known->is_state)
        return kj_needs(scene, member, true, "that state") && refuse_state(scene, member);
    const keel_type *type = known->type;
    if (!is_content(type))
        return REFUSE_KEY(doc, member, ACCESS, "%.100s is kept by a module, and cannot be given", type->name);

    planned_state *state = &scene->states[scene->state_count++];
    state->type = type;
    state->value = kj_duplicate(doc, member, type, known->start);
    state->stored = state->value ? kj_take(doc, member, 1, type->size, type->alignment) : NULL;
    return state->stored && kj_read_value(doc, member, type, state->value);
}

bool kj_read_states(scene *scene)
{
    const node *section = NULL;
    if (!kj_section(scene->doc, "states", NODE_OBJECT, &section))
        return false;
    scene->states = section ? TAKE(scene->doc, section, section->count, planned_state) : NULL;
    if (!scene->states)
        return !section;
    MEMBERS(member, section)
        if (!read_state(scene, member))
            return false;
    return true;
}
