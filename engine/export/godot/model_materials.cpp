#include "engine/export/godot/model_materials.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/text.h"
#include "engine/export/godot/models.h"
#include "engine/project/image_import.h"
#include "engine/project/material.h"

namespace trowel::godot {
namespace {

namespace fs = std::filesystem;

/// Safe as a file's name on every system, and as part of a material's.
std::string plain_stem(std::string_view name, std::string_view fallback) {
    constexpr size_t longest = 80;
    std::string stem(trim(name));
    const bool keeps_letters = is_utf8(stem) && stem.size() <= longest;
    stem.resize(std::min(stem.size(), longest));
    for (char& letter : stem)
        if (const auto byte = static_cast<unsigned char>(letter);
            byte > '~' ? !keeps_letters : !std::isalnum(byte) && byte != '-')
            letter = '_';
    return stem.empty() ? std::string(fallback) : stem;
}

bool holds(const Path& file, std::string_view content) {
    const Result<std::string> known = read_file(file);
    return known && *known == content;
}

bool has_image(const ModelMaterial& material) {
    return !material.image.empty() || !material.image_bytes.empty();
}

class MaterialImporter {
public:
    MaterialImporter(const Project& project, const Path& file, Notes& notes)
        : project_(project), catalog_(project), folder_(plain_stem(file.stem().string(), "model")), notes_(notes) {
        if (tool_material(project.settings, Name(folder_ + "/material")) != ToolMaterial::none) folder_ += "_model";
    }

    Name name_for(const ModelMaterial& from, Name plain) {
        if (from.name.empty() && !has_image(from) && from.albedo == Color(1)) return plain;
        if (is_known(from)) return Name(from.name);
        const std::string stem = plain_stem(from.name, "material");
        for (int number = 1;; ++number) {
            const std::string name = folder_ + "/" + stem + (number > 1 ? fmt::format("_{}", number) : "");
            // A name such as "sky" or "clip" would make it a tool material, which the game does not draw.
            if (tool_material(project_.settings, Name(name)) != ToolMaterial::none && number == 1) continue;
            if (project_.is_starter) return ++unwritten, Name(name);
            if (!taken_.insert(fold_case(name)).second || !plan(from, name)) continue;
            for (const std::string& text : problems_) notes_.push_back({Note::Kind::missing, text});
            for (const auto& [target, content] : files_) write(target, content);
            return Name(name);
        }
    }

    const std::string& folder() const { return folder_; }
    size_t written = 0, unwritten = 0;

private:
    /// Trowel's exports name materials by their paths. A bare name may match by chance, so then the image has to as
    /// well.
    bool is_known(const ModelMaterial& from) const {
        if (from.name.empty() || !is_utf8(from.name)) return false;
        const Material known = catalog_.describe(Name(from.name));
        if (!known.problem.empty() || known.tool != ToolMaterial::none) return false;
        if (!has_image(from) || from.name.find('/') != std::string::npos) return true;
        const Result<std::string> bytes = from.image.empty() ? from.image_bytes : read_file(from.image);
        return bytes && holds(known.albedo_image, *bytes);
    }

    /// Lists the files that the material needs under this name. False if that would change or hide any other.
    bool plan(const ModelMaterial& from, const std::string& name) {
        files_.clear();
        problems_.clear();
        const auto link = [&](TextFile& text, const Path& image, std::string_view bytes, std::string_view suffix) {
            if (image.empty() && bytes.empty()) return std::string();
            const Result<std::string> content = image.empty() ? std::string(bytes) : read_file(image);
            if (!content || (!image.empty() && !is_image_name(project_, image))) {
                problems_.push_back(content ? image.string() + ": it is not an image that the project can use"
                                            : content.error().message);
                return std::string();
            }
            if (!image.empty() && !project_.resource_path(image).empty())
                return text.external("Texture2D", project_.resource_path(image));
            const std::string extension = !image.empty()                  ? extension_of(image)
                                          : bytes.starts_with("\xff\xd8") ? ".jpg"
                                                                          : ".png";
            const Path target = project_.texture_folder() / (name + std::string(suffix) + extension);
            files_.emplace_back(target, *content);
            return text.external("Texture2D", project_.resource_path(target));
        };
        std::string text = standard_material(from, link, false);
        const Path target = project_.material_folder() / (name + "." + project_.settings.material_extension);
        files_.emplace_back(target, std::move(text));
        const Material taken = catalog_.describe(Name(name));
        if ((!taken.file.empty() || !taken.albedo_image.empty() || taken.albedo_pixels) && taken.file != target)
            return false;
        return std::ranges::all_of(files_, [](const auto& file) {
            std::error_code error;
            return !fs::exists(fs::symlink_status(file.first, error)) || holds(file.first, file.second);
        });
    }

    void write(const Path& target, std::string_view content) {
        std::error_code error;
        if (fs::exists(target, error)) return;
        fs::create_directories(target.parent_path(), error);
        const Status done = write_file(target, content);
        done ? void(++written) : notes_.push_back({Note::Kind::missing, done.error().message});
    }

    const Project& project_;
    const MaterialCatalog catalog_;
    std::string folder_;
    Notes& notes_;
    std::set<std::string> taken_;
    std::vector<std::pair<Path, std::string>> files_;
    std::vector<std::string> problems_;
};

}  // namespace

std::vector<Name> import_materials(const Model& model, const Path& file, const Project& project, Name plain,
                                   Notes& notes) {
    MaterialImporter importer(project, file, notes);
    std::vector<Name> names(model.materials.size());
    for (const ModelPart& part : model.parts)
        if (names[part.material].empty())
            names[part.material] = importer.name_for(model.materials[part.material], plain);
    if (importer.written > 0)
        notes.push_back(
            {Note::Kind::converted, fmt::format("Wrote its materials as {} in {}/{}", counted(importer.written, "file"),
                                                project.settings.texture_folder, importer.folder())});
    if (importer.unwritten > 0)
        notes.push_back(
            {Note::Kind::missing,
             fmt::format("{} nowhere to go. Save the map inside a Godot project, and import the model again.",
                         counted(importer.unwritten, "material has", "materials have"))});
    return names;
}

}  // namespace trowel::godot
