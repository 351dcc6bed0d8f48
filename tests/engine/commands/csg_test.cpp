#include "engine/geometry/csg.h"

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "engine/commands/command.h"
#include "engine/geometry/convex_hull.h"
#include "engine/texturing/wrap.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using Catch::Approx;
using Refs = std::vector<NodeRef>;

const Box cube{Vec3(0), Vec3(64)}, wall{{0, 0, 0}, {256, 128, 16}}, doorway{{96, 0, -8}, {160, 96, 24}};

struct Bench {
    void select(Refs refs) { document.select(document.selection().of_objects(std::move(refs))); }
    void run(std::string_view id, Args args = {}) { must(commands.run(id, document, std::move(args))); }
    std::string refused(std::string_view id, Args args = {}) {
        return refusal(commands.run(id, document, std::move(args)));
    }
    void clip(const Vec3& point, const Vec3& normal, const std::string& keep) {
        run("clip", {{"point", point}, {"normal", normal}, {"keep", keep}});
    }
    const Refs& objects() const { return document.selection().objects; }
    const Polygons& shape(NodeRef ref) const { return *document.map().node(ref).polygons(); }
    std::string saved() const { return saved_text(document.map()); }

    /// All of the map's, each checked.
    std::vector<Polygons> brushes() const {
        std::vector<Polygons> all;
        document.map().for_each_below(root, [&](NodeRef ref) {
            if (document.map().kind(ref) != NodeKind::brush) return;
            REQUIRE(find_flaw(all.emplace_back(shape(ref))) == BrushFlaw::none);
            for (const Face& face : shape(ref).faces)
                REQUIRE(face.uv.usable_on(shape(ref).plane(face)->normal) == face.uv);
        });
        return all;
    }

    /// Of the map's brushes, which must not overlap.
    double solid_volume() const {
        const std::vector<Polygons> all = brushes();
        double sum = 0;
        size_t overlaps = 0;
        for (size_t k = 0; k < all.size(); ++k) {
            sum += volume(all[k]);
            const Cutter cutter(all[k]);
            for (size_t other = 0; other < k; ++other) overlaps += must(intersect(all[other], cutter)).has_value();
        }
        CHECK(overlaps == 0);
        return sum;
    }

    Document document;
    CommandTable commands = headless_commands();
};

/// With a projection and a key of its own on each face.
Polygons dressed(const Box& box, std::string_view material) {
    Polygons brush = box_brush(box, Name(material));
    for (Face& face : brush.faces) {
        face.uv = face.uv.turned_to(7 + face.first, Vec3(3));
        face.uv.scale = {0.5, -2};
        face.extras = std::make_shared<FaceExtras>(FaceExtras{.props = {{"side", std::to_string(face.first)}}});
    }
    return brush;
}

Polygons displaced(const Box& box) {
    Polygons brush = box_brush(box, Name("hill"));
    brush.faces[2].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, std::vector(9, 4.0f)}});
    return brush;
}

Polygons cylinder(int sides, double radius, double low, double high) {
    std::vector<Vec3> points;
    for (int k = 0; k < sides; ++k)
        for (const double y : {low, high})
            points.push_back(tidy(rotation_about({0, 1, 0}, 360.0 * k / sides) * Vec3(radius, y, 0)));
    return must(convex_hull(points, {}, Name("pipe")));
}

const Face& face_towards(const Polygons& brush, const Vec3& normal) {
    const auto found =
        std::ranges::find_if(brush.faces, [&](const Face& face) { return near(brush.plane(face)->normal, normal); });
    REQUIRE(found != brush.faces.end());
    return *found;
}

bool same_look(const Face& a, const Face& b) {
    return a.material == b.material && a.uv == b.uv && a.extras && b.extras && a.extras->props == b.extras->props;
}

/// Checks that the faces that lie in a plane of `source` look as it does there, and counts them.
int count_kept(const std::vector<Polygons>& brushes, const Polygons& source, bool turned_round = false) {
    int count = 0;
    for (const Face& old : source.faces) {
        const Plane plane = turned_round ? source.plane(old)->flipped() : *source.plane(old);
        for (const Polygons& brush : brushes) {
            for (const Face& face : brush.faces) {
                if (!lies_in(brush, face, plane)) continue;
                CHECK(same_look(face, old));
                ++count;
            }
        }
    }
    return count;
}

}  // namespace

