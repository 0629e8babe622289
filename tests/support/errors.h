/* An error handler that records what it is told, and assertions on that record. */
#ifndef TESTS_SUPPORT_ERRORS_H
#define TESTS_SUPPORT_ERRORS_H

#include <keel/world/base.h>

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

enum {
    ERROR_LOG_CAPACITY = 32,
    ERROR_MESSAGE_CAPACITY = 1024,
};

/* Starts as zero. For one thread at a time. */
typedef struct error_log {
    size_t count; /* reports not yet expected, including those past the capacity, which are not kept */
    struct {
        keel_error_code code;
        char message[ERROR_MESSAGE_CAPACITY];
    } items[ERROR_LOG_CAPACITY];
} error_log;

static inline void error_log_record(const keel_error *error, void *context)
{
    error_log *errors = context;
    size_t index = errors->count++;
    if (index >= ERROR_LOG_CAPACITY)
        return;
    errors->items[index].code = error->code;
    (void)snprintf(errors->items[index].message, ERROR_MESSAGE_CAPACITY, "%s", error->message);
}

static inline keel_error_handler error_log_handler(error_log *errors)
{
    return (keel_error_handler){error_log_record, errors};
}

static inline void error_log_clear(error_log *errors)
{
    errors->count = 0;
}

/* Whether a report has that code and every one of `fragments`, a list that ends in NULL. */
static inline bool error_log_has(const error_log *errors, keel_error_code code, const char *const *fragments)
{
    for (size_t i = 0; i < errors->count && i < ERROR_LOG_CAPACITY; i++) {
        const char *const *fragment = fragments;
        while (*fragment && strstr(errors->items[i].message, *fragment))
            fragment++;
        if (!*fragment && errors->items[i].code == code)
            return true;
    }
    return false;
}

/* Returns `as_expected`, and prints the reports if it is false. */
static inline bool error_log_explain(const error_log *errors, bool as_expected)
{
    for (size_t i = 0; !as_expected && i < errors->count && i < ERROR_LOG_CAPACITY; i++)
        (void)fprintf(stderr, "reported (code %d): %s\n", errors->items[i].code, errors->items[i].message);
    return as_expected;
}

static inline bool error_log_take(error_log *errors, keel_error_code code, const char *const *fragments)
{
    bool as_expected =
        error_log_explain(errors, errors->count == 1 && error_log_has(errors, code, fragments));
    error_log_clear(errors);
    return as_expected;
}

#define ERROR_FRAGMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Exactly one error was reported, with that code and all these fragments in its message. Clears the log. */
#define assert_error(errors, code, ...)                                   \
    cr_assert(error_log_take(errors, code, ERROR_FRAGMENTS(__VA_ARGS__)), \
              "expected one error, %s, that mentions %s", #code, #__VA_ARGS__)

/* One of the errors reported is like that. Keeps the log. */
#define assert_error_among(errors, code, ...)                                                       \
    cr_assert(error_log_explain(errors, error_log_has(errors, code, ERROR_FRAGMENTS(__VA_ARGS__))), \
              "expected an error, %s, that mentions %s", #code, #__VA_ARGS__)

/* One of the errors reported is a lack of memory. Clears the log. */
static inline void assert_out_of_memory(error_log *errors)
{
    assert_error_among(errors, KEEL_ERROR_MEMORY, "memory");
    error_log_clear(errors);
}

#define assert_no_error(errors) \
    cr_assert(error_log_explain(errors, (errors)->count == 0), "expected no error")

#endif
