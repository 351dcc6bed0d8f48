#pragma once

#include "engine/map/map.h"

namespace trowel::bench {

/// A square city of lots 512 units wide, each a building of one to four storeys with columns, a ramp and a lamp:
/// about 6.9 faces a brush, in 24 materials.
Map make_city(size_t brushes, uint64_t seed);

/// The map's brushes as Valve 220 text, which is what the yardstick compresses.
std::string as_quake_map(const Map& map);

}  // namespace trowel::bench
