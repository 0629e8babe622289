/* Fields of any length, with no hooks to write and nothing to free. Prints:
 *   0v1 Inventory{owner: "Ada", stacks: [{name: "rope", count: 1}, {name: "apple", count: 3}]}
 *   1v1 Inventory{owner: "Bo", stacks: [{name: "apple", count: 1}]}
 *   1v1 Inventory{owner: "Bo", stacks: [{name: "rope", count: 1}, {name: "apple", count: 3}]}
 *   1v1 Inventory{owner: "Bo", stacks: []}
 */
#include <keel/world.h>
#include <stdio.h>
#include <string.h>

KEEL_STRUCT(Stack, (keel_string, name), (int32_t, count));
KEEL_LIST(Stacks, Stack);
KEEL_COMPONENT(Inventory, (keel_string, owner), (Stacks, stacks));
KEEL_QUERY(Carrying, (write, Inventory, inventory));

static void pick_up(Stacks *stacks, const char *name)
{
    for (uint32_t at = 0; at < stacks->count; at++) {
        if (strcmp(stacks->items[at].name.text, name) == 0) {
            stacks->items[at].count++;
            return;
        }
    }
    keel_push(stacks, Stacks, KEEL_STRING(name), 1);
}

int main(void)
{
    keel_world *world = keel_world_create(NULL);
    keel_snapshot *morning = keel_snapshot_create(NULL);

    /* These are views of the program's own memory. Storing them copies them. */
    Stacks kit = KEEL_ITEMS(Stacks, {KEEL_STRING("rope"), 1}, {KEEL_STRING("apple"), 2});
    keel_entity ada = keel_spawn(world, KEEL_VALUE(Inventory, KEEL_STRING("Ada"), kit));
    keel_entity bo = keel_spawn(world, KEEL_VALUE(Inventory, KEEL_STRING("Bo")));
    keel_world_capture(world, morning);

    /* A write term gives the stored lists, to change in place. */
    keel_query *carrying = keel_query_create(world, KEEL_TYPE(Carrying));
    KEEL_BATCHES(Carrying, batch, carrying)
        KEEL_ROWS(i, batch)
            pick_up(&batch.inventory.stacks[i], "apple");
    keel_entity_print(world, ada, stdout);
    keel_entity_print(world, bo, stdout);

    /* Getting lends a view, which can be stored anywhere. */
    Inventory lent;
    if (keel_get(world, ada, Inventory, &lent))
        keel_set_field(world, bo, Inventory, stacks, lent.stacks);
    keel_despawn(world, ada);
    keel_entity_print(world, bo, stdout);

    keel_world_restore(world, morning);
    keel_entity_print(world, bo, stdout);

    keel_snapshot_destroy(morning);
    keel_world_destroy(world);
    return 0;
}
