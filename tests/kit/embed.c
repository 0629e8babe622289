/* The build's way of putting a data file into a program. */
#include "kit/file.h"

#include "embed.c.h"

#include <criterion/criterion.h>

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
