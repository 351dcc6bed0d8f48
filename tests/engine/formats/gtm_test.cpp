#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "engine/formats/gtm/derived.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/engine/formats/gtm_files.h"

namespace trowel::test {
namespace {

using Json = nlohmann::ordered_json;

/// Every key of the format at a value other than its default, and an unknown key, "x", in every object.
Json full_map() {
    return Json::parse(R"({"format":"trenchdot-map","version":2,
"properties":{"classname":"worldspawn","message":"Tür \"1\"\\\n\u0001"},
"editor":{"cameras":{"3":{"position":[1.0,2.0,3.0],"yaw":0.5,"pitch":-0.25,"x":1}},
  "cordon":{"min":[0.0,0.0,0.0],"max":[8.0,8.0,8.0]},"cordon_enabled":true},
"textures":{"wall":{"bake":false,"casts":false,"texel_scale":2.0,"size":[96.0,48.0],"projection":"world","x":2.0}},
"x":[null,true,-9007199254740993,1.5e-7,{"deep":[]}],
"layers":[{"id":1,"type":"layer","name":"Main","color":"#01020304","omit_from_export":true,"x":3,"hidden":true,"children":[
 {"id":2,"type":"group","name":"Room","link_id":7,
  "transform":[1.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,1.0,0.0,8.0,16.0,24.0,1.0],"x":4,"locked":true,"children":[
  {"id":9,"type":"entity","classname":"func_door","origin":[1.0,-0.0,0.1],"angles":[0.0,90.0,0.0],"properties":{"a":"1"},
   "outputs":[{"output":"opened","target":"lamp","input":"toggle","parameter":"2","delay":0.5,"times":3,"x":5}],
   "x":6,"label":"Gate","graph":[40.0,-80.0],"children":[
   {"id":4,"type":"brush","vertices":[[0.0,0.0,0.0],[0.0,0.0,8.0],[8.0,0.0,8.0],[8.0,0.0,0.0]],"faces":[
    {"indices":[0,1,2,3],"material":"wall",
     "uv":{"u_axis":[0.0,0.0,1.0],"v_axis":[1.0,0.0,0.0],"offset":[3.0,4.0],"scale":[0.5,-2.0],"rotation":90.0,"x":7},
     "props":{"blend_material":"moss"},
     "disp":{"power":1,"heights":[0.0,8.5,0.790123462677002,0.0,0.0,0.0,0.0,0.0,-1.0],
             "alphas":[0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0],"x":8},
     "colors":[[1.0,0.5,0.25,0.0]],"x":9}],"x":10}]}]},
 {"id":5,"type":"mesh","vertices":[[0.0,0.0,0.0],[1.0,0.0,0.0],[0.0,1.0,0.0]],"faces":[{"indices":[0,1,2],"material":"",
  "uv":{"u_axis":[1.0,0.0,0.0],"v_axis":[0.0,0.0,1.0],"offset":[0.0,0.0],"scale":[1.0,1.0],"rotation":0.0},
  "uvs":[[0.0,0.0],[1.0,0.0],[0.5,1.0]]}],"smooth_angle":30.0,"decal":true,"x":11},
 {"id":6,"type":"instance","path":"res://hut.gtm","origin":[1.0,2.0,3.0],"angles":[4.0,5.0,6.0],"fixup":"a","x":12},
 {"id":7,"type":"terrain","origin":[0.0,8.0,0.0],"resolution":[2,2],"cell_size":16.0,"heights":"AAAAAAAAgD8AAABAAABAQA==",
  "layers":[{"material":"grass","tile":64.0,"detile":0.25,"detile_sharpen":0.75,"x":13}],
  "splat":"/wAAAAD/AAAAAP8AAAAA/w==","holes":"AQ==","chunk_cells":8,"x":14},
 {"id":8,"type":"scatter","name":"Ferns","kind":"foliage","targets":[7],
  "items":[{"source":"res://fern.glb","weight":2.0,"scale":[0.5,1.5],"spacing":8.0,"align":1.0,"random_yaw":false,
            "tilt":5.0,"sink":1.0,"material":"leaf","enabled":false,"x":15}],
  "collision":"trimesh","cast_shadows":true,"visibility_range":100.0,"chunk_size":0.0,"static_props_multimesh":true,
  "material":"bark","instances":[[0.0,1.25,-2.5,3.07,0.1,359.9,0.0,1.001],[0.0,4.0,5.0,6.0,7.0,8.0,9.0,0.5]],"x":16},
 {"id":10,"type":"terrain3d","data_directory":"res://land"},
 {"id":11,"type":"spline","points":[[0,1],[2.0,3.0]],"hidden":true,"children":[{"id":12,"type":"knot"}]}]}]})");
}

/// Finds a node by id anywhere in the tree.
Json& node_of(Json& map, NodeId id) {
    std::vector<Json*> pending = {&map["layers"][0]};
    size_t next = 0;
    for (; pending.at(next)->at("id") != id; ++next)
        if (pending[next]->contains("children"))
            for (Json& child : pending[next]->at("children")) pending.push_back(&child);
    return *pending[next];
}

uint64_t fnv1a(std::string_view bytes) {
    uint64_t hash = 0xCBF29CE484222325;
    for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001B3;
    return hash;
}

std::vector<NodeId> ids_of(const Map& map) {
    std::vector<NodeId> ids;
    map.for_each_below(root, [&](NodeRef ref) { ids.push_back(map.node(ref).id); });
    return ids;
}

void move(Document& document, NodeRef ref, const Vec3& by) {
    EditBuilder builder(document.map());
    builder.transform(std::array{ref}, Transform::move(by), Alignment::locked);
    document.commit({"Move", builder.finish()});
}

void erase(Document& document, NodeRef ref) {
    EditBuilder builder(document.map());
    builder.remove(std::array{ref});
    document.commit({"Delete", builder.finish()});
}

void retexture(Document& document, NodeRef ref) {
    Node node = document.map().node(ref);
    node.polygons()->faces[0].material = Name("other");
    document.commit({"Texture", {{{.ref = ref, .node = seal(node)}}}});
}

}  // namespace

