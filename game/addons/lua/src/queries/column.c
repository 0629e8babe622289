/* Arithmetic on whole columns, with no Lua between one row and the next. */
#include "query.h"
#include "values/value.h"

#include <float.h>
#include <math.h>

typedef enum operation {
    ASSIGN,
    ACCUMULATE,
    MULTIPLY,
    CLAMP,
} operation;

/* "Position" is all of that component's fields, and "Position.x" one. */
typedef struct selection {
    const keel_term *term; /* NULL: a number instead */
    uint32_t column;
    uint32_t first;
    uint32_t count;
} selection;

/* One field in one batch. A row has `width` numbers side by side, as a vec3 has three. */
typedef struct column {
    unsigned char *first;
    size_t stride;
    size_t width;
} column;

/* The operand and the scale, or the bounds. */
typedef struct constants {
    lua_Number real[2];
    lua_Integer whole[2];
} constants;

static const keel_field *field_of(selection selection, uint32_t index)
{
    return &selection.term->component->fields[selection.first + index];
}

static selection find_selection(lua_State *L, const query *query, const char *text)
{
    for (uint32_t index = 0, column = 0; index < query->term_count;
         column += columns_of(&query->terms[index++])) {
        const keel_term *term = &query->terms[index];
        const keel_type *type = term->component;
        size_t length = strlen(type->name);
        if (!has_view(term) || !type->size || strncmp(text, type->name, length) != 0)
            continue;
        const keel_field *field = text[length] == '.' ? keel_type_find_field(type, text + length + 1) : NULL;
        if (field)
            return (selection){term, column, (uint32_t)(field - type->fields), 1};
        if (!text[length])
            return (selection){term, column, 0, type->field_count};
    }
    kl_fail(L, "\"%s\" is no component that this query reads or writes, nor a field of one", text);
}

static selection check_selection(lua_State *L, const query *query, int index)
{
    selection found = find_selection(L, query, kl_check_text(L, index));
    for (uint32_t at = 0; at < found.count; at++) {
        keel_kind kind = field_of(found, at)->type->kind;
        if (kind != KEEL_KIND_FLOAT && kind != KEEL_KIND_DOUBLE &&
            (!is_integer(kind) || kind == KEEL_KIND_UINT64))
            kl_fail(L, "%s.%s is %s, and column operations need float, double, or integers other than uint64",
                    found.term->component->name, field_of(found, at)->name, field_of(found, at)->type->name);
    }
    return found;
}

static void check_alike(lua_State *L, selection target, selection source)
{
    bool alike = target.count == source.count;
    for (uint32_t at = 0; alike && at < target.count; at++)
        alike = field_of(target, at)->type->kind == field_of(source, at)->type->kind &&
                keel_field_size(field_of(target, at)) == keel_field_size(field_of(source, at));
    if (!alike)
        kl_fail(L, "%s and %s differ in the number, kinds or lengths of their fields", lua_tostring(L, 2),
                lua_tostring(L, 3));
}

/* It must suit every field of the target. One that is to be stored as it is must fit, too. */
static void read_constant(lua_State *L, int index, selection target, bool stored, constants *constants,
                          int slot)
{
    constants->real[slot] = kl_check_number(L, index);
    for (uint32_t at = 0; at < target.count; at++) {
        const keel_field *field = field_of(target, at);
        bool fits = field->type->kind != KEEL_KIND_FLOAT || !isfinite(constants->real[slot]) ||
                    fabs(constants->real[slot]) <= FLT_MAX;
        if (is_integer(field->type->kind)) {
            integer_range range = kl_integer_range(field->type->kind);
            lua_Integer whole = constants->whole[slot] = kl_check_integer(L, index);
            fits = !stored || (whole >= range.low && whole <= range.high);
        }
        if (!fits)
            kl_fail(L, "%s is out of the range of %s.%s", luaL_tolstring(L, index, NULL),
                    target.term->component->name, field->name);
    }
}

