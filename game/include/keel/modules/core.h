/* The modules that most games want. Each can be added alone too. */
#ifndef KEEL_MODULES_CORE_H
#define KEEL_MODULES_CORE_H

#include <keel/modules/commands.h>
#include <keel/modules/event.h>
#include <keel/modules/random.h>
#include <keel/modules/time.h>
#include <keel/modules/timer.h>

/* "keel.core": all five. */
KEEL_API const keel_module keel_core_module;

#endif
