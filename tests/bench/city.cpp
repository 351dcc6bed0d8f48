#include "tests/bench/city.h"

#include <fmt/format.h>

#include <numbers>
#include <numeric>
#include <random>

#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel::bench {
namespace {

constexpr double lot = 512;

void add_side(Polygons& shape, Name material, const std::vector<uint32_t>& ring) {
    shape.add_face({.material = material}, ring);
    shape.faces.back().uv = Projection::reset(glm::abs(shape.area_normal(shape.faces.back())));
}

Polygons column(const Vec3& foot, double radius, double height, uint32_t sides, double turn, Name material) {
    Polygons shape;
    for (uint32_t k = 0; k < 2 * sides; ++k) {
        const double angle = turn + 2 * std::numbers::pi * (k % sides) / sides;
        const Vec3 corner = foot + Vec3(radius * std::cos(angle), k < sides ? 0 : height, radius * std::sin(angle));
        shape.vertices.push_back(glm::round(corner * 1e4) / 1e4);
    }
    std::vector<uint32_t> bottom(sides), top(sides);
    std::iota(bottom.begin(), bottom.end(), 0);
    std::iota(top.rbegin(), top.rend(), sides);
    add_side(shape, material, bottom);
    add_side(shape, material, top);
    for (uint32_t k = 0; k < sides; ++k)
        add_side(shape, material, {k, k + sides, (k + 1) % sides + sides, (k + 1) % sides});
    return shape;
}

Polygons ramp(const Box& box, Name material) {
    Polygons shape;
    for (const int corner : {0, 1, 5, 4, 3, 7}) shape.vertices.push_back(box.corner(corner));
    for (const auto& ring :
         std::vector<std::vector<uint32_t>>{{0, 1, 2, 3}, {1, 4, 5, 2}, {0, 3, 5, 4}, {0, 4, 1}, {3, 2, 5}})
        add_side(shape, material, ring);
    return shape;
}

std::vector<Polygons> building(const Vec3& lot_corner, std::mt19937_64& random) {
    const auto pick = [&](uint32_t count) { return static_cast<uint32_t>(random() % count); };
    const auto material = [&] { return Name(fmt::format("city/m{:02}", pick(24))); };
    const Name wall = material(), floor = material(), trim = material();
    const double width = 16 * (14 + pick(7)), depth = 16 * (14 + pick(7));
    Vec3 foot = lot_corner + Vec3(96, 0, 96);
    std::vector<Polygons> shapes = {box_brush(Box{{0, -16, 0}, {lot, 0, lot}}.moved(lot_corner), floor),
                                    ramp(Box{{-80, 0, 0}, {0, 48, 64}}.moved(foot), floor)};
    for (uint32_t storeys = 1 + pick(4); storeys > 0; --storeys, foot.y += 128) {
        for (const Box& box : {Box{{0, 0, 0}, {width, 112, 16}}, Box{{0, 0, depth - 16}, {width, 112, depth}},
                               Box{{0, 0, 16}, {16, 112, depth - 16}}, Box{{width - 16, 0, 16}, {width, 112, 80}},
                               Box{{width - 16, 0, 144}, {width, 112, depth - 16}}})
            shapes.push_back(box_brush(box.moved(foot), wall));
        shapes.push_back(box_brush(Box{{0, 112, 0}, {width, 128, depth}}.moved(foot), floor));
        shapes.push_back(column(foot + Vec3(96, 0, 96), 20, 112, 8 + 4 * pick(3), 0, trim));
        shapes.push_back(column(foot + Vec3(160, 0, 160), 24, 32, 4, pick(31416) / 1e4, trim));
    }
    return shapes;
}

}  // namespace

Map make_city(size_t brushes, uint64_t seed) {
    constexpr double brushes_per_building = 22;
    const auto side = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(brushes) / brushes_per_building)));
    std::mt19937_64 random(seed);
    Map map = new_map();
    const NodeRef layer = map.first_child(root);
    EditBuilder builder(map);
    for (int index = 0; brushes > 0; ++index) {
        const Vec3 corner = Vec3(glm::ivec3(index % side - side / 2, 0, index / side - side / 2)) * lot;
        for (Polygons& shape : building(corner, random)) {
            if (brushes == 0) break;
            builder.add({.content = Brush{std::move(shape)}}, layer);
            --brushes;
        }
        builder.add({.content = Entity{Name("light"), corner + Vec3(48, 96, 256)}}, layer);
    }
    map.apply(builder.finish());
    return map;
}

std::string as_quake_map(const Map& map) {
    const auto z_up = [](const Vec3& v) { return fmt::format("{:.10g} {:.10g} {:.10g}", v.z, v.x, v.y); };
    std::string text;
    map.for_each_below(root, [&](NodeRef ref) {
        const Polygons* shape = map.node(ref).polygons();
        if (!shape) return;
        text += "{\n";
        for (const Face& face : shape->faces)
            text += fmt::format("( {} ) ( {} ) ( {} ) {} [ {} 0 ] [ {} 0 ] 0 1 1\n", z_up(shape->corner(face, 2)),
                                z_up(shape->corner(face, 1)), z_up(shape->corner(face, 0)), face.material.str(),
                                z_up(face.uv.u_axis), z_up(face.uv.v_axis));
        text += "}\n";
    });
    return text;
}

}  // namespace trowel::bench
