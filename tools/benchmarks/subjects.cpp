/* The subjects that this build has, and the services that they share. */
#include "harness.hpp"

#include <cstdlib>
#include <cstring>
#include <iostream>
#include <new>

namespace
{
constexpr std::align_val_t page_alignment{4096};
}

std::vector<const bench_subject *> built_subjects()
{
    /* clang-format off */
    return {
        &subject_keel_world,
        &subject_keel_game,
        &subject_keel_rollback,
        &subject_flat_structs,
        &subject_flat_columns,
#ifdef BENCH_WITH_ENTT
        &subject_entt,
#endif
#ifdef BENCH_WITH_FLECS
        &subject_flecs,
#endif
    };
    /* clang-format on */
}

std::vector<Column> columns()
{
    return {
        {keel_name},
        {flat_name},
        {entt_name, "install EnTT 3.16 where pkg-config finds it, or put micromamba on PATH"},
        {flecs_name, "install a release build of flecs 4.1 where pkg-config finds it"},
        {tree_name},
    };
}

void bench_fail(const char *message)
{
    std::cerr << "\nbench: " << message << '\n';
    std::_Exit(EXIT_FAILURE);
}

void *bench_allocate(size_t count, size_t size)
{
    void *block = operator new(count *size, page_alignment, std::nothrow);
    if (!block)
        bench_fail("out of memory");
    return std::memset(block, 0, count * size);
}

void bench_release(void *block)
{
    operator delete(block, page_alignment);
}
