/* Laying out and drawing text. What needs the TrueType face is skipped in a build without it. */
#include "stage.h"

#include "kit/file.h"

#include <SDL_stdinc.h>

#include <stdlib.h>

TestSuite(font, .init = stage_open, .fini = stage_close);

static const float CLOSE = 0.01f;

static kit_text style;
static const char *text;
static kit_rectangle extent;

static void draw_text(void)
{
    kit_draw_rectangle(stage.canvas, (kit_rectangle){0, 0, WIDTH, HEIGHT}, BLACK, -1);
    extent = kit_print(stage.canvas, stage.font, style, "%s", text);
}

static void print(kit_text new_style, const char *new_text)
{
    style = new_style;
    text = new_text;
    stage_draw(draw_text);
}

static float width_of(const char *words)
{
    return kit_measure(stage.font, (kit_text){.size = 20}, "%s", words).width;
}

typedef struct ink {
    int left, top, right, bottom, count;
} ink;

/* The pixels that are more than half that colour. */
static ink find_ink(kit_color color)
{
    ink ink = {WIDTH, HEIGHT, 0, 0, 0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            if ((seen_at(x, y) ^ color) & 0x80808000)
                continue;
            ink = (struct ink){SDL_min(ink.left, x), SDL_min(ink.top, y), SDL_max(ink.right, x + 1),
                               SDL_max(ink.bottom, y + 1), ink.count + 1};
        }
    }
    return ink;
}

static void need_true_type(void)
{
    if (!TYPEFACE_FILE[0])
        cr_skip_test("this build has no TrueType face");
}

Test(font, capitals_fill_the_extent_in_each_alignment)
{
    stage_start();
    for (kit_alignment alignment = KIT_ALIGN_LEFT; alignment <= KIT_ALIGN_RIGHT; alignment++) {
        print((kit_text){.at = {160, 50}, .size = 30, .alignment = alignment}, "HELM");
        ink ink = find_ink(WHITE);
        cr_assert_float_eq(extent.x + extent.width * (float)alignment / 2, 160, CLOSE);
        cr_assert_float_eq(ink.left, extent.x, 3);
        cr_assert_float_eq(ink.right, extent.x + extent.width, 3);
        cr_assert_float_eq(ink.top, 50, 2);
        cr_assert_float_eq(ink.bottom, 50 + extent.height, 2);
    }
    print((kit_text){.at = {10, 50}, .size = 30, .middle = true}, "HELM");
    cr_assert_float_eq(find_ink(WHITE).top + find_ink(WHITE).bottom, 100, 2);
}

Test(font, has_small_letters_accents_and_kerning)
{
    need_true_type();
    stage_start();
    cr_assert_lt(width_of("AV"), width_of("A") + width_of("V") - 1);
    print((kit_text){.at = {10, 50}, .size = 30}, "e");
    cr_assert_gt(find_ink(WHITE).top, 53);
    float plain_width = extent.width;
    print(style, "\xc3\xa9");
    cr_assert_lt(find_ink(WHITE).top, 52);
    cr_assert_float_eq(extent.width, plain_width, 1);
}

Test(font, wraps_at_spaces_and_breaks_only_a_word_that_cannot_fit)
{
    stage_start();
    kit_text narrow = {.size = 20, .leading = 2, .wrap = width_of("one two") + 1};
    float line = kit_measure(stage.font, narrow, "one").height;
    kit_rectangle wrapped = kit_measure(stage.font, narrow, "one two   one two one");
    cr_assert_float_eq(wrapped.width, width_of("one two"), CLOSE);
    cr_assert_float_eq(wrapped.height, line + 2 * 40, CLOSE);
    cr_assert_float_eq(kit_measure(stage.font, narrow, "one\n\ntwo").height, line + 2 * 40, CLOSE);
    cr_assert_float_eq(kit_measure(stage.font, narrow, "one three").width, width_of("three"), CLOSE);
    cr_assert_leq(kit_measure(stage.font, narrow, "incomprehensibilities").width, narrow.wrap);
    narrow.wrap = 1;
    cr_assert_float_eq(kit_measure(stage.font, narrow, "abc").height, line + 2 * 40, CLOSE);
    cr_assert_eq(kit_measure(stage.font, narrow, "%s", "").height, 0);
}

