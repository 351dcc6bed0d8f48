#pragma once

#include <mutex>

#include "engine/formats/gdscript/gdscript.h"
#include "engine/project/project.h"

namespace trowel {

/// What a scene's root has, of its own or by inheritance.
struct SceneRoot {
    std::string script;  ///< Empty if it has none in a file.
    Mat3 basis{1};
};

/// The scenes and scripts of a project as entity classes. A file or folder is read when it is first asked for, and is
/// watched from then on. Paths start with `res://`. Safe on any thread.
class SceneClasses {
public:
    /// A script and its path, then those that it extends.
    using Lineage = std::vector<std::pair<std::string, const gdscript::Script*>>;

    explicit SceneClasses(const Path& top) : place_{.root = top} {}

    /// Before any class is handed out.
    void use_settings(const ProjectSettings& settings) { place_.settings = settings, scenes_.clear(); }

    /// Null if there is no such scene. Valid as long as this is.
    const EntityClass* scene(Name path);
    /// With all that it inherits. Nothing if there is no such file.
    std::optional<EntityClass> script(const std::string& path);
    /// All but the levels that Trowel has built.
    std::vector<std::string> scene_paths() { return paths_ending(".tscn"); }
    /// The scripts that have a `class_name`, by that.
    Properties global_classes();
    /// The script with that `class_name`, or nothing.
    std::string script_named(const std::string& name);
    Lineage lineage(std::string path);
    /// Reads the scene each time.
    SceneRoot root_of(std::string path) const;

    /// Those straight in `folder`.
    std::vector<Path> fgd_files(const Path& folder);
    void watch(const Path& file);
    bool outdated();

private:
    using Time = std::filesystem::file_time_type;
    struct Listing {
        Time modified;
        std::vector<std::string> names;  ///< A folder's ends with a slash.
    };

    const std::vector<std::string>& names_in(const Path& folder);
    std::vector<std::string> paths_ending(std::string_view extension);
    std::string beside(const std::string& path, std::string_view relative) const;
    const gdscript::Script* parsed(const std::string& path);
    /// The scripts in which the last part of a name with dots is to be found, seen from `from`. `name` is cut to it.
    Lineage owner_of(std::string& name, Lineage from);
    void add_script(const std::string& path, EntityClass& to);
    bool add_scene(const std::string& path, EntityClass& to, size_t depth);

    Project place_;
    std::recursive_mutex mutex_;
    std::unordered_map<Name, std::optional<EntityClass>> scenes_;
    std::map<std::string, std::optional<gdscript::Script>> scripts_;
    std::optional<Properties> global_classes_;
    std::map<std::string, Listing> folders_;
    std::map<std::string, Time> files_;
};

/// Godot takes extensions in any letter case. `extension` is in lower case.
bool has_ending(std::string_view path, std::string_view extension);

/// For a scene's `res://` path, without reading it.
ClassListing scene_listing(const std::string& path);

}  // namespace trowel
