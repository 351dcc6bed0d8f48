#pragma once

#include <set>

#include "engine/export/godot/output_files.h"
#include "engine/export/godot/text_file.h"
#include "engine/project/model_library.h"

namespace trowel::godot {

/// Gives the value that refers to an image, which is in a file or in `bytes`, or nothing to leave it out. `suffix` is
/// empty for the colours, and such as "_normal" for the others.
using TextureMaker =
    std::function<std::string(TextFile&, const Path& image, std::string_view bytes, std::string_view suffix)>;

/// The text of a .tres.
std::string standard_material(const ModelMaterial& from, const TextureMaker& texture, bool srgb_colors);

/// Writes models as Godot resources that need no importing, each once. All are in metres.
class ModelResources {
public:
    /// `folder` is the res:// path of where `files` go.
    ModelResources(const Project& project, std::string folder, OutputFiles& files)
        : project_(project), folder_(std::move(folder)), files_(files) {}

    /// The res:// path of an ArrayMesh with its materials. `loaded` must draw something.
    std::string mesh(const LoadedModel& loaded);
    /// The same for a ConvexPolygonShape3D, or else a ConcavePolygonShape3D.
    std::string shape(const LoadedModel& loaded, bool convex);
    /// Adds a file of any kind to the build, and returns its res:// path.
    std::string write(const std::string& name, std::string_view content);

private:
    std::string once(const LoadedModel& loaded, std::string_view kind, const std::function<std::string()>& content);
    std::string material(const ModelMaterial& from);
    std::string texture(TextFile& file, const Path& image, std::string_view bytes);

    const Project& project_;
    const std::string folder_;
    OutputFiles& files_;
    std::set<std::string> written_;
};

}  // namespace trowel::godot
