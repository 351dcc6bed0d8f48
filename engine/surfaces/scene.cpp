#include "engine/surfaces/scene.h"

#include "engine/core/long_work.h"
#include "engine/core/parallel.h"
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
    std::vector<NodeRef> all;
    all.reserve(map_.node_count());
    map_.for_each_below(root, [&](NodeRef ref) { all.push_back(ref); });
    refresh(all);
}

const Expansion* Scene::expansion(NodeRef ref) const {
    return map_.kind(ref) == NodeKind::instance ? expansions_.at(ref).get() : nullptr;
}

Edit Scene::apply(Edit edit) {
    const Unstoppable throughout;
    Edit inverse = map_.apply(std::move(edit));
    std::vector<NodeRef> changed;
    changed.reserve(inverse.changes.size());
    for (const Change& change : inverse.changes) {
        changed.push_back(change.ref);
        if (change.parent == Change::stays) continue;
        // An entity is a box only while it has no brushes.
        for (const NodeRef parent : {change.parent, map_.parent(change.ref)})
            if (map_.kind(parent) == NodeKind::entity) changed.push_back(parent);
    }
    refresh(changed);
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
    // The index spares a large selection from touching the memory of all but its outermost nodes.
    const auto add = [&](NodeRef ref) {
        const Box around = index_.box_of(ref);
        if (!around.empty() && !box.holds(around)) box.add(own_bounds(ref));
    };
    for (const NodeRef top : refs) map_.for_each_within(top, add);
    return box;
}

void Scene::refresh(std::span<const NodeRef> refs) {
    for (const NodeRef ref : refs) {
        if (const auto old = expansions_.extract(ref)) prefabs_.release(*old.mapped());
        if (!map_.contains(ref) || map_.kind(ref) != NodeKind::instance) continue;
        checkpoint();
        expansions_[ref] = std::make_shared<Expansion>(prefabs_.expand(*map_.node(ref).as<Instance>()));
    }
    // This is also where models are first read.
    std::vector<Box> boxes(refs.size());
    parallel_for(refs.size(), 512, [&](size_t k) {
        if (map_.contains(refs[k])) boxes[k] = own_bounds(refs[k]);
    });
    for (size_t k = 0; k < refs.size(); ++k) {
        index_.set(refs[k], boxes[k]);
        if (map_.contains(refs[k])) map_.set_cordoned_off(refs[k], misses(cordon_, boxes[k]));
    }
    index_.settle();
}

}  // namespace trowel
