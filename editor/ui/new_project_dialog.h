#pragma once

#include "engine/core/files.h"

namespace trowel {

/// Asks for a folder, and makes a Godot project in it.
class NewProjectDialog {
public:
    NewProjectDialog();

    /// Returns whether it is over.
    bool draw();
    /// The project's first map, or nothing if none was made.
    const Path& map() const { return map_; }

private:
    std::string folder_, complaint_;
    Path map_;
    bool wants_focus_ = true;
};

}  // namespace trowel
