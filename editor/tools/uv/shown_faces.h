#pragma once

#include "editor/tools/drag.h"
#include "engine/commands/materials.h"

namespace trowel {

/// The selected faces as they were at one moment, unfolded. Of a huge selection it holds only the first.
class ShownFaces {
public:
    static constexpr size_t most = 1000;

    /// The face that one becomes. `shown` is its place in `faces`, if it has one.
    using Change = std::function<Face(const TexturedFace& on, std::optional<size_t> shown)>;

    /// Takes the layout of `earlier` if no face has changed its shape. `ahead` is the way that the camera looks.
    ShownFaces(const Document& document, std::shared_ptr<const TileSizes> tiles, const Vec3& ahead,
               const ShownFaces* earlier);
    ShownFaces(const ShownFaces&) = delete;

    /// Changes those that are shown, and with `all` the rest of the selection too.
    Edit changed(const Change& change, bool all) const;

    const Map map;
    std::vector<FaceRef> refs;
    std::vector<TexturedFace> faces;
    std::vector<Projection> flat;  ///< See `unfold`.
    bool has_more = false;
    bool has_world_projected = false;  ///< Those are left out, since nothing done to them would show.

private:
    Selection selection_;
    std::shared_ptr<const TileSizes> tiles_;
    std::vector<std::optional<size_t>> places_;  ///< In `faces`, of each of the first selected faces.
};

/// Previews on the faces that are shown, which keeps it smooth, and changes the rest when it ends.
class ShownFacesDrag : public Drag {
public:
    ShownFacesDrag(Workspace& workspace, std::shared_ptr<const ShownFaces> shown)
        : Drag(workspace), shown_(std::move(shown)) {}

    void finish() override;

protected:
    void preview(std::string label, ShownFaces::Change change);

    const std::shared_ptr<const ShownFaces> shown_;

private:
    std::string label_;
    ShownFaces::Change change_;
};

}  // namespace trowel
