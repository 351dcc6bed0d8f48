#include "engine/formats/vcm/vcm.h"

#include <nlohmann/json.hpp>

#include <cstring>
#include <sstream>

#include "engine/geometry/brush.h"
#include "engine/project/image.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using Json = nlohmann::json;

constexpr std::string_view lamp = R"(# A lamp.
@box from 0 to (1,0.25,1) texture "blocks:oak"
@bone name "post" move (0.5,0.25,0.5) {
    @bone name "bulb" move (0,1,0) { @tri a 0 b (1,0,0) c (0,1,0) texture "blocks:oak" shading off }
}
)";

std::string converted_model(const Path& in, const Path& out, std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"convert", in, out});
    const Finished run = run_program("trowel-cli", options);
    INFO(run.err);
    REQUIRE(run.status == 0);
    return must(read_file(out));
}

Json json_in_glb(const std::string& glb) {
    uint32_t size = 0;
    std::memcpy(&size, &glb.at(12), sizeof size);
    return Json::parse(glb.substr(20, size));
}

}  // namespace

TEST_CASE("a VCM model converts to XML, to glTF with its bones as nodes, and to OBJ") {
    const Scratch pack;
    const Path file = pack.write("models/lamp.vcm", lamp);
    must(write_png({{1, 1}, {1, 2, 3, 255}}, pack.write("textures/blocks/oak.png", "")));
    CHECK(converted_model(file, pack / "same.vcm") == lamp);
    CHECK(converted_model(file, pack / "lamp.xml")
              .starts_with("<model>\n    <!-- A lamp. -->\n    <box from=\"0\" to=\"1,0.25,1\""));
    CHECK(contains(converted_model(pack / "lamp.xml", pack / "back.vcm"), "@bone name \"post\" move (0.5,0.25,0.5) {"));

    const Json scene = json_in_glb(converted_model(file, pack / "lamp.glb"));
    CHECK(scene["nodes"][0]["name"] == "root");
    CHECK(scene["nodes"][1]["children"] == Json{2});
    CHECK(scene["nodes"][2]["translation"] == Json{0, 1, 0});
    CHECK(scene["meshes"][1]["name"] == "lamp.bulb");
    CHECK(scene["accessors"][scene["meshes"][1]["primitives"][0]["attributes"]["POSITION"].get<size_t>()]["max"] ==
          Json{1, 1, 0});
    CHECK(scene["materials"][1]["name"] == "blocks:oak");
    CHECK(scene["materials"][1]["extensions"].contains("KHR_materials_unlit"));
    CHECK(scene["images"].size() == 1);
    CHECK(json_in_glb(converted_model(file, pack / "lamp.glb", {"--squash"}))["meshes"].size() == 1);

    CHECK(contains(converted_model(file, pack / "lamp.obj"), "o lamp.bulb\nv 0.5 1.25 0.5\n"));
    CHECK(contains(must(read_file(pack / "lamp.mtl")), "map_Kd textures/blocks/oak.png"));
    CHECK(Json::parse(run_program("trowel-cli", {"info", file, "--json"}).out)["parts"] ==
          Json{"lamp.root", "lamp.post", "lamp.bulb"});
    pack.write("preload.json", R"({"models": [{"name": "lamp", "squash": true}]})");
    CHECK_FALSE(contains(converted_model(file, pack / "lamp.obj"), "bulb"));
}

TEST_CASE("a script edits a VCM model on its own grid, and with no level's material") {
    const Scratch folder;
    const Path file = folder.write("peg.vcm", "# A peg.\n");
    const Path script = folder.write("add.lua", "cmd('vcm.add_box') cmd('vcm.add_bone', {name = 'pin'})");
    REQUIRE(run_program("trowel-cli", {"run", script, "--map", file, "--out", file}).status == 0);
    CHECK(must(read_file(file)) ==
          "# A peg.\n@bone name \"pin\" move (0.5,0,0.5) {\n    @box from (-0.25,0,-0.25) to (0.25,0.5,0.25)\n}\n");
}

TEST_CASE("a VCM model that becomes a map loses no element or option unsaid") {
    const Scratch folder;
    const Path file = folder.write("peg.vcm", "@box from 0 to 1\n@box from 0\n"), map = folder / "peg.gtm";
    CHECK(run_program("trowel-cli", {"convert", file, map, "--vcm-sides", "0.31"}).status == 1);
    CHECK_FALSE(std::filesystem::exists(map));
    CHECK(contains(run_program("trowel-cli", {"convert", file, map}).err, "line 2, column 1"));
    CHECK(std::filesystem::exists(map));
}

