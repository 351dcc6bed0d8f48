#pragma once

// The first step of every export: what the game gets of a map.

#include "engine/map/problem.h"
#include "engine/project/material.h"
#include "engine/surfaces/hidden_faces.h"
#include "engine/surfaces/seams.h"

namespace trowel {

/// What an entity's class does with its brushes.
enum class Role : uint8_t {
    world,    ///< Drawn, solid and still.
    solid,    ///< The same, but of a class that the game may do anything with.
    mover,    ///< Drawn and solid.
    scenery,  ///< Drawn only.
    trigger,  ///< A volume that notices bodies.
    volume,   ///< Only marks out a space.
    barrier,  ///< Solid and still, but not drawn.
};

inline bool is_drawn(Role role) {
    return role != Role::trigger && role != Role::volume && role != Role::barrier;
}

inline bool has_shapes(Role role) {
    return role != Role::scenery && role != Role::volume;
}

Role role_of(const Entity& entity, const Project& project);

struct LevelEntity {
    NodePtr node;  ///< Null for the world.
    NodeRef source =
        root;  ///< In the map: the entity, or the instance that brought it in. For a world that has a node, `root`.
    Role role = Role::world;       ///< Means nothing without pieces.
    std::vector<uint32_t> pieces;  ///< Indices into Level::pieces.
    std::string parent = ".";      ///< The path of the node above its own, from the scene's root.

    std::string path_to(const std::string& name) const { return parent == "." ? name : parent + "/" + name; }
};

/// A brush, mesh, terrain or scatter set.
struct Piece {
    NodePtr node;
    NodeRef source = root;
};

struct LevelOptions {
    bool keep_hidden_faces = false;
};

/// A map without its omitted layers, groups and unbuildable brushes, and with its instances expanded.
struct Level {
    Map map;
    Project project;
    std::vector<LevelEntity> entities;  ///< The world first.
    std::vector<Piece> pieces;
    std::vector<Piece> scatter_sets;
    std::vector<std::string> groups;  ///< The paths of the nodes for layers and groups, if the project wants those.
    std::unordered_map<Name, Material> materials;  ///< Every one that a piece names.
    HiddenFaces hidden;                            ///< By piece.
    SheetIndex sheets;

    Vec3 in_meters(const Vec3& point) const { return point / project.settings.units_per_meter; }
    /// Whether it is drawn on the front alone, with nothing showing through.
    bool is_opaque(Name material) const;
    /// Texels a repeat.
    Vec2 texture_size_of(Name material) const;
};

/// The material that an `infodecal` names, if it is one and does.
Name decal_material(const Entity& entity);

/// The first image that the material names and the disk does not have, or nothing.
Path missing_image(const Material& material);

/// `file` is where the map is stored, or empty. Adds to `problems`, and gives nothing after an error: project settings
/// that could not be read, a prefab that contains itself, or something beyond single precision.
std::optional<Level> make_level(const Map& map, const Path& file, const MaterialCatalog& catalog, LevelOptions options,
                                std::vector<Problem>& problems);

}  // namespace trowel
