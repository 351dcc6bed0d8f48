#pragma once

#include <catch2/generators/catch_generators.hpp>

#include "editor/tools/view_input.h"
#include "engine/commands/command.h"
#include "tests/support/support.h"

namespace trowel::test {

constexpr Modifiers shift{.shift = true}, ctrl{.ctrl = true}, alt{.alt = true};

constexpr Modifiers operator|(Modifiers a, Modifiers b) {
    return {a.shift || b.shift, a.ctrl || b.ctrl, a.alt || b.alt};
}

inline const Box cube{Vec3(0), Vec3(64)};

/// These run the rest of the test once for each view.
ViewKind each_view();
ViewKind each_2d_view();

/// Someone at the mouse over one pane, who sends events in the order that the window does.
/// The 3D camera starts above the +X, +Z corner of `cube`.
struct User {
    explicit User(ViewKind view_kind = ViewKind::perspective, Map map = new_map());

    View view() const { return {kind, workspace.camera}; }
    Vec2 pixel_of(const Vec3& point) const { return view().project(point).value(); }
    /// The directions that a plain drag moves in, and the third one, which points up in 3D and at the user in 2D.
    Vec3 across() const { return view().is_3d() ? unit_axis(0) : view().right(); }
    Vec3 along() const { return glm::cross(third(), across()); }
    Vec3 third() const { return view().is_3d() ? unit_axis(up_axis) : -view().forward(); }
    /// The middle of the side of `box` that faces `third`.
    Vec3 top_of(const Box& box) const { return box.center() + third() * box.size() / 2.0; }

    void move_to(const Vec2& pixel);
    void move_to(const Vec3& point) { move_to(pixel_of(point)); }
    void move_by(const Vec2& pixels) { move_to(at + pixels); }
    void hold(Modifiers held);
    void press(const Vec3& point, Modifiers held = {}, Button button = Button::left);
    bool release(Button button = Button::left);
    void click(const Vec3& point, Modifiers held = {});
    void double_click(const Vec3& point, Modifiers held = {});
    void drag(const Vec3& from, const Vec3& to, Modifiers held = {});
    void wheel(double steps);

    void run(std::string_view id, Args args = {});
    void select(std::vector<NodeRef> refs) { document.select(document.selection().of_objects(std::move(refs))); }
    /// Adds a box and selects it alone.
    NodeRef add_selected(const Box& box);

    const std::vector<NodeRef>& objects() const { return document.selection().objects; }
    const std::vector<FaceRef>& faces() const { return document.selection().faces; }
    const Polygons& shape(NodeRef ref) const { return *document.map().node(ref).polygons(); }
    Box bounds(NodeRef ref) const { return shape(ref).bounds(); }
    std::string saved() const { return saved_text(document.map()); }
    Overlay feedback() const;

    Workspace workspace;
    Document& document;
    ViewInput input{workspace};
    CommandTable commands = headless_commands();
    ViewKind kind;
    Vec2 at{0};
    Modifiers keys;
    bool holds_space = false;
};

using Refs = std::vector<NodeRef>;

}  // namespace trowel::test
