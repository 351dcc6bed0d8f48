#include "engine/project/model_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/models/model_tree.h"
#include "engine/formats/vcm/vcm.h"
#include "engine/geometry/transforms.h"
#include "engine/project/material.h"
#include "engine/project/primitive_meshes.h"

namespace trowel {
namespace {

void take_transform(const TextSection& node, Transform& transform) {
    if (const std::vector<double> n = node.numbers("transform"); n.size() == 12)
        transform = {Mat3(n[0], n[3], n[6], n[1], n[4], n[7], n[2], n[5], n[8]), {n[9], n[10], n[11]}};
    // Godot saves only the above, and loads these too.
    transform.translation = vector_of(node, "position", transform.translation);
    if (node.values.contains("rotation") || node.values.contains("rotation_degrees") || node.values.contains("scale")) {
        const Vec3 angles =
            vector_of(node, "rotation_degrees", vector_of(node, "rotation", Vec3(0)) * (180 / std::numbers::pi));
        transform.linear = rotation_from_angles(angles) * scaling(vector_of(node, "scale", Vec3(1)));
    }
}

/// The file that a model's import settings put in place of one of its materials, if any.
std::string_view external_material(std::string_view subresources, std::string_view name) {
    constexpr size_t none = std::string_view::npos;
    const size_t start = subresources.find(fmt::format("\"{}\": {{", name), subresources.find(R"("materials": {)"));
    if (start == none) return {};
    const std::string_view settings = subresources.substr(start, subresources.find('}', start) - start);
    const size_t path = settings.find("res://");
    if (path == none || settings.find(R"("use_external/enabled": true)") == none) return {};
    return settings.substr(path, settings.find('"', path) - path);
}

/// Reads one model, and each file that it is put together from once.
class Assembler {
public:
    Assembler(const Project& project, std::vector<Path>& sources) : project_(project), sources_(sources) {}

    Result<ModelTree> read(const Path& file) {
        if (std::ranges::count(chain_, file) > 0) return Error{file.string() + ": the scene contains itself"};
        if (chain_.size() == limits::model_scene_depth)
            return Error{
                fmt::format("{}: scenes are nested more than {} deep", file.string(), limits::model_scene_depth)};
        const std::string extension = extension_of(file);
        if (!is_model_file(file)) {
            sources_.push_back(file);
            return Error{file.string() + ": Trowel reads models from .glb, .gltf, .obj, .vcm and .tscn files"};
        }
        chain_.push_back(file);
        Result<ModelTree> tree = extension == ".tscn"       ? read_scene(file)
                                 : extension == ".obj"      ? read_obj(file, sources_)
                                 : vcm::is_model_file(file) ? read_vcm(file)
                                                            : read_gltf(file, sources_);
        if (tree && extension != ".tscn") follow_import_settings(file, *tree);
        chain_.pop_back();
        return tree;
    }

private:
    const Result<ModelTree>& read_once(std::string_view path) {
        const Path file = project_.resolve(path, chain_.back().parent_path());
        const auto found = read_.find(file);
        return found != read_.end() ? found->second : read_.emplace(file, read(file)).first->second;
    }

    Result<TextResource> read_resource(const Path& file) {
        sources_.push_back(file);
        return read_text_resource(file);
    }

    Result<ModelTree> read_vcm(const Path& file) {
        sources_.push_back(file);
        Result<Model> model = vcm::load_model(file);
        if (!model) return model.error();
        ModelTree tree{.materials = std::move(model->materials), .left_out = std::move(model->left_out)};
        for (ModelPart& part : model->parts) {
            if (tree.objects.size() == 1 || tree.objects.back().name != part.node) tree.objects.push_back({part.node});
            tree.objects.back().parts.push_back(std::move(part));
        }
        return tree;
    }

    void follow_import_settings(const Path& file, ModelTree& tree) {
        sources_.push_back(Path(file) += ".import");
        const Result<std::vector<TextSection>> sections = read_text_sections(sources_.back());
        if (!sections) return;
        for (const TextSection& section : *sections) {
            if (section.kind != "params") continue;
            const Transform sized{
                scaling(vector_of(section, "scale_mesh", Vec3(section.number("nodes/root_scale", 1)))),
                vector_of(section, "offset_mesh", Vec3(0))};
            for (ModelObject& object : std::span(tree.objects).subspan(1))
                if (object.parent == 0) object.transform = sized * object.transform;
            for (ModelMaterial& material : tree.materials)
                if (const std::string_view path =
                        external_material(property(section.values, "_subresources"), material.name);
                    !path.empty())
                    material = read_material(project_.resolve(path, {}));
        }
    }

