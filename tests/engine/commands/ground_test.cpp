// Displacements, terrain, and the sculpt brush on them and on meshes.

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "engine/commands/displacements.h"
#include "engine/commands/meshes.h"
#include "engine/commands/painting.h"
#include "engine/commands/sculpting.h"
#include "engine/commands/terrains.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/displacement.h"
#include "engine/geometry/transforms.h"
#include "engine/map/edit_builder.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using namespace std::string_literals;
using Refs = std::vector<NodeRef>;

constexpr uint32_t top = 2;

Surfaces meshed(const Node& node) {
    Surfaces out;
    mesh_node(node, {}, out);
    return out;
}

struct Land {
    Status attempt(std::string_view id, Args args = {}) { return commands.run(id, document, std::move(args)); }
    void run(std::string_view id, Args args = {}) { must(attempt(id, std::move(args))); }
    void select(Refs refs) { document.select(document.selection().of_objects(std::move(refs))); }

    /// With a grid that starts at the corner `turns` on from the usual one.
    static Polygons slab(const Box& box, int power, int turns = 0, uint32_t face = top) {
        Polygons brush = box_brush(box, Name("rock"));
        const auto ring = brush.indices.begin() + brush.faces[face].first;
        std::rotate(ring, ring + turns, ring + 4);
        const size_t side = (size_t{1} << power) + 1;
        brush.faces[face] = with_displacement(brush.faces[face], Displacement{power, std::vector<float>(side * side)});
        return brush;
    }
    NodeRef patch(double x, double z, int power, double size = 128, int turns = 0) {
        return add(document, Brush{slab({{x, -16, z}, {x + size, 0, z + size}}, power, turns)});
    }
    /// Gives each point a height and a weight of its own, whatever its neighbours have.
    void crumple(NodeRef ref, Rng& rng, uint32_t face = top) {
        Node node = map.node(ref);
        Displacement own = grid(ref, face);
        own.alphas = own.heights;
        for (float& height : own.heights) height = static_cast<float>(rng.uniform(-20, 20));
        for (float& alpha : own.alphas) alpha = static_cast<float>(rng.uniform(0, 1));
        node.polygons()->faces[face] = with_displacement(node.polygons()->faces[face], own);
        EditBuilder builder(map);
        builder.replace(ref, std::move(node));
        document.commit({"Crumple", builder.finish()});
    }
    void raise(const Vec3& at, double distance, double radius = 96, Args more = {}) {
        more.insert({{"at", at}, {"distance", distance}, {"radius", radius}});
        run("sculpt.dab", std::move(more));
    }
    NodeRef terrain(Args args = {}) {
        args.insert({{"cells_x", 32.0}, {"cells_z", 32.0}});
        run("terrain.create", std::move(args));
        return document.selection().objects.at(0);
    }

    const Displacement& grid(NodeRef ref, uint32_t face = top) const {
        return *map.node(ref).polygons()->faces[face].displacement();
    }
    const Terrain& field(NodeRef ref) const { return *map.node(ref).as<Terrain>(); }
    std::vector<SurfaceVertex> drawn(NodeRef ref) const { return meshed(map.node(ref)).vertices; }
    std::optional<Hit> below(double x, double z) {
        return document.picker().nearest({{x, 9000, z}, {0, -1, 0}}, [](NodeRef) { return true; });
    }
    double height(double x, double z) { return snapped(below(x, z).value().point.y, 1.0 / 1024); }
    glm::vec4 weights(NodeRef ref, int i, int j) const { return layer_weights(field(ref), field(ref).index(i, j)); }

    CommandTable commands = headless_commands();
    Document document;
    const Map& map = document.map();
};

using Edge = std::array<uint32_t, 2>;

/// The open edges of what a node draws, by the mesher's vertices.
std::vector<Edge> outline_of(const Node& node) {
    const Surfaces drawn = meshed(node);
    std::map<std::array<double, 6>, std::vector<Edge>> uses;
    for (size_t k = 0; k < drawn.indices.size(); ++k) {
        const Edge edge = {drawn.indices[k], drawn.indices[k % 3 == 2 ? k - 2 : k + 1]};
        const Vec3 &a = drawn.vertices[edge[0]].position, &b = drawn.vertices[edge[1]].position;
        uses[std::min(std::array{a.x, a.y, a.z, b.x, b.y, b.z}, std::array{b.x, b.y, b.z, a.x, a.y, a.z})].push_back(
            edge);
    }
    std::vector<Edge> edges;
    for (const auto& [ends, found] : uses)
        if (found.size() == 1) edges.push_back(found[0]);
    return edges;
}

