#include "sheet.h"

#include <pthread.h>

keel_assets *simulation;
keel_assets *view;

static pthread_t game_thread;

Sheet *new_sheet(int32_t number)
{
    Sheet *sheet = test_heap_allocate(sizeof *sheet, _Alignof(Sheet), &heap);
    if (sheet)
        sheet->number = number;
    return sheet;
}

static void note_call(char sign, const char *key)
{
    bool alone = pthread_equal(pthread_self(), game_thread) && keel_game_turn(game) != KEEL_TURN_SYSTEMS;
    if (!alone)
        error_log_record(&(keel_error){KEEL_ERROR_THREAD, "a loader ran beside the systems"}, &errors);
    note("%c%s", sign, key);
}

keel_asset_status load_sheet(keel_asset_request *request)
{
    const char *key = request->key;
    const char *rest = strchr(key, '>');
    note_call('+', key);
    if (rest && !keel_require(request->assets, request->asset, Sheet, rest + 1))
        return KEEL_ASSET_FAILED;
    if (strncmp(key, "late", 4) == 0)
        return KEEL_ASSET_LOADING;
    if (strncmp(key, "bad", 3) == 0)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_FILE, "no file %d", 7);
    request->data = new_sheet((int32_t)strlen(key));
    if (!request->data)
        return keel_asset_fail(request->assets, request->asset, KEEL_ERROR_MEMORY, "out of memory");
    return KEEL_ASSET_READY;
}

void unload_sheet(const keel_asset_request *request)
{
    note_call('-', request->key);
    keel_allocator_release(request->allocator, request->data, sizeof(Sheet), _Alignof(Sheet));
}

void build_sheets(uint32_t threads)
{
    game_thread = pthread_self();
    build_on(threads, &keel_asset_module);
    keel_add_loader(builder, Sheet, load_sheet, unload_sheet);
    take_trace();
}

void open_sheets(void)
{
    start();
    simulation = keel_game_assets(game);
    view = keel_game_view_assets(game);
}

void start_sheets(void)
{
    build_sheets(1);
    open_sheets();
}

void end_frame(void)
{
    cr_assert(keel_game_render(game));
}

int32_t number_of(const keel_assets *assets, keel_asset sheet)
{
    const Sheet *data = keel_asset_data(assets, Sheet, sheet);
    return data ? data->number : -1;
}

void abandon(void)
{
    assert_no_error(&errors);
    keel_game_destroy(game);
    game = NULL;
    for (size_t index = 0; index < errors.count && index < ERROR_LOG_CAPACITY; index++)
        cr_assert(strstr(errors.items[index].message, "has leaked"), "%s", errors.items[index].message);
    error_log_clear(&errors);
    tear_down();
}
