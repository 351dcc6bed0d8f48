#include "editor/tools/entity_tools.h"

#include <glm/trigonometric.hpp>

#include <algorithm>

#include "editor/tools/default_tool.h"
#include "editor/tools/entity_marks.h"
#include "editor/tools/snapping.h"
#include "engine/commands/connections.h"
#include "engine/commands/selecting.h"

namespace trowel {
namespace {

struct Landing {
    Vec3 origin, angles;
    Box bounds;
};

Landing landing_for(const Workspace& workspace, const Pointer& pointer, Name classname) {
    const EntityClass& definition = class_named(workspace.document->map(), classname);
    const Footing footing = solid_footing(workspace, pointer);
    const Vec3& normal = footing.normal;
    const double pitch = glm::degrees(std::asin(std::clamp(normal.y, -1.0, 1.0)));
    const double yaw = std::abs(normal.y) > 0.9999 ? 0 : glm::degrees(std::atan2(-normal.x, -normal.z));
    const bool is_decal = definition.node_class == "Decal";
    Vec3 angles(0);
    if (is_decal) angles = {pitch - 90, yaw, 0};
    if (normal.y < 0.7 && std::ranges::count(definition.gizmos, Gizmo::Type::cone, &Gizmo::type) > 0)
        angles = {pitch, yaw, 0};
    angles = tidy(angles) + 0.0;
    const Box bounds = new_entity_bounds(*workspace.document, classname, angles);
    // A prop's box only stands in for the model that it will get, whose foot is most likely at its origin.
    Box resting = is_decal || (definition.key("model") && definition.model.empty()) ? Box{Vec3(0), Vec3(0)} : bounds;
    for (const Gizmo& gizmo : definition.gizmos) {
        if (gizmo.type != Gizmo::Type::box || is_decal) continue;
        const Vec3 half = glm::abs(key_value_numbers({}, definition, gizmo.key)) * gizmo.scale * (gizmo.half ? 1 : 0.5);
        resting = {-half, half};
    }
    const Vec3 origin = placement_on(footing, workspace, pointer, resting);
    return {origin, angles, bounds.moved(origin)};
}

class PlaceTool : public Tool {
public:
    PlaceTool(Workspace& workspace, const Name& classname) : Tool(workspace), classname_(classname) {}

    bool click(const Pointer& pointer) override {
        if (pointer.keys != Modifiers()) return false;
        workspace_.report(place_entity(workspace_, pointer, classname_));
        return true;
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        if (pointer.keys != Modifiers()) return {};
        show_placement(overlay, workspace_, pointer, classname_);
        return {{"Click", "place " + classname_.str()}, {"Esc", "leave"}};
    }

    std::vector<Hint> gestures() const override {
        return {{"Click", "Place the class that is chosen in the browser."}};
    }
    std::vector<Option> options() override { return {{classname_.str(), Option::Button{"entity.browse"}}}; }

private:
    const Name& classname_;
};

/// The entity or prefab under the pointer, seen through `passed`, or `root`.
NodeRef entity_under(const Workspace& workspace, const Pointer& pointer, std::span<const NodeRef> passed) {
    Document& document = *workspace.document;
    const Map& map = document.map();
    const auto owner = [&](NodeRef ref) { return map.kind(ref) == NodeKind::instance ? ref : entity_around(map, ref); };
    const auto counts = [&](NodeRef ref) {
        return is_visible(map, ref) && !std::ranges::binary_search(passed, owner(ref));
    };
    std::vector<Hit> hits = document.picker().all(pointer.ray(), counts);
    if (!pointer.view.is_3d()) {
        std::erase_if(hits, [&](const Hit& hit) { return owner(hit.node) == root; });
        std::ranges::sort(hits, {},
                          [&](const Hit& hit) { return glm::length(document.scene().own_bounds(hit.node).size()); });
    }
    if (!hits.empty() && owner(hits[0].node) != root) return owner(hits[0].node);
    // A point entity that is far off is only a few pixels wide, so a near miss counts.
    const double reach = pick_radius * pointer.pixel, depth = hits.empty() ? infinity : hits[0].distance + 64;
    const std::vector<Plane> volume = pointer.view.volume(pointer.at - reach, pointer.at + reach);
    std::pair<double, NodeRef> best(infinity, root);
    document.scene().index().search([&](const Box& box) { return may_see(volume, box); },
                                    [&](NodeRef ref) {
                                        if (map.kind(ref) != NodeKind::entity || !counts(ref)) return;
                                        const Vec3 at = entity_anchor(map, ref);
                                        if (glm::distance(at, pointer.ray().origin) < depth)
                                            best = std::min(best, {pixels_from(pointer, at), ref});
                                    });
    return best.second;
}

/// Shows the link that would be made. Returns why there would be none, if there is a target.
std::string show_link(Overlay& overlay, const Workspace& workspace, const Pointer& pointer, NodeRef source,
                      NodeRef target) {
    const Document& document = *workspace.document;
    const Vec3 from = entity_anchor(document.map(), source);
    if (target == root)
        return overlay.arrow(pointer.view, from, footing_under(workspace, pointer).point, Ink::hover), "";
    const Result<std::string> link = describe_link(document.map(), source, target);
    const Box box = document.scene().bounds(std::array{target});
    const Ink ink = link ? Ink::handle : Ink::refused;
    overlay.box(box, ink);
    overlay.arrow(pointer.view, from, box.center(), ink);
    if (link) overlay.labels.push_back({(from + box.center()) / 2.0, *link, ink});
    return link ? "" : link.error().message;
}

/// Selects `selected` afterwards, unless that is `root`.
void commit_link(Workspace& workspace, std::span<const NodeRef> sources, NodeRef target, NodeRef selected) {
    Document& document = *workspace.document;
    Result<Step> step = link_step(document, sources, target);
    if (step && selected != root && is_editable(document.map(), selected, root)) {
        const Selection within{.open_group = group_around(document.map(), selected)};
        step->selection = within.of_objects(objects_for(document, selected, within.open_group));
    }
    workspace.report(commit(document, std::move(step)));
}

class LinkDrag : public Drag {
public:
    LinkDrag(Workspace& workspace, NodeRef source) : Drag(workspace), source_(source) {}

