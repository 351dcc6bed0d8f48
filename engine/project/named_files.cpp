#include "engine/project/named_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/fgd/fgd.h"
#include "engine/formats/import/source_text.h"
#include "engine/project/classes.h"
#include "engine/project/scene_classes.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_wads = 256;
constexpr int folders_above = 3;
constexpr size_t most_parts = 3;

/// Without TrenchBroom's word for where the file is.
std::string_view fgd_path(const Properties& worldspawn) {
    std::string_view path = property(worldspawn, fgd_key);
    for (const std::string_view scheme : {"external:", "builtin:"})
        if (path.starts_with(scheme)) path.remove_prefix(scheme.size());
    return path;
}

std::string path_from(const Path& map_file, const Path& file) {
    std::error_code ignored;
    const Path whole = fs::absolute(file, ignored).lexically_normal();
    const Path folder = fs::absolute(map_file, ignored).lexically_normal().parent_path();
    return as_utf8((map_file.empty() ? whole : whole.lexically_relative(folder)).generic_string());
}

std::vector<Path> class_files_of(const Project& project) {
    std::vector<Path> files;
    for (const Path& folder : project.is_starter ? std::vector<Path>() : top_folders(project.root))
        for (Path& file : project.scenes->fgd_files(folder)) files.push_back(std::move(file));
    std::ranges::sort(files);
    return files;
}

}  // namespace

std::vector<Path> top_folders(const Path& top) {
    std::vector<Path> folders;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(top, error))
        if (entry.is_directory(error) && !entry.path().filename().string().starts_with('.')) folders.push_back(entry);
    std::ranges::sort(folders);
    folders.insert(folders.begin(), top);
    return folders;
}

std::vector<Path> project_files(const Project& project, const std::function<bool(const Path&)>& wanted) {
    std::vector<Path> files;
    std::error_code error, ignored;
    const auto options =
        fs::directory_options::skip_permission_denied | fs::directory_options::follow_directory_symlink;
    for (fs::recursive_directory_iterator at(project.root, options, error), end; at != end; at.increment(error)) {
        const Path& path = at->path();
        const bool is_folder = at->is_directory(ignored);
        if (path.filename().string().starts_with('.') || (is_folder && fs::exists(path / ".gdignore", ignored))) {
            at.disable_recursion_pending();
        } else if (!is_folder && wanted(path)) {
            files.push_back(path);
        }
    }
    std::ranges::sort(files);
    return files;
}

Path find_named_file(std::string_view written, const Path& map_file, const Project& project) {
    written = trim(written);
    std::error_code error;
    if (Path(written).is_absolute() && fs::is_regular_file(written, error)) return written;
    std::vector<Path> folders;
    Path above = map_file.empty() ? Path() : fs::absolute(map_file, error).lexically_normal();
    while (above.has_relative_path() && above != project.root && folders.size() <= folders_above)
        folders.push_back(above = above.parent_path());
    if (!project.is_starter) folders.insert(folders.end(), {project.root, project.texture_folder()});

    const std::vector<std::string_view> parts = split(written, "/\\");
    if (parts.empty()) return {};
    std::vector<std::string> guesses = {std::string(written)};
    for (size_t count = std::min(parts.size() - 1, most_parts); count > 0; --count)
        guesses.push_back(fmt::to_string(fmt::join(std::span(parts).last(count), "/")));
    for (const char* usual : {"wads", "wad", "gfx"}) guesses.push_back(fmt::format("{}/{}", usual, parts.back()));
    for (const std::string& guess : guesses)
        for (const Path& folder : folders)
            if (Path found = find_in_any_case(folder, guess); !found.empty()) return found;
    return {};
}

void add_named_files(Project& project, const Path& map_file, const Properties& worldspawn) {
    std::vector<std::string_view> wads = split(property(worldspawn, wad_key), ";"), lost;
    if (wads.size() > max_wads) {
        project.warnings.push_back(fmt::format("only the first {} WAD files are read", max_wads));
        wads.resize(max_wads);
    }
    for (const std::string_view written : wads) {
        if (Path found = find_named_file(written, map_file, project); !found.empty()) {
            project.wads.push_back(std::move(found));
        } else if (!trim(written).empty()) {
            lost.push_back(written.substr(written.find_last_of("/\\") + 1));
        }
    }
    if (!lost.empty())
        project.warnings.push_back(fmt::format(
            "{} not found: {}", counted(lost.size(), "WAD file was", "WAD files were"), fmt::join(lost, ", ")));

    std::vector<Path> files = class_files_of(project);
    if (const std::string_view written = fgd_path(worldspawn); extension_of(written) == ".fgd") {
        if (Path found = find_named_file(written, map_file, project); !found.empty()) {
            std::erase(files, found);
            files.push_back(std::move(found));
        } else if (files.empty()) {
            project.warnings.push_back(fmt::format("the entity definitions {} were not found", written));
        }
    }
    Fgd fgd = load_fgd(files);
    for (Note& note : fgd.notes) project.warnings.push_back(std::move(note.text));
    for (const Path& file : fgd.files) project.scenes->watch(file);
    for (auto& [name, definition] : fgd.classes) add_described_class(project, Name(name), std::move(definition));
}

void name_file(Properties& worldspawn, const Path& file, const Path& map_file) {
    const std::string path = path_from(map_file, file);
    if (extension_of(file) == ".fgd") {
        worldspawn[std::string(fgd_key)] = "external:" + path;
    } else if (std::string& list = worldspawn[std::string(wad_key)]; std::ranges::count(split(list, ";"), path) == 0) {
        list += (list.empty() ? "" : ";") + path;
    }
}

Properties with_named_files_relocated(Properties worldspawn, const Path& from, const Path& to) {
    if (!worldspawn.contains(wad_key) && !worldspawn.contains(fgd_key)) return worldspawn;
    const Project before = find_project(from), after = find_project(to);
    // Nothing for a path that can stay.
    const auto new_path = [&](std::string_view written) {
        const Path file = find_named_file(written, from, before);
        return file.empty() || find_named_file(written, to, after) == file ? "" : path_from(to, file);
    };
    if (const std::string path = new_path(fgd_path(worldspawn)); !path.empty())
        worldspawn[std::string(fgd_key)] = "external:" + path;
    std::vector<std::string> wads;
    bool changed = false;
    for (const std::string_view written : split(property(worldspawn, wad_key), ";")) {
        const std::string path = wads.size() < max_wads ? new_path(written) : "";
        changed |= !path.empty();
        wads.emplace_back(path.empty() ? written : path);
    }
    if (changed) worldspawn[std::string(wad_key)] = fmt::to_string(fmt::join(wads, ";"));
    return worldspawn;
}

}  // namespace trowel
