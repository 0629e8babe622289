/* A small game that keeps every store busy, for tests of snapshots and memory. */
#ifndef TESTS_MODULES_SCENE_H
#define TESTS_MODULES_SCENE_H

#include "fixture.h"

/* Fills a fresh `builder`. The scene repeats itself every SCENE_PERIOD ticks, but for its random numbers. */
void build_scene(uint32_t threads, uint64_t seed);

enum {
    SCENE_PERIOD = 12
};

#endif
