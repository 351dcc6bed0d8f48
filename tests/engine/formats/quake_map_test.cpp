#include "engine/formats/quake_map/quake_map.h"

#include <catch2/generators/catch_generators.hpp>
#include <glm/trigonometric.hpp>
#include <nlohmann/json.hpp>

#include "engine/commands/clipboard.h"
#include "engine/map/edit_builder.h"
#include "engine/map/links.h"
#include "tests/engine/formats/foreign_files.h"

namespace trowel::test {
namespace {

Imported read(const std::string& text) {
    return must(read_quake_map(text));
}

Imported read_world(const std::string& content) {
    return read(map_entity("worldspawn", content));
}

Map exported_and_read(const Map& map) {
    return read(write_quake_map(map).text).map;
}

const std::string arch = R"({
patchDef2
{
{grate
( 3 3 0 0 0 )
(
( ( 0 0 0 0 0 ) ( 0 32 0 0 0.5 ) ( 0 64 0 0 1 ) )
( ( 32 0 64 1 0 ) ( 32 32 64 1 0.5 ) ( 32 64 64 1 1 ) )
( ( 64 0 0 2 0 ) ( 64 32 0 2 0.5 ) ( 64 64 0 2 1 ) )
)
}
}
)";

std::string group_text(int id, std::string_view keys, std::string_view content) {
    return map_entity("func_group", fmt::format(R"("_tb_type" "_tb_group" "_tb_name" "g{0}" "_tb_id" "{0}" {1})"
                                                "\n{2}",
                                                id, keys, content));
}

}  // namespace

TEST_CASE("a .map lands where FuncGodot puts it, with Valve 220 axes as they are") {
    const Imported level = read_world(map_box({64, 32, 96}, {80, 64, 160}, "wall [ 2 0 1 5 ] [ 0 -1 0 7 ] 30 0.5 0"));
    CHECK(level.dialect == "Valve 220");
    CHECK(level.notes.empty());
    const Polygons& shape = nth<Brush>(level.map).shape;
    CHECK(shape.bounds() == Box{{32, 96, 64}, {64, 160, 80}});
    CHECK(find_flaw(shape) == BrushFlaw::none);
    CHECK(volume(shape) == 16 * 32 * 64);
    CHECK(shape.faces[0].uv.texel(from_z_up({64, 32, 96})) == Vec2((128 + 96) / 0.5 + 5, -32 + 7));
}

TEST_CASE("Standard texture coordinates are right in all six directions, turned and unevenly scaled") {
    const double degrees = GENERATE(0.0, 90.0, 37.0);
    const Map map = read_world(map_box({-16, 8, 24}, {48, 40, 72}, fmt::format("wall 3 -5 {} 0.5 -2", degrees))).map;
    const Polygons& shape = nth<Brush>(map).shape;
    const double cosine = std::cos(glm::radians(degrees)), sine = std::sin(glm::radians(degrees));
    for (size_t side = 0; side < 6; ++side) {
        for (const Vec3& corner : shape.corners(shape.faces[side])) {
            const Vec3 p = to_z_up(corner);
            const Vec2 plain = side < 2 ? Vec2(p.y, -p.z) : side < 4 ? Vec2(p.x, -p.z) : Vec2(p.x, -p.y);
            const Vec2 turned(plain.x * cosine - plain.y * sine, plain.x * sine + plain.y * cosine);
            CHECK(near(shape.faces[side].uv.texel(corner), turned / Vec2(0.5, -2) + Vec2(3, -5)));
        }
    }
}

