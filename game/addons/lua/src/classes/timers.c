/* keel.Timers, whose times are in seconds. */
#include "classes.h"

#include <keel/modules/timer.h>

#define MAX_SECONDS 9e9
/* In nanoseconds, for the error in a number such as 0.3. */
#define SLACK 0.01

int64_t kl_check_duration(lua_State *L, int index, const char *what, bool round_up)
{
    lua_Number seconds = kl_check_number(L, index);
    if (!(seconds >= 0 && seconds <= MAX_SECONDS))
        kl_fail(L, "%s must be from 0 to %g seconds, not %g", what, MAX_SECONDS, seconds);
    int64_t ns = (int64_t)(seconds * (lua_Number)KEEL_SECOND + (round_up ? 1 - SLACK : SLACK));
    /* No time at all means something else, such as a timer that does not repeat. */
    return ns ? ns : seconds > 0;
}

static int64_t duration_option(lua_State *L, const char *name)
{
    return kl_push_option(L, 2, name, LUA_TNUMBER) ? kl_check_duration(L, lua_gettop(L), name, false) : 0;
}

static const handle *enter_to_change(errand *errand, lua_State *L, int arguments)
{
    const handle *self = kl_enter(errand, L, &kl_timers_class, arguments);
    if (self->read_only)
        kl_fail(L, "these timers are from timers_read, so they can only be asked; declare timers");
    return self;
}

static keel_timer check_timer(lua_State *L)
{
    return (keel_timer)kl_check_integer(L, 2);
}

static int start(lua_State *L)
{
    errand errand;
    keel_timers *timers = enter_to_change(&errand, L, 2)->target;
    kl_check_options(L, 2, "delay, interval, repeats, event, value", false);
    keel_timer_desc desc = {0};
    desc.delay_ns = duration_option(L, "delay");
    desc.interval_ns = duration_option(L, "interval");
    desc.repeats = (uint64_t)kl_integer_option(L, 2, "repeats", 1, LUA_MAXINTEGER);
    const char *event = kl_text_option(L, 2, "event");
    lua_pushliteral(L, "value");
    if (lua_rawget(L, 2) != LUA_TNIL && !event)
        kl_fail(L, "a timer with a value needs the name of its event");
    if (event) {
        desc.event.type = kl_require_type(L, errand.realm, event);
        desc.event.data = kl_read_value(&errand, lua_gettop(L), desc.event.type, READ_AS_GIVEN);
    }
    keel_timer timer = 0;
    ATTEMPT(&errand, (timer = keel_timer_start(timers, &desc)));
    lua_pushinteger(L, (lua_Integer)timer);
    return 1;
}

static int commands(lua_State *L)
{
    errand errand;
    const handle *self = enter_to_change(&errand, L, 2);
    keel_timer timer = check_timer(L);
    ATTEMPT(&errand, keel_timer_commands(self->target, timer));
    kl_new_handle(L, &kl_commands_class, self->realm, self->serial, self->target)->timer = timer;
    return 1;
}

static int cancel(lua_State *L)
{
    errand errand;
    keel_timers *timers = enter_to_change(&errand, L, 2)->target;
    lua_pushboolean(L, keel_timer_cancel(timers, check_timer(L)));
    return 1;
}

static int set_paused(lua_State *L)
{
    errand errand;
    keel_timers *timers = enter_to_change(&errand, L, 3)->target;
    keel_timer timer = check_timer(L);
    lua_pushboolean(L, keel_timer_set_paused(timers, timer, kl_check_boolean(L, 3)));
    return 1;
}

static int remaining(lua_State *L)
{
    const keel_timers *timers = kl_check_handle(L, &kl_timers_class)->target;
    int64_t left = 0;
    if (keel_timer_pending(timers, check_timer(L), &left))
        lua_pushnumber(L, (lua_Number)left / (lua_Number)KEEL_SECOND);
    else
        lua_pushnil(L);
    return 1;
}

static const luaL_Reg timers_methods[] = {
    {"start", start},           {"commands", commands},   {"cancel", cancel},
    {"set_paused", set_paused}, {"remaining", remaining}, {0},
};

const object_class kl_timers_class = {"keel.Timers", timers_methods};
