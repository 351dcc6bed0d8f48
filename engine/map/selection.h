#pragma once

#include "engine/map/map.h"

namespace trowel {

struct FaceRef {
    NodeRef node = root;
    uint32_t face = 0;

    auto operator<=>(const FaceRef&) const = default;
};

/// Objects or faces, never both. Both lists are sorted, and no object lies within another.
struct Selection {
    std::vector<NodeRef> objects;
    std::vector<FaceRef> faces;
    NodeRef open_group = root;  ///< Only what is inside it can be picked.
    /// Vertices of the selected objects, by place, so that those that coincide are one. An edge or face of a vertex,
    /// edge or face tool is selected when all its corners are.
    std::vector<Vec3> corners;
    /// The middles of the chosen edges or faces, where the corners alone would take in more, as those of a ring do.
    std::vector<Vec3> middles;

    bool empty() const { return objects.empty() && faces.empty(); }
    bool has(NodeRef object) const;
    bool has(FaceRef face) const;
    /// Whether `ref` is a selected object or lies within one.
    bool covers(const Map& map, NodeRef ref) const;
    /// Selections in the same open group. They sort their argument and drop repeats.
    Selection of_objects(std::vector<NodeRef> refs) const;
    Selection of_faces(std::vector<FaceRef> refs) const;
    Selection none() const { return {.open_group = open_group}; }

    bool operator==(const Selection&) const = default;
};

/// Whether neither the node nor anything above it is hidden.
bool is_visible(const Map& map, NodeRef ref);

/// Whether the node is visible, unlocked and inside the open group.
bool is_editable(const Map& map, NodeRef ref, NodeRef open_group);

/// What a click on the editable node `ref` selects: the outermost closed group around it, else itself.
NodeRef object_of(const Map& map, NodeRef ref, NodeRef open_group);

/// The nearest group around `ref`, or `root`.
NodeRef group_around(const Map& map, NodeRef ref);

/// Everything that could be selected now.
std::vector<NodeRef> selectable_objects(const Map& map, NodeRef open_group);

/// The selected faces, else those picked in the face tool, else every face of the selected objects.
std::vector<FaceRef> affected_faces(const Map& map, const Selection& selection);

/// `selection` without what is gone from `map` or can no longer be edited.
Selection pruned(const Map& map, Selection selection);
/// Closing a group selects it, unless the cordon has left nothing of it.
Selection after_closing(const Map& map, NodeRef open_group);

}  // namespace trowel
