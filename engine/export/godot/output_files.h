#pragma once

#include <map>
#include <mutex>
#include <set>

#include "engine/core/files.h"
#include "engine/map/problem.h"

namespace trowel::godot {

/// Beside the scene, for everything else that a build writes.
Path data_folder_of(const Path& scene);

/// Lists what the last build wrote, with a hash of each. It is written last, and only if something changed.
Path manifest_of(const Path& scene);

/// `dry` only finds out what would change.
enum class Writing { real, dry };

/// The files of one build. Whatever the last build did not leave exactly so is somebody's work, and is never lost.
class OutputFiles {
public:
    /// Failures, and files that were set aside, are added to `problems`.
    OutputFiles(Path scene, std::vector<Problem>& problems, Writing writing = Writing::real);

    /// `name` is in the data folder. A file that has this content already is not touched. Safe on any thread.
    void write(const std::string& name, std::string_view content);
    /// Writes the scene unless something has failed, and then removes what only earlier builds needed.
    void finish(std::string_view scene_text);

    /// Of the files so far, sorted.
    std::vector<std::string> names() const;
    const std::set<Path>& written() const { return written_; }
    const std::set<Path>& removed() const { return removed_; }

private:
    /// Of the contents, by name.
    using Hashes = std::map<std::string, std::string>;

    Path path_of(const std::string& name) const;
    bool is_as_built(const std::string& name, std::string_view content) const;
    Status set_aside(const Path& file);
    void remove_leftovers();
    void report(bool is_error, std::string message);

    const Path scene_;
    const Writing writing_;
    Hashes earlier_;
    std::mutex mutex_;
    Hashes current_;
    std::vector<Problem>& problems_;
    std::set<Path> written_, removed_;
};

}  // namespace trowel::godot
