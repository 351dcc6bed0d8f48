#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace trowel {

/// Text keys and values, in byte order of the keys.
using Properties = std::map<std::string, std::string, std::less<>>;

/// The value of `key`, or nothing if it is absent.
inline std::string_view property(const Properties& properties, std::string_view key) {
    const auto found = properties.find(key);
    return found == properties.end() ? std::string_view() : found->second;
}

/// A key that Trowel does not use and writes back unchanged. The value stays in the map container's encoding.
struct UnknownKey {
    std::string key;
    std::string value;
};
using UnknownKeys = std::vector<UnknownKey>;

}  // namespace trowel
