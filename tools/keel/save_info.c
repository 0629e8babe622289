/* A save in a few lines, for people. */
#include "save.h"
#include "support/inspect.h"

#include <inttypes.h>
#include <string.h>

static bool print_tick(void *owner, keel_section *section)
{
    (void)owner;
    keel_record record;
    if (keel_section_next(section, &record) && strcmp(record.label, "tick") == 0 && record.count == 1 &&
        record.type->kind == KEEL_KIND_UINT64)
        printf("tick: %" PRIu64 "\n", *(const uint64_t *)record.values);
    return true;
}

static void print_entities(const keel_snapshot *save)
{
    const keel_world *world = keel_snapshot_world(save);
    size_t count = keel_world_entities(world, NULL, 0);
    printf("entities: %zu (%zu hidden)\n", count, count - keel_world_count(world));
    printf("other slots: %zu free, %zu reserved, %zu retired\n",
           keel_snapshot_vacancies(save, KEEL_VACANCY_FREE, NULL, 0),
           keel_snapshot_vacancies(save, KEEL_VACANCY_RESERVED, NULL, 0),
           keel_snapshot_vacancies(save, KEEL_VACANCY_RETIRED, NULL, 0));
}

static void print_fields(const keel_type *type);

/* The structs and enums that a scene declares in place have no names but those of their fields. */
static void print_kind(const keel_field *field)
{
    const keel_type *type = field->type;
    for (; type->kind == KEEL_KIND_LIST; type = type->element)
        fputs("list of ", stdout);
    bool is_nameless = strcmp(type->name, field->name) == 0;
    if (is_nameless && type->kind == KEEL_KIND_STRUCT) {
        fputs("struct", stdout);
        print_fields(type);
    } else {
        print_plain(is_nameless && type->kind == KEEL_KIND_ENUM ? "enum" : type->name);
    }
}

static void print_fields(const keel_type *type)
{
    if (type->hooks) {
        fputs(" (saved by hooks)", stdout);
        return;
    }
    for (uint32_t index = 0; index < type->field_count; index++) {
        const keel_field *field = &type->fields[index];
        fputs(index ? ", " : " {", stdout);
        print_kind(field);
        putchar(' ');
        print_plain(field->name);
        if (field->count > 1)
            printf("[%u]", (unsigned)field->count);
    }
    fputs(type->field_count ? "}" : "", stdout);
}

/* A line of a list, after the list's heading if it is the first. */
static void begin_item(size_t index, const char *heading, size_t count, const char *name)
{
    if (!index)
        printf("%s:\n", heading);
    printf("%9zu  ", count);
    print_plain(name);
}

static bool count_records(void *count, keel_section *section)
{
    for (keel_record record; keel_section_next(section, &record);)
        ++*(size_t *)count;
    return true;
}

void summarise_components(const keel_world *world, bool all)
{
    const keel_type *component = NULL;
    for (size_t index = 0, listed = 0; (component = keel_world_component_at(world, index)); index++) {
        size_t holders = count_holders(world, component);
        if (!all && (!holders || (component->flags & KEEL_TYPE_MANAGED)))
            continue;
        begin_item(listed++, "components, with how many entities have each", holders, component->name);
        print_fields(component);
        putchar('\n');
    }
}

void save_summarise(const keel_snapshot *save)
{
    const keel_world *world = keel_snapshot_world(save);
    keel_snapshot_read(save, &(keel_section_desc){.name = "game", .read = print_tick});
    print_entities(save);
    summarise_components(world, true);
    for (size_t index = 0; keel_snapshot_watch_at(save, index); index++) {
        const char *name = keel_snapshot_watch_at(save, index);
        begin_item(index, "watches, with how many entities each last saw",
                   keel_snapshot_watched(save, name, NULL, 0), name);
        putchar('\n');
    }
    for (size_t index = 0; keel_snapshot_section_at(save, index); index++) {
        const char *name = keel_snapshot_section_at(save, index);
        size_t count = 0;
        keel_snapshot_read(save, &(keel_section_desc){.name = name, .read = count_records, .owner = &count});
        begin_item(index, "sections, with how many records each has", count, name);
        putchar('\n');
    }
}
