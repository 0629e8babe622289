/* What a player can do to any game from outside its rules: pause, rewind, save, load, mute and profile. */
#include "kit/host_private.h"

#include "kit/mixer.h"
#include "kit/notice.h"
#include "kit/profiler.h"
#include "kit/quicksave.h"
#include "kit/rewind.h"

enum {
    TICKS_AFTER_PRESS = 3, /* in which a waiting game can act on it, and change its mode */
};

/* In one frame, so that a hitch does not use up the whole history. */
static const int64_t LONGEST_REWIND_NS = 125 * KEEL_MILLISECOND;

/* The player is told if this fails, and plays on, so it is no failure of the run. */
static void save_or_load(host *host, void (*action)(keel_game *game, kit_save_slot slot))
{
    bool had_failed = host->failed;
    action(host->game, (kit_save_slot){host->desc.name, host->flags.save_file});
    host->failed = had_failed;
}

static bool is_played_by_hand(const host *host)
{
    return !host->replay && !host->flags.autoplay;
}

/* With --ticks nothing waits, since there may be nobody to press a key. */
static bool awaits_player(host *host)
{
    const kit_host_desc *desc = &host->desc;
    if (kit_devices_any_pressed(host->devices))
        host->ticks_awake = TICKS_AFTER_PRESS;
    if (!is_played_by_hand(host) || host->flags.ticks || host->ticks_awake > 0)
        return false;
    return (desc->is_waiting && desc->is_waiting(host->game)) ||
           (!desc->has_menus && desc->is_over(host->game));
}

/* A game's own pause screen is out of reach while it is not played by hand, so then the host pauses it. */
static void handle_pause(host *host)
{
    keel_game *game = host->game;
    kit_devices *devices = host->devices;
    if (host->desc.has_menus && is_played_by_hand(host))
        return;
    bool escape = kit_button_take(&devices->keys[KIT_KEY_ESCAPE]);
    bool tapped = keel_game_paused(game) && kit_button_take(&devices->left_button);
    if (kit_button_take(&devices->gamepad.buttons[KIT_PAD_START]) || escape || tapped)
        keel_game_set_paused(game, !keel_game_paused(game));
    if (kit_button_take(&devices->away) && is_played_by_hand(host) && !host->flags.ticks &&
        !host->desc.is_over(game))
        keel_game_set_paused(game, true);
    if (host->desc.has_menus && keel_game_paused(game))
        kit_notify(game, 0, "Paused");
}

static void handle_keys(host *host)
{
    kit_button *keys = host->devices->keys;
    if (kit_button_take(&keys[KIT_KEY_F3]))
        kit_profiler_toggle(host->game);
    if (kit_button_take(&keys[KIT_KEY_M])) {
        kit_mixer *mixer = keel_service(host->game, kit_mixer);
        kit_mixer_set_muted(mixer, !kit_mixer_muted(mixer));
        kit_notify(host->game, KEEL_SECOND, "Sound %s", kit_mixer_muted(mixer) ? "off" : "on");
    }
    if (kit_button_take(&keys[KIT_KEY_F5]) && !host->replay)
        save_or_load(host, kit_quicksave);
    if (kit_button_take(&keys[KIT_KEY_F9]) && !host->replay)
        save_or_load(host, kit_quickload);
}

bool kit_host_obey_keys(host *host, int64_t elapsed_ns)
{
    keel_game *game = host->game;
    kit_devices *devices = host->devices;
    handle_pause(host);
    handle_keys(host);
    kit_profiler_update(game, elapsed_ns);

    bool rewinding = !host->replay &&
                     (devices->keys[KIT_KEY_BACKSPACE].held || devices->gamepad.buttons[KIT_PAD_BACK].held);
    if (rewinding && !kit_rewind(game, elapsed_ns < LONGEST_REWIND_NS ? elapsed_ns : LONGEST_REWIND_NS))
        return false;

    bool stands_still = rewinding || keel_game_paused(game) || awaits_player(host);
    if (stands_still)
        kit_devices_settle(devices);
    keel_game_set_time_scale(game, stands_still ? 0 : 1);
    return true;
}
