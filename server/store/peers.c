#include "store/peers.h"

#include "store/parts.h"

#include <sys/eventfd.h>
#include <unistd.h>

/* A list of ids is text in which each is followed by a space. */
#define STRIDE (STORE_ID_LENGTH + 1)
#define BATCH 240 /* ids: as many as fit in a notification */
#define MAX_NEWS ((size_t)1 << 20)

#define PING_MS 1000
#define GATHER_MS 5       /* between notifications */
#define RETRY_MS 200      /* between tries at a database that is away */
#define LOOKS_A_PING 2000 /* watched battles, on average */

static void list_add(struct buffer *list, const char *id)
{
    char *room = buffer_reserve(list, STRIDE);
    if (room)
        buffer_commit(list, PUT_TEXT(mempcpy(room, id, STORE_ID_LENGTH), " "));
}

/* Up to BATCH ids, from byte `from` on, without the last space. */
static sql_value list_batch(const struct buffer *list, size_t from)
{
    size_t left = list->length - from;
    return sql_bytes(list->bytes + from, (left < BATCH * STRIDE ? left : BATCH * STRIDE) - 1);
}

static live *find(struct store *store, const char *item)
{
    char id[STORE_ID_LENGTH + 1] = "";
    memcpy(id, item, STORE_ID_LENGTH);
    return cache_is_id(id) ? cache_find(&store->cache, id) : NULL;
}

typedef struct {
    int64_t versions[BATCH]; /* -1 for a battle that is not there */
    size_t count;
} heads;

static bool hear_head(void *context, const sql_value *row)
{
    heads *found = context;
    found->versions[found->count++] = row[0].type == SQL_NUMBER ? row[0].number : -1;
    return found->count < BATCH;
}

static bool get_heads(struct store *store, database_line line, sql_value ids, heads *found)
{
    found->count = 0;
    sql_step step = {.statement = SQL_GET_HEADS, .values = {ids}};
    return database_query(&store->database, line, &step, hear_head, found) == STORE_OK &&
           found->count * STRIDE == ids.length + 1;
}

/* A query begins only after its calls have, so it sees every write acknowledged before them. */
static void *check(void *argument)
{
    struct store *store = argument;
    store_call *calls[BATCH];
    struct buffer ids = {0};
    heads found;
    for (size_t count; (count = chore_take(&store->peers.checker, calls, BATCH));) {
        buffer_clear(&ids);
        for (size_t i = 0; i < count; i++)
            list_add(&ids, calls[i]->check.id);
        bool known = !ids.failed && get_heads(store, LINE_CHECKER, list_batch(&ids, 0), &found);
        for (size_t i = 0; i < count; i++) {
            calls[i]->check.state = known ? STORE_CHECKED : STORE_CHECK_FAILED;
            calls[i]->check.head = known && i < found.count ? found.versions[i] : -1;
            calls[i]->wake(calls[i]->context);
        }
    }
    buffer_free(&ids);
    return NULL;
}

store_status peers_check(store_call *call, const char *id)
{
    memcpy(call->check.id, id, sizeof call->check.id);
    return !call->store->database.away && chore_push(&call->store->peers.checker, call)
               ? STORE_PENDING
               : STORE_UNAVAILABLE;
}

void peers_tell(peers *self, const char *id)
{
    pthread_mutex_lock(&self->lock);
    bool first = self->news.length == 0;
    if (self->news.length < MAX_NEWS)
        list_add(&self->news, id);
    pthread_mutex_unlock(&self->lock);
    if (first)
        eventfd_write(self->poke, 1);
}

/* Outside the writes' transactions, because PostgreSQL commits those that notify one at a time. */
static void send_news(struct store *store)
{
    peers *self = &store->peers;
    eventfd_t pokes;
    eventfd_read(self->poke, &pokes);
    pthread_mutex_lock(&self->lock);
    struct buffer news = self->news;
    self->news = (struct buffer){0};
    pthread_mutex_unlock(&self->lock);
    for (size_t from = 0; from < news.length; from += BATCH * STRIDE) {
        sql_step step = {.statement = SQL_NOTIFY, .values = {list_batch(&news, from)}};
        if (database_query(&store->database, LINE_FOLLOWER, &step, NULL, NULL) != STORE_OK)
            break;
    }
    buffer_free(&news);
}

typedef struct {
    struct store *store;
    struct buffer ids; /* watched battles that may have changed */
} suspects;

static void suspect(void *context, live *place)
{
    list_add(&((suspects *)context)->ids, place->id);
}

static bool hear_news(void *context, const sql_value *payload)
{
    for (size_t at = 0; at + STORE_ID_LENGTH <= payload->length; at += STRIDE) {
        live *place = find(((suspects *)context)->store, payload->text + at);
        if (place && live_is_watched(place))
            suspect(context, place);
        cache_unpin(place);
    }
    return true;
}

static void look_at(struct store *store, const struct buffer *ids)
{
    heads found;
    for (size_t from = 0; from < ids->length; from += BATCH * STRIDE) {
        if (!get_heads(store, LINE_FOLLOWER, list_batch(ids, from), &found))
            return;
        for (size_t i = 0; i < found.count; i++) {
            live *place = find(store, ids->bytes + from + i * STRIDE);
            if (place && found.versions[i] < 0)
                live_retire(place);
            else if (place)
                live_announce(place, found.versions[i]);
            cache_unpin(place);
        }
    }
}

/* A notification may have been lost, so a ping is also the time to look at every watched battle;
 * but the more there are, the more pings go by first. */
static void ping(suspects *changed, size_t *pings_to_skip)
{
    struct store *store = changed->store;
    if (!database_ping(&store->database)) {
        *pings_to_skip = 0;
    } else if (*pings_to_skip) {
        --*pings_to_skip;
    } else {
        live_each_watched(&store->watches, suspect, changed);
        *pings_to_skip = changed->ids.length / STRIDE / LOOKS_A_PING;
    }
}

static void *follow(void *argument)
{
    struct store *store = argument;
    database *db = &store->database;
    suspects changed = {store, {0}};
    double next_ping = 0;
    size_t pings_to_skip = 0;
    while (chore_rest(&store->peers.follower, db->away ? RETRY_MS : GATHER_MS)) {
        buffer_clear(&changed.ids);
        double wait = next_ping - chore_clock();
        if (wait > 0 && !db->away) {
            database_listen(db, store->peers.poke, (int)(wait * 1000) + 1, hear_news, &changed);
        } else {
            ping(&changed, &pings_to_skip);
            next_ping = chore_clock() + PING_MS / 1000.0;
        }
        if (!db->away) {
            send_news(store);
            look_at(store, &changed.ids);
        }
    }
    if (!db->away)
        send_news(store);
    buffer_free(&changed.ids);
    return NULL;
}

bool peers_start(struct store *store)
{
    peers *self = &store->peers;
    pthread_mutex_init(&self->lock, NULL);
    self->poke = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return self->poke >= 0 && chore_start(&self->checker, "checker", check, store) &&
           chore_start(&self->follower, "follower", follow, store);
}

void peers_stop(peers *self)
{
    chore_stop(&self->checker);
    chore_halt(&self->follower);
    if (self->follower.running)
        eventfd_write(self->poke, 1);
    chore_stop(&self->follower);
}

void peers_free(peers *self)
{
    if (self->poke > 0)
        close(self->poke);
    buffer_free(&self->news);
}
