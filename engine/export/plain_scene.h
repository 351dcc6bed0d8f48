#pragma once

#include <map>

#include "engine/export/batches.h"
#include "engine/formats/model.h"

namespace trowel {

/// What a format of plain meshes is written from.
struct PlainScene {
    /// An object's place in a skeleton. Its vertices are in the world all the same.
    struct Joint {
        std::string name;
        int parent = -1;  ///< An earlier one.
        Vec3 pivot{0};
    };

    /// Where one of the models stands.
    struct Copy {
        size_t model = 0;
        Transform transform;  ///< In metres.
    };
    /// An entity, which has one copy, or a scatter set.
    struct Placed {
        std::string name;
        std::vector<Copy> copies;
    };

    std::vector<PlainObject> objects;
    std::unordered_map<Name, Material> materials;
    std::vector<Joint> joints;                      ///< One an object, or none.
    std::unordered_map<Name, Name> material_names;  ///< For those that go by another name in the file.
    std::vector<PlainObject> models;                ///< Each in its own space.
    std::vector<Placed> placed;
    /// The PNG and JPEG images from inside models' files, by the bare file names that the materials have for them.
    std::map<Path, std::string> inner_images;

    Name name_of(Name material) const {
        return material_names.contains(material) ? material_names.at(material) : material;
    }
};

/// Without tangents.
void add_part(GameBatch& batch, const ModelPart& part);

/// With the models of its props, scenes and scatter sets. Adds to `problems` for those that cannot be read whole.
PlainScene plain_scene(const Level& level, std::vector<Problem>& problems);

}  // namespace trowel