TEST_CASE("a VCM model for 0.31 is noticed, and converted without changing its look") {
    const Scratch folder;
    const Path file =
        folder.write("old.vcm",
                     "@box from 0 to 1 texture 'a' delete (north,south) {\n\t@part tags (east) region (0.5,0,0,1)\n"
                     "\t@part tags (top) region (1,1,0,0)\n}\n");
    CHECK(contains(run_program("trowel-cli", {"check", file}).out, "look made for VoxelCore 0.31"));
    CHECK(converted_model(file, folder / "new.vcm", {"--vcm-sides", "0.31"}) ==
          "# box sides: 0.32\n@box from 0 to 1 texture 'a' delete (south,north) {\n\t@part tags (west) region "
          "(0,0,0.5,1)\n"
          "\t@part tags (top) region (0,0,1,1)\n}\n");
    CHECK(converted_model(folder / "new.vcm", folder / "again.vcm", {"--out-vcm-sides", "0.31"}) ==
          "# box sides: 0.31\n" + must(read_file(file)));
    CHECK(run_program("trowel-cli", {"info", file, "--vcm-sides", "0.3"}).status == 2);
}

TEST_CASE("a VCM model with a syntax error fails each job, with its line and column") {
    const Scratch folder;
    const Path file = folder.write("bad.vcm", "@box from 0 to 1\n@box from (0,0");
    for (const Finished& run : {run_program("trowel-cli", {"check", file}), run_program("trowel-cli", {"info", file}),
                                run_program("trowel-cli", {"convert", file, folder / "bad.glb"})}) {
        CHECK(run.status == 1);
        CHECK(contains(run.out + run.err, "bad.vcm: line 2, column 11"));
    }
    CHECK_FALSE(std::filesystem::exists(folder / "bad.glb"));
}

TEST_CASE("a map converts to VCM with its boxes as boxes, and its textures in place") {
    const Scratch folder;
    Document document;
    add_box(document, {{0, 0, 0}, {32, 16, 32}});
    Polygons turned = box_brush({{64, 0, 0}, {96, 16, 8}}, Name("proto/dark")), slanted = turned;
    turned.faces[2].material = Name("special/skip");
    transform_polygons(turned, {rotation_about({0, 1, 0}, 30)}, Alignment::locked);
    add(document, Brush{turned});
    transform_polygons(slanted, {Mat3(1, 0, 0, 1, 1, 0, 0, 0, 1), {0, 0, 64}}, Alignment::world);
    add(document, Brush{slanted});
    const Path file = folder.write("map.gtm", saved_text(document.map()));
    const std::string text = converted_model(file, folder / "map.vcm");
    CAPTURE(text);
    CHECK(contains(text, "@box from (0,0,0) to (1,0.5,1) texture \"proto/grey\""));
    CHECK(contains(text, "rotate (0,30,0) texture \"proto/dark\" delete (top)"));
    const vcm::Contents contents = vcm::read(text, vcm::Spelling::at_signs);
    CHECK(contents.boxes == 2);

    // Every corner is one of the OBJ's, with the same UV up to whole repeats.
    std::vector<std::pair<Vec3, Vec2>> corners;
    std::istringstream lines(converted_model(file, folder / "map.obj"));
    for (std::string word; lines >> word;) {
        if (word == "v")
            corners.emplace_back(), lines >> corners.back().first.x >> corners.back().first.y >> corners.back().first.z;
        if (word == "vt") lines >> corners.back().second.x >> corners.back().second.y;
    }
    size_t triangles = 0;
    for (const vcm::Polygon& polygon : contents.bones[0].polygons) {
        triangles += polygon.count - 2;
        for (int k = 0; k < polygon.count; ++k)
            CHECK(std::ranges::any_of(corners, [&](const auto& corner) {
                const Vec2 apart = corner.second - polygon.uvs[k];
                return near(corner.first, polygon.corners[k], 1e-4) && near(apart, glm::round(apart), 1e-4);
            }));
    }
    CHECK(triangles == 34);
}

}  // namespace trowel::test
