#include <catch2/generators/catch_generators.hpp>

#include <set>

#include "engine/commands/meshes.h"
#include "engine/geometry/brush.h"
#include "engine/surfaces/mesher.h"
#include "tests/engine/modelling/solids.h"

namespace trowel::test {
namespace {

using namespace std::string_literals;
constexpr double cube = 64 * 64 * 64;

struct Modeller {
    void run(std::string_view id, Args args = {}) {
        CAPTURE(id);
        const std::string before = saved_text(document.map());
        const Selection selected = document.selection();
        must(commands.run(id, document, std::move(args)));
        document.undo();
        REQUIRE(saved_text(document.map()) == before);
        REQUIRE(document.selection() == selected);
        document.redo();
    }
    std::string refused(std::string_view id, Args args = {}) {
        return refusal(commands.run(id, document, std::move(args)));
    }
    void pick(const std::string& kind, const Vec3& min, const Vec3& max, bool adds = false) {
        must(commands.run("mesh.select", document, {{"min", min}, {"max", max}, {"of", kind}, {"add", adds}}));
    }
    void select(std::vector<NodeRef> refs) { document.select(Selection().of_objects(std::move(refs))); }
    void whole() { select(document.selection().objects); }
    const Node& node(size_t k = 0) const { return document.map().node(document.selection().objects.at(k)); }
    const Polygons& shape(size_t k = 0) const { return *node(k).polygons(); }
    double volume() const { return solid(shape()).volume; }

