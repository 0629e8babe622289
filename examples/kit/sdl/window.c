/* The window on SDL. The game's screen is scaled to fit it, between black bars if their shapes differ. */
#include "kit/window.h"

#include "kit/sdl/sdl.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    PROBLEM_CAPACITY = 256
};

struct kit_window {
    SDL_Window *handle;
    kit_backend *backend;
    kit_point screen; /* the size of the game's */
};

static void show_software_frame(const kit_image *frame, void *context)
{
    const kit_window *window = context;
    SDL_Surface *target = SDL_GetWindowSurface(window->handle);
    SDL_Surface *source = SDL_CreateRGBSurfaceWithFormatFrom(
        frame->pixels, frame->width, frame->height, sizeof(kit_pixel) * CHAR_BIT,
        frame->width * (int)sizeof(kit_pixel), SDL_PIXELFORMAT_RGBA32);
    if (target && source) {
        kit_rectangle fit = kit_fit(window->screen, (kit_point){(float)target->w, (float)target->h});
        SDL_Rect area = {(int)fit.x, (int)fit.y, (int)fit.width, (int)fit.height};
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
    window->screen = (kit_point){(float)width, (float)height};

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
    (void)SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* a game can do without */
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

bool kit_window_poll(kit_window *window, kit_devices *devices)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT)
            return false;
        SDL_Point size;
        SDL_GetWindowSize(window->handle, &size.x, &size.y);
        kit_devices_handle(devices, &event, window->screen, (kit_point){(float)size.x, (float)size.y});
    }
    return true;
}
