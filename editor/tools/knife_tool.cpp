#include "editor/tools/knife_tool.h"

#include <algorithm>

#include "editor/tools/corner_handles.h"
#include "editor/tools/mesh_drags.h"
#include "editor/tools/placed_points.h"
#include "editor/tools/snapping.h"
#include "engine/commands/meshes.h"

namespace trowel {
namespace {

class KnifeTool : public Tool {
public:
    KnifeTool(Workspace& workspace, std::function<void()> done) : Tool(workspace), done_(std::move(done)) {
        document().select(with_corners(document().selection(), {}));
    }

    Context context() const override { return Context::points; }
    bool shows_sizes() const override { return false; }

    void refresh() override {
        const bool edited = std::exchange(state_, document().state()) != document().state();
        if (!edited && objects_ == document().selection().objects) return;
        objects_ = document().selection().objects;
        set_path({});
    }

    /// A drag places a point at each end. Off the meshes it does nothing, so that a near miss does not move them.
    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        if (!has_selected_mesh(document())) return nullptr;
        std::vector<Point> start = extended(path_, press);
        const auto follow = [this, start](const Pointer& pointer) {
            return set_path(extended(start, pointer)), Status();
        };
        return std::make_unique<ToolDrag>(workspace_,
                                          ToolDrag::Parts{follow,
                                                          [this, before = path_] { set_path(before); },
                                                          {{"Release", "place the point"}, {"Esc", "cancel"}}});
    }

    bool click(const Pointer& pointer) override {
        if (path_.empty() && !point_under(pointer))
            return has_selected_mesh(document()) && !workspace_.pickable_hit(pointer);
        set_path(extended(path_, pointer));
        return true;
    }

    bool double_click(const Pointer&) override {
        if (path_.size() > 1) workspace_.report(apply());
        return true;
    }

    bool back() override { return !path_.empty() && remove_last(); }

    Status remove_last() override {
        if (path_.empty()) return Error{"There is no point to remove."};
        set_path({path_.begin(), path_.end() - 1});
        return {};
    }

    Status apply() override {
        if (path_.size() < 2) return Error{"Click two points or more on a selected mesh first."};
        if (Status cut = commit_reshaped(document(), step()); !cut) return cut;
        set_path({});
        if (done_) done_();
        return {};
    }

    void draw(Overlay& overlay, const View&, double) const override {
        std::ranges::copy(lines_, std::back_inserter(overlay.lines));
        for (const Point& point : path_) overlay.dots.push_back({point.at, Ink::chosen, 4});
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        if (!has_selected_mesh(document())) return {{"Click", "select the mesh to cut"}, {"Esc", "leave the tool"}};
        if (const std::optional<Vec3> at = point_under(pointer)) {
            if (!path_.empty()) overlay.lines.push_back({path_.back().at, *at, Ink::ghost});
            overlay.dots.push_back({*at, Ink::hot, 4});
        }
        std::vector<Hint> hints{{"Click", "place a point"}, {"Space", "no snap"}};
        if (path_.size() > 1) hints.push_back({"Enter", "cut"});
        hints.push_back({"Esc", path_.empty() ? "leave the tool" : "remove the last point"});
        return hints;
    }

    std::vector<Hint> gestures() const override {
        return {{"Click a selected mesh", "Place a point: on a vertex, an edge or the grid. Space turns the grid off."},
                {"Drag", "Place one at each end."},
                {"Enter, or double-click", "Cut along the points."},
                {"Delete, Esc", "Remove the last point."}};
    }

    std::vector<Option> options() override {
        return {{"Cut", Option::Button{"tool.apply"}}, {"Remove Last Point", Option::Button{"tool.remove_last"}}};
    }

private:
    struct Point {
        Vec3 at;
        View view;  ///< That it was placed in.

        bool operator==(const Point&) const = default;
    };

    std::optional<Vec3> point_under(const Pointer& pointer) const {
        if (!has_selected_mesh(document())) return std::nullopt;
        // Near its start the line closes.
        if (path_.size() > 2 && pixels_from(pointer, path_[0].at) <= pick_radius) return path_[0].at;
        const auto handles = [&](Component kind) {
            return CornerHandles(document().map(), document().selection(), kind, pointer.view, &runs_,
                                 &document().picker());
        };
        if (const std::optional<Vec3> vertex = handles(Component::vertex).nearest(pointer)) return vertex;
        if (const auto ends = handles(Component::edge).edge_under(pointer))
            return point_on_edge(pointer, (*ends)[0], (*ends)[1], workspace_.snap_step(pointer));
        const std::optional<Hit> hit = workspace_.selection_hit(pointer);
        if (!hit || document().map().kind(hit->node) != NodeKind::mesh) return std::nullopt;
        return grid_point_on_face(workspace_, pointer, *hit).value_or(hit->point);
    }

    std::vector<Point> extended(std::vector<Point> path, const Pointer& pointer) const {
        const std::optional<Vec3> at = point_under(pointer);
        if (at && (path.empty() || !welded(path.back().at, *at))) path.push_back({*at, pointer.view});
        return path;
    }

    Result<Step> step() const {
        std::vector<Vec3> places(path_.size());
        std::ranges::transform(path_, places.begin(), &Point::at);
        // Once the camera has moved, no one eye sees the whole line as it was drawn.
        const Vec3 eye = path_[0].view.eye();
        const bool one_eye = std::ranges::all_of(path_, [&](const Point& point) { return point.view.eye() == eye; });
        return knife_step(document().map(), document().selection(), places,
                          one_eye ? std::optional(eye) : std::nullopt);
    }

    void set_path(std::vector<Point> path) {
        if (path == path_) return;
        path_ = std::move(path);
        lines_.clear();
        if (path_.size() < 2) return;
        if (const Result<Step> cut = step()) lines_ = selected_edges_of(*cut, document(), path_.back().view);
        if (!lines_.empty()) return;
        // What cannot be cut yet may be, with a further point.
        for (size_t k = 1; k < path_.size(); ++k) lines_.push_back({path_[k - 1].at, path_[k].at, Ink::refused});
    }

    std::function<void()> done_;
    std::vector<Point> path_;
    std::vector<Overlay::Line> lines_;
    uint64_t state_ = 0;
    std::vector<NodeRef> objects_;
    mutable FaceRuns runs_;
};

}  // namespace

std::unique_ptr<Tool> make_knife_tool(Workspace& workspace, std::function<void()> done) {
    return std::make_unique<KnifeTool>(workspace, std::move(done));
}

}  // namespace trowel
