#include "fleet.h"

keel_world *world;
const keel_links *hierarchy;
const keel_links *guards;

void build_fleet(uint32_t threads)
{
    build_on(threads, &keel_core_module);
    keel_add_module(builder, keel_prefab_module);
    keel_add_relation(builder, Guards);
    keel_register_component(builder, Aim);
    keel_register_component(builder, Crew);
    keel_register_component(builder, Shield);
}

void start_fleet(void)
{
    start();
    world = keel_game_world(game);
    hierarchy = keel_game_links(game, KEEL_TYPE(keel_parent));
    guards = keel_game_links(game, KEEL_TYPE(Guards));
}

void open_fleet(void)
{
    build_fleet(1);
    start_fleet();
}

keel_entity define_ship(keel_entity outsider)
{
    keel_entity ship = keel_define_prefab(game, "ship", KEEL_VALUE(Health, 30), KEEL_DEFAULT(Position),
                                          KEEL_VALUE(Shield, 9));
    keel_entity turret =
        keel_define_child(game, ship, "turret", KEEL_VALUE(Health, 5), KEEL_VALUE(Aim, ship));
    keel_entity engine = keel_define_child(game, ship, "engine");
    keel_entity barrel = keel_define_child(game, turret, "barrel");
    keel_enable(world, ship, Shield, false);
    keel_set(world, ship, Crew, KEEL_STRING("onward"), KEEL_ITEMS(Entities, barrel, outsider, ship));
    keel_link(game, engine, Guards, ship);
    keel_link(game, barrel, Guards, ship);
    keel_link(game, turret, Guards, outsider);
    assert_no_error(&errors);
    return ship;
}

void assert_ship(keel_entity ship, keel_entity outsider, bool hidden)
{
    keel_entity turret = part(ship, "turret");
    keel_entity barrel = part(ship, "turret/barrel");
    keel_entity engine = part(ship, "engine");
    const keel_entity all[] = {ship, turret, barrel, engine};
    for (size_t index = 0; index < 4; index++)
        cr_assert(keel_alive(world, all[index]) && keel_has(world, all[index], keel_hidden) == hidden);

    keel_sources children = keel_links_sources(hierarchy, ship);
    keel_sources guardians = keel_links_sources(guards, ship);
    cr_assert(children.count == 2 && children.first == turret && children.last == engine);
    cr_assert(guardians.count == 2 && guardians.first == engine && guardians.last == barrel);
    cr_assert_eq(keel_links_target(guards, turret), outsider);

    Aim aim;
    Shield shield;
    Crew crew;
    cr_assert(keel_get(world, turret, Aim, &aim) && aim.at == ship && points_of(turret) == 5);
    cr_assert(keel_get(world, ship, Shield, &shield) && shield.charge == 9 &&
              !keel_enabled(world, ship, Shield));
    cr_assert(keel_get(world, ship, Crew, &crew) && crew.members.count == 3);
    cr_assert(strcmp(crew.motto.text, "onward") == 0 && crew.members.items[0] == barrel &&
              crew.members.items[1] == outsider && crew.members.items[2] == ship);
}

keel_entity part(keel_entity root, const char *path)
{
    return keel_links_find(hierarchy, root, path);
}

int32_t points_of(keel_entity entity)
{
    Health health = {-1};
    keel_get(world, entity, Health, &health);
    return health.points;
}

int number_of(keel_entity entity)
{
    Letter letter = {NULL};
    keel_get(world, entity, Letter, &letter);
    return letter.number ? *letter.number : -1;
}

bool is_at(keel_entity entity, float x, float y)
{
    Position position;
    return keel_get(world, entity, Position, &position) && position.x == x && position.y == y;
}
