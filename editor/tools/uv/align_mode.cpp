#include <glm/matrix.hpp>

#include <algorithm>

#include "editor/tools/uv/uv_mode.h"
#include "engine/geometry/triangulate.h"
#include "engine/texturing/gestures.h"
#include "engine/texturing/unfold.h"

namespace trowel {
namespace {

/// From the canvas to the texels of one of the faces.
TexelMap canvas_to_texels(const ShownFaces& shown, size_t index) {
    const TexturedFace& on = shown.faces[index];
    const Projection &flat = shown.flat[index], texture = on.projection();
    const Vec3 center = on.shape.center(on.face);
    const auto step = [&](const Vec3& way) {
        return Vec2(glm::dot(way, texture.u_axis), glm::dot(way, texture.v_axis)) / texture.usable_scale();
    };
    const Mat2 linear(step(flat.u_axis), step(flat.v_axis));
    return {linear, texture.texel(center) - linear * flat.texel(center)};
}

bool is_invertible(const TexelMap& map) {
    return std::abs(glm::determinant(map.linear)) > 1e-4 * glm::length(map.linear[0]) * glm::length(map.linear[1]) &&
           std::abs(glm::determinant(map.linear)) > 1e-14;
}

/// The texture of the leading face, which lies behind them all and is what the pointer takes hold of.
struct Lead {
    Shown shown;
    size_t index = 0;
    TexelMap to_texels;

    const TexturedFace& face() const { return shown->faces[index]; }
    Vec2 reach_in_texels(double reach) const {
        const Mat2 rows = glm::transpose(to_texels.linear);
        return Vec2(glm::length(rows[0]), glm::length(rows[1])) * reach;
    }
    /// Counter-clockwise on the canvas is this way round on the image.
    double handedness() const { return glm::determinant(to_texels.linear) > 0 ? 1 : -1; }

    TextureSheet sheet() const {
        TextureSheet result{face().tile, glm::inverse(to_texels.linear)};
        if (handedness() < 0) result.to_units = Mat2(-1, 0, 0, 1) * result.to_units;
        for (size_t k = 0; k < shown->faces.size(); ++k) {
            std::vector<Vec2>& outline = result.outlines.emplace_back(outline_under(shown->flat[k], shown->faces[k]));
            for (Vec2& corner : outline) corner = to_texels(corner);
        }
        return result;
    }

    /// Every texture goes the same way on the canvas, about the same point of it. UVs of a mesh's own all get the same
    /// map, which tears no seam between them.
    ShownFaces::Change change_for(const TextureMove& move) const {
        return [*this, move](const TexturedFace& on, std::optional<size_t> place) {
            if (move.map == TexelMap()) return on.face;
            if (on.has_own_uvs()) return on.remapped(move.map);
            if (!place || place == index) return move.applied_to(on);
            const TexelMap to_own = canvas_to_texels(*shown, *place) * to_texels.inverse();
            if (move.degrees != 0)
                return on.turned(to_own(move.pivot),
                                 glm::determinant(to_own.linear) > 0 ? move.degrees : -move.degrees);
            return on.remapped(move.map.linear == Mat2(1) ? TexelMap::move(to_own.linear * move.map.translation)
                                                          : TexelMap::about(to_own(move.pivot), move.map.linear));
        };
    }
};

const char* label_of(TextureGesture gesture) {
    return std::array{"Shift Texture", "Turn Texture", "Scale Texture", "Shear Texture"}[static_cast<size_t>(gesture)];
}

class TextureDrag : public ShownFacesDrag {
public:
    TextureDrag(Workspace& workspace, Lead lead, const TextureGrip& grip)
        : ShownFacesDrag(workspace, lead.shown), lead_(std::move(lead)), sheet_(lead_.sheet()), grip_(grip) {}

