#include "engine/commands/hotspots.h"

#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include <numbers>
#include <set>

#include "engine/commands/command.h"
#include "engine/commands/materials.h"
#include "engine/geometry/brush.h"
#include "engine/geometry/face_moves.h"
#include "engine/map/edit_builder.h"
#include "engine/texturing/fit.h"
#include "engine/texturing/mesh_mapping.h"
#include "engine/texturing/wrap.h"
#include "tests/support/support.h"

using namespace trowel;
using namespace trowel::test;
using Catch::Approx;

namespace {

constexpr uint32_t east = 0, top = 2, south = 4;

Transform any_placement(Rng& rng) {
    const auto any = [&](double reach) {
        return Vec3(rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(-reach, reach));
    };
    return {rotation_from_angles(any(180)), any(2000)};
}

/// One rectangular face.
Polygons quad(const Vec2& size, const Transform& placement = {}) {
    Polygons shape{.vertices = {{0, 0, 0}, {size.x, 0, 0}, {size, 0}, {0, size.y, 0}}};
    shape.add_face({}, std::array{0u, 1u, 2u, 3u});
    transform_polygons(shape, placement, Alignment::world);
    return shape;
}

/// Its sides in order, and then its two caps.
Polygons prism(uint32_t sides, double radius, double height, std::string_view material = "trim/sheet") {
    Polygons shape;
    std::vector<uint32_t> upper, lower;
    for (uint32_t k = 0; k < sides; ++k) {
        const Vec3 foot = rotation_about({0, 1, 0}, 360.0 * k / sides) * Vec3(radius, 0, 0);
        shape.vertices.insert(shape.vertices.end(), {foot, foot + Vec3(0, height, 0)});
        const uint32_t next = 2 * ((k + 1) % sides);
        shape.add_face({.material = Name(material)}, std::array{2 * k, next, next + 1, 2 * k + 1});
        upper.push_back(2 * k + 1);
        lower.insert(lower.begin(), 2 * k);
    }
    for (const auto& cap : {upper, lower}) shape.add_face({.material = Name(material)}, cap);
    for (Face& face : shape.faces) face.uv = Projection::reset(shape.area_normal(face));
    return shape;
}

struct Bench {
    void run(std::string_view id, Args args = {}) { must(commands.run(id, document, std::move(args))); }
    void select(std::vector<FaceRef> refs) { document.select(document.selection().of_faces(std::move(refs))); }
    void select_first_faces(NodeRef node, uint32_t count) {
        std::vector<FaceRef> refs(count);
        for (uint32_t k = 0; k < count; ++k) refs[k] = {node, k};
        select(refs);
    }
    TexturedFace on(NodeRef node, uint32_t face) { return TileSizes(document).textured(document.map(), {node, face}); }
    /// Where the face lies on the starter trim sheet, in units from its top.
    Vec2 strip(NodeRef node, uint32_t face) { return {on(node, face).bounds().min.y, on(node, face).bounds().max.y}; }
    void push(NodeRef node, uint32_t face, double distance) {
        EditBuilder builder(document.map());
        Node pushed = document.map().node(node);
        *pushed.polygons() = must(push_face(*pushed.polygons(), face, distance));
        builder.replace(node, pushed);
        document.commit(with_auto_hotspots(document, document.map(), {"Resize", builder.finish()}));
    }

    Document document;
    CommandTable commands = headless_commands();
};

}  // namespace