    /// Nobody can tell what a shader does, and most on scattered models are for leaves.
    ModelMaterial described(const TextResource& resource, const Path& file) const {
        Material look{.file = file};
        apply_resource(resource, project_, look);
        return {.albedo = look.albedo,
                .image = look.albedo_image,
                .cut_out = look.transparency == Transparency::cut || look.is_shader,
                .blended = look.transparency == Transparency::blended,
                .two_sided = look.cull == Cull::none || look.is_shader,
                .unshaded = look.unshaded,
                .nearest = look.nearest,
                .alpha_threshold = look.alpha_threshold};
    }

    ModelMaterial read_material(const Path& file) {
        const Result<TextResource> resource = read_resource(file);
        ModelMaterial material = resource ? described(*resource, file) : ModelMaterial();
        material.name = file.stem().string();
        material.resource = file;
        return material;
    }

    /// The index in `tree` of the material that `value` names in `owner`, which is in `file`.
    std::optional<uint32_t> add_material(const TextResource& owner, const Path& file, std::string_view value,
                                         ModelTree& tree) {
        ModelMaterial result;
        if (const TextSection* inner = owner.sub_resource(value)) {
            result = described({*inner, std::string(property(inner->heading, "type")), owner.external_paths}, file);
            result.resource_text = owner.extracted(*inner, [&](std::string_view path) {
                return project_.resource_path(project_.resolve(path, file.parent_path()));
            });
        } else if (const std::string_view path = owner.path_of(value); !path.empty()) {
            result = read_material(project_.resolve(path, file.parent_path()));
        } else {
            return std::nullopt;
        }
        const auto [same, is_new] =
            known_[chain_.back()].materials.try_emplace({result.resource, result.resource_text}, tree.materials.size());
        if (is_new) tree.materials.push_back(std::move(result));
        return same->second;
    }

    Result<std::vector<ModelPart>> primitive(std::string_view type, const TextSection& settings,
                                             const TextResource& owner, const Path& file, ModelTree& tree) {
        std::optional<ModelPart> part = primitive_mesh(type, settings);
        if (!part) return Error{fmt::format("Trowel does not read a {} from a scene", type)};
        part->material = add_material(owner, file, property(settings.values, "material"), tree).value_or(0);
        return std::vector{*std::move(part)};
    }

    Result<std::vector<ModelPart>> mesh_of(const TextResource& scene, const TextSection& node, ModelTree& tree) {
        const Path file = chain_.back();
        const std::string_view value = property(node.values, "mesh"), path = scene.path_of(value);
        if (const TextSection* mesh = scene.sub_resource(value))
            return primitive(property(mesh->heading, "type"), *mesh, scene, file, tree);
        if (path.empty()) return std::vector<ModelPart>();
        if (extension_of(path) == ".tres") {
            const Path mesh_file = project_.resolve(path, file.parent_path());
            const Result<TextResource> mesh = read_resource(mesh_file);
            return mesh ? primitive(mesh->type, *mesh, *mesh, mesh_file, tree) : mesh.error();
        }
        const Result<ModelTree>& inner = read_once(path);
        Result<Model> model = inner ? flatten(*inner) : inner.error();
        if (!model) return model.error();
        const auto [first, is_new] = known_[file].meshes.try_emplace(&*inner, tree.materials.size());
        if (is_new) tree.materials.insert(tree.materials.end(), model->materials.begin(), model->materials.end());
        for (ModelPart& part : model->parts) part.material += first->second;
        return std::move(model->parts);
    }

