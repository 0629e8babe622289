/* libscheduler: runs systems in stages, in parallel where their declared access allows, and always with the
 * result of running them one by one. It depends on libc and threads alone. */
#ifndef KEEL_SCHEDULER_H
#define KEEL_SCHEDULER_H

#include <keel/scheduler/base.h>
#include <keel/scheduler/executor.h>
#include <keel/scheduler/inspect.h>
#include <keel/scheduler/schedule.h>

#endif
