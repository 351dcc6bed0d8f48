#include "engine/core/limits.h"

#include "engine/core/process.h"
#include "engine/core/text.h"
#include "engine/project/height_image.h"
#include "engine/surfaces/prefabs.h"
#include "tests/engine/formats/foreign_files.h"
#include "tests/engine/formats/gtm_files.h"

namespace trowel::test {
namespace {

namespace fs = std::filesystem;

std::string times(size_t count, std::string_view text) {
    std::string all;
    all.reserve(count * text.size());
    while (count-- > 0) all += text;
    return all;
}

/// Has trowel-cli take files with 2 GiB of address space, and little enough processor time that a runaway fails.
class Capped : public Scratch {
public:
    Capped() {
#ifdef __SANITIZE_ADDRESS__
        SKIP("Skipped: the address sanitizer reserves more than the cap.");
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
        SKIP("Skipped: the address sanitizer reserves more than the cap.");
#endif
#endif
        write("project.godot", "");
    }

    void refuses(const Path& file, std::string_view cause, const char* output = "out.gtm") const {
        const bool converts = extension_of(file) != ".wad" && extension_of(file) != ".fgd";
        std::vector<std::string> command = {"sh",
                                            "-c",
                                            "ulimit -v 2097152; ulimit -t 30; exec \"$@\"",
                                            "sh",
                                            installed_program("trowel-cli"),
                                            converts ? "convert" : "info",
                                            file};
        if (converts) command.push_back(*this / output);
        const int status = Process(command, {}, *this / "out", *this / "err").wait();
        const std::string message = must(read_file(*this / "err")).substr(0, 1000);
        CAPTURE(file, cause, message);
        CHECK(status == 1);
        CHECK((contains(message, file.string()) && contains(message, cause)));
        CHECK_FALSE(fs::exists(*this / output));
    }

