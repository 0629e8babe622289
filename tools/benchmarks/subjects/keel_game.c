/* Keel's entries that run through libgame, written as a user would write them. */
#include "keel_scene.h"

KEEL_QUERY(Falling, (write, Vel, vel));
KEEL_QUERY(Bouncing, (write, Pos, pos), (write, Vel, vel));
KEEL_QUERY(Ageing, (write, Age, age));
KEEL_QUERY(Fighting, (write, Health, health), (read, Damage, damage));
KEEL_QUERY(Mortal, (write, Health, health));
KEEL_QUERY(Drawn, (write, Sprite, sprite), (read, Health, health), (read, Pos, pos));

struct bench_trial {
    size_t count;
    keel_game *game;
    keel_entity *handles;
    keel_entity *shuffled;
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

keel_game *start_frame_game(keel_executor *executor)
{
    keel_builder *builder =
        keel_builder_create(&(keel_game_desc){.executor = executor, .on_error.report = fail_on_error});
    keel_add_module(builder, keel_core_module);
    keel_add_system(builder, KEEL_UPDATE, gravity);
    keel_add_system(builder, KEEL_UPDATE, move);
    keel_add_system(builder, KEEL_UPDATE, bounce);
    keel_add_system(builder, KEEL_UPDATE, age);
    keel_add_system(builder, KEEL_UPDATE, hurt);
    keel_add_system(builder, KEEL_UPDATE, revive);
    keel_add_system(builder, KEEL_UPDATE, glyph);

    keel_game *game = keel_builder_finish(builder);
    keel_game_start(game);
    return game;
}

static bench_trial *create(const bench_scene *scene)
{
    bench_trial *trial = bench_allocate(1, sizeof *trial);
    trial->count = scene->count;
    trial->game = start_frame_game(NULL);
    trial->handles = spawn_scene(keel_game_world(trial->game), scene);
    trial->shuffled = bench_allocate(scene->count, sizeof *trial->shuffled);
    for (size_t i = 0; i < scene->count; i++)
        trial->shuffled[i] = trial->handles[scene->order[i]];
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
    bench_release(trial->shuffled);
    bench_release(trial->handles);
    bench_release(trial);
}

static void tick(bench_trial *trial)
{
    keel_game_update(trial->game);
}

static void add_by_commands(bench_trial *trial)
{
    keel_commands *commands = keel_game_commands(trial->game);
    for (size_t i = 0; i < trial->count; i++)
        keel_cmd_set_from(commands, trial->shuffled[i], Health, &full_health);
    keel_game_flush(trial->game);
}

static void remove_by_commands(bench_trial *trial)
{
    keel_commands *commands = keel_game_commands(trial->game);
    for (size_t i = 0; i < trial->count; i++)
        keel_cmd_remove(commands, trial->shuffled[i], Health);
    keel_game_flush(trial->game);
}

static const bench_entry entries[] = {
    {JOB_FRAME, .create = create, .run = tick},
    {JOB_ADD_REMOVE_CMD, .create = create, .run = add_by_commands, .undo = remove_by_commands},
    {.job = JOB_NONE},
};

const bench_subject subject_keel_game = {
    .name = "keel",
    .entries = entries,
    .count = count_entities,
    .read = read_entity,
    .destroy = destroy,
};
