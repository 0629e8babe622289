/* The save reader, for a tool, a bare world, a game and a game's world. A file is refused with a message and
 * no change, or gives a state that passes the audits. */
#include "blocks.h"

#include <stdlib.h>

/* An input's first byte. */
enum {
    INTO_SNAPSHOT,
    INTO_WORLD,
    INTO_GAME,
    INTO_GAMES_WORLD,
    DESTINATION_BITS = 3,
    DROP_UNKNOWN = 4,
    AS_IT_IS = 8, /* the input is the file itself */
};

/* The town's types as a later program has them, so that loading converts. */
KEEL_STRUCT(Remark, named("Entry"), (keel_entity, about), (keel_string, text), (int16_t, rank));
KEEL_LIST(Remarks, Remark);
KEEL_ENUM(Temper, FURIOUS, DOZING, SERENE);
KEEL_COMPONENT(LaterPlace, named("Place"), (double, y), (double, x), (float, z, array(2)));
KEEL_COMPONENT(LaterHealth, named("Health"), (Temper, mood), (int64_t, points), (bool, well));
KEEL_COMPONENT(LaterSight, named("Sight"), (keel_string, label), (keel_entity, nearest, array(2)));
KEEL_COMPONENT(Journal, (Remarks, entries), (char, title, array(3)));

static bool migrate_place(void *value, const keel_type *old_type, const void *old_value, void *context)
{
    (void)context;
    ((LaterPlace *)value)->z[0] = (float)keel_value_format(old_type, old_value, NULL, 0);
    return old_type->field_count > 0;
}

static const keel_type *const later_types[] = {
    KEEL_TYPE(LaterPlace), KEEL_TYPE(LaterHealth), KEEL_TYPE(LaterSight), KEEL_TYPE(Journal),
    KEEL_TYPE(Deed),       KEEL_TYPE(Pace),        KEEL_TYPE(North),      KEEL_TYPE(Age)};
static const keel_rename renames[] = {
    {"Diary", "Journal"}, {"Mood", "Temper"}, {"Temper.CALM", "Temper.SERENE"}, {"watch.a", "watch.b"}};
static const keel_migration migration = {"Place", migrate_place, NULL};

static void print_entities(const keel_world *world)
{
    roll roll = call_roll(world);
    char text[256];
    for (size_t index = 0; index < roll.count && index < 16; index++)
        AUDIT(keel_entity_format(world, roll.entities[index], text, sizeof text) > 0);
    free(roll.entities);
}

static void load_snapshot(fuzz_input file, ledger *ledger)
{
    const keel_load_desc keep = {.unknown = KEEL_UNKNOWN_KEEP};
    keel_snapshot *snapshot =
        keel_snapshot_create(&(keel_snapshot_desc){ledger_allocator(ledger), ledger_handler(ledger)});
    if (keel_snapshot_load_bytes(snapshot, file.data, file.size, &keep)) {
        ledger->unbounded = true;
        audit_world(keel_snapshot_world(snapshot));
        print_entities(keel_snapshot_world(snapshot));
        keel_snapshot *again = keel_snapshot_create(NULL);
        keel_bytes bytes = {0};
        AUDIT(keel_snapshot_save_bytes(snapshot, &bytes));
        AUDIT(keel_snapshot_load_bytes(again, bytes.data, bytes.size, &keep));
        AUDIT(keel_snapshot_hash(again) == keel_snapshot_hash(snapshot));
        AUDIT(!keel_snapshot_diff(again, snapshot, NULL));
        keel_bytes_destroy(&bytes);
        keel_snapshot_destroy(again);
    } else {
        AUDIT(ledger->errors && !keel_snapshot_world(snapshot));
    }
    keel_snapshot_destroy(snapshot);
}

/* A free list that a file got wrong shows when its slots are used. */
static void use_world(keel_world *world)
{
    roll roll = call_roll(world);
    AUDIT(keel_despawn_many(world, roll.entities, roll.count / 2));
    free(roll.entities);
    AUDIT(keel_spawn_many(world, NULL, 8, KEEL_DEFAULT(Pace)) && keel_world_trim(world));
    audit_world(world);
}

