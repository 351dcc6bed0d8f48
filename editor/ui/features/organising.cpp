#include "editor/ui/features.h"
#include "editor/ui/outliner.h"

namespace trowel {
namespace {

void add_bookmarks(Editor& editor) {
    for (const bool stores : {false, true}) {
        for (int number = 1; number <= 9; ++number) {
            const std::string slot = std::to_string(number);
            const auto store = [&editor, slot](Document& document, const Args&) {
                auto header = std::make_shared<MapHeader>(document.map().header());
                const Camera& camera = editor.workspace.camera;
                header->bookmarks[slot] = {camera.position, camera.yaw, camera.pitch};
                editor.workspace.say("Set bookmark " + slot + ".");
                return commit(document, Step{"Set Bookmark", {.header = std::move(header)}});
            };
            const auto recall = [&editor, slot](Document& document, const Args&) -> Status {
                const auto& bookmarks = document.map().header().bookmarks;
                if (!bookmarks.contains(slot)) return Error{"Bookmark " + slot + " has not been set."};
                const Bookmark& bookmark = bookmarks.at(slot);
                const Camera& now = editor.workspace.camera;
                editor.input.navigator.glide_to(
                    {bookmark.position, bookmark.yaw, bookmark.pitch, now.lens, now.center, now.zoom, now.workplane});
                return {};
            };
            Command command{.id = (stores ? "bookmark.set" : "bookmark.go") + slot,
                            .label = (stores ? "Set Bookmark " : "Go to Bookmark ") + slot,
                            .menu = "View/Bookmarks",
                            .starts_section = stores && number == 1,
                            .keys = {(stores ? "Alt+Shift+" : "Alt+") + slot}};
            stores ? command.run = store : command.run = recall;
            editor.commands.add(std::move(command));
        }
    }
}

}  // namespace

void add_organising(Editor& editor, Viewports&, Problems& problems) {
    auto& outliner = editor.own<Outliner>(editor, problems);
    editor.panels.push_back({Dock::left, "Outliner", [&outliner] { outliner.draw(); }});
    add_bookmarks(editor);
}

}  // namespace trowel
