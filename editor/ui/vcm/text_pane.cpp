#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "editor/ui/shortcuts.h"
#include "editor/ui/vcm/panels.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/commands/vcm_edits.h"

namespace trowel {
namespace {

/// Longer text is not shown, and text past a sixteenth of this waits for the end of a drag.
constexpr size_t longest_shown = 1 << 20;
constexpr ImU32 element_color = theme::accent, name_color = IM_COL32(140, 196, 255, 255),
                quoted_color = IM_COL32(156, 214, 140, 255);

/// Text as a field can hold it: without carriage returns, and with a stand-in for each letter that it would spoil.
struct FieldText {
    explicit FieldText(std::string_view whole = {}) {
        for (size_t at = 0, size = 0; at < whole.size(); at += size) {
            unsigned letter = static_cast<unsigned char>(whole[at]);
            size =
                letter < 0x80 ? 1 : std::max(ImTextCharFromUtf8(&letter, &whole[at], whole.data() + whole.size()), 1);
            const size_t before = text.size();
            if (whole.substr(at).starts_with("\r\n")) {
                size = 2;
                text += '\n';
            } else if (letter == 0 || letter == IM_UNICODE_CODEPOINT_INVALID) {
                size = 1;
                text += '?';
            } else if (letter != 0xFEFF) {
                text += whole.substr(at, size);
            }
            offsets.resize(text.size());
            for (size_t k = before; k < text.size(); ++k) offsets[k] = at + k - before;
            if (text.size() > before && text.back() == '\n') lines.push_back(text.size());
        }
        offsets.push_back(whole.size());
    }

    /// Counting from 0.
    size_t line_at(size_t offset) const { return std::ranges::upper_bound(lines, offset) - lines.begin() - 1; }
    size_t from_whole(size_t offset) const { return std::ranges::lower_bound(offsets, offset) - offsets.begin(); }

    std::string text;
    std::vector<size_t> offsets;   ///< In the whole text, of each byte and of the end.
    std::vector<size_t> lines{0};  ///< Where each starts.
};

class TextPane {
public:
    explicit TextPane(Editor& editor) : editor_(editor) {}

    void draw() {
        follow_document();
        if (whole_.size() > longest_shown)
            return wrapped("This model's text is over 1 MiB, which is too long to show here.", theme::muted);
        const float row = ImGui::GetTextLineHeight() + px(4) + ImGui::GetStyle().ItemSpacing.y;
        const float listed =
            std::min(static_cast<float>(findings_.size()), ImGui::GetContentRegionAvail().y > px(220) ? 3.0f : 1.0f) *
            row;
        const ImVec2 corner = ImGui::GetCursorScreenPos(),
                     size = ImMax(ImGui::GetContentRegionAvail() - ImVec2(0, listed), {px(80), px(24)});
        const float gutter =
            ImGui::CalcTextSize(std::string(std::to_string(shown_.lines.size()).size(), '0').c_str()).x + px(18);
        ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, theme::field, px(5));
        ImGui::SetCursorScreenPos(corner + ImVec2(gutter, 0));
        draw_field(size - ImVec2(gutter, 0), corner, gutter);
        if (findings_.empty()) return;
        ImGui::BeginChild("findings");
        for (const vcm::Finding& finding : findings_) {
            ImGui::PushID(&finding);
            if (list_row(finding.placed(), {}, false, finding.is_error ? theme::error : theme::warning))
                go_to_ = offset_of(finding.position);
            ImGui::PopID();
        }
        ImGui::EndChild();
    }

    bool shown = true;

private:
    struct Span {
        NodeRef ref;
        size_t begin, end;
    };

    void follow_document() {
        const Document& document = editor_.document();
        if (document.previewing() && whole_.size() > longest_shown / 16) return;
        // Text that is too long is looked at again only when the model has shrunk.
        const size_t nodes = document.map().node_count(), nodes_before = std::exchange(nodes_, nodes);
        if (!document_watch_.changed(editor_, 0) && whole_.size() > longest_shown && nodes >= nodes_before) return;
        const bool edited = map_watch_.changed(editor_, document.map_revision());
        if (edited) {
            const vcm::Value& value = *vcm::value_of(document.map());
            spans_.clear();
            whole_ = value.text([&](NodeRef ref, size_t begin, size_t end) { spans_.push_back({ref, begin, end}); });
            if (whole_.size() > longest_shown) return;
            shown_ = FieldText(whole_);
            findings_ = vcm::read(whole_, value.layout.spelling).findings;
            std::ranges::stable_partition(findings_, &vcm::Finding::is_error);
        }
        const bool selected = selection_watch_.changed(editor_, document.selection_revision());
        if ((!edited && !selected) || whole_.size() > longest_shown) return;
        const Selection& selection = document.selection();
        lit_.clear();
        for (const Span& span : spans_)
            if (selection.has(span.ref) || std::ranges::binary_search(selection.faces, span.ref, {}, &FaceRef::node))
                lit_.emplace_back(shown_.line_at(shown_.from_whole(span.begin)),
                                  shown_.line_at(shown_.from_whole(span.end)));
        if (selected && !is_active_ && !lit_.empty()) reveal_ = lit_[0].first;
    }

