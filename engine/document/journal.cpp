#include "engine/document/journal.h"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <future>
#include <random>
#include <thread>

#include "engine/core/os.h"
#include "engine/core/waiting_thread.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;

/// Apart from the journal, since that is replaced now and then.
Path lock_of(const Path& journal) {
    return Path(journal) += ".lock";
}

void remove_journal(const Path& journal) {
    std::error_code ignored;
    fs::remove(journal, ignored);
    fs::remove(lock_of(journal), ignored);
}

/// Running out of memory here must not take the editor down with the work that it holds.
Status unless_out_of_memory(const std::function<Status()>& work) {
    try {
        return work();
    } catch (const std::bad_alloc&) {
        return Error{"There is not enough memory."};
    }
}

}  // namespace

/// Does jobs in order on a thread of its own, and finishes them before it goes.
class Journal::Worker {
public:
    enum class Job { every, only_latest };

    /// `only_latest` takes the place of one of its kind that is last in line.
    void post(Job kind, std::function<void()> job) {
        const std::lock_guard lock(mutex_);
        if (kind == Job::only_latest && !jobs_.empty() && jobs_.back().first == kind) jobs_.pop_back();
        jobs_.emplace_back(kind, std::move(job));
        posted_.notify_one();
    }

    void wait() {
        const auto reached = std::make_shared<std::promise<void>>();
        post(Job::every, [reached] { reached->set_value(); });
        reached->get_future().wait();
    }

private:
    std::function<void()> next(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        posted_.wait(lock, [&] { return !jobs_.empty() || stop.stop_requested(); });
        if (jobs_.empty()) return {};
        std::function<void()> job = std::move(jobs_.front().second);
        jobs_.pop_front();
        return job;
    }

    std::mutex mutex_;
    std::condition_variable posted_;
    std::deque<std::pair<Job, std::function<void()>>> jobs_;
    WaitingThread thread_{mutex_, posted_, [this](const std::stop_token& stop) {
                              while (const std::function<void()> job = next(stop)) job();
                          }};
};

struct Journal::File {
    Path path;
    FileLock lock;
    std::optional<Map> map;  ///< What the file ends with. Nothing if it cannot be appended to.
    JournalMark mark;
    size_t size = 0, first_size = 0;
    /// A new journal is made from a snapshot on the side, while edits still go to the old one.
    std::future<std::string> fresh;
    Map fresh_map;
};

Journal::Journal(const Path& folder, std::function<void()> wake)
    : backups{folder / "backups"},
      folder_(folder / "journals"),
      wake_(std::move(wake)),
      file_(std::make_unique<File>()),
      chores_(std::make_unique<Worker>()),
      writer_(std::make_unique<Worker>()) {}

Journal::~Journal() = default;

Status Journal::rewrite(const std::string& bytes) {
    File& file = *file_;
    if (file.path.empty()) file.path = folder_ / fmt::format("{}-{:08x}.journal", time_now(), std::random_device()());
    std::error_code error;
    if (!file.lock || !fs::exists(lock_of(file.path), error)) {
        fs::create_directories(folder_, error);
        if (error) return Error{fmt::format("{}: cannot be made: {}", folder_.string(), error.message())};
        Result<FileLock> lock = lock_file(lock_of(file.path));
        if (!lock) return lock.error();
        file.lock = std::move(*lock);
    }
    file.size = file.first_size = bytes.size();
    return write_file(file.path, bytes, Backup::none, fs::exists(file.path, error) ? Sync::wait : Sync::skip);
}

Status Journal::write(const Map& map, JournalMark mark) {
    File& file = *file_;
    mark.saving = file.mark.saving;
    file.mark = mark;
    const std::optional<Map> before = std::exchange(file.map, std::nullopt);
    const std::string record = before ? journal_record(*before, map, mark) : std::string();
    file.size += record.size();
    if (!before || !append_file(file.path, record)) {
        // The file may end in part of a record, or be gone.
        if (Status written = rewrite(new_journal(map, mark)); !written) return written;
    } else if (file.fresh.valid() && file.fresh.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        // If there is no room for a second journal, the first still serves.
        (void)rewrite(file.fresh.get() + journal_record(std::exchange(file.fresh_map, {}), map, mark));
    } else if (!file.fresh.valid() && file.size > std::max(usual_size, 3 * file.first_size)) {
        const auto task = std::make_shared<std::packaged_task<std::string()>>([=] { return new_journal(map, mark); });
        file.fresh_map = map;
        file.fresh = task->get_future();
        chores_->post(Worker::Job::every, [task] { (*task)(); });
    }
    file.map = map;
    chores_->post(Worker::Job::only_latest, [path = file.path] { os::sync_path(path); });
    return {};
}

