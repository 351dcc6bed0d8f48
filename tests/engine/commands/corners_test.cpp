#include "engine/commands/corners.h"

#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <set>

#include "engine/commands/command.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/corner_moves.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

const Box cube{Vec3(0), Vec3(64)}, top{{0, 64, 0}, Vec3(64)}, top_edge{{0, 64, 64}, Vec3(64)}, tip{Vec3(64), Vec3(64)};

/// `cube` with a material and an offset of its own on each face.
Polygons motley_cube() {
    Polygons brush = box_brush(cube, {});
    for (size_t k = 0; k < brush.faces.size(); ++k) {
        brush.faces[k].material = Name(std::to_string(k));
        brush.faces[k].uv.offset = Vec2(static_cast<double>(k), 5);
    }
    return brush;
}

struct Bench {
    explicit Bench(Node::Content content = Brush{motley_cube()}) : ref(add(document, std::move(content))) {
        document.select({.objects = {ref}});
    }

    Status run(std::string_view id, Args args = {}) { return commands.run(id, document, std::move(args)); }
    void choose(const Box& box) { must(run("corners.select", {{"min", box.min}, {"max", box.max}})); }
    Status transform(const Box& box, const Transform& by) {
        choose(box);
        return commit(document, transform_corners_step(document.map(), document.selection(), by, document.options));
    }
    Status move(const Box& box, const Vec3& by) { return transform(box, Transform::move(by)); }
    const Polygons& shape() const { return *document.map().node(ref).polygons(); }
    const Face& face(std::string_view material) const {
        const auto found = std::ranges::find(shape().faces, Name(material), &Face::material);
        REQUIRE(found != shape().faces.end());
        return *found;
    }

    Document document;
    const CommandTable commands = headless_commands();
    NodeRef ref;
};

TEST_CASE("a bent face splits into parts that look like it, and they join again") {
    Bench bench;
    must(bench.move(tip, {0, 32, 0}));
    CHECK(bench.shape().faces.size() == 7);
    CHECK(std::ranges::count(bench.shape().faces, Name("2"), &Face::material) == 2);
    must(bench.move(tip.moved({0, 32, 0}), {0, -32, 0}));
    REQUIRE(bench.shape().faces.size() == 6);
    for (const Face& old : motley_cube().faces) CHECK(bench.face(old.material.str()).uv == old.uv);
}

TEST_CASE("a move that no convex brush can follow is refused, and changes nothing") {
    Bench bench;
    const NodeRef beside = add_box(bench.document, cube.moved({64, 0, 0}));
    bench.document.select({.objects = {bench.ref, beside}});
    const std::string before = saved_text(bench.document.map());
    CHECK(contains(refusal(bench.move(tip, Vec3(-32))), "convex"));
    CHECK(contains(refusal(bench.move(tip, {-48, 0, -48})), "convex"));
    CHECK(contains(refusal(bench.move({{64, 0, 64}, Vec3(64)}, {-48, 0, -48})), "convex"));
    CHECK(contains(refusal(bench.move(top, {0, -64, 0})), "flat"));
    CHECK(contains(refusal(bench.move(top, {0, -80, 0})), "inside out"));
    CHECK(contains(refusal(bench.move(tip, {0, 3e6, 0})), "from the origin"));
    CHECK(contains(refusal(bench.transform(cube, {Mat3(0)})), "flat"));
    CHECK(saved_text(bench.document.map()) == before);
}

TEST_CASE("an edge that is moved level with its neighbours melts away") {
    Bench bench;
    must(bench.move(top_edge, {0, -32, -32}));
    CHECK(bench.shape().faces.size() == 5);
    CHECK(bench.document.selection().corners.empty());
}

TEST_CASE("a brush that is really not convex is not filled in") {
    Polygons dented = motley_cube();
    dented.vertices[7] = Vec3(24);
    Bench bench(Brush{dented});
    CHECK(contains(refusal(bench.move({Vec3(0), Vec3(0)}, Vec3(-8))), "filled in"));
    CHECK(contains(refusal(bench.run("corners.delete")), "filled in"));
    must(bench.move(cube, Vec3(8)));
    CHECK(bench.shape().vertices[7] == Vec3(32));
}

