#include "engine/project/wad_textures.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/project/named_files.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

std::string palette_for(const Path& wad_file, const Project& project) {
    const Result<std::string> bytes = read_file_up_to(find_named_file("palette.lmp", wad_file, project), 1);
    return bytes && bytes->size() >= palette_bytes ? bytes->substr(0, palette_bytes) : "";
}

/// On every system, and not a hidden one.
bool is_plain_file_name(std::string_view name) {
    // Windows takes these for devices, in any folder and with any extension.
    const std::string stem = fold_case(trim(name.substr(0, name.find('.'))));
    if (stem == "con" || stem == "prn" || stem == "aux" || stem == "nul" ||
        (stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) && stem[3] >= '1' && stem[3] <= '9'))
        return false;
    return !name.empty() && name[0] != '.' && name.find_first_of("/\\:?\"<>|") == std::string_view::npos &&
           std::ranges::none_of(name, [](char letter) { return is_blank(letter) && letter != ' '; });
}

}  // namespace

std::string Extraction::summary(const Path& folder) const {
    return fmt::format("Wrote {} into {}{}", counted(written, "texture"), folder.string(),
                       kept == 0 ? "" : fmt::format("; {} there already", counted(kept, "was", "were")));
}

WadTextures::WadTextures(std::span<const Path> files, const Project& project) {
    std::set<Path> seen;
    size_t pixels = 0;
    for (const Path& file : files) {
        if (!seen.insert(file).second) continue;
        Result<Wad> wad = load_wad(file);
        if (!wad) {
            notes_.push_back({Note::Kind::unreadable, wad.error().message});
            continue;
        }
        for (const WadTexture& texture : wad->textures) pixels += texture.indices.size();
        if (pixels > limits::all_wads_mebibytes << 20) {
            notes_.push_back(
                {Note::Kind::unreadable,
                 fmt::format("{}: it and any later WADs are left out, since the map's WADs are past the limit of {}",
                             file.string(), mebibytes(limits::all_wads_mebibytes))});
            break;
        }
        for (const Note& note : wad->notes)
            notes_.push_back({note.kind, fmt::format("{}: {}", file.string(), note.text)});
        if (wad->palette.empty() && std::ranges::count(wad->textures, "", &WadTexture::palette) > 0) {
            wad->palette = palette_for(file, project);
            if (wad->palette.empty())
                notes_.push_back({Note::Kind::missing,
                                  file.string() + ": its textures are grey until the game's palette.lmp is beside it"});
        }
        const auto palette = std::make_shared<const std::string>(std::move(wad->palette));
        for (WadTexture& texture : wad->textures) {
            std::string key = fold_case(texture.name);
            if (!key.empty()) entries_.try_emplace(std::move(key), Entry{std::move(texture), palette});
        }
    }
}

std::vector<Name> WadTextures::names() const {
    std::vector<Name> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) all.emplace_back(entry.texture.name);
    return all;
}

bool WadTextures::contains(Name name) const {
    return entries_.contains(fold_case(name.str()));
}

std::shared_ptr<const Image> WadTextures::image(Name name) const {
    const auto found = entries_.find(fold_case(name.str()));
    if (found == entries_.end()) return nullptr;
    const auto& [texture, palette] = found->second;
    return std::make_shared<Image>(Image{{texture.width, texture.height}, pixels_of(texture, *palette)});
}

Result<Extraction> WadTextures::extract(std::span<const Name> names, const Path& folder) const {
    std::set<std::string> present;
    std::error_code error;
    for (fs::directory_iterator at(folder, error); at != fs::directory_iterator(); at.increment(error))
        present.insert(fold_case(at->path().filename().string()));

    Extraction result;
    std::map<std::string, std::pair<Name, Path>> wanted;
    for (const Name name : names) {
        const auto found = entries_.find(fold_case(name.str()));
        if (found == entries_.end()) continue;
        const auto& [texture, palette] = found->second;
        if (texture.palette.empty() && palette->empty())
            return Error{"A WAD2 file has no colours of its own. Put the game's palette.lmp beside it first."};
        // A liquid's * cannot be in a file's name on Windows, so materials are found without it.
        std::string stem = texture.name;
        std::erase(stem, '*');
        const std::string file = stem + ".png", key = fold_case(file);
        const auto skip = [&](std::string_view why) {
            result.notes.push_back(
                {Note::Kind::skipped, fmt::format("skipped the texture {}: {}", excerpt(texture.name), why)});
        };
        if (!is_plain_file_name(stem)) {
            skip("a file cannot have that name");
        } else if (present.contains(key)) {
            ++result.kept;
        } else if (stem != texture.name && contains(Name(stem))) {
            skip("its file would be that of " + excerpt(stem));
        } else {
            wanted.try_emplace(key, name, folder / file);
        }
    }
    if (!wanted.empty() && !fs::create_directories(folder, error) && error)
        return Error{fmt::format("{}: cannot be made: {}", folder.string(), error.message())};

    std::vector<std::pair<Name, Path>> jobs;
    jobs.reserve(wanted.size());
    for (auto& [key, job] : wanted) jobs.push_back(std::move(job));
    std::vector<Status> outcomes(jobs.size());
    parallel_for(jobs.size(), 1, [&](size_t at) {
        const Result<std::string> png = encode_png(*image(jobs[at].first));
        outcomes[at] = png ? write_file(jobs[at].second, *png, Backup::none, Sync::skip) : png.error();
    });
    for (const Status& outcome : outcomes)
        if (!outcome) return outcome.error();
    result.written = jobs.size();
    return result;
}

}  // namespace trowel