/// Remembers which border edges of these nodes lie along another's border, without the sculptor's help.
class Contacts {
public:
    Contacts(const Map& map, const Refs& refs) : map_(map) {
        for (const NodeRef ref : refs) outlines_[ref] = outline_of(map.node(ref));
        mesh_all();
        for (const NodeRef a : refs) {
            for (const NodeRef b : refs) {
                if (a == b || !map.node(a).bounds.grown(1).touches(map.node(b).bounds)) continue;
                for (const Edge& edge : outlines_[a])
                    if (holds({a, edge, b})) contacts_.push_back({a, edge, b});
            }
        }
        REQUIRE(contacts_.size() > refs.size());
    }

    /// How many of those have come away by now.
    size_t parted() {
        mesh_all();
        return std::ranges::count_if(contacts_, [&](const Contact& contact) { return !holds(contact); });
    }

private:
    struct Contact {
        NodeRef own;
        Edge edge;
        NodeRef other;
    };

    void mesh_all() {
        for (const auto& [ref, edges] : outlines_) {
            std::vector<SurfaceVertex>& vertices = (meshes_[ref] = meshed(map_.node(ref))).vertices;
            // The mesher leaves out a face that has been pressed flat, which would give the rest other numbers.
            if (const auto* mesh = map_.node(ref).as<Mesh>()) {
                vertices.clear();
                for (const uint32_t index : mesh->shape.indices) vertices.push_back({mesh->shape.vertices[index]});
            }
        }
    }
    bool holds(const Contact& contact) {
        const std::vector<SurfaceVertex>&own = meshes_[contact.own].vertices, &other = meshes_[contact.other].vertices;
        const Vec3 inner = glm::mix(own[contact.edge[0]].position, own[contact.edge[1]].position, 0.37);
        return std::ranges::any_of(outlines_[contact.other], [&](const Edge& edge) {
            return place_along(inner, other[edge[0]].position, other[edge[1]].position).has_value();
        });
    }

    const Map& map_;
    std::map<NodeRef, std::vector<Edge>> outlines_;
    std::map<NodeRef, Surfaces> meshes_;
    std::vector<Contact> contacts_;
};

void check_strokes_keep_seams(uint64_t seed) {
    CAPTURE(seed);
    Rng rng(seed);
    Land land;
    // Tilted, in one case of three, so that nothing is exact.
    const bool tilted = seed % 3 == 0;
    const Transform frame{tilted ? rotation_from_angles({17, 31, 8}) : Mat3(1)};
    Refs refs;
    const auto put = [&](const Box& box, uint32_t face = top, bool as_mesh = false) {
        Polygons brush = Land::slab(box, rng.between(1, 3), rng.between(0, 3), face);
        transform_polygons(brush, frame, Alignment::locked);
        refs.push_back(as_mesh ? add(land.document, mesh_of_brush(brush, {})) : add(land.document, Brush{brush}));
    };
    for (int cell = 0; cell < 6; ++cell) {
        const Vec3 corner(cell % 3 * 128, -16, cell < 3 ? 0 : 128);
        const int kind = rng.between(0, 5);
        if (kind > 1) put({corner, corner + Vec3(128, 16, 128)}, top, kind == 2);
        for (int part = 0; kind <= 1 && part < 4; ++part)
            put(Box{corner, corner + Vec3(64, 16, 64)}.moved({part % 2 * 64, 0, part < 2 ? 0 : 64}));
    }
    put({{0, 0, -16}, {128, 128, 0}}, 4);  // A wall.
    put({{40, -16, 256}, {168, 0, 384}});  // Its points lie between those of its neighbours.
    if (!tilted) refs.push_back(land.terrain({{"at", Vec3(448, 0, 128)}, {"cells_x", 4.0}, {"cells_z", 8.0}}));
    Refs chosen;
    for (const NodeRef ref : refs)
        if (seed % 2 == 0 && rng.between(0, 2) == 0) chosen.push_back(ref);
    land.select(chosen);

    Contacts contacts(land.map, refs);
    const std::string before = saved_text(land.map);
    for (int stroke = 0; stroke < 7; ++stroke) {
        const auto start = land.document.scratch_copy();
        const RoundBrush brush{.radius = rng.uniform(40, 260), .falloff = static_cast<Falloff>(rng.between(0, 2))};
        Sculptor sculptor(*start, brush,
                          {.mode = static_cast<SculptMode>(stroke == 0 ? 0 : rng.between(0, 5)),
                           .direction = static_cast<SculptDirection>(rng.between(0, 3)),
                           .inverted = rng.between(0, 1) == 0,
                           .pins_borders = rng.between(0, 4) == 0,
                           .height = rng.uniform(-50, 50)});
        const auto anywhere = [&] { return frame({rng.uniform(0, 420), 0, rng.uniform(0, 280)}); };
        const Vec3 normal = frame.linear * glm::normalize(Vec3(0, 1, rng.uniform(0, 1)));
        if (rng.between(0, 3) == 0 && sculptor.grab(anywhere(), normal, rng.between(0, 1) == 0))
            sculptor.pull({rng.uniform(-9, 9), rng.uniform(-40, 40), rng.uniform(-9, 9)});
        for (int dab = 0; dab < 4; ++dab) sculptor.dab(anywhere(), normal, rng.uniform(0.1, 1));
        land.document.commit({"Sculpt", sculptor.take_edit()});
    }
    CHECK(contacts.parted() == 0);
    CHECK(open_seams(land.map).empty());
    CHECK(saved_text(land.map) != before);
}

