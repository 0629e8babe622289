/* The inspector add-on: it has an address while the game runs, and on the local machine alone. Prints:
 *   before the start 0, on the loopback 1, after the stop 0
 */
#include <keel/addons/inspector.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    keel_builder *builder = keel_builder_create(NULL);
    keel_add_module(builder, keel_inspector_module);
    keel_add_resource(builder, keel_inspector_config, .port = 0, .title = "Harbour", .quiet = true,
                      .read_only = true, .linger_ns = KEEL_SECOND);
    keel_game *game = keel_builder_finish(builder);
    if (!game)
        return 1;
    printf("before the start %d, ", keel_inspector_url(game) != NULL);

    const char *url = keel_game_start(game) && keel_game_update(game) ? keel_inspector_url(game) : NULL;
    printf("on the loopback %d, ", url && strstr(url, "http://127.0.0.1:") == url);
    keel_game_stop(game);
    printf("after the stop %d\n", keel_inspector_url(game) != NULL);
    keel_game_destroy(game);
    return 0;
}