    void update(const Pointer& pointer) override {
        at_ = canvas_point(pointer);
        const bool snaps = document_.options.snap && !pointer.unsnapped;
        move_ = drag_texture(sheet_, grip_,
                             {.to = lead_.to_texels(at_),
                              .reach = lead_.reach_in_texels(snaps ? canvas_reach(pointer) : 0),
                              .step = Vec2(snaps ? 1 : 0),
                              .constrained = pointer.keys.shift,
                              .typed = pointer.typed,
                              .axis_lock = pointer.axis_lock});
        if (grip_.gesture == TextureGesture::turn && move_.degrees == 0) move_.map = {};
        preview(label_of(grip_.gesture), lead_.change_for(move_));
    }

    void draw(Overlay& overlay) const override {
        const TexelMap to_canvas = lead_.to_texels.inverse();
        for (const Vec2& texel : move_.snapped_to) overlay.dots.push_back({in_view(to_canvas(texel)), Ink::hot, 4});
        if (grip_.gesture == TextureGesture::turn)
            overlay.lines.push_back({in_view(to_canvas(grip_.pivot)), in_view(at_), Ink::hover});
        overlay.labels.push_back({in_view(at_), move_.text, Ink::handle});
    }

    std::vector<Hint> hints() const override {
        std::vector<Hint> hints{{"Space", "no snap"}, {"Number", "exact"}, {"Esc", "cancel"}};
        if (grip_.gesture != TextureGesture::shear)
            hints.insert(hints.begin(), {"Shift", std::array{"one way only", "by 15°",
                                                             "both ways alike"}[static_cast<size_t>(grip_.gesture)]});
        return hints;
    }

private:
    const Lead lead_;
    const TextureSheet sheet_;
    const TextureGrip grip_;
    TextureMove move_;
    Vec2 at_{0};
};

class AlignMode : public UvMode {
public:
    using UvMode::UvMode;

    void restart() override { lead_index_ = 0; }

    void refresh() override {
        if (shown_->refs.empty()) return;
        const auto [ref, point] = texture_pivot(document(), shown_->refs);
        pivot_ = shown_->flat[std::ranges::find(shown_->refs, ref) - shown_->refs.begin()].texel(point);
    }

    TexelBox extent() const override {
        TexelBox box;
        for (size_t k = 0; k < shown_->faces.size(); ++k)
            for (const Vec2& corner : outline(k)) box.add(corner);
        return box;
    }

    std::optional<UvBackdrop> backdrop() const override {
        const std::optional<Lead> held = lead();
        if (!held) return std::nullopt;
        const TexelMap to_repeats = TexelMap::stretch(Vec2(0), 1.0 / held->face().tile) * held->to_texels;
        return UvBackdrop{.material = held->face().face.material, .to_repeats = to_repeats};
    }

    std::vector<UvPatch> patches() const override {
        std::vector<UvPatch> all;
        all.reserve(shown_->faces.size());
        for (const TexturedFace& on : shown_->faces) {
            UvPatch& patch = all.emplace_back(UvPatch{on.face.material, outline(all.size()), on.texels()});
            for (Vec2& texel : patch.repeats) texel /= on.tile;
            triangulate(on.shape, on.face, on.normal(), 0, patch.triangles);
        }
        return all;
    }

    std::string notice() const override {
        return shown_->faces.empty() || lead() ? UvMode::notice() : "The texture is edge-on to this face. Reset it.";
    }

