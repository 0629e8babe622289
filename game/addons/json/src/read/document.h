/* A text being read: its tree, in which every value knows its place, and the messages that name those places.
 * Everything here that fails has reported why. */
#ifndef KJ_DOCUMENT_H
#define KJ_DOCUMENT_H

#include "arena.h"
#include "roster.h"

typedef enum node_kind {
    NODE_NULL,
    NODE_BOOL,
    NODE_NUMBER,
    NODE_STRING,
    NODE_ARRAY,
    NODE_OBJECT,
} node_kind;

typedef struct node {
    const char *key; /* NULL unless its parent is an object */
    struct node *parent;
    struct node *next;
    union {
        struct node *first;
        const char *text; /* UTF-8 with no zero inside */
        double real;
        bool truth;
    };
    uint32_t count; /* members; the bytes of a string, or of a number as it is spelled */
    uint32_t at;    /* these two are offsets in the text */
    uint32_t key_at;
    node_kind kind;
} node;

#define MEMBERS(member, container) \
    for (const node *member = (container)->first; member; member = member->next)

typedef struct named_asset {
    const char *type;
    const char *key;
    keel_asset handle;
    struct named_asset *next;
} named_asset;

typedef struct document document;

/* The caller sets the first four, and zeroes the rest. */
struct document {
    const char *path;
    keel_allocator allocator;
    keel_error_handler on_error;
    /* A list's items start from their own type's default. Not for a scene: the types that a world keeps have
     * none, and its text must mean the same whether or not the world has met them. */
    bool item_defaults;

    buffer source;
    const char *text; /* UTF-8, ended by a zero */
    size_t size;
    arena nodes;
    arena values;
    const node *root;

    named_asset *assets; /* those read so far, in order. They lie among `values` */
    named_asset *last_asset;
    const node *first_asset_source;

    /* Reads an entity field that is not null. NULL: they hold handles. */
    bool (*refer)(document *doc, const node *reference, keel_entity *entity);
    void *context;
};

/* document.c. Reads `text`, or the file if that is NULL. Close the document either way. */
bool kj_document_open(document *doc, const char *text, size_t size);
void kj_document_close(document *doc);
/* NULL, with no report, if the object has none. */
const node *kj_member(const node *object, const char *key);
/* Zeroed memory among `values`, which counts against KEEL_JSON_MAX_MEMORY; `cause` is blamed for that. */
void *kj_take(document *doc, const node *cause, size_t count, size_t size, size_t alignment);
#define TAKE(doc, cause, count, T) ((T *)kj_take(doc, cause, count, sizeof(T), _Alignof(T)))
bool kj_enrol(document *doc, roster *roster, const char *name, uint64_t number, const void *item);

/* scan.c */
bool kj_scan(document *doc);

/* report.c. `at` is an offset in the text, and `within` gives the path; they may be NOWHERE and NULL. */
#define NOWHERE SIZE_MAX
void kj_report(const document *doc, size_t at, const node *within, keel_error_code code, const char *format,
               ...) __attribute__((format(KEEL_M_PRINTF, 5, 6), cold));
#define REFUSE_AT(doc, at, within, code, ...) \
    (kj_report(doc, at, within, KEEL_ERROR_##code, __VA_ARGS__), false)
#define REFUSE(doc, value, code, ...) REFUSE_AT(doc, (value)->at, value, code, __VA_ARGS__)
#define REFUSE_KEY(doc, member, code, ...) REFUSE_AT(doc, (member)->key_at, member, code, __VA_ARGS__)
#define REFUSE_WHOLE(doc, code, ...) REFUSE_AT(doc, NOWHERE, NULL, code, __VA_ARGS__)
#define OUT_OF_MEMORY(doc) REFUSE_WHOLE(doc, MEMORY, "out of memory")
/* For a name from the text, which may be of any length. */
#define QUOTED "\"%.100s\""

void kj_report_mismatch(const document *doc, const node *value, const char *expected);
#define MISMATCH(doc, value, expected) (kj_report_mismatch(doc, value, expected), false)
#define EXPECT(doc, value, wanted, expected) ((value)->kind == (wanted) || MISMATCH(doc, value, expected))

size_t kj_line_of(const document *doc, size_t at);

/* guess.c. Looks for what was meant by a name that matches nothing. Start it with `wanted`, and zero. */
typedef struct guess {
    const char *wanted;
    const char *best;
    size_t distance;
    char text[160];
} guess;

void kj_consider(guess *guess, const char *candidate);
void kj_consider_all(guess *guess, const roster *roster);
/* Whether the best so far is close enough to be a slip of the fingers. */
bool kj_is_near(const guess *guess);
/* The end of a message, such as `; did you mean "hp"?`; empty if there was no candidate. */
const char *kj_suggestion(guess *guess);
/* Refuses a member whose key is not among `keys`, a list that ends in NULL. */
bool kj_only_keys(const document *doc, const node *object, const char *const *keys);

/* assets.c. What has been acquired must then be either released or pinned. */
bool kj_read_asset(document *doc, const node *from, void *to);
bool kj_acquire_assets(keel_assets *assets, const named_asset *list);
void kj_release_assets(keel_assets *assets, const named_asset *list);
void kj_pin_assets(keel_assets *assets, const named_asset *list, uint32_t groups);

/* read_scalar.c */
bool kj_read_integer(const document *doc, const node *from, keel_kind kind, void *to);
bool kj_read_scalar(document *doc, const node *from, const keel_type *type, void *to);

/* read_value.c. These values lie among the document's. Their lists are views, and what their hooks own is
 * lent. */

/* A value equal to `from` (NULL: the default) that shares no list or string with it. */
void *kj_duplicate(document *doc, const node *cause, const keel_type *type, const void *from);
bool kj_detach_lists(document *doc, const node *cause, const keel_type *type, void *value);
/* Changes what `from` mentions. */
bool kj_read_value(document *doc, const node *from, const keel_type *type, void *value);
/* Replaces a value that has hooks with a copy, which the arena will destroy. */
bool kj_own_value(document *doc, const node *cause, const keel_type *type, void *value);
/* A string, or {"hex": ...}. */
const char *kj_read_text(document *doc, const node *from);

#endif
