// Draws a tower with a command, saves it as the map that the argument names, and builds that for Godot.

#include <engine/commands/command.h>
#include <engine/export/any_format.h>
#include <engine/export/godot/build.h>

#include <iostream>

int main(int count, char** arguments) {
    using namespace trowel;
    if (count != 2) return std::cerr << "Usage: tower MAP.gtm\n", 2;
    const Path file = arguments[1];
    use_data_folder(TROWEL_DATA);

    Document document(new_map(), file);
    const Status drawn =
        headless_commands().run("brush.tube", document, {{"max", Vec3(128, 256, 128)}, {"sides", 8.0}});
    if (!drawn) return std::cerr << drawn.error().message << '\n', 1;
    const Result<Notes> saved = save_any_map(document.map(), file, file);
    if (!saved) return std::cerr << saved.error().message << '\n', 1;

    const godot::BuildReport report = godot::build_scene(document.map(), file);
    for (const Problem& problem : report.problems) std::cerr << problem.message << '\n';
    std::cout << report.summary() << '\n';
    return report.problems.empty() ? 0 : 1;
}
