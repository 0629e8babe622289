/* Loaders: failure, late and replaced data, requirements, and services. */
#include "sheet.h"

#include <pthread.h>

TestSuite(loader, .fini = tear_down);

Test(loader, a_failed_load_is_reported_once_by_key_and_keeps_its_handle)
{
    start_sheets();
    keel_asset bad = keel_acquire(simulation, Sheet, "bad>part");
    assert_error(&errors, KEEL_ERROR_FILE, "cannot load Sheet \"bad>part\": no file 7");
    cr_assert(keel_acquire(view, Sheet, "bad>part") == bad && number_of(simulation, bad) == -1);
    cr_assert_eq(keel_asset_status_of(view, bad), KEEL_ASSET_FAILED);
    end_frame();
    assert_trace("+bad>part +part -part");

    cr_assert(keel_deliver(view, Sheet, bad, new_sheet(9)));
    cr_assert_eq(number_of(view, bad), 9);
    abandon();
}

static keel_asset_status answer_only(keel_asset_request *request)
{
    return *(const keel_asset_status *)request->context;
}

Test(loader, one_that_gives_no_data_or_no_reason_is_reported)
{
    keel_asset_status answer = KEEL_ASSET_READY;
    build_sheets(1);
    keel_add_loader(builder, Texture, answer_only, .context = &answer);
    open_sheets();
    keel_acquire(view, Texture, "empty");
    assert_error(&errors, KEEL_ERROR_CALLBACK, "Texture \"empty\"", "set no data");
    answer = KEEL_ASSET_FAILED;
    keel_acquire(view, Texture, "mute");
    assert_error(&errors, KEEL_ERROR_CALLBACK, "Texture \"mute\"", "loader failed");
    abandon();
}

Test(loader, only_the_simulation_may_hold_a_type_that_has_none)
{
    start_sheets();
    keel_asset ship = keel_acquire(simulation, Texture, "ship");
    assert_no_error(&errors);
    cr_assert_null(keel_asset_data(view, Texture, ship));
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "read Texture \"ship\"", "keel_add_loader");
    cr_assert_eq(keel_acquire(view, Texture, "ship"), 0);
    assert_error(&errors, KEEL_ERROR_NOT_FOUND, "acquire Texture \"ship\"", "keel_add_loader");
    cr_assert(keel_asset_release(simulation, ship));
}

static void *decode(void *result)
{
    *(Sheet **)result = new_sheet(42);
    return NULL;
}

Test(loader, late_data_from_a_thread_changes_no_hash_and_cannot_be_read_early)
{
    start_sheets();
    keel_asset late = keel_acquire(simulation, Sheet, "late");
    uint64_t hash = keel_game_hash(game);
    Sheet *result = NULL;
    pthread_t thread;
    cr_assert_eq(pthread_create(&thread, NULL, decode, (void *)&result), 0);
    cr_assert(keel_asset_status_of(view, late) == KEEL_ASSET_LOADING && keel_assets_loading(view) == 1);
    cr_assert(number_of(view, late) == -1 && keel_asset_version(view, late) == 0);
    assert_no_error(&errors);
    cr_assert_eq(number_of(simulation, late), -1);
    assert_error(&errors, KEEL_ERROR_LIFECYCLE, "Sheet \"late\"", "depends on timing");

    pthread_join(thread, NULL);
    cr_assert(keel_deliver(view, Sheet, late, result));
    cr_assert(number_of(simulation, late) == 42 && keel_assets_loading(view) == 0);
    cr_assert_eq(keel_game_hash(game), hash);
    keel_asset_release(simulation, late);
}

Test(loader, data_that_is_refused_stays_the_callers)
{
    start_sheets();
    Sheet sheet = {1};
    keel_asset late = keel_acquire(view, Sheet, "late");
    cr_assert_not(keel_deliver(simulation, Sheet, late, &sheet));
    assert_error(&errors, KEEL_ERROR_ACCESS, "deliver");
    cr_assert_not(keel_asset_deliver(view, KEEL_TYPE(Texture), late, &sheet));
    assert_error(&errors, KEEL_ERROR_TYPE, "as Texture");
    cr_assert_not(keel_asset_deliver(view, KEEL_TYPE(Sheet), late, NULL));
    assert_error(&errors, KEEL_ERROR_ARGUMENT, "NULL");

    keel_asset_release(view, late);
    cr_assert_eq(keel_assets_loading(view), 0);
    end_frame();
    cr_assert_not(keel_deliver(view, Sheet, late, &sheet));
    keel_asset_fail(view, late, KEEL_ERROR_FILE, "nobody cares");
    assert_trace("+late");
}

