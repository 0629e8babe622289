/* Not API. Applies a macro to each item of a list: KEEL_M_OUTER(m, c, x, y) is m(c, x) m(c, y).
 * The preprocessor will not expand a macro inside itself, so lists within items use KEEL_M_INNER. */
#ifndef KEEL_WORLD_EACH_H
#define KEEL_WORLD_EACH_H

#define KEEL_M_JOIN(a, b) KEEL_M_JOIN_(a, b)
#define KEEL_M_JOIN_(a, b) a##b

/* Up to 40, which is 32 items and their options. With more, it is the 41st argument. */
#define KEEL_M_COUNT(...)                                                                                  \
    KEEL_M_COUNT_(__VA_ARGS__, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, \
                  21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define KEEL_M_COUNT_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, \
                      a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, a36,  \
                      a37, a38, a39, a40, count, ...)                                                       \
    count

#define KEEL_M_OUTER(m, c, ...) KEEL_M_JOIN(KEEL_M_OUTER_, KEEL_M_COUNT(__VA_ARGS__))(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_1(m, c, x) m(c, x)
#define KEEL_M_OUTER_2(m, c, x, ...) m(c, x) KEEL_M_OUTER_1(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_3(m, c, x, ...) m(c, x) KEEL_M_OUTER_2(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_4(m, c, x, ...) m(c, x) KEEL_M_OUTER_3(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_5(m, c, x, ...) m(c, x) KEEL_M_OUTER_4(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_6(m, c, x, ...) m(c, x) KEEL_M_OUTER_5(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_7(m, c, x, ...) m(c, x) KEEL_M_OUTER_6(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_8(m, c, x, ...) m(c, x) KEEL_M_OUTER_7(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_9(m, c, x, ...) m(c, x) KEEL_M_OUTER_8(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_10(m, c, x, ...) m(c, x) KEEL_M_OUTER_9(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_11(m, c, x, ...) m(c, x) KEEL_M_OUTER_10(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_12(m, c, x, ...) m(c, x) KEEL_M_OUTER_11(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_13(m, c, x, ...) m(c, x) KEEL_M_OUTER_12(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_14(m, c, x, ...) m(c, x) KEEL_M_OUTER_13(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_15(m, c, x, ...) m(c, x) KEEL_M_OUTER_14(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_16(m, c, x, ...) m(c, x) KEEL_M_OUTER_15(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_17(m, c, x, ...) m(c, x) KEEL_M_OUTER_16(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_18(m, c, x, ...) m(c, x) KEEL_M_OUTER_17(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_19(m, c, x, ...) m(c, x) KEEL_M_OUTER_18(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_20(m, c, x, ...) m(c, x) KEEL_M_OUTER_19(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_21(m, c, x, ...) m(c, x) KEEL_M_OUTER_20(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_22(m, c, x, ...) m(c, x) KEEL_M_OUTER_21(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_23(m, c, x, ...) m(c, x) KEEL_M_OUTER_22(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_24(m, c, x, ...) m(c, x) KEEL_M_OUTER_23(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_25(m, c, x, ...) m(c, x) KEEL_M_OUTER_24(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_26(m, c, x, ...) m(c, x) KEEL_M_OUTER_25(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_27(m, c, x, ...) m(c, x) KEEL_M_OUTER_26(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_28(m, c, x, ...) m(c, x) KEEL_M_OUTER_27(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_29(m, c, x, ...) m(c, x) KEEL_M_OUTER_28(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_30(m, c, x, ...) m(c, x) KEEL_M_OUTER_29(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_31(m, c, x, ...) m(c, x) KEEL_M_OUTER_30(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_32(m, c, x, ...) m(c, x) KEEL_M_OUTER_31(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_33(m, c, x, ...) m(c, x) KEEL_M_OUTER_32(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_34(m, c, x, ...) m(c, x) KEEL_M_OUTER_33(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_35(m, c, x, ...) m(c, x) KEEL_M_OUTER_34(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_36(m, c, x, ...) m(c, x) KEEL_M_OUTER_35(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_37(m, c, x, ...) m(c, x) KEEL_M_OUTER_36(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_38(m, c, x, ...) m(c, x) KEEL_M_OUTER_37(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_39(m, c, x, ...) m(c, x) KEEL_M_OUTER_38(m, c, __VA_ARGS__)
#define KEEL_M_OUTER_40(m, c, x, ...) m(c, x) KEEL_M_OUTER_39(m, c, __VA_ARGS__)

