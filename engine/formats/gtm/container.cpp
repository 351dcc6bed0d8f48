#include <fmt/format.h>
#include <tbb/parallel_pipeline.h>
#include <zstd.h>

#include <algorithm>

#include "engine/core/hash.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/formats/gtm/codec.h"
#include "engine/formats/gtm/derived.h"
#include "engine/formats/gtm/fields.h"

namespace trowel::gtm {
namespace {

constexpr std::string_view file_header{"\x89GTM\r\n\x1a\n\1\0\0\0", 12};
constexpr size_t node_chunk_size = 65536;
constexpr size_t max_raw_size = size_t{1} << 30;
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
    FormatError damaged(std::string_view why) const {
        return {fmt::format("the {} chunk at byte {} is damaged: {}", trim(tag()), offset, why)};
    }
};

std::vector<Chunk> split_chunks(std::string_view bytes) {
    if (bytes.substr(4, 1) == "\n" || bytes.substr(4, 2) == "\r\r")
        throw FormatError{
            "its line endings have been converted, which ruins a binary map; "
            "in git, mark maps with \"*.gtm -text\" in .gitattributes"};
    if (bytes.size() < file_header.size() || !bytes.starts_with(file_header.substr(0, 8)))
        throw FormatError{"the file header is damaged"};
    uint32_t version = 0;
    std::memcpy(&version, &bytes[8], 4);
    if (version > 1)
        throw FormatError{fmt::format("the file has container version {}, and this Trowel reads version 1", version)};

    std::vector<Chunk> chunks;
    for (size_t at = file_header.size(); at < bytes.size();) {
        Chunk chunk{.offset = at};
        if (bytes.size() - at < sizeof(ChunkHeader))
            throw FormatError{fmt::format("the file is cut short at byte {}", at)};
        std::memcpy(static_cast<void*>(&chunk.header), &bytes[at], sizeof(ChunkHeader));
        const ChunkHeader& header = chunk.header;
        if (header.sync != ChunkHeader::marker || header.check != header.expected_check() ||
            header.raw_size > max_raw_size ||
            !std::ranges::all_of(header.tag, [](char c) { return c >= ' ' && c <= '~'; }))
            throw FormatError{fmt::format("the file is damaged at byte {}, where a chunk should start", at)};
        chunk.stored = bytes.substr(at + sizeof header, header.stored_size);
        if (chunk.stored.size() < header.stored_size) throw chunk.damaged("the file is cut short");
        at += sizeof header + header.stored_size;
        chunks.push_back(chunk);
    }
    return chunks;
}

/// Valid until this thread unpacks another chunk into `buffer`.
std::string_view unpack(const Chunk& chunk, std::string& buffer) {
    const size_t raw_size = chunk.header.raw_size;
    std::string_view payload = chunk.stored;
    if (chunk.header.flags & compressed_flag) {
        thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
        if (buffer.size() < raw_size) buffer.resize(raw_size);
        const size_t size = ZSTD_decompressDCtx(context.get(), buffer.data(), raw_size, payload.data(), payload.size());
        if (ZSTD_isError(size)) throw chunk.damaged(ZSTD_getErrorName(size));
        payload = {buffer.data(), size};
    }
    if (payload.size() != raw_size) throw chunk.damaged("its size is not the one that its header gives");
    return payload;
}

struct NodeChunk {
    std::vector<NodeId> parents;
    std::vector<Record> records;
    std::optional<FormatError> error;
};

void read_nodes(const Chunk& chunk, std::string& buffer, NodeChunk& result) {
    VariantReader in(unpack(chunk, buffer));
    const auto read_node = [&](uint32_t) {
        if (!decode_node(in, result.records.emplace_back())) throw FormatError{};
    };
    try {
        read_fields(
            in, [&](std::string_view) { in.skip(); }, required("parents", result.parents),
            required("nodes", [&] { in.elements(read_node); }));
    } catch (const FormatError& error) {
        if (error.reason.empty()) throw FormatError{result.records.back().error};
        throw chunk.damaged(error.message());
    }
    if (result.parents.size() != result.records.size())
        throw chunk.damaged("it lists more or fewer parents than nodes");
}

std::deque<Record> read_all_nodes(std::span<const Chunk> chunks) {
    std::vector<NodeChunk> results(chunks.size());
    parallel_ranges(chunks.size(), 8, [&](size_t begin, size_t end) {
        std::string buffer;
        for (size_t k = begin; k < end; ++k) {
            try {
                read_nodes(chunks[k], buffer, results[k]);
            } catch (const FormatError& error) {
                results[k].error = error;
            }
        }
    });
    std::deque<Record> records;
    std::unordered_map<NodeId, size_t> latest;
    for (NodeChunk& result : results) {
        if (result.error) throw FormatError(*result.error);
        for (size_t k = 0; k < result.records.size(); ++k) {
            Record& record = records.emplace_back(std::move(result.records[k]));
            const NodeId parent = result.parents[k];
            // A node whose parent is unknown stays at the top level, from where it goes into the recovery layer.
            if (const auto found = latest.find(parent); parent != 0 && found != latest.end())
                record.parent = found->second;
            latest[record.node->id] = records.size() - 1;
        }
    }
    return records;
}

void check_counts(const Chunk& end, std::string_view payload, size_t nodes, size_t chunks) {
    size_t stated_nodes = 0, stated_chunks = 0;
    VariantReader in(payload);
    try {
        read_fields(
            in, [&](std::string_view) { in.skip(); }, required("nodes", stated_nodes),
            required("chunks", stated_chunks));
    } catch (const FormatError& error) {
        throw end.damaged(error.message());
    }
    if (stated_nodes > nodes || stated_chunks > chunks)
        throw FormatError{fmt::format("part of the file is missing: it should hold {} in {}, but has {} in {}",
                                      counted(stated_nodes, "node"), counted(stated_chunks, "chunk"), nodes, chunks)};
}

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

Contents read_container(std::string_view bytes) {
    const std::vector<Chunk> chunks = split_chunks(bytes);
    Contents contents;
    std::vector<Chunk> node_chunks;
    const Chunk *head = nullptr, *light_map = nullptr, *end = nullptr;
    size_t raw_total = 0;
    for (const Chunk& chunk : chunks) {
        const std::string_view tag = chunk.tag();
        if (tag == "NODE") {
            node_chunks.push_back(chunk);
        } else if (tag == "HEAD" || tag == "LMAP" || tag == "END ") {
            const Chunk*& first = tag == "HEAD" ? head : tag == "LMAP" ? light_map : end;
            if (!first) first = &chunk;
        } else {
            contents.attachments.chunks.push_back(
                {std::string(tag), chunk.header.flags, chunk.header.raw_size, std::string(chunk.stored)});
            continue;
        }
        raw_total += chunk.header.raw_size;
    }
    if (raw_total > max_raw_size) throw FormatError{"it unpacks to more than the format's limit of 1 GiB"};
    if (!head) throw FormatError{"the file is damaged: it has no HEAD chunk"};

    std::string buffer;
    contents.header = decode_header(VariantReader(unpack(*head, buffer)), map_formats);
    if (!end) throw FormatError{"the file is cut short: it has no END chunk"};
    contents.records = read_all_nodes(node_chunks);
    check_counts(*end, unpack(*end, buffer), contents.records.size(), chunks.size() - 1);
    if (light_map) contents.attachments.light_map = decode_light_map(VariantReader(unpack(*light_map, buffer)));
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
            throw FormatError{"the map is past the binary format's limit of 1 GiB unpacked; save it as text instead"};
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
