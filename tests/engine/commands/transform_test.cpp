#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/commands/objects.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/shapes.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

struct Bench {
    void run(std::string_view id, Args args = {}) { must(commands.run(id, document, std::move(args))); }
    std::string refuses(std::string_view id, Args args = {}) {
        const std::string before = saved_text(document.map());
        std::string message = refusal(commands.run(id, document, std::move(args)));
        CHECK(saved_text(document.map()) == before);
        return message;
    }
    const Node& first() const { return document.map().node(document.selection().objects.at(0)); }
    Polygons shape() const { return *first().polygons(); }
    NodeRef add_selected(Node::Content content) {
        const NodeRef ref = add(document, std::move(content));
        document.select({.objects = {ref}});
        return ref;
    }

    Document document;
    CommandTable commands = headless_commands();
};

Box random_box(Rng& rng, double grid, int least = 1) {
    const Vec3 min = Vec3(rng.between(-20, 20), rng.between(-20, 20), rng.between(-20, 20)) * grid;
    return {min, min + Vec3(rng.between(least, 12), rng.between(least, 12), rng.between(least, 12)) * grid};
}

/// The texel of each face at each of its corners, by face and vertex.
std::map<std::pair<size_t, uint32_t>, Vec2> texels_of(const Polygons& shape) {
    std::map<std::pair<size_t, uint32_t>, Vec2> texels;
    for (size_t face = 0; face < shape.faces.size(); ++face)
        for (const uint32_t index : shape.indices_of(shape.faces[face]))
            texels[{face, index}] = shape.faces[face].uv.texel(shape.vertices[index]);
    return texels;
}

bool same_texels(const Polygons& a, const Polygons& b) {
    return std::ranges::equal(texels_of(a), texels_of(b),
                              [](const auto& x, const auto& y) { return near(x.second, y.second, 1e-4); });
}

}  // namespace

TEST_CASE("quarter turns and flips stay on the grid, and four or two give back the same corners") {
    Rng rng(GENERATE(range(0, 60)));
    Bench bench;
    const Box box = random_box(rng, rng.between(0, 1) ? 16 : 2);
    bench.run("brush.wedge", {{"min", box.min}, {"max", box.max}});
    const Polygons before = bench.shape();
    const Vec3 axis = unit_axis(rng.between(0, 2)) * (rng.between(0, 1) ? 1.0 : -1.0);
    for (const auto& [id, times] : {std::pair("turn", 4), std::pair("flip", 2)}) {
        for (int time = 0; time < times; ++time) {
            bench.run(id, {{"axis", axis}});
            const Polygons now = bench.shape();
            CHECK(find_flaw(now) == BrushFlaw::none);
            CHECK(same_texels(now, before));
            CHECK(near(now.bounds().center(), box.center(), 32));
            if (snapped(box.min, 16) == box.min && snapped(box.max, 16) == box.max)
                for (const Vec3& vertex : now.vertices) CHECK(vertex == snapped(vertex, 16));
        }
        CHECK(bench.shape().vertices == before.vertices);
    }
}

TEST_CASE("what is thinner than a grid step flips and turns where it is") {
    Bench bench;
    const Box plank{{0, 0, 0}, {128, 4, 4}};
    bench.run("brush.box", {{"min", plank.min}, {"max", plank.max}});
    bench.run("flip", {{"axis", Vec3(0, 1, 0)}});
    CHECK(bench.first().bounds == plank);
    bench.run("turn", {{"axis", Vec3(1, 0, 0)}});
    CHECK(bench.first().bounds == plank);
}

TEST_CASE("rotate goes counter-clockwise about the pivot, or else the selection's centre") {
    Bench bench;
    bench.run("brush.box", {{"min", Vec3(0)}, {"max", Vec3(64, 16, 32)}});
    bench.run("rotate", {{"axis", Vec3(0, 2, 0)}, {"degrees", 90.0}});
    CHECK(bench.first().bounds == Box{{16, 0, -16}, {48, 16, 48}});
    bench.run("undo");
    bench.run("rotate", {{"axis", Vec3(0, 1, 0)}, {"degrees", 90.0}, {"pivot", Vec3(0)}});
    CHECK(bench.first().bounds == Box{{0, 0, -64}, {32, 16, 0}});
    CHECK(contains(bench.refuses("rotate", {{"axis", Vec3(0)}}), "needs a direction"));
    CHECK(contains(bench.refuses("scale", {{"by", Vec3(1, 0, 1)}}), "flat"));
    CHECK(contains(bench.refuses("scale", {{"by", Vec3(1e6, 1, 1)}}), "from the origin"));
}

