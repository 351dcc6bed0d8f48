#include "engine/commands/clipboard.h"

#include <fmt/format.h>

#include "engine/commands/connections.h"
#include "engine/commands/objects.h"
#include "engine/commands/subtrees.h"
#include "engine/core/byte_order_mark.h"
#include "engine/export/any_format.h"
#include "engine/map/edit_builder.h"
#include "engine/project/any_map.h"

namespace trowel {
namespace {

std::string sentence_on(const Notes& notes) {
    if (notes.empty()) return {};
    std::string sentence = "In the .map text: " + notes[0].text;
    for (const Note& note : std::span(notes).subspan(1, std::min<size_t>(notes.size() - 1, 2)))
        sentence += "; " + note.text;
    return sentence + (notes.size() > 3 ? fmt::format("; and {} more.", notes.size() - 3) : ".");
}

/// `remark` is set to what could not be read.
Result<Map> read_either(std::string_view pasted, const Document& document, std::string& remark) {
    std::string text(pasted.substr(byte_order_mark_size(pasted)));
    const bool is_own = pasted.substr(0, 200).find("-clipboard\"") != std::string::npos;
    if (Result<OpenedMap> opened =
            is_own ? Error() : read_map_text(text, document.file(), document.map().header().properties)) {
        remark = sentence_on(opened->notes);
        if (opened->map.node_count() > 1) return std::move(opened->map);
        if (!remark.empty()) return Error{remark};
    }
    return read_clipboard(std::move(text));
}

}  // namespace

std::string copy_selection(const Document& document) {
    const Selection& selection = document.selection();
    Map trimmed = document.map();
    const std::vector<NodeRef> tops = with_entities(trimmed, selection, Brushes::any);
    std::vector<NodeRef> left_behind;
    for (const NodeRef top : tops) {
        if (selection.has(top)) continue;
        for (NodeRef brush = trimmed.first_child(top); brush != root; brush = trimmed.next_sibling(brush))
            if (!selection.has(brush)) left_behind.push_back(brush);
    }
    EditBuilder builder(trimmed);
    builder.remove(left_behind);
    trimmed.apply(builder.finish());
    return write_clipboard(trimmed, tops);
}

std::pair<std::string, std::string> copy_selection_as_map(const Document& document) {
    Map copied = *read_clipboard(copy_selection(document));
    copied.apply({.changes = {{.ref = copied.first_child(root), .node = new_map().shared(1)}}});
    MapText written = quake_map_text(std::move(copied), document.file());
    return {std::move(written.text), sentence_on(written.notes)};
}

Result<Step> paste_step(const Document& document, std::string_view text,
                        const std::function<Vec3(const Box&)>& placement) {
    std::string remark;
    const Result<Map> copied = read_either(text, document, remark);
    if (!copied) return copied.error();
    const Result<NodeRef> parent = document.place_for_new();
    if (!parent) return parent.error();
    std::vector<NodeRef> tops;
    copied->for_each_below(root, [&](NodeRef ref) {
        if (copied->kind(ref) != NodeKind::layer) tops.push_back(ref);
        return copied->kind(ref) == NodeKind::layer;
    });
    if (Status fits = check_depth(*copied, tops, depth_of(document.map(), *parent) + 1); !fits) return fits.error();
    const Box bounds = Scene(*copied, document.file()).bounds(tops);
    const Vec3 by = bounds.empty() ? Vec3(0) : placement(bounds);
    if (Status fits = check_within_world(bounds.moved(by)); !fits) return fits.error();
    EditBuilder builder(document.map());
    const std::vector<NodeRef> copies =
        builder.copy(*copied, tops, by, document.options.alignment, [&](NodeRef) { return *parent; });
    Edit edit = builder.finish();
    rewire_copies(document, document.map(), edit);
    return Step{"Paste", std::move(edit), document.selection().of_objects(as_objects(*copied, tops, copies)), false,
                remark};
}

}  // namespace trowel
