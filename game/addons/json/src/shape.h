/* The declarations in a scene's "components": types as JSON, in both directions. */
#ifndef KJ_SHAPE_H
#define KJ_SHAPE_H

#include "read/document.h"
#include "support/words.h"
#include "write/output.h"

/* read_shape.c. The type lies among the document's values, and has no default yet. */
keel_type *kj_read_shape(document *doc, const node *from, const char *name);
/* Whether values written for `declared` mean the same to the program, whose type may have grown since. */
bool kj_check_shape(const document *doc, const node *from, const keel_type *declared, const keel_type *own);
/* The name that a key stands for. */
const char *kj_unescape(const char *key);

/* write_shape.c */
void kj_write_shape(output *out, const keel_type *type);

#endif