TEST_CASE("clip keeps the front, the back or both, as one undo step") {
    Bench bench;
    const NodeRef ref = add(bench.document, Brush{dressed(cube, "stone")});
    bench.select({ref});
    const std::string before = bench.saved();

    bench.clip({16, 0, 0}, {5, 0, 0}, "front");
    CHECK(bench.shape(ref).bounds() == Box{{16, 0, 0}, Vec3(64)});
    CHECK(same_look(face_towards(bench.shape(ref), {-1, 0, 0}), dressed(cube, "stone").faces[1]));
    bench.document.undo();
    bench.clip({16, 0, 0}, {1, 0, 0}, "back");
    CHECK(bench.shape(ref).bounds() == Box{Vec3(0), {16, 64, 64}});
    bench.document.undo();
    bench.clip(Vec3(32), {1, 1, 0}, "both");
    REQUIRE(bench.objects().size() == 2);
    for (const NodeRef half : bench.objects()) CHECK(bench.shape(half).vertices.size() == 6);
    CHECK(count_kept(bench.brushes(), dressed(cube, "stone")) == 8);
    bench.document.undo();
    CHECK(bench.saved() == before);

    bench.clip({64, 0, 0}, {1, 0, 0}, "both");
    CHECK(contains(bench.document.take_remark(), "cuts none"));
    bench.clip({63.999, 0, 0}, {1, 0, 0}, "both");
    CHECK(bench.saved() == before);
    CHECK(contains(bench.refused("clip", {{"normal", Vec3(0)}}), "normal"));
    bench.clip({64, 0, 0}, {1, 0, 0}, "front");
    CHECK(bench.brushes().empty());
}

TEST_CASE("repeated clips never move an uncut corner, and the halves share the new ones") {
    Rng rng(GENERATE(1, 2, 3));
    Polygons brush = box_brush({Vec3(-300), Vec3(300)}, {});
    const Vec3 place(9000.1, -4000.7, 777.3);
    transform_polygons(brush, {rotation_from_angles({11, 23, 37}), place}, Alignment::locked);
    for (int cut = 0; cut < 100; ++cut) {
        const Vec3 normal = glm::normalize(Vec3(rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-1, 1)));
        const Plane plane = Plane::through(place + normal * 250.0, normal);
        const Halves halves = must(split_brush(brush, {plane}));
        if (halves.where != Where::both) continue;
        const auto has = [](const Polygons& shape, const Vec3& at) {
            return std::ranges::count(shape.vertices, at) == 1;
        };
        CHECK(std::ranges::all_of(brush.vertices, [&](const Vec3& at) {
            return has(plane.distance(at) > 0 ? halves.front : halves.back, at);
        }));
        CHECK(std::ranges::all_of(halves.back.vertices,
                                  [&](const Vec3& at) { return has(brush, at) || has(halves.front, at); }));
        brush = halves.back;
    }
    CHECK(brush.faces.size() > 50);
    CHECK(find_flaw(brush) == BrushFlaw::none);
}

TEST_CASE("a slanted cut through a brush on the grid puts corners exactly on the grid") {
    Bench bench;
    bench.select({add_box(bench.document, Box{Vec3(0), {96, 64, 64}}.moved(Vec3(12288)))});
    bench.clip(Vec3(12288) + Vec3(16, 0, 0), {4, -3, 0}, "both");
    for (const Polygons& half : bench.brushes())
        for (const Vec3& corner : half.vertices) CHECK(corner == snapped(corner, 16));
}

