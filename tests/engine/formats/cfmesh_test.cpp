#include <catch2/generators/catch_generators_range.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <numbers>

#include "engine/commands/command.h"
#include "engine/commands/wireframes.h"
#include "engine/core/process.h"
#include "engine/export/wireframe.h"
#include "engine/project/image.h"
#include "tests/support/support.h"
#include "tests/support/systems.h"

namespace trowel::test {
namespace {

using Point = glm::ivec3;

const std::string peg =
    R"({"schemaVersion": 1, "meta": {"name": "Tent Peg", "kind": "mesh", "tags": {"b": [1, null], "a": 2.5}},
    "vertices": [[0, -10, 0], [0, 8, 0], [4, 6, 1]], "edges": [[0, 1], [1, 2]]})";

std::string peg_with(std::string_view old, std::string_view replacement) {
    return std::string(peg).replace(peg.find(old), old.size(), replacement);
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    while (times-- > 0) all += text;
    return all;
}

/// As the expected files spell a screen.
std::vector<std::string> hex_rows(const DeviceScreen& screen) {
    std::vector<std::string> rows;
    for (const auto& row : screen) {
        std::string& text = rows.emplace_back();
        for (size_t x = 0; x < row.size(); x += 4)
            text += fmt::format("{:x}", row[x] * 8 + row[x + 1] * 4 + row[x + 2] * 2 + row[x + 3]);
    }
    return rows;
}

Wireframe of_boxes(std::initializer_list<Box> boxes, WireframeOptions options = {}) {
    Document document;
    for (const Box& box : boxes) add_box(document, box);
    add_box(document, {Vec3(500), Vec3(600)}, "special/clip");
    const WireframeSource source =
        must(wireframe_source(document.scene(), std::array{document.map().first_child(root)}));
    return must(wireframe_from(feature_edges(source.faces, options.angle), "boxes", options));
}

std::string ball_obj(int rings) {
    std::string text;
    for (int ring = 0; ring <= rings; ++ring) {
        for (int step = 0; step < rings; ++step) {
            const double up = std::numbers::pi * ring / rings, round = 2 * std::numbers::pi * step / rings;
            text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", std::sin(up) * std::cos(round), std::cos(up),
                                std::sin(up) * std::sin(round));
            const int here = ring * rings + step + 1, next = ring * rings + (step + 1) % rings + 1;
            if (ring > 0) text += fmt::format("f {} {} {} {}\n", here - rings, next - rings, next, here);
        }
    }
    return text;
}

struct Bench {
    void run(std::string_view id, Args args = {}) { must(commands.run(id, document, std::move(args))); }
    const Wireframe& wireframe() const { return *wireframe_of(document.map()); }

    Document document{wireframe_map({})};
    CommandTable commands = headless_commands();
};

}  // namespace

TEST_CASE("each of a wireframe's refusals names the field and the index", "[cfmesh]") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"{\"meta\": ", "invalid JSON: parse error at line 1"},
        {"[1]", "the file is [1], but should be a JSON object"},
        {peg_with("\"edges\"", "\"struts\""), "edges is missing"},
        {peg_with("{", "{\"faces\": [], "), "\"faces\" is not allowed"},
        {peg_with(": 1,", ": 2,"), "schemaVersion is 2"},
        {peg_with(": 1,", ": \"1\","), "schemaVersion is \"1\""},
        {R"({"schemaVersion": 1, "meta": [], "vertices": [], "edges": []})", "meta is []"},
        {peg_with("\"name\"", "\"title\""), "meta.name is missing"},
        {peg_with("\"Tent Peg\"", "7"), "meta.name is 7"},
        {peg_with("Tent Peg", ""), "meta.name is \"\""},
        {peg_with("\"mesh\"", "\"Mesh\""), "meta.kind is \"Mesh\""},
        {peg_with("[[0, -10, 0], [0, 8, 0], [4, 6, 1]]", "{}"), "vertices is {}, but should be a list"},
        {peg_with("[0, 8, 0], ", repeated("[0, 8, 0], ", 95)), "vertices has 97 entries, 1 more than the limit of 96"},
        {peg_with("[0, 8, 0]", "[0, 8]"), "vertices[1] is [0,8]"},
        {peg_with("[0, 8, 0]", "[0, 8, true]"), "vertices[1] is [0,8,true]"},
        {peg_with("6, 1]", "6.5, 1]"), "vertices[2][1] is 6.5"},
        {peg_with("6, 1]", "6, 128]"), "vertices[2][2] is 128"},
        {peg_with("-10", "-129"), "vertices[0][1] is -129"},
        {peg_with("[[0, 1], [1, 2]]", "null"), "edges is null"},
        {peg_with("[0, 1], ", repeated("[0, 1], ", 161)), "edges has 162 entries, 2 more than the limit of 160"},
        {peg_with("[1, 2]", "[1, 2, 0]"), "edges[1] is [1,2,0]"},
        {peg_with("[1, 2]", "[1, 3]"), "edges[1][1] is 3, but should be a whole number from 0 and below 3"},
        {peg_with("[1, 2]", "[-1, 2]"), "edges[1][0] is -1"},
        {peg_with("[1, 2]", "[1.5, 2]"), "edges[1][0] is 1.5"},
        {peg_with("[1, 2]", "[2, 2]"), "edges[1] joins vertex 2 to itself"},
        {peg_with("2.5", repeated("[", 100000)), "nested more than 64 deep"},
    }));
    const std::string said = refusal(read_cfmesh(text));
    CAPTURE(said);
    CHECK(contains(said, message));
}

