#pragma once

#include <map>

#include "engine/light/stage.h"

namespace trowel::baking {

/// What a material does to light.
class Skin {
public:
    Skin() = default;
    /// `inner_images` are as in PlainScene. An image that cannot be read is left out.
    Skin(const Material& material, const std::map<Path, std::string>& inner_images);

    struct Tone {
        vec3 albedo{0}, glow{0};  ///< Linear.
    };
    /// The mean over a triangle with these UVs.
    Tone over(const std::array<vec2, 3>& uvs) const;
    const Tone& mean() const { return mean_; }
    const std::shared_ptr<const Stencil>& stencil() const { return stencil_; }

private:
    static constexpr int side = 16;
    std::vector<Tone> tones_;  ///< A small copy of its images. Empty if it has none.
    Tone mean_;
    std::shared_ptr<const Stencil> stencil_;
};

}  // namespace trowel::baking
