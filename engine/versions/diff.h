#pragma once

#include "engine/versions/values.h"

namespace trowel {

/// What has become of one node.
struct Difference {
    NodeRef before = root;  ///< `root` if it was added.
    NodeRef after = root;   ///< `root` if it was removed.
    bool edited = false;    ///< In its own keys.
    bool moved = false;     ///< To another parent.
    bool reordered = false;
};

/// Compares maps with an earlier version, node by node. Given the same map again after an edit, it looks into only the
/// nodes that changed.
class Comparison {
public:
    explicit Comparison(Map before) : before_(std::move(before)), ids_(before_) {}

    const Map& before() const { return before_; }
    /// In the order of `after`, and then the removed ones in their own.
    std::vector<Difference> with(const Map& after);

private:
    Map before_, examined_;
    versions::IdIndex ids_;
    std::vector<Difference> verdicts_;  ///< By node of `examined_`.
};

/// Such as `entity 12 "gate (func_door)"`.
std::string node_title(const Node& node);

/// A line for each thing that differs, or for a node that came or went, where it is.
std::vector<std::string> details_of(const Map& before, const Map& after, const Difference& difference);
/// The same for worldspawn, the settings and the bake.
std::vector<std::string> header_differences(const MapHeader& before, const MapHeader& after);

/// All of that as text, which is empty if nothing differs.
std::string describe_differences(const Map& before, const Map& after);

/// The whole map as text that suits comparing by line, and is the same for both encodings.
std::string outline_of(const Map& map);

}  // namespace trowel
