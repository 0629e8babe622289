/* Keel writes and checks the file. All that is left is to choose its place and to tell the player. */
#include "kit/quicksave.h"

#include "kit/notice.h"
#include "kit/platform.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static const int64_t NOTICE_NS = 2 * KEEL_SECOND;

/* The slot's own path, or else `usual` filled in. NULL, with a report, if there is no place for it. */
static const char *find_path(const keel_game *game, kit_save_slot slot, char usual[FILENAME_MAX])
{
    if (slot.path)
        return slot.path;
    const char *problem = kit_find_save_path(slot.game_name, usual);
    if (problem)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_FILE,
                          "there is no folder for saves (%s); name a file with --save-file", problem);
    return problem ? NULL : usual;
}

static bool is_missing(const char *path)
{
    struct stat status;
    return !path || (stat(path, &status) != 0 && errno == ENOENT);
}

void kit_quicksave(keel_game *game, kit_save_slot slot)
{
    char usual[FILENAME_MAX];
    const char *path = find_path(game, slot, usual);
    bool saved = path && keel_game_save(game, path);
    if (saved)
        kit_keep_saves();
    kit_notify(game, NOTICE_NS, saved ? "Saved" : "The game could not be saved");
}

void kit_quickload(keel_game *game, kit_save_slot slot)
{
    char usual[FILENAME_MAX];
    const char *path = find_path(game, slot, usual);
    if (path && keel_game_load(game, path, NULL))
        kit_notify(game, NOTICE_NS, "Loaded");
    else
        kit_notify(game, NOTICE_NS,
                   is_missing(path) ? "There is no save yet" : "The save could not be loaded");
}
