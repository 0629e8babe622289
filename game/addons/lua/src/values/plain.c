#include "plain.h"

#include "support/sort.h"

#include "row.h"

#include <math.h>

#define CANONICAL_NAN UINT64_C(0x7ff8000000000000)

enum {
    MAX_DEPTH = 64,
    MAX_BYTES = 16 << 20,
    FIRST_CAPACITY = 256,
    FEW_KEYS = 16,
    COUNT_BYTES = 4,
    NUMBER_BYTES = 8,
};

/* ---- The order of keys ---- */

typedef enum key_rank {
    RANK_BOOLEAN,
    RANK_INTEGER,
    RANK_FLOAT,
    RANK_STRING,
} key_rank;

typedef struct sorted_key {
    key_rank rank;
    lua_Integer place; /* in the table of unsorted keys */
    lua_Integer integer;
    lua_Number number;
    const char *text;
    size_t length;
} sorted_key;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_keys(const void *first, const void *second)
{
    const sorted_key *a = first;
    const sorted_key *b = second;
    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    if (a->rank != RANK_STRING)
        return a->rank == RANK_FLOAT ? COMPARE(a->number, b->number) : COMPARE(a->integer, b->integer);
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : COMPARE(a->length, b->length);
}

static sorted_key describe_key(lua_State *L, lua_Integer place, const path *where)
{
    sorted_key key = {.place = place};
    if (lua_isboolean(L, -1)) {
        key.integer = lua_toboolean(L, -1);
    } else if (lua_type(L, -1) == LUA_TNUMBER) {
        key.rank = lua_isinteger(L, -1) ? RANK_INTEGER : RANK_FLOAT;
        key.integer = lua_tointeger(L, -1);
        key.number = lua_tonumber(L, -1);
    } else if (lua_type(L, -1) == LUA_TSTRING) {
        key.rank = RANK_STRING;
        key.text = lua_tolstring(L, -1, &key.length);
    } else {
        kl_fail_at(L, where, "has a %s as a key, and those have no order", luaL_typename(L, -1));
    }
    return key;
}

size_t kl_push_sorted_keys(lua_State *L, int index, const path *where)
{
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_createtable(L, 4, 0);
    int unsorted = lua_gettop(L);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index);) {
        lua_copy(L, -2, -1);
        lua_rawseti(L, unsorted, (lua_Integer)++count);
    }

    sorted_key few[FEW_KEYS];
    sorted_key *keys = count <= FEW_KEYS ? few : lua_newuserdatauv(L, count * sizeof *keys, 0);
    bool in_order = true;
    for (size_t at = 0; at < count; at++, lua_pop(L, 1)) {
        lua_rawgeti(L, unsorted, (lua_Integer)at + 1);
        keys[at] = describe_key(L, (lua_Integer)at + 1, where);
        in_order &= !at || compare_keys(&keys[at - 1], &keys[at]) < 0;
    }
    if (!in_order) {
        sort_in_place(keys, count, sizeof *keys, compare_keys);
        lua_createtable(L, (int)count, 0);
        for (size_t at = 0; at < count; at++) {
            lua_rawgeti(L, unsorted, keys[at].place);
            lua_rawseti(L, -2, (lua_Integer)at + 1);
        }
        lua_replace(L, unsorted);
    }
    lua_settop(L, unsorted);
    return count;
}

/* ---- Encoding ---- */

typedef struct encoder {
    lua_State *L;
    const path *whole;
    bool outline;
    int slot; /* on the stack, for the bytes once they have outgrown `first` */
    char *bytes;
    size_t size;
    size_t capacity;
    int depth;
    const void *tables[MAX_DEPTH]; /* those that the value is inside */
    char first[FIRST_CAPACITY];
} encoder;

static void put_bytes(encoder *encoder, const void *bytes, size_t size)
{
    /* A table that is shared is written each time, so a small one can stand for very many bytes. */
    if (size > MAX_BYTES - encoder->size)
        kl_fail_at(encoder->L, encoder->whole, "is larger than the limit, %d MiB", MAX_BYTES >> 20);
    if (size > encoder->capacity - encoder->size) {
        encoder->capacity = 2 * (encoder->size + size);
        encoder->bytes =
            memcpy(lua_newuserdatauv(encoder->L, encoder->capacity, 0), encoder->bytes, encoder->size);
        lua_replace(encoder->L, encoder->slot);
    }
    memcpy(encoder->bytes + encoder->size, bytes, size);
    encoder->size += size;
}

static void put(encoder *encoder, char letter, uint64_t number, size_t width)
{
    unsigned char bytes[1 + NUMBER_BYTES] = {(unsigned char)letter};
    for (size_t index = 0; index < width; index++)
        bytes[1 + index] = (unsigned char)(number >> 8 * index);
    put_bytes(encoder, bytes, 1 + width);
}

static void encode(encoder *encoder, int index, const path *where);

#define ADVICE "which is not plain data; declare a component that holds an \"object\" for it"

/* NULL if it is plain, as far as can be told without its contents. */
static const char *flaw_of_table(const encoder *encoder, int index)
{
    lua_State *L = encoder->L;
    for (int depth = 0; depth < encoder->depth; depth++)
        if (encoder->tables[depth] == lua_topointer(L, index))
            return "is a table that contains itself";
    if (kl_is_copy(L, index) || !lua_getmetatable(L, index))
        return NULL;
    lua_pop(L, 1);
    return "has a metatable";
}

