/* The title: the cultivator on a peak, against the moon. The landscape is too large for the atlas, so it is a
 * texture of its own, a counted asset that is painted when it is first wanted. */
#include "view/interface/widgets.h"

#include <inttypes.h>

enum {
    RIDGES = 4,
    STARS = 90,
    WHEEL_SWORDS = 20,
};

static const char LANDSCAPE[] = "landscape";
static const kit_point MOON = {900, 300};
static const float MOON_RADIUS = 178;
static const kit_point PEAK = {900, 452};
static const float TEXT_X = 320;

typedef struct Title {
    keel_assets *assets;
    keel_asset landscape;
} Title;
KEEL_SERVICE(Title);

static kit_color sky_at(float x, float y)
{
    const float beyond_rim = hypotf(x - MOON.x, y - MOON.y) - MOON_RADIUS;
    const kit_color night = kit_color_mix(INK, 0x1f5063ff, y / SCREEN_HEIGHT);
    if (beyond_rim > 1)
        return kit_color_mix(night, 0x5fb5b8ff, 0.6f / glm_pow2(1 + beyond_rim / 170));
    const float mottle = sinf(x / 37 + 2 * sinf(y / 53)) * sinf(y / 41 + 2 * sinf(x / 67));
    const kit_color face = kit_color_mix(0x8fd0ccff, 0x6fb4baff, glm_smoothstep(-0.6f, 1, mottle) * 0.6f);
    return kit_color_mix(face, DEEP_JADE, glm_clamp_zo(beyond_rim));
}

/* The skyline of a ridge, counted from the furthest. The last is the peak that the cultivator stands on. */
static float skyline(int ridge, float x)
{
    const float rough = 5 * sinf(x / 13 + (float)ridge) + 2.5f * sinf(x / 5.3f);
    if (ridge == RIDGES - 1) {
        const float beyond_ledge = fmaxf(fabsf(x - PEAK.x) - 46, 0);
        return PEAK.y + 11 * powf(beyond_ledge, 0.56f) + rough * fminf(beyond_ledge / 20, 1);
    }
    const float along = x / (70 + 22 * (float)ridge) + 2.1f * (float)ridge;
    const float spires = glm_pow2(sinf(along)) * (0.65f + 0.35f * sinf(along / 2.3f + 1));
    return 540 + 65 * (float)ridge - 130 * spires + rough;
}

/* Of that ridge and all behind it. What a ridge hides is not worked out. */
static kit_color landscape_at(const float tops[RIDGES], int ridge, float x, float y)
{
    static const kit_color rock[RIDGES] = {0x27566aff, 0x1b3f54ff, 0x132b3fff, INK};
    static const kit_color mist[RIDGES] = {0x4b8894ff, 0x336877ff, 0x22485aff, NIGHT};
    while (ridge >= 0 && y <= tops[ridge])
        ridge--;
    if (ridge < 0)
        return sky_at(x, y);
    const kit_color slope = kit_color_mix(rock[ridge], mist[ridge], (y - 420 - 65 * (float)ridge) / 190);
    const float cover = (y - tops[ridge]) / 2;
    return cover >= 1 ? slope : kit_color_mix(landscape_at(tops, ridge - 1, x, y), slope, cover);
}

static void paint_landscape(kit_image *image)
{
    for (int x = 0; x < image->width; x++) {
        float tops[RIDGES];
        for (int ridge = 0; ridge < RIDGES; ridge++)
            tops[ridge] = skyline(ridge, (float)x);
        for (int y = 0; y < image->height; y++)
            image->pixels[y * image->width + x] =
                kit_pixel_from_color(landscape_at(tops, RIDGES - 1, (float)x, (float)y), 1);
    }
}

KEEL_SERVICE_INIT(init_title, Title, title, (view_assets, assets))
{
    title->assets = assets;
    return true;
}

static void dispose_title(void *service)
{
    Title *title = service;
    if (title->landscape)
        keel_asset_release(title->assets, title->landscape);
}

