#pragma once

#include <bitset>

#include "editor/tools/workspace.h"

namespace trowel {

enum class Button { left, right, middle };

/// Forward, back, left, right, up, down.
using FlyKeys = std::bitset<6>;

/// Moves the camera: looking, flying, panning, orbiting, zooming and gliding to a place.
class Navigator {
public:
    explicit Navigator(Workspace& workspace) : workspace_(workspace) {}

    /// For the right and middle buttons.
    void press(Button button, const Pointer& pointer);
    /// Whether that was a right click that left the camera where it was.
    bool release(Button button);
    void move(const Pointer& pointer, const Vec2& by);
    void wheel(const Pointer& pointer, double steps);
    /// The fly keys that are down now. `usable` is false while they mean something else; such a press never flies.
    void hold(FlyKeys keys, Modifiers modifiers, bool usable);
    void advance(double seconds);

    void toggle_fly_lock();
    void glide_to(const Camera& target);
    /// Lets go of every key and button.
    void stop();

    bool fly_locked() const { return mode_ == Mode::fly_lock; }
    bool active() const { return mode_ != Mode::idle; }
    /// Whether the pointer should be hidden and held in place.
    bool captures_pointer() const { return fly_locked() || (moved_ && (mode_ == Mode::look || mode_ == Mode::orbit)); }
    /// Whether the camera will move with no further input.
    bool animating() const { return flying_.any() || glide_; }

    double fly_speed = 400;  ///< Units a second.
    double pace = 1;         ///< Multiplies that, for a document of small things.

private:
    enum class Mode { idle, look, orbit, pan, fly_lock };
    struct Glide {
        Camera from, to;
        double progress = 0;
    };

    void turn(const Vec2& pixels);
    /// The surface under the pointer, or over the void a point about as far off as the selection.
    Vec3 grab_point(const Pointer& pointer) const;

    Workspace& workspace_;
    Mode mode_ = Mode::idle;
    Button button_ = Button::right;
    Vec3 grabbed_{0};
    double travel_ = 0;  ///< Pixels since the press.
    bool moved_ = false;
    FlyKeys flying_, spent_;
    Modifiers modifiers_;
    std::optional<Glide> glide_;
};

}  // namespace trowel
