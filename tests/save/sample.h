/* A small world with one of everything that a save can hold. The committed file of format 1 is this world, so
 * it must stay as it is. */
#ifndef TESTS_SAVE_SAMPLE_H
#define TESTS_SAVE_SAMPLE_H

#include "support.h"

/* Counts the blocks that hooks own, and can make a hook refuse. */
typedef struct ledger {
    long live;
    long calls;        /* of copy and load hooks */
    long failing_call; /* 0: none */
} ledger;

ledger *sample_ledger(void);
/* A copy for a Story or a Cache to own. */
char *own(const char *text);

extern const keel_hooks story_hooks;
extern const keel_hooks cache_hooks;

typedef float triple[3];
KEEL_SCALARS(triple, KEEL_KIND_FLOAT);
KEEL_ENUM(Mood, CALM, ANGRY, (ASLEEP, -1));
KEEL_STRUCT(Slot, (bool, full), (uint16_t, count), (int32_t, scratch, transient));

KEEL_COMPONENT(Position, (float, x), (float, y));
KEEL_COMPONENT(Numbers, (int8_t, i8), (int16_t, i16), (int32_t, i32), (int64_t, i64), (uint8_t, u8),
               (uint16_t, u16), (uint32_t, u32), (uint64_t, u64), (float, f32), (double, f64), struct_layout);
KEEL_COMPONENT(Kit, (char, label, array(8)), (keel_byte, key, array(3)), (Mood, mood),
               (triple, path, array(2)), (Slot, slots, array(2)), (keel_entity, owner, hidden),
               (int32_t, handle, transient), (void, sprite, pointer),
               defaults(.slots = {{.scratch = 5}, {.scratch = 6}}, .handle = -1));
KEEL_COMPONENT(Shield, (int32_t, strength), toggleable);
/* Its hooks save it. */
KEEL_COMPONENT(Story, (char, text, pointer), hooks(&story_hooks));
/* Its hooks only copy and destroy. */
KEEL_COMPONENT(Cache, (char, text, pointer), (int32_t, uses), hooks(&cache_hooks));
KEEL_TAG(Frozen);
KEEL_LIST(Rolls, uint16_t);
KEEL_STRUCT(Step, (keel_string, place), (bool, done), (Rolls, rolls));
KEEL_LIST(Steps, Step);
KEEL_COMPONENT(Quest, (keel_string, title), (Steps, steps), (Rolls, spare, array(2)));

#define SAMPLE_TYPES                                                                                    \
    TYPES(KEEL_TYPE(Position), KEEL_TYPE(Numbers), KEEL_TYPE(Kit), KEEL_TYPE(Shield), KEEL_TYPE(Story), \
          KEEL_TYPE(Cache), KEEL_TYPE(Frozen), KEEL_TYPE(Quest))

void fill_sample(keel_world *world);
/* Checks it by value, as it is after a load. This spawns, and looks through the watch. */
void assert_sample(keel_world *world);

/* The same world and a section, "notes", with a record of each sort. */
void capture_sample(keel_world *world, keel_snapshot *snapshot);
void assert_sample_section(const keel_snapshot *snapshot);

#endif