Test(font, an_outline_surrounds_the_letters_and_a_shadow_falls_below)
{
    stage_start();
    print((kit_text){.at = {20, 50}, .size = 40, .outline = RED}, "H");
    ink letter = find_ink(WHITE);
    ink outline = find_ink(RED);
    cr_assert(outline.left < letter.left && outline.top < letter.top);
    cr_assert(outline.right > letter.right && outline.bottom > letter.bottom);

    print((kit_text){.at = {20, 50}, .size = 40, .shadow = RED}, "H");
    cr_assert_geq(find_ink(RED).top, letter.top);
    cr_assert_eq(find_ink(RED).bottom, letter.bottom + 2);
}

Test(font, broken_and_overlong_text_is_drawn_as_far_as_it_goes)
{
    stage_start();
    print((kit_text){.at = {10, 50}}, "\x80 \xc0\x80 \xff\xff H \xe2\x82");
    cr_assert_gt(find_ink(WHITE).count, 0);
    cr_assert_float_eq(kit_measure(stage.font, style, "%05000d", 0).width,
                       kit_measure(stage.font, style, "%01023d", 0).width, CLOSE);
}

static int texels_in_cache(void)
{
    const kit_image *cache =
        &keel_asset_data(stage.assets, kit_texture, keel_asset_of(kit_texture, "kit.glyphs"))->image;
    int count = 0;
    for (int i = 0; i < cache->width * cache->height; i++)
        count += cache->pixels[i].alpha > 0;
    return count;
}

Test(font, text_looks_the_same_after_the_cache_has_turned_over)
{
    stage_start();
    print((kit_text){.at = {10, 50}, .size = 13}, "Health 100");
    ink before = find_ink(WHITE);
    for (int size = 96, held = 0; texels_in_cache() >= held; size -= 8) {
        cr_assert_gt(size, 0, "the cache was never emptied");
        held = texels_in_cache();
        print((kit_text){.size = (float)size, .outline = RED},
              "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    }
    print((kit_text){.at = {10, 50}, .size = 13}, "Health 100");
    ink after = find_ink(WHITE);
    cr_assert_gt(before.count, 50);
    cr_assert_arr_eq(&before, &after, sizeof before);
}

static ink print_in(const char *key)
{
    keel_asset typeface = keel_acquire(stage.assets, kit_typeface, key);
    keel_asset_release(stage.assets, typeface);
    print((kit_text){.at = {10, 50}, .size = 26, .typeface = typeface}, "Sword");
    return find_ink(WHITE);
}

Test(font, a_missing_or_foreign_file_is_named_and_its_text_drawn_in_strokes)
{
    stage_start();
    int strokes = print_in(KIT_STROKE_TYPEFACE).count;
    cr_assert_gt(strokes, 200);
    cr_assert_eq(print_in("missing.ttf").count, strokes);
    assert_error(&stage.errors, KEEL_ERROR_FILE, "missing.ttf", "No such file");
    write_text("diary.ttf", "Dear diary, today I played a game.");
    cr_assert_eq(print_in("diary.ttf").count, strokes);
    assert_error(&stage.errors, KEEL_ERROR_FORMAT, "diary.ttf", "not a usable TrueType file");
}

Test(font, a_file_is_loaded_whole_and_refused_when_cut)
{
    need_true_type();
    size_t size = 0;
    unsigned char *bytes = kit_read_file(TYPEFACE_FILE, &size);
    write_file("cut.ttf", bytes, size / 2);
    free(bytes);
    stage_start();
    cr_assert_eq(print_in(TYPEFACE_FILE).count, print_in(KIT_USUAL_TYPEFACE).count);
    print_in("cut.ttf");
    assert_error(&stage.errors, KEEL_ERROR_FORMAT, "cut.ttf", "cut short");
}
