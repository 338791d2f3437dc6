#include "search.h"

#include "range.h"
#include "sight.h"

/* The queue is a ring of buckets, one for each estimate. A bucket is a stack, so among equals the
 * search dives towards the walker. Entries are numbered from 1 and are never reused, so they also
 * list the labels to wipe. */
typedef struct {
    hx_cell cell;
    uint32_t label;
    uint32_t next;
} queued;

/* Goals wait in a heap, since their estimates may lie further apart than the ring spans. A target
 * waits there too, and its goal cells are worked out only if the search gets that far. */
#define IS_TARGET 0x80000000U

static bool reserve(hx_scratch *scratch, uint32_t more)
{
    return SCRATCH_RESERVE(scratch, queue, queued, scratch->labelled + more + 1) != NULL;
}

static inline void push(hx_scratch *scratch, hx_cell cell, uint32_t label, uint32_t estimate)
{
    uint32_t bucket = estimate % SEARCH_BUCKETS;
    uint32_t index = ++scratch->labelled;
    ((queued *)scratch->queue.items)[index] =
        (queued){cell, label, scratch->search_buckets[bucket]};
    scratch->search_buckets[bucket] = index;
    scratch->search_filled[bucket / 64] |= (uint64_t)1 << bucket % 64;
    scratch->labels[cell] = ~label;
}

static void wipe(hx_scratch *scratch)
{
    const queued *queue = scratch->queue.items;
    for (uint32_t index = 1; index <= scratch->labelled; index++)
        scratch->labels[queue[index].cell] = 0;
    scratch->labelled = 0;
    for (uint32_t word = 0; word < SEARCH_BUCKETS / 64; word++)
        for (uint64_t *bits = &scratch->search_filled[word]; *bits; *bits &= *bits - 1)
            scratch->search_buckets[word * 64 + (uint32_t)__builtin_ctzll(*bits)] = 0;
}

/* The least estimate that anything waits with, or SEARCH_UNSEEN. */
static uint32_t next_level(const hx_search *search)
{
    const hx_scratch *scratch = search->field.scratch;
    const uint64_t *heap = scratch->heap.items;
    uint32_t waiting = search->heap_count ? key_rank(heap[0]) : SEARCH_UNSEEN;
    uint32_t end = search->level + SEARCH_BUCKETS;
    for (uint32_t level = search->level; level < end && level < waiting; level = (level | 63) + 1) {
        uint64_t bits = scratch->search_filled[level % SEARCH_BUCKETS / 64] >> level % 64;
        if (bits) {
            level += (uint32_t)__builtin_ctzll(bits);
            return level < waiting ? level : waiting;
        }
    }
    return waiting;
}

bool hx_search_is_spent(const hx_search *search)
{
    return next_level(search) == SEARCH_UNSEEN;
}

/* Of these cells, makes goals of the new ones that the walker could stand on and that see
 * `target`, if there is one. */
static bool add_goals(hx_search *search, const hx_cell *cells, uint32_t count, hx_cell target)
{
    const hx_field *field = &search->field;
    hx_scratch *scratch = field->scratch;
    uint64_t *heap = SCRATCH_RESERVE(scratch, heap, uint64_t, search->heap_count + count);
    hx_cell *goals = SCRATCH_RESERVE(scratch, goals, hx_cell, search->goal_count + count);
    if (!heap || !goals)
        return false;
    for (const hx_cell *cell = cells; cell < cells + count; cell++) {
        uint32_t entry = field_entry(field, *cell);
        if (entry & ENTRY_GOAL ||
            !(entry_is_stop(entry, search->move) || *cell == search->walker->at) ||
            (target != HX_NO_CELL && !sight_is_clear(field, target, *cell)))
            continue;
        field_set(field, *cell, entry | ENTRY_GOAL);
        goals[search->goal_count++] = *cell;
        heap_push(heap, &search->heap_count, key_make(search_bound(search, *cell, entry), *cell));
    }
    return true;
}