    /// It takes no room on the disk.
    Path sparse(const Path& name, uintmax_t bytes) const {
        fs::resize_file(write(name, "{"), bytes);
        return *this / name;
    }
};

/// A chunk that is `start` and then 4 zero bytes for each of `nulls`, of whatever size it claims.
std::string packed_chunk(std::string_view tag, const std::string& start, size_t nulls, uint32_t claimed = 0) {
    const std::string payload = start + std::string(4 * nulls, '\0');
    std::string stored(ZSTD_compressBound(payload.size()), '\0');
    stored.resize(ZSTD_compress(stored.data(), stored.size(), payload.data(), payload.size(), 1));
    const auto raw = claimed > 0 ? claimed : static_cast<uint32_t>(payload.size());
    const auto size = static_cast<uint32_t>(stored.size());
    return "\x89GTC" + std::string(tag) +
           bytes_of(1, raw, size, value_at<uint32_t>(tag, 0) ^ 1 ^ raw ^ size ^ 0x47544D43) + stored;
}

std::string instances_of(size_t count, std::string_view path) {
    return times(count, fmt::format(R"({{"id":0,"type":"instance","path":"{}"}},)", path)) +
           R"({"id":0,"type":"group","name":""})";
}

}  // namespace

TEST_CASE("the page on limits has every one of them") {
    const std::string page = must(read_file(Path(TROWEL_SOURCE_DIR) / "docs/limits.md"));
    const std::string header = must(read_file(Path(TROWEL_SOURCE_DIR) / "engine/core/limits.h"));
    size_t found = 0;
    for (const std::string_view line : split(header, "\n")) {
        const std::vector<std::string_view> words = split(line, " ;");
        if (words.size() < 5 || words[0] != "constexpr") continue;
        const std::string number = counted(static_cast<size_t>(parse_number(words[4]).value()), "MiB", "MiB");
        CAPTURE(line);
        CHECK(contains(page, " " + (words[2].ends_with("mebibytes") ? number : number.substr(0, number.size() - 3))));
        ++found;
    }
    CHECK(found > 30);
}

TEST_CASE("a file of any format that is too large is refused unread", "[cli]") {
    const Capped cli;
    for (const auto& [name, most] : {std::pair("a.gtm", 2048),
                                     {"a.map", 2048},
                                     {"a.vmf", 2048},
                                     {"a.wad", 512},
                                     {"a.fgd", 32},
                                     {"a.obj", 512},
                                     {"a.glb", 512},
                                     {"a.vcm", 64},
                                     {"a.cfmesh.json", 1}})
        cli.refuses(cli.sparse(name, (uintmax_t{1} << 20) * most + 1),
                    "past the limit of " + counted(most, "MiB", "MiB"));
    cli.refuses(cli.sparse("b.gtm", uintmax_t{2040} << 20), "not enough memory");
}

TEST_CASE("a map past a limit is refused by name", "[cli]") {
    const Capped cli;
    const std::string empty = saved_binary(new_map()),
                      nodes = bytes_of(27, 1) + encoded_text("nodes") + bytes_of(28, 2000001);
    cli.refuses(cli.write("swells.gtm", empty + times(3, packed_chunk("NODE", "", 1, 400 << 20))),
                "limit of 1,024 MiB");
    cli.refuses(cli.write("nulls.gtm", empty + packed_chunk("NODE", nodes, 2000001)), "limit of 2,000,000 nodes");
    cli.refuses(cli.write("chunks.gtm", empty + times(limits::map_chunks, packed_chunk("XTRA", "", 1))),
                "100,000 chunks");
    cli.refuses(cli.write("deep.json", map_text("", "\"x\":" + times(100000, "[") + times(100000, "]") + ",")),
                "128 levels");
    cli.refuses(cli.write("open.json", times(1000000, "[")), "invalid JSON");
    cli.refuses(cli.write("tower.json", map_text(times(9999, R"({"children":[)") + times(9999, "]}"))), "60 levels");
    cli.refuses(cli.write("junk.json", map_text(times(limits::nodes_set_aside, "0,") + "0")), "more than 10,000 nodes");
    cli.refuses(cli.write("empties.map", times(limits::map_nodes + 1, "{}")), "limit of 2,000,000 nodes");
    const std::string patch =
        "{ patchDef3 { m ( 99 99 16 16 0 0 0 ) (" + times(99, "(" + times(99, "(0 0 0 0 0)") + ")") + ") } }\n";
    cli.refuses(cli.write("patches.map", map_entity("worldspawn", times(7, patch))), "4,000,000 faces from patches");
}

TEST_CASE("prefabs that multiply or contain themselves are refused by name", "[cli]") {
    const Capped cli;
    for (int level = 1; level < 8; ++level)
        cli.write(fmt::format("{}.gtm", level), map_text(instances_of(50, fmt::format("{}.gtm", level + 1))));
    cli.write("8.gtm", map_text(""));
    cli.refuses(cli.write("many.gtm", map_text(instances_of(1000, "1.gtm"))), "1.gtm brings in more than 500,000 nodes",
                "out.glb");
    cli.write("heavy.gtm", map_text(R"({"id":2,"type":"mesh","vertices":[[0,0,0],[1,0,0],[0,1,0]],"faces":[)" +
                                    times(9999, R"({"indices":[0,1,2]},)") + R"({"indices":[0,1,2]}]})"));
    cli.write("row.gtm", map_text(instances_of(500, "heavy.gtm")));
    cli.refuses(cli.write("faces.gtm", map_text(instances_of(1, "row.gtm"))), "more than 4,000,000 faces", "out.glb");
    cli.write("there.gtm", map_text(instances_of(2, "back.gtm")));
    cli.refuses(cli.write("back.gtm", map_text(instances_of(2, "there.gtm"))), "contains itself", "out.glb");

    for (int level = 1; level < 8; ++level)
        cli.write(fmt::format("{}.vmf", level),
                  times(800, fmt::format("entity {{ classname func_instance file {} }}\n", level + 1)));
    cli.write("8.vmf", "entity { classname light }");
    cli.refuses(cli / "1.vmf", "500,000 nodes from instances");
}

TEST_CASE("a map's instances share one limit, to which one that has gone no longer counts") {
    const Scratch scratch;
    const std::string heights =
        times(4 * 1500 * 1500 / 3, "AAAA");  // Copies share a terrain's memory, so this is cheap.
    scratch.write("land.gtm", map_text(R"({"id":2,"type":"terrain","origin":[0,0,0],"resolution":[1500,1500],)"
                                       R"("cell_size":1,"layers":[],"heights":")" +
                                       heights + "\"}"));
    Prefabs prefabs(find_project(scratch / "level.gtm"), scratch / "level.gtm");
    const Expansion first = prefabs.expand({"land.gtm"});
    REQUIRE(first.content.node_count() == 1);
    for (size_t k = 1; k < limits::instanced_faces / first.size.parts; ++k)
        REQUIRE_FALSE(prefabs.expand({"land.gtm"}).refused);
    CHECK(contains(prefabs.expand({"land.gtm"}).problems.at(0), "other instances bring in more than 4,000,000 faces"));
    prefabs.release(first);
    CHECK_FALSE(prefabs.expand({"land.gtm"}).refused);
}

