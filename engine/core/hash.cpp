#include "engine/core/hash.h"

#include <bit>
#include <cstring>

namespace trowel {

static_assert(std::endian::native == std::endian::little, "The file formats are copied to and from memory as is");

void Fnv1a::add(std::string_view bytes) {
    constexpr uint64_t prime = 0x100000001B3;
    constexpr uint64_t prime4 = prime * prime * prime * prime;
    uint64_t state = state_;
    size_t at = 0;
    for (; at + 4 <= bytes.size(); at += 4) {
        uint32_t word = 0;
        std::memcpy(&word, &bytes[at], 4);
        // A zero byte only multiplies, and most words of a map are a small number and three zeros.
        if (word < 256) {
            state = (state ^ word) * prime4;
        } else {
            state = (state ^ (word & 255)) * prime;
            state = (state ^ (word >> 8 & 255)) * prime;
            state = (state ^ (word >> 16 & 255)) * prime;
            state = (state ^ (word >> 24)) * prime;
        }
    }
    for (; at < bytes.size(); ++at) state = (state ^ static_cast<uint8_t>(bytes[at])) * prime;
    state_ = state;
}

}  // namespace trowel