/// A 16-bit grey PNG of 3 x 2 pixels: 0, 1, 65535 over 257, 32768, 40000.
const std::string height_png =
    "\x89\x50\x4e\x47\x0d\x0a\x1a\x0a\x00\x00\x00\x0d\x49\x48\x44\x52\x00\x00\x00\x03\x00\x00\x00\x02\x10\x00\x00\x00"
    "\x00\xe8\x8f\xe5\x85\x00\x00\x00\x16\x49\x44\x41\x54\x78\x9c\x63\x60\x60\x60\x60\xfc\xff\x9f\x81\x91\xb1\x81\x61"
    "\x8e\x03\x00\x14\x8a\x03\x5e\x44\x79\xbe\x70\x00\x00\x00\x00\x49\x45\x4e\x44\xae\x42\x60\x82"s;

}  // namespace

TEST_CASE("sewn borders stay closed through any stroke", "[ground]") {
    for (uint64_t seed = 1; seed <= 12; ++seed) check_strokes_keep_seams(seed);
    // These press a mesh's border into itself.
    for (const uint64_t seed : {1481, 1651}) check_strokes_keep_seams(seed);
}

TEST_CASE("sewn borders stay closed through 2,800 strokes", "[.soak]") {
    for (uint64_t seed = 1001; seed <= 1400; ++seed) check_strokes_keep_seams(seed);
}

TEST_CASE_METHOD(Land, "a stroke moves a seam with its unselected neighbour, unless that is locked or pinned",
                 "[ground]") {
    const NodeRef fine = patch(0, 0, 3), coarse = patch(128, 0, 1);
    select({fine});
    const Args constant = {{"falloff", "constant"s}};
    SECTION("free") {
        raise({128, 0, 64}, 32, 40, constant);
        CHECK(height(128, 64) == 32);
        CHECK(height(128, 32) == 16);
        CHECK(height(192, 64) == 0);
    }
    SECTION("pinned") {
        raise({128, 0, 64}, 32, 400, {{"falloff", "constant"s}, {"pin_borders", true}});
        CHECK(height(128, 64) == 0);
        CHECK(height(64, 0) == 0);
        CHECK(height(112, 64) == 32);
        select({fine, coarse});
        raise({128, 0, 64}, 32, 400, {{"falloff", "constant"s}, {"pin_borders", true}});
        CHECK(height(128, 64) == 32);
        CHECK(height(128, 0) == 0);
    }
    SECTION("locked") {
        Node node = map.node(coarse);
        node.locked = true;
        document.commit({"Lock", {{{.ref = coarse, .node = seal(node)}}}});
        raise({128, 0, 64}, 32, 40, constant);
        CHECK(height(128, 64) == 0);
        CHECK(height(112, 64) == 32);
    }
    CHECK(open_seams(map).empty());
}

