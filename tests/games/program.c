/* The fixture of the tests that run the whole program. */
#include "program.h"

#include <fcntl.h>
#include <ftw.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_ARGUMENTS = 16,
    MOST_OPEN_FOLDERS = 8,
};

static char folder[TEXT_CAPACITY];

void enter_folder(void)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/flying-sword-XXXXXX", temporary ? temporary : "/tmp");
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    setenv("XDG_DATA_HOME", folder, 1);
    setenv("SDL_VIDEODRIVER", "dummy", 1);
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
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

outcome run(const char *flags)
{
    char command[TEXT_CAPACITY];
    snprintf(command, sizeof command, "'%s' %s 2>&1", FLYING_SWORD, flags);
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the command is the test's own */
    cr_assert_not_null(pipe);

    outcome result = {0};
    size_t length = fread(result.text, 1, sizeof result.text - 1, pipe);
    int status = pclose(pipe);
    cr_assert(length > 0 && WIFEXITED(status), "'%s' gave: %s", flags, result.text);
    result.status = WEXITSTATUS(status);
    return result;
}

summary summary_of(const outcome *result)
{
    static const char pattern[] = "(^|\n)ticks=([0-9]+) entities=([0-9]+) score=([0-9]+) hash=([0-9a-f]{16}) "
                                  "ms_per_tick=[0-9]+\\.[0-9]+\n$";
    regex_t expression;
    regmatch_t groups[6];
    cr_assert_eq(result->status, 0, "%s", result->text);
    cr_assert_eq(regcomp(&expression, pattern, REG_EXTENDED), 0);
    cr_assert_eq(regexec(&expression, result->text, 6, groups, 0), 0, "no summary ends: %s", result->text);
    regfree(&expression);
    return (summary){strtoull(result->text + groups[2].rm_so, NULL, 10),
                     strtoull(result->text + groups[3].rm_so, NULL, 10),
                     strtoull(result->text + groups[4].rm_so, NULL, 10),
                     strtoull(result->text + groups[5].rm_so, NULL, 16)};
}

summary play(const char *flags)
{
    outcome result = run(flags);
    return summary_of(&result);
}

static int call_main(const kit_host_desc *game, const char *flags)
{
    char line[TEXT_CAPACITY];
    snprintf(line, sizeof line, "%s %s", game->name, flags);
    char *arguments[MOST_ARGUMENTS];
    int count = 0;
    for (char *word = strtok(line, " "); word && count < MOST_ARGUMENTS; word = strtok(NULL, " "))
        arguments[count++] = word;
    return kit_main(game, count, arguments);
}

outcome run_game(const kit_host_desc *game, const char *flags)
{
    int printed = open("printed.txt", O_RDWR | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
    int output = dup(STDOUT_FILENO);
    int errors = dup(STDERR_FILENO);
    cr_assert(printed >= 0 && output >= 0 && errors >= 0);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);

    outcome result = {.status = call_main(game, flags)};

    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    cr_assert_gt(pread(printed, result.text, sizeof result.text - 1, 0), 0);
    close(printed);
    close(output);
    close(errors);
    return result;
}

void assert_outcome(outcome result, int status, const char *fragment)
{
    cr_assert(result.status == status && strstr(result.text, fragment),
              "expected status %d and '%s', but got %d and: %s", status, fragment, result.status,
              result.text);
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

long size_of_file(const char *path)
{
    struct stat status = {0};
    cr_assert_eq(stat(path, &status), 0, "there is no %s", path);
    return (long)status.st_size;
}
