/* RENDER systems may read the game but not write it, so nothing here can change how a round goes. */
#include "view.h"

#include "kit/font.h"
#include "kit/mixer.h"
#include "rules.h"

enum {
    LAYER_FIELD,
    LAYER_SQUARES,
    LAYER_PLAYER,
    LAYER_TEXT,
};

static const kit_color GOOD_FLASH = 0xe0f3d8ff, BAD_FLASH = 0xf9d8cfff;
static const kit_color FAINT = 0x22242b20, HINT = 0x55565cff, VEIL = 0x16223ad8;
static const kit_rectangle FIELD = {0, 0, FIELD_WIDTH, FIELD_HEIGHT};

KEEL_QUERY(Visible, (read, Position, at), (read, Size, size), (read, Paint, paint),
           (optional_read, Player, player));

KEEL_SYSTEM(draw_squares, (batch, Visible, squares), (service_write, kit_canvas, canvas))
{
    KEEL_ROWS(i, squares) {
        float side = 2 * squares.size.half[i];
        kit_sprite sprite = {kit_canvas_square(canvas), .at = {squares.at.x[i], squares.at.y[i]},
                             .layer = squares.player ? LAYER_PLAYER : LAYER_SQUARES, .depth = -side};
        sprite.key = squares.entities[i];
        sprite.scale = (kit_point){side + 4, side + 4};
        sprite.tint = squares.paint[i].outline;
        kit_draw(canvas, sprite);
        sprite.scale = (kit_point){side, side};
        sprite.tint = squares.paint[i].color;
        kit_draw(canvas, sprite);
    }
}

static kit_text line_at(float y, float size, kit_color color, int layer)
{
    return (kit_text){{FIELD_WIDTH / 2, y}, size, KIT_ALIGN_CENTRE, color, .layer = layer, .middle = true};
}

KEEL_SYSTEM(draw_round, (service_write, kit_canvas, canvas), (service, kit_font, font), (read, Round, round),
            (mode, Phase, phase), (time, time), (call, call))
{
    bool over = phase->current == GAME_OVER;
    if (!over && time->now_ns < round->flash_ends_ns)
        kit_draw_rectangle(canvas, FIELD, round->flash_is_bad ? BAD_FLASH : GOOD_FLASH, LAYER_FIELD);

    kit_text score = line_at(FIELD_HEIGHT / 2, 140, FAINT, LAYER_FIELD);
    if (over || keel_game_paused(keel_call_game(call))) {
        kit_draw_rectangle(canvas, FIELD, VEIL, LAYER_TEXT);
        kit_print(canvas, font, line_at(190, 40, PAPER, LAYER_TEXT), over ? "Game over" : "Paused");
        kit_print(canvas, font, line_at(410, 20, PAPER, LAYER_TEXT),
                  over ? "Click to play again" : "Click to go on");
        score = line_at(FIELD_HEIGHT / 2, 140, PAPER, LAYER_TEXT);
    } else if (round->score < 5) {
        kit_text hint = line_at(570, 20, HINT, LAYER_TEXT);
        hint.outline = PAPER;
        kit_print(canvas, font, hint, "Eat blue squares before you shrink away");
    }
    kit_print(canvas, font, score, "%u", (unsigned)round->score);
}

static const kit_tone blip[] = {{KIT_TRIANGLE, 520, .end_hertz = 780, .seconds = 0.12f, .volume = 0.4f}};
static const kit_tone thud[] = {{KIT_SQUARE, 130, .end_hertz = 65, .seconds = 0.2f, .volume = 0.3f}};
static const kit_tone sigh[] = {{KIT_TRIANGLE, 390, .end_hertz = 98, .seconds = 0.9f, .volume = 0.5f}};

KEEL_SYSTEM(play_sounds, (service_write, kit_mixer, mixer), (event_reader, Bite, bites),
            (event_reader, Starved, starved))
{
    KEEL_EVENTS(Bite, bite, bites)
        kit_play(mixer, (kit_cue){.sound = bite->size > LARGEST_SAFE_SIZE ? "thud" : "blip"});
    if (keel_event_count(starved) > 0)
        kit_play(mixer, (kit_cue){.sound = "sigh"});
}

static void install(keel_builder *builder)
{
    kit_add_sound(builder, "blip", (kit_score){KIT_TONES(blip)});
    kit_add_sound(builder, "thud", (kit_score){KIT_TONES(thud)});
    kit_add_sound(builder, "sigh", (kit_score){KIT_TONES(sigh)});
    keel_add_system(builder, KEEL_RENDER, draw_squares);
    keel_add_system(builder, KEEL_RENDER, draw_round);
    keel_add_system(builder, KEEL_RENDER, play_sounds);
}

const keel_module view_module = {.name = "view", .install = install, .needs = "rules, kit.canvas, kit.font"};

/* To the kit, a finger is a pointer that holds the left button. */
void play(keel_game *game, const kit_devices *devices)
{
    kit_point at = devices->has_pointer ? devices->pointer : (kit_point){FIELD_WIDTH / 2, FIELD_HEIGHT / 2};
    keel_set_input(game, Controls, at.x, at.y, .restart = devices->left_button.pressed);
}
