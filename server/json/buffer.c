#include "json/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Most replies fit, and glibc serves this size from a per-thread cache. */
#define FIRST_CAPACITY 1024

struct digits small_integers[2 * SMALL_INTEGERS];

__attribute__((constructor)) static void fill_small_integers(void)
{
    for (int i = 0; i < 2 * SMALL_INTEGERS; i++) {
        struct digits *digits = &small_integers[i];
        digits->length = put_any_integer(digits->text, i - SMALL_INTEGERS) - digits->text;
    }
}

char *put_any_integer(char *to, int64_t value)
{
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0)
        *to++ = '-';
    for (uint64_t higher = rest / 10; higher; higher /= 10)
        to++;
    char *end = ++to;
    do
        *--to = (char)('0' + rest % 10);
    while (rest /= 10);
    return end;
}

void buffer_free(struct buffer *out)
{
    free(out->bytes);
    *out = (struct buffer){0};
}

void buffer_clear(struct buffer *out)
{
    buffer_rewind(out, 0);
}

char *buffer_grow(struct buffer *out, size_t size)
{
    size_t capacity = out->capacity ? 2 * out->capacity : FIRST_CAPACITY;
    if (capacity <= out->length + size)
        capacity = out->length + size + FIRST_CAPACITY;
    char *bytes = out->failed ? NULL : realloc(out->bytes, capacity);
    if (!bytes) {
        out->failed = true;
        return NULL;
    }
    out->bytes = bytes;
    out->capacity = capacity;
    return bytes + out->length;
}

void buffer_format(struct buffer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *room = buffer_reserve(out, length + 1);
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
    out->length += length;
}

void buffer_nonzero(struct buffer *out, const char *before, int64_t value)
{
    if (value)
        buffer_integer(out, before, value);
    else
        buffer_string(out, before, NULL);
}

char *put_string(char *to, const char *text)
{
    *to++ = '"';
    for (unsigned char byte; (byte = (unsigned char)*text); text++) {
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != 0x7f) {
            *to++ = (char)byte;
        } else if (byte == '"' || byte == '\\') {
            *to++ = '\\';
            *to++ = (char)byte;
        } else {
            to = PUT_TEXT(to, "\\u00");
            *to++ = (char)('0' + byte / 16);
            *to++ = "0123456789abcdef"[byte % 16];
        }
    }
    *to++ = '"';
    return to;
}

void buffer_quote(struct buffer *out, const char *text)
{
    char *to = buffer_reserve(out, text ? PUT_STRING_ROOM(strlen(text)) : sizeof "null");
    if (to)
        buffer_commit(out, text ? put_string(to, text) : PUT_TEXT(to, "null"));
}

const char *buffer_terminate(struct buffer *out)
{
    char *end = buffer_reserve(out, 1);
    if (!end || out->failed)
        return NULL;
    *end = '\0';
    return out->bytes;
}
