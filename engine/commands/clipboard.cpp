#include "engine/commands/clipboard.h"

#include "engine/commands/objects.h"
#include "engine/commands/subtrees.h"
#include "engine/map/edit_builder.h"

namespace trowel {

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

Result<Step> paste_step(const Document& document, std::string text, const std::function<Vec3(const Box&)>& placement) {
    const Result<Map> copied = read_clipboard(std::move(text));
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
    return Step{"Paste", builder.finish(), document.selection().of_objects(as_objects(*copied, tops, copies))};
}

}  // namespace trowel
