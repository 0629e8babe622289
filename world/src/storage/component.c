#include "type/list.h"
#include "world.h"

static component *find_by_name(const keel_world *world, const char *name)
{
    component *known = map_get(&world->components_by_name, keel_hash_text(0, name) >> 32);
    while (known && strcmp(known->type->name, name) != 0)
        known = known->same_name_hash;
    return known;
}

static bool same_field(const keel_field *a, const keel_field *b)
{
    return strcmp(a->name, b->name) == 0 && a->type->kind == b->type->kind && a->flags == b->flags &&
           keel_field_size(a) == keel_field_size(b);
}

static bool report_clash(const keel_world *world, const keel_type *known, const keel_type *type)
{
#define CLASH(difference, ...)                                                               \
    FAIL(world, TYPE,                                                                        \
         "the component %s is declared in two ways: " difference "; share one declaration, " \
         "or give one another name",                                                         \
         type->name, __VA_ARGS__)

    for (uint32_t index = 0; index < smaller(known->field_count, type->field_count); index++) {
        const keel_field *old = &known->fields[index];
        const keel_field *field = &type->fields[index];
        if (!same_field(old, field))
            return CLASH("field %u is `%s %s` in this world and `%s %s` here, or differs in length or flags",
                         index + 1, old->type->name, old->name, field->type->name, field->name);
    }
    if (known->field_count != type->field_count)
        return CLASH("it has %u fields in this world and %u here", known->field_count, type->field_count);
    return CLASH("%s", "its layout, options, hooks or nested types differ");
#undef CLASH
}

bool kw_component_find(const keel_world *world, const keel_type *type, component **found)
{
    uint64_t key = type_key(type);
    *found = map_get(&world->components_by_key, key);
    if (LIKELY(*found))
        return true;
    if (!key)
        return keel_type_check(type, &world->on_error);
    if (type->kind != KEEL_KIND_STRUCT)
        return FAIL(world, TYPE, "%s cannot be a component: it is not a struct or a tag", type->name);

    const component *namesake =
        map_get(&world->components_by_name, key >> 32) ? find_by_name(world, type->name) : NULL;
    return !namesake || report_clash(world, namesake->type, type);
}

static component *register_component(keel_world *world, const keel_type *type)
{
    if (!MAY_WRITE(world, "start using the component", type))
        return NULL;
    const keel_allocator *allocator = &world->allocator;
    bool room = array_reserve(allocator, &world->components, 1) &&
                kw_map_reserve(allocator, &world->components_by_key, 1) &&
                kw_map_reserve(allocator, &world->components_by_name, 1);
    component *fresh = room ? allocate(allocator, sizeof *fresh) : NULL;
    if (!fresh) {
        (void)FAIL(world, MEMORY, "out of memory registering the component %s", type->name);
        return NULL;
    }
    fresh->type = keel_type_copy(type, allocator, &world->on_error);
    if (!fresh->type) {
        release(allocator, fresh, sizeof *fresh);
        return NULL;
    }

    fresh->key = type_key(fresh->type);
    fresh->column_count = component_is_whole(fresh) ? !type_is_tag(type) : type->field_count;
    fresh->portable_size = kw_portable_size(type);
    fresh->same_name_hash = map_get(&world->components_by_name, fresh->key >> 32);
    kw_map_put(&world->components_by_name, fresh->key >> 32, fresh);
    kw_map_put(&world->components_by_key, fresh->key, fresh);
    array_append(&world->components, fresh);
    return fresh;
}

component *kw_component_require(keel_world *world, const keel_type *type)
{
    component *found = NULL;
    if (!kw_component_find(world, type, &found))
        return NULL;
    return found ? found : register_component(world, type);
}

bool kw_component_copy(keel_world *world, const component *component, void *to, const void *from)
{
    world->callbacks++;
    bool copied = keel_value_copy(component->type, to, from, &world->heap);
    world->callbacks--;
    return copied || keel_value_report_uncopied(component->type, from, &world->on_error);
}

void kw_component_discard(keel_world *world, const component *component, const void *value)
{
    const keel_type *type = component->type;
    if (!type_owns(type))
        return;
    /* The hook may write to the value, and the caller's may be constant. */
    value_room room;
    world->callbacks++;
    keel_value_destroy(type, memcpy(room_for(&room, type), value, type->size));
    world->callbacks--;
}

void kw_components_release(keel_world *world)
{
    ARRAY_EACH(known, world->components) {
        keel_type_destroy((*known)->type);
        release(&world->allocator, *known, sizeof **known);
    }
    array_release(&world->allocator, &world->components);
    kw_map_release(&world->allocator, &world->components_by_key);
    kw_map_release(&world->allocator, &world->components_by_name);
}

const keel_type *keel_world_register(keel_world *world, const keel_type *type)
{
    if (!world) {
        kw_report_locked(world, ACTION("register", type));
        return NULL;
    }
    const component *known = kw_component_require(world, type);
    return known ? known->type : NULL;
}

bool keel_world_rebind(keel_world *world, const keel_type *type)
{
    if (!MAY_WRITE(world, "rebind", type))
        return false;
    const component *known = kw_component_require(world, type);
    if (!known)
        return false;

    /* Both live in the block of the world's own copy. */
    void *default_value = (void *)known->type->default_value;
    if (type->default_value)
        memmove(default_value, type->default_value, type->size);
    else
        memset(default_value, 0, type->size);
    kw_lists_clear(known->type, default_value);
    if (type->hooks)
        *(keel_hooks *)known->type->hooks = *type->hooks;
    return true;
}

const keel_type *keel_world_find_component(const keel_world *world, const char *name)
{
    const component *known = world && name ? find_by_name(world, name) : NULL;
    return known ? known->type : NULL;
}

const keel_type *keel_world_component_at(const keel_world *world, size_t index)
{
    return world && index < world->components.count ? world->components.items[index]->type : NULL;
}
