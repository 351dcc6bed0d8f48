#pragma once

#include "engine/core/result.h"
#include "engine/map/selection.h"

namespace trowel {

bool is_brush_entity(const Map& map, NodeRef ref);

std::vector<NodeRef> children_of(const Map& map, NodeRef parent);

/// An edit that is made in stages, each against the map as the ones before have left it.
struct Draft {
    explicit Draft(Map start) : map(std::move(start)) {}

    void apply(Edit stage);
    /// As EditBuilder::remove.
    void remove(std::span<const NodeRef> refs);

    Map map;
    Edit edit;
};

enum class Brushes { all, any };
/// The selected objects, with a brush entity in place of its brushes where `all_or_any` of them are selected.
std::vector<NodeRef> with_entities(const Map& map, const Selection& selection, Brushes all_or_any);

/// What to select for copies of `originals`: a brush entity is selected through its brushes.
std::vector<NodeRef> as_objects(const Map& source, std::span<const NodeRef> originals, std::span<const NodeRef> copies);

/// Whether `tops` may go to this depth. A map that is nested too deeply could be saved, but not opened again.
Status check_depth(const Map& source, std::span<const NodeRef> tops, int new_depth);

}  // namespace trowel
