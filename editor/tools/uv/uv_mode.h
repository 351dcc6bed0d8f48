#pragma once

#include "editor/tools/uv/canvas.h"
#include "editor/tools/uv/shown_faces.h"

namespace trowel {

/// The texture behind everything on the canvas.
struct UvBackdrop {
    Name material;
    TexelMap to_repeats;    ///< From the canvas.
    bool is_image = false;  ///< One repeat of the bare image. Otherwise it tiles, as faces have it.
};

/// A face filled with its own texture.
struct UvPatch {
    Name material;
    std::vector<Vec2> corners, repeats;
    std::vector<uint32_t> triangles;
};

/// The faces that the UV editor shows now. It is replaced, never changed, so a drag can keep the one of its press.
using Shown = std::shared_ptr<const ShownFaces>;

/// One way of looking at the selected faces in the UV editor, with its gestures.
class UvMode : public Tool {
public:
    UvMode(Workspace& workspace, const Shown& shown) : Tool(workspace), shown_(shown) {}

    /// What to frame.
    virtual TexelBox extent() const = 0;
    virtual std::optional<UvBackdrop> backdrop() const = 0;
    virtual std::vector<UvPatch> patches() const { return {}; }
    /// What the user should know about what is shown, if anything.
    virtual std::string notice() const;
    /// Other faces have been selected.
    virtual void restart() {}
    /// Whether it has something of its own to select.
    virtual bool select_all() { return false; }
    /// Scales or turns about the pivot by a typed amount. Positive degrees are counter-clockwise.
    virtual Step scaled(const Vec2& /*factor*/) const { return {}; }
    virtual Step turned(double /*degrees*/) const { return {}; }

protected:
    const Shown& shown_;
};

/// The faces lie still, unfolded, and their texture is dragged over them.
std::unique_ptr<UvMode> make_align_mode(Workspace& workspace, const Shown& shown);
/// The texture lies still, and faces and a mesh's corners are dragged over it.
std::unique_ptr<UvMode> make_corner_mode(Workspace& workspace, const Shown& shown);
/// For a VCM model: the image lies still, and the regions of its boxes' sides are dragged over it.
std::unique_ptr<UvMode> make_region_mode(Workspace& workspace, const Shown& shown);

/// Draws the borders of the tiles that `view` shows, unless they are too many to tell apart.
void add_tile_borders(Overlay& overlay, const View& view, const TexelMap& to_repeats);
void add_pivot(Overlay& overlay, const Vec2& at, double reach, Ink ink);
bool is_on_pivot(const Pointer& pointer, const Vec2& pivot);

/// Moves a pivot. `settle` snaps a point, given the reach, and `drop` is told where it ends.
std::unique_ptr<Drag> start_moving_pivot(Workspace& workspace, Vec2& pivot,
                                         std::function<Vec2(const Vec2&, double)> settle, std::function<void()> drop);

}  // namespace trowel
