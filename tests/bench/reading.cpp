#include <fmt/format.h>
#include <malloc.h>

#include <fstream>
#include <random>

#include "engine/core/text.h"
#include "engine/export/any_format.h"
#include "engine/formats/cfmesh/cfmesh.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/gdscript/gdscript.h"
#include "engine/formats/import/quake_space.h"
#include "engine/formats/wad/wad.h"
#include "engine/project/hotspot_file.h"
#include "engine/project/image.h"
#include "engine/project/model_file.h"
#include "engine/surfaces/prefabs.h"
#include "tests/bench/city.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

double status_mebibytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    double kibibytes = 0;
    for (std::string word; status >> word;)
        if (word == key) status >> kibibytes;
    return kibibytes / 1024;
}

/// `line(k)` for each k below `count`.
std::string lines(size_t count, const std::function<std::string(size_t)>& line) {
    std::string text;
    for (size_t k = 0; k < count; ++k) text += line(k);
    return text;
}

std::string as_vmf(const Map& map) {
    std::string text = "world\n{\n";
    map.for_each_below(root, [&](NodeRef ref) {
        const Polygons* shape = map.node(ref).polygons();
        if (!shape) return;
        text += "solid\n{\n";
        for (const Face& face : shape->faces) {
            const auto corner = [&](int k) { return vector_key(to_z_up(shape->corner(face, k))); };
            text += fmt::format(
                "side\n{{\n\"plane\" \"({}) ({}) ({})\"\n\"material\" \"{}\"\n\"uaxis\" \"[{} 0] 1\"\n\"vaxis\" \"[{} "
                "0] 1\"\n}}\n",
                corner(2), corner(1), corner(0), face.material.str(), vector_key(to_z_up(face.uv.u_axis)),
                vector_key(to_z_up(face.uv.v_axis)));
        }
        text += "}\n";
    });
    return text + "}\n";
}

/// Textures of 128 x 128 pixels.
std::string wad_with(size_t count) {
    const auto numbers = [](std::initializer_list<size_t> values) {
        return lines(4 * values.size(),
                     [&](size_t k) { return std::string(1, static_cast<char>(values.begin()[k / 4] >> k % 4 * 8)); });
    };
    const std::string lump =
        std::string(16, 't') + numbers({128, 128, 40, 16424, 20520, 21544}) + std::string(22532, 'x');
    return "WAD3" + numbers({count, 12 + count * lump.size()}) +
           lines(count, [&](size_t) -> const std::string& { return lump; }) + lines(count, [&](size_t k) {
               return numbers({12 + k * lump.size(), lump.size(), lump.size(), 0x43}) + fmt::format("{:016}", k);
           });
}

}  // namespace

