/* The window on SDL. The game's screen is scaled to fit it, between black bars if their shapes differ. */
#include "kit/window.h"

#include <SDL.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBLEM_CAPACITY = 256
};

struct kit_window {
    SDL_Window *handle;
    kit_backend *backend;
    int width, height; /* of the game's screen */
};

static SDL_Rect fit_screen(const kit_window *window, int width, int height)
{
    float scale = fminf((float)width / (float)window->width, (float)height / (float)window->height);
    int fitted_width = (int)ceilf((float)window->width * scale);
    int fitted_height = (int)ceilf((float)window->height * scale);
    return (SDL_Rect){(width - fitted_width) / 2, (height - fitted_height) / 2, fitted_width, fitted_height};
}

static void show_software_frame(const kit_image *frame, void *context)
{
    const kit_window *window = context;
    SDL_Surface *target = SDL_GetWindowSurface(window->handle);
    SDL_Surface *source = SDL_CreateRGBSurfaceWithFormatFrom(
        frame->pixels, frame->width, frame->height, sizeof(kit_pixel) * CHAR_BIT,
        frame->width * (int)sizeof(kit_pixel), SDL_PIXELFORMAT_RGBA32);
    if (target && source) {
        SDL_Rect area = fit_screen(window, target->w, target->h);
        SDL_SetSurfaceBlendMode(source, SDL_BLENDMODE_NONE);
        SDL_FillRect(target, NULL, 0);
        SDL_BlitScaled(source, NULL, target, &area);
        SDL_UpdateWindowSurface(window->handle);
    }
    SDL_FreeSurface(source);
}

/* With no display, SDL does not fail: it picks a driver whose windows nobody can see. */
static bool start_video(bool may_be_unseen)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    if (may_be_unseen || (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0))
        return true;
    SDL_SetError("SDL found only its %s driver", driver);
    return false;
}

kit_window *kit_window_open(const char *title, int width, int height, bool may_be_unseen)
{
    kit_window *window = calloc(1, sizeof *window);
    if (!window) {
        SDL_OutOfMemory();
        return NULL;
    }
    window->width = width;
    window->height = height;

    if (start_video(may_be_unseen))
        window->handle = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                          height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window->handle)
        window->backend = kit_sdl_backend_create(width, height, window->handle);
    if (window->handle && !window->backend)
        window->backend = kit_software_backend_create(width, height, show_software_frame, window);
    if (!window->backend) {
        char problem[PROBLEM_CAPACITY];
        SDL_strlcpy(problem, SDL_GetError(), sizeof problem); /* SDL_Quit forgets it */
        kit_window_close(window);
        SDL_SetError("%s", problem);
        return NULL;
    }
    return window;
}

const char *kit_window_problem(void)
{
    return SDL_GetError();
}

void kit_window_close(kit_window *window)
{
    if (!window)
        return;
    if (window->backend)
        window->backend->destroy(window->backend);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    SDL_Quit();
    free(window);
}

kit_backend *kit_window_backend(const kit_window *window)
{
    return window->backend;
}

static void move_button(kit_button *button, bool down)
{
    button->pressed |= down && !button->down;
    button->down = down;
    button->held = down || button->pressed;
}

static void settle_button(kit_button *button)
{
    button->pressed = false;
    button->held = button->down;
}

void kit_devices_settle(kit_devices *devices)
{
    for (size_t key = 0; key < SDL_NUM_SCANCODES; key++)
        settle_button(&devices->keys[key]);
    settle_button(&devices->left_button);
    settle_button(&devices->right_button);
}

bool kit_devices_take(kit_devices *devices, SDL_Scancode key)
{
    bool pressed = devices->keys[key].pressed;
    settle_button(&devices->keys[key]);
    return pressed;
}

bool kit_devices_any_pressed(const kit_devices *devices)
{
    for (size_t key = 0; key < SDL_NUM_SCANCODES; key++) {
        if (devices->keys[key].pressed)
            return true;
    }
    return devices->left_button.pressed || devices->right_button.pressed;
}

static kit_point find_pointer(const kit_window *window)
{
    SDL_Point pointer;
    SDL_Point size;
    SDL_GetMouseState(&pointer.x, &pointer.y);
    SDL_GetWindowSize(window->handle, &size.x, &size.y);
    SDL_Rect area = fit_screen(window, SDL_max(size.x, 1), SDL_max(size.y, 1));
    return (kit_point){(float)((pointer.x - area.x) * window->width) / (float)area.w,
                       (float)((pointer.y - area.y) * window->height) / (float)area.h};
}

bool kit_window_poll(kit_window *window, kit_devices *devices)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        switch (event.type) {
        case SDL_QUIT:
            return false;
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            move_button(&devices->keys[event.key.keysym.scancode], event.type == SDL_KEYDOWN);
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            if (event.button.button == SDL_BUTTON_LEFT)
                move_button(&devices->left_button, event.type == SDL_MOUSEBUTTONDOWN);
            if (event.button.button == SDL_BUTTON_RIGHT)
                move_button(&devices->right_button, event.type == SDL_MOUSEBUTTONDOWN);
            break;
        default:
            break;
        }
    }
    devices->pointer = find_pointer(window);
    return true;
}
