/* The tutorial's code is the game's. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

enum {
    CAPACITY = 1 << 16
};

/* Appends the file. */
static void read_into(char text[CAPACITY], const char *path)
{
    FILE *file = fopen(path, "r");
    cr_assert_not_null(file, "cannot read %s", path);
    size_t used = strlen(text);
    used += fread(text + used, 1, CAPACITY - 1 - used, file);
    text[used] = '\0';
    cr_assert(feof(file), "%s is too long", path);
    fclose(file);
}

#define GAME_FOLDER PROJECT_FOLDER "/examples/block-eater/"

Test(tutorial, every_block_of_c_is_a_run_of_whole_lines_from_the_game)
{
    static const char *const paths[] = {GAME_FOLDER "rules.h",    GAME_FOLDER "rules.c",
                                        GAME_FOLDER "autoplay.c", GAME_FOLDER "view.h",
                                        GAME_FOLDER "view.c",     GAME_FOLDER "main.c"};
    static char sources[CAPACITY] = "\n";
    static char page[CAPACITY];
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++)
        read_into(sources, paths[i]);
    read_into(page, PROJECT_FOLDER "/docs/tutorial.md");

    int blocks = 0;
    for (char *fence = strstr(page, "```"); fence; fence = strstr(fence, "```")) {
        char *lines = strchr(fence, '\n');
        char *end = lines ? strstr(lines, "\n```\n") : NULL;
        cr_assert_not_null(end, "a block is not closed: %.80s", fence);
        end[1] = '\0';
        if (strncmp(fence, "```sh\n", strlen("```sh\n")) != 0) {
            cr_expect(strstr(sources, lines), "the game does not have these lines:%s", lines);
            blocks++;
        }
        fence = end + strlen("\n```\n");
    }
    cr_assert_geq(blocks, 10);
}
