/* The socket, the daemon and the queue. */
#include "server.h"

#include "page.h"

#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#define API "api/"
#define POLICY                                                                                      \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " \
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

enum {
    MOST_CONNECTIONS = 128,
    SILENT_SECONDS = 30, /* after which a connection is closed, unless it waits for the game */
};

static void append(server *server, request *request)
{
    request->next = NULL;
    *(server->first ? &server->last->next : &server->first) = request;
    server->last = request;
}

request *ki_server_take(server *server)
{
    pthread_mutex_lock(&server->lock);
    request *request = server->first;
    if (request)
        server->first = request->next;
    pthread_mutex_unlock(&server->lock);
    return request;
}

void ki_server_give_back(server *server, request *request)
{
    if (request->unfinished) {
        pthread_mutex_lock(&server->lock);
        append(server, request);
        pthread_mutex_unlock(&server->lock);
        return;
    }
    struct MHD_Connection *connection = request->connection;
    atomic_store(&request->answered, true);
    MHD_resume_connection(connection);
}

void ki_server_rest(server *server)
{
    pthread_mutex_lock(&server->lock);
    atomic_store(&server->wanted, server->first != NULL);
    pthread_mutex_unlock(&server->lock);
}

/* The bytes must last as long as the request. */
static enum MHD_Result send_bytes(request *request, const void *bytes, size_t size)
{
    const char *const headers[][2] = {
        {"Content-Type", request->content_type ? request->content_type : "application/json"},
        {"Content-Disposition", request->disposition},
        {"Allow", request->allowed},
        {"Location", request->status == STATUS_REDIRECT ? (const char *)bytes : ""},
        {"Content-Security-Policy", POLICY},
        {"Cache-Control", "no-store"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_PERSISTENT);
    if (!response)
        return MHD_NO;
    bool whole = true;
    for (size_t index = 0; index < sizeof headers / sizeof headers[0]; index++)
        if (headers[index][1][0])
            whole = whole && MHD_add_response_header(response, headers[index][0], headers[index][1]);
    enum MHD_Result result =
        whole ? MHD_queue_response(request->connection, request->status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result send_answer(request *request)
{
    if (request->out.failed)
        (void)OUT_OF_MEMORY(request);
    return send_bytes(request, request->out.text.bytes, request->out.text.size);
}

static const char *content_type_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    return same_text(extension, ".js")    ? "text/javascript; charset=utf-8"
           : same_text(extension, ".css") ? "text/css; charset=utf-8"
           : same_text(extension, ".svg") ? "image/svg+xml"
                                          : "text/html; charset=utf-8";
}

static enum MHD_Result send_file(request *request, const char *method, const char *name)
{
    const page_file *file = ki_page_files;
    while (file->name && !same_text(file->name, *name ? name : "index.html"))
        file++;
    if (!file->name) {
        ki_refuse(request, STATUS_NOT_FOUND, "the page has no file '%.100s'", name);
    } else if (!same_text(method, MHD_HTTP_METHOD_GET) && !same_text(method, MHD_HTTP_METHOD_HEAD)) {
        ki_refuse(request, STATUS_WRONG_METHOD, "the page's files can only be read");
        snprintf(request->allowed, sizeof request->allowed, "GET, HEAD");
    } else {
        request->content_type = content_type_of(file->name);
        return send_bytes(request, file->bytes, file->size);
    }
    return send_answer(request);
}

static void refuse_size(request *request)
{
    ki_refuse(request, STATUS_TOO_LARGE, "the body is over the limit of %d bytes", LARGEST_BODY);
}

static void refuse_stopped(request *request)
{
    ki_refuse(request, STATUS_STOPPED, "the game has stopped");
}

static bool announces_too_much(const request *request)
{
    const char *length =
        MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);
    uint64_t size = 0;
    return length && !scan_decimal(&length, LARGEST_BODY, &size);
}

/* A body that came without a length may prove too large. The rest of it is then read and dropped. */
static void take_body(request *request, const char *bytes, size_t size)
{
    request->oversized = request->oversized || size > LARGEST_BODY - request->body.size;
    if (request->oversized)
        refuse_size(request);
    else if (buffer_reserve(NULL, &request->body, size, 1))
        memcpy(buffer_append(&request->body, size, 1), bytes, size);
    else
        (void)OUT_OF_MEMORY(request);
}

static enum MHD_Result hand_to_game(server *server, request *request)
{
    pthread_mutex_lock(&server->lock);
    bool closing = server->closing;
    if (!closing) {
        MHD_suspend_connection(request->connection);
        append(server, request);
        atomic_store(&server->wanted, true);
    }
    pthread_mutex_unlock(&server->lock);
    if (!closing)
        return MHD_YES;
    refuse_stopped(request);
    return send_answer(request);
}

static enum MHD_Result dispatch(server *server, request *request, const char *method, const char *path)
{
    const char *rest = request->status == STATUS_OK ? ki_admit(server, request, path) : NULL;
    if (!rest)
        return send_answer(request);
    if (!*rest++) {
        request->status = STATUS_REDIRECT;
        request->content_type = "text/plain";
        return send_bytes(request, server->url, strlen(server->url));
    }
    if (strncmp(rest, API, strlen(API)) != 0)
        return send_file(request, method, rest);
    return ki_route(request, method, rest + strlen(API)) ? hand_to_game(server, request)
                                                         : send_answer(request);
}

/* Called for the headers, for each part of the body, at its end, and again once the game has answered. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes, size_t *size,
                              void **kept)
{
    (void)version;
    request *request = *kept;
    if (!request) {
        request = *kept = calloc(1, sizeof *request);
        if (!request)
            return MHD_NO;
        request->connection = connection;
        request->status = STATUS_OK;
        if (!announces_too_much(request))
            return MHD_YES;
        refuse_size(request);
        return send_answer(request);
    }
    if (atomic_load(&request->answered))
        return send_answer(request);
    if (!*size)
        return dispatch(server, request, method, path);
    take_body(request, bytes, *size);
    *size = 0;
    return MHD_YES;
}

static void forget(void *context, struct MHD_Connection *connection, void **kept,
                   enum MHD_RequestTerminationCode why)
{
    (void)context;
    (void)connection;
    (void)why;
    ki_request_destroy(*kept);
    *kept = NULL;
}

static bool make_token(server *server)
{
    unsigned char bytes[TOKEN_BYTES];
    if (getentropy(bytes, sizeof bytes) != 0)
        return false;
    for (size_t index = 0; index < TOKEN_BYTES; index++)
        snprintf(server->token + (2 * index), sizeof "ff", "%02x", bytes[index]);
    return true;
}

/* libmicrohttpd could do this, but would not say why it failed. Returns -1, with errno set, if it does. */
static int listen_on_loopback(uint16_t *port)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0)
        return -1;
    if (fcntl(listener, F_SETFD, FD_CLOEXEC) == 0 && fcntl(listener, F_SETFL, O_NONBLOCK) == 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    int cause = errno;
    close(listener);
    errno = cause;
    return -1;
}

