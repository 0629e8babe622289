/* Handles, counts, the frame's end, and what each side may do. */
#include "sheet.h"

TestSuite(reference, .fini = tear_down);

Test(reference, a_handle_follows_from_the_types_name_and_the_key)
{
    cr_assert_eq(keel_asset_of(Sheet, "ship"), UINT64_C(0x9cf2bfdcc24c8c09));
    cr_assert_eq(keel_asset_of(Sheet, "12345678"), UINT64_C(0xad35aeab1161f805));
    cr_assert_eq(keel_asset_of(Sheet, "sprites/große.png"), UINT64_C(0xde846a2fe27bdfda));
    cr_assert_neq(keel_asset_of(Texture, "ship"), keel_asset_of(Sheet, "ship"));
    cr_assert_neq(keel_asset_handle(&(keel_type){.name = "Shee"}, "tship"), keel_asset_of(Sheet, "ship"));
    cr_assert_eq(keel_asset_of(Sheet, NULL), 0);
}

Test(reference, two_keys_with_one_handle_are_refused_by_name)
{
    start_sheets();
    keel_asset twin = keel_acquire(view, Sheet, TWIN);
    cr_assert_eq(keel_acquire(simulation, Sheet, OTHER_TWIN), 0);
    assert_error(&errors, KEEL_ERROR_DUPLICATE, TWIN, OTHER_TWIN, "same handle");
    cr_assert_eq(keel_asset_references(simulation, twin), 0);
    cr_assert(keel_asset_release(view, twin));
}

Test(reference, both_sides_share_one_load_which_lasts_until_the_frame_after_the_last_release)
{
    start_sheets();
    char key[] = "ship";
    keel_asset ship = keel_acquire(simulation, Sheet, key);
    key[0] = 0;
    cr_assert(ship == keel_asset_of(Sheet, "ship") && keel_acquire(view, Sheet, "ship") == ship);
    cr_assert(keel_asset_retain(simulation, ship));
    cr_assert(keel_asset_references(simulation, ship) == 2 && keel_asset_references(view, ship) == 1);
    cr_assert_str_eq(keel_asset_key(simulation, ship), "ship");
    cr_assert_eq((uintptr_t)keel_asset_data(view, Sheet, ship) % 256, 0);

    for (int count = 0; count < 2; count++)
        cr_assert(keel_asset_release(simulation, ship));
    end_frame();
    cr_assert(keel_asset_release(view, ship));
    cr_assert_eq(number_of(view, ship), 4);
    assert_trace("+ship");
    end_frame();
    assert_trace("-ship");
    cr_assert(keel_asset_status_of(view, ship) == KEEL_ASSET_ABSENT && number_of(view, ship) == -1);
}

Test(reference, acquiring_again_before_the_frames_end_cancels_a_release)
{
    start_sheets();
    keel_assets *sides[] = {simulation, view};
    for (size_t side = 0; side < 2; side++) {
        keel_asset ship = keel_acquire(sides[side], Sheet, "ship");
        keel_asset_release(sides[side], ship);
        run_ticks(3);
        keel_acquire(sides[side], Sheet, "ship");
        end_frame();
        assert_trace("+ship");
        keel_asset_release(sides[side], ship);
        end_frame();
        assert_trace("-ship");
    }
}

Test(reference, without_render_a_frame_ends_after_so_many_new_ticks)
{
    start_sheets();
    keel_snapshot *beginning = keel_snapshot_create(NULL);
    cr_assert(keel_game_capture(game, beginning));
    for (int round = 0; round < 2; round++) {
        keel_asset_release(view, keel_acquire(view, Sheet, "ship"));
        run_ticks(KEEL_MAX_ASSET_FRAME_TICKS - round);
        uint64_t tick = keel_game_tick(game);
        cr_assert(keel_game_restore(game, beginning));
        run_ticks(tick);
        assert_trace("+ship");
        run_ticks(1);
        assert_trace("-ship");
    }
    keel_snapshot_destroy(beginning);
}

