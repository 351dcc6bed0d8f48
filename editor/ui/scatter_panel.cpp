#include "editor/ui/scatter_panel.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/model_picker.h"
#include "editor/ui/widgets.h"
#include "engine/commands/scatterer.h"
#include "engine/commands/scattering.h"
#include "engine/core/text.h"
#include "engine/project/model_library.h"

namespace trowel {
namespace {

constexpr const char* bin_glyph = "\ue872";
constexpr float scatter_titles = 64;

/// Rows have two columns, each a title and a control. Returns the width for the control.
float begin_cell(const char* title, int column, int columns = 1) {
    const float left = ImGui::GetStyle().WindowPadding.x, gap = px(10);
    const float width = std::floor((ImGui::GetContentRegionMax().x - left - gap) / 2);
    const float start = left + static_cast<float>(column) * (width + gap);
    if (column > 0) ImGui::SameLine(start);
    ImGui::AlignTextToFramePadding();
    label(title, theme::muted);
    ImGui::SameLine(start + px(scatter_titles));
    return static_cast<float>(columns) * (width + gap) - gap - px(scatter_titles);
}

Step or_nothing(Result<Step> step) {
    return step ? *std::move(step) : Step();
}

}  // namespace

void ScatterPanel::update() {
    const Document& document = editor_.document();
    const NodeRef before = set_;
    if (selection_watch_.changed(editor_, document.selection_revision())) set_ = selected_scatter_set(document);
    const bool was_wanted = std::exchange(is_wanted_, set_ != root || editor_.input.tool_id() == "tool.scatter");
    if (set_ != before) item_ = 0;
    if (is_wanted_ && (!was_wanted || set_ != before) && document.selection().objects.size() < 2)
        editor_.raised_panel = "Scatter";
}

void ScatterPanel::change_item(const std::string& name, Value value) {
    editor_.invoke("scatter.set_model", {{"model", static_cast<double>(item_ + 1)}, {name, std::move(value)}});
}

void ScatterPanel::draw_tiles(const Scatter& scatter) {
    const float side = px(48);
    for (size_t index = 0; index < scatter.items.size(); ++index) {
        const ScatterItem& item = scatter.items[index];
        const ImVec2 min = ImGui::GetCursorScreenPos();
        if (ImGui::InvisibleButton(fmt::format("model {}", index + 1).c_str(), {side, side})) item_ = index;
        tooltip(item.source);
        paint_model(editor_, item.source, min, side, !item.enabled);
        if (index == item_)
            ImGui::GetWindowDrawList()->AddRect(min, min + ImVec2(side, side), theme::accent, px(4), 0, px(2));
        ImGui::SameLine(0, px(5));
        if (ImGui::GetContentRegionAvail().x < side) ImGui::NewLine();
    }
    const bool is_first = scatter.items.empty();
    if (ImGui::Button(fmt::format("{}{}###add model", icon::plus, is_first ? "  Choose a Model…" : "").c_str(),
                      {is_first ? ImGui::GetContentRegionAvail().x : side, side}))
        ImGui::OpenPopup("models");
    tooltip("Add a model or scene");
    if (std::string source; model_picker(editor_, "models", source)) {
        editor_.invoke(set_ == root ? "scatter.create" : "scatter.add_model", {{"source", source}});
        item_ = scatter.items.size();
    }
}

std::optional<std::string> ScatterPanel::draw_material(MaterialPicker& picker, const char* id, Name material,
                                                       const char* otherwise) {
    ImGui::PushID(id);
    const float width = begin_cell("Material", 0, 2) - ImGui::GetFrameHeight() - px(6);
    std::optional<Name> chosen = picker.draw(id, material, otherwise, width);
    ImGui::SameLine(0, px(4));
    ImGui::BeginDisabled(material.empty());
    if (icon_button(icon::remove)) chosen = Name();
    ImGui::EndDisabled();
    ImGui::PopID();
    return chosen ? std::optional(chosen->str()) : std::nullopt;
}

void ScatterPanel::draw_item(const Scatter& scatter) {
    Document& document = editor_.document();
    ScatterItem item = scatter.items[item_];
    if (ImGui::Checkbox("##switched on", &item.enabled)) change_item("enabled", item.enabled);
    tooltip("Strokes and fills use only the models that are switched on, and erase only those.");
    ImGui::SameLine();
    const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(6);
    const std::string name = elided(Path(item.source).filename().string(), width - px(12));
    if (ImGui::Button("##source", {width, 0})) ImGui::OpenPopup("other model");
    ImGui::GetWindowDrawList()->AddText(ImGui::GetItemRectMin() + ImGui::GetStyle().FramePadding, theme::text,
                                        name.c_str());
    tooltip("Put another model in its places", {}, item.source);
    if (model_picker(editor_, "other model", item.source)) change_item("source", item.source);
    ImGui::SameLine(0, px(4));
    if (icon_button(bin_glyph)) editor_.invoke("scatter.remove_model", {{"model", static_cast<double>(item_ + 1)}});
    tooltip("Remove this model, and all of it that is placed");
    if (const ModelPtr loaded = document.project().models->get(item.source); !loaded->problem.empty())
        wrapped(loaded->problem, theme::warning);

    int cell = 0;
    for (const ItemNumber& number : item_numbers()) {
        field_.draw(document, number.name, number.of(item), begin_cell(number.title, cell++ % 2), number.step,
                    [&](const auto& next) {
                        ScatterItem settled = document.map().node(set_).as<Scatter>()->items[item_];
                        return or_nothing(scatter_item_step(
                            document.map(), set_,
                            {{"model", static_cast<double>(item_ + 1)},
                             {number.name, std::clamp(next(number.of(settled)), number.low, number.high)}}));
                    });
        tooltip(number.help);
    }
    begin_cell("Any yaw", 1);
    if (ImGui::Checkbox("##any yaw", &item.random_yaw)) change_item("random_yaw", item.random_yaw);
    tooltip("Each faces a random way.");
    if (const auto chosen = draw_material(item_material_, "##model's material", Name(item.material.value_or("")),
                                          scatter.material ? "The set's" : "Its own"))
        change_item("material", *chosen);
}

void ScatterPanel::draw_settings(const Scatter& scatter) {
    Document& document = editor_.document();
    const std::vector<Param>& params = editor_.commands.find("scatter.set")->params;
    const auto choice = [&](const char* title, int column, const std::string& name, auto value,
                            std::vector<const char*> names, const char* help) {
        ImGui::SetNextItemWidth(begin_cell(title, column));
        if (int chosen = static_cast<int>(value);
            ImGui::Combo(("##" + name).c_str(), &chosen, names.data(), static_cast<int>(names.size())))
            editor_.invoke("scatter.set", {{name, std::ranges::find(params, name, &Param::name)->choices[chosen]}});
        tooltip(help);
    };
    const auto number = [&](const char* title, int column, const char* name, double Scatter::* member,
                            const char* help) {
        field_.draw(document, name, scatter.*member, begin_cell(title, column), 64, [&](const auto& next) {
            const double value = next(document.map().node(set_).as<Scatter>()->*member);
            return or_nothing(
                scatter_settings_step(document.map(), set_, {{name, value > 0 ? std::max(value, 64.0) : 0}}));
        });
        tooltip(help);
    };
    const auto flag = [&](const char* title, int column, const std::string& name, bool value, const char* help) {
        begin_cell(title, column);
        if (ImGui::Checkbox(("##" + name).c_str(), &value)) editor_.invoke("scatter.set", {{name, value}});
        tooltip(help);
    };
    choice("Kind", 0, "kind", scatter.kind, {"Props", "Foliage"},
           "Foliage starts with no collision, no shadows and a range.");
    choice("Collision", 1, "collision", scatter.collision, {"None", "Hull", "Exact"},
           "Each model's convex hull, or its triangles.");
    number("Range", 0, "visibility_range", &Scatter::visibility_range, "How far off it is still drawn. 0 is no limit.");
    number("Cell", 1, "chunk_size", &Scatter::chunk_size,
           "The side of the cells that Godot culls it by. 0 is one cell.");
    flag("Shadows", 0, "cast_shadows", scatter.cast_shadows, "Whether it casts shadows.");
    flag("Batch all", 1, "static_props_multimesh", scatter.static_props_multimesh,
         "Scenes with scripts go into a MultiMesh too, and lose their scripts. Foliage always does.");
    if (const auto chosen =
            draw_material(set_material_, "##set's material", scatter.material.value_or(Name()), "Each model's own"))
        editor_.invoke("scatter.set", {{"material", *chosen}});
}

void ScatterPanel::draw_actions(const Scatter& scatter) {
    const size_t targets = living_targets(editor_.document(), scatter).size();
    ImGui::AlignTextToFramePadding();
    label(fmt::format("{} on {}", counted(scatter.placements.size(), "model"),
                      targets == 0 ? "any surface" : counted(targets, "target")),
          theme::muted);
    tooltip("With the scatter tool, Alt+click a surface to make it a target, or no longer one.");
    if (targets > 0) {
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight() - px(2));
        if (icon_button(icon::remove)) editor_.invoke("scatter.set_targets", {{"nodes", std::vector<NodeId>()}});
        tooltip("Paint on any surface");
    }
    const float width = std::floor((ImGui::GetContentRegionAvail().x - 3 * px(5)) / 4);
    for (const auto& [text, id] : {std::pair("Paint", "tool.scatter"),
                                   {"Fill…", "scatter.fill"},
                                   {"Drop", "scatter.drop"},
                                   {"Apply", "scatter.restyle"}}) {
        const Command& command = *editor_.commands.find(id);
        if (!command.checked) ImGui::SameLine(0, px(5));
        if (ImGui::Button(text, {width, 0}) && editor_.input.tool_id() != id) editor_.invoke(id);
        tooltip(command.label, editor_.key_of(command), command.help);
    }
}

void ScatterPanel::draw() {
    const Map& map = editor_.document().map();
    // A field that is being dragged replaces the node in the middle of this.
    const NodePtr node = map.contains(set_) ? map.shared(set_) : nullptr;
    const Scatter none;
    const Scatter& scatter = node ? *node->as<Scatter>() : none;
    item_ = std::min(item_, std::max<size_t>(scatter.items.size(), 1) - 1);
    draw_tiles(scatter);
    if (!node)
        return wrapped(
            "Choose a model to start a new set, on the selected surfaces or else on any. Or click a scattered model to "
            "go on with its set.",
            theme::muted);
    if (item_ < scatter.items.size()) draw_item(scatter);
    const char* const title = scatter.collision == Scatter::Collision::none ? "In the game: not solid###in the game"
                                                                            : "In the game: solid###in the game";
    if (ImGui::CollapsingHeader(title)) draw_settings(scatter);
    draw_actions(scatter);
}

}  // namespace trowel
