#include "editor/tools/pose_tool.h"

#include <glm/matrix.hpp>

#include "editor/tools/handle_tool.h"
#include "editor/tools/mover.h"
#include "editor/tools/snapping.h"
#include "engine/commands/vcm_edits.h"

namespace trowel {
namespace {

constexpr double angle_step = 5;

/// Turns one bone of `pose`, and puts it back unless it is finished.
class PoseDrag : public Drag {
public:
    PoseDrag(Workspace& workspace, Pose& pose, NodeRef bone, const Mat3& outer, Turner turner)
        : Drag(workspace), pose_(pose), start_(pose), bone_(bone), outer_(outer), turner_(std::move(turner)) {}
    ~PoseDrag() override { pose_ = start_; }

    void update(const Pointer& pointer) override {
        degrees_ = turner_.follow(pointer);
        pose_[bone_] =
            rotation_about(turner_.axis() * outer_, degrees_) * (start_.contains(bone_) ? start_[bone_] : Mat3(1));
        show(pose_step(map_, pose_, true));
    }
    void finish() override { start_ = pose_; }
    void draw(Overlay& overlay) const override { turner_.draw(overlay, degrees_); }
    std::vector<Hint> hints() const override { return Turner::hints(); }

private:
    Pose& pose_;
    Pose start_;
    NodeRef bone_;
    Mat3 outer_;  ///< The pose of the bones around it.
    Turner turner_;
    double degrees_ = 0;
};

class PoseTool : public HandleTool {
public:
    using HandleTool::HandleTool;

    Context context() const override { return Context::points; }
    bool shows_sizes() const override { return false; }
    void leave() override { document().cancel_preview(); }

    void refresh() override {
        HandleTool::refresh();
        const Map& map = document().map();
        if (!document().previewing()) {
            std::erase_if(pose_,
                          [&](const auto& entry) { return !map.contains(entry.first) || entry.second == Mat3(1); });
            if (!pose_.empty()) document().preview(pose_step(map, pose_, true));
        }
        const std::vector<NodeRef>& objects = document().selection().objects;
        bone_ = objects.empty()                           ? root
                : map.kind(objects[0]) == NodeKind::group ? objects[0]
                                                          : group_around(map, objects[0]);
        degrees_ = pose_.contains(bone_) ? snapped(vcm::degrees_from_rotation(pose_[bone_]), 0.1) : Vec3(0);
    }

    /// No gesture goes to the default tool, which would edit the posed boxes.
    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        if (std::unique_ptr<Drag> drag = HandleTool::start_drag(press)) return drag;
        const std::optional<Hit> hit = workspace_.pickable_hit(press);
        choose_at(press);
        if (bone_ != root && hit) return turn(toward_viewer(press.view, hit->point), hit->point, press);
        document().cancel_preview();
        return start_box_selecting(workspace_, press);
    }

    bool click(const Pointer& pointer) override { return HandleTool::click(pointer) || (choose_at(pointer), true); }
    bool double_click(const Pointer&) override { return true; }

    Status apply() override {
        if (pose_.empty()) return Error{"Turn a bone first."};
        document().cancel_preview();
        document().commit(pose_step(document().map(), std::exchange(pose_, {}), false));
        return {};
    }

    Status remove_last() override {
        if (pose_.erase(bone_) == 0) pose_.clear();
        document().cancel_preview();
        return {};
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        std::vector<Hint> hints = HandleTool::hover(pointer, overlay);
        if (!hints.empty()) return hints;
        return {{"Click", "choose a bone"}, {"Drag", "swing it"}, {"Enter", "keep the pose"}, {"Esc", "leave"}};
    }

    std::vector<Hint> gestures() const override {
        return {{"Click", "Choose the bone of what is under the pointer."},
                {"Drag a box", "Swing its bone about the pivot."},
                {"Drag a ring", "Turn the bone about that axis."},
                {"Enter, Delete", "Make the pose the model's rest; put the bone back."}};
    }

