#include "editor/tools/wireframe_tool.h"

#include <fmt/format.h>

#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/wireframes.h"

namespace trowel {
namespace {

using Point = WireframeEdit::Point;
using Segment = WireframeEdit::Segment;

/// What the pointer is on: a point, else a line, else a free place on the grid.
struct Target {
    Point point{0};
    bool is_point = false;
    std::optional<Segment> line;

    bool is_free() const { return !is_point && !line; }
};

/// A free place lies at the depth of `near`: in 3D, on the plane through it that most nearly faces the camera.
Target target_under(const Workspace& workspace, const WireframeEdit& edit, const Pointer& pointer, const Point& near) {
    Target target;
    // Of those that hide each other in a 2D view, a chosen one comes first and then the nearest.
    double best = pick_radius;
    const auto improves = [&](double pixels, const Point& point) {
        pixels += glm::dot(shown_at(point), pointer.view.forward()) * 1e-4 - (edit.is_chosen(point) ? 0.1 : 0);
        return pixels < best && (best = pixels, true);
    };
    for (const Point& point : edit.wireframe.points)
        if (improves(pixels_from(pointer, shown_at(point)), point)) target = {point, true};
    if (target.is_point) return target;
    best = pick_radius * 0.6;
    for (const Wireframe::Line& line : edit.wireframe.lines) {
        const Segment ends = edit.ends_of(line);
        const Vec3 from = shown_at(ends[0]), to = shown_at(ends[1]);
        if (improves(pixels_from(pointer, from, to), ends[0]))
            target = {grid_point(nearest_on(from, to, pointer.ray())), false, ends};
    }
    if (target.line) return target;
    const int axis = major_axis(pointer.view.forward());
    const std::optional<Vec3> hit = pointer.ray().hit(Plane::through(shown_at(near), unit_axis(axis)));
    target.point = grid_point(snapped(hit.value_or(shown_at(near)), std::max(workspace.snap_step(pointer), 1.0)));
    target.point[axis] = near[axis];
    target.point = glm::clamp(target.point, -Wireframe::highest, Wireframe::highest);
    return target;
}

/// Makes a point at `target` if there is none, joins `from` to it, and chooses it to go on from.
void draw_to(WireframeEdit& edit, const std::optional<Point>& from, const Target& target) {
    if (target.line && !edit.has(target.point)) edit.split(*target.line, target.point);
    edit.add(target.point);
    if (from) edit.connect(*from, target.point);
    edit.choose({target.point});
}

void choose_target(WireframeEdit& edit, const Target& target) {
    target.line ? edit.choose({}, {*target.line})
                : edit.choose(target.is_point ? std::vector{target.point} : std::vector<Point>());
}

void label_point(Overlay& overlay, const Point& point) {
    overlay.labels.push_back({shown_at(point), fmt::format("{}, {}, {}", point.x, point.y, point.z), Ink::handle});
}

class WireframeDrag : public Drag {
public:
    using Drag::Drag;

protected:
    /// A refused edit leaves the last good one showing.
    bool show_edit(const WireframeEdit& edit, std::string label) {
        Result<Step> step = edit.finish(std::move(label));
        refusal_ = step ? "" : step.error().message;
        if (step) show(std::move(*step));
        return refusal_.empty();
    }

    WireframeEdit start_{map_, selection_};
};

class MoveDrag : public WireframeDrag {
public:
    MoveDrag(Workspace& workspace, const Pointer& press, const Target& held)
        : WireframeDrag(workspace), held_(held.point), mover_(workspace, press, shown_at(held.point)) {
        const bool is_chosen = held.line ? start_.is_chosen((*held.line)[0]) && start_.is_chosen((*held.line)[1])
                                         : start_.is_chosen(held_);
        if (!is_chosen) choose_target(start_, held);
    }

