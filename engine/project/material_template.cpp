#include "engine/project/material_template.h"

#include <fmt/format.h>

#include "engine/project/linked_resources.h"

namespace trowel {

Result<TextResource> read_material_template(const Project& project) {
    const std::string& path = project.settings.material_template;
    LinkedResources resources(project);
    const Result<LinkedResource> found = resources.open(path);
    if (!found) return found.error();
    TextResource material = *found->file;
    static_cast<TextSection&>(material) = *found->own;
    material.type = property(material.heading, "type");
    if (material.type != "StandardMaterial3D" && material.type != "ORMMaterial3D" && material.type != "ShaderMaterial")
        return Error{path + ": this is not a material for 3D"};
    for (auto& [id, file] : material.external_paths) file = resources.path_of(*found, {"ExtResource", id});
    return material;
}

void set_maps(TextResource& material, const Properties& images) {
    const bool is_shader = material.type == "ShaderMaterial";
    for (const auto& [kind, path] : images) {
        const std::string id = fmt::format("trowel_{}", material.external_paths.size());
        material.external_paths[id] = path;
        material.external_types[id] = "Texture2D";
        const std::string map = kind == "height" ? "heightmap" : kind;
        material.values[is_shader ? "shader_parameter/" + kind : map + "_texture"] =
            fmt::format(R"(ExtResource("{}"))", id);
        if (!is_shader && (kind == "normal" || kind == "emission" || kind == "ao" || kind == "height"))
            material.values[map + "_enabled"] = "true";
    }
}

}  // namespace trowel
