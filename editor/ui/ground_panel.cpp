#include "editor/ui/ground_panel.h"

#include <fmt/format.h>

#include "editor/ui/widgets.h"
#include "engine/commands/displacements.h"
#include "engine/commands/terrains.h"
#include "engine/core/text.h"
#include "engine/geometry/displacement.h"

namespace trowel {
namespace {

/// The first of them say all that more would, and the issue list has the rest.
constexpr size_t most_seams_drawn = 300;

}  // namespace

GroundPanel::GroundPanel(Editor& editor, int& layer) : editor_(editor), layer_(layer), picker_(editor) {
    editor.before_replacing.emplace_back([this] {
        seams_ = {};
        displaced_ = {is_displaced, true};
    });
}

void GroundPanel::update() {
    const Document& document = editor_.document();
    if (document.previewing()) return;
    const bool edited = state_watch_.changed(editor_, document.state());
    if (!selection_watch_.changed(editor_, document.selection_revision()) && !edited) return;
    const bool was_shown = shown();
    const std::vector<NodeRef> terrains = selected_terrains(document);
    terrain_ = terrains.empty() ? root : terrains[0];
    displaced_.follow(document.map());
    map_has_displacements_ = displaced_.has_any();
    faces_ = selected_displacements(document, [&](NodeRef ref) { return displaced_.has(ref); });
    std::ranges::sort(faces_);
    for (const FaceRef& ref : faces_) {
        const int own = document.map().node(ref.node).polygons()->faces[ref.face].displacement()->power;
        power_ = &ref == faces_.data() || own == power_ ? own : 0;
    }
    // Selecting a face is mostly for its texture, unless it has only just been displaced.
    if (shown() && !was_shown && (edited || document.selection().faces.empty())) editor_.raised_panel = "Ground";
}

const std::vector<Seam>& GroundPanel::open_seams() {
    static const std::vector<Seam> none;
    if (document_watch_.changed(editor_, map_has_displacements_)) seams_ = {};
    if (!map_has_displacements_) return none;
    return seams_.open_in(editor_.document().scene());
}

void GroundPanel::add_seams(Overlay& overlay, const View& view) {
    const Map& map = editor_.document().map();
    const std::vector<Plane> volume = view.volume();
    size_t drawn = 0;
    for (const Seam& seam : open_seams()) {
        if (!may_see(volume, map.node(seam.b.node).bounds) || !is_visible(map, seam.a.node) ||
            !is_visible(map, seam.b.node))
            continue;
        if (++drawn > most_seams_drawn) return;
        const std::vector<std::array<Vec3, 2>> lips = lips_of(map, seam);
        const auto gapes = [&](size_t k) { return glm::distance(lips[k][0], lips[k][1]) > seam_tolerance; };
        for (size_t k = 0; k + 1 < lips.size(); ++k)
            for (int side = 0; side < 2 && (gapes(k) || gapes(k + 1)); ++side)
                overlay.lines.push_back({lips[k][side], lips[k + 1][side], Ink::refused});
    }
}

void GroundPanel::draw_buttons(std::initializer_list<std::pair<const char*, const char*>> labels_and_ids) {
    const float width = share_of(ImGui::GetContentRegionAvail().x, static_cast<int>(labels_and_ids.size()));
    for (const auto& [text, id] : labels_and_ids) {
        if (id != labels_and_ids.begin()->second) ImGui::SameLine(0, px(field_gap));
        const Command& command = *editor_.commands.find(id);
        if (ImGui::Button(text, {width, 0}) && editor_.input.tool_id() != id) editor_.invoke(id);
        tooltip(command.label, editor_.key_of(command), command.help);
    }
}

void GroundPanel::draw_layer_row(const std::vector<TerrainLayer>& layers, int layer) {
    const bool exists = layer < std::ssize(layers);
    ImGui::PushID(layer);
    ImGui::RadioButton(std::to_string(layer + 1).c_str(), &layer_, layer);
    tooltip("The layer to paint, and whose numbers are shown");
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + px(48));
    const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(6);
    if (const std::optional<Name> chosen = picker_.draw(fmt::format("##layer {}", layer + 1).c_str(),
                                                        exists ? layers[layer].material : Name(), "Add…", width)) {
        editor_.invoke("terrain.set_layer", {{"layer", layer + 1.0}, {"material", chosen->str()}});
        layer_ = layer;
    }
    ImGui::SameLine(0, px(4));
    ImGui::BeginDisabled(!exists || layers.size() < 2);
    if (icon_button(icon::remove)) editor_.invoke("terrain.remove_layer", {{"layer", layer + 1.0}});
    tooltip("Remove this layer and its paint");
    ImGui::EndDisabled();
    ImGui::PopID();
}

