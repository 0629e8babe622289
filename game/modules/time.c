/* The time module: simulation time from the tick count, and ticks from real time.
 *
 * Real time is banked as whole ticks and a remainder, in units of 1 / period_ticks of a nanosecond. A tick
 * costs exactly period_ns of those, so nothing is ever rounded away. */
#include "support/module.h"

#include <keel/game.h>

#include <float.h>

enum {
    DEFAULT_TICKS_PER_SECOND = 60,
    DEFAULT_MAX_TICKS = 8
};

typedef struct keel_clock {
    keel_game *game;
    keel_time time;
    keel_frame frame;
    uint32_t max_ticks;

    uint64_t owed_ticks;
    uint64_t remainder;
    double scale;
    double scale_carry; /* the part of a nanosecond that scaling has left over */
    uint64_t single_steps;
    bool paused;
    bool advancing;
} keel_clock;
KEEL_SERVICE(keel_clock);

int64_t keel_time_of_tick(const keel_time *time, uint64_t tick)
{
    if (!time || !time->period_ticks)
        return 0;
    int64_t within = (int64_t)(tick % time->period_ticks) * time->period_ns / time->period_ticks;
    int64_t moment = 0;
    if (__builtin_mul_overflow(tick / time->period_ticks, time->period_ns, &moment) ||
        __builtin_add_overflow(moment, within, &moment))
        return INT64_MAX;
    return moment;
}

/* How many whole ticks `span_ns` and `*remainder` make together. What is over becomes the remainder. */
static uint64_t count_ticks(const keel_time *time, uint64_t span_ns, uint64_t *remainder)
{
    uint64_t period = (uint64_t)time->period_ns;
    uint64_t units = (span_ns % period * time->period_ticks) + *remainder;
    *remainder = units % period;
    return (span_ns / period * time->period_ticks) + (units / period);
}

uint64_t keel_time_to_tick(const keel_time *time, int64_t moment_ns)
{
    if (!time || time->period_ns <= 0 || moment_ns <= 0)
        return 0;
    uint64_t round_up = (uint64_t)time->period_ns - 1;
    return count_ticks(time, (uint64_t)moment_ns, &round_up);
}

static void follow_tick(void *service)
{
    keel_clock *clock = service;
    keel_time *time = &clock->time;
    uint64_t tick = keel_game_tick(clock->game);
    int64_t before = tick == time->tick + 1 || !tick ? time->now_ns : keel_time_of_tick(time, tick - 1);
    time->tick = tick;
    time->now_ns = keel_time_of_tick(time, tick);
    time->step_ns = tick ? time->now_ns - before : keel_time_of_tick(time, 1);
}

static keel_clock *find_clock(const keel_game *game, const char *doing)
{
    return require_service(game, KEEL_TYPE(keel_clock), doing, "keel_time_module");
}

/* For what decides when ticks run, which no tick may see or change. */
static keel_clock *find_pace(const keel_game *game, const char *doing)
{
    keel_clock *clock = find_clock(game, doing);
    if (!clock || keel_game_turn(game) == KEEL_TURN_HOST || keel_game_turn(game) == KEEL_TURN_RENDER)
        return clock;
    keel_error_report(keel_game_error_handler(game), KEEL_ERROR_LOCKED,
                      "cannot %s from the simulation: real time is for the host and RENDER only", doing);
    return NULL;
}

const keel_time *keel_game_time(const keel_game *game)
{
    const keel_clock *clock = find_clock(game, "get the time");
    return clock ? &clock->time : NULL;
}

const keel_frame *keel_game_frame(const keel_game *game)
{
    const keel_clock *clock = find_pace(game, "get the frame");
    return clock ? &clock->frame : NULL;
}

bool keel_game_set_time_scale(keel_game *game, double scale)
{
    keel_clock *clock = find_pace(game, "set the time scale");
    if (!clock)
        return false;
    if (!(scale >= 0 && scale <= DBL_MAX))
        return GAME_FAIL(game, ARGUMENT,
                         "cannot set the time scale to %g: it must be finite and not negative", scale);
    clock->scale = scale;
    return true;
}

double keel_game_time_scale(const keel_game *game)
{
    const keel_clock *clock = find_pace(game, "get the time scale");
    return clock ? clock->scale : 0;
}

bool keel_game_set_paused(keel_game *game, bool paused)
{
    keel_clock *clock = find_pace(game, "pause or resume");
    if (!clock)
        return false;
    clock->paused = paused;
    if (!paused)
        clock->single_steps = 0;
    return true;
}

bool keel_game_paused(const keel_game *game)
{
    const keel_clock *clock = find_pace(game, "ask about the pause");
    return clock && clock->paused;
}

bool keel_game_single_step(keel_game *game)
{
    keel_clock *clock = find_pace(game, "take a single step");
    if (!clock)
        return false;
    if (!clock->paused)
        return GAME_FAIL(game, LIFECYCLE, "cannot take a single step: the game is not paused");
    clock->single_steps++;
    return true;
}

