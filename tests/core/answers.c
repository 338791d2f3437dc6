#include "answers.h"

#include "helpers.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void page_add(page *p, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    p->length += vsnprintf(p->text + p->length, sizeof p->text - p->length, format, arguments);
    va_end(arguments);
    EXPECT(p->length < sizeof p->text);
}

static void clear(page *p)
{
    p->text[p->length = 0] = '\0';
}

static const char *id_of(const hx_battle *battle, int32_t unit)
{
    return hx_unit_get(battle, unit)->def.id;
}

static void add_cell(page *p, const hx_battle *battle, hx_cell cell)
{
    hx_hex hex = hx_cell_hex(hx_battle_map(battle), cell);
    page_add(p, "%s%d,%d", p->length ? " " : "", hex.q, hex.r);
}

static void add_cells(page *p, const hx_battle *battle, const hx_cell *cells, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        add_cell(p, battle, cells[i]);
}

const char *show_walk(page *p, const hx_battle *battle, hx_walk walk)
{
    clear(p);
    add_cells(p, battle, walk.cells, walk.count);
    return p->text;
}

const char *show_plan(page *p, const hx_battle *battle, hx_plan plan)
{
    static const char *const outlooks[] = {"reachable", "blocked", "no_route", "no_target"};
    clear(p);
    page_add(p, "%s", outlooks[plan.outlook]);
    if (plan.target != HX_NO_UNIT)
        page_add(p, " %s", id_of(battle, plan.target));
    for (int32_t turn = 0; turn < plan.turns; turn++) {
        page_add(p, "%s", turn ? " |" : ":");
        add_cells(p, battle, plan.legs[turn].cells, plan.legs[turn].count);
    }
    return p->text;
}

const char *show_order(page *p, const hx_battle *battle, hx_order order)
{
    clear(p);
    for (int32_t i = 0; i < order.count; i++)
        page_add(p, "%s%s%" PRId64, i ? " " : "", id_of(battle, order.turns[i].unit),
                 order.turns[i].time);
    return p->text;
}

static void add_event(void *context, const hx_battle *battle, const hx_event *event)
{
    static const char *const names[HX_EVENT_COUNT] = {
        "moved",   "attacked", "ended",  "began", "added", "removed",
        "updated", "delayed",  "hasted", "set",   "won",
    };
    page *p = context;
    page_add(p, "%s%s", p->length ? "; " : "", names[event->type]);
    if (event->type == HX_WON) {
        page_add(p, " %s", hx_battle_progress(battle)->winner);
        return;
    }
    if (event->type == HX_TERRAIN_SET) {
        add_cell(p, battle, event->at);
        page_add(p, " %s", scene_terrains[hx_battle_terrain(battle, event->at)].key);
        return;
    }
    const hx_unit *unit = hx_unit_get(battle, event->unit);
    page_add(p, " %s", unit->def.id);
    if (event->type == HX_MOVED) {
        add_cell(p, battle, event->at);
        page_add(p, " by");
        add_cells(p, battle, event->walk.cells, event->walk.count);
        page_add(p, " for %d leaving %d", event->walk.cost, hx_unit_move_left(battle, event->unit));
    } else if (event->type == HX_ATTACKED) {
        page_add(p, " %s for %d leaving %d", id_of(battle, event->target), event->amount,
                 hx_unit_get(battle, event->target)->def.hp);
    } else if (event->type == HX_TURN_ENDED || event->type == HX_DELAYED) {
        page_add(p, " %d", event->amount);
    } else if (event->type == HX_TURN_BEGAN) {
        page_add(p, " at %" PRId64, hx_battle_progress(battle)->time);
    } else if (event->type == HX_HASTED) {
        page_add(p, " %d for %d", unit->progress.haste_percent, unit->progress.haste_turns);
    } else if (event->type != HX_UNIT_ADDED) {
        page_add(p, " hp %d", unit->def.hp);
    }
}

hx_listener show_events(page *p)
{
    clear(p);
    return (hx_listener){add_event, p};
}

/* A failed query need not fill in its answer, so each is shown only on success. */
hx_status ask(page *p, const hx_battle *battle, hx_scratch *scratch, int kind, dice d)
{
    int32_t unit = any_unit(&d, battle);
    const hx_unit_def *def = &hx_unit_get(battle, unit)->def;
    hx_cell stops[] = {random_cell(&d, hx_battle_map(battle)), def->at};
    hx_plan_def goal = random_plan(&d, battle);
    hx_fault fault;
    hx_status status = HX_OK;
    hx_pairs pairs = {0};
    clear(p);

    if (kind == ASK_RANGE) {
        hx_range range;
        status = hx_query_range(battle, scratch, unit, &range);
        for (int32_t i = 0; status == HX_OK && i < range.count; i++) {
            add_cell(p, battle, range.cells[i].cell);
            page_add(p, ":%d<%u", range.cells[i].cost, range.cells[i].from);
        }
    } else if (kind == ASK_PATH) {
        hx_walk walk;
        status = hx_query_path(battle, scratch, unit, stops, dice_between(&d, 1, 2), &walk, &fault);
        if (status == HX_OK)
            show_walk(p, battle, walk);
    } else if (kind == ASK_PLAN) {
        hx_plan plan;
        status = hx_query_plan(battle, scratch, unit, &goal, &plan, &fault);
        if (status == HX_OK)
            show_plan(p, battle, plan);
    } else if (kind == ASK_ORDER) {
        hx_order order;
        status = hx_query_order(battle, scratch, dice_between(&d, 1, 30), 0, &order);
        if (status == HX_OK)
            show_order(p, battle, order);
    } else if (kind == ASK_SIGHT) {
        hx_sight sight;
        status = hx_query_sight(battle, scratch, stops[0], stops[1], &sight);
        for (int32_t i = 0; status == HX_OK && i < sight.count; i++)
            page_add(p, " %d,%d:%d", sight.line[i].q, sight.line[i].r, sight.visible);
    } else if (kind == ASK_VIEW) {
        hx_cells view;
        status = hx_query_view(battle, scratch, def->at, dice_between(&d, 0, 6), &view);
        if (status == HX_OK)
            add_cells(p, battle, view.cells, view.count);
    } else if (kind == ASK_TARGETS) {
        status = hx_query_targets(battle, scratch, unit, &pairs);
    } else if (kind == ASK_THREAT) {
        status = hx_query_threat(battle, scratch, def->team, &pairs);
    } else {
        status = hx_query_danger(battle, scratch, unit, &pairs);
    }
    for (int32_t i = 0; status == HX_OK && i < pairs.count; i++) {
        add_cell(p, battle, pairs.pairs[i].cell);
        page_add(p, ":%d", pairs.pairs[i].unit);
    }
    if (status != HX_OK)
        page_add(p, "status %d", status);
    return status;
}
