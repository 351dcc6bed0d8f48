#pragma once

#include <string>
#include <vector>

#include "engine/core/files.h"
#include "engine/geometry/space.h"

namespace trowel {

/// An image of a material besides its colour, which only the Godot build uses.
struct ModelMap {
    enum class Role : uint8_t { normal, roughness_and_metal, emission };  ///< The second is in green and blue.

    Role role = Role::normal;
    Path image;
    std::string image_bytes;
};

struct ModelMaterial {
    std::string name;
    Color albedo{1};          ///< sRGB, multiplying the image.
    Path image;               ///< Empty if it has none, or if that is inside the model's file.
    std::string image_bytes;  ///< A PNG or JPEG from inside the model's file.
    bool cut_out = false, blended = false, two_sided = false, unshaded = false, nearest = false;
    float alpha_threshold = 0.5f, roughness = 1, metallic = 0;
    glm::vec3 emission{0};  ///< sRGB, multiplying its map.
    std::vector<ModelMap> maps;
    Path resource;              ///< The Godot material that all this describes, if it has a file of its own.
    std::string resource_text;  ///< The same as a .tres, if it is inside a scene.
};

struct ModelVertex {
    glm::vec3 position{0}, normal{0, 1, 0};
    glm::vec2 uv{0};  ///< In repeats, from the image's top left.
    Color color{1};   ///< In linear light.
};

/// Triangles of one material, counter-clockwise from the front.
struct ModelPart {
    std::string node;  ///< The name of the object or bone that it belongs to.
    uint32_t material = 0;
    std::vector<ModelVertex> vertices;
    std::vector<uint32_t> indices;
    std::vector<uint8_t> polygons;  ///< How many triangles each of the file's faces became, if it has polygons.
};

/// What a model file draws at rest, in metres and Godot's axes, with its nodes' transforms applied.
struct Model {
    std::vector<ModelPart> parts;
    std::vector<ModelMaterial> materials;
    Box bounds;
    bool scripted = false;              ///< It is a scene with a script in it.
    std::vector<std::string> left_out;  ///< What Godot draws of it and Trowel cannot, and why.
};

}  // namespace trowel