TEST_CASE_METHOD(Land, "a stroke opens no seam with a prefab", "[ground]") {
    const Scratch folder;
    Land part;
    part.patch(0, 0, GENERATE(1, 2, 3));
    folder.write("tile.gtm", saved_text(part.map));
    document.mark_saved(folder / "level.gtm", Encoding::binary, 0);
    const NodeRef instance = add(document, Instance{.path = "tile.gtm", .origin = {128, 0, 0}});
    const NodeRef own = patch(0, 0, 2);
    if (GENERATE(false, true)) select({own, instance});
    raise({128, 0, 64}, 32, 400, {{"falloff", "constant"s}});
    CHECK(std::vector{height(96, 64), height(127.9999, 64), height(127.9999, 32), height(160, 64)} ==
          std::vector<double>{32, 0, 0, 0});
}

TEST_CASE_METHOD(Land, "a stroke keeps to one linked copy, and opens no seam round any", "[ground]") {
    select({patch(0, 0, 2)});
    run("link.duplicate");
    run("move", {{"by", Vec3(128, 0, 0) - document.selection_bounds().min * Vec3(1, 0, 1)}});
    patch(0, 128, 2);
    select({});
    raise({160, 0, 64}, 32, 100, {{"falloff", "constant"s}});
    CHECK(open_seams(map).empty());
    CHECK(document.take_remark().empty());
    for (const double x : {0, 128})
        CHECK(std::vector{height(x + 32, 64), height(x + 96, 96), height(x + 32, 0), height(x + 32, 128)} ==
              std::vector<double>{32, 32, 32, 0});
}

TEST_CASE_METHOD(Land, "flattening a mesh leaves every face some area and every edge some length", "[ground]") {
    // Two walls and a roof, which is flattened to the foot of the walls.
    Polygons tent{.vertices = {{-32, 0, -32}, {-32, 0, 32}, {32, 0, 32}, {32, 0, -32}, {0, 16, 32}, {0, 16, -32}}};
    if (GENERATE(false, true)) tent.vertices[4].x = tent.vertices[5].x = -32;
    tent.add_face({}, std::array{0u, 1u, 4u, 5u});
    tent.add_face({}, std::array{5u, 4u, 2u, 3u});
    tent.add_face({}, std::array{1u, 2u, 4u});
    tent.add_face({}, std::array{3u, 0u, 5u});
    const NodeRef ref = add(document, Mesh{tent});
    for (int dab = 0; dab < 3; ++dab)
        run("sculpt.dab", {{"mode", "flatten"s}, {"direction", "vertical"s}, {"falloff", "constant"s}});
    const Polygons& pressed = *map.node(ref).polygons();
    for (const Face& face : pressed.faces) CHECK(has_area(pressed.area_normal(face)));
    CHECK((pressed.vertices[4].y == 0.125 && pressed.vertices[5].y == 0.125));
}

TEST_CASE_METHOD(Land, "a brush larger than the world is refused", "[ground]") {
    CHECK(contains(refusal(attempt("sculpt.dab", {{"mode", "grab"s}, {"radius", 1e308}})), "at most"));
    CHECK(contains(refusal(attempt("paint.dab", {{"radius", 1e308}})), "at most"));
}

TEST_CASE_METHOD(Land, "a mesh's vertex may go where its neighbour has just been", "[ground]") {
    const NodeRef ref = add(document, mesh_of_brush(slab({{-32, -16, -32}, {32, 0, 32}}, 2), {}));
    std::vector<Vec3> expected = map.node(ref).polygons()->vertices;
    const auto start = document.scratch_copy();
    const RoundBrush brush{.radius = 200, .falloff = Falloff::constant};
    Sculptor sculptor(*start, brush, {});
    REQUIRE(sculptor.grab(Vec3(0), {0, 1, 0}, false));
    const Vec3 by(GENERATE(-16, 16), 0, 0);
    sculptor.pull(by);
    for (Vec3& vertex : expected) vertex += by;
    CHECK(sculptor.take_edit().changes.at(0).node->polygons()->vertices == expected);
}

TEST_CASE_METHOD(Land, "a locked terrain in a selected group keeps its layers and paint", "[ground]") {
    const NodeRef locked = terrain(), open = terrain();
    select({locked, open});
    run("group");
    Node node = map.node(locked);
    node.locked = true;
    document.commit({"Lock", {{{.ref = locked, .node = seal(node)}}}});
    run("paint.fill", {{"material", "moss"s}});
    run("terrain.set_layer", {{"layer", 3.0}, {"material", "snow"s}});
    CHECK(field(open).layers.size() == 3);
    CHECK((field(locked).layers.size() == 1 && field(locked).splat.empty()));
}