TEST_CASE("a face at 45 degrees takes a floor's axes before a wall's, and X's before Y's") {
    const auto v_and_u = [](const std::vector<Vec3>& points) {
        const Map map = read_world(map_box(Vec3(0), Vec3(64), "wall 0 0 0 1 1", face_line(points))).map;
        const Projection& uv = nth<Brush>(map).shape.faces.back().uv;
        return std::pair(to_z_up(uv.v_axis), to_z_up(uv.u_axis));
    };
    CHECK(v_and_u({{64, 0, 32}, {32, 0, 64}, {32, 64, 64}}) == std::pair(Vec3(0, -1, 0), Vec3(1, 0, 0)));
    CHECK(v_and_u({{64, 32, 0}, {64, 32, 64}, {32, 64, 0}}) == std::pair(Vec3(0, 0, -1), Vec3(0, 1, 0)));
}

TEST_CASE("Quake 2's flags come back on export, and Hexen 2's extra number is passed over") {
    const Imported level =
        read("// Game: Quake 2\n// Format: Quake2\n" +
             map_entity("worldspawn", map_box(Vec3(0), Vec3(8), "e1u1/a 0 0 0 1 1 134217728 1 300")));
    const std::string text = write_quake_map(level.map).text;
    CHECK(text.starts_with("// Game: Quake 2\n// Format: Quake2 (Valve)\n"));
    CHECK(contains(text, "] 0 1 1 134217728 1 300\n"));
    CHECK(!contains(text, "trowel"));
    CHECK(read_world(map_box(Vec3(0), Vec3(8), "wall 0 0 0 1 1 -1")).notes.empty());
}

TEST_CASE("brushDef measures in repeats, which stay right when the texture is missing") {
    const bool known = GENERATE(true, false);
    const std::string text = map_entity(
        "worldspawn",
        "{\nbrushDef\n" + map_box(Vec3(0), Vec3(64), "( ( 0.03125 0 0.25 ) ( 0 0.0625 2 ) ) wall 0 0 0") + "}\n");
    const Imported level =
        must(read_quake_map(text, [&](Name, const Properties&) { return TextureSize{{128, 32}, known}; }));
    const Polygons& shape = nth<Brush>(level.map).shape;
    const auto repeats = [&](int side, const Vec3& at) {
        return shape.faces[side].uv.texel(from_z_up(at)) / Vec2(128, 32);
    };
    CHECK(near(repeats(0, {64, 32, 16}), {1.25, 1}));
    CHECK(near(repeats(2, {32, 64, 16}), {-0.75, 1}));
    CHECK(near(repeats(4, {16, 32, 64}), {1.25, 3}));
    CHECK(near(repeats(5, {16, 32, 0}), {1.25, 1}));
    CHECK(level.map.header().textures.contains(Name("wall")) == !known);
}

TEST_CASE("Doom 3's brushes are relative to their entity") {
    std::string faces;
    for (const char* normal : {"1 0 0", "-1 0 0", "0 1 0", "0 -1 0", "0 0 1", "0 0 -1"})
        faces += fmt::format("( {} -8 ) ( ( 1 0 0 ) ( 0 1 0 ) ) \"textures/base/wall\" 0 0 0\n", normal);
    const Map map =
        read("Version 2\n" + map_entity("func_static", "\"origin\" \"100 0 0\"\n{\nbrushDef3\n{\n" + faces + "}\n}\n"))
            .map;
    CHECK(nth<Brush>(map).shape.bounds() == Box{{-8, -8, 92}, {8, 8, 108}});
    CHECK(nth<Brush>(map).shape.faces[0].material.str() == "base/wall");
}