    std::vector<Option> options() override {
        std::vector<Option> all;
        for (int axis = 0; axis < 3 && bone_ != root; ++axis)
            all.push_back(
                {std::string(1, "XYZ"[axis]), Option::Number{&degrees_[axis], 1, -360, 360}, "Degrees from rest"});
        if (pose_.empty()) return all;
        all.push_back({"Reset", Option::Button{"tool.remove_last"}, "Puts this bone back, or else all of them"});
        all.push_back({"Keep Pose", Option::Button{"tool.apply"}, "Writes the pose into the bones' rotate and move"});
        return all;
    }

    void option_changed() override {
        pose_[bone_] = vcm::rotation_from_degrees(degrees_);
        document().cancel_preview();
        refresh();
    }

private:
    void choose_at(const Pointer& pointer) {
        const Map& map = document().map();
        const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
        NodeRef bone = hit ? group_around(map, hit->node) : root;
        while (bone != root && map.node(bone).as<Group>()->name.empty()) bone = group_around(map, bone);
        if (hit && bone == root) workspace_.say("That is in no named bone. Select it and press Ctrl+G to give it one.");
        document().select(bone == root ? Selection() : Selection{.objects = {bone}});
        refresh();
    }

    Mat3 outer_pose() const {
        Mat3 outer(1);
        for (NodeRef ref = document().map().parent(bone_); ref != root; ref = document().map().parent(ref))
            if (pose_.contains(ref)) outer = pose_.at(ref) * outer;
        return outer;
    }

    std::unique_ptr<Drag> turn(const Vec3& axis, const Vec3& grabbed, const Pointer& press) {
        const Vec3 pivot = vcm::pivot_of(document().map(), bone_);
        Turner turner(workspace_, press, pivot, axis, grabbed - axis * glm::dot(grabbed - pivot, axis), angle_step);
        document().cancel_preview();
        return std::make_unique<PoseDrag>(workspace_, pose_, bone_, outer_pose(), std::move(turner));
    }

    std::vector<Handle> handles(const View& view, double pixel) const override {
        if (!document().map().contains(bone_)) return {};
        return ring_handles(view, pixel, vcm::pivot_of(document().map(), bone_), outer_pose());
    }

    std::unique_ptr<Drag> drag_handle(int id, const Vec3& grabbed, const Pointer& press) override {
        return turn(outer_pose()[id], grabbed, press);
    }

    std::vector<Hint> hints_for(int) const override { return {{"Drag", "turn the bone"}}; }

    Pose pose_;
    NodeRef bone_ = root;
    Vec3 degrees_{0};
};

}  // namespace

std::unique_ptr<Tool> make_pose_tool(Workspace& workspace) {
    return std::make_unique<PoseTool>(workspace);
}

void add_skeleton(Overlay& overlay, const Document& document) {
    const Map& map = document.map();
    const auto add = [&](const auto& self, NodeRef parent, const std::optional<Vec3>& from) -> void {
        for (NodeRef ref = map.first_child(parent); ref != root; ref = map.next_sibling(ref)) {
            if (map.kind(ref) != NodeKind::group || map.hidden(ref)) continue;
            const std::string& name = map.node(ref).as<Group>()->name;
            const Vec3 pivot = vcm::pivot_of(map, ref);
            const bool is_chosen = document.selection().has(ref);
            if (is_chosen || !name.empty())
                overlay.dots.push_back({pivot, is_chosen ? Ink::chosen : Ink::ghost, is_chosen ? 4.0f : 2.5f});
            if (is_chosen && !name.empty()) overlay.labels.push_back({pivot, name, Ink::name});
            if (from && !name.empty()) overlay.lines.push_back({*from, pivot, Ink::ghost});
            self(self, ref, name.empty() ? from : pivot);
        }
    };
    add(add, map.first_child(root), std::nullopt);
}

}  // namespace trowel
