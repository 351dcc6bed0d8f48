#include "editor/tools/sculpt_tool.h"

#include "editor/tools/mover.h"

namespace trowel {
namespace {

/// How far a whole change raises, as a share of the radius, so that a brush feels the same at any size.
constexpr double rise_a_radius = 0.2;

struct ModeInfo {
    const char *name, *effect, *inverse;
};

/// In the order of SculptMode.
constexpr std::array<ModeInfo, 7> modes = {{{"Raise", "raise", "lower"},
                                            {"Smooth", "smooth", nullptr},
                                            {"Flatten", "flatten", nullptr},
                                            {"Set height", "set the height", nullptr},
                                            {"Noise", "roughen", nullptr},
                                            {"Grab", "grab", nullptr},
                                            {"Holes", "cut holes", "fill holes"}}};

/// Where `ray` first goes under the terrain as it would be with no holes.
std::optional<double> distance_to_whole(const Ray& ray, const Node& node) {
    const Terrain& terrain = *node.as<Terrain>();
    const Box box = node.bounds.grown(plane_tolerance);
    const Vec3 slope = glm::clamp(1.0 / ray.direction, -1e30, 1e30);
    const Vec3 a = (box.min - ray.origin) * slope, b = (box.max - ray.origin) * slope;
    const Vec3 entries = glm::min(a, b), exits = glm::max(a, b);
    const double start = std::max({entries.x, entries.y, entries.z, 0.0}), end = std::min({exits.x, exits.y, exits.z});
    const auto clearance = [&](double along) {
        const Vec3 at = ray.at(along);
        return at.y - terrain.height_at({at.x, at.z});
    };
    const double cells = (end - start) * std::hypot(ray.direction.x, ray.direction.z) / terrain.cell_size;
    const int steps = end < start ? 0 : static_cast<int>(1 + 2 * cells);
    for (int step = 0; step < steps; ++step) {
        const double from = std::lerp(start, end, 1.0 * step / steps), to = std::lerp(start, end, (step + 1.0) / steps);
        if (const double below = clearance(to); below < 0)
            if (const double above = clearance(from); above >= 0) return std::lerp(from, to, above / (above - below));
    }
    return std::nullopt;
}

/// What the brush rests on. For holes that is terrain alone, and also where it is open.
std::optional<Hit> sculpted_surface(Document& document, const Pointer& pointer, SculptMode mode) {
    if (mode != SculptMode::holes) return brushed_surface(document, pointer);
    const Ray ray = pointer.ray();
    Hit best;
    document.scene().index().trace(ray, [&](NodeRef ref) {
        if (document.map().kind(ref) == NodeKind::terrain && document.editable()(ref))
            if (const auto distance = distance_to_whole(ray, document.map().node(ref));
                distance && *distance < best.distance)
                best = {.node = ref, .distance = *distance, .point = ray.at(*distance), .normal = unit_axis(up_axis)};
        return best.distance;
    });
    return best.node == root ? brushed_surface(document, pointer) : best;
}

/// With the normal of its base, which stays the same however rough the surface gets.
Hit steadied(const Map& map, Hit hit) {
    const Node& node = map.node(hit.node);
    if (node.as<Terrain>()) hit.normal = unit_axis(up_axis);
    if (const auto* brush = node.as<Brush>())
        hit.normal = glm::normalize(brush->shape.area_normal(brush->shape.faces[*hit.face]));
    return hit;
}

/// Why a stroke here would do nothing, if that is plain.
std::string obstacle_to_sculpting(const Document& document, const Hit& hit, SculptMode mode) {
    const Node& node = document.map().node(hit.node);
    if (mode == SculptMode::holes && !node.as<Terrain>()) return "Only terrain can have holes";
    if (node.as<Brush>() && !node.polygons()->faces[*hit.face].displacement())
        return "Make this face a displacement first";
    return is_aimed_at(document, hit.node, hit.face) ? "" : "Only the selection is sculpted";
}

Sculpt sculpt_for(SculptSettings& settings, const Pointer& press) {
    const auto mode = static_cast<SculptMode>(settings.mode);
    return {.mode = press.keys.shift ? SculptMode::smooth : mode,
            .direction = static_cast<SculptDirection>(settings.direction),
            .inverted = press.keys.ctrl,
            .pins_borders = settings.pins_borders,
            .distance = settings.brush.radius * rise_a_radius,
            .level = settings.sample.value_or(Plane()),
            .height = settings.height,
            .noise_size = settings.noise_size,
            .seed = ++settings.strokes,
            .to_viewer = -press.view.forward()};
}

constexpr const char* nothing_moves = "No vertex there can move. Try a larger radius";

class SculptStroke : public GrowingStroke {
public:
    SculptStroke(Workspace& workspace, const SculptSettings& settings, const Pointer& press, const Sculpt& sculpt)
        : GrowingStroke(workspace, settings.brush, press, settings.clock, "Sculpt"),
          sculpt_(sculpt),
          has_level_(settings.sample) {}

