#pragma once

#include <functional>

#include "engine/core/process.h"

namespace trowel::test {

/// A virtual X screen of its own, with software OpenGL and no window manager.
class Screen {
public:
    /// `note_file` is where the server may write which display it took.
    explicit Screen(const Path& note_file);

    const std::string& display() const { return display_; }
    int server_id() const { return server_.id(); }

private:
    Process server_;
    std::string display_;
};

/// Polls until `done` or a generous deadline, and returns which.
bool eventually(const std::function<bool()>& done);

}  // namespace trowel::test
