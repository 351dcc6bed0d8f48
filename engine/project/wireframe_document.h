#pragma once

#include "engine/formats/cfmesh/cfmesh.h"
#include "engine/project/any_map.h"

namespace trowel {

/// Where a point of a wireframe is in the views, whose Z points the other way.
inline Vec3 shown_at(const glm::ivec3& point) {
    return Vec3(point.x, point.y, -point.z);
}

/// The point of the grid that is nearest to a place in the views. It may be out of range.
inline glm::ivec3 grid_point(const Vec3& place) {
    return glm::ivec3(glm::round(glm::clamp(Vec3(place.x, place.y, -place.z), -1e6, 1e6)));
}

/// A document of a wireframe has one object, a mesh without faces, which gives its bounds and can hold selected
/// corners.
Map wireframe_map(Wireframe wireframe);
Result<OpenedMap> open_wireframe(const Path& file);

/// Null if the map shows none.
const Wireframe* wireframe_of(const Map& map);
NodeRef wireframe_node(const Map& map);
Edit wireframe_edit(const Map& map, Wireframe wireframe);

}  // namespace trowel
