/* Packets to and from the other player, over ENet, with as much delay and loss as the options ask for. */
#ifndef DUEL_LINK_H
#define DUEL_LINK_H

#include "options.h"

#include <keel/game.h>

#include <enet/enet.h>

enum {
    PACKET_CAPACITY = 160,
    HELD_CAPACITY = 256, /* more packets than are sent in MAX_DELAY_MS */
};

typedef struct duel_packet {
    size_t size;
    uint8_t bytes[PACKET_CAPACITY];
} duel_packet;

typedef struct duel_link {
    const duel_options *options;
    ENetHost *host;
    ENetPeer *peer; /* NULL unless connected */
    keel_random random;

    /* A ring of the packets that are being delayed. */
    struct {
        uint32_t sent_ms;
        duel_packet packet;
    } held[HELD_CAPACITY];
    size_t queued;
    size_t released;
} duel_link;

/* Waits for the other player, or joins them. False, after saying why, if that fails. */
bool link_open(duel_link *link, const duel_options *options);
void link_send(duel_link *link, const duel_packet *packet);
/* Waits up to that long for a packet. False if none comes, or the other side has left. */
bool link_receive(duel_link *link, duel_packet *packet, uint32_t wait_ms);
/* Sends `last`, unless it is NULL, with neither delay nor loss, and leaves. Also for a link that did not
 * open. */
void link_close(duel_link *link, const duel_packet *last);

#endif
