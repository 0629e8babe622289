/* Not API: the machinery behind the KEEL_* macros. Nothing named KEEL_M_* is for use in programs.
 *
 * It rests on one trick, the probe. KEEL_M_PROBE(NAME, fallback) is the second item of its arguments, so it
 * is `fallback` unless NAME is a macro of the form `~, answer`. Pasting a keyword onto a prefix and probing
 * the result is a table look-up with a default, which is how a misspelt keyword becomes a sentence.
 *
 * A declaration first rewrites each of its items as a list (kind, arguments...). Each piece of the output is
 * then one pass, KEEL_M_PICK, over the items of one kind. */
#ifndef KEEL_WORLD_MACROS_H
#define KEEL_WORLD_MACROS_H

#include <stddef.h>

#include <keel/world/private/each.h>
#include <keel/world/private/literal.h>

/* clang-format off */
#define KEEL_M_NOTHING(...)
#define KEEL_M_OPEN(...) __VA_ARGS__
#define KEEL_M_CALL(macro, ...) macro(__VA_ARGS__)
#define KEEL_M_FIRST(...) KEEL_M_FIRST_(__VA_ARGS__, ~)
#define KEEL_M_FIRST_(first, ...) first
#define KEEL_M_TEXT(...) KEEL_M_TEXT_(__VA_ARGS__)
#define KEEL_M_TEXT_(...) #__VA_ARGS__

#define KEEL_M_PROBE(...) KEEL_M_PROBE_(__VA_ARGS__, ~)
#define KEEL_M_PROBE_(first, second, ...) second

/* `yes` if the item is in parentheses, otherwise `no`. */
#define KEEL_M_IF_LIST(item, yes, no) KEEL_M_JOIN(KEEL_M_IF_, KEEL_M_PROBE(KEEL_M_LIST_MARK item, 0))(yes, no)
#define KEEL_M_LIST_MARK(...) ~, 1
#define KEEL_M_IF_0(yes, no) no
#define KEEL_M_IF_1(yes, no) yes

/* `one` for a single argument, `many` for more: C11 has no optional variadic arguments. */
#define KEEL_M_IF_ONE(one, many, ...) \
    KEEL_M_JOIN(KEEL_M_IF_, KEEL_M_IS_END(KEEL_M_PROBE(__VA_ARGS__, KEEL_M_END)))(one, many)
#define KEEL_M_IS_END(item) KEEL_M_PROBE(item(), 0)
#define KEEL_M_END() ~, 1

