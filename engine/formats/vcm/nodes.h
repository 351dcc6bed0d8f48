#pragma once

// A VCM model as a map. Bones are groups, and primitives are brushes or meshes. Every node carries its own piece of the
// text, so the text is the nodes in order, and an edit costs only what it touches.

#include "engine/formats/vcm/vcm.h"
#include "engine/map/model_value.h"

namespace trowel::vcm {

/// A map unit is a texel of an ordinary block.
constexpr double units_per_block = 16;
/// The projections of a model's faces count this many texels a repeat, whatever the image's size.
constexpr double texels_per_repeat = 16;

// Two materials that stand for no texture of that name.
inline constexpr std::string_view no_side = "(no side)";
inline constexpr std::string_view own_slots = "(own slots)";

/// A node's piece of the text. Its children go between `text` and `tail`.
struct Source {
    std::string lead;  ///< Blanks.
    std::string text, tail;
    std::string comment;  ///< On the rest of its last line.
};
/// Empty for a bone's pivot, and for a node that has not been written yet.
Source source_of(const Node& node);

/// A bone's first child only marks its pivot, which keeps an empty bone in being and gives it bounds.
bool is_pivot(const Node& node);
/// In map units.
Vec3 pivot_of(const Map& map, NodeRef bone);
/// What the bones around `ref` do to it.
Frame frame_around(const Map& map, NodeRef ref);

class Value : public ModelValue {
public:
    DocumentKind kind() const override { return vcm_document; }
    std::vector<std::string> extensions() const override;
    Result<std::string> bytes(const Path& file) const override;
    size_t footprint() const override;
    Result<Edit> follow(const Map& before, const Map& after, const Edit& edit) const override;
    std::vector<Problem> problems() const override;

    Status check_readable() const;
    /// `visit` is told where each bone and primitive begins and ends in it.
    std::string text(const std::function<void(NodeRef, size_t begin, size_t end)>& visit = {}) const;
    Contents contents() const { return read(text(), layout.spelling); }
    /// The element of a primitive, or of a bone without its children.
    ElementText element_of(const Node& node) const;

    Layout layout;
    Convention convention = Convention::v0_32;
    Map nodes;
    /// Text with a syntax error. The nodes then show the last text without one, and cannot be edited.
    std::shared_ptr<const std::string> unreadable;
};

/// Null unless the map shows a VCM model.
const Value* value_of(const Map& map);

Map show(std::string text, Spelling spelling);

/// Collects changes to a model's text as one edit, which changes its nodes and its value together.
class Editing {
public:
    explicit Editing(const Map& map);

    const Map& map() const { return map_; }
    /// Nodes whose text stays the same keep their handles.
    void set_text(std::string text);
    /// Fails, saying why, if `change` leaves the element with an error, or the text has a syntax error.
    Status change(NodeRef ref, const std::function<void(ElementText&)>& change);
    /// Adds whole elements, written in the `@` spelling, last in a bone or the layer. Returns their nodes.
    Result<std::vector<NodeRef>> insert(NodeRef parent, std::string_view elements);
    /// Writes what `edit` did to the nodes into their text.
    Status follow(const Map& before, const Edit& edit);
    Edit finish();

private:
    struct Piece;

    void apply(Change change);
    NodeRef put(NodeRef ref, Node node, const Source& source, NodeRef parent = Change::stays, NodeRef before = root);
    void remove(NodeRef ref);
    void put_source(NodeRef ref, const Source& source);
    std::vector<Piece> pieces_in(const Element& parent, std::string_view text, std::string& tail) const;
    NodeRef put_piece(NodeRef ref, const Piece& piece, std::string_view text, const Frame& frame, bool anew,
                      NodeRef parent, NodeRef before);
    void put_children(NodeRef parent, std::span<const Piece> pieces, std::string_view text, const Frame& frame,
                      bool anew);
    std::optional<Frame> put_element(NodeRef& ref, const Element& element, const Source& source, const Frame& frame,
                                     NodeRef parent = Change::stays, NodeRef before = root);
    Status rewrite(NodeRef ref, const ElementText& text, const Frame& frame);
    Status refresh(NodeRef ref, const Frame& frame);
    Status settle(NodeRef ref, const Frame& frame);
    Status settle_bone(NodeRef ref, const Frame& frame);
    Status settle_primitive(NodeRef ref, const Frame& frame);
    Status settle_new_shape(NodeRef ref, const Frame& frame);
    std::string indent_within(NodeRef parent) const;
    void open(NodeRef parent);
    void lay_out(NodeRef ref);
    void close_gap(const Map& before, NodeRef gone);
    void rename_repeats(std::span<const NodeRef> bones);

    Map map_;
    Value value_;
    Edit edit_;
};

}  // namespace trowel::vcm
