#include "query.h"

#include "values/held.h"
#include "values/value.h"

static keel_term_kind find_term_kind(lua_State *L, const char *word)
{
    static const char *const words[] = {
        [KEEL_TERM_READ] = "read",
        [KEEL_TERM_WRITE] = "write",
        [KEEL_TERM_OPTIONAL_READ] = "optional_read",
        [KEEL_TERM_OPTIONAL_WRITE] = "optional_write",
        [KEEL_TERM_WITH] = "with",
        [KEEL_TERM_WITHOUT] = "without",
        [KEEL_TERM_CHANGED] = "changed",
        [KEEL_TERM_ANY_OF] = "any_of",
    };
    for (size_t kind = 0; kind < LENGTH(words); kind++)
        if (same_text(words[kind], word))
            return (keel_term_kind)kind;
    kl_fail(
        L,
        "a term begins with read, write, optional_read, optional_write, with, without, changed or any_of, "
        "not \"%s\"",
        word);
}

uint32_t kl_read_terms(lua_State *L, const realm *realm, const char *text, keel_term *terms)
{
    uint32_t count = 0;
    for (int top = lua_gettop(L); *text; text += *text == ',', lua_settop(L, top)) {
        const char *word = kl_push_word(L, &text);
        if (!word)
            continue;
        keel_term_kind kind = find_term_kind(L, word);
        uint32_t first = count;
        for (; kl_push_word(L, &text); lua_pop(L, 1), count++) {
            if (count > first && kind != KEEL_TERM_ANY_OF)
                kl_fail(L, "a %s term names one component; put a comma before \"%s\"", word,
                        lua_tostring(L, -1));
            if (count == KEEL_MAX_TERMS)
                kl_fail(L, "a query can have %d terms", KEEL_MAX_TERMS);
            const keel_type *component = kl_check_component(L, realm, lua_gettop(L));
            terms[count] = (keel_term){count > first ? KEEL_TERM_OR : kind, component};
            if (is_written(&terms[count]) && component->hooks && !kl_is_held(component))
                kl_fail(L, "%s owns memory through hooks, so only C can write it", component->name);
        }
        if (count == first)
            kl_fail(L, "the term \"%s\" needs a component, as in \"%s Position\"", word, word);
    }
    return count;
}

static void free_query(const realm *realm, query *query)
{
    keel_allocator_release(&realm->allocator, query, query_size(query->term_count), WORD_ALIGNMENT);
}

void kl_sweep_queries(realm *realm)
{
    for (query **link = &realm->queries; realm->has_dead_queries && *link;) {
        query *found = *link;
        if (!found->dead) {
            link = &found->next;
            continue;
        }
        *link = found->next;
        keel_query_destroy(found->query);
        free_query(realm, found);
    }
    realm->has_dead_queries = false;
}

void kl_forget_queries(realm *realm)
{
    for (query *next = NULL; realm->queries; realm->queries = next) {
        next = realm->queries->next;
        free_query(realm, realm->queries);
    }
}

static void push_new_query(lua_State *L, realm *realm, const char *text)
{
    keel_term terms[KEEL_MAX_TERMS];
    uint32_t count = kl_read_terms(L, realm, text, terms);
    kl_sweep_queries(realm);
    handle *self = kl_new_handle(L, &kl_query_class, realm, 0, NULL);
    query *fresh = self->target = allocate(&realm->allocator, query_size(count), WORD_ALIGNMENT);
    if (!fresh)
        kl_fail(L, "out of memory creating a query");
    fresh->next = realm->queries;
    realm->queries = fresh;
    fresh->term_count = count;
    memcpy(fresh->terms, terms, count * sizeof terms[0]);

    errand errand;
    kl_open_errand(&errand, L, realm);
    const keel_query_type type = {lua_pushfstring(L, "\"%s\"", text), terms, count, NULL};
    ATTEMPT(&errand, (fresh->query = keel_query_create(realm->world, &type)));
    lua_pop(L, 2);
}

