#pragma once

#include "editor/render/node_flags.h"
#include "editor/render/view_renderer.h"

namespace trowel {

class Sieve;

/// One pass of a view, as instanced models see it. Its programs take these attributes: 0 the position, 1 the normal,
/// 2 the UV in repeats, 3 a linear colour, 4 the node as an integer, and 5 to 7 the rows of the matrix into the map.
struct ModelPass {
    enum Stage { opaque, see_through, shadow, edges, selected_edges };  ///< The last two draw lines.

    Stage stage;
    const Picture& picture;
    std::vector<Plane> volume;  ///< What may show lies behind all of these, once it is moved by `shift`.
    Vec3 shift;
    bool only_selected;
    const NodeFlags& node_flags;  ///< The programs leave out the nodes that are not wanted.
    GpuMaterials& materials;
    DrawCounts& counts;
    /// Sets everything up for drawing with this material. False if it has no part in this stage.
    std::function<bool(const GpuMaterial&)> use;
    const Sieve* sieve = nullptr;
    /// If set, is given the middle of each batch of a scatter set, and nothing for a batch of entities.
    std::function<void(const std::optional<Vec3>&)> light_at;
};

}  // namespace trowel
