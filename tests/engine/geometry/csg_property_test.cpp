#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/csg.h"
#include "engine/map/links.h"
#include "engine/project/any_map.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using Pieces = std::vector<Polygons>;

template <class T>
const T& one_of(Rng& rng, const std::vector<T>& items) {
    return items[rng.between(0, static_cast<int>(items.size()) - 1)];
}

Vec3 random_direction(Rng& rng) {
    return glm::normalize(random_vector(rng, 1));
}

/// Of any size from rounding noise up to `most`, or nothing at all: on both sides of every tolerance.
double hair(Rng& rng, double most) {
    return rng.between(0, 5) == 0 ? 0 : most * std::pow(10, -rng.uniform(0, 6)) * (rng.between(0, 1) ? 1 : -1);
}

void turn(Polygons& brush, const Vec3& about, const Mat3& rotation) {
    transform_polygons(brush, {rotation, about - rotation * about}, Alignment::locked);
}

Polygons random_brush(Rng& rng, const Vec3& place) {
    Vec3 size = 8.0 * Vec3(rng.between(1, 32), rng.between(1, 32), rng.between(1, 32));
    if (rng.between(0, 7) == 0) size[rng.between(0, 2)] = rng.between(0, 1) ? 0.125 : 4096;
    std::vector<Vec3> points;
    const int kind = rng.between(0, 4), sides = rng.between(3, 32);
    for (int k = 0; k < (kind < 2 ? 8 : sides); ++k) {
        const Vec3 rim = rotation_about({0, 1, 0}, 360.0 * k / sides) * Vec3(1, -1, 0);
        if (kind < 2) points.push_back(Box{Vec3(-1), Vec3(1)}.corner(k));
        if (kind == 2) points.insert(points.end(), {rim, rim + Vec3(0, 2, 0)});
        if (kind == 3) points.insert(points.end(), {rim, Vec3(0, 1, 0)});
        if (kind == 4) points.insert(points.end(), {random_vector(rng, 1), random_vector(rng, 1)});
    }
    for (Vec3& point : points) point = place + point * size / 2.0;
    Result<Polygons> brush = convex_hull(points, {}, Name("any"));
    if (!brush || thickness(*brush) < 0.05) return random_brush(rng, place);
    if (rng.between(0, 1)) turn(*brush, place, rotation_about(random_direction(rng), rng.uniform(0, 360)));
    // Files with few decimals leave faces a little bent.
    if (rng.between(0, 3) == 0) {
        const double step = rng.between(0, 1) ? 1e-3 : 1e-4;
        for (Vec3& vertex : brush->vertices) vertex = snapped(vertex, step);
    }
    return find_flaw(*brush) == BrushFlaw::none ? *brush : random_brush(rng, place);
}

Plane awkward_plane(Rng& rng, const Polygons& brush) {
    const Face& face = one_of(rng, brush.faces);
    Vec3 point = brush.corner(face, 0), normal = random_direction(rng);
    switch (rng.between(0, 5)) {
        case 0: point = glm::mix(point, one_of(rng, brush.vertices), rng.uniform(0, 1)); break;
        case 1: normal = unit_axis(rng.between(0, 2)); break;
        case 2: normal = glm::cross(brush.corner(face, 1) - point, normal); break;
        case 3: normal = glm::cross(brush.corner(face, 1) - point, one_of(rng, brush.vertices) - point); break;
        case 4: normal = brush.area_normal(face); break;
        default: break;
    }
    normal = has_area(normal) ? glm::normalize(normal) : random_direction(rng);
    normal = glm::normalize(normal + random_direction(rng) * hair(rng, 0.01));
    return Plane::through(point + normal * hair(rng, 1), normal);
}

Polygons awkward_cutter(Rng& rng, const Polygons& brush) {
    const Vec3 corner = one_of(rng, brush.vertices);
    const int kind = rng.between(0, 3);
    Polygons cutter = kind == 0 ? brush : random_brush(rng, kind == 1 ? brush.bounds().center() : corner);
    Vec3 by = random_direction(rng) * hair(rng, 1);
    if (kind == 0 && rng.between(0, 1)) by += (corner - one_of(rng, brush.vertices)) / 2.0;
    if (kind == 2) by += corner - one_of(rng, cutter.vertices);
    transform_polygons(cutter, Transform::move(by), Alignment::locked);
    turn(cutter, corner, rotation_about(random_direction(rng), hair(rng, 1)));
    return find_flaw(cutter) == BrushFlaw::none ? cutter : random_brush(rng, corner);
}

double surface_area(const Polygons& brush) {
    double area = 0;
    for (const Face& face : brush.faces) area += glm::length(brush.area_normal(face)) / 2;
    return area;
}

