#include "store/commit.h"

#include "store/parts.h"

#include <stdlib.h>
#include <string.h>

#define MAX_GROUP 512

const double store_commit_bounds[STORE_COMMIT_BUCKETS] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2.5};

commit *commit_begin(store_call *call)
{
    commit_discard(call);
    return call->commit = calloc(1, sizeof(commit));
}

void commit_add(commit *self, const sql_step *step)
{
    size_t size = 0;
    for (int i = 0; i < SQL_MAX_VALUES; i++)
        size += step->values[i].length;
    sql_step *copy = malloc(sizeof *copy + size);
    if (!copy) {
        self->failed = true;
        return;
    }
    *copy = *step;
    char *room = (char *)(copy + 1);
    for (sql_value *value = copy->values; value < copy->values + SQL_MAX_VALUES; value++) {
        if (value->type == SQL_TEXT) {
            value->text = memcpy(room, value->text, value->length);
            room += value->length;
        }
    }
    *(self->first ? &self->last->next : &self->first) = copy;
    self->last = copy;
    self->size += size;
}

void commit_discard(store_call *call)
{
    commit *self = call->commit;
    if (!self)
        return;
    for (sql_step *step = self->first, *next; step; step = next) {
        next = step->next;
        free(step);
    }
    buffer_free(&self->reply);
    edition_release(self->result);
    free(self);
    call->commit = NULL;
}

store_status commit_submit(store_call *call)
{
    bool whole = !call->commit->failed && !call->commit->reply.failed;
    if (whole && chore_push(&call->store->committer.chore, call))
        return STORE_PENDING;
    commit_discard(call);
    return STORE_UNAVAILABLE;
}

static void count(committer *self, store_status status, size_t writes, double seconds)
{
    pthread_mutex_lock(&self->lock);
    if (status == STORE_OK) {
        self->stats.commits++;
        self->stats.writes += writes;
        self->stats.commit_seconds += seconds;
        for (int i = 0; i < STORE_COMMIT_BUCKETS; i++)
            self->stats.commits_within[i] += seconds <= store_commit_bounds[i];
    } else if (status != STORE_CONFLICT) {
        self->stats.failed_commits++;
    }
    pthread_mutex_unlock(&self->lock);
}

static void settle(store_call *call, store_status status)
{
    commit *self = call->commit;
    self->status = status;
    if (status == STORE_OK && call->live) {
        if (self->result)
            live_publish(call->live, self->result, self->reply.bytes, self->reply.length);
        else
            live_retire(call->live);
        if (call->store->shared)
            peers_tell(&call->store->peers, call->live->id);
    }
    if (status != STORE_CONFLICT)
        live_end_turn(call);
    call->wake(call->context);
}

static void commit_group(struct store *store, store_call **calls, size_t size)
{
    const sql_step *chains[MAX_GROUP];
    for (size_t i = 0; i < size; i++)
        chains[i] = calls[i]->commit->first;
    double start = chore_clock();
    store_status status = database_commit(&store->database, chains, size);
    count(&store->committer, status, size, chore_clock() - start);

    /* One write that conflicts, or is too big for the room left, must not fail the others. */
    if (size > 1 && (status == STORE_CONFLICT || status == STORE_FULL)) {
        commit_group(store, calls, size / 2);
        commit_group(store, calls + size / 2, size - size / 2);
        return;
    }
    for (size_t i = 0; i < size; i++)
        settle(calls[i], status);
}

static int by_battle(const void *a, const void *b)
{
    const live *first = (*(store_call *const *)a)->live, *second = (*(store_call *const *)b)->live;
    return strcmp(first ? first->id : "", second ? second->id : "");
}

static void *run(void *argument)
{
    struct store *store = argument;
    store_call *calls[MAX_GROUP];
    for (size_t size; (size = chore_take(&store->committer.chore, calls, MAX_GROUP));) {
        /* Nodes that lock rows in the same order cannot deadlock. */
        if (store->shared)
            qsort(calls, size, sizeof *calls, by_battle);
        commit_group(store, calls, size);
    }
    return NULL;
}

bool commit_start(struct store *store)
{
    pthread_mutex_init(&store->committer.lock, NULL);
    return chore_start(&store->committer.chore, "committer", run, store);
}
