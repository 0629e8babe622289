/* A section while its owner writes or reads it. What is written goes into an archive, or only into a hash. */
#ifndef KW_SECTION_H
#define KW_SECTION_H

#include "snapshot/archive.h"

struct keel_section {
    const char *name;
    const keel_error_handler *on_error;
    keel_error_handler relay; /* lent to its owner, and leads to keel_section_fail */
    archive *archive;         /* NULL when it only feeds `hash` */
    bool reading;
    bool begun; /* a record has been written */
    bool failed;

    size_t next; /* the records that are left to read */
    size_t end;

    uint64_t hash;
    const keel_type *type; /* of the latest record, or NULL if its values are to be ignored */
    size_t count;
};

/* Appends a section with what `desc` writes. Reports failure, after which the archive should be cleared. */
bool kw_section_store(archive *archive, const keel_section_desc *desc, const keel_error_handler *on_error);

/* Hands a stored section to `desc`. Reports failure. */
bool kw_section_restore(const archive *archive, const stored_section *stored, const keel_section_desc *desc,
                        const keel_error_handler *on_error);

/* What keel_world_hash_with gives for a world of that hash and the stored sections. */
uint64_t kw_sections_hash(const archive *archive, uint64_t world_hash);

#endif