/// Negative inside.
double height_above(const Cutter& brush, const Vec3& point) {
    double height = -infinity;
    for (const Plane& plane : brush.planes) height = std::max(height, plane.distance(point));
    return height;
}

/// Checks each piece, and gives their volume.
double checked_volume(const Pieces& pieces, const Polygons& whole) {
    double sum = 0;
    for (const Polygons& piece : pieces) {
        REQUIRE(find_flaw(piece) == BrushFlaw::none);
        REQUIRE(thickness(piece) >= std::min(sliver_thickness, thickness(whole) / 2));
        REQUIRE(std::ranges::all_of(piece.faces, [&](const Face& face) {
            return face.uv.usable_on(piece.plane(face)->normal) == face.uv ||
                   std::ranges::count(whole.faces, face.uv, &Face::uv) > 0;
        }));
        sum += volume(piece);
    }
    return sum;
}

/// Each point of `whole` is in one piece, or if it is in a hole in none. Points close to a surface are not judged.
void check_cover(Rng& rng, const Polygons& whole, const Pieces& pieces, std::span<const Cutter> holes) {
    constexpr double margin = 3 * sliver_thickness;
    const std::vector<Cutter> parts(pieces.begin(), pieces.end());
    const Cutter outer(whole);
    for (int sample = 0; sample < 12; ++sample) {
        Vec3 point = one_of(rng, whole.vertices);
        for (int pull = 0; pull < 4; ++pull) point = glm::mix(point, one_of(rng, whole.vertices), rng.uniform(0, 0.7));
        double from_holes = infinity;
        for (const Cutter& hole : holes) from_holes = std::min(from_holes, height_above(hole, point));
        const auto count = [&](double below) {
            return std::ranges::count_if(parts, [&](const Cutter& part) { return height_above(part, point) < below; });
        };
        REQUIRE(count(-margin) <= (from_holes > 0 ? 1 : 0));
        if (from_holes > margin && height_above(outer, point) < -margin) REQUIRE(count(margin) >= 1);
    }
}

Pieces check_clip(Rng& rng, const Polygons& brush) {
    const Halves halves = must(split_brush(brush, {awkward_plane(rng, brush)}));
    if (halves.where != Where::both) return {brush};
    Pieces pieces = {halves.front, halves.back};
    REQUIRE(std::abs(checked_volume(pieces, brush) - volume(brush)) <= surface_area(brush) * flatness_tolerance);
    // A corner is there exactly, or else it added nothing to the shape.
    const auto has = [](const Polygons& shape, const Vec3& at) {
        return std::ranges::count(shape.vertices, at) > 0 || std::abs(height_above(Cutter(shape), at)) < 0.002;
    };
    for (const Vec3& corner : brush.vertices) REQUIRE((has(halves.front, corner) || has(halves.back, corner)));
    for (const Polygons& piece : pieces)
        for (const Vec3& corner : piece.vertices)
            if (std::ranges::count(brush.vertices, corner) == 0)
                REQUIRE((has(halves.front, corner) && has(halves.back, corner)));
    return pieces;
}

Pieces check_subtract(Rng& rng, const Polygons& brush) {
    const Polygons first = awkward_cutter(rng, brush), second = awkward_cutter(rng, rng.between(0, 1) ? brush : first);
    const std::array cutters = {Cutter(first), Cutter(second)};
    const size_t count = rng.between(0, 3) == 0 ? 2 : 1;
    const std::array pointers = {&cutters[0], &cutters[1]};
    Pieces pieces = must(subtract(brush, std::span(pointers).first(count))).value_or(Pieces{brush});

    const auto common = [&](const std::optional<Polygons>& shape, const Cutter& cutter) {
        return shape ? must(intersect(*shape, cutter)) : std::nullopt;
    };
    const auto size = [&](const std::optional<Polygons>& shape) { return shape ? checked_volume({*shape}, brush) : 0; };
    const std::optional<Polygons> hole = common(brush, cutters[0]);
    const double removed =
        size(hole) + (count == 1 ? 0 : size(common(brush, cutters[1])) - size(common(hole, cutters[1])));
    REQUIRE(std::abs(checked_volume(pieces, brush) + removed - volume(brush)) <=
            surface_area(brush) * sliver_thickness);
    if (count == 1) REQUIRE(pieces.size() <= first.faces.size());
    check_cover(rng, brush, pieces, std::span(cutters).first(count));
    return pieces;
}

Pieces check_hollow(Rng& rng, const Polygons& brush) {
    const double wall = std::max(0.125, thickness(brush) * rng.uniform(0, 0.4));
    Pieces walls = must(hollow(brush, wall));
    if (walls.empty()) return {brush};
    Cutter room(brush);
    for (Plane& plane : room.planes) plane.offset -= wall;
    REQUIRE(std::abs(checked_volume(walls, brush) + volume(must(intersect(brush, room)).value()) - volume(brush)) <=
            2 * surface_area(brush) * sliver_thickness);
    check_cover(rng, brush, walls, {&room, 1});
    return walls;
}

