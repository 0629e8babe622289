/* Numbers, truths, enums and entities. An integer is read from its spelling, since a double has too few bits.
 */
#include "document.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Half a step above FLT_MAX: from here on, a number would round to infinity. */
#define FLOAT_OVERFLOW 0x1.ffffffp127
#define FLOAT_NAN 0x7fc00000u
#define FLOAT_INFINITY 0x7f800000u
#define DOUBLE_NAN 0x7ff8000000000000u
#define DOUBLE_INFINITY 0x7ff0000000000000u
#define DIGITS "0123456789"

enum {
    LONGEST_SHOWN = 60,
    HUGE_EXPONENT = 100000,
};

#define SPELLING "%.*s"
#define SPELLING_OF(doc, number) \
    ((number)->count < LONGEST_SHOWN ? (int)(number)->count : LONGEST_SHOWN), (doc)->text + (number)->at

static const char *const integer_names[] = {
    [KEEL_KIND_INT8] = "int8",     [KEEL_KIND_INT16] = "int16",   [KEEL_KIND_INT32] = "int32",
    [KEEL_KIND_INT64] = "int64",   [KEEL_KIND_UINT8] = "uint8",   [KEEL_KIND_UINT16] = "uint16",
    [KEEL_KIND_UINT32] = "uint32", [KEEL_KIND_UINT64] = "uint64",
};

/* NaN and Infinity, as Python and others write them. */
static bool is_word(const document *doc, const node *number)
{
    return doc->text[number->at + number->count - 1] > '9';
}

typedef struct whole_number {
    uint64_t magnitude;
    bool negative;
    bool too_large;
    bool has_fraction;
} whole_number;

static void append_digit(whole_number *number, unsigned digit)
{
    number->too_large |= number->magnitude > (UINT64_MAX - digit) / 10;
    number->magnitude = number->magnitude * 10 + digit;
}

static whole_number whole_number_of(const char *text)
{
    whole_number number = {.negative = *text == '-'};
    text += number.negative;
    const char *end = text + strspn(text, DIGITS ".");
    long exponent = *end == 'e' || *end == 'E' ? strtol(end + 1, NULL, 10) : 0;
    exponent = exponent > HUGE_EXPONENT    ? HUGE_EXPONENT
               : exponent < -HUGE_EXPONENT ? -HUGE_EXPONENT
                                           : exponent;

    long before_point = (long)strspn(text, DIGITS) + exponent;
    for (; text < end; text++) {
        if (*text != '.' && before_point-- > 0)
            append_digit(&number, (unsigned)(*text - '0'));
        else
            number.has_fraction |= *text > '0';
    }
    for (; before_point > 0 && number.magnitude && !number.too_large; before_point--)
        append_digit(&number, 0);
    return number;
}

bool kj_read_integer(const document *doc, const node *from, keel_kind kind, void *to)
{
    if (from->kind != NODE_NUMBER || is_word(doc, from))
        return MISMATCH(doc, from, "a whole number");
    whole_number number = whole_number_of(doc->text + from->at);
    if (number.has_fraction)
        return MISMATCH(doc, from, "a whole number");

    bool is_signed = kind <= KEEL_KIND_INT64;
    size_t size = (size_t)1 << (kind - (is_signed ? KEEL_KIND_INT8 : KEEL_KIND_UINT8));
    uint64_t most = UINT64_MAX >> (64 - 8 * size + is_signed);
    uint64_t most_below_zero = is_signed ? most + 1 : 0;
    if (number.too_large || number.magnitude > (number.negative ? most_below_zero : most))
        return REFUSE(doc, from, TYPE, SPELLING " is out of range: %s holds %s%" PRIu64 " to %" PRIu64,
                      SPELLING_OF(doc, from), integer_names[kind], is_signed ? "-" : "", most_below_zero,
                      most);

    uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    store_integer(kind, to, (int64_t)bits);
    return true;
}

