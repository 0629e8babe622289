/* The spatial module: its service, its kinds of parameter and its systems. */
#include "spatial.h"

#include <keel/modules/transform.h>

#define THE_INDEX "the spatial index"

const keel_spatial *keel_game_spatial(const keel_game *game)
{
    if (!keel_game_check_exclusive(game, "use the host's spatial index"))
        return NULL;
    const keel_spatial_index *index = keel_service(game, keel_spatial_index);
    if (!index)
        keel_error_report(keel_game_error_handler(game), KEEL_ERROR_NOT_FOUND,
                          "cannot use the spatial index: add it to the builder with keel_add_spatial");
    return index ? &index->host : NULL;
}

/* Each lane has a handle of its own, so that its errors are reported in order. */
static bool bind_reading(keel_binding *binding, const keel_parameter *parameter, void *service,
                         void **argument)
{
    (void)parameter;
    keel_spatial *spatial = keel_binding_allocate(binding, sizeof *spatial, WORD_ALIGNMENT);
    if (!spatial)
        return false;
    *spatial = (keel_spatial){service, keel_binding_call(binding)};
    *argument = spatial;
    return keel_binding_access(binding, KEEL_ACCESS_READ, THE_INDEX, NULL);
}

/* The position's type is known only at run time, so no KEEL_QUERY can declare this access. */
static bool bind_writing(keel_binding *binding, const keel_parameter *parameter, void *service,
                         void **argument)
{
    (void)parameter;
    const keel_spatial_index *index = service;
    *argument = service;
    return keel_binding_access(binding, KEEL_ACCESS_WRITE, THE_INDEX, NULL) &&
           keel_binding_access(binding, KEEL_ACCESS_READ, KEEL_COMPONENT_ACCESS,
                               KEEL_TYPE(keel_collider)->name) &&
           keel_binding_access(binding, KEEL_ACCESS_READ, KEEL_COMPONENT_ACCESS,
                               index->source.component->name);
}

static const keel_parameter_kind reading_kind = {
    .name = "spatial",
    .service = KEEL_TYPE(keel_spatial_index),
    .per_lane = true,
    .bind = bind_reading,
};

static const keel_parameter_kind writing_kind = {
    .name = "keel_spatial_index",
    .service = KEEL_TYPE(keel_spatial_index),
    .bind = bind_writing,
};

#define KEEL_PARAMETER_keel_spatial_index(name) \
    KEEL_PARAMETER(keel_spatial_index *, name, "keel_spatial_index", NULL, NULL, NULL)

KEEL_PUBLIC_SYSTEM(keel_spatial_rebuild, (keel_spatial_index, index),
                   (event_writer, keel_contact_ended, endings),
                   (event_writer, keel_contact_began, beginnings), (call, call))
{
    if (!kg_spatial_gather(index, call) || !kg_spatial_sort(index))
        keel_call_fail(call, KEEL_ERROR_MEMORY, "out of memory for an index of %zu bodies",
                       keel_query_count(index->query));
    else if (!kg_contacts_update(index, endings, beginnings))
        keel_call_fail(call, KEEL_ERROR_MEMORY, "out of memory after finding %zu contacts",
                       index->found.count);
}

KEEL_PUBLIC_SYSTEM(keel_spatial_clear, (keel_spatial_index, index))
{
    kg_spatial_clear(index);
}

KEEL_SERVICE_INIT(keel_spatial_index_init, keel_spatial_index, index, (call, call))
{
    index->game = keel_call_game(call);
    index->allocator = keel_game_allocator(index->game);
    index->host.index = index;

    size_t count = 0;
    const keel_spatial_source *sources =
        keel_game_declarations(index->game, KEEL_TYPE(keel_spatial_source), &count);
    if (count > 1)
        keel_call_fail(call, KEEL_ERROR_DUPLICATE,
                       "keel_add_spatial was called %zu times, and a game has one index; to rebuild it "
                       "again, add the system keel_spatial_rebuild",
                       count);
    if (!count)
        return false;
    index->source = sources[0];

    const keel_term terms[] = {{KEEL_TERM_READ, KEEL_TYPE(keel_collider)},
                               {KEEL_TERM_READ, index->source.component}};
    index->query =
        keel_query_create(keel_game_world(index->game),
                          &(keel_query_type){.name = KEEL_SPATIAL, .terms = terms, .term_count = 2});
    return index->query;
}

static void dispose(void *service)
{
    keel_spatial_index *index = service;
    const keel_allocator *allocator = index->allocator;
    array_release(allocator, &index->bodies);
    array_release(allocator, &index->contacts);
    array_release(allocator, &index->sorted);
    array_release(allocator, &index->columns);
    array_release(allocator, &index->grids);
    array_release(allocator, &index->words);
    array_release(allocator, &index->sorting);
    array_release(allocator, &index->seekers);
    array_release(allocator, &index->found);
    array_release(allocator, &index->merging);
}

static void install(keel_builder *builder)
{
    static const keel_type *const stored_types[] = {KEEL_TYPE(keel_spatial_body), KEEL_TYPE(keel_contact),
                                                    NULL};

    keel_add_module(builder, keel_event_module);
    keel_add_service(builder, keel_spatial_index, .size = sizeof(keel_spatial_index),
                     .init = KEEL_FUNCTION(keel_spatial_index_init), .dispose = dispose,
                     .store = {kg_spatial_write, kg_spatial_read, stored_types});
    keel_builder_add_parameter_kind(builder, &reading_kind);
    keel_builder_add_parameter_kind(builder, &writing_kind);
}

static const keel_module plain_module = {.name = KEEL_SPATIAL, .install = install};

static void install_for_poses(keel_builder *builder)
{
    keel_add_module(builder, plain_module);
}

/* Only the transform module places a pose. The game adds that itself, which leaves it the order of the two.
 */
static const keel_module *module_for(const keel_type *position)
{
    static const keel_module poses_module = {"keel.spatial_poses", install_for_poses, "keel.transform"};
    uint64_t key = keel_type_key(position);
    bool is_pose = key == keel_type_key(KEEL_TYPE(keel_pose2)) || key == keel_type_key(KEEL_TYPE(keel_pose3));
    return is_pose ? &poses_module : &plain_module;
}

bool keel_builder_add_spatial(keel_builder *builder, const keel_spatial_desc *desc)
{
    if (!desc || !desc->position)
        return keel_builder_fail(builder, KEEL_ERROR_ARGUMENT,
                                 "cannot add the spatial index: say which component holds positions, as in "
                                 ".position = KEEL_TYPE(Position)");
    keel_spatial_source source;
    return kg_spatial_resolve(builder, desc, &source) &&
           keel_builder_declare(builder, KEEL_VALUE_FROM(keel_spatial_source, &source)) &&
           keel_builder_add_module(builder, module_for(source.component)) &&
           keel_add_system(builder, desc->stage ? desc->stage : KEEL_UPDATE_FIRST, keel_spatial_rebuild,
                           .name = KEEL_SPATIAL, .after = desc->after, .before = desc->before,
                           .when = desc->when);
}
