#include "engine/document/repository.h"
#include "engine/versions/merge.h"
#include "tests/cli/git_repository.h"
#include "tests/gui/driver.h"

namespace trowel::test {

TEST_CASE("the editor offers a clone the drivers, settles a conflict, and lists what changed since the commit",
          "[gui]") {
    Driver editor;
    const auto version = [](const char* material) {
        Document document;
        add_box(document, {{-32, 0, -32}, {32, 64, 32}}, material);
        return document.map();
    };
    const Path file = editor.folder.write("game/level.gtm", saved_text(version("proto/grey")));
    editor.folder.write("game/.gitattributes", "*.gtm merge=trowel diff=trowel -text\n");
    git(file.parent_path(), {"init"});
    commit_all(file.parent_path());
    const Merged merged = must(merge_maps(version("proto/grey"), version("special/clip"), version("wood/planks")));
    must(save_map(merged.map, file, Encoding::text, Backup::none));

    editor.start(file);
    editor.click_on("Set Up");
    editor.click_on("Close", -1);
    CHECK_FALSE(lacks_git_drivers(file));

    editor.click_on("Theirs");
    CHECK(saved_text(editor.save(file)) == saved_text(version("wood/planks")));

    editor.command("Changes Since Last Commit");
    editor.click_on("changed brush 2");
    editor.key("Delete");
    CHECK(editor.shows("removed brush 2"));
    CHECK_FALSE(editor.shows("changed brush 2"));
}

}  // namespace trowel::test
