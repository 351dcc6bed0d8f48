#pragma once

#include "engine/light/tracer.h"

namespace trowel::baking {

/// Probes on a grid whose cells are six tetrahedra each. Every further probe cuts the tetrahedron that it is in.
Probes bake_probes(const Stage& stage, const Tracer& tracer, int ray_count, Pace& pace, double share);

}  // namespace trowel::baking
