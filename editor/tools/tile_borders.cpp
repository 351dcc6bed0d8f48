#include "editor/tools/tile_borders.h"

#include <algorithm>

#include "engine/surfaces/mesher.h"

namespace trowel {
namespace {

constexpr double most_borders = 256;
constexpr double least_tile_pixels = 12;

struct Corner {
    Vec3 position;
    double tiles;  ///< U or V.
};

/// The lines across a triangle on which `tiles` is whole.
void draw_contours(Overlay& overlay, std::array<Corner, 3> corners, Ink ink) {
    std::ranges::sort(corners, {}, &Corner::tiles);
    const auto [low, middle, high] = corners;
    constexpr double slack = 1e-6;
    if (high.tiles - low.tiles < slack) return;
    const auto between = [](const Corner& a, const Corner& b, double level) {
        return glm::mix(a.position, b.position, std::clamp((level - a.tiles) / (b.tiles - a.tiles), 0.0, 1.0));
    };
    const double first = std::ceil(low.tiles - slack), count = std::floor(high.tiles + slack) - first + 1;
    for (int k = 0; k < count; ++k) {
        const double level = first + k;
        const bool lower =
            high.tiles - middle.tiles < slack / 2 || (level < middle.tiles && middle.tiles - low.tiles >= slack / 2);
        overlay.lines.push_back(
            {between(low, high, level), lower ? between(low, middle, level) : between(middle, high, level), ink});
    }
}

}  // namespace

void draw_tile_borders(Overlay& overlay, const Map& map, FaceRef ref, const TexturedFace& on, const View& view,
                       double pixel) {
    Surfaces meshed;
    mesh_node(map.node(ref.node), map.header(), meshed, {ref.face, 1, false});
    if (meshed.surfaces.empty()) return;
    const Vec2 unit = meshed.surfaces[0].mapping == Mapping::texels ? on.tile : Vec2(1);
    Box box;
    TexelBox tiles;
    for (const SurfaceVertex& vertex : meshed.vertices) {
        box.add(vertex.position);
        tiles.add(vertex.uv / unit);
    }
    const double units_a_pixel = view.units_per_pixel(glm::clamp(view.eye(), box.min, box.max)) * pixel;
    const Mat2 to_units = texels_to_units(on.projection());
    for (const int axis : {0, 1}) {
        if (!(tiles.size()[axis] <= most_borders) ||
            glm::length(to_units[axis]) * on.tile[axis] < least_tile_pixels * units_a_pixel)
            continue;
        const auto corner = [&](size_t k) {
            const SurfaceVertex& vertex = meshed.vertices[meshed.indices[k]];
            return Corner{vertex.position, vertex.uv[axis] / unit[axis]};
        };
        for (size_t k = 0; k < meshed.indices.size(); k += 3)
            draw_contours(overlay, {corner(k), corner(k + 1), corner(k + 2)}, Ink::ghost);
    }
}

TexelBox tile_frame(const TexturedFace& on) {
    const TexelBox bounds = on.bounds();
    return {glm::floor(bounds.min / on.tile + 1e-6) * on.tile, glm::ceil(bounds.max / on.tile - 1e-6) * on.tile};
}

void draw_tile_frame(Overlay& overlay, const TexturedFace& on, Ink ink) {
    const TexelBox frame = tile_frame(on);
    for (const int axis : {0, 1})
        for (const Vec2& side : {frame.min, frame.max}) draw_border(overlay, on, axis, side[axis], ink);
}

void draw_border(Overlay& overlay, const TexturedFace& on, int axis, double at, Ink ink) {
    TexelBox line = tile_frame(on);
    line.min[axis] = line.max[axis] = at;
    const Plane plane = Plane::through(on.shape.center(on.face), on.normal());
    const std::optional<Vec3> from = point_at(on.projection(), line.min, plane);
    if (from) overlay.lines.push_back({*from, *point_at(on.projection(), line.max, plane), ink});
}

}  // namespace trowel
