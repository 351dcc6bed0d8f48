#include <catch2/generators/catch_generators_range.hpp>
#include <glm/matrix.hpp>

#include <set>

#include "engine/commands/command.h"
#include "engine/commands/face_summary.h"
#include "engine/geometry/brush.h"
#include "engine/texturing/gestures.h"
#include "engine/texturing/wrap.h"
#include "tests/support/support.h"

using namespace trowel;
using namespace trowel::test;

namespace {

constexpr Vec2 tile(128, 32);
constexpr uint32_t right = 0, top = 2, front = 4;

double random_scale(Rng& rng) {
    return rng.uniform(0.25, 3) * (rng.between(0, 1) == 0 ? -1 : 1);
}

/// A turn, a stretch that may mirror, a shear and a move.
Transform random_transform(Rng& rng) {
    Mat3 stretch(1);
    for (int axis = 0; axis < 3; ++axis) stretch[axis][axis] = random_scale(rng);
    stretch[1][0] = rng.uniform(-1, 1);
    return {rotation_from_angles(random_vector(rng, 180)) * stretch, random_vector(rng, 4000)};
}

/// A slanted block with any alignment. Some have UVs of their own, and some of those are bent as a mesh can be.
Polygons random_block(Rng& rng) {
    Polygons shape = box_brush({Vec3(0), Vec3(64)}, Name("sheet"));
    const int kind = rng.between(0, 2);
    for (Face& face : shape.faces) {
        face.uv = face.uv.turned_to(rng.uniform(0, 360), Vec3(0));
        face.uv.scale = {random_scale(rng), random_scale(rng)};
        face.uv.offset = random_vector(rng, 500);
        if (kind == 0) continue;
        FaceExtras extras;
        for (const Vec2& texel : TexturedFace{shape, face}.texels())
            extras.uvs.emplace_back((texel + Vec2(random_vector(rng, 3))) / tile);
        face.extras = std::make_shared<FaceExtras>(extras);
    }
    if (kind == 2)
        for (Vec3& vertex : shape.vertices) vertex += random_vector(rng, 4);
    transform_polygons(shape, random_transform(rng), Alignment::locked);
    return shape;
}

std::map<uint32_t, Vec2> texels_by_vertex(const TexturedFace& on) {
    std::map<uint32_t, Vec2> texels;
    for (uint32_t k = 0; k < on.face.count; ++k) texels[on.shape.indices_of(on.face)[k]] = on.texel(k);
    return texels;
}

/// Checks each vertex that two faces of one shape share, and counts them.
int check_joined(const TexturedFace& a, const TexturedFace& b) {
    const auto of_b = texels_by_vertex(b);
    int shared = 0;
    for (const auto& [vertex, texel] : texels_by_vertex(a)) {
        if (!of_b.contains(vertex)) continue;
        CHECK(near(texel, of_b.at(vertex), 1e-3));
        ++shared;
    }
    return shared;
}

Polygons pillar(uint32_t sides) {
    Polygons shape;
    std::vector<uint32_t> cap, base;
    for (uint32_t k = 0; k < sides; ++k) {
        const Vec3 foot = rotation_about({0, 1, 0}, 360.0 * k / sides) * Vec3(64, 0, 0);
        shape.vertices.insert(shape.vertices.end(), {foot, foot + Vec3(0, 96, 0)});
        const uint32_t next = (k + 1) % sides * 2;
        shape.add_face({.material = Name("sheet")}, std::array{2 * k, next, next + 1, 2 * k + 1});
        cap.push_back(2 * k + 1);
        base.insert(base.begin(), 2 * k);
    }
    for (const auto& end : {cap, base}) shape.add_face({.material = Name("sheet")}, end);
    for (Face& face : shape.faces) face.uv = Projection::reset(shape.area_normal(face));
    return shape;
}

struct Bench {
    Bench() {
        MapHeader header;
        header.textures[Name("sheet")].size = tile;
        document.commit({"Size", {.header = std::make_shared<MapHeader>(header)}});
    }
    void run(std::string_view id, Args args = {}) { must(commands.run(id, document, std::move(args))); }
    void select(std::vector<FaceRef> faces) { document.select(Selection().of_faces(std::move(faces))); }
    /// Adds a box and selects its front.
    FaceRef wall(const Box& box = {{16, 8, -16}, {112, 56, 0}}) {
        const FaceRef face{add_box(document, box, "sheet"), front};
        select({face});
        return face;
    }
    TexturedFace on(FaceRef face) const { return TileSizes(document).textured(document.map(), face); }
    Vec2 texel(FaceRef face, const Vec3& point) const { return on(face).projection().texel(point); }
    void set(const char* field, double value) { run("uv.set", {{"field", std::string(field)}, {"value", value}}); }
    const FaceSummary& summary() {
        for (gathered.emplace(document); !gathered->complete();) gathered->gather(1);
        return *gathered;
    }
    std::optional<double> shown(UvField field) { return summary().values[static_cast<size_t>(field)]; }