/* `first` is NULL where an optional term is absent. */
static column column_of(const keel_batch *batch, selection selection, uint32_t index)
{
    const keel_type *type = selection.term->component;
    const keel_field *field = field_of(selection, index);
    if (!is_whole(type))
        return (column){keel_batch_column(batch, selection.column + selection.first + index),
                        keel_field_size(field), keel_field_length(field)};
    unsigned char *structs = keel_batch_column(batch, selection.column);
    return (column){structs ? structs + field->offset : NULL, type->size, keel_field_length(field)};
}

/* ---- Runs of numbers. `from` is NULL, the same as `to`, or apart from it. ---- */

/* clang-format off */
#define EACH(statement) _Pragma("omp simd") for (size_t i = 0; i < count; i++) statement

#define DEFINE_RUN(T)                                                                                   \
    static void run_##T(operation operation, T *to, const T *from, size_t count, const constants *given) \
    {                                                                                                   \
        const T a = (T)given->real[0];                                                                  \
        const T b = (T)given->real[1];                                                                  \
        if (operation == ASSIGN && from) { EACH(to[i] = from[i]); }                                     \
        else if (operation == ASSIGN) { EACH(to[i] = a); }                                              \
        else if (operation == ACCUMULATE && from) { EACH(to[i] += from[i] * b); }                       \
        else if (operation == ACCUMULATE) { EACH(to[i] += a * b); }                                     \
        else if (operation == MULTIPLY && from) { EACH(to[i] *= from[i]); }                             \
        else if (operation == MULTIPLY) { EACH(to[i] *= a); }                                           \
        else { EACH(to[i] = to[i] > b ? b : to[i] >= a ? to[i] : a); }                                  \
    }

DEFINE_RUN(float) // NOLINT(bugprone-branch-clone): it does not look inside the loops
DEFINE_RUN(double) // NOLINT(bugprone-branch-clone): it does not look inside the loops
/* clang-format on */

static lua_Integer add_saturating(lua_Integer a, lua_Integer b)
{
    lua_Integer sum = 0;
    return !__builtin_add_overflow(a, b, &sum) ? sum : a < 0 ? LUA_MININTEGER : LUA_MAXINTEGER;
}

static lua_Integer multiply_saturating(lua_Integer a, lua_Integer b)
{
    lua_Integer product = 0;
    return !__builtin_mul_overflow(a, b, &product) ? product
           : (a < 0) != (b < 0)                    ? LUA_MININTEGER
                                                   : LUA_MAXINTEGER;
}

static void run_integers(operation operation, const keel_type *type, unsigned char *to,
                         const unsigned char *from, size_t count, const constants *given)
{
    const size_t size = kl_item_size(type);
    const integer_range range =
        operation == CLAMP ? (integer_range){given->whole[0], given->whole[1]} : kl_integer_range(type->kind);
    for (size_t at = 0; at < count * size; at += size) {
        lua_Integer value = load_integer(type->kind, to + at);
        lua_Integer operand = from ? load_integer(type->kind, from + at) : given->whole[0];
        if (operation == ASSIGN)
            value = operand;
        else if (operation == ACCUMULATE)
            value = add_saturating(value, multiply_saturating(operand, given->whole[1]));
        else if (operation == MULTIPLY)
            value = multiply_saturating(value, operand);
        store_integer(type->kind, to + at,
                      value < range.low    ? range.low
                      : value > range.high ? range.high
                                           : value);
    }
}

static void run_column(operation operation, const keel_type *type, column to, column from, size_t rows,
                       const constants *given)
{
    size_t size = to.width * kl_item_size(type);
    bool packed = to.stride == size && (!from.first || from.stride == size);
    size_t count = packed ? rows * to.width : to.width;
    for (size_t row = 0; row < (packed ? 1 : rows); row++) {
        void *target = to.first + row * to.stride;
        const void *source = from.first ? from.first + row * from.stride : NULL;
        if (type->kind == KEEL_KIND_FLOAT)
            run_float(operation, target, source, count, given);
        else if (type->kind == KEEL_KIND_DOUBLE)
            run_double(operation, target, source, count, given);
        else
            run_integers(operation, type, target, source, count, given);
    }
}

