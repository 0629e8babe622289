/* The three commands, for replays. The inputs' types come from the first keyframe, which describes them. */
#include "save.h"
#include "support/inspect.h"

#include <keel/modules/replay.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct recording {
    const char *path;
    keel_replay *replay;
    keel_replay_info info;
    keel_snapshot *start;
    const keel_type **inputs;
    void *value; /* room for any input */
} recording;

static keel_snapshot *open_keyframe(const recording *file, size_t index, keel_keyframe *keyframe)
{
    return keel_replay_keyframe_at(file->replay, index, keyframe)
               ? save_open(file->path, keyframe->save, keyframe->size)
               : NULL;
}

static const keel_type *find_input(const keel_snapshot *start, const char *name)
{
    const keel_type *type = captured_data(start, KEEL_DATA_INPUT, name).type;
    return type && same_text(type->name, name) ? type : NULL;
}

static bool refuse(const char *cause, const char *path)
{
    complain("cannot read %s: %s", path, cause);
    return false;
}

/* False after a complaint. Close it either way. */
static bool open_recording(recording *file, const input *source)
{
    const char *path = source->path;
    if (!source->seekable)
        refuse("a replay must be a file, not a pipe", path);
    keel_keyframe keyframe;
    keel_replay *replay = source->seekable ? keel_replay_load(path, NULL) : NULL;
    *file = (recording){.path = path, .replay = replay, .info = keel_replay_describe(replay)};
    file->start = open_keyframe(file, 0, &keyframe);
    if (!file->start)
        return false;

    file->inputs = calloc(file->info.input_count + 1, sizeof(keel_type *));
    file->value = malloc(KEEL_MAX_TYPE_SIZE);
    bool ok = (file->inputs && file->value) || refuse("out of memory", path);
    for (size_t index = 0; ok && index < file->info.input_count; index++) {
        const keel_type *type = file->inputs[index] =
            find_input(file->start, keel_replay_input_at(file->replay, index));
        /* An input whose fields are all transient has no size, and nothing to read. */
        ok = (type && (!type->size ||
                       keel_replay_get_input(file->replay, file->info.last_tick, type, file->value))) ||
             refuse("its inputs are not those of its starting state", path);
    }
    return ok;
}

static void close_recording(recording *file)
{
    free(file->value);
    free((void *)file->inputs);
    keel_snapshot_destroy(file->start);
    keel_replay_destroy(file->replay);
}

static bool read_input(const recording *file, uint64_t tick, const keel_type *type)
{
    return type->size && keel_replay_get_input(file->replay, tick, type, file->value);
}

static status info(const input *source)
{
    recording file;
    bool ok = open_recording(&file, source);
    if (ok) {
        printf("%s: a replay in format %u, of %zu bytes\n", file.path, (unsigned)file.info.version,
               source->size);
        printf("ticks: %" PRIu64 " to %" PRIu64 "%s\n", file.info.first_tick + 1, file.info.last_tick,
               file.info.complete ? "" : " (the recording was cut short)");
        printf("keyframes: %zu\ninputs:", file.info.keyframe_count);
        for (size_t index = 0; index < file.info.input_count; index++) {
            putchar(' ');
            print_plain(file.inputs[index]->name);
        }
        fputs(file.info.note[0] ? "\nnote: " : "", stdout);
        print_plain(file.info.note);
        puts("\n\nThe starting state:");
        save_summarise(file.start);
    }
    close_recording(&file);
    return ok ? STATUS_FINE : STATUS_TROUBLE;
}

static bool write_tick(output *out, const recording *file, uint64_t tick)
{
    kj_open(out, '{', LAYOUT_INLINE);
    kj_key(out, "tick");
    kj_unsigned(out, tick);
    uint64_t hash = 0;
    if (keel_replay_get_hash(file->replay, tick, &hash)) {
        char text[sizeof "0123456789abcdef"];
        snprintf(text, sizeof text, "%016" PRIx64, hash);
        kj_key(out, "hash");
        kj_string(out, text);
    }

    kj_key(out, "inputs");
    kj_open(out, '{', LAYOUT_INLINE);
    for (const keel_type *const *type = file->inputs; *type; type++) {
        if (read_input(file, tick, *type)) {
            kj_key(out, (*type)->name);
            kj_value(out, *type, file->value, LAYOUT_INLINE);
        }
    }
    kj_close(out, '}');
    kj_close(out, '}');
    return !out->failed;
}

static bool write_keyframe(output *out, const recording *file, size_t index)
{
    keel_keyframe keyframe;
    keel_snapshot *save = open_keyframe(file, index, &keyframe);
    if (!save)
        return false;
    kj_open(out, '{', LAYOUT_LINES);
    kj_key(out, "tick");
    kj_unsigned(out, keyframe.tick);
    kj_key(out, "edit");
    kj_bool(out, keyframe.is_edit);
    bool ok = save_write_members(out, save);
    kj_close(out, '}');
    keel_snapshot_destroy(save);
    return ok;
}

static bool write_recording(output *out, const recording *file)
{
    kj_open(out, '{', LAYOUT_LINES);
    kj_key(out, "kind");
    kj_string(out, replay_kind.name);
    kj_key(out, "format");
    kj_unsigned(out, file->info.version);
    kj_key(out, "note");
    kj_string(out, file->info.note);
    kj_key(out, "complete");
    kj_bool(out, file->info.complete);

    bool ok = true;
    kj_key(out, "ticks");
    kj_open(out, '[', LAYOUT_LINES);
    for (uint64_t before = file->info.first_tick; ok && before < file->info.last_tick; before++)
        ok = write_tick(out, file, before + 1);
    kj_close(out, ']');
    kj_key(out, "keyframes");
    kj_open(out, '[', LAYOUT_LINES);
    for (size_t index = 0; ok && index < file->info.keyframe_count; index++)
        ok = write_keyframe(out, file, index);
    kj_close(out, ']');
    kj_close(out, '}');
    return ok;
}

