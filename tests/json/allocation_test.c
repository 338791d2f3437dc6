/* Whichever allocation fails, the answer is the right one or no_memory, and nothing leaks. */
#include "json/wire.h"

#include "support/allocations.h"
#include "json/snapshot.h"

/* Each appends its result, or returns false with the problem set. */
typedef bool attempt(struct buffer *out, const struct view *view, const char *text);

static bool keep_step(void *context, const struct setup_step *step, struct problem *problem)
{
    struct buffer *out = context;
    buffer_append(out, step->text, step->length);
    return !out->failed || problem_no_memory(problem);
}

static bool describe(struct buffer *out, hx_battle *battle)
{
    if (!battle)
        return false;
    snapshot_write(out, battle);
    hx_battle_free(battle);
    return !out->failed || problem_no_memory(&wire_problem);
}

static bool read_setup(struct buffer *out, const struct view *view, const char *text)
{
    struct setup_source source = {text, strlen(text), 1, "b1", keep_step, out};
    return describe(out, setup_read(&source, view->scratch, &wire_problem));
}

static bool read_snapshot(struct buffer *out, const struct view *view, const char *text)
{
    return describe(out,
                    snapshot_read(hx_battle_map(view->battle), text, strlen(text), &wire_problem));
}

static bool act(struct buffer *out, const struct view *view, const char *text)
{
    hx_battle *next = NULL;
    journal_act(out, view, &wire_master, text, strlen(text), &next, &wire_problem);
    return describe(out, next);
}

static bool preview(struct buffer *out, const struct view *view, const char *text)
{
    return query_preview(out, view, text, strlen(text), &wire_problem);
}

static bool ask(struct buffer *out, const struct view *view, const char *text)
{
    struct url url;
    return url_parse(&url, text, &wire_problem) &&
           query_run(out, query_find(&url, 0), view, &url, 0, &wire_problem);
}

#define ACTIONS                                                                                    \
    "[{'type':'move','unit':'ann','path':[1]},{'type':'set_terrain','at':5,'terrain':'.'},"        \
    "{'type':'add_unit','unit':{'id':'cy','team':'red','at':5,'data':[1]}},"                       \
    "{'type':'update_unit','unit':'bob','set':{'hp':99}},"                                         \
    "{'type':'auto','teams':['blue','red'],'max_turns':30}]"

static const struct {
    attempt *run;
    const char *text;
} attempts[] = {
    {read_setup, "{'map':{'rows':['.a'],'legend':{'a':'bog'},'terrain':{'bog':{'costs':{'x':2}}}},"
                 "'units':[{'id':'a','team':'x','at':0,'data':{'a':0,'b':0,'c':0,'d':0,'e':0,'f':0,"
                 "'g':0,'h':0,'i':0,'j':0,'k':0,'l':0,'m':0,'n':0,'o':0,'p':0,'q':0,'r':0,'s':0,"
                 "'t':0,'u':0}}],'log':[{'version':1,'events':[{'type':'moved','unit':'a',"
                 "'path':[{'q':1,'r':0}]}]},{'version':2,'events':[{'type':'undone'}]}]}"},
    {read_setup, "{'map':{'cells':[{'q':0,'r':0}]}}"},
    {read_snapshot, "{'terrain':[{'at':0,'terrain':'f'}],'units':[{'id':'a','team':'x','at':0}],"
                    "'progress':{'time':1,'turn':1,'active':'a','units':[{'left':0}]}}"},
    {act, ACTIONS},
    {preview, "{'actions':" ACTIONS ",'queries':['','order?n=200','units/bob/range','nothing',"
              "'threat?team=x','units/bob/plan','units/bob/danger','sight?from=0&radius=9']}"},
    {ask, "board?range=ann&plan=bob"},
    {ask, "map?form=rows"},
};

TEST_EACH(a_failed_allocation_is_reported_and_leaks_nothing, COUNT_OF(attempts))
{
    hx_battle *battle = wire_setup(WIRE_DUEL);
    struct view view = wire_view(battle);
    struct buffer wanted = {0};
    const char *text = wire_json(attempts[row].text);
    EXPECT_THAT(attempts[row].run(&wanted, &view, text), "%s", wire_problem.detail);

    long refused = 0;
    for (long n = 0, failed = true; failed; n++) {
        runner_note("allocation %ld", n);
        struct buffer out = {0};
        view.scratch = hx_scratch_create();
        allocations_fail_one(n);
        bool answered = attempts[row].run(&out, &view, text);
        failed = allocations_allow_all();
        refused += !answered;
        if (answered)
            EXPECT_TEXT(buffer_terminate(&out), buffer_terminate(&wanted));
        else
            EXPECT_TEXT(wire_refusal(), "503 no_memory");
        hx_scratch_free(view.scratch);
        buffer_free(&out);
    }
    EXPECT(refused > 0);
    buffer_free(&wanted);
    hx_battle_free(battle);
}
