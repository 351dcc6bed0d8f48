#include "engine/project/model_library.h"

#include <algorithm>
#include <fstream>

#include "engine/core/text.h"
#include "engine/geometry/transforms.h"
#include "engine/project/classes.h"
#include "engine/project/func_godot_class.h"
#include "engine/project/material.h"
#include "engine/project/model_file.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

bool only_godot_reads(const Path& file) {
    constexpr std::string_view extensions[] = {".fbx", ".blend", ".dae", ".scn"};
    return std::ranges::count(extensions, extension_of(file)) > 0;
}

/// Most scenes are menus, levels and the like, and those that Trowel has built would be drawn inside themselves.
bool is_worth_listing(const Path& file) {
    if (extension_of(file) == ".scn" && file.parent_path().extension() == ".built") return false;
    if (extension_of(file) == ".xml") return file.parent_path().filename() == "models";
    if (extension_of(file) != ".tscn") return is_model_file(file) || only_godot_reads(file);
    if (std::error_code error; fs::exists(Path(file).replace_extension(".built"), error)) return false;
    std::ifstream stream(file);
    for (std::string line; std::getline(stream, line);) {
        if (line.starts_with("[node "))
            return line.find("3D\"") != std::string::npos || line.find("instance=") != std::string::npos;
    }
    return false;
}

}  // namespace

const LoadedModel::Triangles& LoadedModel::triangles() const {
    std::call_once(indexed, [this] {
        for (const ModelPart& part : model.parts)
            for (const uint32_t corner : part.indices) index.corners.push_back(part.vertices[corner].position);
        for (uint32_t triangle = 0; triangle < index.corners.size() / 3; ++triangle) {
            Box box;
            for (uint32_t k = 0; k < 3; ++k) box.add(Vec3(index.corners[3 * triangle + k]));
            index.tree.set(triangle, box);
        }
        index.tree.settle();
    });
    return index;
}

bool are_unchanged(const ModelSources& sources) {
    return std::ranges::all_of(sources,
                               [](const auto& source) { return modified_time(source.first) == source.second; });
}

ModelPtr load_model(const Path& file, std::string_view node, const Project& project) {
    auto loaded = std::make_shared<LoadedModel>();
    loaded->file = file;
    loaded->node = node;
    // Taken first, so that a file that is still being written is read again.
    loaded->sources.emplace_back(file, modified_time(file));
    if (std::error_code error; !fs::exists(file, error)) {
        loaded->problem = file.string() + ": there is no such file";
        return loaded;
    }
    if (only_godot_reads(file)) return loaded;
    std::vector<Path> sources;
    if (Result<Model> model = read_model(file, project, node, &sources)) {
        loaded->model = *std::move(model);
    } else {
        loaded->problem = model.error().message;
    }
    for (const ModelMaterial& material : loaded->model.materials)
        if (!material.image.empty()) sources.push_back(material.image);
    for (const Path& source : sources)
        if (source != file) loaded->sources.emplace_back(source, modified_time(source));
    return loaded;
}

std::shared_ptr<ModelLibrary> ModelLibrary::of(const Project& project) {
    static std::mutex mutex;
    static std::map<Path, std::weak_ptr<ModelLibrary>> in_use;
    const std::lock_guard lock(mutex);
    std::shared_ptr<ModelLibrary> library = in_use[project.root].lock();
    if (library && library->project_.settings == project.settings) {
        library->forget_changed();
    } else {
        in_use[project.root] = library = std::make_shared<ModelLibrary>(project);
    }
    return library;
}

ModelLibrary::ModelLibrary(const Project& project)
    : project_{.root = project.root, .is_starter = project.is_starter, .settings = project.settings} {}

