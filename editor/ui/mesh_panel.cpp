#include "editor/ui/mesh_panel.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/widgets.h"
#include "engine/commands/corners.h"
#include "engine/commands/meshes.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/geometry/smoothing.h"

namespace trowel {
namespace {

/// Past this, a mesh is not tried as a brush, and not examined again when only some of its vertices have moved.
constexpr size_t most_faces_examined_freely = 2000;
constexpr double usual_smooth_angle = 45;

}  // namespace

void MeshPanel::update() {
    const Document& document = editor_.document();
    const bool edited = map_watch_.changed(editor_, document.map_revision());
    if (!selection_watch_.changed(editor_, document.selection_revision()) && !edited) return;
    const bool had_some = shown();
    meshes_.clear();
    for_each_selected_shape(document.map(), document.selection(), [&](NodeRef ref) {
        const Mesh* mesh = document.map().kind(ref) == NodeKind::mesh ? document.map().node(ref).as<Mesh>() : nullptr;
        if (mesh && !mesh->decal) meshes_.push_back(ref);
    });
    if (shown() && !had_some && document.selection().objects.size() <= meshes_.size()) editor_.raised_panel = title;
    if (!shown()) examined_.clear();
}

const MeshPanel::Facts& MeshPanel::facts() {
    const Document& document = editor_.document();
    if (document.previewing() && !examined_.empty()) return facts_;
    std::vector<NodePtr> nodes(meshes_.size());
    std::ranges::transform(meshes_, nodes.begin(), [&](NodeRef ref) { return document.map().shared(ref); });
    const bool alike = std::ranges::equal(nodes, examined_, [](const NodePtr& now, const NodePtr& then) {
        return now == then ||
               (now->polygons()->faces.size() > most_faces_examined_freely && known_difference(now, then));
    });
    examined_ = std::move(nodes);
    if (alike) return facts_;
    facts_ = {};
    for (const NodePtr& node : examined_) {
        const Polygons& shape = *node->polygons();
        checkpoint();
        const std::shared_ptr<const Topology> topology = topology_of(node);
        const Topology& mesh = *topology;
        size_t open = 0;
        for (uint32_t side = 0; side < mesh.side_count(); ++side) open += mesh.twin(side) == Topology::none;
        for (uint32_t vertex = 0; vertex < shape.vertices.size(); ++vertex)
            facts_.vertices += mesh.point_of(vertex) == vertex;
        facts_.edges += (mesh.side_count() + open) / 2;
        facts_.faces += shape.faces.size();
        facts_.open_edges += open;
        facts_.convex += open == 0 && shape.faces.size() <= most_faces_examined_freely && brush_of_mesh(shape);
        facts_.over_budget += smoothing_budget(shape).exceeded();
    }
    return facts_;
}

void MeshPanel::draw() {
    update();  // The views have had their input since the start of the frame.
    if (!shown()) return;
    const Facts& all = facts();
    wrapped(fmt::format("{}{},  {},  {}", meshes_.size() > 1 ? counted(meshes_.size(), "mesh", "meshes") + ":  " : "",
                        counted(all.vertices, "vertex", "vertices"), counted(all.edges, "edge"),
                        counted(all.faces, "face")));
    wrapped(all.open_edges > 0             ? "Open along " + counted(all.open_edges, "edge")
            : all.convex == meshes_.size() ? "Closed and convex"
                                           : "Closed",
            theme::muted);
    draw_smoothing();
    draw_buttons();
}

void MeshPanel::draw_smoothing() {
    Document& document = editor_.document();
    const auto angle_of = [&](NodeRef ref) { return double{document.map().node(ref).as<Mesh>()->smooth_angle}; };
    const double first = angle_of(meshes_[0]);
    const bool mixed = std::ranges::any_of(meshes_, [&](NodeRef ref) { return angle_of(ref) != first; });
    bool smooth = std::ranges::any_of(meshes_, [&](NodeRef ref) { return angle_of(ref) > 0; });
    const auto step_to = [&](double degrees) {
        document.cancel_preview();
        return smooth_angle_step(document.map(), document.selection(), std::clamp(degrees, 0.0, 180.0));
    };
    if (ImGui::Checkbox("Smooth", &smooth))
        editor_.workspace.commit("Smoothing", [&] { return step_to(smooth ? usual_smooth_angle : 0); });
    ImGui::SameLine(0, px(14));
    label("up to", theme::muted);
    ImGui::SameLine(0, px(6));
    const NumberChange change = number_field("Smooth angle", mixed ? std::nullopt : std::optional(first), px(64), 1, 1);
    tooltip("Faces that meet at this many degrees or fewer shade as one surface. Drag to see it change.");
    ImGui::SameLine(0, px(6));
    label("degrees", theme::muted);
    if (!scrubbed_) angle_at_press_ = first;
    if (change.kind == NumberChange::scrubbing) {
        if (std::exchange(scrubbed_, change.value) != change.value)
            if (Result<Step> step = step_to(angle_at_press_ + change.value)) document.preview(std::move(*step));
    } else if (change.kind != NumberChange::none) {
        scrubbed_.reset();
        document.cancel_preview();
        const double from = change.kind == NumberChange::typed ? 0 : angle_at_press_;
        if (change.kind != NumberChange::cancelled)
            editor_.workspace.commit("Smoothing", [&] { return step_to(from + change.value); });
    }
    if (facts_.over_budget == 0) return;
    wrapped((meshes_.size() > 1 ? counted(facts_.over_budget, "mesh is", "meshes are") : "This mesh is") +
                " over the smoothing budget, and so shaded flat: too many faces meet at one vertex.",
            theme::warning);
}

void MeshPanel::draw_buttons() {
    constexpr std::array<std::pair<const char*, const char*>, 18> buttons = {{{"modal.extrude", "Extrude"},
                                                                              {"inset", "Inset"},
                                                                              {"bevel", "Bevel"},
                                                                              {"loop_cut", "Loop Cut"},
                                                                              {"tool.knife", "Knife"},
                                                                              {"mesh.subdivide", "Subdivide"},
                                                                              {"mesh.bridge", "Bridge"},
                                                                              {"mesh.fill", "Fill"},
                                                                              {"mesh.dissolve", "Dissolve"},
                                                                              {"mesh.weld", "Weld"},
                                                                              {"mesh.flip", "Flip"},
                                                                              {"mesh.thicken", "Thicken"},
                                                                              {"mesh.harden", "Hard Edges"},
                                                                              {"mesh.soften", "Soft Edges"},
                                                                              {"mesh.mirror", "Mirror"},
                                                                              {"mesh.join", "Join"},
                                                                              {"mesh.separate", "Separate"},
                                                                              {"mesh.to_brushes", "To Brush"}}};
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {px(2), px(2)});
    if (ImGui::BeginTable("operations", 3, ImGuiTableFlags_SizingStretchSame)) {
        for (const auto& [id, text] : buttons) {
            const Command& command = *editor_.commands.find(id);
            ImGui::TableNextColumn();
            ImGui::BeginDisabled((command.id == "mesh.to_brushes" && facts_.convex == 0) ||
                                 (command.id == "mesh.join" && meshes_.size() < 2));
            if (ImGui::Button(text, {-FLT_MIN, 0})) editor_.invoke(id);
            ImGui::EndDisabled();
            tooltip(command.label, editor_.key_of(command), command.help);
        }
        ImGui::EndTable();
    }
    ImGui::PopStyleVar();
}

}  // namespace trowel
