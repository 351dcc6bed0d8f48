#include "tests/bench/corners.h"

#include <algorithm>

#include "editor/tools/corner_tool.h"
#include "engine/core/text.h"

namespace trowel::bench {

void time_corners(const Table& table, const Map& map) {
    Workspace workspace{std::make_unique<Document>(map)};
    Document& document = *workspace.document;
    std::vector<NodeRef> brushes = selectable_objects(map, root);
    std::erase_if(brushes, [&](NodeRef ref) { return map.kind(ref) != NodeKind::brush; });
    if (brushes.empty()) return;
    brushes.resize(std::min<size_t>(brushes.size(), 5000));
    const std::string among = " of " + counted(brushes.size(), "selected brush", "selected brushes");
    const Selection selection = Selection().of_objects(brushes);
    std::vector<Vec3> tips;
    tips.reserve(brushes.size());
    for (const NodeRef ref : brushes)
        tips.push_back(std::ranges::max(map.node(ref).polygons()->vertices, {}, &Vec3::y));

    const auto time_lifting = [&](const std::string& work, std::span<const Vec3> corners) {
        const Selection held = with_corners(selection, corners);
        const auto lift = [&] {
            document.preview(checked(transform_corners_step(map, held, Transform::move({0, 16, 0}), document.options)));
        };
        table.add(work + among, milliseconds(lift, [&] { document.cancel_preview(); }));
    };
    time_lifting("A step of dragging one vertex", std::span(tips).last(1));
    time_lifting("A step of dragging a vertex of each", tips);

    document.select(with_corners(selection, tips));
    const std::unique_ptr<Tool> tool = make_corner_tool(workspace, Component::vertex);
    const View view{.camera = framing({}, document.selection_bounds(), View().size)};
    table.add("Draw and hover over the vertices" + among, milliseconds([&] {
                  Overlay overlay;
                  tool->draw(overlay, view, 1);
                  tool->hover({.view = view, .at = view.size / 2.0}, overlay);
              }));
}

}  // namespace trowel::bench
