#include <catch2/generators/catch_generators.hpp>
#include <fmt/format.h>

#include "engine/project/model_file.h"
#include "engine/project/model_library.h"
#include "tests/support/support.h"

using namespace trowel;
using namespace trowel::test;

namespace {

constexpr std::string_view floor_obj =
    "mtllib my floor.mtl\no Floor\nv 0 0 0\nv 0 0 2\nv 1 0 2\nv 1 0 0\nvt 0 0\nvt 1 0.25\nusemtl Old red\n"
    "f 1/1 2/1 3/2 4/2\n";

/// One triangle in the XY plane, a metre each way, facing +Z.
Path write_gltf(const Scratch& scratch, std::string_view rest, std::string_view indices = "0,1,2") {
    std::vector<float> numbers = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
    std::string bytes(reinterpret_cast<const char*>(numbers.data()), 4 * numbers.size());
    bytes += std::string(12, 0) + static_cast<char>(indices[0] - '0') + static_cast<char>(indices[2] - '0') +
             static_cast<char>(indices[4] - '0');
    scratch.write("one data.bin", bytes);
    return scratch.write("one.gltf", fmt::format(R"({{"asset": {{"version": "2.0"}},
        "buffers": [{{"uri": "one%20data.bin", "byteLength": 99}}], "bufferViews": [{{"buffer": 0, "byteLength": 99}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}},
                      {{"bufferView": 0, "byteOffset": 96, "componentType": 5121, "count": 3, "type": "SCALAR"}},
                      {{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC4"}},
                      {{"bufferView": 0, "byteOffset": 84, "componentType": 5121, "count": 3, "type": "VEC4"}}],
        "images": [{{"uri": "my%20leaf.png"}}], "textures": [{{"source": 0}}],
        "materials": [{{"name": "Leaf", "alphaMode": "MASK", "doubleSided": true,
                        "pbrMetallicRoughness": {{"baseColorFactor": [0.2140, 1, 1, 1], "baseColorTexture": {{"index": 0}}}}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "WEIGHTS_0": 2, "JOINTS_0": 3}},
                                      "indices": 1, "material": 0}}]}}],
        "scenes": [{{"nodes": [0]}}], {}}})",
                                                 rest));
}

Project project_in(const Scratch& scratch) {
    Project project{.root = (scratch / "x").parent_path()};
    project.models = ModelLibrary::of(project);
    return project;
}

bool spans(const Model& model, const Box& box) {
    INFO(Catch::Detail::stringify(model.bounds));
    return near(model.bounds.min, box.min, 1e-3) && near(model.bounds.max, box.max, 1e-3);
}

/// Positive if the triangles face outward. Fails if a vertex's normal disagrees with its triangle.
double volume_of(const Model& model) {
    double volume = 0;
    bool agrees = true;
    for (const ModelPart& part : model.parts) {
        for (size_t k = 0; k < part.indices.size(); k += 3) {
            const auto corner = [&](size_t at) { return Vec3(part.vertices[part.indices[k + at]].position); };
            volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
            agrees &= glm::dot(glm::cross(corner(1) - corner(0), corner(2) - corner(0)),
                               Vec3(part.vertices[part.indices[k]].normal)) >= 0;
        }
    }
    CHECK(agrees);
    return volume;
}

}  // namespace

TEST_CASE("a glTF model has its nodes' transforms, its materials, and no collision-only objects") {
    const Scratch scratch;
    const Project project = project_in(scratch);
    const Path file = write_gltf(scratch, R"("nodes": [{"translation": [10, 0, 0], "children": [1, 2]},
        {"name": "Leaf.001", "mesh": 0, "scale": [-2, 2, 2]}, {"name": "Hull-colonly", "mesh": 0}])");
    const Model model = must(read_model(file, project));
    REQUIRE(model.parts.size() == 1);
    CHECK(spans(model, {{8, 0, 0}, {10, 2, 0}}));
    CHECK(model.parts[0].vertices[0].normal == glm::vec3(0, 0, 1));
    volume_of(model);
    const ModelMaterial& material = model.materials.at(model.parts[0].material);
    CHECK((material.cut_out && material.two_sided));
    CHECK(material.image == scratch / "my leaf.png");
    CHECK(std::abs(material.albedo.r - 0.5) < 0.001);

    CHECK(spans(must(read_model(file, project, "Leaf_001")), {{-2, 0, 0}, {0, 2, 0}}));
    CHECK(contains(refusal(read_model(file, project, "Twig")), "no node named \"Twig\""));
    scratch.write("wind.tres",
                  "[gd_resource type=\"StandardMaterial3D\"]\n[resource]\nalbedo_color = Color(0, 1, 0, 1)\n");
    scratch.write("one.gltf.import", R"([params]
nodes/root_scale=0.5
_subresources={
"materials": {
"Leaf": {
"use_external/enabled": true,
"use_external/fallback_path": "res://wind.tres",
"use_external/path": "uid://b4"
}
}
}
)");
    const Model imported = must(read_model(file, project));
    CHECK(spans(imported, {{4, 0, 0}, {5, 1, 0}}));
    CHECK(imported.materials.at(0).resource == scratch / "wind.tres");
    CHECK(imported.materials[0].albedo == Color(0, 1, 0, 1));
}

