#include "store/live.h"

#include "store/parts.h"

enum { IN_BATTLE, IN_STORE }; /* a watch's two lists */

edition *live_current(live *place)
{
    pthread_mutex_lock(&place->lock);
    edition *current = edition_hold(place->current);
    pthread_mutex_unlock(&place->lock);
    return current;
}

static void announce(live *place, const store_entry *entry)
{
    if (place->gone || entry->version <= place->announced)
        return;
    place->announced = entry->version;
    for (store_watch *watch = place->watches; watch; watch = watch->links[IN_BATTLE].next)
        watch->committed(watch->context, entry);
}

void live_publish(live *place, edition *next, const char *entry, size_t length)
{
    cache_weigh(place, next->battle.state);
    edition *old = NULL;
    pthread_mutex_lock(&place->lock);
    if (!place->gone &&
        (!place->current || place->current->battle.version < next->battle.version)) {
        old = place->current;
        place->current = edition_hold(next);
        announce(place, &(store_entry){next->battle.version, entry, length, NULL});
    }
    pthread_mutex_unlock(&place->lock);
    edition_release(old);
}

void live_announce(live *place, int64_t version)
{
    pthread_mutex_lock(&place->lock);
    announce(place, &(store_entry){.version = version});
    pthread_mutex_unlock(&place->lock);
}

void live_retire(live *place)
{
    pthread_mutex_lock(&place->lock);
    bool first = !place->gone;
    edition *old = place->current;
    place->current = NULL;
    place->gone = true;
    for (store_watch *watch = place->watches; watch && first; watch = watch->links[IN_BATTLE].next)
        watch->deleted(watch->context);
    pthread_mutex_unlock(&place->lock);
    edition_release(old);
    if (first)
        cache_remove(place);
}

bool live_take_turn(store_call *call)
{
    if (call->has_turn)
        return true;
    live *place = call->live;
    pthread_mutex_lock(&place->lock);
    bool mine = !place->writing;
    place->writing = true;
    call->has_turn = mine;
    if (!mine)
        call_queue_push(&place->writers, call);
    pthread_mutex_unlock(&place->lock);
    return mine;
}

void live_end_turn(store_call *call)
{
    if (!call->has_turn)
        return;
    call->has_turn = false;
    live *place = call->live;
    pthread_mutex_lock(&place->lock);
    store_call *next = call_queue_pop(&place->writers);
    place->writing = next != NULL;
    pthread_mutex_unlock(&place->lock);
    if (next) {
        next->has_turn = true;
        next->wake(next->context);
    }
}

static void link_watch(store_watch **first, store_watch *watch, int list)
{
    watch->links[list] = (struct store_watch_link){*first, first};
    if (*first)
        (*first)->links[list].from = &watch->links[list].next;
    *first = watch;
}

static void unlink_watch(store_watch *watch, int list)
{
    struct store_watch_link link = watch->links[list];
    *link.from = link.next;
    if (link.next)
        link.next->links[list].from = link.from;
}

store_status store_watch_begin(store_call *call, store_watch *watch, int64_t *version)
{
    live *place = call->live;
    watch_list *all = &call->store->watches;
    pthread_mutex_lock(&all->lock);
    pthread_mutex_lock(&place->lock);
    bool gone = place->gone;
    if (!gone) {
        place->pins++;
        watch->store = call->store;
        watch->live = place;
        link_watch(&place->watches, watch, IN_BATTLE);
        link_watch(&all->first, watch, IN_STORE);
        *version = place->announced;
    }
    pthread_mutex_unlock(&place->lock);
    pthread_mutex_unlock(&all->lock);
    return gone ? STORE_MISSING : STORE_OK;
}

void store_watch_end(store_watch *watch)
{
    live *place = watch->live;
    watch_list *all = &watch->store->watches;
    pthread_mutex_lock(&all->lock);
    pthread_mutex_lock(&place->lock);
    unlink_watch(watch, IN_BATTLE);
    unlink_watch(watch, IN_STORE);
    pthread_mutex_unlock(&place->lock);
    pthread_mutex_unlock(&all->lock);
    cache_unpin(place);
}

void live_each_watched(watch_list *list, void (*visit)(void *context, live *place), void *context)
{
    pthread_mutex_lock(&list->lock);
    for (store_watch *watch = list->first; watch; watch = watch->links[IN_STORE].next)
        if (watch->live->watches == watch)
            visit(context, watch->live);
    pthread_mutex_unlock(&list->lock);
}

bool live_is_watched(live *place)
{
    pthread_mutex_lock(&place->lock);
    bool watched = place->watches != NULL;
    pthread_mutex_unlock(&place->lock);
    return watched;
}
