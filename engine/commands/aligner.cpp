#include "engine/commands/aligner.h"

#include <algorithm>
#include <atomic>

#include "engine/commands/command.h"
#include "engine/core/text.h"
#include "engine/geometry/denoise.h"
#include "engine/texturing/wrap.h"

namespace trowel {
namespace {

constexpr double least_factor = 1e-4, most_value = 1e6;

/// Any field but the repeats.
double& place_of(Projection& projection, UvField field) {
    const auto from = [&](UvField first) { return static_cast<int>(field) - static_cast<int>(first); };
    if (field <= UvField::offset_v) return projection.offset[from(UvField::offset_u)];
    if (field <= UvField::scale_v) return projection.scale[from(UvField::scale_u)];
    if (field == UvField::rotation) return projection.rotation;
    return field <= UvField::u_z ? projection.u_axis[from(UvField::u_x)] : projection.v_axis[from(UvField::v_x)];
}

/// Rounded, so that many small steps do not leave noise in the file.
double tame(double value) {
    return std::round(std::clamp(value, -most_value, most_value) * 1e9) / 1e9 + 0.0;
}

bool usable_factor(double factor) {
    return std::abs(factor) >= least_factor && std::abs(factor) <= most_value;
}

std::string fit_label(const glm::bvec2& axes) {
    return glm::all(axes) ? "Fit Texture" : axes.x ? "Fit Texture along U" : "Fit Texture along V";
}

Projection upright(const TexturedFace& on, AlignTo to) {
    return to == AlignTo::world ? Projection::reset(on.normal()) : flat_on(on.normal());
}

Step merging(Step step) {
    step.merges = true;
    return step;
}

}  // namespace

double field_of(const Projection& projection, UvField field) {
    Projection drawn = projection;
    drawn.scale = projection.usable_scale();
    return place_of(drawn, field);
}

Aligner::Aligner(const Document& document, std::vector<FaceRef> faces)
    : document_(document), map_(document.map()), faces_(std::move(faces)), tiles_(document) {}

Vec2 Aligner::pivot() const {
    const auto [face, point] = texture_pivot(document_, faces_);
    return tiles_.textured(map_, face).projection().texel(point);
}

size_t Aligner::lead_index() const {
    return std::ranges::find(faces_, texture_pivot(document_, faces_).first) - faces_.begin();
}

Step Aligner::change(std::string label, const Change& next) const {
    return {std::move(label),
            replace_faces(map_, faces_, [&](size_t k) { return next(tiles_.textured(map_, faces_[k])); })};
}

Step Aligner::place(std::string label, const Placing& map) const {
    if (!document_.options.textures_as_one)
        return change(std::move(label), [&](const TexturedFace& on) { return on.remapped(map(on, on, on.bounds())); });

    const std::vector<TexturedFace> faces = tiles_.textured(map_, faces_);
    const size_t lead = lead_index();
    const std::vector<Face> joined = wrapped_over(faces, lead, true);
    const auto at = [&](size_t k) { return TexturedFace{faces[k].shape, joined[k], faces[k].tile}; };
    TexelBox bounds;
    for (size_t k = 0; k < faces.size(); ++k) bounds.add(at(k).bounds());
    return {std::move(label),
            replace_faces(map_, faces_, [&](size_t k) { return at(k).remapped(map(at(k), at(lead), bounds)); })};
}

Step Aligner::shift(const Vec2& texels) const {
    const TexelMap map = TexelMap::move(-glm::clamp(texels, -most_value, most_value));
    return change("Shift Texture", [&](const TexturedFace& on) { return on.remapped(map); });
}

Step Aligner::nudge(const std::optional<Sight>& sight, const glm::ivec2& key, std::optional<double> units) const {
    return merging(change("Shift Texture", [&](const TexturedFace& on) {
        const Vec2 way = texel_direction(on, sight, key);
        const double texels = units ? *units / glm::length(texels_to_units(on.projection()) * way) : 1;
        return on.remapped(TexelMap::move(-way * texels));
    }));
}

Step Aligner::turn(double degrees) const {
    const Vec2 center = pivot();
    return change("Turn Texture",
                  [&](const TexturedFace& on) { return on.turned(center, looks_mirrored(on) ? -degrees : degrees); });
}

Result<Step> Aligner::scale(const Vec2& by) const {
    if (!usable_factor(by.x) || !usable_factor(by.y)) return Error{"Scale by a factor from 0.0001 to 1,000,000."};
    const TexelMap map = TexelMap::stretch(pivot(), 1.0 / by);
    std::atomic<bool> too_far = false;
    Step step = change("Scale Texture", [&](const TexturedFace& on) {
        Face face = on.remapped(map);
        if (!usable_factor(face.uv.scale.x) || !usable_factor(face.uv.scale.y)) too_far = true;
        return face;
    });
    if (too_far) return Error{"A face's scale must stay from 0.0001 to 1,000,000."};
    return step;
}

Step Aligner::justify(const std::optional<Sight>& sight, const glm::ivec2& key) const {
    return place("Justify Texture", [&](const TexturedFace& on, const TexturedFace& lead, const TexelBox& bounds) {
        return justify_map(bounds, on.tile, key == glm::ivec2(0) ? key : texel_direction(lead, sight, key));
    });
}

Result<Step> Aligner::fit(const Vec2& repeats) const {
    const glm::bvec2 axes = glm::notEqual(repeats, Vec2(0));
    for (const int axis : {0, 1})
        if ((axes[axis] || !glm::any(axes)) && !(repeats[axis] > 0 && usable_factor(repeats[axis])))
            return Error{"Fit from 0.0001 to 1,000,000 repeats."};
    return place(fit_label(axes), [&](const TexturedFace& on, const TexturedFace&, const TexelBox& bounds) {
        return fit_map(bounds, on.tile, repeats);
    });
}

Result<Step> Aligner::fit_next(const glm::bvec2& axes) const {
    const auto repeats_of = [&](FaceRef ref) {
        const TexturedFace on = tiles_.textured(map_, ref);
        const TexelBox bounds = on.bounds();
        return TexelBox{bounds.min / on.tile, bounds.max / on.tile};
    };
    TexelBox now = repeats_of(faces_[0]);
    if (document_.options.textures_as_one)
        for (const FaceRef& ref : faces_) now.add(repeats_of(ref));
    const double count = std::round(now.max[axes.x ? 0 : 1]);
    const auto is_fitted = [&](const TexelBox& box) {
        const Vec2 error = (glm::abs(box.min) + glm::abs(box.max - count)) * Vec2(axes);
        return error.x + error.y < 1e-4;
    };
    // A face may span two tiles by chance, and then a first press still means one.
    const bool again = count >= 1 && (count == 1 || document_.undo_label() == fit_label(axes)) && is_fitted(now) &&
                       (document_.options.textures_as_one ||
                        std::ranges::all_of(faces_, [&](FaceRef ref) { return is_fitted(repeats_of(ref)); }));
    const size_t repeats = again ? static_cast<size_t>(count) + 1 : 1;
    Result<Step> step = fit(Vec2(axes) * static_cast<double>(repeats));
    if (step) step->remark = counted(repeats, "repeat");
    return step;
}

Step Aligner::mirror(int axis) const {
    return place("Mirror Texture", [&](const TexturedFace&, const TexturedFace&, const TexelBox& bounds) {
        return mirror_map(bounds, axis);
    });
}

Step Aligner::align(AlignTo to) const {
    return change("Align Texture", [&](const TexturedFace& on) {
        if (to == AlignTo::edge) return on.projected(along_edge(on, next_edge(on)));
        Projection next = upright(on, to);
        next.scale = glm::abs(on.projection().usable_scale());
        return on.projected(next);
    });
}

Step Aligner::reset(AlignTo to) const {
    return change("Reset Alignment", [&](const TexturedFace& on) { return on.projected(upright(on, to)); });
}

Step Aligner::wrap() const {
    const std::vector<Face> joined = wrapped_over(tiles_.textured(map_, faces_), lead_index(), false);
    return {"Wrap Texture", replace_faces(map_, faces_, [&](size_t k) { return joined[k]; })};
}

Result<Step> Aligner::set(UvField field, const std::function<double(double)>& next) const {
    std::atomic<const char*> refusal = nullptr;
    Step step;
    if (field >= UvField::repeats_u) {
        const int axis = field == UvField::repeats_u ? 0 : 1;
        step = place("Fit Texture", [&](const TexturedFace& on, const TexturedFace&, const TexelBox& bounds) {
            Vec2 repeats(0);
            repeats[axis] = tame(next(bounds.size()[axis] / on.tile[axis]));
            if (repeats[axis] >= least_factor) return fit_map(bounds, on.tile, repeats);
            return refusal = "The repeats must be above 0.", TexelMap();
        });
    } else {
        const Vec2 center = pivot();
        step = change("Align Texture", [&](const TexturedFace& on) {
            const Projection old = on.projection();
            const double before = field_of(old, field), value = tame(next(before));
            if (value == before) return on.face;
            const Vec2 scale = old.usable_scale();
            if (field == UvField::rotation) return on.turned(center, (value - before) * glm::sign(scale.x * scale.y));
            Projection changed = old;
            place_of(changed, field) = value;
            if (field <= UvField::offset_v) return on.realigned(changed);
            if (field <= UvField::scale_v && !usable_factor(value)) return refusal = "A scale cannot be 0.", on.face;
            if (field >= UvField::u_x && changed.usable_on(on.normal()) != changed)
                return refusal = "Those axes would streak the texture across a face.", on.face;
            const Vec3 middle = on.shape.center(on.face);
            const Vec3 fixed = point_at(old, center, Plane::through(middle, on.normal())).value_or(middle);
            changed.offset = denoised(changed.offset + old.texel(fixed) - changed.texel(fixed));
            return on.realigned(changed);
        });
    }
    if (refusal) return Error{refusal.load()};
    return step;
}

Status align_selection(Document& document, const std::function<Result<Step>(const Aligner&)>& make) {
    Result<std::vector<FaceRef>> faces = faces_to_texture(document);
    return faces ? commit(document, make(Aligner(document, std::move(*faces)))) : faces.error();
}

}  // namespace trowel
