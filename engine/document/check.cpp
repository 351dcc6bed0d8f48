#include "engine/document/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/core/parallel.h"
#include "engine/geometry/brush.h"
#include "engine/surfaces/prefabs.h"

namespace trowel {

std::vector<Problem> check_map(const Map& map, const Path& file, const MaterialCatalog& materials) {
    std::vector<BrushFlaw> flaws(map.next_ref(), BrushFlaw::none);
    parallel_for(flaws.size(), 1024, [&](NodeRef ref) {
        if (map.contains(ref) && map.kind(ref) == NodeKind::brush) flaws[ref] = find_flaw(*map.node(ref).polygons());
    });

    std::vector<Problem> problems;
    if (!materials.project().problem.empty()) problems.push_back({true, root, materials.project().problem});
    Prefabs prefabs(materials.project(), file);
    std::unordered_set<Name> seen;
    map.for_each_below(root, [&](NodeRef ref) {
        const Node& node = map.node(ref);
        const auto report = [&](std::string_view what, bool is_error = false) {
            problems.push_back(problem_at(map, ref, what, is_error));
        };
        // Each material is reported once, at its first user.
        const std::function<void(Name)> check_material = [&](Name name) {
            if (!seen.insert(name).second) return;
            if (const Material material = materials.describe(name); !material.problem.empty())
                report(fmt::format("material \"{}\": {}", name.str(), material.problem));
        };
        for_each_material(node, check_material);
        if (flaws[ref] != BrushFlaw::none) report(fmt::format("it {}", describe(flaws[ref])));
        if (const auto* brush = node.as<Brush>()) {
            const auto is_unusable = [](const Face& face) {
                return face.extras && face.extras->displacement && !face.displacement();
            };
            if (std::ranges::any_of(brush->shape.faces, is_unusable))
                report("a displacement is on a face without four corners, so it is built flat");
        } else if (const auto* instance = node.as<Instance>()) {
            const Expansion expansion = prefabs.expand(*instance);
            for (const std::string& problem : expansion.problems) report("prefab " + problem, expansion.has_cycle);
            expansion.content.for_each_below(
                root, [&](NodeRef inner) { for_each_material(expansion.content.node(inner), check_material); });
        } else if (node.kind() == NodeKind::foreign) {
            report("Trowel keeps this type of node, but does not show or build it");
        }
    });
    return problems;
}

}  // namespace trowel
