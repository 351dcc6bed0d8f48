#include "engine/surfaces/scene.h"

#include "engine/project/rules.h"
#include "engine/surfaces/stand_ins.h"

namespace trowel {
namespace {

bool misses(const std::optional<Box>& cordon, const Box& bounds) {
    return cordon && !bounds.empty() && !cordon->touches(bounds);
}

}  // namespace

Scene::Scene(Map map, const Path& file)
    : map_(std::move(map)),
      project_(find_project(file, map_.header().properties)),
      prefabs_(project_, file),
      cordon_(map_.header().active_cordon()) {
    map_.rules = entity_rules(project_);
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
    if (inverse.header) follow_cordon();
    return inverse;
}

void Scene::follow_cordon() {
    const std::optional<Box> old = std::exchange(cordon_, map_.header().active_cordon());
    if (old == cordon_) return;
    index_.search([&](const Box& box) { return !misses(old, box) || !misses(cordon_, box); },
                  [&](NodeRef ref) { map_.set_cordoned_off(ref, cordon_ && misses(cordon_, own_bounds(ref))); });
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
    const Box bounds = own_bounds(ref);
    index_.set(ref, bounds);
    map_.set_cordoned_off(ref, misses(cordon_, bounds));
}

}  // namespace trowel