void Journal::record(Map map, JournalMark mark) {
    writer_->post(Worker::Job::only_latest, [this, snapshot = std::move(map), own = std::move(mark)] {
        note(unless_out_of_memory([&] { return write(snapshot, own); }), journal_failing_);
    });
}

void Journal::announce_save(std::string_view bytes) {
    writer_->post(Worker::Job::every, [this, hash = saving_hash(bytes)] {
        file_->mark.saving = hash;
        if (file_->map)
            note(unless_out_of_memory([&] { return write(Map(*file_->map), file_->mark); }), journal_failing_);
    });
    writer_->wait();
}

void Journal::close() {
    writer_->post(Worker::Job::every, [this] {
        const File file = std::exchange(*file_, {});
        if (file.path.empty()) return;
        std::error_code error;
        if (!file.mark.modified || !fs::exists(file.path, error)) return remove_journal(file.path);
        note(retire(file.path, file.mark.file), backups_failing_);
    });
}

void Journal::adopt(AbandonedJournal abandoned) {
    close();
    writer_->post(Worker::Job::every, [this, taken = std::move(abandoned)] {
        if (!taken.problem.empty()) {
            const Result<Path> copy = keep_copy(taken.file, "damaged");
            // Without a copy it stays as it is, and the next record starts another journal.
            if (!copy) return note(copy.error(), backups_failing_);
            note(retire(*copy, taken.mark.file), backups_failing_);
        }
        *file_ = {.path = taken.file, .lock = taken.lock, .mark = taken.mark};
    });
}

void Journal::back_up(Map map, Path origin) {
    chores_->post(Worker::Job::every, [this, snapshot = std::move(map), file = std::move(origin)] {
        note(unless_out_of_memory([&] { return backups.add(snapshot, file); }), backups_failing_);
    });
}

void Journal::back_up(SavedVersion version) {
    chores_->post(Worker::Job::every, [this, old = std::move(version)] { note(backups.add(old), backups_failing_); });
}

void Journal::flush() {
    writer_->wait();
    chores_->wait();
}

void Journal::note(const Status& outcome, bool& failing) {
    const std::lock_guard lock(mutex_);
    const bool is_news = !std::exchange(failing, !outcome) && !outcome;
    // What stops the journal usually stops the backups too.
    if (!is_news || (&failing == &backups_failing_ && journal_failing_)) return;
    failure_ =
        (&failing == &journal_failing_ ? "The journal cannot be written, so a crash would lose what is not saved."
                                       : "A backup could not be made.") +
        ("\n\n" + outcome.error().message);
    if (wake_) wake_();
}

bool Journal::failing() const {
    const std::lock_guard lock(mutex_);
    return journal_failing_;
}

std::string Journal::take_failure() {
    const std::lock_guard lock(mutex_);
    return std::exchange(failure_, {});
}

std::vector<AbandonedJournal> Journal::find_abandoned() const {
    sweep_temporaries(folder_);
    std::vector<Path> files;
    std::error_code error, ignored;
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
        const Path& path = entry->path();
        if (path.extension() == ".journal" && entry->is_regular_file(ignored)) files.push_back(path);
        // From an editor that was killed before its first record.
        if (path.string().ends_with(".journal.lock") && entry->file_size(ignored) == 0 &&
            entry->last_write_time(ignored) < long_ago && !fs::exists(folder_ / path.stem(), ignored) &&
            lock_file(path))
            fs::remove(path, ignored);
    }
    std::vector<AbandonedJournal> found;
    for (const Path& file : files) {
        // Where not even a lock can be made, no editor is keeping this journal either.
        const Result<FileLock> lock = lock_file(lock_of(file));
        if (!lock && fs::exists(lock_of(file), ignored)) continue;
        const Result<std::string> bytes = read_file(file);
        if (bytes ? !is_journal(*bytes) : !fs::is_regular_file(file, ignored)) {
            fs::remove(lock_of(file), ignored);
        } else if (Result<JournalMark> mark = bytes ? last_mark(*bytes) : bytes.error(); mark && !mark->modified) {
            remove_journal(file);
        } else {
            found.push_back({file, lock ? *lock : nullptr, mark ? std::move(*mark) : JournalMark{.time = time_now()},
                             mark ? "" : mark.error().message});
        }
    }
    std::ranges::sort(found, std::greater(), [](const AbandonedJournal& journal) { return journal.mark.time; });
    return found;
}

Status Journal::discard(const AbandonedJournal& abandoned) const {
    return retire(abandoned.file, abandoned.mark.file);
}

Status Journal::retire(const Path& journal, const Path& origin) const {
    Status moved = backups.add_discarded(journal, origin);
    if (moved) remove_journal(journal);
    return moved;
}

}  // namespace trowel
