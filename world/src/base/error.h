/* What the files that report errors share. */
#ifndef KW_ERROR_H
#define KW_ERROR_H

#include <keel/world/base.h>

#include <stdarg.h>
#include <stdio.h>

/* For a variadic function: fills the array `message` from its arguments, which begin at `format`. */
#define FORMAT_INTO(message, format)                            \
    do {                                                        \
        va_list arguments;                                      \
        va_start(arguments, format);                            \
        vsnprintf(message, sizeof(message), format, arguments); \
        va_end(arguments);                                      \
    } while (0)

/* A handler for calls whose failure the caller reports in its own words. */
void kw_ignore_error(const keel_error *error, void *context);

#endif