TEST_CASE("a patch becomes a smooth mesh, and is a patch again on export however it was turned") {
    Map map = read_world(arch).map;
    const NodeRef ref = all_of_kind<Mesh>(map).at(0);
    const Polygons shape = nth<Mesh>(map).shape;
    CHECK(nth<Mesh>(map).smooth_angle > 0);
    CHECK(shape.bounds() == Box{{0, 0, 0}, {64, 32, 64}});
    for (const Face& face : shape.faces) {
        CHECK(shape.area_normal(face).y > 0);
        for (uint32_t k = 0; k < face.count; ++k)
            CHECK(near(Vec2(face.extras->uvs[k]), {shape.corner(face, k).z / 32, shape.corner(face, k).x / 64}, 1e-6));
    }

    const Mat3 linear = GENERATE(Mat3(1), rotation_about({0, 1, 0}, 30), Mat3(-2, 0, 0, 0, 1, 0, 0, 0, 1));
    Node node = transformed(map.node(ref), {linear, {5, 6, 7}}, Alignment::locked);
    map.apply({.changes = {{.ref = ref, .node = seal(node)}}});
    const Polygons again = nth<Mesh>(exported_and_read(map)).shape;
    CHECK(near(again.bounds().min, map.node(ref).bounds.min, 1e-4));
    CHECK(near(again.bounds().max, map.node(ref).bounds.max, 1e-4));
    CHECK(again.area_normal(again.faces[0]).y > 0);
    CHECK(again.faces[0].material.str() == "{grate");

    node.polygons()->vertices[4].y += 9;
    map.apply({.changes = {{.ref = ref, .node = seal(node)}}});
    CHECK(text_of(write_quake_map(map).notes) == "1 mesh is left out\n");
}

TEST_CASE("corners that should be whole numbers are, whatever points give the planes") {
    Rng rng(GENERATE(1, 2, 3, 4, 5));
    for (int round = 0; round < 40; ++round) {
        // A pyramid, whose four slopes meet in one point only as nearly as single precision has them.
        const Vec3 base(rng.between(-900, 900), rng.between(-900, 900), rng.between(-900, 900));
        const Vec3 tip = base + Vec3(rng.between(1, 60), rng.between(1, 60), rng.between(30, 90));
        const std::vector<Vec3> floor = box_sides(base, base + 64.0)[5];
        std::string faces = face_line(floor);
        for (int k = 0; k < 4; ++k) {
            const Vec3 a = floor[(k + 1) % 4], b = floor[k];
            faces += face_line(std::array{a, b, Vec3(glm::vec3(glm::mix(a, tip, 1 + rng.uniform(0, 1))))});
        }
        const Imported level = read_world("{\n" + faces + "}\n");
        const Polygons& shape = nth<Brush>(level.map).shape;
        CHECK(find_flaw(shape) == BrushFlaw::none);
        CHECK(shape.vertices.size() == 5);
        CHECK(std::ranges::count(shape.vertices, from_z_up(tip)) == 1);
    }
}

TEST_CASE("a bad brush or face is skipped with its line, and the rest loads") {
    const std::string good = map_box(Vec3(0), Vec3(64));
    const std::string open = replaced(good, face_line(box_sides(Vec3(0), Vec3(64))[0]), "\n");
    const std::string grazed = map_box(Vec3(0), Vec3(64), "wall 0 0 0 1 1",
                                       face_line(std::array{Vec3(64, 0, 64), Vec3(0, 0, 128), Vec3(64, 64, 64)}) +
                                           face_line(std::array{Vec3(0), Vec3(1), Vec3(2)}));
    const std::string text = map_entity(
        "worldspawn", open + map_box(Vec3(8), Vec3(0)) + replaced(good, "( 0 0 0 )", "( 0 x 0 )") + grazed + good);
    const Imported level = read(GENERATE(0, 1) == 0 ? text : replaced(text, "\n", "\r\n"));
    CHECK(all_of_kind<Brush>(level.map).size() == 2);
    CHECK(nth<Brush>(level.map).shape.faces.size() == 6);
    REQUIRE(level.notes.size() == 5);
    CHECK(level.notes[0].text.starts_with("line 3: skipped a brush that is not closed"));
    CHECK(level.notes[1].text == "line 11: skipped a brush that has no volume");
    CHECK(level.notes[2].text.starts_with("line 21: skipped a brush: a number should come here, not \"x 0 )"));
    CHECK(level.notes[2].is_error());
    CHECK(level.notes[3].text.starts_with("line 34: skipped a face that repeats"));
    CHECK(level.notes[4].text.starts_with("line 35: skipped a face whose"));
}

