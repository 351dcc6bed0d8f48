#include <algorithm>

#include "engine/geometry/brush.h"
#include "tests/gui/driver.h"

namespace trowel::test {
namespace {

std::vector<Box> boxes_of(const Map& map) {
    std::vector<Box> boxes;
    map.for_each_below(root, [&](NodeRef ref) {
        REQUIRE((map.kind(ref) == NodeKind::layer || find_flaw(*map.node(ref).polygons()) == BrushFlaw::none));
        if (map.kind(ref) == NodeKind::brush) boxes.push_back(map.node(ref).bounds);
    });
    return boxes;
}

}  // namespace

TEST_CASE("a block is clipped, built on, swept and carved with the mouse and keys", "[gui]") {
    Driver editor;
    Document document;
    add_box(document, {{-64, 0, -64}, {64, 64, 64}});
    const Path file = editor.folder.write("block.gtm", saved_text(document.map()));
    editor.start(file);
    const auto at = [&](const Vec3& point) { return editor.pixel_of(point); };
    const auto saved = [&] { return boxes_of(editor.save(file)); };

    editor.key("c");
    editor.click(at({0, 64, 0}));
    editor.drag(at({32, 16, 64}), at({32, 48, 64}));
    editor.click_on("Both");
    editor.point_at(at(Vec3(0)));
    editor.key("ctrl+Return");
    editor.key("Return");
    CHECK(saved() == std::vector{Box{{-64, 0, -64}, {32, 64, 64}}});

    editor.key("b");
    editor.point_at(at({-16, 64, 0}));
    editor.act({"click", "--repeat", "2", "--delay", "40", "1"});
    editor.drag(at({-16, 64, 0}), at({-16, 96, 0}), "shift");
    editor.key("Return");
    CHECK(saved().back() == Box{{-64, 64, -64}, {32, 96, 64}});

    editor.key("y");
    editor.click(at({32, 32, 0}));
    editor.drag(at({96, 32, 0}), at({160, 32, 32}));
    editor.click_on("Fill");
    const std::vector<Box> swept = saved();
    REQUIRE(swept.size() == 6);
    CHECK(swept.back().max == Vec3(160, 64, 96));

    editor.key("shift+Escape");
    editor.click(at({-16, 96, 0}));
    editor.key("Next");
    editor.key("ctrl+k");
    CHECK(saved().front() == Box{{-64, 0, -64}, {32, 48, 64}});
}

}  // namespace trowel::test