/* ---- Methods ---- */

/* Nothing between this and keel_iterator_close may raise. */
static keel_batch *open_batches(lua_State *L, realm *realm, const query *query, keel_iterator *iterator)
{
    keel_batch *batch = lua_newuserdatauv(L, keel_query_batch_size(query->query), 0);
    errand errand;
    kl_open_errand(&errand, L, realm);
    ATTEMPT(&errand, keel_iterator_open(iterator, query->query, NULL));
    return batch;
}

static int operate(lua_State *L, operation operation)
{
    realm *realm = NULL;
    const query *query = kl_check_query(L, &realm);
    const selection target = check_selection(L, query, 2);
    if (!is_written(target.term))
        kl_fail(L, "cannot write %s, which is read-only here; a write term allows that",
                target.term->component->name);

    selection source = {0};
    constants given = {{0, 1}, {0, 1}};
    if (operation != CLAMP && lua_type(L, 3) == LUA_TSTRING) {
        source = check_selection(L, query, 3);
        check_alike(L, target, source);
    } else {
        read_constant(L, 3, target, operation == ASSIGN || operation == CLAMP, &given, 0);
    }
    if (operation == CLAMP || (operation == ACCUMULATE && !lua_isnoneornil(L, 4)))
        read_constant(L, 4, target, operation == CLAMP, &given, 1);
    if (operation == CLAMP && !lua_compare(L, 3, 4, LUA_OPLE))
        kl_fail(L, "cannot clamp: the low bound must not be above the high one");

    keel_iterator iterator;
    keel_batch *batch = open_batches(L, realm, query, &iterator);
    while (keel_iterator_next(&iterator, batch)) {
        for (uint32_t at = 0; at < target.count; at++) {
            column to = column_of(batch, target, at);
            column from = source.term ? column_of(batch, source, at) : (column){0};
            if (to.first && (from.first || !source.term))
                run_column(operation, field_of(target, at)->type, to, from, batch->count, &given);
        }
    }
    keel_iterator_close(&iterator);
    return 0;
}

int kl_query_assign(lua_State *L)
{
    return operate(L, ASSIGN);
}

int kl_query_accumulate(lua_State *L)
{
    return operate(L, ACCUMULATE);
}

int kl_query_multiply(lua_State *L)
{
    return operate(L, MULTIPLY);
}

int kl_query_clamp(lua_State *L)
{
    return operate(L, CLAMP);
}

int kl_query_sum(lua_State *L)
{
    realm *realm = NULL;
    const query *query = kl_check_query(L, &realm);
    const selection source = check_selection(L, query, 2);
    if (source.count != 1 || keel_field_length(field_of(source, 0)) != 1)
        kl_fail(L, "cannot sum %s: name a field that is one number", lua_tostring(L, 2));
    const keel_kind kind = field_of(source, 0)->type->kind;

    lua_Number real = 0;
    lua_Integer whole = 0;
    keel_iterator iterator;
    keel_batch *batch = open_batches(L, realm, query, &iterator);
    while (keel_iterator_next(&iterator, batch)) {
        column from = column_of(batch, source, 0);
        for (size_t row = 0; from.first && row < batch->count; row++) {
            const void *number = from.first + row * from.stride;
            if (is_integer(kind))
                whole = add_saturating(whole, load_integer(kind, number));
            else
                real += kind == KEEL_KIND_FLOAT ? *(const float *)number : *(const double *)number;
        }
    }
    keel_iterator_close(&iterator);
    if (is_integer(kind))
        lua_pushinteger(L, whole);
    else
        lua_pushnumber(L, real);
    return 1;
}
