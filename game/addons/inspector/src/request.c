/* Reading a request's parameters and body, and refusing it. */
#include "request.h"

#include <keel/addons/json.h>

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

enum {
    MESSAGE_CAPACITY = 1024,
    GENERATION_SHIFT = 32,
    DECIMAL = 10,
};

void ki_refuse(request *request, status status, const char *format, ...)
{
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    request->status = status;
    request->unfinished = false;
    request->content_type = NULL;
    request->disposition[0] = 0;
    request->out.text.size = 0;
    request->out.failed = false;
    ki_open(&request->out, NULL, '{');
    ki_text(&request->out, "error", message);
    ki_close(&request->out, '}');
}

static void refuse_with_error(const keel_error *error, void *request)
{
    ki_refuse(request, error->code == KEEL_ERROR_MEMORY ? STATUS_FAILED : STATUS_BAD, "%s", error->message);
}

keel_error_handler ki_refusing_handler(request *request)
{
    return (keel_error_handler){refuse_with_error, request};
}

void ki_attach(request *request, const char *extension)
{
    snprintf(request->disposition, sizeof request->disposition, "attachment; filename=tick-%" PRIu64 ".%s",
             keel_game_tick(request->game), extension);
}

int64_t ki_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec * KEEL_SECOND) + now.tv_nsec;
}

bool ki_yield(request *request)
{
    request->unfinished = ki_now_ns() >= request->deadline_ns;
    return request->unfinished;
}

const char *ki_parameter(const request *request, const char *name)
{
    for (size_t index = 0; index < request->parameter_count; index++)
        if (same_text(request->parameters[index].name, name))
            return request->parameters[index].value;
    return NULL;
}

const char *ki_required(request *request, const char *name)
{
    const char *value = ki_parameter(request, name);
    if (!value)
        ki_refuse(request, STATUS_BAD, "the parameter '%s' is missing", name);
    return value;
}

bool ki_scan_number(const char **text, uint64_t most, uint64_t *number)
{
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text)
        if (__builtin_mul_overflow(*number, DECIMAL, number) ||
            __builtin_add_overflow(*number, **text - '0', number))
            return false;
    return *text > start && *number <= most;
}

bool ki_optional_number(request *request, const char *name, uint64_t most, uint64_t *number)
{
    const char *text = ki_parameter(request, name);
    const char *rest = text;
    return !text || (ki_scan_number(&rest, most, number) && !*rest) ||
           REFUSE(request, BAD, "'%s' must be a whole number from 0 to %" PRIu64 ", not '%.100s'", name, most,
                  text);
}

bool ki_number(request *request, const char *name, uint64_t *number)
{
    *number = 0;
    return ki_required(request, name) && ki_optional_number(request, name, UINT64_MAX, number);
}

bool ki_window(request *request, window *window)
{
    *window = (struct window){.limit = DEFAULT_PAGE};
    return ki_optional_number(request, "offset", UINT32_MAX, &window->offset) &&
           ki_optional_number(request, "limit", LARGEST_PAGE, &window->limit);
}

keel_entity ki_parse_handle(const char *text)
{
    uint64_t index = 0;
    uint64_t generation = 0;
    bool is_handle = ki_scan_number(&text, UINT32_MAX, &index) && *text++ == 'v' &&
                     ki_scan_number(&text, UINT32_MAX, &generation) && !*text;
    return is_handle ? generation << GENERATION_SHIFT | index : KEEL_NULL_ENTITY;
}

bool ki_entity(request *request, const char *name, keel_entity *entity)
{
    const char *text = ki_required(request, name);
    *entity = text ? ki_parse_handle(text) : KEEL_NULL_ENTITY;
    if (text && !*entity)
        ki_refuse(request, STATUS_BAD, "'%s' must be an entity such as 12v3, not '%.100s'", name, text);
    return *entity;
}

void *ki_body(request *request, const keel_type *type, const char *name)
{
    if (!request->body.size) {
        ki_refuse(request, STATUS_BAD, "the body is empty; it must be the new value, as JSON");
        return NULL;
    }
    return keel_json_load_value(type, name,
                                &(keel_json_value_desc){.text = (const char *)request->body.bytes,
                                                        .size = request->body.size,
                                                        .on_error = ki_refusing_handler(request)});
}

bool ki_switch(request *request, bool *enabled)
{
    bool *value = ki_body(request, KEEL_TYPE(bool), "the body");
    bool valid = value != NULL;
    *enabled = valid && *value;
    keel_json_destroy_value(value);
    return valid;
}

void ki_request_destroy(request *request)
{
    if (!request)
        return;
    buffer_release(NULL, &request->body);
    buffer_release(NULL, &request->out.text);
    array_release(NULL, &request->progress.first);
    array_release(NULL, &request->progress.page);
    array_release(NULL, &request->progress.tallies);
    free(request);
}
