/* The three commands, for save files. */
#include "save.h"

#include <string.h>

keel_snapshot *save_open(const char *name, const void *data, size_t size)
{
    keel_snapshot *save = keel_snapshot_create(NULL);
    const keel_load_source source = {.path = name, .data = data, .size = size};
    if (save && keel_snapshot_load_with(save, &source, &(keel_load_desc){.unknown = KEEL_UNKNOWN_KEEP}))
        return save;
    keel_snapshot_destroy(save);
    return NULL;
}

static status info(const input *file)
{
    keel_snapshot *save = save_open(file->path, file->data, file->size);
    if (!save)
        return STATUS_TROUBLE;
    printf("%s: a save in format %u, of %zu bytes\n", file->path,
           (unsigned)keel_save_version(file->data, file->size), file->size);
    save_summarise(save);
    keel_snapshot_destroy(save);
    return STATUS_FINE;
}

static status dump(const input *file)
{
    keel_snapshot *save = save_open(file->path, file->data, file->size);
    if (!save)
        return STATUS_TROUBLE;
    output out = {.stream = stdout};
    kj_open(&out, '{', LAYOUT_LINES);
    kj_key(&out, "kind");
    kj_string(&out, save_kind.name);
    kj_key(&out, "format");
    kj_unsigned(&out, keel_save_version(file->data, file->size));
    bool ok = save_write_members(&out, save);
    kj_close(&out, '}');
    keel_snapshot_destroy(save);
    return ok ? STATUS_FINE : STATUS_TROUBLE;
}

static status diff(const input *first, const input *second)
{
    keel_snapshot *a = save_open(first->path, first->data, first->size);
    keel_snapshot *b = save_open(second->path, second->data, second->size);
    status result = a && b ? STATUS_FINE : STATUS_TROUBLE;
    keel_difference difference;
    if (a && b && keel_snapshot_diff(a, b, &difference)) {
        print_plain(difference.text);
        putchar('\n');
        result = STATUS_DIFFERENT;
    } else if (a && b &&
               (first->size != second->size || memcmp(first->data, second->data, first->size) != 0)) {
        puts("the states are the same; the files differ only in what hashes leave out, such as the next "
             "input");
    }
    keel_snapshot_destroy(a);
    keel_snapshot_destroy(b);
    return result;
}

const file_kind save_kind = {"save", KEEL_SAVE_MAGIC, SIZE_MAX, info, dump, diff};
