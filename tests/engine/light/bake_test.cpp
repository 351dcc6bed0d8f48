#include "engine/light/bake.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>
#include <tbb/global_control.h>

#include "engine/formats/gtm/gtm.h"
#include "engine/formats/gtm/light_map.h"
#include "engine/geometry/brush.h"
#include "engine/map/lighting.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

constexpr uint32_t box_top = 2, box_bottom = 3;
const Vec3 far_away(4096, 512, -8192);

/// A project with a few materials, and a map in it. Everything is placed relative to `far_away`.
struct BakeShop {
    Scratch folder;
    Map map = new_map();
    BakeSettings settings{.quality = "preview"};
    BakeReport report;
    Transform placing = Transform::move(far_away);

    BakeShop() {
        folder.write("project.godot", "config_version=5\n");
        material("black", "albedo_color = Color(0, 0, 0, 1)");
        material("white", "");
    }
    void material(const std::string& name, const std::string& keys) const {
        folder.write("textures/" + name + ".tres",
                     "[gd_resource type=\"StandardMaterial3D\" format=3]\n\n[resource]\n" + keys + "\n");
    }
    void change_header(const std::function<void(MapHeader&)>& change) {
        const auto header = std::make_shared<MapHeader>(map.header());
        change(*header);
        map.apply({.header = header});
    }
    void world(const Properties& keys) {
        change_header([&](MapHeader& header) { header.properties = keys; });
    }
    void sun(const std::string& angles) {
        world({{"environment", "sun_only"}, {"sun_angles", angles}, {"sun_energy", "1"}, {"sun_color", "255 255 255"}});
    }
    NodeRef put(Node::Content content, NodeRef parent = root) {
        const NodeRef ref = map.next_ref();
        const Node node = transformed({.id = map.next_id(), .content = std::move(content)}, placing, Alignment::locked);
        map.apply({{{ref, seal(node), parent == root ? map.first_child(root) : parent}}});
        return ref;
    }
    NodeRef box(const Box& bounds, const char* name = "black", NodeRef parent = root) {
        return put(Brush{box_brush(bounds, Name(name))}, parent);
    }
    NodeRef ground(const char* name = "black") { return box({{-256, -16, -256}, {256, 0, 256}}, name); }
    NodeRef lamp(const Vec3& at, Properties keys = {}, const char* classname = "light", const Vec3& angles = {}) {
        return put(Entity{Name(classname), at, angles, std::move(keys)});
    }
    /// Six brushes around `inside`, in the order of a box's faces. The inner face of wall k is face k ^ 1.
    std::array<NodeRef, 6> room(const Box& inside, double thickness, const char* name) {
        std::array<NodeRef, 6> walls{};
        for (int k = 0; k < 6; ++k) {
            Box wall = inside.grown(thickness);
            (k % 2 == 0 ? wall.min : wall.max)[k / 2] = (k % 2 == 0 ? inside.max : inside.min)[k / 2];
            walls[k] = box(wall, name);
        }
        return walls;
    }
    const LightMap& bake(const BakeJob& job = {}) {
        report = bake_light(map, folder / "level.gtm", settings, job);
        for (const Problem& problem : report.problems) UNSCOPED_INFO(problem.message);
        REQUIRE(report.light_map);
        return *report.light_map;
    }
    const Chart* chart(NodeRef ref, uint32_t face) const { return report.light_map->chart(map.node(ref).id, face); }
    Vec3 light(NodeRef ref, uint32_t face, const Vec3& point) const {
        REQUIRE(chart(ref, face));
        return report.light_map->light_at(*chart(ref, face), placing(point));
    }
    double on_top(NodeRef ref, double x, double z) const { return light(ref, box_top, {x, 0, z}).y; }
    Vec3 probed(const Vec3& point, const Vec3& normal) const {
        const ProbeLight light = report.light_map->probes.at(placing(point)).value();
        const std::array<float, 9> weights = probe_weights(normal);
        glm::vec3 sum(0);
        for (size_t k = 0; k < light.size(); ++k) sum += light[k] * weights[k];
        return glm::max(sum, 0.0f);
    }
};

bool within_3_percent(double found, double wanted) {
    UNSCOPED_INFO(found << " should be " << wanted);
    return std::abs(found - wanted) <= 0.03 * wanted + 1e-4;
}

/// Godot's formula, for a surface that faces up.
double lamp_on_ground(const Vec3& way, double range, double attenuation) {
    const double meters = glm::length(way) / 32;
    return std::pow(std::max(1 - std::pow(meters / range, 4), 0.0), 2) * std::pow(meters, -attenuation) *
           glm::normalize(way).y;
}

