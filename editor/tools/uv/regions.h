#pragma once

// Picking and dragging rectangles of an image, in its pixels.

#include "editor/tools/uv/canvas.h"

namespace trowel {

/// The smallest one under `at`.
std::optional<size_t> region_at(std::span<const TexelBox> regions, const Vec2& at);

/// Which sides of `region` a press takes: on each axis -1 the low one, 1 the high one or 0 neither. Neither on both is
/// the whole of it, and nothing is a miss.
std::optional<glm::ivec2> grip_region(const TexelBox& region, const Vec2& at, double reach);

/// Keeps rectangles inside the image and on whole pixels, and draws their sides to those of others or else to a grid.
struct RegionSnap {
    Vec2 image{1};
    double step = 1, reach = 0;
    std::vector<TexelBox> others;

    /// The rectangle between two points. It may have no area.
    TexelBox drawn(const Vec2& from, const Vec2& to) const;
    /// With the gripped sides moved. It keeps at least a pixel each way.
    TexelBox dragged(TexelBox region, const glm::ivec2& sides, const Vec2& by) const;

private:
    /// The nearest side of another or of the image within reach.
    std::optional<double> side_near(int axis, double value) const;
    double settled(int axis, double value) const;
};

/// Such as "16 × 8".
std::string size_text(const TexelBox& region);
void add_filled(Overlay& overlay, const TexelBox& region, Ink ink);
/// Lights up the sides that a press would take.
void add_gripped(Overlay& overlay, const TexelBox& region, const glm::ivec2& sides);

struct HeldRegion {
    TexelBox region;
    glm::ivec2 sides;
};

/// Draws a rectangle, or drags the gripped sides of one. It ends in `drop`, or else shows and commits `step_for`.
std::unique_ptr<Drag> start_dragging_region(Workspace& workspace, const Pointer& press, RegionSnap snap,
                                            const std::optional<HeldRegion>& held,
                                            std::function<void(const TexelBox&)> drop,
                                            std::function<Step(const TexelBox&)> step_for = {});

}  // namespace trowel
