#include "engine/map/turning.h"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "engine/geometry/transforms.h"
#include "engine/map/edit_builder.h"
#include "engine/map/entity_rules.h"

namespace trowel {
namespace {

/// The turn or mirror in `linear`, without its stretch. A shear counts as none.
Mat3 orthogonal_part(Mat3 linear) {
    const Mat3 slant = linear - Mat3(1), squared = slant * slant;
    if (glm::length(squared[0]) + glm::length(squared[1]) + glm::length(squared[2]) < 1e-12) return Mat3(1);
    // Averaging a matrix with its inverse transpose converges on the orthogonal factor of its polar decomposition.
    for (int round = 0; round < 64 && !is_rigid(linear); ++round)
        linear = (linear + glm::transpose(glm::inverse(linear))) / 2.0;
    return linear;
}

void turn_swing(Properties& keys, const EntityClass& definition, const Gizmo& hinge, const Mat3& turn) {
    const int axis = hinge_axis(keys, definition, hinge);
    // An axis of rotation is reversed by a mirror.
    const Vec3 turned = turn[axis] * glm::determinant(turn);
    const int next = hinge.axis_key.empty() ? axis : major_axis(turned);
    if (next != axis) store_key(keys, definition, hinge.axis_key, std::string(1, "xyz"[next]));
    if (turned[next] < -0.5 && !hinge.angle_key.empty())
        store_key(keys, definition, hinge.angle_key,
                  key_text({0 - key_value_numbers(keys, definition, hinge.angle_key).x}));
}

/// The way that a Quake door's `angle`, or a Source door's `movedir`, makes it move.
void turn_foreign_directions(Properties& keys, const Transform& transform) {
    for (const auto& [key, read_as] : {std::pair("angle", "angle"), std::pair("movedir", "angles")}) {
        if (!keys.contains(key)) continue;
        const Vec3 before = effective_angles({.properties = {{read_as, keys[key]}}});
        const Vec3 ahead = -rotation_from_angles(turned_angles(before, transform))[2];
        if (glm::distance(ahead, -rotation_from_angles(before)[2]) < 1e-9) continue;
        const bool is_upright = std::abs(ahead.y) > 0.9999;
        const double yaw = is_upright ? 0 : std::fmod(glm::degrees(std::atan2(ahead.x, ahead.z)) + 360 + 1e-9, 360);
        keys[key] = std::string_view(key) == "angle"
                        ? key_text({is_upright ? (ahead.y > 0 ? -1 : -2) : yaw})
                        : key_text({glm::degrees(std::asin(glm::clamp(-ahead.y, -1.0, 1.0))), yaw, 0});
    }
}

}  // namespace

Vec3 turned_angles(const Vec3& angles, const Transform& transform) {
    if (transform.only_moves()) return angles;
    const Mat3 before = rotation_from_angles(angles);
    Mat3 after = orthogonal_part(transform.linear) * before;
    after[0] = glm::cross(after[1], after[2]);
    const bool is_same = glm::distance(after[1], before[1]) + glm::distance(after[2], before[2]) < 1e-9;
    return is_same ? angles : angles_from_rotation(after);
}

void set_angles(Entity& entity, const Vec3& angles) {
    entity.angles = angles;
    for (const char* overriding : {"angles", "mangle", "angle"}) entity.properties.erase(overriding);
}

void turn_entity(Entity& entity, const Transform& transform) {
    if (transform.only_moves()) return;
    const Vec3 before = effective_angles(entity), after = turned_angles(before, transform);
    if (after != before) set_angles(entity, after);
}

void turn_directions(const Map& map, NodeRef ref, Entity& entity, const Transform& transform) {
    if (transform.only_moves()) return;
    const EntityClass& definition = class_named(map, entity.classname);
    const Mat3 turn = orthogonal_part(transform.linear);
    Properties& keys = entity.properties;
    for (const Gizmo& gizmo : definition.gizmos) {
        const bool is_place = gizmo.type == Gizmo::Type::hinge || (gizmo.type == Gizmo::Type::point && !gizmo.world);
        if (!is_place && gizmo.type != Gizmo::Type::travel) continue;
        const Vec3 before = key_value_numbers(keys, definition, gizmo.key);
        const Vec3 after = is_place && map.has_children(ref)
                               ? transform(entity_pivot(map, ref) + before) - entity_pivot(map, ref, transform)
                               : turn * before;
        if (!welded(before, after)) store_key(keys, definition, gizmo.key, key_text(tidy(after)));
        if (gizmo.type == Gizmo::Type::hinge) turn_swing(keys, definition, gizmo, turn);
    }
    if (map.has_children(ref)) turn_foreign_directions(keys, transform);
}

Node transformed_whole(const Map& map, NodeRef ref, const Transform& transform, Alignment alignment) {
    Node node = has_place(map, ref) ? transformed(map.node(ref), transform, alignment) : map.node(ref);
    if (auto* entity = std::get_if<Entity>(&node.content)) turn_directions(map, ref, *entity, transform);
    return node;
}

}  // namespace trowel