    Document document;
    CommandTable commands = headless_commands();
    std::optional<FaceSummary> gathered;
};

}  // namespace

TEST_CASE("with alignment lock every corner keeps its UV under any transform, mirrors included") {
    Rng rng(GENERATE(range(0u, 100u)));
    const Polygons before = random_block(rng);
    Polygons after = before;
    transform_polygons(after, random_transform(rng), Alignment::locked);
    for (size_t k = 0; k < before.faces.size(); ++k)
        CHECK(check_joined({before, before.faces[k], tile}, {after, after.faces[k], tile}) == 4);
}

TEST_CASE("a summary counts the blends among the faces, and tells in what they differ") {
    Bench bench;
    const FaceRef first = bench.wall();
    CHECK(bench.summary().blends.count == 0);
    CHECK(bench.summary().blends.base == Name("sheet"));
    bench.run("blend.set", {{"material", std::string("moss")}});
    const FaceRef second = bench.wall();
    bench.run("blend.set", {{"material", std::string("sand")}});
    bench.document.select({.objects = {first.node, second.node}});
    const FaceSummary& summary = bench.summary();
    CHECK(summary.count == 12);
    CHECK(summary.blends.count == 2);
    CHECK(summary.blends.first.material == Name("moss"));
    CHECK(summary.blends.mixed_materials);
    CHECK(summary.blends.mixed_numbers == std::array{false, false, false});
}

TEST_CASE("a wrap has equal UVs along the shared edge, and neither mirrors nor stretches") {
    Rng rng(GENERATE(range(0u, 100u)));
    const Polygons shape = random_block(rng);
    const TexturedFace source{shape, shape.faces[front], tile};
    for (const uint32_t side : {0, 1, 2, 3, 5}) {
        const TexturedFace target{shape, shape.faces[side], tile};
        const Face face = target.projected(wrapped(source, target));
        const TexturedFace result{shape, face, tile};
        CHECK(check_joined(source, result) == (side == 5 ? 0 : 2));
        CHECK(looks_mirrored(result) == looks_mirrored(source));
        if (!source.has_own_uvs()) CHECK(near(face.uv.scale, source.face.uv.scale, 1e-6));
    }
}

TEST_CASE("the search for neighbours finds the faces that share an edge and no others, and parts them into sets") {
    const int seed = GENERATE(range(0, 10));
    CAPTURE(seed);
    Rng rng(seed);
    // Boxes that meet in every way and not quite exactly, some of them within one shape.
    std::vector<Polygons> shapes{pillar(30), {}};
    for (int k = 0; k < 16; ++k) {
        const auto steps = [&](int least, int most) {
            return Vec3(rng.between(least, most), rng.between(least, most), rng.between(least, most)) * 16.0;
        };
        const Vec3 corner = steps(40, 42) + random_vector(rng, 0.002);
        const Polygons box = box_brush({corner, corner + steps(1, 2)}, Name("sheet"));
        Polygons& shape = k % 2 ? shapes[1] : shapes.emplace_back();
        for (const Face& face : box.faces) {
            std::vector<uint32_t> ring;
            for (const uint32_t index : box.indices_of(face)) ring.push_back(index + shape.vertices.size());
            shape.add_face(face, ring);
        }
        shape.vertices.insert(shape.vertices.end(), box.vertices.begin(), box.vertices.end());
    }
    std::vector<TexturedFace> faces;
    for (const Polygons& shape : shapes)
        for (const Face& face : shape.faces) faces.push_back({shape, face});

    const Adjacency adjacency(faces);
    std::vector<size_t> set_of(faces.size(), faces.size());
    adjacency.for_each_set([&](std::span<const uint32_t> set) {
        for (const uint32_t face : set) set_of[face] = set[0];
    });
    CHECK(set_of[31] == 0);
    CHECK(std::ranges::count(set_of, 0) == 32);
    CHECK(std::ranges::count(set_of, faces.size()) == 0);
    for (uint32_t a = 0; a < faces.size(); ++a) {
        std::set<uint32_t> found, expected;
        for (const Adjacency::Join& join : adjacency.of(a)) found.insert(join.face);
        for (uint32_t b = 0; b < faces.size(); ++b)
            if (b != a && shared_edge(faces[a], faces[b])) expected.insert(b);
        CHECK(found == expected);
        CHECK(std::ranges::all_of(found, [&](uint32_t b) { return set_of[a] == set_of[b]; }));
    }
}