TEST_CASE("every key, known or not, survives both encodings in its order, hidden and locked nodes included") {
    const std::string original = full_map().dump();
    const Map map = parsed(original);
    CHECK(Json::parse(saved_text(map)).dump() == original);
    CHECK(saved_text(parsed(saved_binary(map))) == saved_text(map));
}

TEST_CASE("the values of a file reach the right members") {
    const Map map = parsed(saved_binary(parsed(full_map().dump())));
    const auto node = [&](NodeId id) -> const Node& { return map.node(ref_with_id(map, id)); };
    CHECK(map.header().bookmarks.at("3").pitch == -0.25);
    CHECK(map.header().settings_of(Name("wall"))->size == Vec2(96, 48));
    CHECK(node(1).as<Layer>()->color == 0x01020304);
    CHECK(node(9).as<Entity>()->outputs.at(0).target == "lamp");
    CHECK(node(4).polygons()->faces[0].uv.scale == Vec2(0.5, -2));
    CHECK(node(6).as<Instance>()->angles == Vec3(4, 5, 6));
    CHECK(node(7).as<Terrain>()->point(0, 1) == Vec3(0, 10, 16));
    CHECK(node(7).as<Terrain>()->is_hole(0, 0));
    CHECK(node(8).as<Scatter>()->placements[0].position == Vec3(1.25, -2.5, 3.07));
    CHECK(node(8).as<Scatter>()->placements[0].scale == 1.001);
    CHECK(map.parent(ref_with_id(map, 12)) == ref_with_id(map, 11));
    CHECK(map.next_id() == 13);
}

TEST_CASE("a byte order mark, Windows line ends and another order of keys make no difference") {
    const std::string sorted = nlohmann::json(full_map()).dump(1, '\t', true);
    std::string windows = "\xEF\xBB\xBF";
    for (const char c : sorted + "\n") windows += c == '\n' ? "\r\n" : std::string(1, c);
    CHECK(nlohmann::json::parse(saved_text(parsed(windows))) == nlohmann::json(full_map()));
}

