#include <imgui_internal.h>

#include <algorithm>
#include <set>

#include "editor/ui/bars.h"
#include "editor/ui/node_lists.h"
#include "editor/ui/vcm/panels.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/organisation.h"
#include "engine/commands/vcm_edits.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr const char *bone_glyph = "\ue92c", *rect_glyph = "\ue3c6", *tri_glyph = "\ue86b";

/// A larger model is left to the list of problems, which is made in the background.
constexpr size_t most_judged_nodes = 3000;

class BoneTree {
public:
    explicit BoneTree(Editor& editor) : editor_(editor) {}

    void draw() {
        follow_document();
        ImGui::AlignTextToFramePadding();
        heading("Model");
        ImGui::SameLine(ImGui::GetContentRegionMax().x - 4 * (ImGui::GetFrameHeight() + px(2)));
        for (const auto& [id, glyph] : {std::pair("vcm.add_box", icon::brush),
                                        {"vcm.add_rect", rect_glyph},
                                        {"vcm.add_tri", tri_glyph},
                                        {"vcm.add_bone", bone_glyph}}) {
            command_button(editor_, id, glyph);
            ImGui::SameLine(0, 0);
        }
        ImGui::NewLine();
        if (looks_old_) draw_old_notice();

        ImGui::BeginChild("rows");
        const float height = ImGui::GetTextLineHeight() + px(6);
        if (const auto wanted = std::ranges::find(rows_, std::exchange(scroll_to_, root), &Row::ref);
            wanted != rows_.end()) {
            const float y = static_cast<float>(wanted - rows_.begin()) * height, from_top = y - ImGui::GetScrollY();
            if (from_top < 0 || from_top > ImGui::GetWindowHeight() - height)
                ImGui::SetScrollY(y - ImGui::GetWindowHeight() / 2);
        }
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows_.size()), height);
        while (clipper.Step())
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) draw_row(row, height);
        ImGui::PopStyleVar();
        if (rows_.size() == 1) wrapped("Drag in a view to draw a box.", theme::muted);
        ImGui::EndChild();
        if (std::exchange(opens_menu_, false)) ImGui::OpenPopup("row menu");
        if (!ImGui::BeginPopup("row menu")) return;
        for (const char* id : {"vcm.add_box", "vcm.add_bone", "vcm.rename", "vcm.dissolve_bone", "duplicate", "delete"})
            command_item(editor_, id);
        ImGui::EndPopup();
    }

    Status start_renaming() {
        const Document& document = editor_.document();
        const NodeRef ref = document.selection().objects[0];
        if (document.map().kind(ref) != NodeKind::group) return Error{"Only bones have names. Select one in the tree."};
        editor_.settings.show_outliner = true;
        scroll_to_ = renaming_ = ref;
        name_ = document.map().node(ref).as<Group>()->name;
        frames_renaming_ = 0;
        return {};
    }

