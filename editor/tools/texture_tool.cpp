#include "editor/tools/texture_tool.h"

#include <algorithm>

#include "editor/tools/default_tool.h"
#include "editor/tools/tile_borders.h"
#include "engine/commands/mapping.h"
#include "engine/texturing/gestures.h"

namespace trowel {
namespace {

// In nominal pixels.
constexpr double border_radius = 6, snap_radius = 7, pivot_radius = 9;
/// A turn about the point pressed has no direction until the pointer is this far from it.
constexpr double turn_dead_zone = 20;
constexpr size_t most_bordered_faces = 24, most_snapping_faces = 200;

/// Tells which texel of one face the pointer is over, also beyond the face.
struct TexelProbe {
    Projection projection;
    Plane plane;
    double height = 0;  ///< Of the point pressed above that plane, on a displacement.

    std::optional<Vec2> texel(const View& view, const Vec2& pixel) const {
        const std::optional<Vec3> point = view.ray(pixel).hit({plane.normal, plane.offset + height});
        return point ? std::optional(projection.texel(*point - plane.normal * height)) : std::nullopt;
    }
    /// How many texels along U and along V a nominal pixel spans there.
    Vec2 texels_a_pixel(const Pointer& pointer) const {
        const Vec2 here = texel(pointer.view, pointer.at).value_or(Vec2(0));
        const Vec2 x = texel(pointer.view, pointer.at + Vec2(1, 0)).value_or(here) - here;
        const Vec2 y = texel(pointer.view, pointer.at + Vec2(0, 1)).value_or(here) - here;
        return glm::max(glm::sqrt(x * x + y * y) * pointer.pixel, 1e-9);
    }
    /// The point of the face's plane.
    std::optional<Vec3> point(const Vec2& texel) const { return point_at(projection, texel, plane); }
};

TexelProbe probe_of(const TexturedFace& on) {
    return {on.projection(), Plane::through(on.shape.center(on.face), on.normal())};
}

/// Where a press is on a face's texture.
struct TextureHold {
    FaceRef face;
    TexelProbe probe;
    TextureSheet sheet;
    TextureGrip grip;
    Vec2 texels_a_pixel;
};

class TextureDrag : public Drag {
public:
    TextureDrag(Workspace& workspace, const Pointer& press, TextureHold hold)
        : Drag(workspace), hold_(std::move(hold)), pressed_at_(press.at), to_(hold_.grip.at) {
        faces_ = selection_.has(hold_.face) ? selection_.faces : std::vector{hold_.face};
        for (const FaceRef& ref : std::span(faces_).first(std::min(faces_.size(), most_snapping_faces)))
            if (ref != hold_.face) hold_.sheet.outlines.push_back(tiles_.textured(map_, ref).texels());
        if (turns()) hold_.grip.pivot = snapped_pivot(hold_.sheet, to_, hold_.texels_a_pixel * snap_radius);
        pivot_ = hold_.probe.point(hold_.grip.pivot);
    }

    void update(const Pointer& pointer) override {
        to_ = hold_.probe.texel(pointer.view, pointer.at).value_or(to_);
        // Until it has a direction, a turn starts from wherever the pointer is.
        if (turns() && !aimed_) hold_.grip.at = to_;
        aimed_ |= glm::distance(pointer.at, pressed_at_) >= turn_dead_zone * pointer.pixel;
        const bool snaps = document_.options.snap && !pointer.unsnapped && (aimed_ || !turns());
        TexturePull pull{to_, snaps ? hold_.texels_a_pixel * snap_radius : Vec2(0), Vec2(snaps ? 1 : 0),
                         pointer.keys.shift, pointer.typed};
        if (pointer.axis_lock != 2) pull.axis_lock = pointer.axis_lock;
        const TextureMove before = std::exchange(move_, drag_texture(hold_.sheet, hold_.grip, pull));
        if (document_.previewing() && move_.map == before.map) return;
        constexpr const char* labels[] = {"Shift Texture", "Turn Texture", "Scale Texture", "Shear Texture"};
        const auto moved = [&](size_t k) { return move_.applied_to(tiles_.textured(map_, faces_[k])); };
        const bool moves = turns() ? move_.degrees != 0 : move_.map != TexelMap();
        show({labels[static_cast<int>(hold_.grip.gesture)], moves ? replace_faces(map_, faces_, moved) : Edit(),
              selection_.of_faces(faces_)});
    }

