// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the platforms chose these names
#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include "file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#define realpath(path, resolved) _fullpath(resolved, path, PATH_CAPACITY)
#define fsync _commit
#define rename(from, to) (errno = EACCES, !MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING))
#endif

enum {
    FIRST_READ = 4096,
    PATH_CAPACITY = 4096,
    TEMPORARY_NAME_TRIES = 1000,
    PERMISSION_BITS = 0777,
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

static FILE *create_beside(const char *path, char *name, size_t capacity)
{
    FILE *file = NULL;
    errno = EEXIST;
    for (int attempt = 0; !file && errno == EEXIST && attempt < TEMPORARY_NAME_TRIES; attempt++) {
        errno = ENAMETOOLONG;
        if ((size_t)snprintf(name, capacity, "%s.%d.tmp", path, attempt) < capacity)
            file = fopen(name, "wbx");
    }
    return file;
}

/* Some file systems cannot sync, which is no reason to lose a scene. */
static bool write_and_close(FILE *file, const keel_bytes *text)
{
    bool written = fwrite(text->data, 1, text->size, file) == text->size && fflush(file) == 0 &&
                   (fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP);
    return fclose(file) == 0 && written;
}

/* A rename would replace a link, a device or a read-only file as readily as anything else. */
static bool replace_file(const char *path, const keel_bytes *text, const keel_error_handler *on_error)
{
    char resolved[PATH_CAPACITY];
    path = realpath(path, resolved) ? resolved : path;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return keel_error_report(on_error, KEEL_ERROR_FILE, "it is not a regular file");

    char temporary[PATH_CAPACITY];
    FILE *file = !exists || access(path, W_OK) == 0 ? create_beside(path, temporary, sizeof temporary) : NULL;
    if (file && exists)
        (void)chmod(temporary, old.st_mode & PERMISSION_BITS);
    if (file && write_and_close(file, text) && rename(temporary, path) == 0)
        return true;
    keel_error_report(on_error, KEEL_ERROR_FILE, "it cannot be written: %s", strerror(errno));
    if (file)
        remove(temporary);
    return false;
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
    bool ok = !out->failed && (to->bytes || replace_file(to->path, &text, &to->naming));
    if (ok && to->bytes) {
        text.data[text.size] = 0;
        keel_bytes_release(to->bytes);
        *to->bytes = text;
    } else {
        keel_bytes_release(&text);
    }
    out->text = (buffer){0};
    return ok;
}
