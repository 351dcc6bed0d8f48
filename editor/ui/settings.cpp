#include "editor/ui/settings.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/core/os.h"

namespace trowel {

NLOHMANN_JSON_SERIALIZE_ENUM(ViewKind, {{ViewKind::perspective, "3d"},
                                        {ViewKind::top, "top"},
                                        {ViewKind::front, "front"},
                                        {ViewKind::side, "side"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Quality,
                             {{Quality::automatic, "automatic"}, {Quality::high, "high"}, {Quality::fast, "fast"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Habits, {{Habits::trenchbroom, "trenchbroom"},
                                      {Habits::hammer, "hammer"},
                                      {Habits::blender, "blender"}})

namespace {

using Json = nlohmann::json;
constexpr size_t most_recent_files = 12;

template <class S, class Visit>
void for_each_setting(S& settings, const Visit& visit) {
    visit("window_width", settings.window_size.x);
    visit("window_height", settings.window_size.y);
    visit("scale", settings.scale);
    visit("quality", settings.quality);
    visit("pane_count", settings.pane_count);
    visit("panes", settings.panes);
    visit("pane_split_x", settings.pane_split_x);
    visit("pane_split_y", settings.pane_split_y);
    visit("outliner_width", settings.outliner_width);
    visit("inspector_width", settings.inspector_width);
    visit("show_outliner", settings.show_outliner);
    visit("show_inspector", settings.show_inspector);
    visit("show_uv_editor", settings.show_uv_editor);
    visit("show_console", settings.show_console);
    visit("show_first_steps", settings.show_first_steps);
    visit("uv_editor_share", settings.uv_editor_share);
    visit("console_height", settings.console_height);
    visit("thumbnail_size", settings.thumbnail_size);
    visit("habits", settings.habits);
    visit("show_grid", settings.show_grid);
    visit("show_edges", settings.show_edges);
    visit("textured_2d", settings.textured_2d);
    visit("shaded", settings.shaded);
    visit("lit", settings.lit);
    visit("metres", settings.metres);
    visit("fly_speed", settings.fly_speed);
    visit("godot", settings.godot);
    visit("build_on_save", settings.build_on_save);
    visit("backup_minutes", settings.backup_minutes);
    visit("keys", settings.keys);
}

Json to_json(const Vec3& v) {
    return {v.x, v.y, v.z};
}

Vec3 vector_from(const Json& json) {
    return {json.at(0).get<double>(), json.at(1).get<double>(), json.at(2).get<double>()};
}

RecentFile recent_from(const Json& json) {
    return {json.at("path").get<std::string>(),
            {.position = vector_from(json.at("position")),
             .yaw = json.at("yaw"),
             .pitch = json.at("pitch"),
             .center = vector_from(json.at("center")),
             .zoom = std::clamp(json.at("zoom").get<double>(), 0.002, 256.0)}};
}

}  // namespace

RecentFile& Settings::touch(const Path& path) {
    const RecentFile* known = find_recent(path);
    const RecentFile entry = known ? *known : RecentFile{path};
    std::erase_if(recent, [&](const RecentFile& other) { return other.path == entry.path; });
    recent.resize(std::min(recent.size(), most_recent_files - 1));
    return *recent.insert(recent.begin(), entry);
}

const RecentFile* Settings::find_recent(const Path& path) const {
    const auto found = std::ranges::find(recent, path, &RecentFile::path);
    return found == recent.end() ? nullptr : &*found;
}

Path settings_file() {
    return os::config_home() / "trowel" / "settings.json";
}

Path state_folder() {
    return os::state_home() / "trowel";
}

Result<Settings> read_settings(const Path& file) {
    Settings settings;
    if (std::error_code error; !std::filesystem::exists(file, error)) return settings;
    const Result<std::string> text = read_file(file);
    if (!text) return text.error();
    try {
        const Json json = Json::parse(*text, nullptr, true, true);
        for_each_setting(settings, [&](const char* key, auto& member) { member = json.value(key, member); });
        for (const Json& entry : json.value("recent", Json::array())) settings.recent.push_back(recent_from(entry));
    } catch (const Json::exception& error) {
        return Error{fmt::format("{}: {}", file.string(), error.what())};
    }
    settings.window_size = glm::clamp(settings.window_size, 480, 16384);
    settings.scale = std::clamp(settings.scale, 0.5f, 4.0f);
    settings.backup_minutes = std::clamp(settings.backup_minutes, 0.001, 1440.0);
    settings.pane_count = std::clamp(settings.pane_count, 1, 4);
    settings.fly_speed = std::clamp(settings.fly_speed, 32.0, 16384.0);
    return settings;
}

Status write_settings(const Settings& settings, const Path& file) {
    const bool readable = static_cast<bool>(read_settings(file));
    const Result<std::string> old = read_file(file);
    Json json = readable && old ? Json::parse(*old, nullptr, true, true) : Json::object();
    json["version"] = 1;
    for_each_setting(settings, [&](const char* key, const auto& member) { json[key] = member; });
    json["recent"] = Json::array();
    for (const auto& [path, camera] : settings.recent)
        json["recent"].push_back({{"path", path.string()},
                                  {"position", to_json(camera.position)},
                                  {"yaw", camera.yaw},
                                  {"pitch", camera.pitch},
                                  {"center", to_json(camera.center)},
                                  {"zoom", camera.zoom}});
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(file.parent_path(), reported_by_the_write);
    return write_file(file, json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n",
                      readable ? Backup::none : Backup::keep);
}

}  // namespace trowel
