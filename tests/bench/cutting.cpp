#include <fmt/format.h>

#include "engine/commands/command.h"
#include "engine/commands/hull.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {

void time_cutting(const Table& table, Document& document) {
    constexpr int sides = 32;
    constexpr double radius = 384, reach = 1024;
    std::vector<Vec3> corners;
    for (int side = 0; side < sides; ++side)
        for (const double height : {-reach, reach})
            corners.push_back(rotation_about(unit_axis(up_axis), 360.0 * side / sides) * Vec3(radius, height, 0));
    checked(add_hull(document, corners));

    CommandTable commands;
    add_csg_commands(commands);
    size_t pieces = 0;
    const auto undo = [&] {
        pieces = document.selection().objects.size();
        document.undo();
    };
    const double time = milliseconds([&] { checked(commands.run("csg.subtract", document)); }, undo);
    table.add(fmt::format("Subtract a 32-sided cylinder ({} pieces)", pieces), time, {{{10000, 26}, {100000, 73}}, 10});
    document.undo();
}

}  // namespace trowel::bench
