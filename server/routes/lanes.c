#include "routes/lanes.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define WAITING_THREADS 4
/* Low enough to lose the CPU to a small request, high enough to finish on a saturated machine. */
#define HEAVY_NICENESS 10

struct runner {
    struct pool *pool;
    pthread_t thread;
    hx_scratch *scratch;
};

struct pool {
    route_lane lane;
    pthread_mutex_t lock;
    pthread_cond_t stirred;
    STAILQ_HEAD(, job) jobs;
    size_t queued;
    bool stopping;
    struct runner *runners;
    int runner_count;
};

struct lanes {
    struct pool waiting, heavy;
};

static struct pool *pool_of(struct lanes *lanes, route_lane lane)
{
    return lane == LANE_HEAVY ? &lanes->heavy : &lanes->waiting;
}

static struct job *next_job(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->queued && !pool->stopping)
        pthread_cond_wait(&pool->stirred, &pool->lock);
    struct job *job = STAILQ_FIRST(&pool->jobs);
    if (job) {
        STAILQ_REMOVE_HEAD(&pool->jobs, link);
        pool->queued--;
    }
    pthread_mutex_unlock(&pool->lock);
    return job;
}

static void *run_jobs(void *context)
{
    struct runner *runner = context;
    struct pool *pool = runner->pool;
    pthread_setname_np(pthread_self(), pool->lane == LANE_HEAVY ? "heavy" : "waiting");
    if (pool->lane == LANE_HEAVY) {
        /* On Linux, niceness belongs to the thread. */
        id_t self = (id_t)gettid();
        setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + HEAVY_NICENESS);
    }
    for (struct job *job; (job = next_job(pool));)
        job->run(job->context, pool->lane, runner->scratch);
    return NULL;
}

static bool pool_start(struct pool *pool, route_lane lane, int threads)
{
    pool->lane = lane;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->stirred, NULL);
    STAILQ_INIT(&pool->jobs);
    pool->runners = calloc(threads, sizeof *pool->runners);
    while (pool->runners && pool->runner_count < threads) {
        struct runner *runner = &pool->runners[pool->runner_count];
        runner->pool = pool;
        runner->scratch = hx_scratch_create();
        if (!runner->scratch || pthread_create(&runner->thread, NULL, run_jobs, runner)) {
            hx_scratch_free(runner->scratch);
            break;
        }
        pool->runner_count++;
    }
    return pool->runner_count == threads;
}

static void pool_stop(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->stirred);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->runner_count; i++) {
        pthread_join(pool->runners[i].thread, NULL);
        hx_scratch_free(pool->runners[i].scratch);
    }
    free(pool->runners);
    pthread_cond_destroy(&pool->stirred);
    pthread_mutex_destroy(&pool->lock);
}

struct lanes *lanes_start(int heavy_threads)
{
    struct lanes *lanes = calloc(1, sizeof *lanes);
    if (!lanes)
        return NULL;
    bool waiting = pool_start(&lanes->waiting, LANE_WAITING, WAITING_THREADS);
    bool heavy = pool_start(&lanes->heavy, LANE_HEAVY, heavy_threads);
    if (waiting && heavy)
        return lanes;
    lanes_stop(lanes);
    return NULL;
}

void lanes_stop(struct lanes *lanes)
{
    if (!lanes)
        return;
    pool_stop(&lanes->waiting);
    pool_stop(&lanes->heavy);
    free(lanes);
}

void lanes_submit(struct lanes *lanes, route_lane lane, struct job *job)
{
    struct pool *pool = pool_of(lanes, lane);
    pthread_mutex_lock(&pool->lock);
    STAILQ_INSERT_TAIL(&pool->jobs, job, link);
    pool->queued++;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_signal(&pool->stirred);
}

size_t lanes_queued(struct lanes *lanes, route_lane lane)
{
    struct pool *pool = pool_of(lanes, lane);
    pthread_mutex_lock(&pool->lock);
    size_t queued = pool->queued;
    pthread_mutex_unlock(&pool->lock);
    return queued;
}