TEST_CASE("missing braces and a cut cost no more than they must, and what is no .map is refused") {
    const std::string box = map_box(Vec3(0), Vec3(64)), light = map_entity("light", "");
    const Imported unbraced = read("{\n\"classname\" \"worldspawn\"\n" + replaced(box, "}", "") + box + light);
    CHECK(all_of_kind<Brush>(unbraced.map).size() == 2);
    CHECK(all_of_kind<Entity>(unbraced.map).size() == 1);
    const Imported cut = read("{\n\"classname\" \"worldspawn\"\n" + box + box.substr(0, 90));
    CHECK(all_of_kind<Brush>(cut.map).size() == 1);
    CHECK(text_of(cut.notes) == "line 11: the file is cut short within this brush\n");
    for (const char* text : {"", "// nothing\n", "hello", R"({"format": "godottrench-map"})"})
        CHECK(!read_quake_map(text));
}

TEST_CASE("no damage to a .map gives a map that cannot be saved and opened") {
    const std::string text = map_entity("worldspawn", map_box(Vec3(0), Vec3(64)) + arch) +
                             group_text(1, R"("_tb_group" "1" "_tb_linked_group_id" "a")", map_box(Vec3(0), Vec3(9))) +
                             map_entity("light", "\"origin\" \"1 2 3\"\n\"_tb_group\" \"1\"\n");
    Rng rng(7);
    for (int round = 0; round < 400; ++round) {
        std::string damaged = text;
        constexpr std::string_view letters = "{}()[]\"\\/ \n-e09\xE9";
        for (int count = rng.between(1, 4); count > 0; --count)
            damaged[rng.between(0, std::ssize(text) - 1)] = letters[rng.between(0, std::ssize(letters) - 1)];
        CAPTURE(damaged);
        if (const Result<Imported> level = read_quake_map(damaged)) must(read_map(saved_text(level->map), "damaged"));
    }
}

TEST_CASE("whatever stands where a material does is one, and comes back") {
    const std::string name = GENERATE("666", "{fence", "*Water", "+0Tür", "old wall/Red", "}x", "(a)", "");
    CAPTURE(name);
    const std::string word = name.empty() ? "__TB_empty" : name[0] == 'o' || name[0] == '(' ? '"' + name + '"' : name;
    const Imported level = read_world(map_box(Vec3(0), Vec3(8), word + " 0 0 0 1 1") + map_box(Vec3(8), Vec3(16)));
    CHECK(level.notes.empty());
    CHECK(nth<Brush>(level.map).shape.faces[5].material.str() == name);
    CHECK(nth<Brush>(exported_and_read(level.map)).shape.faces[5].material.str() == name);
    CHECK(nth<Brush>(read_world(map_box(Vec3(0), Vec3(8), "A\\b\xE9 0 0 0 1 1")).map).shape.faces[0].material.str() ==
          "A/bé");
}

TEST_CASE("any text survives as a key's value") {
    const Properties keys = read_world("\"wad\" \"c:\\maps\\\"\n\"a\"\t\"say \\\"hi\\\" \\n\"\n\"b\" \"one\ntwo\"\n")
                                .map.header()
                                .properties;
    CHECK(keys.at("wad") == "c:\\maps\\");
    CHECK(keys.at("a") == "say \"hi\" \\n");
    CHECK(keys.at("b") == "one\ntwo");

    Rng rng(3);
    for (int round = 0; round < 300; ++round) {
        std::string value;
        for (int count = rng.between(0, 7); count > 0; --count) value += "\"\\\n\r }{n/"[rng.between(0, 8)];
        CAPTURE(value);
        Document document;
        add(document,
            Entity{.classname = Name("note"), .angles = {0, 180, 0}, .properties = {{"text", value}, {"z", "1"}}});
        CHECK(nth<Entity>(exported_and_read(document.map())).properties == nth<Entity>(document.map()).properties);
    }
}

