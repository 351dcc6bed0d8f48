#pragma once

#include "engine/geometry/brush.h"
#include "engine/map/problem.h"
#include "engine/project/material.h"

namespace trowel {

/// Finds what is wrong with a map. Given the same map again after an edit, it examines only the brushes that changed.
class Checker {
public:
    /// Merge conflicts, then in the order of the map's nodes, with those of seams, links and classes last. `file` is
    /// where the map is stored, or empty.
    std::vector<Problem> check(const Map& map, const Path& file, const MaterialCatalog& materials);

private:
    struct Verdict {
        BrushFlaw flaw = BrushFlaw::none;
        Fault fault = Fault::other;
        uint64_t fingerprint = 0;  ///< The same for duplicates.
    };
    static Verdict examine(const Node& node);

    Map examined_;
    std::vector<Verdict> verdicts_;  ///< By node.
};

inline std::vector<Problem> check_map(const Map& map, const Path& file, const MaterialCatalog& materials) {
    return Checker().check(map, file, materials);
}

/// A sound brush in place of one that is bad or has corners just off the grid. Nothing if it needs no mending, or if
/// mending would lose its displacements.
std::optional<Polygons> mended_brush(const Polygons& brush);

/// Whether it has a displacement without the four corners that one needs.
bool has_stray_displacement(const Face& face);

}  // namespace trowel