static void load_world(fuzz_input file, ledger *ledger, keel_unknown_data unknown)
{
    keel_world *world = open_bare_world(ledger);
    keel_entity_set_name(world, keel_spawn(world, KEEL_DEFAULT(Deed), KEEL_DEFAULT(Pace)), "resident");
    uint64_t before = keel_world_hash(world);
    const keel_load_desc desc = {later_types, LENGTH(later_types), renames, LENGTH(renames), &migration, 1,
                                 unknown};
    if (keel_world_load_bytes(world, file.data, file.size, &desc)) {
        ledger->unbounded = true;
        audit_world(world);
        audit_world_copies(world);
        use_world(world);
    } else {
        AUDIT(ledger->errors && keel_world_hash(world) == before);
    }
    keel_world_destroy(world);
}

static void load_game(fuzz_input file, ledger *ledger, uint8_t options)
{
    keel_game *game = open_small_town(ledger, 0);
    uint64_t before = keel_game_hash(game);
    const keel_load_desc desc = {.unknown = options & DROP_UNKNOWN ? KEEL_UNKNOWN_DROP : KEEL_UNKNOWN_REFUSE};
    if ((options & DESTINATION_BITS) == INTO_GAME
            ? keel_game_load_bytes(game, file.data, file.size, &desc)
            : keel_world_load_bytes(keel_game_world(game), file.data, file.size, &desc))
        try_out(game, ledger);
    else
        AUDIT(ledger->errors && (ledger->refusals || keel_game_hash(game) == before));
    keel_game_destroy(game);
}

static void run(fuzz_input input)
{
    uint8_t options = take_byte(&input);
    blob framed = frame_blocks(SAVE_FILE, input);
    fuzz_input file = options & AS_IT_IS ? input : (fuzz_input){framed.data, framed.size};
    ledger ledger = {0};
    if ((options & DESTINATION_BITS) == INTO_SNAPSHOT)
        load_snapshot(file, &ledger);
    else if ((options & DESTINATION_BITS) == INTO_WORLD)
        load_world(file, &ledger, options & DROP_UNKNOWN ? KEEL_UNKNOWN_DROP : KEEL_UNKNOWN_KEEP);
    else
        load_game(file, &ledger, options);
    close_ledger(&ledger);
    free(framed.data);
}

static void sow_save(seed_sink *sink, void *context, const keel_bytes *save, uint8_t destination)
{
    blob blocks = unframe_blocks(SAVE_FILE, save);
    sow_with_options(sink, context, destination, blocks.data, blocks.size);
    sow_with_options(sink, context, destination | DROP_UNKNOWN, blocks.data, blocks.size);
    free(blocks.data);
}

static void sow(seed_sink *sink, void *context)
{
    ledger ledger = {0};
    keel_game *game = open_small_town(&ledger, 0);
    keel_bytes save = {0};
    for (uint32_t round = 0; round < 3; round++) {
        AUDIT(keel_game_save_bytes(game, &save));
        sow_save(sink, context, &save, INTO_GAME);
        sow_save(sink, context, &save, INTO_SNAPSHOT);
        AUDIT(keel_world_save_bytes(keel_game_world(game), &save));
        sow_save(sink, context, &save, INTO_WORLD);
        sow_save(sink, context, &save, INTO_GAMES_WORLD);

        AUDIT(play_town(game, 7) && keel_game_enable(game, "turn", round % 2));
        keel_entity youngest = keel_state(game, Census)->youngest;
        keel_cmd_set_field(keel_game_commands(game), youngest, Diary, title, KEEL_STRING("again"));
        keel_cmd_unlink(keel_game_commands(game), youngest, Follows);
        keel_game_send(game, KEEL_TYPE(Bell), NULL);
        keel_restart_mode(keel_game_modes(game), Light, NIGHT);
    }
    sow_with_options(sink, context, INTO_SNAPSHOT | AS_IT_IS, save.data, save.size);
    keel_bytes_destroy(&save);
    keel_game_destroy(game);

    save = read_whole_file(TESTS_FOLDER "/save/world-1.save");
    sow_save(sink, context, &save, INTO_SNAPSHOT);
    sow_save(sink, context, &save, INTO_WORLD);
    keel_bytes_destroy(&save);
}

const fuzz_target save_target = {"save", run, sow};