TEST_CASE("a wrap between faces that do not touch folds where their planes meet") {
    const Polygons a = box_brush({{0, 0, -16}, {32, 64, 0}}, {}), b = box_brush({{80, 0, -90}, {100, 40, -50}}, {});
    const Projection folded = wrapped({a, a.faces[front]}, {b, b.faces[right]});
    CHECK(near(folded.texel({100, 10, 0}), Vec2(100, -10)));
    CHECK(near(folded.texel({100, 10, -60}), Vec2(160, -10)));
}

TEST_CASE("a wrapped texture shows the rotation that it has on its new face") {
    const Polygons shape = box_brush({Vec3(0), Vec3(64)}, {});
    const Projection folded = wrapped({shape, shape.faces[top]}, {shape, shape.faces[right]});
    CHECK(folded.rotation == 270);
    CHECK(folded.turned_to(0, Vec3(0)).u_axis == shape.faces[right].uv.u_axis);
}

TEST_CASE("a fit gives exactly the repeats that were asked for") {
    Rng rng(GENERATE(range(0u, 60u)));
    Bench bench;
    const Polygons shape = random_block(rng);
    const NodeRef node = shape.faces[0].extras ? add(bench.document, Mesh{shape}) : add(bench.document, Brush{shape});
    bench.document.select({.objects = {node}});
    const Vec2 repeats(rng.between(1, 9), rng.uniform(0.2, 5));
    bench.run("uv.fit", {{"repeats", repeats.x}});
    bench.run("uv.fit_v", {{"repeats", repeats.y}});
    for (uint32_t k = 0; k < 6; ++k) {
        const TexturedFace on = bench.on({node, k});
        const double tolerance = on.has_own_uvs() ? 1e-5 : 1e-6;
        CHECK(near(on.bounds().min / tile, Vec2(0), tolerance));
        CHECK(near(on.bounds().max / tile, repeats, tolerance));
        CHECK(looks_mirrored(on) == looks_mirrored({shape, shape.faces[k], tile}));
    }
}

TEST_CASE("a gesture keeps the texel that was pressed under the pointer, and its pivot in place") {
    Rng rng(GENERATE(range(0u, 60u)));
    const Polygons shape = random_block(rng);
    const TexturedFace on{shape, shape.faces[front], tile};
    const TextureSheet sheet = TextureSheet::of(on);
    const Vec2 pivot(-200, -100), at(256, 45), by(rng.uniform(-90, 90), rng.uniform(-20, 20));
    const auto moved = [&](const Vec2& from, const Vec2& to, bool turns, bool shears) {
        const TextureMove move = drag_texture(sheet, grip_texture(sheet, from, pivot, Vec2(2), turns, shears), {to});
        const Face face = move.applied_to(on);
        for (uint32_t k = 0; k < 4; ++k)
            CHECK(near(TexturedFace{shape, face, tile}.texel(k), move.map(on.texel(k)), 0.01));
        return move.map;
    };
    CHECK(near(moved({70, 45}, Vec2(70, 45) + by, false, false)(Vec2(70, 45) + by), Vec2(70, 45)));
    const TexelMap scale = moved(at, at + by, false, false), shear = moved(at, at + by, false, true);
    CHECK(near(scale(at + Vec2(by.x, 0)), at));
    CHECK(near(shear(at + Vec2(0, by.y)), at));
    const Vec2 round = turn_about(pivot, rng.uniform(-170, 170), sheet.to_units)(at);
    const TexelMap turn = moved(at, round, true, false);
    CHECK(near(turn(round), at, 1e-6));
    for (const TexelMap& map : {scale, shear, turn}) CHECK(near(map(pivot), pivot));
}

