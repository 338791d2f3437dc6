#include "support/state.h"

#include <inttypes.h>
#include <stdio.h>

static const char *shown(const char *text)
{
    return text ? text : "(none)";
}

static void write_battle(FILE *out, const hx_battle *battle)
{
    const hx_rules *rules = hx_battle_rules(battle);
    const hx_progress *now = hx_battle_progress(battle);
    fprintf(out, "zoc %d pass_allies %d order %d gauge %d weights %d %d %d %d seed %u\n",
            rules->zoc, rules->pass_allies, (int)rules->order, rules->gauge, rules->weights.idle,
            rules->weights.move, rules->weights.attack, rules->weights.both,
            hx_battle_seed(battle));
    fprintf(out,
            "time %" PRId64 " turn %" PRId64
            " active %d winner %s spent %d halted %d attacked %d new_haste %d\n",
            now->time, now->turn, now->active, shown(now->winner), now->spent, now->halted,
            now->attacked, now->new_haste);
}

static void write_unit(FILE *out, const hx_map *map, const hx_unit *unit)
{
    const hx_unit_def *def = &unit->def;
    hx_hex at = hx_cell_hex(map, def->at);
    fprintf(out, "unit %s of %s at %d,%d move %d movement %s zoc %d ignores_zoc %d", def->id,
            def->team, at.q, at.r, def->move, shown(def->movement), def->zoc, def->ignores_zoc);
    fprintf(out, " speed %d base_wait %d charge %d hp %d power %d reach %d-%d", def->speed,
            def->base_wait, def->charge, def->hp, def->power, def->reach_min, def->reach_max);
    fprintf(out, " left %" PRId64 " turns_taken %" PRId64 " haste %d for %d data %s\n",
            unit->progress.left, unit->progress.turns_taken, unit->progress.haste_percent,
            unit->progress.haste_turns, shown(def->data));
}

static void write_map(FILE *out, const hx_battle *battle)
{
    const hx_map *map = hx_battle_map(battle);
    const hx_map_info *info = hx_map_describe(map);
    for (int32_t i = 0; i < info->terrain_count; i++) {
        const hx_terrain *terrain = &info->terrains[i];
        fprintf(out, "terrain %s name %s cost %d opaque %d", terrain->key, shown(terrain->name),
                terrain->cost, terrain->opaque);
        for (int32_t k = 0; k < terrain->cost_count; k++)
            fprintf(out, " %s %d", terrain->costs[k].movement, terrain->costs[k].cost);
        fputc('\n', out);
    }
    fprintf(out, "%s from %d,%d\n", hx_layout_name(info->layout), info->origin.col,
            info->origin.row);
    for (int32_t row = 0; row < info->rows; row++) {
        for (int32_t col = 0; col < info->columns; col++) {
            hx_offset offset = {info->origin.col + col, info->origin.row + row};
            hx_cell cell = hx_cell_at(map, hx_hex_from_offset(info->layout, offset));
            fputs(cell == HX_NO_CELL ? " " : info->terrains[hx_battle_terrain(battle, cell)].key,
                  out);
        }
        fputc('\n', out);
    }
}

char *state_text(const hx_battle *battle)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        abort();
    write_battle(out, battle);
    for (int32_t unit = 0; unit < hx_unit_count(battle); unit++)
        write_unit(out, hx_battle_map(battle), hx_unit_get(battle, unit));
    write_map(out, battle);
    if (fclose(out) != 0)
        abort();
    return text;
}

uint64_t state_hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

uint64_t state_hash(const hx_battle *battle)
{
    char *text = state_text(battle);
    uint64_t hash = state_hash_text(0, text);
    free(text);
    return hash;
}