    size_t offset_of(const vcm::Position& position) const {
        size_t at = shown_.lines[std::min(position.line, shown_.lines.size()) - 1];
        for (size_t column = 1; column < position.column && at < shown_.text.size();
             column += (shown_.text[++at] & 0xC0) != 0x80) {
        }
        return at;
    }

    /// Only the stretch that differs is taken from the field, so that the rest keeps its bytes.
    void take_typing(const std::string& typed) {
        const std::string& old = shown_.text;
        const auto is_within_letter = [&](size_t at) { return (old[at] & 0xC0) == 0x80; };
        size_t front = std::ranges::mismatch(old, typed).in1 - old.begin(), back = 0;
        while (is_within_letter(front)) --front;
        while (back < std::min(old.size(), typed.size()) - front &&
               old[old.size() - 1 - back] == typed[typed.size() - 1 - back])
            ++back;
        while (is_within_letter(old.size() - back)) --back;
        Document& document = editor_.document();
        document.cancel_preview();
        std::string text = whole_.substr(0, shown_.offsets[front]);
        for (const char letter : std::string_view(typed).substr(front, typed.size() - front - back))
            letter == '\n' ? text += vcm::value_of(document.map())->layout.line_end : text += letter;
        Step step = text_step(document.map(), text.append(whole_, shown_.offsets[old.size() - back]));
        step.merges = true;
        document.commit(std::move(step));
        follow_document();
    }

    static int track_cursor(ImGuiInputTextCallbackData* field) {
        auto& pane = *static_cast<TextPane*>(field->UserData);
        if (pane.go_to_)
            field->SelectionStart = field->SelectionEnd = field->CursorPos =
                static_cast<int>(*std::exchange(pane.go_to_, {}));
        pane.cursor_ = field->CursorPos;
        return 0;
    }

    void draw_field(ImVec2 size, ImVec2 corner, float gutter) {
        // The field keeps a copy while it has the keys, which an edit from elsewhere would leave behind.
        if (is_active_ && typed_ != shown_.text) ImGui::ClearActiveID();
        typed_ = shown_.text;
        if (go_to_ && !is_active_) ImGui::SetKeyboardFocusHere();
        if (go_to_) reveal_ = shown_.line_at(*go_to_);
        // Its letters are drawn below, in colours.
        ImGui::PushStyleColor(ImGuiCol_Text, 0);
        ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
        const bool edited = ImGui::InputTextMultiline(
            "##text", &typed_, size, ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways,
            track_cursor, this);
        ImGui::PopStyleColor(2);
        name_last_widget("Model text");
        is_active_ = ImGui::IsItemActive();
        const bool clicked = is_active_ && ImGui::IsItemHovered() && ImGui::IsMouseReleased(0);
        ImGuiWindow& field = *ImGui::GetCurrentWindow()->DC.ChildWindows.back();
        // Esc would take back all that was typed.
        if (edited && !escape_pressed() && typed_ != shown_.text) take_typing(typed_);
        if (clicked) select_at_cursor();
        if (is_active_ && key_pressed_for(editor_, "file.save")) editor_.invoke("file.save");

        const float height = ImGui::GetFontSize();
        if (const auto line = std::exchange(reveal_, {})) {
            const float y = static_cast<float>(*line) * height;
            if (y < field.Scroll.y || y > field.Scroll.y + size.y - 2 * height) ImGui::SetScrollY(&field, y - height);
            editor_.redraw_in(0);
        }
        const ImGuiInputTextState* state = is_active_ ? ImGui::GetInputTextState(ImGui::GetActiveID()) : nullptr;
        const ImVec2 origin =
            field.Pos + ImGui::GetStyle().FramePadding - ImVec2(state ? state->ScrollX : 0, field.Scroll.y);
        paint(origin, {corner, corner + size + ImVec2(gutter, 0)}, gutter, field.InnerRect.Max.x);
    }

    void select_at_cursor() {
        const size_t at = shown_.offsets[std::min(cursor_, shown_.text.size())];
        // Inner elements come first.
        const auto found =
            std::ranges::find_if(spans_, [&](const Span& span) { return span.begin <= at && at <= span.end; });
        if (found != spans_.end())
            editor_.document().select(pruned(editor_.document().map(), {.objects = {found->ref}}));
    }