constexpr int cuts_in_a_row = 5;

/// Each operation works on a piece from the one before, so that whatever is marginal builds up.
void cut_repeatedly(Rng& rng, Polygons brush) {
    for (int cut = 0; cut < cuts_in_a_row; ++cut) {
        const int kind = rng.between(0, 9);
        CAPTURE(cut, kind);
        const Pieces pieces = (kind < 5 ? check_clip : kind < 9 ? check_subtract : check_hollow)(rng, brush);
        if (!pieces.empty()) brush = one_of(rng, pieces);
    }
}

void cut_random_brush(int seed) {
    CAPTURE(seed);
    Rng rng(seed);
    const Vec3 place = snapped(random_vector(rng, rng.between(0, 3) == 0 ? 500000 : 1000), 16);
    cut_repeatedly(rng, random_brush(rng, place));
}

/// Without links between groups, which would carry a cut to other places.
Map sample_level(const std::string& name) {
    Map map = must(load_any_map(samples(name.ends_with(".gtm") ? "gtm" : "map") / name)).map;
    Edit unlink;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) == NodeKind::group) unlink.changes.push_back({ref, seal(relinked(map.node(ref), {}))});
    });
    map.apply(std::move(unlink));
    return map;
}

std::vector<NodeRef> sound_brushes(const Map& map) {
    std::vector<NodeRef> refs;
    map.for_each_below(root, [&](NodeRef ref) {
        const Brush* brush = map.node(ref).as<Brush>();
        if (brush && is_editable(map, ref, root) && find_flaw(brush->shape) == BrushFlaw::none &&
            std::ranges::none_of(brush->shape.faces, &Face::displacement))
            refs.push_back(ref);
    });
    return refs;
}

void cut_brushes_of(const std::string& name, int trials) {
    const Map map = sample_level(name);
    const std::vector<NodeRef> refs = sound_brushes(map);
    for (int seed = 0; seed < trials; ++seed) {
        CAPTURE(name, seed);
        Rng rng(seed);
        cut_repeatedly(rng, *map.node(one_of(rng, refs)).polygons());
    }
}

std::string each_sample_level() {
    return GENERATE("basic.gtm", "atcshd.map", "librequake_e0m1.map", "librequake_e1m8.map", "librequake_e3m4.map",
                    "quake2_lobby.map", "quake_e1m1.map");
}

}  // namespace

TEST_CASE("cuts that graze corners, edges and faces conserve volume and leave valid brushes") {
    for (int seed = 0; seed < 300; ++seed) cut_random_brush(seed);
}

TEST_CASE("the brushes of real levels are cut as soundly") {
    cut_brushes_of(each_sample_level(), 30);
}

TEST_CASE("subtracting from a real level removes just the volume in the cutter, and can be undone") {
    const std::string name = each_sample_level();
    Document document(sample_level(name));
    const CommandTable commands = headless_commands();
    const auto shape = [&](NodeRef ref) -> const Polygons& { return *document.map().node(ref).polygons(); };
    const std::vector<NodeRef> refs = sound_brushes(document.map());
    double whole = 0;
    for (const NodeRef ref : refs) whole += volume(shape(ref));
    for (int seed = 0; seed < 4; ++seed) {
        CAPTURE(name, seed);
        Rng rng(seed);
        const Polygons tool = awkward_cutter(rng, shape(one_of(rng, refs)));
        const Cutter cutter(tool);
        double expected = whole, slack = 1e-12 * whole;
        for (const NodeRef ref : refs) {
            const std::optional<Polygons> hole = must(intersect(shape(ref), cutter));
            expected -= hole ? volume(*hole) : 0;
            slack += hole ? surface_area(*hole) * sliver_thickness : 0;
        }
        document.select({.objects = {add(document, Brush{tool})}});
        must(commands.run("csg.subtract", document));
        CHECK_FALSE(contains(document.take_remark(), "uneven"));
        for (const NodeRef ref : sound_brushes(document.map())) expected -= volume(shape(ref));
        CHECK(std::abs(expected) <= slack);
        while (!document.undo_label().empty()) document.undo();
        CHECK(sound_brushes(document.map()) == refs);
    }
}

TEST_CASE("100,000 cuts of random brushes", "[.][soak]") {
    cut_random_brush(GENERATE(range(0, 100000 / cuts_in_a_row)));
}

TEST_CASE("10,000 cuts of the brushes of each real level", "[.][soak]") {
    cut_brushes_of(each_sample_level(), 10000 / cuts_in_a_row);
}

}  // namespace trowel::test
