#include "fixture.h"

#include <unistd.h>

error_log errors;
char path[64];

KEEL_QUERY(Shots, (write, Shot, shot));

KEEL_SYSTEM(fire, (read, Pad, pad), (write, Tally, tally), (commands, commands), (random, "range", random),
            (time, time), (resource, game_options, options))
{
    tally->total += pad->push + (int)pad->aims[0].x + (int)pad->aims[1].y + pad->word[0];
    tally->total += time->tick == options->faulty_tick;
    if (pad->fire)
        keel_cmd_spawn(commands, KEEL_VALUE(Shot, (int32_t)keel_random_between(random, 2, 9)));
}

KEEL_SYSTEM(fly, (batch, Shots, batch), (commands, commands))
{
    KEEL_ROWS(i, batch)
        if (--batch.shot.range[i] == 0)
            keel_cmd_despawn(commands, batch.entities[i]);
}

void make_scratch_file(void)
{
    snprintf(path, sizeof path, "/tmp/keel-replay-XXXXXX");
    close(mkstemp(path));
}

void remove_scratch_file(void)
{
    remove(path);
}

keel_game *start_game(game_options options)
{
    keel_builder *builder = keel_builder_create(&(keel_game_desc){
        .threads = options.threads, .allocator = options.allocator, .on_error = error_log_handler(&errors)});
    keel_add_module(builder, keel_core_module);
    if (options.extra)
        keel_builder_add_module(builder, options.extra);
    keel_add_module(builder, keel_replay_module);
    keel_builder_add_resource(builder, KEEL_TYPE(game_options), &options);
    keel_add_resource(builder, keel_random_config, options.seed);
    keel_add_input(builder, Pad);
    keel_add_state(builder, Tally);
    keel_add_system(builder, KEEL_UPDATE, fire);
    keel_add_system(builder, KEEL_UPDATE, fly);
    keel_game *game = keel_builder_finish(builder);
    cr_assert(keel_game_start(game));
    return game;
}

Pad scripted(uint64_t tick, int script)
{
    int beat = (int)tick * 7 + script * 13;
    return (Pad){(int8_t)(beat % 21 - 10),
                 beat % 3 != 0,
                 {{(float)beat / 4, 0}, {0, -beat / 8.0}},
                 9,
                 {(char)('a' + beat % 26)}};
}

void play(keel_game *game, int ticks, int script)
{
    while (ticks-- > 0) {
        Pad pad = scripted(keel_game_tick(game) + 1, script);
        cr_assert(keel_set_input_from(game, Pad, &pad));
        cr_assert(keel_game_update(game));
    }
}

uint64_t record(int ticks, keel_recording_desc desc)
{
    keel_game *game = start_game((game_options){.seed = 5});
    cr_assert(keel_recording_start(game, path, &desc));
    play(game, ticks, 0);
    uint64_t hash = keel_game_hash(game);
    keel_game_destroy(game);
    assert_no_error(&errors);
    return hash;
}

keel_replay *open_replay(void)
{
    return keel_replay_load(path, &(keel_replay_desc){.on_error = error_log_handler(&errors)});
}

void play_back(keel_replay *replay, keel_game *game)
{
    if (keel_replay_seek(replay, game, keel_replay_describe(replay).first_tick, NULL))
        while (keel_replay_feed(replay, game))
            cr_assert(keel_game_update(game));
}

void assert_plays_to(uint64_t tick, uint64_t hash)
{
    keel_replay *replay = open_replay();
    keel_game *game = start_game((game_options){.seed = 99, .threads = 3});
    play_back(replay, game);
    assert_no_error(&errors);
    cr_assert_eq(keel_replay_playback(replay), KEEL_PLAYBACK_ENDED);
    cr_assert_eq(keel_game_tick(game), tick);
    cr_assert_eq(keel_game_hash(game), hash);
    keel_game_destroy(game);
    keel_replay_destroy(replay);
}

unsigned char *read_scratch(size_t *size)
{
    enum {
        CAPACITY = 1 << 20
    };
    unsigned char *bytes = malloc(CAPACITY);
    FILE *file = fopen(path, "rb");
    cr_assert(bytes && file);
    *size = fread(bytes, 1, CAPACITY, file);
    fclose(file);
    cr_assert_lt(*size, CAPACITY);
    return bytes;
}

void write_scratch(const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    cr_assert(file);
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
    fclose(file);
}
