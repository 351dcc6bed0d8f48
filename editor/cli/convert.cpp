#include "editor/cli/jobs.h"
#include "engine/commands/importing.h"
#include "engine/formats/vcm/vcm.h"

namespace trowel::cli {
namespace {

Result<Notes> converted(const Path& in, const Path& out, VcmSides sides, ExportOptions options, bool set_aside) {
    if (extension_of(in) == ".obj" && is_wireframe_output(out))
        return save_obj_as_wireframe(in, out, options.wireframe);
    const bool is_model = extension_of(out) == ".glb" || extension_of(out) == ".obj" || vcm::is_model_file(out);
    // Any other model, and a VCM model that becomes a map, is taken as meshes, with its materials where it is going.
    if (imports_as_meshes(in) || (vcm::is_model_file(in) && !is_model && !is_wireframe_output(out))) {
        if (vcm::is_model_file(in) && sides == vcm::Convention::v0_31)
            return Error{in.string() + ": convert it to .vcm with --vcm-sides 0.31 first, and make the map from that"};
        const Path home = Path(out).replace_extension(".gtm");
        Result<OpenedMap> imported = import_model(in, find_project(home));
        if (!imported) return imported.error();
        for (const Note& note : imported->notes) warn(in, note.text);
        return save_any_map(std::move(imported->map), home, out, options);
    }
    Result<OpenedMap> loaded = open_map(in, is_model ? Missing::unlisted : Missing::listed, sides,
                                        set_aside ? Rescue::bad_nodes_too : Rescue::intact_chunks);
    if (!loaded) return loaded.error();
    if (std::error_code absent; loaded->is_damaged() && std::filesystem::equivalent(in, out, absent)) {
        const Result<Path> copy = keep_copy(in, "damaged");
        if (!copy) return copy.error();
        warn(in, "the original is kept as " + copy->filename().string());
        options.backup = Backup::none;  // The .bak may be the last good version.
    }
    if (sides && !options.vcm_sides) options.vcm_sides = vcm::is_model_file(in) ? vcm::Convention::v0_32 : sides;
    return save_any_map(std::move(loaded->map), in, out, options);
}

}  // namespace

std::vector<std::string> output_extensions() {
    return writable_extensions();
}

Status convert(const Path& in, const Path& out, VcmSides sides, const ExportOptions& options, bool set_aside) {
    const Result<Notes> notes = converted(in, out, sides, options, set_aside);
    if (!notes) return notes.error();
    for (const Note& note : *notes) warn(note.kind == Note::Kind::missing ? in : out, note.text);
    return {};
}

}  // namespace trowel::cli