    void finish() override {
        // So that a typed angle goes about the same point.
        if (turns() && pivot_) document_.options.texture_pivot = {hold_.face, *pivot_};
        document_.options.material = tiles_.textured(map_, hold_.face).face.material;
        Drag::finish();
    }

    void draw(Overlay& overlay) const override {
        const std::optional<Vec3> at = hold_.probe.point(to_);
        if (at) overlay.labels.push_back({*at, move_.text, Ink::hot});
        for (const int axis : {0, 1})
            if (hold_.grip.held[axis])
                draw_border(overlay, tiles_.textured(document_.map(), hold_.face), axis, hold_.grip.border[axis],
                            Ink::hot);
        if (turns() && pivot_ && at) {
            overlay.lines.push_back({*pivot_, *at, Ink::guide});
            overlay.dots.push_back({*pivot_, Ink::chosen, 4});
        }
        for (const FaceRef& ref : std::span(faces_).first(std::min(faces_.size(), most_snapping_faces))) {
            const TexturedFace on = tiles_.textured(map_, ref);
            for (uint32_t k = 0; k < on.face.count; ++k)
                if (std::ranges::count(move_.snapped_to, on.texel(k)) > 0)
                    overlay.dots.push_back({on.shape.corner(on.face, k), Ink::hot, 4});
        }
    }

    std::vector<Hint> hints() const override {
        constexpr const char* constraints[] = {"one way only", "by 15°", "both ways alike", nullptr};
        std::vector<Hint> hints{{"Space", "no snap"}, {"Number", "exact"}, {"Esc", "cancel"}};
        if (const char* effect = constraints[static_cast<int>(hold_.grip.gesture)])
            hints.insert(hints.begin(), {"Shift", effect});
        return hints;
    }

private:
    bool turns() const { return hold_.grip.gesture == TextureGesture::turn; }

    const TileSizes tiles_{document_};
    TextureHold hold_;
    std::vector<FaceRef> faces_;
    Vec2 pressed_at_, to_;
    std::optional<Vec3> pivot_;
    bool aimed_ = false;
    TextureMove move_;
};

class PivotDrag : public Drag {
public:
    PivotDrag(Workspace& workspace, const TexturedFace& on, FaceRef face)
        : Drag(workspace), face_(face), probe_(probe_of(on)), sheet_(TextureSheet::of(on)) {}
    ~PivotDrag() override { document_.options.texture_pivot = kept_; }

