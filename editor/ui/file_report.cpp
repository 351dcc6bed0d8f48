#include "editor/ui/file_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "editor/ui/widgets.h"

namespace trowel {
namespace {

constexpr const char* report_title = "Report";
constexpr const char* copy_icon = "\ue14d";
/// Wrapped text has to be measured in every frame, on screen or not.
constexpr size_t most_rows = 300;

/// By Note::Kind.
constexpr std::array kind_names = {"Unreadable", "Skipped", "Converted", "Missing"};

}  // namespace

void FileReport::add_to_editor() {
    editor_.panels.push_back({Dock::below, report_title, [this] { draw(); }, [this] { return shown_; }});
    editor_.add_switch({.id = "file.report",
                        .label = "Import Report",
                        .help = "Shows what the last import or export skipped, converted or could not find.",
                        .menu = "File"},
                       shown_);
}

void FileReport::show(std::string headline, Notes notes) {
    headline_ = std::move(headline);
    notes_ = std::move(notes);
    std::ranges::stable_sort(notes_, {}, &Note::kind);
    shown_ = !notes_.empty();
    if (shown_) editor_.raised_panel = report_title;
    editor_.workspace.say(headline_, std::ranges::any_of(notes_, &Note::is_error));
}

void FileReport::draw() {
    const float buttons = ImGui::GetContentRegionMax().x - 2 * ImGui::GetFrameHeight() - px(2);
    ImGui::AlignTextToFramePadding();
    label(elided(headline_, buttons - px(20)));
    ImGui::SameLine(buttons);
    if (icon_button(copy_icon)) {
        std::string text = headline_ + "\n";
        for (const Note& note : notes_)
            text += fmt::format("{}: {}\n", kind_names[static_cast<size_t>(note.kind)], note.text);
        ImGui::SetClipboardText(text.c_str());
    }
    tooltip("Copy the report");
    ImGui::SameLine(0, px(2));
    if (icon_button(icon::remove)) shown_ = false;
    tooltip("Close the report");

    ImGui::BeginChild("notes");
    for (const Note& note : std::span(notes_).first(std::min(notes_.size(), most_rows))) {
        const ImU32 color = note.is_error()                      ? theme::error
                            : note.kind == Note::Kind::converted ? theme::muted
                                                                 : theme::warning;
        label(kind_names[static_cast<size_t>(note.kind)], color);
        ImGui::SameLine(px(88));
        wrapped(note.text);
    }
    if (notes_.size() > most_rows)
        label(fmt::format("Copy the report to see the other {}.", notes_.size() - most_rows), theme::muted);
    ImGui::EndChild();
}

}  // namespace trowel