    void paint(ImVec2 origin, const ImRect& area, float gutter, float right) const {
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        const float height = ImGui::GetFontSize();
        const char* text = shown_.text.c_str();
        const auto x_of = [&](size_t line, size_t at) {
            return origin.x +
                   ImGui::GetFont()->CalcTextSizeA(height, FLT_MAX, 0, text + shown_.lines[line], text + at).x;
        };
        draw.PushClipRect(area.Min, {right, area.Max.y}, true);
        for (size_t line = static_cast<size_t>(std::max((area.Min.y - origin.y) / height, 0.0f));
             line < shown_.lines.size(); ++line) {
            const float y = std::floor(origin.y + static_cast<float>(line) * height);
            if (y > area.Max.y) break;
            if (std::ranges::any_of(lit_,
                                    [&](const auto& lines) { return lines.first <= line && line <= lines.second; }))
                draw.AddRectFilled({area.Min.x, y}, {right, y + height}, IM_COL32(255, 164, 66, 24));
            const auto finding =
                std::ranges::find(findings_, line + 1, [](const vcm::Finding& one) { return one.position.line; });
            const ImU32 color = finding == findings_.end() ? theme::muted
                                : finding->is_error        ? theme::error
                                                           : theme::warning;
            const std::string number = std::to_string(line + 1);
            draw.AddText({area.Min.x + gutter - px(6) - ImGui::CalcTextSize(number.c_str()).x, y}, color,
                         number.c_str());

            draw.PushClipRect({area.Min.x + gutter, area.Min.y}, area.Max, true);
            const size_t end = line + 1 < shown_.lines.size() ? shown_.lines[line + 1] - 1 : shown_.text.size();
            paint_line({origin.x, y}, {text + shown_.lines[line], text + end}, right);
            if (finding != findings_.end()) {
                const size_t at = std::min(offset_of(finding->position), end);
                draw.AddRectFilled({x_of(line, at), y + height - px(2)},
                                   {x_of(line, std::min(shown_.text.find(' ', at + 1), end)) + px(2), y + height},
                                   color);
            }
            if (is_active_ && cursor_ <= shown_.text.size() && shown_.line_at(cursor_) == line)
                draw.AddRectFilled({x_of(line, cursor_), y}, {x_of(line, cursor_) + px(1), y + height}, theme::text);
            draw.PopClipRect();
        }
        draw.PopClipRect();
    }

    static void paint_line(ImVec2 at, std::string_view line, float right) {
        while (!line.empty() && at.x < right) {
            const auto past = [&](char closer) { return std::min(line.find(closer, 1), line.size() - 1) + 1; };
            size_t size = std::min(line.find_first_of(" \t(\"'=<>{}#@", 1), line.size());
            ImU32 color = std::isalpha(static_cast<unsigned char>(line[0])) ? name_color : theme::text;
            if (line[0] == '#' || line.starts_with("<!--")) {
                size = line.size();
                color = theme::muted;
            } else if (line[0] == '"' || line[0] == '\'') {
                size = past(line[0]);
                color = quoted_color;
            } else if (line[0] == '(') {
                size = past(')');
            } else if (line[0] == '@' || line[0] == '<') {
                color = element_color;
            } else if (line[0] == ' ' || line[0] == '\t') {
                size = 1;
            }
            const std::string word(line.substr(0, size));
            ImGui::GetWindowDrawList()->AddText(at, color, word.c_str());
            at.x += ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, word.c_str()).x;
            line.remove_prefix(size);
        }
    }

    Editor& editor_;
    Watch document_watch_, map_watch_, selection_watch_;
    std::string whole_, typed_;
    FieldText shown_;
    std::vector<Span> spans_;
    std::vector<std::pair<size_t, size_t>> lit_;  ///< The first and last lines of each selected element.
    std::vector<vcm::Finding> findings_;          ///< Errors first.
    std::optional<size_t> go_to_, reveal_;        ///< An offset for the cursor, and a line to scroll to.
    size_t cursor_ = 0, nodes_ = 0;
    bool is_active_ = false;
};

}  // namespace

void add_text_pane(Editor& editor) {
    auto& pane = editor.own<TextPane>(editor);
    editor.panels.push_back({.dock = Dock::below,
                             .title = "Text",
                             .draw = [&pane] { pane.draw(); },
                             .shown = [&pane] { return pane.shown; },
                             .documents = vcm_document});
    editor.add_switch({.id = "vcm.text_pane",
                       .label = "Model Text",
                       .help = "Shows the model's text under the views, where it can be edited too.",
                       .menu = "View",
                       .keys = {"Ctrl+2"},
                       .documents = vcm_document},
                      pane.shown);
}

}  // namespace trowel
