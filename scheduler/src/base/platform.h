/* Everything that differs between operating systems and processors, except what pthreads already covers. */
#ifndef KS_PLATFORM_H
#define KS_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

#define CACHE_LINE 64

/* Monotonic. */
uint64_t ks_clock_ns(void);

/* The processors that this process may use; at least 1. */
uint32_t ks_processor_count(void);

/* Tells the processor that this thread is spinning. */
void ks_relax(void);

void *ks_heap_allocate(size_t size, size_t alignment, void *context);
void ks_heap_release(void *block, size_t size, size_t alignment, void *context);

/* Rounding, flushing of subnormals and traps, but not the flags that record exceptions. */
typedef uint64_t float_mode;

/* Puts this thread in the default mode, and returns the mode to give back to it. */
float_mode ks_float_mode_reset(void);
void ks_float_mode_restore(float_mode mode);

#endif
