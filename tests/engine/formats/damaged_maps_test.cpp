#include <catch2/generators/catch_generators.hpp>

#include <set>

#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"
#include "tests/engine/formats/foreign_files.h"
#include "tests/engine/formats/gtm_files.h"

namespace trowel::test {
namespace {

/// A layer with 6 groups of 20 brushes, which takes four NODE chunks.
std::string sound_file() {
    Map map = new_map();
    EditBuilder builder(map);
    for (int group = 0; group < 6; ++group) {
        const NodeRef parent = builder.add({.content = Group{.name = "g"}}, map.first_child(root));
        for (int k = 0; k < 20; ++k)
            builder.add({.content = Brush{box_brush({Vec3(0), Vec3(8 + group, 8 + k, 8)}, Name("wall"))}}, parent);
    }
    Edit edit = builder.finish();
    edit.header = std::make_shared<MapHeader>(MapHeader{.properties = {{"message", "hello"}}});
    map.apply(std::move(edit));
    return saved_binary(map);
}

struct StoredChunk {
    size_t begin, end;
    std::set<NodeId> ids;
};

/// Relies on ids that count up from 1 in the order of the file.
std::vector<StoredChunk> stored_chunks(const std::string& file) {
    std::vector<StoredChunk> stored;
    NodeId id = 0;
    for (const Chunk& chunk : chunks_of(file)) {
        const size_t at = stored.empty() ? 12 : stored.back().end;
        stored.push_back({at, at + 24 + value_at<uint32_t>(file, at + 16)});
        const uint32_t count = chunk.tag == "NODE" ? value_at<uint32_t>(after_key(chunk.payload, "parents"), 4) : 0;
        for (uint32_t k = 0; k < count; ++k) stored.back().ids.insert(++id);
    }
    return stored;
}

LoadedMap rescued(std::string bytes) {
    return must(read_map(std::move(bytes), "level.gtm", Damage::recover));
}

bool has_loss(const LoadedMap& loaded, std::string_view words) {
    return std::ranges::any_of(loaded.losses, [&](const std::string& loss) { return contains(loss, words); });
}

const char* const bent_mesh = R"({"id":7,"type":"mesh","vertices":[[4.0,5.0,6.0],[1.0,0.0,0.0],[0.0,1.0,0.0]],)"
                              R"("faces":[{"indices":[0,1,9]}],"mine":"kept"})";

}  // namespace

TEST_CASE("damage anywhere in a binary map costs only the chunks that it touches, and is listed") {
    const std::string file = sound_file();
    const Map whole = parsed(file);
    const std::vector<StoredChunk> chunks = stored_chunks(file);
    REQUIRE(chunks.size() >= 6);
    CHECK_FALSE(rescued(file).is_damaged());
    Rng rng(3);
    for (int round = 0; round < 160; ++round) {
        const size_t at = rng.between(12, static_cast<int>(file.size()) - 2);
        const size_t size = round % 4 == 3 ? file.size() - at : std::min<size_t>(rng.between(1, 40), file.size() - at);
        std::string damaged = file;
        if (round % 4 == 0) damaged.replace(at, size, size, 'x');
        if (round % 4 == 1) damaged.insert(at, size, '\0');
        if (round % 4 >= 2) damaged.erase(at, size);
        const auto is_hit = [&](const StoredChunk& chunk) { return chunk.begin < at + size && chunk.end > at; };
        CAPTURE(round, at, size);
        CHECK(refusal(read_map(damaged, "level.gtm")).starts_with("level.gtm: "));
        if (is_hit(chunks.front()) && is_hit(chunks.back())) continue;

        const LoadedMap loaded = rescued(damaged);
        REQUIRE_FALSE(loaded.losses.empty());
        std::map<NodeId, Box> found;
        loaded.map.for_each_below(root,
                                  [&](NodeRef ref) { found[loaded.map.node(ref).id] = loaded.map.node(ref).bounds; });
        size_t missing = 0;
        for (const StoredChunk& chunk : chunks)
            for (const NodeId id : is_hit(chunk) ? std::set<NodeId>() : chunk.ids)
                missing += !found.contains(id) || found[id] != whole.node(id).bounds;
        REQUIRE(missing == 0);
        if (!is_hit(chunks.front())) REQUIRE(loaded.map.header().properties == whole.header().properties);
        REQUIRE(parsed(saved_binary(loaded.map)).node_count() == loaded.map.node_count());
    }
}

TEST_CASE("each kind of loss is named, and nodes whose parent is lost go into a last layer") {
    const std::string file = sound_file();
    const std::vector<Chunk> chunks = chunks_of(file);
    const auto without = [&](size_t index) {
        std::vector<Chunk> rest = chunks;
        rest.erase(rest.begin() + index);
        return container_of(rest);
    };
    const LoadedMap no_layer = rescued(without(1));
    CHECK(has_loss(no_layer, counted(stored_chunks(file)[1].ids.size(), "node is", "nodes are") + " missing"));
    CHECK(nth<Layer>(no_layer.map).name == "Recovered");
    CHECK(nth<Layer>(no_layer.map).color == 0xe0a030ff);

    const LoadedMap no_head = rescued(without(0));
    CHECK((has_loss(no_head, "worldspawn") && no_head.map.node_count() == 127));
    CHECK(has_loss(rescued(without(chunks.size() - 1)), "cut short after 127 nodes"));
    CHECK(contains(refusal(read_map(container_of({chunks[1]}), "a", Damage::recover)), "neither a HEAD nor an END"));

    const LoadedMap no_start = rescued(std::string(file).replace(0, 40, 40, '\0'));
    CHECK((has_loss(no_start, "file header") && no_start.map.node_count() == 127));

    std::vector<Chunk> other = chunks;
    other.insert(other.end() - 1, {"LMAP", "junk"});
    const LoadedMap unlit = rescued(container_of(other));
    CHECK((has_loss(unlit, "baked again") && unlit.map.node_count() == 127));

    other = chunks;
    Chunk& end = other.back();
    end.payload[after_key(end.payload, "chunks").data() - end.payload.data() + 4] += 2;
    CHECK(rescued(container_of(other)).losses == std::vector<std::string>{"2 chunks are missing"});
    end.payload[after_key(end.payload, "version").data() - end.payload.data() + 4] = 3;
    other.erase(other.begin());
    CHECK(contains(refusal(read_map(container_of(other), "a", Damage::recover)), "format version 3"));
}

TEST_CASE("a binary map's nodes that lie too deep go into the last layer") {
    std::string parents, nodes;
    for (int id = 1; id <= 70; ++id) {
        parents += bytes_of(int64_t{id - 1});
        nodes += bytes_of(27, 4) + encoded_text("id") + bytes_of(2, id) + encoded_text("type") +
                 encoded_text(id == 1 ? "layer" : "group") + encoded_text("name") + encoded_text("n") +
                 encoded_text("color") + encoded_text("#000000");
    }
    std::vector<Chunk> chunks = chunks_of(saved_binary(new_map()));
    chunks[1].payload = bytes_of(27, 2) + encoded_text("parents") + bytes_of(31, 70) + parents + encoded_text("nodes") +
                        bytes_of(28, 70) + nodes;
    const Map map = parsed(container_of(chunks));
    CHECK(depth_of(map, ref_with_id(map, 61)) == 60);
    CHECK(map.node(map.parent(ref_with_id(map, 62))).as<Layer>()->name == "Recovered");
    CHECK(depth_of(map, ref_with_id(map, 70)) == 9);
}

TEST_CASE("a refused node is set aside as text that survives saving, and can be mended and pasted") {
    const LoadedMap loaded =
        rescued(map_text(std::string(R"({"id":2,"type":"entity","classname":"light"},)") + "\n" + bent_mesh));
    REQUIRE(loaded.set_aside.size() == 1);
    CHECK(loaded.set_aside[0].starts_with("line 2: node 7 (mesh): faces[0].indices: index 9 is out of range"));
    CHECK(loaded.losses.empty());

    const Map map = parsed(must(write_map(loaded.map, GENERATE(Encoding::binary, Encoding::text))));
    CHECK(nth<Layer>(map).name == "Default");
    CHECK((nth<Layer>(map, 1).name == "Set aside" && nth<Layer>(map, 1).omit_from_export));
    const Entity& holder = *map.node(ref_with_id(map, 7)).as<Entity>();
    CHECK(map.parent(ref_with_id(map, 7)) == all_of_kind<Layer>(map)[1]);
    CHECK(holder.origin == Vec3(4, 5, 6));
    CHECK(contains(holder.properties.at("text"), bent_mesh));
    const Map mended = must(read_clipboard(replaced(holder.properties.at("text"), "[0,1,9]", "[0,1,2]")));
    CHECK(nth<Mesh>(mended).shape.faces.size() == 1);
}

TEST_CASE("what is in a refused layer or group stays in the level, and a refused entity takes its brushes along") {
    const std::string mesh = replaced(bent_mesh, "9]", "2]");
    const std::string nodes = R"({"id":2,"type":"group","name":3,"children":[)" + mesh + "]}," +
                              R"({"id":3,"type":"entity","children":[)" + replaced(mesh, ":7", ":8") + "]},[1],null";
    const LoadedMap loaded = rescued(replaced(map_text(nodes), "#7e67e6ff", "mauve"));
    const Map& map = loaded.map;
    CHECK(loaded.set_aside.size() == 5);
    CHECK(all_of_kind<Entity>(map).size() == 5);
    CHECK(nth<Layer>(map).name == "Default");
    std::vector<NodeId> exported;
    for_each_exported(map, [&](NodeRef ref) { exported.push_back(map.node(ref).id); });
    CHECK(exported == std::vector<NodeId>{2, 7});
    CHECK(map.parent(ref_with_id(map, 8)) == ref_with_id(map, 3));
}

TEST_CASE("a number that is not finite in a binary map costs its node, not its chunk") {
    std::vector<Chunk> chunks = chunks_of(sound_file());
    std::string& payload = chunks[2].payload;
    payload.replace(after_key(payload, "vertices").data() - payload.data() + 20, 8, bytes_of(std::nan("")));
    const LoadedMap loaded = rescued(container_of(chunks));
    CHECK((loaded.losses.empty() && loaded.set_aside.size() == 1));
    CHECK(all_of_kind<Brush>(loaded.map).size() == 119);
    CHECK(contains(nth<Entity>(loaded.map).properties.at("text"), R"("vertices":[[null,)"));
}

TEST_CASE("what one encoding accepts survives a save in the other") {
    const auto crosses = [](const std::string& file) {
        const Result<LoadedMap> loaded = read_map(file, "a");
        if (loaded)
            CHECK(parsed(saved_text(parsed(saved_binary(loaded->map)))).node_count() == loaded->map.node_count());
        return loaded ? saved_text(loaded->map) : "";
    };
    const std::string mesh = replaced(replaced(bent_mesh, "9]", "2]"), "mine", "chilDren");
    std::vector<Chunk> chunks = chunks_of(saved_binary(parsed(map_text(mesh, R"("laYers":1,"liGhtmap":2,)"))));
    for (Chunk& chunk : chunks)
        chunk.payload =
            replaced(replaced(replaced(chunk.payload, "laYers", "layers"), "liGht", "light"), "chilD", "child");
    const std::string text = crosses(container_of(chunks));
    CHECK(
        (contains(text, R"("layers_": 1)") && contains(text, R"("lightmap_": 2)") && contains(text, R"("children_")")));

    for (size_t depth = 118; depth < 132; ++depth) {
        const std::string deep = "\"x\":" + std::string(depth, '[') + std::string(depth, ']') + ",";
        CHECK(crosses(map_text(replaced(mesh, "\"indices\"", deep + "\"indices\""), deep)).empty() == (depth > 121));
    }
    for (const char* id : {":4611686018427387904", ":9223372036854775807"})
        CHECK_FALSE(crosses(map_text(replaced((mesh + ",").append(mesh), ":7", id))).empty());
}

TEST_CASE("the bake's settings survive a save, and poor ones do not refuse the map") {
    const std::string bake = R"("bake":{"quality":"high","texel_size":8.0,"softness":0.5,"backend":"gpu","x":1})";
    const Map map = parsed(saved_binary(parsed(map_text("", "\"editor\":{" + bake + "},"))));
    CHECK(map.header().bake.value().texel_size == 8);
    CHECK(contains(saved_text(map), bake));
    CHECK_FALSE(parsed(map_text("", R"("editor":{"bake":{"quality":4}},)")).header().bake);
}

TEST_CASE("convert recovers a damaged map and keeps the original, check lists the losses, and build refuses", "[cli]") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    const std::string sound = sound_file();
    const std::vector<StoredChunk> chunks = stored_chunks(sound);
    const std::string damaged = std::string(sound).replace(chunks[2].begin + 60, 8, "scratchy");
    const std::string file = scratch.write("level.gtm", damaged).string();
    const std::string loss = counted(chunks[2].ids.size(), "node is", "nodes are") + " missing";

