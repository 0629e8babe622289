/* The fixture of the tests that run the whole program. */
#include "program.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[TEXT_CAPACITY];

void enter_folder(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/block-eater-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    setenv("XDG_DATA_HOME", folder, 1);
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    /* Or SDL joins the desktop's buses, and libdbus leaks. */
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", 1);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void leave_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static uint64_t number_after(const char *text, const char *label, int base)
{
    const char *found = strstr(text, label);
    return found ? strtoull(found + strlen(label), NULL, base) : 0;
}

outcome read_outcome(FILE *output)
{
    outcome result = {0};
    cr_assert(output && fread(result.text, 1, sizeof result.text - 1, output) > 0, "it printed nothing");
    result.ticks = number_after(result.text, "ticks=", 10);
    result.score = number_after(result.text, "score=", 10);
    result.hash = number_after(result.text, "hash=", 16);
    return result;
}

outcome run(const char *flags)
{
    char command[TEXT_CAPACITY];
    snprintf(command, sizeof command, "'%s' %s 2>&1", BLOCK_EATER, flags);
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the command is the test's own */
    outcome result = read_outcome(pipe);
    int status = pclose(pipe);
    cr_assert(WIFEXITED(status), "'%s' gave: %s", flags, result.text);
    result.status = WEXITSTATUS(status);
    return result;
}

outcome run_well(const char *flags)
{
    outcome result = run(flags);
    cr_assert(result.status == 0 && result.hash != 0, "'%s' gave: %s", flags, result.text);
    return result;
}
