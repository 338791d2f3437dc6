#include "http/head.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <strings.h>

#define HEADER(name, member)                                                                       \
    {                                                                                              \
        name, sizeof(name) - 1, offsetof(struct head, member)                                      \
    }
static const struct header {
    const char *name;
    size_t length, offset;
} headers[] = {
    HEADER("Host", host),
    HEADER("Authorization", authorization),
    HEADER("Origin", origin),
    HEADER("Content-Length", content_length),
    HEADER("Transfer-Encoding", transfer_encoding),
    HEADER("Expect", expect),
    HEADER("If-Match", if_match),
    HEADER("If-None-Match", if_none_match),
    HEADER("Idempotency-Key", idempotency_key),
    HEADER("Last-Event-ID", last_event_id),
    HEADER("Access-Control-Request-Method", preflight_method),
};

static enum MHD_Result note(void *context, enum MHD_ValueKind kind, const char *name, size_t length,
                            const char *value, size_t value_length)
{
    (void)kind;
    struct head *head = context;
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
        if (headers[i].length != length || strcasecmp(headers[i].name, name) != 0)
            continue;
        const char **slot = (const char **)((char *)head + headers[i].offset);
        if (*slot)
            head->repeated = headers[i].name;
        *slot = value_length ? value : "";
        break;
    }
    return MHD_YES;
}

bool head_read(struct head *head, struct MHD_Connection *handle, struct problem *problem)
{
    *head = (struct head){0};
    MHD_get_connection_values_n(handle, MHD_HEADER_KIND, note, head);
    if (head->repeated)
        return problem_set(problem, PROBLEM_BAD_REQUEST, "Send the %s header only once.",
                           head->repeated);
    if (head->transfer_encoding && head->content_length)
        return problem_set(problem, PROBLEM_BAD_REQUEST,
                           "Send Content-Length or Transfer-Encoding, not both.");
    if (head->transfer_encoding && strcasecmp(head->transfer_encoding, "chunked") != 0)
        return problem_set(problem, PROBLEM_BAD_REQUEST,
                           "The only Transfer-Encoding this server reads is chunked.");
    /* The library has refused one that is not a number. */
    if (head->content_length)
        head->body_length = strtoull(head->content_length, NULL, 10);
    return true;
}
