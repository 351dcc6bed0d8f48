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
    Status done = take_step({name_, file_->path(), file_->text(), next->text()}, undo_, document);
    if (done) redo_.clear();
    return done;
}

bool OpenHotspots::can_undo(const Document& document) const {
    if (undo_.empty()) return false;
    // A script may have taken the map back past it.
    return document.state() < undo_.back().map_state ||
           (document.state() == undo_.back().map_state && document.selection() == undo_.back().selection);
}

bool OpenHotspots::can_redo(const Document& document) const {
    return !redo_.empty() && document.state() == redo_.back().map_state &&
           (document.selection() == redo_.back().selection || document.redo_label() != "Selection");
}

void OpenHotspots::follow_history(const Document& document) {
    if (document.state() <= newest_state_) return;
    newest_state_ = document.state();
    redo_.clear();
}

Status OpenHotspots::take_step(const Rewrite& rewrite, std::vector<Rewrite>& steps, const Document& document) {
    Status done = apply(rewrite);
    if (done)
        steps.push_back(
            {rewrite.material, rewrite.path, rewrite.to, rewrite.from, document.state(), document.selection()});
    return done;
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

Result<Name> OpenHotspots::step_between(std::vector<Rewrite>& from, std::vector<Rewrite>& to,
                                        const Document& document) {
    const Rewrite rewrite = std::move(from.back());
    from.pop_back();
    if (const Status done = take_step(rewrite, to, document); !done) return done.error();
    return rewrite.material;
}

}  // namespace trowel
