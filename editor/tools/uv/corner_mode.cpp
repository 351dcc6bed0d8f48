#include <glm/trigonometric.hpp>

#include <algorithm>

#include "editor/tools/uv/uv_mode.h"
#include "engine/core/text.h"
#include "engine/texturing/gestures.h"
#include "engine/texturing/mesh_mapping.h"
#include "engine/texturing/unfold.h"

namespace trowel {
namespace {

/// Past this many, only the chosen corners get a dot.
constexpr size_t most_dots = 1500;

/// One corner of one face, where it lies on the texture. The canvas counts the texels of the first face's material.
struct Corner {
    size_t face;
    Vec2 at;
    Vec3 place;
    bool moves_alone;  ///< A brush face has only a projection, so its corners move together.

    bool is_joined_to(const Corner& other) const {
        return glm::distance(at, other.at) < 0.01 && welded(place, other.place);
    }
};

/// A flag for each corner.
using Chosen = std::vector<bool>;

struct Corners {
    std::vector<Corner> all;
    std::vector<size_t> starts{0};  ///< Of each face's, and then their end.
    Vec2 tile{1};

    explicit Corners(const ShownFaces& shown) {
        if (!shown.faces.empty()) tile = shown.faces[0].tile;
        for (size_t face = 0; face < shown.faces.size(); ++face) {
            const TexturedFace& on = shown.faces[face];
            for (uint32_t k = 0; k < on.face.count; ++k)
                all.push_back({face, on.texel(k) * tile / on.tile, on.shape.corner(on.face, k),
                               shown.map.kind(shown.refs[face].node) == NodeKind::mesh});
            starts.push_back(all.size());
        }
    }

    size_t face_count() const { return starts.size() - 1; }
    std::vector<Vec2> outline(size_t face) const {
        std::vector<Vec2> points;
        for (size_t k = starts[face]; k < starts[face + 1]; ++k) points.push_back(all[k].at);
        return points;
    }
    bool has_whole(size_t face, const Chosen& chosen) const {
        for (size_t k = starts[face]; k < starts[face + 1]; ++k)
            if (!chosen[k]) return false;
        return true;
    }
    TextureSheet sheet() const {
        TextureSheet result{tile};
        for (size_t face = 0; face < face_count(); ++face) result.outlines.push_back(outline(face));
        return result;
    }
};

/// What a gesture does to the chosen corners, on the canvas.
struct CornerMove {
    TexelMap map;
    double degrees = 0;

    static CornerMove turn(const Vec2& pivot, double degrees) {
        return {turn_about(pivot, -degrees, Mat2(1)), degrees};
    }

    ShownFaces::Change change(const Corners& corners, const Chosen& chosen) const {
        const bool takes_all = std::ranges::count(chosen, false) == 0;
        return [*this, starts = corners.starts, tile = corners.tile, chosen, takes_all](const TexturedFace& on,
                                                                                        std::optional<size_t> place) {
            const TexelMap to_canvas = TexelMap::stretch(Vec2(0), tile / on.tile);
            const TexelMap own = to_canvas.inverse() * map * to_canvas;
            std::vector<Vec2> texels = on.texels();
            uint32_t moved = 0;
            for (uint32_t k = 0; k < on.face.count; ++k) {
                if (!(place ? chosen[starts[*place] + k] : takes_all)) continue;
                texels[k] = own(texels[k]);
                ++moved;
            }
            if (moved == 0 || texels == on.texels()) return on.face;
            if (moved < on.face.count) return with_own_texels(on, texels);
            Face whole = on.remapped(own);
            whole.uv.rotation = glm::mod(whole.uv.rotation - degrees, 360.0);
            return whole;
        };
    }
};

enum class CornerGesture { move, turn, scale };

const char* corner_label(CornerGesture gesture) {
    return std::array{"Move UVs", "Turn UVs", "Scale UVs"}[static_cast<size_t>(gesture)];
}

class CornerDrag : public ShownFacesDrag {
public:
    /// `anchor` is the corner that a move snaps, or else the pivot.
    CornerDrag(Workspace& workspace, const Shown& shown, Chosen chosen, CornerGesture gesture, const Vec2& from,
               const Vec2& anchor)
        : ShownFacesDrag(workspace, shown),
          corners_(*shown),
          chosen_(std::move(chosen)),
          gesture_(gesture),
          from_(from),
          anchor_(anchor) {}

    void update(const Pointer& pointer) override {
        at_ = canvas_point(pointer);
        snaps_ = document_.options.snap && !pointer.unsnapped;
        const CornerMove move = gesture_ == CornerGesture::move   ? moved(pointer)
                                : gesture_ == CornerGesture::turn ? turned(pointer)
                                                                  : scaled(pointer);
        preview(corner_label(gesture_), move.change(corners_, chosen_));
    }