TEST_CASE("an entity faces as FuncGodot has it for every form of angle, also after export") {
    const auto [classname, key, forward] = GENERATE(table<std::string, std::string, Vec3>({
        {"thing", "", {1, 0, 0}},
        {"thing", R"("angle" "90")", {0, 1, 0}},
        {"thing", R"("angle" "-1")", {0, 0, 1}},
        {"thing", R"("angle" "-2")", {0, 0, -1}},
        {"thing", R"("angles" "45 90 10")", {0, std::sqrt(0.5), -std::sqrt(0.5)}},
        {"light", R"("mangle" "180 -45 0")", {-std::sqrt(0.5), 0, -std::sqrt(0.5)}},
        {"info_intermission", R"("mangle" "90 0 0")", {0, 0, 1}},
    }));
    const auto facing = [](const Map& map) {
        return to_z_up(rotation_from_angles(effective_angles(nth<Entity>(map))) * Vec3(0, 0, -1));
    };
    const Map map = read(map_entity(classname, "\"origin\" \"64 32 96\"\n" + key + "\n")).map;
    CHECK(nth<Entity>(map).origin == Vec3(32, 96, 64));
    CHECK(near(facing(map), forward));
    CHECK(nth<Entity>(exported_and_read(map)).properties == nth<Entity>(map).properties);

    Document own;
    add(own, Entity{.classname = Name(classname), .angles = nth<Entity>(map).angles});
    CHECK(near(facing(exported_and_read(own.map())), forward));
}

TEST_CASE("layers, groups, links, the heading and unknown keys are kept, in any order in the file") {
    const std::string link = R"("_tb_linked_group_id" "{a}" "_tb_layer" "7" )";
    const std::string text =
        "// Game: Mine\n// Format: Valve\n" +
        map_entity("worldspawn", "\"_tb_layer_locked\" \"1\"\n\"odd\" \"key\"\n") +
        map_entity("light", "\"_tb_group\" \"4\"\n") + group_text(4, R"("_tb_group" "1" "_phong" "1")", "") +
        group_text(1, R"("_tb_linked_group_id" "{alone}")", map_box(Vec3(0), Vec3(8))) +
        group_text(2, link, map_box({0, 0, 0}, {32, 16, 8})) +
        group_text(3, link + R"("_tb_transformation" "0 -1 0 100 1 0 0 0 0 0 1 0 0 0 0 1")",
                   map_box({84, 0, 0}, {100, 32, 8})) +
        group_text(5, link, map_box({0, 0, 0}, {32, 16, 9})) +
        map_entity("func_group", R"("_tb_type" "_tb_layer" "_tb_name" "Notes" "_tb_id" "7" "_tb_layer_hidden" "1" )"
                                 R"("_tb_layer_omit_from_export" "1" "_tb_layer_color" "1 0 0.2")");
    const Imported level = read(text);
    CHECK(text_of(level.notes) == "1 linked group differs from the other copies, and was unlinked\n");
    const std::string written = write_quake_map(level.map).text;
    CHECK(written.starts_with("// Game: Mine\n// Format: Valve\n"));
    CHECK(contains(written, "\"_phong\" \"1\"\n\"_tb_group\""));
    for (const Map& map : {level.map, read(written).map}) {
        const std::vector<NodeRef> layers = all_of_kind<Layer>(map), groups = all_of_kind<Group>(map);
        REQUIRE(layers.size() == 2);
        REQUIRE(groups.size() == 5);
        CHECK(map.header().properties.at("odd") == "key");
        CHECK((map.locked(layers[0]) && map.hidden(layers[1]) && nth<Layer>(map, 1).omit_from_export));
        CHECK(nth<Layer>(map, 1).color == 0xff0033ff);
        CHECK(map.parent(all_of_kind<Entity>(map)[0]) == groups[1]);
        CHECK(map.parent(groups[1]) == groups[0]);
        CHECK(map.parent(groups[2]) == layers[1]);
        CHECK((!nth<Group>(map, 0).link_id && !nth<Group>(map, 4).link_id && nth<Group>(map, 2).link_id));
        CHECK(nth<Group>(map, 2).link_id == nth<Group>(map, 3).link_id);
        CHECK(are_alike(map, groups[2], groups[3]));
    }

    const Scratch scratch;
    for (const std::string& spelling : other_spellings(text))
        CHECK(saved_text(must(load_any_map(scratch.write("level.MAP", spelling))).map) == saved_text(level.map));
}

