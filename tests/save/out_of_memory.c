/* Each allocation, and each hook, failing in turn. */
#include "sample.h"

SAVE_TEST(out_of_memory, saving_fails_cleanly_and_keeps_the_old_bytes)
{
    cr_assert(keel_world_save_bytes(test->loaded, &test->bytes));
    size_t empty_size = test->bytes.size;
    capture_sample(test->saved, test->snapshot);
    size_t blocks = test->heap.blocks;

    size_t nth = 1;
    for (; test_heap_fail_at(&test->heap, nth), !keel_snapshot_save_bytes(test->snapshot, &test->bytes);
         nth++) {
        assert_error(&test->errors, KEEL_ERROR_MEMORY, "cannot save", "out of memory");
        cr_assert(test_heap_recover(&test->heap) && test->heap.blocks == blocks &&
                  test->bytes.size == empty_size);
    }
    cr_assert(nth > 1 && !test_heap_recover(&test->heap));
}

/* Into a fresh world each time, so that no attempt profits from the room that the last one made. */
static void fail_each_allocation(fixture *test, const keel_load_desc *desc)
{
    fill_sample(test->saved);
    cr_assert(keel_world_save(test->saved, "sample.save"));
    size_t nth = 1;
    for (bool refused = true; refused; nth++) {
        keel_world_destroy(test->loaded);
        test->loaded = keel_world_create(&(keel_world_desc){.allocator = test_heap_allocator(&test->heap),
                                                            .on_error = error_log_handler(&test->errors)});
        keel_entity_set_name(test->loaded, keel_spawn(test->loaded), "before");
        uint64_t hash = keel_world_hash(test->loaded);

        test_heap_fail_at(&test->heap, nth);
        bool ok = keel_world_load(test->loaded, "sample.save", desc);
        refused = test_heap_recover(&test->heap);
        cr_assert_eq(ok, !refused, "allocation %zu", nth);
        /* The copy hook of a kept blob allocates. */
        if (refused &&
            !error_log_has(&test->errors, KEEL_ERROR_CALLBACK, ERROR_FRAGMENTS("copy hook of Story")))
            assert_error(&test->errors, KEEL_ERROR_MEMORY, "out of memory");
        error_log_clear(&test->errors);
        cr_assert(ok || keel_world_hash(test->loaded) == hash);
    }
    cr_assert_gt(nth, 50);
}

SAVE_TEST(out_of_memory, loading_fails_cleanly_and_changes_nothing)
{
    fail_each_allocation(test, &(keel_load_desc){SAMPLE_TYPES});
    assert_sample(test->loaded);
}

SAVE_TEST(out_of_memory, so_does_loading_without_the_types)
{
    fail_each_allocation(test, &(keel_load_desc){.unknown = KEEL_UNKNOWN_KEEP});
}

SAVE_TEST(out_of_memory, a_hook_that_refuses_is_named_and_nothing_leaks)
{
    capture_sample(test->saved, test->snapshot);
    cr_assert(keel_snapshot_save(test->snapshot, "sample.save"));
    uint64_t hash = keel_snapshot_hash(test->snapshot);
    ledger *ledger = sample_ledger();
    long live = ledger->live;

    long nth = 1;
    for (; ledger->failing_call = ledger->calls + nth,
           !keel_snapshot_load(test->snapshot, "sample.save", &(keel_load_desc){SAMPLE_TYPES});
         nth++) {
        assert_error(&test->errors, KEEL_ERROR_CALLBACK, "cannot load sample.save", " hook of ");
        cr_assert(ledger->live == live && keel_snapshot_hash(test->snapshot) == hash);
    }
    cr_assert_gt(nth, 5);
}
