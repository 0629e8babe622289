/* The network's side, on libmicrohttpd's own thread, which never touches the game.
 *
 * It serves the page and refuses what it can by itself. A request that needs the game has its connection
 * suspended and joins a queue; the game's thread writes the answer to memory and hands it back. So the game
 * never waits for a socket. */
#ifndef KI_SERVER_H
#define KI_SERVER_H

#include "request.h"

#include <pthread.h>

enum {
    TOKEN_BYTES = 16,
    TOKEN_LENGTH = 2 * TOKEN_BYTES,
};

typedef struct server {
    /* Set with each request that is queued. The game's thread clears it, through ki_server_rest. */
    atomic_bool wanted;

    /* These stay as they are while the daemon runs. */
    struct MHD_Daemon *daemon;
    uint16_t port;
    char token[TOKEN_LENGTH + 1];
    char url[sizeof "http://127.0.0.1:65535//" + TOKEN_LENGTH];

    pthread_mutex_t lock; /* for the rest */
    request *first;
    request *last;
    bool closing;
} server;

bool ki_server_start(server *server, uint16_t port, const keel_error_handler *on_error);
/* Refuses the requests that wait, and closes every connection. */
void ki_server_stop(server *server);

/* The request that has waited longest, or NULL. */
request *ki_server_take(server *server);
/* Sends a request's answer or, if it is unfinished, queues it again. */
void ki_server_give_back(server *server, request *request);
/* Clears `wanted`, unless a request waits. */
void ki_server_rest(server *server);

/* admit.c. Checks the request's Host, Origin and token, and returns what follows the token in its path; or
 * refuses it. */
const char *ki_admit(const server *server, request *request, const char *path);

/* routes.c. Finds the request's route and takes its parameters; or refuses it. */
bool ki_route(request *request, const char *method, const char *name);

#endif
