/* Not API: a macro's list of values. value.h includes this after declaring keel_value. */
#ifndef KEEL_WORLD_VALUES_H
#define KEEL_WORLD_VALUES_H

#include <keel/world/value.h>

/* clang-format off */

/* Given `first, values...`, a pointer to the values and their count. */
#define KEEL_M_VALUES(...) KEEL_M_IF_ONE(KEEL_M_NO_ITEMS, KEEL_M_SOME_VALUES, __VA_ARGS__)(~, __VA_ARGS__)
#define KEEL_M_NO_ITEMS(unused, first) NULL, 0
#define KEEL_M_SOME_VALUES(unused, first, ...) KEEL_M_LIST(keel_value, __VA_ARGS__), KEEL_M_VALUE_COUNT(__VA_ARGS__)

#ifdef __cplusplus
#define KEEL_M_VALUE_COUNT(...) KEEL_M_LENGTH(keel_value, __VA_ARGS__)
#else
/* C would take loose pointers, such as two descriptors, for the members of one value. So the values must also
 * do as the arguments of a call that is never made, of which the first 32 are checked. */
#define KEEL_M_VALUE_COUNT(...)                                        \
    __builtin_choose_expr(1, KEEL_M_LENGTH(keel_value, __VA_ARGS__), \
                          keel_m_give_KEEL_VALUE_or_KEEL_DEFAULT(__VA_ARGS__, KEEL_M_32_TIMES(keel_m_spare_value)))
#define KEEL_M_32_TIMES(x) KEEL_M_8_TIMES(x), KEEL_M_8_TIMES(x), KEEL_M_8_TIMES(x), KEEL_M_8_TIMES(x)
#define KEEL_M_8_TIMES(x) x, x, x, x, x, x, x, x
extern const keel_value keel_m_spare_value;
size_t keel_m_give_KEEL_VALUE_or_KEEL_DEFAULT(KEEL_M_32_TIMES(keel_value), ...);
#endif

/* clang-format on */
#endif
