#pragma once

#include <glm/trigonometric.hpp>

#include "editor/tools/view.h"
#include "tests/godot/godot.h"

namespace trowel::test {

/// Godot's picture of the built level, as the game would draw it.
inline Image lit_photograph(const Workshop& shop, const View& view, const GodotOptions& options) {
    const Json answer = run_in_godot(shop.folder / "", "photograph.gd",
                                     {{"scene", "res://maps/level.tscn"},
                                      {"file", shop.folder / "godot.png"},
                                      {"lit", true},
                                      {"width", view.size.x},
                                      {"height", view.size.y},
                                      {"eye", json_of(view.eye() / 32.0)},
                                      {"angles", {view.camera.pitch, view.camera.yaw, 0}},
                                      {"fov", glm::degrees(2 * std::atan(view.size.y / 2 / view.focal_length()))}},
                                     options);
    // Without a Vulkan driver, Godot falls back to the other renderer.
    REQUIRE(answer["renderer"] == (options.forward_plus ? "forward_plus" : "gl_compatibility"));
    return must(read_image(shop.folder / "godot.png"));
}

}  // namespace trowel::test
