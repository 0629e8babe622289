/* Entity handles, errors and memory: what every other header builds on. */
#ifndef KEEL_WORLD_BASE_H
#define KEEL_WORLD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KEEL_API extern "C" __attribute__((visibility("default")))
#else
#define KEEL_API extern __attribute__((visibility("default")))
#endif

/* For format attributes. To MinGW's GCC, `printf` means Microsoft's, which has no %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define KEEL_M_PRINTF gnu_printf
#else
#define KEEL_M_PRINTF printf
#endif

/* The release of these headers, as 10203 for 1.2.3. */
#define KEEL_VERSION 10000
/* The release of the library that is running. */
KEEL_API uint32_t keel_version(void);

/* Entities and their components. storage.h makes and ends one. */
typedef struct keel_world keel_world;

/* An index in the low 32 bits and a generation in the high 32. No two entities of a world ever share one. */
typedef uint64_t keel_entity;

/* Never alive. */
#define KEEL_NULL_ENTITY ((keel_entity)0)
#define keel_index(entity) ((uint32_t)(entity))
#define keel_generation(entity) ((uint32_t)((keel_entity)(entity) >> 32))

/* Prints as 12v3: printf("hit " KEEL_ENTITY_FORMAT "\n", KEEL_ENTITY_PARTS(entity)); */
#define KEEL_ENTITY_FORMAT "%uv%u"
#define KEEL_ENTITY_PARTS(entity) (unsigned)keel_index(entity), (unsigned)keel_generation(entity)

/* Why a call failed. Later releases may add codes. */
typedef enum keel_error_code {
    KEEL_ERROR_ARGUMENT = 1, /* an argument or desc is invalid */
    KEEL_ERROR_MEMORY,       /* the allocator refused */
    KEEL_ERROR_DEAD,         /* the entity is not alive */
    KEEL_ERROR_ABSENT,       /* the entity lacks the component */
    KEEL_ERROR_TYPE,         /* a type is malformed, or is not the one expected */
    KEEL_ERROR_LOCKED,       /* a change came during a loop, a callback or a tick */
    KEEL_ERROR_LIMIT,        /* a stated limit was reached */
    KEEL_ERROR_LIFECYCLE,    /* a call came out of order, or was re-entered */
    KEEL_ERROR_DUPLICATE,    /* a name is taken */
    KEEL_ERROR_NOT_FOUND,    /* a name refers to nothing */
    KEEL_ERROR_CYCLE,        /* an order or a dependency contradicts itself */
    KEEL_ERROR_ACCESS,       /* a system asks for access that it cannot have */
    KEEL_ERROR_THREAD,       /* a thread could not be started */
    KEEL_ERROR_CALLBACK,     /* a hook, factory or other callback returned failure */
    KEEL_ERROR_INCOMPLETE,   /* a change could be neither finished nor undone; restore a snapshot */
    KEEL_ERROR_FILE,         /* a file could not be opened, read or written */
    KEEL_ERROR_FORMAT,       /* a file is cut, corrupt, foreign or too new */
    KEEL_ERROR_DESYNC,       /* the same ticks gave another result */
} keel_error_code;

typedef struct keel_error {
    keel_error_code code;
    const char *message; /* valid during the report */
} keel_error;

/* Zero means: print to stderr. A handler may read from the object that reports, but must not change it. It
 * runs on the thread of the call that failed, so threads that share a world may be in it at once. */
typedef struct keel_error_handler {
    void (*report)(const keel_error *error, void *context);
    void *context;
} keel_error_handler;

/* Formats a message, of at most 1,023 bytes, and gives it to `handler` (NULL: stderr). Returns false, so that
 * a caller can report and fail in one statement. */
KEEL_API bool keel_error_report(const keel_error_handler *handler, keel_error_code code, const char *format,
                                ...) __attribute__((format(KEEL_M_PRINTF, 3, 4), cold));

/* Of any type, and of any request to an allocator. */
#define KEEL_MAX_ALIGNMENT 4096

/* Zero means: the C library's heap. `allocate` returns NULL to refuse. It must honour `alignment`, a power of
 * two that may be smaller than a pointer, and of which `size` need not be a multiple. It is never asked for 0
 * bytes, and `release` is given the same size and alignment. An arena may leave `release` NULL. Threads that
 * change lists or strings, or whose worlds share a chunk pool, may call both at once. */
typedef struct keel_allocator {
    void *(*allocate)(size_t size, size_t alignment, void *context);
    void (*release)(void *block, size_t size, size_t alignment, void *context);
    void *context;
} keel_allocator;

/* Uninitialised memory from `allocator` (NULL: the heap), or NULL. The alignment is a power of two. Reports
 * nothing. */
KEEL_API void *keel_allocator_allocate(const keel_allocator *allocator, size_t size, size_t alignment);
/* Gives a block back, with the size and alignment that it was asked for. Accepts a NULL block. */
KEEL_API void keel_allocator_release(const keel_allocator *allocator, void *block, size_t size,
                                     size_t alignment);

/* Where stored lists and strings get their memory, and report to. It must outlive them, and not move. */
typedef struct keel_heap {
    keel_allocator allocator;
    keel_error_handler on_error;
} keel_heap;

#endif
