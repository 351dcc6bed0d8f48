#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>

#include "editor/render/gpu_geometry.h"
#include "editor/render/material_pool.h"
#include "editor/render/windowless.h"
#include "engine/project/any_map.h"
#include "tests/bench/city.h"
#include "tests/engine/export/workshop.h"
#include "tests/engine/surfaces/ground_shapes.h"
#include "tests/gui/easel.h"

namespace trowel::test {
namespace {

const Vec2 small_size(161, 107);

/// Those that differ by more than `tolerance` in some channel.
int differing_pixels(const Image& a, const Image& b, int tolerance = 0) {
    int count = 0;
    for (size_t at = 0; at < a.pixels.size(); at += 4)
        count += std::abs(a.pixels[at] - b.pixels[at]) > tolerance ||
                 std::abs(a.pixels[at + 1] - b.pixels[at + 1]) > tolerance ||
                 std::abs(a.pixels[at + 2] - b.pixels[at + 2]) > tolerance;
    return count;
}

struct Taken {
    Image image;
    std::vector<uint32_t> depths;  ///< Without multisampling.
    DrawCounts counts;
};

Taken take(Easel& easel, Picture picture, Culling culling) {
    picture.culling = culling;
    const glm::ivec2 size = picture.view.size;
    Taken taken{.counts = easel.draw(picture)};
    taken.image = easel.pixels(size);
    if (easel.samples > 0) return taken;
    easel.target.begin(size, 0);
    taken.depths.resize(size_t{1} * size.x * size.y);
    glReadPixels(0, 0, size.x, size.y, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, taken.depths.data());
    return taken;
}

/// Checks the very first frame after whatever came before, and the next, which draws in another order. Where two faces
/// have one depth the order decides, which `ties` pixels may show. Returns the share of triangles in the second.
double check_culling(Easel& easel, const Picture& picture, int ties = 0) {
    const Taken whole = take(easel, picture, Culling::none);
    Taken culled;
    for (int frame = 0; frame < 2; ++frame) {
        culled = take(easel, picture, Culling::eager);
        CAPTURE(frame, picture.view.camera.position, picture.view.camera.yaw, picture.view.camera.pitch);
        CHECK((culled.depths == whole.depths));
        CHECK(differing_pixels(culled.image, whole.image) <= ties);
    }
    CHECK(glGetError() == GL_NO_ERROR);
    return static_cast<double>(culled.counts.triangles) / static_cast<double>(whole.counts.triangles);
}

Picture from_anywhere_in(const Box& box, Rng& rng) {
    const Vec3 place = box.center() + random_vector(rng, 0.5) * box.size();
    return {
        .view = {
            .camera = {.position = place, .yaw = rng.uniform(0, 7), .pitch = rng.uniform(-0.5, 0.3), .center = place},
            .size = small_size}};
}

void load_all(Easel& easel) {
    easel.load_for({.view = {.size = small_size}, .culling = Culling::none});
}

void check_city(uint64_t seed, size_t brushes, int cameras) {
    const WindowlessContext context;
    Document document(bench::make_city(brushes, seed));
    Easel easel(document);
    load_all(easel);
    Rng rng(seed);
    Box streets = document.scene().index().bounds();
    streets.min.y = 8;
    streets.max.y = 150;
    Selection some;
    for (NodeRef ref = 2; ref < document.map().next_ref(); ref += 3) some.objects.push_back(ref);
    double shares = 0;
    for (int k = 0; k < cameras; ++k) {
        Picture picture = from_anywhere_in(streets, rng);
        document.select(k % 3 == 1 ? some : Selection());
        if (k % 6 == 4) picture.shift = {random_vector(rng, 300), k % 12 == 4};
        if (k % 7 == 6) picture.view.kind = static_cast<ViewKind>(1 + k % 3), picture.view.camera.zoom = 0.1;
        easel.samples = k % 5 == 2 ? 4 : 0;
        CAPTURE(seed, k);
        shares += check_culling(easel, picture, 4);
    }
    CHECK(shares / cameras < 0.2);
}

void check_sample(const char* name, int cameras) {
    const Path file = samples("map") / name;
    const WindowlessContext context;
    Document document(must(load_any_map(file)).map, file);
    Easel easel(document);
    load_all(easel);
    Rng rng(7);
    std::vector<Vec3> places;
    document.map().for_each_below(root, [&](NodeRef ref) {
        if (const auto* entity = document.map().node(ref).as<Entity>(); entity && !document.map().has_children(ref))
            places.push_back(entity->origin + Vec3(0, 24, 0));
    });
    for (int k = 0; k < cameras; ++k) {
        const Vec3 place = places[rng.between(0, static_cast<int>(places.size()) - 1)];
        CAPTURE(name, k);
        // These maps have many overlapping faces in one plane.
        check_culling(easel, from_anywhere_in({place, place}, rng), 170);
    }
}

}  // namespace

TEST_CASE("culling leaves the city's picture as it is, and most of the city out", "[gui]") {
    check_city(1, 1500, 14);
}

TEST_CASE("culling leaves a real level's picture as it is", "[gui]") {
    check_sample("quake_e1m1.map", 8);
}

TEST_CASE("culling leaves many more pictures as they are", "[.soak]") {
    for (uint64_t seed = 2; seed < 5; ++seed) check_city(seed, 6000, 42);
    for (const char* name : {"librequake_e1m8.map", "librequake_e3m4.map", "atcshd.map", "quake2_lobby.map"})
        check_sample(name, 40);
}

TEST_CASE("only what is opaque and in place hides anything", "[gui]") {
    const WindowlessContext context;
    Workshop shop;
    Image bars{{2, 1}, {9, 9, 9, 255, 0, 0, 0, 0}};
    must(write_png(bars, shop.folder / "textures/bars.png"));
    shop.folder.write("textures/bars.tres", R"([gd_resource type="StandardMaterial3D" format=3]
[ext_resource type="Texture2D" path="res://textures/bars.png" id="1"]
[resource]
transparency = 2
albedo_texture = ExtResource("1")
uv1_scale = Vector3(0.1, 0.1, 1)
)");
    const NodeRef wall = shop.box({-900, -900, -110}, {900, 900, -100});
    // Far enough to be in another chunk.
    for (int k = 0; k < 40; ++k) shop.box({k * 100 - 2000, -200, -5100}, {k * 100 - 1910, 200, -5000}, "floor");
    Document document(shop.document.map(), shop.map_file());
    Easel easel(document);
    Picture picture{.view = {.camera = {.position = Vec3(0), .yaw = 0, .pitch = 0}, .size = small_size}};
    load_all(easel);
    CHECK(check_culling(easel, picture) < 0.05);

    const auto change_wall = [&](const std::function<void(Node&)>& change) {
        document.commit({"Change", changed(document.map(), wall, change)});
    };
    const auto check_open = [&] {
        load_all(easel);
        CHECK(check_culling(easel, picture) > 0.3);
    };
    for (const char* material : {"glass", "bars", "clip", "trigger"}) {
        CAPTURE(material);
        change_wall([&](Node& node) {
            for (Face& face : node.polygons()->faces) face.material = Name(material);
        });
        check_open();
        document.undo();
        CHECK(check_culling(easel, picture) < 0.05);
    }
    change_wall([](Node& node) { node.hidden = true; });
    check_open();
    document.undo();
    CHECK(check_culling(easel, picture) < 0.05);
    document.select({.objects = {wall}});
    picture.shift.by = {0, 1000, 0};
    check_open();
    picture.shift.by = {0, 0, -50};
    check_culling(easel, picture);
    CHECK(check_culling(easel, picture) < 0.05);
    picture.shift = {};
    picture.view.camera.position.z = -105;  // Inside the wall, whose faces are not drawn from behind.
    check_open();
}

TEST_CASE("a thing shows through a slit that is thinner than a pixel", "[gui]") {
    const WindowlessContext context;
    Workshop shop;
    shop.box({-900, -900, -101}, {0, 900, -100});
    shop.box({0.4, -900, -101}, {900, 900, -100});
    shop.box({-100, -200, -5100}, {100, 200, -5000}, "floor");
    Document document(shop.document.map(), shop.map_file());
    Easel easel(document);
    load_all(easel);
    easel.samples = GENERATE(0, 4);
    int seen = 0;
    for (int step = 0; step < 8; ++step)
        seen += check_culling(easel, {.view = {.camera = {.position = {step * 0.15, 0, 0}, .yaw = 0, .pitch = 0},
                                               .size = small_size}}) == 1;
    CHECK(seen > 0);
}

TEST_CASE("moving a whole map meshes nothing, and looks the same as meshing it would", "[gui]") {
    const WindowlessContext context;
    Document document(bench::make_city(2500, 1));
    Easel easel(document);
    load_all(easel);
    const Picture picture{
        .view = {.camera = {.position = {8, 256, 464}, .yaw = -1.45, .pitch = -0.3}, .size = small_size}};
    const auto move_all = [&](Alignment alignment) {
        EditBuilder builder(document.map());
        for (NodeRef ref = 2; ref < document.map().next_ref(); ++ref)
            builder.replace(ref, transformed(document.map().node(ref), Transform::move({40, 8, -24}), alignment));
        document.commit({"Move", builder.finish()});
    };
    const auto check = [&](bool has_slid) {
        easel.chunks.sync(document);
        for (const Chunk* chunk : easel.chunks.geometry().visible({picture.view, {}}))
            CHECK((chunk->slid != Vec3(0)) == has_slid);
        const std::unique_ptr<Document> copy = document.scratch_copy();
        Chunks afresh;
        afresh.sync(*copy);
        easel.target.begin(picture.view.size, 0);
        easel.renderer.draw(picture, afresh, easel.materials, copy->map().header());
        easel.target.end();
        const Image wanted = easel.pixels(picture.view.size);
        CHECK(differing_pixels(easel.image_of(picture), wanted, 2) <= 4);
    };
    move_all(Alignment::locked);
    check(true);
    move_all(Alignment::world);
    check(false);
}

TEST_CASE("after an edit or a pan, a dear picture is drawn only where it differs", "[gui]") {
    const WindowlessContext context;
    Document document(bench::make_city(1200, 1));
    const Map& map = document.map();
    Easel easel(document);
    load_all(easel);
    Rng rng(3);
    const ViewKind kind = GENERATE(ViewKind::perspective, ViewKind::top);
    Picture picture{.view = {kind, framing({}, document.scene().index().bounds(), small_size), small_size}};
    picture.view.camera.lens = 2;
    const size_t whole = easel.draw(picture).triangles;
    size_t drawn = 0;
    constexpr int rounds = 22;
    for (int round = 0; round < rounds; ++round) {
        const NodeRef ref = rng.between(2, 1200);
        const auto lift = [&](Node& node) {
            node = transformed(node, Transform::move(random_vector(rng, 400)), Alignment::locked);
        };
        const auto hide = [](Node& node) { node.hidden = true; };
        switch (round % 8) {
            case 0: document.select({.objects = {ref}}); break;
            case 1: document.commit({"Move", changed(map, document.selection().objects[0], lift)}); break;
            case 2: document.commit({"Hide", changed(map, ref, hide)}); break;
            case 3: document.commit({"Delete", {{{ref, nullptr}}}}); break;
            case 4: document.undo(); break;
            case 5: document.select({.faces = {{map.node(ref).polygons() ? ref : ref + 1, 2}}}); break;
            default:
                picture.view.camera.center +=
                    Vec3(rng.between(-9, 9), 0, rng.between(-9, 9)) / picture.view.camera.zoom;
        }
        // At the end come fine frames, with rough ones between them as in a drag.
        easel.samples = round < 16 || round == 18 || round == 20 ? 0 : 4;
        drawn += easel.draw(picture).triangles;
        if (easel.samples == 0 && round > 16) continue;
        const Image patched = easel.pixels(small_size);
        CAPTURE(kind, round);
        CHECK(differing_pixels(patched, take(easel, picture, Culling::none).image, 8) <= 4);
    }
    CHECK(drawn < whole * rounds / 2);
    CHECK(glGetError() == GL_NO_ERROR);
}

TEST_CASE("hundreds of materials are drawn in a few calls, each as itself", "[gui]") {
    const WindowlessContext context;
    Workshop shop;
    const auto color_of = [](int k) { return glm::ivec3(k % 20 * 12, k / 20 * 12, 128); };
    EditBuilder builder(shop.document.map());
    for (int k = 0; k < 300; ++k) {
        shop.write_image(fmt::format("textures/m{}.png", k), glm::ivec2(4 << k % 2), color_of(k));
        const Vec3 corner(k % 20 * 8 - 80, k / 20 * 8 - 60, 0);
        builder.add({.content = Brush{box_brush({corner, corner + 8.0}, Name(fmt::format("m{}", k)))}},
                    shop.document.map().first_child(root));
    }
    shop.document.commit({"Add", builder.finish()});
    Document document(shop.document.map(), shop.map_file());
    Easel easel(document);
    // A unit is a pixel at the boxes' fronts.
    const Picture picture{.view = {.camera = {.position = {0, 0, 108}, .yaw = 0, .pitch = 0}, .size = {160, 120}},
                          .grid_step = 0,
                          .edges = false,
                          .shaded = false};
    const auto check = [&] {
        const Image image = easel.image_of(picture);
        for (int k = 0; k < 300; ++k) {
            CAPTURE(k);
            REQUIRE(near(color_at(image, {k % 20 * 8 + 4, k / 20 * 8 + 4}), Vec3(color_of(k)), 9));
        }
    };
    easel.load_for(picture);
    check();
    CHECK(easel.draw(picture).calls < 20);
    CHECK(easel.chunks.materials().size() == 300);

    // One is taken out for another use, and one is pooled no longer.
    std::array<uint8_t, 4 * 16> texels{};
    glBindTexture(GL_TEXTURE_2D, easel.materials.get(Name("m30")).albedo.id());
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    CHECK(glm::ivec3(texels[0], texels[1], texels[2]) == color_of(30));
    easel.materials.pool().remove(Name("m30"));
    check();
    CHECK(glGetError() == GL_NO_ERROR);
}

}  // namespace trowel::test