    void update(const Pointer& pointer) override {
        const std::optional<Vec2> texel = probe_.texel(pointer.view, pointer.at);
        if (!texel) return;
        const Vec2 reach = probe_.texels_a_pixel(pointer) * snap_radius;
        if (const auto point = probe_.point(pointer.unsnapped ? *texel : snapped_pivot(sheet_, *texel, reach)))
            document_.options.texture_pivot = {face_, tidy(*point)};
    }
    void finish() override { kept_ = document_.options.texture_pivot; }
    std::vector<Hint> hints() const override { return {{"Space", "no snap"}, {"Esc", "cancel"}}; }

private:
    FaceRef face_;
    TexelProbe probe_;
    TextureSheet sheet_;
    decltype(EditOptions::texture_pivot) kept_ = document_.options.texture_pivot;
};

}  // namespace

struct TextureTool::Hold : TextureHold {};

std::optional<FaceRef> face_under(const Workspace& workspace, const Pointer& pointer) {
    const std::optional<Hit> hit = workspace.pickable_hit(pointer);
    return hit && hit->face ? std::optional(FaceRef{hit->node, *hit->face}) : std::nullopt;
}

std::vector<Vec3> corners_of(const Map& map, FaceRef face) {
    const Polygons& shape = *map.node(face.node).polygons();
    return shape.corners(shape.faces[face.face]);
}

void TextureTool::refresh() {
    const std::pair now(document().state(), document().surroundings_revision());
    if (std::exchange(sized_at_, now) != now) tiles_.emplace(document());
}

std::optional<TextureTool::Hold> TextureTool::find_hold(const Pointer& pointer) const {
    if (pointer.keys.ctrl && (pointer.keys.shift || pointer.keys.alt)) return std::nullopt;
    const Map& map = document().map();
    const Selection& selection = document().selection();
    const auto hold_on = [&](FaceRef face, const std::optional<Vec3>& point) -> std::optional<Hold> {
        const TexturedFace on = tiles_->textured(map, face);
        Hold hold{{face, probe_of(on), TextureSheet::of(on)}};
        if (point) hold.probe.height = hold.probe.plane.distance(*point);
        const std::optional<Vec2> at = hold.probe.texel(pointer.view, pointer.at);
        if (!at) return std::nullopt;
        hold.texels_a_pixel = hold.probe.texels_a_pixel(pointer);
        hold.grip = {pointer.keys.ctrl ? TextureGesture::turn : TextureGesture::slide, *at};
        // Only borders that are drawn can be held.
        if (!selection.has(face)) return hold;
        const auto [pivot_face, pivot] = texture_pivot(document(), selection.faces);
        hold.grip = grip_texture(hold.sheet, *at, tiles_->textured(map, pivot_face).projection().texel(pivot),
                                 hold.texels_a_pixel * border_radius, pointer.keys.ctrl, pointer.keys.alt);
        return hold;
    };
    const std::optional<Hit> hit = workspace_.pickable_hit(pointer);
    std::optional<Hold> on_face = hit && hit->face ? hold_on({hit->node, *hit->face}, hit->point) : std::nullopt;
    if (selection.faces.empty() || (on_face && selection.has(on_face->face))) return on_face;

    // Off the selection, the frame round the tiles that it lies on can still be held.
    const std::optional<Hold> on_frame = hold_on(texture_pivot(document(), selection.faces).first, std::nullopt);
    if (!on_frame || !glm::any(on_frame->grip.held)) return on_face;
    const TexelBox frame = tile_frame(tiles_->textured(map, on_frame->face));
    const Vec2 beyond = glm::max(frame.min - on_frame->grip.at, on_frame->grip.at - frame.max);
    const Vec2 pixels_out = beyond / on_frame->texels_a_pixel;
    return std::abs(std::max(pixels_out.x, pixels_out.y)) <= border_radius ? on_frame : on_face;
}

bool TextureTool::holds_border(const Pointer& pointer) const {
    const std::optional<Hold> hold = find_hold(pointer);
    return hold && glm::any(hold->grip.held);
}

bool TextureTool::on_pivot(const Pointer& pointer) const {
    const std::vector<FaceRef>& faces = document().selection().faces;
    if (faces.empty() || pointer.keys != Modifiers()) return false;
    const std::optional<Vec2> at = pointer.view.project(texture_pivot(document(), faces).second);
    return at && glm::distance(*at, pointer.at) <= pivot_radius * pointer.pixel;
}

std::unique_ptr<Drag> TextureTool::start_drag(const Pointer& press) {
    if (on_pivot(press)) {
        const FaceRef face = texture_pivot(document(), document().selection().faces).first;
        return std::make_unique<PivotDrag>(workspace_, tiles_->textured(document().map(), face), face);
    }
    std::optional<Hold> hold = find_hold(press);
    // The default tool would draw or move something.
    if (!hold && !press.keys.ctrl) return start_box_selecting(workspace_, press);
    if (!hold)
        return press.keys.shift ? start_paint_selecting(workspace_, press, true)
                                : start_box_selecting(workspace_, press);
    if (!follows_own_projection(document().map(), hold->face.node,
                                tiles_->textured(document().map(), hold->face).face.material))
        workspace_.say("The map projects this material from the world, so the face does not follow.", true);
    return std::make_unique<TextureDrag>(workspace_, press, std::move(*hold));
}

bool TextureTool::click(const Pointer& pointer) {
    Pointer on_face = pointer;
    on_face.keys.shift = face_under(workspace_, pointer).has_value();
    return DefaultTool(workspace_).click(on_face);
}

bool TextureTool::double_click(const Pointer& pointer) {
    Pointer on_face = pointer;
    on_face.keys.shift = true;
    return DefaultTool(workspace_).double_click(on_face);
}

bool TextureTool::right_click(const Pointer& pointer) {
    const std::optional<FaceRef> face = face_under(workspace_, pointer);
    if (workspace_.habits != Habits::hammer || !face) return false;
    document().commit(material_step(document().map(), std::array{*face}, document().options.material));
    return true;
}

void TextureTool::draw(Overlay& overlay, const View& view, double pixel) const {
    const std::vector<FaceRef>& faces = document().selection().faces;
    if (faces.empty()) return;
    const Map& map = document().map();
    const auto [pivot_face, pivot] = texture_pivot(document(), faces);
    for (const FaceRef& ref : std::span(faces).first(std::min(faces.size(), most_bordered_faces)))
        draw_tile_borders(overlay, map, ref, tiles_->textured(map, ref), view, pixel);
    const TexturedFace on = tiles_->textured(map, pivot_face);
    draw_tile_frame(overlay, on, Ink::guide);
    overlay.dots.push_back({pivot, Ink::handle, 4});
}

std::vector<Hint> TextureTool::hover(const Pointer& pointer, Overlay& overlay) const {
    if (on_pivot(pointer)) {
        overlay.dots.push_back({texture_pivot(document(), document().selection().faces).second, Ink::hot, 5});
        return {{"Drag", "move the pivot"}};
    }
    const std::optional<Hold> hold = find_hold(pointer);
    if (!hold && pointer.keys.ctrl && pointer.keys.shift) return {{"Click", "toggle face"}, {"Drag", "paint select"}};
    if (!hold) return {{"Click a face", "select it"}, {"Drag a face", "slide its texture"}, {"Esc", "leave the tool"}};
    if (glm::any(hold->grip.held)) {
        const TexturedFace on = tiles_->textured(document().map(), hold->face);
        for (const int axis : {0, 1})
            if (hold->grip.held[axis]) draw_border(overlay, on, axis, hold->grip.border[axis], Ink::hot);
        if (pointer.keys.alt) return {{"Drag", "shear"}};
        return {{"Drag", "scale"}, {"Shift+drag", "both ways alike"}, {"Alt+drag", "shear"}};
    }
    if (!document().selection().has(hold->face)) overlay.outline(corners_of(document().map(), hold->face), Ink::hover);
    if (pointer.keys.ctrl) return {{"Drag", "turn about this point"}, {"Click", "toggle face"}};
    std::vector<Hint> hints{
        {"Drag", "slide"}, {"Ctrl+drag", "turn"}, {"Click", "select face"}, {"Alt+click", "copy to it"}};
    if (workspace_.habits == Habits::hammer) hints.push_back({"Right-click", "apply material"});
    return hints;
}

std::vector<Hint> TextureTool::gestures() const {
    return {{"Click", "Select a face. Ctrl toggles it, and a double click takes the whole brush."},
            {"Drag", "Slide the texture. Tile borders snap to corners, and Shift keeps to one way."},
            {"Ctrl+drag", "Turn it about the point pressed. It snaps to edges, or with Shift to 15°."},
            {"Drag a tile border", "Scale it about the pivot. Shift scales both ways alike."},
            {"Alt+drag a tile border", "Shear it."},
            {"Drag the pivot", "Choose what stays in place when scaling, and when a scale or angle is typed."},
            {"In a drag: a number", "Exact texels, degrees or factors. Space does not snap."}};
}

}  // namespace trowel