static void encode_table(encoder *encoder, int index, const path *where)
{
    lua_State *L = encoder->L;
    const char *flaw = flaw_of_table(encoder, index);
    if (flaw && encoder->outline) {
        put(encoder, '?', 0, 0);
        return;
    }
    if (flaw)
        kl_fail_at(L, where, "%s, " ADVICE, flaw);
    if (encoder->depth == MAX_DEPTH)
        kl_fail_at(L, encoder->whole, "has tables nested more than %d deep", MAX_DEPTH);
    encoder->tables[encoder->depth++] = lua_topointer(L, index);
    size_t count = kl_push_sorted_keys(L, index, where);
    int keys = lua_gettop(L);
    put(encoder, 'M', count, COUNT_BYTES);
    for (size_t at = 0; at < count; at++, lua_settop(L, keys)) {
        bool named = lua_rawgeti(L, keys, (lua_Integer)at + 1) == LUA_TSTRING;
        const path inner = {where, named ? lua_tostring(L, -1) : NULL, lua_tointeger(L, -1)};
        lua_pushvalue(L, -1);
        lua_rawget(L, index);
        encode(encoder, keys + 1, where);
        encode(encoder, keys + 2, &inner);
    }
    lua_pop(L, 1);
    encoder->depth--;
}

static void encode(encoder *encoder, int index, const path *where)
{
    lua_State *L = encoder->L;
    int type = lua_type(L, index);
    if (type == LUA_TBOOLEAN) {
        put(encoder, lua_toboolean(L, index) ? 'T' : 'F', 0, 0);
    } else if (lua_isinteger(L, index)) {
        put(encoder, 'I', (uint64_t)lua_tointeger(L, index), NUMBER_BYTES);
    } else if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, index);
        uint64_t bits = CANONICAL_NAN;
        if (!isnan(number))
            memcpy(&bits, &number, sizeof bits);
        put(encoder, 'N', bits, NUMBER_BYTES);
    } else if (type == LUA_TSTRING) {
        put(encoder, 'S', lua_rawlen(L, index), COUNT_BYTES);
        put_bytes(encoder, lua_tostring(L, index), lua_rawlen(L, index));
    } else if (type == LUA_TTABLE) {
        encode_table(encoder, index, where);
    } else if (encoder->outline) {
        put(encoder, '?', 0, 0);
    } else if (kl_push_row_copy(L, index)) {
        encode(encoder, lua_gettop(L), where);
        lua_pop(L, 1);
    } else {
        kl_fail_at(L, where, "is a %s, " ADVICE, luaL_typename(L, index));
    }
}

static void push_bytes(lua_State *L, int index, int count, const char *name, bool outline)
{
    index = lua_absindex(L, index);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushnil(L);
    const path whole = {.name = name};
    encoder encoder = {
        .L = L, .whole = &whole, .outline = outline, .slot = lua_gettop(L), .capacity = FIRST_CAPACITY};
    encoder.bytes = encoder.first;
    for (int at = 0; at < count; at++)
        encode(&encoder, index + at, &whole);
    lua_pushlstring(L, encoder.bytes, encoder.size);
    lua_replace(L, encoder.slot);
}

void kl_push_encoded(lua_State *L, int index, const char *name)
{
    push_bytes(L, index, 1, name, false);
}

void kl_push_outline(lua_State *L, int index, int count, const char *name)
{
    push_bytes(L, index, count, name, true);
}

/* ---- Decoding ---- */

typedef struct decoder {
    lua_State *L;
    const char *name;
    const char *next;
    size_t left;
} decoder;

static _Noreturn void refuse_bytes(const decoder *decoder)
{
    kl_fail(decoder->L, "the data of this %s is damaged", decoder->name);
}

static const char *take_bytes(decoder *decoder, uint64_t size)
{
    if (size > decoder->left)
        refuse_bytes(decoder);
    decoder->left -= size;
    decoder->next += size;
    return decoder->next - size;
}

static uint64_t take_number(decoder *decoder, size_t width)
{
    const char *bytes = take_bytes(decoder, width);
    uint64_t number = 0;
    for (size_t index = 0; index < width; index++)
        number |= (uint64_t)(unsigned char)bytes[index] << 8 * index;
    return number;
}

static void decode(decoder *decoder, int depth)
{
    lua_State *L = decoder->L;
    char letter = *take_bytes(decoder, 1);
    if (letter == 'F' || letter == 'T') {
        lua_pushboolean(L, letter == 'T');
    } else if (letter == 'I') {
        lua_pushinteger(L, (lua_Integer)take_number(decoder, NUMBER_BYTES));
    } else if (letter == 'N') {
        uint64_t bits = take_number(decoder, NUMBER_BYTES);
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        lua_pushnumber(L, number);
    } else if (letter == 'S') {
        uint64_t length = take_number(decoder, COUNT_BYTES);
        lua_pushlstring(L, take_bytes(decoder, length), length);
    } else if (letter == 'M' && depth < MAX_DEPTH) {
        luaL_checkstack(L, LUA_MINSTACK, NULL);
        lua_newtable(L);
        for (uint64_t count = take_number(decoder, COUNT_BYTES); count > 0; count--) {
            decode(decoder, depth + 1);
            decode(decoder, depth + 1);
            lua_rawset(L, -3);
        }
    } else {
        refuse_bytes(decoder);
    }
}

void kl_push_decoded(lua_State *L, int index, const char *name)
{
    decoder decoder = {L, name, lua_tostring(L, index), lua_rawlen(L, index)};
    decode(&decoder, 0);
    if (decoder.left)
        refuse_bytes(&decoder);
}
