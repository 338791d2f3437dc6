/* One version of a battle, with what the journal needs to know to carry on from it. */
#ifndef STORE_EDITION_H
#define STORE_EDITION_H

#include "store/store.h"

#include <stdatomic.h>

typedef struct {
    int64_t undoable;     /* the version that an undo would take back... */
    int64_t depth;        /* ...and how many undos in a row are possible */
    size_t snapshot_size; /* of the last snapshot... */
    size_t replay_size;   /* ...and of the entries since */
} journal_place;

/* Shared by counting references. It does not change once a second thread can see it. */
typedef struct edition {
    store_battle battle;
    journal_place place;
    atomic_int references;
} edition;

/* Takes over `state`. NULL, with `state` freed, when out of memory or when `state` is NULL. */
edition *edition_create(const char *id, int64_t version, hx_battle *state, journal_place place);
edition *edition_hold(edition *self); /* both take NULL */
void edition_release(edition *self);

#endif
