/* A line of text from the host to the player, such as "Saved", over whatever the game draws. */
#ifndef KIT_NOTICE_H
#define KIT_NOTICE_H

#include <keel/game.h>

/* "kit.notice" */
extern const keel_module kit_notice_module;

/* Replaces the notice. It stays for that much real time, and for one frame at least. */
void kit_notify(keel_game *game, int64_t duration_ns, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* What the next frame will show, or "". */
const char *kit_notice_text(const keel_game *game);

#endif
