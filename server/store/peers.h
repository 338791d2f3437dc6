/* Keeping up with the other nodes of a shared store. The stored versions decide everything;
 * notifications only say when it is worth looking. */
#ifndef STORE_PEERS_H
#define STORE_PEERS_H

#include "store/chore.h"
#include "json/buffer.h"

typedef struct {
    chore checker;  /* asks, for many calls at once, what version each battle is at */
    chore follower; /* does so for watched battles, trades notifications, and finds the database
                        again when it has been away */
    int poke;       /* wakes the follower; 0 until it is made */
    pthread_mutex_t lock;
    struct buffer news; /* the battles written here that the others have not been told of */
} peers;

bool peers_start(struct store *store);
void peers_stop(peers *self);
void peers_free(peers *self);

/* Hands the call over, to be woken with its `check` filled in: STORE_PENDING or STORE_UNAVAILABLE.
 */
store_status peers_check(store_call *call, const char *id);
/* Has the other nodes told soon that a battle has changed. */
void peers_tell(peers *self, const char *id);

#endif
