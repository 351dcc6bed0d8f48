#pragma once

#include <stop_token>

#include "engine/core/files.h"
#include "engine/map/light_map.h"
#include "engine/map/problem.h"

namespace trowel {

/// The atlas has at most this many texels a side. The texels grow until the map fits.
constexpr int largest_atlas = 4096;

/// How a bake is run and watched. None of it changes the result.
struct BakeJob {
    std::stop_token stop;
    /// From 0 to 1, some hundreds of times in all. On any thread of the bake, but one call at a time.
    std::function<void(double)> on_progress;
    /// Ever better light maps, on the calling thread, not including the result. A large map starts with a coarse one,
    /// whose charts differ from the rest.
    std::function<void(LightMapPtr)> on_pass;
    int threads = 0;  ///< 0 is one for each core.
};

struct BakeReport {
    LightMapPtr light_map;          ///< Null after an error among the problems, or if it was stopped.
    std::vector<Problem> problems;  ///< A map with nothing to light, or nothing to light it, is an error.
    size_t lit_texels = 0;          ///< Without borders, gaps and those that are buried.
    double seconds = 0;

    /// One line on a bake that has a light map.
    std::string summary() const;
};

/// Takes seconds to minutes, so give it a snapshot and a thread. Its workers give way to other parallel work.
/// `file` is where the map is stored, or empty. gtm::store_bake puts the result in the map.
BakeReport bake_light(const Map& map, const Path& file, const BakeSettings& settings, const BakeJob& job = {});

/// The size, texel size, charts and nodes that such a bake would have, without any texels. It costs about as much as
/// meshing the map.
BakeReport lay_out_charts(const Map& map, const Path& file, const BakeSettings& settings);

/// What LightMap::scene is while the bake is up to date, as far as the map alone can tell: it does not read prefabs,
/// models or images. It hashes every node.
uint64_t scene_hash(const Map& map);

}  // namespace trowel
