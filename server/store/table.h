/* The battles in memory, by id, kept within a budget. Look-ups never wait for each other. */
#ifndef STORE_TABLE_H
#define STORE_TABLE_H

#include "store/edition.h"
#include "store/worker.h"

#define TABLE_SHARDS 256

/* A battle's place in memory. While it is pinned it stays in the table, unless the battle is gone.
 * live.h has what is done with it. */
typedef struct live {
    struct live *next; /* in its bucket */
    struct table *table;
    atomic_int pins;  /* the table's is one */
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

typedef struct table {
    struct shard {
        _Alignas(64) pthread_rwlock_t lock;
        live **buckets;
        size_t bucket_count, count;
    } shards[TABLE_SHARDS];
    size_t budget;
    atomic_size_t bytes, count, evictions;
    worker evictor;
} table;

bool table_open(table *self, size_t budget); /* close it even after a failure */
void table_close(table *self);

bool table_is_id(const char *text);

/* Both take a well-formed id and give a pin. table_pin makes an empty place if there is none, and
 * gives NULL only when out of memory. */
live *table_find(table *self, const char *id);
live *table_pin(table *self, const char *id);
void table_unpin(live *place); /* takes NULL */

/* Counts the pinned place as holding `state`, whose size may have changed. */
void table_weigh(live *place, const hx_battle *state);
/* Takes a pinned place out of the table. Once only. */
void table_remove(live *place);

#endif
