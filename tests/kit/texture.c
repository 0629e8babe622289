/* Textures from files, from embedded bytes and from code. */
#include "stage.h"

#include "kit/file.h"

#include <stb_image_write.h>

#include <stdlib.h>

TestSuite(texture, .init = stage_open, .fini = stage_close);

static keel_asset texture;

/* Red on the left, and half-clear white on the right. */
static void write_png(const char *path)
{
    unsigned char channels[8][8][4];
    for (int i = 0; i < 64; i++)
        memcpy(channels[i / 8][i % 8], i % 8 < 4 ? "\xff\x00\x00\xff" : "\xff\xff\xff\x80", 4);
    cr_assert(stbi_write_png(path, 8, 8, 4, channels, 0));
}

static void draw_texture(void)
{
    kit_picture picture = kit_texture_picture(stage.assets, texture);
    kit_draw(stage.canvas, (kit_sprite){.picture = &picture, .at = {50, 50}});
}

static void show(const char *key)
{
    texture = keel_acquire(stage.assets, kit_texture, key);
    cr_assert(keel_asset_release(stage.assets, texture)); /* it lasts until the frame's end */
    stage_draw(draw_texture);
}

static void assert_png_is_seen(void)
{
    cr_assert_eq(seen_at(45, 50), BLACK);
    cr_assert_eq(seen_at(46, 46), RED);
    cr_assert_eq(seen_at(53, 53), 0x808080ff);
    cr_assert_eq(seen_at(54, 50), BLACK);
}

Test(texture, a_png_file_is_drawn_a_texel_to_a_pixel_with_its_alpha)
{
    write_png("flag.png");
    stage_start();
    show("flag.png");
    assert_png_is_seen();
    cr_assert_eq(keel_asset_status_of(stage.assets, texture), KEEL_ASSET_ABSENT);
    cr_assert(kit_canvas_save_png(stage.canvas, "after.png"), "a screenshot outlives the texture");
}

Test(texture, an_embedded_png_needs_no_file)
{
    size_t size = 0;
    write_png("flag.png");
    unsigned char *bytes = kit_read_file("flag.png", &size);
    kit_add_texture(stage.builder, (kit_texture_desc){.key = "flag", .png = bytes, .png_size = size});
    stage_start();
    show("flag");
    assert_png_is_seen();
    free(bytes);
}

static int paintings;

static void paint_disc(kit_image *image)
{
    kit_sketch sketch = kit_image_sketch(image, (kit_point){20, 20});
    kit_paint_ellipse(&sketch, (kit_ink){.color = BLUE}, 0, 0, 9, 9);
    paintings++;
}

Test(texture, one_from_code_is_painted_once_while_it_is_held)
{
    kit_add_texture(stage.builder,
                    (kit_texture_desc){.key = "disc", .paint = paint_disc, .width = 40, .height = 40});
    stage_start();
    cr_assert_eq(paintings, 0);
    keel_asset held = keel_acquire(stage.assets, kit_texture, "disc");
    show("disc");
    show("disc");
    cr_assert_eq(paintings, 1);
    cr_assert_eq(seen_at(65, 50), BLUE);
    cr_assert_eq(seen_at(66, 66), BLACK);
    keel_asset_release(stage.assets, held);
}

Test(texture, a_missing_or_bad_file_is_named_and_drawn_as_a_chequer)
{
    size_t size = 0;
    write_png("flag.png");
    unsigned char *bytes = kit_read_file("flag.png", &size);
    write_file("cut.png", bytes, size - 20);
    write_file("stub.png", bytes, 12);
    bytes[18] = 0x40; /* in the width */
    write_file("huge.png", bytes, size);
    write_text("diary.png", "Dear diary");
    write_text("empty.png", "");
    free(bytes);

    static const struct {
        const char *key;
        keel_error_code code;
        const char *cause;
    } files[] = {
        {"missing.png", KEEL_ERROR_FILE, "No such file"},
        {".", KEEL_ERROR_FILE, "directory"},
        {"cut.png", KEEL_ERROR_FORMAT, "cut short"},
        {"stub.png", KEEL_ERROR_FORMAT, "header is damaged"},
        {"huge.png", KEEL_ERROR_FORMAT, "over 8192"},
        {"diary.png", KEEL_ERROR_FORMAT, "does not start as one"},
        {"empty.png", KEEL_ERROR_FORMAT, "not a usable PNG"},
    };
    stage_start();
    for (size_t i = 0; i < sizeof files / sizeof files[0]; i++) {
        show(files[i].key);
        assert_error(&stage.errors, files[i].code, files[i].key, files[i].cause);
        cr_assert_eq(seen_at(58, 58), MAGENTA);
        cr_assert_eq(seen_at(42, 58), BLACK);
    }
}

Test(texture, a_desc_with_no_source_fails_the_build)
{
    kit_add_texture(stage.builder, (kit_texture_desc){.key = "nothing"});
    assert_error(&stage.errors, KEEL_ERROR_ARGUMENT, "'nothing'", "paint with a size");
}