TEST_CASE("a fitted face covers the hotspot closest in aspect exactly, and is turned or mirrored only where allowed") {
    const int seed = GENERATE(range(0, 150));
    CAPTURE(seed);
    Rng rng(seed);
    std::vector<Hotspot> hotspots(rng.between(1, 12));
    for (Hotspot& hotspot : hotspots) {
        hotspot.min = {rng.uniform(0, 0.5), rng.uniform(0, 0.5)};
        hotspot.max = hotspot.min + Vec2(rng.uniform(0.02, 0.5), rng.uniform(0.02, 0.5));
        hotspot.rotate = rng.between(0, 1) == 1;
        hotspot.reflect = rng.between(0, 1) == 1;
    }
    const Vec2 repeat(256, 128);
    const HotspotSheet sheet(hotspots, repeat, {rng.uniform(-9, 9), 0});
    Polygons shape = quad({rng.uniform(4, 400), rng.uniform(4, 400)}, any_placement(rng));
    const TexturedFace on{shape, shape.faces[0]};
    const HotspotSheet::Choice choice{.seed = static_cast<uint64_t>(seed)};
    const FaceRectangle upright = FaceRectangle::around(on);
    const auto misfit = [&](const Hotspot& hotspot) {
        const Vec2 size = (hotspot.max - hotspot.min) * repeat, face = upright.box.size();
        const double own = std::log2(size.x / size.y), wanted = std::log2(face.x / face.y);
        return std::min(std::abs(own - wanted), hotspot.rotate ? std::abs(own + wanted) : infinity);
    };

    // Pressing again goes through them all, from best to worst.
    std::set<size_t> seen;
    double worst_so_far = 0;
    shape.faces[0].uv = sheet.best(on, choice);
    const Projection best = on.face.uv;
    for (size_t press = 0; press < hotspots.size(); ++press) {
        const size_t index = sheet.under(on).value();
        const Hotspot& hotspot = hotspots[index];
        seen.insert(index);
        for (const Vec2& texel : on.texels()) {
            const Vec2 at = sheet.on_image(texel);
            CHECK(near(glm::min(glm::abs(at - hotspot.min), glm::abs(at - hotspot.max)), Vec2(0), 1e-7));
        }
        CHECK((hotspot.reflect || !looks_mirrored(on)));
        CHECK((hotspot.rotate || near(on.face.uv.u_axis, upright.right, 1e-8)));
        CHECK(misfit(hotspot) > worst_so_far - 0.125);
        worst_so_far = std::max(worst_so_far, misfit(hotspot));
        shape.faces[0].uv = sheet.next(on, choice);
    }
    CHECK(seen.size() == hotspots.size());
    CHECK(on.face.uv == best);
}

TEST_CASE("among hotspots of one aspect density decides, and among equals the seed") {
    const HotspotSheet sheet({{{0, 0}, {0.25, 0.25}},
                              {{0.5, 0}, {1, 0.5}},
                              {{0.25, 0}, {0.5, 0.25}},
                              {.min = {0, 0.5}, .max = {0.25, 0.75}, .alternate = true}},
                             Vec2(256));
    const auto chosen = [&](double side, HotspotSheet::Choice choice) {
        Polygons shape = quad(Vec2(side));
        shape.faces[0].uv = sheet.best({shape, shape.faces[0]}, choice);
        return sheet.under({shape, shape.faces[0]}).value();
    };
    std::set<size_t> small, large;
    for (uint64_t seed = 0; seed < 20; ++seed) {
        small.insert(chosen(70, {seed}));
        large.insert(chosen(110, {seed}));
    }
    CHECK(small == std::set<size_t>{0, 2});
    CHECK(large == std::set<size_t>{1});
    CHECK(chosen(110, {.alternates = true}) == 3);
}

TEST_CASE("pressing again gets past a rectangle that is part of a strip") {
    const HotspotSheet sheet({{{0, 0}, {0.25, 0.25}}, {.max = {1, 0.25}, .tile = true}, {{0, 0.5}, {0.5, 1}}},
                             Vec2(128));
    Polygons shape = quad(Vec2(32));
    const TexturedFace on{shape, shape.faces[0]};
    std::set<size_t> seen;
    const uint64_t seed = GENERATE(0, 1, 2, 3);
    for (int press = 0; press < 4; ++press) {
        shape.faces[0].uv = sheet.next(on, {seed});
        seen.insert(sheet.under(on).value());
    }
    CHECK(seen == std::set<size_t>{0, 2});
}

TEST_CASE("Fit Hotspots is one step, passes over other materials, and stores its seed") {
    Bench bench;
    const NodeRef skirting = add_box(bench.document, {{0, 0, 0}, {300, 16, 8}}, "trim/sheet");
    const NodeRef wall = add_box(bench.document, {{0, 16, 0}, {300, 128, 8}}, "brick/red");
    bench.select({{wall, south}});
    CHECK(contains(refusal(bench.commands.run("hotspot.fit", bench.document)), "\"brick/red\" has no hotspots"));

    bench.select({{skirting, south}, {skirting, top}, {wall, south}});
    const std::string before = saved_text(bench.document.map());
    bench.run("hotspot.fit");
    CHECK(bench.document.take_remark().starts_with("Passed over 1 face."));
    const Vec2 first = bench.strip(skirting, south);
    CHECK((first == Vec2(64, 80) || first == Vec2(80, 96)));
    CHECK(bench.on(skirting, south).bounds().size() == Vec2(300, 16));
    CHECK(bench.on(skirting, top).bounds().size() == Vec2(300, 8));
    bench.run("hotspot.fit");
    CHECK(bench.strip(skirting, south) == Vec2(144, 176) - first);
    bench.document.undo();
    bench.document.undo();
    CHECK(saved_text(bench.document.map()) == before);

    const NodeRef crate = add_box(bench.document, {Vec3(0), Vec3(8)}, "trim/panels");
    bench.document.select({.objects = {crate}});
    bench.run("hotspot.fit");
    const std::string unshuffled = saved_text(bench.document.map());
    const Polygons plain = *bench.document.map().node(crate).polygons();
    bench.run("hotspot.shuffle");
    CHECK(property(bench.document.map().header().properties, "trowel_hotspot_seed") == "1");
    CHECK(!std::ranges::equal(plain.faces, bench.on(crate, 0).shape.faces, {}, &Face::uv, &Face::uv));
    const std::string shuffled = saved_text(bench.document.map());
    bench.run("hotspot.fit");
    bench.run("hotspot.fit", {{"next", false}});
    CHECK(saved_text(bench.document.map()) == shuffled);
    CHECK(shuffled != unshuffled);
}

