#include "engine/geometry/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "engine/geometry/brush.h"

namespace trowel {
namespace {

using Outline = std::vector<Vec2>;

/// The outline shrunk about the origin, at a height. Size 0 is a point.
struct Level {
    double size, height;
};

/// Builds solids in right-handed `axes` at the centre of the bounds: outlines in X and Y, stacked along Z.
class Lofter {
public:
    Lofter(const Box& bounds, const Mat3& axes, Name material)
        : half(glm::abs(bounds.size() * axes) / 2.0), to_world_{axes, bounds.center()}, material_(material) {}

    /// `outline` runs counter-clockwise, and `levels` upward.
    void loft(const Outline& outline, const std::vector<Level>& levels) {
        Polygons brush;
        std::vector<std::vector<uint32_t>> rings;
        for (const Level& level : levels) {
            std::vector<uint32_t>& ring = rings.emplace_back();
            for (const Vec2& point : outline) {
                if (level.size > 0 || ring.empty())
                    brush.vertices.push_back(tidy(to_world_(Vec3(point * level.size, level.height))));
                ring.push_back(static_cast<uint32_t>(brush.vertices.size() - 1));
            }
        }
        for (size_t level = 1; level < rings.size(); ++level) {
            const std::vector<uint32_t>&low = rings[level - 1], &high = rings[level];
            for (size_t k = 0, next = 1; k < outline.size(); ++k, next = (k + 1) % outline.size())
                add_face(brush, {low[k], low[next], high[next], high[k]});
        }
        add_face(brush, {rings.front().rbegin(), rings.front().rend()});
        add_face(brush, rings.back());
        brushes.push_back(std::move(brush));
    }

    void prism(const Outline& outline) { loft(outline, {{1, -half.z}, {1, half.z}}); }
    void block(const Vec2& min, const Vec2& max) { prism({min, {max.x, min.y}, max, {min.x, max.y}}); }

    const Vec3 half;  ///< Of the size of the bounds.
    std::vector<Polygons> brushes;

private:
    void add_face(Polygons& brush, std::vector<uint32_t> ring) const {
        ring.erase(std::unique(ring.begin(), ring.end()), ring.end());
        if (ring.size() < 3) return;
        brush.add_face({.material = material_}, ring);
        brush.faces.back().uv = Projection::reset(tidy(brush.area_normal(brush.faces.back())));
    }

