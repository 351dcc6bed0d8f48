#include "engine/project/image_import.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/project/image.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

bool have_same_content(const Path& a, const Path& b) {
    const Result<std::string> first = read_file(a), second = read_file(b);
    return first && second && *first == *second;
}

/// Without what a material's name cannot have, or what would hide the file.
std::string usable_stem(const Path& file) {
    std::string stem(trim(file.stem().string()));
    const bool is_text = is_utf8(stem);
    for (char& letter : stem) {
        const auto byte = static_cast<unsigned char>(letter);
        if (letter == '*' || letter == '\\' || letter == '"' || byte < ' ' || (byte > '~' && !is_text)) letter = '_';
    }
    return stem.empty() || stem.starts_with('.') ? "_" + stem : stem;
}

}  // namespace

bool is_image_name(const Project& project, const Path& file) {
    return std::ranges::any_of(project.settings.image_extensions, [&](const std::string& extension) {
        return extension_of(file) == (extension.starts_with('.') ? "" : ".") + fold_case(extension);
    });
}

Result<Name> import_image(const Project& project, const Path& file, const std::string& folder) {
    if (project.is_starter)
        return Error{"Save the map inside a Godot project first, so that the image has somewhere to go."};
    if (!is_image_name(project, file))
        return Error{file.string() + ": its extension is not among the project's image_extensions"};
    if (const Result<Image> image = read_image(file); !image) return image.error();
    const MaterialCatalog catalog(project);
    std::error_code error;
    const std::string inside = fs::relative(file, project.texture_folder(), error).replace_extension().generic_string();
    if (fs::equivalent(catalog.find_image(inside), file, error)) return Name(inside);

    for (int number = 1;; ++number) {
        const std::string stem = usable_stem(file) + (number > 1 ? fmt::format("_{}", number) : "");
        const std::string name = (Path(folder) / stem).generic_string();
        const Path known = catalog.find_image(name), target = project.texture_folder() / (name + extension_of(file));
        if (!known.empty() && have_same_content(known, file))
            return Name(name.substr(0, name.size() - stem.size()) + known.stem().string());
        // A name such as "sky" or "clip" would make it a tool material, which the game does not draw.
        const Material taken = catalog.describe(Name(name));
        if (!known.empty() || !taken.file.empty() || !taken.albedo_image.empty() || taken.albedo_pixels ||
            tool_material(project.settings, Name(stem)) != ToolMaterial::none ||
            fs::exists(fs::symlink_status(target, error)))
            continue;
        fs::create_directories(target.parent_path(), error);
        if (!error) fs::copy_file(file, target, error);
        if (error) return Error{fmt::format("{}: cannot be written: {}", target.string(), error.message())};
        return Name(name);
    }
}

}  // namespace trowel
