/* A process that is killed in mid-save, and a disk that fills: the previous save always loads. */
#include "fixture.h"

#ifdef WITH_JSON
#include <keel/addons/json.h>
#endif

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PATH "town.save"

enum {
    CUTS = 16,
#ifdef __APPLE__
    SYNCS_WITH_FSYNC = false,
#else
    SYNCS_WITH_FSYNC = true,
#endif
    KILLS = 40,
    LONGEST_LIFE_NS = 2000000,
};

TestSuite(disk, .init = enter_folder, .fini = leave_folder);

static int syncs_to_fault; /* 0: none is due */
static bool fault_kills;

/* The libraries call this instead of the C library's, which nothing here needs: only a power cut would show
 * the difference. A save syncs its new file, renames it, and syncs the folder. */
int fsync(int file) // NOLINT(readability-inconsistent-declaration-parameter-name)
{
    (void)file;
    if (!syncs_to_fault || --syncs_to_fault)
        return 0;
    if (fault_kills)
        raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

static uint64_t old_hash;
static uint64_t new_hash;
static rlim_t old_size;

/* Leaves a save at PATH, and the game some ticks on. */
static void save_and_play_on(void)
{
    start_town((town_plan){.population = 60, .owning = true});
    struct stat status = {0};
    cr_assert(play_town(game, 1) && keel_game_save(game, PATH) && stat(PATH, &status) == 0);
    old_hash = keel_game_hash(game);
    old_size = (rlim_t)status.st_size;
    cr_assert(play_town(game, LIFESPAN / 2));
    new_hash = keel_game_hash(game);
}

static uint64_t hash_on_disk(void)
{
    keel_game *reader = open_town(watched_desc(), (town_plan){0});
    cr_assert(error_log_explain(&errors, keel_game_load(reader, PATH, NULL)));
    uint64_t hash = keel_game_hash(reader);
    keel_game_destroy(reader);
    return hash;
}

/* Returns the limit that there was. */
static rlim_t limit_files(rlim_t size, void (*on_excess)(int))
{
    struct rlimit limit = {0};
    AUDIT(signal(SIGXFSZ, on_excess) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    AUDIT(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, limit.rlim_max}) == 0);
    return limit.rlim_cur;
}

static void await_killed(pid_t child)
{
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, "the child ended with status %d", status);
}

static void die(int signal_number)
{
    (void)signal_number;
    raise(SIGKILL);
}

static void be_killed_saving(rlim_t at_byte, int at_sync)
{
    pid_t child = fork();
    if (child == 0) {
        if (!at_sync)
            limit_files(at_byte, die);
        syncs_to_fault = at_sync;
        fault_kills = true;
        keel_game_save(game, PATH);
        _exit(0);
    }
    await_killed(child);
}

Test(disk, a_kill_at_each_step_of_a_save_leaves_the_old_one_until_the_new_is_whole)
{
    save_and_play_on();
    for (rlim_t cut = 0; cut < CUTS; cut++) {
        be_killed_saving(cut * old_size / CUTS, 0);
        cr_assert_eq(hash_on_disk(), old_hash);
    }
    if (!SYNCS_WITH_FSYNC)
        return;
    be_killed_saving(0, 1);
    cr_assert_eq(hash_on_disk(), old_hash);
    be_killed_saving(0, 2);
    cr_assert_eq(hash_on_disk(), new_hash);
}

/* Writes the two by turns, and closes `ready` after the first. It also ends if its parent does. */
static void save_for_ever(const keel_bytes *saves, int ready, pid_t parent)
{
    for (size_t turn = 0; getppid() == parent && keel_bytes_save(&saves[turn % 2], PATH, NULL); turn++)
        if (turn == 0)
            close(ready);
    _exit(1);
}

Test(disk, kills_at_random_moments_leave_one_save_or_the_other)
{
    save_and_play_on();
    keel_bytes saves[2] = {0};
    cr_assert(keel_game_save_bytes(game, &saves[0]) && keel_game_load(game, PATH, NULL) &&
              keel_game_save_bytes(game, &saves[1]));

    /* A kill that came while a file was being written leaves that file behind. */
    test_dice dice = {1};
    for (int kills = 0; kills < KILLS || count_files() == 1; kills++) {
        int ready[2];
        cr_assert(kills < 100 * KILLS && pipe(ready) == 0);
        pid_t parent = getpid();
        pid_t child = fork();
        if (child == 0)
            save_for_ever(saves, ready[1], parent);
        char nothing = 0;
        cr_assert(child > 0 && close(ready[1]) == 0 && read(ready[0], &nothing, 1) == 0 &&
                  close(ready[0]) == 0);
        nanosleep(&(struct timespec){.tv_nsec = dice_below(&dice, LONGEST_LIFE_NS)}, NULL);
        kill(child, SIGKILL);
        await_killed(child);
        uint64_t hash = hash_on_disk();
        cr_assert(hash == old_hash || hash == new_hash);
    }
    keel_bytes_destroy(&saves[0]);
    keel_bytes_destroy(&saves[1]);
}

Test(disk, wherever_it_fills_the_old_save_stays_and_nothing_is_left_beside_it)
{
    save_and_play_on();
    for (rlim_t cut = 0; cut < CUTS; cut++) {
        rlim_t usual = limit_files(cut * old_size / CUTS, SIG_IGN);
        bool saved = keel_game_save(game, PATH);
        limit_files(usual, SIG_DFL);
        cr_assert_not(saved);
        assert_error(&errors, KEEL_ERROR_FILE, "cannot save " PATH, "cannot be written");
        cr_assert(count_files() == 1 && hash_on_disk() == old_hash && keel_game_hash(game) == new_hash);
    }
    cr_assert(keel_game_save(game, PATH) && hash_on_disk() == new_hash);
}

/* Many file systems find room for data only when it is synced. */
Test(disk, a_lack_of_room_that_shows_only_at_the_sync_is_noticed)
{
    if (!SYNCS_WITH_FSYNC)
        cr_skip_test("saves are synced with fcntl here");
    save_and_play_on();
    syncs_to_fault = 1;
    cr_assert_not(keel_game_save(game, PATH));
    assert_error(&errors, KEEL_ERROR_FILE, "cannot save " PATH, "cannot be written", strerror(ENOSPC));
    cr_assert(count_files() == 1 && hash_on_disk() == old_hash);

    syncs_to_fault = 2;
    cr_assert_not(keel_game_save(game, PATH));
    assert_error(&errors, KEEL_ERROR_FILE, "a power cut may yet bring back the old one");
    cr_assert(count_files() == 1 && hash_on_disk() == new_hash);
}

#ifdef WITH_JSON
Test(disk, a_scene_is_replaced_as_carefully)
{
    start_town((town_plan){.population = 3});
    cr_assert(keel_game_flush(game) && keel_json_save_game(game, "town.json", NULL));
    cr_assert(keel_spawn_many(world, NULL, 100, KEEL_DEFAULT(Health)));
    rlim_t usual = limit_files(1000, SIG_IGN);
    bool saved = keel_json_save_game(game, "town.json", NULL);
    limit_files(usual, SIG_DFL);
    cr_assert(!saved && count_files() == 1);
    assert_error(&errors, KEEL_ERROR_FILE, "town.json", "cannot be written");

    cr_assert(keel_world_clear(world) && keel_json_load_into_game(game, "town.json", NULL));
    cr_assert_eq(keel_world_count(world), 3);
}
#endif
