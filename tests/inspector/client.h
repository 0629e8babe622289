/* A browser of sorts for the fixture's game. While it waits for an answer it gives the game frames in which
 * no time passes, so ticks run only when a test says. */
#ifndef TESTS_INSPECTOR_CLIENT_H
#define TESTS_INSPECTOR_CLIENT_H

#include <stddef.h>
#include <stdint.h>

typedef struct answer {
    int status;
    char *head;
    const char *body;
    size_t size;
    struct json_object *json; /* NULL unless the body is strict JSON */
} answer;

/* The latest. */
extern answer got;

uint16_t port(void);
const char *token(void);

int open_connection(void);
/* Sends text as it is. */
void send_text(int connection, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Reads an answer to its end, and closes the connection. Returns its status. */
int receive(int connection);
void forget_answer(void);

/* Sends a request such as "GET status", with a body or NULL. Returns the connection. */
int begin(const char *line, const char *body);
#define ask(line, body) receive(begin(line, body))

/* What a JSON pointer leads to in the latest answer: a string's text, other JSON, or "absent". */
const char *at(const char *pointer);
/* One member of each item of an array, with spaces between. */
const char *each(const char *array, const char *member);

#define expect(line, json) cr_assert_eq(ask(line, json), 200, "%s: %d %s", line, got.status, got.body)
#define assert_at(pointer, expected) \
    cr_assert_str_eq(at(pointer), expected, "%s is %s in %.900s", pointer, at(pointer), got.body)
#define assert_each(array, member, expected) \
    cr_assert_str_eq(each(array, member), expected, "got \"%s\"", each(array, member))

/* The request gets that status and a message with that text, and the game's hash stays as it was. */
void assert_refused(const char *line, const char *body, int status, const char *message);

#endif
