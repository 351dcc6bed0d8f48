#pragma once

#include "engine/formats/import/source_text.h"
#include "engine/map/map.h"

namespace trowel {

/// A map from another editor's file.
struct Imported {
    Map map;
    std::string dialect;
    Notes notes;
};

/// Thrown within the readers of .map and .vmf, by whatever finds that the file has to be refused.
struct PastLimit {
    std::string what;  ///< Such as "12 nodes".

    Error error() const { return {"it is past the limit of " + what}; }
};

/// Throws PastLimit.
void check_imported_nodes(size_t count);

/// A map being put together from nodes that come in any order and on any thread.
class MapDraft {
public:
    /// Siblings end up in the order of their slots.
    using Slot = uint32_t;
    /// It is there from the start, and takes whatever has no other place.
    static constexpr Slot default_layer = 0;
    static NodeId id_of(Slot slot) { return NodeId{slot} + 1; }

    MapDraft() { add({.content = Layer{.name = "Default"}}); }

    /// The first of `count` new slots. One that is never filled leaves no trace.
    Slot reserve(size_t count = 1);
    /// Different slots may be filled at the same time. A layer's parent is disregarded.
    void fill(Slot slot, Node node, Slot parent = default_layer);
    Slot add(Node node, Slot parent = default_layer);

    /// Leaves out empty groups, and lifts out those that contain themselves or lie too deep.
    Map finish(MapHeader header, Findings& findings);

private:
    struct Entry {
        NodePtr node;
        Slot parent = default_layer;
        NodeKind kind = NodeKind::foreign;
    };

    void untangle(Findings& findings);

    std::vector<Entry> entries_;
};

/// Roughly the memory that a copy of the node takes, with a face as the unit, for the limit on instances.
size_t weight_in_faces(const Node& node);

/// `rgb` is 0 to 255.
uint32_t layer_color(const Vec3& rgb);

/// The link id of the copies that share `identity`. It is exact in JSON's numbers.
uint64_t link_id_for(std::string_view identity);

}  // namespace trowel
