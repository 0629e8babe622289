/* The mode module: adding enums, its service, and the ways to read a mode. */
#include "mode.h"

typedef struct keel_mode_declaration {
    mode_machine *machine;
} keel_mode_declaration;
KEEL_OPAQUE(keel_mode_declaration);

static bool check_enum(keel_builder *builder, const keel_type *type, int32_t first)
{
    if (type->kind != KEEL_KIND_ENUM)
        return keel_builder_fail(builder, KEEL_ERROR_TYPE,
                                 "cannot add the modes of %s: it is not an enum; declare it with KEEL_MODE",
                                 type->name);
    if (type->enumerator_count > KEEL_MAX_MODES)
        return keel_builder_fail(builder, KEEL_ERROR_LIMIT,
                                 "cannot add the modes of %s: it has %u, and the limit is %d", type->name,
                                 (unsigned)type->enumerator_count, KEEL_MAX_MODES);
    for (uint32_t place = 0; place < type->enumerator_count; place++) {
        const keel_enumerator *mode = &type->enumerators[place];
        uint32_t twin = place_of(type, mode->value);
        if (twin != place || mode->value == KEEL_NO_MODE)
            return keel_builder_fail(
                builder, KEEL_ERROR_DUPLICATE,
                "cannot add the modes of %s: %s has the value of %s; give it one of its own", type->name,
                mode->name, twin != place ? type->enumerators[twin].name : "KEEL_NO_MODE");
    }
    return has_mode(type, first) ||
           keel_builder_fail(builder, KEEL_ERROR_ARGUMENT,
                             "cannot add the modes of %s: the first, %d, is not one of them", type->name,
                             (int)first);
}

/* It has the name and shape of the one that KEEL_MODE declares, and so is the same type. */
static const keel_type *add_ends_with(keel_builder *builder, const keel_type *type)
{
    keel_field field = {.name = "mode", .type = type};
    keel_type component = {.name = keel_builder_text(builder, "EndsWith.%s", type->name)};
    keel_type_lay_out(&component, &field, 1);
    return component.name && keel_builder_register(builder, &component)
               ? keel_builder_type(builder, &component)
               : NULL;
}

static const char *add_stage(keel_builder *builder, const char *verb, const keel_type *type, uint32_t place)
{
    const char *name =
        keel_builder_text(builder, "%s %s.%s", verb, type->name, type->enumerators[place].name);
    return name && keel_add_stage(builder, name, .on_demand = true) ? name : NULL;
}

static bool add_stages(keel_builder *builder, mode_machine *machine)
{
    for (uint32_t place = 0; place < machine->type->enumerator_count; place++) {
        mode_stages *stages = &machine->stages[place];
        stages->enter = add_stage(builder, "enter", machine->type, place);
        stages->exit = stages->enter ? add_stage(builder, "exit", machine->type, place) : NULL;
        if (!stages->exit)
            return false;
    }
    return true;
}

bool keel_builder_add_mode(keel_builder *builder, const keel_type *type, int32_t first,
                           const keel_mode_desc *desc)
{
    type = keel_builder_type(builder, type);
    if (!type || !check_enum(builder, type, first) || !keel_add_module(builder, keel_mode_module))
        return false;
    mode_machine *machine =
        keel_builder_allocate(builder, sizeof *machine + (type->enumerator_count * sizeof(mode_stages)));
    if (!machine)
        return false;
    machine->mode = (keel_mode){KEEL_NO_MODE, KEEL_NO_MODE, KEEL_NO_MODE};
    machine->bit = NO_MODE_BIT;
    machine->request = NO_REQUEST;
    machine->type = type;
    machine->first = first;
    if (desc && desc->within) {
        machine->within = keel_builder_text(builder, "%s", desc->within);
        if (!machine->within)
            return false;
    }
    machine->ends_with = add_ends_with(builder, type);
    return machine->ends_with && keel_builder_declare(builder, KEEL_VALUE(keel_mode_declaration, machine)) &&
           add_stages(builder, machine);
}

mode_machine *kg_mode_find(const keel_mode_table *table, const keel_type *type)
{
    uint64_t key = keel_type_key(type);
    for (mode_machine *machine = table ? table->first : NULL; machine; machine = machine->later)
        if (keel_type_key(machine->type) == key)
            return machine;
    return NULL;
}

mode_machine *kg_mode_require(const keel_mode_table *table, const keel_type *type, const char *doing,
                              const keel_error_handler *on_error)
{
    mode_machine *machine = kg_mode_find(table, type);
    if (!machine && keel_type_check(type, on_error))
        keel_error_report(on_error, KEEL_ERROR_NOT_FOUND, "cannot %s of %s: add it with keel_add_mode", doing,
                          type->name);
    return machine;
}

