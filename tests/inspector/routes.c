/* The routes keep all that tests/compatibility/routes.txt lists: each with its method, the parameters that it
 * takes, and the keys at the top of its answer. For tests/compatibility/refresh, the test also writes what
 * they offer now to the file that KEEL_ROUTES_FILE names. */
#include "fixture.h"

#include <json.h>
#include <stdlib.h>

#define STOPS "entity=0v1&component=Cargo&path=stops"

enum {
    LINE_CAPACITY = 256
};

/* For each route, a request that it grants, and its body. */
static const char *const samples[][2] = {
    {"GET status"},
    {"GET hash"},
    {"GET entities"},
    {"GET entity?entity=0v1"},
    {"GET components"},
    {"GET data"},
    {"GET tables"},
    {"GET timers"},
    {"GET events"},
    {"GET systems"},
    {"GET timings"},
    {"GET trace"},
    {"GET changes?from=0&to=1"},
    {"GET plot"},
    {"GET save"},
    {"POST pause"},
    {"POST resume"},
    {"POST step"},
    {"POST seek?tick=0"},
    {"PUT history", "true"},
    {"PUT field?state=Score&path=points", "1"},
    {"POST item?" STOPS},
    {"DELETE item?index=0&" STOPS},
    {"PUT component?entity=0v1&component=Shield"},
    {"DELETE component?entity=0v1&component=Shield"},
    {"PUT enabled?system=sail", "false"},
};

static void describe_route(FILE *offered, const char *line, const char *body)
{
    int length = (int)strcspn(line, "?");
    expect(line, body);
    fprintf(offered, "%.*s\n", length, line);
    if (json_object_is_type(got.json, json_type_object)) {
        struct json_object_iter member;
        json_object_object_foreachC(got.json, member)
            fprintf(offered, "%.*s answers %s\n", length, line, member.key);
    }

    /* The refusal of an unknown parameter lists the known ones. */
    char text[LINE_CAPACITY];
    snprintf(text, sizeof text, "%.*s?unknown", length, line);
    assert_refused(text, NULL, 400, "it takes:");
    snprintf(text, sizeof text, "%s", strrchr(at("/error"), ':') + 1);
    for (char *rest = text, *name; (name = strsep(&rest, " "));)
        if (*name && strcmp(name, "none") != 0)
            fprintf(offered, "%.*s takes %s\n", length, line, name);
}

Test(routes, keep_all_that_is_listed, .init = set_up, .fini = tear_down, .timeout = 300)
{
    const char *path = getenv("KEEL_ROUTES_FILE");
    FILE *offered = path ? fopen(path, "w+") : tmpfile();
    FILE *listed = fopen(ROUTES_LIST, "r");
    cr_assert(offered && listed);
    watch_ticks(1);
    for (size_t index = 0; index < sizeof samples / sizeof *samples; index++)
        describe_route(offered, samples[index][0], samples[index][1]);

    for (char wanted[LINE_CAPACITY], line[LINE_CAPACITY]; fgets(wanted, sizeof wanted, listed);) {
        cr_assert_eq(fseek(offered, 0, SEEK_SET), 0);
        bool found = false;
        while (!found && fgets(line, sizeof line, offered))
            found = strcmp(line, wanted) == 0;
        cr_expect(found, "gone: %sSee docs/compatibility.md.", wanted);
    }
    cr_expect_gt(ftell(listed), 0, "the list is empty");
    fclose(listed);
    fclose(offered);
}
