/* Not API: lets a macro take values among its edits. edit.h includes this after declaring both. */
#ifndef KEEL_WORLD_EDITS_H
#define KEEL_WORLD_EDITS_H

#include <keel/world/edit.h>

static inline keel_edit keel_m_edit(keel_edit edit)
{
    return edit;
}

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
static inline keel_edit keel_m_edit(keel_value value) { return keel_edit_from_value(value); }
}
#define KEEL_M_EDIT(unused, item) keel_m_edit(item),
#else
#define KEEL_M_EDIT(unused, item) _Generic((item), keel_value: keel_edit_from_value, keel_edit: keel_m_edit)(item),
#endif

/* Given `first, items...`, a pointer to the items as edits, and their count. */
#define KEEL_M_EDITS(...) KEEL_M_IF_ONE(KEEL_M_NO_ITEMS, KEEL_M_SOME_EDITS, __VA_ARGS__)(~, __VA_ARGS__)
#define KEEL_M_SOME_EDITS(unused, first, ...) \
    KEEL_M_IF_OVER_32(KEEL_M_EXCESS_EDITS, KEEL_M_EDIT_LIST, __VA_ARGS__)(__VA_ARGS__)
#define KEEL_M_EDIT_LIST(...) KEEL_M_LIST(keel_edit, KEEL_M_INNER(KEEL_M_EDIT, ~, __VA_ARGS__)), KEEL_M_COUNT(__VA_ARGS__)
#define KEEL_M_EXCESS_EDITS(...) keel_takes_up_to_32_edits_so_give_the_function_an_array, 0
/* clang-format on */

#endif