TEST_CASE("gestures snap borders to corners, and axes to edges") {
    const TextureSheet sheet{Vec2(64), Mat2(1), {{{5.3, 7}, {5.3, 90}, {105.3, 140}, {105.3, 7}}}};
    const Vec2 reach(3);
    const auto drag = [&](const Vec2& from, const Vec2& to, bool turns = false, bool shears = false) {
        return drag_texture(sheet, grip_texture(sheet, from, {5.3, 7}, reach, turns, shears), {to, reach, Vec2(1)});
    };
    CHECK(near(drag({30, 30}, {36.5, 69.7}).map({5.3, 7}), Vec2(0, -33)));
    CHECK(near(drag({64, 30}, {103, 30}).map({105.3, 7}), Vec2(64, 7)));
    const Vec2 slope(100, 50);
    CHECK(std::abs((drag({55, 7}, {55, 33}, true).map.linear * slope).y) < 1e-6);
    CHECK(std::abs((drag({64, 30}, {64, 58}, false, true).map.linear * slope).y) < 1e-9);
    CHECK(drag({55, 7}, {55, -43}, true).degrees == 45);
    // Not past the pivot, which would mirror it.
    CHECK(drag({64, 30}, {-500, 30}).map.linear[0][0] > 0);
}

TEST_CASE("a key moves the texture the way it points on screen, however the texture lies") {
    Rng rng(GENERATE(range(0u, 100u)));
    const Polygons shape = box_brush({Vec3(-32), Vec3(32)}, {});
    Face face = shape.faces[rng.between(0, 5)];
    face.uv = face.uv.turned_to(90 * rng.between(0, 3) + rng.uniform(-10, 10), Vec3(0));
    face.uv.scale = {random_scale(rng), random_scale(rng)};
    const TexturedFace on{shape, face};
    const Vec3 center = shape.center(face), eye = center + on.normal() * 200.0 + random_vector(rng, 90);
    const Vec3 forward = glm::normalize(center - eye), across = glm::normalize(glm::cross(forward, Vec3(0, 1, 0)));
    const Sight sight{eye, across, glm::cross(across, forward)};
    std::set<std::pair<int, int>> ways;
    for (const glm::ivec2 key : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const glm::ivec2 way = texel_direction(on, sight, key);
        ways.emplace(way.x, way.y);
        const Vec3 moved = *point_at(face.uv, face.uv.texel(center) + Vec2(way), *shape.plane(face)) - center;
        CHECK(glm::dot(glm::normalize(Vec2(glm::dot(moved, sight.right), glm::dot(moved, sight.up))), Vec2(key)) >
              0.55);
    }
    CHECK(ways.size() == 4);
}

TEST_CASE_METHOD(Bench, "a wrap goes round a pillar, upright and with one seam, and not over its caps") {
    const uint32_t sides = GENERATE(3, 4, 12);
    const NodeRef node = add(document, Brush{pillar(sides)});
    document.select({.objects = {node}});
    run("uv.align_face");
    run("uv.wrap");
    uint32_t joins = 0;
    for (uint32_t k = 0; k < sides; ++k) {
        joins += seamless(on({node, k}), on({node, (k + 1) % sides}));
        CHECK(near(on({node, k}).face.uv.v_axis, Vec3(0, -1, 0)));
        CHECK_FALSE(looks_mirrored(on({node, k})));
    }
    CHECK(joins == sides - 1);
}

TEST_CASE_METHOD(Bench, "fitting again steps the repeats, but a face that spans two by chance starts at one") {
    const FaceRef face = wall({{0, -64, -16}, {256, 0, 0}});
    for (const double repeats : {1, 2, 3}) {
        run("uv.fit");
        CHECK(near(on(face).bounds().max, tile * repeats));
    }
    CHECK(contains(refusal(commands.run("uv.fit", document, {{"repeats", 0.0}})), "repeats"));
    CHECK(contains(refusal(commands.run("uv.scale", document, {{"u", 0.0}})), "factor"));
}