    Result<ModelTree> read_scene(const Path& file) {
        const auto failure = [&](std::string_view cause) { return Error{fmt::format("{}: {}", file.string(), cause)}; };
        const Result<TextResource> scene = read_resource(file);
        if (!scene) return scene.error();
        if (scene->nodes.empty()) return failure("the scene has no nodes");
        ModelTree tree{.materials = {{.albedo = {0.8f, 0.8f, 0.8f, 1}}}};  // For a mesh that names none.
        std::vector<std::string> paths = {"."};
        std::map<std::string, size_t, std::less<>> by_path = {{".", 0}};
        std::map<const ModelTree*, uint32_t> first_materials;
        size_t triangles = 0;
        const auto add = [&](ModelObject object) {
            std::ranges::replace_if(object.name, [](char c) { return c == '.' || c == ':' || c == '/'; }, '_');
            paths.push_back(object.parent == 0 ? object.name : paths[object.parent] + "/" + object.name);
            constexpr size_t longest_path = 2048;  // Or deep nesting would cost its square.
            if (paths.back().size() > longest_path) paths.back() = std::string("?");
            by_path.try_emplace(paths.back(), tree.objects.size());
            tree.objects.push_back(std::move(object));
            return tree.objects.size() - 1;
        };
        for (const TextSection& node : scene->nodes) {
            const std::string name(property(node.heading, "name")), type(property(node.heading, "type"));
            const std::string_view instance = scene->path_of(property(node.heading, "instance"));
            const auto leave_out = [&](const Error& error) { tree.left_out.push_back(name + ": " + error.message); };
            size_t own = 0;
            if (&node == scene->nodes.data()) {
                tree.objects[0].name = name;
            } else {
                // A node with no type of its own changes one that an instance has brought in.
                const std::string parent(property(node.heading, "parent"));
                const bool is_new = !type.empty() || !instance.empty();
                const auto found = by_path.find(is_new          ? parent
                                                : parent == "." ? name
                                                                : fmt::format("{}/{}", parent, name));
                if (found == by_path.end()) continue;
                own = is_new ? add({name, found->second}) : found->second;
            }

            if (const Result<ModelTree>* inner = instance.empty() ? nullptr : &read_once(instance); inner && *inner) {
                const ModelTree& from = **inner;
                const auto [first, is_new] = first_materials.try_emplace(&from, tree.materials.size());
                if (is_new) {
                    tree.materials.insert(tree.materials.end(), from.materials.begin(), from.materials.end());
                    tree.left_out.insert(tree.left_out.end(), from.left_out.begin(), from.left_out.end());
                }
                tree.scripted |= from.scripted;
                const size_t before = tree.objects.size() - 1;
                for (size_t k = 0; k < from.objects.size(); ++k) {
                    ModelObject copy = from.objects[k];
                    triangles += triangle_count(copy.parts);
                    for (ModelPart& part : copy.parts) part.material += first->second;
                    if (k == 0) {
                        tree.objects[own] = {name, tree.objects[own].parent, copy.transform, copy.visible, copy.parts};
                    } else {
                        copy.parent = copy.parent == 0 ? own : before + copy.parent;
                        add(std::move(copy));
                    }
                }
            } else if (inner) {
                leave_out(inner->error());
            }

            ModelObject& object = tree.objects[own];
            take_transform(node, object.transform);
            if (node.values.contains("visible")) object.visible = node.flag("visible");
            tree.scripted |= property(node.values, "script").find("Resource(") != std::string_view::npos;
            const bool is_solid = type.starts_with("CSG") && type != "CSGCombiner3D" && type != "CSGMesh3D";
            if (type.starts_with("CSG") && node.number("operation", 0) != 0) {
                leave_out({"Trowel does not cut one CSG shape with another"});
                object.visible = false;
            } else if (is_solid || (node.values.contains("mesh") && !type.ends_with("Particles3D"))) {
                Result<std::vector<ModelPart>> parts =
                    is_solid ? primitive(type, node, *scene, file, tree) : mesh_of(*scene, node, tree);
                if (!parts) leave_out(parts.error());
                object.parts = parts ? *std::move(parts) : std::vector<ModelPart>();
                triangles += triangle_count(object.parts);
            }
            for (size_t k = 0; k < object.parts.size(); ++k)
                for (const std::string& key : {fmt::format("surface_material_override/{}", k), {"material_override"}})
                    if (const auto material = add_material(*scene, file, property(node.values, key), tree))
                        object.parts[k].material = *material;
            if (const Status fits = check_model_size(tree.objects.size(), triangles); !fits)
                return failure(fits.error().message);
        }
        return tree;
    }

    /// Where in a scene's materials those are that it has taken in.
    struct Known {
        std::map<std::pair<Path, std::string>, uint32_t> materials;  ///< By file, or by text.
        std::map<const ModelTree*, uint32_t> meshes;
    };

    std::map<Path, Known> known_;
    const Project& project_;
    std::vector<Path>& sources_;
    std::vector<Path> chain_;  ///< The scenes that led to the file being read, and that file.
    std::map<Path, Result<ModelTree>> read_;
};

}  // namespace

bool is_model_file(const Path& file) {
    constexpr std::string_view extensions[] = {".glb", ".gltf", ".obj", ".tscn"};
    return std::ranges::count(extensions, extension_of(file)) > 0 || vcm::is_model_file(file);
}

Result<Model> read_model(const Path& file, const Project& project, std::string_view node, std::vector<Path>* sources) {
    std::vector<Path> unwanted;
    return within_memory(file, [&]() -> Result<Model> {
        Result<ModelTree> tree = Assembler(project, sources ? *sources : unwanted).read(file);
        if (!tree) return tree.error();
        Result<Model> model = flatten(*std::move(tree), node);
        if (!model) return Error{file.string() + ": " + model.error().message};
        return model;
    });
}

}  // namespace trowel
