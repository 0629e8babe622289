/* Systems that run only in some modes. KEEL_IN_MODE puts a system in one set that has a condition, and in
 * another whose name says which modes. The condition reads those names once, when it is bound. */
#include "mode.h"

#include <stdio.h>

#define BLANKS " \t\r\n"

enum {
    SUBJECT_CAPACITY = 256
};

typedef struct span {
    const char *text;
    int length;
} span;

static bool is(span span, const char *text)
{
    return strncmp(span.text, text, (size_t)span.length) == 0 && !text[span.length];
}

/* Takes what comes before the next separator, without blanks at either end. */
static span take(span *rest, char separator)
{
    while (rest->length && strchr(BLANKS, *rest->text))
        *rest = (span){rest->text + 1, rest->length - 1};
    const char *end = memchr(rest->text, separator, (size_t)rest->length);
    span taken = {rest->text, end ? (int)(end - rest->text) : rest->length};
    int used = taken.length + (end ? 1 : 0);
    *rest = (span){rest->text + used, rest->length - used};
    while (taken.length && strchr(BLANKS, taken.text[taken.length - 1]))
        taken.length--;
    return taken;
}

/* Reads a list of sets. Its messages begin with `subject`. */
typedef struct clause_reader {
    const keel_mode_table *table;
    keel_error_handler on_error;
    const char *subject;
    span rest;
    bool failed;
} clause_reader;

#define REFUSE(reader, code, format, ...)                                                       \
    (keel_error_report(&(reader)->on_error, KEEL_ERROR_##code, "%s " format, (reader)->subject, \
                       __VA_ARGS__),                                                            \
     (reader)->failed = true, false)

/* "Screen is not TITLE or DEFEAT" */
typedef struct clause {
    mode_machine *machine;
    mode_mask modes;
} clause;

static mode_mask all_modes(const mode_machine *machine)
{
    return ((mode_mask)1 << machine->type->enumerator_count) - 1;
}

static mode_mask bit_named(const keel_type *type, span name)
{
    for (uint32_t place = 0; place < type->enumerator_count; place++)
        if (is(name, type->enumerators[place].name))
            return (mode_mask)1 << place;
    return 0;
}

static bool parse(clause_reader *reader, span words, clause *clause)
{
    span name = take(&words, ' ');
    *clause = (struct clause){reader->table->first, 0};
    while (clause->machine && !is(name, clause->machine->type->name))
        clause->machine = clause->machine->later;
    if (!clause->machine)
        return REFUSE(reader, NOT_FOUND, "modes of %.*s; add that enum with keel_add_mode first", name.length,
                      name.text);

    const keel_type *type = clause->machine->type;
    take(&words, ' ');
    span ahead = words;
    bool negated = is(take(&ahead, ' '), "not");
    words = negated ? ahead : words;
    do {
        name = take(&words, ' ');
        mode_mask bit = bit_named(type, name);
        if (!bit)
            return REFUSE(reader, NOT_FOUND, "%.*s, which is not a mode of %s", name.length, name.text,
                          type->name);
        clause->modes |= bit;
    } while (take(&words, ' ').length);
    clause->modes = negated ? ~clause->modes : clause->modes;
    return true;
}

/* False at the end, or after a report. */
static bool next_clause(clause_reader *reader, clause *clause)
{
    while (reader->rest.length) {
        if (!is(take(&reader->rest, ','), KEEL_M_MODE_SET))
            continue;
        span words = take(&reader->rest, ',');
        if (!is(take(&reader->rest, ','), KEEL_M_MODE_SET) || is(words, KEEL_M_MODE_SET))
            return REFUSE(reader, ARGUMENT, "%s",
                          "modes with no comma between KEEL_IN_MODE and its neighbour");
        return parse(reader, words, clause);
    }
    return false;
}

void kg_mode_nest(const keel_mode_table *table, mode_machine *machine)
{
    char subject[SUBJECT_CAPACITY];
    snprintf(subject, sizeof subject, "the `within` of %s names", machine->type->name);
    clause_reader reader = {table, *keel_game_error_handler(table->game), subject,
                            (span){machine->within, (int)strlen(machine->within)}, false};
    clause outer;
    if (next_clause(&reader, &outer) && !reader.rest.length && (outer.modes & all_modes(outer.machine))) {
        machine->outer = outer.machine;
        machine->outer_modes = outer.modes & all_modes(outer.machine);
    } else if (!reader.failed) {
        (void)REFUSE(&reader, ARGUMENT, "%s", "no mode, or several enums; give it one KEEL_IN_MODE");
    }
}

/* For each machine, the modes that a system runs in. */
typedef struct mode_gate {
    const keel_mode_table *table;
    mode_mask modes[];
} mode_gate;

/* From the inside out, since needing a mode of an inner enum is needing one of its outer modes. */
static bool check_possible(mode_gate *gate, keel_call *call)
{
    for (const mode_machine *machine = gate->table->last; machine; machine = machine->earlier) {
        mode_mask modes = gate->modes[machine->index];
        if (machine->outer && (modes & NO_MODE_BIT))
            continue;
        if (!(modes & all_modes(machine)))
            return keel_call_fail(
                call, KEEL_ERROR_ARGUMENT,
                "it could never run, since no mode of %s suits all of its `sets`; for any of "
                "several modes, list them in one KEEL_IN_MODE",
                machine->type->name);
        if (machine->outer)
            gate->modes[machine->outer->index] &= machine->outer_modes;
    }
    return true;
}

static bool bind_gate(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    (void)parameter;
    const keel_mode_table *table = service;
    mode_gate *gate =
        keel_binding_allocate(binding, sizeof *gate + (table->count * sizeof(mode_mask)), WORD_ALIGNMENT);
    if (!gate)
        return false;
    gate->table = table;
    EACH_MACHINE(machine, table)
        gate->modes[machine->index] = ~(mode_mask)0;
    *argument = gate;

    keel_call *call = keel_binding_call(binding);
    const char *sets = keel_call_sets(call);
    clause_reader reader = {
        table, {report_to_call, call}, "its `sets` name", {sets, (int)strlen(sets)}, false};
    for (clause clause; next_clause(&reader, &clause);)
        gate->modes[clause.machine->index] &= clause.modes;
    return !reader.failed && check_possible(gate, call);
}

static const keel_parameter_kind gate_kind = {
    .name = "keel.mode_gate", .passive = true, .service = KEEL_TYPE(keel_mode_table), .bind = bind_gate};
#define KEEL_PARAMETER_mode_gate(name) \
    KEEL_PARAMETER(const mode_gate *, name, "keel.mode_gate", NULL, NULL, NULL)

KEEL_CONDITION(keel_in_mode, (mode_gate, gate))
{
    EACH_MACHINE(machine, gate->table)
        if (!(gate->modes[machine->index] & machine->bit))
            return false;
    return true;
}

void kg_mode_gates_install(keel_builder *builder)
{
    keel_builder_add_parameter_kind(builder, &gate_kind);
    keel_add_set(builder, KEEL_M_MODE_SET, .when = KEEL_FUNCTION(keel_in_mode));
}
