/* The access log's line: time, client, method, path, status, bytes and milliseconds. */
#ifndef HTTP_ACCESS_LOG_H
#define HTTP_ACCESS_LOG_H

#include "http/exchange.h"

void access_log_write(struct buffer *out, const struct exchange *exchange, int64_t nanoseconds);

#endif