    Transform to_world_;
    Name material_;
};

/// `outline`, stretched to run from `min` to `max`.
Outline fitted(Outline outline, const Vec2& min, const Vec2& max) {
    Box own;
    for (const Vec2& point : outline) own.add(Vec3(point, 0));
    for (Vec2& point : outline) point = min + (point - Vec2(own.min)) / Vec2(own.size()) * (max - min);
    return outline;
}

/// Counter-clockwise from just above the +X axis, with a flat side facing that way.
Outline circle(const Shape& shape) {
    Outline outline;
    if (!shape.grid_true) {
        for (int k = 0; k < shape.sides; ++k) {
            const double angle = std::numbers::pi * (2 * k + 1) / shape.sides;
            outline.emplace_back(std::cos(angle), std::sin(angle));
        }
        return outline;
    }
    outline = {{4, 1}, {3, 3}, {1, 4}};
    for (size_t k = 0; k < 9; ++k) outline.push_back({-outline[k].y, outline[k].x});
    // Cutting each corner off at the quarters of its sides doubles the sides and keeps the corners on a finer grid.
    while (std::ssize(outline) < shape.sides) {
        Outline finer;
        for (size_t k = 0; k < outline.size(); ++k)
            for (const size_t neighbour : {k + outline.size() - 1, k + 1})
                finer.push_back(glm::mix(outline[k], outline[neighbour % outline.size()], 0.25));
        outline = std::move(finer);
    }
    return outline;
}

/// From the +X foot over the top to the other.
Outline half_circle(const Shape& shape) {
    Outline outline;
    if (shape.grid_true) {
        outline = circle(shape);
        outline.resize(outline.size() / 2);
        outline.insert(outline.begin(), {4, 0});
        outline.emplace_back(-4, 0);
        return outline;
    }
    for (int k = 0; k <= shape.sides; ++k) {
        const double angle = std::numbers::pi * k / shape.sides;
        outline.emplace_back(std::cos(angle), std::sin(angle));
    }
    return outline;
}

Status add_wall(Lofter& lofter, const Shape& shape) {
    const bool is_arch = shape.kind == ShapeKind::arch;
    const Vec2 half(lofter.half), inner_max = half - shape.thickness,
                                  inner_min(-inner_max.x, is_arch ? -half.y : -inner_max.y);
    if (glm::any(glm::lessThan(inner_max - inner_min, Vec2(0.125))))
        return Error{fmt::format("It is too small for walls {:g} thick.", shape.thickness)};
    const Outline curve = is_arch ? half_circle(shape) : circle(shape);
    const Outline outer = fitted(curve, -half, half), inner = fitted(curve, inner_min, inner_max);
    const bool square = is_arch && shape.square;
    for (size_t k = 0; k + is_arch < curve.size(); ++k) {
        const size_t next = (k + 1) % curve.size();
        if (!square) {
            lofter.prism({outer[k], outer[next], inner[next], inner[k]});
        } else if (inner[k].x > inner[next].x) {
            lofter.prism({{inner[k].x, half.y}, {inner[next].x, half.y}, inner[next], inner[k]});
        }
    }
    if (!square) return {};
    lofter.block(-half, {inner_min.x, half.y});
    lofter.block({inner_max.x, -half.y}, half);
    return {};
}

void add_sphere(Lofter& lofter, const Outline& equator, int rings) {
    const double widest = rings % 2 == 0 ? 1 : std::cos(std::numbers::pi / 2 / rings);
    std::vector<Level> levels;
    for (int k = 0; k <= rings; ++k) {
        const double angle = std::numbers::pi * k / rings;
        levels.push_back({k % rings == 0 ? 0 : std::sin(angle) / widest, -std::cos(angle) * lofter.half.z});
    }
    lofter.loft(equator, levels);
}

Status add_stairs(Lofter& lofter, double step) {
    const Vec2 half(lofter.half);
    const double count = std::max(std::round(2 * half.y / step), 1.0);
    if (count > most_stair_steps) return Error{fmt::format("Stairs can have {} steps at most.", most_stair_steps)};
    const auto nose = [&](int k) { return -half + half * (2.0 * k) / count; };
    for (int k = 0; k < count; ++k) lofter.block({nose(k).x, -half.y}, nose(k + 1));
    return {};
}

Status check_settings(const Shape& shape) {
    if (shape.sides < 3 || shape.sides > most_shape_sides)
        return Error{fmt::format("A shape needs 3 to {} sides.", most_shape_sides)};
    if (shape.grid_true && shape.sides != 12 && shape.sides != 24 && shape.sides != 48 && shape.sides != 96)
        return Error{"A grid-true shape needs 12, 24, 48 or 96 sides."};
    if (shape.rings < 2 || shape.rings > most_shape_rings)
        return Error{fmt::format("A sphere needs 2 to {} rings.", most_shape_rings)};
    if (!(shape.thickness >= 0.125 && shape.step >= 0.125)) return Error{"Walls and steps need 1/8 unit or more."};
    return {};
}

}  // namespace

Result<std::vector<Polygons>> make_shape(const Shape& shape, const Box& bounds, Name material) {
    if (glm::any(glm::lessThan(bounds.size(), Vec3(0.01)))) return Error{"The shape needs some size on every axis."};
    if (Status sensible = check_settings(shape); !sensible) return sensible.error();
    const Vec3 up = unit_axis(up_axis);
    const bool climbs = shape.kind == ShapeKind::wedge || shape.kind == ShapeKind::stairs;
    const Vec3 z = climbs ? glm::cross(shape.rise, up) : unit_axis(shape.axis), y = z == up ? Vec3(0, 0, -1) : up;
    Lofter lofter(bounds, Mat3(glm::cross(y, z), y, z), material);
    const Vec2 half(lofter.half);
    const Outline round = fitted(circle(shape), -half, half);
    Status made;
    switch (shape.kind) {
        case ShapeKind::box: return std::vector{box_brush(bounds, material)};
        case ShapeKind::wedge: lofter.prism({-half, {half.x, -half.y}, half}); break;
        case ShapeKind::cylinder: lofter.prism(round); break;
        case ShapeKind::cone: lofter.loft(round, {{1, -lofter.half.z}, {0, lofter.half.z}}); break;
        case ShapeKind::sphere: add_sphere(lofter, round, shape.rings); break;
        case ShapeKind::tube:
        case ShapeKind::arch: made = add_wall(lofter, shape); break;
        case ShapeKind::stairs: made = add_stairs(lofter, shape.step); break;
    }
    if (!made) return made.error();
    for (const Polygons& brush : lofter.brushes)
        if (find_flaw(brush) != BrushFlaw::none) return Error{"It is too small or too narrow for these settings."};
    return std::move(lofter.brushes);
}

}  // namespace trowel
