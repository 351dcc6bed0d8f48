#pragma once

#include <map>
#include <vector>

#include "engine/core/files.h"

namespace trowel::vcm {

/// Where the image of "atlas:name" or "path/name" is below a texture folder, without its extension.
std::string image_path(std::string texture);

/// The content pack that a model lies in, as it was on disk when this was made.
class Pack {
public:
    /// Without a `models` folder or a `package.json` around the file, its own folder stands in. An empty path has none.
    explicit Pack(const Path& model_file);

    /// Such as "props/stool".
    const std::string& model_name() const { return model_name_; }
    /// Whether preload.json has the game load the model as one piece, without its skeleton.
    bool squashes() const { return squashes_; }
    /// The folders that textures are looked for in: the pack's own, those of the packs beside it, and the game's.
    const std::vector<Path>& texture_folders() const { return texture_folders_; }
    /// The textures that the first block to use the model gives "$0" to "$5". Empty if no block uses it.
    const std::map<std::string, std::string, std::less<>>& slots() const { return slots_; }

    /// The file of "atlas:name", "path/name" or a slot, or nothing.
    Path image(std::string_view texture) const;
    /// What a model calls the image at this path below a texture folder, which has no extension.
    std::string texture_name(std::string path) const;

private:
    void read_preload(const Path& folder, bool is_own);
    void read_blocks(const Path& folder);

    std::string model_name_;
    bool squashes_ = false;
    std::vector<Path> texture_folders_;
    std::vector<std::string> atlases_{"blocks", "items", "particles"};
    std::map<std::string, std::string, std::less<>> slots_;
};

}  // namespace trowel::vcm
