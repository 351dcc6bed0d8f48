#include "engine/commands/repairs.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/commands/displacements.h"
#include "engine/commands/organisation.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/document/check.h"
#include "engine/map/edit_builder.h"
#include "engine/map/links.h"
#include "engine/map/node_parts.h"
#include "engine/map/wiring.h"
#include "engine/project/model_library.h"
#include "engine/surfaces/open_seams.h"

namespace trowel {
namespace {

constexpr Remedy remedies[] = {
    {Fault::bad_brush, "bad_brushes", "bad brushes", "Rebuild",
     "Makes it the convex solid around its corners, keeping its materials."},
    {Fault::flat_brush, "flat_brushes", "brushes without volume", "Delete", "Deletes the brush."},
    {Fault::off_grid, "off_grid", "brushes just off the grid", "Snap",
     "Puts those corners on the grid, and leaves the others."},
    {Fault::stray_displacement, "displacements", "unusable displacements", "Remove",
     "Removes the displacement from that face."},
    {Fault::duplicate, "duplicates", "duplicates", "Delete", "Deletes this one and keeps the other."},
    {Fault::empty_group, "empty_groups", "empty groups", "Delete", "Deletes the group."},
    {Fault::unlike_copy, "unlike_copies", "linked copies that differ", "Unlink", "Makes it a plain group, as it is."},
    {Fault::missing_material, "missing_materials", "missing materials", "Replace",
     "Puts the current material on every face that has the missing one."},
    {Fault::missing_prefab, "missing_prefabs", "missing prefabs", "Delete", "Deletes the instance."},
    {Fault::missing_model, "missing_models", "missing models", "Find",
     "Uses the model of that file name from elsewhere in the project, wherever the missing one is named."},
    {Fault::open_seam, "open_seams", "open seams", "Sew", "Joins the two displacements along their common edge."},
    {Fault::broken_link, "broken_links", "broken links", "Remove", "Removes the outputs and keys with that target."},
    {Fault::misspelt_link, "misspelt_links", "misspelt links", "Correct",
     "Aims it at the name that is nearly the same."},
    {Fault::unknown_class, "unknown_classes", "unknown classes", "Delete",
     "Deletes every entity of that class. Their brushes stay, in the world."},
    {Fault::misspelt_class, "misspelt_classes", "misspelt classes", "Correct",
     "Gives every entity of that class the one that is nearly the same."},
};

Node without_stray_displacements(Node node) {
    for (Face& face : node.polygons()->faces) {
        if (!has_stray_displacement(face)) continue;
        auto extras = std::make_shared<FaceExtras>(*face.extras);
        extras->displacement.reset();
        face.extras = std::move(extras);
    }
    return node;
}

Node mended(Node node, Fault fault) {
    if (fault == Fault::unlike_copy) return relinked(std::move(node), std::nullopt);
    if (fault == Fault::stray_displacement) return without_stray_displacements(std::move(node));
    Polygons& shape = *node.polygons();
    shape = mended_brush(shape).value_or(shape);
    return node;
}

bool is_about_class(Fault fault) {
    return fault == Fault::unknown_class || fault == Fault::misspelt_class;
}

void mend_link(Entity& entity, const EntityClass& definition, const Problem& problem) {
    if (!problem.guess.empty()) return Renames{{{problem.word, problem.guess}}}.apply_to_targets(entity, definition);
    const Entity before = entity;
    for (const Reference& reference : references_of(before, definition))
        if (!reference.output && reference.target == problem.word) entity.properties.erase(std::string(reference.key));
    std::erase_if(entity.outputs, [&](const Output& output) { return output.target == problem.word; });
}

Edit entity_repairs(const Map& map, std::span<const NodeRef> refs, std::span<const Problem> problems) {
    std::multimap<NodeRef, const Problem*> by_node;
    for (const Problem& problem : problems) by_node.emplace(problem.node, &problem);
    const Fault fault = problems.front().fault;
    EditBuilder builder(map);
    std::vector<NodeRef> removed;
    for (const NodeRef ref : refs) {
        Node node = map.node(ref);
        auto& entity = std::get<Entity>(node.content);
        if (fault == Fault::unknown_class) {
            for (const NodeRef brush : children_of(map, ref)) builder.reparent(brush, map.parent(ref), ref);
            removed.push_back(ref);
            continue;
        }
        if (fault == Fault::misspelt_class) {
            entity.classname = Name(std::ranges::find(problems, entity.classname.str(), &Problem::word)->guess);
        } else {
            for (auto [at, end] = by_node.equal_range(ref); at != end; ++at)
                mend_link(entity, class_of(map, ref), *at->second);
        }
        builder.replace(ref, std::move(node));
    }
    Draft draft(map);
    draft.apply(builder.finish());
    draft.remove(removed);
    return std::move(draft.edit);
}

Result<Step> find_models_step(const Document& document, std::span<const Problem> problems) {
    std::multimap<std::string, std::string> files;
    for (const std::string& file : document.project().models->files())
        files.emplace(fold_case(Path(file).filename().string()), file);
    Renames moved;
    for (const Problem& problem : problems)
        if (const std::string name = fold_case(Path(problem.word).filename().string()); files.count(name) == 1)
            moved.names[problem.word] = files.find(name)->second;
    if (moved.empty())
        return Error{"The project has no single model of that file name. Choose another in the inspector."};
    const Map& map = document.map();
    EditBuilder builder(map);
    map.for_each_below(root, [&](NodeRef ref) {
        if ((map.kind(ref) != NodeKind::entity && map.kind(ref) != NodeKind::scatter) || is_locked(map, ref)) return;
        Node node = map.node(ref);
        bool changed = false;
        const auto find = [&](std::string& path) { changed |= path != moved(path), path = moved(path); };
        if (auto* scatter = std::get_if<Scatter>(&node.content)) {
            for (ScatterItem& item : scatter->items) find(item.source);
        } else if (Properties& keys = std::get<Entity>(node.content).properties; keys.contains("model")) {
            find(keys["model"]);
        }
        if (changed) builder.replace(ref, std::move(node));
    });
    return Step{.label = "Fix",
                .edit = builder.finish(),
                .remark = fmt::format("Found {}.", counted(moved.names.size(), "model"))};
}

Result<Step> sew_seams_step(const Document& document, std::span<const Problem> problems) {
    const Map& map = document.map();
    std::unordered_set<NodeRef> named;
    for (const Problem& problem : problems) named.insert(problem.node);
    std::vector<FaceRef> faces;
    for (const Seam& seam : open_seams(map))
        if (named.contains(seam.a.node) && !is_locked(map, seam.a.node) && !is_locked(map, seam.b.node))
            faces.insert(faces.end(), {seam.a, seam.b});
    if (faces.empty()) return Error{"That is locked. Unlock it in the outliner first."};
    return sew_step(document, Selection().of_faces(std::move(faces)).faces);
}

Status fix_all(Document& document, const Args& args) {
    const Fault fault = std::ranges::find(remedies, args.get<std::string>("kind"), &Remedy::id)->fault;
    std::vector<Problem> problems = check_map(document.map(), document.file(), document.catalog());
    std::erase_if(problems, [&](const Problem& problem) { return problem.fault != fault; });
    return problems.empty() ? Status() : commit(document, repair_step(document, problems));
}

}  // namespace

const Remedy* remedy_for(Fault fault) {
    const Remedy* found = std::ranges::find(remedies, fault, &Remedy::fault);
    return found == std::end(remedies) ? nullptr : found;
}

Result<Step> repair_step(const Document& document, std::span<const Problem> problems) {
    const Map& map = document.map();
    const Fault fault = problems.front().fault;
    if (fault == Fault::missing_model) return find_models_step(document, problems);
    if (fault == Fault::open_seam) return sew_seams_step(document, problems);
    std::vector<NodeRef> refs;
    std::unordered_set<Name> missing;
    for (const Problem& problem : problems)
        fault == Fault::missing_material ? void(missing.insert(problem.material)) : refs.push_back(problem.node);
    if (missing.contains(document.options.material))
        return Error{"The current material is missing too. Click another in the browser first."};
    if (!missing.empty()) {
        map.for_each_below(root, [&](NodeRef ref) {
            bool uses = false;
            for_each_material(map.node(ref), [&](Name name) { uses |= missing.contains(name); });
            if (uses) refs.push_back(ref);
        });
    }
    if (is_about_class(fault)) {
        std::unordered_set<Name> classes;
        for (const Problem& problem : problems) classes.emplace(problem.word);
        map.for_each_below(root, [&](NodeRef ref) {
            if (map.kind(ref) == NodeKind::entity && classes.contains(map.node(ref).as<Entity>()->classname))
                refs.push_back(ref);
        });
    }
    refs = Selection().of_objects(std::move(refs)).objects;
    const size_t locked = std::erase_if(refs, [&](NodeRef ref) { return is_locked(map, ref); });
    if (refs.empty()) return Error{"That is locked. Unlock it in the outliner first."};

    EditBuilder builder(map);
    const bool mends_entities = is_about_class(fault) || fault == Fault::broken_link || fault == Fault::misspelt_link;
    if (fault == Fault::missing_material) {
        builder.replace_each(refs, [&](Node node) {
            rename_materials(node,
                             [&](Name name) { return missing.contains(name) ? document.options.material : name; });
            return node;
        });
    } else if (fault == Fault::flat_brush || fault == Fault::duplicate || fault == Fault::empty_group ||
               fault == Fault::missing_prefab) {
        builder.remove(refs);
    } else if (!mends_entities) {
        builder.replace_each(refs, [&](const Node& node) { return mended(node, fault); });
    }
    Step step{"Fix", mends_entities ? entity_repairs(map, refs, problems) : builder.finish()};
    step.remark = fmt::format("Fixed {}.", counted(refs.size(), "object"));
    if (locked > 0) step.remark += fmt::format(" Passed over {}.", counted(locked, "locked one"));
    return step;
}

void add_repair_command(CommandTable& table) {
    std::vector<std::string> kinds;
    for (const Remedy& remedy : remedies) kinds.emplace_back(remedy.id);
    table.add({.id = "problems.fix",
               .label = "Fix Problems",
               .help = "Fixes every problem of one kind, as the list of problems would.",
               .params = {{.name = "kind", .fallback = kinds[0], .choices = kinds}},
               .run = fix_all});
    table.add({.id = "problems.settle",
               .label = "Settle Merge Conflicts",
               .help = "Keeps my version, or theirs, in every conflict that a merge has left.",
               .params = {{.name = "keep", .fallback = std::string("mine"), .choices = {"mine", "theirs"}}},
               .run = [](Document& document, const Args& args) {
                   const Keeping keep = args.get<std::string>("keep") == "mine" ? Keeping::mine : Keeping::theirs;
                   return commit(document, settle_step(document, conflict_problems(document.map()), keep));
               }});
}

}  // namespace trowel
