#include "engine/document/backups.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <set>

#include "engine/core/hash.h"
#include "engine/formats/cfmesh/cfmesh.h"
#include "engine/map/model_value.h"
#include "engine/project/any_map.h"
#include "engine/project/project.h"

namespace trowel {
namespace {

namespace fs = std::filesystem;
namespace chrono = std::chrono;

/// By BackupFile::Reason.
constexpr std::array<std::string_view, 3> backup_reasons = {"editing", "saved", "discarded"};
constexpr const char* origin_note = "origin.txt";
constexpr size_t most_backup_files = 2000;

/// In UTC.
std::string backup_stem(int64_t time, BackupFile::Reason reason) {
    const chrono::sys_time<chrono::milliseconds> moment{chrono::milliseconds(time)};
    const auto day = chrono::floor<chrono::days>(moment);
    const chrono::year_month_day date(day);
    const chrono::hh_mm_ss clock(moment - day);
    return fmt::format("{:04}-{:02}-{:02}T{:02}-{:02}-{:02}-{:03}Z-{}", int(date.year()), unsigned(date.month()),
                       unsigned(date.day()), clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count(), backup_reasons[static_cast<size_t>(reason)]);
}

std::string whole_extension(const Path& file) {
    return is_wireframe_file(file) ? std::string(wireframe_extension) : file.extension().string();
}

/// Nothing unless it is named just as a backup would be.
std::optional<BackupFile> as_backup(const Path& file) {
    const std::string name = file.filename().string();
    int year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, thousandth = 0;
    std::sscanf(name.c_str(), "%4d-%2d-%2dT%2d-%2d-%2d-%3d", &year, &month, &day, &hour, &minute, &second, &thousandth);
    const chrono::sys_days date(chrono::year(year) / month / day);
    BackupFile backup{.path = file};
    backup.time = chrono::milliseconds(date.time_since_epoch()).count() + ((hour * 60 + minute) * 60 + second) * 1000 +
                  thousandth;
    std::error_code not_a_file;
    backup.size = fs::file_size(file, not_a_file);
    for (size_t k = 0; k < backup_reasons.size() && !not_a_file; ++k) {
        backup.reason = static_cast<BackupFile::Reason>(k);
        if (name == backup_stem(backup.time, backup.reason) + whole_extension(file)) return backup;
    }
    return std::nullopt;
}

void thin_out(const Backups& backups, const Path& added) {
    constexpr int64_t hour = 3600000;
    size_t of_this_document = 0, count = 0;
    uintmax_t bytes = 0;
    std::set<int64_t> hours, days;
    for (const BackupFile& backup : backups.list()) {
        bool stays = true;
        if (backup.path.parent_path() == added.parent_path()) {
            const bool ends_hour = hours.size() < Backups::kept && hours.insert(backup.time / hour).second;
            const bool ends_day = days.size() < Backups::kept && days.insert(backup.time / (24 * hour)).second;
            stays = ++of_this_document <= Backups::kept || ends_hour || ends_day;
        }
        if (stays) stays = (bytes += backup.size) <= backups.most_bytes && ++count <= most_backup_files;
        if (std::error_code ignored; !stays && backup.path != added) fs::remove(backup.path, ignored);
    }
    sweep_temporaries(added.parent_path());
}

Error not_made(const Path& path, const std::error_code& error) {
    return {fmt::format("{}: cannot be made: {}", path.string(), error.message())};
}

Path folder_name_for(const Path& origin) {
    if (origin.empty()) return "untitled";
    constexpr size_t longest_name = 200;
    Fnv1a hash;
    hash.add(origin.string());
    const std::string name = origin.filename().string();
    return fmt::format("{}-{:016x}", name.size() > longest_name ? "long" : name, hash.value());
}

/// `write` makes the file that it is given.
Status put_backup(const Backups& backups, BackupFile backup, const std::string& extension,
                  const std::function<Status(const Path&)>& write) {
    const Path folder = backups.folder / folder_name_for(backup.origin), note = folder / origin_note;
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) return not_made(folder, error);
    do backup.path = folder / (backup_stem(backup.time++, backup.reason) + extension);
    while (fs::exists(backup.path, error));
    Status done = fs::exists(note, error) ? Status() : write_file(note, backup.origin.string());
    if (done) done = write(backup.path);
    if (done) thin_out(backups, backup.path);
    return done;
}

}  // namespace

