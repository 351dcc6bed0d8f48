#pragma once

#include "editor/tools/view.h"
#include "engine/document/document.h"

namespace trowel {

struct Modifiers {
    bool shift = false, ctrl = false, alt = false;

    bool operator==(const Modifiers&) const = default;
};

/// The mouse over a view, with the keys that shape what it does.
struct Pointer {
    View view;
    Vec2 at{0};
    Modifiers keys;
    double pixel = 1;              ///< The size of a nominal pixel on this screen, for distances such as "within 10".
    std::optional<int> axis_lock;  ///< In a drag.
    bool unsnapped = false;
    bool to_geometry = false;  ///< In a drag: snap to other objects' corners and edges.
    /// Numbers typed in a drag, one for each axis that Tab has reached. They overrule the mouse.
    std::vector<double> typed;

    Ray ray() const { return view.ray(at); }
    bool operator==(const Pointer&) const = default;
};

/// The selection drawn somewhere else, which previews a move that is too large to make on every frame.
struct Shift {
    Vec3 by{0};
    bool copies = false;

    bool operator==(const Shift&) const = default;
};

struct Message {
    std::string text;
    bool is_error = false;
    std::chrono::steady_clock::time_point since;
};

/// Whose mouse gestures to follow where editors differ.
enum class Habits { trenchbroom, hammer, blender };

/// What the mouse tools work on.
struct Workspace {
    std::unique_ptr<Document> document = std::make_unique<Document>();
    Camera camera;
    Shift shift;
    Box last_selection{Vec3(0), Vec3(64)};  ///< Gives a new box its floor in 3D and its depth in 2D.
    bool metres = false;                    ///< For labels.
    Habits habits = Habits::trenchbroom;
    Message message;  ///< In the status bar.

    void say(std::string text, bool is_error = false) {
        message = {std::move(text), is_error, std::chrono::steady_clock::now()};
    }
    void report(const Status& status);
    /// Makes a step as long work, and commits it or says why not. For panels, whose edits may be of the whole map.
    void commit(std::string_view title, const std::function<Result<Step>()>& make_step);
    /// In the unit that labels use.
    std::string length_text(double units) const;
    /// The grid step, or the finest one while snapping is off.
    double snap_step(const Pointer& pointer) const;

    /// The nearest surface under the pointer that is drawn, whether or not it can be edited.
    std::optional<Hit> visible_hit(const Pointer& pointer) const;
    /// What can be picked under the pointer, best first: the nearest in 3D, the smallest in 2D.
    std::vector<Hit> pickable_hits(const Pointer& pointer) const;
    std::optional<Hit> pickable_hit(const Pointer& pointer) const;
    /// The nearest part of a selected object under the pointer, even behind others.
    std::optional<Hit> selection_hit(const Pointer& pointer) const;
};

}  // namespace trowel
