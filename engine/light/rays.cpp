#include "engine/light/rays.h"

#if TROWEL_EMBREE >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <fmt/format.h>
#include <glm/gtc/matrix_inverse.hpp>

namespace trowel::baking {

struct Rays::Geometry {
    const Stage& stage;
    std::vector<uint32_t> triangles;

    static void drop_holes(const RTCFilterFunctionNArguments* hits) {
        const Geometry& own = *static_cast<const Geometry*>(hits->geometryUserPtr);
        for (unsigned k = 0; k < hits->N; ++k) {
            if (hits->valid[k] == 0) continue;
            const bool ignored = static_cast<Cutouts>(RTCRayN_id(hits->ray, hits->N, k)) == Cutouts::ignored;
            if (ignored || !own.blocks(RTCHitN_primID(hits->hit, hits->N, k), RTCHitN_u(hits->hit, hits->N, k),
                                       RTCHitN_v(hits->hit, hits->N, k)))
                hits->valid[k] = 0;
        }
    }

    bool blocks(uint32_t primitive, float u, float v) const {
        const StageTriangle& triangle = stage.triangles[triangles[primitive]];
        const auto uv = [&](int corner) { return stage.vertices[triangle.corners[corner]].uv; };
        return stage.faces[triangle.face].stencil->blocks_at(uv(0) * (1 - u - v) + uv(1) * u + uv(2) * v);
    }
};

namespace {

constexpr uint32_t geometries_a_scene = 2;

RTCRay ray_of(const vec3& from, const vec3& direction, float farthest, Cutouts cutouts) {
    return {from.x,
            from.y,
            from.z,
            0,
            direction.x,
            direction.y,
            direction.z,
            0,
            farthest,
            ~0u,
            static_cast<unsigned>(cutouts),
            0};
}

void attach(RTCScene scene, RTCGeometry geometry, uint32_t id) {
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(scene, geometry, id);
    rtcReleaseGeometry(geometry);
}

void check_device(RTCDevice device) {
    const RTCError error = rtcGetDeviceError(device);
    if (error == RTC_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (error != RTC_ERROR_NONE)
        throw std::runtime_error(fmt::format("Embree failed with error {}", static_cast<int>(error)));
}

}  // namespace

Rays::Rays(const Stage& stage, const Pace& pace)
    : stage_(stage), device_(rtcNewDevice(nullptr), rtcReleaseDevice), scene_(nullptr, rtcReleaseScene) {
    check_device(device_.get());
    const auto commit = [&](RTCScene scene) {
        rtcSetSceneProgressMonitorFunction(
            scene, [](void* own, double) { return !static_cast<const Pace*>(own)->stopping(); },
            const_cast<Pace*>(&pace));
        rtcCommitScene(scene);
        pace.check();
        check_device(device_.get());
    };
    scene_.reset(rtcNewScene(device_.get()));
    add_faces(scene_.get(), 0, stage.level_faces);
    std::vector<Handle<RTCSceneTy>> models;
    for (const StageModel& model : stage.models) {
        models.emplace_back(rtcNewScene(device_.get()), rtcReleaseScene);
        add_faces(models.back().get(), model.first_face, model.face_count);
        commit(models.back().get());
    }
    for (uint32_t k = 0; k < stage.copies.size(); ++k) {
        const StageCopy& copy = stage.copies[k];
        if (!std::isnormal(glm::determinant(copy.linear))) continue;
        const std::array<vec3, 4> columns = {copy.linear[0], copy.linear[1], copy.linear[2], copy.translation};
        RTCGeometry instance = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, models[copy.model].get());
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR, columns.data());
        attach(scene_.get(), instance, geometries_a_scene + k);
    }
    commit(scene_.get());
}

Rays::~Rays() = default;

void Rays::add_faces(RTCScene scene, uint32_t first, uint32_t count) {
    for (uint32_t is_cut = 0; is_cut < geometries_a_scene; ++is_cut) {
        Geometry& own = *geometries_.emplace_back(std::make_unique<Geometry>(Geometry{stage_}));
        for (const StageFace& face : std::span(stage_.faces).subspan(first, count))
            if (face.casts && (face.stencil != nullptr) == (is_cut == 1))
                for (uint32_t k = 0; k < face.triangle_count; ++k) own.triangles.push_back(face.first_triangle + k);
        if (own.triangles.empty()) continue;
        uint32_t lowest = no_index, highest = 0;
        for (const uint32_t triangle : own.triangles) {
            const glm::uvec3& corners = stage_.triangles[triangle].corners;
            lowest = std::min({lowest, corners.x, corners.y, corners.z});
            highest = std::max({highest, corners.x, corners.y, corners.z});
        }
        RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, &stage_.vertices[lowest], 0,
                                   sizeof(StageVertex), highest - lowest + 1);
        auto* corners = static_cast<glm::uvec3*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(glm::uvec3), own.triangles.size()));
        check_device(device_.get());
        for (const uint32_t triangle : own.triangles) *corners++ = stage_.triangles[triangle].corners - lowest;
        if (is_cut == 1) {
            rtcSetGeometryUserData(geometry, &own);
            rtcSetGeometryIntersectFilterFunction(geometry, Geometry::drop_holes);
            rtcSetGeometryOccludedFilterFunction(geometry, Geometry::drop_holes);
        }
        attach(scene, geometry, is_cut);
    }
}

std::optional<RayHit> Rays::first(const vec3& from, const vec3& direction, float farthest, Cutouts cutouts) const {
    RTCRayHit query;
    query.ray = ray_of(from, direction, farthest, cutouts);
    query.hit.geomID = query.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
#if TROWEL_EMBREE >= 4
    rtcIntersect1(scene_.get(), &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_.get(), &context, &query);
#endif
    const RTCHit& hit = query.hit;
    if (hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    RayHit found{
        query.ray.tfar, 0, {hit.u, hit.v}, {hit.Ng_x, hit.Ng_y, hit.Ng_z}, hit.instID[0] != RTC_INVALID_GEOMETRY_ID};
    uint32_t geometry = hit.geomID;
    if (found.on_model) {
        const StageCopy& copy = stage_.copies[hit.instID[0] - geometries_a_scene];
        geometry += geometries_a_scene * (1 + copy.model);
        found.normal = glm::inverseTranspose(copy.linear) * found.normal;
    }
    found.triangle = geometries_[geometry]->triangles[hit.primID];
    return found;
}

bool Rays::blocked(const vec3& from, const vec3& direction, float farthest, Cutouts cutouts) const {
    RTCRay ray = ray_of(from, direction, farthest, cutouts);
#if TROWEL_EMBREE >= 4
    rtcOccluded1(scene_.get(), &ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene_.get(), &context, &ray);
#endif
    return ray.tfar < 0;
}

}  // namespace trowel::baking
