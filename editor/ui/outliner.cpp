#include "editor/ui/outliner.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "editor/tools/entity_marks.h"
#include "editor/ui/node_lists.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/entities.h"
#include "engine/commands/node_search.h"
#include "engine/commands/organisation.h"
#include "engine/commands/selecting.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/map/links.h"

namespace trowel {
namespace {

constexpr const char *linked_icon = "\ue157", *prefab_icon = "\ue1bd", *new_layer_icon = "\ue02e";
constexpr std::array<const char*, 9> kind_icons = {icon::layer, icon::group,   icon::entity,  prefab_icon,  icon::brush,
                                                   icon::mesh,  icon::terrain, icon::scatter, icon::unknown};
constexpr ImU32 link_color = IM_COL32(120, 200, 255, 255);

float row_height() {
    return ImGui::GetTextLineHeight() + px(6);
}

/// Of the arrow and the icon at the left, and of the eye, the lock and the warning at the right.
float column_width() {
    return px(20);
}

/// A plain brush or mesh has no name, so its first material tells it from the others.
std::string aside_of(const Map& map, NodeRef ref) {
    const Node& node = map.node(ref);
    if (const auto* layer = node.as<Layer>()) return layer->omit_from_export ? "omitted" : "";
    if (const size_t copies = map.linked_copies(ref).size()) return fmt::format("×{}", copies);
    const Polygons* shape = node.polygons();
    return shape && !shape->faces.empty() ? shape->faces[0].material.str() : "";
}

std::string row_name(const Node& node) {
    const auto* instance = node.as<Instance>();
    return instance && own_name(node).empty() ? Path(instance->path).stem().string() : display_name(node);
}

/// An entity without a label is known by the name that links use.
bool goes_by_key(const Node& node) {
    return node.as<Entity>() && own_name(node).empty();
}

std::string name_to_edit(const Node& node) {
    return goes_by_key(node) ? std::string(name_of(*node.as<Entity>())) : own_name(node);
}

}  // namespace

Outliner::Outliner(Editor& editor, const Problems& problems) : editor_(editor), problems_(problems) {
    editor.before_replacing.emplace_back([this] { forget_rows(); });
}

float Outliner::indent_of(const Row& row) {
    return px(12) * static_cast<float>(row.depth);
}

bool Outliner::is_expanded(NodeRef ref) const {
    return !filter_.empty() || toggled_.contains(ref) != (editor_.document().map().kind(ref) == NodeKind::layer);
}

void Outliner::toggle(NodeRef ref) {
    if (!toggled_.erase(ref)) toggled_.insert(ref);
    toggled_lately_.push_back(ref);
    rows_outdated_ = true;
}

void Outliner::forget_rows() {
    rows_ = {};
    matches_.reset();
    rows_outdated_ = true;
}

void Outliner::list_rows() {
    const Map& map = editor_.document().map();
    if (std::exchange(matched_filter_, filter_) != filter_) forget_rows();
    if (!filter_.empty() && !matches_)
        matches_.emplace([search = NodeSearch(filter_)](const Node& node) mutable { return search.matches(node); },
                         false);
    if (matches_) matches_->follow(map);
    for (const NodeRef ref : std::exchange(toggled_lately_, {})) rows_.forget(ref);
    rows_.follow(
        map, [&](NodeRef ref) { return is_expanded(ref); },
        [&](NodeRef ref) { return !matches_ || matches_->has(ref); });
    rows_outdated_ = false;
}

void Outliner::reveal(NodeRef ref) {
    const Map& map = editor_.document().map();
    scroll_to_ = ref;
    while ((ref = map.parent(ref)) != root)
        if (!is_expanded(ref)) toggle(ref);
}

void Outliner::follow_document() {
    const Document& document = editor_.document();
    if (document_watch_.changed(editor_, 0)) {
        // Files that are read again, as on every save of a script, leave the rows as they are.
        if (std::exchange(toggled_in_, &document) != &document) toggled_.clear();
        renaming_.clear();
        dragged_.clear();
        menu_node_ = clicked_layer_ = root;
        rows_outdated_ = true;
    }
    if (document.previewing()) return;
    rows_outdated_ |= tree_watch_.changed(editor_, document.tree_revision());
    rows_outdated_ |= map_watch_.changed(editor_, document.state()) && !filter_.empty();
    if (!selection_watch_.changed(editor_, document.selection_revision())) return;
    clicked_layer_ = root;
    if (const Selection& selection = document.selection(); !selection.empty() && renaming_.empty())
        reveal(selection.objects.empty() ? selection.faces.front().node : selection.objects.front());
}

void Outliner::start_renaming() {
    follow_document();
    const Document& document = editor_.document();
    const Selection& selection = document.selection();
    renaming_ = with_entities(document.map(), selection, Brushes::all);
    if (document.map().contains(clicked_layer_)) renaming_ = {clicked_layer_};
    for (const NodeRef fallback : {selection.open_group, document.current_layer(), document.map().first_child(root)})
        if (renaming_.empty() && fallback != root) renaming_ = {fallback};
    new_name_ = name_to_edit(document.map().node(renaming_[0]));
    frames_renaming_ = 0;
    editor_.settings.show_outliner = true;
    if (rows_.place_of(renaming_[0]) == rows_.size()) filter_.clear();
    rows_outdated_ = true;
    reveal(renaming_[0]);
}

void Outliner::draw_header() {
    ImGui::AlignTextToFramePadding();
    heading("Outliner");
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight() - px(2));
    if (icon_button(new_layer_icon)) {
        editor_.workspace.report(editor_.commands.run("layer.new", editor_.document()));
        follow_document();
        clicked_layer_ = editor_.document().current_layer();
        start_renaming();
    }
    tooltip("New Layer");
    rows_outdated_ |= search_box("Filter", filter_);
    tooltip("By name, class, material or key=value");
}

