/* Reflection: what a component, or any other value, is made of.
 *
 * The macros in declare.h write these descriptors; bindings and tools fill them in at run time. A type is
 * known by its name and shape, never by its address, so every file and shared library may have its own
 * copy. */
#ifndef KEEL_WORLD_TYPE_H
#define KEEL_WORLD_TYPE_H

#include <keel/world/base.h>

/* In bytes. */
#define KEEL_MAX_TYPE_SIZE (1u << 20)
/* In a struct described at run time. The macros take 32. */
#define KEEL_MAX_FIELDS 256
/* Of structs and lists in one another. */
#define KEEL_MAX_NESTING 16
/* The bytes of a type with hooks, lists or strings, whose values are gathered on the stack to be copied. */
#define KEEL_MAX_HOOKED_SIZE 4096

/* What a type is made of. Save files hold these numbers. */
typedef enum keel_kind {
    KEEL_KIND_STRUCT, /* with no fields and size 0, a tag */
    KEEL_KIND_INT8,
    KEEL_KIND_INT16,
    KEEL_KIND_INT32,
    KEEL_KIND_INT64,
    KEEL_KIND_UINT8,
    KEEL_KIND_UINT16,
    KEEL_KIND_UINT32,
    KEEL_KIND_UINT64,
    KEEL_KIND_FLOAT,
    KEEL_KIND_DOUBLE,
    KEEL_KIND_BOOL,
    KEEL_KIND_ENTITY,
    KEEL_KIND_ENUM,    /* 32 bits, with names */
    KEEL_KIND_TEXT,    /* chars, up to the first zero or the field's end */
    KEEL_KIND_BYTES,   /* opaque */
    KEEL_KIND_POINTER, /* never followed, and always transient unless hooks speak for it */
    KEEL_KIND_STRING,  /* a keel_string */
    KEEL_KIND_LIST,    /* a keel_list of `element` */
} keel_kind;

/* The flags of a keel_field. */
enum {
    KEEL_FIELD_TRANSIENT = 1, /* in snapshots, but not in files or hashes */
    KEEL_FIELD_HIDDEN = 2,    /* left out of debugging views */
};

/* The flags of a keel_type. */
enum {
    KEEL_TYPE_STRUCT_LAYOUT = 1, /* one column of whole structs, instead of a column per field */
    KEEL_TYPE_TOGGLEABLE = 2,    /* can be switched off without moving the entity */
    KEEL_TYPE_MANAGED = 4,       /* read-only, and not copied with its entity: see keel_entity_manage */
    /* A module works it out. Scenes leave it out, and instances of prefabs and clones of trees start from its
     * default. To the world itself it is like any other. */
    KEEL_TYPE_DERIVED = 8,
};

typedef struct keel_type keel_type;

typedef struct keel_field {
    const char *name;
    const keel_type *type;
    uint32_t offset;
    uint32_t count; /* of `type`, for arrays. 0: 1 */
    uint32_t flags;
} keel_field;

typedef struct keel_enumerator {
    const char *name;
    int32_t value;
} keel_enumerator;

/* For values that own memory. Values move by memcpy, and storing one hands it over; these run only when one
 * is duplicated or ends. A hook sees the value and `context`, and must not call the world. Hooks run on
 * whichever thread copies, overwrites or hashes the value. */
typedef struct keel_hooks {
    /* Makes `to`, which already holds the bytes of `from`, a value of its own. Defaults are made this way
     * too, so `from` may be all zero. Returns false, having kept nothing, if it cannot. */
    bool (*copy)(void *to, const void *from, void *context);
    void (*destroy)(void *value, void *context);

    /* Optional, all three or none: they then stand for the whole value in hashes and files. */
    uint64_t (*hash)(const void *value, void *context);
    /* Returns the size of the value's portable form, and writes it if `capacity` is enough. */
    size_t (*save)(const void *value, void *bytes, size_t capacity, void *context);
    /* Fills a zeroed value from what `save` wrote. Returns false, having kept nothing, if it cannot. */
    bool (*load)(void *value, const void *bytes, size_t size, void *context);

    void *context;
} keel_hooks;

/* Do not change one after its first use if it has a `key`, which would still stand for the old shape. */
struct keel_type {
    const char *name;
    keel_kind kind;
    uint32_t flags;
    uint32_t size; /* a scalar kind may have several times its own size: vec3 is a float of 12 bytes */
    uint32_t alignment;
    const keel_field *fields; /* by rising offset */
    uint32_t field_count;
    const keel_enumerator *enumerators;
    uint32_t enumerator_count;
    const void *default_value; /* NULL: all zero */
    const keel_hooks *hooks;
    const keel_type *element; /* of a list */
    uint64_t *key; /* optional: a zeroed word where the key is remembered, which makes every use faster */
};

/* A hash of the type's name and shape: equal keys mean the same type. 0 only if it is malformed or NULL. */
KEEL_API uint64_t keel_type_key(const keel_type *type);

/* Whether the type is well formed. If not, it reports what is wrong. */
KEEL_API bool keel_type_check(const keel_type *type, const keel_error_handler *on_error);

/* The built-in type of that name, or NULL: int8 to int64, uint8 to uint64, float, double, bool, entity, text,
 * bytes, pointer and string. */
KEEL_API const keel_type *keel_type_builtin(const char *name);

/* For types made at run time: gives `type` these fields, and sets their offsets and its size and alignment as
 * a C compiler would. The type borrows `fields`. */
KEEL_API void keel_type_lay_out(keel_type *type, keel_field *fields, uint32_t field_count);

/* Whether a well-formed type holds a list or a string, at any depth. */
KEEL_API bool keel_type_has_lists(const keel_type *type);

/* A checked copy that shares nothing with the original but its hooks' functions and context. The caller
 * owns it. NULL for the allocator or the handler means the default. */
KEEL_API keel_type *keel_type_copy(const keel_type *type, const keel_allocator *allocator,
                                   const keel_error_handler *on_error);
/* Only for what keel_type_copy returned. */
KEEL_API void keel_type_destroy(keel_type *copy);

/* The field of that name, or NULL. The field's index is its distance from `type->fields`. */
KEEL_API const keel_field *keel_type_find_field(const keel_type *type, const char *name);

/* In bytes, a whole array included. This and the next give 0 for NULL. */
KEEL_API uint32_t keel_field_size(const keel_field *field);
/* How many scalars or structs it holds: 1 for a float, 6 for two vec3. */
KEEL_API uint32_t keel_field_length(const keel_field *field);

#endif
