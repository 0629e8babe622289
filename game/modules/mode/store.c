/* Modes in snapshots. Each record is one value of its enum, labelled as "current Screen", so that a load
 * matches modes by name and follows an enum that was renamed. Where there is no mode there is no record. */
#include "mode.h"

#include <stdio.h>

enum {
    LABEL_CAPACITY = 256
};

static void write_mode(keel_section *section, const char *role, const keel_type *type, int32_t mode)
{
    if (mode == KEEL_NO_MODE)
        return;
    char label[LABEL_CAPACITY];
    snprintf(label, sizeof label, "%s %s", role, type->name);
    keel_section_write(section, label, type, &mode, 1);
}

void kg_modes_write(const void *service, keel_section *section)
{
    const keel_mode_table *table = service;
    EACH_MACHINE(machine, table) {
        mode_request request = machine->request;
        write_mode(section, "current", machine->type, machine->mode.current);
        write_mode(section, "previous", machine->type, machine->mode.previous);
        write_mode(section, request.restart ? "restart" : "request", machine->type, request.mode);
    }
}

static bool has_role(const keel_record *record, const char *role)
{
    return strncmp(record->label, role, strlen(role)) == 0;
}

static bool read_mode(const keel_mode_table *table, const keel_record *record)
{
    mode_machine *machine = kg_mode_find(table, record->type);
    if (!machine || record->count != 1)
        return false;
    int32_t mode = *(const int32_t *)record->values;
    if (!has_mode(machine->type, mode))
        return false;

    if (has_role(record, "current "))
        set_current(machine, mode);
    else if (has_role(record, "previous "))
        machine->mode.previous = mode;
    else if (has_role(record, "request ") || has_role(record, "restart "))
        machine->request = (mode_request){mode, has_role(record, "restart ")};
    else
        return false;
    return true;
}

bool kg_modes_read(void *service, keel_section *section)
{
    const keel_mode_table *table = service;
    EACH_MACHINE(machine, table) {
        set_current(machine, KEEL_NO_MODE);
        machine->mode.previous = KEEL_NO_MODE;
        machine->request = NO_REQUEST;
    }
    for (keel_record record; keel_section_next(section, &record);)
        if (!read_mode(table, &record))
            return keel_section_fail(section, KEEL_ERROR_NOT_FOUND,
                                     "its record \"%s\" is not a mode that this game has", record.label);
    return true;
}
