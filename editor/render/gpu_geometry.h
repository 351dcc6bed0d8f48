#pragma once

#include "editor/render/terrain_chunks.h"
#include "engine/map/selection.h"

namespace trowel {

/// A scene's triangles and lines on the GPU. Small nodes share the chunk of their cell, large meshes and scatter sets
/// are cut into slices, and terrain into patches. An edit meshes again only the chunks that it shows in.
class GpuGeometry {
public:
    /// `scene` has to outlive it. With `bases`, displaced brushes show their plain faces.
    GpuGeometry(const Scene& scene, bool bases) : scene_(scene), bases_(bases) {}

    /// `changed` has no repeats.
    void sync(std::span<const NodeRef> changed, const std::vector<FaceRef>& selected_faces);
    /// `refs` is every node that is selected, or inside something that is.
    void select(std::span<const NodeRef> refs);
    void forget_unseen();

    /// Valid until one of the above is called.
    std::vector<const Chunk*> visible(const TerrainSight& sight);
    /// These hold the selected faces a second time, to be drawn over the rest.
    std::vector<const Chunk*> selected_faces() const;
    std::vector<Name> materials() const;
    Box bounds() const { return scene_.index().bounds(); }

private:
    struct Slices {
        PartFollower follower;
        std::vector<Chunk> chunks;
    };
    struct Placed {
        Chunk* cell = nullptr;
        NodePtr node;  ///< As it is shown, unless it is an entity or an instance.
        bool has_sheets = false;
    };

    void place(NodeRef ref);
    void note_rims(NodeRef ref, const NodePtr& old);
    void place_in_slices(NodeRef ref, size_t parts);
    void outdate(Chunk& chunk);
    void outdate_seams();
    void outdate_selected_faces(NodeRef ref, uint32_t first, uint32_t last);
    void group_selected_faces(const std::vector<FaceRef>& faces);
    void rebuild_outdated();
    void rebuild_selected_faces();

    const Scene& scene_;
    bool bases_;
    std::vector<Placed> placed_;  ///< By node.
    std::unordered_map<uint64_t, Chunk> cells_;
    std::map<NodeRef, Slices> sliced_;
    std::map<NodeRef, TerrainChunks> terrains_;
    std::vector<Chunk*> outdated_;
    std::vector<Box> changed_rims_;
    std::unordered_map<NodeRef, Box> instance_sheets_;  ///< The bounds of the instances that have sheets.
    std::vector<NodeRef> selected_terrains_;

    std::vector<FaceRef> selected_faces_;
    std::vector<Chunk> face_groups_;  ///< The `parts` of each are a run of `selected_faces_`.
};

}  // namespace trowel