TEST_CASE("a model, a WAD or an FGD past a limit is refused by name", "[cli]") {
    const Capped cli;
    const auto gltf = [](const std::string& keys) { return R"({"asset":{"version":"2.0"},)" + keys + "}"; };
    cli.refuses(cli.write("deep.gltf", gltf("\"extras\":" + times(100000, "[") + times(100000, "]"))), "128 deep");
    cli.refuses(cli.write("wide.gltf", gltf("\"extras\":[" + times(limits::gltf_values, "0,") + "0]")),
                "5,000,000 values");
    cli.refuses(
        cli.write("claims.gltf",
                  gltf(R"("scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":)"
                       R"({"POSITION":0}}]}],"accessors":[{"componentType":5126,"type":"VEC3","count":2000000000}])")),
        "4,000,000 triangles");
    cli.sparse("huge.bin", uintmax_t{3} << 30);
    cli.refuses(cli.write("names.gltf", gltf(R"("buffers":[{"uri":"huge.bin","byteLength":8}])")),
                "huge.bin: it is past the limit");
    cli.refuses(cli.write("fans.obj", "v 0 0 0\n" + times(20000, "f" + times(250, " 1") + "\n")),
                "4,000,000 triangles");
    cli.refuses(cli.write("many.vcm", times(limits::vcm_elements + 1, "@a ")), "500,000 elements");
    cli.refuses(cli.write("deep.vcm", times(100000, "@bone {")), "50 levels");
    cli.refuses(cli.write("wide.vcm", "@box" + times(257, " a 1")), "256 attributes");
    cli.refuses(cli.write("objects.cfmesh.json", "[" + times(300000, "{},") + "{}]"), "should be a JSON object");
    cli.refuses(cli.write("entries.wad", "WAD3" + bytes_of(100001, 12) + std::string(32 * 100001, '\0')),
                "100,000 entries");

    const std::string classes = "@BaseClass = A [ key(string) : \"\" : \"\" : \"" + times(1 << 20, "x") + "\" ]\n";
    cli.refuses(cli.write("heirs.fgd", classes + times(5000, "@PointClass base(A) = b []\n")), "limit of 256 MiB");
}

TEST_CASE("an image past a limit is refused from its header") {
    const Scratch scratch;
    const Path wide = scratch.write("wide.tga", bytes_of(0x20000, 0, 0, short{16385}, short{16385}, short{32}));
    CHECK(refusal(read_image(wide)) == wide.string() + ": 16385 x 16385 pixels is past the limit of 16384");
    CHECK(refusal(read_height_image(wide)) == refusal(read_image(wide)));
    CHECK(contains(refusal(decode_image(must(read_file(wide)))), "16384 pixels"));
    fs::resize_file(wide, (limits::image_mebibytes << 20) + 1);
    CHECK(contains(refusal(read_image(wide)), "limit of 1,024 MiB"));
}

TEST_CASE("a report lists the first places, and counts the rest") {
    const Notes notes = must(read_map_text(map_entity("worldspawn", times(25000, "?\n\"a\" \"b\"\n")), {}, {})).notes;
    REQUIRE(notes.size() == limits::listed_notes + 1);
    CHECK(notes[9999].text.starts_with("line 20001: "));
    CHECK((notes.back().is_error() && notes.back().text == "15,000 more places are not listed"));
}

TEST_CASE("no name in a map, a WAD or a model leads a write out of the project", "[cli]") {
    const Scratch scratch;
    const Path project = scratch.write("a/b/c/d/game/project.godot", "").parent_path();
    const std::string outside = scratch / "out";
    const std::vector<std::string> names = {"../../../x", "..\\..\\..\\x", outside, "res://../../x",
                                            "..",         "C:x",           "nul"};
    must(write_file(project / "art.wad", wad_of(names, palette_with(1))));
    std::string level = map_entity("worldspawn", "\"wad\" \"art.wad\"\n"),
                model = "v 0 0 0\nv 1 0 0\nv 0 1 0\nmtllib m.mtl\n", looks;
    for (const std::string& name : names) {
        const std::string keys =
            fmt::format("\"targetname\" \"{0}\"\n\"_tb_name\" \"{0}\"\n\"script\" \"{0}.gd\"\n", name);
        const std::string brush = map_box(Vec3(level.size()), Vec3(level.size() + 8), name + " 0 0 0 1 1");
        level += map_entity("func_door", keys + brush) + map_entity(name, keys + brush) +
                 map_entity("func_group", (keys + "\"_tb_type\" \"_tb_layer\"\n").append(brush)) +
                 map_entity("prop_model", keys + "\"model\" \"res://m.obj\"\n");
        model += fmt::format("o {0}\nusemtl {0}\nf 1 2 3\n", name);
        looks += fmt::format("newmtl {}\nKd 1 0 0\n", name);
    }
    const std::string map = project / "level.map";
    must(write_file(map, level));
    must(write_file(project / "m.obj", model));
    must(write_file(project / "m.mtl", looks));
    for (const std::vector<std::string>& job : {std::vector<std::string>{"build", map},
                                                {"extract", map},
                                                {"extract", project / "art.wad"},
                                                {"convert", map, project / "level.obj"},
                                                {"convert", map, project / "level.glb"},
                                                {"convert", project / "m.obj", project / "m.gtm"}}) {
        const Finished run = run_program("trowel-cli", job);
        CAPTURE(job, run.err);
        CHECK(run.status == 0);
    }
    size_t inside = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch / "")) {
        const Path& path = entry.path();
        CAPTURE(path);
        const bool is_inside = path.string().starts_with(project.string() + "/");
        inside += is_inside;
        CHECK((is_inside || project.string().starts_with(path.string())));
        CHECK(path.filename() != "nul.png");
    }
    CHECK(inside > 20);
}

}  // namespace trowel::test