    std::vector<Hint> hints() const override { return {{"Hold still", "keep sculpting"}, {"Esc", "cancel"}}; }

private:
    std::optional<Hit> surface(Document& document, const Pointer& pointer) const override {
        return sculpted_surface(document, pointer, sculpt_.mode);
    }
    void dab(const Hit& center, double amount) override {
        if (!sculptor_) {
            if (!has_level_) sculpt_.level = Plane::through(center.point, steadied(map_, center).normal);
            sculptor_.emplace(*before_, brush_, sculpt_);
        }
        const bool moved = sculptor_->dab(center.point, steadied(map_, center).normal, amount);
        obstacle_ = obstacle_to_sculpting(*before_, center, sculpt_.mode);
        if (obstacle_.empty() && !moved) obstacle_ = nothing_moves;
    }
    Edit take_edit() override { return sculptor_ ? sculptor_->take_edit() : Edit(); }
    void add_cursor(Overlay& overlay, const Hit& center) override {
        if (!center.face) return add_brush_cursor(overlay, document_, brush_, center);
        // The brush reaches over the old surface, so its rings are laid there and go along with it.
        add_brush_cursor(overlay, *before_, brush_, steadied(map_, center));
        for (Overlay::Line& line : overlay.lines) {
            line.from += sculptor_->shift_at(line.from);
            line.to += sculptor_->shift_at(line.to);
        }
    }

    Sculpt sculpt_;
    bool has_level_;
    std::optional<Sculptor> sculptor_;
};

class GrabDrag : public Drag {
public:
    GrabDrag(Workspace& workspace, const SculptSettings& settings, const Pointer& press, const Sculpt& sculpt)
        : Drag(workspace), before_(document_.scratch_copy()), sculptor_(*before_, settings.brush, sculpt) {
        const std::optional<Hit> hit = brushed_surface(workspace, press);
        if (!hit) return;
        const std::optional<Ray> held = sculptor_.grab(hit->point, steadied(map_, *hit).normal, settings.grabs_one);
        if (!held) {
            const std::string why = obstacle_to_sculpting(document_, *hit, sculpt.mode);
            workspace.say((why.empty() ? nothing_moves : why) + ".", true);
            return;
        }
        // A pointer cannot move along the view, so that direction moves across it.
        const bool across = sculpt.direction == SculptDirection::view && map_.kind(hit->node) == NodeKind::mesh;
        mover_.emplace(workspace, press, held->origin, Rail{held->direction, across});
    }