TEST_CASE("a painted face shows the same picture after a cut") {
    Polygons brush = box_brush(cube, {});
    const auto paint = [](const Vec3& at) { return Color(at / 64.0, 1); };
    for (Face& face : brush.faces) {
        FaceExtras extras;
        for (const Vec3& corner : brush.corners(face)) extras.colors.push_back(paint(corner));
        face.extras = std::make_shared<FaceExtras>(extras);
    }
    const Polygons half = must(split_brush(brush, {Plane::through(Vec3(40), glm::normalize(Vec3(3, 1, 1)))})).back;
    for (const Face& face : half.faces) {
        REQUIRE(face.extras->colors.size() == face.count);
        // The cut shows the paint of the +X face, which it stands in for.
        const bool is_cut = &face == &half.faces.back();
        for (uint32_t k = 0; k < face.count; ++k) {
            const Vec3& at = half.corner(face, k);
            CHECK(glm::distance(face.extras->colors[k], paint({is_cut ? 64 : at.x, at.y, at.z})) < 1e-5);
        }
    }
}

TEST_CASE("subtracting a doorway leaves two posts and a lintel, with every projection kept") {
    Bench bench;
    const NodeRef target = add(bench.document, Brush{dressed(wall, "stone")});
    const NodeRef floor = add_box(bench.document, {{0, -16, -64}, {256, 0, 64}});
    const NodePtr untouched = bench.document.map().shared(floor);
    const NodeId id = bench.document.map().node(target).id;
    bench.select({add(bench.document, Brush{dressed(doorway, "trim")})});
    const std::string before = bench.saved();

    bench.run("csg.subtract");
    REQUIRE(bench.objects().size() == 3);
    std::vector<Polygons> pieces;
    std::vector<Box> boxes;
    for (const NodeRef ref : bench.objects()) boxes.push_back(pieces.emplace_back(bench.shape(ref)).bounds());
    for (const Box& box : {Box{Vec3(0), {96, 128, 16}}, Box{{160, 0, 0}, wall.max}, Box{{96, 96, 0}, {160, 128, 16}}})
        CHECK(std::ranges::count(boxes, box) == 1);
    CHECK(count_kept(pieces, dressed(wall, "stone")) == 13);
    CHECK(count_kept(pieces, dressed(doorway, "trim"), true) == 3);
    CHECK(bench.brushes().size() == 4);
    CHECK(bench.document.map().shared(floor) == untouched);
    CHECK(bench.document.map().node(target).id == id);
    CHECK(bench.document.take_remark() == "Cut 1 brush, leaving 3 pieces.");
    bench.document.undo();
    CHECK(bench.saved() == before);
}

TEST_CASE("subtract leaves what is hidden or locked, and keeps pieces in their groups and entities") {
    Bench bench;
    const NodeRef group = add(bench.document, Group{"house"}), door = add(bench.document, Entity{Name("func_door")});
    const NodeRef doomed = add(bench.document, Group{"doomed"});
    add_box(bench.document, wall, "a", group);
    add_box(bench.document, wall, "b", door);
    add_box(bench.document, {{100, 8, 0}, {120, 32, 8}}, "c", doomed);
    for (const bool hides : {true, false}) {
        const NodeRef ref = add_box(bench.document, wall);
        Node node = bench.document.map().node(ref);
        (hides ? node.hidden : node.locked) = true;
        bench.document.commit({"Guard", {{{ref, seal(std::move(node))}}}});
    }
    bench.select({add_box(bench.document, doorway)});
    bench.run("csg.subtract");

    const Map& map = bench.document.map();
    CHECK_FALSE(map.contains(doomed));
    CHECK(bench.brushes().size() == 3 + 3 + 2);
    REQUIRE(bench.objects().size() == 4);
    CHECK(bench.objects()[0] == group);
    for (const NodeRef piece : std::span(bench.objects()).subspan(1)) CHECK(map.parent(piece) == door);
}

TEST_CASE("a round hole takes one piece for each side, and none is a needle") {
    Bench bench;
    const Box slab{{-512, -16, -512}, {512, 0, 512}};
    add_box(bench.document, slab);
    bench.select({add(bench.document, Brush{cylinder(32, 384, -64, 64)})});
    bench.run("csg.subtract");
    CHECK(bench.objects().size() == 32);
    CHECK(bench.solid_volume() == Approx(1024 * 1024 * 16 - volume(cylinder(32, 384, -16, 0))).epsilon(1e-12));
    for (const Polygons& piece : bench.brushes()) CHECK(thickness(piece) > 3);
}

