/* The JSON reader, for a tool, a game, a bare world and a single value. A text is refused with a message and
 * no change, or is taken in; and what is then written loads again, and is written the same. */
#include "fuzz.h"

#include <keel/addons/json.h>

#include <string.h>

/* An input's first byte. */
enum {
    INTO_TOOL,
    INTO_GAME,
    INTO_WORLD,
    INTO_VALUE,
    DESTINATIONS
};

KEEL_LIST(Numbers, int16_t);
KEEL_STRUCT(Settings, (Diary, diary), (Health, health, array(2)), (Sight, sight), (Wind, wind),
            (Numbers, numbers), (keel_asset, song), (keel_byte, key, array(3)), (uint64_t, seed),
            (double, ratio), (vec3s, up));

static keel_game *open_text(const void *text, size_t size, ledger *ledger)
{
    return keel_json_create_game(
        &(keel_game_desc){.allocator = ledger_allocator(ledger), .on_error = ledger_handler(ledger)}, NULL,
        &(keel_json_load_desc){.text = text, .size = size});
}

static void load_tool(fuzz_input text, ledger *ledger)
{
    keel_game *game = open_text(text.data, text.size, ledger);
    AUDIT(game || ledger->errors);
    if (!game)
        return;
    audit_world(keel_game_world(game));
    audit_links(game);

    keel_bytes first = {0};
    keel_bytes second = {0};
    if (keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &first})) {
        ledger->unbounded = true;
        keel_game *again = open_text(first.data, first.size, ledger);
        AUDIT(again && keel_json_save_game(again, NULL, &(keel_json_save_desc){.bytes = &second}));
        AUDIT(same_bytes(&first, &second));
        keel_game_destroy(again);
    } else {
        AUDIT(ledger->refusals || ledger->latest == KEEL_ERROR_LIMIT);
    }
    keel_bytes_destroy(&first);
    keel_bytes_destroy(&second);
    keel_game_destroy(game);
}

static void load_game(fuzz_input text, ledger *ledger)
{
    keel_game *game = open_small_town(ledger, 0);
    uint64_t before = keel_game_hash(game);
    const keel_json_load_desc desc = {
        .text = (const char *)text.data, .size = text.size, .keep_prefabs = true};
    if (!keel_json_load_into_game(game, NULL, &desc))
        AUDIT(ledger->errors && (ledger->refusals || keel_game_hash(game) == before));
    else if (!ledger->refusals)
        try_out(game, ledger);
    keel_game_destroy(game);
}

static void load_world(fuzz_input text, ledger *ledger)
{
    keel_world *world = open_bare_world(ledger);
    uint64_t before = keel_world_hash(world);
    const keel_json_load_desc desc = {(const char *)text.data, text.size, town_components,
                                      .type_count = TOWN_COMPONENT_COUNT};
    if (keel_json_load_into_world(world, NULL, &desc)) {
        audit_world(world);
        audit_world_copies(world);
    } else {
        AUDIT(ledger->errors && (ledger->refusals || keel_world_hash(world) == before));
    }
    keel_world_destroy(world);
}

static void load_value(fuzz_input text, ledger *ledger)
{
    const keel_type *type = KEEL_TYPE(Settings);
    void *value = keel_json_load_value(type, NULL,
                                       &(keel_json_value_desc){.text = (const char *)text.data,
                                                               .size = text.size,
                                                               .allocator = ledger_allocator(ledger),
                                                               .on_error = ledger_handler(ledger)});
    AUDIT(ledger->errors == !value);
    if (!value)
        return;
    keel_bytes bytes = {0};
    AUDIT(keel_json_save_value(type, value, NULL, &(keel_json_value_desc){.bytes = &bytes}));
    void *again = keel_json_load_value(type, NULL, &(keel_json_value_desc){.text = (const char *)bytes.data});
    AUDIT(again && keel_hash_values(0, type, again, 1) == keel_hash_values(0, type, value, 1));
    keel_json_destroy_value(again);
    keel_json_destroy_value(value);
    keel_bytes_destroy(&bytes);
}

static void run(fuzz_input input)
{
    static void (*const loads[DESTINATIONS])(fuzz_input, ledger *) = {load_tool, load_game, load_world,
                                                                      load_value};
    uint8_t destination = take_byte(&input) % DESTINATIONS;
    ledger ledger = {0};
    /* A size of 0 would mean a text that ends in a zero. */
    if (input.size)
        loads[destination](input, &ledger);
    close_ledger(&ledger);
}

static const char *const short_texts[DESTINATIONS] = {
    [INTO_TOOL] = "{\"components\": {\"A\": {\"x\": \"float[2]\", \"to\": \"entity\", \"s\": \"asset\"}},\n"
                  " \"prefabs\": {\"p\": {\"A\": {\"to\": \"c\"}, \"children\": [{\"name\": \"c\"}]}},\n"
                  " \"entities\": [{\"prefab\": \"p\", \"id\": 1}, {\"A\": {\"to\": 1}}]}",
    [INTO_GAME] =
        "{\"states\": {\"Census\": {\"youngest\": \"a/wheel\"}}, /* two carts */ \"entities\": [\n"
        " {\"name\": \"a\", \"prefab\": \"cart\", \"children\": [{\"name\": \"wheel\", \"East\": true}]},\n"
        " {\"prefab\": \"cart\", \"Age\": null, \"Follows\": {\"target\": \"a\", \"order\": 1}}]}",
    [INTO_WORLD] =
        "{\"components\": {\"B\": {\"e\": {\"@enum\": {\"X\": 1}}, \"l\": [\"string\"]}}, \"entities\": [\n"
        " {\"name\": \"a\", \"Health\": {\"mood\": \"ANGRY\"}, \"off\": [\"Health\"], \"B\": {\"l\": "
        "[\"x\"]}},\n"
        " {\"Deed\": {\"saved\": \"07\"}, \"Diary\": {\"entries\": [{\"about\": \"a\"}]}}]}",
    [INTO_VALUE] = "{\"diary\": {\"title\": \"\\u00e5\", \"entries\": [{\"about\": \"12v3\"}]}, \"health\": "
                   "[{}, {\"mood\": -1}],\n"
                   " \"sight\": {\"label\": {\"hex\": \"e5ff\"}}, \"numbers\": [1, -2e3], \"key\": "
                   "\"00ff01\", \"seed\": 7,\n"
                   " \"song\": {\"type\": \"Song\", \"key\": \"a\"}, \"ratio\": \"nan:7ff8000000000001\", "
                   "\"up\": [0, 1.5, \"inf\"]}",
};

static void sow(seed_sink *sink, void *context)
{
    for (unsigned destination = 0; destination < DESTINATIONS; destination++)
        sow_with_options(sink, context, (uint8_t)destination, short_texts[destination],
                         strlen(short_texts[destination]));

    keel_bytes text = read_whole_file(TESTS_FOLDER "/json/version-1.json");
    sow_with_options(sink, context, INTO_TOOL, text.data, text.size);
    keel_bytes_destroy(&text);

    ledger ledger = {0};
    keel_game *game = open_small_town(&ledger, 0);
    AUDIT(play_town(game, 7) && keel_json_save_game(game, NULL, &(keel_json_save_desc){.bytes = &text}));
    sow_with_options(sink, context, INTO_TOOL, text.data, text.size);
    sow_with_options(sink, context, INTO_GAME, text.data, text.size);
    keel_bytes_destroy(&text);
    keel_game_destroy(game);
}

const fuzz_target scene_target = {"scene", run, sow};
