/* Resources, states and inputs. */
#include "game.h"

const char *kg_datum_role_name(keel_data_role role)
{
    return role == KEEL_DATA_RESOURCE ? "a resource" : role == KEEL_DATA_STATE ? "a state" : "an input";
}

const datum *kg_datum_find(const keel_game *game, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    if (!game)
        return NULL;
    ARRAY_EACH(datum, game->data)
        if (*datum->type->key == key)
            return datum;

    /* Absence is no error, but a malformed type or a namesake of another shape is. */
    if (!key)
        keel_type_check(type, &game->router);
    ARRAY_EACH(datum, game->data)
        if (key && strcmp(datum->type->name, type->name) == 0)
            (void)FAIL(game, TYPE, "%s is declared in two ways; share one declaration", type->name);
    return NULL;
}

static bool add(keel_builder *builder, keel_data_role role, const keel_type *type, const void *value,
                bool borrowed)
{
    keel_game *game = kg_building(builder, "add a resource, state or input");
    type = game ? keel_game_type(game, type) : NULL;
    if (!type)
        return false;
    const char *what = kg_datum_role_name(role);
    const datum *known = kg_datum_find(game, type);
    if (known)
        return FAIL(game, DUPLICATE, "cannot add %s as %s: it is already %s", type->name, what,
                    kg_datum_role_name(known->role));
    if (!type->size)
        return FAIL(game, TYPE, "cannot add %s as %s: it has no data", type->name, what);
    if (role == KEEL_DATA_INPUT && (type->hooks || keel_type_has_lists(type)))
        return FAIL(game, TYPE,
                    "cannot add %s as an input: an input is plain data, with no hooks, lists or strings",
                    type->name);
    if (borrowed && !value)
        return FAIL(game, ARGUMENT, "cannot borrow %s: the pointer is NULL", type->name);

    datum fresh = {role, type, (void *)value, NULL, &game->heap, borrowed};
    if (!RESERVE(game, &game->data))
        return false;
    if (role == KEEL_DATA_INPUT)
        fresh.pending = kg_keep_value(game, type, value);
    if (!borrowed)
        fresh.value = role == KEEL_DATA_INPUT && !fresh.pending ? NULL : kg_keep_value(game, type, value);
    if (fresh.value)
        array_append(&game->data, fresh);
    return fresh.value;
}

bool keel_builder_add_resource(keel_builder *builder, const keel_type *type, const void *value)
{
    return add(builder, KEEL_DATA_RESOURCE, type, value, false);
}

bool keel_builder_borrow_resource(keel_builder *builder, const keel_type *type, const void *value)
{
    return add(builder, KEEL_DATA_RESOURCE, type, value, true);
}

bool keel_builder_add_state(keel_builder *builder, const keel_type *type, const void *value)
{
    return add(builder, KEEL_DATA_STATE, type, value, false);
}

bool keel_builder_add_input(keel_builder *builder, const keel_type *type, const void *value)
{
    return add(builder, KEEL_DATA_INPUT, type, value, false);
}

const void *keel_game_resource(const keel_game *game, const keel_type *type)
{
    const datum *datum = kg_datum_find(game, type);
    return datum && datum->role == KEEL_DATA_RESOURCE ? datum->value : NULL;
}

const void *keel_game_state(const keel_game *game, const keel_type *type)
{
    const datum *datum = kg_datum_find(game, type);
    return datum && datum->role != KEEL_DATA_RESOURCE ? datum->value : NULL;
}

static const datum *require(const keel_game *game, const keel_type *type, keel_data_role role,
                            const char *verb)
{
    const datum *datum = kg_datum_find(game, type);
    if (datum && datum->role == role)
        return datum;
    if (datum)
        (void)FAIL(game, ACCESS, "cannot %s %s: it is %s, not %s", verb, type->name,
                   kg_datum_role_name(datum->role), kg_datum_role_name(role));
    else if (keel_type_key(type))
        (void)FAIL(game, NOT_FOUND, "cannot %s %s: it was not added to the builder as %s", verb, type->name,
                   kg_datum_role_name(role));
    return NULL;
}

bool keel_game_set_input(keel_game *game, const keel_type *type, const void *value)
{
    if (!game)
        return FAIL(game, ARGUMENT, "cannot set an input: the game is NULL");
    if (game->turn != KEEL_TURN_HOST && game->turn != KEEL_TURN_RENDER)
        return FAIL(game, LOCKED,
                    "cannot set an input during a tick: inputs come from the host, between ticks");
    const datum *input = require(game, type, KEEL_DATA_INPUT, "set");
    return input && (value == input->pending || keel_value_copy(input->type, input->pending, value, NULL));
}

void *keel_game_edit_state(keel_game *game, const keel_type *type)
{
    const datum *state =
        keel_game_check_exclusive(game, "edit a state") ? require(game, type, KEEL_DATA_STATE, "edit") : NULL;
    return state ? state->value : NULL;
}

bool keel_game_data_at(const keel_game *game, size_t index, keel_data_info *info)
{
    if (!game || !info || index >= game->data.count)
        return false;
    const datum *datum = &game->data.items[index];
    *info = (keel_data_info){datum->role, datum->type, datum->value};
    return true;
}

void kg_inputs_latch(keel_game *game)
{
    ARRAY_EACH(datum, game->data)
        if (datum->pending)
            memcpy(datum->value, datum->pending, datum->type->size);
}

void kg_data_release(keel_game *game)
{
    ARRAY_EACH(datum, game->data)
        if (!datum->borrowed)
            keel_value_destroy(datum->type, datum->value);
    array_release(&game->allocator, &game->data);
}
