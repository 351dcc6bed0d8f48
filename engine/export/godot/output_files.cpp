#include "engine/export/godot/output_files.h"

#include <fmt/format.h>

#include "engine/core/hash.h"
#include "engine/core/text.h"

namespace trowel::godot {
namespace {

namespace fs = std::filesystem;

/// Stands for the scene in the manifest, which otherwise names only files in its own folder.
constexpr const char* the_scene = "(scene)";

std::string hash_of(std::string_view content) {
    Fnv1a hash;
    hash.add(content);
    return fmt::format("{:016x}", hash.value());
}

/// Git may have given a text file Windows line ends, which is no change.
Result<std::string> read_built_file(const Path& file) {
    Result<std::string> content = read_file(file);
    if (content && !content->starts_with("RSRC")) std::erase(*content, '\r');
    return content;
}

}  // namespace

Path data_folder_of(const Path& scene) {
    return Path(scene).replace_extension(".built");
}

Path manifest_of(const Path& scene) {
    return data_folder_of(scene) / "manifest.txt";
}

OutputFiles::OutputFiles(Path scene, std::vector<Problem>& problems, Writing writing)
    : scene_(std::move(scene)), writing_(writing), problems_(problems) {
    std::error_code error;
    if (writing_ == Writing::real) fs::create_directories(data_folder_of(scene_), error);
    if (error) report(true, fmt::format("{}: cannot be made: {}", data_folder_of(scene_).string(), error.message()));
    const Result<std::string> manifest = read_file(manifest_of(scene_));
    if (!manifest) return;
    for (const std::string_view line : split(*manifest, "\r\n"))
        if (const auto words = split(line, " ");
            words.size() == 2 && words[1].find_first_of("/\\:") == std::string_view::npos)
            earlier_.emplace(words[1], words[0]);
}

Path OutputFiles::path_of(const std::string& name) const {
    return name == the_scene ? scene_ : data_folder_of(scene_) / name;
}

bool OutputFiles::is_as_built(const std::string& name, std::string_view content) const {
    return earlier_.contains(name) && earlier_.at(name) == hash_of(content);
}

void OutputFiles::report(bool is_error, std::string message) {
    const std::lock_guard lock(mutex_);
    problems_.push_back({is_error, root, std::move(message)});
}

Status OutputFiles::set_aside(const Path& file) {
    std::error_code error;
    Path copy = Path(file) += ".bak";
    for (int number = 2; fs::exists(copy, error); ++number) copy = Path(file) += fmt::format(".{}.bak", number);
    if (!fs::copy_file(file, copy, error))
        return Error{fmt::format("{}: cannot be written: {}", copy.string(), error.message())};
    report(false, fmt::format("{} was changed after it was built, so that version is kept as {}", file.string(),
                              copy.filename().string()));
    return {};
}

void OutputFiles::write(const std::string& name, std::string_view content) {
    // So may Trowel's own scripts, or a material that is copied out of a scene.
    if (!content.starts_with("RSRC") && content.find('\r') != std::string_view::npos) {
        std::string plain(content);
        std::erase(plain, '\r');
        return write(name, plain);
    }
    const Path file = path_of(name);
    const Result<std::string> old = read_built_file(file);
    const bool differs = !old || *old != content;
    if (differs && writing_ == Writing::real) {
        Status status = old && !is_as_built(name, *old) ? set_aside(file) : Status();
        if (status) status = write_file(file, content, Backup::none, Sync::skip);
        if (!status) return report(true, status.error().message);
    }
    std::string hash = hash_of(content);
    const std::lock_guard lock(mutex_);
    current_[name] = std::move(hash);
    if (differs) written_.insert(file);
}

std::vector<std::string> OutputFiles::names() const {
    std::vector<std::string> all;
    all.reserve(current_.size());
    for (const auto& [name, hash] : current_) all.push_back(name);
    return all;
}

void OutputFiles::remove_leftovers() {
    for (const auto& [name, hash] : earlier_) {
        if (current_.contains(name)) continue;
        const Result<std::string> content = read_built_file(path_of(name));
        if (std::error_code error;
            content && is_as_built(name, *content) && (writing_ == Writing::dry || fs::remove(path_of(name), error)))
            removed_.insert(path_of(name));
    }
}

void OutputFiles::finish(std::string_view scene_text) {
    if (!has_error(problems_)) write(the_scene, scene_text);
    if (has_error(problems_)) {
        current_.insert(earlier_.begin(), earlier_.end());
    } else {
        remove_leftovers();
    }
    if (current_ == earlier_ || writing_ == Writing::dry) return;
    std::string manifest = "Trowel wrote these files, and removes no others.\n";
    for (const auto& [name, hash] : current_) manifest += fmt::format("{} {}\n", hash, name);
    if (const Status written = write_file(manifest_of(scene_), manifest, Backup::none, Sync::skip); !written)
        report(true, written.error().message);
}

}  // namespace trowel::godot
