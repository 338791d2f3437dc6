/* The battles in memory, by id, kept within a budget. Look-ups never wait for each other. */
#ifndef STORE_CACHE_H
#define STORE_CACHE_H

#include "store/chore.h"
#include "store/edition.h"

#define CACHE_SHARDS 256

/* A battle's place in memory. While it is pinned it stays in the cache, unless the battle is gone.
 * live.h has what is done with it. */
typedef struct live {
    struct live *next; /* in its bucket */
    struct cache *cache;
    atomic_int pins;  /* the cache's is one */
    atomic_bool used; /* since the evictor last came by */
    atomic_size_t bytes;
    char id[STORE_ID_LENGTH + 1];

    pthread_mutex_t loading; /* held while reading the journal, so that it is read once */
    pthread_mutex_t lock;    /* guards the rest, and is never held for long */
    edition *current;        /* NULL until loaded, and once gone */
    bool gone, writing;
    call_queue writers; /* waiting for their turn */
    store_watch *watches;
    int64_t announced; /* the last version its watches were told of */
} live;

typedef struct cache {
    struct shard {
        _Alignas(64) pthread_rwlock_t lock;
        live **buckets;
        size_t bucket_count, count;
    } shards[CACHE_SHARDS];
    size_t budget;
    atomic_size_t bytes, count, evictions;
    chore evictor;
} cache;

bool cache_open(cache *self, size_t budget); /* close it even after a failure */
void cache_close(cache *self);

bool cache_is_id(const char *text);

/* Both take a well-formed id and give a pin. cache_pin makes an empty place if there is none, and
 * gives NULL only when out of memory. */
live *cache_find(cache *self, const char *id);
live *cache_pin(cache *self, const char *id);
void cache_unpin(live *place); /* takes NULL */

/* Counts the pinned place as holding `state`, whose size may have changed. */
void cache_weigh(live *place, const hx_battle *state);
/* Takes a pinned place out of the cache. Once only. */
void cache_remove(live *place);

#endif
