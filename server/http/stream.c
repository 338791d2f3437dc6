#include "http/stream.h"

#include <sys/epoll.h>

/* The kernel would otherwise keep megabytes for each reader that stalls. */
#define SEND_BUFFER_BYTES 65536
/* The library's own buffer, which only a stream to an HTTP/1.0 client uses. */
#define BLOCK_BYTES 1024

static void stir(void *connection)
{
    worker_post(connection);
}

static ssize_t read_stream(void *context, uint64_t position, char *into, size_t size)
{
    (void)position;
    struct connection *connection = context;
    if (connection->dropped || connection->worker->stopping)
        return MHD_CONTENT_READER_END_OF_STREAM;
    ptrdiff_t count = feed_read(connection->exchange->call.reply.feed, into, size);
    connection->since = connection->worker->now;
    if (count == 0)
        connection_suspend(connection);
    return count == FEED_ENDED ? MHD_CONTENT_READER_END_OF_STREAM : count;
}

static void close_feed(route_reply *reply)
{
    feed_close(reply->feed);
    reply->feed = NULL;
}

static struct MHD_Response *open_stream(struct connection *connection)
{
    /* The library does not watch a suspended socket, and would miss its client's leaving. */
    struct epoll_event hang_up = {EPOLLRDHUP | EPOLLONESHOT, {.ptr = connection}};
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, BLOCK_BYTES, read_stream, connection, NULL);
    if (response &&
        epoll_ctl(connection->worker->epoll, EPOLL_CTL_ADD, connection->socket, &hang_up) != 0) {
        MHD_destroy_response(response);
        return NULL;
    }
    return response;
}

struct MHD_Response *stream_begin(struct exchange *exchange)
{
    struct connection *connection = exchange->connection;
    route_call *call = &exchange->call;
    /* Given a stream for HEAD, 0.9.75 sends a stray last chunk. */
    if (strcmp(exchange->method, "HEAD") == 0) {
        close_feed(&call->reply);
        return NULL;
    }

    /* Streams never time out, so some connections are kept from them for everything else. */
    int connections = connection->worker->options->max_connections;
    int limit = connections - connections / 4;
    atomic_int *streams = &call->router->metrics->streams;
    bool has_room = ++*streams <= limit;
    struct MHD_Response *response = has_room ? open_stream(connection) : NULL;
    if (!response) {
        --*streams;
        struct problem problem;
        if (has_room)
            problem_no_memory(&problem);
        else
            problem_set(&problem, PROBLEM_FULL,
                        "The server has its limit of %d event streams open. Try again shortly.",
                        limit);
        close_feed(&call->reply);
        router_refuse(call, &problem);
        return NULL;
    }
    setsockopt(connection->socket, SOL_SOCKET, SO_SNDBUF, &(int){SEND_BUFFER_BYTES}, sizeof(int));
    buffer_free(&call->reply.body);
    feed_listen(call->reply.feed, stir, connection);
    connection_enter(connection, PHASE_STREAMING);
    return response;
}

void stream_end(struct exchange *exchange)
{
    struct connection *connection = exchange->connection;
    close_feed(&exchange->call.reply);
    if (connection->phase != PHASE_STREAMING)
        return;
    worker_unpost(connection);
    epoll_ctl(connection->worker->epoll, EPOLL_CTL_DEL, connection->socket, NULL);
    exchange->call.router->metrics->streams--;
}