Test(loader, replaced_data_lasts_the_frame_and_versions_never_repeat)
{
    start_sheets();
    keel_asset ship = keel_acquire(view, Sheet, "ship");
    Sheet *first = (Sheet *)keel_asset_data(view, Sheet, ship);
    Sheet *second = new_sheet(2);
    Sheet *deliveries[] = {second, second, first, second};
    uint64_t version = keel_asset_version(view, ship);
    for (size_t index = 0; index < 4; index++) {
        cr_assert(keel_deliver(view, Sheet, ship, deliveries[index]));
        cr_assert_eq(keel_asset_data(view, Sheet, ship), deliveries[index]);
        cr_assert_gt(keel_asset_version(view, ship), version);
        version = keel_asset_version(view, ship);
    }
    cr_assert_eq(first->number, 4);
    end_frame();
    assert_trace("+ship -ship");

    keel_asset_fail(view, ship, KEEL_ERROR_FORMAT, "half written");
    assert_error(&errors, KEEL_ERROR_FORMAT, "Sheet \"ship\": half written");
    cr_assert(number_of(view, ship) == 2 && keel_asset_version(view, ship) == version);
    keel_asset_release(view, ship);
    end_frame();
    cr_assert_gt(keel_asset_version(view, keel_acquire(view, Sheet, "ship")), version);
    keel_asset_release(view, ship);
}

Test(loader, a_replacement_without_memory_changes_nothing)
{
    start_sheets();
    keel_asset ship = keel_acquire(view, Sheet, "ship");
    Sheet sheet = {1};
    test_heap_fail_at(&heap, 1);
    cr_assert_not(keel_deliver(view, Sheet, ship, &sheet));
    assert_error(&errors, KEEL_ERROR_MEMORY, "replacing Sheet \"ship\"");
    cr_assert_eq(number_of(view, ship), 4);
    keel_asset_release(view, ship);
}

Test(loader, requirements_are_shared_readable_through_their_owner_and_unloaded_after_it)
{
    start_sheets();
    keel_asset first = keel_acquire(simulation, Sheet, "a>b>c");
    keel_asset second = keel_acquire(view, Sheet, "x>c");
    keel_asset last = keel_asset_of(Sheet, "c");
    assert_trace("+a>b>c +b>c +c +x>c");
    cr_assert(number_of(simulation, last) == 1 && keel_asset_references(simulation, last) == 0);

    keel_asset_release(simulation, first);
    cr_assert_eq(number_of(simulation, last), -1);
    end_frame();
    assert_trace("-a>b>c -b>c");
    cr_assert(keel_game_stop(game) && keel_asset_release(view, second));
    assert_trace("-x>c -c");
}

Test(loader, a_chain_of_late_requirements_may_be_long_but_not_a_cycle)
{
    start_sheets();
    keel_asset root = keel_acquire(simulation, Sheet, "late");
    keel_asset last = root;
    char key[32];
    for (int index = 0; index < 20000; index++) {
        snprintf(key, sizeof key, "late %d", index);
        last = keel_require(view, last, Sheet, key);
    }
    cr_assert_str_eq(keel_asset_key(simulation, last), key);
    cr_assert_eq(keel_require(view, last, Sheet, "late"), 0);
    assert_error(&errors, KEEL_ERROR_CYCLE, key, "Sheet \"late\"");
    cr_assert_eq(keel_require(view, root, Sheet, "late"), 0);
    assert_error(&errors, KEEL_ERROR_CYCLE, "require itself");

    keel_asset_release(simulation, root);
    cr_assert_null(keel_asset_key(simulation, last));
    end_frame();
    cr_assert_eq(keel_asset_status_of(view, last), KEEL_ASSET_ABSENT);
}

Test(loader, nesting_has_a_limit)
{
    start_sheets();
    char key[KEEL_MAX_ASSET_DEPTH + 2] = "";
    memset(key, '>', KEEL_MAX_ASSET_DEPTH);
    key[KEEL_MAX_ASSET_DEPTH] = 'x';
    keel_asset_release(view, keel_acquire(view, Sheet, key));
    assert_error_among(&errors, KEEL_ERROR_LIMIT, "Sheet \"x\"", "32 loaders");
    error_log_clear(&errors);
    end_frame();
    keel_acquire(view, Sheet, key + 1);
    cr_assert_eq(number_of(view, keel_asset_of(Sheet, "x")), 1);
    abandon();
}

