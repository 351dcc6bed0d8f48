#pragma once

// Makes wireframes from solid geometry, and writes them in each of their forms.

#include "engine/formats/cfmesh/device.h"
#include "engine/geometry/line_work.h"
#include "engine/surfaces/scene.h"

namespace trowel {

struct WireframeOptions {
    double size = 254;  ///< Of its longest side, on the grid.
    double angle = 2;   ///< Faces that meet at fewer degrees than this leave no line.
    bool simplify = false;
    DevicePose pose;  ///< For a picture.
};

/// Faces and loose lines, in right-handed axes with Y up.
struct WireframeSource {
    static constexpr size_t max_faces = 200000;

    Polygons faces;
    std::vector<std::array<uint32_t, 2>> lines;
};

/// What these nodes and all below them draw, without tool faces and models.
Result<WireframeSource> wireframe_source(const Scene& scene, std::span<const NodeRef> tops);
Result<WireframeSource> obj_wireframe_source(const Path& file);

/// Centred, scaled and rounded. Without `simplify`, it may be over the limits.
Result<Wireframe> wireframe_from(const LineWork& edges, std::string_view name, const WireframeOptions& options);
/// Such as "120 points, 24 over the limit of 96". Empty if it is within the limits.
std::string excess_of(const Wireframe& wireframe);

/// Whether only a wireframe is written under such a name.
bool is_wireframe_output(const Path& out);
/// As .cfmesh.json, a C++ header (.h), lines (.obj) or the device's screen (.png).
Result<Notes> save_wireframe(const Wireframe& wireframe, const Path& out, const DevicePose& pose);
/// The same for a wireframe's document, or for the feature edges of a map that is stored at `source`.
Result<Notes> save_as_wireframe(const Map& map, const Path& source, const Path& out, const WireframeOptions& options);
/// The same for an OBJ file, whose lines count too.
Result<Notes> save_obj_as_wireframe(const Path& file, const Path& out, const WireframeOptions& options);

}  // namespace trowel
