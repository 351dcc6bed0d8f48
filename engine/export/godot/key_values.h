#pragma once

#include "engine/export/godot/text_file.h"
#include "engine/export/level.h"

namespace trowel::godot {

/// Godot reads a number without a point as an int.
std::string float_text(double number);

/// Turns the text of entities' keys into values of a scene. Text only ever becomes a string, numbers, a path to a
/// node of the level, or a reference to a file that the project has.
class KeyValues {
public:
    /// `names` are those of the entities' nodes, and `scene_path` is the res:// path of `scene`.
    KeyValues(const Level& level, const std::vector<std::string>& names, std::string scene_path, TextFile& scene);

    /// In Godot's spelling, for the type of the property that `key` sets.
    Result<std::string> value(const EntityKey& key, std::string_view text, const LevelEntity& entity);
    /// The res:// path of a file that Godot can load as a `type`. Any other would stop the whole level from loading.
    Result<std::string> loadable(std::string_view path, std::string_view type);
    Result<std::string> resource(std::string_view path, std::string_view type);

private:
    Result<std::string> node_paths(std::string_view target, bool many, const LevelEntity& from) const;
    bool leads_to_level(const std::string& path);

    const Level& level_;
    const std::string scene_path_;
    TextFile& scene_;
    std::multimap<std::string, std::string, std::less<>> nodes_;  ///< Their paths, by `targetname`.
    std::map<std::string, bool> leads_to_level_;
    std::map<std::string, Result<std::string>> loadable_;  ///< By type and path.
};

}  // namespace trowel::godot
