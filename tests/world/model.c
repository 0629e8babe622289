/* The naive world. It does each thing in the most obvious way, and never calls a real one. */
#include "model.h"

static bool copy_holder(void *to, const void *from, void *context)
{
    (void)from;
    (void)context;
    ((Holder *)to)->token = own(0);
    return true;
}

static void destroy_holder(void *value, void *context)
{
    owned_hooks.destroy(&(Owned){((Holder *)value)->token, 0}, context);
}

const keel_hooks holder_hooks = {.copy = copy_holder, .destroy = destroy_holder};

const keel_type *type_of(model_component component)
{
    static const keel_type *const types[] = {KEEL_TYPE(Alpha), KEEL_TYPE(Bulky),  KEEL_TYPE(Flag),
                                             KEEL_TYPE(Gate),  KEEL_TYPE(Holder), KEEL_TYPE(keel_hidden)};
    return types[component];
}

model_component component_of(const keel_type *type)
{
    for (model_component component = 0; type && component < COMPONENTS; component++)
        if (strcmp(type->name, type_of(component)->name) == 0)
            return component;
    return COMPONENTS;
}

model_slot *model_slot_of(model *model, keel_entity entity)
{
    return &model->slots[keel_index(entity)];
}

bool model_alive(model *model, keel_entity entity)
{
    return model_slot_of(model, entity)->alive && model_slot_of(model, entity)->handle == entity;
}

void model_touch(model_slot *slot, unsigned components)
{
    for (size_t query = 0; query < QUERIES; query++)
        slot->unseen[query] |= components;
}

static void tell(model *model, keel_notice_kind kind, keel_entity entity, model_component component)
{
    cr_assert_lt(model->notices.count, MOST_NOTICES);
    model->notices.items[model->notices.count++] = (model_notice){entity, kind, component};
}

static void tell_all(model *model, keel_notice_kind kind, const model_slot *slot)
{
    for (model_component component = 0; component < COMPONENTS; component++)
        if (slot->has & bit(component))
            tell(model, kind, slot->handle, component);
}

static void join(entity_list *table, keel_entity entity)
{
    cr_assert_lt(table->count, MOST_ALIVE);
    table->items[table->count++] = entity;
}

static void leave(entity_list *table, keel_entity entity)
{
    size_t row = 0;
    while (table->items[row] != entity)
        row++;
    table->items[row] = table->items[--table->count];
}

keel_entity model_reserve(model *model)
{
    if (!model->free_count) {
        cr_assert_lt(model->slot_count, MOST_SLOTS);
        model->slots[model->slot_count].handle = ((keel_entity)1 << 32) | model->slot_count;
        model->free_slots[model->free_count++] = (uint32_t)model->slot_count++;
    }
    model_slot *slot = &model->slots[model->free_slots[--model->free_count]];
    slot->reserved = true;
    return slot->handle;
}

void model_release(model *model, keel_entity entity)
{
    *model_slot_of(model, entity) = (model_slot){.handle = entity + ((keel_entity)1 << 32)};
    if (keel_generation(entity) != model->last_generation)
        model->free_slots[model->free_count++] = keel_index(entity);
}

/* Returns whether it wrote to the value. */
static bool apply_one(model_slot *slot, const model_edit *edit)
{
    unsigned mask = bit(edit->component);
    payload *value = &slot->values[edit->component];
    if (edit->kind == KEEL_EDIT_REMOVE)
        slot->has &= ~mask;
    if (edit->kind == KEEL_EDIT_REMOVE || edit->kind == KEEL_EDIT_ENABLE)
        slot->off &= ~mask;
    if (edit->kind == KEEL_EDIT_DISABLE)
        slot->off |= slot->has & mask;
    if (edit->kind >= KEEL_EDIT_REMOVE || (edit->kind == KEEL_EDIT_ADD && (slot->has & mask)))
        return false;

    if (!(slot->has & mask) || edit->kind == KEEL_EDIT_SET)
        *value = edit->component == ALPHA ? (payload){7, 8, 0} : (payload){0};
    if (edit->kind == KEEL_EDIT_SET && !edit->is_default)
        *value = edit->value;
    if (edit->kind == KEEL_EDIT_SET_FIELD)
        value->second = edit->value.second;
    slot->has |= mask;
    return true;
}

/* Components are told of in the order of their first edits. */
static void tell_in_order(model *model, keel_entity entity, const model_edit *edits, size_t count,
                          unsigned untold, unsigned had)
{
    for (const model_edit *edit = edits; edit < edits + count; edit++) {
        unsigned mask = bit(edit->component);
        keel_notice_kind kind = had & mask ? KEEL_NOTICE_SET : KEEL_NOTICE_ADDED;
        if (untold & mask)
            tell(model, model_slot_of(model, entity)->has & mask ? kind : KEEL_NOTICE_REMOVING, entity,
                 edit->component);
        untold &= ~mask;
    }
}

