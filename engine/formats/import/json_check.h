#pragma once

#include <cstdint>
#include <string_view>

#include "engine/core/result.h"

namespace trowel {

struct JsonLimits {
    size_t depth = SIZE_MAX, keys = SIZE_MAX, values = SIZE_MAX;
    bool allows_comments = false;
};

/// Whether `text` is JSON within these limits, or else where and why not. It builds nothing, so call it before a parser
/// whose tree would take many times the text's memory, or is copied by recursion.
Status check_json(std::string_view text, const JsonLimits& most = {});

}  // namespace trowel
