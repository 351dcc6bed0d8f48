#include "editor/tools/paint_tool.h"

#include <glm/gtc/color_space.hpp>

#include <algorithm>

namespace trowel {
namespace {

const Face& face_at(const Map& map, const Hit& hit) {
    return map.node(hit.node).polygons()->faces[*hit.face];
}

/// Why a stroke here would show nothing, if so.
std::string obstacle(const Document& document, const PaintSettings& settings, const Hit& hit,
                     std::span<const Spot> spots) {
    const Face& face = face_at(document.map(), hit);
    const Selection& selection = document.selection();
    const auto is_alike = [&](const SurfacePoint& point) {
        return document.map().node(point.face.node).polygons()->faces[point.face.face].material == face.material;
    };
    if (std::ranges::none_of(spots, [&](const Spot& spot) { return std::ranges::any_of(spot.points, is_alike); })) {
        if (!selection.empty() && !selection.covers(document.map(), hit.node) &&
            !selection.has(FaceRef{hit.node, *hit.face}))
            return "Only the selection is painted";
        return settings.brush.mask.kind == Mask::none ? "No vertex here. Right-click to subdivide"
                                                      : "No vertex here that the mask lets in";
    }
    if (settings.layer == PaintSettings::vertex_color) {
        if (grid_of(document.map().node(hit.node), face)) return "A displacement holds no colour";
        if (!is_blend(face) && settings.shows_color && !settings.shows_color(face.material))
            return "This material ignores vertex colour";
    } else if (!is_blend(face) && face.material == document.options.material) {
        return "Choose a second material to paint";
    }
    return {};
}

class PaintStroke : public RoundStroke {
public:
    PaintStroke(Workspace& workspace, PaintSettings& settings, const Pointer& press)
        : RoundStroke(workspace, settings.brush, press, settings.clock),
          settings_(settings),
          paint_(settings.paint(press.keys.ctrl)),
          blurs_(press.keys.shift),
          painter_(map_) {
        paint_.blend_for = [this](Name material) {
            return material != second_.material && std::ranges::count(crossed_, material) > 0 ? second_ : Blend();
        };
    }

    std::vector<Hint> hints() const override { return {{"Hold still", "keep painting"}, {"Esc", "cancel"}}; }
    void finish() override {
        if (!obstacle_.empty() && painter_.step().edit.empty()) workspace_.say(obstacle_ + ".", true);
        RoundStroke::finish();
    }

private:
    void dab(const Hit& center, std::span<const Spot> spots, double amount) override {
        // The blend that the stroke starts on spreads to the plain faces of each material that the pointer crosses.
        const Face& face = face_at(map_, center);
        if (crossed_.empty()) second_ = is_blend(face) ? blend_of(face) : Blend{document_.options.material};
        if (std::ranges::count(crossed_, face.material) == 0) crossed_.push_back(face.material);
        obstacle_ = obstacle(document_, settings_, center, spots);
        blurs_ ? painter_.blur(spots, paint_.channel, amount) : painter_.apply(spots, paint_, amount);
    }
    Step result() override { return painter_.step(); }

