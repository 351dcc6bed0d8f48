#pragma once

#include "engine/map/lighting.h"
#include "engine/surfaces/scene.h"

namespace trowel {

struct PlacedLight {
    Light light;
    Vec3 position, direction;
};

/// The point and spot lights of a scene that start switched on, those in its instances included.
class SceneLights {
public:
    void sync(const Scene& scene, std::span<const NodeRef> changed);

    const std::multimap<NodeRef, PlacedLight>& by_node() const { return lights_; }

private:
    std::multimap<NodeRef, PlacedLight> lights_;
};

}  // namespace trowel
