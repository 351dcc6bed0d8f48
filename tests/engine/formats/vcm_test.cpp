#include "engine/formats/vcm/vcm.h"

#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "engine/formats/vcm/pack.h"
#include "tests/support/support.h"

namespace trowel::test {
namespace {

using namespace vcm;

Contents read_at(std::string_view text) {
    return read(text, Spelling::at_signs);
}

void check_against(const Contents& contents, const nlohmann::json& expected) {
    const auto point = [](const nlohmann::json& list) { return Vec3(list[0], list[1], list[2]); };
    REQUIRE(contents.bones.size() == expected["bones"].size());
    size_t next = 0;
    for (size_t index = 0; index < contents.bones.size(); ++index) {
        const Bone& bone = contents.bones[index];
        CHECK(bone.name == expected["bones"][index]["name"].get<std::string>());
        CHECK(bone.parent == expected["bones"][index]["parent"].get<int>());
        CHECK(near(bone.pivot, point(expected["bones"][index]["pivot"]), 1e-4));
        for (const Polygon& polygon : bone.polygons) {
            for (int last = 2; last < polygon.count; ++last) {
                CAPTURE(next);
                const nlohmann::json& triangle = expected["triangles"].at(next++);
                bool same = triangle["part"] == bone.name && triangle["texture"] == polygon.texture &&
                            triangle["shading"] == polygon.shading &&
                            near(polygon.normal, point(triangle["normal"]), 1e-4);
                for (int k = 0; k < 3; ++k) {
                    const int corner = k == 0 ? 0 : last - 2 + k;
                    same &= near(polygon.corners[corner], point(triangle["positions"][k]), 1e-4) &&
                            near(polygon.uvs[corner], Vec2(triangle["uvs"][k][0], triangle["uvs"][k][1]), 1e-4);
                }
                CHECK(same);
            }
        }
    }
    CHECK(next == expected["triangles"].size());
}

}  // namespace

TEST_CASE("every VCM sample gives the triangles and bones of the game's loader, in both spellings") {
    size_t compared = 0;
    for (const auto& entry : std::filesystem::directory_iterator(samples("vcm"))) {
        if (extension_of(entry.path()) != ".json") continue;
        CAPTURE(entry.path());
        const auto expected = nlohmann::json::parse(must(read_file(entry.path())));
        const Path file = samples("vcm") / expected["source"].get<std::string>();
        const std::string text = must(load_text(file));
        const Spelling own = spelling_of(file), other = own == Spelling::xml ? Spelling::at_signs : Spelling::xml;
        const Convention convention = expected["convention"] == "0.31" ? Convention::v0_31 : Convention::v0_32;
        check_against(read(text, own, convention), expected);
        check_against(read(respelled(text, parse(text, own), own), other, convention), expected);
        ++compared;
    }
    CHECK(compared >= 28);
}

TEST_CASE("a VCM box has the sides, slots and regions of each convention") {
    constexpr std::string_view text = "@box from 0 to (0.5,0.25,1) { @part tags (north) region (0,0,0.5,1) }";
    const std::vector<Polygon> now = read_at(text).bones[0].polygons;
    REQUIRE(now.size() == 6);
    CHECK(now[0].texture == "$0");
    CHECK(now[0].normal == Vec3(-1, 0, 0));
    CHECK(now[0].uvs[0] == Vec2(0, 0.375));
    CHECK(now[4].normal == Vec3(0, 0, -1));
    CHECK(now[4].uvs[2] == Vec2(0.5, 1));

    const Contents old = read_at("# box sides: 0.31\n" + std::string(text));
    CHECK(old.convention == Convention::v0_31);
    CHECK(old.bones[0].polygons[0].normal == Vec3(0, 0, 1));
    CHECK(old.bones[0].polygons[0].uvs[2] == Vec2(0.5, 1));
    CHECK(old.bones[0].polygons[2].uvs[0] == Vec2(0.75, 1));
}

TEST_CASE("a named VCM bone moves last, and an unnamed one first") {
    const Contents contents = read_at(
        "@bone name 'arm' move (1,0,0) rotate (0,90,0) { @tri a (1,0,0) b 0 c (0,1,0) }"
        "@bone move (1,0,0) rotate (0,90,0) { @tri a (1,0,0) b 0 c (0,1,0) }");
    REQUIRE(contents.bones.size() == 2);
    CHECK(contents.bones[1].pivot == Vec3(1, 0, 0));
    CHECK(contents.bones[1].polygons[0].corners[0] == Vec3(1, 0, -1));
    CHECK(contents.bones[0].polygons[0].corners[0] == Vec3(0, 0, -2));
}

TEST_CASE("a VCM syntax error has its line and column") {
    const auto [text, is_xml, message] = GENERATE(table<std::string, bool, std::string>({
        {"@box from 0 to 1\n  @box from (0,0", false, "line 2, column 13: this ( is never closed"},
        {"@box texture \"é\r\n", false, "line 1, column 14: this quote is not closed"},
        {"# é\n@bone name 'é' { @box from 0 to 1", false, "line 2, column 1: this bone is never closed"},
        {"// no", false, "line 1, column 1: expected an element"},
        {"@box from", false, "line 1, column 6: from has no value"},
        {"@box texture 'a\\q'", false, "line 1, column 16: this is no escape"},
        {"", true, "line 1, column 1: expected <model>"},
        {"<scene/>", true, "expected <model>, but found <scene>"},
        {"<model>\n<box from=0/></model>", true, "line 2, column 11: expected a value in quotes"},
        {"<model><bone></model>", true, "expected </bone>"},
    }));
    const Contents contents = read(text, is_xml ? Spelling::xml : Spelling::at_signs);
    REQUIRE(contents.is_unreadable);
    CAPTURE(contents.findings[0].placed());
    CHECK(contains(contents.findings[0].placed(), message));
}

TEST_CASE("a bad VCM element is reported and the rest is kept") {
    const Contents contents = read_at("@box from (0,0) to 1\n@box to 1\n@box from nan to 1\n@box from 0 to 1");
    CHECK(contents.boxes == 1);
    REQUIRE(contents.findings.size() == 3);
    CHECK(contents.findings[0].placed() == "line 1, column 11: from needs 3 numbers, but has 2");
    CHECK(contents.findings[1].placed() == "line 2, column 1: this box has no from");
    CHECK(contents.findings[2].is_error);

    std::string deep;
    for (int level = 0; level < 100000; ++level) deep += "@bone {";
    CHECK(contains(read_at(deep).findings[0].text, "limit of 50 levels"));
}

TEST_CASE("what the game would refuse or misread in a VCM file is read, with a warning") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"\xEF\xBB\xBF@box from 0 to 1", "byte order mark"},
        {"@bone {@box from 0 to 1 shading off}", "needs a blank before"},
        {"# a\r@box from 0 to 1\r", "lone carriage return"},
        {"@box from 0 to 1 } @box", "closes nothing"},
        {"@box from 0 to 1/2", "is read as 1"},
        {"@box from 0 to 1 colour red", "ignores colour"},
        {"@box from 0 to 1 delete (up)", "the sides are"},
        {"@box from 0 to 2", "past its image"},
        {"@box from 0 to 1 rotate (0,0,0,2)", "distorts"},
        {"@bone name root { @box from 0 to 1 }", "another bone"},
        {"@bone move 1 { @bone name a { @box from 0 to 1 } }", "twice"},
    }));
    const Contents contents = read_at(text);
    CHECK(contents.boxes == 1);
    REQUIRE(contents.findings.size() == 1);
    CHECK_FALSE(contents.findings[0].is_error);
    CHECK(contains(contents.findings[0].text, message));
}

