/* Types made at run time, and values outside any world, as a binding for another language uses them. Prints:
 *   12 bytes, sound 1, same key 1, lists 0 1
 *   ammo is field 1 at 4: 8 bytes, 4 items
 *   {power: 1.5, ammo: [1, 2, 3, 4]}
 *   found 1, listed 1, rebound 1, column holds 1.5
 *   Ada follows 8, hashes agree 1 1
 *   out of memory 1, a report gives 0, code 7
 *   checksum cbf43926
 */
#include <keel/world.h>
#include <stdio.h>

KEEL_COMPONENT(Gun, (float, power), (int16_t, ammo, array(4)));
KEEL_STRUCT(Pilot, (keel_string, name), (keel_entity, leader));

static keel_type *describe_gun(void)
{
    keel_field fields[] = {
        {.name = "power", .type = keel_type_builtin("float")},
        {.name = "ammo", .type = keel_type_builtin("int16"), .count = 4},
    };
    keel_type type = {.name = "Gun", .kind = KEEL_KIND_STRUCT};
    keel_type_lay_out(&type, fields, 2);
    printf("%u bytes, sound %d, same key %d, lists %d %d\n", (unsigned)type.size,
           keel_type_check(&type, NULL), keel_type_key(&type) == keel_type_key(KEEL_TYPE(Gun)),
           keel_type_has_lists(&type), keel_type_has_lists(KEEL_TYPE(Pilot)));
    return keel_type_copy(&type, NULL, NULL);
}

static void use_in_a_world(const keel_type *type, const Gun *gun)
{
    keel_world *world = keel_world_create(NULL);
    const keel_type *known = keel_world_register(world, type);
    bool listed = false;
    for (size_t i = 0; keel_world_component_at(world, i); i++)
        listed |= keel_world_component_at(world, i) == known;
    printf("found %d, listed %d, ", keel_world_find_component(world, "Gun") == known, listed);
    printf("rebound %d, ", keel_world_rebind(world, KEEL_TYPE(Gun)));
    keel_entity_spawn(world, &(keel_value){.type = known, .data = gun}, 1);

    keel_term term = {.kind = KEEL_TERM_READ, .component = known};
    keel_query *query =
        keel_query_create(world, &(keel_query_type){.name = "Guns", .terms = &term, .term_count = 1});
    size_t size = keel_query_batch_size(query);
    keel_batch *batch = keel_allocator_allocate(keel_world_allocator(world), size, _Alignof(keel_batch));
    keel_iterator iterator;
    keel_iterator_open(&iterator, query, NULL);
    while (keel_iterator_next(&iterator, batch))
        printf("column holds %g\n", *(const float *)keel_batch_column(batch, 0));
    keel_iterator_close(&iterator);
    keel_allocator_release(keel_world_allocator(world), batch, size, _Alignof(keel_batch));
    keel_query_destroy(query);
    keel_world_destroy(world);
}

static keel_entity add_one(keel_entity entity, void *context)
{
    (void)context;
    return entity + 1;
}

static void own_a_value(void)
{
    const keel_type *type = KEEL_TYPE(Pilot);
    Pilot view = {KEEL_STRING("Ada"), 7}, stored;
    if (!keel_value_store(type, &stored, &view, NULL))
        return;
    bool same = keel_hash_values(0, type, &stored, 1) == keel_hash_values(0, type, &view, 1);
    keel_value_remap(type, &stored, add_one, NULL);

    Pilot lent = stored;
    keel_value_lend(type, &lent);
    printf("%s follows %d, hashes agree %d %d\n", lent.name.text, (int)lent.leader, same,
           keel_hash_text(keel_hash_number(0, 1), "Ada") ==
               keel_hash_text(keel_hash_number(0, 1), lent.name.text));
    keel_value_destroy(type, &stored);
}

static void remember(const keel_error *error, void *context)
{
    *(keel_error_code *)context = error->code;
}

int main(void)
{
    keel_type *type = describe_gun();
    const keel_field *ammo = keel_type_find_field(type, "ammo");
    printf("ammo is field %d at %u: %u bytes, %u items\n", (int)(ammo - type->fields), (unsigned)ammo->offset,
           (unsigned)keel_field_size(ammo), (unsigned)keel_field_length(ammo));

    char text[64];
    Gun gun = {1.5f, {1, 2, 3, 4}};
    keel_value_format(type, &gun, text, sizeof text);
    puts(text);
    use_in_a_world(type, &gun);
    keel_type_destroy(type);
    own_a_value();

    keel_error_code code = KEEL_ERROR_ARGUMENT;
    keel_error_handler handler = {.report = remember, .context = &code};
    keel_value_report_uncopied(KEEL_TYPE(Pilot), NULL, &handler);
    printf("out of memory %d, ", code == KEEL_ERROR_MEMORY);
    bool result = keel_error_report(&handler, KEEL_ERROR_LIMIT, "%d too many", 3);
    printf("a report gives %d, code %d\n", result, (int)code);

    printf("checksum %08x\n", (unsigned)keel_checksum(keel_checksum(0, "1234", 4), "56789", 5));
    return 0;
}