void Outliner::draw() {
    draw_header();
    follow_document();
    if (rows_outdated_) list_rows();

    ImGui::BeginChild("rows");
    if (const NodeRef wanted = std::exchange(scroll_to_, root); wanted != root) {
        const size_t row = rows_.place_of(wanted);
        const float y = static_cast<float>(row) * row_height(), from_top = y - ImGui::GetScrollY();
        if (row < rows_.size() && (from_top < 0 || from_top > ImGui::GetWindowHeight() - row_height()))
            ImGui::SetScrollY(y - ImGui::GetWindowHeight() / 2);
    }
    if (rows_.size() == 0) wrapped("Nothing matches.", theme::muted);
    if (!renaming_.empty() && rows_.place_of(renaming_[0]) == rows_.size()) renaming_.clear();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()), row_height());
    if (!renaming_.empty()) clipper.IncludeItemByIndex(static_cast<int>(rows_.place_of(renaming_[0])));
    while (clipper.Step())
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(row);
    ImGui::PopStyleVar();
    ImGui::EndChild();
    draw_menu();
}

void Outliner::draw_row(size_t index) {
    const Map& map = editor_.document().map();
    const Row row = rows_[index];
    const ImVec2 min = ImGui::GetCursorScreenPos(),
                 size(std::max(ImGui::GetContentRegionAvail().x, 1.0f), row_height());
    // The rows stay as they are during a preview, which may have taken this node away.
    if (!map.contains(row.ref)) {
        ImGui::GetWindowDrawList()->AddText(min + ImVec2(size.x / 4, px(2)), theme::muted, "to be removed");
        return ImGui::Dummy(size);
    }
    if (!renaming_.empty() && renaming_[0] == row.ref) {
        const float start = paint_row(row, min, size, false) - px(4);
        ImGui::SetCursorScreenPos(min + ImVec2(start, 0));
        return draw_name_field(size.x - start);
    }
    ImGui::PushID(static_cast<int>(row.ref));
    const bool clicked = ImGui::InvisibleButton("row", size), hovered = ImGui::IsItemHovered();
    ImGui::PopID();
    name_last_widget(row_name(map.node(row.ref)));
    paint_row(row, min, size, hovered || (row.ref == menu_node_ && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)));

    const float x = ImGui::GetMousePos().x - min.x;
    if (hovered && x >= size.x - column_width()) {
        tooltip(map.node(row.ref).hidden ? "Show" : "Hide");
    } else if (hovered && x >= size.x - 2 * column_width()) {
        tooltip(map.locked(row.ref) ? "Unlock" : "Lock");
    } else if (hovered) {
        tooltip(tooltip_of(row.ref));
    }
    if (hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
        menu_node_ = row.ref;
        opens_menu_ = true;
    }
    offer_drag(row.ref);
    take_drop(row, min, size);
    if (clicked && dragged_.empty()) click_row(index, x, size.x);
}

float Outliner::paint_row(const Row& row, ImVec2 min, ImVec2 size, bool hovered) {
    const Document& document = editor_.document();
    const Map& map = document.map();
    const NodeRef ref = row.ref;
    const Node& node = map.node(ref);
    // A brush entity is selected through its brushes.
    const bool selected = document.selection().covers(map, is_brush_entity(map, ref) ? map.first_child(ref) : ref);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    if (selected || hovered) draw.AddRectFilled(min, min + size, selected ? theme::accent_wash : theme::raised, px(4));

    const float column = column_width(), arrow = indent_of(row), start = arrow + 2 * column - px(2);
    const auto put = [&](float x, ImU32 color, const std::string& text) {
        draw.AddText(min + ImVec2(x, px(3)), color, text.c_str());
    };
    if (map.has_children(ref)) put(arrow, theme::muted, is_expanded(ref) ? icon::expanded : icon::collapsed);
    if (const auto* layer = node.as<Layer>()) {
        put(arrow + column - px(3),
            IM_COL32(layer->color >> 24, layer->color >> 16 & 255, layer->color >> 8 & 255, 255), icon::layer);
    } else if (const auto* entity = node.as<Entity>()) {
        put(arrow + column - px(3), theme::muted, class_glyph(entity->classname, class_of(map, ref)));
    } else {
        const bool linked = !map.linked_copies(ref).empty();
        put(arrow + column - px(3), linked ? link_color : theme::muted,
            linked ? linked_icon : kind_icons[node.content.index()]);
    }
    if (!renaming_.empty() && renaming_[0] == ref) return start;

    float end = size.x;
    if (hovered || node.hidden) put(end = size.x - column, theme::muted, node.hidden ? icon::hidden : icon::shown);
    if (hovered || node.locked) put(end = size.x - 2 * column, theme::muted, node.locked ? icon::lock : icon::unlocked);
    if (const Problem* problem = problems_.of(ref))
        put(end -= column, problem->is_error ? theme::error : theme::warning, icon::warning);
    const bool takes_new = ref == document.current_layer() || ref == document.selection().open_group;
    if (takes_new) ImGui::PushFont(theme::bold_font());
    const std::string name = elided(row_name(node), end - start);
    put(start,
        !is_editable(map, ref, root)    ? theme::muted
        : document.selection().has(ref) ? theme::accent
                                        : theme::text,
        name);
    const float aside = start + ImGui::CalcTextSize(name.c_str()).x + px(8);
    if (takes_new) ImGui::PopFont();
    if (end - aside > px(40)) put(aside, theme::muted, elided(aside_of(map, ref), end - aside - px(2), true));
    return start;
}

