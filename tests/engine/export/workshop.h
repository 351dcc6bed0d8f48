#pragma once

#include "engine/export/batches.h"
#include "tests/support/support.h"

namespace trowel::test {

/// A Godot project on disk, with a map in the making. Its materials are `wall` (a 128 x 32 image), `floor` (64 x 64),
/// `glass` (blended) and `water` (a shader).
struct Workshop {
    Workshop();

    /// In one colour.
    Path write_image(const Path& name, const glm::ivec2& size, const glm::ivec3& color) const;
    NodeRef box(const Vec3& min, const Vec3& max, std::string_view material = "wall", NodeRef parent = root) {
        return add_box(document, {min, max}, material, parent);
    }
    NodeRef entity(std::string_view classname, Properties properties = {}, const Vec3& origin = Vec3(0));
    NodeRef layer(Layer content);
    void change_header(const std::function<void(MapHeader&)>& change);

    Path map_file() const { return folder / "maps/level.gtm"; }
    Path save() const;
    /// Fails the test if there is an error.
    Level level(LevelOptions options = {}) const;
    std::vector<Problem> problems() const;

    Scratch folder;
    Document document;
};

/// Square map units, at the default scale.
double area_of(std::span<const GameBatch> batches);
double drawn_area(const Level& level);

}  // namespace trowel::test
