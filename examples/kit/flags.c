/* One table drives both the parsing of flags and their help. */
#include "kit/flags.h"

#include "kit/file.h"

#include <keel/scheduler.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SEED = 1,
    DECIMAL = 10,
    HELP_COLUMN = 24,
};

typedef enum common_flag {
    HEADLESS,
    AUTOPLAY,
    TICKS,
    SEED,
    THREADS,
    SCREENSHOT,
    RECORD,
    REPLAY,
    SYNC_TEST,
    INSPECT,
    SAVE_FILE,
    HELP,
    COMMON_FLAGS,
} common_flag;

static const kit_flag common_flags[COMMON_FLAGS] = {
    [HEADLESS] = {"--headless",
                  .help = "play by itself with no window, as fast as it can, until the run ends"},
    [AUTOPLAY] = {"--autoplay", .help = "play by itself in the window"},
    [TICKS] = {"--ticks", KIT_FLAG_NUMBER, "stop at tick N; there are 60 a second", .lowest = 1},
    [SEED] = {"--seed", KIT_FLAG_NUMBER, .help = "seed the random numbers (default: 1)"},
    [THREADS] = {"--threads", KIT_FLAG_NUMBER, "simulate on N threads (default: one per processor)", 1,
                 KEEL_MAX_THREADS},
    [SCREENSHOT] = {"--screenshot", KIT_FLAG_FILE, .help = "save the last frame as a PNG"},
    [RECORD] = {"--record", KIT_FLAG_FILE, .help = "record the game as a replay"},
    [REPLAY] = {"--replay", KIT_FLAG_FILE, .help = "play a recording back, and check every tick"},
    [SYNC_TEST] = {"--sync-test", .help = "run every tick twice, and stop if the results differ"},
    [INSPECT] = {"--inspect", KIT_FLAG_NUMBER,
                 "serve the inspector on port N (0: any); headless play is then in real time",
                 .highest = UINT16_MAX},
    [SAVE_FILE] = {"--save-file", KIT_FLAG_FILE,
                   .help = "where F5 saves and F9 loads (default: among the user's data)"},
    [HELP] = {"--help", .help = "print this and stop"},
};

/* The common flags and then the game's, with what each was given. */
typedef struct table {
    const char *program;
    size_t count;
    kit_flag flags[COMMON_FLAGS + KIT_MOST_OWN_FLAGS];
    kit_flag_value values[COMMON_FLAGS + KIT_MOST_OWN_FLAGS];
} table;

static const struct {
    common_flag one, other;
    const char *reason;
} conflicts[] = {
    {REPLAY, AUTOPLAY, "a replay brings its own controls"},
    {REPLAY, SEED, "a replay brings its own seed"},
    {REPLAY, SAVE_FILE, "F5 and F9 are off in a replay"},
    {HEADLESS, SAVE_FILE, "F5 and F9 need a window"},
};

__attribute__((format(printf, 2, 3))) static bool complain(const table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s: ", table->program);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static const kit_flag *find_flag(const table *table, const char *argument)
{
    size_t length = strcspn(argument, "=");
    for (const kit_flag *flag = table->flags; flag < table->flags + table->count; flag++) {
        if (strlen(flag->name) == length && strncmp(flag->name, argument, length) == 0)
            return flag;
    }
    return NULL;
}

static bool add_own_flags(table *table, const kit_flag *own)
{
    for (; own && own->name; own++) {
        if (table->count == COMMON_FLAGS + KIT_MOST_OWN_FLAGS)
            return complain(table, "a game can add only %d flags, and %s is one more", KIT_MOST_OWN_FLAGS,
                            own->name);
        if (find_flag(table, own->name))
            return complain(table, "the game adds %s, which is a flag already", own->name);
        table->flags[table->count++] = *own;
    }
    return true;
}

static bool parse_number(const char *text, uint64_t *number)
{
    /* strtoull would take a sign or spaces, and turn -1 into the largest number. */
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, DECIMAL);
    return errno == 0 && *end == '\0';
}

static bool store(table *table, const kit_flag *flag, const char *text)
{
    kit_flag_value *value = &table->values[flag - table->flags];
    value->given = true;
    if (flag->kind == KIT_FLAG_SWITCH)
        return !text || complain(table, "%s takes no value, but was given '%s'", flag->name, text);
    if (!text || !text[0])
        return complain(table, "%s needs %s", flag->name,
                        flag->kind == KIT_FLAG_NUMBER ? "a number" : "a file name");
    if (flag->kind == KIT_FLAG_FILE) {
        value->file = text;
        return true;
    }
    uint64_t highest = flag->highest ? flag->highest : UINT64_MAX;
    if (parse_number(text, &value->number) && value->number >= flag->lowest && value->number <= highest)
        return true;
    return complain(table, "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag->name,
                    flag->lowest, highest, text);
}

