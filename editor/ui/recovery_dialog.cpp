#include "editor/ui/recovery_dialog.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "editor/ui/widgets.h"

namespace trowel {
namespace {

/// By BackupFile::Reason.
constexpr std::array backup_descriptions = {"while editing", "as saved", "discarded changes"};

std::string document_name(const Path& file) {
    return file.empty() ? "Untitled" : file.filename().string();
}

std::string local_time_text(int64_t milliseconds) {
    const std::time_t seconds = milliseconds / 1000;
    const std::tm* local = std::localtime(&seconds);
    std::array<char, 64> text{};
    if (local) std::strftime(text.data(), text.size(), "%b %Y, %H:%M:%S", local);
    return local ? fmt::format("{} {}", local->tm_mday, text.data()) : "";
}

}  // namespace

RecoveryDialog::RecoveryDialog(const Journal& journal, std::vector<AbandonedJournal> abandoned,
                               std::optional<std::vector<BackupFile>> backups, Path file)
    : journal_(journal), abandoned_(std::move(abandoned)), backups_(std::move(backups)), file_(std::move(file)) {
    of_all_ = backups_ && (file_.empty() || std::ranges::count(*backups_, file_, &BackupFile::origin) == 0);
    filter();
}

void RecoveryDialog::filter() {
    listed_.clear();
    row_ = 0;
    for (size_t k = 0; backups_ && k < backups_->size(); ++k)
        if (of_all_ || (*backups_)[k].origin == file_) listed_.push_back(k);
}

const AbandonedJournal* RecoveryDialog::chosen_journal() const {
    return row_ < abandoned_.size() ? &abandoned_[row_] : nullptr;
}

const BackupFile* RecoveryDialog::chosen_backup() const {
    const size_t place = row_ - abandoned_.size();
    return !chosen_journal() && place < listed_.size() ? &(*backups_)[listed_[place]] : nullptr;
}

bool RecoveryDialog::draw_rows() {
    const size_t count = abandoned_.size() + listed_.size(), was = row_;
    if (ImGui::IsKeyPressed(ImGuiKey_DownArrow) && row_ + 1 < count) ++row_;
    if (ImGui::IsKeyPressed(ImGuiKey_UpArrow) && row_ > 0) --row_;
    const float row_height = ImGui::GetTextLineHeight() + px(4) + ImGui::GetStyle().ItemSpacing.y;
    const float rows = backups_ ? 9 : std::clamp<float>(count, 2, 6);
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::field);
    ImGui::BeginChild("versions", {0, rows * row_height + 2 * ImGui::GetStyle().WindowPadding.y},
                      ImGuiChildFlags_AlwaysUseWindowPadding);
    if (count == 0) label("There are no backups yet.", theme::muted);
    bool opens = false;
    const bool moved = row_ != was;
    size_t row = 0;
    const auto draw_row = [&](const Path& file, std::string_view what, int64_t time, ImU32 color) {
        ImGui::PushID(static_cast<int>(row));
        if (list_row(fmt::format("{}, {}", document_name(file), what), local_time_text(time), row == row_, color)) {
            row_ = row;
            opens = ImGui::IsMouseDoubleClicked(0);
        }
        if (moved && row == row_) ImGui::SetScrollHereY();
        ImGui::PopID();
        ++row;
    };
    for (const AbandonedJournal& work : abandoned_)
        draw_row(work.mark.file, work.problem.empty() ? "unsaved work" : "unreadable", work.mark.time,
                 work.problem.empty() ? theme::accent : theme::error);
    for (const size_t index : listed_) {
        const BackupFile& backup = (*backups_)[index];
        draw_row(backup.origin, backup_descriptions[static_cast<size_t>(backup.reason)], backup.time, theme::text);
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    return opens;
}

void RecoveryDialog::discard_chosen() {
    const Status moved = journal_.discard(*chosen_journal());
    complaint_ = moved ? "" : moved.error().message;
    if (!moved) return;
    abandoned_.erase(abandoned_.begin() + row_);
    if (backups_) backups_ = journal_.backups.list();
    filter();
}

RecoveryDialog::Outcome RecoveryDialog::draw() {
    if (!begin_dialog(backups_ ? "Backups" : "Recover your work?", 620)) return Outcome::undecided;
    wrapped(backups_ ? "A backup opens as unsaved changes. Its file stays as it is until you save."
                     : "Trowel ended before this work was saved. It opens as it was after the last edit.");
    ImGui::Spacing();
    bool opens = draw_rows();
    const AbandonedJournal* work = chosen_journal();
    const BackupFile* backup = chosen_backup();
    const Path file = work ? work->mark.file : backup ? backup->origin : Path();
    const float width = ImGui::GetContentRegionAvail().x;
    label(elided(!file.empty()    ? file.string()
                 : work || backup ? "It has never been saved."
                                  : "",
                 width, true),
          theme::muted);
    if (work && !work->problem.empty()) {
        wrapped(fmt::format("{}: {}", work->file.string(), work->problem), theme::error);
    } else {
        label(backup ? fmt::format("{} kB", fmt::group_digits((backup->size + 999) / 1000))
              : work && !work->mark.last_edit.empty() ? elided("Last step: " + work->mark.last_edit, width)
                                                      : "",
              theme::muted);
    }
    if (!complaint_.empty()) wrapped(complaint_, theme::error);
    ImGui::Spacing();

    const bool can_open = backup || (work && work->problem.empty());
    ImGui::BeginDisabled(!can_open);
    opens = (primary_button(work ? "Recover" : "Open") || enter_pressed() || opens) && can_open;
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (work) {
        if (ImGui::Button("Discard", {px(96), 0})) discard_chosen();
        tooltip("Stop offering it. It stays in File > Backups for a while");
        ImGui::SameLine();
    }
    const bool closes = ImGui::Button(backups_ ? "Close" : "Later", {px(96), 0}) || escape_pressed();
    if (backups_) {
        ImGui::SameLine(0, px(16));
        if (ImGui::Checkbox("All documents", &of_all_)) filter();
        ImGui::SameLine(ImGui::GetContentRegionMax().x - px(96));
        if (ImGui::Button("Copy Path", {px(96), 0}))
            ImGui::SetClipboardText((backup ? backup->path : journal_.backups.folder).string().c_str());
        tooltip("Copy where the backup is kept");
    }
    ImGui::EndPopup();
    return opens ? Outcome::chosen : closes || (!backups_ && abandoned_.empty()) ? Outcome::closed : Outcome::undecided;
}

}  // namespace trowel
