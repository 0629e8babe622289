/* What the mode module's files share. A machine is one enum: its mode, and the request that waits. */
#ifndef KG_MODE_H
#define KG_MODE_H

#include "support/array.h"
#include "support/module.h"

#include <keel/modules/mode.h>

/* A bit for each mode, by its place in the enum, and one for having none. */
typedef uint64_t mode_mask;
#define NO_MODE_BIT ((mode_mask)1 << KEEL_MAX_MODES)

typedef struct mode_request {
    int32_t mode; /* KEEL_NO_MODE: nothing is asked */
    bool restart;
} mode_request;
#define NO_REQUEST ((mode_request){KEEL_NO_MODE, false})

typedef struct mode_stages {
    const char *enter;
    const char *exit;
} mode_stages;

typedef struct mode_machine mode_machine;
struct mode_machine {
    keel_mode mode;
    mode_mask bit; /* of the current mode */
    mode_request request;

    const keel_type *type;
    const keel_type *ends_with;
    keel_query *mortals; /* the entities that have that component */
    int32_t first;
    const char *within;
    mode_machine *outer;
    mode_mask outer_modes;

    mode_machine *earlier; /* in the order added, where an outer one precedes its inner ones */
    mode_machine *later;
    size_t index;
    mode_stages stages[];
};

typedef struct keel_mode_table keel_mode_table;

struct keel_modes {
    keel_mode_table *table;
    keel_call *call; /* NULL: the host's */
};

struct keel_mode_table {
    keel_game *game;
    mode_machine *first;
    mode_machine *last;
    size_t count;
    keel_modes host;
    ARRAY(keel_entity) ending;
};
KEEL_SERVICE(keel_mode_table);

#define EACH_MACHINE(machine, table) \
    for (mode_machine *machine = (table)->first; machine; machine = machine->later)

/* A mode's place in its enum; KEEL_MAX_MODES if the enum has no such value. */
static inline uint32_t place_of(const keel_type *type, int32_t mode)
{
    for (uint32_t place = 0; place < type->enumerator_count; place++)
        if (type->enumerators[place].value == mode)
            return place;
    return KEEL_MAX_MODES;
}

static inline bool has_mode(const keel_type *type, int32_t mode)
{
    return place_of(type, mode) != KEEL_MAX_MODES;
}

static inline void set_current(mode_machine *machine, int32_t mode)
{
    machine->mode.current = mode;
    machine->bit = (mode_mask)1 << place_of(machine->type, mode);
}

/* module.c. Both return NULL if the game has no such enum; the second reports "cannot <doing>". */
mode_machine *kg_mode_find(const keel_mode_table *table, const keel_type *type);
mode_machine *kg_mode_require(const keel_mode_table *table, const keel_type *type, const char *doing,
                              const keel_error_handler *on_error);

/* change.c */
void kg_modes_change(keel_mode_table *table);

/* gate.c. The first reads a machine's `within`, when only those before it are in the table. */
void kg_mode_nest(const keel_mode_table *table, mode_machine *machine);
void kg_mode_gates_install(keel_builder *builder);

/* store.c */
void kg_modes_write(const void *service, keel_section *section);
bool kg_modes_read(void *service, keel_section *section);

#endif
