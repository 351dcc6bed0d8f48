#include "engine/project/linked_resources.h"

#include <fmt/format.h>

#include "engine/core/limits.h"
#include "engine/project/scene_classes.h"

namespace trowel {

Result<LinkedResource> LinkedResources::open(const std::string& path) {
    const size_t mark = std::min(path.find("::"), path.size());
    const std::string own_path = path.substr(0, mark);
    const Path file = project_.resolve(own_path, project_.root);
    auto found = files_.find(own_path);
    if (found == files_.end()) {
        project_.scenes->watch(file);
        if (std::error_code error; std::filesystem::is_regular_file(file, error))
            bytes_ += std::filesystem::file_size(file, error);
        if (bytes_ > limits::definition_mebibytes << 20)
            return Error{fmt::format("{}: with the resources before it, it is larger than {} MiB", file.string(),
                                     limits::definition_mebibytes)};
        if (has_ending(own_path, ".res"))
            return Error{file.string() + ": a binary resource cannot be read. Save it as a .tres in Godot"};
        found = files_.emplace(own_path, read_text_resource(file)).first;
    }
    if (!found->second) return found->second.error();
    const TextResource& resource = *found->second;
    if (mark == path.size()) return LinkedResource{own_path, &resource, &resource};
    const auto inner = resource.sub_resources.find(path.substr(mark + 2));
    if (inner == resource.sub_resources.end())
        return Error{fmt::format("{}: it holds no resource {}", file.string(), path.substr(mark + 2))};
    return LinkedResource{own_path, &resource, &inner->second};
}

std::string LinkedResources::path_of(const LinkedResource& from, const TextValue& value) const {
    if (value.type == "SubResource") return from.path + "::" + value.text;
    const std::string_view path = property(from.file->external_paths, value.text);
    if (value.type != "ExtResource" || path.empty()) return "";
    return project_.resource_path(project_.resolve(path, project_.resolve(from.path, project_.root).parent_path()));
}

bool LinkedResources::is(const LinkedResource& resource, std::string_view name, std::string_view script_file) const {
    const std::string script = path_of(resource, resource.own->value("script"));
    if (script.ends_with(script_file)) return true;
    // The add-on's own scripts say by their names what they are, so they need not be there.
    if (script.find("/func_godot_fgd_") != std::string::npos) return false;
    for (const auto& [path, parsed] : project_.scenes->lineage(script))
        if (parsed->extends.text == name || parsed->extends.text.ends_with(script_file)) return true;
    return false;
}

}  // namespace trowel