static keel_asset_status meddle(keel_asset_request *request)
{
    note("%d", keel_acquire(simulation, Sheet, "ship") != 0);
    note("%d", keel_game_update(game));
    note("%d", keel_asset_deliver(request->assets, KEEL_TYPE(Texture), request->asset, &heap));
    request->data = &heap;
    return KEEL_ASSET_READY;
}

static void meddle_again(const keel_asset_request *request)
{
    note("%d", keel_asset_retain(request->assets, request->asset));
}

Test(loader, it_cannot_change_the_simulation_or_revive_what_it_unloads)
{
    build_sheets(1);
    keel_add_loader(builder, Texture, meddle, meddle_again);
    open_sheets();
    keel_asset_release(view, keel_acquire(view, Texture, "odd"));
    end_frame();
    assert_trace("0 0 0 0");
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "from inside a loader; use keel_require");
    assert_error_among(&errors, KEEL_ERROR_LIFECYCLE, "cannot update the game");
    assert_error_among(&errors, KEEL_ERROR_LIFECYCLE, "deliver Texture \"odd\" from inside its loader");
    assert_error_among(&errors, KEEL_ERROR_LOCKED, "`unload`");
    error_log_clear(&errors);
}

typedef struct Backend {
    bool running;
} Backend;
KEEL_SERVICE(Backend);

static bool start_backend(void *backend)
{
    ((Backend *)backend)->running = true;
    return true;
}

static void stop_backend(void *backend)
{
    ((Backend *)backend)->running = false;
}

static keel_asset_status upload(keel_asset_request *request)
{
    note("upload:%d", ((Backend *)request->service)->running);
    request->data = request->service;
    return KEEL_ASSET_READY;
}

static void discard(const keel_asset_request *request)
{
    note("discard:%d", ((Backend *)request->service)->running);
}

typedef struct Painter {
    keel_assets *assets;
    keel_asset font;
} Painter;
KEEL_SERVICE(Painter);

KEEL_SERVICE_INIT(painter_init, Painter, painter, (view_assets, assets))
{
    painter->assets = assets;
    painter->font = keel_acquire(assets, Texture, "font");
    return painter->font;
}

static void dispose_painter(void *service)
{
    Painter *painter = service;
    keel_asset_release(painter->assets, painter->font);
}

KEEL_SYSTEM(paint, (service_write, Painter, painter))
{
    note("paint:%d", keel_asset_data(painter->assets, Texture, painter->font) != NULL);
}

Test(loader, its_service_runs_throughout_in_any_order_and_a_view_changes_no_hash)
{
    build_on(1, NULL);
    start();
    run_ticks(1);
    uint64_t headless = keel_game_hash(game);
    for (int place = 0; place < 2; place++) {
        build_on(1, place ? &keel_view_asset_module : NULL);
        keel_add_service(builder, Backend, .size = sizeof(Backend), .start = start_backend,
                         .stop = stop_backend);
        keel_add_service(builder, Painter, .size = sizeof(Painter), .init = KEEL_FUNCTION(painter_init),
                         .dispose = dispose_painter);
        keel_add_loader(builder, Texture, upload, discard, .service = KEEL_TYPE(Backend));
        keel_add_system(builder, KEEL_RENDER, paint);
        start();
        run_ticks(1);
        end_frame();
        cr_assert_eq(keel_game_hash(game), headless);
        tear_down();
        assert_trace("upload:1 paint:1 discard:1");
    }
}

Test(loader, finish_names_each_faulty_one)
{
    build_sheets(1);
    keel_add_loader(builder, Sheet, load_sheet);
    keel_add_loader(builder, Texture, upload, .service = KEEL_TYPE(Backend));
    keel_add_loader(builder, Health, .unload = discard);
    finish_fails();
    assert_error_among(&errors, KEEL_ERROR_DUPLICATE, "Sheet has two loaders");
    assert_error_among(&errors, KEEL_ERROR_NOT_FOUND, "loader of Texture", "service Backend");
    assert_error_among(&errors, KEEL_ERROR_ARGUMENT, "loader of Health", "`load`");
    cr_assert_eq(errors.count, 3);
    error_log_clear(&errors);
}
