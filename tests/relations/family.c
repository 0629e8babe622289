#include "family.h"

keel_world *world;
const keel_links *hierarchy;
const keel_links *follows;
const keel_links *ties;
keel_entity a, b, c, d, e, f;

void build_family(uint32_t threads)
{
    build_on(threads, &keel_core_module);
    keel_add_module(builder, keel_hierarchy_module);
    keel_add_relation(builder, Follows);
    keel_add_relation(builder, TiedTo, .despawn_sources = true);
    keel_register_component(builder, Health);
}

void begin(void)
{
    start();
    world = keel_game_world(game);
    hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
    follows = keel_game_links(game, KEEL_TYPE(Follows));
    ties = keel_game_links(game, KEEL_TYPE(TiedTo));
}

void begin_family(void)
{
    keel_entity *const members[] = {&a, &b, &c, &d, &e, &f};
    begin();
    for (int32_t index = 0; index < 6; index++) {
        *members[index] = keel_spawn(world, KEEL_VALUE(Health, index));
        cr_assert(keel_entity_set_name(world, *members[index], (char[]){(char)('a' + index), 0}));
    }
    take_trace();
}

KEEL_PUBLIC_SYSTEM(note_notice, (notice, notice))
{
    static const char signs[] = {
        [KEEL_NOTICE_ADDED] = '+', [KEEL_NOTICE_SET] = '=', [KEEL_NOTICE_REMOVING] = '-'};
    const char *name = keel_entity_name(notice->world, notice->entity);
    if (name && notice->component)
        note("%c%s:%s", signs[notice->kind], notice->component->name, name);
    else if (name)
        note("%s", name);
}

void start_family(void)
{
    build_family(1);
    keel_add_observer(builder, note_notice, NULL, KEEL_NOTICE_DESPAWNING);
    begin_family();
}

const char *sources_of(const keel_links *links, keel_entity target)
{
    static char names[16];
    size_t count = 0;
    keel_entity previous = KEEL_NULL_ENTITY;
    KEEL_SOURCES(source, links, target) {
        cr_assert(count + 1 < sizeof names && keel_links_target(links, source) == target);
        cr_assert_eq(keel_links_previous(links, source), previous);
        const char *name = keel_entity_name(world, source);
        names[count++] = *(name ? name : "?");
        previous = source;
    }
    const keel_sources list = keel_links_sources(links, target);
    cr_assert(list.count == count && list.last == previous);
    names[count] = 0;
    return names;
}
