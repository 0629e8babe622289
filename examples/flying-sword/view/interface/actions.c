/* From devices to Controls. All that depends on the screen, such as the camera and where the buttons are,
 * ends here, so a recording needs none of it. */
#include "view/interface/actions.h"

#include "simulation/controls.h"
#include "simulation/enemies.h"
#include "simulation/flow.h"
#include "simulation/motion.h"
#include "simulation/player.h"
#include "view/camera.h"

/* A menu ignores clicks for this long, since one that opens in mid-fight would catch a click meant to walk.
 */
static const int64_t SETTLING_NS = 300 * KEEL_MILLISECOND;
static const float FLICK = 0.5f; /* of the stick's travel, which moves through a menu */
static const float AIM_METRES = 8;

static const struct {
    kit_key key;
    kit_pad_button button;
    const char *key_hint, *pad_hint;
} BINDINGS[ACTIONS] = {
    [ACTION_NONE] = {KIT_NO_KEY, KIT_NO_PAD_BUTTON, "", ""},
    [ACTION_FOCUS] = {KIT_KEY_F, KIT_PAD_RIGHT_SHOULDER, "Right click", "RT"},
    [ACTION_FORMATION] = {KIT_KEY_Q, KIT_PAD_X, "Q", "X"},
    [ACTION_PATTERN] = {KIT_KEY_E, KIT_PAD_Y, "E", "Y"},
    [ACTION_FUSION] = {KIT_KEY_SPACE, KIT_PAD_LEFT_SHOULDER, "Space", "LT"},
    [ACTION_RECALL] = {KIT_KEY_R, KIT_PAD_B, "R", "B"},
    [ACTION_PAUSE] = {KIT_KEY_ESCAPE, KIT_PAD_START, "Esc", "Start"},
    [ACTION_CONFIRM] = {KIT_NO_KEY, KIT_NO_PAD_BUTTON, "Enter", "A"},
    [ACTION_LEAVE] = {KIT_KEY_T, KIT_NO_PAD_BUTTON, "T", ""},
    [ACTION_FIRST_OFFER] = {KIT_KEY_1, KIT_NO_PAD_BUTTON, "1", ""},
    [ACTION_SECOND_OFFER] = {KIT_KEY_2, KIT_NO_PAD_BUTTON, "2", ""},
    [ACTION_THIRD_OFFER] = {KIT_KEY_3, KIT_NO_PAD_BUTTON, "3", ""},
};

KEEL_QUERY(Targets, (with, Enemy), (read, Position, position));

typedef struct Button {
    Action action;
    kit_rectangle area;
} Button;

struct Actions {
    const kit_devices *devices;
    const Camera *camera;
    const Player *player;
    const keel_mode *phase;
    keel_query *targets;

    Button buttons[ACTIONS]; /* that the latest frame shows */
    int count, selected;
    int32_t shown_phase;
    int64_t shown_ns; /* for how long */

    Action grabbed; /* the button on which the present click began */
    bool walking;   /* it began on the ground */
    kit_point last_pointer;
    bool flicked;
};

KEEL_SERVICE_INIT(init_actions, Actions, actions, (service, kit_devices, devices), (service, Camera, camera),
                  (read, Player, player), (mode, Phase, phase), (query, Targets, targets))
{
    *actions = (Actions){.devices = devices,
                         .camera = camera,
                         .player = player,
                         .phase = phase,
                         .targets = targets,
                         .shown_phase = KEEL_NO_MODE};
    return true;
}

/* ---- Buttons on the screen ---- */

static bool in_menu(const Actions *actions)
{
    return actions->phase->current != PHASE_PLAYING;
}

/* Its index, or -1. */
static int button_at_pointer(const Actions *actions)
{
    const kit_point at = actions->devices->pointer;
    for (int i = 0; i < actions->count && actions->devices->has_pointer; i++) {
        const kit_rectangle area = actions->buttons[i].area;
        if (at.x >= area.x && at.x < area.x + area.width && at.y >= area.y && at.y < area.y + area.height)
            return i;
    }
    return -1;
}

bool offer_button(Actions *actions, Action action, kit_rectangle area)
{
    if (actions->count == ACTIONS)
        return false;
    const int index = actions->count++;
    actions->buttons[index] = (Button){action, area};
    return index == (in_menu(actions) ? actions->selected : button_at_pointer(actions));
}

const char *action_hint(const Actions *actions, Action action)
{
    const kit_device device = actions->devices->latest;
    return device == KIT_TOUCH     ? ""
           : device == KIT_GAMEPAD ? BINDINGS[action].pad_hint
                                   : BINDINGS[action].key_hint;
}

static void select_next(Actions *actions, int step)
{
    if (actions->count > 0)
        actions->selected = (actions->selected + step + actions->count) % actions->count;
}

/* The pointer and the stick are followed in every frame, since a menu runs ticks only after a press. */
KEEL_SYSTEM(begin_buttons, (service_write, Actions, actions), (frame, frame))
{
    const kit_devices *devices = actions->devices;
    const kit_point pointer = devices->pointer;
    const int hovered = button_at_pointer(actions);
    if (hovered >= 0 && (pointer.x != actions->last_pointer.x || pointer.y != actions->last_pointer.y))
        actions->selected = hovered;
    actions->last_pointer = pointer;

    const float lean = devices->gamepad.left_stick.x;
    if (!actions->flicked && fabsf(lean) > FLICK)
        select_next(actions, lean > 0 ? 1 : -1);
    actions->flicked = fabsf(lean) > FLICK;

    actions->shown_ns += frame->elapsed_ns;
    if (actions->shown_phase != actions->phase->current) {
        actions->shown_phase = actions->phase->current;
        actions->shown_ns = 0;
        actions->selected = 0;
    }
    actions->count = 0;
}

