#include "engine/map/links.h"

#include <glm/matrix.hpp>

#include <algorithm>
#include <set>

#include "engine/map/edit_builder.h"
#include "engine/map/turning.h"

namespace trowel {
namespace {

/// Well above what rounding adds up to when copies are turned and scaled many times, and below the finest grid.
constexpr double drift_tolerance = 0.05;

Transform placement_of(const Node& group) {
    const std::vector<double>& m = group.as<Group>()->transform;
    if (m.size() != 16) return {};
    return {Mat3(m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]), {m[12], m[13], m[14]}};
}

const Vec3* origin_of(const Node& node) {
    if (const auto* entity = node.as<Entity>()) return &entity->origin;
    const auto* instance = node.as<Instance>();
    return instance ? &instance->origin : nullptr;
}

}  // namespace

NodeRef linked_group_around(const Map& map, NodeRef ref) {
    do {
        ref = map.parent(ref);
    } while (ref != root && map.linked_copies(ref).empty());
    return ref;
}

std::optional<Transform> carrying(const Node& from, const Node& to) {
    const Transform source = placement_of(from), target = placement_of(to);
    for (const Mat3& linear : {source.linear, target.linear})
        if (const double scale = std::abs(glm::determinant(linear)); scale < 1e-18 || !std::isfinite(scale)) return {};
    const Mat3 linear = source.linear == target.linear ? Mat3(1) : target.linear * glm::inverse(source.linear);
    return Transform{linear, tidy(target.translation - linear * source.translation)};
}

bool is_counterpart(const Node& node, const Transform& carry, const Node& copy) {
    if (node.kind() != copy.kind()) return false;
    const Polygons *shape = node.polygons(), *other = copy.polygons();
    if (!shape) return true;
    return shape->faces.size() == other->faces.size() &&
           std::ranges::equal(shape->vertices, other->vertices, [&](const Vec3& own, const Vec3& theirs) {
               return glm::distance(carry(own), theirs) <= drift_tolerance;
           });
}

bool for_each_pair(const Map& map, NodeRef a, NodeRef b, const std::function<void(NodeRef, NodeRef)>& visit) {
    const std::optional<Transform> carry = carrying(map.node(a), map.node(b));
    const auto walk = [&](const auto& self, NodeRef own, NodeRef theirs) -> bool {
        for (; own != root && theirs != root; own = map.next_sibling(own), theirs = map.next_sibling(theirs)) {
            if (!is_counterpart(map.node(own), *carry, map.node(theirs))) return false;
            visit(own, theirs);
            if (!self(self, map.first_child(own), map.first_child(theirs))) return false;
        }
        return own == root && theirs == root;
    };
    return carry && walk(walk, map.first_child(a), map.first_child(b));
}

bool are_alike(const Map& map, NodeRef a, NodeRef b) {
    const std::optional<Transform> carry = carrying(map.node(a), map.node(b));
    bool alike = true;
    const auto compare = [&](NodeRef own, NodeRef theirs) {
        const Node &node = map.node(own), &copy = map.node(theirs);
        if (node.polygons()) {
            alike &= std::ranges::equal(node.polygons()->faces, copy.polygons()->faces, {}, &Face::material,
                                        &Face::material);
        } else if (const auto* group = node.as<Group>()) {
            alike &= group->link_id == copy.as<Group>()->link_id;
        } else if (const Vec3* origin = origin_of(node); origin && has_place(map, own)) {
            alike &= glm::distance((*carry)(*origin), *origin_of(copy)) <= drift_tolerance;
        }
    };
    return for_each_pair(map, a, b, compare) && alike;
}

Node carried_over(const Map& map, NodeRef ref, const Transform& carry) {
    return transformed_whole(map, ref, carry, Alignment::locked);
}

std::vector<std::pair<NodeRef, Node>> counterparts(const Map& map, NodeRef ref) {
    std::vector<std::pair<NodeRef, Node>> found;
    const NodeRef group = linked_group_around(map, ref);
    for (const NodeRef copy : map.linked_copies(group)) {
        NodeRef other = root;
        const auto note = [&](NodeRef own, NodeRef theirs) { other = own == ref ? theirs : other; };
        if (copy != group && for_each_pair(map, group, copy, note))
            found.emplace_back(other, carried_over(map, ref, *carrying(map.node(group), map.node(copy))));
    }
    return found;
}

std::vector<std::string> overridden_keys(const Map& map, NodeRef entity) {
    std::vector<std::pair<std::string, std::string>> differing;
    for (const auto& [other, model] : counterparts(map, entity))
        std::ranges::set_symmetric_difference(model.as<Entity>()->properties, map.node(other).as<Entity>()->properties,
                                              std::back_inserter(differing));
    std::set<std::string> keys;
    for (const auto& [key, value] : differing) keys.insert(key);
    return {keys.begin(), keys.end()};
}

uint64_t unused_link(const Map& map, uint64_t above) {
    uint64_t link = std::max(above + 1, static_cast<uint64_t>(map.next_id()));
    while (map.links().contains(link)) ++link;
    return link;
}

Node relinked(Node group, std::optional<uint64_t> link) {
    auto& content = std::get<Group>(group.content);
    content.link_id = link;
    if (!link) content.transform.clear();
    return group;
}

}  // namespace trowel
