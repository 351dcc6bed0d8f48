#include "engine/commands/hull.h"

#include <fmt/format.h>

#include "engine/commands/objects.h"
#include "engine/commands/recutting.h"
#include "engine/core/text.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/split.h"

namespace trowel {
namespace {

Status run_hull(Document& document, const Args& args) {
    const std::vector<std::string_view> words = split(args.get<std::string>("points"), " \t\r\n,;(){}");
    if (words.size() % 3 != 0) return Error{R"(Give three numbers for each point, such as "0 0 0, 64 0 0".)"};
    std::vector<Vec3> points(words.size() / 3);
    for (size_t k = 0; k < words.size(); ++k) {
        const std::optional<double> number = parse_number(words[k]);
        if (!number) return Error{fmt::format(R"("{}" in point {} is not a number.)", words[k], k / 3 + 1)};
        points[k / 3][static_cast<int>(k % 3)] = *number;
    }
    return add_hull(document, points);
}

}  // namespace

Result<Polygons> brush_around(std::span<const Vec3> points, Name material) {
    for (const Vec3& point : points)
        if (Status fits = check_within_world({point, point}); !fits) return fits.error();
    Result<Polygons> hull = convex_hull(points, {}, material);
    if (!hull || thickness(*hull) < sliver_thickness)
        return Error{"A brush needs four points or more that are not all in one plane."};
    return hull;
}

Status add_hull(Document& document, std::span<const Vec3> points) {
    Result<Polygons> hull = brush_around(points, document.options.material);
    if (!hull) return hull.error();
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    return commit(document, new_brush_step("Hull", document.map(), document.selection(), *parent, std::move(*hull)));
}

void add_hull_command(CommandTable& table) {
    table.add({.id = "hull",
               .label = "Hull of Points",
               .help = "Adds the convex brush around some points, which are given as text with three numbers for each.",
               .menu = "Brush/From Numbers",
               .params = {{"points", std::string("0 0 0, 64 0 0, 0 64 0, 0 0 64")}},
               .run = run_hull});
}

}  // namespace trowel
