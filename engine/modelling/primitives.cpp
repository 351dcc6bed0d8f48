#include "engine/modelling/primitives.h"

#include <fmt/format.h>

#include <numbers>

#include "engine/modelling/operations.h"

namespace trowel {
namespace {

/// Quads between the places `at(column, row)`, which face the way that columns crossed with rows point.
Polygons grid_of(int columns, int rows, Name material, const std::function<Vec3(int, int)>& at) {
    Polygons shape;
    for (int row = 0; row <= rows; ++row)
        for (int column = 0; column <= columns; ++column) shape.vertices.push_back(tidy(at(column, row)));
    const auto width = static_cast<uint32_t>(columns + 1);
    for (uint32_t k = 0; k + width < shape.vertices.size(); ++k) {
        if (k % width == width - 1) continue;
        shape.add_face({.material = material}, std::array{k, k + 1, k + 1 + width, k + width});
        shape.faces.back().uv = Projection::reset(tidy(shape.area_normal(shape.faces.back())));
    }
    return shape;
}

Result<Polygons> make_plane(const Shape& settings, const Box& bounds, Name material) {
    const int columns = settings.sides, rows = settings.rings;
    if (std::min(columns, rows) < 1 || std::max(columns, rows) > most_plane_cells)
        return Error{fmt::format("A plane has 1 to {} cells each way.", most_plane_cells)};
    const Vec3 across = unit_axis((settings.axis + 1) % 3) * bounds.size() / (1.0 * columns),
               along = unit_axis((settings.axis + 2) % 3) * bounds.size() / (1.0 * rows);
    if (std::min(glm::length(across), glm::length(along)) < 0.01)
        return Error{"The plane is too small for these cells."};
    return grid_of(columns, rows, material,
                   [&](double column, double row) { return bounds.min + across * column + along * row; });
}

Result<Polygons> make_torus(const Shape& settings, const Box& bounds, Name material) {
    if (std::min(settings.sides, settings.rings) < 3 || std::max(settings.sides, settings.rings) > most_plane_cells)
        return Error{fmt::format("A torus has 3 to {} sides, and as many rings.", most_plane_cells)};
    const int x = (settings.axis + 1) % 3, y = (settings.axis + 2) % 3;
    const Vec3 half = bounds.size() / 2.0;
    if (!(settings.thickness >= 0.125 && std::min(half[x], half[y]) >= settings.thickness + 0.125 &&
          half[settings.axis] >= 0.0625))
        return Error{fmt::format("It is too small for a tube {:g} thick.", settings.thickness)};
    Polygons shape = grid_of(settings.sides, settings.rings, material, [&](int side, int ring) {
        const double round = 2 * std::numbers::pi * (side % settings.sides) / settings.sides,
                     over = 2 * std::numbers::pi * (ring % settings.rings) / settings.rings,
                     inward = settings.thickness * (1 - std::cos(over)) / 2;
        return unit_axis(x) * ((half[x] - inward) * std::cos(round)) +
               unit_axis(y) * ((half[y] - inward) * std::sin(round)) +
               unit_axis(settings.axis) * (half * std::sin(over));
    });
    const Box own = shape.bounds();
    for (Vec3& vertex : shape.vertices) vertex = tidy(bounds.min + (vertex - own.min) / own.size() * bounds.size());
    return with_shared_vertices(std::move(shape));
}

}  // namespace

Result<Polygons> make_primitive(const Primitive& primitive, const Box& bounds, Name material) {
    Shape shape = primitive.settings;
    shape.square = false;
    switch (primitive.kind) {
        case PrimitiveKind::plane: return make_plane(shape, bounds, material);
        case PrimitiveKind::torus: return make_torus(shape, bounds, material);
        case PrimitiveKind::box: shape.kind = ShapeKind::box; break;
        case PrimitiveKind::wedge: shape.kind = ShapeKind::wedge; break;
        case PrimitiveKind::cylinder: shape.kind = ShapeKind::cylinder; break;
        case PrimitiveKind::tube: shape.kind = ShapeKind::tube; break;
        case PrimitiveKind::cone: shape.kind = ShapeKind::cone; break;
        case PrimitiveKind::sphere: shape.kind = ShapeKind::sphere; break;
        case PrimitiveKind::arch: shape.kind = ShapeKind::arch; break;
    }
    const Result<std::vector<Polygons>> brushes = make_shape(shape, bounds, material);
    if (!brushes) return brushes.error();
    std::vector<const Polygons*> parts;
    for (const Polygons& brush : *brushes) parts.push_back(&brush);
    return joined(parts);
}

float smooth_angle_of(const Primitive& primitive) {
    if (primitive.kind == PrimitiveKind::box || primitive.kind == PrimitiveKind::wedge) return 0;
    return primitive.kind == PrimitiveKind::torus || primitive.kind == PrimitiveKind::sphere ? 75 : 50;
}

}  // namespace trowel
