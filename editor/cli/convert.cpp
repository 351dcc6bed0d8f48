#include "editor/cli/jobs.h"
#include "engine/formats/vcm/vcm.h"

namespace trowel::cli {
namespace {

Result<Notes> converted(const Path& in, const Path& out, VcmSides sides, ExportOptions options) {
    if (extension_of(in) == ".obj" && is_wireframe_output(out)) return save_obj_as_wireframe(in, out, options.wireframe);
    const bool is_model = extension_of(out) == ".glb" || extension_of(out) == ".obj" || vcm::is_model_file(out);
    Result<OpenedMap> loaded = open_map(in, is_model ? Missing::unlisted : Missing::listed, sides);
    if (!loaded) return loaded.error();
    if (sides && !options.vcm_sides) options.vcm_sides = vcm::is_model_file(in) ? vcm::Convention::v0_32 : sides;
    return save_any_map(std::move(loaded->map), in, out, options);
}

}  // namespace

std::vector<std::string> output_extensions() {
    return writable_extensions();
}

Status convert(const Path& in, const Path& out, VcmSides sides, const ExportOptions& options) {
    const Result<Notes> notes = converted(in, out, sides, options);
    if (!notes) return notes.error();
    for (const Note& note : *notes) warn(note.kind == Note::Kind::missing ? in : out, note.text);
    return {};
}

}  // namespace trowel::cli