private:
    struct Row {
        NodeRef ref;
        int depth;
        NodeRef above;  ///< The text before it, which may be a comment that names it.
    };

    void follow_document() {
        Document& document = editor_.document();
        const Map& map = document.map();
        bool outdated = std::exchange(rows_outdated_, false);
        if (document_watch_.changed(editor_, 0)) {
            collapsed_.clear();
            renaming_ = root;
            may_look_old_ = looks_old_ =
                map.node_count() < most_judged_nodes && vcm::value_of(map)->contents().looks_old;
        }
        if (may_look_old_ && state_watch_.changed(editor_, document.state()))
            looks_old_ = vcm::value_of(map)->contents().looks_old;
        if (editor_.input.drag() && !rows_.empty()) return;
        if (const Selection& selection = document.selection();
            selection_watch_.changed(editor_, document.selection_revision()) && !selection.empty()) {
            scroll_to_ = selection.objects.empty() ? selection.faces[0].node : selection.objects[0];
            document.choose_layer(map.kind(scroll_to_) == NodeKind::group ? scroll_to_ : map.parent(scroll_to_));
            for (NodeRef ref = map.parent(scroll_to_); ref != root; ref = map.parent(ref))
                outdated |= collapsed_.erase(ref) > 0;
        }
        if (!tree_watch_.changed(editor_, document.tree_revision()) && !outdated) return;
        rows_.clear();
        const auto list = [&](const auto& self, NodeRef parent, int depth) -> void {
            NodeRef above = root;
            for (NodeRef ref = map.first_child(parent); ref != root; above = ref, ref = map.next_sibling(ref)) {
                if (map.kind(ref) == NodeKind::foreign || vcm::is_pivot(map.node(ref))) continue;
                rows_.push_back({ref, depth, above != root && map.kind(above) == NodeKind::foreign ? above : root});
                if (!collapsed_.contains(ref)) self(self, ref, depth + 1);
            }
        };
        list(list, root, 0);
    }

    void draw_old_notice() {
        wrapped("These boxes look made for VoxelCore 0.31, whose sides differ.", theme::warning);
        if (ImGui::Button("Convert")) {
            editor_.workspace.report(editor_.document().as_one_step("Convert Sides to 0.32", [&] {
                const Status read = editor_.commands.run("vcm.read_as_31", editor_.document());
                return read ? editor_.commands.run("vcm.convert_to_32", editor_.document()) : read;
            }));
        }
        tooltip("Rewrites the boxes so that they look in 0.32 as they did in 0.31");
        for (const auto& [text, id] : {std::pair("0.31", "vcm.read_as_31"), {"0.32", "vcm.read_as_32"}}) {
            ImGui::SameLine(0, px(4));
            if (ImGui::Button(text)) editor_.invoke(id);
            tooltip(editor_.commands.find(id)->label, {}, editor_.commands.find(id)->help);
        }
        ImGui::Separator();
    }

    /// Its comment, or else its first texture.
    std::string aside_of(const Row& row) const {
        const Map& map = editor_.document().map();
        std::string comment = vcm::source_of(map.node(row.ref)).comment;
        // A comment at the very top is about the whole file.
        if (comment.empty() && map.contains(row.above) && !vcm::source_of(map.node(row.above)).lead.empty())
            comment = vcm::source_of(map.node(row.above)).text;
        const size_t start = comment.find_first_not_of(" \t", comment.rfind('\n') + 1);
        if (const std::string_view line = std::string_view(comment).substr(std::min(start, comment.size()));
            row.depth > 0 && (line.starts_with('#') || (line.starts_with("<!--") && line.ends_with("-->"))))
            return std::string(vcm::comment_words(line));
        if (const Polygons* shape = map.node(row.ref).polygons())
            for (const Face& face : shape->faces)
                if (face.material.str() != vcm::no_side && !face.material.str().starts_with('$'))
                    return face.material.str();
        return {};
    }

    void draw_row(int index, float height) {
        const Document& document = editor_.document();
        const Map& map = document.map();
        const Row row = rows_[index];
        const ImVec2 min = ImGui::GetCursorScreenPos(), size(std::max(ImGui::GetContentRegionAvail().x, 1.0f), height);
        if (!map.contains(row.ref)) return ImGui::Dummy(size);
        const Node node = map.node(row.ref);
        const bool is_bone = node.kind() == NodeKind::group, holds = !node.polygons();
        const float arrow = px(12) * static_cast<float>(std::max(row.depth - 1, 0)) - (row.depth == 0 ? px(14) : 0),
                    start = arrow + px(38);
        if (row.ref == renaming_) return draw_name_field(min, start - px(4), size.x);

        const std::string own = row.depth == 0 ? "root" : display_name(node), name = own.empty() ? "unnamed" : own;
        ImGui::PushID(static_cast<int>(row.ref));
        const bool clicked = ImGui::InvisibleButton("row", size), hovered = ImGui::IsItemHovered();
        ImGui::PopID();
        name_last_widget(name);
        const Selection& selection = document.selection();
        const bool has_face = std::ranges::binary_search(selection.faces, row.ref, {}, &FaceRef::node);
        const bool lit = has_face || selection.covers(map, row.ref);
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        if (lit || hovered) draw.AddRectFilled(min, min + size, lit ? theme::accent_wash : theme::raised, px(4));
        const auto put = [&](float x, ImU32 color, const std::string& text) {
            draw.AddText(min + ImVec2(x, px(3)), color, text.c_str());
        };
        if (is_bone && map.next_sibling(map.first_child(row.ref)) != root)
            put(arrow, theme::muted, collapsed_.contains(row.ref) ? icon::collapsed : icon::expanded);
        put(arrow + px(17), holds ? IM_COL32(120, 200, 255, 255) : theme::muted,
            holds            ? bone_glyph
            : name == "box"  ? icon::brush
            : name == "rect" ? rect_glyph
                             : tri_glyph);
        const bool has_eye = row.depth > 0 && (hovered || node.hidden);
        const float end = size.x - (has_eye ? px(20) : 0);
        if (has_eye) put(end, theme::muted, node.hidden ? icon::hidden : icon::shown);
        const bool takes_new = row.ref == document.current_layer();
        if (takes_new) ImGui::PushFont(theme::bold_font());
        const std::string shown = elided(name, end - start);
        put(start,
            selection.has(row.ref)                            ? theme::accent
            : own.empty() || !is_editable(map, row.ref, root) ? theme::muted
                                                              : theme::text,
            shown);
        const float aside = start + ImGui::CalcTextSize(shown.c_str()).x + px(8);
        if (takes_new) ImGui::PopFont();
        put(aside, theme::muted, elided(aside_of(row), end - aside - px(2), true));

        const float x = ImGui::GetMousePos().x - min.x;
        if (hovered && holds)
            tooltip(takes_new ? "Boxes that you draw go into this bone." : "Click to draw boxes into this bone.", {},
                    "Drag rows onto it to nest them.");
        if (hovered && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) {
            if (!selection.has(row.ref)) select(index, false, false);
            opens_menu_ = true;
        }
        if (drag_and_drop(row, name, holds) || !clicked) return;
        const ImGuiIO& io = ImGui::GetIO();
        if (has_eye && x >= end) {
            editor_.document().cancel_preview();
            editor_.document().commit(flag_step(map, std::array{row.ref}, &Node::hidden, !node.hidden));
        } else if (is_bone && x < arrow + px(17)) {
            if (collapsed_.erase(row.ref) == 0) collapsed_.insert(row.ref);
            rows_outdated_ = true;
        } else {
            select(index, io.KeyCtrl, io.KeyShift);
            if (io.MouseClickedLastCount[0] == 2 && row.depth > 0)
                editor_.invoke(is_bone ? "vcm.rename" : "view.focus");
        }
    }

    void select(int index, bool toggles, bool extends) {
        Document& document = editor_.document();
        if (index == 0) return document.choose_layer(root), document.select({});
        std::vector<NodeRef> objects = toggles ? document.selection().objects : std::vector<NodeRef>();
        if (!extends || anchor_ >= std::ssize(rows_)) anchor_ = index;
        for (int row = std::min(anchor_, index); row <= std::max(anchor_, index); ++row)
            if (std::erase(objects, rows_[row].ref) == 0) objects.push_back(rows_[row].ref);
        document.select(pruned(document.map(), Selection().of_objects(std::move(objects))));
    }

    /// Returns whether the row is being dragged.
    bool drag_and_drop(const Row& row, const std::string& name, bool holds) {
        Document& document = editor_.document();
        if (row.depth > 0 && ImGui::BeginDragDropSource()) {
            ImGui::SetDragDropPayload("vcm row", &row.ref, sizeof row.ref);
            label(name);
            ImGui::EndDragDropSource();
        }
        const ImGuiPayload* payload = ImGui::GetDragDropPayload();
        if (!payload || !payload->IsDataType("vcm row")) return false;
        const NodeRef held = *static_cast<const NodeRef*>(payload->Data),
                      parent = holds ? row.ref : document.map().parent(row.ref);
        const std::vector<NodeRef> moved =
            document.selection().has(held) ? document.selection().objects : std::vector{held};
        const auto is_above = [&](NodeRef ref) {
            return !document.map().contains(ref) || document.map().is_within(row.ref, ref);
        };
        if (std::ranges::any_of(moved, is_above) || !ImGui::BeginDragDropTarget()) return true;
        if (ImGui::AcceptDragDropPayload("vcm row")) {
            document.cancel_preview();
            EditBuilder builder(document.map());
            for (const NodeRef ref : moved) builder.reparent(ref, parent, holds ? root : row.ref);
            document.commit({"Move to Bone", builder.finish(), Selection().of_objects(moved)});
        }
        ImGui::EndDragDropTarget();
        return true;
    }

    void draw_name_field(ImVec2 min, float start, float width) {
        ImGui::SetCursorScreenPos(min + ImVec2(start, 0));
        if (frames_renaming_++ == 0) focus_next_field();
        ImGui::SetNextItemWidth(width - start);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(4), px(3)});
        const bool entered = ImGui::InputTextWithHint(
            "##name", "unnamed", &name_, ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
        ImGui::PopStyleVar();
        if (!entered && (ImGui::IsItemActive() || frames_renaming_ < 3)) return;
        const NodeRef bone = std::exchange(renaming_, root);
        if (escape_pressed()) return;
        editor_.document().cancel_preview();
        editor_.document().commit(name_step(editor_.document().map(), bone, name_));
    }

    Editor& editor_;
    std::vector<Row> rows_;
    std::set<NodeRef> collapsed_;
    Watch document_watch_, state_watch_, tree_watch_, selection_watch_;
    NodeRef scroll_to_ = root, renaming_ = root;
    std::string name_;
    int frames_renaming_ = 0, anchor_ = 0;
    bool rows_outdated_ = false, opens_menu_ = false, looks_old_ = false;
    bool may_look_old_ = false;  ///< It did when it was opened, so that undo may bring that back.
};

}  // namespace

void add_bone_tree(Editor& editor) {
    auto& tree = editor.own<BoneTree>(editor);
    editor.panels.push_back(
        {.dock = Dock::left, .title = "Bones", .draw = [&tree] { tree.draw(); }, .documents = vcm_document});
    editor.commands.add({.id = "vcm.rename",
                         .label = "Rename Bone",
                         .help = "Names the selected bone. One without a name is no part of the skeleton.",
                         .menu = "Edit",
                         .keys = {"F2"},
                         .needs = Needs::objects,
                         .documents = vcm_document,
                         .run = [&tree](Document&, const Args&) { return tree.start_renaming(); }});
}

}  // namespace trowel
