#include <fmt/format.h>
#include <glm/trigonometric.hpp>

#include "editor/tools/snapping.h"
#include "editor/tools/transform_tools.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

std::string angle_text(const Vec3& a, const Vec3& b) {
    return short_number(glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b))), 1) + "°";
}

/// Replaces the points by a line from the press to the pointer.
class TapeDrag : public Drag {
public:
    TapeDrag(Workspace& workspace, const Pointer& press, std::vector<Vec3>& points)
        : Drag(workspace),
          points_(points),
          kept_(std::exchange(points, std::vector(2, point_under(workspace, press)))) {}
    ~TapeDrag() override { points_ = std::move(kept_); }

    void update(const Pointer& pointer) override { points_[1] = point_under(workspace_, pointer); }
    void finish() override { kept_ = points_; }
    std::vector<Hint> hints() const override { return {{"Space", "no snap"}, {"Esc", "cancel"}}; }

private:
    std::vector<Vec3>& points_;
    std::vector<Vec3> kept_;
};

class MeasureTool : public Tool {
public:
    using Tool::Tool;

    Context context() const override { return Context::points; }
    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        return std::make_unique<TapeDrag>(workspace_, press, points_);
    }
    bool click(const Pointer& pointer) override {
        const Vec3 point = point_under(workspace_, pointer);
        if (points_.empty() || points_.back() != point) points_.push_back(point);
        return true;
    }
    bool back() override { return !points_.empty() && (points_.pop_back(), true); }
    Status apply() override { return points_.clear(), Status(); }
    Status remove_last() override { return back(), Status(); }

    void draw(Overlay& overlay, const View&, double) const override {
        double total = 0;
        for (size_t k = 0; k < points_.size(); ++k) {
            overlay.dots.push_back({points_[k], Ink::handle, 4});
            if (k == 0) continue;
            draw_span(overlay, points_[k - 1], points_[k], Ink::handle);
            total += glm::distance(points_[k - 1], points_[k]);
            if (k + 1 < points_.size())
                overlay.labels.push_back(
                    {points_[k], angle_text(points_[k - 1] - points_[k], points_[k + 1] - points_[k]), Ink::hover});
        }
        if (points_.size() == 2) draw_legs(overlay);
        if (points_.size() > 2) overlay.labels.push_back({points_.back(), "Total " + both_units(total), Ink::hot});
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        const Vec3 point = point_under(workspace_, pointer);
        overlay.dots.push_back({point, Ink::hot, 4});
        if (points_.size() == 1) draw_span(overlay, points_.back(), point, Ink::ghost);
        return {{"Drag", "measure"}, {"Click", "add a point"}, {"Delete", "remove the last"}, {"Enter", "clear"}};
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag", "Measure between two points, which snap to corners, edges and the grid."},
                {"Click", "Add a point, to measure a path and its angles."},
                {"Delete, Enter", "Remove the last point; remove them all."}};
    }

private:
    std::string both_units(double units) const {
        return fmt::format("{}  ({} m)", short_number(units, 2),
                           short_number(units / document().project().settings.units_per_meter, 2));
    }

    void draw_span(Overlay& overlay, const Vec3& from, const Vec3& to, Ink ink) const {
        if (from == to) return;
        overlay.lines.push_back({from, to, ink});
        const Vec3 level = (to - from) * Vec3(1, 0, 1);
        const bool slopes = level != Vec3(0) && level != to - from;
        overlay.labels.push_back(
            {(from + to) / 2.0,
             both_units(glm::distance(from, to)) + (slopes ? "  " + angle_text(level, to - from) : ""), ink});
    }

    /// The span along each axis.
    void draw_legs(Overlay& overlay) const {
        const Mat3& axes = workspace_.camera.workplane.axes;
        const Vec3 span = tidy((points_[1] - points_[0]) * axes);
        if (span == span * unit_axis(major_axis(span))) return;
        Vec3 from = points_[0];
        for (const int axis : {0, 2, 1}) {
            if (span[axis] == 0) continue;
            const Vec3 to = from + axes[axis] * span[axis];
            overlay.lines.push_back({from, to, Ink::hover});
            overlay.labels.push_back({(from + to) / 2.0, workspace_.length_text(std::abs(span[axis])), axis_ink(axis)});
            from = to;
        }
    }

    std::vector<Vec3> points_;
};

}  // namespace

std::unique_ptr<Tool> make_measure_tool(Workspace& workspace) {
    return std::make_unique<MeasureTool>(workspace);
}

}  // namespace trowel