std::string Outliner::tooltip_of(NodeRef ref) const {
    if (const Problem* problem = problems_.of(ref)) return problem->message;
    const Document& document = editor_.document();
    const Map& map = document.map();
    std::string text = fmt::format("{}, node {}", display_name(map.node(ref)), map.node(ref).id);
    if (map.kind(ref) == NodeKind::layer)
        text += ref == document.current_layer() ? "\nNew objects go into this layer."
                                                : "\nClick to put new objects into this layer.";
    if (const size_t copies = map.linked_copies(ref).size())
        text += "\nLinked to " + counted(copies - 1, "copy", "copies");
    if (map.cordoned_off(ref)) text += "\nOutside the cordon";
    if (map.kind(ref) != NodeKind::entity) return text;
    const std::vector<std::string> keys = overridden_keys(map, ref);
    return keys.empty() ? text : fmt::format("{}\nDiffers from its linked copies in: {}", text, fmt::join(keys, ", "));
}

void Outliner::draw_name_field(float width) {
    const Map& map = editor_.document().map();
    if (frames_renaming_++ == 0) focus_next_field();
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(4), px(3)});
    const bool entered =
        ImGui::InputTextWithHint("##name", row_name(map.node(renaming_[0])).c_str(), &new_name_,
                                 ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
    ImGui::PopStyleVar();
    if (!entered && (ImGui::IsItemActive() || frames_renaming_ < 3)) return;
    std::vector<NodeRef> refs = std::exchange(renaming_, {});
    std::erase_if(refs, [&](NodeRef ref) { return !map.contains(ref); });
    if (escape_pressed() || (!entered && new_name_ == name_to_edit(map.node(refs[0])))) return;
    const auto set_name = [&](Properties& keys, const EntityClass& definition) {
        store_key(keys, definition, std::string(name_key), std::string(trim(new_name_)));
    };
    Document& document = editor_.document();
    const bool sets_key = std::ranges::all_of(refs, [&](NodeRef ref) { return goes_by_key(map.node(ref)); });
    editor_.workspace.commit("Rename", [&]() -> Result<Step> {
        return sets_key ? change_keys_step(document, refs, set_name) : rename_step(map, refs, new_name_);
    });
}

void Outliner::click_row(size_t index, float x, float width) {
    Document& document = editor_.document();
    const Map& map = document.map();
    const NodeRef ref = rows_[index].ref;
    if (x >= width - 2 * column_width()) {
        bool Node::* flag = x >= width - column_width() ? &Node::hidden : &Node::locked;
        return document.commit(flag_step(map, std::array{ref}, flag, !(map.node(ref).*flag)));
    }
    if (map.has_children(ref) && x < indent_of(rows_[index]) + column_width()) return toggle(ref);

    const ImGuiIO& io = ImGui::GetIO();
    const size_t start = rows_.place_of(range_start_);
    if (io.MouseClickedLastCount[0] == 2 && !io.KeyCtrl) {
        if (select_from_list(editor_, ref)) editor_.invoke("view.focus");
    } else if (map.kind(ref) == NodeKind::layer && !io.KeyCtrl) {
        clicked_layer_ = ref;
        editor_.invoke("layer.choose", {{"id", static_cast<double>(map.node(ref).id)}});
    } else if (io.KeyShift && start < rows_.size()) {
        std::vector<NodeRef> objects;
        for (size_t row = std::min(start, index); row <= std::max(start, index); ++row)
            if (map.kind(rows_[row].ref) != NodeKind::layer)
                std::ranges::copy(objects_for(document, rows_[row].ref, document.selection().open_group),
                                  std::back_inserter(objects));
        document.select(document.selection().of_objects(std::move(objects)));
    } else {
        range_start_ = ref;
        select_from_list(editor_, ref, io.KeyCtrl);
    }
    if (selection_watch_.changed(editor_, document.selection_revision())) clicked_layer_ = root;  // Its row is in view.
}

}  // namespace trowel