TEST_CASE("a wireframe keeps its meta keys, and warns of repeated edges and unused vertices", "[cfmesh]") {
    const Wireframe read =
        must(read_cfmesh(peg_with("[4, 6, 1]], \"edges\": [", "[4.0, 6, 1], [9, 9, 9]], \"edges\": [[1, 0], ")));
    const std::string written = write_cfmesh(read);
    CHECK(contains(written, R"("tags": {"b":[1,null],"a":2.5})"));
    CHECK(contains(written, "[4, 6, 1]"));
    CHECK(must(read_cfmesh(written)) == read);
    const Notes warnings = wireframe_warnings(read);
    REQUIRE(warnings.size() == 2);
    CHECK(contains(warnings[0].text, "edges[1] repeats"));
    CHECK(contains(warnings[1].text, "vertices[3] belongs to no edge"));
    CHECK(must(read_cfmesh(write_cfmesh({}))) == Wireframe());
}

TEST_CASE("the device's rounding, near limit and lines are followed", "[cfmesh]") {
    CHECK(device_pixel({9, -6, -9}, {.yaw = 32, .pitch = 24}) == glm::ivec2(94, 44));
    CHECK(device_pixel({-1, 0, -40}, {}) == glm::ivec2(64 - 13, 32));
    CHECK_FALSE(device_pixel({0, 0, -41}, {}));
    CHECK(device_pixel({127, 0, -40}, {}) == glm::ivec2(1023, 32));
    // An exact half goes toward the left end, whichever end comes first.
    for (const Wireframe::Line line : {Wireframe::Line{0, 1}, {1, 0}}) {
        const auto rows = hex_rows(
            device_screen({.points = {{0, 0, 0}, {2, -1, 0}}, .lines = {line}}, {.depth = 0, .anchor = {0, 0}}));
        CHECK(rows[0].substr(0, 2) + rows[1].substr(0, 2) + rows[2].substr(0, 2) == "c02000");
    }
    CHECK(must(parse_pose("1, 2,3")).roll == 3);
    for (const char* bad : {"", "1,,2", "256", "1.5", "0,0,0,256,48,1"}) CHECK_FALSE(parse_pose(bad));
}

TEST_CASE("the sample wireframes match the device's points and pixels", "[cfmesh]") {
    const std::string name = GENERATE("extremes", "pyramid", "ship", "ship-parity");
    const Wireframe wireframe = must(load_cfmesh(samples("cfmesh") / (name + ".cfmesh.json")));
    const auto expected = nlohmann::json::parse(must(read_file(samples("cfmesh") / (name + ".expected.json"))));
    CHECK(device_identifier(wireframe.meta_text("name")) == expected["identifier"].get<std::string>());
    CHECK(repeated_lines(wireframe) == expected["repeatedEdges"].get<std::vector<uint32_t>>());
    CHECK(unused_points(wireframe) == expected["unusedVertices"].get<std::vector<uint32_t>>());
    for (const auto& shot : expected["poses"]) {
        const DevicePose pose{shot["yaw"],   shot["pitch"],
                              shot["roll"],  shot["scaleQ8"],
                              shot["depth"], {shot["anchor"][0].get<int>(), shot["anchor"][1].get<int>()}};
        nlohmann::json points = nlohmann::json::array();
        for (const Point& point : wireframe.points) {
            const std::optional<glm::ivec2> pixel = device_pixel(point, pose);
            points.push_back(pixel ? nlohmann::json{pixel->x, pixel->y} : nlohmann::json());
        }
        CHECK(points.dump() == shot["points"].dump());
        CHECK(hex_rows(device_screen(wireframe, pose)) == shot["rows"].get<std::vector<std::string>>());
    }
}