    const PaintSettings& settings_;
    Paint paint_;
    bool blurs_;
    Painter painter_;
    Blend second_;
    std::vector<Name> crossed_;
    std::string obstacle_;
};

/// What is painted at the point of the face that is nearest to the hit.
Color paint_near(const Map& map, const Hit& hit) {
    const std::vector<Spot> spots = spots_of(map, std::array{FaceRef{hit.node, *hit.face}}, {});
    const auto nearest =
        std::ranges::min_element(spots, {}, [&](const Spot& spot) { return glm::distance(spot.position, hit.point); });
    return paint_at(map.node(hit.node), face_at(map, hit), nearest->points[0].index);
}

}  // namespace

Paint PaintSettings::paint(bool removes) const {
    if (layer == vertex_color) return {Channel::color, removes ? unpainted : glm::convertSRGBToLinear(color)};
    return {Channel::blend, Color((layer == second_material) != removes)};
}

std::unique_ptr<Drag> PaintTool::start_drag(const Pointer& press) {
    return std::make_unique<PaintStroke>(workspace_, settings_, press);
}

bool PaintTool::click(const Pointer& pointer) {
    const std::optional<Hit> hit = brushed_surface(workspace_, pointer);
    if (!hit) return true;
    const Color picked = paint_near(document().map(), *hit);
    const Face& face = face_at(document().map(), *hit);
    if (settings_.layer == PaintSettings::vertex_color) {
        settings_.color = Color(glm::convertLinearToSRGB(glm::vec3(picked)), 1);
    } else if (is_blend(face) && picked.a < 0.5f) {
        settings_.layer = PaintSettings::first_material;
    } else {
        settings_.layer = PaintSettings::second_material;
        document().options.material = is_blend(face) ? blend_of(face).material : face.material;
    }
    return true;
}

std::vector<Hint> PaintTool::hover(const Pointer& pointer, Overlay& overlay) const {
    const bool colors = settings_.layer == PaintSettings::vertex_color;
    std::string effect = "paint";
    if (const std::optional<Hit> hit = brushed_surface(workspace_, pointer)) {
        const std::vector<Spot> spots = spots_under(document(), brush_, hit->point, hit->normal);
        add_brush_cursor(overlay, document(), brush_, *hit, spots);
        const Vec3 above =
            hit->point + pointer.view.up() * std::min(brush_.radius, 40 * pointer.view.units_per_pixel(hit->point));
        const Face& face = face_at(document().map(), *hit);
        if (std::string why = obstacle(document(), settings_, *hit, spots); !why.empty()) {
            overlay.labels.push_back({above, std::move(why), Ink::name});
        } else if (settings_.layer == PaintSettings::second_material) {
            effect = is_blend(face) ? "paint " + blend_of(face).material.str()
                                    : "blend in " + document().options.material.str();
            if (!is_blend(face)) overlay.labels.push_back({above, "Drag to " + effect, Ink::name});
        } else if (!colors) {
            effect = "paint " + face.material.str();
        }
    }
    return {{"Drag", effect},
            {"Ctrl+drag", "remove"},
            {"Shift+drag", "blur"},
            {"Alt+click", colors ? "pick colour" : "pick layer"},
            {"[ ]", "radius"}};
}

std::vector<Hint> PaintTool::gestures() const {
    return {{"Drag, or hold still",
             "Add the chosen layer to the selection, or with none to anything. A plain face "
             "becomes a blend with the current material."},
            {"Ctrl+drag", "Remove it."},
            {"Shift+drag", "Blur."},
            {"Alt+click", "Pick the colour, or the strongest layer."},
            {"Ctrl+wheel", "Change the radius."}};
}

std::vector<Option> PaintTool::options() {
    std::vector<Option> options = {
        {"", Option::Choice{&settings_.layer, {"Base", "Blend", "Colour"}},
         "What to paint: the face's own material (1), its second (2), or vertex colour (3)"}};
    if (settings_.layer == PaintSettings::vertex_color) options.push_back({"", &settings_.color});
    std::ranges::move(RoundBrushTool::options(), std::back_inserter(options));
    options.push_back({"Fill", Option::Button{"paint.fill_as_set"}});
    return options;
}

Args fill_arguments(const PaintSettings& settings, const Document& document) {
    const Paint paint = settings.paint(false);
    Args args = {{"mask", mask_names()[settings.brush.mask.kind]}, {"limit", settings.brush.mask.limit}};
    if (paint.channel == Channel::color) {
        args["color"] = Vec3(paint.value);
    } else {
        args["weight"] = double{paint.value.a};
        args["material"] = document.options.material.str();
    }
    return args;
}

}  // namespace trowel
