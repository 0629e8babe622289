/* Everything that differs between operating systems and processors, except what pthreads already covers. */
#ifndef KEEL_SCHEDULER_SRC_PLATFORM_H
#define KEEL_SCHEDULER_SRC_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE 64

/* Monotonic. */
uint64_t keel_si_clock_ns(void);

/* The processors that this process may use; at least 1. */
uint32_t keel_si_processor_count(void);

/* Tells the processor that this thread is spinning. */
void keel_si_relax(void);

void *keel_si_heap_allocate(size_t size, size_t alignment, void *context);
void keel_si_heap_release(void *block, size_t size, size_t alignment, void *context);

/* Rounding, flushing of subnormals and traps, but not the flags that record exceptions. */
typedef uint64_t float_mode;

/* Puts this thread in the default mode, and returns the mode to give back to it. */
float_mode keel_si_float_mode_reset(void);
void keel_si_float_mode_restore(float_mode mode);

#endif
