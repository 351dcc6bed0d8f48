#include "tests/godot/godot.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/godot/launch.h"
#include "engine/geometry/brush.h"

namespace trowel::test {

const Path& godot_program() {
    static const Path program = must(godot::find_godot(""));
    return program;
}

GodotWorkshop::GodotWorkshop() {
    for (const char* name : {"textures/plain.tres", "textures/other.tres"})
        folder.write(name,
                     "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\nmetadata/texture_size = "
                     "Vector2(128, 32)\n");
}

godot::BuildReport GodotWorkshop::build() const {
    godot::BuildReport report = godot::build_scene(document.map(), map_file());
    if (has_error(report.problems)) FAIL(report.problems.back().message);
    return report;
}

Json GodotWorkshop::probe(Json request) const {
    build();
    request.emplace("scene", "res://maps/level.tscn");
    return run_in_godot(folder / "", "probe.gd", request);
}

Json run_in_godot(const Path& project, std::string_view script, const Json& request, const GodotOptions& options) {
    const Scratch scratch;
    const std::string& display = options.display;
    std::vector<std::string> command = {
        "timeout",     "120", godot_program(),  "--path", options.pack.empty() ? project : options.pack.parent_path(),
        "--fixed-fps", "60",  "--audio-driver", "Dummy"};
    command.insert(command.end(), {"--display-driver", display.empty() ? "headless" : "x11", "--rendering-driver",
                                   display.empty()        ? "dummy"
                                   : options.forward_plus ? "vulkan"
                                                          : "opengl3"});
    if (options.forward_plus) command.insert(command.end(), {"--rendering-method", "forward_plus"});
    if (!options.pack.empty()) command.insert(command.end(), {"--main-pack", options.pack});
    command.insert(command.end(), {"--script", Path(TROWEL_SOURCE_DIR) / "tests/godot" / script, "--",
                                   scratch.write("request", request.dump()), scratch / "answer"});
    // Godot keeps logs and caches for each project, which a test should not leave behind.
    const Path data = options.data.empty() ? scratch / "data" : options.data;
    std::vector<std::string> environment = {"DISPLAY=" + display, "XDG_DATA_HOME=" + data.string()};
    // Optimising the software renderer's shaders takes longer than it saves on a few small pictures.
    if (options.forward_plus) environment.emplace_back("GALLIVM_PERF=nopt");
    const int status = Process(command, environment, scratch / "out", scratch / "err").wait();
    const std::string errors = must(read_file(scratch / "err"));
    INFO(errors);
    for (const std::string_view line : split(errors, "\n")) {
        // Two warnings are about the machine, not the scene: Xvfb has no V-Sync, and with frames run flat out on few
        // cores, Jolt may have to wait for its threads.
        if (contains(line, "V-Sync") || contains(line, "Jolt Physics job system exceeded")) continue;
        const auto is_it = [&](const std::string& part) { return contains(line, part); };
        if (line.starts_with("WARNING") && std::ranges::any_of(options.warnings, is_it)) continue;
        REQUIRE_FALSE((contains(line, "ERROR") || contains(line, "WARNING")));
    }
    for (const std::string& warning : options.warnings) CHECK(contains(errors, warning));
    REQUIRE(status == 0);
    return Json::parse(must(read_file(scratch / "answer")));
}

void add_spy(const Path& project) {
    std::filesystem::copy(Path(TROWEL_SOURCE_DIR) / "tests/godot/spy.gd", project);
    must(write_file(project / "project.godot",
                    must(read_file(project / "project.godot")) + "\n[autoload]\nSpy=\"*res://spy.gd\"\n"));
}

Json spied(const Path& project) {
    const Result<std::string> text = read_file(project / "spy.json");
    return text ? Json::parse(*text) : Json();
}

Terrain hills(const Vec3& origin, std::vector<TerrainLayer> layers) {
    constexpr int side = 33;
    std::vector<float> heights;
    std::vector<uint8_t> splat;
    for (int j = -side / 2; j <= side / 2; ++j) {
        for (int i = -side / 2; i <= side / 2; ++i) {
            heights.push_back(16 + 0.4f * std::max(i * i + j * j - 8, 0) * (1 + std::sin(i * 0.5f) / 2));
            for (const int weight : {128 + 7 * i, 128 - 7 * i, std::max(15 * j, 0), 20}) splat.push_back(weight);
        }
    }
    return {.origin = origin,
            .resolution = {side, side},
            .cell_size = 16,
            .heights = decltype(Terrain::heights)(heights),
            .layers = std::move(layers),
            .splat = decltype(Terrain::splat)(splat)};
}

Brush mound(const Box& box, float height, std::string_view material, Properties props) {
    Displacement grid{.power = 2};
    for (int k = 0; k < 25; ++k) {
        grid.heights.push_back(k % 5 % 4 == 0 || k / 5 % 4 == 0 ? 0 : height);
        grid.alphas.push_back(static_cast<float>(k % 5) / 4);
    }
    Brush brush{box_brush(box, Name(material))};
    brush.shape.faces[2].extras =
        std::make_shared<FaceExtras>(FaceExtras{.props = std::move(props), .displacement = grid});
    return brush;
}

}  // namespace trowel::test
