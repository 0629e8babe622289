/* The build's ways of putting a data file into a program. */
#include "kit/file.h"

#include "embed.c.h"

#include <criterion/criterion.h>

#include <stdbool.h>
#include <stdlib.h>

Test(embed, gives_the_files_bytes_and_then_a_zero)
{
    size_t size = 0;
    unsigned char *bytes = kit_read_file(TESTS_FOLDER "/embed.c", &size);
    cr_assert_not_null(bytes);
    cr_assert_eq(embed_c_size, size);
    cr_assert_arr_eq(embed_c, bytes, size + 1);
    free(bytes);
}

Test(embed, json_becomes_an_initializer_with_its_strings_unchanged)
{
    static const struct {
        const char *path, *name;
        double grid[2][2];
        struct {
            bool on;
        } parts[2];
    } sample =
#include "sample.json.h"
        ;
    cr_assert_str_eq(sample.name, "a \"[b]\": c\\");
    cr_assert_str_eq(sample.path, "/what?\?/ café\n");
    cr_assert(sample.grid[0][1] == -2 && sample.grid[1][0] == 300 && sample.grid[1][1] == 0.5);
    cr_assert(sample.parts[0].on && !sample.parts[1].on);
}
