/* Counting the heap by asking the C library. Every subject allocates from it, so all are counted alike, with
 * malloc's own overhead and with what they have reserved but not yet touched. */
#include "harness.hpp"

#include <thread>

#if defined(__GLIBC__)
#include <malloc.h>
#elif defined(__APPLE__)
#include <malloc/malloc.h>
#endif

namespace
{

std::optional<double> bytes_in_use()
{
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
#elif defined(__APPLE__)
    return static_cast<double>(mstats().bytes_used);
#else
    return std::nullopt;
#endif
}

} // namespace

/* Blocks in a thread's cache count as in use. A new thread's cache starts empty, and is emptied as it ends.
 */
std::optional<double> heap_growth(Steps &steps)
{
    const std::optional<double> before = bytes_in_use();
    std::thread([&] { steps.run(); }).join();
    const std::optional<double> after = bytes_in_use();

    /* A count that stands still is of a heap that something has replaced, as a sanitizer does. */
    if (!before || !after || *after <= *before)
        return std::nullopt;
    return *after - *before;
}

void trim_heap()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
