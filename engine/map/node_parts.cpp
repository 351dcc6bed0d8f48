#include "engine/map/node_parts.h"

namespace trowel {

bool is_locked(const Map& map, NodeRef ref) {
    while (ref != root && !map.locked(ref)) ref = map.parent(ref);
    return ref != root;
}

void rename_materials(Node& node, const std::function<Name(Name)>& rename) {
    if (Polygons* shape = node.polygons()) {
        for (Face& face : shape->faces) {
            face.material = rename(face.material);
            const Name blend(face.extras ? property(face.extras->props, "blend_material") : "");
            if (blend.empty() || rename(blend) == blend) continue;
            auto extras = std::make_shared<FaceExtras>(*face.extras);
            extras->props["blend_material"] = rename(blend).str();
            face.extras = std::move(extras);
        }
    } else if (auto* terrain = std::get_if<Terrain>(&node.content)) {
        for (TerrainLayer& layer : terrain->layers) layer.material = rename(layer.material);
    }
}

}  // namespace trowel
