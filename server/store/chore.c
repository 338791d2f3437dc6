#include "store/chore.h"

#include <time.h>

void call_queue_push(call_queue *queue, store_call *call)
{
    call->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = call;
    queue->last = call;
}

store_call *call_queue_pop(call_queue *queue)
{
    store_call *call = queue->first;
    if (call)
        queue->first = call->next;
    return call;
}

bool chore_start(chore *self, const char *name, void *(*run)(void *), void *argument)
{
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&self->change, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&self->lock, NULL);
    self->running = pthread_create(&self->thread, NULL, run, argument) == 0;
    if (self->running)
        pthread_setname_np(self->thread, name);
    return self->running;
}

void chore_halt(chore *self)
{
    if (!self->running)
        return;
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&self->change);
}

void chore_stop(chore *self)
{
    chore_halt(self);
    if (self->running)
        pthread_join(self->thread, NULL);
    self->running = false;
}

bool chore_push(chore *self, store_call *call)
{
    pthread_mutex_lock(&self->lock);
    bool taken = !self->stopping, first = !self->queue.first;
    if (taken)
        call_queue_push(&self->queue, call);
    pthread_mutex_unlock(&self->lock);
    if (first)
        pthread_cond_signal(&self->change);
    return taken;
}

void chore_nudge(chore *self)
{
    pthread_mutex_lock(&self->lock);
    self->nudged = true;
    pthread_mutex_unlock(&self->lock);
    pthread_cond_signal(&self->change);
}

size_t chore_take(chore *self, store_call **calls, size_t most)
{
    pthread_mutex_lock(&self->lock);
    while (!self->queue.first && !self->stopping)
        pthread_cond_wait(&self->change, &self->lock);
    size_t count = 0;
    while (count < most && self->queue.first)
        calls[count++] = call_queue_pop(&self->queue);
    pthread_mutex_unlock(&self->lock);
    return count;
}

bool chore_rest(chore *self, int64_t milliseconds)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    int64_t nanoseconds = until.tv_nsec + milliseconds * 1000000;
    until.tv_sec += nanoseconds / 1000000000;
    until.tv_nsec = nanoseconds % 1000000000;

    pthread_mutex_lock(&self->lock);
    while (!self->nudged && !self->stopping)
        if (pthread_cond_timedwait(&self->change, &self->lock, &until) != 0)
            break;
    self->nudged = false;
    bool go_on = !self->stopping;
    pthread_mutex_unlock(&self->lock);
    return go_on;
}

double chore_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