    void draw(Overlay& overlay) const override {
        if (gesture_ != CornerGesture::move) overlay.lines.push_back({in_view(anchor_), in_view(at_), Ink::hover});
        overlay.labels.push_back({in_view(at_), text_, Ink::handle});
    }

    std::vector<Hint> hints() const override {
        return {{"Shift", gesture_ == CornerGesture::turn ? "by 15°" : "one way only"},
                {"Space", "no snap"},
                {"Number", "exact"},
                {"Esc", "cancel"}};
    }

private:
    /// Onto another corner, else onto a tile's border, else onto a whole texel.
    Vec2 settled(const Vec2& wanted, double reach) const {
        const Vec2 border = glm::round(wanted / corners_.tile) * corners_.tile;
        Vec2 best = glm::mix(glm::round(wanted), border,
                             glm::lessThan(glm::abs(wanted - border), glm::min(corners_.tile / 8.0, reach)));
        for (size_t k = 0; k < chosen_.size(); ++k) {
            const double distance = glm::distance(corners_.all[k].at, wanted);
            if (chosen_[k] || distance >= reach) continue;
            reach = distance;
            best = corners_.all[k].at;
        }
        return best;
    }

    /// The one that is not locked, or with Shift the one that `way` goes less along.
    static std::optional<int> still_axis(const Pointer& pointer, const Vec2& way) {
        if (pointer.axis_lock) return 1 - *pointer.axis_lock;
        return pointer.keys.shift ? std::optional(std::abs(way.x) < std::abs(way.y) ? 0 : 1) : std::nullopt;
    }

    CornerMove moved(const Pointer& pointer) {
        Vec2 by = at_ - from_;
        if (snaps_) by = settled(anchor_ + by, canvas_reach(pointer)) - anchor_;
        if (const std::optional<int> still = still_axis(pointer, at_ - from_)) by[*still] = 0;
        if (!pointer.typed.empty()) by = typed_slide(pointer.typed, pointer.axis_lock);
        text_ = short_number(anchor_.x + by.x, 2) + ", " + short_number(anchor_.y + by.y, 2);
        return {TexelMap::move(by)};
    }

    CornerMove turned(const Pointer& pointer) {
        const auto bearing = [&](const Vec2& point) {
            return glm::degrees(std::atan2(anchor_.y - point.y, point.x - anchor_.x));
        };
        const double step = pointer.keys.shift ? 15 : snaps_ ? 1 : 0.01;
        const double degrees = pointer.typed.empty() ? snapped(std::remainder(bearing(at_) - bearing(from_), 360), step)
                                                     : std::fmod(pointer.typed[0], 360);
        text_ = short_number(degrees) + "°";
        return CornerMove::turn(anchor_, degrees);
    }

    CornerMove scaled(const Pointer& pointer) {
        const double ratio =
            glm::distance(at_, anchor_) / std::max(glm::distance(from_, anchor_), canvas_reach(pointer));
        Vec2 factor(std::max(snapped(ratio, snaps_ ? 0.05 : 0.001), 0.05));
        if (const std::vector<double>& typed = pointer.typed; !typed.empty())
            factor = {typed_factor(typed[0]), typed_factor(typed[typed.size() > 1 ? 1 : 0])};
        if (const std::optional<int> still = still_axis(pointer, from_ - anchor_)) factor[*still] = 1;
        text_ = short_number(factor.x) + " × " + short_number(factor.y);
        return {TexelMap::stretch(anchor_, factor)};
    }

    const Corners corners_;
    const Chosen chosen_;
    const CornerGesture gesture_;
    const Vec2 from_, anchor_;
    Vec2 at_{0};
    bool snaps_ = true;
    std::string text_;
};

class MarqueeDrag : public Drag {
public:
    MarqueeDrag(Workspace& workspace, const Vec2& from, std::function<void(const TexelBox&)> take)
        : Drag(workspace), from_(from), take_(std::move(take)) {}

    void update(const Pointer& pointer) override {
        box_ = {glm::min(from_, canvas_point(pointer)), glm::max(from_, canvas_point(pointer))};
    }
    void finish() override { take_(box_); }
    void draw(Overlay& overlay) const override { add_outline(overlay, corners_of(box_), Ink::hot); }

private:
    Vec2 from_;
    TexelBox box_;
    std::function<void(const TexelBox&)> take_;
};

class CornerMode : public UvMode {
public:
    using UvMode::UvMode;

    void restart() override { choose(Chosen(corners().all.size())); }

