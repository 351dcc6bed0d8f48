#pragma once

// Builds and takes apart map files without the engine's help, so that tests do not compare the engine with itself.

#include <fmt/format.h>
#include <zstd.h>

#include <cstring>

#include "tests/support/support.h"

namespace trowel::test {

template <class T>
T value_at(std::string_view bytes, size_t offset) {
    REQUIRE(offset + sizeof(T) <= bytes.size());
    T value;
    std::memcpy(&value, &bytes[offset], sizeof value);
    return value;
}

template <class... T>
std::string bytes_of(T... values) {
    return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

inline std::string encoded_text(std::string text) {
    const auto size = static_cast<uint32_t>(text.size());
    text.resize((size + 3) / 4 * 4);
    return bytes_of(4, size) + text;
}

struct Chunk {
    std::string tag, payload;
};

inline std::vector<Chunk> chunks_of(std::string_view file) {
    std::vector<Chunk> chunks;
    for (size_t at = 12; at < file.size();) {
        const std::string_view stored = file.substr(at + 24, value_at<uint32_t>(file, at + 16));
        std::string payload(stored);
        if (value_at<uint32_t>(file, at + 8) & 1) {
            payload.resize(value_at<uint32_t>(file, at + 12));
            REQUIRE(ZSTD_decompress(payload.data(), payload.size(), stored.data(), stored.size()) == payload.size());
        }
        chunks.push_back({std::string(file.substr(at + 4, 4)), payload});
        at += 24 + stored.size();
    }
    return chunks;
}

/// With nothing compressed.
inline std::string container_of(const std::vector<Chunk>& chunks) {
    std::string file = "\x89GTM\r\n\x1a\n" + bytes_of(1);
    for (const auto& [tag, payload] : chunks) {
        const auto size = static_cast<uint32_t>(payload.size());
        file.append("\x89GTC" + tag).append(bytes_of(0, size, size, value_at<uint32_t>(tag, 0) ^ 0x47544D43));
        file += payload;
    }
    return file;
}

/// The encoded value of the first `key` in a payload, and all that follows it.
inline std::string_view after_key(std::string_view payload, const std::string& key) {
    const size_t at = payload.find(encoded_text(key));
    REQUIRE(at != std::string_view::npos);
    return payload.substr(at + encoded_text(key).size());
}

inline int64_t integer_of(std::string_view payload, const std::string& key) {
    const std::string_view value = after_key(payload, key);
    return value_at<uint32_t>(value, 0) == 2 ? value_at<int32_t>(value, 4) : value_at<int64_t>(value, 4);
}

/// A text map with `nodes` in one layer, whose id is 1. `top_keys` ends with a comma.
inline std::string map_text(std::string_view nodes, std::string_view top_keys = "") {
    return fmt::format(R"({{"format":"godottrench-map","version":1,{}"layers":[{{"id":1,"type":"layer",)"
                       R"("name":"Default","color":"#7e67e6ff","omit_from_export":false,"children":[{}]}}]}})",
                       top_keys, nodes);
}

inline Map parsed(std::string bytes) {
    return must(read_map(std::move(bytes), "level.gtm")).map;
}

inline std::string saved_binary(const Map& map) {
    return must(write_map(map, Encoding::binary));
}

inline NodeRef ref_with_id(const Map& map, NodeId id) {
    NodeRef found = root;
    map.for_each_below(root, [&](NodeRef ref) { found = map.node(ref).id == id ? ref : found; });
    REQUIRE(found != root);
    return found;
}

}  // namespace trowel::test
