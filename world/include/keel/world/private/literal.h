/* Not API. Struct literals that may omit fields without a warning from -Wextra, in C and C++.
 *
 * GCC's C compiler is quiet under a designator, its C++ compiler in a system header, and Clang between
 * pragmas. Mistakes in the user's own tokens are still reported. */
#ifndef KEEL_WORLD_LITERAL_H
#define KEEL_WORLD_LITERAL_H

#include <stddef.h>

#ifdef __cplusplus
#pragma GCC system_header
#endif

/* clang-format off */
#ifdef __clang__
#define KEEL_M_QUIET(...)                                                \
    _Pragma("clang diagnostic push")                                     \
    _Pragma("clang diagnostic ignored \"-Wmissing-field-initializers\"") \
    _Pragma("clang diagnostic ignored \"-Wunevaluated-expression\"")     \
    _Pragma("clang diagnostic ignored \"-Wbraced-scalar-init\"")         \
    __VA_ARGS__                                                          \
    _Pragma("clang diagnostic pop")
#else
#define KEEL_M_QUIET(...) __VA_ARGS__
#endif

#ifdef __cplusplus

extern "C++" {
template <class T> using keel_m_same = T;
template <class T> struct keel_m_box {
    T value;
    const T *address() const { return &value; }
};
template <class A, class B> struct keel_m_if_same {};
template <class A> struct keel_m_if_same<A, A> { typedef const A *type; };
/* The deleted one is the better match for a lone pointer to a T. */
template <class T> struct keel_m_fields {
    static const T *or_use_the_from_macro(const T &value) { return &value; }
    template <class U>
    static typename keel_m_if_same<T, U>::type or_use_the_from_macro(const U *const (&)[1]) = delete;
};
template <class T, size_t N> const T *keel_m_first(const T (&items)[N]) { return items; }
template <class T, size_t N> char (&keel_m_length(const T (&items)[N]))[N];
}

#define KEEL_M_STRUCT(T, ...) (T{__VA_ARGS__})
#define KEEL_M_ONE(...) KEEL_M_QUIET({{__VA_ARGS__}})
#define KEEL_M_LITERAL(T, ...) KEEL_M_QUIET(keel_m_box<T>{{__VA_ARGS__}}.address())
#define KEEL_M_CHECKED_LITERAL(T, ...) \
    KEEL_M_QUIET((true ? keel_m_box<T>{{__VA_ARGS__}}.address() : keel_m_fields<T>::or_use_the_from_macro({__VA_ARGS__})))
#define KEEL_M_MEMBER(T, field, ...) KEEL_M_QUIET(keel_m_box<decltype(T::field)>{__VA_ARGS__}.address())
#define KEEL_M_LIST(T, ...) keel_m_first<T>({__VA_ARGS__})
#define KEEL_M_LENGTH(T, ...) sizeof(keel_m_length<T>({__VA_ARGS__}))
#define KEEL_M_FROM_THE_START
#define KEEL_M_TYPE_IF(condition, A, B) B
#define KEEL_M_BRACEABLE(T) T
#define KEEL_M_BOX_IF(condition, T) T

#else

#define KEEL_M_STRUCT(T, ...) ((T){__VA_ARGS__})
/* The initialiser of an array of one struct. */
#define KEEL_M_ONE(...) KEEL_M_QUIET({[0] = {__VA_ARGS__}})
/* A pointer to a struct with these values. */
#define KEEL_M_LITERAL(T, ...) KEEL_M_QUIET(((const T[1]){[0] = {__VA_ARGS__}}))
/* The type A or the type B. C++ has no use for the first. */
#define KEEL_M_TYPE_IF(condition, A, B) __typeof__(*__builtin_choose_expr(condition, (A *)0, (B *)0))
/* GCC warns of braces round a scalar, so one stands in an array of its own. */
#define KEEL_M_BRACEABLE(T) KEEL_M_TYPE_IF(KEEL_M_IS_SCALAR(T), __typeof__(T[1]), T)
/* Integers have the classes 1 to 4, and reals 8. Pointers have 5, as do arrays, which decay to another type. */
#define KEEL_M_POINTER_CLASS 5
#define KEEL_M_IS_SCALAR(T)                                                          \
    ((unsigned)__builtin_classify_type(*(T *)0) <= 8 &&                              \
     (__builtin_classify_type(*(T *)0) != KEEL_M_POINTER_CLASS || \
      __builtin_types_compatible_p(T, __typeof__(1 ? *(T *)0 : ((T *)0)[0]))))
/* A pointer to a value of one field's type. */
#define KEEL_M_MEMBER(T, field, ...) KEEL_M_QUIET((&(__typeof__(*((keel_arguments_of_##T *)0)->field)){__VA_ARGS__}))
/* A pointer to the first of these items. */
#define KEEL_M_LIST(T, ...) ((const T[]){__VA_ARGS__})
/* How many they are. The preprocessor cannot tell: it would also count the commas between braces. */
#define KEEL_M_LENGTH(T, ...) (sizeof((const T[]){__VA_ARGS__}) / sizeof(T))
/* Before the first of them, so that all may omit fields. */
#define KEEL_M_FROM_THE_START [0] =
/* T, or a struct of one T. Where C++ takes a whole value in braces, C wants its members; a box has the value
 * as its member. */
#define KEEL_M_BOX_IF(condition, T) KEEL_M_TYPE_IF(condition, struct { T keel_value; }, T)

#endif
/* clang-format on */

#endif