Test(reference, a_side_cannot_release_what_only_the_other_holds)
{
    start_sheets();
    keel_asset ship = keel_acquire(view, Sheet, "ship");
    keel_asset map = keel_acquire(simulation, Sheet, "map");
    cr_assert_not(keel_asset_release(simulation, ship));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "Sheet \"ship\"", "simulation holds no", "other side");
    cr_assert_not(keel_asset_retain(simulation, ship));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "retain Sheet \"ship\"");
    cr_assert_not(keel_asset_release(view, map));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "Sheet \"map\"", "view holds no");
    cr_assert_not(keel_asset_release(view, 0xabc));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "0000000000000abc");
    cr_assert(keel_asset_retain(view, 0) && keel_asset_release(simulation, 0));
    cr_assert(keel_asset_release(view, ship) && keel_asset_release(simulation, map));
}

Test(reference, the_simulation_sees_nothing_of_the_view_or_of_loading)
{
    start_sheets();
    keel_asset ship = keel_acquire(view, Sheet, "ship");
    keel_asset map = keel_acquire(simulation, Sheet, "map");
    keel_asset_release(simulation, map);
    cr_assert(number_of(simulation, ship) == -1 && number_of(simulation, map) == -1);
    cr_assert(!keel_asset_key(simulation, ship) && number_of(view, map) == 3);

    cr_assert_eq(keel_asset_status_of(simulation, ship), KEEL_ASSET_ABSENT);
    assert_error(&errors, KEEL_ERROR_ACCESS, "status", "must not depend on loading");
    cr_assert_eq(keel_asset_version(simulation, ship), 0);
    assert_error(&errors, KEEL_ERROR_ACCESS, "version");
    cr_assert_eq(keel_assets_loading(simulation), 0);
    assert_error(&errors, KEEL_ERROR_ACCESS, "loading");
    keel_asset_release(view, ship);
}

KEEL_SYSTEM(swap_map, (assets, assets))
{
    keel_asset map = keel_asset_of(Sheet, "map");
    keel_asset_release(assets, map);
    note("map:%d", number_of(assets, map));
    note("ship:%d", number_of(assets, keel_acquire(assets, Sheet, "ship")));
    keel_asset_release(assets, keel_acquire(assets, Sheet, "passing"));
}

Test(reference, an_ordinary_systems_changes_show_from_the_next_tick_whatever_the_view_holds)
{
    for (int shown = 0; shown < 2; shown++) {
        build_sheets(4);
        keel_add_system(builder, KEEL_UPDATE, swap_map);
        open_sheets();
        keel_acquire(simulation, Sheet, "map");
        if (shown)
            keel_acquire(view, Sheet, "ship");
        run_ticks(1);
        assert_trace(shown ? "+map +ship map:3 ship:-1" : "+map map:3 ship:-1 +ship");
        assert_error(&errors, KEEL_ERROR_LIFECYCLE, "swap_map", "Sheet \"ship\"", "next tick");
        cr_assert_eq(number_of(simulation, keel_asset_of(Sheet, "ship")), 4);
        cr_assert_eq(number_of(simulation, keel_asset_of(Sheet, "map")), -1);
        abandon();
    }
}

KEEL_SYSTEM(read_at_once, (game, own), (assets, assets))
{
    note("%d", number_of(assets, keel_acquire(assets, Sheet, "level")));
    note("%d", !keel_game_view_assets(own));
}

Test(reference, an_exclusive_system_reads_at_once_but_cannot_have_the_view)
{
    build_sheets(4);
    keel_add_system(builder, KEEL_STARTUP, read_at_once);
    open_sheets();
    assert_trace("+level 5 1");
    assert_error(&errors, KEEL_ERROR_ACCESS, "only the host");
    abandon();
}

KEEL_SYSTEM(only_read, (assets_read, assets))
{
}

