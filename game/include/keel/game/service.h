/* Services: behaviour behind a type, which may be opaque.
 *
 *   KEEL_SERVICE(Physics);
 *
 *   KEEL_SERVICE_INIT(physics_init, Physics, physics, (resource, Config, config), (service, Log, log))
 *   {
 *       physics->config = config;
 *       physics->log = log;
 *       return true;
 *   }
 *
 *   keel_add_service(builder, Physics, .size = sizeof(Physics), .init = KEEL_FUNCTION(physics_init));
 *
 * An init's parameters are what the service is injected with, and last as long as the game: resources,
 * states, services, lookups, queries, the world or the game. They count as the access of every system that
 * uses the service. Services are created, initialised and started after those that they are injected with,
 * and stopped and disposed before them. */
#ifndef KEEL_GAME_SERVICE_H
#define KEEL_GAME_SERVICE_H

#include <keel/game/system.h>

/* T may be a typedef of an incomplete struct. Its name is a service's whole identity, so two types of one
 * name, as in two files or namespaces, would be taken for each other. Give one another:
 *
 *   KEEL_SERVICE(Cache, named("ui.Cache")); */
#define KEEL_SERVICE(...)                                                                                    \
    KEEL_M_CALL(KEEL_M_DESCRIPTOR, KEEL_M_FIRST(__VA_ARGS__), KEEL_M_NAME_OF(__VA_ARGS__), KEEL_KIND_STRUCT, \
                0, 0, 1, NULL, 0, NULL, 0, NULL, NULL, NULL)

/* Takes its own name, the service's type, a name for the instance, and parameters. Returns whether it
 * worked. */
#define KEEL_SERVICE_INIT(F, T, ...) KEEL_M_SERVICE_INIT(F, T, __VA_ARGS__, (keel_m_none, ~))
#define KEEL_M_SERVICE_INIT(F, T, name, ...)                                                        \
    KEEL_M_FUNCTION(KEEL_M_STATIC, KEEL_FUNCTION_INIT, bool, KEEL_M_ITS_RESULT, F, (self, T, name), \
                    __VA_ARGS__)
#define KEEL_PARAMETER_self(T, name) KEEL_M_TYPED(, T, name, "self")

/* How a service's data joins the game's state. What `write` puts in the section is hashed, captured, compared
 * and saved; `read` gets those records back and replaces the data with them. `write` is also called in
 * `finish`, for what a load gives a store that its file lacks. */
typedef struct keel_store {
    void (*write)(const void *service, keel_section *section);
    /* The records may come from a file, so check them. On failure, report through keel_section_fail and leave
     * the service fit to be read into again. */
    bool (*read)(void *service, keel_section *section);
    /* The types that it writes, besides components, built-in types and any passed to keel_game_type, so that
     * a file can be matched to them by name. Ends with NULL. */
    const keel_type *const *types;
} keel_store;

typedef struct keel_service_desc {
    /* Where it comes from; give one of these three. */
    void *instance;                                  /* borrowed */
    size_t size;                                     /* zeroed memory of the game's, aligned to 64 */
    void *(*create)(keel_game *game, void *context); /* a factory, which returns NULL if it fails */
    void *context;                                   /* for `create`, and keel_call_context in `init` */

    const keel_function *init;    /* in `finish`, which fails if this does */
    bool (*start)(void *service); /* before STARTUP; false fails keel_game_start */
    void (*stop)(void *service);  /* after SHUTDOWN, if it had started */
    /* Called once it exists, even if its init failed. The world is empty by then. */
    void (*dispose)(void *service);

    /* After STARTUP, as the host would be. */
    void (*after_start)(void *service);
    /* Just before each tick, when the host has made its changes and set its inputs. It may capture the
     * game. */
    void (*before_tick)(void *service);
    /* First thing in each tick, after the count has risen and inputs are latched. It has the game to
     * itself. */
    void (*begin_tick)(void *service);
    /* After each tick, as the host would be: it may capture, restore and run ticks. */
    void (*after_tick)(void *service);
    /* For a tool that acts for the host, and may do all that the host can between ticks. It is called after
     * each tick that is not re-simulated, once every `after_tick` is done, and before each RENDER, and so
     * during a pause too. */
    void (*at_rest)(void *service);
    /* After the whole game has been restored, for a service that rebuilds instead of having a store. It
     * may capture the game. */
    void (*restored)(void *service);
    keel_store store; /* optional */

    /* Stands in for the service of this type, added before or after, as a test's fake does. */
    bool replace;
} keel_service_desc;

/* A game has one service of each type. It is made in `finish`. Every callback is optional. */
#define keel_add_service(builder, T, ...)                                                     \
    KEEL_M_QUIET(keel_builder_add_service(KEEL_M_HANDLE(keel_builder, builder), KEEL_TYPE(T), \
                                          KEEL_M_LITERAL(keel_service_desc, __VA_ARGS__)))
KEEL_API bool keel_builder_add_service(keel_builder *builder, const keel_type *type,
                                       const keel_service_desc *desc);

/* For the host, and for code that has the game to itself; an ordinary system declares `service`. It lasts
 * until it is disposed of. NULL, with no report, if there is none, or none yet. */
#define keel_service(game, T) ((T *)keel_game_service(KEEL_M_CONST_HANDLE(keel_game, game), KEEL_TYPE(T)))
KEEL_API void *keel_game_service(const keel_game *game, const keel_type *type);

#endif
