#pragma once

#include "engine/map/map.h"
#include "engine/project/project.h"

namespace trowel {

/// What an instance brings in: its prefab's exported nodes, moved into place and renamed, nested instances included.
struct Expansion {
    Map content;                        ///< Without layers or instances. Nodes keep the ids of their own files.
    std::vector<std::string> problems;  ///< Prefabs that were left out, and why.
    bool has_cycle = false;
};

/// Reads each prefab file once.
class Prefabs {
public:
    static constexpr size_t max_depth = 8;
    static constexpr size_t max_nodes = 500000;  ///< That one instance brings in.

    /// `map_file` is the map that holds the instances. It may be empty.
    Prefabs(Project project, const Path& map_file);

    Expansion expand(const Instance& instance);
    /// Whether `file` is one of those that have been asked for.
    bool has_read(const Path& file) const;
    /// Whether any of those has been changed, made or removed since.
    bool outdated() const;

private:
    struct Walk;
    struct File {
        std::filesystem::file_time_type modified;
        Result<Map> map;
    };

    void place(const Instance& instance, const Transform& outer, const std::string& outer_prefix, NodeRef parent,
               Walk& walk);

    Project project_;
    Path map_file_;
    std::map<Path, File> files_;
};

}  // namespace trowel