TEST_CASE("the locks decide whether textures follow a turn, a shear or a stretch") {
    Bench bench;
    bench.run("brush.wedge");
    const Polygons before = bench.shape();
    const auto after = [&](const char* id, Args args) {
        bench.run(id, std::move(args));
        Polygons shape = bench.shape();
        bench.run("undo");
        return shape;
    };
    const Args tilt = {{"axis", Vec3(1, 2, 3)}, {"degrees", 37.0}}, stretch = {{"by", Vec3(2, 1, 3)}};
    CHECK(same_texels(after("rotate", tilt), before));
    CHECK(same_texels(after("shear", {{"by", Vec3(0.5, 0, 0)}}), before));
    CHECK(after("scale", stretch).faces[0].uv == before.faces[0].uv);
    bench.document.options.uv_lock = true;
    CHECK(same_texels(after("scale", stretch), before));

    bench.document.options.alignment = Alignment::world;
    for (const Polygons& shape : {after("flip", {}), after("move", {{"by", Vec3(5, 6, 7)}})})
        for (size_t face = 0; face < shape.faces.size(); ++face) CHECK(shape.faces[face].uv == before.faces[face].uv);
    const Polygons turned = after("turn", {{"axis", Vec3(1, 0, 0)}});
    for (const Face& face : turned.faces)
        CHECK(std::abs(glm::dot(glm::cross(face.uv.u_axis, face.uv.v_axis), turned.plane(face)->normal)) > 0.5);
}

TEST_CASE("an entity turns and mirrors with its surroundings, but a stretch or shear leaves it facing the same way") {
    Bench bench;
    bench.add_selected(Entity{.classname = Name("prop"), .origin = {10, 0, 0}, .properties = {{"angle", "210"}}});
    const auto entity = [&] { return *bench.first().as<Entity>(); };
    bench.run("scale", {{"by", Vec3(3, 1, 1)}, {"pivot", Vec3(0)}});
    bench.run("shear", {{"axis", Vec3(0, 0, 1)}, {"by", Vec3(1, 0, 0)}, {"pivot", Vec3(0)}});
    CHECK(entity().origin == Vec3(30, 0, 0));
    CHECK(entity().properties.contains("angle"));
    bench.run("rotate", {{"degrees", 15.0}});
    CHECK(effective_angles(entity()) == Vec3(0, 45, 0));
    bench.run("flip");
    CHECK(effective_angles(entity()) == Vec3(0, -45, 0));
}

TEST_CASE("a displacement's heights stretch with its brush, and a prefab says that it cannot") {
    Bench bench;
    Polygons shape = box_brush({Vec3(0), Vec3(64)}, Name("m"));
    shape.faces[2].extras = std::make_shared<FaceExtras>(FaceExtras{.displacement = {{1, std::vector<float>(9, 10)}}});
    bench.add_selected(Brush{shape});
    bench.run("scale", {{"by", Vec3(5, 3, 1)}});
    CHECK(bench.shape().faces[2].displacement()->heights == std::vector<float>(9, 30));
    bench.add_selected(Instance{.path = "door.gtm"});
    bench.run("flip");
    CHECK(contains(bench.document.take_remark(), "Prefabs can only be moved and turned"));
}

TEST_CASE("duplicate, move, rotate and repeat make a spiral stair, one undo step a tread") {
    Bench bench;
    CHECK(contains(bench.refuses("repeat"), "nothing to repeat"));
    bench.run("brush.box", {{"min", Vec3(16, 0, -8)}, {"max", Vec3(80, 8, 8)}});
    bench.run("move", {{"by", Vec3(0, 100, 0)}});
    bench.run("select.none");
    bench.run("select.all");
    bench.run("duplicate");
    must(nudge(bench.document, {0, 8, 0}, false));
    bench.run("rotate", {{"degrees", 30.0}, {"pivot", Vec3(0)}});
    const std::string two_treads = saved_text(bench.document.map());
    bench.run("repeat");
    bench.run("repeat");
    CHECK(bench.document.map().node_count() == 5);
    CHECK(bench.first().bounds == Box{{-8, 124, -80}, {8, 132, -16}});
    bench.run("undo");
    bench.run("undo");
    CHECK(saved_text(bench.document.map()) == two_treads);
    bench.run("repeat.clear");
    bench.refuses("repeat");
}

