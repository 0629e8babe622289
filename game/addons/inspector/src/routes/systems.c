/* The systems: what each touches and waits for. */
#include "inspector.h"

#include <keel/scheduler/inspect.h>

static void write_keys(writer *out, const char *key, const keel_scheduler *scheduler, size_t system,
                       bool writes)
{
    ki_open(out, key, '[');
    keel_access access;
    for (size_t index = 0; keel_scheduler_access_at(scheduler, system, index, &access); index++)
        if (access.writes == writes)
            ki_text(out, NULL, access.name ? access.name : "a key without a name");
    ki_close(out, ']');
}

static void write_constraint(const keel_constraint *pair, void *out)
{
    ki_open(out, NULL, '[');
    ki_text(out, NULL, pair->first);
    ki_text(out, NULL, pair->second);
    ki_close(out, ']');
}

bool ki_get_systems(request *request)
{
    const keel_scheduler *scheduler = keel_game_scheduler(request->game);
    writer *out = &request->out;
    ki_open(out, NULL, '{');
    ki_open(out, "systems", '[');
    keel_system_info system;
    for (size_t index = 0; keel_scheduler_system_at(scheduler, index, &system); index++) {
        ki_open(out, NULL, '{');
        ki_text(out, "name", system.name);
        ki_text(out, "stage", system.stage_name);
        ki_bool(out, "enabled", system.enabled);
        ki_flag(out, "exclusive", system.exclusive);
        ki_flag(out, "calling_thread", system.calling_thread);
        ki_flag(out, "conditional", system.conditional);
        write_keys(out, "reads", scheduler, index, false);
        write_keys(out, "writes", scheduler, index, true);
        ki_close(out, '}');
    }
    ki_close(out, ']');
    ki_open(out, "constraints", '[');
    if (!keel_scheduler_constraints(scheduler, write_constraint, out))
        return GAME_FAILED(request, "list the constraints");
    ki_close(out, ']');
    ki_close(out, '}');
    return true;
}
