#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <zstd.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "engine/core/hash.h"
#include "engine/core/limits.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/fields.h"
#include "engine/formats/import/source_text.h"

namespace trowel::gtm {
namespace {

constexpr std::string_view file_header{"\x89GTM\r\n\x1a\n\1\0\0\0", 12};
constexpr size_t node_chunk_size = 65536;
constexpr size_t max_raw_size = limits::unpacked_mebibytes << 20;
constexpr std::string_view sync_marker = "\x89GTC";
constexpr uint32_t compressed_flag = 1;

struct ChunkHeader {
    static constexpr uint32_t marker = 0x43544789;

    uint32_t sync = marker;
    std::array<char, 4> tag{};
    uint32_t flags = 0;
    uint32_t raw_size = 0;
    uint32_t stored_size = 0;
    uint32_t check = 0;

    uint32_t expected_check() const {
        return std::bit_cast<uint32_t>(tag) ^ flags ^ raw_size ^ stored_size ^ 0x47544D43;
    }
};

struct Chunk {
    ChunkHeader header;
    std::string_view stored;
    size_t offset = 0;

    std::string_view tag() const { return {header.tag.data(), 4}; }
    std::string damaged(std::string_view why, std::string_view result) const {
        return fmt::format("the {} chunk at byte {} is damaged ({}), so {}", trim(tag()), offset, as_utf8(why), result);
    }
};

std::optional<ChunkHeader> header_at(std::string_view bytes, size_t at) {
    ChunkHeader header;
    if (bytes.size() - at < sizeof header) return std::nullopt;
    std::memcpy(static_cast<void*>(&header), &bytes[at], sizeof header);
    if (header.sync != ChunkHeader::marker || header.check != header.expected_check() ||
        header.raw_size > max_raw_size || !std::ranges::all_of(header.tag, [](char c) { return c >= ' ' && c <= '~'; }))
        return std::nullopt;
    return header;
}

/// Of the first valid chunk header from `at` on, or the end.
size_t next_header(std::string_view bytes, size_t at) {
    while ((at = bytes.find(sync_marker, at)) != std::string_view::npos && !header_at(bytes, at)) ++at;
    return std::min(at, bytes.size());
}

void check_file_header(std::string_view bytes, std::vector<std::string>& losses) {
    if (bytes.starts_with("\x89GTM\n") || bytes.starts_with("\x89GTM\r\r"))
        throw FormatError{
            "its line endings have been converted, which ruins a binary map; "
            "in git, mark maps with \"*.gtm -text\" in .gitattributes"};
    if (bytes.size() < file_header.size() || !bytes.starts_with(file_header.substr(0, 8)))
        return losses.push_back("the file header is damaged");
    uint32_t version = 0;
    std::memcpy(&version, &bytes[8], 4);
    if (version > 1)
        throw FormatError{fmt::format("the file has container version {}, and this Trowel reads version 1", version)};
}

std::vector<Chunk> split_chunks(std::string_view bytes, std::vector<std::string>& losses) {
    std::vector<Chunk> chunks;
    size_t headers = 0;
    for (size_t at = bytes.starts_with("\x89GTM") ? file_header.size() : 0; at < bytes.size();) {
        if (++headers > limits::map_chunks)
            throw FormatError{"it is past the limit of " + counted(limits::map_chunks, "chunk")};
        const std::optional<ChunkHeader> header = header_at(bytes, at);
        if (!header) {
            const size_t next = next_header(bytes, at + 1);
            losses.push_back(
                fmt::format("the file is damaged at byte {}, where a chunk should start, so {} were passed over", at,
                            counted(next - at, "byte")));
            at = next;
            continue;
        }
        const size_t start = at + sizeof(ChunkHeader);
        const Chunk chunk{*header, bytes.substr(start, header->stored_size), at};
        at = start + chunk.stored.size();
        // Where bytes are missing from a chunk, it would otherwise swallow the start of the next one.
        const bool runs_on = at < bytes.size() && !header_at(bytes, at) &&
                             next_header(bytes.substr(0, at + sizeof(ChunkHeader) - 1), start) < at;
        if (chunk.stored.size() == header->stored_size && !runs_on) {
            chunks.push_back(chunk);
        } else {
            losses.push_back(chunk.damaged("it is cut short", "it is lost"));
            at = next_header(bytes, start);
        }
    }
    return chunks;
}

class Unpacker {
public:
    /// Valid until the next call.
    std::string_view operator()(const Chunk& chunk) {
        const size_t raw_size = chunk.header.raw_size;
        std::string_view payload = chunk.stored;
        if (chunk.header.flags & compressed_flag) {
            thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                          ZSTD_freeDCtx);
            if (capacity_ < raw_size) {
                buffer_.reset();
                buffer_ = std::make_unique_for_overwrite<char[]>(raw_size);  // Untouched, in case the size is a lie.
                capacity_ = raw_size;
            }
            const size_t size =
                ZSTD_decompressDCtx(context.get(), buffer_.get(), raw_size, payload.data(), payload.size());
            if (ZSTD_isError(size)) throw FormatError{ZSTD_getErrorName(size)};
            payload = {buffer_.get(), size};
        }
        if (payload.size() != raw_size) throw FormatError{"its size is not the one that its header gives"};
        return payload;
    }

private:
    std::unique_ptr<char[]> buffer_;
    size_t capacity_ = 0;
};

struct NodeChunk {
    std::vector<NodeId> parents;
    std::vector<Record> records;
    std::string loss;
};

/// `total` counts the nodes of all chunks. Once it is past the limit, nothing more is decoded.
void read_nodes(VariantReader in, NodeChunk& result, std::atomic<size_t>& total) {
    const auto read_parents = [&] {
        if (in.array_size() > limits::map_nodes) check_node_count(total += in.array_size());
        read(in, result.parents);
    };
    const auto read_list = [&] {
        check_node_count(total += in.array_size());
        in.elements([&](uint32_t) {
            Record& record = result.records.emplace_back();
            if (!decode_node(in, record) && record.encoded.empty()) throw FormatError{record.error};
        });
    };
    read_fields(
        in, [&](std::string_view) { in.skip(); }, required("parents", read_parents), required("nodes", read_list));
    if (result.parents.size() != result.records.size()) throw FormatError{"it lists more or fewer parents than nodes"};
}

void read_all_nodes(std::span<const Chunk> chunks, Contents& contents) {
    std::vector<NodeChunk> results(chunks.size());
    std::atomic<size_t> total = 0;
    parallel_ranges(chunks.size(), 8, [&](size_t begin, size_t end) {
        Unpacker unpack;
        for (size_t k = begin; k < end && total <= limits::map_nodes; ++k) {
            try {
                read_nodes(VariantReader(unpack(chunks[k])), results[k], total);
            } catch (const FormatError& error) {
                results[k] = {.loss = chunks[k].damaged(error.message(), "its nodes are lost")};
            }
        }
    });
    check_node_count(total);
    std::unordered_map<NodeId, size_t> latest;
    for (NodeChunk& result : results) {
        if (!result.loss.empty()) contents.losses.push_back(std::move(result.loss));
        for (size_t k = 0; k < result.records.size(); ++k) {
            Record& record = contents.records.emplace_back(std::move(result.records[k]));
            const NodeId parent = result.parents[k];
            // A node whose parent is unknown stays at the top level, from where it goes into the recovery layer.
            if (const auto found = latest.find(parent); parent != 0 && found != latest.end())
                record.parent = found->second;
            latest[id_in(record)] = contents.records.size() - 1;
        }
        result = {};
    }
}

/// Gives `take` the payload of each chunk with this tag until one is sound, and returns whether one was.
bool read_first(std::span<const Chunk> chunks, std::string_view tag, std::string_view result,
                std::vector<std::string>& losses, const std::function<void(VariantReader)>& take) {
    Unpacker unpack;
    for (const Chunk& chunk : chunks) {
        if (chunk.tag() != tag) continue;
        try {
            take(VariantReader(unpack(chunk)));
            return true;
        } catch (const FormatError& error) {
            losses.push_back(chunk.damaged(error.message(), result));
        }
    }
    return false;
}

/// What the END chunk says that the file holds.
struct Totals {
    int64_t version = 0;
    size_t nodes = 0, chunks = 0;
};

std::string framed(std::string_view tag, uint32_t flags, size_t raw_size, std::string_view stored) {
    ChunkHeader header{.flags = flags,
                       .raw_size = static_cast<uint32_t>(raw_size),
                       .stored_size = static_cast<uint32_t>(stored.size())};
    std::ranges::copy(tag, header.tag.begin());
    header.check = header.expected_check();
    return std::string(reinterpret_cast<const char*>(&header), sizeof header).append(stored);
}

std::string compressed_chunk(std::string_view tag, std::string_view payload) {
    thread_local const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    // Maps repeat themselves so much that higher levels cost many times the time for a tenth of the size.
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    const size_t capacity = ZSTD_compressBound(payload.size());
    const auto stored = std::make_unique_for_overwrite<char[]>(capacity);
    const size_t size = ZSTD_compress2(context.get(), stored.get(), capacity, payload.data(), payload.size());
    if (ZSTD_isError(size)) throw FormatError{ZSTD_getErrorName(size)};
    return framed(tag, compressed_flag, payload.size(), {stored.get(), size});
}

/// Hands out the payloads of a map's NODE chunks, in order.
class NodePayloads {
public:
    explicit NodePayloads(const Map& map) : map_(map), cuts_(current_cuts(map)) {
        map.for_each_below(root, [&](NodeRef ref) { order_.push_back(ref); });
    }

