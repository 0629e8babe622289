#include "fixture.h"

#include <json.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define ORIGIN "http://127.0.0.1:"

enum {
    TEXT_CAPACITY = 8192
};

answer got;

uint16_t port(void)
{
    cr_assert(strncmp(address, ORIGIN, strlen(ORIGIN)) == 0);
    return (uint16_t)strtoul(address + strlen(ORIGIN), NULL, 10);
}

const char *token(void)
{
    static char text[TEXT_CAPACITY];
    const char *start = strchr(address + strlen(ORIGIN), '/') + 1;
    snprintf(text, sizeof text, "%.*s", (int)strcspn(start, "/"), start);
    return text;
}

int open_connection(void)
{
    struct sockaddr_in server = {
        .sin_family = AF_INET, .sin_port = htons(port()), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert_eq(connect(connection, (struct sockaddr *)&server, sizeof server), 0);
    return connection;
}

void send_text(int connection, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    cr_assert_eq(send(connection, text, (size_t)size, MSG_NOSIGNAL), size);
    free(text);
}

void forget_answer(void)
{
    free(got.head);
    json_object_put(got.json);
    got = (answer){0};
}

static void parse_answer(size_t size)
{
    char *gap = strstr(got.head, "\r\n\r\n");
    got.body = gap ? gap + strlen("\r\n\r\n") : "";
    if (!gap)
        return;
    *gap = 0;
    got.size = size - (size_t)(got.body - got.head);
    got.status = (int)strtol(got.head + strlen("HTTP/1.1"), NULL, 10);
    struct json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    got.json = json_tokener_parse_ex(tokener, got.body, (int)got.size);
    json_tokener_free(tokener);
}

int receive(int connection)
{
    forget_answer();
    size_t size = 0;
    FILE *whole = open_memstream(&got.head, &size);
    for (ssize_t count = 1; count > 0;) {
        char bytes[TEXT_CAPACITY];
        if (poll(&(struct pollfd){connection, POLLIN, 0}, 1, 1) > 0) {
            count = read(connection, bytes, sizeof bytes);
            cr_assert(count <= 0 || fwrite(bytes, (size_t)count, 1, whole) == 1);
        } else if (keel_inspector_url(game)) {
            cr_assert(keel_game_advance(game, 0, NULL));
        }
    }
    fclose(whole);
    close(connection);
    parse_answer(size);
    return got.status;
}

int begin(const char *line, const char *body)
{
    int connection = open_connection();
    int method = (int)strcspn(line, " ");
    body = body ? body : "";
    send_text(connection,
              "%.*s /%s/api/%s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nConnection: close\r\nContent-Length: "
              "%zu\r\n\r\n%s",
              method, line, token(), line + method + 1, port(), strlen(body), body);
    return connection;
}

static const char *text_of(struct json_object *value)
{
    return json_object_is_type(value, json_type_string)
               ? json_object_get_string(value)
               : json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN);
}

const char *at(const char *pointer)
{
    struct json_object *value = NULL;
    cr_assert(got.json, "not JSON: %.900s", got.body);
    return json_pointer_get(got.json, pointer, &value) == 0 ? text_of(value) : "absent";
}

const char *each(const char *array, const char *member)
{
    static char text[TEXT_CAPACITY];
    struct json_object *items = NULL;
    cr_assert(got.json && json_pointer_get(got.json, array, &items) == 0, "no %s in %.900s", array, got.body);
    text[0] = 0;
    for (size_t index = 0; index < json_object_array_length(items); index++) {
        size_t length = strlen(text);
        snprintf(text + length, sizeof text - length, "%s%s", index ? " " : "",
                 text_of(json_object_object_get(json_object_array_get_idx(items, index), member)));
    }
    return text;
}

void assert_refused(const char *line, const char *body, int status, const char *message)
{
    uint64_t hash = keel_game_hash(game);
    cr_assert_eq(ask(line, body), status, "%s: %d %s", line, got.status, got.body);
    cr_assert(strstr(at("/error"), message), "%s: %s", line, got.body);
    cr_assert_eq(keel_game_hash(game), hash, "%s changed the game", line);
    assert_no_error(&errors);
}