TEST_CASE("an export says what it cannot hold") {
    Document document;
    Polygons hill = box_brush({Vec3(0), Vec3(64)}, Name("grass"));
    hill.faces[2].extras =
        std::make_shared<FaceExtras>(FaceExtras{.displacement = Displacement{1, std::vector<float>(9)}});
    add(document, Brush{hill});
    add(document, Mesh{hill});
    add(document, Entity{.classname = Name("button"), .outputs = {{"pressed", "door", "open"}}});
    CHECK(text_of(write_quake_map(document.map()).notes) ==
          "1 displacement became a flat face\n1 entity output is left out\n1 mesh is left out\n");
}

TEST_CASE(".map text is pasted, whole entities or bare brushes, and copied") {
    Document document;
    const auto paste = [&](const std::string& text) {
        document.commit(must(paste_step(document, text, [](const Box&) { return Vec3(0); })));
    };
    paste("// brush 0\r\n" + map_box(Vec3(0), Vec3(16)) + map_box(Vec3(8), Vec3(0)));
    CHECK(contains(document.take_remark(), "line 10: skipped a brush"));
    paste(map_entity("worldspawn", map_box(Vec3(16), Vec3(32))) +
          map_entity("func_door", map_box(Vec3(32), Vec3(48.5))));
    CHECK(document.selection_bounds() == Box{Vec3(16), Vec3(48.5)});
    const auto [text, remark] = copy_selection_as_map(document);
    CHECK(remark.empty());
    CHECK(!contains(text, "trowel"));
    paste(text);
    CHECK(document.selection_bounds() == Box{Vec3(16), Vec3(48.5)});
    CHECK(all_of_kind<Brush>(document.map()).size() == 5);
    CHECK(all_of_kind<Entity>(document.map()).size() == 2);
    CHECK(contains(refusal(paste_step(document, "hello", {})), "no map objects"));
}

TEST_CASE("the sample .map files have the counts, volumes and bounds that TrenchBroom finds, also after export") {
    const auto expected = nlohmann::json::parse(must(read_file(samples("map") / "expected.json")));
    for (const auto& [name, facts] : expected.items()) {
        CAPTURE(name);
        const OpenedMap level = must(load_any_map(samples("map") / name));
        for (const Map& map : {level.map, exported_and_read(level.map)}) {
            size_t faces = 0, flawed = 0;
            double sum = 0;
            Box bounds;
            for (const NodeRef ref : all_of_kind<Brush>(map)) {
                const Polygons& shape = *map.node(ref).polygons();
                faces += shape.faces.size();
                flawed += find_flaw(shape) != BrushFlaw::none;
                sum += volume(shape);
                bounds.add(shape.bounds());
            }
            CHECK(all_of_kind<Brush>(map).size() == facts["brushes"]);
            CHECK(all_of_kind<Mesh>(map).size() == facts["patches"]);
            CHECK(faces == facts["faces"]);
            CHECK(flawed == 0);
            CHECK(std::abs(sum / facts["volume"].get<double>() - 1) < 1e-6);
            const auto corners = facts["bounds"].get<std::array<std::array<double, 3>, 2>>();
            CHECK(bounds == Box{from_z_up(corners[0].data()), from_z_up(corners[1].data())});
        }
    }
}

}  // namespace trowel::test
