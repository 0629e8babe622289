/* The clock, the processor count, aligned memory and the floating-point mode, for each platform. */
#include "base/platform.h"

#include <stdlib.h>

#define NS_PER_SECOND UINT64_C(1000000000)

#ifdef _WIN32

#include <malloc.h>
#include <windows.h>

uint64_t ks_clock_ns(void)
{
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&counter);
    QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart;
    uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * NS_PER_SECOND + ticks % rate * NS_PER_SECOND / rate;
}

uint32_t ks_processor_count(void)
{
    SYSTEM_INFO info;
    GetSystemInfo(&info);
    return info.dwNumberOfProcessors;
}

static void *allocate_aligned(size_t size, size_t alignment)
{
    return _aligned_malloc(size, alignment);
}

static void release_aligned(void *block)
{
    _aligned_free(block);
}

#else

#include <sched.h>
#include <time.h>
#include <unistd.h>

uint64_t ks_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint32_t ks_processor_count(void)
{
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    return 1;
#else
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
#endif
}

static void *allocate_aligned(size_t size, size_t alignment)
{
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

static void release_aligned(void *block)
{
    free(block);
}

#endif

void *ks_heap_allocate(size_t size, size_t alignment, void *context)
{
    (void)context;
    return allocate_aligned(size, alignment);
}

void ks_heap_release(void *block, size_t size, size_t alignment, void *context)
{
    (void)size;
    (void)alignment;
    (void)context;
    release_aligned(block);
}

void ks_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("pause");
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#if defined(__x86_64__)

/* A mode is the control bits of MXCSR, with the x87 unit's above them. That unit computes long double, and
 * some C libraries ask it for the rounding direction. Its precision is left alone: the default varies. */
enum {
    SSE_CONTROL = 0xFFC0,
    SSE_DEFAULT = 0x1F80,
    X87_CONTROL = 0x0C3F,
    X87_DEFAULT = 0x003F,
    X87_SHIFT = 16,
    DEFAULT_MODE = SSE_DEFAULT | X87_DEFAULT << X87_SHIFT,
};

static float_mode exchange_mode(float_mode mode)
{
    uint32_t sse = 0;
    uint16_t x87 = 0;
    __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87));
    float_mode previous = (sse & SSE_CONTROL) | (float_mode)(x87 & X87_CONTROL) << X87_SHIFT;
    if (previous != mode) {
        sse = (sse & ~(uint32_t)SSE_CONTROL) | (uint32_t)(mode & SSE_CONTROL);
        x87 = (uint16_t)((x87 & ~X87_CONTROL) | mode >> X87_SHIFT);
        /* The x87 unit would trap on an exception that a task left recorded. */
        if ((x87 & X87_DEFAULT) != X87_DEFAULT)
            __asm__ volatile("fnclex");
        __asm__ volatile("ldmxcsr %0\n\tfldcw %1" : : "m"(sse), "m"(x87));
    }
    return previous;
}

#elif defined(__aarch64__)

#define DEFAULT_MODE 0

static float_mode exchange_mode(float_mode mode)
{
    float_mode previous = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(previous));
    if (previous != mode)
        __asm__ volatile("msr fpcr, %0" : : "r"(mode));
    return previous;
}

#else

#include <fenv.h>

#define DEFAULT_MODE FE_TONEAREST

static float_mode exchange_mode(float_mode mode)
{
    float_mode previous = (float_mode)fegetround();
    if (previous != mode)
        fesetround((int)mode);
    return previous;
}

#endif

float_mode ks_float_mode_reset(void)
{
    return exchange_mode(DEFAULT_MODE);
}

void ks_float_mode_restore(float_mode mode)
{
    /* Reading the mode is slow, and a task leaves it as it found it. */
    if (mode != DEFAULT_MODE)
        exchange_mode(mode);
}
