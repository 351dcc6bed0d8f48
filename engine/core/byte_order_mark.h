#pragma once

#include <string_view>

namespace trowel {

/// The size of the mark that some editors put at the start of UTF-8 text, or 0 if there is none.
inline size_t byte_order_mark_size(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

}  // namespace trowel