static void draw_stars(Scene *scene, float seconds)
{
    keel_random random = keel_random_from_seed(STARS);
    for (int i = 0; i < STARS; i++) {
        kit_point at;
        at.x = keel_random_range(&random, 0, SCREEN_WIDTH);
        at.y = keel_random_range(&random, 0, 390);
        const kit_sprite star = round_sprite(&scene->art->star, at, keel_random_range(&random, 2, 5));
        const bool behind_text = at.x < 2 * TEXT_X && at.y > 150;
        if (!behind_text && hypotf(at.x - MOON.x, at.y - MOON.y) > MOON_RADIUS)
            scene_shine(scene, star, MIST, 0.6f + 0.4f * sinf(seconds + (float)i));
    }
}

static void draw_tableau(Scene *scene, float seconds)
{
    const Art *art = scene->art;
    kit_sprite seal = round_sprite(&art->seal, MOON, MOON_RADIUS - 34);
    seal.rotation = -0.05f * seconds;
    scene_stain(scene, seal, DEEP_JADE, 0.35f);
    for (int i = 0; i < WHEEL_SWORDS; i++) {
        const float angle = FULL_TURN * (float)i / WHEEL_SWORDS + 0.1f * seconds;
        const float radius = MOON_RADIUS + 58 + 5 * sinf(2 * seconds + (float)i);
        const kit_point at = {MOON.x + radius * cosf(angle), MOON.y + radius * sinf(angle)};
        kit_draw(scene->canvas, (kit_sprite){.picture = &art->swords[i % 2 ? ELEMENT_NONE : 1 + i / 2 % 4],
                                             .at = at,
                                             .scale = {1.45f, 1.45f},
                                             .rotation = angle,
                                             .fade = (at.y - PEAK.y + 10) / 40,
                                             .layer = LAYER_INTERFACE});
    }
    kit_draw(scene->canvas, (kit_sprite){.picture = &art->cultivator[GESTURE_GUIDING][0],
                                         .at = {PEAK.x, PEAK.y - 84},
                                         .scale = {-2.4f, 2.4f},
                                         .layer = LAYER_INTERFACE});
}

KEEL_SYSTEM(draw_title, (service_write, Title, title), (service_write, Scene, scene),
            (service_write, Actions, actions), (read, Progress, progress), (time, time), (frame, frame))
{
    const float seconds = ((float)time->tick + frame->fraction) * time->step_seconds;
    if (!title->landscape)
        title->landscape = keel_acquire(title->assets, kit_texture, LANDSCAPE);
    const kit_picture landscape = kit_texture_picture(title->assets, title->landscape);
    kit_draw(
        scene->canvas,
        (kit_sprite){.picture = &landscape, .at = {MIDDLE, SCREEN_HEIGHT / 2.0f}, .layer = LAYER_INTERFACE});
    draw_stars(scene, seconds);
    draw_tableau(scene, seconds);

    draw_text(scene, centred(TEXT_X, 200, 84, SILK), "Flying Sword");
    draw_divider(scene, (kit_point){TEXT_X, 270}, 520, GOLD);
    draw_text(scene, centred(TEXT_X, 302, 21, MIST), "Outlast the night. Your swords fight for you.");
    draw_button(scene, actions, ACTION_CONFIRM, (kit_point){TEXT_X, 378}, "Begin");

    const uint64_t best = best_score_yet(progress);
    if (best > 0)
        draw_text(scene, centred(TEXT_X, 460, TEXT_BODY, GOLD), "Best score: %" PRIu64, best);
    draw_text(scene, aligned(KIT_ALIGN_LEFT, 24, SCREEN_HEIGHT - 24, TEXT_SMALL, MIST),
              "A sample game for Keel");
}

static void install(keel_builder *builder)
{
    kit_add_texture(builder, (kit_texture_desc){.key = LANDSCAPE,
                                                .paint = paint_landscape,
                                                .width = SCREEN_WIDTH,
                                                .height = SCREEN_HEIGHT});
    keel_add_service(builder, Title, .size = sizeof(Title), .init = KEEL_FUNCTION(init_title),
                     .dispose = dispose_title);

    /* Not "in SCREEN_TITLE", since a frame may come before the first tick has entered it. */
    keel_add_system(builder, KEEL_RENDER, draw_title, .sets = KEEL_NOT_IN_MODE(Screen, SCREEN_RUN));
}

const keel_module title_module = {.name = "view.title", .install = install, .needs = "scene, view.actions"};
