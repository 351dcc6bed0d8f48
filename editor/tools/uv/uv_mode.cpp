#include "editor/tools/uv/uv_mode.h"

#include "engine/core/text.h"

namespace trowel {
namespace {

class PivotDrag : public Drag {
public:
    PivotDrag(Workspace& workspace, Vec2& pivot, std::function<Vec2(const Vec2&, double)> settle,
              std::function<void()> drop)
        : Drag(workspace), pivot_(pivot), start_(pivot), settle_(std::move(settle)), drop_(std::move(drop)) {}
    ~PivotDrag() override { pivot_ = start_; }

    void update(const Pointer& pointer) override {
        pivot_ = pointer.unsnapped ? canvas_point(pointer) : settle_(canvas_point(pointer), canvas_reach(pointer));
    }
    void finish() override {
        start_ = pivot_;
        drop_();
    }
    std::vector<Hint> hints() const override { return {{"Space", "no snap"}, {"Esc", "cancel"}}; }

private:
    Vec2& pivot_;
    Vec2 start_;
    std::function<Vec2(const Vec2&, double)> settle_;
    std::function<void()> drop_;
};

}  // namespace

std::string UvMode::notice() const {
    if (shown_->has_world_projected) return "Faces that the map projects from the world are left out.";
    if (shown_->faces.empty()) return "Select faces with Shift+click, or whole objects.";
    if (shown_->has_more) return "The first " + counted(ShownFaces::most, "face") + " are shown. The rest follow them.";
    return {};
}

void add_tile_borders(Overlay& overlay, const View& view, const TexelMap& to_repeats) {
    constexpr double least_pixels_a_tile = 14;
    TexelBox seen;
    for (const Vec2& pixel : corners_of({Vec2(0), view.size})) seen.add(to_repeats(canvas_point(view, pixel)));
    const TexelMap to_canvas = to_repeats.inverse();
    for (const int axis : {0, 1}) {
        if (!(seen.size()[axis] * least_pixels_a_tile < glm::length(view.size))) continue;
        for (int line = 0; line <= seen.size()[axis]; ++line) {
            Vec2 from = seen.min, to = seen.max;
            from[axis] = to[axis] = std::ceil(seen.min[axis]) + line;
            overlay.lines.push_back({in_view(to_canvas(from)), in_view(to_canvas(to)), Ink::guide});
        }
    }
}

void add_pivot(Overlay& overlay, const Vec2& at, double reach, Ink ink) {
    overlay.arc(in_view(at), unit_axis(up_axis), unit_axis(0) * reach * 1.2, 360, ink);
    overlay.dots.push_back({in_view(at), ink, 2});
}

bool is_on_pivot(const Pointer& pointer, const Vec2& pivot) {
    return glm::distance(canvas_point(pointer), pivot) < 1.4 * canvas_reach(pointer);
}

std::unique_ptr<Drag> start_moving_pivot(Workspace& workspace, Vec2& pivot,
                                         std::function<Vec2(const Vec2&, double)> settle, std::function<void()> drop) {
    return std::make_unique<PivotDrag>(workspace, pivot, std::move(settle), std::move(drop));
}

}  // namespace trowel
