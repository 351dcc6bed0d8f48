#pragma once

#include "engine/map/selection.h"

namespace trowel {

// What `Selection::corners` and `Selection::middles` mean in the selected shapes.
//
// Without middles, an edge or face is chosen when all its corners are. With them, only if its middle is among them
// too, and a face brings its edges. Middles of which none fits any more count for nothing.

enum class Component { vertex, edge, face };

/// Indices of two vertices, the lower first.
using EdgeEnds = std::array<uint32_t, 2>;

/// What is chosen of one brush or mesh. Each list is sorted and has no repeats.
struct ChosenParts {
    NodeRef ref = root;
    std::vector<uint32_t> vertices;
    std::vector<EdgeEnds> edges;
    std::vector<uint32_t> faces;  ///< Also those that are only enclosed by chosen edges, where the kind is `edge`.
};

struct Chosen {
    /// What the user picked: the kind of the middles, else the largest kind of which one is chosen whole.
    Component kind = Component::vertex;
    std::vector<ChosenParts> shapes;  ///< Those with a chosen vertex.
};

/// Visits the brushes and meshes within the selected objects that are neither hidden nor locked.
void for_each_selected_shape(const Map& map, const Selection& selection, const std::function<void(NodeRef)>& visit);

/// With no corners selected, that is all of every selected shape, and the kind is `face`.
Chosen chosen_components(const Map& map, const Selection& selection);
/// The same with only `vertices` filled in, which is much quicker.
std::vector<ChosenParts> chosen_vertices(const Map& map, const Selection& selection);

/// `selection` with these corners and no middles.
Selection with_corners(Selection selection, std::span<const Vec3> corners);

/// Gathers vertices, edges or faces to select.
struct Picks {
    std::vector<Vec3> corners, middles;

    /// A vertex, the two ends of an edge, or the corners of a face.
    void add(std::span<const Vec3> component);
    void add_edge(const Polygons& shape, uint32_t from, uint32_t to);
    void add_face(const Polygons& shape, uint32_t face);
    /// Those of `parts` that are of this kind.
    void add(const Polygons& shape, const ChosenParts& parts, Component kind);
};

/// `selection` with `picks` in place of its corners and middles.
Selection with_picks(Selection selection, const Picks& picks);

}  // namespace trowel
