#include "tests/bench/hotspots.h"

#include "editor/tools/uv/uv_editor.h"
#include "engine/commands/mapping.h"
#include "engine/core/text.h"

namespace trowel::bench {

void time_hotspots(const Table& table, const Map& map) {
    Workspace workspace{std::make_unique<Document>(map)};
    Document& document = *workspace.document;
    const CommandTable commands = headless_commands();
    const Selection everything{.objects = selectable_objects(map, root)};
    document.select(everything.of_faces(first_affected_faces(map, everything, 100000)));
    const std::string faces = counted(document.selection().faces.size(), "face");
    const auto undo = [&] { document.undo(); };

    checked(commands.run("material.set", document, {{"material", std::string("trim/panels")}}));
    const auto fit = [&] { checked(commands.run("hotspot.fit", document)); };
    table.add("Fit " + faces + " to 36 hotspots", milliseconds(fit, undo));
    fit();
    table.add("Fit them to the next best", milliseconds(fit, undo));
    const Args trim{{"hotspot", 1.0}, {"material", std::string("trim/sheet")}};
    table.add("Trim them", milliseconds([&] { checked(commands.run("hotspot.trim", document, trim)); }, undo, 3));

    std::optional<UvEditor> uv;
    table.add("Unfold them in the UV editor", milliseconds([&] { uv.emplace(workspace); }));
    Pointer pointer{.at = {300, 300}};
    uv->input.point(uv->mode(), pointer);
    uv->input.press(Button::left);
    table.add("One step of a drag there", milliseconds([&] {
                  pointer.at.x += 5;
                  uv->input.point(uv->mode(), pointer);
                  uv->refresh();
                  Overlay overlay;
                  uv->feedback(overlay, true);
                  uv->mode().patches();
              }));
}

}  // namespace trowel::bench