TEST_CASE("only faces that are marked auto are refitted after a resize, and a chosen strip stays") {
    Bench bench;
    const NodeRef beam = add_box(bench.document, {{0, 0, 0}, {200, 16, 16}}, "trim/sheet");
    bench.select({{beam, south}, {beam, east}});
    bench.run("hotspot.fit");
    bench.select({{beam, south}});
    bench.run("hotspot.trim", {{"hotspot", 5.0}, {"material", std::string("trim/sheet")}});
    bench.run("hotspot.auto");
    const Projection unmarked = bench.on(beam, east).face.uv;

    bench.push(beam, east, 64);
    CHECK(bench.strip(beam, south) == Vec2(96, 104));
    bench.push(beam, top, 16);
    CHECK(bench.on(beam, south).bounds().size() == Vec2(264, 32));
    CHECK(std::fmod(bench.strip(beam, south).x, 32) == 0);
    CHECK(bench.on(beam, east).face.uv == unmarked);

    bench.run("hotspot.auto");
    const Projection released = bench.on(beam, south).face.uv;
    bench.push(beam, top, 16);
    CHECK(bench.on(beam, south).face.uv == released);
}

TEST_CASE("a trim runs round a column without a seam, and closes on whole repeats") {
    const int seed = GENERATE(range(0, 12));
    CAPTURE(seed);
    Rng rng(seed);
    const uint32_t sides = rng.between(3, 24);
    Polygons column = prism(sides, rng.uniform(100, 300), rng.uniform(12, 40));
    if (seed % 2) transform_polygons(column, any_placement(rng), Alignment::world);
    Bench bench;
    const NodeRef node = seed % 3 ? add(bench.document, Brush{column}) : add(bench.document, Mesh{column});
    bench.select_first_faces(node, sides);
    bench.run("hotspot.trim", {{"hotspot", 2.0}, {"material", std::string("trim/sheet")}});
    uint32_t closings = 0;
    for (uint32_t k = 0; k < sides; ++k) {
        const TexturedFace here = bench.on(node, k), next = bench.on(node, (k + 1) % sides);
        CHECK(near(bench.strip(node, k), Vec2(32, 64), 1e-6));
        CHECK(!looks_mirrored(here));
        if (seed % 2 == 0) CHECK(here.face.uv.v_axis == Vec3(0, -1, 0));
        const Vec2 gap = (here.texel(1) - next.texel(0)) / 128.0;
        CHECK(near(gap, {std::round(gap.x), 0}, 1e-6));
        closings += !seamless(here, next);
    }
    CHECK(closings == 1);
}

TEST_CASE("a trim follows the front and the underside of an arch, and a second time goes the other way") {
    Bench bench;
    std::vector<FaceRef> fronts, undersides;
    for (int k = 0; k < 12; ++k) {
        Polygons stone = box_brush({{128, 0, 0}, {160, 1, 48}}, Name("brick/red"));
        for (Vec3& corner : stone.vertices)
            corner = rotation_about({0, 0, 1}, 15 * (k + corner.y)) * Vec3(corner.x, 0, corner.z);
        const NodeRef node = add(bench.document, Brush{stone});
        fronts.push_back({node, south});
        undersides.push_back({node, 1});
    }
    const Args rope{{"hotspot", 5.0}, {"material", std::string("trim/sheet")}};
    for (const std::vector<FaceRef>& band : {fronts, undersides}) {
        bench.select(band);
        bench.run("hotspot.trim", rope);
        for (size_t k = 0; k < band.size(); ++k) {
            const TexturedFace here = bench.on(band[k].node, band[k].face);
            CHECK(here.face.material == Name("trim/sheet"));
            CHECK(near(bench.strip(band[k].node, band[k].face), Vec2(96, 104), 1e-6));
            if (k == 0) continue;
            const TexturedFace last = bench.on(band[k - 1].node, band[k - 1].face);
            const auto [from, to] = shared_edge(here, last).value();
            CHECK(near(here.face.uv.texel((from + to) / 2.0), last.face.uv.texel((from + to) / 2.0), 1e-6));
            CHECK(here.face.uv.texel(from).y == Approx(last.face.uv.texel(from).y));
        }
    }
    CHECK(bench.on(fronts[6].node, south).face.uv.v_axis.y < -0.9);
    bench.run("hotspot.trim", rope);
    for (const FaceRef& ref : undersides) CHECK(std::abs(bench.on(ref.node, ref.face).face.uv.u_axis.z) == 1);
    CHECK(refusal(bench.commands.run("hotspot.trim", bench.document, {{"hotspot", 9.0}, *rope.find("material")})) ==
          "\"trim/sheet\" has 8 hotspots.");
}

