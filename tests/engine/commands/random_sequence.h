#pragma once

#include <fmt/format.h>

#include <set>

#include "engine/geometry/brush.h"
#include "engine/scripting/reference.h"
#include "tests/support/support.h"

namespace trowel::test {

constexpr int commands_a_sequence = 25;

inline bool is_flawed(const Node& node) {
    return node.as<Brush>() && find_flaw(*node.polygons()) != BrushFlaw::none;
}

/// Runs random commands of the whole table, and keeps them as a script that does the same.
class Sequence {
public:
    Sequence(const CommandTable& table, const Document& start, uint64_t seed)
        : table_(table), document_(start.scratch_copy()), rng_(seed) {}

    /// Only runs them.
    void play() {
        const size_t most_nodes = 2 * map().node_count() + 2000;
        while (fault_.empty() && done < commands_a_sequence && map().node_count() < most_nodes) {
            if (chance(document_->selection().empty() ? 0.9 : 0.15)) select_something();
            const Command& command = any(table_.all());
            const bool shapes = command.menu.starts_with("Brush") || command.menu == "Object";
            if (!precondition(command, *document_) || (!shapes && chance(0.65))) continue;
            Args args;
            for (const Param& param : command.params)
                if (chance(param.optional ? 0.5 : 0.85)) args[param.name] = value_for(param);
            call(command.id, args);
            ++done;
        }
    }

    /// What went wrong, or nothing. `saved` is the text of the map that it starts from.
    std::string run(const std::string& saved) {
        play();
        if (!fault_.empty()) return fault_;
        const std::string edited = saved_text(map());
        if (const auto read = read_map(edited, "the result"); !read) return read.error().message;
        int steps = 0;
        for (; !document_->undo_label().empty(); ++steps) document_->undo();
        if (saved_text(map()) != saved) return "undoing everything gives another file";
        while (steps-- > 0) document_->redo();
        return saved_text(map()) == edited ? "" : "redoing everything gives another file";
    }

    const Map& map() const { return document_->map(); }

    std::string script;
    int done = 0;
    std::set<std::string> accepted;  ///< The commands that were not refused.

private:
    bool chance(double share) { return rng_.uniform(0, 1) < share; }
    template <class List>
    const typename List::value_type& any(const List& list) {
        return list[rng_.between(0, static_cast<int>(list.size()) - 1)];
    }

    /// One of the newest as often as not, so that commands work on each other's results.
    NodeRef any_node() {
        const int last = static_cast<int>(map().next_ref()) - 1;
        NodeRef ref = rng_.between(chance(0.5) ? std::max(1, last - 12) : 1, last);
        while (!map().contains(ref)) ref = rng_.between(1, last);
        return ref;
    }

    /// A corner of the selection or of some node, or a point in it.
    Vec3 any_point() {
        const std::vector<NodeRef>& selected = document_->selection().objects;
        const NodeRef ref = selected.empty() ? any_node() : any(selected);
        const Polygons* shape = map().node(ref).polygons();
        if (shape && !shape->vertices.empty() && chance(0.5)) return any(shape->vertices);
        const Box box = document_->scene().own_bounds(ref);
        return box.empty() ? any_offset(256) : box.center() + box.size() * any_offset(0.5);
    }

    Vec3 any_offset(double most) {
        return {rng_.uniform(-most, most), rng_.uniform(-most, most), rng_.uniform(-most, most)};
    }

    /// Small enough to make slivers and nearly parallel planes.
    double hair() { return std::pow(10, rng_.uniform(-7, -1)); }

