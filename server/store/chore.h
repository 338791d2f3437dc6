/* A background thread that can be woken and stopped, with a queue of calls to serve. */
#ifndef STORE_CHORE_H
#define STORE_CHORE_H

#include "store/store.h"

#include <pthread.h>

/* First in, first out, linked through the calls. Zeroed is empty. */
typedef struct {
    store_call *first, *last;
} call_queue;

void call_queue_push(call_queue *queue, store_call *call);
store_call *call_queue_pop(call_queue *queue); /* NULL when empty */

/* Zeroed, it has not been started. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t change;
    pthread_t thread;
    call_queue queue;
    bool running, stopping, nudged;
} chore;

bool chore_start(chore *self, const char *name, void *(*run)(void *), void *argument);
/* Both tell it to stop, and chore_stop waits until it has. Harmless unless it is running. */
void chore_halt(chore *self);
void chore_stop(chore *self);

/* False, with the call left alone, once the chore is stopping. */
bool chore_push(chore *self, store_call *call);
void chore_nudge(chore *self);

/* For `run`. Waits for calls and takes up to `most`; 0 once stopping with none left. */
size_t chore_take(chore *self, store_call **calls, size_t most);
/* For `run`. Sleeps until nudged or the time is up; false once stopping. */
bool chore_rest(chore *self, int64_t milliseconds);

double chore_clock(void); /* monotonic seconds */

#endif