TEST_CASE("absent keys take the format's defaults, and settings are brought into range") {
    const std::string text = map_text(
        R"({"id":2,"type":"scatter","name":"s","kind":"foliage","items":[{"source":"m"}],"label":" ","graph":"?"},
           {"id":3,"type":"mesh","vertices":[[0,0,0],[1,0,0],[0,1,0]],"faces":[{"indices":[0,1,2]}],"label":" "})",
        R"("textures":{"a":{"texel_scale":99,"size":[0.5,1e9]},"b":{"size":[0,8]},"c":{"bake":true}},)");
    Json saved = Json::parse(saved_text(parsed(text)));
    CHECK(saved["textures"].dump() == R"({"a":{"texel_scale":16.0,"size":[1.0,65536.0]}})");
    CHECK(
        node_of(saved, 2).dump() ==
        R"({"id":2,"type":"scatter","name":"s","kind":"foliage","items":[{"source":"m","weight":1.0,"scale":[0.8,1.2],)"
        R"("spacing":48.0,"align":0.0,"random_yaw":true,"tilt":0.0,"sink":0.0}],"collision":"none","cast_shadows":false,)"
        R"("visibility_range":2400.0,"chunk_size":2048.0,"static_props_multimesh":false,"instances":[]})");
    CHECK(node_of(saved, 3)["faces"][0]["uv"].dump() ==
          R"({"u_axis":[1.0,0.0,0.0],"v_axis":[0.0,0.0,1.0],"offset":[0.0,0.0],"scale":[1.0,1.0],"rotation":0.0})");
    CHECK_FALSE(node_of(saved, 3).contains("label"));
}

TEST_CASE("text is compact up to 100 bytes and expanded beyond, with the shortest numbers") {
    const std::string fits(92, 'a'), spills(93, 'b');
    const std::string text =
        map_text(R"({"id":2,"type":"group","name":"g"})", R"("fits":{"k":")" + fits + R"("},"spills":{"k":")" + spills +
                                                              R"("},"n":[-0.0,0.10,16.00,1e-7,123456789.0,3],)");
    CHECK(saved_text(parsed(text)) == R"({
  "format": "godottrench-map",
  "version": 1,
  "fits": {"k":")" + fits + R"("},
  "spills": {
    "k": ")" + spills + R"("
  },
  "n": [-0.0,0.1,16.0,1e-7,123456789.0,3],
  "layers": [
    {
      "id": 1,
      "type": "layer",
      "name": "Default",
      "color": "#7e67e6ff",
      "omit_from_export": false,
      "children": [{"id":2,"type":"group","name":"g"}]
    }
  ]
}
)");
}

TEST_CASE("up to 64 vertices share a line, and more get one each") {
    const size_t count = GENERATE(64, 65);
    Document document;
    add(document, Mesh{{.vertices = std::vector(count, Vec3(1, 2, 3))}});
    CHECK(contains(saved_text(document.map()), "\"vertices\": [\n            [1.0,2.0,3.0],\n") == (count == 65));
}

TEST_CASE("the container is laid out as the format says") {
    const std::string file = saved_binary(parsed(map_text("")));
    const std::vector<Chunk> chunks = chunks_of(file);
    REQUIRE(chunks.size() == 3);
    CHECK(file.substr(0, 20) == "\x89GTM\r\n\x1a\n" + bytes_of(1) + "\x89GTCHEAD");
    CHECK(value_at<uint32_t>(file, 32) == (0x0315080B ^ 1 ^ 72 ^ value_at<uint32_t>(file, 28)));
    CHECK((file[36 + 4] & 4) != 0);  // The zstd frame has a checksum.
    CHECK(chunks[0].payload == bytes_of(27, 2) + encoded_text("format") + encoded_text("godottrench-map") +
                                   encoded_text("version") + bytes_of(2, 1));
    CHECK(after_key(chunks[1].payload, "parents").starts_with(bytes_of(31, 1, int64_t{0})));
    CHECK(chunks[2].tag == "END ");
    CHECK(saved_binary(parsed(container_of(chunks))) == file);
}

