#include "engine/versions/diff.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/hash.h"
#include "engine/core/parallel.h"
#include "engine/core/text.h"
#include "engine/versions/header_merge.h"

namespace trowel {
namespace {

using namespace versions;
using Lines = std::vector<std::string>;

constexpr size_t longest_shown = 200;

std::string point_text(const Vec3& point) {
    return fmt::format("({} {} {})", short_number(point.x, 6), short_number(point.y, 6), short_number(point.z, 6));
}

/// Those of `own` that are not among `other`, repeats included.
std::vector<Encoded> missing_from(std::vector<Encoded> own, std::vector<Encoded> other) {
    std::ranges::sort(own);
    std::ranges::sort(other);
    std::vector<Encoded> missing;
    std::ranges::set_difference(own, other, std::back_inserter(missing));
    return missing;
}

/// Returns false if the lists are better shown whole.
bool list_differences(Encoded before, Encoded after, const std::string& path, Lines& lines);

void value_differences(Encoded before, Encoded after, const std::string& path, Lines& lines) {
    if (before == after) return;
    if ((before.empty() || is_dictionary(before)) && (after.empty() || is_dictionary(after))) {
        for (const auto& [key, values] : members_of({before, after, {}}))
            value_differences(values[base], values[ours], path_to(path, key), lines);
    } else if (const auto old = bytes_in(before), now = bytes_in(after); old && now && old->size() == now->size()) {
        const size_t size = path == "holes" ? 1 : 4;
        size_t count = 0;
        for (size_t at = 0; at < old->size(); at += size) count += old->substr(at, size) != now->substr(at, size);
        lines.push_back(fmt::format("{}: {} of {} differ", path, count, old->size() / size));
    } else if (!list_differences(unpacked(before), unpacked(after), path, lines)) {
        lines.push_back(fmt::format("{}: {} -> {}", path, shown(before, longest_shown), shown(after, longest_shown)));
    }
}

bool list_differences(Encoded before, Encoded after, const std::string& path, Lines& lines) {
    if ((!before.empty() && !is_list(before)) || (!after.empty() && !is_list(after))) return false;
    const std::vector<Encoded> old = elements_of(before), now = elements_of(after);
    const Encoded first = !old.empty() ? old[0] : !now.empty() ? now[0] : "";
    const bool is_short = std::max(old.size(), now.size()) <= 16 && !is_dictionary(first) && !is_list(first);
    if (is_short) return false;
    if (old.size() == now.size() && is_dictionary(first)) {
        for (size_t k = 0; k < old.size(); ++k)
            value_differences(old[k], now[k], fmt::format("{}[{}]", path, k), lines);
    } else if (old.size() == now.size()) {
        size_t count = 0;
        for (size_t k = 0; k < old.size(); ++k) count += old[k] != now[k];
        lines.push_back(fmt::format("{}: {} of {} differ", path, count, old.size()));
    } else if (path == "faces" || path == "vertices") {
        lines.push_back(fmt::format("{}: {} -> {}", path, old.size(), now.size()));
    } else if (const auto gone = missing_from(old, now), come = missing_from(now, old); is_dictionary(first)) {
        for (const Encoded element : gone) lines.push_back(fmt::format("{}: removed {}", path, shown(element)));
        for (const Encoded element : come) lines.push_back(fmt::format("{}: added {}", path, shown(element)));
    } else {
        lines.push_back(fmt::format("{}: {} added, {} removed", path, come.size(), gone.size()));
    }
    return true;
}

/// A shape that only moved is one line, in place of one for its corners and one for each texture that went along.
Lines content_differences(const Node& before, const Node& after) {
    const auto from = [&](const Node& old, Lines lines) {
        if (!lines.empty() && same_content(old, after) && old.hidden == after.hidden && old.locked == after.locked)
            return lines;
        return value_differences(encoded(old), encoded(after), "", lines), lines;
    };
    const Polygons *old = before.polygons(), *now = after.polygons();
    if (!old || !now || old->vertices.empty() || !same_topology(*old, *now)) return from(before, {});
    const Vec3 by = now->vertices[0] - old->vertices[0];
    const auto has_moved_so = [&](const Vec3& a, const Vec3& b) { return glm::distance(a + by, b) < 1e-6; };
    if (by == Vec3(0) || !std::ranges::equal(old->vertices, now->vertices, has_moved_so)) return from(before, {});
    Node moved = transformed(before, Transform::move(by), Alignment::locked);
    moved.polygons()->vertices = now->vertices;
    for (size_t k = 0; k < old->faces.size(); ++k) {
        Vec2& offset = moved.polygons()->faces[k].uv.offset;
        const Vec2& actual = now->faces[k].uv.offset;
        if (actual == old->faces[k].uv.offset || glm::distance(actual, offset) < 1e-6) offset = actual;
    }
    return from(moved, {"moved by " + point_text(by)});
}

std::string whereabouts(const Map& map, NodeRef ref) {
    const Node& node = map.node(ref);
    std::string text = "in " + node_title(map.node(map.parent(ref)));
    if (const auto* entity = node.as<Entity>(); entity && !map.has_children(ref))
        text += ", at " + point_text(entity->origin);
    if (const auto* instance = node.as<Instance>()) text += ", at " + point_text(instance->origin);
    if (!node.bounds.empty())
        text += fmt::format(", from {} to {}", point_text(node.bounds.min), point_text(node.bounds.max));
    return text;
}

/// Joins what `write` makes of each number below `count`, on all cores.
void append_each(std::string& text, size_t count, const std::function<void(std::string&, size_t)>& write) {
    constexpr size_t run_size = 256;
    std::vector<std::string> runs((count + run_size - 1) / run_size);
    parallel_for(runs.size(), 1, [&](size_t run) {
        for (size_t k = run * run_size; k < std::min(count, (run + 1) * run_size); ++k) write(runs[run], k);
    });
    size_t size = text.size();
    for (const std::string& run : runs) size += run.size();
    text.reserve(size);
    for (std::string& run : runs) text += std::exchange(run, {});
}

/// A line for each key, and for each face, output, placement and the like.
void append_outline(std::string& text, Encoded value, const std::string& path) {
    const auto append_line = [&](Encoded own) {
        text.append("    ").append(path).append(": ").append(shown(own)) += '\n';
    };
    if (is_dictionary(value)) {
        for (const auto& [key, values] : members_of({{{}, value, {}}}))
            if (!path.empty() || (key != "id" && key != "type" && key != "version"))
                append_outline(text, values[ours], path_to(path, key));
        return;
    }
    const std::vector<Encoded> elements = elements_of(value);
    const bool has_rows =
        !elements.empty() && (is_dictionary(elements[0]) || (is_list(elements[0]) && elements.size() > 16));
    has_rows ? void(std::ranges::for_each(elements, append_line)) : append_line(value);
}

std::string bake_summary(const MapHeader& header) {
    if (header.attachments->light_map.empty()) return "none";
    Fnv1a hash;
    for (const UnknownKey& entry : header.attachments->light_map)
        if (entry.key != "stale") hash.add(entry.value);
    return fmt::format("{:016x}", hash.value());
}

}  // namespace

std::vector<Difference> Comparison::with(const Map& after) {
    verdicts_.resize(after.next_ref());
    const std::vector<NodeRef> changed = after.differences(examined_);
    parallel_for(changed.size(), 512, [&](size_t k) {
        const NodeRef ref = changed[k];
        if (!after.contains(ref)) return;
        const Node& node = after.node(ref);
        verdicts_[ref] = {.after = ref};
        const NodeRef former = ids_.find(node.id);
        if (former == root || !same_sort(before_.kind(former), node.kind())) return;
        const Node& old = before_.node(former);
        verdicts_[ref] = {former, ref,
                          old.hidden != node.hidden || old.locked != node.locked || !same_content(old, node)};
    });
    examined_ = after;

    std::vector<uint32_t> ranks(before_.next_ref());
    uint32_t rank = 0;
    before_.for_each_below(root, [&](NodeRef ref) { ranks[ref] = rank++; });
    std::vector<bool> remains(before_.next_ref());
    std::vector<Difference> differences;
    const auto walk = [&](const auto& self, NodeRef parent) -> void {
        const auto has_stayed = [&](NodeRef ref) {
            const NodeRef former = verdicts_[ref].before, former_parent = verdicts_[parent].before;
            return former != root && before_.parent(former) == former_parent;
        };
        std::vector<uint32_t> order;
        for (NodeRef ref = after.first_child(parent); ref != root; ref = after.next_sibling(ref))
            if (has_stayed(ref)) order.push_back(ranks[verdicts_[ref].before]);
        const std::vector<bool> in_order = longest_rising(order);
        size_t next = 0;
        for (NodeRef ref = after.first_child(parent); ref != root; ref = after.next_sibling(ref)) {
            Difference own = verdicts_[ref];
            remains[own.before] = true;
            own.moved = own.before != root && !has_stayed(ref);
            own.reordered = has_stayed(ref) && !in_order[next++];
            if (own.before == root || own.edited || own.moved || own.reordered) differences.push_back(own);
            if (after.has_children(ref)) self(self, ref);
        }
    };
    walk(walk, root);
    before_.for_each_below(root, [&](NodeRef ref) {
        if (!remains[ref]) differences.push_back({.before = ref});
    });
    return differences;
}

std::string node_title(const Node& node) {
    const std::string name = display_name(node), title = fmt::format("{} {}", path_to("", type_name(node)), node.id);
    return name == type_name(node) ? title : title + " " + shown(encoded_text(name));
}

Lines details_of(const Map& before, const Map& after, const Difference& difference) {
    if (difference.before == root || difference.after == root) {
        const Map& map = difference.after == root ? before : after;
        const NodeRef ref = std::max(difference.before, difference.after);
        return map.parent(ref) == root ? Lines() : Lines{whereabouts(map, ref)};
    }
    Lines lines;
    if (difference.edited) lines = content_differences(before.node(difference.before), after.node(difference.after));
    if (difference.moved)
        lines.push_back(fmt::format("moved from {} into {}", node_title(before.node(before.parent(difference.before))),
                                    node_title(after.node(after.parent(difference.after)))));
    if (difference.reordered) lines.emplace_back("reordered among its siblings");
    return lines;
}

Lines header_differences(const MapHeader& before, const MapHeader& after) {
    Lines lines;
    const auto settings_of = [](MapHeader header) { return set_conflicts(header.properties, {}), encoded(header); };
    value_differences(settings_of(before), settings_of(after), "", lines);
    if (const size_t old = conflicts_in(before.properties).size(), now = conflicts_in(after.properties).size();
        old != now)
        lines.push_back(fmt::format("open merge conflicts: {} -> {}", old, now));
    if (!same_bake(before, after))
        lines.emplace_back(after.attachments->light_map.empty()    ? "lightmap: removed"
                           : before.attachments->light_map.empty() ? "lightmap: added"
                                                                   : "lightmap: baked again");
    if (unknown_chunks_of(before) != unknown_chunks_of(after)) lines.emplace_back("another program's chunks differ");
    return lines;
}

std::string describe_differences(const Map& before, const Map& after) {
    const auto append = [](std::string& text, std::string_view verb, const std::string& title, const Lines& lines) {
        text.append(verb).append(" ").append(title) += '\n';
        for (const std::string& line : lines) text.append("    ").append(line) += '\n';
    };
    std::string text;
    if (const Lines lines = header_differences(before.header(), after.header()); !lines.empty())
        append(text, "changed", "map", lines);
    const std::vector<Difference> differences = Comparison(before).with(after);
    append_each(text, differences.size(), [&](std::string& into, size_t k) {
        const Difference& own = differences[k];
        append(into,
               own.before == root  ? "added"
               : own.after == root ? "removed"
                                   : "changed",
               node_title(own.after == root ? before.node(own.before) : after.node(own.after)),
               details_of(before, after, own));
    });
    return text;
}

std::string outline_of(const Map& map) {
    if (map.node_count() == 0) return {};
    std::string text = "map\n";
    append_outline(text, encoded(map.header()), "");
    if (!map.header().attachments->light_map.empty())
        text += fmt::format("    lightmap: {}\n", bake_summary(map.header()));
    std::vector<NodeRef> refs;
    map.for_each_below(root, [&](NodeRef ref) { refs.push_back(ref); });
    append_each(text, refs.size(), [&](std::string& into, size_t k) {
        into += node_title(map.node(refs[k]));
        if (const NodeRef parent = map.parent(refs[k]); parent != root)
            into += fmt::format(" in {} {}", type_name(map.node(parent)), map.node(parent).id);
        append_outline(into += '\n', encoded(map.node(refs[k])), "");
    });
    return text;
}

}  // namespace trowel
