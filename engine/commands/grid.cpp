#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/command.h"

namespace trowel {
namespace {

Status set_grid(Document& document, double step) {
    if (!(step >= 0.001 && step <= 65536)) return Error{"The grid step must be 0.001 to 65536."};
    document.options.grid = step;
    return {};
}

/// The next power of two up or down, also from a typed step. One typed past the end of the range stays.
Status step_grid(Document& document, int direction) {
    const double power = std::log2(document.options.grid);
    const double next = std::clamp((direction > 0 ? std::floor(power) : std::ceil(power)) + direction, -3.0, 8.0);
    return (next - power) * direction > 0 ? set_grid(document, std::exp2(next)) : Status();
}

}  // namespace

void add_grid_commands(CommandTable& table) {
    table.add({.id = "grid.finer",
               .label = "Finer Grid",
               .menu = "Grid",
               .keys = {"[", "-", "Num-"},
               .run = [](Document& document, const Args&) { return step_grid(document, -1); }});
    table.add({.id = "grid.coarser",
               .label = "Coarser Grid",
               .menu = "Grid",
               .keys = {"]", "=", "Shift+=", "Num+"},
               .run = [](Document& document, const Args&) { return step_grid(document, 1); }});
    table.add(
        {.id = "grid.set",
         .label = "Custom Grid",
         .menu = "Grid",
         .params = {{"step", 16.0}},
         .run = [](Document& document, const Args& args) { return set_grid(document, args.get<double>("step")); }});
    for (int power = 0; power <= 8; ++power) {
        const int step = 1 << power;
        table.add({.id = fmt::format("grid.{}", step),
                   .label = fmt::format("Grid {}", step),
                   .menu = "Grid",
                   .starts_section = power == 0,
                   .keys = {std::to_string(power + 1)},
                   .checked = [=](const Document& document) { return document.options.grid == step; },
                   .run = [=](Document& document, const Args&) { return set_grid(document, step); }});
    }
    table.add({.id = "grid.snap",
               .label = "Snap to Grid",
               .menu = "Grid",
               .starts_section = true,
               .keys = {"Alt+0"},
               .checked = [](const Document& document) { return document.options.snap; },
               .run = [](Document& document, const Args&) { return document.options.snap ^= true, Status(); }});
}

}  // namespace trowel
