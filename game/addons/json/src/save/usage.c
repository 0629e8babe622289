/* The types that a scene may come to use: listing them, ordering their links, and declaring those that it
 * did. */
#include "writer.h"

#include "shape.h"

static void *take(writer *writer, size_t size, size_t alignment)
{
    void *memory = kj_arena_take(&writer->memory, size, alignment);
    if (!memory)
        (void)OUTPUT_FAIL(writer->out, MEMORY, "out of memory");
    return memory;
}

static usage *list_type(writer *writer, const keel_type *type)
{
    usage *fresh = take(writer, sizeof *fresh, _Alignof(usage));
    if (!fresh)
        return NULL;
    fresh->type = type;
    return kj_roster_add(writer->out->allocator, &writer->types, type->name, writer->types.count, fresh) ||
                   OUTPUT_FAIL(writer->out, MEMORY, "out of memory")
               ? fresh
               : NULL;
}

bool kj_list_types(writer *writer)
{
    const selection *chosen = &writer->chosen;
    size_t size = 1;
    size_t alignment = 1;
    const keel_type *type = NULL;
    for (size_t index = 0; (type = keel_world_component_at(chosen->world, index)); index++) {
        if (!list_type(writer, type))
            return false;
        size = type->size > size ? type->size : size;
        alignment = type->alignment > alignment ? type->alignment : alignment;
    }
    kj_roster_sort(&writer->types);

    keel_relation_info relation;
    for (size_t index = 0; chosen->game && keel_game_relation_at(chosen->game, index, &relation); index++) {
        usage *link = kj_roster_named(&writer->types, relation.link->name);
        if (link && relation.links != chosen->hierarchy)
            link->relation = relation;
    }
    ARRAY_EACH(state, chosen->states) {
        keel_data_info data;
        keel_game_data_at(chosen->game, (size_t)state->number, &data);
        usage *usage = kj_roster_named(&writer->types, state->name);
        usage = usage ? usage : list_type(writer, data.type);
        if (!usage)
            return false;
        if (keel_type_key(usage->type) != keel_type_key(data.type))
            return OUTPUT_FAIL(writer->out, TYPE, "%s names both a state and another component; rename one",
                               state->name);
        usage->used = true;
    }
    kj_roster_sort(&writer->types);
    writer->value = take(writer, size, alignment);
    return writer->value;
}

/* Sources that come in the order of the text need not say so. */
static void order_sources_of(const writer *writer, const usage *link, keel_entity target)
{
    const member *previous = NULL;
    bool in_order = true;
    KEEL_SOURCES(source, link->relation.links, target) {
        const member *found = find_member(writer, source);
        in_order &= !found || !previous || previous < found;
        previous = found ? found : previous;
    }
    if (in_order)
        return;
    uint32_t order = 0;
    KEEL_SOURCES(source, link->relation.links, target) {
        const member *found = find_member(writer, source);
        if (found)
            link->orders[found - writer->chosen.members.items] = ++order;
    }
}

bool kj_order_sources(writer *writer, usage *link)
{
    link->orders = take(writer, writer->chosen.members.count * sizeof(uint32_t), _Alignof(uint32_t));
    if (link->orders)
        ARRAY_EACH(target, writer->chosen.members)
            order_sources_of(writer, link, target->entity);
    return link->orders;
}

static void write_relation(output *out, const keel_relation_info *relation)
{
    kj_open(out, '{', LAYOUT_INLINE);
    kj_key(out, "sources");
    kj_string(out, relation->sources->name);
    if (relation->desc.despawn_sources) {
        kj_key(out, "despawn_sources");
        kj_bool(out, true);
    }
    if (relation->desc.acyclic) {
        kj_key(out, "acyclic");
        kj_bool(out, true);
    }
    kj_close(out, '}');
}

void kj_write_declarations(const writer *writer, bool of_relations)
{
    output *out = writer->out;
    const char *key = of_relations ? "relations" : "components";
    size_t limit = of_relations ? KEEL_JSON_MAX_RELATIONS : KEEL_JSON_MAX_DECLARED;
    size_t count = 0;
    bool any = false;
    ARRAY_EACH(entry, writer->types) {
        const usage *usage = entry->item;
        if (!usage->used || of_relations != (usage->relation.links != NULL))
            continue;
        if (++count > limit)
            (void)OUTPUT_FAIL(out, LIMIT, "a scene may declare at most %zu %s", limit, key);
        open_once(out, &any, key, '{', LAYOUT_LINES);
        kj_key(out, entry->name);
        if (of_relations)
            write_relation(out, &usage->relation);
        else
            kj_write_shape(out, usage->type);
    }
    if (any)
        kj_close(out, '}');
}