TEST_CASE("a large map is cut into chunks after the node that reaches 64 KiB, and comes back whole") {
    Document document;
    const NodeRef group = add(document, Group{"Blocks"});
    for (int k = 0; k < 1000; ++k) add_box(document, {Vec3(k), Vec3(k + 8)}, "m", group);
    const std::string file = saved_binary(document.map());
    const std::vector<Chunk> chunks = chunks_of(file);
    REQUIRE(chunks.size() > 20);

    const auto node_bytes = [&](size_t chunk) { return after_key(chunks[chunk].payload, "nodes").size() - 8; };
    const size_t brush_bytes = node_bytes(2) / value_at<uint32_t>(after_key(chunks[2].payload, "nodes"), 4);
    std::string hashed = chunks[0].payload;
    for (size_t k = 1; k + 1 < chunks.size(); ++k) {
        hashed += chunks[k].payload;
        CHECK(node_bytes(k) < 65536 + brush_bytes);
        if (k + 2 < chunks.size()) CHECK(node_bytes(k) >= 65536);
    }
    const std::string& end = chunks.back().payload;
    CHECK(integer_of(end, "nodes") == 1002);
    CHECK(integer_of(end, "chunks") == std::ssize(chunks) - 1);
    CHECK(integer_of(end, "content") == static_cast<int64_t>(fnv1a(hashed) % (uint64_t{1} << 52)));

    const std::string text = saved_text(document.map());
    CHECK(Json::parse(text)["layers"][0]["children"][0]["children"].size() == 1000);
    CHECK((saved_text(parsed(file)) == text));
    CHECK((saved_binary(parsed(text)) == file));
}

TEST_CASE("the container packs long arrays, terrain and placements") {
    Json map = full_map();
    node_of(map, 4)["faces"][0]["disp"] = {{"power", 3}, {"heights", std::vector(81, 0.5)}};
    const std::string nodes = chunks_of(saved_binary(parsed(map.dump())))[1].payload;
    CHECK(after_key(nodes, "heights").starts_with(bytes_of(32, 81, 0.5f)));
    CHECK(after_key(after_key(nodes, "cell_size"), "heights").starts_with(bytes_of(29, 16, 0.f, 1.f, 2.f, 3.f)));
    CHECK(after_key(nodes, "instances")
              .starts_with(bytes_of(30, 16, 0, 0, 125, 400, -250, 500, 307, 600, 1, 70, 3599, 80, 0, 90, 1001, 500)));
}

TEST_CASE("placements that packing would change stay plain") {
    const double awkward = GENERATE(-0.0, 0.123, 1e12);
    Json map = full_map();
    node_of(map, 8)["instances"][1][1] = awkward;
    const std::string file = saved_binary(parsed(map.dump()));
    CHECK(after_key(chunks_of(file)[1].payload, "instances").starts_with(bytes_of(28, 2, 28, 8)));
    CHECK(Json::parse(saved_text(parsed(file))).dump() == map.dump());
}

TEST_CASE("unknown chunks are written back after the nodes") {
    std::vector<Chunk> chunks = chunks_of(saved_binary(new_map()));
    chunks.insert(chunks.begin(), {"XTRA", "not a value"});
    const std::vector<Chunk> saved = chunks_of(saved_binary(parsed(container_of(chunks))));
    REQUIRE(saved.size() == 4);
    CHECK(saved[2].tag == "XTRA");
    CHECK(saved[2].payload == "not a value");
    CHECK(integer_of(saved[3].payload, "chunks") == 3);
}

TEST_CASE("a map has version 2 only while it holds a terrain3d node") {
    Document document(parsed(full_map().dump()));
    CHECK(integer_of(chunks_of(saved_binary(document.map())).back().payload, "version") == 2);
    erase(document, ref_with_id(document.map(), 10));
    CHECK(Json::parse(saved_text(document.map()))["version"] == 1);
}

TEST_CASE("only saving as .tdm changes the name of the format") {
    Map map = new_map();
    CHECK(match_format_to(map, "a.gtm").empty());
    map.apply(match_format_to(map, "A.TDM"));
    CHECK(Json::parse(saved_text(map))["format"] == "trenchdot-map");
    CHECK(match_format_to(map, "a.gtm").empty());
}

