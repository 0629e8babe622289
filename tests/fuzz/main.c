/* libFuzzer's way into the target that FUZZ_TARGET names. With KEEL_FUZZ_SEEDS set to a folder, the target's
 * seeds are written there first. */
#include "fuzz.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void write_seed(fuzz_input seed, void *folder)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/seed-%08x", (const char *)folder,
             (unsigned)keel_checksum(0, seed.data, seed.size - 1));
    FILE *file = fopen(path, "wb");
    AUDIT(file && fwrite(seed.data, 1, seed.size, file) == seed.size && fclose(file) == 0);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    char *folder = getenv("KEEL_FUZZ_SEEDS");
    if (folder)
        FUZZ_TARGET.sow(write_seed, folder);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FUZZ_TARGET.run((fuzz_input){data, size});
    return 0;
}
