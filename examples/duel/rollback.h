/* The netcode. Each side runs ahead on a guess at the other's buttons, and when the real ones come, corrects
 * those ticks and runs them again. A packet repeats all that the other side has not acknowledged, so losing
 * one costs nothing but time. */
#ifndef DUEL_ROLLBACK_H
#define DUEL_ROLLBACK_H

#include "link.h"

enum {
    MAX_PREDICTED = 60,       /* ticks that a side may run past the other's buttons */
    RING = 2 * MAX_PREDICTED, /* and past what the other side has of its own */
};

typedef struct duel_session {
    keel_game *game;
    int32_t player;
    uint32_t length; /* of the match, in ticks */

    /* By tick, modulo RING. */
    uint8_t own_buttons[RING];
    uint8_t other_buttons[RING];
    uint64_t hashes[RING]; /* of confirmed ticks */

    /* Each of these is the latest tick of its kind. */
    uint32_t received;     /* whose buttons we have from the other side */
    uint32_t acknowledged; /* whose buttons the other side has from us */
    uint32_t confirmed;
    uint32_t claimed; /* for which the other side has sent a hash */
    uint32_t agreed;  /* whose hash was the same on both sides */
    uint64_t claimed_hash;
    int32_t other_lead; /* how many ticks the other side is predicting */

    uint32_t rollbacks;
    uint32_t resimulated;
    char problem[128]; /* empty while all is well */
} duel_session;

/* Sets the inputs for the next tick. False if the game must wait instead. */
bool session_prepare_tick(duel_session *session, uint8_t buttons);
void session_read(duel_session *session, const duel_packet *packet);
/* Acts on what has been read: rolls back, confirms and compares hashes. */
void session_settle(duel_session *session);
duel_packet session_write(const duel_session *session);

#endif
