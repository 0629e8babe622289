/* For tools: how a world is stored, and what a snapshot holds besides living entities. These only read. */
#ifndef KEEL_WORLD_INSPECT_H
#define KEEL_WORLD_INSPECT_H

#include <keel/world/snapshot.h>

/* A table holds the entities that have one set of components. */
typedef struct keel_table_info {
    const keel_type *const *components; /* sorted by name; valid until the next trim */
    size_t component_count;
    size_t entity_count;
    size_t chunk_rows; /* of a full chunk, which is the grain of snapshots and of `changed` terms */
    size_t batch_rows; /* the most that a batch of it can have */
    size_t bytes;      /* held by its chunks */
} keel_table_info;

/* Lists tables, empty ones too, in no promised order. Returns false past the last. A trim renumbers them. */
KEEL_API bool keel_world_table_at(const keel_world *world, size_t index, keel_table_info *info);
/* Writes up to `capacity` of that table's entities, from a row on. Returns how many it wrote. */
KEEL_API size_t keel_world_table_entities(const keel_world *world, size_t index, size_t first_row,
                                          keel_entity *entities, size_t capacity);

/* Why a slot holds no living entity. */
typedef enum keel_vacancy {
    KEEL_VACANCY_FREE,     /* the handles that spawns will get, in that order */
    KEEL_VACANCY_RESERVED, /* by index */
    KEEL_VACANCY_RETIRED,  /* whose generations have run out, by index */
} keel_vacancy;

/* Writes up to `capacity` handles of slots that hold no living entity. Returns how many there are. */
KEEL_API size_t keel_snapshot_vacancies(const keel_snapshot *snapshot, keel_vacancy vacancy,
                                        keel_entity *handles, size_t capacity);

/* The names of its watches, valid until the snapshot changes. NULL past the last. */
KEEL_API const char *keel_snapshot_watch_at(const keel_snapshot *snapshot, size_t index);
/* Writes up to `capacity` of the entities that a watch saw at its last look. Returns how many there are. */
KEEL_API size_t keel_snapshot_watched(const keel_snapshot *snapshot, const char *watch, keel_entity *entities,
                                      size_t capacity);

#endif
