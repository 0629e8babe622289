/* Not API: how keel/modules/mode.h checks the name of a mode, and spells a condition on modes. The technique
 * is explained in keel/world/private/macros.h. */
#ifndef KEEL_MODULES_MODE_MACROS_H
#define KEEL_MODULES_MODE_MACROS_H

#include <keel/world/private/macros.h>

/* C takes one enum's value for another's, so the check is that a struct has a member of that name. */
/* clang-format off */
#define KEEL_M_MODE_MEMBER(unused, item) char KEEL_M_IF_LIST(item, KEEL_M_FIRST item, item);
#define KEEL_M_MODE_CHECK(T, mode) (0 * offsetof(keel_modes_of_##T, mode))
#define KEEL_M_MODE(T, mode) ((T)((int32_t)KEEL_M_MODE_CHECK(T, mode) + (mode)))

/* The set that has the condition stands at both ends, so that it notices a missing comma at either. */
#define KEEL_M_MODE_SET "keel.mode"
#define KEEL_M_MODE_CLAUSE(opening, ...)                                                    \
    KEEL_M_MODE_SET ", " opening KEEL_M_TEXT(KEEL_M_FIRST(__VA_ARGS__))                     \
    KEEL_M_IF_ONE(KEEL_M_NOTHING, KEEL_M_MODE_OTHERS, __VA_ARGS__)(__VA_ARGS__) ", " KEEL_M_MODE_SET
#define KEEL_M_MODE_OTHERS(first, ...) KEEL_M_EACH(KEEL_M_MODE_OTHER, ~, __VA_ARGS__)
#define KEEL_M_MODE_OTHER(unused, mode) " or " #mode
/* clang-format on */

#endif
