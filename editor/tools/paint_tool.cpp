#include "editor/tools/paint_tool.h"

#include <fmt/format.h>
#include <glm/gtc/color_space.hpp>

#include <algorithm>

#include "engine/commands/terrain_painter.h"
#include "engine/geometry/displacement.h"

namespace trowel {
namespace {

constexpr const char* unselected = "Only the selection is painted";

const Face& face_at(const Map& map, const Hit& hit) {
    return map.node(hit.node).polygons()->faces[*hit.face];
}

/// Why a stroke here would show nothing, if so.
std::string obstacle_to_painting(const Document& document, const PaintSettings& settings, const Hit& hit,
                                 std::span<const BrushSpot> spots) {
    const Face& face = face_at(document.map(), hit);
    const auto is_alike = [&](const SurfacePoint& point) {
        return document.map().node(point.face.node).polygons()->faces[point.face.face].material == face.material;
    };
    if (std::ranges::none_of(spots,
                             [&](const BrushSpot& spot) { return std::ranges::any_of(spot.points, is_alike); })) {
        if (!is_aimed_at(document, hit.node, hit.face)) return unselected;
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

/// The same, on terrain.
std::string obstacle_to_painting(const Document& document, const PaintSettings& settings, NodeRef terrain) {
    if (!is_aimed_at(document, terrain)) return unselected;
    const std::vector<TerrainLayer>& layers = document.map().node(terrain).as<Terrain>()->layers;
    const bool repeats = settings.terrain_layer >= std::ssize(layers) &&
                         std::ranges::count(layers, document.options.material, &TerrainLayer::material) > 0;
    return repeats ? fmt::format("Choose a material for layer {}", settings.terrain_layer + 1) : "";
}

/// It keeps to terrain, or to faces, whichever it touches first.
class PaintStroke : public GrowingStroke {
public:
    PaintStroke(Workspace& workspace, PaintSettings& settings, const Pointer& press)
        : GrowingStroke(workspace, settings.brush, press, settings.clock, "Paint"),
          settings_(settings),
          paint_(settings.paint(press.keys.ctrl)),
          removes_(press.keys.ctrl),
          blurs_(press.keys.shift),
          painter_(before_->scene()) {
        paint_.blend_for = [this](Name material) {
            return material != second_.material && std::ranges::count(crossed_, material) > 0 ? second_ : Blend();
        };
    }

    std::vector<Hint> hints() const override { return {{"Hold still", "keep painting"}, {"Esc", "cancel"}}; }

private:
    void dab(const Hit& center, double amount) override {
        if (!layers_ && crossed_.empty() && !center.face) {
            obstacle_ = obstacle_to_painting(*before_, settings_, center.node);
            layers_.emplace(*before_, LayerPaint{settings_.terrain_layer, removes_ ? 0.0 : 1.0,
                                                 obstacle_.empty() ? document_.options.material : Name()});
        }
        if (layers_) {
            blurs_ ? layers_->blur(brush_, center.point, amount) : layers_->dab(brush_, center.point, amount);
            return;
        }
        spots_ = spots_under(*before_, brush_, center.point, center.normal);
        if (center.face) {
            // The blend that the stroke starts on spreads to the plain faces of each material that the pointer crosses.
            const Face& face = face_at(map_, center);
            if (crossed_.empty()) second_ = is_blend(face) ? blend_of(face) : Blend{document_.options.material};
            if (std::ranges::count(crossed_, face.material) == 0) crossed_.push_back(face.material);
            obstacle_ = obstacle_to_painting(*before_, settings_, center, spots_);
        }
        blurs_ ? painter_.blur(spots_, paint_.channel, amount) : painter_.apply(spots_, paint_, amount);
    }
    Edit take_edit() override { return layers_ ? layers_->take_edit() : painter_.take_edit(); }
    void add_cursor(Overlay& overlay, const Hit& center) override {
        add_brush_cursor(overlay, *before_, brush_, center, spots_);
    }

    const PaintSettings& settings_;
    Paint paint_;
    bool removes_, blurs_;
    Painter painter_;
    std::optional<TerrainPainter> layers_;
    Blend second_;
    std::vector<Name> crossed_;
    std::vector<BrushSpot> spots_;
};

int strongest_layer(const Terrain& terrain, const Vec3& at) {
    glm::vec4 weights(0);
    for (const auto& [point, share] : grid_shares(terrain.resolution, terrain.cells_to({at.x, at.z})))
        weights += layer_weights(terrain, point) * static_cast<float>(share);
    int strongest = 0;
    for (int layer = 1; layer < std::min<int>(terrain_layer_count, std::ssize(terrain.layers)); ++layer)
        if (weights[layer] > weights[strongest]) strongest = layer;
    return strongest;
}

/// What is painted at the point of the face that is nearest to the hit.
Color paint_near(const Map& map, const Hit& hit) {
    const std::vector<BrushSpot> spots = spots_of(map, std::array{FaceRef{hit.node, *hit.face}}, {});
    const auto nearest = std::ranges::min_element(
        spots, {}, [&](const BrushSpot& spot) { return glm::distance(spot.position, hit.point); });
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
    if (const auto* terrain = document().map().node(hit->node).as<Terrain>()) {
        settings_.terrain_layer = strongest_layer(*terrain, hit->point);
        return true;
    }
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
    const std::optional<Hit> hit = brushed_surface(workspace_, pointer);
    if (hit) hovered_ = document().map().kind(hit->node);
    const bool colors = settings_.layer == PaintSettings::vertex_color && hovered_ != NodeKind::terrain;
    std::string effect = "paint";
    const auto note = [&](std::string text) { add_brush_note(overlay, pointer.view, brush_, *hit, std::move(text)); };
    if (hit && !hit->face) {
        add_brush_cursor(overlay, document(), brush_, *hit);
        const std::vector<TerrainLayer>& layers = document().map().node(hit->node).as<Terrain>()->layers;
        if (std::string why = obstacle_to_painting(document(), settings_, hit->node); !why.empty()) {
            note(std::move(why));
        } else if (settings_.terrain_layer < std::ssize(layers)) {
            effect = "paint " + layers[settings_.terrain_layer].material.str();
        } else {
            effect = fmt::format("add {} as layer {}", document().options.material.str(), settings_.terrain_layer + 1);
            note("Drag to " + effect);
        }
    } else if (hit) {
        const std::vector<BrushSpot> spots = spots_under(document(), brush_, hit->point, hit->normal);
        add_brush_cursor(overlay, document(), brush_, *hit, spots);
        const Face& face = face_at(document().map(), *hit);
        if (std::string why = obstacle_to_painting(document(), settings_, *hit, spots); !why.empty()) {
            note(std::move(why));
        } else if (settings_.layer == PaintSettings::second_material) {
            effect = is_blend(face) ? "paint " + blend_of(face).material.str()
                                    : "blend in " + document().options.material.str();
            if (!is_blend(face)) note("Drag to " + effect);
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
    if (subject() == NodeKind::terrain) {
        options = {{"Layer", Option::Choice{&settings_.terrain_layer, {"1", "2", "3", "4"}},
                    "Which of the terrain's layers to paint. 1 to 4"}};
    } else if (settings_.layer == PaintSettings::vertex_color) {
        options.push_back({"", &settings_.color});
    }
    std::ranges::move(RoundBrushTool::options(), std::back_inserter(options));
    options.push_back({"Fill", Option::Button{"paint.fill_as_set"}});
    return options;
}

void PaintTool::choose(int index) {
    if (subject() == NodeKind::terrain) {
        if (index < terrain_layer_count) settings_.terrain_layer = index;
    } else if (index <= PaintSettings::vertex_color) {
        settings_.layer = index;
    }
}

Args fill_arguments(const PaintSettings& settings, const Document& document) {
    const Paint paint = settings.paint(false);
    Args args = {{"mask", mask_names()[settings.brush.mask.kind]}, {"limit", settings.brush.mask.limit}};
    if (!selected_terrains(document).empty()) {
        args["layer"] = settings.terrain_layer + 1.0;
        args["material"] = document.options.material.str();
    } else if (paint.channel == Channel::color) {
        args["color"] = Vec3(paint.value);
    } else {
        args["weight"] = double{paint.value.a};
        args["material"] = document.options.material.str();
    }
    return args;
}

}  // namespace trowel
