#pragma once

#include <string>
#include <vector>

#include "engine/core/files.h"

namespace trowel::bench {

struct SurveyPlan {
    Path folder;
    size_t brushes;
    uint64_t seed;
    std::vector<std::string> maps;  ///< In place of a city of the next seed and the mixed scene.
    std::vector<std::string> rows;  ///< If there are any: only the rows that have one of these texts.
};

/// Times every command, tool, panel and verb on a map of 100 brushes and on large ones. Prints the slowest, and those
/// whose cost with a small selection grows with the map.
void survey(const SurveyPlan& plan);

}  // namespace trowel::bench
