// Keeps a model's nodes and their text in step, whichever of the two is edited.

#include <fmt/format.h>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>

#include <algorithm>
#include <set>

#include "engine/core/limits.h"
#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"
#include "engine/formats/vcm/forms.h"
#include "engine/formats/vcm/rewriting.h"
#include "engine/geometry/brush.h"

namespace trowel::vcm {
namespace {

constexpr std::string_view spaces = " \t\r\n\f";
constexpr double same_place = 1e-6;

const Error too_far{"That is further out than a model can reach."};

std::string indent_in(std::string_view lead) {
    return std::string(lead.substr(lead.rfind('\n') + 1));
}

Transform inverse(const Transform& transform) {
    const Mat3 linear = glm::inverse(transform.linear);
    return {linear, -(linear * transform.translation)};
}

std::vector<NodeRef> children_of(const Map& map, NodeRef parent) {
    std::vector<NodeRef> children;
    for (NodeRef child = map.first_child(parent); child != root; child = map.next_sibling(child))
        children.push_back(child);
    return children;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
}

}  // namespace

ElementText Value::element_of(const Node& node) const {
    const Source source = source_of(node);
    return {source.text + source.tail, layout, indent_in(source.lead)};
}

/// A bone or a primitive, or without an element the comments and whatever else lies between two of those.
struct Editing::Piece {
    const Element* element = nullptr;
    Source source;
};

Editing::Editing(const Map& map) : map_(map), value_(*value_of(map)) {}

Edit Editing::finish() {
    value_.nodes = map_;
    value_.nodes.apply({.header = std::make_shared<MapHeader>()});  // Or each value would hold all the earlier ones.
    auto header = std::make_shared<MapHeader>(map_.header());
    header->model = std::make_shared<Value>(value_);
    edit_.header = std::move(header);
    return std::move(edit_);
}

void Editing::apply(Change change) {
    edit_.changes.push_back(change);
    map_.apply({.changes = {std::move(change)}});
}

NodeRef Editing::put(NodeRef ref, Node node, const Source& source, NodeRef parent, NodeRef before) {
    const bool is_new = ref == root;
    node.id = is_new ? map_.next_id() : map_.node(ref).id;
    node.hidden = !is_new && map_.node(ref).hidden;
    node.locked = !is_new && map_.node(ref).locked;
    if (!is_pivot(node))
        node.extras = std::make_shared<NodeExtras>(NodeExtras{
            .label = node.extras ? node.extras->label : "",
            .unknown = {
                {"lead", source.lead}, {"text", source.text}, {"tail", source.tail}, {"comment", source.comment}}});
    if (is_new) ref = map_.next_ref();
    apply({ref, seal(std::move(node)), is_new ? parent : Change::stays, before});
    return ref;
}

void Editing::put_source(NodeRef ref, const Source& source) {
    put(ref, map_.node(ref), source);
}

void Editing::remove(NodeRef ref) {
    while (map_.has_children(ref)) remove(map_.first_child(ref));
    apply({.ref = ref});
}

std::optional<Frame> Editing::put_element(NodeRef& ref, const Element& element, const Source& source,
                                          const Frame& frame, NodeRef parent, NodeRef before) {
    ElementReader reader(element, value_.convention);
    if (reader.is_primitive()) {
        const std::vector<Polygon> polygons = reader.polygons(frame);
        if (reader.failed()) return std::nullopt;
        const auto named = std::make_shared<NodeExtras>(NodeExtras{.label = element.name});
        ref = put(ref, {.content = content_for(polygons), .extras = named}, source, parent, before);
        return frame;
    }
    const BoneShape bone = reader.bone();
    if (reader.failed()) return std::nullopt;
    const Frame inner = bone.within(frame);
    // Tools carry a group's transform along, which is how `follow` learns where a bone has gone.
    glm::dmat4 matrix(to_map(inner).linear);
    matrix[3] = glm::dvec4(to_map(inner).translation, 1);
    ref = put(ref, {.content = Group{.name = as_utf8(bone.name), .transform = {&matrix[0][0], &matrix[0][0] + 16}}},
              source, parent, before);
    const Vec3 pivot = bone.name.empty() ? to_map(inner).translation : inner.pivot * units_per_block;
    const NodeRef first = map_.first_child(ref);
    put(first != root && is_pivot(map_.node(first)) ? first : root, {.content = Mesh{{.vertices = {tidy(pivot)}}}}, {},
        ref, first);
    return inner;
}

std::vector<Editing::Piece> Editing::pieces_in(const Element& parent, std::string_view text, std::string& tail) const {
    std::vector<Piece> pieces;
    size_t reached = parent.body_begin;
    const auto part = [&](size_t begin, size_t end) { return std::string(text.substr(begin, end - begin)); };
    // Returns the blanks just before `end`.
    const auto pass_to = [&](size_t end) {
        const std::string_view between = text.substr(reached, end - reached);
        const size_t first = between.find_first_not_of(spaces), last = between.find_last_not_of(spaces) + 1;
        if (last > 0)
            pieces.push_back({.source = {part(reached, reached + first), part(reached + first, reached + last)}});
        return std::string(between.substr(last));
    };
    const bool is_xml = value_.layout.spelling == Spelling::xml;
    for (const Element& element : parent.children) {
        if (!ElementReader(element).is_primitive() && element.name != "bone") continue;
        const bool holds_others = element.name == "bone" && element.body_begin > 0;
        Source source{pass_to(element.begin), part(element.begin, holds_others ? element.body_begin : element.end)};
        reached = element.end;
        const std::string_view rest = text.substr(std::min(text.find_first_not_of(" \t", reached), text.size()));
        if (rest.starts_with(is_xml ? "<!--" : "#")) {
            const std::string_view comment = rest.substr(0, is_xml ? rest.find("-->") + 3 : rest.find_first_of("\r\n"));
            reached = text.size() - rest.size() + comment.size();
            source.comment = part(element.end, reached);
        }
        pieces.push_back({&element, std::move(source)});
    }
    tail = pass_to(parent.body_end);
    tail += part(parent.body_end, parent.end);
    return pieces;
}

NodeRef Editing::put_piece(NodeRef ref, const Piece& piece, std::string_view text, const Frame& frame, bool anew,
                           NodeRef parent, NodeRef before) {
    Source source = piece.source;
    const bool is_bone = piece.element && piece.element->name == "bone";
    const std::vector<Piece> inner =
        is_bone && piece.element->body_begin > 0 ? pieces_in(*piece.element, text, source.tail) : std::vector<Piece>();
    // A node never changes between text, bone and primitive, so that whoever lists them hears of it.
    if (ref != root && (map_.has_children(ref) != is_bone || (map_.kind(ref) == NodeKind::foreign) != !piece.element))
        remove(std::exchange(ref, root));
    const Source old = ref == root ? Source() : source_of(map_.node(ref));
    anew |= ref == root || old.text != source.text;
    const bool stays = !anew && old.lead == source.lead && old.tail == source.tail && old.comment == source.comment;
    if (stays && !is_bone) return ref;

    std::optional<Frame> within;
    if (piece.element)
        within = stays ? ElementReader(*piece.element).bone().within(frame)
                       : put_element(ref, *piece.element, source, frame, parent, before);
    if (within && is_bone) put_children(ref, inner, text, *within, anew);
    if (within) return ref;
    // What has an error is kept as text, and not shown.
    if (ref != root) remove(ref);
    if (is_bone)
        source = {source.lead,
                  std::string(text.substr(piece.element->begin, piece.element->end - piece.element->begin)), "",
                  source.comment};
    return put(root, {.content = Foreign{}}, source, parent, before);
}

void Editing::put_children(NodeRef parent, std::span<const Piece> pieces, std::string_view text, const Frame& frame,
                           bool anew) {
    std::vector<NodeRef> old = children_of(map_, parent);
    std::erase_if(old, [&](NodeRef ref) { return is_pivot(map_.node(ref)); });
    // Pieces are paired with nodes from the end while their text agrees, and the rest from the start.
    size_t kept = 0;
    while (kept < std::min(old.size(), pieces.size()) &&
           source_of(map_.node(old[old.size() - 1 - kept])).text == pieces[pieces.size() - 1 - kept].source.text)
        ++kept;
    const size_t old_front = old.size() - kept, front = pieces.size() - kept;
    for (size_t k = front; k < old_front; ++k) remove(old[k]);
    const NodeRef first_kept = kept > 0 ? old[old_front] : root;
    for (size_t k = 0; k < pieces.size(); ++k) {
        const NodeRef ref = k >= front ? old[k - front + old_front] : k < old_front ? old[k] : root;
        put_piece(ref, pieces[k], text, frame, anew, parent, ref == root ? first_kept : map_.next_sibling(ref));
    }
}

void Editing::set_text(std::string text) {
    const Syntax syntax = parse(text, value_.layout.spelling);
    value_.layout = layout_of(text, value_.layout.spelling);
    if (syntax.failure) {
        value_.unreadable = std::make_shared<std::string>(std::move(text));
        return;
    }
    value_.unreadable.reset();
    const auto stated = stated_convention(text, syntax);
    const Convention convention = stated ? stated->first : Convention::v0_32;
    const bool anew = std::exchange(value_.convention, convention) != convention;

    const Element& top = syntax.top;
    const bool has_body = value_.layout.spelling == Spelling::at_signs || top.body_begin > 0;
    Source source{.text = text.substr(0, has_body ? top.body_begin : top.end), .comment = text.substr(top.end)};
    const std::vector<Piece> pieces = has_body ? pieces_in(top, text, source.tail) : std::vector<Piece>();
    put_source(map_.first_child(root), source);
    put_children(map_.first_child(root), pieces, text, {}, anew);
}

Status Editing::rewrite(NodeRef ref, const ElementText& text, const Frame& frame) {
    Source source = source_of(map_.node(ref));
    const Element& element = text.element();
    const size_t split = element.name == "bone" && element.body_begin > 0 ? element.body_begin : text.text().size();
    source.text = text.text().substr(0, split);
    source.tail = text.text().substr(split);
    return put_element(ref, element, source, frame) ? Status() : too_far;
}

Status Editing::refresh(NodeRef ref, const Frame& frame) {
    if (map_.kind(ref) != NodeKind::group) return {};
    const Frame inner = ElementReader(value_.element_of(map_.node(ref)).element()).bone().within(frame);
    for (const NodeRef child : children_of(map_, ref)) {
        if (map_.kind(child) == NodeKind::foreign || is_pivot(map_.node(child))) continue;
        if (Status done = rewrite(child, value_.element_of(map_.node(child)), inner); !done) return done;
        if (Status done = refresh(child, inner); !done) return done;
    }
    return {};
}

Status Editing::change(NodeRef ref, const std::function<void(ElementText&)>& change) {
    if (Status readable = value_.check_readable(); !readable) return readable;
    ElementText text = value_.element_of(map_.node(ref));
    change(text);
    std::vector<Remark> remarks;
    ElementReader reader(text.element(), value_.convention, &remarks);
    reader.is_primitive() ? void(reader.polygons({})) : void(reader.bone());
    if (reader.failed())
        return Error{"That cannot be written: " + std::ranges::find_if(remarks, &Remark::is_error)->text + "."};
    const Frame frame = frame_around(map_, ref);
    const Status done = rewrite(ref, text, frame);
    return done ? refresh(ref, frame) : done;
}

Result<std::vector<NodeRef>> Editing::insert(NodeRef parent, std::string_view elements) {
    if (const Status readable = value_.check_readable(); !readable) return readable.error();
    std::string text(elements);
    Syntax syntax = parse(text, Spelling::at_signs);
    if (syntax.failure)
        return Error{"That is no VCM text: " + read(text, Spelling::at_signs).findings[0].placed() + "."};
    if (!stated_convention(text, syntax)) text = marked(std::move(text), Spelling::at_signs, value_.convention);
    syntax = parse(text = converted(text, Spelling::at_signs, value_.convention), Spelling::at_signs);
    if (value_.layout.spelling == Spelling::xml)
        syntax = parse(text = respelled(text, syntax, Spelling::at_signs), Spelling::xml);
    std::string tail;
    std::vector<NodeRef> added, bones;
    for (Piece& piece : pieces_in(syntax.top, text, tail)) {
        if (!piece.element) continue;
        const NodeRef ref = put_piece(root, piece, text, {}, true, parent, root);
        if (map_.kind(ref) == NodeKind::foreign) return Error{"That VCM text has an error."};
        added.push_back(ref);
        lay_out(ref);
        // It was shown where the text puts it, and stays there whatever the bones around it do.
        if (const Status done = settle(ref, frame_around(map_, ref)); !done) return done.error();
        map_.for_each_within(ref, [&](NodeRef inner) {
            if (map_.kind(inner) == NodeKind::group) bones.push_back(inner);
        });
    }
    if (added.empty()) return Error{"That text has no box, rect, tri or bone."};
    rename_repeats(bones);
    return added;
}

std::string Editing::indent_within(NodeRef parent) const {
    if (map_.kind(parent) == NodeKind::layer) return value_.layout.spelling == Spelling::xml ? value_.layout.step : "";
    return indent_in(source_of(map_.node(parent)).lead) + value_.layout.step;
}

void Editing::open(NodeRef parent) {
    Source source = source_of(map_.node(parent));
    const size_t closer = std::min(source.tail.find_first_not_of(spaces), source.tail.size());
    if (source.tail.find('\n') < closer) return;
    const bool is_layer = map_.kind(parent) == NodeKind::layer, is_xml = value_.layout.spelling == Spelling::xml;
    if (source.tail.empty() && is_xml) {
        source.text.replace(source.text.size() - 2, 2, ">");
        source.tail = is_layer ? "</model>" : "</bone>";
    } else if (source.tail.empty() && !is_layer) {
        source.text += " {";
        source.tail = "}";
    }
    source.tail.replace(0, closer, value_.layout.line_end + indent_in(source.lead));
    put_source(parent, source);
}

void Editing::lay_out(NodeRef ref) {
    const NodeRef parent = map_.parent(ref), next = map_.next_sibling(ref);
    open(parent);
    const std::string from = '\n' + indent_in(source_of(map_.node(ref)).lead), indent = indent_within(parent);
    const std::string line = value_.layout.line_end + indent;
    std::vector<NodeRef> refs;
    map_.for_each_within(ref, [&](NodeRef inner) { refs.push_back(inner); });
    for (const NodeRef inner : refs) {
        Source source = source_of(map_.node(inner));
        for (std::string* part : {&source.lead, &source.text, &source.tail}) {
            replace_all(*part, "\r\n", "\n");
            replace_all(*part, from, '\n' + indent);
            replace_all(*part, "\n", value_.layout.line_end);
        }
        const bool starts_file = map_.first_child(parent) == ref && indent.empty();
        if (inner == ref) source.lead = starts_file ? "" : line;
        put_source(inner, source);
    }
    if (next == root) return;
    if (Source source = source_of(map_.node(next)); source.lead.find('\n') == std::string::npos)
        put_source(next, (source.lead = line, source));
}

/// What followed a node that has left takes over its line, which may be all that ends a comment.
void Editing::close_gap(const Map& before, NodeRef gone) {
    const NodeRef parent = before.parent(gone);
    if (!map_.contains(parent)) return;
    const auto stays = [&](NodeRef ref) { return map_.contains(ref) && map_.parent(ref) == parent; };
    NodeRef next = before.next_sibling(gone);
    if (next != root && !stays(next)) return;  // The last of a run that has left does it.
    if (next == root)
        return map_.kind(parent) == NodeKind::layer && source_of(map_.node(parent)).tail.empty() ? void()
                                                                                                 : open(parent);
    Source source = source_of(map_.node(next));
    const bool starts_file = map_.first_child(parent) == next && indent_within(parent).empty();
    if (!starts_file && source.lead.find('\n') != std::string::npos) return;
    source.lead = starts_file ? "" : value_.layout.line_end + indent_within(parent);
    put_source(next, source);
}

/// The game draws only one of several bones with one name.
void Editing::rename_repeats(std::span<const NodeRef> bones) {
    if (bones.empty()) return;
    std::multiset<std::string> names{"root"};
    map_.for_each_below(root, [&](NodeRef ref) {
        if (map_.kind(ref) == NodeKind::group) names.insert(map_.node(ref).as<Group>()->name);
    });
    for (const NodeRef ref : bones) {
        std::string name = map_.node(ref).as<Group>()->name;
        if (name.empty() || names.count(name) == 1) continue;
        names.erase(names.find(name));
        const size_t digits = name.find_last_not_of("0123456789");
        const std::string stem = digits != std::string::npos && name[digits] == '_' ? name.substr(0, digits) : name;
        for (int number = 2; names.contains(name); ++number) name = fmt::format("{}_{}", stem, number);
        names.insert(name);
        ElementText text = value_.element_of(map_.node(ref));
        text.set("name", name, Form::text);
        static_cast<void>(rewrite(ref, text, frame_around(map_, ref)));  // Only its name differs.
    }
}

Status Editing::settle(NodeRef ref, const Frame& frame) {
    const Node& node = map_.node(ref);
    if (node.kind() == NodeKind::foreign) return {};
    if (is_pivot(node))
        return map_.first_child(map_.parent(ref)) == ref && map_.kind(map_.parent(ref)) == NodeKind::group
                   ? Status()
                   : (remove(ref), Status());
    if (depth_of(map_, ref) > limits::vcm_depth - 3)
        return Error{fmt::format("Bones nest {} deep at most.", limits::vcm_depth - 4)};
    if (node.kind() == NodeKind::group) return settle_bone(ref, frame);
    if (!node.polygons()) return Error{"A model holds only boxes, rects, tris and bones."};
    return source_of(node).text.empty() ? settle_new_shape(ref, frame) : settle_primitive(ref, frame);
}

Status Editing::settle_bone(NodeRef ref, const Frame& frame) {
    const Group group = *map_.node(ref).as<Group>();
    ElementText text = value_.element_of(map_.node(ref));
    if (as_utf8(ElementReader(text.element()).text("name")) != group.name)
        group.name.empty() ? text.erase("name") : text.set("name", group.name, Form::text);
    glm::dmat4 matrix(1);
    std::ranges::copy(group.transform, &matrix[0][0]);
    place_bone(text, frame, {Mat3(matrix) / units_per_block, Vec3(matrix[3]) / units_per_block});
    if (Status done = rewrite(ref, text, frame); !done) return done;
    const Frame inner = ElementReader(text.element()).bone().within(frame);
    for (const NodeRef child : children_of(map_, ref))
        if (Status done = settle(child, inner); !done) return done;
    return {};
}

Status Editing::settle_primitive(NodeRef ref, const Frame& frame) {
    const NodePtr node = map_.shared(ref);
    const Polygons& shape = *node->polygons();
    ElementText text = value_.element_of(*node);
    const std::vector<Polygon> sides = ElementReader(text.element(), value_.convention).polygons(frame);
    const Node written{.content = content_for(sides)};
    std::vector<Vec3> corners = corners_of(shape, sides.size());
    if (corners.size() != written.polygons()->vertices.size())
        return Error{fmt::format("A {0} has to stay a {0}.", text.element().name)};
    if (Status done = take_materials(text, value_.convention, shape, sides); !done) return done;

    // A mirror reverses the faces of a mesh, whose corners keep their order.
    const bool mirrored = node->kind() == NodeKind::mesh && shape.indices[0] != 0;
    const auto is_near = [](const Vec3& a, const Vec3& b) {
        return glm::distance(a, b) < same_place * units_per_block;
    };
    if (mirrored || !std::ranges::equal(corners, written.polygons()->vertices, is_near)) {
        const Transform to_bone = inverse(to_map(frame));
        for (Vec3& corner : corners) corner = to_bone(corner);
        if (Status done = reshape(text, value_.convention, corners, mirrored); !done) return done;
    }
    return rewrite(ref, text, frame);
}

Status Editing::settle_new_shape(NodeRef ref, const Frame& frame) {
    if (!(std::abs(glm::determinant(frame.handed_down.linear)) > 1e-12))
        return Error{"That bone is scaled to nothing."};
    Source source = source_of(map_.node(ref));
    const std::string indent = indent_in(source.lead);
    const std::vector<ElementText> elements =
        elements_for(polygons_of(*map_.node(ref).polygons(), inverse(to_map(frame))), value_.layout, value_.convention,
                     indent, true);
    if (elements.empty()) return Error{fmt::format("Choose a texture other than {} first.", no_side)};
    if (elements.size() == 1) return rewrite(ref, elements[0], frame);
    // An unnamed bone holds the faces of any other shape together.
    ElementText bone = ElementText::make("bone", value_.layout, indent);
    bone.open();
    if (Status done = rewrite(ref, bone, frame); !done) return done;
    for (const ElementText& element : elements) {
        NodeRef added = root;
        if (!put_element(added, element.element(),
                         {value_.layout.line_end + indent + value_.layout.step, element.text()}, frame, ref))
            return too_far;
    }
    return {};
}

Status Editing::follow(const Map& before, const Edit& edit) {
    if (Status readable = value_.check_readable(); !readable) return readable;
    const NodeRef layer = before.first_child(root);
    std::set<NodeRef> changed, placed;
    std::vector<NodeRef> bones;
    for (const Change& change : edit.changes) {
        if (change.ref == layer || change.parent == root) return Error{"A model has no layers."};
        if (!map_.contains(change.ref)) continue;
        changed.insert(change.ref);
        if (change.parent != Change::stays) placed.insert(change.ref);
    }
    for (const NodeRef ref : changed) {
        const Group* group = map_.node(ref).as<Group>();
        if (!group) continue;
        if (!before.contains(ref) || before.node(ref).as<Group>()->name != group->name) bones.push_back(ref);
        if (source_of(map_.node(ref)).text.empty())
            put_source(ref, {.text = ElementText::make("bone", value_.layout).text()});
    }
    for (const Change& change : edit.changes) {
        if (!before.contains(change.ref) || (change.node && change.parent == Change::stays)) continue;
        close_gap(before, change.ref);
        // A bone gets its pivot back.
        if (const NodeRef bone = before.parent(change.ref); is_pivot(before.node(change.ref)) && map_.contains(bone))
            changed.insert(bone);
    }
    const auto is_topmost = [&](NodeRef ref, const std::set<NodeRef>& among) {
        for (ref = map_.parent(ref); ref != root; ref = map_.parent(ref))
            if (among.contains(ref)) return false;
        return true;
    };
    // Parents go first. What was copied with its parent is laid out with it.
    std::vector<NodeRef> to_lay_out(placed.begin(), placed.end());
    std::ranges::stable_sort(to_lay_out, {}, [&](NodeRef ref) { return depth_of(map_, ref); });
    for (const NodeRef ref : to_lay_out)
        if (!is_pivot(map_.node(ref)) &&
            (before.contains(ref) || source_of(map_.node(ref)).text.empty() || !placed.contains(map_.parent(ref))))
            lay_out(ref);
    for (const NodeRef ref : changed)
        if (map_.contains(ref) && is_topmost(ref, changed))
            if (Status done = settle(ref, frame_around(map_, ref)); !done) return done;
    rename_repeats(bones);
    return {};
}

}  // namespace trowel::vcm
