#include "engine/formats/cfmesh/cfmesh.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/json_check.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

using Json = nlohmann::ordered_json;

Result<Json> parse(std::string_view text) {
    const Status sound = check_json(text, {.depth = limits::wireframe_depth, .keys = limits::wireframe_keys});
    return sound ? Result<Json>(Json::parse(text)) : sound.error();
}

Error wrong(std::string_view field, const Json& value, std::string_view wanted) {
    return {fmt::format("{} is {:.40}, but should be {}", field, value.dump(-1, ' ', true), wanted)};
}

/// The list `name` of at most `most` entries, each `width` whole numbers from `low` to `high`, as one run of numbers.
Result<std::vector<int>> read_list(const Json& file, const char* name, size_t most, size_t width, int low, int high,
                                   std::string_view range) {
    const Json& list = file[name];
    if (!list.is_array()) return wrong(name, list, "a list");
    if (list.size() > most)
        return Error{fmt::format("{} has {} entries, {} more than the limit of {}", name, list.size(),
                                 list.size() - most, most)};
    std::vector<int> numbers;
    for (size_t index = 0; index < list.size(); ++index) {
        const Json& entry = list[index];
        if (!entry.is_array() || entry.size() != width ||
            !std::all_of(entry.begin(), entry.end(), std::mem_fn(&Json::is_number)))
            return wrong(fmt::format("{}[{}]", name, index), entry, fmt::format("a list of {} numbers", width));
        for (size_t k = 0; k < width; ++k) {
            const double value = entry[k].get<double>();
            if (value != std::floor(value) || value < low || value > high)
                return wrong(fmt::format("{}[{}][{}]", name, index, k), entry[k],
                             fmt::format("a whole number {}", range));
            numbers.push_back(static_cast<int>(value));
        }
    }
    return numbers;
}

Status check_heading(const Json& file) {
    if (!file.is_object()) return wrong("the file", file, "a JSON object");
    constexpr std::array<std::string_view, 4> members = {"schemaVersion", "meta", "vertices", "edges"};
    for (const std::string_view member : members)
        if (!file.contains(member)) return Error{fmt::format("{} is missing", member)};
    for (const auto& [key, value] : file.items())
        if (std::ranges::count(members, key) == 0)
            return Error{fmt::format("{} is not allowed at the top level; other keys belong in meta", excerpt(key))};
    if (file["schemaVersion"] != 1) return wrong("schemaVersion", file["schemaVersion"], "1");
    const Json& meta = file["meta"];
    if (!meta.is_object()) return wrong("meta", meta, "an object");
    for (const char* key : {"name", "kind"})
        if (!meta.contains(key)) return Error{fmt::format("meta.{} is missing", key)};
    if (!meta["name"].is_string() || meta["name"].get<std::string>().empty())
        return wrong("meta.name", meta["name"], "text that is not empty");
    if (meta["kind"] != "mesh") return wrong("meta.kind", meta["kind"], "\"mesh\"");
    return {};
}

std::string json_text(std::string_view text) {
    return Json(as_utf8(text)).dump();
}

std::string block(const std::vector<std::string>& rows) {
    return rows.empty() ? "" : fmt::format("\n    {}\n  ", fmt::join(rows, ",\n    "));
}

}  // namespace

std::string Wireframe::meta_text(std::string_view key) const {
    for (const auto& [name, json] : meta)
        if (name == key && json.starts_with('"')) return Json::parse(json);
    return {};
}

void Wireframe::set_meta(std::string_view key, std::string_view text) {
    const auto found = std::ranges::find_if(meta, [&](const auto& member) { return member.first == key; });
    (found == meta.end() ? meta.emplace_back(key, "") : *found).second = json_text(text);
}

bool is_wireframe_file(const Path& file) {
    return extension_of(file) == ".json" && extension_of(file.stem()) == ".cfmesh";
}