    Document document;
    CommandTable commands = headless_commands();
};

/// Each corner of each triangle that the node draws.
std::multiset<std::array<int64_t, 12>> picture_of(const Node& node, const MapHeader& header, bool by_triangle) {
    Surfaces drawn;
    mesh_node(node, header, drawn);
    std::multiset<std::array<int64_t, 12>> picture;
    for (const uint32_t index : drawn.indices) {
        const auto& [at, uv, normal, color] = drawn.vertices[index];
        std::array<int64_t, 12> corner{};
        std::ranges::transform(std::array<double, 12>{at.x, at.y, at.z, uv.x, uv.y, normal.x, normal.y, normal.z,
                                                      color.r, color.g, color.b, color.a},
                               corner.begin(), [](double value) { return std::llround(value * 997); });
        if (by_triangle || !picture.contains(corner)) picture.insert(corner);
    }
    return picture;
}

}  // namespace

TEST_CASE("every mesh primitive fills its bounds as one solid") {
    for (const char* name : {"box", "wedge", "cylinder", "tube", "cone", "sphere", "torus", "arch"}) {
        Modeller user;
        const Box box{{-64, 0, 16}, {64, 96, 128}};
        user.run("mesh."s + name, {{"min", box.min}, {"max", box.max}});
        CAPTURE(name);
        solid(user.shape());
        CHECK(user.shape().bounds() == box);
        CHECK(with_shared_vertices(user.shape()).vertices.size() == user.shape().vertices.size());
    }
    Modeller user;
    user.run("mesh.plane", {{"columns", 2.0}, {"rows", 8.0}});
    CHECK(user.shape().area_normal(user.shape().faces[0]) == Vec3(0, 2 * 32 * 8, 0));
    CHECK(contains(user.refused("mesh.plane", {{"rows", 1e9}}), "1 to 512"));
}

TEST_CASE("a brush becomes a mesh that draws the same, displaced or painted, and comes back when convex") {
    Modeller user;
    Polygons brush = box_brush({Vec3(0), Vec3(64)}, Name("wall"));
    const int kind = GENERATE(0, 1, 2);
    brush.faces[2].uv = {{0.8, 0.6, 0}, {0, 0.6, 0.8}, {3, 5}, {0.5, -2}};
    FaceExtras extras{.props = {{"blend_material", "moss"}}};
    if (kind == 1) extras.colors = {Color(1), Color(0.5), Color(0.25), Color(0)};
    if (kind == 2) extras.displacement = {1, {0, 1, 2, 3, 40, 5, 6, -7, 8}, {0, 1, 0, 0.5, 0, 0, 0, 0, 0}};
    brush.faces[2].extras = std::make_shared<FaceExtras>(extras);
    user.select({add(user.document, Brush{brush})});
    const Node before = user.node();
    user.run("mesh.from_brushes");
    REQUIRE(user.node().as<Mesh>());
    CHECK(user.node().id == before.id);
    const MapHeader& header = user.document.map().header();
    CHECK(picture_of(user.node(), header, kind == 2) == picture_of(before, header, kind == 2));
    if (kind == 2) {
        CHECK(contains(user.refused("mesh.to_brushes"), "open"));
        return;
    }
    user.run("mesh.to_brushes");
    REQUIRE(user.node().as<Brush>());
    CHECK(picture_of(user.node(), header, true) == picture_of(before, header, true));
}

TEST_CASE("a doorway is modelled with inset, bridge and bevel, and clip cuts it in two") {
    Modeller user;
    user.run("mesh.box");
    user.pick("faces", {0, 0, 0}, {64, 64, 0});
    user.pick("faces", {0, 0, 64}, {64, 64, 64}, true);
    user.run("mesh.inset", {{"width", 16.0}});
    user.run("mesh.connect");
    CHECK(about(user.volume(), cube * 0.75));
    user.pick("edges", {16, 48, 0}, {16, 48, 64});
    user.run("mesh.bevel", {{"width", 8.0}});
    CHECK(about(user.volume(), cube * 0.75 + 32 * 64));
    user.whole();
    CHECK(contains(user.refused("mesh.to_brushes"), "not convex"));
    user.run("clip", {{"point", Vec3(16)}, {"normal", Vec3(0, 0, 1)}, {"keep", "both"s}});
    REQUIRE(user.document.selection().objects.size() == 2);
    REQUIRE(user.node(1).as<Mesh>());
    CHECK(about(user.volume(), 3 * solid(user.shape(1)).volume));
}

TEST_CASE("extrusions go on from each other, along normals and out of open edges") {
    Modeller user;
    user.run("mesh.box");
    user.document.select(Selection().of_faces({{user.document.selection().objects[0], 2}}));
    user.run("mesh.extrude", {{"distance", 32.0}});
    user.run("repeat");
    const FaceRef top = user.document.selection().faces.at(0);
    user.select({top.node});
    CHECK(user.shape().center(user.shape().faces[top.face]) == Vec3(32, 128, 32));
    user.pick("faces", {0, 128, 0}, {64, 128, 64});
    CHECK(contains(user.refused("mesh.extrude", {{"distance", -200.0}}), "inside out"));
    CHECK(contains(user.refused("mesh.inset", {{"width", 32.0}}), "too wide"));
    user.run("mesh.delete");
    user.pick("edges", {0, 128, 0}, {64, 128, 0});
    user.run("mesh.select_loop");
    user.run("mesh.extrude", {{"distance", 64.0}});
    user.run("mesh.connect");
    CHECK(about(user.volume(), 3 * cube));
    user.whole();
    user.run("mesh.to_brushes");
    CHECK(user.shape().faces.size() == 6);
}

TEST_CASE("dissolve takes back a loop cut, a knife cut and a connection") {
    Modeller user;
    user.run("mesh.box");
    const int how = GENERATE(0, 1, 2);
    if (how == 0) {
        user.pick("edges", {0, 0, 0}, {0, 64, 0});
        user.run("mesh.loop_cut", {{"share", 0.25}});
        CHECK(user.document.selection_bounds() == Box{{0, 16, 0}, {64, 16, 64}});
    } else if (how == 1) {
        user.run("mesh.knife", {{"from", Vec3(16, 64, 0)}, {"through", "16 64 64"s}, {"to", Vec3(48, 0, 64)}});
    } else {
        user.pick("vertices", {0, 64, 0}, {0, 64, 0});
        user.pick("vertices", {64, 64, 64}, {64, 64, 64}, true);
        user.run("mesh.connect");
    }
    CHECK(user.shape().faces.size() == std::array<size_t, 3>{10, 8, 7}[how]);
    user.run("mesh.dissolve");
    CHECK(user.shape().faces.size() == 6);
    CHECK(user.shape().vertices.size() == 8);
    CHECK(about(user.volume(), cube));
}

TEST_CASE("the knife cuts a window inside a face, and the ends of a pipe fill as rings") {
    Modeller user;
    user.run("mesh.box");
    user.run("mesh.knife",
             {{"from", Vec3(16, 64, 16)}, {"through", "48 64 16, 48 64 48, 16 64 48"s}, {"to", Vec3(16, 64, 16)}});
    user.pick("faces", {16, 64, 16}, {48, 64, 48});
    user.run("mesh.extrude", {{"distance", -16.0}});
    CHECK(about(user.volume(), cube - 32 * 32 * 16));
    CHECK(contains(user.refused("mesh.knife", {{"to", Vec3(500)}}), "on the mesh"));

    user.run("mesh.tube");
    const double pipe = user.volume();
    user.pick("faces", {0, 64, 0}, {64, 64, 64});
    user.run("mesh.delete");
    user.run("mesh.fill");
    CHECK(about(user.volume(), pipe));
}

TEST_CASE("a command on a face within a closed group leaves that group selected, not the mesh in it") {
    Modeller user;
    user.run("mesh.plane");
    const NodeRef mesh = user.document.selection().objects.at(0);
    user.run("group");
    const std::vector<NodeRef> group = user.document.selection().objects;
    user.document.select({.faces = {{mesh, 0}}});
    user.run(GENERATE("mesh.thicken", "mesh.select_connected"));
    CHECK(user.document.selection().objects == group);
}

TEST_CASE("meshes are thickened, mirrored, flipped, welded, joined and separated") {
    Modeller user;
    user.run("mesh.plane");
    CHECK(contains(user.refused("mesh.fill"), "hole"));
    user.run("mesh.thicken", {{"thickness", GENERATE(-64.0, 64.0)}});
    CHECK(about(user.volume(), cube));
    user.run("mesh.mirror");
    CHECK(about(user.volume(), 2 * cube));
    CHECK(user.shape().bounds().max.x == 128);
    user.run("mesh.flip");
    CHECK(about(measures_of(user.shape()).volume, -2 * cube));

    user.run("mesh.box");
    user.pick("vertices", {0, 64, 0}, {64, 64, 64});
    user.run("mesh.weld");
    CHECK(about(user.volume(), cube / 3));

    user.select({add_box(user.document, {Vec3(0), Vec3(64)}), add_box(user.document, {{64, 0, 0}, {128, 64, 64}}),
                 add_box(user.document, {Vec3(256), Vec3(320)})});
    user.run("mesh.join");
    CHECK(user.shape().faces.size() == 16);
    user.run("mesh.separate");
    CHECK(about(user.volume(), 2 * cube));
    CHECK(about(solid(user.shape(1)).volume, cube));
}

TEST_CASE("hard edges survive modelling, and softening changes the shading of no other edge") {
    Modeller user;
    const auto normals_at = [&](const Vec3& place) {
        Surfaces drawn;
        mesh_node(user.node(), {}, drawn);
        std::set<std::array<float, 3>> normals;
        for (const SurfaceVertex& vertex : drawn.vertices)
            if (vertex.position == place) normals.insert({vertex.normal.x, vertex.normal.y, vertex.normal.z});
        return normals.size();
    };
    user.run("mesh.box");
    user.pick("edges", {0, 0, 0}, {0, 64, 0});
    user.run("mesh.soften");
    CHECK(normals_at({0, 0, 0}) == 2);
    CHECK(normals_at({64, 0, 0}) == 3);
    user.run("mesh.loop_cut");
    CHECK(normals_at({0, 32, 0}) == 1);
    CHECK(normals_at({64, 32, 0}) == 2);
    user.pick("edges", {0, 0, 0}, {0, 64, 0});
    user.run("mesh.harden");
    CHECK(normals_at({0, 32, 0}) == 2);
    solid(user.shape());
    CHECK(contains(user.refused("mesh.smooth_angle", {{"degrees", 181.0}}), "0 to 180"));
}

TEST_CASE("a scatter set goes on targeting a surface that is joined, converted, cut or ungrouped") {
    Modeller user;
    const NodeRef left = add_box(user.document, {{0, 0, 0}, {64, 16, 64}}),
                  right = add_box(user.document, {{64, 0, 0}, {128, 16, 64}});
    const auto target_selection = [&] {
        user.run("scatter.create");
        return user.document.selection().objects.at(0);
    };
    user.select({right});
    NodeRef set = target_selection();
    user.select({left, right});
    SECTION("joined and separated") {
        user.run("mesh.join");
        user.pick("faces", {0, 16, 0}, {128, 16, 64});
        user.run("mesh.separate");
        user.select({left, user.document.selection().objects.at(0)});
    }
    SECTION("merged and clipped") {
        user.run("csg.merge");
        user.run("clip", {{"point", Vec3(32)}, {"normal", Vec3(1, 0, 0)}, {"keep", "both"s}});
        CHECK(user.document.selection().objects.size() == 2);
    }
    SECTION("displaced and made a mesh") {
        user.run("displacement.create");
        user.run(GENERATE("mesh.from_brushes", "mesh.join", "displacement.subdivide"));
    }
    SECTION("split into displaced quads") {
        user.select({right});
        user.run("clip", {{"point", Vec3(120, 0, 56)}, {"normal", Vec3(-1, 0, -1)}});
        user.run("displacement.split");
        CHECK(user.document.selection().objects.size() == 5);
    }
    SECTION("ungrouped") {
        user.run("group");
        const std::vector<NodeRef> group = user.document.selection().objects;
        set = target_selection();
        user.select(group);
        user.run("ungroup");
    }
    std::vector<NodeId> wanted;
    for (const NodeRef ref : user.document.selection().objects) wanted.push_back(user.document.map().node(ref).id);
    CHECK(user.document.map().node(set).as<Scatter>()->targets == wanted);
}

TEST_CASE("joined displacements share the vertices of their seam") {
    Modeller user;
    user.select(
        {add_box(user.document, {{0, 0, 0}, {64, 16, 64}}), add_box(user.document, {{64, 0, 0}, {128, 16, 64}})});
    user.run("displacement.create", {{"power", 1.0}});
    user.run("mesh.join");
    CHECK(user.shape().vertices.size() == 15);
}

TEST_CASE("joining does not delete a brush entity") {
    Modeller user;
    user.run("brush.box");
    user.run("entity.tie", {{"classname", "func_door"s}});
    const NodeRef door = user.document.selection().objects.at(0);
    user.run("mesh.box", {{"min", Vec3(100)}, {"max", Vec3(164)}});
    user.select({door, user.document.selection().objects.at(0)});
    CHECK(contains(user.refused("mesh.join"), "one entity"));
}

}  // namespace trowel::test
