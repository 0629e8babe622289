/* Errors and memory for libscheduler.
 *
 * A call that can fail returns false, NULL or 0, changes nothing, and reports to its owner's handler, on the
 * thread that made the call. No callback may leave by longjmp or by an exception.
 *
 * Descs are copied, and the functions and contexts in them must last as long as what was made from them.
 * Every destroy accepts NULL, and returns false if it is refused, leaving the object alive. */
#ifndef KEEL_SCHEDULER_BASE_H
#define KEEL_SCHEDULER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KEEL_SCHEDULER_API extern "C" __attribute__((visibility("default")))
#else
#define KEEL_SCHEDULER_API extern __attribute__((visibility("default")))
#endif

/* The release of these headers, as 10203 for 1.2.3. */
#define KEEL_SCHEDULER_VERSION 10000
/* The release of the library that is running. */
KEEL_SCHEDULER_API uint32_t keel_scheduler_version(void);

/* Why a call failed. Later releases may add codes. */
typedef enum keel_scheduler_error_code {
    KEEL_SCHEDULER_ERROR_ARGUMENT = 1, /* an argument or desc is invalid */
    KEEL_SCHEDULER_ERROR_MEMORY,       /* the allocator refused */
    KEEL_SCHEDULER_ERROR_LIFECYCLE,    /* a call came out of order, or from inside a run */
    KEEL_SCHEDULER_ERROR_DUPLICATE,    /* a name is taken */
    KEEL_SCHEDULER_ERROR_NOT_FOUND,    /* a name or stage refers to nothing, or to another stage */
    KEEL_SCHEDULER_ERROR_CYCLE,        /* the order contradicts itself */
    KEEL_SCHEDULER_ERROR_PARAMETER,    /* the provider refused a parameter */
    KEEL_SCHEDULER_ERROR_THREAD,       /* a thread could not be started */
    KEEL_SCHEDULER_ERROR_FILE,         /* a file could not be written */
} keel_scheduler_error_code;

typedef struct keel_scheduler_error {
    keel_scheduler_error_code code;
    const char *message; /* valid during the report */
} keel_scheduler_error;

/* Zero means: print to stderr. */
typedef struct keel_scheduler_error_handler {
    void (*report)(const keel_scheduler_error *error, void *context);
    void *context;
} keel_scheduler_error_handler;

/* Zero means: the C library's heap. `allocate` returns NULL to refuse. `release` is given the same size and
 * alignment, and an arena may leave it NULL. */
typedef struct keel_scheduler_allocator {
    void *(*allocate)(size_t size, size_t alignment, void *context);
    void (*release)(void *block, size_t size, size_t alignment, void *context);
    void *context;
} keel_scheduler_allocator;

#endif
