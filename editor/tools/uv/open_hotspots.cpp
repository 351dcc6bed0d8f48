#include "editor/tools/uv/open_hotspots.h"

namespace trowel {

void OpenHotspots::show(const Document& document, Name material) {
    if (std::exchange(name_, material) == material && time_ == file_times()) return;
    material_ = document.catalog().describe(material);
    read();
}

void OpenHotspots::read() {
    time_ = file_times();
    file_ = HotspotFile::of(material_);
}

std::array<std::filesystem::file_time_type, 2> OpenHotspots::file_times() const {
    const auto [first, second] = HotspotFile::places(material_);
    return {modified_time(first), modified_time(second)};
}

std::span<const Hotspot> OpenHotspots::hotspots() const {
    return file_ ? std::span(file_->hotspots()) : std::span<const Hotspot>();
}

std::vector<TexelBox> OpenHotspots::regions() const {
    std::vector<TexelBox> boxes;
    for (const Hotspot& hotspot : hotspots()) boxes.push_back({hotspot.min * pixels(), hotspot.max * pixels()});
    return boxes;
}

Status OpenHotspots::writable(const Document& document) const {
    if (!file_) return file_.error();
    if (file_->path().empty()) return Error{"\"" + name_.str() + "\" has no file to keep hotspots beside."};
    if (document.project().resource_path(file_->path()).empty() || document.project().is_starter)
        return Error{"Hotspots are kept beside the material. Save the map in a Godot project that has it first."};
    return {};
}

Status OpenHotspots::change(const Document& document, size_t index, const std::optional<Hotspot>& hotspot) {
    if (Status allowed = writable(document); !allowed) return allowed;
    const Result<HotspotFile> next = file_->with(index, hotspot);
    if (!next) return next.error();
    if (next->text() == file_->text()) return {};
    const Rewrite rewrite{file_->path(), file_->text(), next->text(), document.state()};
    if (Status written = apply(rewrite); !written) return written;
    undo_.push_back({rewrite.path, rewrite.to, rewrite.from, rewrite.map_state});
    redo_.clear();
    return {};
}

bool OpenHotspots::is_next(const std::vector<Rewrite>& steps, const Document& document) const {
    return !steps.empty() && steps.back().map_state == document.state() && file_ && steps.back().path == file_->path();
}

Status OpenHotspots::apply(const Rewrite& rewrite) {
    std::error_code error;
    const Result<std::string> now =
        std::filesystem::exists(rewrite.path, error) ? read_file(rewrite.path) : std::string();
    Status done;
    if (!now) {
        done = now.error();
    } else if (*now != rewrite.from) {
        done = Error{rewrite.path.string() + " has been changed by another program, and was left as it is."};
    } else if (!rewrite.to.empty()) {
        done = write_file(rewrite.path, rewrite.to);
    } else if (!std::filesystem::remove(rewrite.path, error)) {
        done = Error{rewrite.path.string() + ": cannot be removed: " + error.message()};
    }
    read();
    return done;
}

Status OpenHotspots::step_between(std::vector<Rewrite>& from, std::vector<Rewrite>& to) {
    const Rewrite rewrite = std::move(from.back());
    from.pop_back();
    Status done = apply(rewrite);
    if (done) to.push_back({rewrite.path, rewrite.to, rewrite.from, rewrite.map_state});
    return done;
}

}  // namespace trowel
