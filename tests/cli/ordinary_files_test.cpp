#include <clocale>

#include "engine/core/process.h"
#include "engine/export/any_format.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/project/hotspot_file.h"
#include "engine/project/model_file.h"
#include "engine/surfaces/prefabs.h"
#include "tests/engine/formats/foreign_files.h"
#include "tests/engine/formats/gtm_files.h"

namespace trowel::test {
namespace {

/// Every text format, each with numbers that have decimals.
std::vector<std::pair<std::string, std::string>> clean_files() {
    const std::string level = map_entity("worldspawn", map_box(Vec3(0.5), Vec3(8.25), "wall 0.5 0 0 1.5 1")) +
                              map_entity("light", "\"origin\" \"1.5 2 3\"\n");
    return {
        {"a.map", level},
        {"a.gtm", saved_text(must(read_map_text(level, {}, {})).map)},
        {"a.vmf", "world\n{\n\"message\" \"hi\"\n}\nentity\n{\n\"classname\" \"light\"\n\"origin\" \"1.5 2 3\"\n}\n"},
        {"a.vcm", "# A crate.\n@box from (0,0,0) to (0.5,1.25,1)\n"},
        {"a.xml", "<model>\n<box from=\"0,0,0\" to=\"0.5,1.25,1\"/>\n</model>\n"},
        {"a.obj", "o leaf\nv 0 0 0\nv 1.5 0 0\nv 0 2.25 0\nusemtl green\nf 1 2 3\n"},
        {"a.gltf", R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0,"scale":[1.5,2.25,1]}],
            "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"bufferViews":[{"buffer":0,"byteLength":36}],
            "accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],"buffers":[{"byteLength":36,
            "uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})"},
        {"a.tscn", "[gd_scene format=3]\n\n[node name=\"A\" type=\"CSGBox3D\"]\nsize = Vector3(1.5, 2.25, 1)\n"},
        {"a.cfmesh.json",
         "{\"schemaVersion\": 1,\n\"meta\": {\"name\": \"a\", \"kind\": \"mesh\", \"x\": 1.5},\n"
         "\"vertices\": [[0, 0, 0], [1, 2, 3]],\n\"edges\": [[0, 1]]}\n"},
        {"a.fgd",
         "@PointClass size(-1.5 -2 -3, 1 2 3) = lamp : \"A\nlamp\"\n[\nglow(float) : \"Glow\" : \"0.5\"\n]\n"}};
}

/// All that is read from a file, as text. For a map, that is what each writer makes of it.
std::string meaning_of(const Path& file) {
    CAPTURE(file);
    if (extension_of(file) == ".fgd") {
        const EntityClass lamp = must(load_one_fgd(file)).classes.at("lamp");
        return lamp.description + vector_key(lamp.box.min) + lamp.keys.at(0).fallback;
    }
    if (is_model_file(file)) {
        const Model model = must(read_model(file, {}));
        std::string text = model.materials.at(0).name + model.parts.at(0).node;
        for (const ModelPart& part : model.parts)
            for (const ModelVertex& vertex : part.vertices) text += vector_key(vertex.position) + "\n";
        return text;
    }
    const OpenedMap opened = must(load_any_map(file));
    std::string text = text_of(opened.notes);
    const Scratch scratch;
    for (const char* name : opened.map.header().model ? std::vector{"a.cfmesh.json"} : std::vector{"a.json", "a.map"}) {
        must(save_any_map(opened.map, {}, scratch / name));
        text += must(read_file(scratch / name));
    }
    return text;
}

/// German numbers for the C and C++ libraries, from a locale that is compiled here since few machines have one.
class DecimalComma {
public:
    DecimalComma() {
        std::string letters = "<code_set_name> ANSI_X3.4-1968\n<escape_char> /\nCHARMAP\n";
        for (int code = 0; code < 128; ++code) letters += fmt::format("<U{0:04X}> /x{0:02x}\n", code);
        const Path source = scratch_.write(
            "source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3;3\nEND LC_NUMERIC\n");
        Process({"localedef", "-c", "-f", scratch_.write("letters", letters + "END CHARMAP\n"), "-i", source,
                 scratch_ / "comma"},
                {}, scratch_ / "log", scratch_ / "log")
            .wait();
        setenv("LOCPATH", (scratch_ / "").c_str(), 1);
        setenv("LC_NUMERIC", "comma", 1);
        std::locale::global(std::locale(std::locale::classic(), "comma", std::locale::numeric));
        std::setlocale(LC_NUMERIC, "comma");
    }
    ~DecimalComma() {
        std::locale::global(std::locale::classic());
        unsetenv("LOCPATH");
        unsetenv("LC_NUMERIC");
    }

private:
    Scratch scratch_;
};

}  // namespace

TEST_CASE("every text format reads the same with any byte order mark, line ends, letter case of its name and folder") {
    const Scratch scratch;
    for (const auto& [name, text] : clean_files()) {
        CAPTURE(name);
        const std::string clean = meaning_of(scratch.write(name, text));
        REQUIRE(contains(clean, ".5"));
        for (const std::string& spelling : other_spellings(text))
            CHECK(meaning_of(scratch.write(name, spelling)) == clean);
        std::string upper = name;
        for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));
        CHECK(meaning_of(scratch.write("Мои карты (2)/地图 & co/" + upper, text)) == clean);
    }
}

