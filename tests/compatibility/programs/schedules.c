/* libscheduler: a host's job system, a provider, sets, conditions, and looking at the result. Prints:
 *   2 threads, 100 squares add up to 328350
 *   resolving for deposit
 *   resolving for interest
 *   deposit and interest are ambiguous over balance
 *   balance 20, then 30
 *   work: deposit ran 2, enabled 1
 *   work: interest ran 1, enabled 0
 *   close: audit ran 0, enabled 1
 *   a plan and a trace were written 1
 *   a parameter is refused 1
 */
#include <keel/scheduler.h>
#include <stdio.h>
#include <string.h>

static int balance, squares[100];

static void run_at_once(void (*job)(void *data), void *data, void *context)
{
    (void)context;
    job(data);
}

static void square(size_t begin, size_t end, void *context)
{
    for (size_t i = begin; i < end; i++)
        ((int *)context)[i] = (int)(i * i);
}

static bool resolve(keel_resolver *resolver, const void *parameter, void **argument, void *context)
{
    if (strcmp(parameter, "balance") != 0)
        return keel_resolver_fail(resolver, "there is no such account");
    printf("resolving for %s\n", keel_resolver_system(resolver));
    *argument = context;
    return keel_resolver_access(resolver, (keel_access){.key = 1, .writes = true, .name = "balance"});
}

static void deposit(void *const *arguments, void *context)
{
    (void)context;
    *(int *)arguments[0] += 10;
}

static void pay_interest(void *const *arguments, void *context)
{
    (void)context;
    *(int *)arguments[0] *= 2;
}

static bool is_overdrawn(void *context)
{
    return *(const int *)context < 0;
}

static void print_pair(const keel_ambiguity *pair, void *context)
{
    fprintf(context, "%s and %s are ambiguous over %s\n", pair->first, pair->second, pair->key);
}

static void inspect(const keel_scheduler *scheduler)
{
    keel_system_info info;
    for (size_t i = 0; keel_scheduler_system_at(scheduler, i, &info); i++)
        printf("%s: %s ran %d, enabled %d\n", info.stage_name, info.name, (int)info.runs, info.enabled);

    FILE *file = fopen("plan.txt", "w");
    if (!file)
        return;
    bool written = keel_scheduler_print_plan(scheduler, KEEL_PLAN_DOT, file) &&
                   keel_scheduler_print_trace(scheduler, file);
    printf("a plan and a trace were written %d\n", written && ftell(file) > 0);
    fclose(file);
}

static void run_a_bank(keel_executor *executor)
{
    keel_scheduler *scheduler = keel_scheduler_create(
        &(keel_scheduler_desc){.executor = executor, .provider = {.resolve = resolve, .context = &balance}});
    keel_stage work = keel_scheduler_add_stage(scheduler, "work");
    keel_stage close = keel_scheduler_add_stage(scheduler, "close");
    const void *account[] = {"balance"};
    keel_scheduler_system_desc systems[] = {
        {.name = "deposit", .stage = work, .run = deposit, .parameters = account, .parameter_count = 1},
        {.name = "interest",
         .stage = work,
         .run = pay_interest,
         .parameters = account,
         .parameter_count = 1,
         .sets = "extras"},
        {.name = "audit",
         .stage = close,
         .run = deposit,
         .condition = {is_overdrawn, &balance},
         .exclusive = true},
    };
    keel_scheduler_add_set(scheduler, &(keel_scheduler_set_desc){.name = "extras", .after = "fees?"});
    for (size_t i = 0; i < 3; i++)
        keel_scheduler_add_system(scheduler, &systems[i]);
    keel_scheduler_prepare(scheduler);
    keel_scheduler_ambiguities(scheduler, print_pair, stdout);

    keel_scheduler_profile(scheduler, &(keel_profile_desc){.timings = true, .trace_length = 16});
    keel_scheduler_run_stages(scheduler, work, close);
    printf("balance %d, ", balance);
    keel_scheduler_enable(scheduler, "extras", false);
    keel_scheduler_run(scheduler, work);
    printf("then %d\n", balance);
    inspect(scheduler);
    keel_scheduler_destroy(scheduler);
}

static void print_refusal(const keel_scheduler_error *error, void *context)
{
    (void)context;
    printf("a parameter is refused %d\n", error->code == KEEL_SCHEDULER_ERROR_PARAMETER);
}

static bool prepare_a_mistake(void)
{
    keel_scheduler *scheduler = keel_scheduler_create(
        &(keel_scheduler_desc){.provider = {resolve, NULL}, .on_error = {print_refusal, NULL}});
    const void *account[] = {"savings"};
    keel_scheduler_system_desc system = {"deposit", keel_scheduler_add_stage(scheduler, "work"), deposit,
                                         .parameters = account, .parameter_count = 1};
    bool prepared = keel_scheduler_add_system(scheduler, &system) && keel_scheduler_prepare(scheduler);
    keel_scheduler_destroy(scheduler);
    return prepared;
}

int main(void)
{
    keel_executor *executor =
        keel_executor_create(&(keel_executor_desc){.threads = 2, .submit = run_at_once, .eager = true});
    uint64_t history = 0;
    keel_parallel_desc loop = {
        .count = 100, .run = square, .context = squares, .grain = 10, .history = &history};
    keel_executor_parallel_for(executor, &loop);
    int sum = 0;
    for (size_t i = 0; i < 100; i++)
        sum += squares[i];
    printf("%u threads, 100 squares add up to %d\n", (unsigned)keel_executor_threads(executor), sum);

    run_a_bank(executor);
    keel_executor_destroy(executor);
    return prepare_a_mistake() ? 1 : 0;
}
