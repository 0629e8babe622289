/* The packets, and what each side does with the other's. */
#include "rollback.h"

#include "rules.h"

#include <keel/modules/history.h>

#include <stdio.h>

/* A packet is these numbers, of four little-endian bytes each, and then a byte of buttons for each tick. */
enum {
    FIELD_LENGTH,
    FIELD_RECEIVED,
    FIELD_CONFIRMED,
    FIELD_HASH_LOW,
    FIELD_HASH_HIGH,
    FIELD_BASE, /* the tick before the first buttons */
    FIELD_COUNT,
    HEADER_SIZE = 4 * FIELD_COUNT,
};
_Static_assert(HEADER_SIZE + RING <= PACKET_CAPACITY, "a packet holds every unacknowledged tick");

enum {
    FAIR_LEAD = 2 /* by how many ticks one side's predictions may outnumber the other's */
};
#define YIELDING_PACE 0.9

#define GIVE_UP(session, ...) snprintf((session)->problem, sizeof(session)->problem, __VA_ARGS__)

static uint32_t present(const duel_session *session)
{
    return (uint32_t)keel_game_tick(session->game);
}

/* Past what has been received, the guess is that the other player keeps on as they were. */
static Pads pads_at(const duel_session *session, uint32_t tick)
{
    uint32_t known = tick < session->received ? tick : session->received;
    Pads pads;
    pads.buttons[session->player] = session->own_buttons[tick % RING];
    pads.buttons[1 - session->player] = session->other_buttons[known % RING];
    return pads;
}

bool session_prepare_tick(duel_session *session, uint8_t buttons)
{
    uint32_t tick = present(session) + 1;
    if (tick > session->length || keel_history_describe(session->game).full ||
        tick - session->acknowledged > RING)
        return false;
    session->own_buttons[tick % RING] = buttons;
    Pads pads = pads_at(session, tick);
    return keel_set_input_from(session->game, Pads, &pads);
}

duel_packet session_write(const duel_session *session)
{
    uint64_t hash = session->hashes[session->confirmed % RING];
    const uint32_t fields[FIELD_COUNT] = {
        [FIELD_LENGTH] = session->length,           [FIELD_RECEIVED] = session->received,
        [FIELD_CONFIRMED] = session->confirmed,     [FIELD_HASH_LOW] = (uint32_t)hash,
        [FIELD_HASH_HIGH] = (uint32_t)(hash >> 32), [FIELD_BASE] = session->acknowledged,
    };
    duel_packet packet = {0};
    for (; packet.size < HEADER_SIZE; packet.size++)
        packet.bytes[packet.size] = (uint8_t)(fields[packet.size / 4] >> (packet.size % 4 * 8));
    for (uint32_t tick = session->acknowledged + 1; tick <= present(session); tick++)
        packet.bytes[packet.size++] = session->own_buttons[tick % RING];
    return packet;
}

void session_read(duel_session *session, const duel_packet *packet)
{
    uint32_t fields[FIELD_COUNT] = {0};
    for (size_t at = 0; at < HEADER_SIZE && at < packet->size; at++)
        fields[at / 4] |= (uint32_t)packet->bytes[at] << (at % 4 * 8);
    uint32_t base = fields[FIELD_BASE];
    uint32_t last = base + (uint32_t)(packet->size - HEADER_SIZE);

    if (packet->size < HEADER_SIZE || base > session->received || fields[FIELD_RECEIVED] > present(session) ||
        fields[FIELD_CONFIRMED] > fields[FIELD_RECEIVED]) {
        GIVE_UP(session, "the other side sent a packet that makes no sense");
        return;
    }
    if (fields[FIELD_LENGTH] != session->length) {
        GIVE_UP(session, "this side plays %u ticks and the other %u; give both the same --ticks",
                (unsigned)session->length, (unsigned)fields[FIELD_LENGTH]);
        return;
    }

    /* What the ring has no room for yet is not acknowledged, and so comes again. */
    while (session->received < last && session->received + 1 < session->confirmed + RING) {
        session->received++;
        session->other_buttons[session->received % RING] =
            packet->bytes[HEADER_SIZE + session->received - base - 1];
    }
    if (fields[FIELD_RECEIVED] > session->acknowledged)
        session->acknowledged = fields[FIELD_RECEIVED];
    if (fields[FIELD_CONFIRMED] > session->claimed) {
        session->claimed = fields[FIELD_CONFIRMED];
        session->claimed_hash = (uint64_t)fields[FIELD_HASH_HIGH] << 32 | fields[FIELD_HASH_LOW];
    }
    session->other_lead = (int32_t)(last - fields[FIELD_RECEIVED]);
}

/* The history runs again only from the first tick whose input really changes. */
static bool roll_back(duel_session *session)
{
    for (uint32_t tick = session->confirmed + 1; tick <= present(session); tick++) {
        Pads pads = pads_at(session, tick);
        if (!keel_correct_input_from(session->game, tick, Pads, &pads))
            return false;
    }
    uint32_t ticks = 0;
    bool ok = keel_history_resimulate(session->game, &ticks);
    session->rollbacks += ticks > 0;
    session->resimulated += ticks;
    return ok;
}

static bool confirm(duel_session *session)
{
    while (session->confirmed < session->received && session->confirmed < present(session)) {
        uint32_t tick = ++session->confirmed;
        session->hashes[tick % RING] = keel_snapshot_hash(keel_history_snapshot(session->game, tick));
    }
    return keel_history_confirm(session->game, session->confirmed);
}

static void compare_hashes(duel_session *session)
{
    uint32_t tick = session->claimed;
    if (tick == session->agreed || tick > session->confirmed || session->confirmed - tick >= RING)
        return;
    if (session->hashes[tick % RING] == session->claimed_hash)
        session->agreed = tick;
    else
        GIVE_UP(session, "the two games differ at tick %u", (unsigned)tick);
}

void session_settle(duel_session *session)
{
    if (!roll_back(session) || !confirm(session)) {
        GIVE_UP(session, "the game cannot roll back");
        return;
    }
    compare_hashes(session);

    /* The side that is ahead would do all the guessing, so it slows down until the other has caught up. */
    int32_t lead = (int32_t)(present(session) - session->received);
    keel_game_set_time_scale(session->game, lead > session->other_lead + FAIR_LEAD ? YIELDING_PACE : 1);
}
