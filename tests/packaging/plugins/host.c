/* Runs the plugins that it is given on one world, unloading each before the next. It declares no component
 * itself. Give it the spawner, the mover and the stranger. Prints:
 *   refused as another type 1, naming it 1
 *   0v1 Position{x: 11, y: 2}
 *   1v1 Position{x: 13, y: 4}
 *   2v1 Position{x: 17, y: 8}
 *   3v1 Position{x: 7, y: 8}
 */
#include "plugin.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void print_refusal(const keel_error *error, void *context)
{
    (void)context;
    printf("refused as another type %d, naming it %d\n", error->code == KEEL_ERROR_TYPE,
           strstr(error->message, "Position") != NULL);
}

static bool run_plugin(const char *path, keel_world *world)
{
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = plugin ? dlsym(plugin, "plugin_run") : NULL;
    if (!address) {
        fprintf(stderr, "%s\n", dlerror());
        return false;
    }
    __typeof__(plugin_run) *run;
    memcpy(&run, &address, sizeof run);
    run(world);

    /* From here on, anything that the world kept of the plugin's descriptors would dangle. */
    return dlclose(plugin) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD);
}

int main(int count, char **arguments)
{
    keel_world *world = keel_world_create(&(keel_world_desc){.on_error = {print_refusal, NULL}});
    for (int i = 1; i < count; i++) {
        if (!run_plugin(arguments[i], world))
            return 1;
    }
    keel_entity_spawn(world, &(keel_value){.type = keel_world_find_component(world, "Position")}, 1);

    keel_entity entities[8];
    size_t living = keel_world_entities(world, entities, 8);
    for (size_t i = 0; i < living && i < 8; i++)
        keel_entity_print(world, entities[i], stdout);
    keel_world_destroy(world);
    return 0;
}
