/* A file is replaced by writing a temporary one beside it, syncing that, and renaming it over the old. */
#include "save/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_CAPACITY = 4096,
    LONGEST_PATH_SHOWN = 300,
    TEMPORARY_NAME_TRIES = 1000,
    FIRST_READ = 4096,
    LARGEST_WRITE = 1 << 30,
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 0777,
};

#ifdef _WIN32

#include <io.h>

/* Windows has a WORD too. */
#define WORD WINDOWS_WORD
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#undef WORD

#define SEPARATORS "/\\:"
#define OPEN_FLAGS (O_BINARY | O_NOINHERIT)

static const char *follow_links(const char *path, char *resolved)
{
    (void)resolved;
    return path;
}

static bool may_replace(const char *path)
{
    return access(path, W_OK) == 0;
}

static void set_mode(int file, mode_t mode)
{
    (void)file;
    (void)mode;
}

static bool sync_file(int file)
{
    return _commit(file) == 0;
}

static bool move_over(const char *from, const char *to)
{
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

static bool sync_folder(const char *folder)
{
    (void)folder;
    return true;
}

#else

#define SEPARATORS "/"
#define OPEN_FLAGS O_CLOEXEC

static const char *follow_links(const char *path, char *resolved)
{
    return realpath(path, resolved) ? resolved : path;
}

/* Opening it asks on behalf of the effective user, which `access` does not. */
static bool may_replace(const char *path)
{
    int file = open(path, O_WRONLY | OPEN_FLAGS);
    return file >= 0 && close(file) == 0;
}

/* Some file systems have no modes, which is no reason to lose a save. */
static void set_mode(int file, mode_t mode)
{
    (void)fchmod(file, mode);
}

/* Nor is one that cannot sync. */
static bool sync_file(int file)
{
#ifdef F_FULLFSYNC
    if (fcntl(file, F_FULLFSYNC) == 0)
        return true;
#endif
    while (fsync(file) != 0)
        if (errno != EINTR)
            return errno == EINVAL || errno == ENOTSUP;
    return true;
}

static bool move_over(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

/* A folder may allow writing and forbid the reading that this takes. */
static bool sync_folder(const char *folder)
{
    int file = open(folder, O_RDONLY | OPEN_FLAGS);
    if (file < 0)
        return true;
    bool synced = sync_file(file);
    int cause = errno;
    close(file);
    errno = cause;
    return synced;
}

#endif

void kw_file_report(const file_call *call, const char *opening, const keel_error *error)
{
    const char *path = call->path ? call->path : "the bytes";
    size_t hidden = strlen(path) - smaller(strlen(path), LONGEST_PATH_SHOWN);
    keel_error_report(&call->on_error, error->code, "%s%s %s%s: %s", opening, call->verb, hidden ? "..." : "",
                      path + hidden, error->message);
}

static void report_refusal(const keel_error *error, void *call)
{
    kw_file_report(call, "cannot ", error);
}

keel_error_handler kw_file_errors(file_call *call)
{
    return (keel_error_handler){report_refusal, call};
}

static bool fail(const keel_error_handler *on_error, const char *step)
{
    return keel_error_report(on_error, KEEL_ERROR_FILE, "%s: %s", step, strerror(errno));
}

FILE *kw_file_open(const char *path, const keel_error_handler *on_error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail(on_error, "it cannot be opened");
    return file;
}

void keel_bytes_destroy(keel_bytes *bytes)
{
    if (!bytes)
        return;
    release(&bytes->allocator, bytes->data, bytes->capacity);
    *bytes = (keel_bytes){0};
}

static bool grow_bytes(keel_bytes *bytes, size_t capacity)
{
    unsigned char *data = keel_allocator_allocate(&bytes->allocator, capacity, WORD_ALIGNMENT);
    if (!data)
        return false;
    if (bytes->size)
        memcpy(data, bytes->data, bytes->size);
    release(&bytes->allocator, bytes->data, bytes->capacity);
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

bool kw_file_read(FILE *file, keel_bytes *bytes, size_t limit, const keel_error_handler *on_error)
{
    /* A byte more than the file has, so that its end is met without growing again. A pipe has no size. */
    struct stat status;
    bool sized = fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size < SIZE_MAX / 2;
    size_t expected = larger(sized ? (size_t)status.st_size + 1 : 0, FIRST_READ);

    while (bytes->size < limit && !feof(file)) {
        if (bytes->size == bytes->capacity &&
            !grow_bytes(bytes, smaller(limit, larger(expected, 2 * bytes->size))))
            return keel_error_report(on_error, KEEL_ERROR_MEMORY, "out of memory");
        bytes->size += fread(bytes->data + bytes->size, 1, bytes->capacity - bytes->size, file);
        if (ferror(file))
            return fail(on_error, "it cannot be read");
    }
    return true;
}

/* With its last separator. */
static int folder_length(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr(SEPARATORS, path[length - 1]))
        length--;
    return (int)smaller(length, PATH_CAPACITY);
}

/* Its name is new each time, so that two writers never share one. */
static int create_temporary(const char *path, char *temporary, mode_t mode)
{
    for (int attempt = 0; attempt < TEMPORARY_NAME_TRIES; attempt++) {
        if (snprintf(temporary, PATH_CAPACITY, "%.*s.keel-%ld-%d.tmp", folder_length(path), path,
                     (long)getpid(), attempt) >= PATH_CAPACITY) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, mode);
        if (file >= 0 || errno != EEXIST)
            return file;
    }
    return -1;
}

static bool write_all(int file, const keel_bytes *bytes)
{
    for (size_t done = 0; done < bytes->size;) {
        ssize_t written =
            write(file, bytes->data + done, (unsigned)smaller(bytes->size - done, LARGEST_WRITE));
        if (written == 0)
            errno = ENOSPC;
        if (written <= 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool keel_bytes_save(const keel_bytes *bytes, const char *path, const keel_error_handler *on_error)
{
    if (!bytes || !path || !path[0])
        return keel_error_report(on_error, KEEL_ERROR_ARGUMENT, "there are no bytes, or there is no path");
    /* A rename would replace a link, a device or a read-only file as readily as anything else. */
    char resolved[PATH_CAPACITY];
    path = follow_links(path, resolved);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return keel_error_report(on_error, KEEL_ERROR_FILE, "it is not a regular file");
    if (exists && !may_replace(path))
        return fail(on_error, "it cannot be replaced");

    char temporary[PATH_CAPACITY];
    mode_t mode = exists ? old.st_mode & PERMISSION_BITS : NEW_FILE_MODE;
    int file = create_temporary(path, temporary, mode);
    if (file < 0)
        return fail(on_error, "no file can be made in its folder");
    if (exists)
        set_mode(file, mode);

    bool ok = (write_all(file, bytes) && sync_file(file)) || fail(on_error, "it cannot be written");
    if (close(file) != 0 && ok)
        ok = fail(on_error, "it cannot be written");
    ok = ok && (move_over(temporary, path) || fail(on_error, "it cannot be replaced"));
    if (!ok) {
        unlink(temporary);
        return false;
    }

    char *folder = temporary;
    folder[folder_length(temporary)] = '\0';
    return sync_folder(folder[0] ? folder : ".") ||
           fail(on_error, "it has been written, but a power cut may yet bring back the old one");
}
