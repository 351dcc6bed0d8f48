#pragma once

#include <functional>

#include "engine/formats/import/source_text.h"
#include "engine/map/entity_class.h"

namespace trowel::fgd {

/// A class as it is written, without what it inherits.
struct Definition {
    std::string name;
    std::vector<std::string> bases;
    EntityClass own;  ///< A base class has no form.
    bool has_color = false, has_box = false;
};

/// Calls `include` and `define` in the order of the text.
void parse(std::string_view text, Findings& findings, const std::function<void(std::string_view, Place)>& include,
           const std::function<void(Definition)>& define);

}  // namespace trowel::fgd