TEST_CASE("ids that are 0 or taken count on from the largest, parents first") {
    const LoadedMap loaded = must(read_map(map_text(R"(
        {"id":0,"type":"group","name":"a","children":[{"id":7,"type":"group","name":"b"},{"id":1,"type":"group","name":"c"}]},
        {"id":7,"type":"group","name":"d"})"),
                                           "level.gtm"));
    CHECK(ids_of(loaded.map) == std::vector<NodeId>{1, 8, 7, 9, 10});
    CHECK(loaded.map.next_id() == 11);
    CHECK(loaded.notes.size() == 1);
}

TEST_CASE("a map without layers gets one, and nodes outside any layer go into a last one") {
    Json map = Json::parse(map_text(""));
    map["layers"].insert(map["layers"].begin(), Json{{"id", 5}, {"type", "group"}, {"name", "stray"}});
    Json saved = Json::parse(saved_text(parsed(map.dump())));
    CHECK(saved["layers"][1]["name"] == "Recovered");
    CHECK(saved["layers"][1]["children"][0]["id"] == 5);
    map["layers"].clear();
    CHECK(Json::parse(saved_text(parsed(map.dump())))["layers"][0]["name"] == "Default");
}

TEST_CASE("copying and pasting in place reproduces every number exactly") {
    Rng rng(1);
    Document document(parsed(full_map().dump()));
    Polygons crooked = box_brush({Vec3(-7), Vec3(33)}, Name("m"));
    transform_polygons(crooked, {rotation_from_angles({11, 23, 37}), {rng.uniform(0, 1e5), 1e-7, -0.1}},
                       Alignment::locked);
    const NodeRef brush = add(document, Brush{crooked});
    const std::string text =
        write_clipboard(document.map(), std::array{ref_with_id(document.map(), 9), ref_with_id(document.map(), 7),
                                                   ref_with_id(document.map(), 8), brush});
    Json expected = Json::parse(text);
    CHECK(expected["format"] == "trenchdot-clipboard");

    const Map clip = must(read_clipboard(text));
    std::vector<NodeRef> tops;
    clip.for_each_below(clip.first_child(root), [&](NodeRef ref) { return tops.push_back(ref), false; });
    Map target = new_map();
    EditBuilder builder(target);
    const std::vector<NodeRef> copies =
        builder.copy(clip, tops, Vec3(0), Alignment::locked, [&](NodeRef) { return target.first_child(root); });
    target.apply(builder.finish());

    Json& nodes = expected["nodes"];
    NodeId id = 2;
    for (Json* node : {&nodes[0], &nodes[0]["children"][0], &nodes[1], &nodes[2], &nodes[3]}) (*node)["id"] = id++;
    nodes[0]["graph"] = {80.0, -40.0};
    nodes[2]["targets"] = {4};
    CHECK(Json::parse(saved_text(target))["layers"][0]["children"].dump() == nodes.dump());
    CHECK(target.node(copies[3]).polygons()->vertices == crooked.vertices);
    CHECK(target.node(copies[3]).polygons()->faces[0].uv == crooked.faces[0].uv);
}

TEST_CASE("a clipboard of something else is refused") {
    CHECK(contains(refusal(read_clipboard("hello")), "no map objects"));
    CHECK(contains(refusal(read_clipboard(R"({"format":"godottrench-clipboard","nodes":[{"id":3,"type":"brush"}]})")),
                   "node 3 (brush)"));
}

