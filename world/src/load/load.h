/* What the files that load a save share.
 *
 * A load fills a world and an archive of its own, in the program's types, so nothing that the user can see
 * has changed until all of the file has been accepted. Each of the file's types is rebuilt as a keel_type,
 * and is matched to the program's when it is first used. Names point into the file's bytes. */
#ifndef KW_LOAD_H
#define KW_LOAD_H

#include "save/file.h"
#include "save/format.h"
#include "world.h"

/* How one of the file's fields, or a whole value, gets into the program's. */
typedef struct route {
    keel_field from;
    keel_field to;  /* has no type if the program lacks the field */
    bool carries;   /* otherwise `to` keeps its default */
    bool identical; /* the two have the same saved shape */
    bool migrated;  /* a migration, here or further out, answers for whatever is lost */
    bool reported;  /* a value of this enum has been lost already */
    const keel_migration *migration;
    const struct route *outer;
    struct route *members;           /* for each field of `from`, or for its items */
    const keel_enumerator **renamed; /* for each of its enumerators; NULL where the program lacks it */
    bool keeps_numbers;              /* no enumerator has another number than it had */
} route;

typedef struct saved_type {
    const char *name; /* in the file. A type that is kept takes its present one */
    keel_type type;
    bool matched;
    route *route;        /* once matched. NULL if the program lacks the type */
    bool toggles_lost;   /* and that has been reported */
    size_t last_section; /* the latest, from 1, that held a record of it */
} saved_type;

typedef struct loader {
    const keel_load_source *source;
    const keel_load_desc *desc;
    const keel_allocator *allocator;
    file_call call;
    keel_error_handler on_error; /* names the file */

    const unsigned char *start;
    const unsigned char *next;
    const unsigned char *end; /* of the block being read */
    bool failed;              /* nothing more is read or reported */
    bool refused;             /* data would be lost. Reading goes on, to report the rest */

    ARRAY(saved_type *) types;
    bool lacks_types; /* the program has no match for some */
    struct allocation *allocations;
    const char *last_watch;
    const char *last_section;
    size_t section_count;
    keel_world *world;
    archive *sections;
} loader;

/* ---- reader.c. After a failure these give zero, empty text or NULL, so checks can wait. ---- */

const unsigned char *kw_take_items(loader *loader, uint64_t count, size_t item_size);
uint64_t kw_take_number(loader *loader, size_t size);
const char *kw_take_text(loader *loader);
/* A 32-bit count of items that follow, each of at least `least_size` bytes. */
uint32_t kw_take_count(loader *loader, size_t least_size);
const unsigned char *kw_take_bitmap(loader *loader, size_t bits);
/* Whether the one flag that this version knows is set. */
bool kw_take_flag(loader *loader, unsigned flag);
saved_type *kw_take_type(loader *loader);

/* Zeroed memory that lasts for the load. */
void *kw_load_allocate(loader *loader, size_t count, size_t item_size);

/* Each reports, ends the load and returns false. */
bool kw_load_fail(loader *loader, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));
bool kw_load_corrupt(loader *loader, const char *format, ...) __attribute__((format(KEEL_M_PRINTF, 2, 3)));
#define TOO_NEW(loader, what, ...) \
    kw_load_fail(loader, KEEL_ERROR_FORMAT, "it is from a newer version of Keel: it has " what, __VA_ARGS__)

/* Reports data that the program has no place for, and refuses the load unless it may be dropped. */
void kw_load_lose(loader *loader, keel_error_code code, const char *format, ...)
    __attribute__((format(KEEL_M_PRINTF, 3, 4)));

/* Ends the load unless `ok`, after a call that reports for itself. */
static inline bool load_require(loader *loader, bool ok)
{
    loader->failed |= !ok;
    return !loader->failed;
}

/* ---- The blocks: types.c, slots.c, tables.c and sections.c ---- */

void kw_load_type(loader *loader);
void kw_load_slots(loader *loader);
void kw_load_table(loader *loader);
void kw_load_names(loader *loader);
void kw_load_watch(loader *loader);
void kw_load_section(loader *loader);

/* The slot's record, for the caller to give a location. NULL on failure. */
record *kw_load_claim_slot(loader *loader, uint32_t slot);

/* After the last block. */
void kw_load_check_slots(loader *loader);
void kw_load_missing_sections(loader *loader);

/* ---- route.c ---- */

/* The present name of a type or section (NULL `scope`), or of something within one. */
const char *kw_load_renamed(const loader *loader, const char *scope, const char *name);

/* The way to the program's type of that name. NULL if it has none, which is reported once. */
route *kw_load_match(loader *loader, saved_type *saved, bool as_component);
route *kw_load_route(loader *loader, const keel_type *from, const keel_type *to);

/* Such as "Ship.guns.heat", for messages. */
typedef struct route_name {
    char text[256];
} route_name;
route_name kw_route_name(const route *route);

/* ---- convert.c ---- */

/* Whether every value of one kind of number is also one of the other. */
bool kw_kind_widens(keel_kind from, keel_kind to);

/* A field as rows of scalars or structs, cut so that the same row and place mean the same on both sides. */
typedef struct grid {
    uint32_t rows;
    uint32_t width;
} grid;
void kw_route_grids(const route *route, grid *from, grid *to);

/* Overwrites what `route` carries. Both pointers are to the field itself. */
void kw_load_convert(loader *loader, route *route, const void *from, void *to);
bool kw_load_migrate(loader *loader, const route *route, const void *from, void *to);

/* ---- values.c ---- */

/* Values in the file, which have been checked. */
typedef struct value_run {
    const keel_type *type;
    const unsigned char *bytes; /* of blobs, those still to be read; with lists, the values themselves */
    size_t count;
} value_run;

value_run kw_take_values(loader *loader, const keel_type *type, uint64_t count);

/* Writes one value in the file's own type, which must not be a blob. */
void kw_run_unpack(const value_run *run, size_t index, void *value);

/* Makes a value in the program's type, which the caller then owns, in memory that lasts until the next call.
 * Ask for each in order. NULL on failure. */
void *kw_load_value(loader *loader, value_run *run, size_t index, route *route);

#endif
