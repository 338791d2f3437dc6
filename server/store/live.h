/* What happens to a battle in memory: new versions, the turn to write, watches, and its end. Every
 * place given must be pinned. */
#ifndef STORE_LIVE_H
#define STORE_LIVE_H

#include "store/cache.h"

/* A reference to its newest version, or NULL. */
edition *live_current(live *place);
/* Makes a committed edition current, unless a later one is, and tells the watches. `entry` may be
 * NULL. */
void live_publish(live *place, edition *next, const char *entry, size_t length);
/* Tells the watches of a version that another node has committed. */
void live_announce(live *place, int64_t version);
/* The battle is gone: tells the watches, and leaves the cache. */
void live_retire(live *place);

/* One call at a time writes to a battle, in order of arrival. False when the call has been queued,
 * to be woken once the turn is its own. */
bool live_take_turn(store_call *call);
void live_end_turn(store_call *call); /* harmless without the turn */

/* All the watches of a store. Zeroed is empty. */
typedef struct {
    pthread_mutex_t lock;
    store_watch *first;
} watch_list;

/* Visits each watched place once. `visit` must not call the store. */
void live_each_watched(watch_list *list, void (*visit)(void *context, live *place), void *context);
bool live_is_watched(live *place);

#endif
