/* One HTTP thread: an epoll loop around a libmicrohttpd daemon of its own.
 *
 * A connection is touched by its worker's thread alone. Other threads reach it only by
 * worker_post, so suspending and resuming cannot race. */
#ifndef HTTP_WORKER_H
#define HTTP_WORKER_H

#include "http/listener.h"
#include "http/server.h"

#include <pthread.h>

#define SECOND INT64_C(1000000000)

struct connection;
TAILQ_HEAD(connections, connection);

struct worker {
    const struct http_options *options;
    struct router *router;
    int number;
    pthread_t thread;
    int arrivals[2]; /* a pipe of new connections; closing it says stop */
    int epoll;
    struct MHD_Daemon *daemon;
    hx_scratch *scratch;
    int64_t now; /* worker_clock when the loop last woke */
    bool stopping;
    struct connections connections, streams;
    struct exchange *spare; /* kept for the next request, with its buffers warm */
    struct buffer log;      /* access log lines, written once each time round the loop */

    _Alignas(64) pthread_mutex_t mailbox_lock;
    struct connections mailbox;
    int bell; /* an eventfd */
};

struct arrival {
    int socket;
    socklen_t address_length;
    union address address;
};

struct worker *worker_start(const struct http_options *options, struct router *router, int number);
void worker_give(struct worker *worker, const struct arrival *arrival);
void worker_stop(struct worker *worker); /* does not wait; may be repeated */
void worker_free(struct worker *worker); /* waits for a stopped worker's last connection */

/* From any thread: has the worker attend to a suspended connection. */
void worker_post(struct connection *connection);
void worker_unpost(struct connection *connection);

int64_t worker_clock(void); /* monotonic nanoseconds */

#endif
