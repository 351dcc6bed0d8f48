#pragma once

#include <set>

#include "engine/map/entity_rules.h"

namespace trowel {

/// A place where an entity names others: a key, or an output.
struct Reference {
    std::string_view target, key;
    const Output* output = nullptr;
};

/// Those of its keys first. A target may be `!self` or the like.
std::vector<Reference> references_of(const Entity& entity, const EntityClass& definition);

/// New names for old, and new starts for the names that start a certain way.
struct Renames {
    std::map<std::string, std::string, std::less<>> names, prefixes;

    bool empty() const { return names.empty() && prefixes.empty(); }
    std::string operator()(const std::string& name) const;
    void apply_to_targets(Entity& entity, const EntityClass& definition) const;
    /// To its own name too.
    void apply(Entity& entity, const EntityClass& definition) const;
};

/// An index of which nodes have which names, and which refer to them. An instance counts as all that it brings in.
class Wiring {
public:
    /// Gives what an instance brings in, or null.
    using Contents = std::function<const Map*(NodeRef)>;

    /// Costs what differs from the map that it last followed.
    void follow(const Map& map, const Contents& contents = {});

    /// The nodes that a name or `prefix*` selects, in the order of their names.
    std::vector<NodeRef> holders(std::string_view target, size_t most = SIZE_MAX) const;
    /// The nodes with a target that selects this name.
    std::vector<NodeRef> referrers(std::string_view name, size_t most = SIZE_MAX) const;
    /// Whether it is a name or `prefix*` that selects nothing in the game.
    bool is_broken(std::string_view target) const;
    std::vector<std::string> names() const;
    /// One like `like` that nothing has or refers to, and that is not in `also`.
    std::string unused_name(const std::string& like, const std::set<std::string>& also = {}) const;

private:
    using Index = std::set<std::pair<std::string, NodeRef>>;
    struct Entry {
        std::vector<std::string> names, targets;

        bool operator==(const Entry&) const = default;
    };

    /// Stops when `visit` returns false.
    void for_each_holder(std::string_view target, const std::function<bool(NodeRef)>& visit) const;
    void set(NodeRef ref, Entry entry);

    Map map_;
    Index names_, targets_;
    std::unordered_map<NodeRef, Entry> entries_;
};

/// `like`, with the number at its end raised for as long as it is used.
std::string first_unused(const std::string& like, const std::function<bool(const std::string&)>& is_used);

/// Whether the game gets the node: its layer is not omitted.
bool is_exported(const Map& map, NodeRef ref);

}  // namespace trowel
