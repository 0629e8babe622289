/* Values of reflected types, outside any world: naming, making, hashing and printing them.
 *
 * The functions here trust a type to be well formed (see keel_type_check). Given NULL, as from a search that
 * found none, they do nothing, and copying fails. */
#ifndef KEEL_WORLD_VALUE_H
#define KEEL_WORLD_VALUE_H

#include <keel/world/private/macros.h>
#include <keel/world/type.h>

/* Stands for every field, where a call takes a field's index. */
#define KEEL_WHOLE UINT32_MAX

/* A value with its type. It borrows both. */
typedef struct keel_value {
    const keel_type *type;
    const void *data; /* NULL: the type's default */
    size_t stride; /* for bulk calls, the bytes from one entity's value to the next. 0: one value for all */
} keel_value;

/* The descriptor of anything declared with a KEEL_* macro, or of a built-in field type. */
#define KEEL_TYPE(name) (&keel_type_of_##name)

/* The index of a type's field. */
#define KEEL_FIELD(T, field) ((uint32_t)offsetof(keel_fields_of_##T, field))

/* KEEL_VALUE(Position, 1, 2) or KEEL_VALUE(Position, .y = 2): omitted fields are zero. In C it lasts to the
 * end of the block, in C++ only to the end of the statement: to keep one there, make a struct and use
 * KEEL_VALUE_FROM. */
#define KEEL_VALUE(T, ...) KEEL_M_STRUCT(keel_value, KEEL_TYPE(T), KEEL_M_VALUE(T, __VA_ARGS__), 0)
/* A value that you have, by its address. */
#define KEEL_VALUE_FROM(T, ...) KEEL_M_STRUCT(keel_value, KEEL_TYPE(T), KEEL_M_IN(T, (__VA_ARGS__)), 0)
/* The type's default, which is also how to give a tag. */
#define KEEL_DEFAULT(T) KEEL_M_STRUCT(keel_value, KEEL_TYPE(T), NULL, 0)
/* For bulk calls: one value per entity. A call on one entity takes the first. */
#define KEEL_ARRAY(T, array) KEEL_M_STRUCT(keel_value, KEEL_TYPE(T), KEEL_M_IN(T, array), sizeof(T))

/* Fills `to` with a value of its own, equal to `from` (NULL: the default), with any lists and strings in
 * `heap` (NULL: the C library's). Without hooks, `to` may be `from`. False, with no report, if the copy hook
 * fails, a list is too long or memory runs out. */
KEEL_API bool keel_value_copy(const keel_type *type, void *to, const void *from, const keel_heap *heap);
/* The same as storing does it: what hooks own is handed over instead of copied. */
KEEL_API bool keel_value_store(const keel_type *type, void *to, const void *from, const keel_heap *heap);
/* Says why one of those two failed on `from`. Returns false. */
KEEL_API bool keel_value_report_uncopied(const keel_type *type, const void *from,
                                         const keel_error_handler *on_error);
/* Releases what a copied or stored value owns, but not the memory that the value itself is in. */
KEEL_API void keel_value_destroy(const keel_type *type, void *value);
/* Makes the lists and strings in the bytes of a stored value views, as keel_get does. */
KEEL_API void keel_value_lend(const keel_type *type, void *value);

/* Replaces each entity field, at any depth, with what `map` returns for it. Null ones are left alone. Lists
 * are changed in place, so give it a value of its own, not a lent one. */
KEEL_API void keel_value_remap(const keel_type *type, void *value,
                               keel_entity (*map)(keel_entity entity, void *context), void *context);

/* Writes text such as "{x: 1, y: 2}", without hidden fields. Like snprintf, it returns the length that the
 * whole text has, and writes what fits. */
KEEL_API size_t keel_value_format(const keel_type *type, const void *value, char *text, size_t capacity);

/* Folds values into a running hash, the same on every platform: without padding or transient fields, and with
 * all NaNs as one. The hash finds accidents; it does not resist attack. */
KEEL_API uint64_t keel_hash_values(uint64_t hash, const keel_type *type, const void *values, size_t count);
/* The same for one number. */
KEEL_API uint64_t keel_hash_number(uint64_t hash, uint64_t number);
/* The same for text. NULL counts as empty. */
KEEL_API uint64_t keel_hash_text(uint64_t hash, const char *text);

#include <keel/world/private/values.h>

#endif
