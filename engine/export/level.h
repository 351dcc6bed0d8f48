#pragma once

// The first step of every export: what the game gets of a map.

#include "engine/map/map.h"
#include "engine/project/material.h"
#include "engine/surfaces/hidden_faces.h"

namespace trowel {

/// What an entity's class does with its brushes.
enum class Role : uint8_t {
    world,    ///< Drawn, solid and still.
    solid,    ///< The same, but of a class that the game may do anything with.
    mover,    ///< Drawn and solid.
    scenery,  ///< Drawn only.
    trigger,  ///< A volume that notices bodies.
    volume,   ///< Only marks out a space.
};

inline bool is_drawn(Role role) {
    return role != Role::trigger && role != Role::volume;
}

struct LevelEntity {
    NodePtr node;                  ///< Null for the world.
    NodeRef source = root;         ///< In the map: the entity, or the instance that brought it in.
    Role role = Role::world;       ///< Means nothing without pieces.
    std::vector<uint32_t> pieces;  ///< Indices into Level::pieces.
};

/// A brush, mesh or terrain.
struct Piece {
    NodePtr node;
    NodeRef source = root;
};

/// Something that the mapper should know about an export.
struct Remark {
    NodeRef node = root;  ///< `root` if it is about no node.
    std::string message;  ///< Names the node.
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
    std::unordered_map<Name, Material> materials;  ///< Every one that a piece names.
    HiddenFaces hidden;                            ///< By piece.
    std::vector<Remark> warnings;

    Vec3 in_meters(const Vec3& point) const { return point / project.settings.units_per_meter; }
    /// Texels a repeat.
    Vec2 texture_size_of(Name material) const;
};

/// `file` is where the map is stored, or empty. Fails if the project's settings could not be read, if a prefab contains
/// itself, or if something lies beyond single precision.
Result<Level> make_level(const Map& map, const Path& file, const MaterialCatalog& catalog, LevelOptions options = {});

}  // namespace trowel