ModelPtr ModelLibrary::get(std::string_view path, std::string_view node) {
    const std::string with_node = node.empty() ? "" : std::string(path) + '\n' + std::string(node);
    const std::string_view key = node.empty() ? path : with_node;
    std::unique_lock lock(mutex_);
    if (const auto found = models_.find(key); found != models_.end()) return found->second;
    // Two threads may both read a model, but neither keeps the other from those that are there.
    lock.unlock();
    ModelPtr loaded = load_model(project_.resolve(path, project_.root), node, project_);
    lock.lock();
    return models_.try_emplace(std::string(key), std::move(loaded)).first->second;
}

std::vector<std::string> ModelLibrary::files() const {
    std::vector<std::string> paths;
    std::error_code error, ignored;
    constexpr auto options = fs::directory_options::skip_permission_denied;
    for (fs::recursive_directory_iterator at(project_.root, options, error), end; at != end; at.increment(error)) {
        const Path& path = at->path();
        const bool is_folder = at->is_directory(ignored);
        if (path.filename().string().starts_with('.') || (is_folder && fs::exists(path / ".gdignore", ignored))) {
            at.disable_recursion_pending();
        } else if (!is_folder && is_utf8(path.string()) && is_worth_listing(path)) {
            paths.push_back(project_.resource_path(path));
        }
    }
    std::ranges::sort(paths);
    return paths;
}

void ModelLibrary::forget_changed() {
    std::unique_lock lock(mutex_);
    const auto known = models_;
    lock.unlock();
    for (const auto& [key, loaded] : known) {
        if (are_unchanged(loaded->sources)) continue;
        const std::lock_guard erasing(mutex_);
        revision_ += models_.erase(key);
    }
}

std::optional<ShownModel> shown_model(const Entity& entity, const Project& project) {
    const EntityClass& definition = project.entity_class(entity.classname);
    if (definition.func_godot && project.models)
        if (const auto [path, linear] = func_godot_model(entity, project); !path.empty())
            return ShownModel{path, "", project.models->get(path, ""), {linear, entity.origin}};
    const std::string_view own = trim(property(entity.properties, "model"));
    for (const std::string_view path : {own, std::string_view(definition.model), std::string_view(definition.scene)}) {
        if (path.empty() || !project.models || !(path.starts_with("res://") || is_model_file(path))) continue;
        if (path != own && !is_model_file(path)) continue;
        const std::string_view node = path == own ? trim(property(entity.properties, "model_node")) : "";
        const Mat3 linear = rotation_from_angles(effective_angles(entity)) *
                            scaling(model_scale(entity) * project.settings.units_per_meter);
        return ShownModel{
            std::string(path), std::string(node), project.models->get(path, node), {linear, entity.origin}};
    }
    return std::nullopt;
}

Result<Image> read_model_image(const Path& file, std::string_view bytes) {
    return file.empty() ? decode_image(bytes) : read_image(file);
}

Name material_override(const Scatter& scatter, const ScatterItem& item, const Project& project) {
    const std::string name =
        item.material.value_or("").empty() ? scatter.material.value_or(Name()).str() : *item.material;
    if (!name.starts_with("res://")) return Name(name);
    const Path inside = project.resolve(name, {}).lexically_relative(project.material_folder());
    return Name(inside.string().starts_with("..") ? name : Path(inside).replace_extension().generic_string());
}

std::optional<size_t> item_of(const Scatter& scatter, const Placement& placement) {
    if (!(placement.item >= 0 && placement.item < static_cast<double>(scatter.items.size()))) return std::nullopt;
    return static_cast<size_t>(placement.item);
}

ScatterCell cell_of(const Placement& placement, double size) {
    const glm::vec<3, int64_t> cell(size > 0 ? glm::clamp(glm::floor(placement.position / size), -1e15, 1e15)
                                             : Vec3(0));
    return {cell.x, cell.y, cell.z};
}

Transform placement_transform(const Placement& placement, double units_per_meter) {
    return {rotation_from_angles(placement.angles) * (placement.scale * units_per_meter), placement.position};
}

}  // namespace trowel
