/* Saves as files: a failure leaves the old one whole, and nothing beside it. */
#include "sample.h"

#include <dirent.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    NOBODY = 65534,
    SMALL_FILE = 200,
};

static size_t count_files(const char *path)
{
    size_t count = 0;
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    cr_assert(folder && closedir(folder) == 0);
    return count;
}

/* Leaves a save of one entity at `path`, and the sample in `saved`. */
static void save_old(fixture *test, const char *path)
{
    keel_entity_set_name(test->loaded, keel_spawn(test->loaded), "old");
    cr_assert(keel_world_save(test->loaded, path) && keel_world_clear(test->loaded));
    fill_sample(test->saved);
}

static void assert_old(fixture *test, const char *path)
{
    cr_assert(keel_world_load(test->loaded, path, NULL));
    cr_assert(keel_entity_find(test->loaded, "old"));
}

/* Returns the limit that there was. */
static rlim_t limit_file_size(rlim_t size)
{
    struct rlimit limit = {0};
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &limit), 0);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size, limit.rlim_max}), 0);
    return limit.rlim_cur;
}

SAVE_TEST(file, a_full_disk_leaves_the_old_save_whole)
{
    save_old(test, "game.save");
    cr_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    rlim_t before = limit_file_size(SMALL_FILE);
    bool saved = keel_world_save(test->saved, "game.save");
    limit_file_size(before);

    cr_assert_not(saved);
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot save game.save", "cannot be written", "too large");
    cr_assert_eq(count_files("."), 1);
    assert_old(test, "game.save");
}

static void die(int signal_number)
{
    _exit(signal_number);
}

SAVE_TEST(file, a_crash_while_writing_leaves_the_old_save_whole)
{
    save_old(test, "game.save");
    pid_t child = fork();
    if (child == 0) {
        if (signal(SIGXFSZ, die) != SIG_ERR &&
            setrlimit(RLIMIT_FSIZE, &(struct rlimit){SMALL_FILE, SMALL_FILE}) == 0)
            keel_world_save(test->saved, "game.save");
        _exit(0);
    }
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == SIGXFSZ);
    assert_old(test, "game.save");
}

/* Permissions do not bind root, who gives up that right meanwhile. */
static bool save_unprivileged(keel_world *world, const char *path)
{
    bool root = geteuid() == 0;
    cr_assert(!root || (chmod(".", 0777) == 0 && seteuid(NOBODY) == 0));
    bool saved = keel_world_save(world, path);
    cr_assert(!root || seteuid(0) == 0);
    return saved;
}

SAVE_TEST(file, an_unwritable_folder_is_named)
{
    cr_assert_eq(mkdir("locked", 0755), 0);
    save_old(test, "locked/game.save");
    cr_assert(chmod("locked/game.save", 0666) == 0 && chmod("locked", 0555) == 0);
    bool saved = save_unprivileged(test->saved, "locked/game.save");
    cr_assert(chmod("locked", 0755) == 0 && !saved);
    assert_error(&test->errors, KEEL_ERROR_FILE, "locked/game.save", "folder", "Permission denied");
    cr_assert_eq(count_files("locked"), 1);
    assert_old(test, "locked/game.save");
}

SAVE_TEST(file, a_read_only_save_is_not_replaced)
{
    save_old(test, "game.save");
    cr_assert_eq(chmod("game.save", 0444), 0);
    cr_assert_not(save_unprivileged(test->saved, "game.save"));
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot be replaced", "Permission denied");
    assert_old(test, "game.save");
}

SAVE_TEST(file, replacing_keeps_a_link_and_the_mode_and_passes_over_a_stale_temporary)
{
    save_old(test, "real.save");
    char stale[64];
    snprintf(stale, sizeof stale, ".keel-%ld-0.tmp", (long)getpid());
    write_file(stale, "x", 1);
    cr_assert(chmod("real.save", 0660) == 0 && symlink("real.save", "link.save") == 0);
    cr_assert(keel_world_save(test->saved, "link.save"));

    struct stat status;
    cr_assert(lstat("link.save", &status) == 0 && S_ISLNK(status.st_mode));
    cr_assert(stat("real.save", &status) == 0 && (status.st_mode & 0777) == 0660);
    cr_assert_eq(count_files("."), 3);
    cr_assert(keel_world_load(test->loaded, "real.save", &(keel_load_desc){SAMPLE_TYPES}));
    assert_sample(test->loaded);
}

SAVE_TEST(file, a_path_that_will_not_do_is_named_with_the_cause)
{
    cr_assert(mkdir("folder", 0755) == 0 && mkfifo("pipe", 0644) == 0);
    cr_assert_not(keel_world_save(test->saved, "nowhere/game.save"));
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot save nowhere/game.save", "No such file");
    cr_assert_not(keel_world_save(test->saved, "folder"));
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot save folder", "not a regular file");
    cr_assert_not(keel_world_save(test->saved, "pipe"));
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot save pipe", "not a regular file");
    cr_assert_not(keel_world_load(test->loaded, "missing.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot load missing.save", "No such file");
    cr_assert_not(keel_world_load(test->loaded, "folder", NULL));
    assert_error(&test->errors, KEEL_ERROR_FILE, "cannot load folder", "directory");

    char endless[6000] = "";
    memset(endless, 'a', sizeof endless - 1);
    cr_assert_not(keel_world_save(test->saved, endless));
    assert_error(&test->errors, KEEL_ERROR_FILE, "...aaa", "too long");
    cr_assert_eq(count_files("."), 2);
}

static void *allocate_little(size_t size, size_t alignment, void *heap)
{
    cr_assert_lt(size, 1 << 16);
    return test_heap_allocate(size, alignment, heap);
}

SAVE_TEST(file, neither_a_large_foreign_file_nor_a_large_stated_length_takes_memory)
{
    keel_snapshot *snapshot = keel_snapshot_create(&(keel_snapshot_desc){
        {allocate_little, test_heap_release, &test->heap}, error_log_handler(&test->errors)});
    write_file("film", "RIFF", 4);
    cr_assert(truncate("film", 1 << 24) == 0 && !keel_snapshot_load(snapshot, "film", NULL));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "cannot load film", "not a Keel save");

    cr_assert(keel_world_save(test->saved, "long.save") && truncate("long.save", 1 << 24) == 0);
    cr_assert_not(keel_snapshot_load(snapshot, "long.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "past its stated length");

    cr_assert(keel_world_save_bytes(test->saved, &test->bytes));
    put_little_endian(test->bytes.data + HEADER_SIZE - sizeof(uint64_t), UINT64_MAX, sizeof(uint64_t));
    write_file("boastful.save", test->bytes.data, test->bytes.size);
    cr_assert_not(keel_snapshot_load(snapshot, "boastful.save", NULL));
    assert_error(&test->errors, KEEL_ERROR_FORMAT, "cut short");
    keel_snapshot_destroy(snapshot);
}