TEST_CASE("a decimal-comma locale changes nothing that is read or written", "[cli]") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    const auto everything = [&] {
        std::vector<std::string> results;
        for (const auto& [name, text] : clean_files()) results.push_back(meaning_of(scratch.write(name, text)));
        for (const char* name : {"out.glb", "out.obj", "out.vcm", "out.gtm"}) {
            must(save_any_map(must(load_any_map(scratch / "a.map")).map, scratch / "a.map", scratch / name));
            results.push_back(must(read_file(scratch / name)));
        }
        const HotspotFile hotspots =
            must(HotspotFile::parse("a.rect", R"(Rectangles { rectangle { min "0.5 0" max "8 8" } })", Vec2(16)));
        results.push_back(must(hotspots.with(1, hotspots.hotspots().at(0))).text());
        results.push_back(run_program("trowel-cli", {"info", scratch / "a.map"}).out);
        REQUIRE(run_program("trowel-cli", {"convert", scratch / "a.map", scratch / "a.h", "--size", "20.5"}).status ==
                0);
        REQUIRE(run_program("trowel-cli", {"build", scratch / "a.gtm", "--out", scratch / "built.tscn"}).status == 0);
        for (const char* name : {"a.h", "built.tscn"}) results.push_back(must(read_file(scratch / name)));
        return results;
    };
    const std::vector<std::string> usual = everything();
    const DecimalComma comma;
    REQUIRE(std::to_string(1.5) == "1,500000");
    const std::vector<std::string> german = everything();
    for (size_t k = 0; k < usual.size(); ++k) CHECK(german[k] == usual[k]);
}

TEST_CASE("materials, prefabs, WADs and a model's other files are found in any letter case", "[cli]") {
    const Scratch scratch;
    const auto write = [&](const std::string& name, std::string_view bytes) {
        return scratch.write("Моя игра/" + name, bytes);
    };
    const std::string png = must(encode_png({{4, 2}, std::vector<uint8_t>(32, 255)}));
    write("project.godot", "");
    write("textures/Стены/Old Brick.PNG", png);
    write("ART.WAD", wad_of({"SLIME"}, palette_with(1)));
    const auto level = [&](const char* wad, const char* brick, const char* slime) {
        const Path file =
            write("level.map",
                  map_entity("worldspawn", fmt::format("\"wad\" \"{}\"\n", wad) +
                                               map_box(Vec3(0), Vec3(8), fmt::format("\"{}\" 0 0 0 1 1", brick)) +
                                               map_box(Vec3(16), Vec3(24), fmt::format("{} 0 0 0 1 1", slime))));
        const Finished run = run_program("trowel-cli", {"convert", file, Path(file).replace_extension(".GLB")});
        CHECK((run.status == 0 && run.err.empty()));
        const Model model = must(read_model(Path(file).replace_extension(".GLB"), {}));
        std::vector<std::string> looks;
        for (const ModelPart& part : model.parts)
            for (const ModelVertex& vertex : part.vertices)
                looks.push_back(vector_key({vertex.uv, model.materials[part.material].image_bytes.size()}));
        std::ranges::sort(looks);
        return looks;
    };
    CHECK(level("art.wad", "стены\\OLD brick", "slime") == level("ART.WAD", "Стены/Old Brick", "SLIME"));

    const Path hut = write("Prefabs/Hut.GTM", clean_files()[1].second);
    CHECK(Prefabs(find_project(hut), scratch / "Моя игра/a.gtm").expand({"prefabs\\hut.gtm"}).content.node_count() ==
          2);

    const Path leaf = write("Leaf.PNG", png);
    write("My Looks.MTL", "\xEF\xBB\xBFnewmtl green\r\nmap_Kd leaf.png\r\n");
    CHECK(must(read_model(write("leaf.obj", "mtllib my looks.mtl\n" + clean_files()[5].second), {}))
              .materials.at(0)
              .image == leaf);
    write("Leaf Data.BIN", bytes_of(0.f, 0.f, 0.f, 1.f, 0.f, 0.f, 0.f, 1.f, 0.f));
    const std::string gltf = clean_files()[6].second;
    CHECK(meaning_of(write("a.gltf", gltf.substr(0, gltf.find("data:")) + "leaf%20data.bin\"}]}")) ==
          meaning_of(write("b.gltf", gltf)));
}

TEST_CASE("a .vmf block that is spelled wrongly is reported") {
    const Scratch scratch;
    const Path file = scratch.write("a.vmf", "versioninfo { }\nworld { }\nentity\u00A0{ classname light }");
    CHECK(text_of(must(load_any_map(file)).notes) == "line 3: skipped the block \"entity\u00A0\"\n");
}

TEST_CASE("a VCM model that is imported or placed says which elements are left out", "[cli]") {
    const Scratch scratch;
    scratch.write("project.godot", "");
    const std::string model = scratch.write("crate.vcm", "@box from (0,0,0) to (1,1,1)\n@box to (1,1,1)\n");
    const std::string level = scratch.write(
        "level.gtm",
        map_text(R"({"id":2,"type":"entity","classname":"prop_model","properties":{"model":"res://crate.vcm"}})"));
    for (const std::vector<std::string>& job :
         {std::vector<std::string>{"convert", model, scratch / "a.gtm"}, {"convert", level, scratch / "a.glb"}}) {
        const Finished run = run_program("trowel-cli", job);
        CAPTURE(job, run.err);
        CHECK((run.status == 0 && contains(run.err, "an element is left out: line 2")));
    }
}

}  // namespace trowel::test
