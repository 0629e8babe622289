/* Sections that feed a hash. */
#include "type.h"

struct keel_section {
    uint64_t hash;
    const keel_type *type; /* of the latest record */
    size_t count;
};

void keel_section_write(keel_section *section, const char *label, const keel_type *type, const void *values,
                        size_t count)
{
    section->hash = keel_hash_text(mix(section->hash, section->count), label);
    section->type = type_key(type) ? type : NULL;
    section->count = 0;
    if (section->type)
        section->hash = keel_hash_text(section->hash, type->name);
    keel_section_extend(section, values, count);
}

void keel_section_extend(keel_section *section, const void *values, size_t count)
{
    if (section->type)
        section->hash = keel_hash_values(section->hash, section->type, values, count);
    section->count += count;
}

bool keel_section_hashing(const keel_section *section)
{
    (void)section;
    return true;
}

uint64_t keel_hash_section(uint64_t hash, void (*write)(keel_section *section, const void *context),
                           const void *context)
{
    keel_section section = {.hash = hash};
    write(&section, context);
    return mix(section.hash, section.count);
}