const Properties white_sky = {{"sun_energy", "0"},
                              {"sky_top_color", "255 255 255"},
                              {"sky_horizon_color", "255 255 255"},
                              {"sky_ground_color", "255 255 255"}};

}  // namespace

TEST_CASE("a baked point light over a plane fades as Godot's does") {
    const double attenuation = GENERATE(1.0, 2.0);
    BakeShop shop;
    const NodeRef floor = shop.ground();
    const Vec3 at(10, 96, -20);
    shop.lamp(at, {{"light_energy", "3"},
                   {"omni_range", "9"},
                   {"light_color", "255 255 128"},
                   {"omni_attenuation", fmt::format("{}", attenuation)}});
    shop.bake();
    Rng rng(1);
    for (int k = 0; k < 40; ++k) {
        const Vec3 point = random_vector(rng, 120) * Vec3(1, 0, 1), light = shop.light(floor, box_top, point);
        CHECK(within_3_percent(light.x, 3 * lamp_on_ground(at - point, 9, attenuation)));
        CHECK(within_3_percent(light.z, light.x * 0.2159));
    }
    CHECK(shop.on_top(floor, -250, 250) == 0);
}

TEST_CASE("a baked spot light has Godot's cone") {
    BakeShop shop;
    const NodeRef floor = shop.ground();
    shop.lamp({0, 192, 0}, {{"spot_angle", "45"}, {"spot_angle_attenuation", "0.5"}}, "light_spot", {-90, 0, 0});
    shop.bake();
    for (const double x : {0, 48, 96, 128}) {
        const Vec3 way(-x, 192, 0);
        const double rim = (1 - glm::normalize(way).y) / (1 - std::sqrt(0.5));
        CHECK(within_3_percent(shop.on_top(floor, x, 0), 1.5 * lamp_on_ground(way, 15, 1) * (1 - rim * rim)));
    }
    CHECK(shop.on_top(floor, 230, 0) == 0);
}

TEST_CASE("an open sky bakes to its mean, and a wall takes half of it") {
    BakeShop shop;
    shop.world(
        {{"sun_energy", "0"}, {"sky_top_color", "0 0 255"}, {"sky_horizon_color", "255 0 0"}, {"sky_energy", "2"}});
    const NodeRef floor = shop.ground();
    shop.bake();
    // The horizon's share is the integral of 2 y (1 - y)^4, which is 1/15.
    CHECK(within_3_percent(shop.light(floor, box_top, {30, 0, 70}).z, 2 * 14.0 / 15));
    CHECK(within_3_percent(shop.light(floor, box_top, {30, 0, 70}).x, 2 * 1.0 / 15));

    shop.world(white_sky);
    shop.box({{0, 0, -9000}, {64, 9000, 9000}}, "wall");
    shop.material("wall", "albedo_color = Color(0, 0, 0, 1)");
    shop.change_header([](MapHeader& header) { header.textures[Name("wall")].bake = false; });
    const LightMap& baked = shop.bake();
    CHECK(within_3_percent(shop.on_top(floor, -64, 0), 0.5));
    const auto ao_at = [&](double x) {
        const glm::ivec2 texel = shop.chart(floor, box_top)->at(shop.placing({x, 0, 0})) * Vec2(baked.size);
        return baked.ao[texel.y * baked.size.x + texel.x];
    };
    CHECK(ao_at(-128) == 255);
    CHECK(ao_at(-1) < 180);
}

TEST_CASE("a closed glowing box sums its bounces, on its walls and in its probes") {
    const auto [quality, bounces] =
        GENERATE(std::pair("preview", 1), std::pair("medium", 2), std::pair("high", 3), std::pair("final", 4));
    BakeShop shop;
    shop.settings = {.quality = quality, .texel_size = 32};
    shop.material("glow",
                  "albedo_color = Color(0.8, 0.5, 0, 1)\nemission_enabled = true\nemission = Color(1, 1, 1, 1)\n"
                  "emission_energy_multiplier = 0.5");
    const auto walls = shop.room({{-96, 0, -96}, {96, 128, 96}}, 16, "glow");
    shop.bake();
    const Vec3 albedo = glm::convertSRGBToLinear(Vec3(0.8, 0.5, 0));
    for (int channel = 0; channel < 3; ++channel) {
        const double wanted = 0.5 * (1 - std::pow(albedo[channel], bounces + 1)) / (1 - albedo[channel]);
        for (const Vec3& point : {Vec3(0), Vec3(50, 0, -20), Vec3(95, 0, 95)})
            CHECK(within_3_percent(shop.light(walls[box_bottom], box_top, point)[channel], wanted));
        CHECK(within_3_percent(shop.probed({10, 60, -25}, glm::normalize(Vec3(1, 2, -1)))[channel], wanted));
    }
}

