#include "engine/formats/import/quake_space.h"

#include <fmt/format.h>

#include <algorithm>

namespace trowel {

std::string vector_key(const Vec3& v) {
    return fmt::format("{} {} {}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
}

std::optional<Vec3> vector_of(const Properties& keys, std::string_view key) {
    std::array<double, 3> numbers{};
    if (!read_numbers(property(keys, key), numbers)) return std::nullopt;
    return Vec3(numbers[0], numbers[1], numbers[2]);
}

void set_key(Properties& keys, std::string key, std::string value, Place where, Findings& findings) {
    if (const auto earlier = keys.find(key); earlier != keys.end() && earlier->second != value)
        findings.add(Note::Kind::skipped, where,
                     fmt::format("the key {} comes again, and replaces {}", excerpt(key), excerpt(earlier->second)));
    keys.insert_or_assign(std::move(key), std::move(value));
}

Entity entity_from_keys(Properties keys, bool has_brushes, Place where, Findings& findings) {
    Entity entity{.classname = Name(property(keys, "classname"))};
    keys.erase("classname");
    if (entity.classname.empty()) {
        entity.classname = Name("unknown");
        findings.add(Note::Kind::converted, where, R"(an entity without a class name is now of class "unknown")");
    }
    if (has_brushes) {
        entity.properties = std::move(keys);
        return entity;
    }
    if (const std::optional<Vec3> origin = vector_of(keys, "origin")) {
        entity.origin = from_z_up(*origin);
        keys.erase("origin");
    } else if (keys.contains("origin")) {
        findings.add(Note::Kind::converted, where,
                     fmt::format("the origin {} is not three numbers, so this {} is at 0 0 0",
                                 excerpt(property(keys, "origin")), entity.classname.str()));
    }
    entity.properties = std::move(keys);
    entity.angles = node_angles(Vec3(0));
    entity.angles = effective_angles(entity);
    return entity;
}

Projection projection_from_gradients(const Vec3& u, const Vec3& v, const Vec2& offset) {
    const auto scale_for = [](const Vec3& gradient) {
        const double length = glm::length(gradient);
        return length > 1e-8 && length < 1e8 ? 1 / length : 1;
    };
    const Vec2 scale(scale_for(u), scale_for(v));
    return {u * scale.x + 0.0, v * scale.y + 0.0, offset, scale};
}

Name material_name(std::string_view written) {
    thread_local std::string last_written;
    thread_local Name last;
    if (written != last_written) {
        last_written = written;
        std::string name = as_utf8(written);
        std::ranges::replace(name, '\\', '/');
        last = Name(name);
    }
    return last;
}

}  // namespace trowel
