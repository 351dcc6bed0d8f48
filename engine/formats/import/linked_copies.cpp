#include "engine/formats/import/linked_copies.h"

#include <algorithm>

#include "engine/map/links.h"

namespace trowel {
namespace {

constexpr double same_corner = 0.02;
/// Of one link's differing forms, this many can stay linked.
constexpr int most_forms = 8;

/// `own`, with its corners and faces in the order of `model`. Nothing if they differ in shape or materials.
std::optional<Polygons> in_order_of(Polygons model, const Polygons& own) {
    if (model.vertices.size() != own.vertices.size() || model.indices.size() != own.indices.size() ||
        model.faces.size() != own.faces.size())
        return std::nullopt;
    std::vector<uint32_t> own_index;
    for (Vec3& vertex : model.vertices) {
        const auto gap = [&](const Vec3& other) { return glm::distance(vertex, other); };
        const auto nearest = std::ranges::min_element(own.vertices, {}, gap);
        if (gap(*nearest) > same_corner) return std::nullopt;
        own_index.push_back(nearest - own.vertices.begin());
        vertex = *nearest;
    }
    std::vector<uint32_t> ring;
    for (Face& face : model.faces) {
        ring.clear();
        for (const uint32_t index : model.indices_of(face)) ring.push_back(own_index[index]);
        const auto match = std::ranges::find_if(
            own.faces, [&](const Face& other) { return std::ranges::is_permutation(own.indices_of(other), ring); });
        if (match == own.faces.end() || match->material != face.material || match->displacement()) return std::nullopt;
        face.uv = match->uv;
        face.extras = match->extras;
    }
    return model;
}

/// Whether the content of `copy` is that of `model`. If so, it is put in the same order.
bool line_up(Map& map, NodeRef model, NodeRef copy) {
    const std::optional<Transform> carry = carrying(map.node(model), map.node(copy));
    Edit edit;
    const auto matches = [&](NodeRef from, NodeRef to) {
        const Node &node = map.node(from), &other = map.node(to);
        if (node.kind() != other.kind()) return false;
        if (const auto* entity = node.as<Entity>()) return entity->classname == other.as<Entity>()->classname;
        if (node.kind() != NodeKind::brush || std::ranges::any_of(node.polygons()->faces, &Face::displacement))
            return is_counterpart(node, *carry, other);
        Polygons expected = *node.polygons();
        transform_polygons(expected, *carry, Alignment::world);
        std::optional<Polygons> shape = in_order_of(std::move(expected), *other.polygons());
        if (!shape) return false;
        Node ordered = other;
        ordered.content = Brush{std::move(*shape)};
        edit.changes.push_back({.ref = to, .node = seal(std::move(ordered))});
        return true;
    };
    const auto walk = [&](const auto& self, NodeRef from, NodeRef to) -> bool {
        for (; from != root && to != root; from = map.next_sibling(from), to = map.next_sibling(to))
            if (!matches(from, to) || !self(self, map.first_child(from), map.first_child(to))) return false;
        return from == root && to == root;
    };
    if (!carry || !walk(walk, map.first_child(model), map.first_child(copy))) return false;
    map.apply(std::move(edit));
    return true;
}

}  // namespace

void settle_linked_copies(Map& map, Findings& findings) {
    std::map<uint64_t, std::vector<NodeRef>> sets;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::group) return;
        if (const auto link = map.node(ref).as<Group>()->link_id) sets[*link].push_back(ref);
    });
    uint64_t last_link = 0;
    for (const auto& [link, copies] : sets) {
        std::vector<std::vector<NodeRef>> forms;
        for (const NodeRef copy : copies) {
            auto form = forms.begin();
            const auto last = forms.begin() + std::min<ptrdiff_t>(std::ssize(forms), most_forms);
            while (form != last && !line_up(map, form->front(), copy)) ++form;
            (form == last ? forms.emplace_back() : *form).push_back(copy);
        }
        std::ranges::stable_sort(forms, std::greater(), &std::vector<NodeRef>::size);
        for (const std::vector<NodeRef>& form : forms) {
            const bool is_usual = &form == forms.data();
            if (is_usual && form.size() > 1) continue;
            const auto own_link =
                form.size() > 1 ? std::optional(last_link = unused_link(map, last_link)) : std::nullopt;
            for (const NodeRef ref : form)
                map.apply({.changes = {{.ref = ref, .node = seal(relinked(map.node(ref), own_link))}}});
            findings.count(Note::Kind::converted, "linked group differs from the other copies, and was unlinked",
                           "linked groups differ from the other copies, and were unlinked", is_usual ? 0 : form.size());
        }
    }
}

}  // namespace trowel