    void update(const Pointer& pointer) override {
        Point by = grid_point(mover_.follow(pointer));
        const int lowest_x = start_.wireframe.is_mirrored() ? -Wireframe::highest : Wireframe::lowest;
        for (const Point& point : start_.chosen)
            by = glm::clamp(by, Point(lowest_x, Wireframe::lowest, Wireframe::lowest) - point,
                            Wireframe::highest - point);
        WireframeEdit edit = start_;
        edit.move([&](const Point& point) { return point + by; }, held_.x < 0 ? -1 : 1);
        if (start_.wireframe.is_mirrored() && held_.x == 0) by.x = 0;
        if (show_edit(edit, "Move Points")) by_ = by;
    }
    void draw(Overlay& overlay) const override {
        overlay.lines.push_back({shown_at(held_), shown_at(held_ + by_), Ink::guide});
        label_point(overlay, held_ + by_);
    }
    std::vector<Hint> hints() const override {
        std::vector<Hint> hints = Mover::hints();
        std::erase_if(hints, [](const Hint& hint) { return hint.gesture == "V"; });
        return hints;
    }

private:
    Point held_, by_{0};
    Mover mover_;
};

class LineDrag : public WireframeDrag {
public:
    LineDrag(Workspace& workspace, const Target& from) : WireframeDrag(workspace), from_(from.point), to_(from.point) {
        draw_to(start_, {}, from);
    }

    void update(const Pointer& pointer) override {
        WireframeEdit edit = start_;
        const Target target = target_under(workspace_, start_, pointer, from_);
        draw_to(edit, from_, target);
        if (show_edit(edit, "Draw Line")) to_ = target.point;
    }
    void draw(Overlay& overlay) const override { label_point(overlay, to_); }
    std::vector<Hint> hints() const override {
        return {{"Release", "on a point, on a line or anywhere"}, {"Esc", "cancel"}};
    }

private:
    Point from_, to_;
};

class BoxDrag : public WireframeDrag {
public:
    BoxDrag(Workspace& workspace, const Pointer& press) : WireframeDrag(workspace), press_(press), to_(press.at) {}

    void update(const Pointer& pointer) override {
        to_ = pointer.at;
        const std::vector<Plane> volume = pointer.view.volume(press_.at, to_);
        std::vector<Point> points = press_.keys.ctrl ? start_.chosen : std::vector<Point>();
        for (const Point& point : start_.wireframe.points)
            if (may_see(volume, {shown_at(point), shown_at(point)})) points.push_back(point);
        WireframeEdit edit = start_;
        edit.choose(std::move(points));
        show_edit(edit, "Selection");
    }
    void draw(Overlay& overlay) const override { overlay.marquee = {press_.view.kind, press_.at, to_}; }

private:
    Pointer press_;
    Vec2 to_;
};

class WireframeTool : public Tool {
public:
    WireframeTool(Workspace& workspace, bool draws) : Tool(workspace), draws_(draws) {}

    Context context() const override { return Context::components; }
    void refresh() override { mirrored_ = wireframe_of(document().map())->is_mirrored(); }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        const Target target = under(current(), press);
        if (drawing(press)) return std::make_unique<LineDrag>(workspace_, target);
        if (target.is_free() || press.keys.ctrl) return std::make_unique<BoxDrag>(workspace_, press);
        return std::make_unique<MoveDrag>(workspace_, press, target);
    }

    bool click(const Pointer& pointer) override {
        WireframeEdit edit = current();
        const Target target = under(edit, pointer);
        if (drawing(pointer)) {
            const std::optional<Point> from = loose_end(edit);
            from == target.point ? edit.choose({}) : draw_to(edit, from, target);
        } else {
            pointer.keys.ctrl ? toggle(edit, target) : choose_target(edit, target);
        }
        workspace_.report(commit(document(), edit.finish("Draw")));
        return true;
    }

    bool double_click(const Pointer& pointer) override {
        if (drawing(pointer) || pointer.keys.ctrl) return click(pointer);
        WireframeEdit edit = current();
        const Target target = under(edit, pointer);
        draw_to(edit, {}, target);
        workspace_.report(commit(document(), edit.finish(target.line ? "Split" : "Add Point")));
        return true;
    }

