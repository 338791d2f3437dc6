#include "store/cache.h"

#include <stdlib.h>
#include <string.h>

#define OVERHEAD (sizeof(live) + sizeof(edition) + 64) /* with its bucket and malloc's headers */
#define RETRY_MS 100                                   /* when everything left is in use */

bool cache_is_id(const char *text)
{
    return strspn(text, "0123456789abcdef") == STORE_ID_LENGTH && !text[STORE_ID_LENGTH];
}

/* Only ids that the store drew at random stay in the cache, so no caller can crowd a bucket. */
static size_t hash(const char *id)
{
    uint64_t first, second;
    memcpy(&first, id, sizeof first);
    memcpy(&second, id + sizeof first, sizeof second);
    uint64_t mixed = (first ^ (second * 0x9e3779b97f4a7c15U >> 17)) * 0xbf58476d1ce4e5b9U;
    return (size_t)(mixed >> 32);
}

static struct shard *shard_of(cache *self, const char *id)
{
    return &self->shards[hash(id) % CACHE_SHARDS];
}

/* The link that points to the id's place, or the NULL at the end of its bucket. */
static live **link_of(const struct shard *shard, const char *id)
{
    live **link = &shard->buckets[hash(id) / CACHE_SHARDS & (shard->bucket_count - 1)];
    while (*link && memcmp((*link)->id, id, STORE_ID_LENGTH) != 0)
        link = &(*link)->next;
    return link;
}

static live *pin_found(const struct shard *shard, const char *id)
{
    live *place = shard->count ? *link_of(shard, id) : NULL;
    if (place) {
        atomic_fetch_add_explicit(&place->pins, 1, memory_order_relaxed);
        atomic_store_explicit(&place->used, true, memory_order_relaxed);
    }
    return place;
}

live *cache_find(cache *self, const char *id)
{
    struct shard *shard = shard_of(self, id);
    pthread_rwlock_rdlock(&shard->lock);
    live *place = pin_found(shard, id);
    pthread_rwlock_unlock(&shard->lock);
    return place;
}

static bool make_room(struct shard *shard)
{
    if (shard->count < shard->bucket_count)
        return true;
    size_t old_count = shard->bucket_count, new_count = old_count ? old_count * 2 : 8;
    live **old = shard->buckets, **fresh = calloc(new_count, sizeof *fresh);
    if (!fresh)
        return false;
    shard->buckets = fresh;
    shard->bucket_count = new_count;
    for (size_t i = 0; i < old_count; i++) {
        for (live *place = old[i], *next; place; place = next) {
            next = place->next;
            place->next = NULL;
            *link_of(shard, place->id) = place;
        }
    }
    free(old);
    return true;
}

static void set_bytes(live *place, size_t bytes)
{
    cache *self = place->cache;
    size_t change = bytes - atomic_exchange(&place->bytes, bytes); /* wraps when it shrinks */
    size_t before = atomic_fetch_add(&self->bytes, change);
    if (before <= self->budget && before + change > self->budget)
        chore_nudge(&self->evictor);
}

live *cache_pin(cache *self, const char *id)
{
    struct shard *shard = shard_of(self, id);
    pthread_rwlock_wrlock(&shard->lock);
    live *place = pin_found(shard, id);
    if (!place && make_room(shard) && (place = malloc(sizeof *place))) {
        *place = (live){.cache = self,
                        .pins = 2,
                        .used = true,
                        .loading = PTHREAD_MUTEX_INITIALIZER,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
        memcpy(place->id, id, STORE_ID_LENGTH);
        *link_of(shard, id) = place;
        shard->count++;
        self->count++;
        set_bytes(place, OVERHEAD);
    }
    pthread_rwlock_unlock(&shard->lock);
    return place;
}

void cache_unpin(live *place)
{
    if (!place || atomic_fetch_sub(&place->pins, 1) != 1)
        return;
    set_bytes(place, 0);
    edition_release(place->current);
    pthread_mutex_destroy(&place->loading);
    pthread_mutex_destroy(&place->lock);
    free(place);
}

void cache_weigh(live *place, const hx_battle *state)
{
    size_t bytes = OVERHEAD + hx_battle_bytes(state);
    if (bytes != atomic_load_explicit(&place->bytes, memory_order_relaxed))
        set_bytes(place, bytes);
}

static void unlink_place(struct shard *shard, live **link, const live *place)
{
    *link = place->next;
    shard->count--;
    place->cache->count--;
}

void cache_remove(live *place)
{
    struct shard *shard = shard_of(place->cache, place->id);
    pthread_rwlock_wrlock(&shard->lock);
    unlink_place(shard, link_of(shard, place->id), place);
    pthread_rwlock_unlock(&shard->lock);
    cache_unpin(place);
}

static void unpin_all(live *list)
{
    for (live *next; list; list = next) {
        next = list->next;
        cache_unpin(list);
    }
}

/* The clock algorithm: a battle goes if nobody has asked for it since the last visit. */
static void evict_from(cache *self, struct shard *shard, size_t excess)
{
    live *evicted = NULL;
    size_t freed = 0;
    pthread_rwlock_wrlock(&shard->lock);
    for (size_t i = 0; i < shard->bucket_count && freed < excess; i++) {
        for (live **link = &shard->buckets[i]; *link;) {
            live *place = *link;
            if (atomic_exchange(&place->used, false) || place->pins > 1) {
                link = &place->next;
                continue;
            }
            unlink_place(shard, link, place);
            place->next = evicted;
            evicted = place;
            freed += place->bytes;
            self->evictions++;
        }
    }
    pthread_rwlock_unlock(&shard->lock);
    unpin_all(evicted);
}

static void *evict(void *argument)
{
    cache *self = argument;
    /* Going a little under the budget saves a wake-up for each battle loaded. */
    size_t goal = self->budget - self->budget / 32, hand = 0;
    while (chore_rest(&self->evictor, self->bytes > self->budget ? RETRY_MS : 60000)) {
        if (self->bytes <= self->budget)
            continue;
        for (size_t i = 0, bytes; i < 2 * CACHE_SHARDS && (bytes = self->bytes) > goal; i++)
            evict_from(self, &self->shards[hand++ % CACHE_SHARDS], bytes - goal);
    }
    return NULL;
}

bool cache_open(cache *self, size_t budget)
{
    self->budget = budget;
    for (int i = 0; i < CACHE_SHARDS; i++)
        pthread_rwlock_init(&self->shards[i].lock, NULL);
    return chore_start(&self->evictor, "evictor", evict, self);
}

void cache_close(cache *self)
{
    chore_stop(&self->evictor);
    for (int i = 0; i < CACHE_SHARDS; i++) {
        for (size_t j = 0; j < self->shards[i].bucket_count; j++)
            unpin_all(self->shards[i].buckets[j]);
        free(self->shards[i].buckets);
    }
}