    void update(const Pointer& pointer) override {
        if (!mover_) return;
        const Vec3 by = mover_->follow(pointer, pointer.keys.ctrl);
        if (std::exchange(by_, by) == by) return;
        sculptor_.pull(by);
        for (Change& change : sculptor_.take_edit().changes) changed_[change.ref] = std::move(change.node);
        show({"Sculpt", by == Vec3(0) ? Edit() : replacing(changed_)});
    }
    void draw(Overlay& overlay) const override {
        if (mover_) mover_->draw(overlay, by_);
    }
    std::vector<Hint> hints() const override {
        return {{"Ctrl", "snap the height"}, {"V", "snap to geometry"}, {"Space", "no snap"}, {"Digits", "exact"}};
    }

private:
    const std::unique_ptr<Document> before_;
    Sculptor sculptor_;
    std::optional<Mover> mover_;
    Vec3 by_{0};
    std::map<NodeRef, NodePtr> changed_;
};

}  // namespace

std::unique_ptr<Drag> SculptTool::start_drag(const Pointer& press) {
    const Sculpt sculpt = sculpt_for(settings_, press);
    if (sculpt.mode == SculptMode::grab) return std::make_unique<GrabDrag>(workspace_, settings_, press, sculpt);
    return std::make_unique<SculptStroke>(workspace_, settings_, press, sculpt);
}

bool SculptTool::click(const Pointer& pointer) {
    const std::optional<Hit> hit = brushed_surface(workspace_, pointer);
    if (!hit) return true;
    settings_.sample = Plane::through(hit->point, hit->normal);
    settings_.height = snapped(height_of(document().map().node(hit->node), hit->face, hit->point), 1.0 / 1024);
    workspace_.say("Sampled this slope for Flatten, and the height " + workspace_.length_text(settings_.height) +
                   " for Set height.");
    return true;
}

bool SculptTool::back() {
    return mode() == SculptMode::flatten && std::exchange(settings_.sample, std::nullopt);
}

std::vector<Hint> SculptTool::hover(const Pointer& pointer, Overlay& overlay) const {
    if (const std::optional<Hit> found = sculpted_surface(document(), pointer, mode())) {
        const Hit hit = steadied(document().map(), *found);
        hovered_ = document().map().kind(hit.node);
        std::string why = obstacle_to_sculpting(document(), hit, mode());
        add_brush_cursor(overlay, document(), brush_, hit,
                         why.empty() && hit.face ? spots_under(document(), brush_, hit.point, hit.normal)
                                                 : std::vector<BrushSpot>());
        if (!why.empty()) add_brush_note(overlay, pointer.view, brush_, hit, std::move(why));
        if (mode() == SculptMode::flatten && settings_.sample) {
            const Plane& level = *settings_.sample;
            const Vec3 arm = glm::cross(level.normal, unit_axis((major_axis(level.normal) + 1) % 3));
            overlay.arc(hit.point - level.normal * level.distance(hit.point), level.normal,
                        glm::normalize(arm) * brush_.radius, 360, Ink::guide);
        }
    }
    const ModeInfo& info = modes[settings_.mode];
    std::vector<Hint> hints = {{"Drag", info.effect}};
    if (info.inverse) hints.push_back({"Ctrl+drag", info.inverse});
    hints.insert(hints.end(), {{"Shift+drag", "smooth"}, {"Alt+click", "sample"}, {"[ ]", "radius"}, {"1-7", "mode"}});
    if (mode() == SculptMode::flatten && settings_.sample) hints.push_back({"Esc", "drop the sample"});
    return hints;
}

std::vector<Hint> SculptTool::gestures() const {
    return {{"Drag, or hold still", "Shape the selected displacements, meshes and terrain, or with none selected any."},
            {"Ctrl+drag", "Lower, or fill holes."},
            {"Shift+drag", "Smooth."},
            {"Alt+click", "Sample a height to set and a slope to flatten to."},
            {"Ctrl+wheel", "Change the radius."},
            {"1 to 7", "Raise, smooth, flatten, set height, noise, grab, holes."}};
}

std::vector<Option> SculptTool::options() {
    std::vector<std::string> names;
    names.reserve(modes.size());
    for (const ModeInfo& info : modes) names.emplace_back(info.name);
    std::vector<Option> options = {{"", Option::Choice{&settings_.mode, names}, "What a stroke does. 1 to 7"}};
    if (mode() == SculptMode::set_height)
        options.push_back({"", Option::Number{&settings_.height}, "The height to set. Alt+click samples one"});
    if (mode() == SculptMode::noise)
        options.push_back({"", Option::Number{&settings_.noise_size, 1, 1, 65536}, "How wide the bumps are"});
    if (mode() == SculptMode::grab) options.push_back({"One", &settings_.grabs_one, "Grab a single vertex"});
    const bool cuts = mode() == SculptMode::holes, is_timed = !cuts && mode() != SculptMode::grab;
    std::ranges::move(brush_options(is_timed, !cuts), std::back_inserter(options));
    if (cuts) return options;
    if (subject() == NodeKind::mesh)
        options.push_back({"", Option::Choice{&settings_.direction, {"Mean normal", "Vertical", "Own normal", "View"}},
                           "The way that a mesh's vertices go"});
    options.push_back({"Pin", &settings_.pins_borders, "Hold the outer border of what is sculpted"});
    return options;
}

void SculptTool::choose(int index) {
    if (index < std::ssize(modes)) settings_.mode = index;
}

}  // namespace trowel
