// Built scenes, as real Godot loads them.

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <fmt/format.h>

#include "engine/export/godot/launch.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/godot/godot.h"

namespace trowel::test {
namespace {

using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

std::vector<Json> all_surfaces(const Json& answer) {
    std::vector<Json> surfaces;
    for (const Json& node : answer["nodes"])
        for (const Json& surface : node.value("surfaces", Json::array())) surfaces.push_back(surface);
    return surfaces;
}

double total_area(const Json& answer) {
    double area = 0;
    for (const Json& surface : all_surfaces(answer)) area += surface["area"].get<double>();
    return area;
}

size_t count_of(const Json& answer, std::string_view type) {
    size_t count = 0;
    for (const Json& node : answer["nodes"]) count += node["class"] == type;
    return count;
}

}  // namespace

TEST_CASE("the built demo loads in stock Godot, and generated materials and blends keep their maps", "[godot]") {
    const Scratch scratch;
    const Path project = scratch / "demo";
    std::filesystem::copy(data_folder() / "demo", project, std::filesystem::copy_options::recursive);
    std::filesystem::remove(project / "textures/brick/red.tres");
    const Path map = project / "maps/courtyard.gtm";
    const Finished built = run_program("trowel-cli", {"build", map});
    REQUIRE(built.status == 0);
    CHECK(built.out == (project / "maps/courtyard.tscn").string() + "\n");
    CHECK(!contains(built.err, "warning"));
    CHECK(std::filesystem::file_size(project / "maps/courtyard.tscn") < 8000);
    must(godot::import_assets(godot_program(), find_project(map)));
    CHECK(contains(must(read_file(project / "textures/brick/red.png.import")), "mipmaps/generate=true"));
    // Nothing has changed, so Godot is not needed again.
    must(godot::import_assets("/no/such/program", find_project(map)));

    const Json answer = run_in_godot(project, "probe.gd", {{"scene", "res://maps/courtyard.tscn"}});
    std::vector<Problem> problems;
    const Level level =
        make_level(must(load_map(map)).map, map, MaterialCatalog(find_project(map)), {}, problems).value();
    CHECK_THAT(total_area(answer), WithinRel(drawn_area(level) / 32 / 32, 1e-3));
    std::string materials;
    for (const Json& surface : all_surfaces(answer))
        materials += surface["material"].dump() + surface["maps"].dump() + "\n";
    INFO(materials);
    CHECK(contains(materials, "\"res://textures/stone/blocks.tres\""));
    CHECK(contains(materials, R"(["red.png","red_roughness.png","red_normal.png"])"));
    CHECK(contains(materials, R"("grass.png","grass_normal.png","grass_roughness.png")"));
    CHECK(contains(materials, R"("dirt.png","dirt_normal.png","dirt_roughness.png")"));
}

TEST_CASE("rays and bodies stop on brushes, displacements, meshes and terrain, wherever the root is", "[godot]") {
    GodotWorkshop shop;
    const double scale = GENERATE(32, 13);
    const bool hulls = GENERATE(false, true);
    shop.folder.write("trowel.json",
                      Json{{"units_per_meter", scale}, {"convex_collision", hulls}, {"cell_size", 256}}.dump());
    if (scale == 13)
        shop.folder.write("project.godot", "config_version=5\n[physics]\n3d/physics_engine=\"Jolt Physics\"\n");
    const auto slab = [](int lane, double top) { return Box{{lane * 512 - 64, -16, -64}, {lane * 512 + 64, top, 64}}; };
    add_box(shop.document, slab(0, 8), "plain");
    add(shop.document, mound(slab(1, 0), 24, "plain"));
    add(shop.document, Mesh{box_brush(slab(2, 40), Name("plain"))});
    add(shop.document, hills({3 * 512 - 256, 0, -256}, {{Name("plain")}}));
    add_box(shop.document, slab(4, 12), "plain", shop.entity("func_door"));
    add_box(shop.document, slab(5, 20), "special/clip");
    Polygons open_top = box_brush(slab(6, 28), Name("plain"));
    open_top.faces[2].material = Name("special/skip");
    add(shop.document, Brush{open_top});
    add_box(shop.document, slab(7, 8), "special/skip");
    add_box(shop.document, slab(8, 8), "plain", shop.entity("func_illusionary"));
    add_box(shop.document, slab(9, 8), "plain", shop.entity("trigger_once"));
    const std::vector<double> tops = {8, 24, 40, 16, 12, 20, 28};

    const Vec3 move(100, 7, -50);
    Json starts;
    for (int lane = 0; lane < 10; ++lane) starts.push_back(json_of(Vec3(lane * 512 + 1, 64, 2) / scale + move));
    const Json answer = shop.probe({{"move", json_of(move)}, {"rays", starts}, {"drops", starts}});
    for (size_t lane = 0; lane < starts.size(); ++lane) {
        CAPTURE(scale, hulls, lane);
        if (lane < tops.size()) {
            CHECK_THAT(answer["rays"][lane].get<double>(), WithinAbs(tops[lane] / scale + move.y, 1e-3));
            CHECK_THAT(answer["drops"][lane].get<double>(), WithinAbs(tops[lane] / scale + move.y, 0.05));
        } else {
            CHECK(answer["rays"][lane].is_null());
            CHECK(answer["drops"][lane] < -10);
        }
    }
    CHECK(answer["nodes"].contains("World/cell_0_0_0/Hull") == hulls);
    CHECK(answer["nodes"].contains("World/cell_0_0_0/Collision") == !hulls);
    CHECK(near(vector_of(answer["nodes"]["World/cell_0_0_0/Mesh"]["position"]), move));
}

TEST_CASE("a character crosses seams and cell borders without snagging, and the walker climbs stairs", "[godot]") {
    GodotWorkshop shop;
    shop.folder.write("trowel.json", R"({"cell_size": 128})");
    if (GENERATE(false, true))
        shop.folder.write("project.godot", "config_version=5\n[physics]\n3d/physics_engine=\"Jolt Physics\"\n");
    // Tiles of unequal depth, so that their sides are only partly covered and stay.
    for (int tile = -2; tile < 40; ++tile)
        shop.plain_box({-64, -16 - tile % 3 * 4, -32 * tile - 32}, {256, 0, -32 * tile});
    for (int step = 1; step <= 6; ++step) shop.plain_box({-64, 0, -640}, {64, step * 16, -128 - step * 16});
    shop.plain_box({-64, 96, -640}, {64, 96 + 32, -512});
    shop.build();
    const Json answer = run_in_godot(shop.folder / "", "walk.gd",
                                     {{"scene", "res://maps/level.tscn"},
                                      {"walker", data_folder() / "godot/walker.gd"},
                                      {"start", {0, 0.05, 0}},
                                      {"capsule_start", {5, 0.01, 0}},
                                      {"frames", 300}});
    CAPTURE(answer.dump());
    CHECK(near(vector_of(answer["capsule"]), {5, 0, -25}, 0.1));
    CHECK(answer["slowest"] > 0.9 * 5 / 60);
    // On the top step, against the wall that is too high for it.
    CHECK(near(vector_of(answer["walker"]), {0, 3, -16 + 0.375}, 0.05));
}

TEST_CASE("Godot's mesh has the mesher's corners, normals and UVs, with tangents that follow them", "[godot]") {
    GodotWorkshop shop;
    Polygons shape = box_brush({{8, 16, 24}, {72, 48, 120}}, Name("plain"));
    for (size_t at = 0; at < 6; ++at) {
        shape.faces[at].uv.offset = {7, -11};
        shape.faces[at].uv.scale = {at % 2 ? 0.5 : -0.5, at / 2 % 2 ? 2 : -2};
    }
    transform_polygons(shape, {rotation_from_angles(Vec3(GENERATE(0, 35))), Vec3(0)}, Alignment::locked);
    Surfaces shown;
    mesh_node(shop.document.map().node(add(shop.document, Brush{shape})), {}, shown);

    const Json surface = all_surfaces(shop.probe({{"arrays", true}})).at(0);
    REQUIRE(surface["vertices"] == shown.vertices.size());
    CHECK(surface["uv2"].empty());
    for (size_t at = 0; at < shown.vertices.size(); ++at) {
        CAPTURE(at);
        const SurfaceVertex& vertex = shown.vertices[at];
        CHECK(near(vector_of(surface["positions"][at]), vertex.position / 32.0, 1e-5));
        CHECK(near(vector_of(surface["normals"][at]), vertex.normal, 1e-3));
        CHECK(near(Vec2(vector_of(surface["uv"][at])), vertex.uv / Vec2(128, 32), 1e-5));
        const Projection& projection = shape.faces[at / 4].uv;
        const Json& parts = surface["tangents"];
        const Vec3 tangent(parts[4 * at], parts[4 * at + 1], parts[4 * at + 2]);
        const Vec3 up = glm::cross(Vec3(vertex.normal), tangent) * parts[4 * at + 3].get<double>();
        CHECK(near(tangent, glm::normalize(projection.u_axis * projection.scale.x), 1e-3));
        CHECK(near(up, -glm::normalize(projection.v_axis * projection.scale.y), 1e-3));
    }
}

TEST_CASE("a large level keeps its area, in cells with occluders and one surface for each material", "[godot]") {
    GodotWorkshop shop;
    shop.folder.write("trowel.json", R"({"cell_size": 8192})");
    EditBuilder builder(shop.document.map());
    const auto add_cube = [&](const Vec3& min, double size, const std::string& material) {
        builder.add({.content = Brush{box_brush({min, min + size}, Name(material))}},
                    shop.document.map().first_child(root));
    };
    for (int k = 0; k < 3000; ++k) add_cube(Vec3(k % 60, 0, k / 60) * 64.0, 32, "plain");
    for (int k = 0; k < 300; ++k) add_cube({8192, 0, k * 10}, 8, fmt::format("absent{}", k));
    add_cube({-8192, 0, 0}, 128, "other");
    shop.document.commit({"Add", builder.finish()});

    const Json answer = shop.probe();
    CHECK_THAT(total_area(answer), WithinRel(6 * (3000 + 300 / 16.0 + 16), 1e-4));
    const Json& nodes = answer["nodes"];
    REQUIRE(nodes["World/cell_0_0_0/Mesh"]["surfaces"].size() == 1);
    CHECK(nodes["World/cell_0_0_0/Mesh"]["surfaces"][0]["vertices"] == 72000);
    CHECK(nodes["World/cell_1_0_0/Mesh"]["surfaces"].size() + nodes["World/cell_1_0_0/Mesh2"]["surfaces"].size() ==
          300);
    CHECK(nodes["World/cell_-1_0_0/Occluder"]["triangles"] == 12);
    CHECK(count_of(answer, "OccluderInstance3D") == 1);
}

TEST_CASE("UV2 gives every face a place of its own, in proportion to its size", "[godot]") {
    GodotWorkshop shop;
    shop.folder.write("trowel.json", R"({"lightmap_uv2": true, "lightmap_texel_size": 4})");
    for (int k = 0; k < 8; ++k) shop.box({k * 256, 0, 0}, {k * 256 + 16 + k * 24, 64, 32}, k % 2 ? "plain" : "other");
    const Json answer = shop.probe(
        {{"arrays", true}, {"properties", {"mesh:lightmap_size_hint:x", "mesh:lightmap_size_hint:y", "gi_mode"}}});
    const Json& mesh = answer["nodes"]["World/cell_0_0_0/Mesh"];
    CHECK(mesh["gi_mode"] == 1);
    const Vec3 atlas(mesh["mesh:lightmap_size_hint:x"], mesh["mesh:lightmap_size_hint:y"], 0);
    std::vector<Box> charts;
    double texels = 0;
    for (const Json& surface : mesh["surfaces"]) {
        for (size_t first = 0; first < surface["uv2"].size(); first += 4) {
            Box chart;
            for (size_t at = first; at < first + 4; ++at) chart.add(vector_of(surface["uv2"][at]) * atlas);
            CHECK((chart.min.x > 0 && chart.min.y > 0 && chart.max.x < atlas.x && chart.max.y < atlas.y));
            CHECK(std::ranges::none_of(charts, [&](const Box& other) { return other.grown(3).touches(chart); }));
            charts.push_back(chart);
            texels += chart.size().x * chart.size().y;
        }
    }
    double area = 0;
    for (const Json& surface : mesh["surfaces"]) area += surface["area"].get<double>();
    CHECK_THAT(texels, WithinRel(area * 8 * 8, 1e-3));
}

TEST_CASE("a brush entity has a whole hull for each brush, about its origin brush", "[godot]") {
    GodotWorkshop shop;
    shop.folder.write("trowel.json", R"({"units_per_meter": 13})");
    const NodeRef door = shop.entity("func_door", {{"targetname", "gate"}, {"collision_layer", "1, 3"}});
    shop.plain_box({0, 0, 0}, {26, 52, 13}, door);
    Polygons second = box_brush({{26, 0, 0}, {39, 13, 13}}, Name("plain"));
    second.faces[0].material = Name("special/skip");
    add(shop.document, Brush{second}, door);
    shop.box({11, -2, -2}, {15, 2, 2}, "special/origin", door);

    const Json answer = shop.probe({{"properties", {"collision_layer"}}});
    const Json& nodes = answer["nodes"];
    CHECK(nodes["gate"]["class"] == "AnimatableBody3D");
    CHECK(nodes["gate"]["collision_layer"] == 5);
    CHECK(near(vector_of(nodes["gate"]["position"]), {1, 0, 0}));
    CHECK(count_of(answer, "CollisionShape3D") == 2);
    Box hull;
    for (const Json& point : nodes["gate/Hull2"]["points"]) hull.add(vector_of(point));
    CHECK(nodes["gate/Hull2"]["points"].size() == 8);
    CHECK(hull == Box{{1, 0, 0}, {2, 1, 1}});
    CHECK_THAT(total_area(answer), WithinAbs(28 + 5, 1e-3));
}

TEST_CASE("a material that Godot could not load is replaced, with a warning", "[godot]") {
    GodotWorkshop shop;
    shop.folder.write("textures/garbled.tres", "<<<<<<< ours\n");
    shop.folder.write("textures/bumpy.tres",
                      "[gd_resource type=\"StandardMaterial3D\" format=3]\n[ext_resource type=\"Texture2D\" "
                      "path=\"gone.png\" id=\"1\"]\n"
                      "[resource]\nnormal_enabled = true\nnormal_texture = ExtResource(\"1\")\n");
    shop.box({0, 0, 0}, {32, 32, 32}, "garbled");
    shop.box({64, 0, 0}, {96, 32, 32}, "bumpy");
    shop.box({128, 0, 0}, {160, 32, 32}, "dev/orange");
    const std::vector<Problem> problems = shop.build().problems;
    REQUIRE(problems.size() == 2);
    CHECK(contains(problems[1].message, "gone.png"));
    const std::vector<Json> surfaces = all_surfaces(shop.probe());
    CHECK(surfaces.at(0)["maps"].at(0) == "missing.res");
    CHECK(contains(surfaces.at(2)["maps"].dump(), "orange"));
}

TEST_CASE("lights, the sun, sky and fog come from their keys", "[godot]") {
    GodotWorkshop shop;
    shop.change_header([](MapHeader& header) {
        header.properties.insert({{"sun_angles", "-30 90"},
                                  {"sun_color", "1.0 0.5 0"},
                                  {"fog_density", "0.25"},
                                  {"sky_top_color", "51 0 0"}});
    });
    shop.entity("light", {{"targetname", "lamp"}, {"light_color", "255 51 0"}, {"start_on", "0"}, {"shadows", "Yes"}},
                {32, 64, 96});
    add(shop.document,
        Entity{.classname = Name("light_spot"), .angles = {-90, 0, 0}, .properties = {{"spot_range", "4"}}});
    const Json nodes =
        shop.probe({{"properties",
                     {"light_color:g", "omni_range", "spot_range", "light_energy", "visible", "shadow_enabled",
                      "environment:fog_density", "environment:sky:sky_material:sky_top_color:r"}}})["nodes"];
    CHECK(near(vector_of(nodes["Sun"]["forward"]), {-std::sqrt(0.75), -0.5, 0}, 1e-5));
    CHECK(nodes["Sun"]["light_color:g"] == 0.5);
    CHECK(nodes["Environment"]["environment:fog_density"] == 0.25);
    CHECK_THAT(nodes["Environment"]["environment:sky:sky_material:sky_top_color:r"].get<double>(),
               WithinAbs(0.2, 1e-6));
    const Json &lamp = nodes["lamp"], &spot = nodes["light_spot_3"];
    CHECK(lamp["class"] == "OmniLight3D");
    CHECK(near(vector_of(lamp["position"]), {1, 2, 3}));
    CHECK_THAT(lamp["light_color:g"].get<double>(), WithinAbs(0.2, 1e-6));
    CHECK((lamp["omni_range"] == 10 && lamp["visible"] == false && lamp["shadow_enabled"] == true));
    CHECK((spot["spot_range"] == 4 && spot["light_energy"] == 1.5));
    CHECK(near(vector_of(spot["forward"]), {0, -1, 0}, 1e-5));
}

TEST_CASE("any text in names and properties arrives as the same text", "[godot]") {
    GodotWorkshop shop;
    const std::string awkward =
        "a\"]\n[node name=\"Extra\" type=\"Node\" parent=\".\"]\nscript = 1\t\x01 é 門 \\n %s {} \\";
    const Properties properties = {{"targetname", "../" + awkward}, {awkward, awkward}, {"script", "res://absent.gd"}};
    shop.change_header([&](MapHeader& header) { header.properties["message"] = awkward; });
    add(shop.document,
        Entity{.classname = Name(awkward), .properties = properties, .outputs = {{awkward, "b", "c", awkward, 0.5}}});
    shop.box({0, 0, 0}, {32, 32, 32}, "../" + awkward, shop.entity("func_door", properties));
    shop.entity("info_null", {{"targetname", "World"}});

    const Json answer = shop.probe();
    CHECK(answer["nodes"]["."]["meta"]["properties"]["message"] == awkward);
    CHECK(answer["nodes"].contains("World_5"));
    CHECK(answer["nodes"].size() == 9);
    CHECK(all_surfaces(answer).at(0)["name"] == "../" + awkward);
    size_t carriers = 0;
    for (const Json& node : answer["nodes"]) {
        if (node["meta"].value("properties", Json()) != Json(properties)) continue;
        ++carriers;
        if (node["class"] != "Marker3D") continue;
        CHECK(node["groups"] == Json::array({awkward}));
        CHECK(node["meta"]["outputs"][0]["parameter"] == awkward);
    }
    CHECK(carriers == 2);
}

TEST_CASE("nodes that a user adds in an inheriting or instancing scene survive a rebuild", "[godot]") {
    GodotWorkshop shop;
    shop.plain_box({0, 0, 0}, {32, 32, 32}, shop.entity("func_door"));
    shop.build();
    const std::string head =
        "[gd_scene format=3]\n[ext_resource type=\"PackedScene\" path=\"res://maps/level.tscn\" id=\"1\"]\n";
    shop.folder.write("inherits.tscn", head +
                                           "[node name=\"Mine\" instance=ExtResource(\"1\")]\n"
                                           "[node name=\"Bell\" type=\"Marker3D\" parent=\"func_door_2\"]\n");
    shop.folder.write(
        "game.tscn",
        head +
            "[node name=\"Game\" type=\"Node3D\"]\n[node name=\"Level\" parent=\".\" instance=ExtResource(\"1\")]\n"
            "[node name=\"Bell\" type=\"Marker3D\" parent=\"Level/func_door_2\"]\n[editable path=\"Level\"]\n");
    shop.entity("func_door");
    shop.plain_box({64, 0, 0}, {96, 32, 32});
    CHECK(near(vector_of(shop.probe({{"scene", "res://inherits.tscn"}})["nodes"].at("func_door_2/Bell")["position"]),
               Vec3(0.5)));
    CHECK(shop.probe({{"scene", "res://game.tscn"}})["nodes"].contains("Level/func_door_2/Bell"));
}

}  // namespace trowel::test
