/* A background thread that can be woken and stopped, with a queue of calls to serve. */
#ifndef STORE_WORKER_H
#define STORE_WORKER_H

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
} worker;

bool worker_start(worker *self, const char *name, void *(*run)(void *), void *argument);
/* Both tell it to stop, and worker_stop waits until it has. Harmless unless it is running. */
void worker_halt(worker *self);
void worker_stop(worker *self);

/* False, with the call left alone, once the worker is stopping. */
bool worker_push(worker *self, store_call *call);
void worker_nudge(worker *self);

/* For `run`. Waits for calls and takes up to `most`; 0 once stopping with none left. */
size_t worker_take(worker *self, store_call **calls, size_t most);
/* For `run`. Sleeps until nudged or the time is up; false once stopping. */
bool worker_rest(worker *self, int64_t milliseconds);

double worker_clock(void); /* monotonic seconds */

#endif
