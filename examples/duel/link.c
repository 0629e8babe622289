/* Packets go unreliably, since each repeats what the last one said. Only the farewell is sent until it
 * arrives. */
#include "link.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define LOOPBACK "127.0.0.1"
#define LOOPBACK_PREFIX "127."
#define ANY_ADDRESS "0.0.0.0"

enum {
    SECOND_MS = 1000,
    POLL_MS = 50,
    FAREWELL_MS = 3000,
    PERCENT = 100,
};

static ENetAddress make_address(const char *text, uint32_t port)
{
    ENetAddress address = {.port = (enet_uint16)port};
    enet_address_set_host_ip(&address, text);
    return address;
}

static bool create_host(duel_link *link, const char *own, uint32_t port)
{
    ENetAddress address = make_address(own, port);
    link->host = enet_host_create(&address, 1, 1, 0, 0);
    return link->host || complain("cannot use %s port %u: %s; choose another with %s", own, (unsigned)port,
                                  strerror(errno), errno == EADDRNOTAVAIL ? "--bind" : "--port");
}

static bool await_peer(duel_link *link, const ENetAddress *joining)
{
    uint32_t patience_ms = link->options->timeout_seconds * SECOND_MS;
    for (uint32_t began = enet_time_get(); enet_time_get() - began < patience_ms;) {
        /* This does nothing while an attempt is under way, and starts another when ENet has given up. */
        if (joining)
            enet_host_connect(link->host, joining, 1, 0);
        ENetEvent event;
        if (enet_host_service(link->host, &event, POLL_MS) > 0 && event.type == ENET_EVENT_TYPE_CONNECT) {
            link->peer = event.peer;
            /* ENet is to drop nothing of its own accord, and to be as patient as we are. */
            enet_peer_throttle_configure(link->peer, SECOND_MS, ENET_PEER_PACKET_THROTTLE_SCALE, 0);
            enet_peer_timeout(link->peer, 0, 2 * patience_ms, 2 * patience_ms);
            return true;
        }
    }
    return false;
}

static bool host(duel_link *link)
{
    const duel_options *options = link->options;
    const char *own = options->bind ? options->bind : LOOPBACK;
    if (!create_host(link, own, options->port))
        return false;
    printf("waiting at %s port %u\n", own, (unsigned)link->host->address.port);
    fflush(stdout);
    return await_peer(link, NULL) ||
           complain("nobody joined within %u s; the other side runs duel --join ADDRESS",
                    (unsigned)options->timeout_seconds);
}

static bool join(duel_link *link)
{
    const duel_options *options = link->options;
    bool is_local = strncmp(options->join, LOOPBACK_PREFIX, strlen(LOOPBACK_PREFIX)) == 0;
    const char *usual = is_local ? LOOPBACK : ANY_ADDRESS;
    ENetAddress address = make_address(options->join, options->port);
    if (!create_host(link, options->bind ? options->bind : usual, 0))
        return false;
    return await_peer(link, &address) ||
           complain("nobody answered at %s port %u within %u s", options->join, (unsigned)options->port,
                    (unsigned)options->timeout_seconds);
}

bool link_open(duel_link *link, const duel_options *options)
{
    *link = (duel_link){.options = options, .random = keel_random_from_seed(options->join != NULL)};
    if (enet_initialize() != 0)
        return complain("cannot start ENet");
    return options->join ? join(link) : host(link);
}

void link_send(duel_link *link, const duel_packet *packet)
{
    if (keel_random_below(&link->random, PERCENT) < link->options->loss_percent ||
        link->queued - link->released == HELD_CAPACITY)
        return;
    size_t slot = link->queued++ % HELD_CAPACITY;
    link->held[slot].sent_ms = enet_time_get();
    link->held[slot].packet = *packet;
}

static void transmit(const duel_link *link, const duel_packet *packet, enet_uint32 flags)
{
    ENetPacket *copy = enet_packet_create(packet->bytes, packet->size, flags);
    if (copy && enet_peer_send(link->peer, 0, copy) != 0)
        enet_packet_destroy(copy);
}

static void release_due_packets(duel_link *link)
{
    for (; link->released < link->queued; link->released++) {
        size_t slot = link->released % HELD_CAPACITY;
        if (enet_time_get() - link->held[slot].sent_ms < link->options->delay_ms)
            return;
        transmit(link, &link->held[slot].packet, 0);
    }
}

bool link_receive(duel_link *link, duel_packet *packet, uint32_t wait_ms)
{
    if (!link->peer)
        return false;
    release_due_packets(link);
    ENetEvent event;
    if (enet_host_service(link->host, &event, wait_ms) <= 0)
        return false;
    if (event.type == ENET_EVENT_TYPE_DISCONNECT)
        link->peer = NULL;
    if (event.type != ENET_EVENT_TYPE_RECEIVE)
        return false;
    packet->size = event.packet->dataLength <= PACKET_CAPACITY ? event.packet->dataLength : 0;
    if (packet->size)
        memcpy(packet->bytes, event.packet->data, packet->size);
    enet_packet_destroy(event.packet);
    return true;
}

void link_close(duel_link *link, const duel_packet *last)
{
    link->released = link->queued;
    if (link->peer && last)
        transmit(link, last, ENET_PACKET_FLAG_RELIABLE);
    if (link->peer)
        enet_peer_disconnect_later(link->peer, 0);
    duel_packet ignored;
    for (uint32_t began = enet_time_get(); link->peer && enet_time_get() - began < FAREWELL_MS;)
        link_receive(link, &ignored, POLL_MS);
    enet_host_destroy(link->host);
    enet_deinitialize();
}