TEST_CASE_METHOD(Land, "a terrain's only layer leaves no weight for the next to show", "[ground]") {
    const NodeRef ref = terrain();
    run("paint.fill", {{"layer", 1.0}, {"weight", 0.5}});
    CHECK(weights(ref, 3, 3) == glm::vec4(1, 0, 0, 0));
}

TEST_CASE_METHOD(Land, "each mode does the same to displacements, meshes and terrain", "[ground]") {
    const int kind = GENERATE(0, 1, 2);
    CAPTURE(kind);
    const Polygons brush = slab({{-128, -16, -128}, {128, 0, 128}}, 4);
    const NodeRef ref = kind == 0   ? add(document, Brush{brush})
                        : kind == 1 ? add(document, mesh_of_brush(brush, {}))
                                    : terrain({{"cell_size", 16.0}});
    const auto dab = [&](const char* mode, Args args) {
        args.insert({{"mode", std::string(mode)}, {"direction", "vertical"s}, {"falloff", "constant"s}});
        run("sculpt.dab", std::move(args));
    };
    raise(Vec3(0), 40, 64, {{"falloff", "linear"s}});
    CHECK(std::vector{height(0, 0), height(16, 0), height(0, -48), height(64, 0)} ==
          std::vector<double>{40, 30, 10, 0});
    CHECK(map.node(ref).bounds.max.y == 40);

    dab("smooth", {{"radius", 100.0}, {"amount", 0.25}});
    CHECK((height(0, 0) < 35 && height(0, 0) > 10 && height(64, 0) > 0));
    dab("set_height", {{"radius", 100.0}, {"height", -8.0}});
    CHECK(std::vector{height(0, 0), height(80, 0), height(128, 0)} == std::vector<double>{-8, -8, 0});
    CHECK(map.node(ref).bounds.max.y < 1);
    dab("flatten", {{"radius", 100.0}, {"normal", Vec3(-1, 4, 0)}});
    CHECK(std::vector{height(-32, 16), height(64, 0)} == std::vector<double>{-8, 16});
    dab("smooth", {{"radius", 40.0}, {"amount", 0.1}});
    CHECK(height(16, 0) == 4);

    dab("raise", {{"radius", 400.0}, {"mask", "above"s}, {"limit", 10.0}, {"invert", true}});
    CHECK(std::vector{height(64, 0), height(32, 0)} == std::vector<double>{0, 8});
    dab("grab", {{"radius", 4.0}, {"at", Vec3(-111, 0, 113)}});
    CHECK(height(-112, 112) == 16);
    dab("set_height", {{"radius", 400.0}});
    dab("noise", {{"radius", 400.0}});
    const Box rough = map.node(ref).bounds;
    CHECK((rough.max.y > 4 && rough.max.y < 20 && rough.min.y < -4));
}

TEST_CASE_METHOD(Land, "a mesh's vertices go the way that is asked for", "[ground]") {
    Polygons ramp = slab({{-64, -16, -64}, {64, 0, 64}}, 2);
    const Mat3 tilt = rotation_about({0, 0, 1}, 30);
    transform_polygons(ramp, {tilt}, Alignment::locked);
    const NodeRef ref = add(document, mesh_of_brush(ramp, {}));
    const Vec3 viewer = glm::normalize(Vec3(0, 2, 1));
    const auto [direction, way] = GENERATE_COPY(std::pair("base", tilt[1]), std::pair("normal", tilt[1]),
                                                std::pair("vertical", Vec3(0, 1, 0)), std::pair("view", viewer));
    raise(Vec3(0), 10, 20, {{"direction", std::string(direction)}, {"normal", viewer}});
    const Vec3 expected = way * 10.0;
    CHECK(std::ranges::count_if(map.node(ref).polygons()->vertices,
                                [&](const Vec3& vertex) { return near(vertex, expected, 1e-6); }) == 1);
}

