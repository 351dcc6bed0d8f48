#include "engine/export/any_format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/export/gltf.h"
#include "engine/export/obj.h"
#include "engine/export/vcm.h"
#include "engine/formats/quake_map/quake_map.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/formats/vcm/rewriting.h"
#include "engine/map/edit_builder.h"
#include "engine/project/wireframe_document.h"
#include "engine/surfaces/prefabs.h"

namespace trowel {
namespace {

Result<Notes> save_own(const Map& map, const Path& out, Encoding encoding, Backup backup) {
    Notes notes;
    const size_t chunks = map.header().attachments->chunks.size();
    if (encoding == Encoding::text && chunks > 0)
        notes.push_back({Note::Kind::skipped,
                         fmt::format("text has no room for {} of the binary file", counted(chunks, "unknown chunk"))});
    if (const Status saved = save_map(map, out, encoding, backup); !saved) return saved.error();
    return notes;
}

Result<Notes> save_quake_map(Map map, const Path& source, const Path& out) {
    MapText written = quake_map_text(std::move(map), source);
    if (const auto refusal = std::ranges::find_if(written.notes, &Note::is_error); refusal != written.notes.end())
        return Error{fmt::format("{}: {}", source.string(), refusal->text)};
    if (const Status saved = write_file(out, written.text, Backup::keep); !saved) return saved.error();
    return std::move(written.notes);
}

Status save_plain(const PlainScene& scene, const Path& out) {
    return extension_of(out) == ".glb" ? export_glb(scene, out) : export_obj(scene, out);
}

Status save_vcm(const vcm::Value& model, const Path& source, const Path& out, const ExportOptions& options) {
    if (vcm::is_model_file(out)) {
        Result<std::string> text = model.bytes(out);
        if (!text) return text.error();
        if (options.vcm_sides) *text = vcm::converted(*text, vcm::spelling_of(out), *options.vcm_sides);
        return write_file(out, *text, Backup::keep);
    }
    if (extension_of(out) != ".glb" && extension_of(out) != ".obj")
        return Error{out.string() + ": a VCM model is written as .vcm, .xml, .glb or .obj"};
    const Status readable = model.check_readable();
    return readable ? save_plain(plain_scene(model.contents(), source, options.squash), out) : readable;
}

Result<Notes> save_model(const Map& map, const Path& source, const Path& out, const ExportOptions& options) {
    std::vector<Problem> problems;
    const std::optional<Level> level = make_level(
        map, source, MaterialCatalog(find_project(source, map.header().properties)), options.level, problems);
    const PlainScene scene = level && !vcm::is_model_file(out) ? plain_scene(*level, problems) : PlainScene();
    Notes notes;
    for (Problem& problem : problems) {
        if (problem.is_error) return Error{fmt::format("{}: {}", source.string(), problem.message)};
        notes.push_back({Note::Kind::missing, std::move(problem.message)});
    }
    const auto is_in_wad = [](const auto& entry) { return entry.second.albedo_pixels != nullptr; };
    if (extension_of(out) != ".glb" && std::ranges::any_of(level->materials, is_in_wad))
        notes.push_back({Note::Kind::skipped, "textures in WAD files are left out: extract them first"});
    if (vcm::is_model_file(out) && !level->scatter_sets.empty())
        notes.push_back({Note::Kind::skipped, "scattered models are left out"});
    const Status saved =
        vcm::is_model_file(out)
            ? write_file(out,
                         vcm_text(*level, vcm::spelling_of(out), options.vcm_sides.value_or(vcm::Convention::v0_32)),
                         Backup::keep)
            : save_plain(scene, out);
    if (!saved) return saved.error();
    return notes;
}

}  // namespace

MapText quake_map_text(Map map, const Path& source) {
    Prefabs prefabs(find_project(source, map.header().properties), source);
    EditBuilder builder(map);
    Notes notes;
    size_t expanded = 0;
    map.for_each_below(root, [&](NodeRef ref) {
        if (map.kind(ref) != NodeKind::instance) return;
        Node node = map.node(ref);
        const Expansion expansion = prefabs.expand(*node.as<Instance>());
        for (const std::string& problem : expansion.problems)
            notes.push_back({expansion.refused ? Note::Kind::unreadable : Note::Kind::missing, "prefab " + problem});
        std::vector<NodeRef> tops;
        for (NodeRef top = expansion.content.first_child(root); top != root; top = expansion.content.next_sibling(top))
            tops.push_back(top);
        if (tops.empty()) return;
        node.content = Group{.name = Path(node.as<Instance>()->path).stem().string()};
        builder.replace(ref, std::move(node));
        builder.copy(expansion.content, tops, Vec3(0), Alignment::locked, [&](NodeRef) { return ref; });
        ++expanded;
    });
    map.apply(builder.finish());
    MapText written = write_quake_map(map);
    if (expanded > 0)
        notes.push_back(
            {Note::Kind::converted, counted(expanded, "instance became a group", "instances became groups")});
    written.notes.insert(written.notes.end(), notes.begin(), notes.end());
    return written;
}

std::vector<std::string> writable_extensions() {
    return {".gtm", ".json", ".tdm", ".map", ".glb", ".obj", ".vcm", ".xml", ".h", ".png"};
}

Result<Notes> save_any_map(Map map, const Path& source, const Path& out, const ExportOptions& options) {
    const std::string extension = extension_of(out);
    if (const std::vector<std::string> known = writable_extensions(); std::ranges::count(known, extension) == 0)
        return Error{fmt::format("{} should end in one of {}", out.string(), fmt::join(known, " "))};
    if (std::error_code absent; is_imported(source) && std::filesystem::equivalent(source, out, absent))
        return Error{out.string() + " is the imported file, which is never written over. Choose another name"};
    if (wireframe_of(map) || is_wireframe_output(out)) return save_as_wireframe(map, source, out, options.wireframe);
    if (const vcm::Value* model = vcm::value_of(map)) {
        const Status saved = save_vcm(*model, source, out, options);
        return saved ? Result<Notes>(Notes()) : saved.error();
    }
    if (extension == ".glb" || extension == ".obj" || vcm::is_model_file(out))
        return save_model(map, source, out, options);
    if (extension == ".map") {
        map.apply({.header = relocation(map, source, out).header});
        return save_quake_map(std::move(map), source, out);
    }
    // From one of Trowel's encodings to the other, nothing else changes.
    map.apply(is_imported(source) ? relocation(map, source, out) : match_format_to(map, out));
    return save_own(map, out, extension == ".json" ? Encoding::text : Encoding::binary, options.backup);
}

}  // namespace trowel
