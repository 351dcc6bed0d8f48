#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace trowel {

/// A dialog of text and buttons.
struct Prompt {
    struct Choice {
        std::string label;
        std::function<void()> action;  ///< May be empty.
        bool backs_out = false;
    };

    std::string title, text;
    /// Enter takes the first, which must lose nothing. Escape takes the one that backs out, or else the first.
    std::vector<Choice> choices = {{"OK"}};
    bool is_failure = false;

    /// The choice, once one is made.
    std::optional<Choice> draw() const;
};

}  // namespace trowel
