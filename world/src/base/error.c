/* Formatting an error and handing it to its owner's handler. */
#include "base/error.h"

enum {
    MESSAGE_CAPACITY = 1024
};

bool keel_error_report(const keel_error_handler *handler, keel_error_code code, const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    FORMAT_INTO(message, format);

    if (handler && handler->report)
        handler->report(&(keel_error){code, message}, handler->context);
    else
        fprintf(stderr, "keel: %s\n", message);
    return false;
}

void kw_ignore_error(const keel_error *error, void *context)
{
    (void)error;
    (void)context;
}
