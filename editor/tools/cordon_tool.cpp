#include "editor/tools/cordon_tool.h"

#include <fmt/format.h>

#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/cordon.h"
#include "engine/commands/objects.h"

namespace trowel {
namespace {

/// A side of the cordon, or with no axis its middle.
struct CordonHandle {
    Vec3 at;
    std::optional<int> axis;
    bool high = false;
};

std::vector<CordonHandle> handles_of(const Box& cordon, const View& view) {
    std::vector<CordonHandle> handles = {{cordon.center()}};
    for (int axis = 0; axis < 3; ++axis) {
        if (!view.is_3d() && axis == major_axis(view.forward())) continue;
        for (const bool high : {false, true}) {
            handles.push_back({cordon.center(), axis, high});
            handles.back().at[axis] = (high ? cordon.max : cordon.min)[axis];
        }
    }
    return handles;
}

std::vector<Vec3> side_of(const Box& cordon, const CordonHandle& handle) {
    const int base = handle.high << *handle.axis, u = 1 << (*handle.axis + 1) % 3, v = 1 << (*handle.axis + 2) % 3;
    return {cordon.corner(base), cordon.corner(base | u), cordon.corner(base | u | v), cordon.corner(base | v)};
}

std::optional<CordonHandle> handle_under(const std::optional<Box>& cordon, const Pointer& pointer) {
    std::optional<CordonHandle> best;
    double least = pick_radius;
    for (const CordonHandle& handle : cordon ? handles_of(*cordon, pointer.view) : std::vector<CordonHandle>()) {
        double pixels = pixels_from(pointer, handle.at);
        // Seen edge-on, a side is a line, all of which can be dragged.
        if (handle.axis && !pointer.view.is_3d()) {
            const std::vector<Vec3> side = side_of(*cordon, handle);
            pixels = pixels_from(pointer, side[0], side[2]);
        }
        if (pixels >= least) continue;
        least = pixels;
        best = handle;
    }
    return best;
}

class CordonDrag : public Drag {
public:
    using Drag::Drag;

    void draw(Overlay& overlay) const override {
        if (shown_.empty()) return;
        const Vec3 size = shown_.size();
        overlay.labels.push_back({shown_.center(),
                                  fmt::format("{} × {} × {}", workspace_.length_text(size.x),
                                              workspace_.length_text(size.y), workspace_.length_text(size.z)),
                                  Ink::handle});
    }

protected:
    void show_cordon(const Box& box, bool enabled) {
        const Status fits = check_within_world(box);
        refusal_ = fits ? "" : fits.error().message;
        if (fits && std::exchange(shown_, box) != box) show(cordon_step(map_, box, enabled));
    }

private:
    Box shown_;
};

class HandleDrag : public CordonDrag {
public:
    HandleDrag(Workspace& workspace, const Pointer& press, const CordonHandle& handle)
        : CordonDrag(workspace),
          handle_(handle),
          mover_(workspace, press, handle.at,
                 handle.axis ? std::optional(Rail{unit_axis(*handle.axis)}) : std::nullopt) {}

    void update(const Pointer& pointer) override {
        Box box = *map_.header().cordon;
        const Vec3 by = mover_.follow(pointer, handle_.axis.has_value());
        if (const std::optional<int> axis = handle_.axis) {
            const double thinnest = workspace_.snap_step(pointer), place = handle_.at[*axis] + by[*axis];
            if (handle_.high) {
                box.max[*axis] = std::max(place, box.min[*axis] + thinnest);
            } else {
                box.min[*axis] = std::min(place, box.max[*axis] - thinnest);
            }
        } else {
            box = box.moved(by);
        }
        show_cordon(box, map_.header().cordon_enabled);
    }

    std::vector<Hint> hints() const override { return Mover::hints(); }

private:
    CordonHandle handle_;
    Mover mover_;
};

/// Draws the outline on the ground or in a 2D view's plane. The third way, it reaches past both ends of the map.
class OutlineDrag : public CordonDrag {
public:
    OutlineDrag(Workspace& workspace, const Pointer& press)
        : CordonDrag(workspace),
          start_(footing_under(workspace, press).point),
          depth_axis_(press.view.is_3d() ? up_axis : major_axis(press.view.forward())),
          slider_(press, start_, Rail{unit_axis(depth_axis_), true}),
          reach_(document_.scene().index().bounds()) {
        reach_.add(start_);
        reach_ = reach_.grown(64);
    }

    void update(const Pointer& pointer) override {
        const double step = workspace_.snap_step(pointer);
        Box box;
        box.add(snapped(start_, step));
        box.add(snapped(start_ + slider_.follow(pointer, false), step));
        box.min[depth_axis_] = snapped(reach_.min[depth_axis_], std::min(step, 64.0));
        box.max[depth_axis_] = snapped(reach_.max[depth_axis_], std::min(step, 64.0));
        box.max = glm::max(box.max, box.min + step);
        show_cordon(box, true);
    }

    std::vector<Hint> hints() const override { return {{"Space", "no snap"}, {"Esc", "cancel"}}; }

private:
    Vec3 start_;
    int depth_axis_;
    Slider slider_;
    Box reach_;
};

class CordonTool : public Tool {
public:
    using Tool::Tool;

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        if (const std::optional<CordonHandle> handle = handle_under(cordon(), press))
            return std::make_unique<HandleDrag>(workspace_, press, *handle);
        return std::make_unique<OutlineDrag>(workspace_, press);
    }

    void draw(Overlay& overlay, const View& view, double) const override {
        if (!cordon()) return;
        overlay.box(*cordon(), document().map().header().cordon_enabled ? Ink::handle : Ink::guide);
        for (const CordonHandle& handle : handles_of(*cordon(), view))
            overlay.dots.push_back({handle.at, handle.axis ? axis_ink(*handle.axis) : Ink::handle, 4});
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        const std::optional<CordonHandle> handle = handle_under(cordon(), pointer);
        if (!handle) return {{"Drag", "draw a new cordon"}, {"Esc", "leave"}};
        overlay.dots.push_back({handle->at, Ink::hot, 5});
        if (!handle->axis) return {{"Drag", "move the cordon"}, {"Alt+drag", "lift it"}};
        overlay.patches.push_back({side_of(*cordon(), *handle), Ink::handle});
        overlay.outline(side_of(*cordon(), *handle), Ink::hot);
        return {{"Drag", "move this side"}};
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag", "Draw a new cordon, which hides all that lies wholly outside it."},
                {"Drag a side's handle", "Move that side. In a 2D view, drag anywhere on it."},
                {"Drag the middle handle", "Move the cordon. Alt lifts it."}};
    }

    std::vector<Option> options() override {
        enabled_ = document().map().header().active_cordon().has_value();
        std::vector<Option> options = {{"Around Selection", Option::Button{"cordon.set"}}};
        if (!cordon()) return options;
        options.push_back({"Remove", Option::Button{"cordon.clear"}});
        options.push_back({"On", &enabled_, "Hide what lies wholly outside it"});
        return options;
    }

    void option_changed() override { document().commit(cordon_step(document().map(), cordon(), enabled_)); }

private:
    const std::optional<Box>& cordon() const { return document().map().header().cordon; }

    bool enabled_ = false;
};

}  // namespace

std::unique_ptr<Tool> make_cordon_tool(Workspace& workspace) {
    return std::make_unique<CordonTool>(workspace);
}

}  // namespace trowel
