/* Contacts, and the events that begin and end them. */
#include "scene.h"

TestSuite(contact, .fini = tear_down);

static void note_change(keel_game *heard_in, const void *event, void *sign)
{
    (void)heard_in;
    keel_contact contact;
    memcpy(&contact, event, sizeof contact);
    note("%s%u,%u", (const char *)sign, keel_index(contact.entity), keel_index(contact.other));
}

static void start_listening(uint32_t dimensions, keel_event_listener *listener)
{
    build_index(1, dimensions);
    start();
    keel_subscribe(game, keel_contact_began, listener, "+");
    keel_subscribe(game, keel_contact_ended, listener, "-");
}

static void expect_changes(const char *expected)
{
    run_ticks(1);
    assert_trace(expected);
}

Test(contact, each_side_that_wants_one_hears_once_and_endings_come_first)
{
    start_listening(2, note_change);
    keel_entity hunter = place(0, 0, 0, .radius = 1, .layers = 1, .contacts = 2 | 4);
    keel_entity mine = place(10, 0, 0, .radius = 1, .layers = 4, .contacts = 1);
    keel_entity food = place(1, 0, 99, .radius = 1, .layers = 2);
    place(0, 0, 0, .radius = 20, .layers = 8);
    cr_assert(keel_index(hunter) == 0 && keel_index(mine) == 1 && keel_index(food) == 2);
    expect_changes("+0,2");
    expect_changes("");
    keel_set(keel_game_world(game), hunter, Position, 8);
    expect_changes("-0,2 +0,1 +1,0");

    size_t count = 0;
    const keel_contact *contacts = keel_spatial_contacts(keel_game_spatial(game), mine, &count);
    cr_assert(count == 1 && contacts->entity == mine && contacts->other == hunter);
    cr_assert(!keel_spatial_contacts(keel_game_spatial(game), food, &count) && count == 0);
}

Test(contact, they_end_when_either_stops_being_a_body)
{
    start_listening(3, note_change);
    keel_world *world = keel_game_world(game);
    keel_entity sensor = place(0, 0, 0, .radius = 1, .contacts = 1);
    keel_entity others[5];
    for (size_t n = 0; n < 5; n++)
        others[n] = place(0, 0, 0, .radius = 1);
    expect_changes("+0,1 +0,2 +0,3 +0,4 +0,5");
    keel_enable(world, others[3], Position, false);
    keel_enable(world, others[2], keel_collider, false);
    keel_remove(world, others[1], keel_collider);
    keel_despawn(world, others[0]);
    place(0, 0, 0, .radius = 1); /* in the same slot */
    expect_changes("-0,1 -0,2 -0,3 -0,4 +0,1");
    keel_enable(world, others[2], keel_collider, true);
    expect_changes("+0,3");
    keel_despawn(world, sensor);
    expect_changes("-0,3 -0,5 -0,1");
}

enum {
    BODIES = 400
};

/* By entity index: what the events say, and the latest event. */
static bool touching[BODIES][BODIES];
static keel_contact latest;
static char latest_sign;
static size_t faults;
static size_t endings;

static void follow_change(keel_game *heard_in, const void *event, void *context)
{
    (void)heard_in;
    char sign = *(const char *)context;
    keel_contact contact;
    memcpy(&contact, event, sizeof contact);
    bool rises =
        contact.entity > latest.entity || (contact.entity == latest.entity && contact.other > latest.other);
    bool *state = &touching[keel_index(contact.entity)][keel_index(contact.other)];
    faults += *state != (sign == '-') || (sign == latest_sign ? !rises : latest_sign == '+');
    *state = sign == '+';
    endings += sign == '-';
    latest = contact;
    latest_sign = sign;
}

static void stir(test_dice *dice, layout layout, body *bodies)
{
    for (body *at = bodies; at < bodies + BODIES; at++) {
        if (at->entity && !dice_one_in(dice, 4))
            continue;
        keel_entity entity = at->entity;
        *at = random_body(dice, layout);
        at->collider.radius *= 3;
        at->collider.contacts = dice_one_in(dice, 2) ? dice_below(dice, 16) : 0;
        at->entity = entity;
        if (entity && dice_one_in(dice, 2)) {
            store_body(at);
            continue;
        }
        if (entity)
            keel_despawn(keel_game_world(game), entity);
        spawn_body(at);
    }
}

static size_t count_mistakes(const body *bodies, uint32_t dimensions)
{
    size_t mistakes = 0;
    for (const body *seeker = bodies; seeker < bodies + BODIES; seeker++) {
        keel_spatial_hit shape = expected_hit(seeker, dimensions);
        const bool *heard = touching[keel_index(seeker->entity)];
        size_t expected = 0;
        for (const body *other = bodies; other < bodies + BODIES; other++) {
            keel_spatial_hit hit = expected_hit(other, dimensions);
            bool touches =
                other != seeker && (seeker->collider.contacts & hit.layers) && shapes_overlap(&shape, &hit);
            mistakes += touches != heard[keel_index(other->entity)];
            expected += touches;
        }
        size_t count = 0;
        const keel_contact *listed = keel_spatial_contacts(keel_game_spatial(game), seeker->entity, &count);
        mistakes += count != expected;
        for (size_t at = 0; at < count; at++)
            mistakes += listed[at].entity != seeker->entity || !heard[keel_index(listed[at].other)];
    }
    return mistakes;
}

Test(contact, they_agree_with_brute_force_as_bodies_move_and_die)
{
    test_dice dice = {9};
    for (uint32_t scene = 0; scene < 2 * LAYOUT_COUNT; scene++) {
        static body bodies[BODIES];
        memset(bodies, 0, sizeof bodies);
        memset(touching, 0, sizeof touching);
        endings = 0;
        start_listening(2 + (scene % 2), follow_change);
        for (int tick = 0; tick < 8; tick++) {
            stir(&dice, scene / 2, bodies);
            latest_sign = 0;
            run_ticks(1);
            cr_assert_eq(faults + count_mistakes(bodies, 2 + (scene % 2)), 0, "scene %u", scene);
        }
        cr_assert_gt(endings, 0);
    }
}
