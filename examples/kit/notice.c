/* The notice keeps real time, so it also goes away while the game stands still. */
#include "kit/notice.h"

#include "kit/font.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    TEXT_CAPACITY = 64,
    TEXT_SIZE = 22,
    STRIP_HEIGHT = 40,
    STRIP_RISE = 148, /* of its top, from the bottom of the screen */
    TOP_LAYER = INT_MAX,
};

static const kit_color STRIP_COLOR = 0x000000b0;

typedef struct kit_notice {
    char text[TEXT_CAPACITY];
    int64_t left_ns;
} kit_notice;
KEEL_SERVICE(kit_notice);

void kit_notify(keel_game *game, int64_t duration_ns, const char *format, ...)
{
    kit_notice *notice = keel_service(game, kit_notice);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notice->text, sizeof notice->text, format, arguments);
    va_end(arguments);
    notice->left_ns = duration_ns;
}

const char *kit_notice_text(const keel_game *game)
{
    return keel_service(game, kit_notice)->text;
}

KEEL_SYSTEM(draw_notice, (service_write, kit_notice, notice), (service_write, kit_canvas, canvas),
            (service, kit_font, font), (resource, kit_screen, screen), (frame, frame))
{
    if (!notice->text[0])
        return;
    kit_rectangle strip = {0, (float)(screen->height - STRIP_RISE), (float)screen->width, STRIP_HEIGHT};
    kit_point middle = {strip.width / 2, strip.y + strip.height / 2};
    kit_draw_rectangle(canvas, strip, STRIP_COLOR, TOP_LAYER);
    kit_print(canvas, font,
              (kit_text){middle, TEXT_SIZE, KIT_ALIGN_CENTRE, .layer = TOP_LAYER, .middle = true}, "%s",
              notice->text);

    notice->left_ns -= frame->elapsed_ns;
    if (notice->left_ns <= 0)
        notice->text[0] = '\0';
}

static void install(keel_builder *builder)
{
    keel_add_module(builder, kit_font_module);
    keel_add_service(builder, kit_notice, .size = sizeof(kit_notice));
    keel_add_system(builder, KEEL_RENDER, draw_notice);
}

const keel_module kit_notice_module = {.name = "kit.notice", .install = install, .needs = "kit.canvas"};
