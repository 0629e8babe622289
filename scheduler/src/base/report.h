/* Reporting errors. Both functions take NULL for the default handler and return false, for `return`. */
#ifndef KS_REPORT_H
#define KS_REPORT_H

#include <keel/scheduler/base.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#else
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#endif

__attribute__((cold)) bool ks_report(const keel_scheduler_error_handler *handler,
                                     keel_scheduler_error_code code, const char *message);

/* Formats on the stack, so that it works when memory has run out. */
__attribute__((cold)) PRINTF_LIKE(3) bool ks_fail(const keel_scheduler_error_handler *handler,
                                                  keel_scheduler_error_code code, const char *format, ...);

#endif
