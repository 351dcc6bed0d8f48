#include <fmt/format.h>

#include "engine/commands/wireframes.h"
#include "engine/export/wireframe.h"

namespace trowel {
namespace {

using Point = WireframeEdit::Point;
using Segment = WireframeEdit::Segment;

bool same(const Segment& a, const Segment& b) {
    return a == b || a == Segment{b[1], b[0]};
}

Vec3 middle_of(const Segment& line) {
    return (shown_at(line[0]) + shown_at(line[1])) / 2.0;
}

}  // namespace

WireframeEdit::WireframeEdit(const Map& map, const Selection& selection) : wireframe(*wireframe_of(map)), map_(map) {
    for (const Vec3& corner : selection.corners)
        if (has(grid_point(corner))) chosen.push_back(grid_point(corner));
    for (const Segment& line : chosen_lines())
        if (std::ranges::count(selection.middles, middle_of(line)) > 0) picked_lines.push_back(line);
}

bool WireframeEdit::has(const Point& point) const {
    return std::ranges::count(wireframe.points, point) > 0;
}

std::vector<Segment> WireframeEdit::chosen_lines() const {
    if (!picked_lines.empty()) return picked_lines;
    std::vector<Segment> lines;
    for (const Wireframe::Line& line : wireframe.lines)
        if (const Segment ends = ends_of(line); is_chosen(ends[0]) && is_chosen(ends[1])) lines.push_back(ends);
    return lines;
}

void WireframeEdit::choose(std::vector<Point> points, std::vector<Segment> lines) {
    picked_lines = std::move(lines);
    for (const Segment& line : picked_lines) points.insert(points.end(), line.begin(), line.end());
    chosen.clear();
    for (const Point& point : points)
        if (has(point) && !is_chosen(point)) chosen.push_back(point);
}

uint32_t WireframeEdit::index_of(const Point& point) {
    if (!has(point)) wireframe.points.push_back(point);
    return static_cast<uint32_t>(std::ranges::find(wireframe.points, point) - wireframe.points.begin());
}

void WireframeEdit::on_both_sides(const std::function<void(const Point&)>& act) const {
    act(Point(1));
    if (wireframe.is_mirrored()) act({-1, 1, 1});
}

void WireframeEdit::add(const Point& point) {
    on_both_sides([&](const Point& side) { index_of(point * side); });
}

void WireframeEdit::connect(const Point& from, const Point& to) {
    on_both_sides([&](const Point& side) {
        const Wireframe::Line line = {index_of(from * side), index_of(to * side)};
        const auto is_it = [&](const Wireframe::Line& other) { return same(ends_of(other), ends_of(line)); };
        if (from != to && std::ranges::none_of(wireframe.lines, is_it)) wireframe.lines.push_back(line);
    });
}

void WireframeEdit::remove_line(const Segment& line) {
    on_both_sides([&](const Point& side) {
        std::erase_if(wireframe.lines, [&](const Wireframe::Line& other) {
            return same(ends_of(other), {line[0] * side, line[1] * side});
        });
    });
}

void WireframeEdit::remove_point(uint32_t index) {
    wireframe.points.erase(wireframe.points.begin() + index);
    std::erase_if(wireframe.lines, [&](const Wireframe::Line& line) { return line[0] == index || line[1] == index; });
    for (Wireframe::Line& line : wireframe.lines)
        for (uint32_t& end : line) end -= end > index;
}

void WireframeEdit::remove_repeats() {
    const std::vector<uint32_t> repeats = repeated_lines(wireframe);
    for (size_t k = repeats.size(); k-- > 0;) wireframe.lines.erase(wireframe.lines.begin() + repeats[k]);
}

void WireframeEdit::split(const Segment& line, const Point& at) {
    remove_line(line);
    const bool is_own_twin = wireframe.is_mirrored() && line[0] == line[1] * Point(-1, 1, 1);
    // Such a line gets the point on both its halves, and the piece between them joins those.
    const Point near = is_own_twin && at.x * line[0].x < 0 ? at * Point(-1, 1, 1) : at;
    connect(line[0], near);
    connect(near, is_own_twin ? near * Point(-1, 1, 1) : line[1]);
}

void WireframeEdit::move(const std::function<Point(const Point&)>& place, int lead) {
    const bool mirrored = wireframe.is_mirrored();
    const auto moved = [&](const Point& point) {
        const Point flip(-1, 1, 1), twin = point * flip;
        if (mirrored && point.x == 0) return is_chosen(point) ? place(point) * Point(0, 1, 1) : point;
        if (mirrored && is_chosen(twin) && (!is_chosen(point) || point.x * lead < 0)) return place(twin) * flip;
        return is_chosen(point) ? place(point) : point;
    };
    const std::vector<Point> before = wireframe.points;
    std::vector<Point> points = chosen;
    std::vector<Segment> lines = picked_lines;
    for (Point& point : wireframe.points) point = moved(point);
    for (Point& point : points) point = moved(point);
    for (Segment& line : lines) line = {moved(line[0]), moved(line[1])};

    for (auto index = static_cast<uint32_t>(before.size()); index-- > 0;) {
        const uint32_t first = index_of(wireframe.points[index]);
        if (first == index || before[first] == before[index]) continue;
        for (Wireframe::Line& line : wireframe.lines) std::ranges::replace(line, index, first);
        std::erase_if(wireframe.lines, [](const Wireframe::Line& line) { return line[0] == line[1]; });
        remove_point(index);
        remove_repeats();
    }
    choose(std::move(points), std::move(lines));
}

void WireframeEdit::remove_chosen() {
    for (const Segment& line : picked_lines) remove_line(line);
    const std::vector<uint32_t> unused = unused_points(wireframe);
    for (auto index = static_cast<uint32_t>(wireframe.points.size()); index-- > 0;) {
        bool goes = false;
        on_both_sides([&](const Point& side) { goes |= is_chosen(wireframe.points[index] * side); });
        if (goes && (picked_lines.empty() || std::ranges::count(unused, index) > 0)) remove_point(index);
    }
    choose({});
}

void WireframeEdit::complete_mirror() {
    const Wireframe half = wireframe;
    wireframe.set_meta("symmetry", "x");
    for (const Point& point : half.points) add(point);
    for (const auto& [from, to] : half.lines) connect(half.points[from], half.points[to]);
}

void WireframeEdit::clean() {
    remove_repeats();
    const std::vector<uint32_t> unused = unused_points(wireframe);
    for (size_t k = unused.size(); k-- > 0;) remove_point(unused[k]);
    choose(chosen, picked_lines);
}

Selection WireframeEdit::selection() const {
    Selection selection;
    if (!chosen.empty()) selection.objects = {wireframe_node(map_)};
    std::ranges::transform(chosen, std::back_inserter(selection.corners), shown_at);
    std::ranges::transform(picked_lines, std::back_inserter(selection.middles), middle_of);
    return selection;
}

Result<Step> WireframeEdit::finish(std::string label) const {
    if (const std::string excess = excess_of(wireframe); !excess.empty())
        return Error{fmt::format("That would make {}.", excess)};
    for (const Point& point : wireframe.points)
        if (glm::clamp(point, Wireframe::lowest, Wireframe::highest) != point)
            return Error{"Points must lie from -128 to 127 on each axis."};
    return Step{std::move(label), wireframe == *wireframe_of(map_) ? Edit() : wireframe_edit(map_, wireframe),
                selection()};
}

}  // namespace trowel