TEST_CASE_METHOD(Bench, "justify goes by the side that is seen, and a mirror keeps the place") {
    const FaceRef face = wall();
    const auto justify = [&](const char* side) { run("uv.justify", {{"side", std::string(side)}}); };
    justify("left");
    justify("top");
    CHECK(texel(face, {16, 56, 0}) == Vec2(0));
    justify("right");
    justify("bottom");
    CHECK(texel(face, {112, 8, 0}) == tile);
    justify("centre");
    CHECK(texel(face, {64, 32, 0}) == tile / 2.0);
    run("uv.mirror_u");
    CHECK(texel(face, {74, 32, 0}) == tile / 2.0 - Vec2(10, 0));
    justify("left");
    CHECK(texel(face, {16, 32, 0}).x == tile.x);
}

TEST_CASE_METHOD(Bench, "as one, a fit spans walls that had different offsets, and goes round their corner") {
    const FaceRef a = wall({{0, 0, -16}, {64, 64, 0}}), b = wall({{64, 0, -32}, {96, 48, 0}}), side{b.node, right};
    run("uv.shift", {{"u", 13.0}});
    select({a, b, side});
    run("uv.as_one");
    run("uv.fit");
    CHECK(near(texel(a, {0, 64, 0}), Vec2(0)));
    CHECK(near(texel(b, {64, 0, 0}), Vec2(64, 32)));
    CHECK(near(texel(side, {96, 0, -32}), tile));
    CHECK(shown(UvField::repeats_u) == 1);
    run("uv.fit");
    CHECK(near(texel(side, {96, 0, -32}), tile * 2.0));
}

TEST_CASE_METHOD(Bench, "aligning to a face removes the stretch of a slope, and to an edge steps round it") {
    Polygons shape = box_brush({Vec3(0), Vec3(64)}, Name("sheet"));
    transform_polygons(shape, {rotation_from_angles({30, 20, 10})}, Alignment::world);
    const FaceRef face{add(document, Brush{shape}), top};
    select({face});
    run("uv.scale", {{"u", 0.5}, {"v", 0.5}});
    run("uv.align_face");
    CHECK(std::abs(glm::distance(on(face).texel(0), on(face).texel(1)) - 128) < 1e-4);
    CHECK(on(face).face.uv.u_axis.y == 0);
    std::set<uint32_t> edges;
    for (int press = 0; press < 4; ++press) {
        run("uv.align_edge");
        CHECK_FALSE(looks_mirrored(on(face)));
        for (uint32_t k = 0; k < 4; ++k)
            if (near(on(face).texel(k), Vec2(0, 32), 1e-4) && near(on(face).texel((k + 1) % 4), Vec2(128, 32), 1e-4))
                edges.insert(k);
    }
    CHECK(edges.size() == 4);
    run("uv.align_world");
    CHECK(on(face).face.uv == Projection{.scale = Vec2(0.5)});
}

TEST_CASE_METHOD(Bench, "the fields show what is drawn: offsets beyond a tile, and a mesh's own UVs") {
    const FaceRef a = wall(), b = wall();
    set("offset_u", 3 * tile.x + 5);
    CHECK(shown(UvField::offset_u) == 3 * tile.x + 5);
    select({a, b});
    CHECK_FALSE(shown(UvField::offset_u));
    CHECK(shown(UvField::offset_v) == 0);
    document.commit(must(Aligner(document, {a, b}).set(UvField::offset_u, [](double old) { return old + 1; })));
    CHECK(texel(b, Vec3(0)) - texel(a, Vec3(0)) == Vec2(3 * tile.x + 5, 0));

    Polygons shape = box_brush({Vec3(0), Vec3(64)}, Name("sheet"));
    FaceExtras extras;
    for (const Vec3& corner : shape.corners(shape.faces[front]))
        extras.uvs.emplace_back(corner.x / 64 + 2, -corner.y / 64);
    shape.faces[front].extras = std::make_shared<FaceExtras>(extras);
    const FaceRef mapped{add(document, Mesh{shape}), front};
    select({mapped});
    CHECK(near(Vec2(*shown(UvField::scale_u), *shown(UvField::scale_v)), Vec2(0.5, 2)));
    CHECK(near(Vec2(*shown(UvField::offset_u), *shown(UvField::rotation)), Vec2(256, 0)));
    set("scale_u", 0.25);
    set("rotation", 90);
    CHECK(on(mapped).has_own_uvs());
    CHECK(shown(UvField::rotation) == 90);
    CHECK(near(on(mapped).bounds().size(), Vec2(256, 32), 1e-3));
    run("uv.reset");
    CHECK_FALSE(on(mapped).has_own_uvs());
}

