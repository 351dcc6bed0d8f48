#include "tests/bench/texturing.h"

#include <fmt/format.h>

#include "engine/commands/command.h"
#include "engine/commands/face_summary.h"
#include "engine/core/text.h"

namespace trowel::bench {

void time_texturing(const Table& table, const Map& map) {
    Document document(map);
    const CommandTable commands = headless_commands();
    checked(commands.run("select.all", document));
    table.add("Face panel's longest frame, all selected",
              milliseconds([&] { FaceSummary(document).gather(FaceSummary::faces_a_frame); }));

    std::vector<FaceRef> faces = affected_faces(document.map(), document.selection());
    if (faces.empty()) return;
    faces.resize(std::min<size_t>(faces.size(), 100000));
    const std::string count = counted(faces.size(), "face");
    document.select({.faces = std::move(faces)});
    const auto time = [&](const char* work, const char* id, const Args& args = {}) {
        const uint64_t before = document.state();
        const auto undo = [&] { document.state() == before ? void() : document.undo(); };
        table.add(fmt::format("{} on {}", work, count),
                  milliseconds([&] { checked(commands.run(id, document, args)); }, undo));
    };
    time("Apply a material", "material.set", {{"material", std::string("brick/red")}});
    time("Fit the texture", "uv.fit");
    time("Justify the texture", "uv.justify");
    time("Turn the texture", "uv.turn", {{"degrees", 15.0}});
    time("Type a texture scale", "uv.set", {{"field", std::string("scale_u")}, {"value", 0.3}});
    time("Align to an edge", "uv.align_edge");
    time("Wrap the texture", "uv.wrap");
}

}  // namespace trowel::bench
