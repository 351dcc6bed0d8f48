#include "editor/render/scene_lights.h"

namespace trowel {

void SceneLights::sync(const Scene& scene, std::span<const NodeRef> changed) {
    for (const NodeRef ref : changed) {
        lights_.erase(ref);
        if (!scene.map().contains(ref) || scene.map().kind(ref) == NodeKind::brush) continue;
        scene.for_each_piece(ref, [&](const NodePtr& piece) {
            const auto* entity = piece->as<Entity>();
            if (const auto light = entity ? read_light(*entity) : std::nullopt; light && light->starts_on)
                lights_.emplace(
                    ref, PlacedLight{*light, entity->origin, -rotation_from_angles(effective_angles(*entity))[2]});
        });
    }
}

}  // namespace trowel
