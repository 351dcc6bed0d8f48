#include "engine/export/godot/launch.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "engine/core/os.h"
#include "engine/core/text.h"
#include "engine/export/collision.h"
#include "engine/export/godot/output_files.h"
#include "engine/project/material.h"
#include "engine/project/named_files.h"
#include "engine/project/scene_classes.h"

namespace trowel::godot {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view advice =
    "Give the path of Godot 4 in Edit > Settings, or in the environment variable GODOT, or put it on PATH as godot.";
constexpr std::string_view imported_extensions[] = {".png", ".jpg", ".jpeg", ".bmp",  ".tga", ".webp", ".svg",
                                                    ".exr", ".hdr", ".glb",  ".gltf", ".obj", ".fbx",  ".blend",
                                                    ".wav", ".ogg", ".mp3",  ".ttf",  ".otf"};

/// In Godot's own cache, which nobody commits.
Path cache_file(const Project& project, std::string_view name) {
    std::error_code reported_on_use;
    fs::create_directories(project.root / ".godot", reported_on_use);
    return project.root / ".godot" / name;
}

Status run_to_end(const std::vector<std::string>& command, const Path& out, const Path& err,
                  const std::function<bool()>& gives_up) {
    try {
        Process process(command, {}, out, err);
        while (process.running() && !gives_up()) std::this_thread::sleep_for(5ms);
        if (process.running()) return Error{command[0] + " did not finish"};
        if (process.wait() != 0) return Error{fmt::format("{} ended with status {}", command[0], process.wait())};
        return {};
    } catch (const std::system_error& error) {
        return Error{error.what()};
    }
}

Status check_version(const std::string& program) {
    std::error_code error;
    std::string answer_file = (fs::temp_directory_path(error) / "trowel-XXXXXX").string();
    const int descriptor = mkstemp(answer_file.data());
    if (descriptor < 0) return Error{answer_file + ": cannot be written"};
    close(descriptor);
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    Status ran = run_to_end({program, "--version"}, answer_file, os::null_file,
                            [&] { return std::chrono::steady_clock::now() > deadline; });
    const Result<std::string> answer = read_file(answer_file);
    fs::remove(answer_file, error);
    if (!ran) return ran;
    if (answer && (answer->starts_with("4.") || answer->find("\n4.") != std::string::npos)) return {};
    return Error{program + " is not Godot 4"};
}

/// Godot adds mipmaps only once its own editor has drawn an image in 3D, and without them a level shimmers.
Status ask_for_mipmaps(const Project& project, const Path& file) {
    const Path settings = Path(file) += ".import";
    const bool is_texture = *file.lexically_relative(project.texture_folder()).begin() != ".." &&
                            std::ranges::count(project.settings.image_extensions, extension_of(file).substr(1)) > 0;
    if (std::error_code error; !is_texture || fs::exists(settings, error)) return {};
    return write_file(settings, "[remap]\n\nimporter=\"texture\"\n\n[params]\n\nmipmaps/generate=true\n", Backup::none,
                      Sync::skip);
}

/// Each of Godot's messages is a line such as "SCRIPT ERROR: what", and then one with "at: where".
std::vector<Problem> parse_log(std::string_view log) {
    std::vector<Problem> problems;
    for (const std::string_view line : split(log, "\n")) {
        const std::string_view kind = line.substr(0, line.find(": "));
        if (kind.size() < line.size() && (kind.ends_with("ERROR") || kind.ends_with("WARNING"))) {
            problems.push_back({kind.ends_with("ERROR"), root, fmt::format("Godot: {}", line.substr(kind.size() + 2))});
        } else if (problems.empty() || problems.back().message.find("(res://") != std::string::npos) {
            continue;
        } else if (const size_t place = line.find("(res://"); place != std::string_view::npos) {
            problems.back().message += fmt::format(" {}", line.substr(place));
        } else if (line.find("/audio_driver_") != std::string_view::npos) {
            problems.pop_back();  // A machine without sound. The warning that follows says so in plain words.
        }
    }
    return problems;
}

}  // namespace