Test(reference, render_cannot_have_the_simulations_side)
{
    build_sheets(1);
    keel_add_system(builder, KEEL_RENDER, swap_map);
    keel_add_system(builder, KEEL_RENDER, only_read);
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_ACCESS, "swap_map", "RENDER uses `view_assets`");
    assert_error_among(&errors, KEEL_ERROR_ACCESS, "only_read", "RENDER uses `view_assets`");
    error_log_clear(&errors);
}

KEEL_SYSTEM(flash, (view_assets, assets))
{
    keel_asset sheet = keel_acquire(assets, Sheet, "flash");
    if (sheet && keel_asset_release(assets, sheet))
        note("%d", number_of(assets, sheet));
}

Test(reference, a_systems_view_side_works_only_in_render)
{
    build_sheets(1);
    keel_add_system(builder, KEEL_UPDATE, flash, .name = "ticking");
    finish_fails();
    assert_error(&errors, KEEL_ERROR_ACCESS, "ticking", "for RENDER and services");

    build_sheets(1);
    keel_add_system(builder, KEEL_RENDER, flash);
    open_sheets();
    end_frame();
    assert_trace("+flash 5 -flash");
}

KEEL_SYSTEM(use_kept, (call, call))
{
    note("%d", keel_acquire(*(keel_assets **)keel_call_context(call), Sheet, "ship") != 0);
}

Test(reference, the_hosts_pointers_are_refused_out_of_turn)
{
    build_sheets(1);
    keel_add_system(builder, KEEL_UPDATE, use_kept, .name = "view in tick", .context = &view);
    keel_add_system(builder, KEEL_UPDATE, use_kept, .name = "host in tick", .context = &simulation);
    keel_add_system(builder, KEEL_RENDER, use_kept, .name = "host in frame", .context = &simulation);
    open_sheets();
    run_ticks(1);
    end_frame();
    assert_trace("0 0 0");
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "view in tick", "do it in RENDER");
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "host in tick", "while systems are running");
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "host in frame", "must not change the simulation");
    error_log_clear(&errors);
}

Test(reference, bad_keys_and_wrong_types_are_refused)
{
    start_sheets();
    cr_assert_eq(keel_acquire(view, Sheet, ""), 0);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "not empty");
    cr_assert_eq(keel_asset_acquire(simulation, NULL, "ship"), 0);
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "well-formed type");
    keel_asset ship = keel_acquire(view, Sheet, "ship");
    cr_assert_null(keel_asset_data(view, Texture, ship));
    assert_error(&errors, KEEL_ERROR_TYPE, "Sheet \"ship\" as Texture");
    cr_assert_null(keel_asset_data_of(view, &(keel_type){.name = "Sheet", .alignment = 1}, ship));
    assert_error(&errors, KEEL_ERROR_TYPE, "declared in two ways");
    keel_asset_release(view, ship);
}

Test(reference, a_missing_module_is_named)
{
    build_on(1, NULL);
    start();
    cr_assert_null(keel_game_view_assets(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_view_asset_module");
    cr_assert_null(keel_game_assets(game));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "keel_asset_module");
}

Test(reference, leaks_are_reported_by_key_and_unloaded_all_the_same)
{
    start_sheets();
    keel_asset_retain(simulation, keel_acquire(simulation, Sheet, "map>tiles"));
    keel_acquire(view, Sheet, "font");
    keel_asset_release(view, keel_acquire(view, Sheet, "gone"));
    cr_assert(keel_game_stop(game));
    cr_assert_eq(keel_acquire(view, Sheet, "after"), 0);
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "has shut down");

    keel_game_destroy(game);
    game = NULL;
    cr_assert_eq(errors.count, 2);
    assert_error_among(&errors, KEEL_ERROR_LIFECYCLE, "Sheet \"map>tiles\" has leaked",
                       "holds 2 and the view 0");
    assert_error_among(&errors, KEEL_ERROR_LIFECYCLE, "Sheet \"font\" has leaked", "holds 0 and the view 1");
    error_log_clear(&errors);
}