/* The bits of "inf", "-inf", "nan" or "nan:7fc00001"; or 0. */
static uint64_t special_bits(const char *text, bool single)
{
    static const char nan_prefix[] = "nan:";
    uint64_t infinity = single ? FLOAT_INFINITY : DOUBLE_INFINITY;
    uint64_t sign = single ? (uint64_t)1 << 31 : (uint64_t)1 << 63;
    if (same_text(text, "inf") || same_text(text, "-inf"))
        return infinity | (*text == '-' ? sign : 0);
    if (same_text(text, "nan"))
        return single ? FLOAT_NAN : DOUBLE_NAN;
    if (strncmp(text, nan_prefix, strlen(nan_prefix)) != 0)
        return 0;

    const char *digits = text + strlen(nan_prefix);
    size_t length = 2 * (single ? sizeof(float) : sizeof(double));
    bool is_hex = strspn(digits, DIGITS "abcdefABCDEF") == length && !digits[length];
    uint64_t bits = is_hex ? strtoull(digits, NULL, 16) : 0;
    return (bits & ~sign) > infinity ? bits : 0;
}

static bool read_real(const document *doc, const node *from, bool single, void *to)
{
    real value;
    if (from->kind == NODE_NUMBER && !is_word(doc, from)) {
        if (single ? fabs(from->real) >= FLOAT_OVERFLOW : isinf(from->real))
            return REFUSE(doc, from, TYPE, SPELLING " is out of range for a %s", SPELLING_OF(doc, from),
                          single ? "float" : "double");
        value = single ? (real){.f32 = (float)from->real} : (real){.f64 = from->real};
    } else {
        const char *word = from->kind == NODE_STRING ? from->text : "";
        if (from->kind == NODE_NUMBER)
            word = isnan(from->real) ? "nan" : from->real > 0 ? "inf" : "-inf";
        uint64_t bits = special_bits(word, single);
        if (!bits)
            return MISMATCH(doc, from, "a number");
        value = single ? (real){.u32 = (uint32_t)bits} : (real){.u64 = bits};
    }
    memcpy(to, &value, single ? sizeof(float) : sizeof(double));
    return true;
}

static bool read_enum(const document *doc, const node *from, const keel_type *type, void *to)
{
    if (from->kind == NODE_NUMBER)
        return kj_read_integer(doc, from, KEEL_KIND_INT32, to);
    if (!EXPECT(doc, from, NODE_STRING, "the name of an enum's value"))
        return false;
    const keel_enumerator *known = enumerator_named(type, from->text);
    if (known)
        return memcpy(to, &known->value, sizeof known->value);

    guess guess = {.wanted = from->text};
    for (uint32_t index = 0; index < type->enumerator_count; index++)
        kj_consider(&guess, type->enumerators[index].name);
    return REFUSE(doc, from, NOT_FOUND, "%.100s has no value " QUOTED "%s", type->name, from->text,
                  kj_suggestion(&guess));
}

static bool read_handle(document *doc, const node *from, keel_entity *entity)
{
    return (from->kind == NODE_STRING && parse_handle(from->text, entity)) ||
           MISMATCH(doc, from, "null or an entity such as \"12v3\"");
}

bool kj_read_scalar(document *doc, const node *from, const keel_type *type, void *to)
{
    keel_entity entity = KEEL_NULL_ENTITY;
    switch (type->kind) {
    case KEEL_KIND_FLOAT:
    case KEEL_KIND_DOUBLE:
        return read_real(doc, from, type->kind == KEEL_KIND_FLOAT, to);
    case KEEL_KIND_BOOL:
        return EXPECT(doc, from, NODE_BOOL, "true or false") && memcpy(to, &from->truth, sizeof(bool));
    case KEEL_KIND_ENUM:
        return read_enum(doc, from, type, to);
    case KEEL_KIND_ENTITY:
        return (from->kind == NODE_NULL || (doc->refer ? doc->refer : read_handle)(doc, from, &entity)) &&
               memcpy(to, &entity, sizeof entity);
    case KEEL_KIND_POINTER:
        return EXPECT(doc, from, NODE_NULL, "null, for a pointer");
    default:
        return is_asset(type) ? kj_read_asset(doc, from, to) : kj_read_integer(doc, from, type->kind, to);
    }
}
