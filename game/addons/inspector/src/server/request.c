/* Reading a request's parameters and body, and refusing it. */
#include "request.h"

#include <keel/addons/json.h>

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

enum {
    MESSAGE_CAPACITY = 1024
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

bool ki_optional_number(request *request, const char *name, uint64_t most, uint64_t *number)
{
    const char *text = ki_parameter(request, name);
    const char *rest = text;
    return !text || (scan_decimal(&rest, most, number) && !*rest) ||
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

bool ki_entity(request *request, const char *name, keel_entity *entity)
{
    const char *text = ki_required(request, name);
    *entity = KEEL_NULL_ENTITY;
    if (text && !(parse_handle(text, entity) && *entity))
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
