/* What the fuzz targets share. Each is a plain function of its input, so the ordinary tests can replay what
 * libFuzzer found. Set KEEL_FUZZ_VERBOSE to see the errors that an input causes. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "../robustness/audit.h"
#include "../robustness/town.h"

/* The bytes that are still to be read. Past their end it gives zeros. */
typedef struct fuzz_input {
    const uint8_t *data;
    size_t size;
} fuzz_input;

typedef void seed_sink(fuzz_input seed, void *context);

typedef struct fuzz_target {
    const char *name;
    void (*run)(fuzz_input input);
    void (*sow)(seed_sink *sink, void *context); /* gives sound inputs to start from */
} fuzz_target;

extern const fuzz_target save_target;
extern const fuzz_target replay_target;
extern const fuzz_target scene_target;
extern const fuzz_target calls_target;

uint8_t take_byte(fuzz_input *input);

/* Gives the sink a first byte, which is how a target takes its options, and then the contents. */
void sow_with_options(seed_sink *sink, void *context, uint8_t options, const void *contents, size_t size);

/* The allocator and error handler of one run. Unlike test_heap, it leaves the edges of blocks to ASan. */
typedef struct ledger {
    size_t bytes;
    size_t countdown; /* to a request that is refused. 0: none */
    bool unbounded;   /* otherwise it refuses to pass a few megabytes, so that no input runs for long */
    size_t refusals;
    size_t errors;
    keel_error_code latest;
} ledger;

keel_allocator ledger_allocator(ledger *ledger);
keel_error_handler ledger_handler(ledger *ledger);

/* Everything has been given back. */
void close_ledger(const ledger *ledger);

keel_world *open_bare_world(ledger *ledger);
keel_game *open_small_town(ledger *ledger, uint32_t history);

/* Audits a game that has taken in something strange, and checks that it plays on the same way twice. */
void try_out(keel_game *game, ledger *ledger);

/* A file of this process's own, which is removed when it exits. */
const char *scratch_path(void);
keel_bytes read_whole_file(const char *path);

#endif