TEST_CASE_METHOD(Land, "a face is displaced and made plain again, and a triangle is offered quads", "[ground]") {
    const NodeRef box = add_box(document, {Vec3(0), Vec3(64)});
    select({box});
    const std::string plain = saved_text(map);
    CHECK(contains(refusal(attempt("displacement.create", {{"power", 5.0}})), "1, 2, 3 or 4"));
    run("displacement.create");
    CHECK(grid(box).heights == std::vector<float>(81));
    run("displacement.remove");
    CHECK(saved_text(map) == plain);

    run("brush.wedge", {{"min", Vec3(128, 0, 0)}, {"max", Vec3(256, 64, 64)}});
    const NodeRef wedge = document.selection().objects.at(0);
    const Polygons shape = *map.node(wedge).polygons();
    const auto triangle = static_cast<uint32_t>(std::ranges::find(shape.faces, 3u, &Face::count) - shape.faces.begin());
    document.select({.faces = {{wedge, triangle}}});
    const std::string why = refusal(attempt("displacement.create"));
    CHECK((contains(why, "has 3 corners") && contains(why, commands.find("displacement.split")->label)));
    run("displacement.split");
    CHECK_FALSE(map.contains(wedge));
    const std::vector<FaceRef> quads = selected_displacements(document);
    REQUIRE(quads.size() == 3);
    Vec3 area(0);
    for (const FaceRef& quad : quads) {
        const Polygons& own = *map.node(quad.node).polygons();
        area += own.area_normal(own.faces[quad.face]);
        CHECK(own.faces[quad.face].uv == shape.faces[triangle].uv);
        CHECK(seams_of(map, document.scene().index(), quad.node).size() == 2);
    }
    CHECK(near(area, shape.area_normal(shape.faces[triangle])));
}

TEST_CASE_METHOD(Land, "a higher power keeps the surface, and a lower one the points that remain and the seams",
                 "[ground]") {
    Rng rng(5);
    const NodeRef ref = patch(0, 0, 2, 128, GENERATE(0, 1)), beside = patch(128, 0, 3);
    crumple(ref, rng);
    select({ref});
    run("displacement.sew");
    const Displacement old = grid(ref);
    std::vector<Vec3> samples;
    samples.reserve(50);
    for (int k = 0; k < 50; ++k) samples.push_back(below(rng.uniform(0, 128), rng.uniform(0, 128)).value().point);
    run("displacement.set_power", {{"power", 4.0}});
    CHECK(grid(ref).heights.size() == 289);
    for (const Vec3& sample : samples) CHECK(near(below(sample.x, sample.z).value().point, sample, 1e-4));

    run("displacement.set_power", {{"power", 1.0}});
    for (size_t k = 0; k < 9; ++k) {
        CHECK(grid(ref).heights[k] == old.heights[k / 3 * 10 + k % 3 * 2]);
        CHECK(grid(ref).alphas[k] == old.alphas[k / 3 * 10 + k % 3 * 2]);
    }
    CHECK(open_seams(map).empty());
    CHECK(grid(beside).power == 3);
}

TEST_CASE_METHOD(Land, "shape and paint follow the base through moves, turns, mirrors and resizing", "[ground]") {
    Rng rng(3);
    const NodeRef ref = patch(-64, -64, 2, 128, GENERATE(0, 1, 2, 3));
    crumple(ref, rng);
    select({ref});
    const auto check = [&](const char* id, Args args, const std::function<Vec3(const Vec3&)>& place) {
        CAPTURE(id);
        const std::vector<SurfaceVertex> before = drawn(ref);
        run(id, std::move(args));
        const std::vector<SurfaceVertex> after = drawn(ref);
        REQUIRE(after.size() == before.size());
        CHECK(std::ranges::all_of(before, [&](const SurfaceVertex& old) {
            return std::ranges::any_of(after, [&](const SurfaceVertex& now) {
                return near(now.position, place(old.position), 1e-4) && now.color == old.color;
            });
        }));
        CHECK(find_flaw(*map.node(ref).polygons()) == BrushFlaw::none);
        run("undo");
    };
    check("move", {{"by", Vec3(3, 5, 7)}}, Transform::move({3, 5, 7}));
    const Vec3 axis = glm::normalize(Vec3(1, 2, 3));
    check("rotate", {{"axis", axis}, {"degrees", 37.0}, {"pivot", Vec3(0)}}, Transform{rotation_about(axis, 37)});
    check("flip", {{"axis", Vec3(1, 0, 0)}}, Transform{mirroring({1, 0, 0})});
    check("scale", {{"by", Vec3(2, 3, 0.5)}, {"pivot", Vec3(0)}}, Transform{scaling({2, 3, 0.5})});
    run("corners.select", {{"min", Vec3(63, -99, -99)}, {"max", Vec3(99)}});
    check("move", {{"by", Vec3(128, 0, 0)}}, [](const Vec3& old) { return Vec3(2 * old.x + 64, old.y, old.z); });
    run("corners.select", {{"min", Vec3(63, -1, 63)}, {"max", Vec3(99)}});
    const Vec3 by = GENERATE(Vec3(16, 0, 32), Vec3(0, 24, 0), Vec3(16, -8, 0));
    check("move", {{"by", by}}, [&](const Vec3& old) { return old + by * (old.x + 64) * (old.z + 64) / 16384.0; });
}

