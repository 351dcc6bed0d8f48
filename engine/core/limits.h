#pragma once

// How much Trowel takes from a file. docs/limits.md lists these, and a test holds it to them.

#include <cstddef>
#include <cstdint>

namespace trowel::limits {

// Trowel's own maps.
constexpr uintmax_t map_mebibytes = 2048;
constexpr size_t unpacked_mebibytes = 1024;
constexpr size_t map_chunks = 100000;
constexpr size_t map_nodes = 4000000;
constexpr size_t nodes_set_aside = 10000;

// All the instances of one map together, or of one .vmf.
constexpr size_t instance_depth = 8;
constexpr size_t instanced_nodes = 500000;
constexpr size_t instanced_faces = 4000000;

}  // namespace trowel::limits
