#include "engine/map/wiring.h"

#include <fmt/format.h>

#include <algorithm>

namespace trowel {
namespace {

bool holds_target(const EntityClass& definition, std::string_view key) {
    const EntityKey* declared = definition.key(key);
    return key != name_key && holds_name(definition, key) && !(declared && declared->type == EntityKey::Type::name);
}

}  // namespace

std::vector<Reference> references_of(const Entity& entity, const EntityClass& definition) {
    std::vector<Reference> references;
    for (const auto& [key, value] : entity.properties)
        if (!value.empty() && holds_target(definition, key)) references.push_back({value, key});
    for (const Output& output : entity.outputs) references.push_back({output.target, {}, &output});
    return references;
}

std::string Renames::operator()(const std::string& name) const {
    if (const auto found = names.find(name); found != names.end()) return found->second;
    for (const auto& [from, to] : prefixes)
        if (name.starts_with(from)) return to + name.substr(from.size());
    return name;
}

void Renames::apply_to_targets(Entity& entity, const EntityClass& definition) const {
    for (auto& [key, value] : entity.properties)
        if (holds_target(definition, key)) value = (*this)(value);
    for (Output& output : entity.outputs) output.target = (*this)(output.target);
}

void Renames::apply(Entity& entity, const EntityClass& definition) const {
    apply_to_targets(entity, definition);
    if (const auto name = entity.properties.find(name_key); name != entity.properties.end())
        name->second = (*this)(name->second);
}

void Wiring::follow(const Map& map, const Contents& contents) {
    if (map.rules != map_.rules) *this = {};
    for (const NodeRef ref : map.differences(map_)) {
        Entry entry;
        const auto note = [&](const Map& owner, NodeRef at) {
            if (!owner.contains(at) || owner.kind(at) != NodeKind::entity) return;
            const Entity& entity = *owner.node(at).as<Entity>();
            if (!name_of(entity).empty()) entry.names.emplace_back(name_of(entity));
            for (const Reference& reference : references_of(entity, class_named(map, entity.classname)))
                if (names_entities(reference.target)) entry.targets.emplace_back(reference.target);
        };
        note(map, ref);
        const bool is_instance = contents && map.contains(ref) && map.kind(ref) == NodeKind::instance;
        if (const Map* content = is_instance ? contents(ref) : nullptr)
            content->for_each_below(root, [&](NodeRef inner) { note(*content, inner); });
        set(ref, std::move(entry));
    }
    map_ = map;
}

void Wiring::set(NodeRef ref, Entry entry) {
    if (const auto old = entries_.find(ref); old != entries_.end()) {
        if (old->second == entry) return;
        for (const std::string& name : old->second.names) names_.erase({name, ref});
        for (const std::string& target : old->second.targets) targets_.erase({target, ref});
        entries_.erase(old);
    }
    for (const std::string& name : entry.names) names_.emplace(name, ref);
    for (const std::string& target : entry.targets) targets_.emplace(target, ref);
    if (entry != Entry()) entries_[ref] = std::move(entry);
}

void Wiring::for_each_holder(std::string_view target, const std::function<bool(NodeRef)>& visit) const {
    auto at = names_.lower_bound({std::string(target.substr(0, target.size() - target.ends_with('*'))), root});
    while (at != names_.end() && matches_target(target, at->first) && visit(at->second)) ++at;
}

std::vector<NodeRef> Wiring::holders(std::string_view target, size_t most) const {
    std::vector<NodeRef> refs;
    for_each_holder(target, [&](NodeRef ref) { return refs.push_back(ref), refs.size() < most; });
    return refs;
}

std::vector<NodeRef> Wiring::referrers(std::string_view name, size_t most) const {
    std::vector<NodeRef> refs;
    const auto gather = [&](const std::string& target) {
        for (auto at = targets_.lower_bound({target, root});
             at != targets_.end() && at->first == target && refs.size() < most; ++at)
            refs.push_back(at->second);
    };
    if (name.empty()) return refs;
    gather(std::string(name));
    for (size_t size = 0; size <= name.size(); ++size) gather(std::string(name.substr(0, size)) + '*');
    std::ranges::sort(refs);
    refs.erase(std::unique(refs.begin(), refs.end()), refs.end());
    return refs;
}

bool Wiring::is_broken(std::string_view target) const {
    bool broken = target.empty() || names_entities(target);
    for_each_holder(target, [&](NodeRef ref) { return broken = !is_exported(map_, ref); });
    return broken;
}

std::vector<std::string> Wiring::names() const {
    std::vector<std::string> all;
    for (const auto& [name, ref] : names_)
        if (all.empty() || all.back() != name) all.push_back(name);
    return all;
}

std::string Wiring::unused_name(const std::string& like, const std::set<std::string>& also) const {
    return first_unused(like, [&](const std::string& name) {
        const auto target = targets_.lower_bound({name, root});
        return also.contains(name) || !holders(name, 1).empty() || (target != targets_.end() && target->first == name);
    });
}

std::string first_unused(const std::string& like, const std::function<bool(const std::string&)>& is_used) {
    if (!is_used(like)) return like;
    const size_t digits = std::min<size_t>(like.size() - (like.find_last_not_of("0123456789") + 1), 9);
    const std::string stem = like.substr(0, like.size() - digits);
    const auto numbered = [&](int64_t number) {
        return fmt::format("{}{:0{}}", stem, number, std::max<size_t>(digits, 1));
    };
    // Doubling and halving finds the end of a run of thousands in a few tries.
    int64_t used = digits > 0 ? std::stoll(like.substr(stem.size())) : 1, stride = 1;
    for (; is_used(numbered(used + stride)); stride *= 2) used += stride;
    while ((stride /= 2) > 0)
        if (is_used(numbered(used + stride))) used += stride;
    return numbered(used + 1);
}

bool is_exported(const Map& map, NodeRef ref) {
    while (map.parent(ref) != root) ref = map.parent(ref);
    const auto* layer = map.node(ref).as<Layer>();
    return !layer || !layer->omit_from_export;
}

}  // namespace trowel
