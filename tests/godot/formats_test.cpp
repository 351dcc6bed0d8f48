// Our files, read by other people's programs.

#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/core/process.h"
#include "tests/godot/godot.h"

namespace trowel::test {
namespace {

void flatten(Json nodes, Json& list) {
    for (Json& node : nodes) {
        const Json children = node.value("children", Json::array());
        node.erase("children");
        list.push_back(node);
        flatten(children, list);
    }
}

/// Numbers are rounded, since Godot prints those of single precision in its own way.
Json comparable(Json value) {
    if (value.is_number()) return std::round(value.get<float>() * 64.0);
    if (value.is_structured())
        for (Json& item : value) item = comparable(item);
    return value;
}

}  // namespace

TEST_CASE("Godot's own decoders read a binary map as the text map has it", "[godot]") {
    const Scratch scratch;
    scratch.write("project.godot", "config_version=5\n");
    const Map map = must(load_map(data_folder() / "demo/maps/courtyard.gtm")).map;
    must(save_map(map, scratch / "map.gtm", Encoding::binary, Backup::none));
    const Json chunks = run_in_godot(scratch / "", "chunks.gd", {{"file", "res://map.gtm"}});

    Json text = Json::parse(saved_text(map)), expected, found;
    flatten(text["layers"], expected);
    for (const Json& chunk : chunks["NODE"])
        for (const Json& node : chunk["nodes"]) found.push_back(node);
    CHECK(chunks["NODE"].size() > 1);
    CHECK(Json::diff(comparable(found), comparable(expected)).dump() == "[]");
    CHECK(chunks["END "][0]["nodes"] == map.node_count());
    text.erase("layers");
    CHECK(comparable(chunks["HEAD"][0]) == comparable(text));
}

TEST_CASE(".glb exports pass the Khronos validator", "[export]") {
    if (!std::getenv("NODE_PATH")) SKIP("Skipped: NODE_PATH does not lead to the npm package gltf-validator");
    Workshop shop;
    const Path empty = shop.folder / "empty.gtm";
    std::filesystem::copy(shop.save(), empty);
    shop.folder.write("textures/lamp.tres",
                      "[gd_resource type=\"StandardMaterial3D\" format=3]\n[ext_resource type=\"Texture2D\" "
                      "path=\"wall.png\" id=\"1\"]\n"
                      "[resource]\nalbedo_texture = ExtResource(\"1\")\nuv1_scale = Vector3(2, 3, 1)\ntransparency = "
                      "2\ntexture_filter = 0\n"
                      "emission_enabled = true\nemission = Color(1, 0.5, 0, 1)\nemission_energy_multiplier = 4.0\n");
    shop.box({0, 0, 0}, {32, 32, 32}, "lamp", shop.entity("func_door"));
    shop.box({64, 0, 0}, {96, 32, 32}, "glass");
    shop.box({128, 0, 0}, {160, 32, 32}, "absent");
    add(shop.document, hills({0, -256, 0}, {{Name("floor")}}));

    std::vector<std::string> command = {"node", Path(TROWEL_SOURCE_DIR) / "tests/godot/validate_glb.js"};
    for (const Path& map : {empty, shop.save(), data_folder() / "demo/maps/courtyard.gtm"}) {
        command.push_back(shop.folder / map.filename().replace_extension(".glb"));
        REQUIRE(run_program("trowel-cli", {"convert", map, command.back()}).status == 0);
    }
    CHECK(Process(command, {}, shop.folder / "report").wait() == 0);
    CHECK_THAT(must(read_file(shop.folder / "report")), Catch::Matchers::Equals(""));
}

}  // namespace trowel::test
