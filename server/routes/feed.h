/* A battle's journal from some version on, as the text of server-sent events.
 *
 * A feed holds little. When its reader falls behind it stops taking live entries and later fetches
 * them from the store, so it has no gap and no repeat however slow the reader is. */
#ifndef ROUTES_FEED_H
#define ROUTES_FEED_H

#include "routes/call.h"

#define FEED_ENDED (-1)

/* Follows the battle that the call has taken, from the version after `since`. */
store_status feed_open(route_call *call, int64_t since, struct feed **feed);
/* After it returns, the listener is not called again. Takes NULL. */
void feed_close(struct feed *feed);

/* `stir` is called, from any thread, when a feed_read that gave 0 is worth repeating. It must be
 * quick and must not use the feed. */
void feed_listen(struct feed *feed, void (*stir)(void *context), void *context);

/* Never blocks. The number of bytes copied; 0 if there are none yet; or FEED_ENDED once the battle
 * is deleted or the store has failed. */
ptrdiff_t feed_read(struct feed *feed, char *into, size_t size);

/* Adds a comment, which keeps a quiet connection alive, unless there is text to read already. */
void feed_beat(struct feed *feed);

#endif
