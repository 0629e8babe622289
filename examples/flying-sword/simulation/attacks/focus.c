/* The swords gather into a spear that points from the player to the cursor, and then it is thrown. */
#include "simulation/attacks.h"

#include "simulation/controls.h"
#include "simulation/player.h"
#include "simulation/simulation.h"

enum {
    SWORDS_ABREAST = 7
};

static const float FILE_SPACING = 0.3f;
static const float RANK_SPACING = 0.4f;
static const float GATHERING_SPEED = 70;

KEEL_SYSTEM(await_focus, (read, Controls, controls), (read, Player, player), (write, Focus, focus),
            (resource, Tuning, tuning), (event_writer, StanceRefused, refusals), (modes, modes))
{
    if (!controls->focus)
        return;
    if (player->mana < tuning->focus.least_mana) {
        keel_send(refusals, StanceRefused, STANCE_FOCUS);
        return;
    }
    focus->direction = direction_or(ground_offset(player->position, controls->cursor), player->facing);
    keel_request_mode(modes, Stance, STANCE_FOCUS);
}

/* The mana goes here and not with the request, which another stance's may have overruled. */
KEEL_SYSTEM(begin_focus, (write, Focus, focus), (write, Player, player))
{
    *focus = (Focus){.origin = player->position, .direction = focus->direction, .mana = player->mana};
    player->mana = 0;
}

KEEL_SYSTEM(time_focus, (write, Focus, focus), (write, Arsenal, arsenal), (read, Player, player),
            (resource, Tuning, tuning), (event_writer, FocusReleased, releases), (modes, modes))
{
    const float flown = (arsenal->seconds - tuning->focus.gather_seconds) * tuning->focus.speed;
    if (flown > tuning->focus.range)
        keel_request_mode(modes, Stance, STANCE_SCATTER);
    if (focus->released)
        return;

    focus->origin = at_height(player->position, CUTTING_HEIGHT);
    if (flown >= 0) {
        focus->released = true;
        arsenal->might = focus->mana * tuning->focus.might_per_mana;
        keel_send(releases, FocusReleased, focus->origin, focus->direction, focus->mana);
    }
}

static vec3s place_in_spear(const Focus *focus, int32_t slot)
{
    const int32_t rank = slot / SWORDS_ABREAST;
    const float aside = FILE_SPACING * from_the_middle(slot % SWORDS_ABREAST);
    const vec3s on_axis =
        add_scaled(focus->origin, focus->direction, -RANK_SPACING * (float)rank - fabsf(aside));
    return add_scaled(on_axis, sideways(focus->direction), aside);
}

KEEL_SYSTEM(drive_spear, (batch, Fighting, batch), (read, Focus, focus), (resource, Tuning, tuning),
            (time, time))
{
    const vec3s thrown = glms_vec3_scale(focus->direction, tuning->focus.speed);
    KEEL_ROWS(i, batch) {
        const vec3s gathering =
            velocity_to(VECTOR_AT(batch.position, i), place_in_spear(focus, batch.sword.slot[i]),
                        GATHERING_SPEED, time->step_seconds);
        SET_VECTOR_AT(batch.velocity, i, focus->released ? thrown : gathering);
        batch.sword.heading[i] = focus->direction;
    }
}

static void install(keel_builder *builder)
{
    keel_add_state(builder, Focus);
    keel_add_system(builder, STAGE_SENSE, time_focus, .sets = WHILE_IN(STANCE_FOCUS));
    keel_add_system(builder, STAGE_STEER, await_focus,
                    .sets = WHILE_IN(STANCE_SCATTER, STANCE_FORMATION, STANCE_RECALL));
    keel_add_system(builder, KEEL_ON_ENTER(Stance, STANCE_FOCUS), begin_focus);
    keel_add_system(builder, STAGE_STEER, drive_spear, .sets = WHILE_IN(STANCE_FOCUS));
}

const keel_module focus_module = {.name = "focus", .install = install, .needs = "swords, cutting"};