TEST_CASE("overlapping cutters, and a dome of many, leave pieces of the expected volume that do not overlap") {
    Bench bench;
    add_box(bench.document, {{-256, 0, -256}, Vec3(256)});
    const double whole = 512.0 * 512 * 256;
    Refs cutters;
    SECTION("two boxes that overlap, and a copy of one") {
        for (const Box& box : {cube, cube, cube.moved(Vec3(32))}) cutters.push_back(add_box(bench.document, box));
        bench.select(cutters);
        bench.run("csg.subtract");
        CHECK(bench.solid_volume() == whole - (2 * 64 * 64 * 64 - 32 * 32 * 32));
    }
    SECTION("a row of boxes cuts as few pieces as one long box") {
        for (int k = 0; k < 4; ++k) cutters.push_back(add_box(bench.document, cube.moved({64 * k - 128, 0, 0})));
        bench.select(cutters);
        bench.run("csg.subtract");
        CHECK(bench.solid_volume() == whole - 4 * 64 * 64 * 64);
        CHECK(bench.brushes().size() == 5);
    }
    SECTION("a dome") {
        double dome = 0;
        for (int patch = 0; patch < 12 * 4; ++patch) {
            std::vector<Vec3> corners;
            for (int k = 0; k < 8; ++k) {
                const int ring = patch / 12 + (k & 1), sector = patch % 12 + (k >> 1 & 1);
                const Mat3 turn = rotation_about({0, 1, 0}, 30 * sector) * rotation_about({0, 0, 1}, 22.5 * ring);
                corners.push_back(tidy(turn * Vec3(k & 4 ? 200 : 180, 0, 0)));
            }
            cutters.push_back(add(bench.document, Brush{must(convex_hull(corners))}));
            dome += volume(bench.shape(cutters.back()));
        }
        bench.select(cutters);
        bench.run("csg.subtract");
        CHECK(bench.solid_volume() == Approx(whole - dome).epsilon(1e-7));
        CHECK(bench.objects().size() < 1.5 * cutters.size());
    }
}

TEST_CASE("brushes with a displacement or a flaw, and meshes, are passed over with a word") {
    Bench bench;
    Polygons open = box_brush(cube, {});
    open.faces.pop_back();
    const Refs awkward = {add(bench.document, Brush{displaced(cube)}), add(bench.document, Brush{open}),
                          add(bench.document, Mesh{box_brush(cube, {})})};
    const std::string before = bench.saved();
    bench.select({awkward[0], awkward[1]});
    bench.clip(Vec3(32), {1, 0, 0}, "both");
    const std::string remark = bench.document.take_remark();
    for (const char* words : {"1 brush with a displacement", "1 brush with a flaw"}) CHECK(contains(remark, words));
    bench.select(awkward);
    CHECK(contains(bench.refused("csg.merge"), "1 mesh"));
    for (const char* id : {"csg.subtract", "csg.merge", "csg.intersect", "csg.hollow"})
        CHECK(contains(bench.refused(id), "sculpt would be lost"));

    bench.select({add_box(bench.document, cube.moved(Vec3(16)))});
    bench.run("csg.subtract");
    CHECK(contains(bench.document.take_remark(), "1 brush with a displacement"));
    CHECK(bench.saved() == before);
}

TEST_CASE("merge makes the hull, keeps projections, and says when it adds volume") {
    Bench bench;
    bench.select({add(bench.document, Brush{dressed(cube, "stone")})});
    CHECK(contains(bench.refused("csg.merge"), "two brushes"));
    bench.clip(Vec3(20), {1, 2, 3}, "both");
    bench.run("csg.merge");
    REQUIRE(bench.brushes().size() == 1);
    CHECK(bench.brushes()[0].vertices.size() == 8);
    CHECK(count_kept(bench.brushes(), dressed(cube, "stone")) == 6);
    CHECK(bench.document.take_remark().empty());

    // These overlap by more than the hull adds.
    bench.select({bench.objects()[0], add_box(bench.document, cube.moved({8, 8, 0}))});
    bench.run("csg.merge");
    CHECK(contains(bench.document.take_remark(), "added volume"));
    CHECK(bench.solid_volume() == Approx((72 * 72 - 8 * 8) * 64));
}

