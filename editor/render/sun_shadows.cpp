#include "editor/render/sun_shadows.h"

#include <glm/ext/matrix_clip_space.hpp>

#include "editor/render/sieve.h"
#include "engine/map/lighting.h"

namespace trowel {
namespace {

/// In metres: how far from the eye each cube is sure to reach.
constexpr std::array<double, 4> reaches = {10, 32, 110, Environment::shadow_distance};

}  // namespace

void SunShadows::allocate() {
    size_ = is_software_renderer() ? 1024 : 2048;
    glBindTexture(GL_TEXTURE_2D_ARRAY, maps_.id());
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, size_, size_, reaches.size(), 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
}

void SunShadows::update(const std::optional<Mat3>& sun_basis, const Vec3& eye, const Box& scene, double units_per_meter,
                        const std::function<Casters(const std::vector<Plane>&)>& gather) {
    if (size_ == 0) allocate();
    count_ = 0;
    if (!sun_basis || scene.empty()) return;
    const Mat3& basis = *sun_basis;
    const double farthest = glm::length(glm::max(glm::abs(scene.min - eye), glm::abs(scene.max - eye)));
    for (const double meters : reaches) {
        // The step is a whole number of texels, so that edges do not crawl when the cube moves.
        const double half_width = meters * units_per_meter * 8 / 7;
        const Vec3 center = snapped(eye * basis, half_width / 4);
        // It is open towards the sun.
        std::vector<Plane> volume = {{-basis[2], half_width - center.z}};
        for (const int axis : {0, 1})
            for (const double side : {-1, 1}) volume.push_back({basis[axis] * side, center[axis] * side + half_width});
        Casters casters = gather(volume);
        Cascade wanted{basis, center, half_width, std::move(casters.state)};
        if (cascades_[count_] != wanted) {
            cascades_[count_] = std::move(wanted);
            render(count_, casters, eye);
        }
        from_eye_[count_++] = glm::vec4((center - eye * basis) / units_per_meter, units_per_meter / half_width);
        if (meters * units_per_meter >= farthest) break;
    }
}

void SunShadows::render(int layer, const Casters& casters, const Vec3& eye) {
    const TargetState picture = TargetState::now();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.id());
    glFramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps_.id(), 0, layer);
    glDrawBuffer(GL_NONE);
    glViewport(0, 0, size_, size_);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_CLAMP);  // What lies between the cube and the sun is pressed onto its lid.
    const Cascade& cube = cascades_[layer];
    const Vec3 low = cube.center - eye * cube.basis - cube.half_width, high = low + 2 * cube.half_width;
    casters.draw(glm::ortho(low.x, high.x, low.y, high.y, -high.z, -low.z) * glm::dmat4(glm::transpose(cube.basis)));
    glDisable(GL_DEPTH_CLAMP);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, picture.framebuffer);
    glViewport(0, 0, picture.size.x, picture.size.y);
}

void SunShadows::set_uniforms(Program& program, int unit) const {
    bind(unit, maps_, GL_TEXTURE_2D_ARRAY);
    program.set("shadow_maps", unit);
    program.set("cascade_count", count_);
    program.set("cascades", from_eye_);
    program.set("sun_axes", glm::mat3(cascades_[0].basis));
    program.set("shadow_distance", static_cast<float>(Environment::shadow_distance));
}

}  // namespace trowel
