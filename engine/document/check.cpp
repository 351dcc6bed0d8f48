#include "engine/document/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/core/parallel.h"
#include "engine/document/entity_check.h"
#include "engine/geometry/convex_hull.h"
#include "engine/geometry/corner_moves.h"
#include "engine/map/links.h"
#include "engine/map/node_parts.h"
#include "engine/surfaces/open_seams.h"
#include "engine/surfaces/prefabs.h"
#include "engine/versions/conflicts.h"

namespace trowel {
namespace {

/// A corner that is this close to whole numbers on all three axes was meant to be on them.
constexpr double just_off = 0.01;

bool is_just_off(const Vec3& corner) {
    const Vec3 gap = glm::abs(corner - snapped(corner, 1));
    return gap[major_axis(gap)] > 1e-9 && gap[major_axis(gap)] <= just_off;
}

/// Nothing if that would bend a face, as it does where a slanted brush only happens to pass close to the grid.
std::optional<Polygons> with_strays_snapped(const Polygons& brush) {
    if (std::ranges::none_of(brush.vertices, is_just_off)) return {};
    Polygons snapped_brush = brush;
    for (Vec3& corner : snapped_brush.vertices)
        if (is_just_off(corner)) corner = snapped(corner, 1);
    if (find_flaw(snapped_brush) != BrushFlaw::none) return {};
    return snapped_brush;
}

bool has_displacement(const Polygons& brush) {
    return std::ranges::any_of(brush.faces, [](const Face& face) { return face.extras && face.extras->displacement; });
}

uint64_t hash_of(const Vec3& point) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis)
        hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15 + std::hash<double>()(point[axis]);
    return hash;
}

/// Brushes need the same corners and materials, and no paint or displacement of their own.
bool is_duplicate(const Node& a, const Node& b) {
    if (a.kind() != b.kind()) return false;
    if (const auto *own = a.as<Entity>(), *other = b.as<Entity>(); own)
        return std::tie(own->classname, own->origin, own->angles, own->properties) ==
                   std::tie(other->classname, other->origin, other->angles, other->properties) &&
               own->outputs == other->outputs;
    if (const auto *own = a.as<Instance>(), *other = b.as<Instance>(); own)
        return std::tie(own->path, own->origin, own->angles, own->fixup) ==
               std::tie(other->path, other->origin, other->angles, other->fixup);
    const Polygons &own = *a.polygons(), &other = *b.polygons();
    return std::ranges::is_permutation(own.vertices, other.vertices) &&
           std::ranges::is_permutation(own.faces, other.faces, [](const Face& x, const Face& y) {
               return x.material == y.material && x.extras == y.extras;
           });
}

/// Objects are duplicates only within one of these: two entities may well have the same shape, an omitted layer holds
/// drafts, and deleting from one linked copy would delete from all.
NodeRef realm_of(const Map& map, NodeRef ref) {
    while ((ref = map.parent(ref)) != root) {
        if (map.kind(ref) == NodeKind::entity || !map.linked_copies(ref).empty()) break;
        if (map.kind(ref) == NodeKind::layer && map.node(ref).as<Layer>()->omit_from_export) break;
    }
    return ref;
}

}  // namespace

bool has_stray_displacement(const Face& face) {
    return face.extras && face.extras->displacement && !face.displacement();
}

std::optional<Polygons> mended_brush(const Polygons& brush) {
    if (std::optional<Polygons> snapped_brush = with_strays_snapped(brush)) return snapped_brush;
    if (find_flaw(brush) == BrushFlaw::none) return {};
    Result<Polygons> hull =
        has_displacement(brush) ? rewrapped(brush, brush.vertices) : convex_hull(brush.vertices, std::array{&brush});
    return hull ? std::optional(std::move(*hull)) : std::nullopt;
}

Checker::Verdict Checker::examine(const Node& node) {
    if (const auto* entity = node.as<Entity>()) return {.fingerprint = hash_of(entity->origin) | 1};
    if (const auto* instance = node.as<Instance>()) return {.fingerprint = hash_of(instance->origin) | 1};
    if (node.kind() != NodeKind::brush) return {};
    const Polygons& shape = *node.polygons();
    Verdict verdict{.flaw = find_flaw(shape)};
    for (const Vec3& corner : shape.vertices) verdict.fingerprint += hash_of(corner);
    verdict.fingerprint |= 1;
    if (verdict.flaw == BrushFlaw::none) {
        if (with_strays_snapped(shape)) verdict.fault = Fault::off_grid;
    } else if (mended_brush(shape)) {
        verdict.fault = Fault::bad_brush;
    } else if (!has_displacement(shape)) {
        verdict.fault = Fault::flat_brush;
    }
    return verdict;
}

