#include "tests/godot/godot.h"

using namespace trowel;
using namespace trowel::test;

TEST_CASE("Godot gets scatter sets as MultiMeshes with collision and range, and scripted scenes one by one",
          "[godot]") {
    GodotWorkshop shop;
    // A wedge a metre each way, which is high at -Z.
    shop.folder.write("wedge.obj",
                      "mtllib wedge.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0 1 0\nv 1 1 0\n"
                      "f 1 2 3 4\nf 4 3 6 5\nf 1 5 6 2\nf 1 4 5\nf 2 6 3\n");
    shop.folder.write("wedge.mtl", "newmtl red\nKd 1 0 0\n");
    shop.folder.write("lamp.gd", "extends Node3D\nfunc _ready() -> void:\n\tadd_to_group(\"ran\")\n");
    shop.folder.write("lamp.tscn", R"([gd_scene format=3]
[ext_resource type="Script" path="res://lamp.gd" id="1"]
[sub_resource type="StandardMaterial3D" id="blue"]
albedo_color = Color(0, 0, 1, 1)
[sub_resource type="BoxMesh" id="box"]
material = SubResource("blue")
size = Vector3(1, 2, 3)
[node name="Lamp" type="MeshInstance3D"]
mesh = SubResource("box")
script = ExtResource("1")
)");
    const auto add_set = [&](Scatter scatter, const std::vector<Placement>& placements) {
        scatter.items = {{.source = "res://wedge.obj"}, {.source = "res://lamp.tscn"}, {.source = "res://gone.glb"}};
        scatter.placements = TiledArray<Placement, 256>(placements);
        add(shop.document, std::move(scatter));
    };
    add_set({.name = Name("Props")}, {{0, {0, 0, 0}, {0, 90, 0}, 2},
                                      {0, {320, 0, 0}},
                                      {0, {3200, 0, 0}},
                                      {1, {0, 64, 640}},
                                      {2, Vec3(0)},
                                      {9, Vec3(0)}});
    add_set({.name = Name("Props"), .collision = Scatter::Collision::trimesh, .material = Name("other")},
            {{0, {640, 32, 0}}});
    add_set({.name = Name("Gra\"ss"),
             .kind = Scatter::Kind::foliage,
             .collision = Scatter::Collision::none,
             .cast_shadows = false,
             .visibility_range = 2400,
             .chunk_size = 0},
            {{1, {960, 0, 0}}, {1, {9600, 0, 0}}});

    Document prefab;
    add(prefab, Scatter{.name = Name("Inner"),
                        .items = {{.source = "res://wedge.obj"}},
                        .placements = TiledArray<Placement, 256>(std::vector<Placement>{{0, {64, 0, 0}}})});
    add(prefab, Entity{Name("prop_model"), {128, 32, 0}, Vec3(0), {{"model", "res://wedge.obj"}}});
    shop.folder.write("yard.gtm", saved_text(prefab.map()));
    add(shop.document, Instance{"res://yard.gtm", {1600, 0, 0}, {0, 90, 0}});

    const godot::BuildReport report = shop.build();
    const auto mentions = [&](std::string_view text) {
        return std::ranges::any_of(report.problems, [&](const Problem& one) { return contains(one.message, text); });
    };
    CHECK(mentions("gone.glb"));
    CHECK(mentions("1 placement is of no item"));
    CHECK(shop.build().written == 0);
    const Json answer =
        run_in_godot(shop.folder / "", "scatter.gd",
                     {{"scene", "res://maps/level.tscn"},
                      {"rays", {{0.5, 9, -1}, {20.5, 9, 0.25}, {30, 9, 0}, {50.25, 9, -2.5}, {50.25, 9, -4.5}}}});
    const Json& batches = answer["batches"];
    INFO(answer.dump());
    REQUIRE(batches.size() == 5);
    const Json& near_wedges = batches.at("World/Scatter/Props/cell_0_0_0/wedge_1");
    CHECK(near_wedges["buffer"] == Json{0, 0, 2, 0, 0, 2, 0, 0, -2, 0, 0, 0, 1, 0, 0, 10, 0, 1, 0, 0, 0, 0, 1, 0});
    CHECK((near_wedges["color"] == "ff0000" && near_wedges["shadows"] == 1 && near_wedges["range"] == 0));
    CHECK(batches.at("World/Scatter/Props/cell_1_0_0/wedge_1")["count"] == 1);
    CHECK(contains(batches.at("World/Scatter/Props_2/cell_0_0_0/wedge_1")["override"].get<std::string>(), "other"));
    const Json& lamps = batches.at("World/Scatter/Gra_ss/cell_0_0_0/lamp_2");
    CHECK((lamps["count"] == 2 && lamps["color"] == "0000ff" && lamps["shadows"] == 0 && lamps["range"] == 75));
    CHECK(vector_of(lamps["size"]) == Vec3(1, 2, 3));
    CHECK(answer["scripted"] == Json{{0, 2, 20}});
    CHECK(std::abs(answer["rays"][0].get<double>() - 1.5) < 0.01);
    CHECK(std::abs(answer["rays"][1].get<double>() - 1.75) < 0.01);
    CHECK(answer["rays"][2].is_null());
    CHECK(std::abs(answer["rays"][3].get<double>() - 0.75) < 0.01);
    CHECK(std::abs(answer["rays"][4].get<double>() - 1.75) < 0.01);
}
