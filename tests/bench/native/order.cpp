// Usage: order MAP N QUERIES SPEED...
// Asks for the next N turns and ends a turn, QUERIES times over. Prints the microseconds a query,
// and the last forecast as [unit, time] pairs.
#include "measure.hpp"
#include "ours.hpp"

namespace
{

void time_order(const std::vector<std::string> &args)
{
    int n = std::stoi(args.at(1)), queries = std::stoi(args.at(2));
    std::vector<int> speeds;
    for (size_t i = 3; i < args.size(); i++)
        speeds.push_back(std::stoi(args[i]));
    Field field(args[0], 1, (int)speeds.size());
    Ours asked(field, Work::range, speeds), unasked(field, Work::range, speeds);

    hx_action end_turn{};
    end_turn.type = HX_END_TURN;
    hx_order order{};
    double whole = cpu_time([&] {
        for (int i = 0; i < queries; i++) {
            asked.apply(end_turn);
            order = asked.order(n);
        }
    });
    double turns = cpu_time([&] {
        for (int i = 0; i < queries; i++)
            unasked.apply(end_turn);
    });
    std::printf("{\"time\":%.4f,\"order\":[", (whole - turns) / queries);
    for (int i = 0; i < order.count; i++)
        std::printf("%s[%d,%lld]", i ? "," : "", order.turns[i].unit,
                    (long long)order.turns[i].time);
    std::printf("]}\n");
}

} // namespace

int main(int argc, char **argv)
{
    return run_program([&] { time_order({argv + 1, argv + argc}); });
}