TEST_CASE("corners turn, scale and mirror") {
    Bench bench;
    const Vec3 middle(32, 64, 32);
    const auto about_middle = [&](const Mat3& linear) { return Transform{linear, middle - linear * middle}; };
    SECTION("a twist") {
        must(bench.transform(top, about_middle(rotation_about({0, 1, 0}, 45))));
        CHECK(bench.shape().faces.size() == 10);
    }
    SECTION("to a point") {
        must(bench.transform(top, about_middle(Mat3(0))));
        CHECK(bench.shape().faces.size() == 5);
        CHECK(bench.document.selection().corners == std::vector{middle});
    }
    SECTION("a mirror of all") {
        must(bench.transform(cube, about_middle(Mat3(-1))));
        CHECK(bench.shape().plane(bench.face("2"))->normal == Vec3(0, -1, 0));
    }
    CHECK(find_flaw(bench.shape()) == BrushFlaw::none);
}

TEST_CASE("with the UV lock textures stretch with the corners, and without it they stay") {
    const bool is_mesh = GENERATE(false, true), locked = GENERATE(false, true);
    const Polygons old = motley_cube();
    Bench bench(is_mesh ? Node::Content(Mesh{old}) : Brush{old});
    bench.document.options.uv_lock = locked;
    const Vec3 by(16, 32, 8);
    must(bench.move(top, by));
    for (const Face& was : old.faces) {
        const Face& now = bench.face(was.material.str());
        if (!locked && was.material != Name("2")) {
            CHECK(now.uv == was.uv);
            continue;
        }
        for (const Vec3& corner : old.corners(was))
            CHECK(near(now.uv.texel(corner.y == 64 ? corner + by : corner), was.uv.texel(corner), 1e-6));
    }
}

TEST_CASE("with the UV lock each half of a split face keeps the texels at its corners") {
    Bench bench;
    bench.document.options.uv_lock = true;
    must(bench.move(tip, Vec3(16)));
    const Polygons old = motley_cube();
    CHECK(bench.shape().faces.size() == 9);
    for (const Face& face : bench.shape().faces)
        for (const Vec3& corner : bench.shape().corners(face))
            CHECK(near(face.uv.texel(corner),
                       old.faces[std::stoul(face.material.str())].uv.texel(glm::min(corner, Vec3(64))), 1e-6));
}

TEST_CASE("a face that tilts far gets a projection that does not streak") {
    Bench bench;
    must(bench.run("corners.add", {{"from", Vec3(32, 64, 32)}, {"to", Vec3(32, 4096, 32)}}));
    CHECK(std::ranges::count(bench.shape().faces, Name("2"), &Face::material) == 4);
    for (const Face& face : bench.shape().faces)
        CHECK(std::abs(glm::dot(glm::cross(face.uv.u_axis, face.uv.v_axis), bench.shape().plane(face)->normal)) > 0.9);
}

TEST_CASE("deleting a vertex leaves the looks of the faces whose planes stay") {
    const int corner = GENERATE(0, 1, 2, 3, 4, 5, 6, 7);
    Bench bench;
    CHECK(contains(refusal(bench.run("corners.delete")), "Select vertices"));
    bench.choose({cube.corner(corner), cube.corner(corner)});
    must(bench.run("corners.delete"));
    REQUIRE(bench.shape().faces.size() == 7);
    const Polygons old = motley_cube();
    for (const Face& was : old.faces) {
        const auto same = [&](const Face& face) {
            return lies_in(bench.shape(), face, *old.plane(was)) && face.material == was.material && face.uv == was.uv;
        };
        CHECK(std::ranges::count_if(bench.shape().faces, same) == 1);
    }
    bench.choose(cube.moved({0, corner & 2 ? 64 : -64, 0}));
    CHECK(contains(refusal(bench.run("corners.delete")), "No solid"));
}

TEST_CASE("snapping mends a corner that is a hair off, or names the brush that it cannot") {
    const double off = GENERATE(1e-9, 5e-5, 0.001, 0.004, 0.4);
    Polygons nearly = motley_cube();
    nearly.vertices[7] += Vec3(off, -off, off);
    Bench bench(Brush{nearly});
    const NodeRef film = add_box(bench.document, {Vec3(0), {64, 0.25, 64}});
    bench.document.select({.objects = {bench.ref, film}});
    must(bench.run("corners.snap_to_integers"));
    CHECK(bench.shape().vertices == motley_cube().vertices);
    CHECK(bench.shape().indices == motley_cube().indices);
    const std::string named = "Brush " + std::to_string(bench.document.map().node(film).id) + " could not";
    CHECK(contains(bench.document.take_remark(), named));
    CHECK(contains(refusal(bench.run("corners.snap_to_integers")), named));
}

