#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Where new prefabs go: `prefabs` in the Godot project, or without one beside the map. Fails for an unsaved map.
Result<Path> prefab_folder(const Document& document);

/// The file for a name that the user has typed, which may have folders in it.
Result<Path> prefab_file(const Document& document, std::string_view name);

/// The file that an instance of this document places.
Path file_of(const Document& document, const Instance& instance);

struct NewPrefab {
    Map content;  ///< To be saved first. Its origin is the middle of its floor, on the grid.
    Step step;    ///< Replaces the selected objects by an instance of it.
};
Result<NewPrefab> make_prefab(const Document& document, const Path& file);

/// Around what an instance of `file` at the origin would bring in. Fails if none may be placed.
Result<Box> prefab_bounds(const Document& document, const Path& file);
Result<Step> place_prefab_step(const Document& document, const Path& file, const Vec3& at);

}  // namespace trowel
