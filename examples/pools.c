/* A working buffer that is made once, and is as if fresh in every tick. Prints:
 *   create
 *   6 reaches 1 in 8 steps
 *   7 reaches 1 in 16 steps
 *   8 reaches 1 in 3 steps
 *   destroy
 */
#include <keel/modules/object_pool.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_STEPS = 1000
};

typedef struct Path {
    int *steps;
    int length;
} Path;
KEEL_OPAQUE(Path);

KEEL_STATE(Quest, (int32_t, start));

static bool create_path(void *object, void *context)
{
    (void)context;
    puts("create");
    Path *path = object;
    path->steps = malloc(MAX_STEPS * sizeof *path->steps);
    return path->steps;
}

static void reset_path(void *object, void *context)
{
    (void)context;
    ((Path *)object)->length = 0;
}

static void destroy_path(void *object, void *context)
{
    (void)context;
    puts("destroy");
    free(((Path *)object)->steps);
}

/* What a tick takes, it puts back. */
KEEL_SYSTEM(search, (write, Quest, quest), (object_pool, Path, paths))
{
    Path *path = keel_take_object(paths, Path);
    if (!path)
        return;
    for (int at = quest->start; at != 1 && path->length < MAX_STEPS; at = at % 2 ? 3 * at + 1 : at / 2)
        path->steps[path->length++] = at;
    printf("%d reaches 1 in %d steps\n", (int)quest->start++, path->length);
    keel_object_pool_put(paths, path);
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_object_pool(builder, Path, .keep = 4, .create = create_path, .reset = reset_path,
                         .destroy = destroy_path);
    keel_add_state(builder, Quest, .start = 6);
    keel_add_system(builder, KEEL_UPDATE, search);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;
    for (int tick = 0; tick < 3; tick++)
        keel_game_update(game);
    keel_game_destroy(game);
    return 0;
}