bool ki_server_start(server *server, uint16_t port, const keel_error_handler *on_error)
{
    if (!make_token(server))
        return keel_error_report(on_error, KEEL_ERROR_FILE, "the inspector cannot get a random token: %s",
                                 strerror(errno));
    int listener = listen_on_loopback(&port);
    if (listener < 0 && errno == EADDRINUSE)
        return keel_error_report(on_error, KEEL_ERROR_DUPLICATE,
                                 "the inspector cannot listen on 127.0.0.1:%u: the port is in use; choose "
                                 "another, or 0 for any that is free",
                                 port);
    if (listener < 0)
        return keel_error_report(on_error, KEEL_ERROR_FILE, "the inspector cannot listen on 127.0.0.1:%u: %s",
                                 port, strerror(errno));

    server->port = port;
    server->closing = false;
    snprintf(server->url, sizeof server->url, "http://127.0.0.1:%u/%s/", port, server->token);
    pthread_mutex_init(&server->lock, NULL);
    server->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle,
                         server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
                         (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENT_SECONDS,
                         MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    if (server->daemon)
        return true;
    pthread_mutex_destroy(&server->lock);
    /* Whether a daemon that failed has closed the socket depends on how far it got. */
    if (getsockopt(listener, SOL_SOCKET, SO_ACCEPTCONN, &(int){0}, &(socklen_t){sizeof(int)}) == 0)
        close(listener);
    return keel_error_report(on_error, KEEL_ERROR_THREAD, "the inspector cannot start its server's thread");
}

void ki_server_stop(server *server)
{
    if (!server->daemon)
        return;
    pthread_mutex_lock(&server->lock);
    server->closing = true;
    pthread_mutex_unlock(&server->lock);
    for (request *waiting; (waiting = ki_server_take(server));) {
        refuse_stopped(waiting);
        ki_server_give_back(server, waiting);
    }
    MHD_stop_daemon(server->daemon);
    server->daemon = NULL;
    atomic_store(&server->wanted, false);
    pthread_mutex_destroy(&server->lock);
}
