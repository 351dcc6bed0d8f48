#pragma once

#include "engine/commands/hotspots.h"

namespace trowel {

/// The hotspots of the material that the UV editor shows. Every change is written at once, and can be undone.
class OpenHotspots {
public:
    /// Reads them again if the material is another, or its file has changed.
    void show(const Document& document, Name material);
    /// Makes the next `show` read them whatever has changed.
    void forget() { time_.reset(); }

    Name material() const { return name_; }
    const Result<HotspotFile>& file() const { return file_; }
    /// None if the file cannot be read.
    std::span<const Hotspot> hotspots() const;
    /// In the image's pixels.
    Vec2 pixels() const { return file_ ? file_->pixels() : material_.texture_size; }
    std::vector<TexelBox> regions() const;
    HotspotSheet sheet(const MapHeader& header) const { return sheet_of(*file_, name_, material_, header); }

    /// Why they cannot be changed, if so.
    Status writable(const Document& document) const;
    /// As `HotspotFile::with`.
    Status change(const Document& document, size_t index, const std::optional<Hotspot>& hotspot);
    /// Whether the last change, or the last one undone, is nearer than any step of the map's own history.
    bool can_undo(const Document& document) const { return is_next(undo_, document); }
    bool can_redo(const Document& document) const { return is_next(redo_, document); }
    Status undo() { return step_between(undo_, redo_); }
    Status redo() { return step_between(redo_, undo_); }

private:
    /// An empty text stands for no file.
    struct Rewrite {
        Path path;
        std::string from, to;
        uint64_t map_state = 0;
    };

    bool is_next(const std::vector<Rewrite>& steps, const Document& document) const;
    /// Refuses to write over what another program has written since.
    Status apply(const Rewrite& rewrite);
    Status step_between(std::vector<Rewrite>& from, std::vector<Rewrite>& to);
    void read();
    std::array<std::filesystem::file_time_type, 2> file_times() const;

    Name name_;
    Material material_;
    Result<HotspotFile> file_ = HotspotFile();
    std::optional<std::array<std::filesystem::file_time_type, 2>> time_;
    std::vector<Rewrite> undo_, redo_;
};

}  // namespace trowel