const keel_mode *keel_game_mode(const keel_game *game, const keel_type *type)
{
    if (!game) {
        keel_error_report(NULL, KEEL_ERROR_ARGUMENT, "cannot read a mode: the game is NULL");
        return NULL;
    }
    const mode_machine *machine = kg_mode_require(keel_service(game, keel_mode_table), type, "read the mode",
                                                  keel_game_error_handler(game));
    return machine ? &machine->mode : NULL;
}

const keel_type *keel_game_mode_type_at(const keel_game *game, size_t index)
{
    const keel_mode_table *table = keel_service(game, keel_mode_table);
    const mode_machine *machine = table ? table->first : NULL;
    while (machine && index-- > 0)
        machine = machine->later;
    return machine ? machine->type : NULL;
}

/* It declares no access: a mode changes only while one system has the game to itself. */
static bool bind_mode(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    mode_machine *machine =
        kg_mode_require(service, parameter->type, "read the mode",
                        &(keel_error_handler){report_to_call, keel_binding_call(binding)});
    *argument = machine ? &machine->mode : NULL;
    return machine;
}

static bool bind_modes(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    (void)parameter;
    keel_modes *modes = keel_binding_access(binding, KEEL_ACCESS_WRITE, "mode requests", NULL)
                            ? keel_binding_allocate(binding, sizeof *modes, WORD_ALIGNMENT)
                            : NULL;
    if (modes)
        *modes = (keel_modes){service, keel_binding_call(binding)};
    *argument = modes;
    return modes;
}

static const keel_parameter_kind mode_kind = {.name = "mode",
                                              .passive = true,
                                              .service = KEEL_TYPE(keel_mode_table),
                                              .injectable = true,
                                              .bind = bind_mode};

static const keel_parameter_kind modes_kind = {
    .name = "modes", .service = KEEL_TYPE(keel_mode_table), .injectable = true, .bind = bind_modes};

static void enlist(keel_mode_table *table, mode_machine *machine)
{
    if (kg_mode_find(table, machine->type)) {
        keel_error_report(keel_game_error_handler(table->game), KEEL_ERROR_DUPLICATE,
                          "the modes of %s are added twice", machine->type->name);
        return;
    }
    if (machine->within)
        kg_mode_nest(table, machine);
    const keel_term term = {KEEL_TERM_READ, machine->ends_with};
    machine->mortals = keel_query_create(keel_game_world(table->game),
                                         &(keel_query_type){machine->ends_with->name, &term, 1, NULL});
    machine->index = table->count++;
    machine->earlier = table->last;
    *(table->last ? &table->last->later : &table->first) = machine;
    table->last = machine;
}

/* Any report fails `finish`. The service stays, so that the problems of its users are found too. */
KEEL_SERVICE_INIT(keel_mode_table_init, keel_mode_table, table, (call, call))
{
    table->game = keel_call_game(call);
    table->host.table = table;
    size_t count = 0;
    const keel_mode_declaration *declared =
        keel_game_declarations(table->game, KEEL_TYPE(keel_mode_declaration), &count);
    for (size_t index = 0; index < count; index++)
        enlist(table, declared[index].machine);
    return true;
}

static void dispose(void *service)
{
    keel_mode_table *table = service;
    array_release(keel_game_allocator(table->game), &table->ending);
}

KEEL_SYSTEM(keel_change_modes, (game, game), (service_write, keel_mode_table, table))
{
    kg_modes_change(table);
}

static void install(keel_builder *builder)
{
    /* A stage can only be placed by one that is there, and timers might be added later. */
    keel_add_module(builder, keel_timer_module);

    keel_add_service(builder, keel_mode_table, .size = sizeof(keel_mode_table),
                     .init = KEEL_FUNCTION(keel_mode_table_init), .dispose = dispose,
                     .store = {kg_modes_write, kg_modes_read, NULL});
    keel_builder_add_parameter_kind(builder, &mode_kind);
    keel_builder_add_parameter_kind(builder, &modes_kind);
    kg_mode_gates_install(builder);
    keel_add_stage(builder, KEEL_MODE_CHANGES, .before = KEEL_TIMERS);
    keel_add_system(builder, KEEL_MODE_CHANGES, keel_change_modes, .name = KEEL_MODE_CHANGES);
}

const keel_module keel_mode_module = {.name = "keel.mode", .install = install};
