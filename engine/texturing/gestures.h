#pragma once

// Dragging a texture over faces, for any view of them. All points are texels of the texture as it lay at the press.

#include <string>

#include "engine/texturing/texels.h"

namespace trowel {

/// The faces as they lie on their texture at the press.
struct TextureSheet {
    Vec2 tile{64};
    Mat2 to_units{1};                         ///< See `texels_to_units`.
    std::vector<std::vector<Vec2>> outlines;  ///< What borders and angles snap to.

    /// With the tile and proportions of `held`, the face that is pressed, and its outline. Add those of any others.
    static TextureSheet of(const TexturedFace& held);
};

enum class TextureGesture { slide, turn, scale, shear };

/// What a press takes hold of.
struct TextureGrip {
    TextureGesture gesture = TextureGesture::slide;
    Vec2 at{0};
    Vec2 pivot{0};           ///< Stays in place, except in a slide.
    glm::bvec2 held{false};  ///< To scale or shear: whether it holds a border of constant U, and one of constant V.
    Vec2 border{0};          ///< That U and V.
};

/// A plain press slides, or on a tile's border scales, or at its corner scales both ways. With `turns` (Ctrl) it turns,
/// and with `shears` (Alt) it shears by a border. `reach` is the pick radius along U and along V.
TextureGrip grip_texture(const TextureSheet& sheet, const Vec2& at, const Vec2& pivot, const Vec2& reach, bool turns,
                         bool shears);

/// Where the pointer is now, and what shapes the drag.
struct TexturePull {
    Vec2 to{0};
    Vec2 reach{0};  ///< Borders snap to corners this near, and angles to edges. 0 does not snap.
    Vec2 step{0};   ///< Otherwise a slide goes by multiples of this, and an angle by whole degrees. 0 is free.
    bool constrained = false;  ///< Shift: slide one way only, turn by 15 degrees, scale both ways alike.
    /// Overrule the pointer: texels to slide by, degrees to turn or shear by, or factors to scale by.
    std::vector<double> typed;
    std::optional<int> axis_lock;  ///< A slide goes only along U (0) or V (1).
};

/// The slide that typed numbers ask for: along U and then V, or along the locked axis. `typed` is not empty.
Vec2 typed_slide(std::span<const double> typed, std::optional<int> axis_lock);
/// A typed factor that does not flatten the texture. 0 has not been typed to its end, and counts as 1.
double typed_factor(double typed);

/// What a drag does to the texture, which follows the pointer.
struct TextureMove {
    TexelMap map;
    Vec2 pivot{0};
    double degrees = 0;            ///< Of a turn.
    std::vector<Vec2> snapped_to;  ///< The corners that it has snapped to, or the ends of that edge.
    std::string text;              ///< Such as "15°".

    /// A turn goes about the same texel on every face and distorts none, whatever its scale.
    Face applied_to(const TexturedFace& on) const {
        return degrees == 0 ? on.remapped(map) : on.turned(pivot, degrees);
    }
};

TextureMove drag_texture(const TextureSheet& sheet, const TextureGrip& grip, const TexturePull& pull);

/// A dragged pivot: on the nearest corner, middle of an edge or face, or corner of a tile within `reach`, else `at`.
Vec2 snapped_pivot(const TextureSheet& sheet, const Vec2& at, const Vec2& reach);

}  // namespace trowel
