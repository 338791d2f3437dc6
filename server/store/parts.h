/* The parts of a store, for the files that make it up. */
#ifndef STORE_PARTS_H
#define STORE_PARTS_H

#include "store/commit.h"
#include "store/database.h"
#include "store/live.h"
#include "store/peers.h"

struct store {
    cache cache;
    store_options options; /* with its own copy of the location */
    bool shared;           /* other nodes may write to the database */
    database database;
    watch_list watches;
    committer committer;
    peers peers;
    chore sweeper;
    atomic_size_t loads, expiries;
};

#endif
