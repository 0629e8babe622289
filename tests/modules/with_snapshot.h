/* A spare snapshot for each test of a suite: TestSuite(name, .init = set_up, .fini = clean_up). */
#ifndef TESTS_MODULES_WITH_SNAPSHOT_H
#define TESTS_MODULES_WITH_SNAPSHOT_H

#include "fixture.h"

static keel_snapshot *snapshot;

static inline void set_up(void)
{
    snapshot = keel_snapshot_create(NULL);
}

static inline void clean_up(void)
{
    keel_snapshot_destroy(snapshot);
    tear_down();
}

#endif
