#include "engine/document/journal_format.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>

#include "engine/core/hash.h"
#include "engine/core/long_work.h"
#include "engine/formats/gtm/changes.h"
#include "engine/formats/gtm/fields.h"
#include "engine/formats/vcm/nodes.h"
#include "engine/project/wireframe_document.h"

namespace trowel {
namespace {

constexpr std::string_view journal_magic = "\x89TRJ\r\n\x1a\n";
constexpr uint32_t journal_version = 1;
constexpr size_t journal_head_size = journal_magic.size() + sizeof journal_version;

/// A record is any number of frames of changes, and then a mark.
struct JournalFrame {
    enum Kind : uint32_t { changes = 1, mark = 2 };

    uint32_t kind = changes;
    uint32_t size = 0;
    uint64_t check = 0;

    uint64_t check_of(std::string_view payload) const {
        Fnv1a hash;
        hash.add_bytes_of(kind);
        hash.add(payload);
        return hash.value();
    }
};

void append_frame(std::string& bytes, JournalFrame::Kind kind, std::string_view payload) {
    JournalFrame frame{kind, static_cast<uint32_t>(payload.size())};
    frame.check = frame.check_of(payload);
    bytes.append(reinterpret_cast<const char*>(&frame), sizeof frame).append(payload);
}

void encode_mark(gtm::VariantWriter& out, const JournalMark& mark) {
    gtm::DictionaryWriter keys(out);
    keys["file"].bytes(mark.file.string());  // A path need not be UTF-8.
    keys["text"].boolean(mark.encoding == Encoding::text);
    const FileStamp& stamp = mark.on_disk;
    keys["on_disk"].packed<int64_t>(gtm::Type::int64_array,
                                    std::array<int64_t, 4>{stamp.exists, static_cast<int64_t>(stamp.size),
                                                           static_cast<int64_t>(stamp.hash), stamp.time});
    keys["damaged"].boolean(mark.damaged);
    keys["modified"].boolean(mark.modified);
    keys["time"].integer(mark.time);
    keys["saving"].integer(mark.saving);
    keys["edit"].bytes(mark.last_edit);
    if (std::ranges::all_of(mark.camera, [](double value) { return std::isfinite(value); }))
        keys["camera"].packed<double>(gtm::Type::float64_array, mark.camera);
}

Result<JournalMark> decode_mark(std::string_view payload) {
    using gtm::optional, gtm::required;
    gtm::VariantReader in(payload);
    JournalMark mark;
    std::vector<int64_t> stamp;
    bool is_text = false;
    UnknownKeys ignored;
    try {
        read_fields(in, ignored, required("file", [&] { mark.file = in.blob(); }), required("text", is_text),
                    required("on_disk", stamp), required("damaged", mark.damaged), required("modified", mark.modified),
                    required("time", mark.time), required("edit", [&] { mark.last_edit = in.blob(); }),
                    optional("camera", mark.camera), optional("saving", mark.saving));
    } catch (const gtm::FormatError& error) {
        return Error{"the journal is damaged: " + error.message()};
    }
    stamp.resize(4);
    mark.on_disk = {stamp[0] != 0, static_cast<uint64_t>(stamp[1]), static_cast<uint64_t>(stamp[2]), stamp[3]};
    mark.encoding = is_text ? Encoding::text : Encoding::binary;
    return mark;
}

struct WholeRecords {
    std::vector<std::string_view> changes;
    std::string_view mark;
    bool damaged = false;  ///< They end at a frame that is all there but wrong, which a kill cannot cause.
};

Result<WholeRecords> whole_records(std::string_view bytes) {
    if (!is_journal(bytes)) return Error{"this is not a journal"};
    uint32_t version = 0;
    std::memcpy(&version, &bytes[journal_magic.size()], sizeof version);
    if (version > journal_version)
        return Error{fmt::format("the journal has version {}, and this Trowel reads up to version {}", version,
                                 journal_version)};
    WholeRecords records;
    size_t marked = 0;
    for (bytes.remove_prefix(journal_head_size); bytes.size() >= sizeof(JournalFrame);) {
        JournalFrame frame;
        std::memcpy(static_cast<void*>(&frame), bytes.data(), sizeof frame);
        const std::string_view payload = bytes.substr(sizeof frame, frame.size);
        if (payload.size() < frame.size) break;
        records.damaged = frame.check != frame.check_of(payload);
        if (records.damaged) break;
        bytes.remove_prefix(sizeof frame + frame.size);
        if (frame.kind == JournalFrame::changes) records.changes.push_back(payload);
        if (frame.kind != JournalFrame::mark) continue;
        records.mark = payload;
        marked = records.changes.size();
    }
    if (records.mark.empty()) return Error{"the journal is damaged from its start"};
    records.changes.resize(marked);
    return records;
}

Result<gtm::Replayed> replay_frames(std::span<const std::string_view> frames) {
    gtm::Replay replay;
    const auto piece = std::make_unique_for_overwrite<char[]>(gtm::largest_piece_of_changes);
    const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    for (const std::string_view& stored : frames) {
        note_progress(&stored - frames.data(), frames.size());
        const size_t size = ZSTD_decompressDCtx(context.get(), piece.get(), gtm::largest_piece_of_changes,
                                                stored.data(), stored.size());
        if (ZSTD_isError(size)) return Error{ZSTD_getErrorName(size)};
        if (const Status added = replay.add({piece.get(), size}); !added) return added.error();
    }
    return replay.finish();
}

Result<Map> replayed_model(gtm::Replayed& replayed) {
    const Path name = "model" + replayed.model_extension;
    if (vcm::is_model_file(name)) return vcm::show(std::move(replayed.model_text), vcm::spelling_of(name));
    if (!is_wireframe_file(name)) return Error{"its model is of no known kind"};
    Result<Wireframe> wireframe = read_cfmesh(replayed.model_text);
    if (!wireframe) return wireframe.error();
    return wireframe_map(std::move(*wireframe));
}

}  // namespace

std::string new_journal(const Map& map, const JournalMark& mark) {
    return std::string(journal_magic).append(reinterpret_cast<const char*>(&journal_version), sizeof journal_version) +
           journal_record(Map(), map, mark);
}

std::string journal_record(const Map& before, const Map& after, const JournalMark& mark) {
    std::string bytes, stored;
    const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    gtm::write_changes(before, after, [&](std::string_view piece) {
        stored.resize(ZSTD_compressBound(piece.size()));
        const size_t size =
            ZSTD_compressCCtx(context.get(), stored.data(), stored.size(), piece.data(), piece.size(), 1);
        if (ZSTD_isError(size)) throw std::bad_alloc();  // With room for the worst case, nothing else can go wrong.
        append_frame(bytes, JournalFrame::changes, {stored.data(), size});
    });
    gtm::VariantWriter out;
    encode_mark(out, mark);
    append_frame(bytes, JournalFrame::mark, out.view());
    return bytes;
}

bool is_journal(std::string_view bytes) {
    return bytes.size() >= journal_head_size && bytes.starts_with(journal_magic);
}

Result<JournalMark> last_mark(std::string_view bytes) {
    const Result<WholeRecords> records = whole_records(bytes);
    if (!records) return records.error();
    Result<JournalMark> mark = decode_mark(records->mark);
    if (mark && records->damaged) mark->modified = true;  // Who knows what came after.
    return mark;
}

Result<Recovered> read_journal(std::string_view bytes) {
    const Result<WholeRecords> records = whole_records(bytes);
    if (!records) return records.error();
    Result<JournalMark> mark = decode_mark(records->mark);
    if (!mark) return mark.error();
    Result<gtm::Replayed> replayed = replay_frames(records->changes);
    if (!replayed) return Error{"the journal is damaged: " + replayed.error().message};
    Result<Map> map = replayed->model_extension.empty() ? std::move(replayed->map) : replayed_model(*replayed);
    if (!map) return Error{"the journal is damaged: " + map.error().message};
    Recovered recovered{std::move(*map), std::move(*mark)};
    if (records->damaged) replayed->losses.emplace_back("the journal is damaged, and any later edits are lost");
    for (std::string& loss : replayed->losses) recovered.notes.push_back({Note::Kind::unreadable, std::move(loss)});
    return recovered;
}

}  // namespace trowel
