/* Who may ask. Listening on loopback keeps other machines out, and the token other users of this one. The
 * Host check stops a foreign site whose name has been pointed at 127.0.0.1, and the Origin check one that
 * sends its requests here. */
#include "server.h"

#include <microhttpd.h>
#include <strings.h>

#define SCHEME "http://"

enum {
    DEFAULT_HTTP_PORT = 80
};

typedef struct check {
    const server *server;
    request *request;
    unsigned hosts;
    bool refused;
} check;

static bool is_own_address(const server *server, const char *address)
{
    size_t length = strcspn(address, ":");
    if (length != strlen("localhost") ||
        (strncasecmp(address, "localhost", length) != 0 && strncmp(address, "127.0.0.1", length) != 0))
        return false;
    const char *rest = address + length;
    uint64_t port = DEFAULT_HTTP_PORT;
    if (*rest++ && (!scan_decimal(&rest, UINT16_MAX, &port) || *rest))
        return false;
    return port == server->port;
}

static bool is_own_origin(const server *server, const char *origin)
{
    return strncmp(origin, SCHEME, strlen(SCHEME)) == 0 && is_own_address(server, origin + strlen(SCHEME));
}

/* Every header is looked at, since one may come twice. */
static enum MHD_Result check_header(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *value)
{
    (void)kind;
    check *check = context;
    bool is_host = strcasecmp(name, MHD_HTTP_HEADER_HOST) == 0;
    bool is_origin = strcasecmp(name, MHD_HTTP_HEADER_ORIGIN) == 0;
    value = value ? value : "";
    check->hosts += is_host;
    check->refused =
        is_host ? !is_own_address(check->server, value) : is_origin && !is_own_origin(check->server, value);
    if (check->refused)
        ki_refuse(check->request, STATUS_FORBIDDEN,
                  "the %s '%.100s' is foreign; the inspector answers only as 127.0.0.1:%u or localhost:%u",
                  is_host ? "Host" : "Origin", value, check->server->port, check->server->port);
    return check->refused ? MHD_NO : MHD_YES;
}

/* It takes as long whichever character differs. */
static bool begins_with_token(const server *server, const char *path)
{
    if (path[0] != '/' || strcspn(path + 1, "/") != TOKEN_LENGTH)
        return false;
    unsigned difference = 0;
    for (size_t index = 0; index < TOKEN_LENGTH; index++)
        difference |= (unsigned char)(path[1 + index] ^ server->token[index]);
    return !difference;
}

const char *ki_admit(const server *server, request *request, const char *path)
{
    check check = {.server = server, .request = request};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, check_header, &check);
    if (check.refused)
        return NULL;
    if (check.hosts != 1)
        ki_refuse(request, STATUS_BAD, "a request needs one Host header");
    else if (!begins_with_token(server, path))
        ki_refuse(request, STATUS_FORBIDDEN,
                  "the token is missing or wrong; open the address that the game printed, which changes with "
                  "each run");
    else
        return path + 1 + TOKEN_LENGTH;
    return NULL;
}
