/* The limit for loops: an array for each field, with the entities grouped by the components they have.
 *
 * Tags split nothing, and there is no query or scheduler. */
#include "../subject.h"

#include <string.h>

/* Every field takes four bytes, so a bench_entity is a row of words, and each word has a column. */
enum {
    WORD = 4,
    WORDS = sizeof(bench_entity) / WORD,
    ROWS_PER_LINE = 64 / WORD,
    MOST_GROUPS = 1 << COMPONENT_COUNT,
};

typedef struct group {
    uint32_t has;
    size_t count;
    size_t stride; /* bytes from one column to the next, in whole cache lines */
    char *columns;
} group;

#define COLUMN(group, T, field) \
    ((T *)((group)->columns + offsetof(bench_entity, field) / WORD * (group)->stride))

struct bench_trial {
    const bench_scene *scene;
    group groups[MOST_GROUPS];
    size_t group_count;
    size_t *rows; /* each entity's, in its group */
};

static group *group_of(bench_trial *trial, size_t index)
{
    uint32_t has = trial->scene->entities[index].has;
    for (size_t i = 0; i < trial->group_count; i++)
        if (trial->groups[i].has == has)
            return &trial->groups[i];
    trial->groups[trial->group_count].has = has;
    return &trial->groups[trial->group_count++];
}

static char *cell(const group *group, size_t word, size_t row)
{
    return group->columns + word * group->stride + row * WORD;
}

static bench_trial *create(const bench_scene *scene)
{
    bench_trial *trial = bench_allocate(1, sizeof *trial);
    trial->scene = scene;
    trial->rows = bench_allocate(scene->count, sizeof *trial->rows);
    for (size_t index = 0; index < scene->count; index++)
        trial->rows[index] = group_of(trial, index)->count++;

    for (group *group = trial->groups; group < trial->groups + trial->group_count; group++) {
        group->stride = (group->count / ROWS_PER_LINE + 1) * ROWS_PER_LINE * WORD;
        group->columns = bench_allocate(WORDS, group->stride);
    }
    for (size_t index = 0; index < scene->count; index++) {
        const group *group = group_of(trial, index);
        for (size_t word = 0; word < WORDS; word++)
            memcpy(cell(group, word, trial->rows[index]), (const char *)&scene->entities[index] + word * WORD,
                   WORD);
    }
    return trial;
}

static size_t count_entities(bench_trial *trial)
{
    size_t count = 0;
    for (size_t i = 0; i < trial->group_count; i++)
        count += trial->groups[i].count;
    return count;
}

static void read_entity(bench_trial *trial, size_t index, bench_entity *entity)
{
    const group *group = group_of(trial, index);
    for (size_t word = 0; word < WORDS; word++)
        memcpy((char *)entity + word * WORD, cell(group, word, trial->rows[index]), WORD);
}

static void destroy(bench_trial *trial)
{
    for (size_t i = 0; i < trial->group_count; i++)
        bench_release(trial->groups[i].columns);
    bench_release(trial->rows);
    bench_release(trial);
}

static void move_axis(float *pos, const float *vel, size_t count)
{
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < count; i++)
        pos[i] = moved(pos[i], vel[i]);
}

static void move_rows(group rows)
{
    float *x = COLUMN(&rows, float, pos.x);
    float *y = COLUMN(&rows, float, pos.y);
    float *z = COLUMN(&rows, float, pos.z);
    const float *speed_x = COLUMN(&rows, float, vel.x);
    const float *speed_y = COLUMN(&rows, float, vel.y);
    const float *speed_z = COLUMN(&rows, float, vel.z);
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < rows.count; i++) {
        x[i] = moved(x[i], speed_x[i]);
        y[i] = moved(y[i], speed_y[i]);
        z[i] = moved(z[i], speed_z[i]);
    }
}

static void move(bench_trial *trial)
{
    for (size_t i = 0; i < trial->group_count; i++)
        move_rows(trial->groups[i]);
}

/* Gravity, move and bounce. */
static void fly_rows(group rows)
{
    move_axis(COLUMN(&rows, float, pos.x), COLUMN(&rows, float, vel.x), rows.count);
    move_axis(COLUMN(&rows, float, pos.z), COLUMN(&rows, float, vel.z), rows.count);

    float *y = COLUMN(&rows, float, pos.y);
    float *speed_y = COLUMN(&rows, float, vel.y);
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < rows.count; i++) {
        float speed = fallen(speed_y[i]);
        float height = moved(y[i], speed);
        speed_y[i] = bounced(speed, height);
        y[i] = bounced(height, height);
    }
}

static void age_rows(group rows)
{
    float *seconds = COLUMN(&rows, float, age.seconds);
    uint32_t *ticks = COLUMN(&rows, uint32_t, age.ticks);
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < rows.count; i++) {
        seconds[i] += TIME_STEP;
        ticks[i]++;
    }
}

/* Hurt, revive and glyph. */
static void fight_rows(group rows)
{
    int32_t *hp = COLUMN(&rows, int32_t, health.hp);
    const int32_t *max = COLUMN(&rows, int32_t, health.max);
    const int32_t *attack = COLUMN(&rows, int32_t, damage.attack);
    const int32_t *defence = COLUMN(&rows, int32_t, damage.defence);
    const float *y = COLUMN(&rows, float, pos.y);
    uint32_t *glyph = COLUMN(&rows, uint32_t, sprite.glyph);
#pragma omp simd simdlen(16)
    for (size_t i = 0; i < rows.count; i++) {
        int32_t left = revived(wounded(hp[i], attack[i], defence[i]), max[i]);
        glyph[i] = glyph_for(left, max[i], y[i]);
        hp[i] = left;
    }
}

/* The seven systems fused by hand, which no library's scheduler can do. */
static void frame(bench_trial *trial)
{
    for (const group *rows = trial->groups; rows < trial->groups + trial->group_count; rows++) {
        if (rows->has & HAS_VEL)
            fly_rows(*rows);
        if (rows->has & HAS_AGE)
            age_rows(*rows);
        if (rows->has & HAS_HEALTH)
            fight_rows(*rows);
    }
}

static const bench_entry entries[] = {
    {JOB_MOVE, "columns", .create = create, .run = move},
    {JOB_FRAME, .create = create, .run = frame},
    {.job = JOB_NONE},
};

const bench_subject subject_flat_columns = {
    .name = "flat",
    .entries = entries,
    .count = count_entities,
    .read = read_entity,
    .destroy = destroy,
};
