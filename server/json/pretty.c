/* cJSON could do this, but it would rewrite numbers, and take a tree 40 times the text's size. */
#include "json/pretty.h"

#include "json/token.h"

#define INDENT 2
#define LINE_WIDTH 100
/* Deeper values stay on their line, which bounds how much the text can grow. */
#define MAX_DEPTH 12

/* Whether the array or object that opens at `at` reads best on one line of `room` columns. Arrays
 * of text or of objects never do: a map's rows must stack, and lists are read down the page. */
static bool fits_line(const char *at, const char *end, ptrdiff_t room)
{
    for (int depth = 0; room >= 0;) {
        const char *stop = token_end(at, end), *next = token_start(stop, end);
        room -= stop - at + (*at == ',' || *at == ':');
        if (*at == '[' && (*next == '{' || (*next == '"' && depth == 0)))
            return false;
        depth += token_opens(*at) - token_closes(*at);
        if (depth == 0)
            return room >= 0;
        at = next;
    }
    return false;
}

static void new_line(struct buffer *out, int depth)
{
    buffer_append(out, "\n                        ", 1 + (size_t)(INDENT * depth));
}

void pretty_write(struct buffer *out, const char *text, size_t length)
{
    const char *end = text + length;
    size_t line_start = out->length;
    int depth = 0, within_line = 0;
    for (const char *at = token_start(text, end), *stop; at < end; at = token_start(stop, end)) {
        stop = token_end(at, end);
        bool breaks = *at == ',' && !within_line;
        if (token_opens(*at)) {
            ptrdiff_t room = LINE_WIDTH - 1 - (ptrdiff_t)(out->length - line_start);
            breaks = !within_line && depth < MAX_DEPTH && !token_closes(*token_start(stop, end)) &&
                     (depth == 0 || !fits_line(at, end, room));
            *(breaks ? &depth : &within_line) += 1;
        } else if (token_closes(*at) && within_line) {
            within_line--;
        } else if (token_closes(*at)) {
            new_line(out, --depth);
        }

        buffer_append(out, at, (size_t)(stop - at));
        if (breaks) {
            line_start = out->length + 1;
            new_line(out, depth);
        } else if (*at == ',' || *at == ':') {
            buffer_text(out, " ");
        }
    }
    buffer_text(out, "\n");
}
