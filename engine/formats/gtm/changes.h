#pragma once

// The difference between two versions of a map, as steps that a crash journal stores. Nodes are in the map format's own
// encoding. docs/recovery.md describes the steps, which every later release has to read.

#include "engine/core/result.h"
#include "engine/map/map.h"

namespace trowel::gtm {

constexpr size_t largest_piece_of_changes = size_t{4} << 20;

/// Gives `take` the steps that turn `before` into `after`, in pieces. `before` is an earlier snapshot of the same map,
/// or `Map()`. Of a model, only its text is written.
void write_changes(const Map& before, const Map& after, const std::function<void(std::string_view)>& take);

struct Replayed {
    Map map;
    /// If there is an extension, these stand in for the map.
    std::string model_extension, model_text;
    std::vector<std::string> losses;  ///< What no map file could hold either.
};

/// Rebuilds a map from such pieces. Bad input is an error.
class Replay {
public:
    Status add(std::string_view piece);
    Result<Replayed> finish();

private:
    struct Entry {
        NodeRef first_child = root, next = root;
        NodePtr node;
        std::vector<std::string> parts;  ///< In place of `node`: its encoding, which later steps patch.
        bool placed = false;
    };

    Entry& entry_for(uint64_t ref);
    void splice(Entry& entry, uint64_t part, uint64_t offset, uint64_t removed, std::string_view inserted);
    void place_children(NodeRef first, NodeRef parent, int depth, Edit& edit, std::vector<std::string>& losses);

    std::unordered_map<NodeRef, Entry> entries_;
    size_t bytes_in_parts_ = 0;
};

}  // namespace trowel::gtm