TEST_CASE("snapping to the grid touches only the selected vertices, which stay selected") {
    Bench bench(Brush{box_brush({Vec3(3), Vec3(61)}, {})});
    bench.choose({{0, 32, 0}, Vec3(64)});
    must(bench.run("corners.snap_to_grid"));
    CHECK(bench.document.selection_bounds() == top);
    CHECK(bench.shape().vertices[0] == Vec3(3));
    CHECK_FALSE(bench.run("corners.snap_to_grid", {{"step", 0.0}}));
}

TEST_CASE("a displacement and colours go with their corners, or the move is refused") {
    Polygons brush = motley_cube();
    const FaceExtras sculpt{.displacement = Displacement{.heights = {0, 1, 2, 3, 4, 5, 6, 7, 8}}};
    brush.faces[2].extras = std::make_shared<FaceExtras>(sculpt);
    FaceExtras paint;
    for (const Vec3& corner : brush.corners(brush.faces[4])) paint.colors.emplace_back(corner / 64.0, 1);
    brush.faces[4].extras = std::make_shared<FaceExtras>(paint);
    Bench bench(Brush{brush});

    bench.choose(tip);
    CHECK(contains(refusal(bench.run("corners.delete")), "displacement"));
    must(bench.move(tip, {100, 0, 100}));
    CHECK(bench.shape().faces.size() > 6);
    CHECK(bench.face("2").displacement()->heights == sculpt.displacement->heights);
    for (uint32_t k = 0; k < 4; ++k)
        CHECK(glm::min(bench.shape().corner(bench.face("2"), k), Vec3(64)) == brush.corner(brush.faces[2], k));
    for (const Face& face : bench.shape().faces) {
        for (uint32_t k = 0; face.material == Name("4") && k < face.count; ++k)
            CHECK(face.extras->colors.at(k) == Color(glm::min(bench.shape().corner(face, k) / 64.0, Vec3(1)), 1));
    }
}

TEST_CASE("a corner that would bend a displacement's base lifts its surface, and the brush stays sound") {
    Polygons brush = motley_cube();
    const Displacement sculpt{.heights = {0, 1, 2, 3, 4, 5, 6, 7, 8}, .alphas = {0, 1, 0, 1, 0, 1, 0, 1, 0}};
    brush.faces[2].extras = std::make_shared<FaceExtras>(FaceExtras{.displacement = sculpt});
    const Vec3 by = GENERATE(Vec3(0, 16, 0), Vec3(16, -32, 8));
    Bench bench(Brush{brush});
    must(bench.move(tip, by));
    CHECK(contains(bench.document.take_remark(), "stays flat"));
    CHECK(find_flaw(bench.shape()) == BrushFlaw::none);
    CHECK(bench.document.selection().corners == std::vector{Vec3(64) + by * Vec3(1, 0, 1)});
    const Face& base = bench.face("2");
    CHECK(base.displacement()->alphas == sculpt.alphas);
    CHECK(base.displacement()->heights[4] == 4 + by.y / 4);
    constexpr std::array<size_t, 4> grid_corners{0, 2, 8, 6};
    for (uint32_t k = 0; k < 4; ++k) {
        const Vec3 old = brush.corner(brush.faces[2], k);
        const double rise = base.displacement()->heights[grid_corners[k]] - sculpt.heights[grid_corners[k]];
        CHECK(bench.shape().corner(base, k) + Vec3(0, rise, 0) == (old == Vec3(64) ? old + by : old));
    }
    must(bench.move({{0, 0, 0}, {64, 0, 64}}, {0, -16, 0}));

    brush.faces[4].extras = brush.faces[2].extras;
    CHECK(contains(refusal(Bench(Brush{brush}).move(tip, Vec3(16))), "displacement"));
}