Result<Path> find_godot(const std::string& setting) {
    const char* variable = std::getenv("GODOT");
    if (const std::string named = !setting.empty() ? setting : variable ? variable : ""; !named.empty()) {
        const Status usable = check_version(named);
        if (!usable) return Error{fmt::format("Godot cannot be started: {}. {}", usable.error().message, advice)};
        return Path(named);
    }
    for (const char* name : {"godot4", "godot"})
        if (check_version(name)) return Path(name);
    return Error{fmt::format("Godot 4 was not found. {}", advice)};
}

Status import_assets(const Path& program, const Project& project, const std::stop_token& stop) {
    const std::vector<Path> files = project_files(
        project, [](const Path& file) { return std::ranges::count(imported_extensions, extension_of(file)) > 0; });
    std::string listing;
    for (const Path& file : files)
        listing += fmt::format("{} {}\n", modified_time(file).time_since_epoch().count(), file.string());
    // A script can extend another by its name only once Godot has listed those names.
    for (const auto& [name, path] : SceneClasses(project.root).global_classes())
        listing += fmt::format("{} {}\n", name, path);
    const Path stamp = cache_file(project, "trowel_imported");
    if (const Result<std::string> last = read_file(stamp); listing.empty() || (last && *last == listing)) return {};

    for (const Path& file : files)
        if (Status asked = ask_for_mipmaps(project, file); !asked) return asked;
    const Path log = cache_file(project, "trowel_import.log");
    const Status ran = run_to_end({program.string(), "--headless", "--path", project.root.string(), "--import"},
                                  os::null_file, log, [&] { return stop.stop_requested(); });
    if (!ran)
        return Error{fmt::format("Godot could not import the project: {}. See {}", ran.error().message, log.string())};
    return write_file(stamp, listing, Backup::none, Sync::skip);
}

Result<std::unique_ptr<Game>> Game::start(const Path& program, const Project& project, const Path& scene,
                                          const Viewpoint& viewpoint, const std::vector<std::string>& options) {
    std::vector<std::string> command = {program.string(), "--path", project.root.string(), "--script",
                                        (data_folder() / "godot/play.gd").string()};
    command.insert(command.end(), options.begin(), options.end());
    const Vec3 eye = viewpoint.eye / project.settings.units_per_meter;
    command.insert(command.end(),
                   {"--", "--trowel-level=" + project.resource_path(scene),
                    "--trowel-manifest=" + project.resource_path(manifest_of(scene)),
                    fmt::format("--trowel-mask={}", player_mask(project.settings)),
                    fmt::format("--trowel-view={},{},{},{},{}", eye.x, eye.y, eye.z, viewpoint.yaw, viewpoint.pitch)});
    for (const auto& [key, setting] :
         {std::pair("player", project.settings.player_scene), {"launch", project.settings.launch_scene}}) {
        if (setting.empty()) continue;
        const Path file = project.resolve(setting, project.root);
        if (std::error_code error; !fs::is_regular_file(file, error) || project.resource_path(file).empty())
            return Error{
                fmt::format("{}: {}_scene: the project has no {}", project.settings_file().string(), key, setting)};
        command.push_back(fmt::format("--trowel-{}={}", key, project.resource_path(file)));
    }
    try {
        return std::unique_ptr<Game>(new Game(command, cache_file(project, "trowel_play.log")));
    } catch (const std::system_error& error) {
        return Error{fmt::format("Godot cannot be started: {}", error.what())};
    }
}

std::vector<Problem> Game::take_problems() {
    const bool has_ended = !running();
    std::ifstream log(log_, std::ios::binary);
    log.seekg(static_cast<std::streamoff>(read_so_far_));
    std::string text(std::istreambuf_iterator<char>(log), {});
    text.resize(text.rfind('\n') + 1);
    read_so_far_ += text.size();
    std::vector<Problem> problems = parse_log(text);
    if (has_ended && !std::exchange(exit_reported_, true) && process_.wait() != 0)
        problems.push_back(
            {true, root, fmt::format("Godot ended with status {}. See {}", process_.wait(), log_.string())});
    return problems;
}

}  // namespace trowel::godot
