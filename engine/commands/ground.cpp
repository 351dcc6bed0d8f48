#include "engine/commands/ground.h"

#include "engine/commands/round_brush.h"
#include "engine/geometry/displacement.h"
#include "engine/map/links.h"

namespace trowel {
namespace {

/// Directions that part by less than this sine leave no gap that the seams' tolerance would see.
constexpr double parallel_tolerance = 1e-6;

bool meet(const Vec3& a, const Vec3& b) {
    return glm::distance(a, b) <= seam_tolerance;
}

/// How far along the edge `place` lies, if it is on it and at neither end.
std::optional<double> place_within(const Vec3& place, const Sheet& sheet, const Sheet::Edge& edge) {
    const Vec3 from = sheet.start(edge[0]), to = sheet.start(edge[1]);
    return meet(place, from) || meet(place, to) ? std::nullopt : place_along(place, from, to);
}

}  // namespace

void Ground::Freedom::limit(const Freedom& other) {
    fixed |= other.fixed || (axis && other.axis && glm::length(glm::cross(*axis, *other.axis)) > parallel_tolerance);
    if (!axis) axis = other.axis;
}

std::span<const std::unique_ptr<Sheet>> Ground::sheets(NodeRef ref) {
    const auto [entry, is_new] = sheets_.try_emplace(ref);
    if (is_new) entry->second = sheets_of(before_.scene(), ref);
    return entry->second;
}

bool Ground::is_aimed_at(const Sheet& sheet, std::optional<uint32_t> index) {
    if (before_.scene().expansion(sheet.ref)) return false;
    const std::vector<FaceRef>& faces = before_.selection().faces;
    if (faces.empty() || sheet.axis) return trowel::is_aimed_at(before_, sheet.ref, sheet.face);
    const auto [entry, is_new] = chosen_vertices_.try_emplace(sheet.ref);
    std::vector<bool>& chosen = entry->second;
    if (is_new) {
        const Polygons& shape = *before_.map().node(sheet.ref).polygons();
        for (const FaceRef& face : std::ranges::equal_range(faces, sheet.ref, {}, &FaceRef::node)) {
            chosen.resize(shape.vertices.size());
            for (const uint32_t vertex : shape.indices_of(shape.faces[face.face])) chosen[vertex] = true;
        }
    }
    return !chosen.empty() && (!index || chosen[*index]);
}

void Ground::for_each_border_edge(const Vec3& from, const Vec3& to,
                                  const std::function<void(Sheet&, const Sheet::Edge&)>& visit) {
    const Box reach = Box{glm::min(from, to), glm::max(from, to)}.grown(seam_tolerance);
    const auto visit_node = [&](NodeRef ref) {
        if (const auto* mesh = before_.map().node(ref).as<Mesh>();
            mesh && mesh->decal && !trowel::is_aimed_at(before_, ref))
            return;
        for (const auto& sheet : sheets(ref))
            sheet->for_each_border_edge(reach, [&](const Sheet::Edge& edge) { visit(*sheet, edge); });
    };
    before_.scene().index().search([&](const Box& box) { return box.touches(reach); }, visit_node);
}

Ground::Knot& Ground::knot_at(Sheet& sheet, uint32_t index) {
    const auto [entry, is_new] = knot_of_.try_emplace({&sheet, index});
    if (!is_new) return *entry->second;
    Knot& knot = knots_.emplace_back(Knot{sheet.start(index), sheet.start(index), {{&sheet, index}}});
    entry->second = &knot;
    // A member that lies a little apart may reach what the first does not.
    for (size_t k = 0; k < knot.members.size(); ++k) {
        const Vec3 place = knot.members[k].sheet->start(knot.members[k].index);
        if (k > 0 && welded(place, knot.start)) continue;
        for_each_border_edge(place, place, [&](Sheet& other, const Sheet::Edge& edge) {
            if (const std::optional<double> along = place_within(place, other, edge))
                knot.supports.push_back({&other, edge, *along});
            for (const uint32_t end : edge) {
                if (!meet(other.start(end), place)) continue;
                knot.edges.emplace_back(&other, edge);
                if (knot_of_.try_emplace({&other, end}, &knot).second) knot.members.push_back({&other, end});
            }
        });
    }
    return knot;
}

std::array<Ground::Knot*, 2> Ground::ends_of(const Knot::Support& support) {
    return {&knot_at(*support.sheet, support.edge[0]), &knot_at(*support.sheet, support.edge[1])};
}

bool Ground::is_outer(Sheet& sheet, const Sheet::Edge& edge) {
    const Vec3 middle = (sheet.start(edge[0]) + sheet.start(edge[1])) / 2.0;
    bool shared = false;
    for_each_border_edge(middle, middle, [&](Sheet& other, const Sheet::Edge& own) {
        shared |= (&other != &sheet || own != edge) && is_aimed_at(other) &&
                  place_along(middle, other.start(own[0]), other.start(own[1]));
    });
    return !shared && is_aimed_at(sheet);
}

bool Ground::is_tied(const Point& member) {
    const Map& map = before_.map();
    const NodeRef ref = member.sheet->ref, group = linked_group_around(map, ref);
    if (before_.scene().expansion(ref) || !is_editable(map, ref, before_.selection().open_group)) return true;
    if (group == root) return false;
    // It moves in every copy, and what a copy is sewn to would not follow.
    return std::ranges::any_of(map.linked_copies(group), [&](NodeRef copy) {
        const std::optional<Transform> carry = carrying(map.node(group), map.node(copy));
        if (!carry) return false;
        const Vec3 place = (*carry)(member.sheet->start(member.index));
        bool sewn = false;
        for_each_border_edge(place, place, [&](Sheet& other, const Sheet::Edge& edge) {
            sewn |= linked_group_around(map, other.ref) != copy &&
                    place_along(place, other.start(edge[0]), other.start(edge[1]));
        });
        return sewn;
    });
}

Ground::Freedom Ground::settle(Knot& knot) {
    if (knot.freedom) return *knot.freedom;
    // Borders that each lie on the other's edges come back to this, and can only stay as they are.
    knot.freedom = Freedom{.fixed = true};
    Freedom own;
    for (const Point& member : knot.members) own.limit({is_tied(member), member.sheet->axis});
    for (const Knot::Support& support : knot.supports)
        own.fixed |= !std::ranges::is_permutation(ends_of(support), ends_of(knot.supports[0]));
    for (const auto& [sheet, edge] : knot.edges) own.fixed |= pins_borders_ && is_outer(*sheet, edge);
    if (own.fixed) return own;
    for (const auto& entry : knot.edges) {
        const auto carry = [&](Sheet& other, const Sheet::Edge& edge) {
            for (const uint32_t end : edge) {
                if (!place_within(other.start(end), *entry.first, entry.second)) continue;
                Knot& rider = knot_at(other, end);
                if (!rider.supports.empty() && std::ranges::count(knot.carried, &rider) == 0)
                    knot.carried.push_back(&rider);
            }
        };
        for_each_border_edge(entry.first->start(entry.second[0]), entry.first->start(entry.second[1]), carry);
    }
    for (Knot* rider : knot.carried) own.limit(settle(*rider));
    return *(knot.freedom = own);
}

Ground::Point Ground::point(Sheet& sheet, uint32_t index) {
    return {&sheet, index, sheet.on_border(index) ? &knot_at(sheet, index) : nullptr};
}

Ground::Freedom Ground::freedom(const Point& point) {
    if (!point.knot) return {false, point.sheet->axis};
    return point.knot->supports.empty() ? settle(*point.knot) : Freedom{.fixed = true};
}

void Ground::move(const Point& point, const Vec3& to) {
    if (!point.knot) {
        if (point.sheet->position(point.index) == to) return;
        point.sheet->move(point.index, to);
        return note_change(*point.sheet);
    }
    if (std::exchange(point.knot->position, to) == to) return;
    for (const Point& member : point.knot->members) move(member, to);
    for (Knot* rider : point.knot->carried) {
        const auto [from, until] = ends_of(rider->supports[0]);
        move({.knot = rider}, glm::mix(from->position, until->position, rider->supports[0].along));
    }
}

Edit Ground::take_edit() {
    std::set<NodeRef> refs;
    for (Sheet* sheet : std::exchange(changed_, {})) {
        NodePtr& node = written_.try_emplace(sheet->ref, before_.map().shared(sheet->ref)).first->second;
        node = sheet->written(node);
        refs.insert(sheet->ref);
    }
    Edit edit;
    for (const NodeRef ref : refs) edit.changes.push_back({.ref = ref, .node = written_.at(ref)});
    return edit;
}

}  // namespace trowel
