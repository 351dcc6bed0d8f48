#include "engine/commands/prefab_edits.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/objects.h"
#include "engine/commands/organisation.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"
#include "engine/map/links.h"
#include "engine/surfaces/stand_ins.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

/// How a map that is stored at `holder` names `file`. A `res://` path still leads there once the map has been moved.
std::string path_to(const Project& project, const Path& file, const Path& holder) {
    std::string path = project.is_starter ? "" : project.resource_path(file);
    if (path.empty() && !holder.empty())
        path = fs::absolute(file)
                   .lexically_normal()
                   .lexically_relative(fs::absolute(holder).parent_path().lexically_normal())
                   .generic_string();
    return path.empty() ? file.generic_string() : path;
}

Result<std::vector<NodeRef>> selected_instances(const Document& document) {
    std::vector<NodeRef> instances = document.selection().objects;
    std::erase_if(instances, [&](NodeRef ref) { return document.map().kind(ref) != NodeKind::instance; });
    if (instances.empty()) return Error{"Select a prefab instance first."};
    return instances;
}

/// Links in a prefab's file mean nothing outside it, and an instance shows even what is hidden there.
void make_native(Edit& copies, const Map& map) {
    std::map<uint64_t, uint64_t> links;
    uint64_t last = 0;
    for (Change& change : copies.changes) {
        const Group* group = change.node->as<Group>();
        if (!change.node->hidden && !(group && group->link_id)) continue;
        Node node = *change.node;
        node.hidden = false;
        if (group && group->link_id) {
            if (!links.contains(*group->link_id)) links[*group->link_id] = last = unused_link(map, last);
            node = relinked(std::move(node), links[*group->link_id]);
        }
        change.node = seal(std::move(node));
    }
}

Status explode(Document& document, const Args&) {
    const Result<std::vector<NodeRef>> instances = selected_instances(document);
    if (!instances) return instances.error();
    const Map& map = document.map();
    Draft draft(map);
    std::vector<NodeRef> objects = document.selection().objects;
    for (const NodeRef ref : *instances) {
        const Node& instance = map.node(ref);
        const Expansion& expansion = *document.scene().expansion(ref);
        if (!expansion.problems.empty())
            return Error{fmt::format("Not exploded: the prefab {}.", expansion.problems[0])};
        const std::vector<NodeRef> tops = children_of(expansion.content, root);
        if (tops.empty()) return Error{fmt::format("Not exploded: {} is empty.", instance.as<Instance>()->path)};
        if (Status fits = check_depth(expansion.content, tops, depth_of(map, ref) + 1); !fits) return fits;
        const std::string name =
            own_name(instance).empty() ? Path(instance.as<Instance>()->path).stem().string() : own_name(instance);
        EditBuilder builder(draft.map);
        const NodeRef group = builder.add({.content = Group{.name = name}}, map.parent(ref));
        builder.copy(expansion.content, tops, Vec3(0), Alignment::locked, [&](NodeRef) { return group; });
        Edit copies = builder.finish();
        copies.changes.front().before = ref;
        make_native(copies, draft.map);
        copies.changes.push_back({.ref = ref});
        draft.apply(std::move(copies));
        objects.push_back(group);
    }
    return commit(document,
                  Step{"Explode", std::move(draft.edit), document.selection().of_objects(std::move(objects))});
}

Status set_prefix(Document& document, const Args& args) {
    const Result<std::vector<NodeRef>> instances = selected_instances(document);
    if (!instances) return instances.error();
    const std::string_view prefix = trim(args.get<std::string>("prefix"));
    if (Status valid = check_text(prefix); !valid) return valid;
    EditBuilder builder(document.map());
    builder.replace_each(*instances, [&](Node node) { return std::get<Instance>(node.content).fixup = prefix, node; });
    return commit(document, Step{"Set Name Prefix", builder.finish()});
}

}  // namespace

Result<Path> prefab_folder(const Document& document) {
    if (document.file().empty()) return Error{"Save the map first: prefabs are kept in its project."};
    return (document.project().is_starter ? fs::absolute(document.file()).parent_path() : document.project().root) /
           "prefabs";
}

