#include "editor/tools/uv/regions.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/texturing/gestures.h"

namespace trowel {
namespace {

bool holds(const TexelBox& region, const Vec2& at, double margin = 0) {
    return glm::clamp(at, region.min - margin, region.max + margin) == at;
}

/// Draws a rectangle, or drags the gripped sides of one.
class RegionDrag : public Drag {
public:
    RegionDrag(Workspace& workspace, const Pointer& press, RegionSnap snap, const std::optional<HeldRegion>& held,
               std::function<void(const TexelBox&)> drop, std::function<Step(const TexelBox&)> step_for)
        : Drag(workspace),
          from_(canvas_point(press)),
          snap_(std::move(snap)),
          step_(snap_.step),
          held_(held),
          drop_(std::move(drop)),
          step_for_(std::move(step_for)) {}

    void update(const Pointer& pointer) override {
        at_ = canvas_point(pointer);
        snap_.step = pointer.unsnapped ? 1 : step_;
        snap_.reach = pointer.unsnapped ? 0 : std::min(canvas_reach(pointer), step_ / 2);
        Vec2 by = at_ - from_;
        if (pointer.axis_lock) by[1 - *pointer.axis_lock] = 0;
        region_ = held_ ? snap_.dragged(held_->region, held_->sides, by) : snap_.drawn(from_, at_);
        if (!pointer.typed.empty()) take_typed(pointer);
        if (step_for_)
            show(has_size() && !(held_ && region_.min == held_->region.min && region_.max == held_->region.max)
                     ? step_for_(region_)
                     : Step());
    }
    void finish() override {
        if (has_size()) step_for_ ? Drag::finish() : drop_(region_);
    }
    void draw(Overlay& overlay) const override {
        add_filled(overlay, region_, Ink::handle);
        overlay.labels.push_back({in_view(at_), size_text(region_), Ink::handle});
    }
    std::vector<Hint> hints() const override {
        return {{"Space", "to any pixel"}, {"Number", "exact"}, {"Esc", "cancel"}};
    }

private:
    bool has_size() const { return region_.size().x > 0 && region_.size().y > 0; }

    /// The numbers are the size of a new one, or else how far what is held goes.
    void take_typed(const Pointer& pointer) {
        const RegionSnap exact{.image = snap_.image};
        const Vec2 typed = typed_slide(pointer.typed, pointer.axis_lock);
        if (held_) {
            const bool only_down = held_->sides.x == 0 && held_->sides.y != 0;
            region_ = exact.dragged(held_->region, held_->sides, only_down ? typed_slide(pointer.typed, 1) : typed);
            return;
        }
        const glm::bvec2 backward = glm::lessThan(at_, from_);
        const Vec2 start = glm::mix(region_.min, region_.max, backward);
        const Vec2 size = glm::mix(glm::abs(typed), region_.size(), glm::equal(typed, Vec2(0)));
        region_ = exact.drawn(start, start + glm::mix(size, -size, backward));
    }

    Vec2 from_, at_{0};
    RegionSnap snap_;
    double step_;
    std::optional<HeldRegion> held_;
    TexelBox region_;
    std::function<void(const TexelBox&)> drop_;
    std::function<Step(const TexelBox&)> step_for_;
};

}  // namespace

std::string size_text(const TexelBox& region) {
    return short_number(region.size().x, 1) + " × " + short_number(region.size().y, 1);
}

void add_filled(Overlay& overlay, const TexelBox& region, Ink ink) {
    Overlay::Patch& patch = overlay.patches.emplace_back(Overlay::Patch{{}, ink});
    for (const Vec2& corner : corners_of(region)) patch.corners.push_back(in_view(corner));
    add_outline(overlay, corners_of(region), ink);
}

void add_gripped(Overlay& overlay, const TexelBox& region, const glm::ivec2& sides) {
    for (const int axis : {0, 1}) {
        if (sides[axis] == 0) continue;
        TexelBox side = region;
        side.min[axis] = side.max[axis] = (sides[axis] < 0 ? side.min : side.max)[axis];
        overlay.lines.push_back({in_view(side.min), in_view(side.max), Ink::hot});
    }
}

std::unique_ptr<Drag> start_dragging_region(Workspace& workspace, const Pointer& press, RegionSnap snap,
                                            const std::optional<HeldRegion>& held,
                                            std::function<void(const TexelBox&)> drop,
                                            std::function<Step(const TexelBox&)> step_for) {
    return std::make_unique<RegionDrag>(workspace, press, std::move(snap), held, std::move(drop), std::move(step_for));
}

std::optional<size_t> region_at(std::span<const TexelBox> regions, const Vec2& at) {
    const auto area = [&](size_t index) { return regions[index].size().x * regions[index].size().y; };
    std::optional<size_t> smallest;
    for (size_t index = 0; index < regions.size(); ++index)
        if (holds(regions[index], at) && (!smallest || area(index) <= area(*smallest))) smallest = index;
    return smallest;
}

std::optional<glm::ivec2> grip_region(const TexelBox& region, const Vec2& at, double reach) {
    if (!holds(region, at, reach)) return std::nullopt;
    // A thin one keeps its middle third to be moved by.
    const Vec2 inner = glm::min(region.size() / 3.0, reach);
    return glm::ivec2(glm::greaterThan(at, region.max - inner)) - glm::ivec2(glm::lessThan(at, region.min + inner));
}

std::optional<double> RegionSnap::side_near(int axis, double value) const {
    std::optional<double> nearest;
    const auto offer = [&](const TexelBox& box) {
        for (const double side : {box.min[axis], box.max[axis]})
            if (std::abs(side - value) < (nearest ? std::abs(*nearest - value) : reach)) nearest = side;
    };
    offer({Vec2(0), image});
    for (const TexelBox& other : others) offer(other);
    return nearest;
}

double RegionSnap::settled(int axis, double value) const {
    return std::clamp(side_near(axis, value).value_or(snapped(value, step)), 0.0, image[axis]);
}

TexelBox RegionSnap::drawn(const Vec2& from, const Vec2& to) const {
    TexelBox box;
    for (const Vec2& corner : {from, to}) box.add(Vec2(settled(0, corner.x), settled(1, corner.y)));
    return box;
}

TexelBox RegionSnap::dragged(TexelBox region, const glm::ivec2& sides, const Vec2& by) const {
    for (const int axis : {0, 1}) {
        double &low = region.min[axis], &high = region.max[axis];
        if (sides == glm::ivec2(0)) {
            const double size = high - low;
            const std::optional<double> lead = side_near(axis, low + by[axis]), tail = side_near(axis, high + by[axis]);
            const double wanted = lead ? *lead : tail ? *tail - size : low + snapped(by[axis], step);
            low = std::clamp(wanted, 0.0, std::max(image[axis] - size, 0.0));
            high = low + size;
        } else if (sides[axis] < 0) {
            low = std::min(settled(axis, low + by[axis]), high - 1);
        } else if (sides[axis] > 0) {
            high = std::max(settled(axis, high + by[axis]), low + 1);
        }
    }
    return region;
}

}  // namespace trowel
