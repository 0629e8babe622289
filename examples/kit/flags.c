/* One table drives both the parsing of flags and their help. */
#include "kit/flags.h"

#include <keel/scheduler.h>

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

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
     "stop after N ticks, of 60 a second"},
    {"--seed", VALUE_NUMBER, offsetof(kit_flags, seed), 0, UINT64_MAX,
     "seed the random numbers (default: 1)"},
    {"--threads", VALUE_NUMBER, offsetof(kit_flags, threads), 1, KEEL_MAX_THREADS,
     "simulate on N threads (default: one per processor)"},
    {"--screenshot", VALUE_FILE, offsetof(kit_flags, screenshot), 0, 0, "save the last frame as a PNG"},
    {"--help", VALUE_NONE, offsetof(kit_flags, help), 0, 0, "print this and stop"},
};

enum {
    FLAG_COUNT = sizeof known_flags / sizeof known_flags[0]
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

bool kit_flags_parse(kit_flags *flags, const char *program, int count, char *const *arguments)
{
    *flags = (kit_flags){.seed = DEFAULT_SEED};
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
    }
    return true;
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
