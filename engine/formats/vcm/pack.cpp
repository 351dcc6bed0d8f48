#include "engine/formats/vcm/pack.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/formats/import/json_check.h"
#include "engine/formats/import/source_text.h"

namespace trowel::vcm {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// The pack's other files are the game's business, so one that cannot be read counts as empty.
Json object_in(const Path& file) {
    const Result<std::string> text = read_text_file(file, limits::vcm_pack_file_mebibytes);
    const bool is_sound = text && check_json(*text, {.depth = limits::json_depth, .allows_comments = true});
    Json json = is_sound ? Json::parse(*text, nullptr, false, true) : Json();
    return json.is_object() ? std::move(json) : Json::object();
}

std::vector<Path> sorted_entries(const Path& folder) {
    std::vector<Path> entries;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); at != fs::directory_iterator(); at.increment(error))
        entries.push_back(at->path());
    std::ranges::sort(entries);
    return entries;
}

bool is_present(const Path& path) {
    std::error_code error;
    return fs::exists(path, error);
}

/// An entry of a list in preload.json is a name, or an object with one.
std::string name_in(Json& entry) {
    const Json& name = entry.is_object() ? entry["name"] : entry;
    return name.is_string() ? name.get<std::string>() : "";
}

}  // namespace

std::string image_path(std::string texture) {
    std::ranges::replace(texture, ':', '/');
    return texture;
}

Pack::Pack(const Path& model_file) {
    if (model_file.empty()) return;
    std::error_code error;
    const Path file = fs::absolute(model_file, error).lexically_normal();
    Path own = file.parent_path();
    model_name_ = file.stem().string();
    for (Path folder = own; folder.has_relative_path(); folder = folder.parent_path()) {
        const bool holds_models = folder.filename() == "models";
        if (!holds_models && !is_present(folder / "package.json") && !is_present(folder / "project.godot")) continue;
        own = holds_models ? folder.parent_path() : folder;
        if (holds_models) model_name_ = file.lexically_relative(folder).replace_extension().generic_string();
        break;
    }

    // Packs lie in content/ or res/content/ of the game, whose own files are in res/.
    std::vector<Path> packs = {own};
    if (const Path shelf = own.parent_path(); shelf.filename() == "content") {
        const Path above = shelf.parent_path(), resources = above.filename() == "res" ? above : above / "res";
        for (const Path& folder : {shelf, resources / "content"})
            for (const Path& other : sorted_entries(folder))
                if (std::ranges::count(packs, other) == 0) packs.push_back(other);
        packs.push_back(resources);
    } else if (own.filename() == "res") {
        std::ranges::copy(sorted_entries(own / "content"), std::back_inserter(packs));
    }
    for (const Path& pack : packs) {
        if (pack == own || is_present(pack / "textures")) texture_folders_.push_back(pack / "textures");
        read_preload(pack, pack == own);
        if (slots_.empty()) read_blocks(pack / "blocks");
    }
}

void Pack::read_preload(const Path& folder, bool is_own) {
    Json preload = object_in(folder / "preload.json");
    for (Json& entry : preload["atlases"]) atlases_.push_back(name_in(entry));
    for (Json& entry : preload["models"])
        squashes_ |= is_own && entry.is_object() && name_in(entry) == model_name_ && entry["squash"] == true;
}

void Pack::read_blocks(const Path& folder) {
    for (const Path& file : sorted_entries(folder)) {
        if (extension_of(file) != ".json") continue;
        Json block = object_in(file);
        if (block["model-name"] != model_name_) continue;
        for (size_t slot = 0; slot < 6; ++slot) {
            const Json& faces = block["texture-faces"];
            const Json name = faces.is_array() && slot < faces.size() ? faces[slot] : block["texture"];
            if (name.is_string()) slots_[{'$', static_cast<char>('0' + slot)}] = "blocks:" + name.get<std::string>();
        }
        if (!slots_.empty()) return;
    }
}

Path Pack::image(std::string_view texture) const {
    if (const auto slot = slots_.find(texture); slot != slots_.end()) texture = slot->second;
    if (texture.starts_with('$') || texture.find("..") != std::string_view::npos) return {};
    const std::string path = image_path(std::string(texture)) + ".png";
    for (const Path& folder : texture_folders_)
        if (Path found = find_in_any_case(folder, path); !found.empty()) return found;
    return {};
}

std::string Pack::texture_name(std::string path) const {
    const size_t slash = path.rfind('/');
    if (slash != std::string::npos && std::ranges::count(atlases_, path.substr(0, slash)) > 0) path[slash] = ':';
    return path;
}

}  // namespace trowel::vcm
