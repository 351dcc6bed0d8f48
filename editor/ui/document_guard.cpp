#include "editor/ui/document_guard.h"

#include "engine/core/long_work.h"

namespace trowel {
namespace {

constexpr std::chrono::seconds journal_retry{10};

/// One name for a file, whatever links lead to it.
Path name_behind_links(const Path& file) {
    std::error_code error;
    const Path real = std::filesystem::weakly_canonical(file, error);
    return error ? file : real;
}

}  // namespace

void DocumentGuard::add_to_editor() {
    editor_.before_replacing.emplace_back([this] { release(); });
}

void DocumentGuard::release() {
    editor_.document().on_finished_edit = nullptr;
    if (journal_) journal_->close();
    following_ = false;
    recorded_.reset();
    edited_since_.reset();
}

void DocumentGuard::note_file(const FileStamp& stamp) {
    if (inherited_) journal_->adopt(*std::exchange(inherited_, std::nullopt));
    known_ = noticed_ = stamp;
    following_ = true;
    edited_since_.reset();
    // At once, since the frame that shows the edit may be a slow one.
    editor_.document().on_finished_edit = [this] { record(); };
    if (recorded_ || editor_.document().modified()) record();
}

void DocumentGuard::set_damaged(const Path& file, bool damaged) {
    damaged ? void(damaged_.insert(name_behind_links(file))) : void(damaged_.erase(name_behind_links(file)));
}

bool DocumentGuard::is_damaged(const Path& file) const {
    return !damaged_.empty() && damaged_.contains(name_behind_links(file));
}

std::optional<FileStamp> DocumentGuard::take_change() {
    const Path& file = editor_.document().file();
    if (!following_ || file.empty() || !was_touched(file, noticed_)) return std::nullopt;
    const FileStamp before = noticed_;
    unstoppable_work("Reading " + file.filename().string(), [&] { noticed_ = stamp_of(file); });
    if (noticed_.same_content(before) || noticed_.same_content(known_)) return std::nullopt;
    return noticed_;
}

void DocumentGuard::record() {
    if (!journal_) return;
    const Document& document = editor_.document();
    const bool is_edit = !recorded_ || recorded_->first != document.state();
    recorded_ = {document.state(), document.modified()};
    recorded_at_ = Clock::now();
    const Map map = document.settled_map();
    const Camera& camera = editor_.workspace.camera;
    journal_->record(map, {.file = document.file(),
                           .encoding = document.encoding(),
                           .on_disk = known_,
                           .damaged = is_damaged(document.file()),
                           .modified = document.modified(),
                           .time = time_now(),
                           .last_edit = std::string(document.undo_label()),
                           .camera = {camera.position.x, camera.position.y, camera.position.z, camera.yaw, camera.pitch,
                                      camera.center.x, camera.center.y, camera.center.z, camera.zoom}});
    if (!is_edit || !document.modified()) return;
    if (!edited_since_) edited_since_ = recorded_at_;
    if (recorded_at_ - *edited_since_ < editor_.settings.backup_minutes * std::chrono::minutes(1)) return;
    edited_since_ = recorded_at_;
    journal_->back_up(map, document.file());
}

void DocumentGuard::update() {
    const Document& document = editor_.document();
    if (!following_) note_file(stamp_of(document.file()));
    if (!journal_) return;
    // The first record holds the whole map. Starting on it at the first sign of an edit spares that edit the wait.
    const bool is_due = recorded_ ? *recorded_ != std::pair(document.state(), document.modified())
                                  : document.modified() || document.previewing() || !document.selection().empty();
    const bool failing = recorded_ && journal_->failing();
    if (is_due || (failing && Clock::now() - recorded_at_ >= journal_retry)) record();
    if (failing) editor_.redraw_in(journal_retry.count());
}

std::optional<Camera> camera_in(const JournalMark& mark) {
    const std::vector<double>& n = mark.camera;
    if (n.size() < 9 || n[8] <= 0) return std::nullopt;
    return Camera{
        .position = {n[0], n[1], n[2]}, .yaw = n[3], .pitch = n[4], .center = {n[5], n[6], n[7]}, .zoom = n[8]};
}

}  // namespace trowel
