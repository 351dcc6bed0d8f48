#pragma once

#include "engine/commands/materials.h"
#include "engine/texturing/fit.h"

namespace trowel {

/// A number that the face panel shows, and that can be typed.
enum class UvField {
    offset_u,
    offset_v,
    scale_u,
    scale_v,
    rotation,
    u_x,
    u_y,
    u_z,
    v_x,
    v_y,
    v_z,
    repeats_u,  ///< How many tiles the face spans.
    repeats_v,
};
constexpr size_t uv_field_count = 13;

/// As scripts spell them.
constexpr std::array<const char*, uv_field_count> uv_field_names = {
    "offset_u", "offset_v", "scale_u", "scale_v", "rotation",  "u_x",      "u_y",
    "u_z",      "v_x",      "v_y",     "v_z",     "repeats_u", "repeats_v"};

/// Of any field but the repeats.
double field_of(const Projection& projection, UvField field);

enum class AlignTo { world, face, edge };

/// Makes the steps that align the textures of the selected faces, or of all faces of the selected objects.
/// Scaling and turning go about one texel for all of them, so that faces that line up stay lined up.
class Aligner {
public:
    /// `faces` is not empty.
    Aligner(const Document& document, std::vector<FaceRef> faces);

    /// Moves the texture along its own axes.
    Step shift(const Vec2& texels) const;
    /// Moves it the way that looks like `key`, by this many map units, or with none by one texel.
    Step nudge(const std::optional<Sight>& sight, const glm::ivec2& key, std::optional<double> units) const;
    /// Counter-clockwise, seen from the front.
    Step turn(double degrees) const;
    Result<Step> scale(const Vec2& by) const;
    /// To the side that looks like `key`, or with 0 to the centre.
    Step justify(const std::optional<Sight>& sight, const glm::ivec2& key) const;
    /// An axis with 0 repeats is left alone.
    Result<Step> fit(const Vec2& repeats) const;
    /// One repeat along these axes, or one more than now if they have just been fitted.
    Result<Step> fit_next(const glm::bvec2& axes) const;
    Step mirror(int axis) const;
    /// Keeps the texture's size.
    Step align(AlignTo to) const;
    /// To the world or the face, with no offset and a scale of 1.
    Step reset(AlignTo to) const;
    /// Carries the texture of the pivot's face on over the others.
    Step wrap() const;
    /// Gives `field` of each face the value that `next` makes of its present one.
    Result<Step> set(UvField field, const std::function<double(double)>& next) const;

private:
    using Change = std::function<Face(const TexturedFace&)>;
    /// `lead` is the face itself and `bounds` its own, or as one, the pivot's face and the bounds of them all.
    using Placing = std::function<TexelMap(const TexturedFace& on, const TexturedFace& lead, const TexelBox& bounds)>;

    Step change(std::string label, const Change& next) const;
    Step place(std::string label, const Placing& map) const;
    Vec2 pivot() const;
    size_t lead_index() const;

    const Document& document_;
    const Map& map_;
    std::vector<FaceRef> faces_;
    TileSizes tiles_;
};

/// Commits the step that `make` gets from the selection's aligner.
Status align_selection(Document& document, const std::function<Result<Step>(const Aligner&)>& make);

}  // namespace trowel