TEST_CASE("a small glowing face lights the floor evenly, whether or not it casts shadows") {
    const bool casts = GENERATE(true, false);
    BakeShop shop;
    shop.settings.quality = "medium";
    shop.material("bulb", "emission_enabled = true\nemission = Color(1, 1, 1, 1)\nemission_energy_multiplier = 100");
    shop.change_header([&](MapHeader& header) { header.textures[Name("bulb")].casts = casts; });
    const NodeRef floor = shop.ground();
    shop.box({{-4, 128, -4}, {4, 128.1, 4}}, "bulb");
    shop.bake();
    for (const double x : {0, 40, 90}) {
        const double squared = x * x + 128 * 128;
        CHECK(within_3_percent(shop.on_top(floor, x, 0), 100 * 64 * 128 * 128 / (squared * squared * 3.14159)));
    }
}

TEST_CASE("a sealed room with walls of 8 units stays black under the sun") {
    const auto seed = GENERATE(range(0u, 18u));
    CAPTURE(seed);
    Rng rng(seed);
    BakeShop shop;
    shop.world({{"sun_angles", fmt::format("{} {}", rng.uniform(-80, -15), rng.uniform(0, 360))}});
    shop.settings = {.quality = "preview", .texel_size = seed % 4 == 3 ? 48.0 : 16.0, .softness = 1};
    // The ground is the room's floor, so one chart lies on both sides of the walls.
    NodeRef floor = root;
    if (seed % 3 == 2) {
        const std::vector<float> heights(17 * 17, 0.0f);
        floor = shop.put(Terrain{{-128, 0, -128}, {17, 17}, 16, Heights(heights), {{Name("white")}}});
    } else {
        floor = shop.box({{-128, -8, -128}, {128, 0, 128}}, "white");
    }
    if (seed > 0)
        shop.placing = Transform{rotation_about({0, 1, 0}, seed % 2 == 0 ? rng.uniform(0, 90) : 0),
                                 far_away + random_vector(rng, 16) * Vec3(1, 0, 1)};
    const Box inside{{-48, 0, -40}, {48, 72, 40}};
    const auto walls = shop.room(inside, 8, "white");
    for (const NodeRef wall : walls)
        if (const Node& brush = shop.map.node(wall); seed >= 12)
            shop.map.apply({{{wall, seal({brush.id, Mesh{*brush.polygons()}})}}});
    shop.map.apply({{{walls[box_bottom], nullptr}}});
    shop.bake();
    double brightest = 0;
    for (uint32_t wall = 0; wall < 6; ++wall) {
        for (int k = 0; k < 600; ++k) {
            // Many of them lie in the edges and corners.
            Vec3 point = glm::clamp(inside.center() + random_vector(rng, 0.7) * inside.size(), inside.min, inside.max);
            point[wall / 2] = (wall % 2 == 0 ? inside.max : inside.min)[wall / 2];
            const Vec3 light = wall != box_bottom ? shop.light(walls[wall], wall ^ 1, point)
                                                  : shop.light(floor, seed % 3 == 2 ? 0 : box_top, point);
            brightest = std::max({brightest, light.x, light.y, light.z});
        }
    }
    CHECK(brightest < 0.005);
    CHECK(shop.light(walls[box_top], box_top, {0, 80, 0}).y > 0.4);
}

TEST_CASE("the sill of a shuttered window is lit outside and dark inside") {
    BakeShop shop;
    shop.world(white_sky);
    const auto walls = shop.room({{-48, 0, -48}, {48, 64, 48}}, 16, "black");
    shop.map.apply({{{walls[0], nullptr}}});
    const NodeRef sill = shop.box({{48, 0, -48}, {64, 16, 48}});
    shop.box({{53, 16, -48}, {57, 64, 48}});
    shop.bake();
    CHECK(shop.light(sill, box_top, {59, 16, 0}).y > 0.2);
    CHECK(shop.light(sill, box_top, {53, 16, 0}).y == 0);
}

TEST_CASE("Quake's lights and sun are translated, and Godot's keys come first") {
    const auto read = [](const char* classname, Properties keys) {
        return read_light({Name(classname), {}, {}, std::move(keys)});
    };
    const Light plain = read("light_torch_small_walltorch", {}).value();
    CHECK((plain.is_translated && plain.range == 300.0 / 32));
    const Light dim =
        read("light", {{"light", "150"}, {"wait", "0.5"}, {"_color", "1 0 0"}, {"mangle", "0 -90 0"}}).value();
    CHECK((dim.range == plain.range && dim.energy < plain.energy / 2 && dim.is_spot && dim.color == Color(1, 0, 0, 1)));
    CHECK(read("light", {{"light", "150"}, {"light_energy", "7"}})->energy == 7);
    CHECK_FALSE(read("light", {})->is_translated);
    CHECK_FALSE(read("light_probe", {}));
    // Quake's +X is +Z here.
    const Environment sun = read_environment({{"_sunlight", "256"}, {"_sun_mangle", "0 -45 0"}});
    CHECK((sun.has_sun && sun.sky_energy == 0 && near(-sun.sun_basis[2], glm::normalize(Vec3(0, -1, 1)))));

    BakeShop shop;
    shop.world({{"_sunlight", "256"}, {"wad", ""}});
    const NodeRef floor = shop.ground();
    shop.box({{-256, 128, -256}, {256, 144, 256}}, "SKY4");
    shop.bake();
    CHECK(shop.on_top(floor, 0, 0) > 1);
}

