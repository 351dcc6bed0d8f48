#include "engine/project/any_map.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/quake_map/quake_map.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/formats/vcm/rewriting.h"
#include "engine/formats/vmf/vmf.h"
#include "engine/map/edit_builder.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/material.h"
#include "engine/project/named_files.h"
#include "engine/project/wireframe_document.h"

namespace trowel {
namespace {

Result<OpenedMap> opened(Result<Imported> imported, const Path& file) {
    if (!imported) return imported.error();
    adopt_func_godot_keys(imported->map, find_project(file));
    return OpenedMap{std::move(imported->map), Encoding::binary, std::move(imported->dialect),
                     std::move(imported->notes)};
}

/// One with a syntax error opens too, so that its text can be mended.
Result<OpenedMap> load_vcm(const Path& file, std::optional<vcm::Convention> sides) {
    Result<std::string> text = vcm::load_text(file);
    if (!text) return text.error();
    const vcm::Spelling spelling = vcm::spelling_of(file);
    const vcm::Contents contents = vcm::read(*text, spelling, sides);
    if (sides) *text = vcm::marked(std::move(*text), spelling, contents.convention);
    return OpenedMap{.map = vcm::show(std::move(*text), spelling), .notes = vcm::notes_on(contents)};
}

Result<OpenedMap> load_by_extension(const Path& file, std::optional<vcm::Convention> sides, Damage damage) {
    if (is_wireframe_file(file)) return open_wireframe(file);
    if (vcm::is_model_file(file)) return load_vcm(file, sides);
    if (is_imported(file)) {
        const Result<std::string> text = read_text_file(file, limits::map_mebibytes);
        if (!text) return text.error();
        Result<OpenedMap> map =
            extension_of(file) == ".map" ? read_map_text(*text, file, {}) : opened(read_vmf(*text, file), file);
        if (!map) return Error{fmt::format("{}: {}", file.string(), map.error().message)};
        return map;
    }
    Result<LoadedMap> loaded = load_map(file, damage);
    if (!loaded) return loaded.error();
    OpenedMap own{std::move(loaded->map), loaded->encoding, {}, {}, loaded->losses, loaded->set_aside};
    for (const std::string& text : own.losses) own.notes.push_back({Note::Kind::unreadable, text});
    for (const std::string& text : own.set_aside) own.notes.push_back({Note::Kind::unreadable, text});
    for (std::string& text : loaded->notes) own.notes.push_back({Note::Kind::converted, std::move(text)});
    return own;
}

}  // namespace

bool is_imported(const Path& file) {
    const std::string extension = extension_of(file);
    return extension == ".map" || extension == ".vmf";
}

Result<OpenedMap> read_map_text(std::string_view text, const Path& file, const Properties& worldspawn) {
    std::optional<MaterialCatalog> catalog;
    const auto size_of = [&](Name name, const Properties& own_worldspawn) {
        if (!catalog) catalog.emplace(find_project(file, worldspawn.empty() ? own_worldspawn : worldspawn));
        const Material material = catalog->describe(name);
        return TextureSize{material.texture_size, material.problem.empty()};
    };
    return opened(read_quake_map(text, size_of), file);
}

Result<OpenedMap> load_any_map(const Path& file, std::optional<vcm::Convention> sides, Damage damage) {
    return within_memory(file, [&] { return load_by_extension(file, sides, damage); });
}

std::vector<Name> materials_of(const Map& map) {
    std::unordered_set<Name> used;
    const std::function<void(Name)> add = [&](Name name) { used.insert(name); };
    map.for_each_below(root, [&](NodeRef ref) { for_each_material(map.node(ref), add); });
    std::vector<Name> sorted(used.begin(), used.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted;
}

Notes find_missing(const Map& map, const Path& file) {
    const MaterialCatalog catalog(find_project(file, map.header().properties));
    Notes notes;
    for (const std::string& warning : catalog.project().warnings) notes.push_back({Note::Kind::missing, warning});
    std::vector<std::string_view> lost;
    for (const Name name : materials_of(map))
        if (!name.empty() && !catalog.describe(name).problem.empty()) lost.emplace_back(name.str());
    if (lost.empty()) return notes;
    const Project& project = catalog.project();
    notes.push_back(
        {Note::Kind::missing, fmt::format("{} not found{}: {}", counted(lost.size(), "material was", "materials were"),
                                          project.vcm_file     ? " in its content pack"
                                          : project.is_starter ? ", and the map is in no Godot project"
                                                               : " in " + project.settings.texture_folder,
                                          fmt::join(lost, ", "))});
    return notes;
}

Edit relocation(const Map& map, const Path& from, const Path& to) {
    std::error_code ignored;
    const auto folder_of = [&](const Path& file) {
        return std::filesystem::absolute(file, ignored).lexically_normal().parent_path();
    };
    const Path old_folder = folder_of(from), new_folder = folder_of(to);
    Edit edit = from == to ? Edit() : match_format_to(map, to);
    if (from.empty() || old_folder == new_folder) return edit;
    MapHeader header = edit.header ? *edit.header : map.header();
    header.properties = with_named_files_relocated(std::move(header.properties), from, to);
    if (header.properties != map.header().properties) edit.header = std::make_shared<MapHeader>(std::move(header));

    EditBuilder builder(map);
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::instance) return;
        Node node = map.node(ref);
        std::string& path = std::get<Instance>(node.content).path;
        if (path.starts_with("res://") || Path(path).is_absolute()) return;
        const Path whole = (old_folder / path).lexically_normal();
        path = (to.empty() ? whole : whole.lexically_relative(new_folder)).generic_string();
        builder.replace(ref, std::move(node));
    });
    edit.changes = builder.finish().changes;
    return edit;
}

}  // namespace trowel