static status dump(const input *source)
{
    recording file;
    bool ok = open_recording(&file, source) && write_recording(&(output){.stream = stdout}, &file);
    close_recording(&file);
    return ok ? STATUS_FINE : STATUS_TROUBLE;
}

static status diff_states(const char *when, uint64_t tick, const keel_snapshot *a, const keel_snapshot *b)
{
    keel_difference difference;
    if (!a || !b)
        return STATUS_TROUBLE;
    if (!keel_snapshot_diff(a, b, &difference))
        return STATUS_FINE;
    printf("%s tick %" PRIu64 ": ", when, tick);
    print_plain(difference.text);
    putchar('\n');
    return STATUS_DIFFERENT;
}

static void print_input(const recording *file, const keel_type *type)
{
    char text[1024];
    keel_value_format(type, file->value, text, sizeof text);
    print_plain(text);
}

/* Equal starting states have the same inputs, though perhaps in another order. */
static status diff_inputs(const recording *a, const recording *b, uint64_t tick)
{
    for (const keel_type *const *type = a->inputs; *type; type++) {
        if (!read_input(a, tick, *type) || !read_input(b, tick, *type) ||
            keel_hash_values(0, *type, a->value, 1) == keel_hash_values(0, *type, b->value, 1))
            continue;
        printf("tick %" PRIu64 ": the input ", tick);
        print_plain((*type)->name);
        fputs(" is ", stdout);
        print_input(a, *type);
        fputs(" in the first and ", stdout);
        print_input(b, *type);
        puts(" in the second");
        return STATUS_DIFFERENT;
    }
    return STATUS_FINE;
}

/* The last keyframe of the first tick, from `tick` on, that has one; or the count. */
static size_t keyframe_from(const recording *file, size_t index, uint64_t tick, keel_keyframe *keyframe)
{
    while (keel_replay_keyframe_at(file->replay, index, keyframe) && keyframe->tick < tick)
        index++;
    for (keel_keyframe next;
         keel_replay_keyframe_at(file->replay, index + 1, &next) && next.tick == keyframe->tick; index++)
        *keyframe = next;
    return index;
}

/* Steps both files to their next keyframes from `tick` on, and compares them if they are of one tick that is
 * at most `latest`. */
static status diff_keyframes(const recording files[2], size_t cursors[2], uint64_t tick, uint64_t latest)
{
    keel_keyframe frames[2];
    for (size_t side = 0; side < 2; side++)
        cursors[side] = keyframe_from(&files[side], cursors[side], tick, &frames[side]);
    if (cursors[0] == files[0].info.keyframe_count || cursors[1] == files[1].info.keyframe_count ||
        frames[0].tick != frames[1].tick || frames[0].tick > latest)
        return STATUS_FINE;

    keel_snapshot *a = open_keyframe(&files[0], cursors[0], &frames[0]);
    keel_snapshot *b = open_keyframe(&files[1], cursors[1], &frames[1]);
    status result = diff_states("the keyframes of", frames[0].tick, a, b);
    keel_snapshot_destroy(a);
    keel_snapshot_destroy(b);
    return result;
}

static status diff_recordings(const recording files[2])
{
    const recording *a = &files[0];
    const recording *b = &files[1];
    size_t cursors[2] = {0};
    status result = diff_states("the start, at", a->info.first_tick, a->start, b->start);
    for (uint64_t tick = a->info.first_tick;
         result == STATUS_FINE && tick < a->info.last_tick && tick < b->info.last_tick;) {
        uint64_t hashes[2] = {0};
        result = diff_inputs(a, b, ++tick);
        if (result == STATUS_FINE && keel_replay_get_hash(a->replay, tick, &hashes[0]) &&
            keel_replay_get_hash(b->replay, tick, &hashes[1]) && hashes[0] != hashes[1]) {
            printf("tick %" PRIu64 ": the inputs are the same, but the hash is %016" PRIx64
                   " in the first and %016" PRIx64 " in the second\n",
                   tick, hashes[0], hashes[1]);
            /* The next keyframes, if there are any, show what became of it. */
            diff_keyframes(files, cursors, tick, UINT64_MAX);
            return STATUS_DIFFERENT;
        }
        result = result == STATUS_FINE ? diff_keyframes(files, cursors, tick, tick) : result;
    }
    if (result != STATUS_FINE || a->info.last_tick == b->info.last_tick)
        return result;
    printf("the two agree as far as they go: the first ends at tick %" PRIu64
           " and the second at tick %" PRIu64 "\n",
           a->info.last_tick, b->info.last_tick);
    return STATUS_DIFFERENT;
}

static status diff(const input *first, const input *second)
{
    recording files[2];
    bool ok = open_recording(&files[0], first);
    ok &= open_recording(&files[1], second);
    status result = ok ? diff_recordings(files) : STATUS_TROUBLE;
    close_recording(&files[0]);
    close_recording(&files[1]);
    return result;
}

const file_kind replay_kind = {"replay", KEEL_REPLAY_MAGIC, SIZE_MAX, info, dump, diff};
