/* The helpers that support.h declares. */
#include "support.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

static void record_error(const keel_scheduler_error *error, void *context)
{
    error_log *log = context;
    if (log->count < MOST_ERRORS) {
        log->codes[log->count] = error->code;
        snprintf(log->messages[log->count], TEXT_CAPACITY, "%s", error->message);
    }
    log->count++;
}

keel_scheduler_error_handler log_to(error_log *log)
{
    return (keel_scheduler_error_handler){record_error, log};
}

void expect_error(error_log *log, keel_scheduler_error_code code, const char *text)
{
    cr_assert(log->checked < log->count && log->checked < MOST_ERRORS, "no error says: %s", text);
    const char *message = log->messages[log->checked];
    cr_assert(strstr(message, text), "\"%s\" does not say \"%s\"", message, text);
    cr_assert_eq(log->codes[log->checked], code, "wrong code for: %s", message);
    if (++log->checked == log->count)
        log->checked = log->count = 0;
}

void expect_no_more_errors(const error_log *log)
{
    cr_assert_eq(log->count, 0, "unexpected error: %s", log->messages[log->checked % MOST_ERRORS]);
}

static void *counted_allocate(size_t size, size_t alignment, void *context)
{
    counted_heap *heap = context;
    void *block = NULL;
    if (++heap->calls == heap->refuse_call || posix_memalign(&block, alignment, size) != 0)
        return NULL;
    heap->live_bytes += size;
    return memset(block, 0xA5, size);
}

static void counted_release(void *block, size_t size, size_t alignment, void *context)
{
    (void)alignment;
    counted_heap *heap = context;
    heap->live_bytes -= size;
    free(block);
}

keel_scheduler_allocator count_in(counted_heap *heap)
{
    return (keel_scheduler_allocator){counted_allocate, counted_release, heap};
}

static void submit(void (*job)(void *data), void *data, void *context)
{
    test_host *host = context;
    host->submitted++;
    if (host->kind == HOST_INLINE) {
        job(data);
        return;
    }
    pthread_mutex_lock(&host->lock);
    if (host->job_count == MOST_JOBS)
        abort();
    host->jobs[host->job_count++] = (host_job){job, data};
    pthread_cond_signal(&host->changed);
    pthread_mutex_unlock(&host->lock);
}

static bool run_one_job(test_host *host, bool may_wait)
{
    pthread_mutex_lock(&host->lock);
    while (may_wait && host->job_count == 0 && !host->closing)
        pthread_cond_wait(&host->changed, &host->lock);
    host_job job = host->job_count > 0 ? host->jobs[--host->job_count] : (host_job){0};
    pthread_mutex_unlock(&host->lock);
    if (job.run)
        job.run(job.data);
    return job.run != NULL;
}

static void *serve_jobs(void *host)
{
    while (run_one_job(host, true))
        continue;
    return NULL;
}

void run_late_jobs(test_host *host)
{
    while (run_one_job(host, false))
        continue;
}

keel_executor *host_open(test_host *host, executor_kind kind, keel_executor_desc desc)
{
    *host = (test_host){.kind = kind};
    pthread_mutex_init(&host->lock, NULL);
    pthread_cond_init(&host->changed, NULL);
    if (kind == SERIAL)
        return NULL;
    if (kind != POOL) {
        desc.submit = submit;
        desc.context = host;
    }
    if (kind == HOST_THREAD)
        cr_assert_eq(pthread_create(&host->thread, NULL, serve_jobs, host), 0);
    host->executor = keel_executor_create(&desc);
    cr_assert_not_null(host->executor);
    return host->executor;
}

void host_close(test_host *host)
{
    keel_executor_destroy(host->executor);
    pthread_mutex_lock(&host->lock);
    host->closing = true;
    pthread_cond_signal(&host->changed);
    pthread_mutex_unlock(&host->lock);
    if (host->kind == HOST_THREAD)
        pthread_join(host->thread, NULL);
    run_late_jobs(host);
    pthread_cond_destroy(&host->changed);
    pthread_mutex_destroy(&host->lock);
}

void fixture_open(fixture *test, keel_scheduler_desc desc)
{
    memset(test, 0, sizeof *test);
    desc.on_error = log_to(&test->errors);
    test->scheduler = keel_scheduler_create(&desc);
    cr_assert_not_null(test->scheduler);
    test->stage = keel_scheduler_add_stage(test->scheduler, "main");
    cr_assert_eq(test->stage, 1);
}

void fixture_close(fixture *test)
{
    keel_scheduler_destroy(test->scheduler);
    expect_no_more_errors(&test->errors);
}

static void leave_trail(void *const *arguments, void *context)
{
    (void)arguments;
    const struct step *step = context;
    char *trail = step->owner->trail;
    size_t length = strlen(trail);
    snprintf(trail + length, TEXT_CAPACITY - length, "%s%s", length > 0 ? " " : "", step->name);
}

bool try_add(fixture *test, keel_scheduler_system_desc desc)
{
    if (desc.stage == 0)
        desc.stage = test->stage;
    if (!desc.run) {
        cr_assert_lt(test->step_count, MOST_STEPS);
        test->steps[test->step_count] = (struct step){test, desc.name};
        desc.run = leave_trail;
        desc.context = &test->steps[test->step_count++];
    }
    return keel_scheduler_add_system(test->scheduler, &desc);
}

const char *run_trail(fixture *test, keel_stage stage)
{
    test->trail[0] = '\0';
    return keel_scheduler_run(test->scheduler, stage) ? test->trail : "(refused)";
}

void do_nothing(void *const *arguments, void *context)
{
    (void)arguments;
    (void)context;
}

void meet(atomic_uint *arrived, unsigned party)
{
    unsigned complete = (atomic_fetch_add(arrived, 1) / party + 1) * party;
    while (atomic_load(arrived) < complete)
        sched_yield();
}

void pause_for(long microseconds)
{
    struct timespec left = {.tv_nsec = microseconds * 1000};
    while (nanosleep(&left, &left) != 0)
        continue;
}

char *read_back(FILE *file)
{
    long length = ftell(file);
    cr_assert_geq(length, 0);
    char *text = calloc((size_t)length + 1, 1);
    cr_assert_eq(fseek(file, 0, SEEK_SET), 0);
    cr_assert_eq(fread(text, 1, (size_t)length, file), (size_t)length);
    fclose(file);
    return text;
}
