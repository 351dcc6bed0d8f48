#include "editor/tools/entity_marks.h"

#include <algorithm>
#include <unordered_set>

#include "engine/commands/connections.h"
#include "engine/commands/organisation.h"
#include "engine/map/wiring.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

constexpr double mark_distance = 1400;
constexpr size_t most_icons = 150, most_names = 50, most_linked = 60, most_arrows = 200, most_labelled_arrows = 8;

/// The first whose word is in the class's name applies.
constexpr std::pair<std::string_view, const char*> glyphs[] = {
    {"res://", "\ue02c"}, {"trigger", "\ue162"},  {"probe", "\ue9c9"},   {"spot", "\uf00b"},   {"light", "\ue0f0"},
    {"player", "\ue92c"}, {"npc", "\ue566"},      {"monster", "\ue566"}, {"sound", "\ue050"},  {"ambient", "\ue050"},
    {"door", "\uf1b5"},   {"gate", "\uf1b5"},     {"plat", "\uf1a0"},    {"train", "\ue570"},  {"button", "\ue913"},
    {"path", "\ue922"},   {"timer", "\ue425"},    {"counter", "\ue800"}, {"branch", "\ue0b6"}, {"auto", "\ue8ac"},
    {"relay", "\uea18"},  {"math", "\ue24a"},     {"logic", "\ue335"},   {"text", "\ue262"},   {"decal", "\ue243"},
    {"explo", "\ue80e"},  {"particle", "\ue3a5"}, {"prop", "\ue574"},    {"info", "\ue153"}};

bool is_wired(const Entity& entity) {
    static const EntityClass any;
    return !entity.outputs.empty() ||
           std::ranges::any_of(entity.properties, [](const auto& key) { return holds_name(any, key.first); });
}

/// The icon or the model says what a named entity is.
std::string short_name(const Map& map, NodeRef ref) {
    const Node& node = map.node(ref);
    const auto* entity = node.as<Entity>();
    if (!entity || !own_name(node).empty()) return display_name(node);
    if (!name_of(*entity).empty()) return std::string(name_of(*entity));
    return class_of(map, ref).label.empty() ? entity->classname.str() : class_of(map, ref).label;
}

bool is_shifted(const Workspace& workspace, NodeRef ref) {
    const Map& map = workspace.document->map();
    return !workspace.shift.copies && workspace.shift.by != Vec3(0) &&
           workspace.document->selection().covers(map, map.has_children(ref) ? map.first_child(ref) : ref);
}

bool is_behind_wall(Document& document, const View& view, NodeRef ref, const Box& box) {
    const Map& map = document.map();
    const double distance = glm::distance(box.center(), view.eye()), radius = glm::length(box.size()) / 2;
    if (!view.is_3d() || distance <= radius) return false;
    const auto wall =
        document.picker().nearest({view.eye(), (box.center() - view.eye()) / distance}, [&](NodeRef other) {
            return !map.is_within(other, ref) && is_visible(map, other) && !is_in_volume_entity(map, other);
        });
    return wall && wall->distance < distance - radius;
}

