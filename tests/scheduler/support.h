/* What the scheduler's tests share: a log of errors, a counting allocator, executors of every kind, and a
 * schedule that records which systems ran. */
#ifndef KEEL_TESTS_SCHEDULER_SUPPORT_H
#define KEEL_TESTS_SCHEDULER_SUPPORT_H

#include <keel/scheduler.h>

#include <criterion/criterion.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    MOST_ERRORS = 16,
    MOST_JOBS = 16,
    MOST_STEPS = 32,
    TEXT_CAPACITY = 4096,
    NAME_CAPACITY = 32,
};

typedef struct error_log {
    size_t count;
    size_t checked;
    keel_scheduler_error_code codes[MOST_ERRORS];
    char messages[MOST_ERRORS][TEXT_CAPACITY];
} error_log;

keel_scheduler_error_handler log_to(error_log *log);

/* The oldest error not yet checked has this code, and its message holds this text. */
void expect_error(error_log *log, keel_scheduler_error_code code, const char *text);
void expect_no_more_errors(const error_log *log);

typedef struct counted_heap {
    atomic_size_t calls;
    atomic_size_t live_bytes;
    size_t refuse_call; /* counted from 1; 0 refuses none */
} counted_heap;

keel_scheduler_allocator count_in(counted_heap *heap);

typedef enum executor_kind {
    SERIAL,
    POOL,
    HOST_THREAD, /* one thread of the host's runs all jobs in turn */
    HOST_INLINE, /* `submit` calls the job at once */
    HOST_LATE,   /* jobs wait for run_late_jobs */
    EXECUTOR_KINDS,
} executor_kind;

typedef struct host_job {
    void (*run)(void *data);
    void *data;
} host_job;

/* An executor, and the job system behind it if it has one. */
typedef struct test_host {
    keel_executor *executor;
    executor_kind kind;
    atomic_size_t submitted;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    host_job jobs[MOST_JOBS];
    size_t job_count;
    bool closing;
} test_host;

keel_executor *host_open(test_host *host, executor_kind kind, keel_executor_desc desc);
void run_late_jobs(test_host *host);

/* Destroys the executor first, and then runs the jobs that are left. */
void host_close(test_host *host);

/* A scheduler with one stage, "main", whose systems write their names to `trail`. */
typedef struct fixture {
    keel_scheduler *scheduler;
    keel_stage stage;
    error_log errors;
    char trail[TEXT_CAPACITY];
    struct step {
        struct fixture *owner;
        const char *name;
    } steps[MOST_STEPS];
    size_t step_count;
} fixture;

void fixture_open(fixture *test, keel_scheduler_desc desc);

/* Also fails the test if an error was reported and not expected. */
void fixture_close(fixture *test);

/* A test between its file's set_up and tear_down. Criterion's own `.fini` cannot fail a test. */
#define FIXTURE_TEST(suite, name) \
    static void name(void);       \
    Test(suite, name)             \
    {                             \
        set_up();                 \
        name();                   \
        tear_down();              \
    }                             \
    static void name(void)

/* Without a `stage` the system goes in "main", and without a `run` it writes to the trail. */
bool try_add(fixture *test, keel_scheduler_system_desc desc);
const char *run_trail(fixture *test, keel_stage stage);

#define TRY_ADD(test, ...) try_add(test, (keel_scheduler_system_desc){.name = __VA_ARGS__})
#define ADD(test, ...) cr_assert(TRY_ADD(test, __VA_ARGS__))
#define ADD_SET(test, ...) \
    cr_assert(keel_scheduler_add_set((test)->scheduler, &(keel_scheduler_set_desc){.name = __VA_ARGS__}))
#define PREPARE(test) cr_assert(keel_scheduler_prepare((test)->scheduler), "%s", (test)->errors.messages[0])
#define READS(number, label) .access = &(keel_access){number, false, label}, .access_count = 1
#define WRITES(number, label) .access = &(keel_access){number, true, label}, .access_count = 1

void do_nothing(void *const *arguments, void *context);

/* Returns once `arrived` has been raised to a multiple of `party`, so only if that many threads get here. */
void meet(atomic_uint *arrived, unsigned party);

/* Takes at least this long. */
void pause_for(long microseconds);

/* Closes the file, and returns what was written to it. The caller frees that. */
char *read_back(FILE *file);

#endif