    void draw(Overlay& overlay, const View& view, double pixel) const override {
        const std::optional<UvBackdrop> behind = backdrop();
        if (behind) add_tile_borders(overlay, view, behind->to_repeats);
        for (size_t k = 0; k < shown_->faces.size(); ++k)
            if (k != lead_index_) add_outline(overlay, outline(k), Ink::hover);
        if (!behind) return;
        add_outline(overlay, outline(lead_index_), Ink::handle);
        add_pivot(overlay, pivot_, canvas_reach({.view = view, .pixel = pixel}), Ink::chosen);
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        const std::optional<Lead> held = lead();
        if (!held) return {};
        if (is_on_pivot(pointer, pivot_)) {
            add_pivot(overlay, pivot_, canvas_reach(pointer), Ink::hot);
            return {{"Drag", "move the pivot"}};
        }
        const TextureGrip grip = grip_at(*held, pointer);
        for (const int axis : {0, 1}) {
            if (!grip.held[axis]) continue;
            Vec2 middle = grip.at,
                 half = held->reach_in_texels(glm::length(pointer.view.size) / pointer.view.camera.zoom);
            middle[axis] = grip.border[axis];
            half[axis] = 0;
            const TexelMap to_canvas = held->to_texels.inverse();
            overlay.lines.push_back({in_view(to_canvas(middle - half)), in_view(to_canvas(middle + half)), Ink::hot});
        }
        return glm::any(grip.held) ? std::vector<Hint>{{"Drag", "scale"}, {"Alt+drag", "shear"}} : gestures();
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag", "slide"},
                {"Ctrl+drag", "turn"},
                {"Drag a border", "scale"},
                {"Alt+drag a border", "shear"},
                {"Click", "show that face's tiles"}};
    }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        const std::optional<Lead> held = lead();
        if (!held) return nullptr;
        if (!is_on_pivot(press, pivot_)) return std::make_unique<TextureDrag>(workspace_, *held, grip_at(*held, press));
        const auto settle = [on = *held, sheet = held->sheet()](const Vec2& at, double reach) {
            return on.to_texels.inverse()(snapped_pivot(sheet, on.to_texels(at), on.reach_in_texels(reach)));
        };
        return start_moving_pivot(workspace_, pivot_, settle, [this] { share_pivot(); });
    }

    bool click(const Pointer& pointer) override {
        lead_index_ = face_at(canvas_point(pointer)).value_or(lead_index_);
        return true;
    }

    Step scaled(const Vec2& factor) const override {
        const std::optional<Lead> held = lead();
        if (!held) return {};
        const Vec2 pivot = held->to_texels(pivot_);
        return step_of(*held, TextureGesture::scale, {TexelMap::stretch(pivot, 1.0 / factor), pivot});
    }

    Step turned(double degrees) const override {
        const std::optional<Lead> held = lead();
        if (!held) return {};
        const Vec2 pivot = held->to_texels(pivot_);
        degrees *= held->handedness();
        return step_of(*held, TextureGesture::turn,
                       {turn_about(pivot, degrees, held->sheet().to_units), pivot, degrees});
    }

private:
    std::vector<Vec2> outline(size_t index) const { return outline_under(shown_->flat[index], shown_->faces[index]); }

    std::optional<Lead> lead() const {
        if (lead_index_ >= shown_->faces.size()) return std::nullopt;
        const TexelMap to_texels = canvas_to_texels(*shown_, lead_index_);
        return is_invertible(to_texels) ? std::optional(Lead{shown_, lead_index_, to_texels}) : std::nullopt;
    }

    std::optional<size_t> face_at(const Vec2& point) const {
        for (size_t k = 0; k < shown_->faces.size(); ++k)
            if (encloses(outline(k), point)) return k;
        return std::nullopt;
    }

    TextureGrip grip_at(const Lead& held, const Pointer& pointer) const {
        return grip_texture({held.face().tile}, held.to_texels(canvas_point(pointer)), held.to_texels(pivot_),
                            held.reach_in_texels(canvas_reach(pointer)), pointer.keys.ctrl, pointer.keys.alt);
    }

    Step step_of(const Lead& held, TextureGesture gesture, const TextureMove& move) const {
        return {label_of(gesture), shown_->changed(held.change_for(move), true)};
    }

    /// Makes it the pivot of the face panel, the keys and the texture tool too.
    void share_pivot() {
        const size_t index = face_at(pivot_).value_or(lead_index_);
        const TexturedFace& on = shown_->faces[index];
        if (const auto point = point_at(shown_->flat[index], pivot_, *on.shape.plane(on.face)))
            document().options.texture_pivot = {shown_->refs[index], tidy(*point)};
    }

    size_t lead_index_ = 0;
    Vec2 pivot_{0};
};

}  // namespace

std::unique_ptr<UvMode> make_align_mode(Workspace& workspace, const Shown& shown) {
    return std::make_unique<AlignMode>(workspace, shown);
}

}  // namespace trowel