    Value value_for(const Param& param) {
        if (!param.choices.empty()) return any(param.choices);
        if (std::holds_alternative<bool>(param.fallback)) return chance(0.5);
        if (const auto* usual = std::get_if<double>(&param.fallback))
            return any(std::array{*usual * rng_.uniform(0.2, 3), *usual + hair(), hair(), rng_.uniform(-360, 360),
                                  1.0 * rng_.between(-1, 9), 1.0 * rng_.between(1, 24),
                                  static_cast<double>(map().node(any_node()).id), 15.0 * rng_.between(-6, 6),
                                  chance(0.2) ? 1e15 : 1});
        if (const auto* usual = std::get_if<Vec3>(&param.fallback))
            return any(std::array{any_point(), any_point() + any_offset(hair()), snapped(any_point(), 16),
                                  snapped(any_offset(96), 16), any_offset(2), *usual + any_offset(hair()),
                                  unit_axis(rng_.between(0, 2)) + any_offset(chance(0.5) ? hair() : 0),
                                  any_offset(chance(0.2) ? 1e15 : 256)});
        if (param.name == "points") {
            std::string points;
            for (int count = rng_.between(3, 12); count > 0; --count) {
                const Vec3 point = any_point() + any_offset(chance(0.5) ? hair() : 0);
                points += fmt::format("{} {} {}{}", point.x, point.y, point.z, count > 1 ? ", " : "");
            }
            return points;
        }
        if (std::holds_alternative<std::string>(param.fallback))
            return std::string(any(std::array{"", "proto/grey", "wood/planks", "special/clip", "trim/sheet", "light",
                                              "Default", "Landscape", "e", "Дверь 1", "prefab.gtm"}));
        std::vector<NodeId> ids(rng_.between(0, 3));
        for (NodeId& id : ids) id = chance(0.8) ? map().node(any_node()).id : rng_.between(-1, 6);
        return ids;
    }

    /// Faces, or an object with some of its neighbours, and perhaps corners of those.
    void select_something() {
        const NodeRef first = any_node();
        std::vector<NodeId> ids = {map().node(first).id};
        const Box around = document_->scene().own_bounds(first);
        const size_t most = rng_.between(1, 4);
        document_->scene().index().search([&](const Box& box) { return box.touches(around); },
                                          [&](NodeRef ref) {
                                              if (ids.size() < most && chance(0.5)) ids.push_back(map().node(ref).id);
                                          });
        if (chance(0.3)) {
            std::vector<NodeId> faces(ids.size());
            for (NodeId& face : faces) face = rng_.between(1, 5);
            call("select.faces", {{"ids", ids}, {"faces", faces}});
            return;
        }
        call("select", {{"ids", ids}});
        if (!chance(0.25)) return;
        const Vec3 a = any_point(), b = any_point();
        call("corners.select", {{"min", glm::min(a, b) - 0.01}, {"max", glm::max(a, b) + 0.01}});
    }

    void call(const std::string& id, const Args& args) {
        if (!fault_.empty()) return;
        std::string values;
        for (const auto& [name, value] : args) values += fmt::format("[\"{}\"] = {}, ", name, literal(value));
        script += fmt::format("pcall(cmd, \"{}\", {{{}}})\n", id, values);
        CAPTURE(id, values);  // For a crash.
        if (const std::string fault = fault_of(id, args); !fault.empty()) fault_ = id + " " + fault;
    }

    std::string fault_of(const std::string& id, const Args& args) {
        const uint64_t state = document_->state();
        const Selection selection = document_->selection();
        if (!table_.run(id, *document_, args))
            return document_->state() == state && document_->selection() == selection ? ""
                                                                                      : "fails, but changes things";
        accepted.insert(id);
        for (const NodeRef ref : document_->take_changed_nodes()) {
            if (!map().contains(ref)) continue;
            const Node& node = map().node(ref);
            if (is_flawed(node))
                return fmt::format("leaves brush {}, which {}", node.id, describe(find_flaw(*node.polygons())));
            if (!node.bounds.empty() && !std::isfinite(glm::length(node.bounds.size())))
                return fmt::format("leaves node {} with no finite size", node.id);
        }
        return pruned(map(), document_->selection()) == document_->selection() ? "" : "selects what cannot be edited";
    }

    const CommandTable& table_;
    const std::unique_ptr<Document> document_;
    Rng rng_;
    std::string fault_;
};

}  // namespace trowel::test