    const Finished checked = run_program("trowel-cli", {"check", file});
    CHECK((checked.status == 1 && contains(checked.out, "error: " + file + ": " + loss)));
    CHECK(run_program("trowel-cli", {"build", file}).status == 1);
    const Path last_good = scratch.write("level.gtm.bak", sound);
    const Finished converted = run_program("trowel-cli", {"convert", file, file});
    CHECK((must(read_file(last_good)) == sound));
    CHECK((converted.status == 0 && contains(converted.err, loss)));
    CHECK(all_of_kind<Brush>(must(load_map(file)).map).size() >= 120 - chunks[2].ids.size());
    CHECK(run_program("trowel-cli", {"convert", file, file}).status == 0);
    CHECK(must(read_file(file + ".damaged.bak")) == damaged);
}

TEST_CASE("convert sets a refused node aside only when asked to", "[cli]") {
    const Scratch scratch;
    const std::string in = scratch.write("level.json", map_text(bent_mesh)).string(),
                      out = (scratch / "out.gtm").string();
    const Finished refused = run_program("trowel-cli", {"convert", in, out});
    CHECK((refused.status == 1 && contains(refused.err, "node 7 (mesh)") && contains(refused.err, "--set-aside")));
    CHECK_FALSE(std::filesystem::exists(out));
    CHECK(run_program("trowel-cli", {"convert", in, out, "--set-aside"}).status == 0);
    CHECK(contains(nth<Entity>(must(load_map(out)).map).properties.at("text"), bent_mesh));
}

}  // namespace trowel::test
