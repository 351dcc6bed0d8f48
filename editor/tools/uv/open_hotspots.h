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

    /// Changes to any material's hotspots take their turn among the steps of the map's own history. These say whether
    /// one of them comes next.
    bool can_undo(const Document& document) const;
    bool can_redo(const Document& document) const;
    /// They return the material that has changed.
    Result<Name> undo(const Document& document) { return step_between(undo_, redo_, document); }
    Result<Name> redo(const Document& document) { return step_between(redo_, undo_, document); }
    /// Call on every frame. A new edit of the map leaves nothing to redo.
    void follow_history(const Document& document);

private:
    /// An empty text stands for no file.
    struct Rewrite {
        Name material;
        Path path;
        std::string from, to;
        // Its place in the map's history, in which selecting is a step too.
        uint64_t map_state = 0;
        Selection selection;
    };

    /// Applies it, and adds what takes it back to `steps`.
    Status take_step(const Rewrite& rewrite, std::vector<Rewrite>& steps, const Document& document);
    /// Refuses to write over what another program has written since.
    Status apply(const Rewrite& rewrite);
    Result<Name> step_between(std::vector<Rewrite>& from, std::vector<Rewrite>& to, const Document& document);
    void read();
    std::array<std::filesystem::file_time_type, 2> file_times() const;

    Name name_;
    Material material_;
    Result<HotspotFile> file_ = HotspotFile();
    std::optional<std::array<std::filesystem::file_time_type, 2>> time_;
    std::vector<Rewrite> undo_, redo_;
    uint64_t newest_state_ = 0;
};

}  // namespace trowel
