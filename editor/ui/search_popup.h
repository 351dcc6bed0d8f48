#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace trowel {

struct Suggestion {
    std::string value;
    std::string aside, help;
    std::string label;  ///< If it is not the value.
};

using Suggestions = std::function<std::vector<Suggestion>()>;

/// A search box over a list, in the popup `id` once that has been opened. `list` is called when it opens. With
/// `any_text`, what has been typed is on offer too. Returns what was chosen, in the frame that it was.
std::optional<std::string> search_popup(const char* id, const char* hint, const Suggestions& list, bool any_text);

/// Looks like a field that holds `text`, and opens such a popup, in which any text may be typed.
std::optional<std::string> completing_field(const char* id, const std::string& text, float width, unsigned color,
                                            const Suggestions& list);

}  // namespace trowel