TEST_CASE("fingerprints hash the bytes that the format lists") {
    Json json = full_map();
    node_of(json, 4)["faces"][0]["disp"] = {{"power", 1},
                                            {"heights", {0, 8.5, 0.1, 1.5e-7, 1e16, -0.0, 1e-4, 1e7, -3}}};
    const Map map = parsed(json.dump());
    const auto fingerprint = [&](NodeId id) { return gtm::fingerprint(map.node(ref_with_id(map, id))); };
    CHECK(fingerprint(4) == fnv1a(bytes_of(0., 0., 0., 0., 0., 8., 8., 0., 8., 8., 0., 0., 4, 0, 1, 2, 3) +
                                  "Displacement { power: 1, heights: [0.0, 8.5, 0.1, 1.5e-7, 1e16, -0.0, 0.0001, "
                                  "10000000.0, -3.0], alphas: [] }"));
    CHECK(fingerprint(5) == fnv1a(bytes_of(0., 0., 0., 1., 0., 0., 0., 1., 0., 3, 0, 1, 2, 30.)));
    CHECK(fingerprint(7) == fnv1a(bytes_of(0., 8., 0., 16., 2, 2, 0.f, 1.f, 2.f, 3.f, '\1')));
}

TEST_CASE("a light map survives both encodings, and lists the nodes whose shape has changed") {
    Json json = full_map();
    const Map unlit = parsed(json.dump());
    json["lightmap"] = Json::parse(R"({"version":1,"width":1,"height":1,"scene":-9007199254740993,"texel_size":16.0,
        "light":"ADwAPAA8","shadow":"/w==","ao":"gA==","chart_keys":[4,0],"chart_rows":[0.5,0.0,0.0,0.25,0.0,0.5,0.0,0.25],
        "nodes":[],"stale":[],"fallback":[1.0,1.0,1.0],"probe_points":[],"probe_sh":[],"probe_tetrahedra":[],
        "probe_bsp_planes":[],"probe_bsp_children":[-2147483648,-1]})");
    for (const NodeId id : {4, 5, 7})
        for (const auto value : {id, static_cast<int64_t>(gtm::fingerprint(unlit.node(ref_with_id(unlit, id))))})
            json["lightmap"]["nodes"].push_back(value);

    const std::string file = saved_binary(parsed(json.dump()));
    const Chunk stored = chunks_of(file).at(2);
    CHECK(stored.tag == "LMAP");
    CHECK(after_key(stored.payload, "shadow").starts_with(bytes_of(29, 1, 255)));
    CHECK(after_key(stored.payload, "chart_keys").starts_with(bytes_of(31, 2, int64_t{4}, int64_t{0})));
    CHECK(after_key(stored.payload, "fallback").starts_with(bytes_of(32, 3, 1.f)));
    CHECK(after_key(stored.payload, "probe_tetrahedra").starts_with(bytes_of(30, 0)));
    Document document(parsed(file));
    CHECK(Json::parse(saved_text(document.map())).dump() == json.dump());

    const auto stale = [&] {
        return Json::parse(saved_text(parsed(saved_binary(document.map()))))["lightmap"]["stale"];
    };
    retexture(document, ref_with_id(document.map(), 4));
    CHECK(stale().dump() == "[]");
    move(document, ref_with_id(document.map(), 5), {1, 0, 0});
    erase(document, ref_with_id(document.map(), 7));
    CHECK(stale().dump() == "[5,7]");
    document.undo();
    CHECK(stale().dump() == "[5]");
}

TEST_CASE("a cut is kept only while its brush and the cutters on it are as they were") {
    Document source;
    const NodeRef wall = add_box(source, {Vec3(0), Vec3(64)});
    const NodeRef bystander = add_box(source, {Vec3(0), Vec3(8)});
    const NodeRef cutters = add(source, Entity{Name("func_cutter")});
    const NodeRef cutter = add_box(source, {Vec3(32), Vec3(96)}, "m", cutters);
    Json json = Json::parse(saved_text(source.map()));
    node_of(json, 2)["cut"] = Json::array();
    Document document(parsed(saved_binary(parsed(json.dump()))));
    const auto has_cut = [&] { return contains(saved_text(document.map()), R"("cut": [])"); };
    const auto dropped_until_undo = [&] { return !has_cut() && (document.undo(), has_cut()); };

    move(document, bystander, {8, 0, 0});
    add_box(document, {Vec3(500), Vec3(600)}, "m", cutters);
    CHECK(has_cut());
    CHECK_FALSE(contains(write_clipboard(document.map(), std::array{wall}), R"("cut")"));
    move(document, wall, {8, 0, 0});
    CHECK(dropped_until_undo());
    retexture(document, wall);
    CHECK(dropped_until_undo());
    move(document, cutter, {8, 0, 0});
    CHECK(dropped_until_undo());
    erase(document, cutter);
    CHECK(dropped_until_undo());
    add_box(document, {Vec3(-8), Vec3(8)}, "m", cutters);
    CHECK(dropped_until_undo());
}