void GroundPanel::draw_terrain() {
    Document& document = editor_.document();
    const NodePtr node = document.map().shared(terrain_);  // A field's preview replaces it.
    const Terrain& terrain = *node->as<Terrain>();
    for (int layer = 0; layer < terrain_layer_count; ++layer) draw_layer_row(terrain.layers, layer);
    const bool exists = layer_ < std::ssize(terrain.layers);
    const TerrainLayer shown = exists ? terrain.layers[layer_] : TerrainLayer();
    const auto number = [&](const char* id, double TerrainLayer::* member, float width, double step, const char* help) {
        field_.draw(document, id, shown.*member, width, step, [&](const auto& next) {
            return terrain_layer_step(document, layer_, [&](TerrainLayer& own) { own.*member = next(own.*member); });
        });
        tooltip(help);
    };
    ImGui::BeginDisabled(!exists);
    begin_row("Tile", shown.tile != TerrainLayer().tile);
    number("Tile", &TerrainLayer::tile, share_of(ImGui::GetContentRegionAvail().x, 1), 4,
           "Map units that one repeat of this layer covers.");
    begin_row("De-tile", shown.detile > 0);
    const float half = share_of(ImGui::GetContentRegionAvail().x, 2);
    number("De-tile", &TerrainLayer::detile, half, 0.01, "0 to 1: how much each repeat is turned and shifted.");
    ImGui::SameLine(0, px(field_gap));
    number("Sharpness", &TerrainLayer::detile_sharpen, half, 0.01, "0 to 1: how narrow the fades between repeats are.");
    ImGui::EndDisabled();
    begin_row(fmt::format("{} × {}", terrain.resolution.x - 1, terrain.resolution.y - 1).c_str());
    tooltip(fmt::format("Cells, of {} units each", short_number(terrain.cell_size)));
    draw_buttons({{"Sculpt", "tool.sculpt"}, {"Paint", "tool.paint"}});
}

void GroundPanel::draw_displacements() {
    begin_row("Power");
    for (int power = 1; power <= most_power; ++power) {
        if (power > 1) ImGui::SameLine(0, px(10));
        if (ImGui::RadioButton(std::to_string(power).c_str(), power == power_))
            editor_.invoke("displacement.set_power", {{"power", 1.0 * power}});
        tooltip(fmt::format("{0} × {0} points", (1 << power) + 1));
    }
    begin_row("Surface");
    draw_buttons({{"Sculpt", "tool.sculpt"}, {"Paint", "tool.paint"}});
    const size_t open = std::ranges::count_if(open_seams(), [&](const Seam& seam) {
        return std::ranges::binary_search(faces_, seam.a) || std::ranges::binary_search(faces_, seam.b);
    });
    begin_row(open > 0 ? counted(open, "open seam").c_str() : "Seams", open > 0);
    draw_buttons({{"Sew", "displacement.sew"}, {"As Mesh", "displacement.sew_as_mesh"}});
    begin_row(counted(faces_.size(), "face").c_str());
    draw_buttons({{"Subdivide…", "displacement.subdivide"}, {"Remove", "displacement.remove"}});
}

void GroundPanel::draw() {
    // An undo or a preview earlier in this frame may have taken it away.
    const Map& map = editor_.document().map();
    if (terrain_ == root) return draw_displacements();
    if (map.contains(terrain_) && map.kind(terrain_) == NodeKind::terrain) draw_terrain();
}

}  // namespace trowel
