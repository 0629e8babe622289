/* A script's system as Keel holds it: system.c fills this in, and routine.c runs it. */
#ifndef KL_ROUTINE_H
#define KL_ROUTINE_H

#include "system.h"

enum {
    /* Keel's parameters begin with the realm's service, and then the change or notice, if there is one. */
    SUBJECT = 1
};

/* One of a system's functions. */
typedef struct routine {
    const char *key;
    keel_function function;
    size_t first; /* of Keel's parameters, the first that the script declared */
    const parameter *parameters;
} routine;

typedef struct scripted {
    realm *realm;
    system_sort sort;
    routine body;
    routine cleanup;
    routine condition;
} scripted;

/* A kind of change or notice, and a script's word for it. */
typedef struct occasion {
    const char *word;
    uint32_t bit;
} occasion;

/* Each ends with one that has no word. */
extern const occasion kl_changes[];
extern const occasion kl_notices[];

/* For a keel_function's `run`. The call's context is the `scripted`. */
bool kl_run_body(keel_call *call, void *const *arguments);
bool kl_run_cleanup(keel_call *call, void *const *arguments);
bool kl_run_condition(keel_call *call, void *const *arguments);

#endif