    bool done() const { return next_ == order_.size(); }

    void write_next(VariantWriter& payload) {
        nodes_.clear();
        parents_.clear();
        while (!done() && nodes_.size() < node_chunk_size) {
            const NodeRef ref = order_[next_++], parent = map_.parent(ref);
            parents_.push_back(parent == root ? 0 : map_.node(parent).id);
            encode_node(nodes_, map_.node(ref), Encoding::binary, cut_of(cuts_, map_.node(ref)));
        }
        payload.clear();
        DictionaryWriter keys(payload);
        keys["parents"].packed<NodeId>(Type::int64_array, parents_);
        keys["nodes"].begin(Type::array, parents_.size());
        payload.raw(nodes_.view());
    }

private:
    const Map& map_;
    std::unordered_map<NodeId, Cut> cuts_;
    std::vector<NodeRef> order_;
    size_t next_ = 0;
    VariantWriter nodes_;
    std::vector<NodeId> parents_;
};

}  // namespace

bool is_container(std::string_view bytes) {
    if (bytes.starts_with("\x89GTM")) return true;
    return trim(bytes.substr(0, 64)).substr(0, 1) != "{" && next_header(bytes, 0) < bytes.size();
}

Contents read_container(std::string_view bytes) {
    Contents contents;
    std::vector<std::string>& losses = contents.losses;
    check_file_header(bytes, losses);
    const std::vector<Chunk> chunks = split_chunks(bytes, losses);
    std::vector<Chunk> node_chunks;
    size_t raw_total = 0;
    for (const Chunk& chunk : chunks) {
        const std::string_view tag = chunk.tag();
        if (tag == "NODE") node_chunks.push_back(chunk);
        if (tag == "NODE" || tag == "HEAD" || tag == "LMAP" || tag == "END ") {
            raw_total += chunk.header.raw_size;
        } else {
            contents.attachments.chunks.push_back(
                {std::string(tag), chunk.header.flags, chunk.header.raw_size, std::string(chunk.stored)});
        }
    }
    if (raw_total > max_raw_size)
        throw FormatError{
            fmt::format("it unpacks to more than the limit of {}", mebibytes(limits::unpacked_mebibytes))};

    // A HEAD that is whole and says something wrong, such as a newer version, is no damage but a reason to refuse.
    std::string head;
    read_first(chunks, "HEAD", "it is lost", losses, [&](VariantReader in) {
        VariantReader(in).begin_dictionary();
        head = in.skip();
    });
    Totals stated;
    const bool has_end = read_first(chunks, "END ", "it is lost", losses, [&](VariantReader in) {
        read_fields(
            in, [&](std::string_view) { in.skip(); }, optional("version", stated.version),
            required("nodes", stated.nodes), required("chunks", stated.chunks));
    });
    if (!head.empty()) {
        contents.header = decode_header(VariantReader(head), map_formats);
    } else if (has_end) {
        check_map_version(stated.version);
        contents.header.properties = {{"classname", "worldspawn"}};
        losses.emplace_back(
            "there is no usable HEAD chunk, so the worldspawn keys, bookmarks and texture settings are lost");
    } else {
        throw FormatError{"the file is too damaged to read: it has neither a HEAD nor an END chunk"};
    }
    read_all_nodes(node_chunks, contents);
    read_first(chunks, "LMAP", "the lighting has to be baked again", losses,
               [&](VariantReader in) { contents.attachments.light_map = decode_light_map(in); });

    const size_t found = contents.records.size();
    if (!has_end) {
        losses.push_back("the file is cut short after " + counted(found, "node"));
    } else if (stated.nodes > found) {
        losses.push_back(fmt::format("{} missing: it should hold {}",
                                     counted(stated.nodes - found, "node is", "nodes are"),
                                     counted(stated.nodes, "node")));
    } else if (stated.chunks >= chunks.size() && losses.empty()) {
        losses.push_back(counted(stated.chunks + 1 - chunks.size(), "chunk is missing", "chunks are missing"));
    }
    return contents;
}