TEST_CASE("sewing closes seams across powers and half edges, and lays the finer border on the coarser", "[ground]") {
    Rng rng(GENERATE(range(0, 12)));
    Land land;
    const NodeRef large = land.patch(0, 0, 1, 128, rng.between(0, 3));
    Refs refs = {large};
    for (const Vec2& corner : {Vec2(128, 0), Vec2(128, 64), Vec2(192, 0), Vec2(128, 128)})
        refs.push_back(land.patch(corner.x, corner.y, rng.between(1, 4), 64, rng.between(0, 3)));
    refs.push_back(land.patch(0, 128, rng.between(2, 4), 128, rng.between(0, 3)));
    Contacts contacts(land.map, refs);
    SeamWatch watch;
    CHECK(watch.open_in(land.document.scene()).empty());
    for (const NodeRef ref : refs) land.crumple(ref, rng);
    CHECK(contacts.parted() > 0);
    CHECK(open_seams(land.map).size() == 7);
    CHECK(watch.open_in(land.document.scene()).size() == 7);
    const Displacement coarsest = land.grid(large);
    land.select(refs);
    land.run("displacement.sew");
    CHECK(contacts.parted() == 0);
    CHECK(watch.open_in(land.document.scene()).empty());
    CHECK(land.grid(large).heights == coarsest.heights);

    // Its neighbours are not selected, and have to stay sewn to each other where it pulls on them.
    land.crumple(large, rng);
    land.select({large});
    land.run("displacement.sew");
    CHECK(contacts.parted() == 0);
}

TEST_CASE_METHOD(Land, "a sew that needs sideways movement says so, and then makes a mesh", "[ground]") {
    Rng rng(1);
    const NodeRef floor = patch(0, 0, 2), wall = add(document, Brush{slab({{0, 0, -16}, {128, 128, 0}}, 2, 0, 4)});
    crumple(floor, rng);
    crumple(wall, rng, 4);
    select({floor, wall});
    CHECK(contains(refusal(attempt("displacement.sew")), "makes a mesh"));
    run("displacement.sew_as_mesh");
    REQUIRE(map.kind(floor) == NodeKind::mesh);
    CHECK_FALSE(map.contains(wall));
    CHECK(map.node(floor).polygons()->vertices.size() == 45);
    CHECK(outline_of(map.node(floor)).size() == 24);
}

TEST_CASE_METHOD(Land, "four walls are subdivided into a round pipe, which keeps its paint", "[ground]") {
    Refs walls;
    for (int side = 0; side < 4; ++side) {
        Polygons brush = slab({{-64, -80, 0}, {64, -64, 256}}, 2, side);
        transform_polygons(brush, {rotation_about({0, 0, 1}, 90.0 * side)}, Alignment::locked);
        walls.push_back(add(document, Brush{brush}));
    }
    select(walls);
    run("paint.fill", {{"material", "moss"s}, {"mask", "above"s}, {"limit", 0.0}});
    run("displacement.subdivide");
    REQUIRE(map.node_count() == 2);
    CHECK(map.node(walls[0]).polygons()->faces.size() == 4 * 64);
    CHECK(outline_of(map.node(walls[0])).size() == 2 * 32);
    for (const SurfaceVertex& vertex : drawn(walls[0])) {
        CHECK(std::abs(glm::length(Vec2(vertex.position)) - 60) < 2);
        if (std::abs(vertex.position.y) > 40) CHECK(vertex.color.a == (vertex.position.y > 0 ? 1 : 0));
    }
    CHECK(blend_of(map.node(walls[0]).polygons()->faces.back()).material == Name("moss"));
}

TEST_CASE_METHOD(Land, "paint on a fine border follows the coarse one beside it", "[ground]") {
    const NodeRef fine = patch(0, 0, 3);
    patch(128, 0, 1);
    run("paint.dab", {{"at", Vec3(128, 0, 64)}, {"radius", 20.0}, {"material", "moss"s}});
    for (const SurfaceVertex& vertex : drawn(fine))
        if (vertex.position.x == 128) CHECK(vertex.color.a == 1 - std::abs(vertex.position.z - 64) / 64);
}

