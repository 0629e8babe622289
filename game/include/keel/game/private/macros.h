/* Not API: the machinery of libgame's macros, and chiefly how KEEL_SYSTEM and its kin become a descriptor, an
 * adapter and a function. The technique is explained in keel/world/private/macros.h. */
#ifndef KEEL_GAME_MACROS_H
#define KEEL_GAME_MACROS_H

#include <keel/world/private/macros.h>

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
template <class T> struct keel_m_copied {
    static_assert(__is_trivially_copyable(T), "the game would copy this type by memcpy, and it is not trivially "
                                              "copyable: use keel_borrow_resource, or a service");
};
}
#define KEEL_M_EXTERN extern "C"
#define KEEL_M_NOEXCEPT noexcept
#define KEEL_M_COPYING(T, call) ((void)sizeof(keel_m_copied<T>), call)
#else
#define KEEL_M_EXTERN extern
#define KEEL_M_NOEXCEPT
#define KEEL_M_COPYING(T, call) call
#endif

/* Calls a function with a type and its value or, with none, NULL. */
#define KEEL_M_ADD(function, handle, ...)                                                 \
    KEEL_M_QUIET(function(handle, &KEEL_M_JOIN(keel_type_of_, KEEL_M_FIRST(__VA_ARGS__)), \
                          KEEL_M_VALUE_IF_ANY(__VA_ARGS__)))

/* The same for data that the game keeps, from its values or from a pointer. */
#define KEEL_M_ADD_DATA(function, builder, ...) \
    KEEL_M_COPYING(KEEL_M_FIRST(__VA_ARGS__), KEEL_M_ADD(function, KEEL_M_HANDLE(keel_builder, builder), __VA_ARGS__))
#define KEEL_M_ADD_DATA_FROM(function, builder, T, pointer) \
    KEEL_M_COPYING(T, function(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T), KEEL_M_IN(T, pointer)))

/* Given `T` or `T, named("name")`, the name. */
#define KEEL_M_NAME_OF(...) KEEL_M_IF_ONE(KEEL_M_TEXT, KEEL_M_GIVEN_NAME, __VA_ARGS__)(__VA_ARGS__)
#define KEEL_M_GIVEN_NAME(T, option) keel_m_the_only_option_is_named_not_##option
#define keel_m_the_only_option_is_named_not_named(name) name

/* Each parameter becomes (argument, dereference, C type, name, descriptor...). */
#define KEEL_M_PARAMETER_ITEM(unused, item) , KEEL_M_IF_ONE(KEEL_M_NAMELESS, KEEL_M_PARAMETER, KEEL_M_OPEN item) item
#define KEEL_M_NAMELESS(kind) (mistake, "the parameter (" #kind ") needs a name, after a comma")
#define KEEL_M_PARAMETER(kind, ...)                                                                       \
    KEEL_M_PROBE(KEEL_PARAMETER_##kind(__VA_ARGS__),                                                      \
                 (mistake, "unknown parameter " #kind ": expected query, batch, lookup, lookup_write, "   \
                           "resource, read, write, service, service_write, local, data, world, commands, " \
                           "or a kind whose module's header is included, with the items that it takes"))
#define KEEL_PARAMETER_keel_m_none(unused) ~, (none, ~)
#define KEEL_M_IS_argument_argument ~, 1

#define KEEL_M_ARGUMENT_INDEX(F, star, type, name, ...) char name;
#define KEEL_M_ARGUMENT_DECLARATION(F, star, type, name, ...) , __typeof__(star(type)0) name KEEL_M_UNUSED
#define KEEL_M_ARGUMENT_VALUE(F, star, type, name, ...) \
    , star(type)keel_arguments[offsetof(struct keel_arguments_of_##F, name)]
#define KEEL_M_ARGUMENT_DESCRIPTOR(F, star, c_type, name, kind, type, query, text) \
    {kind, #name, KEEL_M_CONST_HANDLE(keel_type, type), KEEL_M_CONST_HANDLE(keel_query_type, query), text},

/* The body's first parameter is hidden, and spares the others a case for the first comma. */
#define KEEL_M_BODY(result, F, ...)                                  \
    static result keel_body_of_##F(keel_call *keel_this_call KEEL_M_UNUSED \
                                   KEEL_M_PICK(argument, KEEL_M_ARGUMENT_DECLARATION, F, __VA_ARGS__))

#define KEEL_M_FUNCTION_TYPE(linkage, role, result, finish, F, ...)                                       \
    KEEL_M_MISTAKES(__VA_ARGS__)                                                                          \
    struct keel_arguments_of_##F {                                                                        \
        KEEL_M_PICK(argument, KEEL_M_ARGUMENT_INDEX, F, __VA_ARGS__) char keel_end;                       \
    };                                                                                                    \
    KEEL_M_BODY(result, F, __VA_ARGS__);                                                                  \
    static bool keel_adapter_of_##F(keel_call *keel_this_call, void *const *keel_arguments KEEL_M_UNUSED) \
        KEEL_M_NOEXCEPT                                                                                   \
    {                                                                                                     \
        finish(keel_body_of_##F(keel_this_call KEEL_M_PICK(argument, KEEL_M_ARGUMENT_VALUE, F, __VA_ARGS__))); \
    }                                                                                                     \
    static const keel_parameter keel_parameters_of_##F[] = {                                              \
        KEEL_M_PICK(argument, KEEL_M_ARGUMENT_DESCRIPTOR, F, __VA_ARGS__) {NULL, NULL, NULL, NULL, NULL}}; \
    linkage(F) const keel_function keel_function_of_##F = {                                               \
        #F, role, keel_adapter_of_##F, keel_parameters_of_##F, offsetof(struct keel_arguments_of_##F, keel_end)}; \
    KEEL_M_BODY(result, F, __VA_ARGS__)

#define KEEL_M_STATIC(F) KEEL_M_UNUSED static
#define KEEL_M_PUBLIC(F) KEEL_M_EXTERN const keel_function keel_function_of_##F;
#define KEEL_M_THEN_TRUE(call) call; return true
#define KEEL_M_ITS_RESULT(call) return call

#define KEEL_M_FUNCTION(linkage, role, result, finish, F, ...) \
    KEEL_M_CALL(KEEL_M_FUNCTION_TYPE, linkage, role, result, finish, F KEEL_M_EACH(KEEL_M_PARAMETER_ITEM, ~, __VA_ARGS__))
/* clang-format on */

#endif
