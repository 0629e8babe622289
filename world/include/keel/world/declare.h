/* Declaring components and the types of their fields. One macro, in a header, is all that a type needs.
 *
 *   KEEL_COMPONENT(Body, (float, mass), (keel_entity, owner), (char, label, array(16)), defaults(1.0f));
 *
 * A field is (type, name, modifiers...). Its type is one word: int8_t to uint64_t, int, unsigned, float,
 * double, bool, char (text), keel_byte, keel_entity, keel_string, or anything declared by a macro here or in
 * list.h. The modifiers are:
 *
 *   array(N)    N of them
 *   pointer     a pointer to the type, which may then be any C type
 *   transient   in snapshots, but not in files or hashes
 *   hidden      left out of debugging views
 *
 * Options stand among the fields:
 *
 *   named("physics.Body")   the name that worlds and files know it by, instead of the type's
 *   defaults(values...)     what KEEL_DEFAULT and keel_add give, instead of zero
 *   hooks(&hooks)           it owns memory: see keel_hooks
 *   aligned(N)              raises the struct's alignment
 *   toggleable              keel_enable can switch it off without moving the entity
 *   managed                 a module keeps it, and everyone else only reads: see keel_entity_manage
 *   derived                 a module works it out, so scenes and prefabs do not carry its value
 *   struct_layout           one column of structs: loops use batch.body[i].mass, not batch.body.mass[i]
 *   existing                the struct is already defined. Implies struct_layout. List its fields in order;
 *                           members left out count as transient and hidden. In C++ it must be trivially
 *                           copyable, and its member initialisers are not its default: give `defaults`
 *
 * A macro takes up to 32 fields or enumerators. Describe a larger type at run time: see type.h. */
#ifndef KEEL_WORLD_DECLARE_H
#define KEEL_WORLD_DECLARE_H

#include <keel/world/value.h>

/* Declares the struct T, its descriptor KEEL_TYPE(T), and the views that a batch has of it. */
#define KEEL_COMPONENT(T, ...) KEEL_M_DECLARE(KEEL_M_COMPONENT_TYPE, T, __VA_ARGS__)

/* A component with no data: KEEL_TAG(Frozen), KEEL_TAG(Visible, toggleable). */
#define KEEL_TAG(...) KEEL_M_DECLARE(KEEL_M_TAG_TYPE, __VA_ARGS__, keel_m_none)

/* A reflected struct that is not a component, such as the type of a field. */
#define KEEL_STRUCT(T, ...) KEEL_M_DECLARE(KEEL_M_STRUCT_TYPE, T, __VA_ARGS__)

/* An enum with names: KEEL_ENUM(Mood, CALM, ANGRY, (ASLEEP, -1)). */
#define KEEL_ENUM(T, ...)                                                                                 \
    KEEL_M_ASSERT(KEEL_M_IF_OVER_32(0, 1, __VA_ARGS__), KEEL_M_TOO_MANY);                                 \
    typedef enum T {                                                                                      \
        KEEL_M_EACH(KEEL_M_ENUM_MEMBER, ~, __VA_ARGS__)                                                   \
    } T;                                                                                                  \
    KEEL_M_PLAIN_LITERAL(T);                                                                              \
    static const keel_enumerator keel_names_of_##T[] = {                                                  \
        KEEL_M_EACH(KEEL_M_ENUM_DESCRIPTOR, ~, __VA_ARGS__)};                                             \
    KEEL_M_DESCRIPTOR(T, #T, KEEL_KIND_ENUM, 0, sizeof(T), KEEL_M_ALIGNOF(T), NULL, 0, keel_names_of_##T, \
                      KEEL_M_COUNT(__VA_ARGS__), NULL, NULL, NULL)

/* Lets an existing type be a field, as opaque bytes. All of them are hashed and saved, padding too. */
#define KEEL_OPAQUE(T) KEEL_M_PLAIN_TYPE(T, #T, KEEL_KIND_BYTES)

/* Lets an existing type that is a row of scalars be a field: KEEL_SCALARS(vec3, KEEL_KIND_FLOAT). */
#define KEEL_SCALARS(T, kind) KEEL_M_PLAIN_TYPE(T, #T, kind)

/* As a field, opaque data; a uint8_t is a number, and a char is text. */
typedef unsigned char keel_byte;
/* What reflection calls every field with the `pointer` modifier. */
typedef void *keel_pointer;

KEEL_M_PLAIN_TYPE(int8_t, "int8", KEEL_KIND_INT8);
KEEL_M_PLAIN_TYPE(int16_t, "int16", KEEL_KIND_INT16);
KEEL_M_PLAIN_TYPE(int32_t, "int32", KEEL_KIND_INT32);
KEEL_M_PLAIN_TYPE(int64_t, "int64", KEEL_KIND_INT64);
KEEL_M_PLAIN_TYPE(int, "int32", KEEL_KIND_INT32);
KEEL_M_PLAIN_TYPE(uint8_t, "uint8", KEEL_KIND_UINT8);
KEEL_M_PLAIN_TYPE(uint16_t, "uint16", KEEL_KIND_UINT16);
KEEL_M_PLAIN_TYPE(uint32_t, "uint32", KEEL_KIND_UINT32);
KEEL_M_PLAIN_TYPE(uint64_t, "uint64", KEEL_KIND_UINT64);
KEEL_M_PLAIN_TYPE(unsigned, "uint32", KEEL_KIND_UINT32);
KEEL_M_PLAIN_TYPE(float, "float", KEEL_KIND_FLOAT);
KEEL_M_PLAIN_TYPE(double, "double", KEEL_KIND_DOUBLE);
KEEL_M_PLAIN_TYPE(char, "text", KEEL_KIND_TEXT);
KEEL_M_PLAIN_TYPE(keel_byte, "bytes", KEEL_KIND_BYTES);
KEEL_M_PLAIN_TYPE(keel_entity, "entity", KEEL_KIND_ENTITY);
KEEL_M_PLAIN_TYPE(keel_pointer, "pointer", KEEL_KIND_POINTER);

/* Where `bool` is a macro, it reaches the name of the descriptor both as itself and as _Bool. */
KEEL_M_PLAIN_TYPE(bool, "bool", KEEL_KIND_BOOL);
#if defined(bool) && !defined(__cplusplus)
#define keel_type_of_bool keel_type_of__Bool
#endif

/* An entity with this tag is left out of keel_world_count, and of every query that does not name the tag.
 * To a binding it is any tag named "keel.hidden". */
KEEL_TAG(keel_hidden, named("keel.hidden"));

#endif
