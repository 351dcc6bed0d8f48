#pragma once

#include "engine/document/document.h"

namespace trowel {

Result<NodeRef> node_with_id(const Document& document, NodeId id);
/// For a command's number.
Result<NodeRef> node_with_id(const Document& document, double id);

enum class Reach { touched, enclosed };

/// The selectable objects in the convex volume behind all `planes`. `inside` is as for Picker::touching.
std::vector<NodeRef> objects_in(Document& document, std::span<const Plane> planes, Reach reach,
                                const std::optional<Vec3>& inside = {});

/// Replaces the selected brushes by a selection of what they reach. With `through`, each brush stands for its outline
/// seen along that direction.
Result<Step> select_with_brushes(Document& document, Reach reach, const std::optional<Vec3>& through = {});

/// The editable brushes of the entity that `ref` belongs to, or nothing.
std::vector<NodeRef> entity_brushes(const Document& document, NodeRef ref);

/// What selects `ref`: itself, its brushes if it is a brush entity, or its content if it is a layer.
std::vector<NodeRef> objects_for(const Document& document, NodeRef ref, NodeRef open_group);

}  // namespace trowel
