#include "json/wire.h"

#include <stdio.h>

const struct seat wire_master = {.role = SEAT_MASTER};
struct problem wire_problem;

static struct buffer reply;

void wire_expect_part(const char *file, int line, const char *text, const char *part)
{
    if (!strstr(text, part))
        runner_fail(file, line, "expected %s in %.1500s", part, text);
}

hx_scratch *wire_scratch(void)
{
    static hx_scratch *scratch;
    if (!scratch)
        scratch = hx_scratch_create();
    hx_scratch_allow(scratch, HX_MAX_WORK);
    return scratch;
}

struct view wire_view(const hx_battle *battle)
{
    return (struct view){battle, "b1", 0, wire_scratch()};
}

static const char *replace(struct buffer *out, const char *text, size_t length, char from, char to)
{
    buffer_clear(out);
    buffer_append(out, length ? text : "", length);
    for (size_t i = 0; i < out->length; i++)
        if (out->bytes[i] == from)
            out->bytes[i] = to;
    return buffer_terminate(out);
}

const char *wire_json(const char *text)
{
    static struct buffer json;
    return replace(&json, text, strlen(text), '\'', '"');
}

const char *wire_text(const struct buffer *json)
{
    static struct buffer text;
    return replace(&text, json->bytes, json->length, '"', '\'');
}

const char *wire_refusal(void)
{
    static char text[sizeof wire_problem];
    const struct problem *problem = &wire_problem;
    const char *joint = problem->parameter[0] ? " ?" : problem->pointer[0] ? " " : "";
    snprintf(text, sizeof text, "%d %s%s%s%s", problem->status, problem_code_name(problem->code),
             joint, problem->pointer, problem->parameter);
    return text;
}

hx_battle *wire_try_setup(const char *setup)
{
    struct setup_source source = {wire_json(setup), strlen(setup), .seed = 99, .id = "b1"};
    return setup_read(&source, wire_scratch(), &wire_problem);
}

hx_battle *wire_setup(const char *setup)
{
    hx_battle *battle = wire_try_setup(setup);
    EXPECT_THAT(battle, "%s: %s", wire_refusal(), wire_problem.detail);
    return battle;
}

static const char *outcome(bool accepted)
{
    EXPECT(accepted || reply.length == 0);
    const char *text = accepted ? wire_text(&reply) : wire_refusal();
    buffer_clear(&reply);
    return text;
}

const char *wire_act(hx_battle **battle, const struct seat *seat, const char *body)
{
    struct view view = wire_view(*battle);
    hx_battle *next = NULL;
    enum journal_outcome result =
        journal_act(&reply, &view, seat, wire_json(body), strlen(body), &next, &wire_problem);
    if (result == JOURNAL_APPLIED) {
        hx_battle_free(*battle);
        *battle = next;
    }
    return result == JOURNAL_UNDO ? "undo" : outcome(result == JOURNAL_APPLIED);
}

const char *wire_ask(const hx_battle *battle, const char *target)
{
    struct view view = wire_view(battle);
    struct url url;
    if (!url_parse(&url, target, &wire_problem))
        return wire_refusal();
    const struct query *query = query_find(&url, 0);
    return query ? outcome(query_run(&reply, query, &view, &url, 0, &wire_problem)) : "no query";
}

const char *wire_preview(const hx_battle *battle, const char *body)
{
    struct view view = wire_view(battle);
    return outcome(query_preview(&reply, &view, wire_json(body), strlen(body), &wire_problem));
}