std::string write_container(const Map& map) {
    std::string file(file_header);
    size_t chunk_count = 0, raw_total = 0;
    const auto append = [&](const std::string& chunk, size_t counted_size) {
        file += chunk;
        ++chunk_count;
        raw_total += counted_size;
        if (raw_total > max_raw_size)
            throw FormatError{
                fmt::format("the map is past the binary format's limit of {} unpacked; save it as text instead",
                            mebibytes(limits::unpacked_mebibytes))};
    };
    const int version = version_for(map);
    Fnv1a content_id;
    VariantWriter out;
    encode_header(out, map.header(), version);
    content_id.add(out.view());
    append(compressed_chunk("HEAD", out.view()), out.size());

    // Chunk boundaries and the content id are serial by definition, so the stages overlap instead.
    struct Job {
        VariantWriter payload;
        std::string chunk;
    };
    std::array<Job, 8> jobs;
    size_t started = 0;
    NodePayloads payloads(map);
    constexpr auto in_order = tbb::filter_mode::serial_in_order;
    const auto encode = [&](tbb::flow_control& flow) {
        Job* job = &jobs[started++ % jobs.size()];
        payloads.done() ? flow.stop() : payloads.write_next(job->payload);
        return job;
    };
    const auto compress = [](Job* job) {
        job->chunk = compressed_chunk("NODE", job->payload.view());
        return job;
    };
    const auto finish = [&](Job* job) {
        content_id.add(job->payload.view());
        append(job->chunk, job->payload.size());
    };
    tbb::parallel_pipeline(jobs.size(), tbb::make_filter<void, Job*>(in_order, encode) &
                                            tbb::make_filter<Job*, Job*>(tbb::filter_mode::parallel, compress) &
                                            tbb::make_filter<Job*, void>(in_order, finish));

    for (const UnknownChunk& chunk : map.header().attachments->chunks)
        append(framed(chunk.tag, chunk.flags, chunk.raw_size, chunk.stored), 0);
    if (const std::string light_map = current_light_map(map); !light_map.empty())
        append(compressed_chunk("LMAP", light_map), light_map.size());

    out.clear();
    {
        DictionaryWriter keys(out);
        keys["version"].integer(version);
        keys["nodes"].integer(static_cast<int64_t>(map.node_count()));
        keys["chunks"].integer(static_cast<int64_t>(chunk_count));
        keys["content"].integer(static_cast<int64_t>(content_id.value() % (uint64_t{1} << 52)));
    }
    append(compressed_chunk("END ", out.view()), out.size());
    return file;
}

}  // namespace trowel::gtm
