#pragma once

// `.rect` files, in both of their dialects: that of Hammer++ and Strata, which counts the image's pixels, and that of
// Source 2, in which 32,768 spans the image.

#include "engine/project/material.h"
#include "engine/texturing/hotspots.h"

namespace trowel {

/// A material's hotspots and where they are kept.
class HotspotFile {
public:
    static constexpr size_t max_bytes = 1 << 20;
    static constexpr size_t max_hotspots = 4096;

    /// Where its file may be: beside the material, or else beside its image. Either may be empty.
    static std::array<Path, 2> places(const Material& material);
    /// Without a file there are no hotspots yet.
    static Result<HotspotFile> of(const Material& material);
    /// `path` only names the file in errors.
    static Result<HotspotFile> parse(Path path, std::string text, const Vec2& pixels);

    /// Empty for a material that has no file to be beside.
    const Path& path() const { return path_; }
    const std::string& text() const { return text_; }
    /// The size of the image.
    const Vec2& pixels() const { return pixels_; }
    const std::vector<Hotspot>& hotspots() const { return hotspots_; }

    /// With one hotspot changed, added (`index` is their number) or removed (`hotspot` is nothing). The rest of the
    /// text stays as it is, comments and unknown keys included.
    Result<HotspotFile> with(size_t index, const std::optional<Hotspot>& hotspot) const;

private:
    Path path_;
    std::string text_;
    Vec2 pixels_{1};
    std::vector<Hotspot> hotspots_;
};

}  // namespace trowel