TEST_CASE("the steps of one mover reuse their memory, and each is as if it were the first") {
    Bench bench(Mesh{motley_cube()});
    bench.document.options.uv_lock = true;
    bench.choose(top_edge);
    const Map before = bench.document.map();
    CornerMover mover(before, bench.document.selection());
    const auto node_of = [](const Step& step) { return step.edit.changes.at(0).node; };
    const NodePtr held = node_of(must(mover.step(Transform::move({0, 1, 0}), bench.document.options)));
    std::set<const Vec3*> arrays;
    for (const Vec3& by : {Vec3(0, 200, 0), Vec3(8, 0, 0), Vec3(0, -8, 90)}) {
        const NodePtr node = node_of(must(mover.step(Transform::move(by), bench.document.options)));
        const Polygons expected = move_mesh_corners(motley_cube(), known_difference(node, held)->vertices,
                                                    Transform::move(by), {Alignment::locked, true});
        CHECK(node->polygons()->vertices == expected.vertices);
        CHECK(std::ranges::equal(node->polygons()->faces, expected.faces, {}, &Face::uv, &Face::uv));
        CHECK(node->bounds == expected.bounds());
        CHECK(known_difference(before.shared(bench.ref), node)->faces.size() == 4);
        CHECK_FALSE(known_difference(seal(*node), held));
        arrays.insert(node->polygons()->vertices.data());
    }
    CHECK(arrays.size() == 1);
    CHECK(held->bounds.max == Vec3(64, 65, 64));
}

TEST_CASE("a mesh's vertices move freely, and deleting takes its faces") {
    Bench bench(Mesh{motley_cube()});
    must(bench.move(tip, Vec3(-48)));
    CHECK(bench.shape().vertices[7] == Vec3(16));
    CHECK(bench.shape().indices == motley_cube().indices);
    must(bench.run("corners.delete"));
    CHECK(bench.shape().faces.size() == 3);
    CHECK(bench.shape().vertices.size() == 7);
    bench.choose({Vec3(0), {64, 0, 64}});
    must(bench.run("corners.delete"));
    CHECK(bench.shape().faces.size() == 2);
}

TEST_CASE("deleting a brush's edge leaves alone a mesh that only touches its end") {
    Bench bench;
    const NodeRef mesh = add(bench.document, Mesh{box_brush(cube.moved(Vec3(64)), {})});
    Picks edge;
    edge.add(std::array{top_edge.min, top_edge.max});
    bench.document.select(with_picks(Selection().of_objects({bench.ref, mesh}), edge));
    must(bench.run("corners.delete"));
    CHECK(bench.shape().faces.size() == 5);
    CHECK(bench.document.map().node(mesh).polygons()->faces.size() == 6);
}

TEST_CASE("a bevel rounds an edge, and its textures run on from the faces beside it") {
    Bench bench;
    bench.choose(top_edge);
    must(bench.run("corners.bevel", {{"width", 16.0}, {"segments", 4.0}}));
    const Polygons& shape = bench.shape();
    REQUIRE(shape.faces.size() == 10);
    for (const Vec3& vertex : shape.vertices)
        if (vertex.y > 0 && vertex.z > 0) CHECK(std::abs(std::hypot(vertex.y - 48, vertex.z - 48) - 16) < 1e-9);
    for (const Face& face : shape.faces)
        for (const Face& other : shape.faces)
            for (const uint32_t index : shape.indices_of(face))
                if (face.material == other.material && std::ranges::count(shape.indices_of(other), index) > 0)
                    CHECK(near(face.uv.texel(shape.vertices[index]), other.uv.texel(shape.vertices[index]), 1e-5));
}

TEST_CASE("a bevel takes whole brushes or single vertices, and no more than there is room for") {
    Bench bench;
    CHECK(contains(refusal(bench.run("corners.bevel", {{"width", 33.0}})), "wider"));
    CHECK_FALSE(bench.run("corners.bevel", {{"width", -1.0}}));
    CHECK_FALSE(bench.run("corners.bevel", {{"segments", 1e9}}));
    SECTION("every edge") {
        must(bench.run("corners.bevel"));
        CHECK(bench.shape().faces.size() == 18);
        CHECK(bench.shape().bounds() == cube);
    }
    SECTION("a vertex") {
        bench.choose(tip);
        must(bench.run("corners.bevel", {{"width", 12.0}}));
        CHECK(volume(bench.shape()) == 64 * 64 * 64 - 12 * 12 * 2);
    }
    SECTION("every vertex") {
        must(bench.run("corners.bevel", {{"width", 32.0}, {"of", "vertices"}}));
        CHECK(bench.shape().vertices.size() == 12);
    }
}

}  // namespace
}  // namespace trowel::test
