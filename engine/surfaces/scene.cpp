#include "engine/surfaces/scene.h"

namespace trowel {

Scene::Scene(Map map, const Path& file) : map_(std::move(map)), project_(find_project(file)), prefabs_(project_, file) {
    map_.for_each_below(root, [&](NodeRef ref) { refresh(ref); });
    index_.settle();
}

const Expansion* Scene::expansion(NodeRef ref) const {
    return map_.kind(ref) == NodeKind::instance ? expansions_.at(ref).get() : nullptr;
}

Edit Scene::apply(Edit edit) {
    Edit inverse = map_.apply(std::move(edit));
    for (const Change& change : inverse.changes) {
        refresh(change.ref);
        if (change.parent == Change::stays) continue;
        // An entity is a box only while it has no brushes.
        for (const NodeRef parent : {change.parent, map_.parent(change.ref)})
            if (map_.kind(parent) == NodeKind::entity) refresh(parent);
    }
    index_.settle();
    return inverse;
}

bool Scene::draws(const Map& map, NodeRef ref) {
    switch (map.kind(ref)) {
        case NodeKind::layer:
        case NodeKind::group:
        case NodeKind::foreign: return false;
        case NodeKind::entity: return !map.has_children(ref);
        default: return true;
    }
}

Box Scene::own_bounds(NodeRef ref) const {
    Box box;
    for_each_piece(ref, [&](const NodePtr& piece) { box.add(editor_bounds(*piece, project_)); });
    return box;
}

Box Scene::bounds(std::span<const NodeRef> refs) const {
    Box box;
    for (const NodeRef top : refs) map_.for_each_within(top, [&](NodeRef ref) { box.add(own_bounds(ref)); });
    return box;
}

void Scene::refresh(NodeRef ref) {
    if (!map_.contains(ref)) {
        expansions_.erase(ref);
        return index_.set(ref, {});
    }
    if (map_.kind(ref) == NodeKind::instance)
        expansions_[ref] = std::make_shared<Expansion>(prefabs_.expand(*map_.node(ref).as<Instance>()));
    index_.set(ref, own_bounds(ref));
}

}  // namespace trowel
