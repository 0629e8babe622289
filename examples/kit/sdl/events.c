/* All is read from SDL's events and nothing from its polled state, which would miss what is over within a
 * frame. */
#include "kit/sdl/sdl.h"

#include <assert.h>

#define AGREE(ours, theirs) static_assert((int)(ours) == (int)(theirs), "the kit's numbers are SDL's")
AGREE(KIT_KEY_SPACE, SDL_SCANCODE_SPACE);
AGREE(KIT_KEY_F12, SDL_SCANCODE_F12);
AGREE(KIT_KEY_UP, SDL_SCANCODE_UP);
AGREE(KIT_KEY_KEYPAD_ENTER, SDL_SCANCODE_KP_ENTER);
AGREE(KIT_KEY_LEFT_ALT, SDL_SCANCODE_LALT);
AGREE(KIT_KEY_RIGHT_ALT, SDL_SCANCODE_RALT);
AGREE(KIT_PAD_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
AGREE(KIT_AXIS_RIGHT_TRIGGER, SDL_CONTROLLER_AXIS_TRIGGERRIGHT);

static void plug_pad(kit_devices *devices, int index)
{
    if (!SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(index)) &&
        SDL_GameControllerOpen(index))
        devices->gamepad.connected++;
}

static void unplug_pad(kit_devices *devices, SDL_JoystickID id)
{
    SDL_GameController *controller = SDL_GameControllerFromInstanceID(id);
    if (!controller)
        return;
    SDL_GameControllerClose(controller);
    devices->gamepad.connected--;
    kit_devices_release_pad(devices);
}

static kit_point on_screen(kit_point at, kit_point screen, kit_point window)
{
    kit_rectangle area = kit_fit(screen, window);
    return (kit_point){(at.x - area.x) * screen.x / area.width, (at.y - area.y) * screen.y / area.height};
}

static void handle_mouse(kit_devices *devices, const SDL_Event *event, kit_point screen, kit_point window)
{
    bool moved = event->type == SDL_MOUSEMOTION;
    if ((moved ? event->motion.which : event->button.which) == SDL_TOUCH_MOUSEID)
        return; /* SDL's echo of a finger */
    kit_point at = moved ? (kit_point){(float)event->motion.x, (float)event->motion.y}
                         : (kit_point){(float)event->button.x, (float)event->button.y};
    kit_devices_move_mouse(devices, on_screen(at, screen, window));
    if (!moved && event->button.button == SDL_BUTTON_LEFT)
        kit_button_move(&devices->left_button, event->type == SDL_MOUSEBUTTONDOWN);
    if (!moved && event->button.button == SDL_BUTTON_RIGHT)
        kit_button_move(&devices->right_button, event->type == SDL_MOUSEBUTTONDOWN);
}

static void handle_finger(kit_devices *devices, const SDL_TouchFingerEvent *event, kit_point screen,
                          kit_point window)
{
    bool is_trackpad =
        SDL_WasInit(SDL_INIT_VIDEO) && SDL_GetTouchDeviceType(event->touchId) > SDL_TOUCH_DEVICE_DIRECT;
    kit_touch_phase phase = event->type == SDL_FINGERDOWN ? KIT_TOUCH_BEGINS
                            : event->type == SDL_FINGERUP ? KIT_TOUCH_ENDS
                                                          : KIT_TOUCH_MOVES;
    kit_point at = {event->x * window.x, event->y * window.y};
    if (!is_trackpad)
        kit_devices_move_finger(devices, event->fingerId, phase, on_screen(at, screen, window));
}

void kit_devices_handle(kit_devices *devices, const SDL_Event *event, kit_point screen, kit_point window)
{
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        kit_devices_move_key(devices, (kit_key)event->key.keysym.scancode, event->type == SDL_KEYDOWN);
        break;
    case SDL_MOUSEMOTION:
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_mouse(devices, event, screen, window);
        break;
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        handle_finger(devices, &event->tfinger, screen, window);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        kit_devices_move_pad_button(devices, event->cbutton.button, event->type == SDL_CONTROLLERBUTTONDOWN);
        break;
    case SDL_CONTROLLERAXISMOTION:
        kit_devices_move_pad_axis(devices, event->caxis.axis,
                                  (float)event->caxis.value / SDL_JOYSTICK_AXIS_MAX);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        plug_pad(devices, event->cdevice.which);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        unplug_pad(devices, event->cdevice.which);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST ||
            event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED)
            kit_devices_set_focus(devices, event->window.event == SDL_WINDOWEVENT_FOCUS_GAINED);
        break;
    default:
        break;
    }
}