TEST_CASE("a skin is placed by its joints and not by its own node") {
    const Scratch scratch;
    const Path file = write_gltf(scratch, R"("skins": [{"joints": [2]}], "nodes": [{"children": [1, 2]},
        {"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"translation": [0, 3, 0]}])");
    CHECK(spans(must(read_model(file, project_in(scratch))), {{0, 3, 0}, {1, 4, 0}}));
}

TEST_CASE("a broken model is refused with its file and the cause") {
    const Scratch scratch;
    const auto why = [&](const Path& file) {
        const std::string message = refusal(read_model(file, project_in(scratch)));
        CHECK(contains(message, file.filename().string()));
        return message;
    };
    CHECK(contains(why(write_gltf(scratch, R"("nodes": [{"children": [0]}])")), "contains itself"));
    CHECK(contains(why(write_gltf(scratch, R"("nodes": [{"mesh": 4}])")), "no mesh 4"));
    CHECK(contains(why(write_gltf(scratch, R"("nodes": [{"mesh": 0}])", "0,1,7")), "index 7"));
    CHECK(contains(why(write_gltf(scratch, R"("extensionsRequired": ["KHR_draco_mesh_compression"])")), "compressed"));
    CHECK(contains(why(scratch.write("short.glb", "glTF")), "cannot be read as glTF"));
    CHECK(contains(why(scratch.write("comma.obj", "# x\nv 1,5 0 0\n")), "line 2"));
    CHECK(contains(why(scratch.write("beyond.obj", "v 0 0 0\nf 1 2 3\n")), "not there"));
    CHECK(contains(why(scratch.write("empty.obj", "")), "no faces"));

    // Each scene holds the next ten times over.
    for (int depth = 0; depth < 9; ++depth) {
        std::string text = fmt::format("[gd_scene format=3]\n[ext_resource path=\"s{}.tscn\" id=\"1\"]\n", depth + 1);
        text += "[node name=\"Top\" type=\"Node3D\"]\n";
        for (int k = 0; k < 10; ++k)
            text += fmt::format("[node name=\"N{}\" parent=\".\" instance=ExtResource(\"1\")]\n", k);
        scratch.write(fmt::format("s{}.tscn", depth), text);
    }
    CHECK(contains(why(scratch / "s4.tscn"), "more than 100,000 objects"));
}

TEST_CASE("an OBJ model reads the same however it was saved") {
    const Scratch scratch;
    const bool from_windows = GENERATE(false, true);
    const auto saved = [&](std::string_view text) {
        std::string result = from_windows ? "\xEF\xBB\xBF" : "";
        for (const char c : text) result.append(from_windows && c == '\n' ? " \r" : "") += c;
        return result;
    };
    scratch.write("my floor.mtl", saved("newmtl Old red\nKd 1 0 0\nmap_Kd maps\\red.png\n"));
    const Model model = must(read_model(scratch.write("floor.OBJ", saved(floor_obj)), project_in(scratch)));
    REQUIRE(model.parts.size() == 1);
    CHECK(model.parts[0].node == "Floor");
    CHECK(model.parts[0].indices.size() == 6);
    CHECK(model.parts[0].vertices[2].uv == glm::vec2(1, 0.75f));
    CHECK(model.parts[0].vertices[2].normal == glm::vec3(0, 1, 0));
    CHECK(model.materials.at(0).albedo == Color(1, 0, 0, 1));
    CHECK(model.materials[0].image == scratch / "maps/red.png");
    std::filesystem::remove(scratch / "my floor.mtl");
    CHECK(must(read_model(scratch / "floor.OBJ", project_in(scratch))).materials.at(0).name == "Old red");
}

TEST_CASE("Godot's primitive meshes have their default sizes and face outward") {
    const Scratch scratch;
    const auto [type, half, volume] = GENERATE(table<std::string, Vec3, double>({{"BoxMesh", Vec3(0.5), 1},
                                                                                 {"PrismMesh", Vec3(0.5), 0.5},
                                                                                 {"SphereMesh", Vec3(0.5), 0.524},
                                                                                 {"CylinderMesh", {0.5, 1, 0.5}, 1.571},
                                                                                 {"CapsuleMesh", {0.5, 1, 0.5}, 1.309},
                                                                                 {"TorusMesh", {1, 0.25, 1}, 0.925},
                                                                                 {"PlaneMesh", {1, 0, 1}, 0},
                                                                                 {"QuadMesh", {0.5, 0.5, 0}, 0}}));
    CAPTURE(type);
    const Path file = scratch.write("a.tscn", "[gd_scene format=3]\n[sub_resource type=\"" + type +
                                                  "\" id=\"m\"]\n[node name=\"A\" type=\"MeshInstance3D\"]\n"
                                                  "mesh = SubResource(\"m\")\n");
    const Model model = must(read_model(file, project_in(scratch)));
    CHECK(spans(model, {-half, half}));
    CHECK(std::abs(volume_of(model) - volume) < 0.01);
}

TEST_CASE("a scene shows the scenes and models in it, with its changes to them") {
    const Scratch scratch;
    const Project project = project_in(scratch);
    scratch.write("parts/floor.obj", floor_obj);
    scratch.write("parts/inner.tscn", R"([gd_scene format=3]
[ext_resource type="ArrayMesh" path="floor.obj" id="1"]
[ext_resource type="Script" path="res://a.gd" id="2"]
[node name="Inner" type="Node3D"]
script = ExtResource("2")
[node name="Floor" type="MeshInstance3D" parent="."]
mesh = ExtResource("1")
[node name="Lump" type="CSGBox3D" parent="Floor"]
size = Vector3(99, 99, 99)
)");
    const Path file = scratch.write("outer.tscn", R"([gd_scene format=3]
[ext_resource type="PackedScene" path="res://parts/inner.tscn" id="1"]
[ext_resource type="PackedScene" path="res://outer.tscn" id="2"]
[ext_resource type="Texture2D" path="parts/blue.png" id="3"]
[sub_resource type="StandardMaterial3D" id="blue"]
albedo_color = Color(0, 0, 1, 1)
albedo_texture = ExtResource("3")
[node name="Outer" type="Node3D"]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 70, 70, 70)
[node name="Turned" parent="." instance=ExtResource("1")]
transform = Transform3D(0, 0, 1, 0, 1, 0, -1, 0, 0, 0, 5, 0)
[node name="Floor" parent="Turned" index="0"]
surface_material_override/0 = SubResource("blue")
[node name="Lump" parent="Turned/Floor" index="0"]
visible = false
[node name="Again" parent="." instance=ExtResource("2")]
)");
    const Model model = must(read_model(file, project));
    CHECK(spans(model, {{0, 5, -1}, {2, 5, 0}}));
    CHECK(model.scripted);
    REQUIRE(model.left_out.size() == 1);
    CHECK(contains(model.left_out[0], "contains itself"));
    REQUIRE(model.materials.size() == 1);
    CHECK(model.materials[0].albedo == Color(0, 0, 1, 1));
    CHECK(contains(model.materials[0].resource_text, "path=\"res://parts/blue.png\""));
    CHECK(project.models->files() ==
          std::vector<std::string>{"res://outer.tscn", "res://parts/floor.obj", "res://parts/inner.tscn"});
}

TEST_CASE("an entity shows the model that its keys or its class name, as the file is now") {
    const Scratch scratch;
    Project project = project_in(scratch);
    project.entity_classes[Name("crate")].model = "res://floor.obj";
    Entity entity{Name("crate"), {100, 0, 0}, {0, 90, 0}, {{"scale", "2"}}};
    CHECK(contains(shown_model(entity, project)->loaded->problem, "no such file"));

    scratch.write("floor.obj", floor_obj);
    project.models->forget_changed();
    CHECK(project.models->revision() == 1);
    const ShownModel shown = shown_model(entity, project).value();
    CHECK(shown.loaded->draws());
    CHECK(near(shown.transform({0, 0, 1}), Vec3(164, 0, 0)));
    project.models->forget_changed();
    CHECK(shown_model(entity, project)->loaded == shown.loaded);

    entity.properties["model"] = "res://other.glb";
    CHECK(shown_model(entity, project)->path == "res://other.glb");
    CHECK_FALSE(shown_model({.classname = Name("ogre"), .properties = {{"model", "progs/ogre.mdl"}}}, project));
}