static bool check_conflicts(const table *table)
{
    for (size_t i = 0; i < sizeof conflicts / sizeof conflicts[0]; i++) {
        if (table->values[conflicts[i].one].given && table->values[conflicts[i].other].given)
            return complain(table, "%s cannot go with %s: %s", table->flags[conflicts[i].one].name,
                            table->flags[conflicts[i].other].name, conflicts[i].reason);
    }
    return true;
}

/* Two of the game's own may share a file. */
static bool check_files(const table *table)
{
    for (size_t one = 0; one < COMMON_FLAGS; one++) {
        for (size_t other = one + 1; other < table->count; other++) {
            const char *file = table->values[one].file;
            const char *other_file = table->values[other].file;
            if (file && other_file && kit_is_same_file(file, other_file))
                return complain(table, "%s and %s name the same file, '%s', which would be overwritten",
                                table->flags[one].name, table->flags[other].name, file);
        }
    }
    return true;
}

static bool read_arguments(table *table, int count, char *const *arguments)
{
    for (int i = 1; i < count; i++) {
        const kit_flag *flag = find_flag(table, arguments[i]);
#ifdef __EMSCRIPTEN__
        /* They come from the page's address, to which links and caches add their own. */
        if (!flag) {
            printf("%s: ignoring '%s'; --help lists the flags\n", table->program, arguments[i]);
            continue;
        }
#endif
        if (!flag)
            return complain(table, "unknown flag '%s'; --help lists the flags", arguments[i]);

        const char *text = strchr(arguments[i], '=');
        if (text)
            text++;
        else if (flag->kind != KIT_FLAG_SWITCH && i + 1 < count && strncmp(arguments[i + 1], "--", 2) != 0)
            text = arguments[++i];
        if (!store(table, flag, text))
            return false;
    }
    return true;
}

bool kit_flags_parse(kit_flags *flags, const char *program, const kit_flag *own, int count,
                     char *const *arguments)
{
    table table = {.program = program, .count = COMMON_FLAGS, .values[SEED].number = DEFAULT_SEED};
    memcpy(table.flags, common_flags, sizeof common_flags);
    if (!add_own_flags(&table, own) || !read_arguments(&table, count, arguments) ||
        !check_conflicts(&table) || !check_files(&table))
        return false;

    const kit_flag_value *values = table.values;
#ifndef KIT_HAS_INSPECTOR
    if (values[INSPECT].given)
        return complain(&table, "--inspect needs the inspector, which this build lacks; install "
                                "libmicrohttpd and json-c, and build again");
#endif
    *flags = (kit_flags){
        .headless = values[HEADLESS].given,
        .autoplay = values[AUTOPLAY].given,
        .sync_test = values[SYNC_TEST].given,
        .inspect = values[INSPECT].given,
        .inspect_port = (uint16_t)values[INSPECT].number,
        .help = values[HELP].given,
        .ticks = values[TICKS].number,
        .seed = values[SEED].number,
        .threads = values[THREADS].number,
        .screenshot = values[SCREENSHOT].file,
        .record = values[RECORD].file,
        .replay = values[REPLAY].file,
        .save_file = values[SAVE_FILE].file,
    };
    memcpy(flags->own, &values[COMMON_FLAGS], sizeof flags->own);
    return true;
}

static void describe(FILE *file, const kit_flag *flag)
{
    static const char *const placeholders[] = {
        [KIT_FLAG_SWITCH] = "", [KIT_FLAG_NUMBER] = "N", [KIT_FLAG_FILE] = "FILE"};
    int used = fprintf(file, "  %s %s", flag->name, placeholders[flag->kind]);
    (void)fprintf(file, "%*s%s\n", used < HELP_COLUMN ? HELP_COLUMN - used : 1, "",
                  flag->help ? flag->help : "");
}

void kit_flags_describe(FILE *file, const kit_flag *own)
{
    for (; own && own->name; own++)
        describe(file, own);
    for (size_t i = 0; i < COMMON_FLAGS; i++)
        describe(file, &common_flags[i]);
}
