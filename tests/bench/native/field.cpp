#include "field.hpp"

#include <algorithm>
#include <cjson/cJSON.h>
#include <fstream>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace
{

std::vector<std::string> read_rows(const std::string &file)
{
    std::stringstream text;
    text << std::ifstream(file).rdbuf();
    std::unique_ptr<cJSON, decltype(&cJSON_Delete)> json(cJSON_Parse(text.str().c_str()),
                                                         cJSON_Delete);
    const cJSON *list = cJSON_GetObjectItemCaseSensitive(json.get(), "rows");
    std::vector<std::string> rows;
    for (const cJSON *row = list ? list->child : nullptr; cJSON_IsString(row); row = row->next)
        rows.emplace_back(row->valuestring);
    if (rows.empty())
        throw std::runtime_error(file + " is not a JSON map with \"rows\"");
    return rows;
}

int terrain_of(char key)
{
    for (size_t i = 0; i < TERRAINS.size(); i++)
        if (TERRAINS[i].key[0] == key)
            return (int)i;
    throw std::runtime_error(std::string("a map has the unknown terrain ") + key);
}

int draw_free(const Field &field, const std::vector<int> &cells, std::mt19937 &random)
{
    for (;;) {
        int cell = cells[random() % cells.size()];
        if (!field.solid[cell])
            return cell;
    }
}

} // namespace

Field::Field(const std::string &file, int move, int unit_count) : move(move)
{
    for (const std::string &row : read_rows(file)) {
        for (int column = 0; column < (int)row.size(); column++)
            if (row[column] != ' ')
                tiles.push_back(
                    {hx_hex_from_offset(HX_ODD_Q, {column, rows}), terrain_of(row[column])});
        columns = std::max(columns, (int)row.size());
        rows++;
    }
    top = -columns / 2 - 1;
    stride = rows + 1 - top;
    for (int direction = 0; direction < HX_DIRECTIONS; direction++)
        steps[direction] = cell(hx_hex_step({0, 0}, direction)) - cell({0, 0});

    cost.resize((size_t)(columns + 2) * stride);
    solid = zone[0] = zone[1] = cost;
    for (const hx_tile_def &tile : tiles)
        if (TERRAINS[tile.terrain].cost <= move)
            cost[cell(tile.at)] = TERRAINS[tile.terrain].cost;

    find_mainland();
    if ((int)mainland.size() < 2 * unit_count)
        throw std::runtime_error(file + " has too little open ground for its units");
    std::mt19937 random(1);
    for (int unit = 0; unit < unit_count; unit++) {
        units.push_back(draw_free(*this, mainland, random));
        mark(unit, 1);
    }
}

void Field::find_mainland()
{
    std::vector<uint8_t> unseen = cost;
    for (int first = 0; first < (int)cost.size(); first++) {
        if (!unseen[first])
            continue;
        unseen[first] = 0;
        std::vector<int> land{first};
        for (size_t i = 0; i < land.size(); i++)
            for (int step : steps)
                if (std::exchange(unseen[land[i] + step], 0))
                    land.push_back(land[i] + step);
        if (land.size() > mainland.size())
            land.swap(mainland);
        islands.insert(islands.end(), land.begin(), land.end());
    }
}

void Field::mark(int unit, int change)
{
    solid[units[unit]] += change;
    for (int step : steps)
        zone[1 - team(unit)][units[unit] + step] += change;
}

void Field::relocate(int unit, int to)
{
    mark(unit, -1);
    units[unit] = to;
    mark(unit, 1);
}

// A far goal is half the map's longer side away or more, where the mainland has such a cell.
int Script::draw_goal(int from)
{
    if (goals == Goals::unreachable) {
        if (field.islands.empty())
            throw std::runtime_error("the map has no unreachable cell");
        return draw_free(field, field.islands, random);
    }
    for (int least = std::max(field.columns, field.rows) / 2;; least--)
        for (int attempt = 0; attempt < 50; attempt++) {
            int goal = draw_free(field, field.mainland, random);
            if (hx_hex_distance(field.hex(from), field.hex(goal)) >= least)
                return goal;
        }
}

std::vector<Query> Script::next(int count)
{
    std::vector<Query> queries(count);
    for (Query &query : queries) {
        query.unit = (int)(random() % field.units.size());
        query.from = field.units[query.unit];
        query.to = draw_free(field, field.mainland, random);
        field.relocate(query.unit, query.to);
        query.goal = draw_goal(query.to);
    }
    return queries;
}
