/* Reads that always go to the database, and so block. */
#ifndef STORE_HISTORY_H
#define STORE_HISTORY_H

#include "store/store.h"
#include "json/problem.h"

typedef struct {
    const char *id;
    int64_t version;
    int64_t created, updated; /* Unix seconds */
} store_summary;

/* Gives `hear` up to `limit` battles whose ids follow `after`, in order of id. `hear` must not call
 * the store. */
store_status store_list(struct store *store, const char *after, int64_t limit,
                        void (*hear)(void *context, const store_summary *battle), void *context);

/* Appends the export of a battle with its whole history. STORE_REFUSED when that is too large. */
store_status store_export(struct store *store, const store_battle *battle, struct buffer *out,
                          struct problem *problem);

#endif