    bool select_all() override { return choose(Chosen(chosen_.size(), true)), true; }

    void refresh() override {
        if (chosen_.size() != corners().all.size()) restart();
        if (pivot_is_placed_ || chosen_.empty()) return;
        TexelBox box;
        const Chosen acting = acted_on();
        for (size_t k = 0; k < acting.size(); ++k)
            if (acting[k]) box.add(corners().all[k].at);
        pivot_ = box.center();
    }

    TexelBox extent() const override {
        TexelBox box;
        for (const Corner& corner : corners().all) box.add(corner.at);
        return box;
    }

    std::optional<UvBackdrop> backdrop() const override {
        if (shown_->faces.empty()) return std::nullopt;
        return UvBackdrop{.material = shown_->faces[0].face.material,
                          .to_repeats = TexelMap::stretch(Vec2(0), 1.0 / corners().tile)};
    }

    void draw(Overlay& overlay, const View& view, double pixel) const override {
        const Corners& now = corners();
        if (now.all.empty() || chosen_.size() != now.all.size()) return;
        add_tile_borders(overlay, view, backdrop()->to_repeats);
        for (size_t face = 0; face < now.face_count(); ++face)
            add_outline(overlay, now.outline(face), now.has_whole(face, chosen_) ? Ink::chosen : Ink::ghost);
        add_pivot(overlay, pivot_, canvas_reach({.view = view, .pixel = pixel}), Ink::chosen);
        for (const bool chosen : {false, true})
            for (size_t k = 0; k < chosen_.size(); ++k)
                if (now.all[k].moves_alone && chosen_[k] == chosen && (chosen || chosen_.size() <= most_dots))
                    overlay.dots.push_back({in_view(now.all[k].at), chosen ? Ink::chosen : Ink::handle});
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        if (chosen_.empty()) return {};
        if (const std::optional<size_t> corner = corner_at(pointer)) {
            overlay.dots.push_back({in_view(corners().all[*corner].at), Ink::hot, 4});
        } else if (is_on_pivot(pointer, pivot_)) {
            add_pivot(overlay, pivot_, canvas_reach(pointer), Ink::hot);
            return {{"Drag", "move the pivot"}};
        } else if (const std::optional<size_t> face = face_at(canvas_point(pointer))) {
            add_outline(overlay, corners().outline(*face), Ink::hot);
        }
        return gestures();
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag", "move, or box select"}, {"Alt+drag", "tear off"}, {"Ctrl+drag", "turn"},
                {"Ctrl+Alt+drag", "scale"},      {"Ctrl+click", "toggle"}, {"Double-click", "all that is joined"}};
    }

    bool click(const Pointer& pointer) override {
        Chosen picked = picked_at(pointer);
        if (pointer.keys.ctrl) {
            const bool adds = !includes(picked);
            for (size_t k = 0; k < picked.size(); ++k) picked[k] = picked[k] ? adds : chosen_[k];
        }
        choose(std::move(picked));
        return true;
    }

    bool double_click(const Pointer& pointer) override {
        const Corners& now = corners();
        const std::optional<size_t> first = face_at(canvas_point(pointer));
        if (!first) return false;
        Chosen island(chosen_.size());
        for (std::vector<size_t> open{now.starts[*first]}; !open.empty();) {
            const size_t face = now.all[open.back()].face;
            open.pop_back();
            if (island[now.starts[face]]) continue;
            for (size_t k = now.starts[face]; k < now.starts[face + 1]; ++k) {
                island[k] = true;
                for (size_t other = 0; other < island.size(); ++other)
                    if (!island[other] && now.all[k].is_joined_to(now.all[other])) open.push_back(other);
            }
        }
        if (pointer.keys.ctrl)
            for (size_t k = 0; k < island.size(); ++k) island[k] = island[k] || chosen_[k];
        choose(std::move(island));
        return true;
    }

    bool back() override {
        if (std::ranges::count(chosen_, true) == 0) return false;
        return restart(), true;
    }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        if (chosen_.empty()) return nullptr;
        const Vec2 from = canvas_point(press);
        if (press.keys.ctrl)
            return std::make_unique<CornerDrag>(workspace_, shown_, acted_on(),
                                                press.keys.alt ? CornerGesture::scale : CornerGesture::turn, from,
                                                pivot_);
        if (!corner_at(press) && is_on_pivot(press, pivot_)) {
            const auto settle = [sheet = corners().sheet()](const Vec2& at, double reach) {
                return snapped_pivot(sheet, at, Vec2(reach));
            };
            return start_moving_pivot(workspace_, pivot_, settle, [this] { pivot_is_placed_ = true; });
        }
        const Chosen picked = picked_at(press);
        std::optional<Vec2> anchor;
        for (size_t k = 0; k < picked.size(); ++k)
            if (const Vec2 at = corners().all[k].at;
                picked[k] && (!anchor || glm::distance(at, from) < glm::distance(*anchor, from)))
                anchor = at;
        if (!anchor) return std::make_unique<MarqueeDrag>(workspace_, from, [this](const TexelBox& box) { take(box); });
        if (press.keys.alt || !includes(picked)) choose(picked);
        return std::make_unique<CornerDrag>(workspace_, shown_, chosen_, CornerGesture::move, from, *anchor);
    }

