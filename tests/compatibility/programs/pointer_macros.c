/* The macros that take a value by pointer, and scalar values, in what C11 and C++17 have in common. Prints:
 *   gravity 9, score 7, stick 2, volume 3
 *   heard 15, healed 20, corrected 1, scale 1
 *   lit 1, mood 1
 */
#include <keel/game.h>
#include <keel/modules/history.h>
#include <stdio.h>

typedef struct {
    int gravity;
} Config;

typedef struct {
    int volume;
} Mixer;

KEEL_RESOURCE(Config, named("demo.Config"));
KEEL_SERVICE(Mixer, named("demo.Mixer"));
KEEL_STATE(Score, (int, points), (int, healed));
KEEL_STATE(Stick, (int, x));
KEEL_EVENT(Hit, (int, damage));
KEEL_COMMAND(Heal, (int, points));
KEEL_ENUM(Mood, CALM, ANGRY);

KEEL_SYSTEM(strike, (event_writer, Hit, hits), (commands, commands))
{
    const Hit hit = {1};
    const Heal potion = {20};
    keel_send_from(hits, Hit, &hit);
    keel_cmd_custom_from(commands, Heal, &potion);
}

static void heal(keel_game *game, const void *payload)
{
    keel_edit_state(game, Score)->healed += ((const Heal *)payload)->points;
}

static void hear(keel_game *game, const void *event, void *total)
{
    (void)game;
    *(int *)total += ((const Hit *)event)->damage;
}

static void print_scalars(keel_value lit, keel_value mood)
{
    printf("lit %d, mood %d\n", *(const bool *)lit.data, (int)*(const Mood *)mood.data);
}

int main(void)
{
    const Config config = {9};
    const Score score = {7, 0};
    const Stick stick = {2};
    Mixer mixer = {3};
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_core_module);
    keel_add_module(builder, keel_history_module);
    keel_add_resource(builder, keel_history_config, 0, 0, true);
    keel_add_resource_from(builder, Config, &config);
    keel_add_state_from(builder, Score, &score);
    keel_add_input_from(builder, Stick, &stick);
    keel_add_service(builder, Mixer, &mixer);
    keel_add_command(builder, Heal, heal);
    keel_add_system(builder, KEEL_UPDATE, strike);
    keel_game *game = keel_builder_finish(builder);
    if (!game || !keel_game_start(game))
        return 1;

    int heard = 0;
    const Hit two = {2}, four = {4};
    keel_subscribe(game, Hit, hear, &heard);
    keel_emit_from(game, Hit, &two);
    keel_send_event_from(game, Hit, &four);
    keel_send_event(game, Hit, 8);
    keel_game_update(game);

    printf("gravity %d, score %d, stick %d, volume %d\n", keel_resource(game, Config)->gravity,
           keel_state(game, Score)->points, keel_state(game, Stick)->x, keel_service(game, Mixer)->volume);
    printf("heard %d, healed %d, corrected %d, scale %g\n", heard, keel_state(game, Score)->healed,
           keel_correct_input(game, 1, Stick, 5), keel_game_time_scale(game));
    print_scalars(KEEL_VALUE(bool, true), KEEL_VALUE(Mood, ANGRY));
    return !keel_game_destroy(game);
}
