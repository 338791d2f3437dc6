#include "fuzz/harness.h"

#include "routes/query.h"
#include "json/document.h"
#include "json/pretty.h"
#include "json/setup.h"
#include "json/snapshot.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistr.h>

#define BUDGET 100000

static const char fixed_setup[] =
    "{\"map\":{\"layout\":\"even-q\",\"origin\":{\"col\":-1,\"row\":-1},"
    "\"rows\":[\"..f..~~.\",\".#f. .~.\",\"..#.....\",\"w...f.#.\",\" ..... .\"],"
    "\"legend\":{\"w\":\"wood\"},\"terrain\":{\"wood\":{\"cost\":3,\"opaque\":true},"
    "\"f\":{\"cost\":2,\"costs\":{\"horse\":null}},\"~\":{\"cost\":null,\"costs\":{\"wing\":1}}}},"
    "\"rules\":{\"pass_allies\":true,\"gauge\":1000,\"weights\":{\"idle\":50}},\"seed\":7,"
    "\"units\":[{\"id\":\"a\",\"team\":\"blue\",\"at\":{\"q\":2,\"r\":0},\"move\":4,\"speed\":90},"
    "{\"id\":\"b\",\"team\":\"blue\",\"at\":{\"q\":2,\"r\":1},\"reach\":[2,3],\"speed\":40},"
    "{\"id\":\"c\",\"team\":\"red\",\"at\":{\"q\":4,\"r\":-1},\"hp\":1,\"base_wait\":12},"
    "{\"id\":\"d\",\"team\":\"red\",\"at\":{\"q\":6,\"r\":-4},\"movement\":\"wing\",\"speed\":60,"
    "\"data\":{\"n\":1.50}}]}";

void harness_fail(const char *what, const char *file, int line)
{
    fprintf(stderr, "%s:%d: it is not so that %s\n", file, line, what);
    abort();
}

hx_scratch *harness_scratch(bool bounded)
{
    static hx_scratch *scratch;
    if (!scratch)
        scratch = hx_scratch_create();
    hx_scratch_allow(scratch, bounded ? BUDGET : INT64_MAX);
    return scratch;
}

struct view harness_view(void)
{
    static hx_battle *battle;
    struct problem problem;
    if (!battle)
        battle = setup_read(&(struct setup_source){.text = fixed_setup, strlen(fixed_setup)},
                            harness_scratch(false), &problem);
    REQUIRE(battle);
    return (struct view){battle, "fixed", 0, harness_scratch(true)};
}

static void check_parses(const struct buffer *text)
{
    struct document document;
    struct problem problem;
    REQUIRE(!text->failed && document_parse(&document, text->bytes, text->length, NULL, &problem));
    document_free(&document);
}

void harness_check_json(const struct buffer *text)
{
    struct buffer indented = {0};
    check_parses(text);
    REQUIRE(!memchr(text->bytes, '\n', text->length));
    pretty_write(&indented, text->bytes, text->length);
    check_parses(&indented);
    buffer_free(&indented);
}

void harness_check_problem(const struct problem *problem)
{
    struct buffer text = {0};
    REQUIRE(problem->status >= 400 && problem->status < 500 && problem->detail[0]);
    problem_write(&text, problem);
    check_parses(&text);
    buffer_free(&text);
}

static void check_equal(struct buffer *a, struct buffer *b)
{
    REQUIRE(a->length == b->length && memcmp(a->bytes, b->bytes, a->length) == 0);
    buffer_free(a);
    buffer_free(b);
}

void harness_check_same(const hx_battle *a, const hx_battle *b)
{
    struct buffer first = {0}, second = {0};
    snapshot_write(&first, a);
    snapshot_write(&second, b);
    check_equal(&first, &second);
}

void harness_check_battle(const hx_battle *battle)
{
    struct buffer text = {0};
    struct problem problem;
    REQUIRE(hx_battle_is_sound(battle));
    snapshot_write(&text, battle);
    hx_battle *again = snapshot_read(hx_battle_map(battle), text.bytes, text.length, &problem);
    REQUIRE(again);
    harness_check_same(battle, again);
    hx_battle_free(again);
    buffer_free(&text);
}

/* No name may bring a control character into a board. */
static void check_text(const struct buffer *text, bool colored)
{
    REQUIRE(!u8_check((const uint8_t *)text->bytes, text->length));
    for (size_t i = 0; i < text->length; i++) {
        unsigned char byte = (unsigned char)text->bytes[i];
        REQUIRE((byte >= ' ' && byte != 0x7f) || byte == '\n' || (colored && byte == '\033'));
    }
}

void harness_ask(const struct view *view, const char *target)
{
    struct url url;
    struct problem problem;
    struct buffer reply = {0};
    if (!url_parse(&url, target, &problem)) {
        harness_check_problem(&problem);
        return;
    }
    const struct query *query = query_find(&url, 0);
    if (!query)
        return;
    if (!query_run(&reply, query, view, &url, 0, &problem)) {
        REQUIRE(reply.length == 0);
        harness_check_problem(&problem);
    } else if (query->plain_text) {
        check_text(&reply, url.parameter_count > 0);
    } else {
        harness_check_json(&reply);
    }
    buffer_free(&reply);
}

/* Gathers the steps into a setup with a log. */
static bool gather(void *context, const struct setup_step *step, struct problem *problem)
{
    (void)problem;
    struct buffer *export = context;
    if (step->version == 0) {
        buffer_append(export, step->text, step->length - 1);
        buffer_text(export, ",\"log\":[");
    } else {
        buffer_comma(export);
        buffer_append(export, step->text, step->length);
    }
    return true;
}

static hx_battle *read_setup(const char *text, size_t length, bool bounded, struct buffer *export,
                             struct problem *problem)
{
    struct setup_source source = {text, length, 1, "read", gather, export};
    hx_battle *battle = setup_read(&source, harness_scratch(bounded), problem);
    setup_close_export(export);
    return battle;
}

void harness_read_setup(const uint8_t *data, size_t size)
{
    struct buffer export = {0}, second = {0};
    struct problem problem;
    hx_battle *battle = read_setup((const char *)data, size, true, &export, &problem);
    if (!battle) {
        harness_check_problem(&problem);
        buffer_free(&export);
        return;
    }
    harness_check_battle(battle);
    harness_ask(&(struct view){battle, "read", 0, harness_scratch(false)}, "board");
    harness_ask(&(struct view){battle, "read", 0, harness_scratch(true)}, "order");

    hx_battle *again = read_setup(export.bytes, export.length, false, &second, &problem);
    REQUIRE(again);
    check_equal(&export, &second);
    hx_battle_free(again);

    setup_write_export(&export, battle, 0);
    again = setup_read(&(struct setup_source){.text = export.bytes, export.length},
                       harness_scratch(false), &problem);
    REQUIRE(again);
    setup_write_export(&second, again, 0);
    check_equal(&export, &second);
    hx_battle_free(again);
    hx_battle_free(battle);
}
