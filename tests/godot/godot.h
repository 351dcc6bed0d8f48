#pragma once

#include <nlohmann/json.hpp>

#include "engine/export/godot/build.h"
#include "tests/engine/export/workshop.h"

namespace trowel::test {

using Json = nlohmann::json;

/// Fails the test if there is none.
const Path& godot_program();

/// The same as `Workshop`, with `plain` and `other`: materials that have no image, and so need no importing.
struct GodotWorkshop : Workshop {
    GodotWorkshop();

    NodeRef plain_box(const Vec3& min, const Vec3& max, NodeRef parent = root) {
        return box(min, max, "plain", parent);
    }
    /// Fails the test on an error.
    godot::BuildReport build() const;
    Path scene() const { return folder / "maps/level.tscn"; }
    /// Builds, and gives what tests/godot/probe.gd answers.
    Json probe(Json request = Json::object()) const;
};

struct GodotOptions {
    std::string display;                ///< It gets a window only if there is one.
    Path pack;                          ///< An exported game to run in place of the project.
    std::vector<std::string> warnings;  ///< A part of each that has to come.
    bool forward_plus = false;          ///< With a display, in place of the Compatibility renderer.
    Path data;                          ///< For `user://`, if that is to outlast the run.
};

/// Runs a script of tests/godot, which has to end well and with no other error or warning. It finds `request` in its
/// first argument's file and leaves its answer in the second's.
Json run_in_godot(const Path& project, std::string_view script, const Json& request, const GodotOptions& options = {});

/// Adds tests/godot/spy.gd to a project, whose running game then tells `spied` what it holds. That is null at first.
void add_spy(const Path& project);
Json spied(const Path& project);

inline Json json_of(const Vec3& v) {
    return {v.x, v.y, v.z};
}

inline Vec3 vector_of(const Json& json) {
    return {json.at(0), json.at(1), json.at(2)};
}

/// Hills of 32 x 32 cells from `origin`, whose height is 16 at their middle point and varies around it.
Terrain hills(const Vec3& origin, std::vector<TerrainLayer> layers);
/// A brush whose top is displaced upward by `height` at its middle, with a blend weight that rises toward one side.
Brush mound(const Box& box, float height, std::string_view material, Properties props = {});

}  // namespace trowel::test