static bool open_target(hx_search *search, hx_cell target)
{
    int32_t count = reach_area(&search->field, search->walker, target);
    return count >= 0 &&
           add_goals(search, search->field.scratch->area.items, (uint32_t)count, target);
}

/* Moves the goals whose estimate is within `bound` from the heap to the queue. The ring must span
 * the bound. */
static bool admit_goals(hx_search *search, uint32_t bound)
{
    hx_scratch *scratch = search->field.scratch;
    while (search->heap_count && key_rank(*(uint64_t *)scratch->heap.items) <= bound) {
        uint64_t key = heap_pop(scratch->heap.items, &search->heap_count);
        if (key_payload(key) & IS_TARGET) {
            if (!open_target(search, key_payload(key) & ~IS_TARGET))
                return false;
        } else if (reserve(scratch, 1) && scratch_spend(scratch, 1)) {
            push(scratch, key_payload(key), 0, key_rank(key));
        } else {
            return false;
        }
    }
    return true;
}

bool hx_search_find_goals(hx_search *search, uint32_t cost)
{
    return admit_goals(search, cost);
}

static bool list_targets(hx_search *search, int32_t target)
{
    const hx_battle *battle = search->field.battle;
    int32_t first = target == HX_NO_UNIT ? 0 : target;
    int32_t end = target == HX_NO_UNIT ? battle->count : target + 1;
    uint64_t *heap = SCRATCH_RESERVE(search->field.scratch, heap, uint64_t, end - first);
    if (!heap)
        return false;
    for (int32_t unit = first; unit < end; unit++)
        if (battle_hostile(battle, search->field.walker, unit)) {
            hx_cell at = battle_def(battle, unit)->at;
            int32_t gap =
                spot_distance(search->home, battle->map->spots[at]) - search->walker->reach_max;
            heap[search->heap_count++] =
                key_make(gap > 0 ? (uint32_t)(gap * search->least_cost) : 0, IS_TARGET | at);
        }
    heap_make(heap, search->heap_count);
    return true;
}

/* Landmarks slow each step down, so they are used only if they know more about the way to `probe`
 * than its distance tells. */
static void consider_landmarks(hx_search *search, const hx_guide *guide, hx_cell probe)
{
    const hx_landmarks *landmarks = guide->landmarks;
    if (!landmarks)
        return;
    search->home_bearings = landmarks->cells[search->walker->at];
    int32_t plain = (int32_t)search_bound(search, probe, 0);
    if (landmarks_bound(&search->home_bearings, &landmarks->cells[probe], 0) > plain + plain / 32)
        search->landmarks = landmarks;
}

bool hx_search_begin(hx_search *search, const hx_field *field, const hx_goal *goal,
                     hx_search_kind kind)
{
    const hx_battle *battle = field->battle;
    const hx_unit_def *walker = battle_def(battle, field->walker);
    const hx_guide *guide = &battle->ground->guides[battle->members[field->walker].gait];
    bool guided = kind == SEARCH_TURNS || kind == SEARCH_STEPS;
    *search = (hx_search){.field = *field,
                          .walker = walker,
                          .labels = field->scratch->labels,
                          .move = kind == SEARCH_FLOOD ? HX_MAX_COST : walker->move,
                          .period = kind == SEARCH_TURNS ? (uint32_t)walker->move : 0,
                          .home = battle->map->spots[walker->at],
                          .home_cost = entry_cost(field_entry(field, walker->at)),
                          .least_cost = guided ? guide->least_cost : 0};
    wipe(field->scratch);
    if (goal->cells) {
        if (guided)
            consider_landmarks(search, guide, goal->cells[0]);
        return add_goals(search, goal->cells, goal->cell_count, HX_NO_CELL);
    }
    if (!list_targets(search, goal->target))
        return false;
    if (guided && search->heap_count)
        consider_landmarks(search, guide,
                           key_payload(*(uint64_t *)field->scratch->heap.items) & ~IS_TARGET);
    return true;
}

