/* Keel's entries that run through libgame, written as a user would write them. */
#include "keel_scene.h"

#include <keel/game.h>

KEEL_QUERY(Falling, (write, Vel, vel));
KEEL_QUERY(Bouncing, (write, Pos, pos), (write, Vel, vel));
KEEL_QUERY(Ageing, (write, Age, age));
KEEL_QUERY(Fighting, (write, Health, health), (read, Damage, damage));
KEEL_QUERY(Mortal, (write, Health, health));
KEEL_QUERY(Drawn, (write, Sprite, sprite), (read, Health, health), (read, Pos, pos));

struct bench_trial {
    keel_game *game;
    keel_entity *handles;
};

KEEL_SYSTEM(gravity, (batch, Falling, batch))
{
    KEEL_SIMD_ROWS(i, batch)
        batch.vel.y[i] = fallen(batch.vel.y[i]);
}

KEEL_SYSTEM(move, (batch, Moving, batch))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.pos.x[i] = moved(batch.pos.x[i], batch.vel.x[i]);
        batch.pos.y[i] = moved(batch.pos.y[i], batch.vel.y[i]);
        batch.pos.z[i] = moved(batch.pos.z[i], batch.vel.z[i]);
    }
}

/* GCC makes a conditional negation into a masked store, which is slow; a product with a sign has none. */
KEEL_SYSTEM(bounce, (batch, Bouncing, batch))
{
    KEEL_SIMD_ROWS(i, batch) {
        float height = batch.pos.y[i];
        float speed = batch.vel.y[i];
        batch.vel.y[i] = speed * bounced(1, height);
        batch.pos.y[i] = height * bounced(1, height);
    }
}

KEEL_SYSTEM(age, (batch, Ageing, batch))
{
    KEEL_SIMD_ROWS(i, batch) {
        batch.age.seconds[i] += TIME_STEP;
        batch.age.ticks[i]++;
    }
}

KEEL_SYSTEM(hurt, (batch, Fighting, batch))
{
    KEEL_SIMD_ROWS(i, batch)
        batch.health.hp[i] = wounded(batch.health.hp[i], batch.damage.attack[i], batch.damage.defence[i]);
}

KEEL_SYSTEM(revive, (batch, Mortal, batch))
{
    KEEL_SIMD_ROWS(i, batch)
        batch.health.hp[i] = revived(batch.health.hp[i], batch.health.max[i]);
}

KEEL_SYSTEM(glyph, (batch, Drawn, batch))
{
    KEEL_SIMD_ROWS(i, batch)
        batch.sprite.glyph[i] = glyph_for(batch.health.hp[i], batch.health.max[i], batch.pos.y[i]);
}

static bench_trial *create_frame(const bench_scene *scene)
{
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.threads = 1, .on_error.report = fail_on_error});
    keel_add_module(builder, keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, gravity);
    keel_add_system(builder, KEEL_UPDATE, move);
    keel_add_system(builder, KEEL_UPDATE, bounce);
    keel_add_system(builder, KEEL_UPDATE, age);
    keel_add_system(builder, KEEL_UPDATE, hurt);
    keel_add_system(builder, KEEL_UPDATE, revive);
    keel_add_system(builder, KEEL_UPDATE, glyph);

    bench_trial *trial = bench_allocate(1, sizeof *trial);
    trial->game = keel_builder_finish(builder);
    keel_game_start(trial->game);
    trial->handles = spawn_scene(keel_game_world(trial->game), scene);
    return trial;
}

static size_t count_entities(bench_trial *trial)
{
    return keel_world_count(keel_game_world(trial->game));
}

static void read_entity(bench_trial *trial, size_t index, bench_entity *entity)
{
    read_handle(keel_game_world(trial->game), trial->handles[index], entity);
}

static void destroy(bench_trial *trial)
{
    keel_game_destroy(trial->game);
    bench_release(trial->handles);
    bench_release(trial);
}

static void tick(bench_trial *trial)
{
    keel_game_update(trial->game);
}

static const bench_entry entries[] = {
    {JOB_FRAME, .create = create_frame, .run = tick},
    {.job = JOB_NONE},
};

const bench_subject subject_keel_game = {
    .name = "keel",
    .entries = entries,
    .count = count_entities,
    .read = read_entity,
    .destroy = destroy,
};
