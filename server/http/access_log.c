#include "http/access_log.h"

#include "routes/embedded.h"

#include <time.h>

/* Percent-encodes whatever could end a field or a line, or steer a terminal. */
static void write_field(struct buffer *out, const char *text, size_t length)
{
    buffer_text(out, length ? " " : " -");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)text[i];
        if (byte > ' ' && byte <= '~')
            buffer_append(out, &byte, 1);
        else
            buffer_format(out, "%%%02X", byte);
    }
}

void access_log_write(struct buffer *out, const struct exchange *exchange, int64_t nanoseconds)
{
    struct timespec now;
    struct tm parts;
    char date[32], client[ADDRESS_TEXT_ROOM];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(date, sizeof date, "%FT%T", gmtime_r(&now.tv_sec, &parts));
    const void *address =
        MHD_get_connection_info(exchange->connection->handle, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    buffer_format(out, "%s.%03ldZ %s", date, now.tv_nsec / 1000000, address_host(address, client));

    const route_call *call = &exchange->call;
    write_field(out, exchange->method, strlen(exchange->method));
    /* The query is left out, as a client may have put a token in it. */
    write_field(out, call->request.target, strcspn(call->request.target, "?#"));
    const route_reply *reply = &call->reply;
    buffer_format(out, " %d %zu %.3f\n", reply->status,
                  reply->file ? reply->file->length : reply->body.length,
                  (double)nanoseconds / 1e6);
}