/* ---- A tick's presses ---- */

static bool either_pressed(const kit_devices *devices, kit_key key, kit_pad_button button)
{
    return (key != KIT_NO_KEY && devices->keys[key].pressed) ||
           (button != KIT_NO_PAD_BUTTON && devices->gamepad.buttons[button].pressed);
}

/* The action of the button that has just been clicked or chosen, if any. */
static Action work_buttons(Actions *actions)
{
    const kit_devices *devices = actions->devices;
    const bool on_show = actions->shown_phase == actions->phase->current && actions->count > 0;
    if (!devices->left_button.held) {
        actions->grabbed = ACTION_NONE;
        actions->walking = false;
    }
    if (devices->left_button.pressed) {
        const bool settled = !in_menu(actions) || actions->shown_ns >= SETTLING_NS;
        const int clicked = on_show && settled ? button_at_pointer(actions) : -1;
        actions->grabbed = clicked >= 0 ? actions->buttons[clicked].action : ACTION_NONE;
        actions->walking = clicked < 0 && !in_menu(actions);
        return actions->grabbed;
    }
    if (!in_menu(actions) || !on_show)
        return ACTION_NONE;

    select_next(actions, either_pressed(devices, KIT_KEY_RIGHT, KIT_PAD_RIGHT) -
                             either_pressed(devices, KIT_KEY_LEFT, KIT_PAD_LEFT));
    const bool chosen =
        either_pressed(devices, KIT_KEY_ENTER, KIT_PAD_A) || devices->keys[KIT_KEY_KEYPAD_ENTER].pressed;
    return chosen ? actions->buttons[actions->selected].action : ACTION_NONE;
}

static vec3s nearest_enemy(const Actions *actions, vec3s otherwise)
{
    vec3s nearest = otherwise;
    float least = INFINITY;
    KEEL_BATCHES(Targets, batch, actions->targets) {
        KEEL_ROWS(i, batch) {
            const float distance =
                glms_vec3_distance2(VECTOR_AT(batch.position, i), actions->player->position);
            if (distance < least) {
                least = distance;
                nearest = at_height(VECTOR_AT(batch.position, i), 0);
            }
        }
    }
    return nearest;
}

/* Where the player points. One who is not pointing aims a focus at the nearest enemy, and all else ahead. */
static vec3s aim(const Actions *actions, bool focusing)
{
    const kit_devices *devices = actions->devices;
    const vec3s feet = at_height(actions->player->position, 0);
    const vec3s stick = glms_vec3_normalize(ground_offset_for(devices->gamepad.right_stick));
    if (glms_vec3_norm2(stick) > 0)
        return add_scaled(feet, stick, AIM_METRES);

    const bool on_button = actions->grabbed && button_at_pointer(actions) >= 0;
    if (devices->has_pointer && devices->latest != KIT_GAMEPAD && !on_button)
        return camera_pick(actions->camera, devices->pointer);
    const vec3s ahead = add_scaled(feet, actions->player->facing, AIM_METRES);
    return focusing ? nearest_enemy(actions, ahead) : ahead;
}

/* The camera squashes the ground, so this keeps the direction as it is seen, and the length as it is pushed.
 */
static vec3s push_along_ground(kit_point push)
{
    return glms_vec3_scale_as(ground_offset_for(push), hypotf(push.x, push.y));
}

void play_by_hand(keel_game *game, const kit_devices *devices)
{
    Actions *actions = keel_service(game, Actions);
    const kit_gamepad *pad = &devices->gamepad;
    const Action clicked = work_buttons(actions);
    bool asked[ACTIONS];
    for (Action action = 0; action < ACTIONS; action++)
        asked[action] =
            action == clicked || either_pressed(devices, BINDINGS[action].key, BINDINGS[action].button);

    const bool focus = asked[ACTION_FOCUS] || devices->right_button.pressed || pad->right_trigger.pressed;
    const bool fusion = devices->keys[BINDINGS[ACTION_FUSION].key].held ||
                        pad->buttons[BINDINGS[ACTION_FUSION].button].held || pad->left_trigger.held ||
                        actions->grabbed == ACTION_FUSION;
    keel_set_input(game, Controls, .move = push_along_ground(kit_devices_direction(devices)),
                   .cursor = aim(actions, focus), .walk_to_cursor = actions->walking, .fusion = fusion,
                   .focus = focus, .formation = asked[ACTION_FORMATION],
                   .next_pattern = asked[ACTION_PATTERN], .recall = asked[ACTION_RECALL],
                   .pause = asked[ACTION_PAUSE] || (devices->away.pressed && !in_menu(actions)),
                   .confirm = asked[ACTION_CONFIRM], .leave = asked[ACTION_LEAVE],
                   .choice = asked[ACTION_FIRST_OFFER]    ? 1
                             : asked[ACTION_SECOND_OFFER] ? 2
                             : asked[ACTION_THIRD_OFFER]  ? 3
                                                          : 0);
}

static void install(keel_builder *builder)
{
    keel_add_service(builder, Actions, .size = sizeof(Actions), .init = KEEL_FUNCTION(init_actions));
    keel_add_system(builder, KEEL_RENDER, begin_buttons);
}

const keel_module actions_module = {.name = "view.actions", .install = install, .needs = "camera, kit.input"};