int64_t time_now() {
    return chrono::floor<chrono::milliseconds>(chrono::system_clock::now().time_since_epoch()).count();
}

Result<SavedVersion> saved_version(const Path& file) {
    Result<std::string> bytes = read_file(file);
    if (!bytes) return bytes.error();
    std::error_code gone;
    const auto time = chrono::file_clock::to_sys(fs::last_write_time(file, gone)).time_since_epoch();
    return SavedVersion{file, std::move(*bytes),
                        std::clamp<int64_t>(chrono::floor<chrono::milliseconds>(time).count(), 0, time_now())};
}

Status Backups::add(const Map& map, const Path& origin, int64_t time) const {
    const auto& model = map.header().model;
    const auto write = [&](const Path& file) {
        return model ? write_file(file, *model->bytes(file)) : save_map(map, file, Encoding::binary, Backup::none);
    };
    return put_backup(*this, {{}, origin, BackupFile::Reason::editing, time},
                      model ? model->extensions().front() : ".gtm", write);
}

Status Backups::add(const SavedVersion& version) const {
    return put_backup(*this, {{}, version.origin, BackupFile::Reason::saved, version.time},
                      whole_extension(version.origin),
                      [&](const Path& file) { return write_file(file, version.bytes); });
}

Status Backups::add_discarded(const Path& journal, const Path& origin) const {
    const auto move = [&](const Path& file) {
        std::error_code error;
        fs::rename(journal, file, error);
        return error ? not_made(file, error) : Status();
    };
    return put_backup(*this, {{}, origin, BackupFile::Reason::discarded, time_now()}, ".journal", move);
}

std::vector<BackupFile> Backups::list() const {
    std::vector<BackupFile> found;
    std::error_code outer, inner;
    for (fs::directory_iterator own(folder, outer), end; !outer && own != end; own.increment(outer)) {
        const Result<std::string> origin = read_file(own->path() / origin_note);
        if (!origin) continue;
        for (fs::directory_iterator file(own->path(), inner); !inner && file != end; file.increment(inner))
            if (std::optional<BackupFile> backup = as_backup(file->path()))
                found.emplace_back(std::move(*backup)).origin = *origin;
    }
    std::ranges::sort(found, std::greater(), &BackupFile::time);
    return found;
}

Result<Recovered> load_journal(const Path& file) {
    const Result<std::string> bytes = read_file(file);
    if (!bytes) return bytes.error();
    Result<Recovered> recovered = read_journal(*bytes);
    if (!recovered) return Error{fmt::format("{}: {}", file.string(), recovered.error().message)};
    // The editor may have ended between replacing the file and noting that it had.
    if (JournalMark& mark = recovered->mark; mark.saving != 0 && was_touched(mark.file, mark.on_disk)) {
        const FileStamp stamp = stamp_of(mark.file);
        const Result<std::string> saved = read_file(mark.file);
        if (saved && saving_hash(*saved) == mark.saving) mark.on_disk = stamp;
    }
    return recovered;
}

Result<Recovered> read_backup(const BackupFile& backup) {
    if (backup.reason == BackupFile::Reason::discarded) return load_journal(backup.path);
    Result<OpenedMap> opened = load_any_map(backup.path, {}, Damage::recover);
    if (!opened) return opened.error();
    return Recovered{std::move(opened->map), {.file = backup.origin}, std::move(opened->notes)};
}

Recovered over_its_file(Recovered earlier) {
    JournalMark& mark = earlier.mark;
    if (mark.file.empty()) return earlier;
    mark.on_disk = stamp_of(mark.file);
    const Result<OpenedMap> present = load_any_map(mark.file, {}, Damage::recover);
    mark.damaged = mark.on_disk.exists && (!present || present->is_damaged());
    const bool is_text = present ? present->encoding == Encoding::text
                                 : extension_of(mark.file) == ".json" || find_project(mark.file).settings.text_maps;
    mark.encoding = is_text ? Encoding::text : Encoding::binary;
    return earlier;
}

}  // namespace trowel
