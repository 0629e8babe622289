/* Formats errors and hands them to their owner's handler. */
#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

#define MESSAGE_CAPACITY 2048

bool ks_report(const keel_scheduler_error_handler *handler, keel_scheduler_error_code code,
               const char *message)
{
    if (handler && handler->report)
        handler->report(&(keel_scheduler_error){code, message}, handler->context);
    else
        fprintf(stderr, "keel: %s\n", message);
    return false;
}

bool ks_fail(const keel_scheduler_error_handler *handler, keel_scheduler_error_code code, const char *format,
             ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return ks_report(handler, code, message);
}