TEST_CASE_METHOD(Bench, "the fields leave out what an edit would: the locked parts of a group") {
    const NodeRef group = add(document, Group{"walls"});
    add_box(document, {Vec3(0), Vec3(64)}, "sheet", group);
    const NodeRef ref = add_box(document, {Vec3(0), Vec3(32)}, "other", group);
    Node locked = document.map().node(ref);
    locked.locked = true;
    document.commit({"Lock", {.changes = {{.ref = ref, .node = seal(locked)}}}, Selection{.objects = {group}}});
    CHECK(summary().count == 6);
    CHECK(summary().material == Name("sheet"));
}

TEST_CASE_METHOD(Bench, "typed values keep the texture in place at the pivot") {
    const FaceRef face = wall();
    run("uv.shift", {{"u", 7.0}, {"v", -300.0}});
    Vec3 pivot(16, 56, 0);
    if (GENERATE(false, true)) document.options.texture_pivot = {face, pivot = {40, 20, 0}};
    const Vec2 before = texel(face, pivot);
    for (const auto& [field, value] : {std::pair("scale_u", -0.3), {"rotation", 33}, {"scale_v", 2}, {"u_z", 0.4}}) {
        set(field, value);
        CHECK(near(texel(face, pivot), before));
    }
    CHECK(shown(UvField::rotation) == 33);
    CHECK(shown(UvField::scale_u) == -0.3);
    run("uv.reset");
    run("uv.turn", {{"degrees", 90.0}});
    CHECK(on(face).face.uv.u_axis == Vec3(0, 1, 0));
    CHECK(contains(refusal(commands.run("uv.set", document, {{"field", std::string("u_y")}})), "streak"));
}

TEST_CASE_METHOD(Bench, "faces keep props of any text, and a blend's go along with its material") {
    const FaceRef other = wall(), face = wall();
    const auto set_prop = [&](const std::string& key, const std::string& value) {
        run("face.set_property", {{"key", key}, {"value", value}});
    };
    set_prop("sound", "\"wet\" \\ stone");
    set_prop("blend_material", "ground/grass");
    select({other});
    run("uv.take", {{"node", static_cast<double>(document.map().node(face.node).id)}, {"face", 4.0}});
    CHECK(on(other).face.extras->props == Properties{{"blend_material", "ground/grass"}});
    select({other, face});
    CHECK(summary().props.at("sound").faces == 1);
    CHECK(summary().props.at("blend_material").value == "ground/grass");
    run("face.remove_property", {{"key", std::string("blend_material")}});
    CHECK(on(face).face.extras->props == Properties{{"sound", "\"wet\" \\ stone"}});
    CHECK(contains(refusal(commands.run("face.set_property", document)), "Name"));
    CHECK(contains(refusal(commands.run("uv.take", document, {{"node", 1e300}})), "no brush or mesh"));
}

TEST_CASE_METHOD(Bench, "each alignment command is one undo step, and keeps a displacement's shape") {
    Polygons shape = box_brush({{3, 5, 7}, {90, 40, 70}}, Name("sheet"));
    shape.faces[top].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, {0, 1, 2, 3, 4, 5, 6, 7, 8}}});
    const NodeRef node = add(document, Brush{shape});
    document.select({.objects = {node}});
    run("uv.turn", {{"degrees", 20.0}});
    const std::string before = saved_text(document.map());
    for (const char* id :
         {"uv.fit", "uv.fit_u", "uv.wrap", "uv.mirror_v", "uv.align_edge", "uv.align_world", "uv.reset",
          "uv.reset_to_face", "uv.turn", "uv.justify", "material.apply", "material.no_draw"}) {
        CAPTURE(id);
        run(id);
        CHECK(saved_text(document.map()) != before);
        CHECK(on({node, top}).face.displacement()->heights == shape.faces[top].displacement()->heights);
        document.undo();
        CHECK(saved_text(document.map()) == before);
    }
}