/* `yes` if there are exactly that many arguments, which is 1 or 2. Otherwise `no`. */
#define KEEL_M_IF_COUNT(count, yes, no, ...) \
    KEEL_M_JOIN(KEEL_M_IF_, KEEL_M_PROBE(KEEL_M_JOIN(KEEL_M_IS_##count##_, KEEL_M_COUNT(__VA_ARGS__)), 0))(yes, no)
#define KEEL_M_IS_1_1 ~, 1
#define KEEL_M_IS_2_2 ~, 1

/* `yes` if there are more arguments than that, however many more. Otherwise `no`. */
#define KEEL_M_IF_OVER_32(yes, no, ...) KEEL_M_IF_OVER_40(yes, no, ~, ~, ~, ~, ~, ~, ~, ~, __VA_ARGS__)
#define KEEL_M_IF_OVER_40(yes, no, ...)                                                              \
    KEEL_M_JOIN(KEEL_M_IF_, KEEL_M_IS_END(KEEL_M_41ST(__VA_ARGS__, KEEL_M_ENDS, KEEL_M_ENDS, KEEL_M_ENDS, \
                                                      KEEL_M_ENDS, KEEL_M_ENDS, ~)))(no, yes)
#define KEEL_M_41ST(...) KEEL_M_COUNT_(__VA_ARGS__)
#define KEEL_M_ENDS KEEL_M_END, KEEL_M_END, KEEL_M_END, KEEL_M_END, KEEL_M_END, KEEL_M_END, KEEL_M_END, KEEL_M_END

/* KEEL_M_OUTER for a user's list. One that is too long to walk becomes a single item, a mistake. */
#define KEEL_M_EACH(m, c, ...) KEEL_M_IF_OVER_40(KEEL_M_EXCESS, KEEL_M_OUTER, __VA_ARGS__)(m, c, __VA_ARGS__)
#define KEEL_M_EXCESS(...) , (mistake, KEEL_M_TOO_MANY)
#define KEEL_M_TOO_MANY \
    "too many items: a macro takes up to 32 fields, terms, alternatives, parameters or enumerators; " \
    "split the declaration, or describe it at run time"

/* Given `first, values...`, a pointer to a T with those values, or NULL if there are none. */
#define KEEL_M_OPTIONS(T, ...) KEEL_M_IF_ONE(KEEL_M_NO_OPTIONS, KEEL_M_SOME_OPTIONS, __VA_ARGS__)(T, __VA_ARGS__)
#define KEEL_M_NO_OPTIONS(T, first) NULL
#define KEEL_M_SOME_OPTIONS(T, first, ...) KEEL_M_LITERAL(T, __VA_ARGS__)

/* emit(owner, arguments...) for each item of that kind. */
#define KEEL_M_PICK(kind, emit, owner, ...) KEEL_M_OUTER(KEEL_M_PICK_ITEM, (kind, emit, owner), __VA_ARGS__)
#define KEEL_M_PICK_ITEM(pass, item) KEEL_M_PICK_OPENED(KEEL_M_OPEN pass, KEEL_M_OPEN item)
#define KEEL_M_PICK_OPENED(...) KEEL_M_PICK_IF(__VA_ARGS__)
#define KEEL_M_PICK_IF(wanted, emit, owner, kind, ...) \
    KEEL_M_JOIN(KEEL_M_IF_, KEEL_M_PROBE(KEEL_M_IS_##wanted##_##kind, 0))(emit, KEEL_M_NOTHING)(owner, __VA_ARGS__)

/* Items of the kind `mistake` carry a message, and fail the compilation with it. So do more than 32 items that
 * are not options. */
#define KEEL_M_MISTAKES(...)                             \
    KEEL_M_PICK(mistake, KEEL_M_MISTAKE, ~, __VA_ARGS__) \
    KEEL_M_ASSERT(0 KEEL_M_PICK(counted, KEEL_M_ONE_MORE, ~, __VA_ARGS__) <= 32, KEEL_M_TOO_MANY);
#define KEEL_M_MISTAKE(owner, message) KEEL_M_ASSERT(0, message);
#define KEEL_M_ONE_MORE(owner, ...) +1
#define KEEL_M_IS_mistake_mistake ~, 1
#define KEEL_M_IS_counted_field ~, 1
#define KEEL_M_IS_counted_view ~, 1
#define KEEL_M_IS_counted_filter ~, 1
#define KEEL_M_IS_counted_any ~, 1
#define KEEL_M_IS_counted_argument ~, 1

#define KEEL_M_UNUSED __attribute__((unused))

/* KEEL_M_IN and KEEL_M_OUT refuse a pointer to anything but a T, where C would only warn. */
#ifdef __cplusplus
extern "C++" {
/* With a function template instead, Clang's error would name neither type. */
template <class T> struct keel_m_pointer { static T *check(T *pointer) { return pointer; } };
template <class A, class B> struct keel_m_equal { enum { value = 0 }; };
template <class A> struct keel_m_equal<A, A> { enum { value = 1 }; };
}
#define KEEL_M_ASSERT static_assert
#define KEEL_M_ALIGNOF alignof
#define KEEL_M_IS_MOVABLE(T) __is_trivially_copyable(T)
#define KEEL_M_SAME_TYPE(A, B) (keel_m_equal<A, B>::value != 0)
#define KEEL_M_IN(T, pointer) keel_m_pointer<const T>::check(pointer)
#define KEEL_M_OUT(T, pointer) keel_m_pointer<T>::check(pointer)
#else
#define KEEL_M_ASSERT _Static_assert
#define KEEL_M_ALIGNOF _Alignof
#define KEEL_M_IS_MOVABLE(T) 1
#define KEEL_M_SAME_TYPE(A, B) __builtin_types_compatible_p(A, B)
#define KEEL_M_IN(T, pointer) _Generic((pointer), T *: (pointer), const T *: (pointer))
#define KEEL_M_OUT(T, pointer) _Generic((pointer), T *: (pointer))
#endif

/* The same for a handle or a descriptor, which may also be NULL or a callback's context. */
#ifdef __cplusplus
#define KEEL_M_HANDLE(T, pointer) static_cast<T *>(pointer)
#define KEEL_M_CONST_HANDLE(T, pointer) static_cast<const T *>(pointer)
#else
#define KEEL_M_HANDLE(T, pointer) _Generic((pointer), T *: (pointer), void *: (pointer))
#define KEEL_M_CONST_HANDLE(T, pointer) \
    _Generic((pointer), T *: (pointer), const T *: (pointer), void *: (pointer), const void *: (pointer))
#endif

#define KEEL_M_CHECK_MOVABLE(T)                                                                        \
    KEEL_M_ASSERT(KEEL_M_IS_MOVABLE(T), #T " is not trivially copyable, and Keel moves values by memcpy: " \
                                           "use keel_string, KEEL_LIST, or a `pointer` field with hooks")

/* KEEL_M_LITERAL for any declared type, scalars too. C would take a pointer to a whole T for a first field that
 * is a bool, or with only a warning an integer, so the values must also fit a trial struct, which has a long
 * double there. In C++ an overload refuses it. */
#ifdef __cplusplus
#define KEEL_M_VALUE KEEL_M_CHECKED_LITERAL
#else
#define KEEL_M_VALUE(T, ...)                                                                \
    __builtin_choose_expr(1, KEEL_M_LITERAL(KEEL_M_JOIN(keel_literal_of_, T), __VA_ARGS__), \
                          KEEL_M_LITERAL(KEEL_M_JOIN(keel_trial_of_, T), __VA_ARGS__))
#endif
#define KEEL_M_PLAIN_LITERAL(T) \
    typedef KEEL_M_BRACEABLE(T) KEEL_M_JOIN(keel_literal_of_, T), KEEL_M_JOIN(keel_trial_of_, T)

/* Given `T, values...`, the same, or NULL if there are no values. */
#define KEEL_M_VALUE_IF_ANY(...) KEEL_M_IF_ONE(KEEL_M_NO_VALUE, KEEL_M_VALUE, __VA_ARGS__)(__VA_ARGS__)
#define KEEL_M_NO_VALUE(T) NULL

#define KEEL_M_FIELD_TYPE(T, field) __typeof__(((T *)0)->field)

/* Whether T, declared as `name`, is a list or a string: only they have such a tag. */
#define KEEL_M_IS_SEQUENCE(T, name) KEEL_M_SAME_TYPE(T, struct KEEL_M_JOIN(keel_sequence_, name))

/* ---- Fields: (type, name, modifiers...) ---- */

#define KEEL_M_STAR(unused, modifier) KEEL_M_PROBE(KEEL_M_STAR_##modifier, )
#define KEEL_M_STAR_pointer ~, *
#define KEEL_M_BRACKETS(unused, modifier) KEEL_M_PROBE(KEEL_M_BRACKETS_##modifier, )
#define KEEL_M_BRACKETS_array(length) ~, [length]
#define KEEL_M_RETYPE(unused, modifier) KEEL_M_PROBE(KEEL_M_RETYPE_##modifier, KEEL_M_NOTHING)()
#define KEEL_M_RETYPE_pointer ~, KEEL_M_AS_POINTER
#define KEEL_M_AS_POINTER() keel_pointer,
#define KEEL_M_MODIFIER(unused, modifier) | keel_field_modifier_##modifier
#define keel_field_modifier_none 0
#define keel_field_modifier_pointer 0
#define keel_field_modifier_array(length) 0
#define keel_field_modifier_transient KEEL_FIELD_TRANSIENT
#define keel_field_modifier_hidden KEEL_FIELD_HIDDEN

#define KEEL_M_DECLARATOR(type, name, ...) \
    type KEEL_M_INNER(KEEL_M_STAR, ~, __VA_ARGS__) name KEEL_M_INNER(KEEL_M_BRACKETS, ~, __VA_ARGS__)
#define KEEL_M_FIELD_MEMBER(T, ...) KEEL_M_DECLARATOR(__VA_ARGS__);
#define KEEL_M_FIELD_CHECK(T, type, name, ...)                                                          \
    KEEL_M_ASSERT(KEEL_M_SAME_TYPE(KEEL_M_FIELD_TYPE(T, name), KEEL_M_DECLARATOR(type, , __VA_ARGS__)), \
                  "the field " #name " has another type in " #T);
#define KEEL_M_FIELD_INDEX(T, type, name, ...) char name;
#define KEEL_M_FIELD_READ(T, type, name, ...) const KEEL_M_FIELD_TYPE(T, name) *name;
#define KEEL_M_FIELD_WRITE(T, type, name, ...) KEEL_M_FIELD_TYPE(T, name) *name;
#define KEEL_M_TYPE_NAME(type, ...) KEEL_M_FIRST(KEEL_M_INNER(KEEL_M_RETYPE, ~, __VA_ARGS__) type)
#define KEEL_M_FIELD_ARGUMENT(T, type, name, ...)                                                       \
    KEEL_M_BOX_IF(KEEL_M_IS_SEQUENCE(KEEL_M_FIELD_TYPE(T, name), KEEL_M_TYPE_NAME(type, __VA_ARGS__)), \
                  KEEL_M_FIELD_TYPE(T, name)) *name;
#define KEEL_M_FIELD_TRIAL(T, type, name, ...)                                                                \
    KEEL_M_TYPE_IF(!offsetof(T, name) && __builtin_classify_type(((T *)0)->name) < KEEL_M_POINTER_CLASS, \
                   long double, KEEL_M_FIELD_TYPE(T, name)) name;
#define KEEL_M_FIELD_DESCRIPTOR(T, type, name, ...)                                                        \
    {#name, &KEEL_M_JOIN(keel_type_of_, KEEL_M_TYPE_NAME(type, __VA_ARGS__)),                              \
     offsetof(T, name), sizeof(char[1] KEEL_M_INNER(KEEL_M_BRACKETS, ~, __VA_ARGS__)),                     \
     0 KEEL_M_INNER(KEEL_M_MODIFIER, ~, __VA_ARGS__)},

/* `no` if the type begins with a word that people often try, and that can have no descriptor. `unsigned` is
 * fit only if nothing stands between it and the parentheses. */
#define KEEL_M_IF_FIT(yes, no, type, name, ...) \
    KEEL_M_IF_FITNESS(yes, no, KEEL_M_PROBE(KEEL_M_JOIN(KEEL_M_WORD_, KEEL_M_TYPE_NAME(type, __VA_ARGS__))(), fit))
#define KEEL_M_IF_FITNESS(yes, no, fitness) KEEL_M_PROBE(KEEL_M_JOIN(KEEL_M_THEN_, fitness)(yes), no)
#define KEEL_M_THEN_fit(yes) ~, yes
#define KEEL_M_WORD_unsigned ~, KEEL_M_ALONE
#define KEEL_M_ALONE() fit
#define KEEL_M_WORD_const ~, unfit,
#define KEEL_M_WORD_struct ~, unfit,
#define KEEL_M_WORD_union ~, unfit,
#define KEEL_M_WORD_enum ~, unfit,
#define KEEL_M_WORD_signed ~, unfit,
#define KEEL_M_WORD_short ~, unfit,
#define KEEL_M_WORD_long ~, unfit,
#define KEEL_M_WORD_size_t ~, unfit,
#define KEEL_M_WORD_std ~, unfit,

/* ---- Types: a name, then fields and options in any order ---- */

#define KEEL_M_TYPE_ITEM(unused, item) , KEEL_M_IF_LIST(item, KEEL_M_TYPE_FIELD, KEEL_M_TYPE_OPTION)(item)
#define KEEL_M_TYPE_FIELD(item) KEEL_M_IF_COUNT(1, KEEL_M_NO_COMMA, KEEL_M_NAMED_FIELD, KEEL_M_OPEN item)(item)
#define KEEL_M_NO_COMMA(item) (mistake, "the field " #item " needs a comma: write (type, name)")
#define KEEL_M_NAMED_FIELD(item) KEEL_M_CHECKED_FIELD(item, KEEL_M_OPEN item, none)
#define KEEL_M_CHECKED_FIELD(item, ...) \
    KEEL_M_IF_FIT(KEEL_M_FIT_FIELD, KEEL_M_UNFIT_FIELD, __VA_ARGS__)(item, __VA_ARGS__)
#define KEEL_M_FIT_FIELD(item, ...) (field, __VA_ARGS__)
#define KEEL_M_UNFIT_FIELD(item, ...)                                                                      \
    (mistake, "the type in " #item " must be one word, of one size on every platform: such as int32_t, " \
              "uint64_t, keel_string, or a name given to KEEL_STRUCT, KEEL_ENUM or KEEL_OPAQUE")
#define KEEL_M_TYPE_OPTION(item)                                                                            \
    KEEL_M_PROBE(KEEL_M_OPTION_##item, (mistake, "unknown option " #item ": expected (type, name), named, " \
                                                 "defaults, hooks, aligned, toggleable, managed, derived, " \
                                                 "struct_layout or existing"))
#define KEEL_M_OPTION_ ~, (mistake, "an item is empty: remove a comma or, for a type with no fields, use KEEL_TAG")
#define KEEL_M_OPTION_keel_m_none ~, (none, ~)
#define KEEL_M_OPTION_named(name) ~, (named, name)
#define KEEL_M_OPTION_defaults(...) ~, (defaults, __VA_ARGS__)
#define KEEL_M_OPTION_hooks(pointer) ~, (hooks, pointer)
#define KEEL_M_OPTION_aligned(bytes) ~, (aligned, bytes)
#define KEEL_M_OPTION_toggleable ~, (toggleable, KEEL_TYPE_TOGGLEABLE)
#define KEEL_M_OPTION_managed ~, (managed, KEEL_TYPE_MANAGED)
#define KEEL_M_OPTION_derived ~, (derived, KEEL_TYPE_DERIVED)
#define KEEL_M_OPTION_struct_layout ~, (whole, KEEL_TYPE_STRUCT_LAYOUT)
#define KEEL_M_OPTION_existing ~, (existing, KEEL_TYPE_STRUCT_LAYOUT)

#define KEEL_M_IS_field_field ~, 1
#define KEEL_M_IS_named_named ~, 1
#define KEEL_M_IS_defaults_defaults ~, 1
#define KEEL_M_IS_hooks_hooks ~, 1
#define KEEL_M_IS_aligned_aligned ~, 1
#define KEEL_M_IS_existing_existing ~, 1
#define KEEL_M_IS_whole_whole ~, 1
#define KEEL_M_IS_whole_existing ~, 1
#define KEEL_M_IS_flag_whole ~, 1
#define KEEL_M_IS_flag_existing ~, 1
#define KEEL_M_IS_flag_toggleable ~, 1
#define KEEL_M_IS_flag_managed ~, 1
#define KEEL_M_IS_flag_derived ~, 1

/* The first thing that `emit` makes of an item of that kind, or `fallback`. */
#define KEEL_M_CHOOSE(kind, emit, owner, fallback, ...) \
    KEEL_M_FIRST(KEEL_M_PICK(kind, emit, owner, __VA_ARGS__) fallback)
#define KEEL_M_ITS_ARGUMENT(owner, argument) argument,
#define KEEL_M_ITS_OWNER(owner, ...) owner,
#define KEEL_M_ITS_DEFAULT(T, ...) keel_default_of_##T,
#define KEEL_M_FLAG(T, flag) | flag
#define KEEL_M_ALIGNED(T, bytes) __attribute__((aligned(bytes)))
#define KEEL_M_DEFAULT(T, ...) static const T keel_default_of_##T[1] = KEEL_M_ONE(__VA_ARGS__);

#define KEEL_M_NEW_STRUCT(T, ...)                                           \
    typedef struct KEEL_M_PICK(aligned, KEEL_M_ALIGNED, T, __VA_ARGS__) T { \
        KEEL_M_PICK(field, KEEL_M_FIELD_MEMBER, T, __VA_ARGS__)             \
    } T;                                                                    \
    typedef T keel_literal_of_##T;                                          \
    typedef struct { KEEL_M_PICK(field, KEEL_M_FIELD_TRIAL, T, __VA_ARGS__) } keel_trial_of_##T;
#define KEEL_M_OLD_STRUCT(T, ...) KEEL_M_PICK(field, KEEL_M_FIELD_CHECK, T, __VA_ARGS__) KEEL_M_PLAIN_LITERAL(T);

#define KEEL_M_COLUMN_VIEWS(T, ...)                                                              \
    typedef struct { KEEL_M_PICK(field, KEEL_M_FIELD_READ, T, __VA_ARGS__) } keel_read_view_of_##T; \
    typedef struct { KEEL_M_PICK(field, KEEL_M_FIELD_WRITE, T, __VA_ARGS__) } keel_write_view_of_##T
#define KEEL_M_STRUCT_VIEWS(T, ...) typedef const T *keel_read_view_of_##T; typedef T *keel_write_view_of_##T

#define KEEL_M_DESCRIPTOR(T, ...)     \
    static uint64_t keel_key_of_##T;  \
    KEEL_M_UNUSED static const keel_type keel_type_of_##T = {__VA_ARGS__, &keel_key_of_##T}

#define KEEL_M_STRUCT_TYPE(T, ...)                                                                       \
    KEEL_M_MISTAKES(__VA_ARGS__)                                                                         \
    KEEL_M_CHOOSE(existing, KEEL_M_ITS_OWNER, KEEL_M_OLD_STRUCT, KEEL_M_NEW_STRUCT, __VA_ARGS__)(T, __VA_ARGS__) \
    KEEL_M_CHECK_MOVABLE(T);                                                                             \
    KEEL_M_PICK(defaults, KEEL_M_DEFAULT, T, __VA_ARGS__)                                                \
    typedef struct { KEEL_M_PICK(field, KEEL_M_FIELD_INDEX, T, __VA_ARGS__) } keel_fields_of_##T;        \
    KEEL_M_ASSERT(sizeof(keel_fields_of_##T) == 0 KEEL_M_PICK(field, KEEL_M_ONE_MORE, T, __VA_ARGS__),   \
                  "a field of " #T " has more than a name: write (type, name, array(N)) or (type, name, pointer)"); \
    typedef struct { KEEL_M_PICK(field, KEEL_M_FIELD_ARGUMENT, T, __VA_ARGS__) } keel_arguments_of_##T;  \
    static const keel_field keel_field_list_of_##T[] = {                                                 \
        KEEL_M_PICK(field, KEEL_M_FIELD_DESCRIPTOR, T, __VA_ARGS__)};                                    \
    KEEL_M_DESCRIPTOR(T, KEEL_M_CHOOSE(named, KEEL_M_ITS_ARGUMENT, T, #T, __VA_ARGS__), KEEL_KIND_STRUCT, \
                      0 KEEL_M_PICK(flag, KEEL_M_FLAG, T, __VA_ARGS__), sizeof(T), KEEL_M_ALIGNOF(T),    \
                      keel_field_list_of_##T, sizeof(keel_fields_of_##T), NULL, 0,                       \
                      KEEL_M_CHOOSE(defaults, KEEL_M_ITS_DEFAULT, T, NULL, __VA_ARGS__),                 \
                      KEEL_M_CHOOSE(hooks, KEEL_M_ITS_ARGUMENT, T, NULL, __VA_ARGS__), NULL)

#define KEEL_M_COMPONENT_TYPE(T, ...)   \
    KEEL_M_STRUCT_TYPE(T, __VA_ARGS__); \
    KEEL_M_CHOOSE(whole, KEEL_M_ITS_OWNER, KEEL_M_STRUCT_VIEWS, KEEL_M_COLUMN_VIEWS, __VA_ARGS__)(T, __VA_ARGS__)

#define KEEL_M_TAG_FIELD(T, ...) KEEL_M_ASSERT(0, "the tag " #T " cannot have fields: use KEEL_COMPONENT");
#define KEEL_M_TAG_TYPE(T, ...)                                                                          \
    KEEL_M_MISTAKES(__VA_ARGS__)                                                                         \
    KEEL_M_PICK(field, KEEL_M_TAG_FIELD, T, __VA_ARGS__)                                                 \
    typedef const void *keel_read_view_of_##T;                                                           \
    KEEL_M_DESCRIPTOR(T, KEEL_M_CHOOSE(named, KEEL_M_ITS_ARGUMENT, T, #T, __VA_ARGS__), KEEL_KIND_STRUCT, \
                      0 KEEL_M_PICK(flag, KEEL_M_FLAG, T, __VA_ARGS__), 0, 1, NULL, 0, NULL, 0, NULL, NULL, NULL)

#define KEEL_M_DECLARE(how, T, ...) KEEL_M_CALL(how, T KEEL_M_EACH(KEEL_M_TYPE_ITEM, ~, __VA_ARGS__))

#define KEEL_M_PLAIN_TYPE(T, name, kind) \
    KEEL_M_PLAIN_LITERAL(T);             \
    KEEL_M_DESCRIPTOR(T, name, kind, 0, sizeof(T), KEEL_M_ALIGNOF(T), NULL, 0, NULL, 0, NULL, NULL, NULL)

#define KEEL_M_ENUM_MEMBER(unused, item) KEEL_M_IF_LIST(item, KEEL_M_ENUM_VALUE item, item),
#define KEEL_M_ENUM_VALUE(name, value) name = (value)
#define KEEL_M_ENUM_DESCRIPTOR(unused, item) KEEL_M_ENUM_NAMED(KEEL_M_IF_LIST(item, KEEL_M_FIRST item, item))
#define KEEL_M_ENUM_NAMED(name) {KEEL_M_TEXT(name), name},

/* ---- Queries: (keyword, Component, name) ---- */

#define KEEL_M_TERM_ITEM(unused, item) , KEEL_M_TERM item
#define KEEL_M_TERM(keyword, ...)                                                                       \
    KEEL_M_PROBE(KEEL_M_TERM_##keyword(__VA_ARGS__),                                                    \
                 (mistake, "unknown term " #keyword ": expected read, write, optional_read, "           \
                           "optional_write, with, without, any_of or changed"))
#define KEEL_M_TERM_read(...) ~, KEEL_M_VIEW(read, READ, read, __VA_ARGS__)
#define KEEL_M_TERM_write(...) ~, KEEL_M_VIEW(write, WRITE, write, __VA_ARGS__)
#define KEEL_M_TERM_optional_read(...) ~, KEEL_M_VIEW(optional_read, OPTIONAL_READ, read, __VA_ARGS__)
#define KEEL_M_TERM_optional_write(...) ~, KEEL_M_VIEW(optional_write, OPTIONAL_WRITE, write, __VA_ARGS__)
#define KEEL_M_TERM_with(...) ~, KEEL_M_FILTER(with, WITH, __VA_ARGS__)
#define KEEL_M_TERM_without(...) ~, KEEL_M_FILTER(without, WITHOUT, __VA_ARGS__)
#define KEEL_M_TERM_changed(...) ~, KEEL_M_FILTER(changed, CHANGED, __VA_ARGS__)
#define KEEL_M_TERM_any_of(T, ...) \
    ~, KEEL_M_IF_OVER_32((mistake, KEEL_M_TOO_MANY), (any, KEEL_TERM_ANY_OF, T, (__VA_ARGS__)), T, __VA_ARGS__)

#define KEEL_M_VIEW(keyword, kind, access, ...)                           \
    KEEL_M_IF_COUNT(2, KEEL_M_GOOD_VIEW, KEEL_M_BAD_VIEW, __VA_ARGS__) \
    (#keyword, KEEL_TERM_##kind, keel_##access##_view_of_, __VA_ARGS__)
#define KEEL_M_GOOD_VIEW(keyword, kind, prefix, T, name) (view, kind, T, prefix##T name)
#define KEEL_M_BAD_VIEW(keyword, ...) (mistake, "this term takes a component and a name: write (" keyword ", T, name)")
#define KEEL_M_FILTER(keyword, kind, ...) \
    KEEL_M_IF_COUNT(1, KEEL_M_GOOD_FILTER, KEEL_M_BAD_FILTER, __VA_ARGS__)(#keyword, KEEL_TERM_##kind, __VA_ARGS__)
#define KEEL_M_GOOD_FILTER(keyword, kind, T) (filter, kind, T, ~)
#define KEEL_M_BAD_FILTER(keyword, ...) (mistake, "this term takes one component and no name: write (" keyword ", T)")

#define KEEL_M_IS_view_view ~, 1
#define KEEL_M_IS_term_view ~, 1
#define KEEL_M_IS_term_filter ~, 1
#define KEEL_M_IS_term_any ~, 1

#define KEEL_M_TERM_MEMBER(Q, kind, T, member) member;
#define KEEL_M_TERM_DESCRIPTOR(Q, kind, T, rest) \
    {kind, KEEL_M_CONST_HANDLE(keel_type, &keel_type_of_##T)}, KEEL_M_IF_LIST(rest, KEEL_M_ALTERNATIVES, KEEL_M_NOTHING)(rest)
#define KEEL_M_ALTERNATIVES(list) KEEL_M_INNER(KEEL_M_ALTERNATIVE, ~, KEEL_M_OPEN list)
#define KEEL_M_ALTERNATIVE(unused, T) {KEEL_TERM_OR, KEEL_M_CONST_HANDLE(keel_type, &keel_type_of_##T)},

#define KEEL_M_QUERY_TYPE(Q, ...)                                                                        \
    KEEL_M_MISTAKES(__VA_ARGS__)                                                                         \
    typedef struct Q {                                                                                   \
        uint32_t count;                                                                                  \
        const keel_entity *entities;                                                                     \
        KEEL_M_PICK(view, KEEL_M_TERM_MEMBER, Q, __VA_ARGS__)                                            \
    } Q;                                                                                                 \
    static const keel_term keel_terms_of_##Q[] = {KEEL_M_PICK(term, KEEL_M_TERM_DESCRIPTOR, Q, __VA_ARGS__)}; \
    static uint64_t keel_key_of_##Q;                                                                     \
    KEEL_M_UNUSED static const keel_query_type keel_type_of_##Q = {                                      \
        #Q, keel_terms_of_##Q, sizeof(keel_terms_of_##Q) / sizeof(keel_term), &keel_key_of_##Q}
/* clang-format on */

#endif
