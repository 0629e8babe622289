/* docs/limits.md against the headers: it gives the value of every limit that they define. */
#include "fixture.h"

#include <keel/modules/hierarchy.h>

#ifdef WITH_JSON
#include <keel/addons/json.h>
#endif

#include <glob.h>

typedef struct limit {
    const char *name;
    double value;
} limit;

#define LIMIT(name) \
    {               \
#name, name \
    }

static const limit limits[] = {
    LIMIT(KEEL_MAX_ENTITIES),
    LIMIT(KEEL_MAX_ENTITY_COMPONENTS),
    LIMIT(KEEL_MAX_TERMS),
    LIMIT(KEEL_MAX_VISITS),
    LIMIT(KEEL_MAX_LENGTH),
    LIMIT(KEEL_MAX_FIELDS),
    LIMIT(KEEL_MAX_NESTING),
    LIMIT(KEEL_MAX_TYPE_SIZE),
    LIMIT(KEEL_MAX_HOOKED_SIZE),
    LIMIT(KEEL_MAX_ALIGNMENT),
    LIMIT(KEEL_MAX_THREADS),
    LIMIT(KEEL_MAX_PARAMETERS),
    LIMIT(KEEL_MAX_EVENT_DEPTH),
    LIMIT(KEEL_MAX_MODES),
    LIMIT(KEEL_MAX_ASSET_DEPTH),
    LIMIT(KEEL_MAX_COORDINATE),
    LIMIT(KEEL_MAX_COMMAND_GROUPS),
    LIMIT(KEEL_MAX_MODE_ROUNDS),
    LIMIT(KEEL_MAX_TIMER_FIRINGS),
    LIMIT(KEEL_MAX_ASSET_FRAME_TICKS),
    LIMIT(KEEL_MAX_PATH_NAME),
    LIMIT(KEEL_MAX_ANGLE),
    LIMIT(KEEL_DEFAULT_EVENT_CAPACITY),
#ifdef WITH_JSON
    LIMIT(KEEL_JSON_MAX_SIZE),
    LIMIT(KEEL_JSON_MAX_DEPTH),
    LIMIT(KEEL_JSON_MAX_ENTITIES),
    LIMIT(KEEL_JSON_MAX_DECLARED),
    LIMIT(KEEL_JSON_MAX_RELATIONS),
    LIMIT(KEEL_JSON_MAX_MEMORY),
#endif
};

/* The number in a row's second cell, as in "| Terms | 1,024 each |". */
static double stated_value(const char *row)
{
    char digits[32] = "";
    size_t count = 0;
    for (const char *at = strchr(row + 1, '|') + 2; *at != ' ' && count + 1 < sizeof digits; at++)
        if (*at != ',')
            digits[count++] = *at;
    return strtod(digits, NULL);
}

Test(manual, gives_the_value_of_each_limit)
{
    for (const limit *limit = limits; limit < limits + LENGTH(limits); limit++) {
        char cell[64];
        snprintf(cell, sizeof cell, "| `%s` |", limit->name);
        FILE *page = fopen(TESTS_FOLDER "/../docs/limits.md", "r");
        size_t rows = 0;
        for (char row[512]; page && fgets(row, sizeof row, page);) {
            if (!strstr(row, cell))
                continue;
            double stated = stated_value(row);
            cr_assert((stated > UINT32_MAX ? (float)stated : stated) == limit->value, "%s is not %s",
                      limit->name, row);
            rows++;
        }
        cr_assert(page && fclose(page) == 0 && rows, "%s is not stated", limit->name);
    }
}

static bool is_listed(const char *name)
{
    for (size_t index = 0; index < LENGTH(limits); index++)
        if (strcmp(limits[index].name, name) == 0)
            return true;
    return false;
}

Test(manual, no_header_has_a_limit_that_is_left_out)
{
    glob_t headers = {0};
    cr_assert(glob(TESTS_FOLDER "/../*/include/keel/*/*.h", 0, NULL, &headers) == 0);
    size_t found = 0;
    for (size_t index = 0; index < headers.gl_pathc; index++) {
        FILE *header = fopen(headers.gl_pathv[index], "r");
        for (char line[512], name[64]; header && fgets(line, sizeof line, header);) {
            if (sscanf(line, "#define %63s", name) != 1 ||
                strncmp(name, "KEEL_MAX_", strlen("KEEL_MAX_")) != 0)
                continue;
            cr_assert(is_listed(name), "add %s to docs/limits.md, and to the list here", name);
            found++;
        }
        cr_assert(header && fclose(header) == 0);
    }
    cr_assert_gt(found, 0);
    globfree(&headers);
}