TEST_CASE("unfolding keeps every length, mirrors nothing, and lays no face on another") {
    const int seed = GENERATE(range(0, 20));
    CAPTURE(seed);
    Rng rng(seed);
    std::vector<Polygons> shapes{prism(rng.between(3, 12), rng.uniform(16, 99), rng.uniform(8, 200)),
                                 box_brush({Vec3(300), Vec3(300) + rng.uniform(8, 99)}, {})};
    if (seed % 2) transform_polygons(shapes[0], any_placement(rng), Alignment::world);
    std::vector<TexturedFace> faces;
    for (const Polygons& shape : shapes)
        for (const Face& face : shape.faces) faces.push_back({shape, face});
    const std::vector<Projection> flat = unfold(faces, {0, 0, -1});
    for (size_t k = 0; k < faces.size(); ++k) {
        const TexturedFace& on = faces[k];
        const std::vector<Vec2> outline = outline_under(flat[k], on);
        for (uint32_t corner = 1; corner < on.face.count; ++corner)
            CHECK(glm::distance(outline[0], outline[corner]) ==
                  Approx(glm::distance(on.shape.corner(on.face, 0), on.shape.corner(on.face, corner))));
        CHECK(!looks_mirrored({on.shape, on.projected(flat[k])}));
        if (on.normal().y == 0) CHECK(near(flat[k].v_axis, {0, -1, 0}));
        for (size_t other = 0; other < faces.size(); ++other)
            CHECK(encloses(outline, flat[other].texel(faces[other].shape.center(faces[other].face))) == (other == k));
    }
}

TEST_CASE("cylinder mapping is even, unmirrored and whole, whichever way the mesh lies") {
    const int seed = GENERATE(range(0, 8));
    CAPTURE(seed);
    Rng rng(seed);
    const uint32_t sides = rng.between(6, 30);
    const double height = rng.uniform(4, 300);
    Polygons pipe = prism(sides, 40, height, "brick/red");
    if (seed > 0) transform_polygons(pipe, any_placement(rng), Alignment::world);
    Bench bench;
    const NodeRef node = seed % 4 == 3 ? add(bench.document, Brush{pipe}) : add(bench.document, Mesh{pipe});
    bench.document.select({.objects = {node}});
    bench.run("uv.map_cylinder");
    for (uint32_t k = 0; k < sides; ++k) {
        const TexturedFace here = bench.on(node, k);
        CHECK(here.has_own_uvs() == (seed % 4 != 3));
        CHECK(near(here.bounds().size(), {4 * 64.0 / sides, height}, 1e-3));
        CHECK(!looks_mirrored(here));
        const Vec2 gap = (here.texel(1) - bench.on(node, (k + 1) % sides).texel(0)) / 64.0;
        CHECK(near(gap, {std::round(gap.x), 0}, 1e-5));
    }
    CHECK(bench.on(node, sides).bounds().size().x > 30);
}

TEST_CASE("planar and box mapping start at the top left, and Back to Projection undoes them") {
    Bench bench;
    const NodeRef node = add(bench.document, Mesh{box_brush({{10, 10, 10}, {42, 26, 18}}, Name("brick/red"))});
    bench.document.select({.objects = {node}});
    const std::string before = saved_text(bench.document.map());
    CHECK(refusal(bench.commands.run("uv.unmap", bench.document)) == "No selected face has UVs of its own.");
    bench.run("uv.map_box");
    for (const auto& [face, size] : {std::pair(south, Vec2(32, 16)), {east, {8, 16}}, {top, {32, 8}}}) {
        CHECK(bench.on(node, face).has_own_uvs());
        CHECK(bench.on(node, face).bounds().min == Vec2(0));
        CHECK(bench.on(node, face).bounds().max == size);
    }
    bench.select({{node, south}, {node, east}});
    bench.run("uv.map_planar", {{"axis", Vec3(1, 0, 1)}});
    CHECK(seamless(bench.on(node, south), bench.on(node, east)));
    CHECK(bench.on(node, east).bounds().max.x == Approx(40 / std::numbers::sqrt2));
    bench.document.select({.objects = {node}});
    bench.run("uv.unmap");
    CHECK(saved_text(bench.document.map()) == before);
}
