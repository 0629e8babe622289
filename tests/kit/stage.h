/* A game with the kit's view and nothing else, drawn by a test, in an empty folder. */
#ifndef TESTS_KIT_STAGE_H
#define TESTS_KIT_STAGE_H

#include "fixtures/folder.h"

#include "kit/font.h"
#include "kit/input.h"
#include "kit/mixer.h"

#include "support/errors.h"

enum {
    WIDTH = 320,
    HEIGHT = 200,
};

#define BLACK 0x000000ffu
#define WHITE 0xffffffffu
#define RED 0xff0000ffu
#define BLUE 0x0000ffffu
#define MAGENTA 0xff00ffffu

typedef struct Stage {
    error_log errors;
    keel_builder *builder;
    keel_game *game;
    keel_assets *assets;
    kit_canvas *canvas;
    kit_font *font;
    kit_mixer *mixer;
    kit_backend *software;
    void (*draw)(void);
    kit_pixel seen[HEIGHT][WIDTH]; /* by the software backend */
} Stage;

extern Stage stage;

/* A suite's init and fini, with a builder that a test may add to. Closing expects that no error is left. */
void stage_open(void);
void stage_close(void);

void stage_start(void);
/* Runs a frame, in whose RENDER `draw` is called. */
void stage_draw(void (*draw)(void));

kit_color color_of(kit_pixel pixel);
kit_color seen_at(int x, int y);

#endif
