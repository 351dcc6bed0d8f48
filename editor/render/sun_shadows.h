#pragma once

#include <functional>

#include "editor/render/gl.h"
#include "engine/geometry/space.h"

namespace trowel {

/// Depth maps of nested cubes around the eye. A cube moves in steps and does not turn with the view, so its map lasts
/// until what is in it changes.
class SunShadows {
public:
    struct Casters {
        std::vector<uint64_t> state;  ///< Differs whenever they would leave another picture.
        /// Draws them with this matrix, from positions relative to the eye.
        std::function<void(const glm::dmat4& clip_matrix)> draw;
    };

    /// `gather` gives what may cast a shadow in a volume. Nothing outside `scene` needs shadows.
    void update(const std::optional<Mat3>& sun_basis, const Vec3& eye, const Box& scene, double units_per_meter,
                const std::function<Casters(const std::vector<Plane>&)>& gather);
    /// Takes one texture unit.
    void set_uniforms(Program& program, int unit) const;

private:
    struct Cascade {
        Mat3 basis{1};
        Vec3 center{0};  ///< In those axes.
        double half_width = 0;
        std::vector<uint64_t> state;

        bool operator==(const Cascade&) const = default;
    };

    void allocate();
    void render(int layer, const Casters& casters, const Vec3& eye);

    std::array<Cascade, 4> cascades_;
    std::array<glm::vec4, 4> from_eye_{};
    int count_ = 0;
    int size_ = 0;
    Texture maps_;
    Framebuffer framebuffer_;
};

}  // namespace trowel
