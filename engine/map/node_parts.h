#pragma once

#include "engine/map/map.h"

namespace trowel {

/// Whether the node or anything above it is locked.
bool is_locked(const Map& map, NodeRef ref);

/// Gives each material that for_each_material visits the name `rename(name)`.
void rename_materials(Node& node, const std::function<Name(Name)>& rename);

inline bool operator==(const Output& a, const Output& b) {
    const auto parts = [](const Output& o) {
        return std::tie(o.output, o.target, o.input, o.parameter, o.delay, o.times);
    };
    return parts(a) == parts(b);
}

}  // namespace trowel
