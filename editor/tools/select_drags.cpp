#include <algorithm>

#include "editor/tools/drag.h"
#include "engine/commands/selecting.h"

namespace trowel {
namespace {

class BoxSelectDrag : public Drag {
public:
    BoxSelectDrag(Workspace& workspace, const Pointer& press)
        : Drag(workspace), press_(press), from_(press.at), to_(press.at) {}

    void update(const Pointer& pointer) override {
        // In 2D the first corner stays on the map, so that panning and zooming can make a box larger than the pane.
        if (!pointer.view.is_3d())
            from_ = pointer.view.project(press_.ray().at(2 * View::near_distance)).value_or(from_);
        to_ = pointer.at;
        const Reach reach = to_.x >= from_.x ? Reach::enclosed : Reach::touched;
        std::vector<NodeRef> objects = objects_in(document_, pointer.view.volume(from_, to_), reach);
        if (press_.keys.ctrl) objects.insert(objects.end(), selection_.objects.begin(), selection_.objects.end());
        if (Selection chosen = selection_.of_objects(std::move(objects)); chosen != document_.selection())
            show({.selection = std::move(chosen)});
    }

    void draw(Overlay& overlay) const override { overlay.marquee = {press_.view.kind, from_, to_}; }

    std::vector<Hint> hints() const override {
        return {{"Rightward", "what is enclosed"}, {"Leftward", "what is touched"}, {"Esc", "cancel"}};
    }

private:
    Pointer press_;
    Vec2 from_, to_;
};

class PaintSelectDrag : public Drag {
public:
    PaintSelectDrag(Workspace& workspace, const Pointer& press, bool faces)
        : Drag(workspace), last_(press.at), faces_(faces) {}

    void update(const Pointer& pointer) override {
        Selection painted = document_.selection();
        // Every few pixels on the way, so that a fast stroke skips nothing.
        const int samples = 1 + static_cast<int>(glm::distance(last_, pointer.at) / 3);
        Pointer sample = pointer;
        for (int k = 0; k <= samples; ++k) {
            sample.at = glm::mix(last_, pointer.at, static_cast<double>(k) / samples);
            const std::optional<Hit> hit = workspace_.pickable_hit(sample);
            if (hit && !faces_) painted.objects.push_back(object_of(map_, hit->node, selection_.open_group));
            if (hit && faces_ && hit->face) painted.faces.push_back({hit->node, *hit->face});
        }
        last_ = pointer.at;
        painted =
            faces_ ? selection_.of_faces(std::move(painted.faces)) : selection_.of_objects(std::move(painted.objects));
        if (painted != document_.selection()) show({.selection = std::move(painted)});
    }

    std::vector<Hint> hints() const override { return {{"Esc", "cancel"}}; }

private:
    Vec2 last_;
    bool faces_;
};

}  // namespace

std::unique_ptr<Drag> start_box_selecting(Workspace& workspace, const Pointer& press) {
    return std::make_unique<BoxSelectDrag>(workspace, press);
}

std::unique_ptr<Drag> start_paint_selecting(Workspace& workspace, const Pointer& press, bool faces) {
    return std::make_unique<PaintSelectDrag>(workspace, press, faces);
}

}  // namespace trowel