TEST_CASE("a node that breaks a rule is refused with the file, the node and the reason") {
    struct Case {
        NodeId id;
        const char *place, *value, *message;
    };
    const Case cases[] = {
        {4, "/faces/0/indices/1", "4", "node 4 (brush): faces[0].indices: index 4 is out of range"},
        {4, "/faces/0/indices/1", "-1", "node 4 (brush): faces[0].indices[1]: -1 is out of range"},
        {4, "/faces/0/indices", "[0,1]", "node 4 (brush): faces[0].indices: a face needs 3 corners"},
        {4, "/faces/0/disp/power", "5", "node 4 (brush): faces[0].disp: power is 5"},
        {4, "/faces/0/disp/power", "2", "node 4 (brush): faces[0].disp: power 2 needs 25 heights, but there are 9"},
        {4, "/faces/0/disp/alphas", "[1]", "node 4 (brush): faces[0].disp: power 1 needs 9 alphas"},
        {4, "/faces/0/uv", "{}", R"(node 4 (brush): faces[0].uv: the key "u_axis" is missing)"},
        {4, "/vertices/2", "[0,1]", "node 4 (brush): vertices[2]: should have 3 numbers, but has 2"},
        {5, "/faces/0/uvs", "[[0,0]]", "node 5 (mesh): faces[0].uvs: the face has 3 corners, but 1 uvs"},
        {7, "/resolution", "[1,4]", "node 7 (terrain): resolution: must be at least 2"},
        {7, "/resolution", "[3,2]", "node 7 (terrain): heights: the resolution needs 24 bytes, but there are 16"},
        {7, "/splat", R"("AAAA")", "node 7 (terrain): splat: the resolution needs 16 bytes"},
        {7, "/holes", R"("!")", "node 7 (terrain): holes: is not valid base64"},
        {7, "/cell_size", "0", "node 7 (terrain): cell_size: must be"},
        {8, "/instances/1", "[0,1,2]", "node 8 (scatter): instances[1]: should have 8 numbers"},
        {8, "/kind", R"("trees")", R"(node 8 (scatter): kind: "trees" is not one of)"},
        {9, "/properties/a", "1", "node 9 (entity): properties.a: should be text"},
        {1, "/color", R"("red")", R"(node 1 (layer): color: "red" should be a colour)"},
        {6, "/id", "1.5", R"(a node (instance): it needs an "id")"},
    };
    for (const Case& broken : cases) {
        Json map = full_map();
        node_of(map, broken.id)[Json::json_pointer(broken.place)] = Json::parse(broken.value);
        const std::string message = refusal(read_map(map.dump(), "level.gtm"));
        CAPTURE(message, broken.message);
        CHECK(message.starts_with(std::string("level.gtm: line 1: ") + broken.message));
    }
}

