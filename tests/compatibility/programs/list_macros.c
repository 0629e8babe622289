/* Every macro of lists and strings, with positional values, in what C11 and C++17 have in common. Prints:
 *   {name: "gate", points: [{x: 1, y: 0}, {x: 4, y: 2}], spare: [[7], []]}
 *   {name: "wall", points: [{x: 5, y: 6}], spare: [[1, 2], [3]]}
 *   {counts: [2, 3], weights: [0.5], flags: [true], moods: [ANGRY], pairs: [[1, 2], [3, 4]]}
 *   {names: ["Bo", "Ada", "Cy"], grid: [[1, 2], [3, 4, 5]], stops: [{label: "inn", at: {x: 0, y: 0}}]}
 */
#include <keel/world.h>
#include <stdio.h>

typedef float Pair[2];
KEEL_SCALARS(Pair, KEEL_KIND_FLOAT);
KEEL_ENUM(Mood, CALM, ANGRY);
KEEL_STRUCT(Point, (int, x), (int, y));
KEEL_STRUCT(Stop, (keel_string, label), (Point, at));

KEEL_LIST(Points, Point);
KEEL_LIST(Stops, Stop);
KEEL_LIST(Counts, int32_t);
KEEL_LIST(Weights, double);
KEEL_LIST(Flags, bool);
KEEL_LIST(Moods, Mood);
KEEL_LIST(Pairs, Pair);
KEEL_LIST(Names, keel_string);
KEEL_LIST(Grid, Counts);

KEEL_COMPONENT(Route, (keel_string, name), (Points, points), (Counts, spare, array(2)));
KEEL_STRUCT(Numbers, (Counts, counts), (Weights, weights), (Flags, flags), (Moods, moods), (Pairs, pairs));
KEEL_STRUCT(Nested, (Names, names), (Grid, grid), (Stops, stops));
KEEL_TAG(Kept, managed, derived);

static void show(const keel_type *type, const void *value)
{
    char text[256];
    keel_value_format(type, value, text, sizeof text);
    puts(text);
}

static void views(keel_world *world)
{
    const Point corner[] = {{5, 6}};
    Route route;
    keel_entity guard = keel_spawn(world, KEEL_VALUE(Route, KEEL_STRING("none")));
    keel_set(world, guard, Route, KEEL_STRING("gate"), KEEL_ITEMS(Points, {1}, {4, 2}),
             {KEEL_ITEMS(Counts, 7)});
    if (keel_get(world, guard, Route, &route))
        show(KEEL_TYPE(Route), &route);

    keel_set_field(world, guard, Route, name, KEEL_STRING("wall"));
    keel_set_field(world, guard, Route, points, KEEL_SLICE(Points, corner, sizeof corner / sizeof *corner));
    keel_set_field(world, guard, Route, spare, KEEL_ITEMS(Counts, 1, 2), KEEL_ITEMS(Counts, 3));
    if (keel_get(world, guard, Route, &route) && keel_set_field(world, guard, Route, points, route.points) &&
        keel_get(world, guard, Route, &route))
        show(KEEL_TYPE(Route), &route);
}

static void scalars(void)
{
    Numbers numbers;
    Pair first[] = {{1, 2}};
    int32_t next = 1;
    keel_value_copy(KEEL_TYPE(Numbers), &numbers, NULL, NULL);
    keel_push(&numbers.counts, Counts, next++);
    keel_insert(&numbers.counts, Counts, 1, next++);
    keel_push(&numbers.counts, Counts, next);
    keel_erase(&numbers.counts, Counts, 0, 1);
    keel_push(&numbers.weights, Weights, 0.5);
    keel_push(&numbers.flags, Flags, true);
    keel_push(&numbers.moods, Moods, ANGRY);
    keel_assign(&numbers.pairs, Pairs, first, 1);
    keel_push(&numbers.pairs, Pairs, 3, 4);
    show(KEEL_TYPE(Numbers), &numbers);
    keel_value_destroy(KEEL_TYPE(Numbers), &numbers);
}

static void nested(void)
{
    Nested value;
    const int32_t numbers[] = {1, 2};
    Counts row = KEEL_SLICE(Counts, numbers, 2);
    keel_value_copy(KEEL_TYPE(Nested), &value,
                    KEEL_VALUE(Nested, KEEL_ITEMS(Names, KEEL_STRING("Ada")), KEEL_ITEMS(Grid, row)).data,
                    NULL);
    keel_insert(&value.names, Names, 0, KEEL_STRING("Bo"));
    keel_push(&value.names, Names, value.names.items[0]);
    keel_string_set(&value.names.items[2], "Cy");
    keel_push(&value.grid, Grid, KEEL_ITEMS(Counts, 3, 4));
    keel_push(&value.grid.items[1], Counts, 5);
    keel_push(&value.stops, Stops, KEEL_STRING("inn"));
    show(KEEL_TYPE(Nested), &value);
    keel_value_destroy(KEEL_TYPE(Nested), &value);
}

int main(void)
{
    keel_world *world = keel_world_create(NULL);
    views(world);
    scalars();
    nested();
    keel_world_destroy(world);
    return 0;
}
