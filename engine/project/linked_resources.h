#pragma once

#include "engine/project/project.h"
#include "engine/project/text_resource.h"

namespace trowel {

/// A file's main resource, or one that is embedded in it.
struct LinkedResource {
    std::string path;  ///< Of the file.
    const TextResource* file = nullptr;
    const TextSection* own = nullptr;
};

/// Follows the references between a project's .tres files. It reads and watches each once, and owns what it hands out.
class LinkedResources {
public:
    explicit LinkedResources(const Project& project) : project_(project) {}

    /// `path` may end with `::` and the id of an embedded resource.
    Result<LinkedResource> open(const std::string& path);
    /// The path of what an `ExtResource` or a `SubResource` names, in the form that `open` takes. Else nothing.
    std::string path_of(const LinkedResource& from, const TextValue& value) const;
    /// Whether its script is the one in the file `script_file` with the class name `name`, or extends that.
    bool is(const LinkedResource& resource, std::string_view name, std::string_view script_file) const;

private:
    const Project& project_;
    std::map<std::string, Result<TextResource>> files_;
    uintmax_t bytes_ = 0;
};

}  // namespace trowel
