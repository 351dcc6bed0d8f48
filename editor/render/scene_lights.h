#pragma once

#include "editor/render/view_renderer.h"
#include "engine/map/lighting.h"

namespace trowel {

struct PlacedLight {
    Light light;
    Vec3 position, direction;
    glm::vec3 radiance;  ///< Its colour in linear light, times its energy.
};

/// The point and spot lights of a scene, those in its instances included.
class SceneLights {
public:
    /// `changed` is sorted.
    void sync(const Scene& scene, std::span<const NodeRef> changed);

    const std::multimap<NodeRef, PlacedLight>& by_node() const { return lights_; }

private:
    std::multimap<NodeRef, PlacedLight> lights_;
};

/// The lights in a view, listed for each cluster of its volume, so that a pixel pays only for those near it.
class LightClusters {
public:
    /// Leaves out the lights that are hidden or start switched off.
    void update(const Picture& picture, const Chunks& chunks, double units_per_meter);
    /// Takes `unit` and the next.
    void set_uniforms(Program& program, int unit) const;

private:
    Mat3 to_screen_{1};
    BufferTexture lights_, clusters_;
};

}  // namespace trowel