TEST_CASE("regions written backward on the top, bottom and east make a VCM file look old") {
    const std::string old =
        "@box from 0 to 1 { @part tags (top,bottom,east) region (1,0,0,1) @part tags (west) region (0,0,1,1) }";
    CHECK(read_at(old).looks_old);
    CHECK_FALSE(read_at(old + "\n# box sides: 0.32").looks_old);
    CHECK_FALSE(read_at("@box from 0 to 1 { @part tags (top,bottom,east) region (0,0,1,1) }").looks_old);
}

TEST_CASE("comments, unknown things and any text survive the other VCM spelling") {
    const std::string text =
        "# a -- b\n@lamp glow (1, (2)) {\n  # inside\n  @x }\n@tri a 0 b 1 c 2 texture '<&\"\\\\\\n'";
    const std::string xml = respelled(text, parse(text, Spelling::at_signs), Spelling::at_signs);
    const std::string back = respelled(xml, parse(xml, Spelling::xml), Spelling::xml);
    CHECK(contains(back, "# a - - b\n@lamp glow \"1, (2)\" {\n    # inside\n    @x\n}\n"));
    CHECK(read_at(back).bones[0].polygons.at(0).texture == "<&\"\\\n");
}

TEST_CASE("a VCM model takes its textures, slots and squashing from its content pack") {
    const Scratch game;
    const Path file = game.write("content/mine/models/props/stool.vcm",
                                 "@box from 0 to 1 { @part tags (top) texture 'blocks:sand' }"
                                 "@bone name 'lid' move (0,1,0) { @tri a 0 b (1,0,0) c (0,1,0) texture 'misc/label' }");
    const Path sand = game.write("res/content/base/textures/blocks/sand.png", "");
    const Path label = game.write("content/mine/textures/misc/label.png", "");
    const Path oak = game.write("content/other/textures/blocks/oak.png", "");
    game.write("content/mine/blocks/broken.json", R"({"texture-faces": 3, "model-name": [)");
    game.write("content/mine/blocks/stool.json", R"({"model-name": "props/stool", "texture": "oak"})");
    CHECK_FALSE(Pack(file).squashes());
    game.write("content/mine/preload.json", R"({"models": ["a", {"name": "props/stool", "squash": true}]})");
    CHECK(Pack(file).squashes());

    const Model model = must(load_model(file));
    REQUIRE(model.materials.size() == 7);
    CHECK(model.materials[0].image == oak);
    CHECK(model.materials[3].image == sand);
    CHECK(model.materials[6].image == label);
    CHECK(model.parts.back().node == "lid");
    CHECK(model.parts.back().vertices[0].uv == glm::vec2(0, 1));
    CHECK(model.bounds == Box{Vec3(0), {1, 2, 1}});
    CHECK(contains(refusal(load_model(game.write("bad.vcm", "@box {"))), "bad.vcm: line 1, column 1"));
}

}  // namespace trowel::test