std::string wireframe_stem(const Path& file) {
    return (is_wireframe_file(file) ? file.stem().stem() : file.stem()).string();
}

Result<Wireframe> read_cfmesh(std::string_view text) {
    const Result<Json> file = parse(text);
    if (!file) return file.error();
    if (const Status heading = check_heading(*file); !heading) return heading.error();
    Wireframe wireframe{.meta = {}};
    for (const auto& [key, value] : (*file)["meta"].items()) wireframe.meta.emplace_back(key, value.dump());

    const auto coordinates = read_list(*file, "vertices", Wireframe::max_points, 3, Wireframe::lowest,
                                       Wireframe::highest, "from -128 to 127");
    if (!coordinates) return coordinates.error();
    for (auto at = coordinates->begin(); at != coordinates->end(); at += 3)
        wireframe.points.emplace_back(at[0], at[1], at[2]);
    const int count = static_cast<int>(wireframe.points.size());
    const auto ends = read_list(*file, "edges", Wireframe::max_lines, 2, 0, count - 1,
                                fmt::format("from 0 and below {}, the number of vertices", count));
    if (!ends) return ends.error();
    for (auto at = ends->begin(); at != ends->end(); at += 2) {
        if (at[0] == at[1])
            return Error{fmt::format("edges[{}] joins vertex {} to itself", wireframe.lines.size(), at[0])};
        wireframe.lines.push_back({static_cast<uint32_t>(at[0]), static_cast<uint32_t>(at[1])});
    }
    return wireframe;
}

Result<Wireframe> load_cfmesh(const Path& file) {
    const Result<std::string> text = read_text_file(file, limits::wireframe_mebibytes);
    if (!text) return text.error();
    Result<Wireframe> wireframe = read_cfmesh(*text);
    if (!wireframe) return Error{fmt::format("{}: {}", file.string(), wireframe.error().message)};
    return wireframe;
}

std::string write_cfmesh(const Wireframe& wireframe) {
    std::vector<std::string> meta, points, lines;
    for (const auto& [key, json] : wireframe.meta) meta.push_back(json_text(key) + ": " + json);
    for (const glm::ivec3& point : wireframe.points)
        points.push_back(fmt::format("[{}, {}, {}]", point.x, point.y, point.z));
    for (const auto& [from, to] : wireframe.lines) lines.push_back(fmt::format("[{}, {}]", from, to));
    return fmt::format(
        "{{\n  \"schemaVersion\": 1,\n  \"meta\": {{{}}},\n  \"vertices\": [{}],\n  \"edges\": [{}]\n}}\n", block(meta),
        block(points), block(lines));
}

std::vector<uint32_t> repeated_lines(const Wireframe& wireframe) {
    std::vector<uint32_t> repeats;
    std::set<std::pair<uint32_t, uint32_t>> seen;
    for (uint32_t index = 0; index < wireframe.lines.size(); ++index)
        if (!seen.insert(std::minmax(wireframe.lines[index][0], wireframe.lines[index][1])).second)
            repeats.push_back(index);
    return repeats;
}

std::vector<uint32_t> unused_points(const Wireframe& wireframe) {
    std::vector<bool> used(wireframe.points.size());
    for (const auto& [from, to] : wireframe.lines) used[from] = used[to] = true;
    std::vector<uint32_t> unused;
    for (uint32_t index = 0; index < used.size(); ++index)
        if (!used[index]) unused.push_back(index);
    return unused;
}

Notes wireframe_warnings(const Wireframe& wireframe) {
    Notes notes;
    for (const uint32_t index : repeated_lines(wireframe))
        notes.push_back({.text = fmt::format("edges[{}] repeats an earlier edge between vertices {}", index,
                                             fmt::join(wireframe.lines[index], " and "))});
    for (const uint32_t index : unused_points(wireframe))
        notes.push_back({.text = fmt::format("vertices[{}] belongs to no edge", index)});
    return notes;
}

}  // namespace trowel
