#include "engine/formats/gtm/light_map.h"

#include "editor/render/windowless.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/gtm.h"
#include "engine/light/bake.h"
#include "tests/engine/surfaces/ground_shapes.h"
#include "tests/godot/lit_photograph.h"
#include "tests/gui/easel.h"
#include "tests/gui/screen.h"

namespace trowel::test {
namespace {

void move_node(Document& document, NodeRef ref, const Vec3& by) {
    const auto move = [&](Node& node) { node = transformed(node, Transform::move(by), Alignment::locked); };
    document.commit({"Move", changed(document.map(), ref, move)});
}

/// A box of 32 units as a prefab, whose brush has the same id as the first of any map.
void write_crate(const Workshop& shop) {
    Document crate;
    add_box(crate, {Vec3(0), Vec3(32)}, "plain");
    must(save_map(crate.map(), shop.folder.write("prefabs/crate.gtm", ""), Encoding::binary, Backup::none));
}

}  // namespace

TEST_CASE("a bake gives UV2 from its charts, the average light to what has changed, and probes to the rest",
          "[godot]") {
    GodotWorkshop shop;
    write_crate(shop);
    const NodeRef kept = shop.plain_box(Vec3(0), Vec3(32)), moved = shop.box({64, 0, 0}, {96, 32, 32}, "other");
    const NodeRef wall =
        shop.plain_box({4000, 0, 0}, {4032, 32, 32}, shop.entity("func_detail", {{"targetname", "wäll"}}));
    const NodeRef ground = add(shop.document, hills({-5000, 0, 0}, {{.material = Name("plain")}}));
    shop.plain_box({0, 0, 200}, {32, 32, 232}, shop.entity("func_door", {{"targetname", "door"}}));
    add(shop.document, Instance{.path = "res://prefabs/crate.gtm", .origin = {0, 100, 0}});
    shop.entity("light", {{"targetname", "switched"}});
    shop.entity("light", {{"targetname", "forced"}, {"bake_mode", "baked"}});
    shop.change_header(
        [](MapHeader& header) { header.properties = {{"sun_energy", "1"}, {"sun_bake_mode", "bounce"}}; });

    // As another editor's might be, without probes.
    LightMap bake{.size = {4, 3}, .light = std::vector(12, to_texel(glm::vec3(1)))};
    bake.shadow = bake.ao = std::vector<uint8_t>(12, 255);
    const Chart chart{.u = {1e-5, 0, 0, 0.25}, .v = {0, 0, 1e-3, 0.125}};
    for (const NodeRef ref : {kept, moved, wall, ground}) {
        const Node& node = shop.document.map().node(ref);
        bake.nodes.push_back({node.id, gtm::fingerprint(node)});
        bake.charts.push_back({node.id, ref == ground ? 0 : 2, chart.u, chart.v});
    }
    shop.document.commit({"Bake", gtm::store_bake(shop.document.map(), bake, {})});
    move_node(shop.document, moved, {0, 0, 8});
    CHECK(contains(shop.build().problems.back().message, "turn off Rendering > Lightmapping"));
    shop.folder.write(
        "project.godot",
        "; A "
        "comment.\r\nconfig_version=5\r\n\r\n[rendering]\r\n\r\nlightmapping/lightmap_gi/use_bicubic_filter=false\r\n");
    const std::vector<Problem> problems = shop.build().problems;
    REQUIRE(problems.size() == 1);
    CHECK(problems[0].node == moved);
    CHECK(contains(problems[0].message, "has changed since the light was baked"));

    Json nodes =
        shop.probe({{"arrays", true}, {"properties", {"gi_mode", "light_bake_mode", "shadowmask_mode"}}})["nodes"];
    for (const char* path : {"World/cell_0_0_0/Mesh", "World/cell_-2_0_0/Mesh", "wäll/Mesh"}) {
        CAPTURE(path);
        CHECK(nodes[path]["gi_mode"] == 1);
        for (const Json& surface : nodes[path]["surfaces"]) {
            REQUIRE(surface["uv2"].size() == surface["vertices"]);
            for (size_t at = 0; at < surface["uv2"].size(); ++at) {
                const Vec3 point = (vector_of(surface["positions"][at]) + vector_of(nodes[path]["position"])) * 32.0;
                const bool has_chart = surface["name"] == "plain" && (point.x < 0 || surface["normals"][at][1] > 0.9);
                const Vec2 expected = has_chart ? chart.at(point) * Vec2(1, 0.75) : Vec2(0.5, 0.875);
                REQUIRE(near(Vec2(vector_of(surface["uv2"][at])), expected, 1e-6));
            }
        }
    }
    for (const char* path : {"World/cell_0_0_0/Mesh2", "door/Mesh"}) {
        CHECK(nodes[path]["gi_mode"] == 2);
        CHECK(nodes[path]["surfaces"][0]["uv2"].empty());
    }
    CHECK(nodes["Sun"]["light_bake_mode"] == 2);
    CHECK(nodes["switched"]["light_bake_mode"] == 0);
    CHECK(nodes["forced"]["light_bake_mode"] == 1);
    CHECK(nodes["LightMap"]["shadowmask_mode"] == 1);

    shop.document.commit({"Remove", gtm::remove_bake(shop.document.map())});
    shop.build();
    CHECK_FALSE(contains(must(read_file(shop.scene())), "LightMap"));
    CHECK_FALSE(std::filesystem::exists(shop.folder / "maps/level.built/light_atlas.res"));
}

TEST_CASE("Godot shows a baked room away from the origin as the editor does, in both renderers", "[godot][gui]") {
    Workshop studio;
    // All but the first spare a software renderer work that the picture does not show.
    studio.folder.write("project.godot", R"(config_version=5
[rendering]
lightmapping/lightmap_gi/use_bicubic_filter=false
lights_and_shadows/directional_shadow/size=1024
lights_and_shadows/directional_shadow/soft_shadow_filter_quality=0
lights_and_shadows/positional_shadow/soft_shadow_filter_quality=0
reflections/sky_reflections/ggx_samples=4
reflections/sky_reflections/texture_array_reflections=false
reflections/sky_reflections/roughness_layers=3
)");
    for (const auto& [name, color] : {std::pair("plain", "0.75, 0.75, 0.7"), {"red", "0.8, 0.15, 0.1"}})
        studio.folder.write(
            std::string("textures/") + name + ".tres",
            std::string("[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nalbedo_color = Color(") +
                color + ", 1)\n");
    write_crate(studio);
    studio.folder.write("cube.tscn",
                        "[gd_scene format=3]\n[ext_resource type=\"Material\" path=\"res://textures/plain.tres\" "
                        "id=\"1\"]\n[sub_resource type=\"BoxMesh\" id=\"2\"]\nmaterial = ExtResource(\"1\")\n[node "
                        "name=\"Cube\" type=\"MeshInstance3D\"]\nmesh = SubResource(\"2\")\n");
    // A cell's border runs through it.
    const Vec3 home(5120, 640, -7000);
    const auto box = [&](const Vec3& min, const Vec3& max, const char* material = "plain", NodeRef parent = root) {
        return studio.box(home + min, home + max, material, parent);
    };
    box({-200, -16, -200}, {200, 0, 200});
    box({-216, 0, -200}, {-200, 160, 200}, "red");
    box({200, 0, -200}, {216, 160, 200});
    box({-200, 0, -216}, {200, 160, -200});
    box({-200, 0, 200}, {200, 160, 216});
    box({-216, 160, -216}, {-40, 176, 216});
    box({60, 160, -216}, {216, 176, 216});
    box({-40, 160, -40}, {60, 176, 216});
    box({100, 0, -120}, {130, 160, -90});
    const NodeRef moved = box({-190, 0, -190}, {-150, 40, -150});
    box({20, 0, -196}, {70, 90, -188}, "plain", studio.entity("func_door"));
    add(studio.document, Instance{.path = "res://prefabs/crate.gtm", .origin = home + Vec3(-40, 0, -20)});
    studio.entity("prop_model", {{"model", "res://cube.tscn"}}, home + Vec3(60, 16, -10));
    studio.entity("light", {{"light_color", "90 140 255"}, {"light_energy", "3"}, {"omni_range", "8"}},
                  home + Vec3(170, 110, 60));
    studio.change_header(
        [](MapHeader& header) { header.properties = {{"sun_angles", "-55 50"}, {"sun_energy", "2"}}; });
    // Small texels, since the Vulkan driver of Mesa 22 does not filter a light map.
    const BakeSettings settings{.quality = "preview", .texel_size = 4};
    const BakeReport baked = bake_light(studio.document.map(), studio.map_file(), settings);
    REQUIRE(baked.light_map);
    studio.document.commit({"Bake", gtm::store_bake(studio.document.map(), *baked.light_map, settings)});
    move_node(studio.document, moved, {8, 0, 8});

    const View view{.camera = {.position = home + Vec3(0, 80, 190), .yaw = 0, .pitch = -0.1}, .size = {400, 300}};
    const Image ours = [&] {
        const WindowlessContext context;
        Document shown(studio.document.map(), studio.map_file());
        Easel easel(shown);
        const Picture picture{.view = view, .grid_step = 0, .edges = false, .lit = true};
        easel.load_for(picture);
        return easel.image_of(picture);
    }();
    const Screen screen(studio.folder / "display");
    REQUIRE_FALSE(has_error(godot::build_scene(studio.document.map(), studio.map_file()).problems));
    for (const bool forward_plus : {false, true}) {
        CAPTURE(forward_plus);
        const Image theirs = lit_photograph(studio, view, {.display = screen.display(), .forward_plus = forward_plus});
        std::vector<double> gaps;
        const auto gap_at = [&](const glm::ivec2& at) {
            const Vec3 gap = glm::abs(color_at(ours, {at.x, ours.size.y - 1 - at.y}) - color_at(theirs, at));
            return gap[major_axis(gap)];
        };
        gaps.reserve(ours.pixels.size() / 4);
        for (int pixel = 0; pixel < ours.size.x * ours.size.y; ++pixel)
            gaps.push_back(gap_at({pixel % ours.size.x, pixel / ours.size.x}));
        std::ranges::sort(gaps);
        CHECK(gaps[gaps.size() / 2] <= 3);
        CHECK(gaps[gaps.size() * 95 / 100] <= 8);
        // The box that was moved, the door, the instance and the prop. The editor draws stripes on the first.
        for (const Vec3& point : {Vec3(-162, 20, -142), Vec3(45, 45, -188), Vec3(-24, 16, 12), Vec3(60, 16, 6)}) {
            CAPTURE(point);
            double least = 255;
            for (int x = -5; x <= 5; ++x)
                least = std::min(least, gap_at(view.project(home + point).value() + Vec2(x, 0)));
            CHECK(least <= 6);
        }
    }
}

}  // namespace trowel::test
