#include <algorithm>

#include "editor/tools/uv/regions.h"
#include "editor/tools/uv/uv_mode.h"
#include "engine/commands/vcm_edits.h"
#include "engine/project/image.h"
#include "engine/project/material.h"

namespace trowel {
namespace {

/// Shows the image of the first selected side, with the regions of the selected boxes on it, in pixels.
class RegionMode : public UvMode {
public:
    using UvMode::UvMode;

    void refresh() override {
        if (std::exchange(seen_, shown_) == shown_) return;
        const Map& map = document().map();
        const Selection& selection = document().selection();
        const auto first = std::ranges::find_if(
            shown_->faces, [](const TexturedFace& on) { return on.face.material.str() != vcm::no_side; });
        material_ = first == shown_->faces.end() ? document().options.material : first->face.material;
        const Result<glm::ivec2> size = read_image_size(document().catalog().describe(material_).albedo_image);
        pixels_ = size ? Vec2(*size) : Vec2(vcm::texels_per_repeat);
        sides_.clear();
        NodeRef last = root;
        for (const FaceRef& ref : shown_->refs) {
            if (std::exchange(last, ref.node) == ref.node) continue;
            const std::vector<Face>& faces = map.node(ref.node).polygons()->faces;
            for (uint32_t face = 0; face < (faces.size() == 6 ? 6 : 1); ++face) {
                const bool is_selected =
                    selection.has(FaceRef{ref.node, face}) || (faces.size() < 6 && !selection.faces.empty());
                if (faces[face].material != material_) continue;
                sides_.push_back(
                    {{ref.node, face},
                     box_of(region_of(map, {ref.node, face})),
                     is_selected,
                     faces.size() == 6 ? vcm::sides_in(vcm::value_of(map)->convention)[face].name : "side"});
            }
        }
    }

    TexelBox extent() const override { return {Vec2(0), pixels_}; }
    std::optional<UvBackdrop> backdrop() const override {
        return UvBackdrop{material_, TexelMap::stretch(Vec2(0), 1.0 / pixels_), true};
    }
    std::string notice() const override {
        return sides_.empty() ? "Select a box, or Shift+click one of its sides." : "";
    }

    void draw(Overlay& overlay, const View&, double) const override {
        for (const Side& side : sides_) {
            if (!side.is_selected)
                add_outline(overlay, corners_of(side.box),
                            document().selection().faces.empty() ? Ink::handle : Ink::ghost);
        }
        for (const Side& side : sides_) {
            if (!side.is_selected) continue;
            add_outline(overlay, corners_of(side.box), Ink::chosen);
            for (const Vec2& corner : corners_of(side.box)) overlay.dots.push_back({in_view(corner), Ink::chosen});
        }
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        const auto grip = grip_at(pointer);
        if (!grip) return gestures();
        const Side& side = sides_[grip->first];
        add_gripped(overlay, side.box, grip->second);
        overlay.labels.push_back({in_view({side.box.center().x, side.box.min.y}),
                                  std::string(side.name) + "  " + size_text(side.box), Ink::name});
        return {{"Drag", grip->second == glm::ivec2(0) ? "move" : "resize"},
                {"Click", "select this side"},
                {"Shift+drag", "draw anew"}};
    }

    std::vector<Hint> gestures() const override {
        return {{"Drag", "draw the region of the selected sides"}, {"Click", "select a side"}};
    }

    /// Each click on regions that lie together selects the next of them.
    bool click(const Pointer& pointer) override {
        std::vector<const Side*> under;
        for (const Side& side : sides_)
            if (grip_region(side.box, canvas_point(pointer), 0)) under.push_back(&side);
        if (under.empty()) return true;
        const auto last = std::ranges::find_if(under, &Side::is_selected);
        const Side* next = last == under.end() || last + 1 == under.end() ? under[0] : last[1];
        document().select(document().selection().of_faces({next->ref}));
        return true;
    }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        const auto grip = grip_at(press);
        std::vector<FaceRef> faces;
        for (const Side& side : sides_) {
            const bool is_gripped = grip && &side == &sides_[grip->first];
            const bool follows = grip ? sides_[grip->first].is_selected && side.is_selected
                                      : side.is_selected || document().selection().faces.empty();
            if (is_gripped || follows) faces.push_back(side.ref);
        }
        if (faces.empty()) return nullptr;
        std::optional<HeldRegion> held;
        if (grip) held = {sides_[grip->first].box, grip->second};
        const auto step_for = [this, map = document().map(), faces, held](const TexelBox& now) {
            Result<Step> step = region_step(map, faces, [&](const vcm::Region& old) {
                // Those that go along change as the held one does, and what was mirrored stays so.
                const TexelBox was = box_of(old);
                const TexelBox box =
                    held ? TexelBox{was.min + now.min - held->region.min, was.max + now.max - held->region.max} : now;
                const Vec2 low = box.min / pixels_, high = box.max / pixels_;
                return vcm::scaled({low.x, 1 - high.y, high.x, 1 - low.y},
                                   {old.x > old.z ? -1 : 1, old.y > old.w ? -1 : 1});
            });
            if (!step) workspace_.report(step.error());
            return step ? std::move(*step) : Step();
        };
        return start_dragging_region(workspace_, press, {.image = pixels_}, held, {}, step_for);
    }

private:
    struct Side {
        FaceRef ref;
        TexelBox box;
        bool is_selected;
        std::string_view name;
    };

    TexelBox box_of(const vcm::Region& region) const {
        TexelBox box;
        box.add(Vec2(region.x, 1 - region.y) * pixels_);
        box.add(Vec2(region.z, 1 - region.w) * pixels_);
        return box;
    }

    /// A selected side before any other, and then the smallest.
    std::optional<std::pair<size_t, glm::ivec2>> grip_at(const Pointer& pointer) const {
        std::optional<std::pair<size_t, glm::ivec2>> best;
        const auto rank = [&](size_t k) {
            return std::pair(!sides_[k].is_selected, sides_[k].box.size().x * sides_[k].box.size().y);
        };
        for (size_t k = 0; k < sides_.size() && !pointer.keys.shift; ++k)
            if (const auto grip = grip_region(sides_[k].box, canvas_point(pointer), canvas_reach(pointer));
                grip && (!best || rank(k) < rank(best->first)))
                best = {k, *grip};
        return best;
    }

    Shown seen_;
    Name material_;
    Vec2 pixels_{vcm::texels_per_repeat};
    std::vector<Side> sides_;
};

}  // namespace

std::unique_ptr<UvMode> make_region_mode(Workspace& workspace, const Shown& shown) {
    return std::make_unique<RegionMode>(workspace, shown);
}

}  // namespace trowel
