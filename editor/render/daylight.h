#pragma once

#include "editor/render/gl.h"
#include "engine/map/lighting.h"

namespace trowel {

/// A map's sun, sky, ambient light and fog, as the lit view's shaders take them.
class Daylight {
public:
    /// A map that has none of these and no lights gets the plain day that Play gives it. `compatibility` is
    /// whether the project uses the renderer of that name.
    Daylight(const Properties& worldspawn, bool has_lights, bool compatibility);

    /// Nothing without a sun.
    std::optional<Mat3> sun_basis() const;
    void set_uniforms(Program& program) const;

private:
    Environment keys_;
    bool filmic_, compatibility_;
};

}  // namespace trowel