/* Offers a label to each neighbour of a cell that a turn can start on. The queue must have room.
 * Returns the entries of the others that it would have improved, or'ed together. */
static inline uint32_t offer(const hx_search *search, hx_cell around, uint32_t label)
{
    const hx_field *field = &search->field;
    const int32_t *step = field->map->step;
    uint32_t better = 0;
#pragma GCC unroll 6
    for (int direction = 0; direction < HX_DIRECTIONS; direction++)
        better |= (uint32_t)(search->labels[around + step[direction]] < ~label) << direction;
    uint32_t others = 0;
    for (; better; better &= better - 1) {
        hx_cell cell = around + step[__builtin_ctz(better)];
        uint32_t entry = field_entry(field, cell);
        if (entry_is_stop(entry, search->move) || cell == search->walker->at)
            push(field->scratch, cell, label, label + search_bound(search, cell, entry));
        else
            others |= entry;
    }
    return others;
}

/* Labels the cells whose stride onto `cell` crosses allies. */
static bool cross_allies(const hx_search *search, hx_cell cell, uint32_t label, uint32_t entry)
{
    hx_flood allies;
    if (!hx_flood_crossing(&allies, &search->field, cell, search->move - entry_cost(entry)) ||
        !reserve(search->field.scratch, HX_DIRECTIONS * allies.count))
        return false;
    for (const hx_reached *ally = allies.cells + 1; ally < allies.cells + allies.count; ally++)
        offer(search, ally->cell,
              search_extend(search, label, entry, (uint32_t)entry_cost(entry) + ally->cost));
    return true;
}

/* Works through the current level, or until the label at `watched` is within it. */
static bool settle_level(const hx_search *search, hx_cell watched)
{
    hx_scratch *scratch = search->field.scratch;
    uint32_t bucket = search->level % SEARCH_BUCKETS;
    while (scratch->search_buckets[bucket]) {
        if (search_label(search, watched) <= search->level)
            return true;
        queued top = ((queued *)scratch->queue.items)[scratch->search_buckets[bucket]];
        scratch->search_buckets[bucket] = top.next;
        uint32_t entry = field_entry(&search->field, top.cell);
        if (top.label != search_label(search, top.cell) || entry_cost(entry) > search->move)
            continue;
        if (!scratch_spend(scratch, 1) || !reserve(scratch, HX_DIRECTIONS))
            return false;
        uint32_t label = search_extend(search, top.label, entry, (uint32_t)entry_cost(entry));
        if (offer(search, top.cell, label) & ENTRY_ALLY &&
            !cross_allies(search, top.cell, top.label, entry))
            return false;
    }
    scratch->search_filled[bucket / 64] &= ~((uint64_t)1 << bucket % 64);
    return true;
}

static bool run(hx_search *search, uint32_t bound, hx_cell watched)
{
    for (uint32_t level; (level = next_level(search)) <= bound;) {
        search->level = level;
        if (!admit_goals(search, level) || !settle_level(search, watched))
            return false;
        if (search_label(search, watched) <= level)
            break;
    }
    return true;
}

bool hx_search_settle(hx_search *search, uint32_t bound)
{
    return run(search, bound, HX_NO_CELL);
}

bool hx_search_reach_walker(hx_search *search)
{
    hx_cell home = search->walker->at;
    if (!run(search, SEARCH_NO_BOUND, home))
        return false;
    /* If the way proved much longer than it looked, landmarks would have saved most of the work. */
    const hx_battle *battle = search->field.battle;
    hx_scratch *scratch = search->field.scratch;
    hx_guide *guide = &battle->ground->guides[battle->members[search->field.walker].gait];
    uint32_t label = search_label(search, home);
    if (label != SEARCH_UNSEEN && !guide->landmarks) {
        uint32_t looked = search_bound(search, ((queued *)scratch->queue.items)[1].cell, 0);
        if (label > looked + looked / 8 + search->period)
            atomic_fetch_add_explicit(&guide->detours, scratch->labelled, memory_order_relaxed);
    }
    return true;
}
