// NOLINTBEGIN(bugprone-reserved-identifier): the platforms chose these names
#define _XOPEN_SOURCE 700
// NOLINTEND(bugprone-reserved-identifier)

#include "file.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    FIRST_READ = 4096
};

static bool read_all(FILE *file, const keel_allocator *allocator, buffer *contents,
                     const keel_error_handler *on_error)
{
    /* A pipe has no size, and is read until it is seen to be too long. */
    struct stat status;
    uint64_t expected = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
    if (expected > KEEL_JSON_MAX_SIZE)
        return keel_error_report(on_error, KEEL_ERROR_LIMIT, "it is larger than the limit, %u MiB",
                                 KEEL_JSON_MAX_SIZE >> 20);

    for (size_t step = expected + FIRST_READ; !feof(file) && contents->size <= KEEL_JSON_MAX_SIZE;
         step = FIRST_READ) {
        if (!buffer_reserve(allocator, contents, step, 1))
            return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory");
        contents->size += fread(contents->bytes + contents->size, 1, step, file);
        if (ferror(file))
            return keel_error_report(on_error, KEEL_ERROR_FILE, "it cannot be read: %s", strerror(errno));
    }
    return true;
}

bool kj_file_read(const char *path, const keel_allocator *allocator, buffer *contents,
                  const keel_error_handler *on_error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return keel_error_report(on_error, KEEL_ERROR_FILE, "it cannot be opened: %s", strerror(errno));
    bool ok = read_all(file, allocator, contents, on_error);
    fclose(file);
    return ok;
}

static void report_under_name(const keel_error *error, void *context)
{
    const destination *to = context;
    keel_error_report(to->on_error, error->code, "cannot save %.300s: %s",
                      to->path && to->path[0] ? to->path : "JSON", error->message);
}

output kj_save_begin(destination *to, const keel_allocator *allocator)
{
    to->naming = (keel_error_handler){report_under_name, to};
    output out = {.allocator = allocator, .on_error = &to->naming};
    if (!to->bytes && (!to->path || !to->path[0]))
        (void)OUTPUT_FAIL(&out, ARGUMENT, "there is neither a path nor `bytes`");
    return out;
}

bool kj_save_end(const destination *to, output *out)
{
    keel_bytes text = {out->text.bytes, out->text.size, out->text.capacity, *out->allocator};
    bool ok = !out->failed && (to->bytes || keel_bytes_save(&text, to->path, &to->naming));
    if (ok && to->bytes) {
        text.data[text.size] = 0;
        keel_bytes_destroy(to->bytes);
        *to->bytes = text;
    } else {
        keel_bytes_destroy(&text);
    }
    out->text = (buffer){0};
    return ok;
}