#define KEEL_M_INNER(m, c, ...) KEEL_M_JOIN(KEEL_M_INNER_, KEEL_M_COUNT(__VA_ARGS__))(m, c, __VA_ARGS__)
#define KEEL_M_INNER_1(m, c, x) m(c, x)
#define KEEL_M_INNER_2(m, c, x, ...) m(c, x) KEEL_M_INNER_1(m, c, __VA_ARGS__)
#define KEEL_M_INNER_3(m, c, x, ...) m(c, x) KEEL_M_INNER_2(m, c, __VA_ARGS__)
#define KEEL_M_INNER_4(m, c, x, ...) m(c, x) KEEL_M_INNER_3(m, c, __VA_ARGS__)
#define KEEL_M_INNER_5(m, c, x, ...) m(c, x) KEEL_M_INNER_4(m, c, __VA_ARGS__)
#define KEEL_M_INNER_6(m, c, x, ...) m(c, x) KEEL_M_INNER_5(m, c, __VA_ARGS__)
#define KEEL_M_INNER_7(m, c, x, ...) m(c, x) KEEL_M_INNER_6(m, c, __VA_ARGS__)
#define KEEL_M_INNER_8(m, c, x, ...) m(c, x) KEEL_M_INNER_7(m, c, __VA_ARGS__)
#define KEEL_M_INNER_9(m, c, x, ...) m(c, x) KEEL_M_INNER_8(m, c, __VA_ARGS__)
#define KEEL_M_INNER_10(m, c, x, ...) m(c, x) KEEL_M_INNER_9(m, c, __VA_ARGS__)
#define KEEL_M_INNER_11(m, c, x, ...) m(c, x) KEEL_M_INNER_10(m, c, __VA_ARGS__)
#define KEEL_M_INNER_12(m, c, x, ...) m(c, x) KEEL_M_INNER_11(m, c, __VA_ARGS__)
#define KEEL_M_INNER_13(m, c, x, ...) m(c, x) KEEL_M_INNER_12(m, c, __VA_ARGS__)
#define KEEL_M_INNER_14(m, c, x, ...) m(c, x) KEEL_M_INNER_13(m, c, __VA_ARGS__)
#define KEEL_M_INNER_15(m, c, x, ...) m(c, x) KEEL_M_INNER_14(m, c, __VA_ARGS__)
#define KEEL_M_INNER_16(m, c, x, ...) m(c, x) KEEL_M_INNER_15(m, c, __VA_ARGS__)
#define KEEL_M_INNER_17(m, c, x, ...) m(c, x) KEEL_M_INNER_16(m, c, __VA_ARGS__)
#define KEEL_M_INNER_18(m, c, x, ...) m(c, x) KEEL_M_INNER_17(m, c, __VA_ARGS__)
#define KEEL_M_INNER_19(m, c, x, ...) m(c, x) KEEL_M_INNER_18(m, c, __VA_ARGS__)
#define KEEL_M_INNER_20(m, c, x, ...) m(c, x) KEEL_M_INNER_19(m, c, __VA_ARGS__)
#define KEEL_M_INNER_21(m, c, x, ...) m(c, x) KEEL_M_INNER_20(m, c, __VA_ARGS__)
#define KEEL_M_INNER_22(m, c, x, ...) m(c, x) KEEL_M_INNER_21(m, c, __VA_ARGS__)
#define KEEL_M_INNER_23(m, c, x, ...) m(c, x) KEEL_M_INNER_22(m, c, __VA_ARGS__)
#define KEEL_M_INNER_24(m, c, x, ...) m(c, x) KEEL_M_INNER_23(m, c, __VA_ARGS__)
#define KEEL_M_INNER_25(m, c, x, ...) m(c, x) KEEL_M_INNER_24(m, c, __VA_ARGS__)
#define KEEL_M_INNER_26(m, c, x, ...) m(c, x) KEEL_M_INNER_25(m, c, __VA_ARGS__)
#define KEEL_M_INNER_27(m, c, x, ...) m(c, x) KEEL_M_INNER_26(m, c, __VA_ARGS__)
#define KEEL_M_INNER_28(m, c, x, ...) m(c, x) KEEL_M_INNER_27(m, c, __VA_ARGS__)
#define KEEL_M_INNER_29(m, c, x, ...) m(c, x) KEEL_M_INNER_28(m, c, __VA_ARGS__)
#define KEEL_M_INNER_30(m, c, x, ...) m(c, x) KEEL_M_INNER_29(m, c, __VA_ARGS__)
#define KEEL_M_INNER_31(m, c, x, ...) m(c, x) KEEL_M_INNER_30(m, c, __VA_ARGS__)
#define KEEL_M_INNER_32(m, c, x, ...) m(c, x) KEEL_M_INNER_31(m, c, __VA_ARGS__)

#endif
