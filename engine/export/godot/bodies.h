#pragma once

#include "engine/export/godot/baked_light.h"
#include "engine/export/godot/materials.h"

namespace trowel::godot {

/// What is built as one binary scene: a cell of the world, or a brush entity.
struct Body {
    const LevelEntity* entity = nullptr;
    std::string cell;  ///< Its name, if it is one.
    std::vector<Portion> portions;
    Vec3 origin{0};    ///< Map units. Cells all use 0, so that corners which they share round alike.
    std::string name;  ///< Of an entity's node.
};

/// The cells that hold something, in a fixed order. A brush, a mesh or a tile of terrain goes whole to the cell of its
/// centre, and the map's origin is the centre of a cell.
std::vector<Body> world_cells(const Level& level);

Body entity_body(const Level& level, const LevelEntity& entity, std::string name);

struct BodyScene {
    std::string content;                    ///< Of the .scn file. Empty for a cell or a volume that has nothing in it.
    std::vector<std::string> light_mapped;  ///< The names of those of its meshes that the bake covers.
};

/// A body with its meshes, collision shapes and occluder.
BodyScene body_scene(const Level& level, const Body& body, Materials& materials, const BakedLight& light);

}  // namespace trowel::godot
