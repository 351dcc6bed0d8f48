#pragma once

#include <span>
#include <string>

#include "editor/tools/workspace.h"

namespace trowel {

/// What a shape means. The interface gives each its colour and weight.
enum class Ink {
    hover,
    handle,
    chosen,  ///< A handle that is selected.
    hot,     ///< A handle that a press would take.
    guide,
    ghost,  ///< What is not there yet, or is about to go.
    refused,
    x,
    y,
    z,
    added,  ///< These three: since the last commit.
    changed,
    removed,
    name,
};

/// Shapes that tools draw on top of the views. They are in the world, so every pane shows them.
struct Overlay {
    struct Line {
        Vec3 from, to;
        Ink ink;
    };
    struct Dot {
        Vec3 at;
        Ink ink;
        float radius = 3;  ///< Nominal pixels. Handles that can be dragged have 4.
    };
    /// A convex polygon, filled so that the view shows through it unless it is `solid`.
    struct Patch {
        std::vector<Vec3> corners;
        Ink ink;
        bool solid = false;
    };
    struct Label {
        Vec3 at;
        std::string text;
        Ink ink;
    };
    /// A glyph of the icon font, on a disc.
    struct Icon {
        Vec3 at;
        const char* glyph;
        Color color;
        double reach;  ///< The size of what it stands for, in map units.
    };
    struct Marquee {
        ViewKind view;
        Vec2 from, to;
    };

    std::vector<Patch> patches;
    std::vector<Line> lines;
    std::vector<Dot> dots;
    std::vector<Label> labels;
    std::vector<Icon> icons;
    std::optional<Marquee> marquee;

    void outline(std::span<const Vec3> corners, Ink ink);
    void box(const Box& box, Ink ink, const Transform& frame = {});
    /// Every edge, once.
    void edges(const Polygons& shape, Ink ink);
    /// Counter-clockwise about `axis`, from the end of `arm`.
    void arc(const Vec3& center, const Vec3& axis, const Vec3& arm, double degrees, Ink ink);
    /// Its head faces `view`, and has the same size at any distance.
    void arrow(const View& view, const Vec3& from, const Vec3& to, Ink ink);
};

inline Ink axis_ink(int axis) {
    return std::array{Ink::x, Ink::y, Ink::z}[axis];
}

/// Writes the selection's size on the edges of its bounds that `view` shows best.
void add_dimensions(Overlay& overlay, const Workspace& workspace, const View& view);

/// Extends the edges of the selection's bounds, with a dot where each meets other geometry.
void add_guides(Overlay& overlay, const Workspace& workspace);

/// Gives the nearer entities that `view` shows their names and icons, and an arrow the way that each faces.
void add_entity_labels(Overlay& overlay, const Workspace& workspace, const View& view);

/// The 3D camera as a 2D view shows it.
void add_camera_wedge(Overlay& overlay, const View& view, double pixel);

}  // namespace trowel
