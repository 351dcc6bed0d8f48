// Laws that hold for every mesh operation, on chains of random ones.

#include "engine/modelling/operations.h"

#include <catch2/generators/catch_generators.hpp>

#include <set>

#include "engine/geometry/brush.h"
#include "engine/modelling/planar.h"
#include "engine/modelling/primitives.h"
#include "engine/texturing/wrap.h"
#include "tests/engine/modelling/solids.h"

namespace trowel::test {
namespace {

template <class List>
auto any_of(Rng& rng, const List& list) {
    return list[rng.between(0, static_cast<int>(list.size()) - 1)];
}

glm::vec2 uv_at(const Vec3& place) {
    return {(place.x + 0.5 * place.y) / 64, (place.z - 0.25 * place.y) / 64};
}

Color color_at(const Vec3& place) {
    return Color(glm::vec3(0.5 + place / 4096.0), 0.5 + (place.x - place.z) / 8192);
}

/// Gives each face a material of its own, and every other one UVs and colours that follow from the place.
Polygons dressed(Polygons shape) {
    for (size_t index = 0; index < shape.faces.size(); ++index) {
        Face& face = shape.faces[index];
        face.material = Name(std::to_string(index));
        FaceExtras extras{.props = {{"face", face.material.str()}}};
        for (const Vec3& corner : index % 2 == 0 ? shape.corners(face) : std::vector<Vec3>()) {
            extras.uvs.push_back(uv_at(corner));
            extras.colors.push_back(color_at(corner));
        }
        face.extras = std::make_shared<FaceExtras>(std::move(extras));
    }
    return shape;
}

Polygons random_solid(Rng& rng) {
    using enum PrimitiveKind;
    const PrimitiveKind kind = any_of(rng, std::array{box, box, wedge, cylinder, tube, cone, sphere, torus, arch});
    const Shape settings{
        .axis = rng.between(0, 2), .sides = rng.between(3, 8), .rings = rng.between(3, 5), .thickness = 32};
    Polygons shape = must(make_primitive({kind, settings}, {Vec3(-64), Vec3(64)}, {}));
    if (rng.between(0, 1) == 0)
        transform_polygons(shape, {rotation_from_angles(random_vector(rng, 180)), random_vector(rng, 8)},
                           Alignment::locked);
    if (rng.between(0, 3) == 0) shape = hardened_between(shape, 30, 180);
    return shape;
}

struct Attempt {
    std::string name;
    Result<Remeshed> result;
    bool keeps_surface = false;  ///< It only cuts faces into pieces, or takes some away.
};

Attempt random_operation(Rng& rng, const Topology& mesh) {
    const Components all = all_components(mesh);
    Components faces{.faces = {any_of(rng, all.faces)}}, edges{.edges = {any_of(rng, all.edges)}}, points;
    for (int more = rng.between(0, 3); more > 0; --more) {
        const Face& last = mesh.shape.faces[faces.faces.back()];
        faces.faces.push_back(mesh.face_of(mesh.twin(last.first + rng.between(0, static_cast<int>(last.count) - 1))));
    }
    const MeshEdge edge = edges.edges[0];
    const int spread = rng.between(0, 4);
    if (spread == 1) edges.edges = edge_loop(mesh, edge);
    if (spread == 2) edges.edges = edge_ring(mesh, edge);
    if (spread == 3) edges.edges = completed(mesh, faces).edges;
    for (int count = rng.between(1, 3); count > 0; --count) points.points.push_back(any_of(rng, all.points));
    faces = completed(mesh, faces);
    edges = completed(mesh, edges);
    points = completed(mesh, points);
    const auto on_surface = [&] {
        const Face& face = mesh.shape.faces[any_of(rng, all.faces)];
        const std::vector<uint32_t> corners = sound_triangles(mesh.shape, face);
        const auto share = [&] {
            return any_of(rng, std::array{0.0, 0.5, rng.uniform(0.1, 0.9), rng.uniform(0.1, 0.9)});
        };
        const Vec3 on_edge =
            glm::mix(mesh.shape.corner(face, corners[0]), mesh.shape.corner(face, corners[1]), share());
        return glm::mix(on_edge, mesh.shape.corner(face, corners[2]), share());
    };
    const Plane plane = Plane::through(
        on_surface(), rng.between(0, 1) ? unit_axis(rng.between(0, 2)) : glm::normalize(random_vector(rng, 1)));
    const double width = rng.uniform(0.5, 5);
    const int segments = rng.between(1, 3);
    switch (rng.between(0, 22)) {
        case 0:
            return {"extrude", extrude(mesh, faces, extrusion_direction(mesh, faces) * 16.0 + random_vector(rng, 4))};
        case 1: return {"extrude along normals", extrude_along_normals(mesh, faces, rng.uniform(-8, 32))};
        case 2: return {"inset", inset(mesh, faces, width, segments == 1)};
        case 3: return {"bevel edges", bevel_mesh_edges(mesh, edges, width, segments)};
        case 4: return {"bevel points", bevel_mesh_points(mesh, points, width, segments)};
        case 5: return {"loop cut", loop_cut(mesh, edge, segments, rng.uniform(0.1, 0.9)), true};
        case 6: return {"knife", knife(mesh, std::array{on_surface(), on_surface(), on_surface()}), true};
        case 7: return {"connect", connect(mesh, completed(mesh, {.points = {edge.a, points.points[0]}})), true};
        case 8: return {"subdivide", subdivide(mesh, faces, false), true};
        case 9: return {"round", subdivide(mesh, segments == 1 && all.faces.size() < 60 ? all : faces, true)};
        case 10: return {"triangulate", triangulate_faces(mesh, faces), true};
        case 11: return {"clip", clip_mesh(mesh, plane)};
        case 12: return {"mirror", mirror(mesh, plane)};
        case 13: return {"bridge", bridge(mesh, completed(mesh, {.faces = {faces.faces[0], any_of(rng, all.faces)}}))};
        case 14:
            return {"dissolve",
                    dissolve(mesh, any_of(rng, std::array{faces, completed(mesh, {.edges = {edge}}), points}))};
        case 15: return {"weld", weld(mesh, completed(mesh, {.edges = {edge}}))};
        case 16: return {"thicken", thicken(mesh, rng.uniform(-2, 2))};
        case 17: return {"harden", set_hard(mesh, segments == 1 ? faces : edges, rng.between(0, 2) > 0), true};
        case 18: return {"add point", add_point(mesh, on_surface()), true};
        case 19: return {"bevel all", bevel_mesh_edges(mesh, all.faces.size() < 30 ? all : faces, width, segments)};
        case 20: return {"push", push_faces(mesh, faces, extrusion_direction(mesh, faces) * width, segments > 1)};
        default: break;
    }
    const Result<Remeshed> opened = delete_components(mesh, faces);
    if (!opened) return {"delete", opened};
    const Topology open(opened->shape);
    if (open.is_closed()) return {"delete", Error{"A whole part went."}};
    Result<Remeshed> closed = segments == 1 ? thicken(open, 0.5) : fill(open, all_components(open));
    // What was open promises nothing: a fill may leave a sheet, and walls may pass through each other.
    if (closed && (!Topology(closed->shape).is_closed() || measures_of(closed->shape).volume <= 0))
        closed = Error{"No solid."};
    return {segments == 1 ? "open and thicken" : "open and fill", std::move(closed)};
}

void check_looks(const Polygons& before, const Polygons& after, bool keeps_surface) {
    for (const Face& face : after.faces) {
        const Face& source = before.faces.at(std::stoul(face.material.str()));
        REQUIRE(face.extras->props == source.extras->props);
        REQUIRE((face.extras->uvs.empty() || face.extras->uvs.size() == face.count));
        REQUIRE((face.extras->colors.empty() || face.extras->colors.size() == face.count));
        if (!keeps_surface) {
            const bool is_kept = face.uv == source.uv && after.corners(face) == before.corners(source);
            REQUIRE((is_kept || face.uv.usable_on(glm::normalize(after.area_normal(face))) == face.uv));
            continue;
        }
        REQUIRE(face.extras->uvs.empty() == source.extras->uvs.empty());
        if (!is_flat(before, source)) continue;
        REQUIRE(face.uv == source.uv);
        for (uint32_t k = 0; k < face.extras->uvs.size(); ++k) {
            REQUIRE(glm::distance(face.extras->uvs[k], uv_at(after.corner(face, k))) < 1e-3f);
            REQUIRE(glm::distance(face.extras->colors[k], color_at(after.corner(face, k))) < 1e-3f);
        }
    }
}

void run_chains(uint64_t first_seed, uint64_t count) {
    std::map<std::string, std::array<int, 2>> tally;
    for (uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
        Rng rng(seed);
        Polygons shape = random_solid(rng);
        for (int step = 0; step < 6 && shape.faces.size() < 300; ++step) {
            shape = dressed(std::move(shape));
            const Topology mesh(shape);
            Attempt attempt = random_operation(rng, mesh);
            CAPTURE(seed, step, attempt.name);
            ++tally[attempt.name][attempt.result ? 1 : 0];
            if (!attempt.result) {
                REQUIRE(attempt.result.error().message.ends_with('.'));
                continue;
            }
            const Polygons& after = attempt.result->shape;
            const Measures now = solid(after);
            check_looks(shape, after, attempt.keeps_surface);
            if (attempt.keeps_surface && std::ranges::all_of(shape.faces, [&](const Face& face) {
                    return is_flat(shape, face) && draws_true(shape, face);
                }))
                REQUIRE(about(now.area, measures_of(shape).area, 1e-4));
            for (const Vec3& corner : attempt.result->selected.corners)
                REQUIRE(
                    std::ranges::any_of(after.vertices, [&](const Vec3& vertex) { return welded(vertex, corner); }));
            shape = std::move(attempt.result->shape);
        }
    }
    // Refusing everything would keep every law.
    for (const auto& [name, outcomes] : tally) {
        CAPTURE(name, outcomes);
        CHECK((name == "delete" || outcomes[1] > outcomes[0] / 2));
    }
}

Polygons cube() {
    return box_brush({Vec3(0), Vec3(64)}, Name("wall"));
}

}  // namespace

TEST_CASE("chains of mesh operations keep a solid closed, outward and textured, or refuse") {
    run_chains(0, 120);
}

TEST_CASE("long chains of mesh operations", "[.soak]") {
    run_chains(1000, 2000);
}

TEST_CASE("the halves of a clipped mesh are solids that add up to it") {
    for (uint64_t seed = 0; seed < 80; ++seed) {
        CAPTURE(seed);
        Rng rng(seed);
        Polygons shape = random_solid(rng);
        if (const Result<Remeshed> hollow = thicken(Topology(shape), 2); hollow && seed % 3 == 0) shape = hollow->shape;
        if (const Topology mesh(shape);
            !std::ranges::all_of(shape.faces, [&](const Face& face) { return is_flat(shape, face); }))
            shape = Polygons(must(triangulate_faces(mesh, all_components(mesh))).shape);
        const Vec3 through = seed % 2 == 0 ? any_of(rng, shape.vertices) : random_vector(rng, 24);
        const Vec3 normal = seed % 4 < 2 ? unit_axis(rng.between(0, 2)) : glm::normalize(random_vector(rng, 1));
        double sum = 0;
        for (const Plane& plane : {Plane::through(through, normal), Plane::through(through, -normal)}) {
            if (std::ranges::none_of(shape.vertices,
                                     [&](const Vec3& vertex) { return plane.distance(vertex) < -0.01; }))
                continue;
            const Polygons half = must(clip_mesh(Topology(shape), plane)).shape;
            sum += solid(half).volume;
            for (const Face& face : half.faces) REQUIRE(draws_true(half, face));
        }
        CHECK(about(sum, measures_of(shape).volume, 1e-5));
    }
}

TEST_CASE("a cap with holes, and one too intricate for a single face, cover exactly the cut") {
    const int sides = GENERATE(8, 512);
    const Polygons torus = must(make_primitive({PrimitiveKind::torus, {.sides = sides, .rings = 4, .thickness = 64}},
                                               {Vec3(-512), Vec3(512)}, {}));
    const Polygons half = must(clip_mesh(Topology(torus), {{0, 1, 0}, 0})).shape;
    CHECK(about(solid(half).volume, solid(torus).volume / 2));
    for (const Face& face : half.faces) REQUIRE(draws_true(half, face));
}

TEST_CASE("new faces continue their neighbour's texture, whether it is projected or has UVs of its own") {
    Polygons shape = cube();
    const bool mapped = GENERATE(false, true);
    for (Face& face : shape.faces) {
        face.uv = face.uv.turned_to(30, Vec3(5));
        face.uv.scale = {0.5, 2};
        FaceExtras extras;
        for (const Vec3& corner : shape.corners(face)) extras.uvs.emplace_back(face.uv.texel(corner) / 64.0);
        if (mapped) face.extras = std::make_shared<FaceExtras>(extras);
    }
    const Topology mesh(shape);
    const Components top = completed(mesh, {.faces = {2}});
    for (const Remeshed& result : {must(extrude(mesh, top, {8, 32, 4})), must(bevel_mesh_edges(mesh, top, 8, 4))}) {
        const Polygons& made = result.shape;
        REQUIRE(made.faces.size() > 6);
        for (size_t index = 6; index < made.faces.size(); ++index) {
            const TexturedFace face{made, made.faces[index], Vec2(64)};
            CHECK(face.has_own_uvs() == mapped);
            CHECK(glm::distance(face.texel(0), face.texel(1)) > 1);
            CHECK(std::ranges::any_of(std::span(made.faces).first(index),
                                      [&](const Face& other) { return seamless({made, other, Vec2(64)}, face); }));
        }
    }
}

TEST_CASE("a rounded box lies on its arcs, and rounding a cube follows Catmull and Clark") {
    const Polygons shape = cube();
    const Topology mesh(shape);
    const Polygons rounded = must(bevel_mesh_edges(mesh, all_components(mesh), 16, 6)).shape;
    solid(rounded);
    for (const Vec3& vertex : rounded.vertices)
        CHECK(about(glm::distance(vertex, glm::clamp(vertex, 16.0, 48.0)), 16, 0.03));

    const Polygons smooth = must(subdivide(mesh, all_components(mesh), true)).shape;
    CHECK(smooth.faces.size() == 24);
    for (const Vec3& expected : {Vec3(32 + 32 * 5.0 / 9), Vec3(56, 56, 32), Vec3(32, 64, 32)})
        CHECK(std::ranges::any_of(smooth.vertices, [&](const Vec3& vertex) { return near(vertex, expected, 1e-6); }));
    const Polygons creased = hardened_between(shape, 0, 180);
    CHECK(creased.vertices.size() == 24);
    const Topology hard(creased);
    CHECK(about(solid(must(subdivide(hard, all_components(hard), true)).shape).volume, 64 * 64 * 64));
}

TEST_CASE("loops and rings run round a torus, a cap and a border, across hard edges too") {
    const auto lengths = [](PrimitiveKind kind, auto follow) {
        const Polygons shape =
            hardened_between(must(make_primitive({kind, {.sides = 7, .rings = 5}}, {Vec3(0), Vec3(64)}, {})), 0, 180);
        const Topology mesh(shape);
        std::set<size_t> found;
        for (const MeshEdge edge : all_components(mesh).edges) found.insert(follow(mesh, edge).size());
        return found;
    };
    CHECK(lengths(PrimitiveKind::torus, edge_loop) == std::set<size_t>{5, 7});
    CHECK(lengths(PrimitiveKind::torus, edge_ring) == std::set<size_t>{5, 7});
    CHECK(lengths(PrimitiveKind::cylinder, edge_loop) == std::set<size_t>{1, 7});
    CHECK(lengths(PrimitiveKind::cylinder, edge_ring) == std::set<size_t>{2, 7});
    CHECK(lengths(PrimitiveKind::plane, edge_loop) == std::set<size_t>{5, 7, 24});
    CHECK(lengths(PrimitiveKind::plane, edge_ring) == std::set<size_t>{6, 8});
}

}  // namespace trowel::test