TEST_CASE("a large lamp does not reach through the wall beside it") {
    BakeShop shop;
    const auto walls = shop.room({{-48, 0, -48}, {48, 64, 48}}, 8, "white");
    shop.lamp({64, 32, 0}, {{"light_size", "2"}});
    shop.bake();
    CHECK(shop.on_top(walls[box_bottom], 20, 0) == 0);
    CHECK(shop.light(walls[0], 0, {56, 32, 16}).y > 0.1);
}

TEST_CASE("light runs on across the seams of brushes and of a smooth mesh") {
    BakeShop shop;
    shop.world({{"sun_angles", "-35 60"}});
    shop.material("coarse", "");
    shop.change_header([](MapHeader& header) { header.textures[Name("coarse")].texel_scale = 1.5; });
    const NodeRef left = shop.box({{-200, -16, -200}, {5, 0, 200}}, "white");
    const NodeRef front = shop.box({{5, -16, -200}, {200, 0, -70}}, "white");
    const NodeRef coarse = shop.box({{5, -16, -70}, {200, 0, 200}}, "coarse");
    shop.box({{-60, 40, -150}, {90, 56, -90}}, "white");
    shop.lamp({30, 70, 60});
    Mesh column{.smooth_angle = 60};
    constexpr uint32_t sides = 10;
    for (uint32_t k = 0; k < sides; ++k) {
        const Vec3 foot = Vec3(-100, 0, 100) + rotation_about({0, 1, 0}, 360.0 * k / sides) * Vec3(50, 0, 0);
        column.shape.vertices.insert(column.shape.vertices.end(), {foot, foot + Vec3(0, 96, 0)});
        const uint32_t next = (k + 1) % sides * 2;
        column.shape.add_face({.material = Name("white")}, std::array{2 * k, next, next + 1, 2 * k + 1});
    }
    const NodeRef mesh = shop.put(column);
    shop.bake();
    for (int z = -190; z < 200; z += 7) {
        CAPTURE(z);
        CHECK(std::abs(shop.on_top(left, 5, z) - shop.on_top(z < -70 ? front : coarse, 5, z)) <
              (z < -80 ? 0.01 : 0.04));
    }
    for (uint32_t k = 0; k < sides; ++k) {
        const Vec3 edge = column.shape.vertices[2 * k] + Vec3(0, 41, 0);
        CHECK(near(shop.light(mesh, k, edge), shop.light(mesh, (k + sides - 1) % sides, edge), 0.01));
    }
}

TEST_CASE("slopes of terrain and of a displacement take the sun by their normals") {
    BakeShop shop;
    shop.sun("-90 0");
    std::vector<float> heights(33 * 33);
    for (int k = 0; k < 33 * 33; ++k) heights[k] = static_cast<float>(60 * std::sin(k % 33 * 0.2));
    const NodeRef terrain = shop.put(Terrain{{0, 0, 0}, {33, 33}, 16, Heights(heights), {{Name("black")}}});
    Polygons slab = box_brush({{-400, -16, 0}, {-272, 0, 128}}, Name("black"));
    slab.faces[box_top].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, {0, 64, 128, 0, 64, 128, 0, 64, 128}}});
    const NodeRef ramp = shop.put(Brush{slab});
    shop.bake();
    for (int x = 24; x < 490; x += 31)
        CHECK(within_3_percent(shop.light(terrain, 0, {x, 0, 200}).y, 1 / std::hypot(1, 0.75 * std::cos(x * 0.0125))));
    CHECK(within_3_percent(shop.on_top(ramp, -330, 70), std::sqrt(0.5)));
    CHECK_FALSE(shop.chart(ramp, box_bottom));
}