    Step scaled(const Vec2& factor) const override {
        return step_of(CornerGesture::scale, {TexelMap::stretch(pivot_, factor)});
    }
    Step turned(double degrees) const override {
        return step_of(CornerGesture::turn, CornerMove::turn(pivot_, degrees));
    }

private:
    const Corners& corners() const {
        if (measured_ != shown_) {
            measured_ = shown_;
            corners_.emplace(*shown_);
        }
        return *corners_;
    }

    void choose(Chosen chosen) {
        chosen_ = std::move(chosen);
        pivot_is_placed_ = false;
    }

    /// With none chosen, turning and scaling take them all.
    Chosen acted_on() const { return std::ranges::count(chosen_, true) > 0 ? chosen_ : Chosen(chosen_.size(), true); }

    bool includes(const Chosen& picked) const {
        for (size_t k = 0; k < picked.size(); ++k)
            if (picked[k] && !chosen_[k]) return false;
        return true;
    }

    /// Of those that lie together, that of the face under the pointer.
    std::optional<size_t> corner_at(const Pointer& pointer) const {
        const Vec2 at = canvas_point(pointer);
        const std::optional<size_t> under = face_at(at);
        std::optional<size_t> nearest;
        double reach = canvas_reach(pointer);
        for (size_t k = 0; k < chosen_.size(); ++k) {
            const Corner& corner = corners().all[k];
            const double distance = glm::distance(corner.at, at) - (corner.face == under ? 0.02 : 0);
            if (!corner.moves_alone || distance >= reach) continue;
            reach = distance;
            nearest = k;
        }
        return nearest;
    }

    /// Where faces overlap, a chosen one, else the smallest.
    std::optional<size_t> face_at(const Vec2& at) const {
        std::optional<size_t> best;
        std::pair least(true, infinity);
        for (size_t face = 0; face < corners().face_count(); ++face) {
            if (!encloses(corners().outline(face), at)) continue;
            const Vec2 size = shown_->faces[face].bounds().size();
            const std::pair rank(!corners().has_whole(face, chosen_), size.x * size.y);
            if (rank >= least) continue;
            least = rank;
            best = face;
        }
        return best;
    }

    /// The corner or face under the pointer, and unless Alt is held the mesh corners that are joined to it.
    Chosen picked_at(const Pointer& pointer) const {
        const Corners& now = corners();
        Chosen picked(chosen_.size());
        const std::optional<size_t> corner = corner_at(pointer), face = face_at(canvas_point(pointer));
        if (!corner && !face) return picked;
        for (size_t k = corner ? *corner : now.starts[*face]; k < (corner ? *corner + 1 : now.starts[*face + 1]); ++k) {
            picked[k] = true;
            if (pointer.keys.alt || !now.all[k].moves_alone) continue;
            for (size_t other = 0; other < picked.size(); ++other)
                if (now.all[other].moves_alone && now.all[k].is_joined_to(now.all[other])) picked[other] = true;
        }
        return picked;
    }

    void take(const TexelBox& box) {
        const Corners& now = corners();
        Chosen inside(chosen_.size());
        for (size_t k = 0; k < inside.size(); ++k)
            inside[k] = glm::clamp(now.all[k].at, box.min, box.max) == now.all[k].at;
        Chosen taken = inside;
        for (size_t k = 0; k < inside.size(); ++k)
            if (!now.all[k].moves_alone) taken[k] = now.has_whole(now.all[k].face, inside);
        choose(std::move(taken));
    }

    Step step_of(CornerGesture gesture, const CornerMove& move) const {
        return {corner_label(gesture), shown_->changed(move.change(corners(), acted_on()), true)};
    }

    mutable Shown measured_;
    mutable std::optional<Corners> corners_;
    Chosen chosen_;
    Vec2 pivot_{0};
    bool pivot_is_placed_ = false;
};

}  // namespace

std::unique_ptr<UvMode> make_corner_mode(Workspace& workspace, const Shown& shown) {
    return std::make_unique<CornerMode>(workspace, shown);
}

}  // namespace trowel