TEST_CASE("generated headers compile, whatever the models are called", "[cfmesh]") {
    CHECK(device_identifier("3 Décor") == "_3_decor");
    CHECK(device_identifier(" Tent -- Peg! ") == "tent_peg");
    CHECK(device_identifier("Звезда") == "model");
    const Scratch folder;
    folder.write("cf_gfx.h", R"(#pragma once
        #include <stdint.h>
        #define PROGMEM
        namespace cf::gfx {
        struct MeshVertex { int8_t x, y, z; };
        struct Mesh { const char* name; const MeshVertex* verts; uint8_t vertCount; const uint8_t (*edges)[2]; uint16_t edgeCount; };
        })");
    Wireframe odd{.points = {{-128, 127, 0}}}, keyword;
    odd.set_meta("name", "\"};\n é7\\?\?/");
    keyword.set_meta("name", "Switch");
    must(save_wireframe(must(read_cfmesh(peg)), folder / "peg.h", {}));
    must(save_wireframe(odd, folder / "odd.h", {}));
    CHECK(must(save_wireframe(keyword, folder / "keyword.h", {})).size() == 1);
    const Path app = folder.write("app.cpp", R"app(#include "peg.h"
        #include "peg.h"
        #include "odd.h"
        #include "keyword.h"
        using namespace cf::gfx;
        constexpr const Mesh& peg = tent_peg::tent_peg;
        static_assert(peg.vertCount == 3 && peg.edgeCount == 2 && peg.verts[2].z == 1 && peg.edges[1][1] == 2);
        static_assert(__builtin_strcmp(e7::e7.name, "\"};\n é7\\?\?/") == 0 && e7::e7_verts[0].x == -128 && !e7::e7.edges);
        static_assert(!switch_model::switch_model.verts);
        #ifndef CF_GFX_TENT_PEG_H
        #error
        #endif
        )app");
    skip_on_windows("a compiler");
    CHECK(Process({"g++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", app.string()})
              .wait() == 0);
}

TEST_CASE("solids give their feature edges, centred, scaled and left-handed", "[cfmesh]") {
    const Wireframe halves =
        of_boxes({{{0, 0, 0}, {32, 32, 16}}, {{32, 0, 0}, {64, 16, 16}}, {{32, 16, 0}, {64, 32, 16}}}, {.size = 40});
    CHECK(halves.lines.size() == 12);
    REQUIRE(halves.points.size() == 8);
    for (const Point& point : halves.points) CHECK(glm::abs(point) == Point(20, 10, 5));

    // The upright of this L is at the far end, as the front view sees it, and so has the larger Z.
    const Wireframe step = of_boxes({{{0, 0, 0}, {16, 16, 64}}, {{0, 16, 0}, {16, 32, 16}}});
    CHECK(step.points.size() == 12);
    CHECK(step.lines.size() == 18);
    for (const Point& point : step.points) CHECK((point.y <= 0 || point.z > 0));
    CHECK(std::ranges::max(step.points, {}, [](const Point& point) { return point.z; }).z == 127);
}