TEST_CASE("what casts shadows in a bake, and what gets charts") {
    BakeShop shop;
    shop.sun("-90 0");
    must(write_png({{2, 1}, {0, 0, 0, 255, 0, 0, 0, 0}}, shop.folder / "textures/grate.png"));
    shop.folder.write("textures/grate.tres",
                      "[gd_resource type=\"StandardMaterial3D\" format=3]\n"
                      "[ext_resource type=\"Texture2D\" path=\"res://textures/grate.png\" id=\"1\"]\n"
                      "[resource]\ntransparency = 2\nalbedo_texture = ExtResource(\"1\")\n");
    shop.material("glass", "transparency = 1\nalbedo_color = Color(0, 0, 0, 0.5)");
    for (const char* name : {"ghost", "plain", "fine"}) shop.material(name, "albedo_color = Color(0, 0, 0, 1)");
    shop.change_header([](MapHeader& header) {
        header.textures[Name("ghost")].casts = false;
        header.textures[Name("plain")].bake = false;
        header.textures[Name("fine")].texel_scale = 0.25;
        header.textures[Name("grate")].size = Vec2(128);
    });
    shop.folder.write("slab.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    Document prefab;
    add_box(prefab, {{-32, 0, -32}, {32, 8, 32}}, "black");
    shop.folder.write("roof.gtm", saved_text(prefab.map()));

    const NodeRef floor = shop.box({{-64, -16, -256}, {1280, 0, 256}});
    const auto roof = [&](int place, const char* name, NodeRef parent = root) {
        return shop.box(Box{{-32, 64, -32}, {32, 72, 32}}.moved({128 * place, 0, 0}), name, parent);
    };
    const NodeRef ghost = roof(0, "ghost"), plain = roof(1, "plain"), fine = roof(2, "fine"),
                  clip = roof(3, "special/clip");
    const NodeRef door = roof(4, "black", shop.put(Entity{Name("func_door")}));
    roof(5, "glass");
    shop.put(Entity{Name("prop_model"), {768, 64, 0}, {}, {{"model", "res://slab.obj"}}});
    shop.put(Entity{Name("prop_physics"), {896, 64, 0}, {}, {{"model", "res://slab.obj"}}});
    shop.put(Instance{"roof.gtm", {1024, 64, 0}});
    const std::array placements = {Placement{.position = {1152, 64, 0}}};
    shop.put(Scatter{.items = {{"res://slab.obj"}}, .placements = TiledArray<Placement, 256>(placements)});
    shop.box({{0, 64, 128}, {128, 65, 224}}, "grate");
    const LightMap& baked = shop.bake();

    const std::array sunlit = {1, 0, 0, 1, 1, 1, 0, 1, 0, 0};
    for (size_t place = 0; place < sunlit.size(); ++place) {
        CAPTURE(place);
        CHECK(within_3_percent(std::round(shop.on_top(floor, 128.0 * static_cast<double>(place), 0)), sunlit[place]));
    }
    CHECK(within_3_percent(std::abs(shop.on_top(floor, 32, 176) - shop.on_top(floor, 96, 176)), 1));
    CHECK(shop.chart(ghost, box_top));
    for (const NodeRef bare : {plain, clip, door}) CHECK(baked.charts_of(shop.map.node(bare).id).empty());
    CHECK(baked.nodes.size() == 5);
    const auto density = [&](NodeRef ref) { return glm::length(Vec3(shop.chart(ref, box_top)->u)) * baked.size.x; };
    CHECK(within_3_percent(density(floor), 1.0 / 16));
    CHECK(within_3_percent(density(fine), 1.0 / 4));
}

TEST_CASE("bake modes decide what of a light is in the texels, and bounces take the wall's colour") {
    BakeShop shop;
    shop.material("red", "albedo_color = Color(1, 0, 0, 1)");
    const NodeRef floor = shop.ground();
    shop.box({{64, 0, -256}, {96, 256, 256}}, "red");
    shop.lamp({-240, 8, -240}, {{"omni_range", "0.5"}});
    const auto baked_with = [&](const Properties& keys) {
        const NodeRef lamp = shop.lamp({0, 64, 0}, keys);
        shop.bake();
        shop.map.apply({{{lamp, nullptr}}});
        return shop.light(floor, box_top, {16, 0, 0});
    };
    const Vec3 whole = baked_with({}), bounced = baked_with({{"bake_mode", "bounce"}});
    CHECK(within_3_percent(whole.y, lamp_on_ground({-16, 64, 0}, 10, 1)));
    CHECK(bounced.x > 0.05);
    CHECK(bounced.y == 0);
    CHECK(within_3_percent(whole.x - whole.y, bounced.x));
    // Probes hold the wall's red and none of the lamp's white.
    CHECK(shop.probed({0, 40, 0}, {1, 0, 0}).x > 3 * shop.probed({0, 40, 0}, {-1, 0, 0}).x);
    CHECK(within_3_percent(baked_with({{"bake_mode", "bounce"}, {"light_indirect_energy", "2"}}).x, 2 * bounced.x));
    CHECK(baked_with({{"targetname", "lamp"}, {"bake_mode", "baked"}}) == whole);
    CHECK(shop.probed({0, 40, 0}, {0, 1, 0}).y == 0);
    for (const Properties& live :
         {Properties{{"targetname", "lamp"}}, {{"start_on", "0"}}, {{"bake_mode", "realtime"}}})
        CHECK(baked_with(live) == Vec3(0));
}

TEST_CASE("softness widens a shadow's edge, and a bouncing sun leaves only its mask") {
    BakeShop shop;
    shop.sun("-90 0");
    const NodeRef floor = shop.ground();
    shop.box({{0, 1000, -300}, {300, 1008, 300}});
    shop.bake();
    CHECK(shop.on_top(floor, 32, 0) == 0);
    shop.settings.softness = 1;
    shop.bake();
    CHECK(shop.on_top(floor, 32, 0) > 0.05);
    CHECK(std::abs(shop.on_top(floor, 0, 0) - 0.5) < 0.1);

    shop.change_header([](MapHeader& header) { header.properties["sun_bake_mode"] = "bounce"; });
    const LightMap& baked = shop.bake();
    CHECK(shop.on_top(floor, -128, 0) == 0);
    for (const int x : {-128, 128}) {
        const glm::ivec2 texel = shop.chart(floor, box_top)->at(shop.placing({x, 0, 0})) * Vec2(baked.size);
        CHECK(baked.shadow[texel.y * baked.size.x + texel.x] == (x < 0 ? 255 : 0));
    }
}

TEST_CASE("the probes' tree finds the tetrahedron around any point, and each light_probe is a corner") {
    BakeShop shop;
    shop.world(white_sky);
    shop.ground();
    shop.box({{200, 0, 200}, {256, 300, 256}});
    Rng rng(5);
    std::vector<Vec3> marks = {{0, 500, 0}};
    for (int k = 0; k < 60; ++k) marks.push_back(random_vector(rng, k < 30 ? 150 : 30) + Vec3(0, 160, 0));
    for (const Vec3& mark : marks) shop.lamp(mark, {}, "light_probe");
    const Probes& probes = shop.bake().probes;
    for (const Vec3& mark : marks)
        CHECK(std::ranges::any_of(probes.points,
                                  [&](const Vec3& at) { return glm::distance(at, shop.placing(mark)) < 8; }));
    const Box bounds = probes.bounds();
    double least_share = 0;
    for (int k = 0; k < 4000; ++k) {
        const Vec3 point = k % 2 == 0 ? bounds.center() + random_vector(rng, 0.5) * bounds.size()
                                      : shop.placing(marks[k / 2 % 60 + 1] + random_vector(rng, 20));
        int32_t node = 0;
        while (node >= 0)
            node = probes.children[node][glm::dot(Vec3(probes.planes[node]), point) > probes.planes[node].w ? 0 : 1];
        const glm::ivec4 at = probes.tetrahedra.at(-1 - node);
        const glm::dvec4 shares =
            corner_shares({probes.points[at.x], probes.points[at.y], probes.points[at.z], probes.points[at.w]}, point);
        least_share = std::min({least_share, shares.x, shares.y, shares.z, shares.w});
    }
    CHECK(least_share > -0.02);
    CHECK(within_3_percent(shop.probed({-100, 100, -100}, {0, 1, 0}).y, 1));
    CHECK(shop.probed({-100, 40, -100}, {0, -1, 0}).y < 0.2);
    CHECK(within_3_percent(shop.probed({-300, 290, -270}, {0, 1, 0}).y, 1));
}

TEST_CASE("a bake is the same on any number of threads, watched or not, and can be stopped") {
    BakeShop shop;
    shop.world({{"sun_angles", "-35 60"}});
    shop.material("glow", "emission_enabled = true\nemission = Color(1, 0.5, 0.2, 1)");
    shop.ground("white");
    Rng rng(3);
    for (int k = 0; k < 300; ++k) {
        const Vec3 at = snapped(random_vector(rng, 200), 8);
        shop.box({at, at + 16.0}, k % 50 == 0 ? "glow" : "white");
        if (k % 200 == 0) shop.lamp(at - 20.0);
    }
    const LightMap alone = shop.bake({.threads = 1});
    const tbb::global_control more(tbb::global_control::max_allowed_parallelism, 5);
    std::vector<double> progress;
    std::vector<LightMapPtr> passes;
    const BakeJob watched{.on_progress = [&](double done) { progress.push_back(done); },
                          .on_pass = [&](LightMapPtr pass) { passes.push_back(std::move(pass)); },
                          .threads = 5};
    CHECK((shop.bake(watched) == alone));
    CHECK(std::ranges::is_sorted(progress));
    CHECK(progress.size() > 20);
    CHECK(progress.back() == 1);
    REQUIRE(passes.size() == 3);
    CHECK((passes[0]->charts == alone.charts));
    CHECK((lay_out_charts(shop.map, shop.folder / "level.gtm", shop.settings).light_map->charts == alone.charts));

    std::stop_source source;
    double last = 0;
    const auto stop_halfway = [&](double done) {
        if (last = done; done > 0.5) source.request_stop();
    };
    const BakeReport stopped =
        bake_light(shop.map, shop.folder / "level.gtm", shop.settings, {source.get_token(), stop_halfway});
    CHECK_FALSE(stopped.light_map);
    CHECK(stopped.problems.empty());
    CHECK(last < 0.7);
}

TEST_CASE("a large bake shows a coarse light map first") {
    BakeShop shop;
    shop.sun("-90 0");
    const NodeRef floor = shop.box({{0, -16, 0}, {8000, 0, 8000}});
    std::stop_source source;
    LightMapPtr first;
    const auto stop_at_once = [&](LightMapPtr pass) { first = std::move(pass), source.request_stop(); };
    CHECK_FALSE(bake_light(shop.map, shop.folder / "level.gtm", {}, {source.get_token(), {}, stop_at_once}).light_map);
    REQUIRE((shop.report.light_map = first));
    CHECK(first->texel_size == 48);
    CHECK(within_3_percent(shop.on_top(floor, 1000, 1000), 1));
}

TEST_CASE("texels grow until the map fits the atlas, and charts never overlap") {
    BakeShop shop;
    shop.settings.texel_size = 2;
    Rng rng(7);
    shop.box({{0, -64, 0}, {30000, -32, 9000}});
    for (int k = 0; k < 40; ++k) {
        shop.placing = {rotation_from_angles(random_vector(rng, 180)), {3000 * k, 9000, 0}};
        shop.box({Vec3(0), glm::abs(random_vector(rng, 900)) + 1.0});
    }
    shop.report = lay_out_charts(shop.map, shop.folder / "level.gtm", shop.settings);
    const LightMap& layout = *shop.report.light_map;
    CHECK(std::max(layout.size.x, layout.size.y) <= largest_atlas);
    CHECK((layout.texel_size > 7 && layout.texel_size < 12));
    CHECK(contains(shop.report.problems.at(0).message, "would not fit"));
    std::vector<Box> taken;
    shop.map.for_each_below(shop.map.first_child(root), [&](NodeRef ref) {
        const Polygons& shape = *shop.map.node(ref).polygons();
        for (uint32_t face = 0; face < 6; ++face) {
            Box rect;
            for (const Vec3& corner : shape.corners(shape.faces[face]))
                rect.add(Vec3(shop.chart(ref, face)->at(corner) * Vec2(layout.size), 0));
            CHECK((rect.min.x > 1.49 && rect.min.y > 1.49 && rect.max.x < layout.size.x - 1.49 &&
                   rect.max.y < layout.size.y - 1.49));
            CHECK(std::ranges::none_of(taken, [&](const Box& other) { return other.touches(rect.grown(2.9)); }));
            taken.push_back(rect);
        }
    });
}

TEST_CASE("a stored bake comes back whole, and knows what has changed since") {
    BakeShop shop;
    shop.world(white_sky);
    const NodeRef floor = shop.ground(), crate = shop.box({{0, 0, 0}, {33.3, 32, 32}}),
                  gone = shop.box({{64, 0, 0}, {96, 32, 32}});
    const LightMap baked = shop.bake();
    shop.map.apply(gtm::store_bake(shop.map, baked, shop.settings));
    for (const Encoding encoding : {Encoding::binary, Encoding::text}) {
        const Map read = must(read_map(must(write_map(shop.map, encoding)), "level")).map;
        CHECK((*gtm::light_map_of(read.header()) == baked));
        CHECK(scene_hash(read) == baked.scene);
        CHECK(gtm::stale_nodes(read, baked.nodes).empty());
        CHECK(read.header().bake->quality == "preview");
    }
    shop.put(Entity{Name("logic_relay")});
    CHECK(scene_hash(shop.map) == baked.scene);
    const NodeRef lamp = shop.lamp({0, 64, 0});
    CHECK(scene_hash(shop.map) != baked.scene);
    const std::vector stale = {shop.map.node(crate).id, shop.map.node(gone).id};
    shop.map.apply({{{crate, seal(transformed(shop.map.node(crate), Transform::move({1, 0, 0}), Alignment::locked))},
                     {gone, nullptr}}});
    CHECK(gtm::stale_nodes(shop.map, baked.nodes) == stale);
    CHECK(gtm::bake_state(baked, shop.map.node(floor)) == gtm::BakeState::current);
    CHECK(gtm::bake_state(baked, shop.map.node(crate)) == gtm::BakeState::stale);
    CHECK(gtm::bake_state(baked, shop.map.node(lamp)) == gtm::BakeState::unbaked);

    LightMap damaged = baked;
    damaged.probes.children[3].x = 1;
    shop.map.apply(gtm::store_bake(shop.map, damaged, {}));
    CHECK(gtm::light_map_of(shop.map.header())->probes.empty());
    damaged.shadow.pop_back();
    shop.map.apply(gtm::store_bake(shop.map, damaged, {}));
    CHECK_FALSE(gtm::light_map_of(shop.map.header()));
}

TEST_CASE("absurd keys and shapes give a bake that can be saved and opened, or a refusal") {
    const auto seed = GENERATE(range(0u, 12u));
    CAPTURE(seed);
    Rng rng(seed);
    const auto absurd = [&] {
        return std::array{"0", "-1", "1e300", "-1e300", "1e-300", "1e30", "7"}[rng.between(0, 6)];
    };
    BakeShop shop;
    shop.settings.texel_size = 64;
    shop.placing = {};
    shop.world({{"sun_energy", absurd()},
                {"sky_energy", absurd()},
                {"sun_angles", fmt::format("{} {}", absurd(), absurd())},
                {"sky_top_color", fmt::format("{} 1 {}", absurd(), absurd())}});
    shop.material(
        "glow", fmt::format("emission_enabled = true\nemission = Color(1e30, 1, 1, 1)\nemission_energy_multiplier = {}",
                            absurd()));
    shop.box({{-64, -8, -64}, {64, 0, 64}}, "white");
    Mesh scraps{.smooth_angle = 180};
    for (uint32_t k = 0; k < 12; ++k) {
        scraps.shape.vertices.push_back(random_vector(rng, std::pow(10, rng.between(-4, 2))));
        if (k >= 4) scraps.shape.add_face({.material = Name("glow")}, std::array{k, k - 1, k - 2, k - 1 - k % 4});
    }
    shop.put(scraps);
    for (int k = 0; k < 6; ++k) {
        Properties keys;
        for (const char* key : {"light_energy", "omni_range", "omni_attenuation", "spot_angle",
                                "spot_angle_attenuation", "light_size", "light_indirect_energy", "light", "wait"})
            if (rng.between(0, 1) == 0) keys[key] = absurd();
        shop.lamp(k == 5 ? Vec3(1e15) : random_vector(rng, k * 20), keys,
                  std::array{"light", "light_spot", "light_probe"}[k % 3]);
    }
    const LightMap& baked = shop.bake();
    CHECK(std::ranges::all_of(baked.light, [](const LightTexel& texel) { return from_texel(texel).x <= 65504; }));
    shop.map.apply(gtm::store_bake(shop.map, baked, shop.settings));
    CHECK((*gtm::light_map_of(must(read_map(must(write_map(shop.map, Encoding::binary)), "level")).map.header()) ==
           baked));

    shop.box({Vec3(1e9), Vec3(2e9)});
    CHECK(contains(bake_light(shop.map, shop.folder / "level.gtm", {}).problems.back().message, "too far to bake"));
}

TEST_CASE("trowel-cli bake stores the bake in the file's own encoding, and says what stops it") {
    const Encoding encoding = GENERATE(Encoding::binary, Encoding::text);
    BakeShop shop;
    const std::string file = (shop.folder / "level.gtm").string();
    const auto run = [&](std::vector<std::string> options) {
        must(save_map(shop.map, file, encoding, Backup::none));
        options.insert(options.begin(), {"bake", file});
        return run_program("trowel-cli", options);
    };
    CHECK(contains(run({}).err, "nothing to bake"));
    shop.ground();
    const Finished dark = run({});
    CHECK((dark.status == 1 && contains(dark.err, "would be black")));
    CHECK(run({"--texel-size", "1"}).status == 2);
    shop.lamp({0, 64, 0});
    shop.lamp({0, -8, 0});
    const Finished done = run({"--quality", "preview", "--texel-size", "32", "--softness", "0"});
    CHECK((done.status == 0 && contains(done.err, "inside a brush") && !contains(done.err, "\r")));
    const LoadedMap read = must(load_map(file));
    CHECK(read.encoding == encoding);
    shop.settings = read.map.header().bake.value();
    CHECK(shop.settings.texel_size == 32);
    CHECK((*gtm::light_map_of(read.map.header()) == shop.bake()));
    CHECK(run_program("trowel-cli", {"bake", file, "--remove"}).status == 0);
    CHECK(must(load_map(file)).map.header().attachments->light_map.empty());
}

}  // namespace trowel::test