static uint64_t scale_time(keel_clock *clock, int64_t elapsed_ns)
{
    if (clock->scale == 1)
        return (uint64_t)elapsed_ns;
    double scaled = ((double)elapsed_ns * clock->scale) + clock->scale_carry;
    if (scaled >= (double)INT64_MAX)
        return INT64_MAX;
    uint64_t whole = (uint64_t)scaled;
    clock->scale_carry = scaled - (double)whole;
    return whole;
}

static void bank_time(keel_clock *clock, int64_t elapsed_ns)
{
    clock->owed_ticks += count_ticks(&clock->time, scale_time(clock, elapsed_ns), &clock->remainder);
    if (clock->owed_ticks > clock->max_ticks) {
        clock->frame.dropped_ns = keel_time_of_tick(&clock->time, clock->owed_ticks - clock->max_ticks);
        clock->owed_ticks = clock->max_ticks;
    }
}

static uint64_t *ticks_due(keel_clock *clock)
{
    return clock->paused ? &clock->single_steps : &clock->owed_ticks;
}

static bool run_due_ticks(keel_clock *clock, const keel_advance_desc *desc)
{
    while (*ticks_due(clock) && clock->frame.ticks < clock->max_ticks) {
        if (desc && desc->before_tick && !desc->before_tick(clock->game, desc->context))
            break;
        if (!*ticks_due(clock)) /* the host has just paused or resumed */
            break;
        --*ticks_due(clock);
        if (!keel_game_update(clock->game))
            return false;
        clock->frame.ticks++;
    }
    return true;
}

bool keel_game_advance(keel_game *game, int64_t elapsed_ns, const keel_advance_desc *desc)
{
    keel_clock *clock = find_clock(game, "advance");
    if (!clock || !keel_game_check_idle(game, "advance"))
        return false;
    if (clock->advancing)
        return GAME_FAIL(game, LIFECYCLE, "cannot advance from inside keel_game_advance");
    if (elapsed_ns < 0)
        return GAME_FAIL(game, ARGUMENT, "cannot advance by a negative time, %lld ns: use a monotonic clock",
                         (long long)elapsed_ns);

    clock->frame = (keel_frame){.elapsed_ns = elapsed_ns};
    if (!clock->paused)
        bank_time(clock, elapsed_ns);

    clock->advancing = true;
    bool ran = run_due_ticks(clock, desc);
    clock->frame.fraction =
        clock->owed_ticks ? 1 : (float)((double)clock->remainder / (double)clock->time.period_ns);
    ran = ran && keel_game_render(game);
    clock->advancing = false;
    return ran;
}

KEEL_SERVICE_INIT(keel_clock_init, keel_clock, clock, (optional_resource, keel_time_config, given),
                  (call, call))
{
    keel_time_config config = given ? *given : (keel_time_config){0};
    if (config.ticks_per_second && config.step_ns)
        return keel_call_fail(call, KEEL_ERROR_ARGUMENT,
                              "keel_time_config has both ticks_per_second and step_ns: give one");
    if (config.step_ns < 0 || config.ticks_per_second > KEEL_SECOND)
        return keel_call_fail(
            call, KEEL_ERROR_ARGUMENT,
            "keel_time_config asks for a step of less than a nanosecond: a second has at most "
            "1000000000 ticks");

    uint32_t rate = config.ticks_per_second ? config.ticks_per_second : DEFAULT_TICKS_PER_SECOND;
    keel_time *time = &clock->time;
    time->period_ticks = config.step_ns ? 1 : rate;
    time->period_ns = config.step_ns ? config.step_ns : KEEL_SECOND;
    time->step_seconds = (float)((double)time->period_ns / (double)KEEL_SECOND / time->period_ticks);

    clock->game = keel_call_game(call);
    clock->max_ticks = config.max_ticks ? config.max_ticks : DEFAULT_MAX_TICKS;
    clock->scale = 1;
    follow_tick(clock);
    return true;
}

/* Time changes only between ticks, so reading it conflicts with nothing. */
static bool bind_time(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    (void)binding;
    (void)parameter;
    *argument = &((keel_clock *)service)->time;
    return true;
}

static bool bind_frame(keel_binding *binding, const keel_parameter *parameter, void *service, void **argument)
{
    (void)parameter;
    if (!keel_call_renders(keel_binding_call(binding)))
        return keel_binding_fail(binding, KEEL_ERROR_ACCESS,
                                 "the frame is real time, which only RENDER may see");
    *argument = &((keel_clock *)service)->frame;
    return true;
}

static void install(keel_builder *builder)
{
    static const keel_parameter_kind time_kind = {.name = "time",
                                                  .passive = true,
                                                  .service = KEEL_TYPE(keel_clock),
                                                  .injectable = true,
                                                  .bind = bind_time};
    static const keel_parameter_kind frame_kind = {
        .name = "frame", .service = KEEL_TYPE(keel_clock), .bind = bind_frame};

    keel_add_service(builder, keel_clock, .size = sizeof(keel_clock), .init = KEEL_FUNCTION(keel_clock_init),
                     .begin_tick = follow_tick, .restored = follow_tick);
    keel_builder_add_parameter_kind(builder, &time_kind);
    keel_builder_add_parameter_kind(builder, &frame_kind);
}

const keel_module keel_time_module = {.name = "keel.time", .install = install};
