#include <catch2/generators/catch_generators.hpp>

#include "engine/commands/command.h"
#include "engine/commands/decals.h"
#include "engine/commands/painting.h"
#include "engine/geometry/brush.h"
#include "engine/project/image_import.h"
#include "engine/project/material.h"
#include "tests/engine/export/workshop.h"
#include "tests/support/systems.h"

namespace trowel::test {
namespace {

using namespace std::string_literals;

struct Shop : Workshop {
    Status attempt(std::string_view id, Args args = {}) { return commands.run(id, document, std::move(args)); }
    void run(std::string_view id, Args args = {}) { must(attempt(id, std::move(args))); }
    Face face(NodeRef ref, uint32_t index) const { return document.map().node(ref).polygons()->faces[index]; }
    Surfaces meshed(NodeRef ref) const {
        Surfaces surfaces;
        mesh_node(document.map().node(ref), document.map().header(), surfaces);
        return surfaces;
    }
    std::string saved() const { return saved_text(document.map()); }

    CommandTable commands = headless_commands();
};

}  // namespace

TEST_CASE("a blend stores only what differs from the default, within the format's ranges") {
    Shop shop;
    const NodeRef box = shop.box(Vec3(0), Vec3(64));
    shop.document.select({.faces = {{box, 2}}});
    const std::string plain = shop.saved();
    CHECK(contains(refusal(shop.attempt("blend.set", {{"detile", 0.5}})), "second material"));
    shop.run("blend.set", {{"material", "floor"s}, {"uv_scale", 1.0}});
    CHECK(shop.face(box, 2).extras->props == Properties{{"blend_material", "floor"}});
    shop.run("blend.set", {{"uv_scale", -3.0}, {"detile", 7.0}, {"sharpen", 0.12345}});
    CHECK(shop.face(box, 2).extras->props == Properties{{"blend_material", "floor"},
                                                        {"blend_uv_scale", "0.001"},
                                                        {"blend_detile", "1"},
                                                        {"blend_detile_sharpen", "0.123"}});
    shop.run("blend.set", {{"sharpen", 0.5}});
    CHECK_FALSE(shop.face(box, 2).extras->props.contains("blend_detile_sharpen"));
    shop.run("blend.clear");
    CHECK(shop.saved() == plain);
}

TEST_CASE("a fill keeps to its mask") {
    Shop shop;
    const NodeRef box = shop.box(Vec3(0), Vec3(64));
    shop.document.select({.objects = {box}});
    shop.run("paint.fill", {{"material", "floor"s}, {"mask", "flatter"s}, {"limit", 30.0}});
    shop.run("paint.fill", {{"color", Vec3(0.5, 0, 0)}, {"mask", "below"s}, {"limit", 10.0}});
    for (const SurfaceVertex& vertex : shop.meshed(box).vertices) {
        CHECK(vertex.color.a == (vertex.normal.y == 1));
        CHECK(vertex.color.r == (vertex.position.y == 0 ? 0.5f : 1));
    }
    CHECK(is_blend(shop.face(box, 2)));
    CHECK_FALSE(is_blend(shop.face(box, 0)));
}

TEST_CASE("subdividing keeps a brush's area, texture and paint, and leaves no face larger than asked") {
    Rng rng(GENERATE(1, 2, 3, 4, 5, 6));
    Shop shop;
    Polygons brush = box_brush({Vec3(0), {rng.uniform(40, 120), rng.uniform(40, 120), 64}}, Name("wall"));
    const auto weight_at = [](const Vec3& point) { return (point.x + point.y + 400) / 800; };
    transform_polygons(brush, {rotation_from_angles({rng.uniform(0, 90), rng.uniform(0, 90), 0})}, Alignment::locked);
    for (Face& face : brush.faces) {
        FaceExtras extras;
        for (const Vec3& corner : brush.corners(face)) extras.colors.emplace_back(1, 1, 1, weight_at(corner));
        face.extras = std::make_shared<FaceExtras>(extras);
    }
    const NodeRef ref = add(shop.document, Brush{brush});
    shop.document.select({.objects = {ref}});
    shop.run("paint.subdivide", {{"size", 32.0}});
    shop.run("paint.subdivide", {{"size", 16.0}});

    REQUIRE(shop.document.map().kind(ref) == NodeKind::mesh);
    const Polygons& mesh = *shop.document.map().node(ref).polygons();
    CHECK(std::abs(volume(mesh) / volume(brush) - 1) < 1e-7);
    for (const Face& face : mesh.faces) {
        REQUIRE(std::ranges::count(brush.faces, face.uv, &Face::uv) > 0);
        REQUIRE(glm::length(mesh.area_normal(face)) / 2 <= 16 * 16 * std::sqrt(3.0));
        for (uint32_t k = 0; k < face.count; ++k)
            REQUIRE(std::abs(face.extras->colors[k].a - weight_at(mesh.corner(face, k))) < 1e-5);
    }
}

TEST_CASE("subdividing selects the pieces of a selected face, and refuses too many") {
    Shop shop;
    const NodeRef box = shop.box(Vec3(0), {1024, 16, 1024});
    shop.document.select({.faces = {{box, 2}}});
    CHECK(contains(refusal(shop.attempt("paint.subdivide", {{"size", 1.0}})), "100,000"));
    shop.run("paint.subdivide", {{"size", 128.0}});
    CHECK(shop.document.selection().faces.size() == 64);
    CHECK(shop.document.map().node(box).polygons()->vertices.size() == 81 + 4);
    CHECK(contains(refusal(shop.attempt("paint.subdivide", {{"size", 128.0}})), "no larger"));
}

TEST_CASE("a material's settings are saved only where they differ from the default") {
    Shop shop;
    shop.document.mark_saved(shop.map_file(), Encoding::binary, 0);
    shop.document.options.material = Name("wall");
    const std::string plain = shop.saved();
    shop.run("material.settings", {{"width", 128.0}, {"bake", true}, {"projection", "face"s}});
    CHECK(shop.document.undo_label().empty());

    shop.run("material.settings", {{"height", 64.0}, {"casts", false}, {"texel_scale", 100.0}});
    const TextureSettings stored = must(load_map(shop.save())).map.header().textures.at(Name("wall"));
    CHECK(stored.size == Vec2(128, 64));
    CHECK(stored.texel_scale == 16);
    CHECK_FALSE(stored.casts);
    for (const char* key : {"\"bake\"", "\"projection\""}) CHECK_FALSE(contains(shop.saved(), key));

    shop.run("material.settings", {{"height", 32.0}, {"casts", true}, {"texel_scale", 1.0}});
    CHECK(shop.saved() == plain);
    shop.run("material.settings", {{"projection", "world"s}});
    CHECK(contains(shop.saved(), "\"world\""));
    shop.run("material.reset_settings");
    CHECK(shop.saved() == plain);
    CHECK(contains(refusal(shop.attempt("material.settings", {{"width", 0.0}})), "more than 0"));
}

TEST_CASE("replacing a material reaches faces, blends, terrain and what is hidden, but not what is locked") {
    Shop shop;
    const NodeRef plain = shop.box(Vec3(0), Vec3(64), "Wall"), blend = shop.box(Vec3(64), Vec3(128), "floor"),
                  hidden = shop.box(Vec3(128), Vec3(192)), locked = shop.box(Vec3(192), Vec3(256));
    Terrain ground{.resolution = {2, 2}, .layers = {{Name("floor")}, {Name("wall")}}};
    ground.heights = decltype(ground.heights)(std::array<float, 4>{});
    const NodeRef terrain = add(shop.document, ground);
    shop.document.select({.objects = {blend}});
    shop.run("blend.set", {{"material", "wall"s}, {"detile", 0.5}});
    for (const NodeRef ref : {hidden, locked}) {
        Node node = shop.document.map().node(ref);
        (ref == hidden ? node.hidden : node.locked) = true;
        shop.document.commit({"Keep", {{{ref, seal(node)}}}});
    }
    shop.document.select({.faces = {{plain, 1}}});
    const std::string before = shop.saved();

    shop.run("material.replace", {{"from", "wall"s}, {"to", "new"s}, {"within", "selection"s}});
    CHECK(shop.face(plain, 0).material == Name("Wall"));
    CHECK(shop.face(plain, 1).material == Name("new"));
    shop.run("undo");

    shop.run("material.replace", {{"from", "wall"s}, {"to", "new"s}});
    CHECK(shop.document.take_remark() == "Replaced wall on 4 objects. Left 1 locked object alone.");
    CHECK(shop.face(plain, 0).material == Name("new"));
    CHECK(shop.face(hidden, 0).material == Name("new"));
    CHECK(shop.face(locked, 0).material == Name("wall"));
    CHECK(shop.face(blend, 0).material == Name("floor"));
    CHECK(blend_of(shop.face(blend, 0)) == Blend{.material = Name("new"), .detile = 0.5f});
    CHECK(shop.document.map().node(terrain).as<Terrain>()->layers[1].material == Name("new"));
    shop.run("undo");
    CHECK(shop.saved() == before);
    CHECK(contains(refusal(shop.attempt("material.replace", {{"from", "absent"s}, {"to", "new"s}})), "absent"));
}

TEST_CASE("a decal faces the way that it is asked to on any surface, and is never mirrored") {
    Shop shop;
    const Vec3 normal = glm::normalize(
        GENERATE(Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(-1, 0, 0), Vec3(0, 0, -1), Vec3(1, 5, 1), Vec3(2, 1, -3)));
    shop.run("decal.add",
             {{"at", Vec3(8, 16, 24)}, {"normal", normal}, {"width", 40.0}, {"height", 10.0}, {"angle", 30.0}});
    const DecalFrame frame = decal_frame(shop.document.map().node(shop.document.selection().objects.at(0))).value();
    CHECK(near(frame.normal(), normal, 1e-6));
    CHECK(near(frame.center, Vec3(8, 16, 24), 1e-6));
    CHECK(near(frame.size, Vec2(40, 10), 1e-6));
    CHECK_FALSE(static_cast<bool>(shop.attempt("decal.add", {{"width", 0.0}})));
    CHECK_FALSE(static_cast<bool>(shop.attempt("decal.add", {{"normal", Vec3(0)}})));
}

TEST_CASE("an imported image never overwrites a file or hides a material") {
    const Workshop shop;
    const Project project = find_project(shop.map_file());
    const auto import = [&](const Path& name, const std::string& folder = {}) {
        return must(import_image(project, shop.write_image(name, {8, 4}, {1, 2, 3}), folder)).str();
    };
    const std::string wall = must(read_file(shop.folder / "textures/wall.png"));
    CHECK(import("fresh.png") == "fresh");
    CHECK(import("fresh.png") == "fresh");
    CHECK(import("fresh.png", "new/folder") == "new/folder/fresh");
    CHECK(import("wall.png") == "wall_2");
    CHECK(import("FLOOR.PNG") == "FLOOR_2");
    CHECK(import("glass.png") == "glass_2");
    CHECK(import("sky.png") == "sky_2");
    CHECK(import(on_windows ? "żółć _1.png" : "żółć *1.png") == "żółć _1");
    CHECK(import(".hidden.png") == "_.hidden");
    CHECK(import("textures/new/there.png") == "new/there");
    CHECK(must(read_file(shop.folder / "textures/wall.png")) == wall);
    const MaterialCatalog catalog(project);
    for (const char* name : {"wall_2", "FLOOR_2", "żółć _1", "_.hidden"})
        CHECK(catalog.describe(Name(name)).texture_size == Vec2(8, 4));

    CHECK(contains(refusal(import_image(project, shop.folder.write("text.png", "no picture"), "")), "text.png"));
    CHECK_FALSE(std::filesystem::exists(shop.folder / "textures/text.png"));
    CHECK(contains(refusal(import_image(find_project({}), shop.folder / "fresh.png", "")), "Godot project"));
}

}  // namespace trowel::test