/// Of the `most` nearest point entities, brush entities with links, and other stand-ins, those that are in sight.
std::vector<std::pair<NodeRef, Box>> marks_in_sight(const Workspace& workspace, const View& view, size_t most,
                                                    bool only_wired) {
    if (!view.is_3d() && view.camera.zoom < 0.25) return {};
    Document& document = *workspace.document;
    const Scene& scene = document.scene();
    const Map& map = document.map();
    const std::vector<Plane> volume = view.volume();
    const Box reach = Box{view.eye(), view.eye()}.grown(view.is_3d() ? mark_distance : infinity);
    std::vector<std::pair<double, NodeRef>> found;
    std::unordered_set<NodeRef> owners;
    scene.index().search(
        [&](const Box& box) { return box.touches(reach) && may_see(volume, box); },
        [&](NodeRef ref) {
            const NodeKind kind = map.kind(ref);
            const NodeRef parent = map.parent(ref);
            const auto take = [&](NodeRef marked, const Vec3& at) {
                if (is_visible(map, ref)) found.emplace_back(glm::distance(at, view.origin()), marked);
            };
            if (kind == NodeKind::entity) {
                const Entity& entity = *map.node(ref).as<Entity>();
                if (!only_wired || is_wired(entity)) take(ref, entity.origin);
            } else if (map.kind(parent) == NodeKind::entity) {
                if (is_wired(*map.node(parent).as<Entity>()) && owners.insert(parent).second)
                    take(parent, map.node(ref).bounds.center());
            } else if (!only_wired && kind == NodeKind::instance && scene.expansion(ref)->content.node_count() == 0) {
                take(ref, scene.own_bounds(ref).center());
            }
        });
    const auto end = found.begin() + static_cast<ptrdiff_t>(std::min(found.size(), most));
    std::ranges::partial_sort(found, end);
    std::vector<std::pair<NodeRef, Box>> marks;
    for (const auto& [distance, ref] : std::span(found.begin(), end)) {
        const Box box = scene.bounds(std::array{ref}).moved(is_shifted(workspace, ref) ? workspace.shift.by : Vec3(0));
        if (!is_behind_wall(document, view, ref, box)) marks.emplace_back(ref, box);
    }
    return marks;
}

class Arrows {
public:
    Arrows(Overlay& overlay, const Workspace& workspace, const View& view)
        : overlay_(overlay),
          workspace_(workspace),
          document_(*workspace.document),
          map_(document_.map()),
          wiring_(document_.wiring(map_)),
          view_(view) {}

    void add_outgoing(NodeRef ref, Ink ink, bool labelled) {
        const Vec3 from = anchor(ref);
        NodeRef broken = 0;
        for (const Reference& reference : references_of(*map_.node(ref).as<Entity>(), class_of(map_, ref))) {
            if (drawn_.size() >= most_arrows) return;
            if (!wiring_.is_broken(reference.target)) {
                for_each_target(document_.scene(), wiring_, reference.target, most_arrows,
                                [&](NodeRef to, const Map& owner, NodeRef inner) {
                                    if (!is_visible(map_, to)) return;
                                    add(ref, inner, to, &owner == &map_ ? anchor(to) : entity_anchor(owner, inner), ink,
                                        labelled ? &reference : nullptr);
                                });
            } else if (broken < 3 && drawn_.insert({ref, root, broken}).second) {
                const Vec3 end =
                    from + (view_.right() * 56.0 + view_.up() * (12.0 - 26.0 * broken++)) * view_.units_per_pixel(from);
                overlay_.arrow(view_, from, end, Ink::refused);
                if (labelled)
                    overlay_.labels.push_back(
                        {end, reference.target.empty() ? "No target" : std::string(reference.target) + "?",
                         Ink::refused});
            } else {
                ++broken;
            }
        }
    }

    void add_incoming(NodeRef ref, Ink ink) {
        if (drawn_.size() >= most_arrows) return;
        const Vec3 to = anchor(ref);
        for (const NodeRef from : wiring_.referrers(name_of(*map_.node(ref).as<Entity>()), most_arrows))
            if (is_visible(map_, from)) add(from, ref, ref, to, ink, nullptr);
    }

private:
    Vec3 anchor(NodeRef ref) const {
        const Vec3 at =
            map_.kind(ref) == NodeKind::entity ? entity_anchor(map_, ref) : document_.scene().own_bounds(ref).center();
        return is_shifted(workspace_, ref) ? at + workspace_.shift.by : at;
    }