TEST_CASE("convert makes, simplifies and writes wireframes", "[cfmesh][cli]") {
    const Scratch folder;
    const auto convert = [&](const Path& in, const Path& out, std::vector<std::string> arguments = {}) {
        arguments.insert(arguments.begin(), {"convert", (folder / in).string(), (folder / out).string()});
        return run_program("trowel-cli", arguments);
    };
    folder.write("ball.obj", ball_obj(24));
    const Finished over = convert("ball.obj", "ball.cfmesh.json");
    CHECK(over.status == 1);
    CHECK(contains(over.err, "552 points, 456 over the limit of 96"));
    CHECK(contains(over.err, "--simplify"));
    REQUIRE(convert("ball.obj", "ball.cfmesh.json", {"--simplify"}).status == 0);
    const Wireframe ball = must(load_cfmesh(folder / "ball.cfmesh.json"));
    CHECK(ball.meta_text("name") == "ball");
    CHECK(ball.lines.size() > 140);
    CHECK(wireframe_warnings(ball).empty());
    for (const Point& point : ball.points) CHECK(std::abs(glm::length(Vec3(point)) - 127) < 12);

    folder.write("Peg.CFMESH.JSON", "\xEF\xBB\xBF" + peg);
    REQUIRE(convert("Peg.CFMESH.JSON", "peg.obj").status == 0);
    CHECK(contains(must(read_file(folder / "peg.obj")), "v 4 6 -1\nl 1 2\nl 2 3\n"));
    REQUIRE(convert("peg.obj", "back.cfmesh.json", {"--size", "36"}).status == 0);
    CHECK(must(load_cfmesh(folder / "back.cfmesh.json")).points ==
          std::vector<Point>{{-4, -18, -1}, {-4, 18, -1}, {4, 14, 1}});

    REQUIRE(convert("Peg.CFMESH.JSON", "peg.png", {"--pose", "0,0,64,512,0"}).status == 0);
    const Image picture = must(read_image(folder / "peg.png"));
    REQUIRE(picture.size == glm::ivec2(128, 64));
    for (int x = 0; x < 128; ++x) CHECK(picture.pixels[4 * (32 * 128 + x)] == (x >= 48 && x <= 84 ? 255 : 0));
    CHECK(convert("Peg.CFMESH.JSON", "peg.png", {"--pose", "0,0,300"}).status == 2);
    CHECK(convert("Peg.CFMESH.JSON", "peg.gtm").status == 1);
    CHECK(contains(run_program("trowel-cli", {"info", (folder / "Peg.CFMESH.JSON").string()}).out, "Tent Peg"));
}

TEST_CASE_METHOD(Bench, "edits of a mirrored wireframe happen on both sides, within the limits", "[cfmesh]") {
    run("wire.symmetry");
    run("wire.connect", {{"from", Vec3(0, 10, 0)}, {"to", Vec3(8, 0, 2)}});
    CHECK(wireframe().points == std::vector<Point>{{0, 10, 0}, {8, 0, 2}, {-8, 0, 2}});
    run("wire.select_all");
    run("wire.move", {{"by", Vec3(2, 1, 0)}});
    CHECK(wireframe().points == std::vector<Point>{{0, 11, 0}, {10, 1, 2}, {-10, 1, 2}});
    run("wire.split");
    CHECK(wireframe().lines.size() == 4);
    run("wire.delete");
    CHECK(wireframe().points.size() == 3);
    CHECK(wireframe().lines.empty());
    CHECK(contains(refusal(commands.run("wire.add", document, {{"at", Vec3(0, 128, 0)}})), "-128 to 127"));
    for (int y = 0; y < 46; ++y) run("wire.add", {{"at", Vec3(50, y, 0)}});
    CHECK(
        contains(refusal(commands.run("wire.add", document, {{"at", Vec3(60)}})), "97 points, 1 over the limit of 96"));
    CHECK(contains(refusal(commands.run("delete", document)), "kind of document"));
}

TEST_CASE_METHOD(Bench, "random edits keep a wireframe valid and mirrored, and undo to nothing", "[cfmesh]") {
    Rng rng(GENERATE(range(0, 20)));
    const auto place = [&] { return Vec3(rng.between(-4, 4), rng.between(-2, 2), rng.between(-1, 1)); };
    run("wire.symmetry");
    for (int step = 0; step < 150; ++step) {
        const std::vector<std::pair<const char*, Args>> choices = {
            {"wire.connect", {{"from", place()}, {"to", place()}}},
            {"wire.connect", {}},
            {"wire.add", {{"at", place()}}},
            {"wire.select", {{"min", place() - 2.0}, {"max", place() + 1.0}}},
            {"wire.move", {{"by", place()}}},
            {"wire.split", {}},
            {"wire.merge", {}},
            {"wire.delete", {}},
            {"wire.center", {}}};
        const auto& [id, args] = choices[rng.between(0, std::ssize(choices) - 1)];
        if (!commands.run(id, document, args)) continue;
        CAPTURE(step, id);
        REQUIRE(must(read_cfmesh(write_cfmesh(wireframe()))) == wireframe());
        REQUIRE(repeated_lines(wireframe()).empty());
        WireframeEdit whole(document.map(), {});
        whole.complete_mirror();
        REQUIRE(whole.wireframe == wireframe());
    }
    while (!document.undo_label().empty()) document.undo();
    CHECK(wireframe() == Wireframe());
}

}  // namespace trowel::test
