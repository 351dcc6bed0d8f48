#pragma once

#include <atomic>
#include <mutex>

#include "engine/formats/model.h"
#include "engine/geometry/box_tree.h"
#include "engine/map/node.h"
#include "engine/project/image.h"
#include "engine/project/project.h"

namespace trowel {

/// Files, and when each had last changed.
using ModelSources = std::vector<std::pair<Path, std::filesystem::file_time_type>>;
bool are_unchanged(const ModelSources& sources);

/// A model as it was when it was read, or why it could not be.
struct LoadedModel {
    Path file;
    std::string node;      ///< The one that it is limited to, if any.
    Model model;           ///< Without parts if there is a problem, or nothing in it to draw.
    std::string problem;   ///< Names the file. None for one that is there and only Godot reads, such as a .fbx.
    ModelSources sources;  ///< With its images.

    bool draws() const { return !model.parts.empty(); }
    /// Three corners for each triangle, and a tree of the triangles' boxes. Made on first use, on any thread.
    struct Triangles {
        std::vector<glm::vec3> corners;
        BoxTree tree;
    };
    const Triangles& triangles() const;

    mutable std::once_flag indexed;
    mutable Triangles index;
};

using ModelPtr = std::shared_ptr<const LoadedModel>;

/// Reads it now, and keeps nothing. Never null.
ModelPtr load_model(const Path& file, std::string_view node, const Project& project);

/// A project's models, each read once, when it is first asked for. Any thread may use it.
class ModelLibrary {
public:
    /// The library that is in use for a project with this root and these settings, or a new one.
    static std::shared_ptr<ModelLibrary> of(const Project& project);
    explicit ModelLibrary(const Project& project);

    /// Never null. `path` starts with `res://` or is relative to the project's root. `node` is as for read_model.
    ModelPtr get(std::string_view path, std::string_view node = {});
    /// The `res://` paths of the project's models and scenes, sorted. It walks the folders, so keep the result.
    std::vector<std::string> files() const;
    /// Forgets the models whose files have changed since they were read.
    void forget_changed();
    /// Rises when one is forgotten.
    uint64_t revision() const { return revision_; }

private:
    const Project project_;
    std::mutex mutex_;
    std::map<std::string, ModelPtr, std::less<>> models_;
    std::atomic<uint64_t> revision_ = 0;
};

/// What a point entity shows.
struct ShownModel {
    std::string path, node;  ///< As for ModelLibrary::get.
    ModelPtr loaded;
    Transform transform;  ///< From the model's metres to the map.
};

/// By its `model` and `model_node` keys, else its class's model or scene, sized by its `scale` key. Nothing if it names
/// none, or one of another engine's such as `progs/ogre.mdl`.
std::optional<ShownModel> shown_model(const Entity& entity, const Project& project);

/// Larger ones are halved for the views and the build. They are not compressed, so the next size would cost 85 MB.
constexpr int largest_model_image = 2048;
/// A model's image, which is in a file or else in `bytes`.
Result<Image> read_model_image(const Path& file, std::string_view bytes);

/// The material that a scatter set puts on an item in place of the model's own, if any.
Name material_override(const Scatter& scatter, const ScatterItem& item, const Project& project);

/// The index of the placement's item. Nothing if the set has no such item.
std::optional<size_t> item_of(const Scatter& scatter, const Placement& placement);

/// Which cube of side `size` it is culled with. A size of 0 makes them all one.
using ScatterCell = std::array<int64_t, 3>;
ScatterCell cell_of(const Placement& placement, double size);

/// From a model's metres to the map, for one placement of a scatter set.
Transform placement_transform(const Placement& placement, double units_per_meter);

}  // namespace trowel
