/* Each kind of list, 32 items long. Prints:
 *   32 fields, last 32
 *   32 names, last 31
 *   32 terms, 32 alternatives, 1 match
 *   32 parameters, last 1
 */
#include <keel/game.h>
#include <stdio.h>

#define FOUR_TAGS(a, b, c, d) \
    KEEL_TAG(a);              \
    KEEL_TAG(b);              \
    KEEL_TAG(c);              \
    KEEL_TAG(d)

FOUR_TAGS(T1, T2, T3, T4);
FOUR_TAGS(T5, T6, T7, T8);
FOUR_TAGS(T9, T10, T11, T12);
FOUR_TAGS(T13, T14, T15, T16);
FOUR_TAGS(T17, T18, T19, T20);
FOUR_TAGS(T21, T22, T23, T24);
FOUR_TAGS(T25, T26, T27, T28);
FOUR_TAGS(T29, T30, T31, T32);

KEEL_COMPONENT(Wide, (int, f1), (int, f2), (int, f3), (int, f4), (int, f5), (int, f6), (int, f7), (int, f8),
               (int, f9), (int, f10), (int, f11), (int, f12), (int, f13), (int, f14), (int, f15), (int, f16),
               (int, f17), (int, f18), (int, f19), (int, f20), (int, f21), (int, f22), (int, f23), (int, f24),
               (int, f25), (int, f26), (int, f27), (int, f28), (int, f29), (int, f30), (int, f31),
               (int, f32));
KEEL_ENUM(Long, E1, E2, E3, E4, E5, E6, E7, E8, E9, E10, E11, E12, E13, E14, E15, E16, E17, E18, E19, E20,
          E21, E22, E23, E24, E25, E26, E27, E28, E29, E30, E31, E32);
KEEL_QUERY(All, (with, T1), (with, T2), (with, T3), (with, T4), (with, T5), (with, T6), (with, T7),
           (with, T8), (with, T9), (with, T10), (with, T11), (with, T12), (with, T13), (with, T14),
           (with, T15), (with, T16), (with, T17), (with, T18), (with, T19), (with, T20), (with, T21),
           (with, T22), (with, T23), (with, T24), (with, T25), (with, T26), (with, T27), (with, T28),
           (with, T29), (with, T30), (with, T31), (with, T32));
KEEL_QUERY(Any, (any_of, T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19,
                 T20, T21, T22, T23, T24, T25, T26, T27, T28, T29, T30, T31, T32));

KEEL_SYSTEM(count, (query, Any, q1), (query, Any, q2), (query, Any, q3), (query, Any, q4), (query, Any, q5),
            (query, Any, q6), (query, Any, q7), (query, Any, q8), (query, Any, q9), (query, Any, q10),
            (query, Any, q11), (query, Any, q12), (query, Any, q13), (query, Any, q14), (query, Any, q15),
            (query, Any, q16), (query, Any, q17), (query, Any, q18), (query, Any, q19), (query, Any, q20),
            (query, Any, q21), (query, Any, q22), (query, Any, q23), (query, Any, q24), (query, Any, q25),
            (query, Any, q26), (query, Any, q27), (query, Any, q28), (query, Any, q29), (query, Any, q30),
            (query, Any, q31), (query, All, q32))
{
    printf("%zu parameters, last %zu\n", KEEL_FUNCTION(count)->parameter_count, keel_query_count(q32));
}

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_system(builder, KEEL_STARTUP, count);
    keel_game *game = keel_builder_finish(builder);
    if (!game)
        return 1;

    keel_world *world = keel_game_world(game);
    keel_entity entity = keel_spawn(
        world, KEEL_DEFAULT(T1), KEEL_DEFAULT(T2), KEEL_DEFAULT(T3), KEEL_DEFAULT(T4), KEEL_DEFAULT(T5),
        KEEL_DEFAULT(T6), KEEL_DEFAULT(T7), KEEL_DEFAULT(T8), KEEL_DEFAULT(T9), KEEL_DEFAULT(T10),
        KEEL_DEFAULT(T11), KEEL_DEFAULT(T12), KEEL_DEFAULT(T13), KEEL_DEFAULT(T14), KEEL_DEFAULT(T15),
        KEEL_DEFAULT(T16), KEEL_DEFAULT(T17), KEEL_DEFAULT(T18), KEEL_DEFAULT(T19), KEEL_DEFAULT(T20),
        KEEL_DEFAULT(T21), KEEL_DEFAULT(T22), KEEL_DEFAULT(T23), KEEL_DEFAULT(T24), KEEL_DEFAULT(T25),
        KEEL_DEFAULT(T26), KEEL_DEFAULT(T27), KEEL_DEFAULT(T28), KEEL_DEFAULT(T29), KEEL_DEFAULT(T30),
        KEEL_DEFAULT(T31), KEEL_DEFAULT(T32));
    keel_set(world, entity, Wide, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
             22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32);

    int last = 0;
    keel_get_field(world, entity, Wide, f32, &last);
    printf("%u fields, last %d\n", (unsigned)KEEL_TYPE(Wide)->field_count, last);
    printf("%u names, last %d\n", (unsigned)KEEL_TYPE(Long)->enumerator_count, E32);
    printf("%u terms, %u alternatives, %zu match\n", (unsigned)KEEL_TYPE(All)->term_count,
           (unsigned)KEEL_TYPE(Any)->term_count, keel_query_count(keel_query_create(world, KEEL_TYPE(Any))));

    bool started = keel_game_start(game);
    keel_game_destroy(game);
    return started ? 0 : 1;
}
