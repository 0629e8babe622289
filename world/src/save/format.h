/* What saving and loading share: the numbers of the format, which docs/formats.md lays out and which must
 * never change, and the form that values have in a file. */
#ifndef KW_SAVE_FORMAT_H
#define KW_SAVE_FORMAT_H

#include "snapshot/section.h"
#include "type/type.h"

/* Sizes of numbers. */
enum {
    U8 = 1,
    U32 = 4,
    U64 = 8
};

enum {
    VERSION_OFFSET = KEEL_SAVE_MAGIC_SIZE,
    LENGTH_OFFSET = VERSION_OFFSET + U32,
    HEADER_SIZE = LENGTH_OFFSET + U64,
    CHECKSUM_SIZE = U32,
    TAG_SIZE = 4,
};

#define TAG_TYPE "TYPE"
#define TAG_SLOTS "SLOT"
#define TAG_TABLE "TABL"
#define TAG_NAMES "NAME"
#define TAG_WATCH "WTCH"
#define TAG_SECTION "SECT"

/* Flags, of a type, a field and a record. */
enum {
    SAVED_TOGGLEABLE = 1,
    SAVED_HIDDEN = 1,
    SAVED_UNHASHED = 1,
};

/* A file's kinds are those of keel_kind but for pointers, and this one, for what a save hook wrote. */
enum {
    SAVED_KIND_BLOB = 128
};
_Static_assert(KEEL_KIND_FLOAT == 9 && KEEL_KIND_LIST == 18, "files hold these numbers: add new kinds last");

/* Copies scalars between this machine's byte order and a file's. */
static inline void copy_little_endian(void *to, const void *from, size_t size, size_t scalar_size)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t at = 0; at < size; at++)
        ((unsigned char *)to)[at] = ((const unsigned char *)from)[at ^ (scalar_size - 1)];
#else
    (void)scalar_size;
    memcpy(to, from, size);
#endif
}

static inline uint64_t number_at(const unsigned char *bytes, size_t size)
{
    unsigned char padded[U64] = {0};
    uint64_t number = 0;
    copy_little_endian(&number, memcpy(padded, bytes, size), U64, U64);
    return number;
}

static inline void set_number_at(unsigned char *bytes, uint64_t number, size_t size)
{
    unsigned char padded[U64];
    copy_little_endian(padded, &number, U64, U64);
    memcpy(bytes, padded, size);
}

static inline size_t bitmap_size(size_t bits)
{
    return bits / 8 + (bits % 8 != 0);
}

static inline bool bit_at(const unsigned char *bitmap, size_t index)
{
    return bitmap[index / 8] >> (index % 8) & 1;
}

static inline bool type_is_blob(const keel_type *type)
{
    return type->hooks && type->hooks->save;
}

/* A value as a whole, for calls that take a field. */
static inline keel_field whole_field(const keel_type *type)
{
    return (keel_field){.name = type->name, .type = type};
}

/* In scalars: vec3 has 3. */
static inline uint32_t type_width(const keel_type *type)
{
    return type->kind == KEEL_KIND_STRUCT ? 1 : type->size / kw_element_size(type);
}

/* Values are saved in columns: one for each field of a struct, or one for all of anything else. */
static inline uint32_t type_column_count(const keel_type *type)
{
    return type->kind == KEEL_KIND_STRUCT ? type->field_count : 1;
}

static inline keel_field type_column(const keel_type *type, uint32_t index)
{
    return type->kind == KEEL_KIND_STRUCT ? type->fields[index] : whole_field(type);
}

/* ---- pack.c ---- */

/* Whether a file holds lists or strings of it. Such values are saved one by one, and not in columns. */
bool kw_saves_lists(const keel_type *type);

/* Bytes in a file, with empty lists and hooks aside. 0 for what is left out: anything transient, and a struct
 * of nothing else. */
size_t kw_packed_field_size(const keel_field *field);
size_t kw_packed_size(const keel_type *type);

/* These act on one field of `count` values, `stride` bytes apart, and return the end of the packed bytes.
 * Unpacking leaves padding and transient fields alone. */
unsigned char *kw_pack(unsigned char *packed, const keel_field *field, const void *first, size_t stride,
                       size_t count);
const unsigned char *kw_unpack(const unsigned char *packed, const keel_field *field, void *first,
                               size_t stride, size_t count);

/* Whether every bool in a packed column is 0 or 1. */
bool kw_packed_is_valid(const unsigned char *packed, const keel_field *field, size_t count);

/* Whether values of the two have the same form and meaning in a file. */
bool kw_same_saved_shape(const keel_type *a, const keel_type *b);

/* ---- blob.c ---- */

/* A type whose values hold what another program's save hook wrote, and which saves the same again. */
keel_type kw_blob_type(const char *name);

/* Runs the load hook on a zeroed value. `allocator` serves the type above. */
bool kw_blob_load(const keel_type *type, void *value, const void *bytes, size_t size,
                  const keel_allocator *allocator);

/* ---- encode.c ---- */

/* Fills `bytes`, which has an allocator and nothing else. `sections` may be NULL. Reports failure. */
bool kw_encode(const keel_world *world, const archive *sections, keel_bytes *bytes,
               const keel_error_handler *on_error);

#endif
