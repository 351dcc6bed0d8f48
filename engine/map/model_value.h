#pragma once

#include "engine/core/files.h"
#include "engine/map/problem.h"

namespace trowel {

/// What an open model file holds. It lies in the header of a map whose nodes show it, so that the views, the tools and
/// the history serve it as they do a level.
class ModelValue {
public:
    virtual ~ModelValue() = default;

    virtual DocumentKind kind() const = 0;
    /// Those that it can be saved with, its own first.
    virtual std::vector<std::string> extensions() const = 0;
    /// What saving it as `file` writes.
    virtual Result<std::string> bytes(const Path& file) const = 0;
    /// About how much memory it takes, for the history's budget.
    virtual size_t footprint() const = 0;
    /// For the list of problems, in place of a map's check.
    virtual std::vector<Problem> problems() const { return {}; }
    /// `edit` changed only the nodes that show this value, from `before` to `after`. Returns the edit to `after` that
    /// brings the value and its nodes back in step, or why the file cannot hold such a change.
    virtual Result<Edit> follow(const Map& before, const Map& after, const Edit& edit) const = 0;
};

}  // namespace trowel
