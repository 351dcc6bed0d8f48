#pragma once

#include "engine/light/stage.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace trowel::baking {

struct RayHit {
    float distance = 0;
    uint32_t triangle = 0;
    vec2 shares;  ///< Of the triangle's second and third corners.
    vec3 normal;  ///< Of its front, and not of length 1.
    bool on_model = false;
};

constexpr float endless = std::numeric_limits<float>::infinity();

enum class Cutouts : uint8_t { block, ignored };

/// Rays against the faces that cast shadows, on Embree. Any thread may cast them.
class Rays {
public:
    /// Throws std::runtime_error if Embree fails.
    Rays(const Stage& stage, const Pace& pace);
    Rays(const Rays&) = delete;
    ~Rays();

    /// Distances are in lengths of `direction`.
    std::optional<RayHit> first(const vec3& from, const vec3& direction, float farthest,
                                Cutouts cutouts = Cutouts::block) const;
    bool blocked(const vec3& from, const vec3& direction, float farthest, Cutouts cutouts = Cutouts::block) const;

private:
    struct Geometry;
    template <class T>
    using Handle = std::unique_ptr<T, void (*)(T*)>;

    void add_faces(RTCSceneTy* scene, uint32_t first, uint32_t count);

    const Stage& stage_;
    std::vector<std::unique_ptr<Geometry>> geometries_;  ///< Solid and cut out, for the level and then each model.
    Handle<RTCDeviceTy> device_;
    Handle<RTCSceneTy> scene_;
};

}  // namespace trowel::baking
