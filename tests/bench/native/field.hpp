// A map with units on it, as the flat arrays that the peers search and that queries are drawn from.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "core/hexturn.h"

// `unit` goes from `from` to `to`, and is then asked about. Cells are indices into a Field.
struct Query {
    int unit, from, to, goal;
};

struct Terrain {
    const char *key;
    int cost;
};
inline constexpr std::array<Terrain, 7> TERRAINS{
    {{".", 1}, {"f", 2}, {"h", 2}, {"m", 3}, {"w", 3}, {"~", HX_NO_ENTRY}, {"#", HX_NO_ENTRY}}};

struct Field {
    // Reads {"rows": [...]} in the odd-q layout. Throws if it cannot.
    Field(const std::string &file, int move, int unit_count);

    int move;
    int columns = 0, rows = 0;
    std::vector<hx_tile_def> tiles;

    // Axial order with a border, so that a neighbour is one addition away.
    int stride = 0, top = 0;
    std::array<int, HX_DIRECTIONS> steps{};
    std::vector<uint8_t> cost; // 0 where a unit of this move cannot go
    std::vector<uint8_t> solid;
    std::array<std::vector<uint8_t>, 2> zone; // for each team, the hostiles beside a cell
    std::vector<int> units;                   // their cells

    static int team(int unit)
    {
        return unit & 1;
    }
    int cell(hx_hex hex) const
    {
        return (hex.q + 1) * stride + hex.r - top;
    }
    hx_hex hex(int cell) const
    {
        return {cell / stride - 1, cell % stride + top};
    }
    void relocate(int unit, int to);

    // The largest connected stretch of ground, and the passable cells outside it.
    std::vector<int> mainland, islands;

  private:
    void mark(int unit, int change);
    void find_mainland();
};

enum class Goals { far, unreachable };

// An endless, seeded series of queries.
class Script
{
  public:
    Script(Field start, Goals goals) : field(std::move(start)), goals(goals)
    {
    }
    std::vector<Query> next(int count);

  private:
    int draw_goal(int from);

    Field field;
    Goals goals;
    std::mt19937 random{2};
};