    void update(const Pointer& pointer) override {
        target_ = entity_under(workspace_, pointer, std::array{source_});
        shown_ = {};
        refusal_ = show_link(shown_, workspace_, pointer, source_, target_);
    }
    void finish() override {
        if (target_ != root) commit_link(workspace_, std::array{source_}, target_, source_);
    }
    void draw(Overlay& overlay) const override { overlay = shown_; }
    std::vector<Hint> hints() const override { return {{"Release on an entity", "link to it"}, {"Esc", "cancel"}}; }

private:
    NodeRef source_, target_ = root;
    Overlay shown_;
};

class LinkTool : public Tool {
public:
    using Tool::Tool;

    bool click(const Pointer& pointer) override {
        const std::vector<NodeRef> sources = selected_entities(document().map(), document().selection());
        const NodeRef target = entity_under(workspace_, pointer, sources);
        if (sources.empty() || target == root || pointer.keys.ctrl) return false;
        commit_link(workspace_, sources, target, pointer.keys.shift ? target : root);
        return true;
    }

    std::unique_ptr<Drag> start_drag(const Pointer& press) override {
        const Map& map = document().map();
        const NodeRef source = entity_under(workspace_, press, {});
        if (source == root || map.kind(source) != NodeKind::entity || !is_editable(map, source, root))
            return start_box_selecting(workspace_, press);
        return std::make_unique<LinkDrag>(workspace_, source);
    }

    std::vector<Hint> hover(const Pointer& pointer, Overlay& overlay) const override {
        if (pointer.keys.ctrl) return {};
        const std::vector<NodeRef> sources = selected_entities(document().map(), document().selection());
        if (sources.empty()) return {{"Click", "select the source"}, {"Drag", "link one entity to another"}};
        const NodeRef target = entity_under(workspace_, pointer, sources);
        const std::string refusal = show_link(overlay, workspace_, pointer, sources[0], target);
        if (!refusal.empty()) return {{"No link", refusal}};
        return {{"Click an entity", "link to it"},
                {"Shift+click", "link, and go on from there"},
                {"Drag", "link one entity to another"}};
    }

    bool shows_sizes() const override { return false; }

    std::vector<Hint> gestures() const override {
        return {{"Click", "Link the selected entities to the one under the pointer. With none selected, select it."},
                {"Shift+click", "Link, and select the target, to chain a path."},
                {"Drag", "Link the entity where the drag starts to the one where it ends."}};
    }
};

}  // namespace

Footing solid_footing(const Workspace& workspace, const Pointer& pointer, const Selection& passed) {
    Footing footing = footing_under(workspace, pointer);
    if (!pointer.view.is_3d()) return footing;
    Document& document = *workspace.document;
    const Map& map = document.map();
    const std::optional<Hit> hit = document.picker().nearest(pointer.ray(), [&](NodeRef ref) {
        const bool is_box =
            map.kind(ref) == NodeKind::entity && !shows_model(*map.node(ref).as<Entity>(), document.project());
        return !is_box && is_visible(map, ref) && !passed.covers(map, ref) && !is_in_volume_entity(map, ref);
    });
    if (hit) return {tidy(hit->point), hit->normal, false, footing.workplane};
    if (!workspace.visible_hit(pointer)) return footing;
    const Vec3 up = footing.workplane.axes[up_axis];
    const Vec3 floor = pointer.ray().hit(Plane::through(workspace.last_selection.min, up)).value_or(footing.point);
    return {glm::distance(floor, footing.point) < 1024 ? floor : footing.point, up, false, footing.workplane};
}

void show_placement(Overlay& overlay, const Workspace& workspace, const Pointer& pointer, Name classname) {
    const Box box = landing_for(workspace, pointer, classname).bounds;
    const EntityClass& definition = class_named(workspace.document->map(), classname);
    overlay.box(box, Ink::handle);
    overlay.patches.push_back({{box.corner(0), box.corner(1), box.corner(5), box.corner(4)}, Ink::handle});
    overlay.icons.push_back({box.center(), class_glyph(classname, definition), definition.color, infinity});
}

Status place_entity(Workspace& workspace, const Pointer& pointer, Name classname) {
    Document& document = *workspace.document;
    document.cancel_preview();
    const Landing landing = landing_for(workspace, pointer, classname);
    return commit(document, create_entity_step(document, classname, landing.origin, landing.angles));
}

std::unique_ptr<Tool> make_place_tool(Workspace& workspace, const Name& classname) {
    return std::make_unique<PlaceTool>(workspace, classname);
}

std::unique_ptr<Tool> make_link_tool(Workspace& workspace) {
    return std::make_unique<LinkTool>(workspace);
}

}  // namespace trowel
