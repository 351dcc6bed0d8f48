#pragma once

// What the sculpt brush does to displacements, meshes and terrain.

#include "engine/commands/ground.h"
#include "engine/commands/round_brush.h"

namespace trowel {

enum class SculptMode { raise, smooth, flatten, set_height, noise, grab, holes };

/// The way that a mesh's points go. Displacements and terrain have only their base's normal.
enum class SculptDirection {
    base,  ///< The mean normal under the brush.
    vertical,
    normal,  ///< Each point's own.
    view,
};

struct Sculpt {
    SculptMode mode = SculptMode::raise;
    SculptDirection direction = SculptDirection::base;
    bool inverted = false;  ///< It lowers, or fills holes.
    bool pins_borders = false;
    double distance = 16;  ///< How far a whole change raises, or roughens.
    Plane level;           ///< What it flattens to.
    double height = 0;     ///< What it sets: see `height_of`.
    double noise_size = 64;
    uint32_t seed = 0;
    Vec3 to_viewer{0, 0, 1};
};

/// The world's Y, but on a displaced wall how far the point stands out from the base.
double height_of(const Node& node, std::optional<uint32_t> face, const Vec3& point);

/// One stroke. What the brush reaches, and what its mask lets in, goes by the surface as it was at the start. Borders
/// that were sewn then stay sewn, so a point stays put where it joins something locked or something that faces
/// another way. A dab costs what is under the brush.
class Sculptor {
public:
    /// `before` and `brush` outlive it, and `before` has to stay as it is: use a scratch copy to preview a stroke.
    Sculptor(const Document& before, const RoundBrush& brush, const Sculpt& sculpt)
        : before_(before), brush_(brush), sculpt_(sculpt), ground_(before, sculpt.pins_borders) {}

    /// `amount` is how much of a whole change the brush's centre makes. Says whether it reached a point that can move.
    bool dab(const Vec3& center, const Vec3& normal, double amount);
    /// About how far the stroke has moved a place on the old surface, which the last dab has reached.
    Vec3 shift_at(const Vec3& place) const;

    /// Takes hold of the point nearest to `center`, and unless `alone` of those around it. Gives that point and the way
    /// that it goes.
    std::optional<Ray> grab(const Vec3& center, const Vec3& normal, bool alone);
    /// Puts what is held this far from where it started.
    void pull(const Vec3& by);

    /// The nodes that have changed since the last call.
    Edit take_edit() { return ground_.take_edit(); }

private:
    struct Target {
        Ground::Point point;
        double distance, weight;
        Vec3 way;
        bool is_free;  ///< It could also leave its way.
    };

    std::vector<Target> targets(const Vec3& center, const Vec3& normal, double radius);
    /// Only one copy of a linked group can lead a step, so the stroke keeps to the one that it starts nearest to.
    void keep_to_one_copy(std::vector<Target>& found);
    double shift_of(const Target& target, double amount);
    double shift_to_mean(const Target& target);
    void move_held(const std::function<Vec3(const Target&)>& place_for);
    bool cut_holes(const Vec3& center);

    const Document& before_;
    const RoundBrush& brush_;
    Sculpt sculpt_;
    Ground ground_;
    std::vector<Target> held_;  ///< By the last dab or grab.
    Vec3 held_way_{0};
    std::vector<uint32_t> around_;
    std::map<NodeRef, NodeRef> copies_;  ///< The linked groups that it keeps to, by their first copies.
};

void add_sculpting_commands(CommandTable& table);

}  // namespace trowel
