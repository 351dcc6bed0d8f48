#include <fmt/format.h>

#include "editor/ui/node_lists.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/find_replace.h"
#include "engine/commands/selecting.h"
#include "engine/core/text.h"

namespace trowel {
namespace {

constexpr const char* find_title = "Find and Replace";
constexpr std::array<const char*, 5> field_labels = {"Names", "Classes", "Keys", "Values", "Materials"};
constexpr std::array<const char*, 5> field_nouns = {"name", "class", "key", "value", "material"};

bool toggle_chip(const char* text, bool on, const char* help) {
    ImGui::PushStyleColor(ImGuiCol_Button, on ? theme::accent_wash : theme::field);
    ImGui::PushStyleColor(ImGuiCol_Text, on ? theme::accent : theme::muted);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(7), px(2)});
    const bool pressed = ImGui::Button(text);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    tooltip(help);
    return pressed != on;
}

std::string place_of(const Map& map, const TextMatch& match) {
    if (!map.contains(match.node)) return {};
    const Node& node = map.node(match.node);
    return fmt::format("{} of {}, node {}", field_nouns[static_cast<size_t>(match.field)],
                       elided(display_name(node), px(200)), node.id);
}

class FindPanel {
public:
    FindPanel(Editor& editor, Viewports& viewports) : editor_(editor), viewports_(viewports) {}

    void open() {
        shown = wants_focus_ = true;
        editor_.raised_panel = find_title;
    }

    void draw() {
        draw_fields();
        draw_options();
        search();
        draw_matches();
    }

    bool shown = false;

private:
    void draw_fields() {
        const float width = std::max((ImGui::GetContentRegionAvail().x - px(330)) / 2, px(60));
        if (std::exchange(wants_focus_, false)) focus_next_field();
        ImGui::SetNextItemWidth(width);
        if (ImGui::InputTextWithHint("##find", "Find", &query_.text,
                                     ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue)) {
            search();
            go_to(chosen_ ? *chosen_ + 1 : 0);
            wants_focus_ = true;
        }
        name_last_widget("Find");
        ImGui::SameLine(0, px(6));
        ImGui::SetNextItemWidth(width);
        ImGui::InputTextWithHint("##replacement", "Replace with", &replacement_, ImGuiInputTextFlags_AutoSelectAll);
        name_last_widget("Replace with");
        ImGui::BeginDisabled(matches_.empty());
        ImGui::SameLine(0, px(6));
        ImGui::BeginDisabled(!chosen_);
        if (ImGui::Button("Replace", {px(80), 0})) replace(matches_[*chosen_].node);
        tooltip("In the object that is chosen in the list");
        ImGui::EndDisabled();
        ImGui::SameLine(0, px(6));
        if (ImGui::Button("Replace All", {px(100), 0})) replace(root);
        ImGui::SameLine(0, px(6));
        if (ImGui::Button("Select All", {px(90), 0})) select_all();
        ImGui::EndDisabled();
        if (close_button()) shown = false;
    }

    void draw_options() {
        for (size_t field = 0; field < field_labels.size(); ++field) {
            if (field > 0) ImGui::SameLine(0, px(3));
            query_.fields[field] = toggle_chip(field_labels[field], query_.fields[field], "Where to look");
        }
        ImGui::SameLine(0, px(14));
        query_.whole = toggle_chip("Whole", query_.whole, "Only where it is all of the text");
        ImGui::SameLine(0, px(3));
        query_.match_case = toggle_chip("Case", query_.match_case, "Tell capital letters from small ones");
        ImGui::SameLine(0, px(3));
        query_.in_selection =
            toggle_chip("In selection", query_.in_selection, "Only in the objects that are selected now");
        ImGui::SameLine(0, px(14));
        label(query_.text.empty() ? "" : counted(matches_.size(), "match", "matches"), theme::muted);
    }

    void search() {
        const Document& document = editor_.document();
        if (document.previewing()) return;
        // Going through the list selects things, which must not narrow the search.
        const bool reselected = selection_watch_.changed(editor_, document.selection_revision());
        if (query_.in_selection && (reselected || !searched_.in_selection)) scope_ = document.selection();
        const bool edited = map_watch_.changed(editor_, document.state()), asked = query_ != searched_;
        if (!edited && !asked && !(reselected && query_.in_selection)) return;
        searched_ = query_;
        scope_ = pruned(document.map(), std::move(scope_));
        matches_ = find_text(document.map(), scope_, query_);
        if (asked || (chosen_ && *chosen_ >= matches_.size())) chosen_.reset();
    }

    void draw_matches() {
        const Map& map = editor_.document().map();
        ImGui::BeginChild("matches");
        if (const float pitch = ImGui::GetTextLineHeightWithSpacing() + px(4);
            std::exchange(scrolls_, false) && chosen_)
            ImGui::SetScrollY(static_cast<float>(*chosen_) * pitch - (ImGui::GetWindowHeight() - pitch) / 2);
        ImGuiListClipper clipper;
        for (clipper.Begin(static_cast<int>(matches_.size())); clipper.Step();) {
            for (auto row = static_cast<size_t>(clipper.DisplayStart); row < static_cast<size_t>(clipper.DisplayEnd);
                 ++row) {
                const TextMatch& match = matches_[row];
                ImGui::PushID(static_cast<int>(row));
                if (list_row(match.text, place_of(map, match), chosen_ == row)) {
                    go_to(row);
                    scrolls_ = false;
                }
                ImGui::PopID();
            }
        }
        ImGui::EndChild();
    }

    void go_to(size_t row) {
        if (matches_.empty()) return;
        chosen_ = row % matches_.size();
        scrolls_ = true;
        go_to_node(editor_, viewports_, matches_[*chosen_].node);
        selection_watch_.changed(editor_, editor_.document().selection_revision());
    }

    void replace(NodeRef only) {
        Document& document = editor_.document();
        document.cancel_preview();
        if (only != root && !document.map().contains(only)) return;
        editor_.workspace.commit("Replace", [&] {
            return replace_text_step(document.map(), pruned(document.map(), scope_), query_, replacement_, only);
        });
    }

    void select_all() {
        Document& document = editor_.document();
        std::vector<NodeRef> objects;
        for (const TextMatch& match : matches_)
            if (document.map().contains(match.node))
                std::ranges::copy(objects_for(document, match.node, document.selection().open_group),
                                  std::back_inserter(objects));
        document.select(document.selection().of_objects(std::move(objects)));
    }

    Editor& editor_;
    Viewports& viewports_;
    TextQuery query_, searched_;
    std::string replacement_;
    Selection scope_;
    std::vector<TextMatch> matches_;
    std::optional<size_t> chosen_;
    Watch map_watch_, selection_watch_;
    bool wants_focus_ = false, scrolls_ = false;
};

}  // namespace

void add_find_panel(Editor& editor, Viewports& viewports) {
    auto& panel = editor.own<FindPanel>(editor, viewports);
    editor.panels.push_back({Dock::below, find_title, [&panel] { panel.draw(); }, [&panel] { return panel.shown; }});
    editor.commands.add({.id = "find",
                         .label = "Find and Replace…",
                         .help = "Looks for text in names, entity classes, keys, values and materials.",
                         .menu = "Edit",
                         .keys = {"Ctrl+Shift+F"},
                         .run = simply([&panel] { panel.open(); })});
}

}  // namespace trowel
