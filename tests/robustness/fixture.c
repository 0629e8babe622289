#include "fixture.h"

#include <dirent.h>
#include <unistd.h>

error_log errors;
test_heap heap;
keel_game *game;
keel_world *world;

static char folder[4096];

keel_game_desc watched_desc(void)
{
    return (keel_game_desc){.allocator = test_heap_allocator(&heap), .on_error = error_log_handler(&errors)};
}

void start_town_on(keel_executor *executor, town_plan plan)
{
    keel_game_destroy(game);
    keel_game_desc desc = watched_desc();
    desc.executor = executor;
    game = open_town(desc, plan);
    world = keel_game_world(game);
    assert_no_error(&errors);
}

void start_town(town_plan plan)
{
    start_town_on(NULL, plan);
}

void tear_down(void)
{
    keel_game_destroy(game);
    game = NULL;
    world = NULL;
    assert_no_error(&errors);
    assert_heap_empty(&heap);
    cr_assert_eq(live_deeds, 0);
}

static size_t visit_files(bool removing)
{
    size_t count = 0;
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            count += !removing || unlinkat(dirfd(listing), entry->d_name, 0) == 0;
    cr_assert(listing && closedir(listing) == 0);
    return count;
}

size_t count_files(void)
{
    return visit_files(false);
}

void enter_folder(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/keel-robustness-XXXXXX", parent ? parent : "/tmp");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

void leave_folder(void)
{
    visit_files(true);
    cr_assert_eq(rmdir(folder), 0);
    tear_down();
}
