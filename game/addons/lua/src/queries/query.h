/* Queries, the loops over them, and operations on their whole columns. */
#ifndef KL_QUERY_H
#define KL_QUERY_H

#include "bridge/realm.h"

/* The target of a query's handle. A system's is the game's; any other is in its realm's list. */
typedef struct query {
    struct query *next;
    keel_query *query;
    bool dead; /* collected, perhaps while other threads used the world, and so not destroyed yet */
    uint32_t term_count;
    keel_term terms[];
} query;

extern const object_class kl_query_class;

static inline size_t query_size(uint32_t term_count)
{
    return sizeof(query) + term_count * sizeof(keel_term);
}

static inline bool has_view(const keel_term *term)
{
    return term->kind <= KEEL_TERM_OPTIONAL_WRITE;
}

static inline bool is_written(const keel_term *term)
{
    return term->kind == KEEL_TERM_WRITE || term->kind == KEEL_TERM_OPTIONAL_WRITE;
}

static inline bool is_whole(const keel_type *component)
{
    return !component->size || (component->flags & KEEL_TYPE_STRUCT_LAYOUT);
}

/* How many pointers a batch has for it. */
static inline uint32_t columns_of(const keel_term *term)
{
    return !has_view(term) ? 0 : is_whole(term->component) ? 1 : term->component->field_count;
}

/* Reads "write Position, any_of Ship Rock" into room for KEEL_MAX_TERMS. Returns how many there are. */
uint32_t kl_read_terms(lua_State *L, const realm *realm, const char *text, keel_term *terms);
/* Replaces the arguments, a world and then terms, with a query: from the cache, unless `fresh`. */
void kl_replace_with_query(lua_State *L, realm *realm, bool fresh);
/* The first argument. */
const query *kl_check_query(lua_State *L, realm **realm);

void kl_sweep_queries(realm *realm);
/* Once the world has gone. */
void kl_forget_queries(realm *realm);

/* Methods. */
int kl_query_each(lua_State *L);
int kl_query_map(lua_State *L);
int kl_query_assign(lua_State *L);
int kl_query_accumulate(lua_State *L);
int kl_query_multiply(lua_State *L);
int kl_query_clamp(lua_State *L);
int kl_query_sum(lua_State *L);

/* Closes the loops that were opened in the scope with that serial, or later; with 0, all. */
void kl_close_loops(realm *realm, uint64_t serial);
/* Closes those whose coroutine has died of an error, which Lua leaves open. */
void kl_close_failed_loops(realm *realm);

#endif