TEST_CASE_METHOD(Land, "terrain is made flat, from noise or from all 16 bits of an image", "[ground]") {
    CHECK(map.node(terrain({{"at", Vec3(0, 8, 0)}})).bounds == Box{{-512, 8, -512}, {512, 8, 512}});
    const auto hills = [&](double seed) {
        const NodeRef ref = terrain({{"from", "noise"s}, {"height", 200.0}, {"seed", seed}});
        CHECK(map.node(ref).bounds.size().y == 200);
        return field(ref).heights.flattened();
    };
    CHECK(hills(1) == hills(1));
    CHECK(hills(1) != hills(2));

    const Scratch folder;
    const auto imported = [&](const char* name, const std::string& bytes) {
        return attempt("terrain.create", {{"image", folder.write(name, bytes).string()}, {"height", 65535.0}});
    };
    must(imported("land.png", height_png));
    CHECK(field(document.selection().objects[0]).resolution == glm::ivec2(3, 2));
    CHECK(field(document.selection().objects[0]).heights.flattened() ==
          std::vector<float>{0, 1, 65535, 257, 32768, 40000});
    must(imported("land.R16", "\1\0\0\1\xff\xff\0\0"s));
    CHECK(field(document.selection().objects[0]).heights.flattened() == std::vector<float>{1, 256, 65535, 0});
    CHECK(contains(refusal(imported("odd.raw", "123456")), "odd.raw: its 6 bytes are not a square"));
    CHECK(contains(refusal(imported("dot.raw", "12")), "at least 2 pixels"));
    CHECK(contains(refusal(imported("cut.png", height_png.substr(0, 48))), "cut.png"));
    CHECK(contains(refusal(attempt("terrain.create", {{"cells_x", 1e9}})), "from 1 to 4096"));
    CHECK(contains(refusal(attempt("terrain.create", {{"cells_x", 1.0}, {"cells_z", 1.0}, {"cell_size", 100001.0}})),
                   "to 100000."));
    CHECK(contains(refusal(attempt("terrain.create", {{"from", "image"s}})), "height image"));
}

TEST_CASE_METHOD(Land, "a terrain's layers are set, painted within masks, and removed", "[ground]") {
    const NodeRef ref = terrain({{"material", "grass"s}});
    raise(Vec3(0), 256, 256, {{"falloff", "linear"s}});
    run("terrain.set_layer", {{"layer", 3.0}, {"material", "rock"s}, {"tile", 64.0}});
    run("paint.fill", {{"layer", 3.0}, {"mask", "steeper"s}, {"limit", 30.0}});
    CHECK(weights(ref, 12, 16) == glm::vec4(0, 0, 1, 0));
    CHECK(weights(ref, 2, 16) == glm::vec4(1, 0, 0, 0));
    run("paint.dab", {{"at", Vec3(-128, 128, 0)}, {"layer", 4.0}, {"material", "snow"s}, {"amount", 0.2}});
    CHECK(near(Vec2(weights(ref, 12, 16).z, weights(ref, 12, 16).w), Vec2(0.8, 0.2), 1e-6));

    run("terrain.remove_layer", {{"layer", 3.0}});
    REQUIRE(field(ref).layers.size() == 3);
    CHECK(field(ref).layers[2].material == Name("snow"));
    CHECK(weights(ref, 12, 16) == glm::vec4(0, 0, 1, 0));
    CHECK(weights(ref, 20, 16) == glm::vec4(1, 0, 0, 0));
    CHECK(contains(refusal(attempt("terrain.set_layer", {{"layer", 5.0}})), "1, 2, 3 or 4"));
}

TEST_CASE_METHOD(Land, "a dab on a large terrain copies, and its undo holds, only the tiles that it changes",
                 "[ground]") {
    const NodeRef ref = terrain({{"cells_x", 1024.0}, {"cells_z", 1024.0}});
    const size_t before = document.undo_bytes();
    raise(Vec3(0), -50, 128);
    CHECK(document.undo_bytes() - before < 4 * Heights::tile_size * sizeof(float));
    CHECK(map.node(ref).bounds == Box{{-16384, -50, -16384}, {16384, 0, 16384}});
    raise(Vec3(0), 50, 128);
    CHECK(map.node(ref).bounds.size().y < 1e-5);
}

}  // namespace trowel::test
