/* Comparing a real world with the naive one. */
#include "model.h"

static bool same_payload(payload a, payload b)
{
    return a.first == b.first && a.second == b.second && a.link == b.link;
}

static bool same_component(const model_slot *slot, const keel_world *world, model_component component)
{
    const keel_type *type = type_of(component);
    any_value value;
    bool has = slot->has & bit(component);
    if (keel_entity_get(world, slot->handle, type, &value) != has ||
        keel_entity_enabled(world, slot->handle, type) != (has && !(slot->off & bit(component))))
        return false;
    if (has && component == HOLDER && *value.holder.token != 0)
        return false;
    return !has || !type->size || same_payload(value.payload, slot->values[component]);
}

static bool same_slot(const model_slot *slot, const keel_world *world)
{
    const char *name = keel_entity_name(world, slot->handle);
    if (keel_alive(world, slot->handle) != slot->alive ||
        keel_entity_reserved(world, slot->handle) != slot->reserved ||
        keel_alive(world, slot->handle - ((keel_entity)1 << 32)))
        return false;
    if (name && slot->name ? strcmp(name, slot->name) != 0 : name != slot->name)
        return false;
    for (model_component component = 0; slot->alive && component < COMPONENTS; component++)
        if (!same_component(slot, world, component))
            return false;
    return true;
}

static bool same_list(const entity_list *a, const entity_list *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof(keel_entity)) == 0;
}

void compare_entities(model *model, const keel_world *world)
{
    size_t visible = 0;
    long holders = 0;
    for (const model_slot *slot = model->slots; slot < model->slots + model->slot_count; slot++) {
        cr_assert(same_slot(slot, world), "they differ at %s", described(world, slot->handle));
        visible += slot->alive && !(slot->has & bit(HIDDEN));
        holders += (slot->has & bit(HOLDER)) != 0;
    }
    cr_assert_eq(keel_world_count(world), visible);
    cr_assert_eq(owned_ledger()->live, holders);

    entity_list expected;
    entity_list found;
    model_list(model, NULL, &expected);
    found.count = keel_world_entities(world, found.items, MOST_ALIVE);
    cr_assert(same_list(&found, &expected));
}

/* The components of the query's terms of that kind. */
static unsigned terms_of(const model_query *query, keel_term_kind kind)
{
    unsigned components = 0;
    for (size_t index = 0; index < query->term_count; index++)
        components |= query->terms[index].kind == kind ? bit(query->terms[index].component) : 0;
    return components;
}

static size_t batch_rows_of(const keel_world *world, keel_entity entity)
{
    const keel_type *const *components = keel_entity_components(world, entity, NULL);
    keel_table_info table = {0};
    for (size_t index = 0; keel_world_table_at(world, index, &table) && table.components != components;)
        index++;
    return table.batch_rows;
}

/* A batch goes on while the matches are neighbours short of the next multiple of `batch_rows`, and agree on
 * the optional terms. */
static size_t batch_length(model *model, const model_query *query, const keel_world *world,
                           const keel_entity *matches, size_t match_count)
{
    const model_slot *first = model_slot_of(model, matches[0]);
    const entity_list *table = &model->tables[first->has];
    unsigned optional = terms_of(query, KEEL_TERM_OPTIONAL_READ) | terms_of(query, KEEL_TERM_OPTIONAL_WRITE);
    size_t batch_rows = batch_rows_of(world, matches[0]);
    size_t row = 0;
    while (table->items[row] != matches[0])
        row++;

    size_t length = 1;
    while (length < match_count && row + length < table->count && (row + length) % batch_rows != 0 &&
           table->items[row + length] == matches[length] &&
           !((model_slot_of(model, matches[length])->off ^ first->off) & optional))
        length++;
    return length;
}

/* Compares one row's view of a component, whose pointers start at `column`. Returns its `first`, if any. */
static int32_t *compare_view(const model_slot *slot, model_component component, const keel_batch *batch,
                             size_t column, size_t row)
{
    void *view = keel_batch_column(batch, column);
    cr_assert_eq(view != NULL, (slot->has & ~slot->off & bit(component)) != 0);
    if (!view || !type_of(component)->size)
        return NULL;
    if (component == BULKY) {
        Bulky *bulky = (Bulky *)view + row;
        cr_assert(same_payload((payload){bulky->first, bulky->second, bulky->link}, slot->values[component]));
        return &bulky->first;
    }
    payload seen = {((int32_t *)view)[row], ((int32_t *)keel_batch_column(batch, column + 1))[row],
                    ((keel_entity *)keel_batch_column(batch, column + 2))[row]};
    cr_assert(same_payload(seen, slot->values[component]));
    return (int32_t *)view + row;
}

static void visit_row(model_slot *slot, const model_query *query, const keel_batch *batch, size_t row)
{
    size_t column = 0;
    for (size_t index = 0; index < query->term_count; index++) {
        keel_term_kind kind = query->terms[index].kind;
        model_component component = query->terms[index].component;
        if (kind > KEEL_TERM_OPTIONAL_WRITE)
            continue;
        int32_t *first = compare_view(slot, component, batch, column, row);
        if (first && (kind == KEEL_TERM_WRITE || kind == KEEL_TERM_OPTIONAL_WRITE)) {
            *first = ++slot->values[component].first;
            model_touch(slot, bit(component));
        }
        column += component == BULKY || !type_of(component)->size ? 1 : type_of(component)->field_count;
    }
}

/* Passes over matches up to `entity`, which only a `changed` term excuses, for those that have not
 * changed. */
static size_t skip_to(model *model, size_t query_index, const entity_list *matches, size_t next,
                      keel_entity entity)
{
    unsigned watched = terms_of(&model->queries[query_index], KEEL_TERM_CHANGED);
    for (; next < matches->count && matches->items[next] != entity; next++)
        cr_assert(watched && !(model_slot_of(model, matches->items[next])->unseen[query_index] & watched));
    return next;
}

void compare_loop(model *model, keel_world *world, size_t query_index)
{
    const model_query *query = &model->queries[query_index];
    entity_list matches;
    entity_list found;
    model_list(model, query, &matches);
    found.count = keel_query_entities(query->real, found.items, MOST_ALIVE);
    cr_assert(same_list(&found, &matches));

    struct {
        keel_batch header;
        void *columns[MOST_TERMS * (PAYLOAD_FIELDS + 1)];
    } batch;
    size_t next = 0;
    keel_iterator loop;
    cr_assert(keel_iterator_open(&loop, query->real, NULL));
    while (keel_iterator_next(&loop, &batch)) {
        next = skip_to(model, query_index, &matches, next, batch.header.entities[0]);
        cr_assert_lt(next, matches.count);
        cr_assert_eq(batch.header.count,
                     batch_length(model, query, world, matches.items + next, matches.count - next));
        KEEL_ROWS(row, batch.header) {
            cr_assert_eq(batch.header.entities[row], matches.items[next++]);
            model_slot *slot = model_slot_of(model, batch.header.entities[row]);
            visit_row(slot, query, &batch.header, row);
            slot->unseen[query_index] = 0;
        }
    }
    keel_iterator_close(&loop);
    skip_to(model, query_index, &matches, next, KEEL_NULL_ENTITY);
}
