#pragma once

#include "editor/render/chunks.h"
#include "editor/render/node_flags.h"
#include "engine/map/light_map.h"

namespace trowel {

/// A bake on the GPU, and how each node is lit by it: by its charts, as a face that has none, or by the probes.
class BakedLight {
public:
    /// Returns whether the bake or the layout is another than before. `sync` has to follow.
    bool choose(const MapHeader& header, const LightMapPtr& in_progress, const LightMapPtr& layout);
    void sync(const Scene& scene, std::span<const NodeRef> changed, NodeFlags& flags);

    /// What says where vertices are in the atlas. Null if nothing does.
    const LightMapPtr& charts() const { return layout_ ? layout_ : bake_; }
    /// Null unless there is light to show.
    const LightMap* shown() const { return layout_ ? nullptr : bake_.get(); }
    const StaleNodes& stale() const { return stale_; }

    /// For a program that shows the bake. Takes `unit` and the next two.
    void set_uniforms(Program& program, int unit) const;
    /// For instances that are lit as one, by the probes at this point.
    void set_shared_probe(Program& program, const std::optional<Vec3>& point) const;
    size_t bytes() const;

private:
    enum class Lit : uint8_t { not_at_all, by_charts, as_changed, as_new, as_uncharted, by_probes };
    struct Probed {
        Vec3 point;
        uint32_t row;
    };

    Lit how_lit(const Scene& scene, NodeRef ref) const;
    void set_probed(NodeRef ref, const std::optional<Vec3>& point, NodeFlags& flags);
    void probe_entity(const Scene& scene, NodeRef entity, NodeFlags& flags);
    void fill_row(const Probed& probed);

    std::shared_ptr<const Attachments> attachments_;
    LightMapPtr stored_, bake_, layout_;
    bool has_new_nodes_ = false, has_new_light_ = false;

    std::vector<Lit> lit_;  ///< By node.
    size_t baked_nodes_left_ = 0;
    StaleNodes stale_;
    std::unordered_map<NodeRef, Probed> probed_;
    std::vector<uint32_t> free_rows_;
    std::vector<std::array<glm::vec4, 9>> rows_;

    // These are uploaded when a lit view first needs them.
    mutable bool texels_outdated_ = true, rows_outdated_ = true;
    mutable BufferTexture row_texture_;
    Texture light_, shadow_;
};

}  // namespace trowel