TEST_CASE("merging faces bridges them with a new brush") {
    Bench bench;
    const NodeRef low = add(bench.document, Brush{displaced(cube)}),
                  high = add_box(bench.document, cube.moved({0, 128, 0}));
    bench.document.select({.faces = {{low, 2}}});
    CHECK(contains(bench.refused("csg.merge"), "one plane"));
    bench.document.select({.faces = {{low, 2}, {high, GENERATE(3u, 2u)}}});
    bench.run("csg.merge");
    const Polygons& bridge = bench.shape(bench.objects().at(0));
    CHECK(bridge.bounds().min == Vec3(0, 64, 0));
    CHECK(std::ranges::none_of(bridge.faces, &Face::displacement));
    CHECK(bench.brushes().size() == 3);
}

TEST_CASE("intersect keeps the common part, or changes nothing") {
    Bench bench;
    const Box other = cube.moved(Vec3(48));
    bench.select({add(bench.document, Brush{dressed(cube, "a")}), add(bench.document, Brush{dressed(other, "b")})});
    bench.run("csg.intersect");
    REQUIRE(bench.brushes().size() == 1);
    CHECK(bench.brushes()[0].bounds() == Box{Vec3(48), Vec3(64)});
    CHECK(count_kept(bench.brushes(), dressed(cube, "a")) == 3);
    CHECK(count_kept(bench.brushes(), dressed(other, "b")) == 3);

    bench.select({bench.objects()[0], add_box(bench.document, cube.moved({64, 0, 0}))});
    const std::string before = bench.saved();
    bench.run("csg.intersect");
    CHECK(contains(bench.document.take_remark(), "no part in common"));
    CHECK(bench.saved() == before);
}

TEST_CASE("hollow makes walls one grid step thick that do not overlap") {
    Bench bench;
    SECTION("a box gets six boxes, with a whole floor and ceiling") {
        bench.select({add(bench.document, Brush{dressed(cube, "stone")})});
        bench.run("csg.hollow", {{"thickness", 32.0}});
        CHECK(contains(bench.document.take_remark(), "too small"));
        CHECK(contains(bench.refused("csg.hollow", {{"thickness", -1.0}}), "thickness"));
        bench.run("csg.hollow");
        CHECK(bench.objects().size() == 6);
        CHECK(bench.solid_volume() == 64 * 64 * 64 - 32 * 32 * 32);
        CHECK(std::ranges::count(bench.brushes(), Box{Vec3(0), {64, 16, 64}}, &Polygons::bounds) == 1);
        CHECK(count_kept(bench.brushes(), dressed(cube, "stone")) == 2 * (5 + 3 + 1));
    }
    SECTION("a cylinder gets walls that are all alike") {
        bench.select({add(bench.document, Brush{cylinder(12, 128, 0, 128)})});
        bench.run("csg.hollow");
        const std::vector<Polygons> walls = bench.brushes();
        REQUIRE(walls.size() == 14);
        const double inner = 128 - 16 / std::cos(std::acos(-1) / 12), room = volume(cylinder(12, inner, 16, 112));
        CHECK(bench.solid_volume() == Approx(volume(cylinder(12, 128, 0, 128)) - room));
        for (const Polygons& side : std::span(walls).subspan(2)) {
            CHECK(side.vertices.size() == 8);
            CHECK(volume(side) == Approx((volume(cylinder(12, 128, 16, 112)) - room) / 12));
        }
    }
}

