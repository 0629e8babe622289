/* The window in a web page: a canvas, and the events that input.js passes on. A page runs one game, and calls
 * in only between frames. */
#include "kit/window.h"

#include "kit/web/backend.h"

#include <emscripten.h>

struct kit_window {
    kit_backend *backend;
};

static kit_window the_window;

/* Events that come before the first frame go nowhere. */
static kit_devices unheard;
static kit_devices *listener = &unheard;

/* clang-format off */
EM_JS(void, page_open_window, (int width, int height), { Module.page.openWindow(width, height); })
/* clang-format on */

/* If the browser cannot draw, the page says so and this never returns: a headless run is of no use there. */
kit_window *kit_window_open(const char *title, int width, int height, bool may_be_unseen)
{
    (void)title;
    (void)may_be_unseen;
    page_open_window(width, height);
    the_window.backend = kit_web_backend_create();
    return the_window.backend ? &the_window : NULL;
}

const char *kit_window_problem(void)
{
    return "out of memory";
}

void kit_window_close(kit_window *window)
{
    if (window)
        window->backend->destroy(window->backend);
    listener = &unheard;
}

kit_backend *kit_window_backend(const kit_window *window)
{
    return window->backend;
}

bool kit_window_poll(kit_window *window, kit_devices *devices)
{
    (void)window;
    listener = devices;
    return true;
}

EMSCRIPTEN_KEEPALIVE void kit_web_key(kit_key key, bool down)
{
    kit_devices_move_key(listener, key, down);
}

EMSCRIPTEN_KEEPALIVE void kit_web_mouse(float x, float y, bool left, bool right)
{
    kit_devices_move_mouse(listener, (kit_point){x, y});
    kit_button_move(&listener->left_button, left || listener->touch.contact.down);
    kit_button_move(&listener->right_button, right);
}

EMSCRIPTEN_KEEPALIVE void kit_web_touch(int finger, kit_touch_phase phase, float x, float y)
{
    kit_devices_move_finger(listener, finger, phase, (kit_point){x, y});
}

EMSCRIPTEN_KEEPALIVE void kit_web_pads(int connected)
{
    kit_devices_release_pad(listener);
    listener->gamepad.connected = connected;
}

EMSCRIPTEN_KEEPALIVE void kit_web_pad_button(kit_pad_button button, bool down)
{
    kit_devices_move_pad_button(listener, button, down);
}

EMSCRIPTEN_KEEPALIVE void kit_web_pad_axis(kit_pad_axis axis, float value)
{
    kit_devices_move_pad_axis(listener, axis, value);
}

EMSCRIPTEN_KEEPALIVE void kit_web_focus(bool focused)
{
    kit_devices_set_focus(listener, focused);
}