std::vector<Problem> Checker::check(const Map& map, const Path& file, const MaterialCatalog& materials) {
    verdicts_.resize(map.next_ref());
    parallel_for(verdicts_.size(), 1024, [&](NodeRef ref) {
        if (map.contains(ref) && !(examined_.contains(ref) && examined_.shared(ref) == map.shared(ref)))
            verdicts_[ref] = examine(map.node(ref));
    });
    examined_ = map;

    std::vector<Problem> problems = conflict_problems(map);
    if (!materials.project().problem.empty()) problems.push_back({true, root, materials.project().problem});
    for (const std::string& warning : materials.project().warnings) problems.push_back({false, root, warning});
    Prefabs prefabs(materials.project(), file);
    EntityCheck entities(map, materials.project());
    std::unordered_set<Name> seen, seen_in_prefabs;
    std::unordered_map<uint64_t, NodeRef> first_with;
    first_with.reserve(map.node_count());
    map.for_each_below(root, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        const Verdict& verdict = verdicts_[ref];
        if (is_conflict_layer(map.node(map.parent(ref) == root ? ref : map.parent(ref)))) return;
        const auto report = [&](std::string_view what, Fault fault, bool is_error = false) {
            problems.push_back(problem_at(map, ref, what, is_error));
            problems.back().fault = fault;
        };
        // Each material is reported once, at its first user. One in a prefab has to be fixed there.
        const auto check_material = [&](Name name, Fault fault) {
            const Material material = materials.describe(name);
            if (material.problem.empty()) return;
            report(fmt::format("material \"{}\": {}", name.str(), material.problem), fault);
            problems.back().material = name;
        };
        for_each_material(node, [&](Name name) {
            if (seen.insert(name).second) check_material(name, Fault::missing_material);
        });
        if (const auto* brush = node.as<Brush>()) {
            if (verdict.flaw != BrushFlaw::none) report(fmt::format("it {}", describe(verdict.flaw)), verdict.fault);
            if (verdict.fault == Fault::off_grid) report("it has corners just off the grid", verdict.fault);
            if (std::ranges::any_of(brush->shape.faces, has_stray_displacement))
                report("a displacement is on a face without four corners, so it is built flat",
                       Fault::stray_displacement);
        } else if (const auto* instance = node.as<Instance>()) {
            const Expansion expansion = prefabs.expand(*instance);
            entities.note(ref, expansion.content, problems);
            const bool is_missing = expansion.content.node_count() == 0 && expansion.problems.size() == 1;
            for (const std::string& problem : expansion.problems)
                report("prefab " + problem, is_missing ? Fault::missing_prefab : Fault::other, expansion.refused);
            expansion.content.for_each_below(root, [&](NodeRef inner) {
                for_each_material(expansion.content.node(inner), [&](Name name) {
                    if (!seen.contains(name) && seen_in_prefabs.insert(name).second) check_material(name, Fault::other);
                });
            });
        } else if (const auto* entity = node.as<Entity>(); entity && entity->classname.str() == "trowel_set_aside") {
            return report(
                fmt::format("it holds the text of what could not be read: {}", property(entity->properties, "reason")),
                Fault::other);
        } else if (node.kind() == NodeKind::entity || node.kind() == NodeKind::scatter) {
            entities.note(ref, problems);
        } else if (node.kind() == NodeKind::group) {
            const std::span<const NodeRef> copies = map.linked_copies(ref);
            if (!map.has_children(ref)) {
                report("it is empty", Fault::empty_group);
            } else if (!copies.empty() && copies[0] != ref && !are_alike(map, copies[0], ref)) {
                report(fmt::format("it differs from its linked copy, node {}", map.node(copies[0]).id),
                       Fault::unlike_copy);
            }
        } else if (node.kind() == NodeKind::foreign) {
            report("Trowel keeps this type of node, but does not show or build it", Fault::other);
        }
        if (verdict.fingerprint == 0 || map.has_children(ref)) return;
        const NodeRef realm = realm_of(map, ref);
        for (uint64_t key = verdict.fingerprint + realm * 0x9E3779B97F4A7C15, tries = 0; tries < 8; ++key, ++tries) {
            const auto [first, is_new] = first_with.try_emplace(key, ref);
            if (is_new) break;
            if (realm_of(map, first->second) == realm && is_duplicate(map.node(first->second), node))
                return report(fmt::format("it is a duplicate of node {}", map.node(first->second).id),
                              Fault::duplicate);
        }
    });
    for (const Seam& seam : open_seams(map)) {
        problems.push_back(problem_at(
            map, seam.a.node,
            fmt::format("its displacement has an open seam with that of node {}", map.node(seam.b.node).id)));
        problems.back().fault = Fault::open_seam;
    }
    entities.report(problems);
    return problems;
}

}  // namespace trowel