TEST_CASE("the hull command makes a brush around points") {
    Bench bench;
    const auto points = [](const char* text) { return Args{{"points", std::string(text)}}; };
    bench.run("hull", points("0 0 0, 64 0 0,\r\n(0 64 0); {0,0,64} 1 1 1"));
    CHECK(bench.shape(bench.objects().at(0)).vertices.size() == 4);
    CHECK(bench.shape(bench.objects()[0]).faces[0].material == bench.document.options.material);
    CHECK(contains(bench.refused("hull", points("0 0 0, 64 0 0, 0 64 0, 64 64 0.001")), "one plane"));
    CHECK(contains(bench.refused("hull", points("")), "four points"));
    CHECK(contains(bench.refused("hull", points("0 0 0, 1 1")), "three numbers"));
    CHECK(contains(bench.refused("hull", points("0 0 0, 1 x 1")), "\"x\" in point 2"));
    CHECK(contains(bench.refused("hull", points("0 0 0, 64 0 0, 0 64 0, 0 0 1e7")), "from the origin"));
    CHECK(bench.solid_volume() == Approx(64 * 64 * 64 / 6.0));
}

TEST_CASE("a sweep fills a face's path with brushes whose textures run on without a seam") {
    Bench bench;
    const NodeRef source = add(bench.document, Brush{dressed(cube, "stone")});
    bench.document.select({.faces = {{source, 0}}});
    const std::string before = bench.saved(), path = GENERATE("arc", "straight", "smooth");
    const double rise = GENERATE(0, 48);
    CAPTURE(path, rise);
    bench.run("sweep", {{"by", Vec3(128, rise, -128)}, {"degrees", 90.0}, {"segments", 6.0}, {"path", path}});

    const std::vector<Polygons> brushes = bench.brushes();
    REQUIRE(brushes.size() == 7);
    const double filled = bench.solid_volume() - volume(brushes[0]);
    if (path == "arc" && rise == 0) CHECK(filled == Approx(6 * 64 * 64 * 128 * std::sin(std::acos(-1) / 12)));
    CHECK(bench.document.selection_bounds() == Box{{160, rise, -96}, {224, 64 + rise, -96}});
    for (size_t k = 1; k < brushes.size(); ++k) {
        int seams = 0;
        for (const Face& face : brushes[k].faces) {
            const std::string_view side = property(face.extras->props, "side");
            for (const Face& earlier : brushes[k - 1].faces) {
                const TexturedFace a{brushes[k - 1], earlier}, b{brushes[k], face};
                if (side == "0" || side != property(earlier.extras->props, "side") || !shared_edge(a, b)) continue;
                CHECK(seamless(a, b));
                ++seams;
            }
        }
        CHECK(seams == 4);
    }
    bench.document.undo();
    CHECK(bench.saved() == before);
}

TEST_CASE("a sweep can hinge on an edge and go all the way round, and refuses what makes no brushes") {
    Bench bench;
    const NodeRef source = add(bench.document, Brush{displaced(cube)});
    bench.document.select({.faces = {{source, 2}}});
    CHECK(contains(bench.refused("sweep"), "flat"));
    CHECK(contains(bench.refused("sweep", {{"by", Vec3(0, -16, 0)}}), "runs back"));
    CHECK(contains(bench.refused("sweep", {{"by", Vec3(0, 8, 0)}, {"axis", Vec3(1, 0, 0)}, {"degrees", 90.0}}),
                   "runs back"));
    CHECK(contains(bench.refused("sweep", {{"by", Vec3(0, 1e7, 0)}}), "from the origin"));
    CHECK(contains(bench.refused("sweep", {{"segments", 1e9}}), "1 to 256"));
    CHECK(contains(bench.refused("sweep", {{"axis", Vec3(0)}}), "axis"));

    bench.run("sweep", {{"axis", Vec3(0, 0, 1)}, {"degrees", 360.0}, {"pivot", Vec3(0, 64, 0)}, {"segments", 8.0}});
    const std::vector<Polygons> brushes = bench.brushes();
    REQUIRE(brushes.size() == 9);
    for (const Polygons& wedge : std::span(brushes).subspan(1)) {
        CHECK(wedge.vertices.size() == 6);
        CHECK(std::ranges::none_of(wedge.faces, &Face::displacement));
    }
    CHECK(bench.document.selection_bounds() == Box{{0, 64, 0}, Vec3(64)});
}

}  // namespace trowel::test