Result<Path> prefab_file(const Document& document, std::string_view name) {
    const Result<Path> folder = prefab_folder(document);
    if (!folder) return folder.error();
    std::string text(trim(name));
    std::ranges::replace(text, '\\', '/');
    const Path path = Path(text).lexically_normal();
    if (!path.has_filename() || path.filename().string().starts_with('.')) return Error{"Give the prefab a name."};
    if (path.has_root_directory() || *path.begin() == "..") return Error{"A prefab has to stay in the prefabs folder."};
    if (text.find_first_of(":*?\"<>|") != std::string::npos)
        return Error{"A file name cannot have any of : * ? \" < > |"};
    const std::string own = extension_of(path);
    if (own == ".gtm" || own == ".tdm") return *folder / path;
    return *folder / path += extension_of(document.file()) == ".tdm" ? ".tdm" : ".gtm";
}

Path file_of(const Document& document, const Instance& instance) {
    return document.project().resolve(instance.path, document.file().parent_path());
}

Result<NewPrefab> make_prefab(const Document& document, const Path& file) {
    const Map& map = document.map();
    const Selection& selection = document.selection();
    const std::vector<NodeRef> tops = with_entities(map, selection, Brushes::any);
    const Box bounds = document.scene().bounds(tops);
    if (bounds.empty()) return Error{"Select the objects to make a prefab of."};
    if (std::error_code missing; fs::equivalent(file, document.file(), missing))
        return Error{"That is the file of this map."};
    const Vec3 origin = snapped({bounds.center().x, bounds.min.y, bounds.center().z}, document.options.grid);

    Map content = new_map();
    EditBuilder copier(content);
    copier.copy(map, tops, -origin, Alignment::locked, [&](NodeRef) { return content.first_child(root); });
    Edit copies = copier.finish();
    Prefabs nested(document.project(), file);
    for (Change& change : copies.changes) {
        if (change.node->kind() != NodeKind::instance) continue;
        Node node = *change.node;
        auto& instance = std::get<Instance>(node.content);
        instance.path = path_to(document.project(), file_of(document, instance), file);
        if (nested.expand(instance).has_cycle)
            return Error{"The selection has an instance of that prefab, which cannot contain itself."};
        change.node = seal(std::move(node));
    }
    copies.header = std::make_shared<MapHeader>(
        MapHeader{.properties = content.header().properties, .textures = map.header().textures});
    content.apply(std::move(copies));
    content.apply(match_format_to(content, file));

    Draft draft(map);
    EditBuilder builder(map);
    const NodeRef instance = builder.add(
        {.content = Instance{path_to(document.project(), file, document.file()), origin}}, map.parent(tops.front()));
    Edit addition = builder.finish();
    addition.changes[0].before = tops.front();
    draft.apply(std::move(addition));
    draft.remove(tops);
    return NewPrefab{std::move(content), {"Make Prefab", std::move(draft.edit), selection.of_objects({instance})}};
}

Result<Box> prefab_bounds(const Document& document, const Path& file) {
    const Expansion expansion =
        Prefabs(document.project(), document.file()).expand({path_to(document.project(), file, document.file())});
    if (expansion.has_cycle) return Error{"That prefab contains this map, so it cannot be placed in it."};
    Box bounds;
    expansion.content.for_each_below(root, [&](NodeRef ref) {
        if (Scene::draws(expansion.content, ref))
            bounds.add(editor_bounds(expansion.content.node(ref), document.project()));
    });
    if (!bounds.empty()) return bounds;
    return Error{expansion.problems.empty() ? fmt::format("{} is empty.", file.filename().string())
                                            : expansion.problems[0]};
}

Result<Step> place_prefab_step(const Document& document, const Path& file, const Vec3& at) {
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    const Result<Box> bounds = prefab_bounds(document, file);
    if (!bounds) return bounds.error();
    if (Status fits = check_within_world(bounds->moved(at)); !fits) return fits.error();
    EditBuilder builder(document.map());
    const NodeRef instance =
        builder.add({.content = Instance{path_to(document.project(), file, document.file()), at}}, *parent);
    return Step{"Place Prefab", builder.finish(), document.selection().of_objects({instance})};
}

void add_prefab_commands(CommandTable& table) {
    table.add({.id = "prefab.explode",
               .label = "Explode Instance",
               .help = "Replaces each selected instance by a group of what its prefab holds.",
               .menu = "Object/Prefabs",
               .needs = Needs::objects,
               .run = explode});
    table.add(
        {.id = "prefab.prefix",
         .label = "Set Name Prefix",
         .help =
             "Puts this before the names of the entities in the selected instances, to tell them from those of others.",
         .menu = "Object/Prefabs",
         .params = {{"prefix", std::string()}},
         .needs = Needs::objects,
         .run = set_prefix});
}

}  // namespace trowel
