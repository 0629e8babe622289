/* One table drives both the parsing of flags and their help. */
#include "kit/flags.h"

#include <keel/scheduler.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    DEFAULT_SEED = 1,
    DECIMAL = 10,
    HELP_COLUMN = 24,
};

typedef enum value_kind {
    VALUE_NONE,
    VALUE_NUMBER,
    VALUE_FILE,
} value_kind;

typedef struct flag {
    const char *name;
    value_kind kind;
    size_t offset;
    uint64_t lowest;
    uint64_t highest;
    const char *help;
} flag;

static const flag known_flags[] = {
    {"--headless", VALUE_NONE, offsetof(kit_flags, headless), 0, 0,
     "play by itself with no window, as fast as it can, until the run ends"},
    {"--autoplay", VALUE_NONE, offsetof(kit_flags, autoplay), 0, 0, "play by itself in the window"},
    {"--ticks", VALUE_NUMBER, offsetof(kit_flags, ticks), 1, UINT64_MAX,
     "stop at tick N; there are 60 a second"},
    {"--seed", VALUE_NUMBER, offsetof(kit_flags, seed), 0, UINT64_MAX,
     "seed the random numbers (default: 1)"},
    {"--threads", VALUE_NUMBER, offsetof(kit_flags, threads), 1, KEEL_MAX_THREADS,
     "simulate on N threads (default: one per processor)"},
    {"--screenshot", VALUE_FILE, offsetof(kit_flags, screenshot), 0, 0, "save the last frame as a PNG"},
    {"--record", VALUE_FILE, offsetof(kit_flags, record), 0, 0, "record the game as a replay"},
    {"--replay", VALUE_FILE, offsetof(kit_flags, replay), 0, 0,
     "play a recording back, and check every tick"},
    {"--sync-test", VALUE_NONE, offsetof(kit_flags, sync_test), 0, 0,
     "run every tick twice, and stop if the results differ"},
    {"--save-file", VALUE_FILE, offsetof(kit_flags, save_file), 0, 0,
     "where F5 saves and F9 loads (default: among the user's data)"},
    {"--help", VALUE_NONE, offsetof(kit_flags, help), 0, 0, "print this and stop"},
};

enum {
    FLAG_COUNT = sizeof known_flags / sizeof known_flags[0]
};

static const struct {
    const char *one, *other, *reason;
} conflicts[] = {
    {"--replay", "--autoplay", "a replay brings its own controls"},
    {"--replay", "--seed", "a replay brings its own seed"},
    {"--replay", "--save-file", "F5 and F9 are off in a replay"},
    {"--headless", "--save-file", "F5 and F9 need a window"},
};

static const flag *find_flag(const char *argument)
{
    size_t length = strcspn(argument, "=");
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (strlen(known_flags[i].name) == length && strncmp(known_flags[i].name, argument, length) == 0)
            return &known_flags[i];
    }
    return NULL;
}

static bool parse_number(const flag *flag, const char *text, uint64_t *number)
{
    /* strtoull would take a sign or spaces, and turn -1 into the largest number. */
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, DECIMAL);
    return errno == 0 && *end == '\0' && *number >= flag->lowest && *number <= flag->highest;
}

static bool store(kit_flags *flags, const char *program, const flag *flag, const char *value)
{
    void *field = (char *)flags + flag->offset;
    if (flag->kind == VALUE_NONE && value) {
        (void)fprintf(stderr, "%s: %s takes no value, but was given '%s'\n", program, flag->name, value);
        return false;
    }
    if (flag->kind != VALUE_NONE && (!value || !value[0])) {
        (void)fprintf(stderr, "%s: %s needs %s\n", program, flag->name,
                      flag->kind == VALUE_NUMBER ? "a number" : "a file name");
        return false;
    }

    if (flag->kind == VALUE_NONE) {
        *(bool *)field = true;
    } else if (flag->kind == VALUE_FILE) {
        *(const char **)field = value;
    } else if (!parse_number(flag, value, field)) {
        (void)fprintf(stderr, "%s: %s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'\n",
                      program, flag->name, flag->lowest, flag->highest, value);
        return false;
    }
    return true;
}

static bool check_conflicts(const char *program, const bool given[FLAG_COUNT])
{
    for (size_t i = 0; i < sizeof conflicts / sizeof conflicts[0]; i++) {
        if (given[find_flag(conflicts[i].one) - known_flags] &&
            given[find_flag(conflicts[i].other) - known_flags]) {
            (void)fprintf(stderr, "%s: %s cannot go with %s: %s\n", program, conflicts[i].one,
                          conflicts[i].other, conflicts[i].reason);
            return false;
        }
    }
    return true;
}

/* A file that exists is also known under its other names. Windows gives files no numbers to compare. */
static bool is_same_file(const char *one, const char *other)
{
#ifdef _WIN32
    char first[FILENAME_MAX];
    char second[FILENAME_MAX];
    return _fullpath(first, one, sizeof first) && _fullpath(second, other, sizeof second) &&
           _stricmp(first, second) == 0;
#else
    struct stat first;
    struct stat second;
    return strcmp(one, other) == 0 || (stat(one, &first) == 0 && stat(other, &second) == 0 &&
                                       first.st_dev == second.st_dev && first.st_ino == second.st_ino);
#endif
}

static const char *file_of(const kit_flags *flags, const flag *flag)
{
    return flag->kind == VALUE_FILE ? *(const char *const *)((const char *)flags + flag->offset) : NULL;
}

static bool check_files(const kit_flags *flags, const char *program)
{
    for (const flag *one = known_flags; one < known_flags + FLAG_COUNT; one++) {
        for (const flag *other = one + 1; other < known_flags + FLAG_COUNT; other++) {
            const char *file = file_of(flags, one);
            const char *other_file = file_of(flags, other);
            if (file && other_file && is_same_file(file, other_file)) {
                (void)fprintf(stderr, "%s: %s and %s name the same file, '%s', which would be overwritten\n",
                              program, one->name, other->name, file);
                return false;
            }
        }
    }
    return true;
}

bool kit_flags_parse(kit_flags *flags, const char *program, int count, char *const *arguments)
{
    *flags = (kit_flags){.seed = DEFAULT_SEED};
    bool given[FLAG_COUNT] = {0};
    for (int i = 1; i < count; i++) {
        const flag *flag = find_flag(arguments[i]);
        if (!flag) {
            (void)fprintf(stderr, "%s: unknown flag '%s'; --help lists the flags\n", program, arguments[i]);
            return false;
        }

        const char *value = strchr(arguments[i], '=');
        if (value)
            value++;
        else if (flag->kind != VALUE_NONE && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0)
            value = arguments[++i];
        if (!store(flags, program, flag, value))
            return false;
        given[flag - known_flags] = true;
    }
    return check_conflicts(program, given) && check_files(flags, program);
}

void kit_flags_describe(FILE *file)
{
    static const char *const placeholders[] = {
        [VALUE_NONE] = "", [VALUE_NUMBER] = "N", [VALUE_FILE] = "FILE"};
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        int used = fprintf(file, "  %s %s", known_flags[i].name, placeholders[known_flags[i].kind]);
        (void)fprintf(file, "%*s%s\n", HELP_COLUMN - used, "", known_flags[i].help);
    }
}
