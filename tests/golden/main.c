/* Holds the scenes to the hashes in hashes.txt, and reports in TAP.
 *
 *   golden                plays each scene on 1 to 8 threads, or on one where there are no more
 *   golden write FOLDER   plays each on one thread, and writes its save and its replay there
 *   golden read FOLDER    plays each from that save and from that replay, on the most threads
 *   golden print          prints hashes.txt as this build would have it */
#include "play.h"

#include "hashes.txt.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    MOST_THREADS = 1,
#else
    MOST_THREADS = 8,
#endif
    LINE_CAPACITY = 96,
    EXIT_USAGE = 2,
};

static int cases, failures;

static void format_line(char line[LINE_CAPACITY], const scene *scene, const outcome *outcome, int checkpoint)
{
    snprintf(line, LINE_CAPACITY, "%s ticks=%" PRIu64 " hash=%016" PRIx64, scene->name,
             checkpoint_tick(scene, checkpoint), outcome->hashes[checkpoint]);
}

static bool is_golden(const scene *scene, const outcome *outcome, int first_checkpoint)
{
    for (int checkpoint = first_checkpoint; checkpoint < CHECKPOINTS; checkpoint++) {
        char line[LINE_CAPACITY];
        format_line(line, scene, outcome, checkpoint);
        if (!strstr((const char *)hashes_txt, line)) {
            printf("# hashes.txt lacks: %s\n", line);
            return false;
        }
    }
    return true;
}

static void conclude(bool passed, const scene *scene, const char *how)
{
    failures += !passed;
    printf("%s %d - %s has its golden hashes %s\n", passed ? "ok" : "not ok", ++cases, scene->name, how);
}

static void check_play(const scene *scene, play_desc desc, const char *how)
{
    outcome outcome;
    conclude(play_from_start(scene, desc, &outcome) && is_golden(scene, &outcome, 0), scene, how);
}

static void check_threads(const scene *scene)
{
    /* A sanitizer looks for faults, and the hashes are the plain builds' to check on every count. */
    const uint32_t least = SANITIZED ? 3 : 1, most = SANITIZED ? 3 : MOST_THREADS;
    for (uint32_t threads = least; threads <= most; threads++) {
        char how[LINE_CAPACITY];
        snprintf(how, sizeof how, "on %" PRIu32 " thread%s", threads, threads > 1 ? "s" : "");
        check_play(scene, (play_desc){.threads = threads}, how);
    }
}

static void check_writing(const scene *scene, const char *folder)
{
    check_play(scene, (play_desc){.folder = folder}, "while it is recorded and saved");
}

static void check_reading(const scene *scene, const char *folder)
{
    const play_desc desc = {.threads = MOST_THREADS, .folder = folder};
    outcome outcome;
    conclude(play_from_save(scene, desc, &outcome) && is_golden(scene, &outcome, CHECKPOINTS / 2), scene,
             "from a save");
    conclude(play_replay(scene, desc, &outcome) && is_golden(scene, &outcome, 0), scene, "in a replay");
}

static int print_hashes(void)
{
    for (const scene *scene = scenes; scene < scenes + SCENES; scene++) {
        outcome outcome;
        if (!play_from_start(scene, (play_desc){0}, &outcome))
            return EXIT_FAILURE;
        for (int checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
            char line[LINE_CAPACITY];
            format_line(line, scene, &outcome, checkpoint);
            puts(line);
        }
    }
    return EXIT_SUCCESS;
}

int main(int count, char **arguments)
{
    if (count == 2 && strcmp(arguments[1], "print") == 0)
        return print_hashes();
    bool writes = count == 3 && strcmp(arguments[1], "write") == 0;
    bool reads = count == 3 && strcmp(arguments[1], "read") == 0;
    if (count > 1 && !writes && !reads) {
        fputs("Usage: golden [write FOLDER | read FOLDER | print]\n", stderr);
        return EXIT_USAGE;
    }

    for (const scene *scene = scenes; scene < scenes + SCENES; scene++) {
        if (writes)
            check_writing(scene, arguments[2]);
        else if (reads)
            check_reading(scene, arguments[2]);
        else
            check_threads(scene);
        if (count == 1 && scene->sync_tested && !SEEKING_RACES)
            check_play(scene, (play_desc){.sync_test = true}, "under the sync test");
    }
    printf("1..%d\n", cases);
    if (failures > 0)
        puts("# If the game's state is meant to have changed, run tests/golden/update.");
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
