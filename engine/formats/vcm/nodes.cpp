#include "engine/formats/vcm/nodes.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/vcm/rewriting.h"

namespace trowel::vcm {
namespace {

/// The worldspawn key by which a project knows to offer a content pack's textures.
constexpr const char* worldspawn_key = "trowel_vcm";

}  // namespace

Source source_of(const Node& node) {
    if (!node.extras || node.extras->unknown.size() != 4) return {};
    const UnknownKeys& keys = node.extras->unknown;
    return {keys[0].value, keys[1].value, keys[2].value, keys[3].value};
}

bool is_pivot(const Node& node) {
    return node.kind() == NodeKind::mesh && node.polygons()->faces.empty();
}

Vec3 pivot_of(const Map& map, NodeRef bone) {
    return map.node(map.first_child(bone)).bounds.min;
}

Frame frame_around(const Map& map, NodeRef ref) {
    const NodeRef parent = map.parent(ref);
    if (map.kind(parent) != NodeKind::group) return {};
    return ElementReader(value_of(map)->element_of(map.node(parent)).element())
        .bone()
        .within(frame_around(map, parent));
}

std::vector<std::string> Value::extensions() const {
    if (layout.spelling == Spelling::xml) return {".xml", ".vcm"};
    return {".vcm", ".xml"};
}

Result<std::string> Value::bytes(const Path& file) const {
    std::string own = text();
    if (spelling_of(file) == layout.spelling) return own;
    const Syntax syntax = parse(own, layout.spelling);
    if (syntax.failure)
        return Error{"text with an error cannot be put in the other spelling: " + contents().findings[0].placed()};
    return respelled(own, syntax, layout.spelling);
}

size_t Value::footprint() const {
    constexpr size_t changed_tile = 12000;
    return changed_tile + nodes.next_ref() / 16 + (unreadable ? unreadable->size() : 0);
}

Result<Edit> Value::follow(const Map& before, const Map& after, const Edit& edit) const {
    Editing editing(after);
    if (const Status written = editing.follow(before, edit); !written) return written.error();
    return editing.finish();
}

std::vector<Problem> Value::problems() const {
    std::vector<Problem> problems;
    for (const Note& note : notes_on(contents()))
        problems.push_back({.is_error = note.is_error(), .message = note.text});
    return problems;
}

Status Value::check_readable() const {
    return unreadable ? Error{"Mend the text first: " + contents().findings[0].placed() + "."} : Status();
}

std::string Value::text(const std::function<void(NodeRef, size_t, size_t)>& visit) const {
    if (unreadable) return *unreadable;
    std::string whole;
    const auto write = [&](const auto& self, NodeRef ref) -> void {
        if (!nodes.node(ref).extras) return;
        const UnknownKeys& keys = nodes.node(ref).extras->unknown;
        const size_t begin = (whole += keys[0].value).size();
        whole += keys[1].value;
        for (NodeRef child = nodes.first_child(ref); child != root; child = nodes.next_sibling(child))
            self(self, child);
        whole += keys[2].value;
        if (visit && nodes.kind(ref) != NodeKind::foreign && nodes.kind(ref) != NodeKind::layer)
            visit(ref, begin, whole.size());
        whole += keys[3].value;
    };
    write(write, nodes.first_child(root));
    return whole;
}

const Value* value_of(const Map& map) {
    return dynamic_cast<const Value*>(map.header().model.get());
}

Map show(std::string text, Spelling spelling) {
    Map map = new_map();
    const auto empty = std::make_shared<Value>();
    empty->layout.spelling = spelling;
    map.apply({.header = std::make_shared<MapHeader>(MapHeader{.properties = {{worldspawn_key, ""}}, .model = empty})});
    Editing editing(map);
    editing.set_text(std::move(text));
    map = editing.map();
    map.apply({.header = editing.finish().header});
    return map;
}

}  // namespace trowel::vcm
