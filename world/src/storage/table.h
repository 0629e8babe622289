/* A table holds the entities of one set of components, packed into chunks.
 *
 * A chunk is one block: a header with its versions, the bits of its toggles, then each column. Row r is in
 * chunk r >> shift. That and `batch_rows` depend only on the components' portable sizes, which is why batches
 * are the same everywhere. So that a small table is small, its only chunk grows by doubling until it has full
 * size. */
#ifndef KW_TABLE_H
#define KW_TABLE_H

#include "base/array.h"
#include "storage/component.h"

typedef struct chunk {
    uint64_t rows_version; /* when rows last came, went or were toggled, which counts for every component */
    uint32_t id;
    uint32_t first_row;
    uint64_t versions[]; /* when each component was last written */
} chunk;

typedef struct column {
    uint32_t offset; /* in the chunk */
    uint32_t size;
    uint32_t source; /* the offset of its field in the component's struct */
    uint32_t alignment;
} column;

/* Most components are a few words that own nothing. In either layout, word w of row r is then at
 * first + r * pitch + w * stride in the chunk, and is reached without going through the columns. */
typedef struct word_grid {
    uint32_t count; /* 0 for any other component */
    uint32_t first;
    uint32_t pitch;
    uint32_t stride;
} word_grid;

/* One component's part of a table. */
typedef struct part {
    uint64_t key;
    word_grid words;
    const column *columns;
    uint32_t column_count;
    uint32_t index;
    uint32_t toggles; /* the offset in the chunk of a bit per row, set when off; 0 if it is not toggleable */
    bool owns;        /* it has hooks, lists or strings */
    bool plain;       /* it has none, and is not managed */
    component *component;
    struct table *table;
    struct part *next_of_component;
} part;

typedef struct table {
    uint32_t count;
    uint32_t room;     /* rows that its chunks can hold */
    uint32_t capacity; /* rows in each of them */
    uint32_t shift;
    uint32_t batch_rows; /* a power of two, at most a full chunk's */
    ARRAY(chunk *) chunks;

    uint32_t lookup_mask;
    uint32_t part_count;
    part *parts;     /* by the components' names */
    column *columns; /* the entities, then each part's */
    uint32_t column_count;
    bool hidden;
    bool owns;
    bool toggles;
    bool managed;
    bool all_words; /* every column but the entities' is a word wide */

    uint64_t signature; /* the sum of its components' keys, which identifies the set as a key does a type */
    struct match *matches;
    const keel_type **types;
    keel_m_shortcut *shortcuts;
    uint32_t shortcut_capacity;
    size_t chunk_size;
    size_t alignment;
    size_t incoming; /* rows that a bulk call is about to add; otherwise 0 */

    _Alignas(uint64_t) const part *lookup[]; /* by key; open addressing */
} table;

/* A vacant id has no chunk, and links to the next. */
typedef struct chunk_entry {
    chunk *chunk;
    union {
        table *table;
        uint32_t next_free;
    };
    const keel_m_shortcut *shortcuts;
    size_t shortcut_mask;
} chunk_entry;

static inline chunk_entry entry_for(chunk *chunk, table *table)
{
    size_t mask = (table->shortcut_capacity - 1) * sizeof(keel_m_shortcut);
    return (chunk_entry){chunk, {table}, table->shortcuts, mask};
}

/* The part or, if there is none, one that is all zero. */
INLINE const part *table_probe(const table *table, uint64_t key)
{
    size_t at = (uint32_t)key & table->lookup_mask;
    while (UNLIKELY(table->lookup[at]->key != key) && table->lookup[at]->key)
        at = (at + 1) & table->lookup_mask;
    return table->lookup[at];
}

INLINE const part *table_part(const table *table, uint64_t key)
{
    const part *found = table_probe(table, key);
    return found->key ? found : NULL;
}

static inline uint32_t table_full_rows(const table *table)
{
    return 1u << table->shift;
}

/* The chunks that hold rows. */
static inline uint32_t table_used_chunks(const table *table)
{
    return (table->count + table_full_rows(table) - 1) >> table->shift;
}

static inline uint32_t chunk_rows(const table *table, const chunk *chunk)
{
    return (uint32_t)smaller(table->count - chunk->first_row, table_full_rows(table));
}

/* The table of `from`'s components (NULL: none), with the first `gained` of `components` and without the
 * `lost` that follow them. It is made if need be. Reports failure. */
table *kw_table_after(keel_world *world, const table *from, component *const *components, size_t gained,
                      size_t lost);

/* The same, for the components of a table of any world. */
table *kw_table_counterpart(keel_world *world, const table *from);

/* The same, without the managed ones. */
table *kw_table_for_copies(keel_world *world, const table *from);

/* Makes room for `extra` more rows, which may move the table's only chunk. Reports failure. */
bool kw_table_grow(keel_world *world, table *table, size_t extra);

static inline bool table_reserve(keel_world *world, table *table, size_t extra)
{
    return LIKELY(extra <= table->room - table->count) || kw_table_grow(world, table, extra);
}

/* Bulk calls count the rows bound for each table with `expect`, then reserve them all at once. `settle` must
 * follow, and passes on `ok`. Both report failure. */
bool kw_table_expect(keel_world *world, table *table, size_t count);
bool kw_tables_settle(keel_world *world, bool ok);

/* Releases all chunks past the first `keep`. */
void kw_table_drop_chunks(keel_world *world, table *table, size_t keep);

/* Orders tables by their components' names. */
int kw_table_compare(const table *a, const table *b);

void kw_table_release(keel_world *world, table *table);
void kw_tables_trim(keel_world *world);

#endif
