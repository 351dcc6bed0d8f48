#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace trowel {

/// 64-bit FNV-1a, which the map format uses for content ids and fingerprints.
class Fnv1a {
public:
    void add(std::string_view bytes);

    template <class T>
        requires std::is_trivially_copyable_v<T>
    void add_bytes_of(const T& value) {
        add({reinterpret_cast<const char*>(&value), sizeof value});
    }

    uint64_t value() const { return state_; }

private:
    uint64_t state_ = 0xCBF29CE484222325;
};

}  // namespace trowel