void time_reading(const Table& table, const Path& folder, uint64_t seed) {
    const auto stored = [&](const char* name, std::string_view bytes) {
        checked(write_file(folder / name, bytes, Backup::none, Sync::skip));
        return folder / name;
    };
    const auto measure = [&](const char* format, size_t count, const char* unit, const std::function<void()>& read) {
        const std::string work = fmt::format("{}, {}", format, counted(count, unit, unit));
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
        const double before = status_mebibytes("VmRSS:");
        // Each run gets its memory from the system, or only the small files would find theirs ready.
        table.add(work, milliseconds(read, [] { malloc_trim(0); }, 3));
        table.add("  its peak memory", status_mebibytes("VmHWM:") - before, {.is_time = false});
    };
    const auto map_in = [](const Path& file) { return [file] { checked(load_any_map(file)); }; };
    const auto model_in = [](const Path& file) { return [file] { checked(read_model(file, {})); }; };

    for (const size_t scale : {1, 10}) {
        const size_t brushes = 30000 * scale;
        {
            const Map city = make_city(brushes, seed);
            stored("binary.gtm", checked(write_map(city, Encoding::binary)));
            stored("text.gtm", checked(write_map(city, Encoding::text)));
            stored("city.map", as_quake_map(city));
            stored("city.vmf", as_vmf(city));
        }
        for (const char* name : {"binary.gtm", "text.gtm", "city.map", "city.vmf"}) {
            measure(name, brushes, "brushes", map_in(folder / name));
            std::filesystem::remove(folder / name);
        }
        const Path lot = stored("lot.gtm", checked(write_map(make_city(100, seed), Encoding::binary)));
        measure("Prefabs", brushes, "brushes", [&] {
            Prefabs prefabs(find_project(lot), folder / "level.gtm");
            std::vector<Expansion> all(brushes / 100);
            for (Expansion& expansion : all) expansion = prefabs.expand({"lot.gtm", Vec3(64)});
        });

        const size_t quads = 25000 * scale;
        const Path obj = stored(
            "a.obj",
            lines(quads + 501, [](size_t k) { return fmt::format("v {} {} {}\n", k % 500, k % 7, k / 500); }) +
                lines(quads, [](size_t k) { return fmt::format("f {} {} {} {}\n", k + 1, k + 2, k + 502, k + 501); }));
        measure(".obj", quads, "faces", model_in(obj));
        checked(
            save_any_map(make_city(2000 * scale, seed), {}, folder / "a.glb", {.level = {.keep_hidden_faces = true}}));
        measure(".glb", 2000 * scale, "brushes", model_in(folder / "a.glb"));
        measure(".tscn", 2000 * scale, "nodes",
                model_in(stored(
                    "a.tscn",
                    "[gd_scene format=3]\n[node name=\"A\" type=\"Node3D\"]\n" + lines(2000 * scale, [](size_t k) {
                        return fmt::format(
                            "[node name=\"B{0}\" type=\"CSGBox3D\" parent=\".\"]\nposition = Vector3({0}, 0, 0)\n", k);
                    }))));
        measure(".vcm", 2000 * scale, "boxes", map_in(stored("a.vcm", lines(2000 * scale, [](size_t k) {
                                                                 return fmt::format(
                                                                     "@box from ({0},0,0) to ({0}.5,1,1)\n", k);
                                                             }))));

        const Path wad = stored("a.wad", wad_with(500 * scale));
        measure(".wad", 500 * scale, "textures", [&] { checked(load_wad(wad)); });
        const Path fgd =
            stored("a.fgd", "@BaseClass = A [\n" +
                                lines(30, [](size_t k) { return fmt::format("k{}(integer) : \"Key\" : 1\n", k); }) +
                                "]\n" + lines(1000 * scale, [](size_t k) {
                                    return fmt::format("@PointClass base(A) = c{} : \"Text\" [ own(string) ]\n", k);
                                }));
        measure(".fgd", 1000 * scale, "classes", [&] { checked(load_one_fgd(fgd)); });
        const std::string script = "extends Node3D\n" + lines(5000 * scale, [](size_t k) {
                                       return fmt::format("func _f{}(a: int):\n\treturn a + 1\n", k);
                                   });
        measure(".gd", 5000 * scale, "functions", [&] { gdscript::parse(script); });
        const std::string spots = "Rectangles {\n" +
                                  lines(400 * scale, [](size_t) { return "rectangle { min \"0 0\" max \"8 8\" }\n"; }) +
                                  "}";
        measure(".rect", 400 * scale, "rectangles", [&] { checked(HotspotFile::parse("a.rect", spots, Vec2(64))); });
        const std::string wires = write_cfmesh({.points = {{0, 0, 0}, {1, 2, 3}}, .lines = {16 * scale, {0, 1}}});
        measure(".cfmesh.json", 16 * scale, "edges", [&] { checked(read_cfmesh(wires)); });

        Image image{{1024, 1024 * scale}, std::vector<uint8_t>(scale << 22)};
        std::mt19937 random(seed);
        for (uint8_t& level : image.pixels) level = random() % 4;
        const Path png = stored("a.png", checked(encode_png(std::exchange(image, {}))));
        measure(".png", scale << 20, "pixels", [&] { checked(read_image(png)); });
    }
}

}  // namespace trowel::bench
