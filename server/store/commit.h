/* Group commits: one thread makes many calls' writes durable with one sync, shows them to readers,
 * and wakes the calls. */
#ifndef STORE_COMMIT_H
#define STORE_COMMIT_H

#include "store/chore.h"
#include "store/edition.h"
#include "store/sql.h"
#include "json/buffer.h"

/* One call's write: all of it is stored, or none. */
typedef struct commit {
    sql_step *first, *last;
    size_t size;         /* of the steps' text */
    bool failed;         /* memory ran out while it was being built */
    struct buffer reply; /* for actions the entry, which the battle's watches hear too */
    edition *result; /* to publish in the call's place, if it has one; NULL retires that place */
    /* Once the call is woken. STORE_CONFLICT means that another write got there first; the call
     * then still has its turn. */
    store_status status;
} commit;

/* Gives the call a new, empty commit, or NULL when out of memory. */
commit *commit_begin(store_call *call);
/* Copies the step and its text. */
void commit_add(commit *self, const sql_step *step);
/* Hands the call and its commit over: STORE_PENDING, or STORE_UNAVAILABLE. */
store_status commit_submit(store_call *call);
void commit_discard(store_call *call); /* harmless without a commit */

typedef struct {
    chore chore;
    pthread_mutex_t lock; /* guards `stats` */
    store_stats stats;
} committer;

bool commit_start(struct store *store);

#endif
