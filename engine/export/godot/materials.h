#pragma once

#include <mutex>

#include "engine/export/batches.h"
#include "engine/export/godot/text_file.h"

namespace trowel::godot {

/// An ImageTexture with mipmaps, which needs no importing.
std::string texture_resource(Image image);

/// Finds or makes the Godot material for each look.
class Materials {
public:
    /// `folder` is the res:// path of where `files` will be written.
    Materials(const Level& level, std::string folder) : level_(level), folder_(std::move(folder)) {}

    /// The project's own material where that will do, else a generated one. Safe on any thread.
    std::string path_of(const GameLook& look);

    /// Names and contents of all that the paths given so far need.
    Result<std::map<std::string, std::string>> files() const;

private:
    const Level& level_;
    const std::string folder_;
    std::mutex mutex_;
    std::map<std::string, GameLook> generated_;  ///< By file name.
};

}  // namespace trowel::godot
