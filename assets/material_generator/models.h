// The starter models: a few props and plants, in metres, standing on the origin.
#pragma once

#include <string>

namespace trowel::starter {

/// Writes them as GLB files into `folder`, which lies beside that of the materials. Throws if a write fails.
void write_models(const std::string& folder);

}  // namespace trowel::starter