TEST_CASE("a typed transform is one step, and changes nothing if a part of it fails") {
    Bench bench;
    bench.run("brush.box");
    bench.run("transform", {{"scale", Vec3(2, 1, 1)}, {"rotate", Vec3(0, 90, 0)}, {"move", Vec3(0, 8, 0)}});
    CHECK(bench.first().bounds == Box{{0, 8, -32}, {64, 72, 96}});
    bench.refuses("transform", {{"scale", Vec3(2)}, {"move", Vec3(1e9)}});
    bench.run("undo");
    CHECK(bench.first().bounds == Box{Vec3(0), Vec3(64)});
}

TEST_CASE("drop rests the selection on the highest thing below it") {
    Bench bench;
    bench.run("brush.box", {{"min", Vec3(-99, -9, -99)}, {"max", Vec3(99, 0, 99)}});
    CHECK(contains(bench.refuses("drop"), "nothing below"));
    bench.run("brush.box", {{"min", Vec3(0)}, {"max", Vec3(8, 5, 8)}});
    bench.run("brush.box", {{"min", Vec3(0, 100, 0)}, {"max", Vec3(64, 132, 64)}});
    bench.run("drop");
    CHECK(bench.first().bounds == Box{{0, 5, 0}, {64, 37, 64}});
}

TEST_CASE("every shape is valid brushes that fill its bounds, with textures that do not streak") {
    Rng rng(GENERATE(range(0, 320)));
    Shape shape{.kind = static_cast<ShapeKind>(rng.between(0, 7)),
                .axis = rng.between(0, 2),
                .grid_true = rng.between(0, 2) == 0,
                .rings = rng.between(2, 9),
                .thickness = rng.uniform(1, 12),
                .square = rng.between(0, 1) == 1,
                .rise = unit_axis(2 * rng.between(0, 1)) * (rng.between(0, 1) ? 1.0 : -1.0)};
    shape.sides = shape.grid_true ? 12 << rng.between(0, 2) : rng.between(3, 33);
    CAPTURE(shape.kind, shape.sides, shape.grid_true);
    const Box box = random_box(rng, 16, 4);
    Box filled;
    bool sound = true;
    for (const Polygons& brush : must(make_shape(shape, box, Name("m")))) {
        sound &= find_flaw(brush) == BrushFlaw::none && volume(brush) > 0;
        for (const Face& face : brush.faces) sound &= face.uv.usable_on(brush.plane(face)->normal) == face.uv;
        filled.add(brush.bounds());
    }
    CHECK(sound);
    CHECK(filled == box);
}

TEST_CASE("shapes have the volumes and corners that their settings ask for") {
    const Box box{Vec3(0), Vec3(128)};
    const auto total = [&](const Shape& shape, const Box& bounds) {
        double sum = 0;
        for (const Polygons& brush : must(make_shape(shape, bounds, Name("m")))) sum += volume(brush);
        return std::round(sum);
    };
    CHECK(total({ShapeKind::wedge}, box) == 128 * 128 * 64);
    CHECK(total({.kind = ShapeKind::stairs, .step = 32}, box) == 32 * 32 * 128 * 10);
    CHECK(total({.kind = ShapeKind::cone, .sides = 4}, {Vec3(0), Vec3(96)}) == 96 * 96 * 32);
    const Shape round{.kind = ShapeKind::cylinder, .grid_true = true};
    CHECK(total({.kind = ShapeKind::tube, .grid_true = true}, box) ==
          total(round, box) - total(round, {{16, 0, 16}, {112, 128, 112}}));
    const Polygons cylinder = must(make_shape(round, box, Name("m"))).at(0);
    for (const Vec3& vertex : cylinder.vertices) CHECK(vertex == snapped(vertex, 16));
    CHECK(must(make_shape({.kind = ShapeKind::arch, .axis = 2}, box, Name("m"))).size() == 12);

    CHECK(contains(refusal(make_shape({.kind = ShapeKind::tube, .thickness = 64}, box, Name("m"))), "too small"));
    CHECK(contains(refusal(make_shape({.kind = ShapeKind::cone, .sides = 9999}, box, Name("m"))), "3 to 128"));
    CHECK(contains(refusal(make_shape({.kind = ShapeKind::stairs, .step = 0.125}, box, Name("m"))), "512 steps"));
}

}  // namespace trowel::test
