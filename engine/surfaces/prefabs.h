#pragma once

#include "engine/map/map.h"
#include "engine/project/project.h"

namespace trowel {

/// What an instance brings in: its prefab's exported nodes, moved into place and renamed, nested instances included.
struct Expansion {
    /// What counts toward the limits on all of a map's instances together.
    struct Size {
        size_t nodes = 0;
        size_t parts = 0;  ///< Faces, placements and the like.
    };

    Map content;                        ///< Without layers or instances. Nodes keep the ids of their own files.
    std::vector<std::string> problems;  ///< Prefabs that were left out, and why.
    bool has_cycle = false;
    bool refused = false;  ///< Over a cycle or a limit, which makes the problems errors.
    Size size;
};

/// Reads each prefab file once.
class Prefabs {
public:
    /// `map_file` is the map that holds the instances. It may be empty.
    Prefabs(Project project, const Path& map_file);

    /// Empty if it would take those made so far past a limit.
    Expansion expand(const Instance& instance);
    /// For an expansion that is no longer in the map, so that it stops counting toward the limits.
    void release(const Expansion& expansion);
    /// Whether `file` is one of those that have been asked for.
    bool has_read(const Path& file) const;
    /// Whether any of those has been changed, made or removed since.
    bool outdated() const;

private:
    struct File;
    struct Walk;

    /// `holder` is the prefab that names it, or null for the map.
    const File& file_at(const std::string& path, const File* holder);
    /// Whether the walk goes on into `file`. If not, it notes why.
    bool enters(const File& file, Walk& walk) const;
    void measure(const File& file, Walk& walk);
    void place(const Instance& instance, const Transform& outer, const std::string& outer_prefix, NodeRef parent,
               Walk& walk);

    Project project_;
    Path map_file_;
    std::map<Path, std::shared_ptr<const File>> files_;
    std::map<const File*, std::map<std::string, const File*>> named_in_;
    std::map<const File*, Expansion> measured_;  ///< Without content.
    Expansion::Size used_;
};

}  // namespace trowel