void model_apply(model *model, keel_entity entity, const model_edit *edits, size_t count)
{
    model_slot *slot = model_slot_of(model, entity);
    unsigned had = slot->has;
    unsigned written = 0;
    for (size_t index = 0; index < count; index++)
        written |= apply_one(slot, &edits[index]) ? bit(edits[index].component) : 0;
    model_touch(slot, written);

    if (slot->alive && slot->has != had)
        leave(&model->tables[had], entity);
    if (!slot->alive || slot->has != had)
        join(&model->tables[slot->has], entity);

    if (slot->alive) {
        tell_in_order(model, entity, edits, count, had & ~slot->has, had);
        tell_in_order(model, entity, edits, count, written & slot->has, had);
    } else {
        tell_all(model, KEEL_NOTICE_ADDED, slot);
    }
    slot->alive = true;
    slot->reserved = false;
}

void model_despawn(model *model, keel_entity entity)
{
    keel_entity chain[MOST_ALIVE];
    size_t length = 0;
    while (model_alive(model, entity)) {
        model_slot *slot = model_slot_of(model, entity);
        slot->alive = false;
        chain[length++] = entity;
        entity =
            model->has_dependants && (slot->has & bit(ALPHA)) ? slot->values[ALPHA].link : KEEL_NULL_ENTITY;
    }
    while (length--) {
        const model_slot *slot = model_slot_of(model, chain[length]);
        tell(model, KEEL_NOTICE_DESPAWNING, slot->handle, COMPONENTS);
        tell_all(model, KEEL_NOTICE_REMOVING, slot);
        leave(&model->tables[slot->has], slot->handle);
        model_release(model, slot->handle);
    }
}

static keel_entity copy_of(keel_entity entity, const entity_list *originals, const entity_list *copies)
{
    for (size_t index = 0; index < originals->count; index++)
        if (originals->items[index] == entity)
            return copies->items[index];
    return entity;
}

void model_copy(model *model, const entity_list *originals, entity_list *copies)
{
    for (copies->count = 0; copies->count < originals->count;)
        join(copies, model_reserve(model));
    for (size_t index = 0; index < originals->count; index++) {
        model_slot *slot = model_slot_of(model, copies->items[index]);
        *slot = *model_slot_of(model, originals->items[index]);
        slot->handle = copies->items[index];
        for (model_component component = 0; component < COMPONENTS; component++)
            slot->values[component].link = copy_of(slot->values[component].link, originals, copies);
        model_touch(slot, slot->has);
        join(&model->tables[slot->has], slot->handle);
        tell_all(model, KEEL_NOTICE_ADDED, slot);
    }
}

static bool matches(const model_query *query, const model_slot *slot)
{
    unsigned present = slot->has & ~slot->off;
    unsigned named = 0;
    unsigned alternatives = 0;
    for (size_t index = 0; index < query->term_count; index++) {
        keel_term_kind kind = query->terms[index].kind;
        unsigned mask = bit(query->terms[index].component);
        bool optional = kind == KEEL_TERM_OPTIONAL_READ || kind == KEEL_TERM_OPTIONAL_WRITE;
        named |= mask;
        if (kind == KEEL_TERM_ANY_OF || kind == KEEL_TERM_OR)
            alternatives |= mask;
        else if (!optional && (kind == KEEL_TERM_WITHOUT) == ((present & mask) != 0))
            return false;
    }
    return (!alternatives || (alternatives & present)) && !(slot->has & bit(HIDDEN) & ~named);
}

/* Dictionary order: a set comes before those that extend it with later names. */
static unsigned next_table(unsigned table)
{
    unsigned last = bit(COMPONENTS - 1);
    unsigned rest = table & ~last;
    unsigned highest = last;
    while (highest && !(rest & highest))
        highest >>= 1;
    if (!(table & last))
        return table | (highest ? highest << 1 : 1);
    return highest ? (rest & ~highest) | highest << 1 : TABLES;
}

void model_list(model *model, const model_query *query, entity_list *found)
{
    found->count = 0;
    for (unsigned table = 0; table < TABLES; table = next_table(table))
        for (size_t row = 0; row < model->tables[table].count; row++)
            if (!query || matches(query, model_slot_of(model, model->tables[table].items[row])))
                join(found, model->tables[table].items[row]);
}
