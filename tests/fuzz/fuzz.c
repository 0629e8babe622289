#include "fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MEMORY_BOUND = 4 << 20,
    TRIAL_TICKS = 2,
    PATH_CAPACITY = 4096,
};

uint8_t take_byte(fuzz_input *input)
{
    if (!input->size)
        return 0;
    input->size--;
    return *input->data++;
}

void sow_with_options(seed_sink *sink, void *context, uint8_t options, const void *contents, size_t size)
{
    uint8_t *seed = malloc(size + 1);
    AUDIT(seed);
    seed[0] = options;
    memcpy(seed + 1, contents, size);
    sink((fuzz_input){seed, size + 1}, context);
    free(seed);
}

static void *allocate(size_t size, size_t alignment, void *context)
{
    ledger *ledger = context;
    AUDIT(size && alignment && alignment <= KEEL_MAX_ALIGNMENT);
    bool due = ledger->countdown && --ledger->countdown == 0;
    if (due || (!ledger->unbounded && (size > MEMORY_BOUND || ledger->bytes + size > MEMORY_BOUND))) {
        ledger->refusals++;
        return NULL;
    }
    void *block = NULL;
    AUDIT(posix_memalign(&block, alignment < sizeof block ? sizeof block : alignment, size) == 0);
    ledger->bytes += size;
    return block;
}

static void release(void *block, size_t size, size_t alignment, void *context)
{
    (void)alignment;
    ((ledger *)context)->bytes -= size;
    free(block);
}

static void report(const keel_error *error, void *context)
{
    ledger *ledger = context;
    AUDIT(error->code >= KEEL_ERROR_ARGUMENT && error->code <= KEEL_ERROR_DESYNC && error->message[0]);
    ledger->errors++;
    ledger->latest = error->code;
    if (getenv("KEEL_FUZZ_VERBOSE"))
        fprintf(stderr, "reported (code %d): %s\n", error->code, error->message);
}

keel_allocator ledger_allocator(ledger *ledger)
{
    return (keel_allocator){allocate, release, ledger};
}

keel_error_handler ledger_handler(ledger *ledger)
{
    return (keel_error_handler){report, ledger};
}

void close_ledger(const ledger *ledger)
{
    AUDIT(ledger->bytes == 0 && live_deeds == 0);
}

keel_world *open_bare_world(ledger *ledger)
{
    keel_world *world = keel_world_create(
        &(keel_world_desc){.allocator = ledger_allocator(ledger), .on_error = ledger_handler(ledger)});
    AUDIT(world);
    return world;
}

keel_game *open_small_town(ledger *ledger, uint32_t history)
{
    keel_game *game =
        open_town((keel_game_desc){.allocator = ledger_allocator(ledger), .on_error = ledger_handler(ledger)},
                  (town_plan){.population = 4, .owning = true, .history = history, .predicts = history > 0});
    AUDIT(game && ledger->errors == 0);
    return game;
}

void try_out(keel_game *game, ledger *ledger)
{
    audit_world(keel_game_world(game));
    audit_links(game);
    ledger->countdown = 0;
    ledger->unbounded = true;
    keel_snapshot *start = keel_snapshot_create(NULL);
    AUDIT(keel_game_capture(game, start));

    ledger->unbounded = false;
    size_t refusals = ledger->refusals;
    bool played = play_town(game, TRIAL_TICKS);
    AUDIT(played || ledger->refusals > refusals);
    uint64_t hash = keel_game_hash(game);
    audit_world(keel_game_world(game));
    if (played)
        audit_links(game);

    /* The second time is from a save, so that whatever a file leaves out shows as a difference. */
    ledger->unbounded = true;
    AUDIT(keel_game_restore(game, start) && keel_game_hash(game) == keel_snapshot_hash(start));
    audit_game_copies(game);
    if (ledger->refusals == refusals)
        AUDIT(play_town(game, TRIAL_TICKS) && keel_game_hash(game) == hash);
    keel_snapshot_destroy(start);
}

static char scratch[PATH_CAPACITY];

static void remove_scratch(void)
{
    unlink(scratch);
}

const char *scratch_path(void)
{
    if (!scratch[0]) {
        const char *folder = getenv("TMPDIR");
        snprintf(scratch, sizeof scratch, "%s/keel-fuzz-XXXXXX", folder ? folder : "/tmp");
        int file = mkstemp(scratch);
        AUDIT(file >= 0 && close(file) == 0 && atexit(remove_scratch) == 0);
    }
    return scratch;
}

keel_bytes read_whole_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    AUDIT(file && fseek(file, 0, SEEK_END) == 0);
    long size = ftell(file);
    AUDIT(size > 0 && fseek(file, 0, SEEK_SET) == 0);
    keel_bytes bytes = {.data = keel_allocator_allocate(NULL, (size_t)size, sizeof(uint64_t)),
                        .size = (size_t)size,
                        .capacity = (size_t)size};
    AUDIT(bytes.data && fread(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
    return bytes;
}