    bool wheel(const Pointer&, int) override { return true; }
    bool back() override {
        if (document().selection().empty()) return !draws_;
        return document().select({}), true;
    }

    void draw(Overlay& overlay, const View&, double) const override {
        const WireframeEdit edit = current();
        const std::vector<Segment> chosen = edit.chosen_lines();
        for (const Wireframe::Line& line : edit.wireframe.lines) {
            const Segment ends = edit.ends_of(line);
            overlay.lines.push_back(
                {shown_at(ends[0]), shown_at(ends[1]), std::ranges::count(chosen, ends) > 0 ? Ink::chosen : Ink::name});
        }
        for (const Point& point : edit.wireframe.points)
            overlay.dots.push_back({shown_at(point), edit.is_chosen(point) ? Ink::chosen : Ink::handle, 4});
        overlay.box({shown_at({Wireframe::lowest, Wireframe::lowest, Wireframe::highest}),
                     shown_at({Wireframe::highest, Wireframe::highest, Wireframe::lowest})},
                    Ink::guide);
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        const WireframeEdit edit = current();
        const Target target = under(edit, pointer);
        if (drawing(pointer) || target.is_point) {
            overlay.dots.push_back({shown_at(target.point), Ink::hot, 4});
            label_point(overlay, target.point);
        } else if (target.line) {
            overlay.lines.push_back({shown_at((*target.line)[0]), shown_at((*target.line)[1]), Ink::hot});
        }
        if (!drawing(pointer)) return gestures();
        const std::optional<Point> from = loose_end(edit);
        if (!from) return {{"Click", "start a line"}, {"Drag", "draw one line"}};
        overlay.lines.push_back({shown_at(*from), shown_at(target.point), Ink::ghost});
        return {{"Click", "draw to here"}, {"Esc", "end the line"}};
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag", "move, or select with a box"},
                {"Shift+click", "draw on from the selected point"},
                {"Shift+drag", "draw a line"},
                {"Double-click", "add a point, or split a line"},
                {"Ctrl+click", "select more"}};
    }

    std::vector<Option> options() override {
        return {{"X symmetry", &mirrored_, "Every edit is mirrored from left to right"},
                {"Connect", Option::Button{"wire.connect"}},
                {"Split", Option::Button{"wire.split"}},
                {"Merge", Option::Button{"wire.merge"}},
                {"Delete", Option::Button{"wire.delete"}}};
    }

    void option_changed() override {
        WireframeEdit edit = current();
        edit.wireframe.set_meta("symmetry", mirrored_ ? "x" : "none");
        workspace_.report(commit(document(), edit.finish("X Symmetry")));
    }

private:
    WireframeEdit current() const { return {document().map(), document().selection()}; }
    bool drawing(const Pointer& pointer) const { return draws_ != pointer.keys.shift && !pointer.keys.ctrl; }
    static std::optional<Point> loose_end(const WireframeEdit& edit) {
        return edit.chosen.size() == 1 ? std::optional(edit.chosen[0]) : std::nullopt;
    }
    Target under(const WireframeEdit& edit, const Pointer& pointer) const {
        return target_under(workspace_, edit, pointer, edit.chosen.empty() ? Point(0) : edit.chosen.back());
    }

    static void toggle(WireframeEdit& edit, const Target& target) {
        std::vector<Point> points = edit.chosen;
        std::vector<Segment> lines = edit.chosen_lines();
        if (target.line) {
            if (std::erase(lines, *target.line) == 0) lines.push_back(*target.line);
            edit.choose({}, std::move(lines));
        } else if (target.is_point) {
            if (std::erase(points, target.point) == 0) points.push_back(target.point);
            edit.choose(std::move(points));
        }
    }

    const bool draws_;
    bool mirrored_ = false;
};

}  // namespace

std::unique_ptr<Tool> make_wireframe_tool(Workspace& workspace, bool draws) {
    return std::make_unique<WireframeTool>(workspace, draws);
}

}  // namespace trowel