    void add(NodeRef source, NodeRef inner, NodeRef target, const Vec3& to, Ink ink, const Reference* label) {
        if (source == target || drawn_.size() >= most_arrows || !drawn_.insert({source, target, inner}).second) return;
        const Vec3 from = anchor(source);
        // It stops short of the icon, which would hide its head.
        const double length = glm::distance(from, to), gap = std::min(12.0, length / 4);
        if (length > 0) overlay_.arrow(view_, from, glm::mix(to, from, gap / length), ink);
        if (label && labels_++ < most_labelled_arrows)
            overlay_.labels.push_back(
                {(from + to) / 2.0,
                 label->output ? label->output->output + " → " + label->output->input : std::string(label->key),
                 Ink::name});
    }

    Overlay& overlay_;
    const Workspace& workspace_;
    const Document& document_;
    const Map& map_;
    const Wiring& wiring_;
    const View& view_;
    std::set<std::array<NodeRef, 3>> drawn_;
    size_t labels_ = 0;
};

}  // namespace

const char* class_glyph(Name classname, const EntityClass& definition) {
    for (const auto& [word, glyph] : glyphs)
        if (classname.str().find(word) != std::string::npos) return glyph;
    return definition.form == EntityClass::Form::brush ? "\ue9fe" : "\ue87b";
}

bool shows_model(const Entity& entity, const Project& project) {
    const std::optional<ShownModel> model = shown_model(entity, project);
    return model && model->loaded->draws();
}

Vec3 entity_anchor(const Map& map, NodeRef entity) {
    return entity_pivot(map, entity) + (map.has_children(entity) ? Vec3(0) : class_of(map, entity).box.center());
}

void add_entity_labels(Overlay& overlay, const Workspace& workspace, const View& view) {
    const Document& document = *workspace.document;
    const Map& map = document.map();
    for (const auto& [ref, box] : marks_in_sight(workspace, view, most_icons, false)) {
        const Vec3 upward = view.is_3d() ? unit_axis(up_axis) : view.up();
        const auto* entity = map.node(ref).as<Entity>();
        if (overlay.labels.size() < most_names)
            overlay.labels.push_back({box.center() + upward * box.size() / 2.0, short_name(map, ref), Ink::name});
        if (!entity) continue;
        if (shows_model(*entity, document.project())) continue;
        const EntityClass& definition = class_of(map, ref);
        const double reach = box.size()[major_axis(box.size())];
        overlay.icons.push_back({box.center(), class_glyph(entity->classname, definition), definition.color, reach});
        // The way that a cube faces matters only once someone has turned it.
        const Vec3 angles = effective_angles(*entity);
        if (map.has_children(ref) || (angles == Vec3(0) && box.size().x == box.size().y)) continue;
        const Vec3 facing = -rotation_from_angles(angles)[2];
        overlay.arrow(view, box.center(), box.center() + facing * (box.size().x / 2 + 18), Ink::hover);
    }
    std::ranges::reverse(overlay.icons);  // The nearest go on top.
}

void add_link_arrows(Overlay& overlay, const Workspace& workspace, const View& view, bool all) {
    const Document& document = *workspace.document;
    const std::vector<NodeRef>& objects = document.selection().objects;
    const std::vector<NodeRef> selected = selected_entities(
        document.map(), {.objects = {objects.begin(),
                                     objects.begin() + static_cast<ptrdiff_t>(std::min(objects.size(), most_arrows))}});
    const auto nearby =
        all ? marks_in_sight(workspace, view, most_linked, true) : std::vector<std::pair<NodeRef, Box>>();
    if (selected.empty() && nearby.empty()) return;
    Arrows arrows(overlay, workspace, view);
    for (const NodeRef ref : selected) arrows.add_outgoing(ref, Ink::handle, selected.size() <= most_labelled_arrows);
    for (const NodeRef ref : selected) arrows.add_incoming(ref, Ink::z);
    for (const auto& [ref, box] : nearby) {
        arrows.add_outgoing(ref, Ink::ghost, false);
        arrows.add_incoming(ref, Ink::ghost);
    }
}

}  // namespace trowel
