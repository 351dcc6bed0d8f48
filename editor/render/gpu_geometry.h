#pragma once

#include "editor/render/gpu_materials.h"
#include "editor/render/node_flags.h"
#include "editor/render/terrain_chunks.h"
#include "editor/render/touched_places.h"
#include "engine/map/selection.h"

namespace trowel {

/// A scene's triangles and lines on the GPU. Small nodes share the chunk of their cell, large meshes and scatter sets
/// are cut into slices, and terrain into patches. An edit meshes again only the chunks that it shows in.
class GpuGeometry {
public:
    /// `scene` and `flags` have to outlive it.
    GpuGeometry(const Scene& scene, const NodeFlags& flags) : scene_(scene), flags_(flags) {}

    /// Forgets every node, but keeps the buffer, which a driver may take long to allocate. From now on the vertices get
    /// their places in the atlas from `charts`, which may be null.
    void restart(LightMapPtr charts);
    /// `changed` has no repeats. With `bases`, displaced brushes show their plain faces.
    void sync(std::span<const NodeRef> changed, const std::vector<FaceRef>& selected_faces, bool bases);
    void note_new_flags(std::span<const NodeRef> refs);
    void forget_unseen();
    /// Call before a picture of what is in `volume`. Starts loading its materials, and packs again a few chunks that
    /// could be drawn in fewer calls.
    void prepare(const View& view, const std::vector<Plane>& volume, GpuMaterials& materials);

    /// Valid until one of the above is called.
    std::vector<const Chunk*> visible(const TerrainSight& sight);
    /// These hold the selected faces a second time, to be drawn over the rest.
    std::vector<const Chunk*> selected_faces() const;
    TouchedPlaces& touched() { return touched_; }
    const ChunkStore& store() const { return store_; }
    std::vector<Name> materials();
    Box bounds() const { return scene_.index().bounds(); }

private:
    struct Slices {
        PartFollower follower;
        std::vector<Chunk> chunks;
    };
    struct Placed {
        Chunk* cell = nullptr;
        NodePtr node;  ///< As it is shown, unless it is an instance.
        bool has_sheets = false;
        Box bounds;  ///< Around all that is drawn for it.
    };

    /// What a node's place depends on.
    struct Extent {
        size_t parts = 0, corners = 0;
        bool has_sheets = false;
    };

    /// Visits all but terrain's and the selected faces'.
    void for_each_chunk(const auto& visit);
    /// Returns the nodes that are left to be placed.
    std::vector<NodeRef> slide_cells(std::span<const NodeRef> changed);
    void note_touched(NodeRef ref);
    bool is_as_placed(NodeRef ref) const;
    void refresh_flags(Chunk& chunk) const;
    bool could_pool_more(Chunk& chunk) const;
    Extent extent_of(NodeRef ref) const;
    void place(NodeRef ref, const Extent& extent);
    void note_rims(NodeRef ref, const NodePtr& old, bool has_sheets);
    void place_in_slices(NodeRef ref, size_t parts);
    void outdate(Chunk& chunk);
    void outdate_seams();
    void outdate_displacements();
    void outdate_selected_faces(NodeRef ref, uint32_t first, uint32_t last);
    void group_selected_faces(const std::vector<FaceRef>& faces);
    void rebuild_outdated();
    void rebuild_selected_faces();

    const Scene& scene_;
    const NodeFlags& flags_;
    bool bases_ = false;
    ChunkStore store_;  ///< Before the chunks, so that it outlasts them.
    TouchedPlaces touched_;
    std::vector<Placed> placed_;                      ///< By node.
    std::unordered_multimap<uint64_t, Chunk> cells_;  ///< One may have slid onto another.
    std::map<NodeRef, Slices> sliced_;
    std::map<NodeRef, TerrainChunks> terrains_;
    std::vector<Chunk*> outdated_;
    std::vector<Box> changed_rims_;
    std::unordered_map<NodeRef, Box> instance_sheets_;  ///< The bounds of the instances that have sheets.

    std::vector<FaceRef> selected_faces_;
    std::vector<Chunk> face_groups_;  ///< The `parts` of each are a run of `selected_faces_`.
};

}  // namespace trowel
