#pragma once

#include <map>
#include <span>

#include "engine/formats/wad/wad.h"
#include "engine/project/image.h"
#include "engine/project/project.h"

namespace trowel {

struct Extraction {
    size_t written = 0;
    size_t kept = 0;  ///< Textures whose file was there already.
    Notes notes;

    std::string summary(const Path& folder) const;
};

/// The textures of several WAD files, by name in any letter case. The first file that has a name gives it.
class WadTextures {
public:
    /// A WAD2 file's `palette.lmp` is looked for near it, and in `project`.
    WadTextures(std::span<const Path> files, const Project& project);

    std::vector<Name> names() const;
    bool contains(Name name) const;
    /// Null if there is no such texture.
    std::shared_ptr<const Image> image(Name name) const;
    /// Damaged files and textures, and missing palettes. Each names its file.
    const Notes& notes() const { return notes_; }

    /// Writes those of `names` that it has straight into `folder`, as PNG files that a map finds by the same names.
    /// It never replaces a file, and passes over a name that is not that of a plain file.
    Result<Extraction> extract(std::span<const Name> names, const Path& folder) const;

private:
    struct Entry {
        WadTexture texture;
        std::shared_ptr<const std::string> shared_palette;
    };

    std::map<std::string, Entry> entries_;
    Notes notes_;
};

}  // namespace trowel