/* Such a query remembers what it has seen, so a new one would not give the same rows. */
static bool has_memory(const query *query)
{
    for (uint32_t index = 0; index < query->term_count; index++)
        if (query->terms[index].kind == KEEL_TERM_CHANGED)
            return true;
    return false;
}

/* The query is on top of the stack, and stays there. The cache's values are weak, and its keys are not. */
static void cache_query(lua_State *L, int cache, const char *text)
{
    lua_pushvalue(L, -1);
    lua_setfield(L, cache, text);
    if (has_memory(((const handle *)lua_touserdata(L, -1))->target)) {
        lua_pushvalue(L, -1);
        lua_pushboolean(L, true);
        lua_rawset(L, cache);
    }
}

void kl_replace_with_query(lua_State *L, realm *realm, bool fresh)
{
    int arguments = lua_gettop(L);
    luaL_Buffer joined;
    luaL_buffinit(L, &joined);
    for (int index = 2; index <= arguments; index++) {
        luaL_addstring(&joined, index > 2 ? ", " : "");
        luaL_addstring(&joined, kl_check_text(L, index));
    }
    luaL_pushresult(&joined);
    const char *text = lua_tostring(L, -1);

    kl_push_table(L, realm, TABLE_QUERIES);
    int cache = lua_gettop(L);
    if (fresh) {
        push_new_query(L, realm, text);
    } else if (lua_getfield(L, cache, text) == LUA_TNIL) {
        push_new_query(L, realm, text);
        cache_query(L, cache, text);
    }
    lua_replace(L, 1);
    lua_settop(L, 1);
}

const query *kl_check_query(lua_State *L, realm **realm)
{
    const handle *self = kl_check_handle(L, &kl_query_class);
    if (!self->target)
        kl_fail(L, "this query has been collected");
    *realm = self->realm;
    return self->target;
}

static int collect(lua_State *L)
{
    handle *self = kl_check_object(L, 1, &kl_query_class);
    if (self->target && !self->serial && self->realm->world)
        ((query *)self->target)->dead = self->realm->has_dead_queries = true;
    self->target = NULL;
    return 0;
}

static int count(lua_State *L)
{
    realm *realm = NULL;
    lua_pushinteger(L, (lua_Integer)keel_query_count(kl_check_query(L, &realm)->query));
    return 1;
}

static int entities(lua_State *L)
{
    realm *realm = NULL;
    keel_query *query = kl_check_query(L, &realm)->query;
    size_t count = keel_query_count(query);
    keel_entity *found = lua_newuserdatauv(L, count * sizeof *found, 0);
    keel_query_entities(query, found, count);
    lua_createtable(L, (int)count, 0);
    for (size_t index = 0; index < count; index++) {
        kl_push_entity(L, found[index]);
        lua_rawseti(L, -2, (lua_Integer)index + 1);
    }
    return 1;
}

static int despawn(lua_State *L)
{
    realm *realm = NULL;
    keel_query *query = kl_check_query(L, &realm)->query;
    if (!kl_has_world_to_itself(realm))
        kl_fail(L, "cannot despawn while systems are running; record commands, or declare world");
    kl_unlock(L, realm);
    errand errand;
    kl_open_errand(&errand, L, realm);
    ATTEMPT(&errand, keel_query_despawn(query));
    kl_tidy(L, realm);
    return 0;
}

static const luaL_Reg query_methods[] = {
    {"each", kl_query_each},
    {"map", kl_query_map},
    {"count", count},
    {"entities", entities},
    {"despawn", despawn},
    {"assign", kl_query_assign},
    {"accumulate", kl_query_accumulate},
    {"multiply", kl_query_multiply},
    {"clamp", kl_query_clamp},
    {"sum", kl_query_sum},
    {"__gc", collect},
    {0},
};

const object_class kl_query_class = {"keel.Query", query_methods};
