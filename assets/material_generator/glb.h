// Writes triangles as a binary glTF file.
#pragma once

#include <string>

#include "assets/material_generator/canvas.h"

namespace trowel::starter {

struct Corner {
    glm::vec3 position, normal;
    glm::vec2 uv{0};
    Color color{1};
};

/// The triangles of one material, counter-clockwise from the front.
struct Shell {
    std::string name;
    std::string image;  ///< Relative to the model's file, or empty.
    std::vector<Corner> corners;
};

/// Throws if the write fails.
void write_glb(const std::string& path, const std::vector<Shell>& shells);

}  // namespace trowel::starter