TEST_CASE("a file that is no readable map is refused with the reason") {
    const std::string binary = saved_binary(parsed(full_map().dump()));
    const auto patched = [&](size_t at, char byte) { return std::string(binary).replace(at, 1, 1, byte); };
    const std::vector<Chunk> chunks = chunks_of(binary);
    std::vector<Chunk> bad_index = chunks;
    bad_index[1].payload[bad_index[1].payload.find(encoded_text("indices")) + 28] = 77;
    const std::pair<std::string, const char*> cases[] = {
        {"", "empty"},
        {"[1]", "not a map"},
        {R"({"format":"other","layers":[]})", R"("format" is "other")"},
        {R"({"format":"trenchdot-map","version":3,"layers":[{"id":1,"type":"brush"}]})", "format version 3"},
        {R"({"format":"trenchdot-map"})", R"("layers" is missing)"},
        {map_text("\n\n{\"id\":2,\"type\":\"brush\"}"), "line 3: node 2 (brush)"},
        {map_text("\n<<<<<<< HEAD\n"), "line 2"},
        {map_text("") + map_text(""), "invalid JSON"},
        {map_text("", R"("x":)" + std::string(500, '[') + std::string(500, ']') + ","), "nested"},
        {map_text("", R"("textures":{"a":{"projection":"up"}},)"), "textures.a.projection"},
        {binary.substr(0, 4) + binary.substr(5), "line endings"},
        {patched(8, 2), "container version 2"},
        {patched(25, 77), "damaged at byte 12"},
        {patched(100, static_cast<char>(~binary[100])), "HEAD chunk at byte 12 is damaged"},
        {container_of({chunks[0], chunks[1]}), "cut short"},
        {container_of({chunks[0], chunks[2]}), "it should hold 11 nodes"},
        {container_of(bad_index), "node 4 (brush): faces[0].indices: index 77"},
    };
    for (const auto& [bytes, reason] : cases) {
        const std::string message = refusal(read_map(bytes, "level.gtm"));
        CAPTURE(message, reason);
        CHECK(message.starts_with("level.gtm: "));
        CHECK(contains(message, reason));
    }
}

TEST_CASE("nodes may lie 60 levels below their layer, and no deeper") {
    const auto nested = [](int levels) {
        std::string nodes;
        for (int level = 0; level < levels; ++level)
            nodes = fmt::format(R"({{"id":{},"type":"group","name":"g","children":[{}]}})", level + 2, nodes);
        return read_map(map_text(nodes), "level.gtm");
    };
    CHECK(parsed(saved_binary(must(nested(60)).map)).node_count() == 61);
    CHECK(contains(refusal(nested(61)), "60 levels"));
}

TEST_CASE("a repeated key leaves nothing of its first value behind") {
    const Map map = parsed(map_text(R"({"id":2,"type":"mesh","vertices":[[0,0,0],[1,0,0],[0,1,0]],
                                        "faces":[{"indices":[70000,8,9],"indices":[0,1,2]}]})"));
    CHECK(map.node(ref_with_id(map, 2)).polygons()->indices == std::vector<uint32_t>{0, 1, 2});
}

TEST_CASE("a map that could not be read back is not written") {
    const Encoding encoding = GENERATE(Encoding::binary, Encoding::text);
    Document document;
    add(document, Entity{.classname = Name("light"), .origin = {0, infinity, 0}});
    CHECK(refusal(write_map(document.map(), encoding)).starts_with("node 2 (entity): "));
}

TEST_CASE("a file that is cut short anywhere is refused") {
    const Map map = parsed(full_map().dump());
    for (const std::string& file : {saved_binary(map), full_map().dump()}) {
        size_t accepted = 0;
        for (size_t size = 0; size < file.size(); ++size) accepted += bool(read_map(file.substr(0, size), "level.gtm"));
        CHECK(accepted == 0);
    }
}

TEST_CASE("a mutated file is refused by name, or loads as a map that meshes and saves faithfully") {
    const std::string text = full_map().dump();
    const std::string files[] = {text, container_of(chunks_of(saved_binary(parsed(text))))};
    Rng rng(2);
    for (int round = 0; round < 6000; ++round) {
        std::string file = files[round % 2];
        for (int left = rng.between(1, 2); left > 0; --left) {
            const auto somewhere = [&] { return rng.between(0, static_cast<int>(file.size()) - 1); };
            file[somewhere()] = rng.between(0, 1) ? file[somewhere()] : static_cast<char>(rng.between(0, 255));
        }
        CAPTURE(round);
        const Result<LoadedMap> loaded = read_map(file, "level.gtm");
        if (!loaded) {
            REQUIRE(loaded.error().message.starts_with("level.gtm: "));
            continue;
        }
        Surfaces surfaces;
        loaded->map.for_each_below(root, [&](NodeRef ref) { mesh_node(loaded->map.node(ref), {}, surfaces); });
        const std::string saved = saved_text(parsed(saved_binary(loaded->map)));
        REQUIRE(saved_text(parsed(saved)) == saved);
    }
}

}  // namespace trowel::test
