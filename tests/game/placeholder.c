/* Spawning from a batch system. */
#include "fixture.h"

enum {
    BATCHES = 40
};

KEEL_STRUCT(Link, (keel_entity, to));
KEEL_COMPONENT(Crew, (keel_entity, members, array(2)), (Link, links, array(2)));
KEEL_COMMAND(Greet, (keel_entity, guest));
KEEL_QUERY(Aiming, (write, Target, target));

static keel_entity greeted[BATCHES];
static size_t greeted_count;

static void greet(keel_game *game, const void *payload)
{
    keel_entity guest = ((const Greet *)payload)->guest;
    cr_assert(keel_alive(keel_game_world(game), guest));
    greeted[greeted_count++] = guest;
}

KEEL_SYSTEM(breed, (batch, Healths, batch), (commands, commands))
{
    keel_entity parent = batch.entities[0];
    keel_entity first = keel_cmd_spawn(commands, KEEL_VALUE(Target, parent));
    keel_entity second = keel_cmd_spawn(commands, KEEL_VALUE(Target, first));
    Link links[] = {{second}, {first}};
    keel_cmd_add(commands, second, Frozen);
    keel_cmd_set(commands, parent, Crew, .members = {first, second});
    keel_commands_edit(commands, parent,
                       (keel_edit){KEEL_EDIT_SET_FIELD, KEEL_FIELD(Crew, links), KEEL_TYPE(Crew), links});
    keel_cmd_custom(commands, Greet, first);
}

static keel_entity target_of(keel_entity entity)
{
    Target target = {0};
    cr_assert(keel_get(test.world, entity, Target, &target));
    return target.entity;
}

GAME_TEST(placeholder, becomes_the_real_handle_in_targets_values_fields_and_payloads)
{
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        keel_entity parents[BATCHES];
        greeted_count = 0;
        keel_add_command(builder_on(threads), Greet, greet);
        keel_add_system(test.builder, KEEL_UPDATE, breed);
        start();
        spawn_batches(BATCHES, parents);
        tick(1);

        for (size_t index = 0; index < BATCHES; index++) {
            Crew crew = {0};
            cr_assert(keel_get(test.world, parents[index], Crew, &crew));
            cr_assert_eq(crew.members[0], parents[BATCHES - 1] + 1 + (2 * index));
            cr_assert_eq(target_of(crew.members[0]), parents[index]);
            cr_assert_eq(target_of(crew.members[1]), crew.members[0]);
            cr_assert(keel_has(test.world, crew.members[1], Frozen));
            cr_assert(crew.links[0].to == crew.members[1] && crew.links[1].to == crew.members[0]);
            cr_assert_eq(greeted[index], crew.members[0]);
        }
    }
}

KEEL_SYSTEM(keep_placeholder, (batch, Aiming, batch), (commands, commands))
{
    keel_entity fresh = keel_cmd_spawn(commands, KEEL_DEFAULT(Frozen));
    if (batch.target.entity[0])
        keel_cmd_despawn(commands, batch.target.entity[0]);
    batch.target.entity[0] = fresh;
}

GAME_TEST(placeholder, one_that_is_kept_is_never_alive_and_names_no_later_spawn)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_system(builder, KEEL_UPDATE, keep_placeholder);
    start();
    keel_entity keeper = keel_spawn(test.world, KEEL_DEFAULT(Target));
    tick(50);
    cr_assert(target_of(keeper) && !keel_alive(test.world, target_of(keeper)));
    cr_assert_eq(keel_world_count(test.world), 51);
    cr_assert_eq(keel_game_skipped_commands(test.game), 49);
}

GAME_TEST(placeholder, in_strict_mode_a_command_on_a_kept_one_says_what_it_is)
{
    keel_add_module(builder, keel_commands_module);
    keel_add_resource(builder, keel_commands_config, .strict = true);
    keel_add_system(builder, KEEL_UPDATE, keep_placeholder);
    start();
    keel_spawn(test.world, KEEL_DEFAULT(Target));
    tick(2);
    assert_reported(DEAD, "system keep_placeholder", "it is a placeholder");
}
