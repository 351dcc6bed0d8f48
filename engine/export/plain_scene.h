#pragma once

#include "engine/export/batches.h"

namespace trowel {

/// What a format of plain meshes is written from.
struct PlainScene {
    /// An object's place in a skeleton. Its vertices are in the world all the same.
    struct Joint {
        std::string name;
        int parent = -1;  ///< An earlier one.
        Vec3 pivot{0};
    };

    std::vector<PlainObject> objects;
    std::unordered_map<Name, Material> materials;
    std::vector<Joint> joints;                      ///< One an object, or none.
    std::unordered_map<Name, Name> material_names;  ///< For those that go by another name in the file.

    Name name_of(Name material) const {
        return material_names.contains(material) ? material_names.at(material) : material;
    }
};

inline PlainScene plain_scene(const Level& level) {
    return {plain_objects(level), level.materials};
}

}  // namespace trowel
