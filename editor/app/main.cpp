#include <CLI/CLI.hpp>

#include <iostream>

#include "editor/app/application.h"

namespace trowel {
namespace {

Status take_screenshot(Application& application, const Path& file) {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;  // Wherever the pointer happens to be, it hovers nothing.
    application.settle();
    if (const std::string error = application.interface.files.error(); !error.empty()) return Error{error};
    return write_png(application.window.read_picture(), file);
}

Status run_editor(const Path& file, const Path& screenshot) {
    const Result<Settings> settings = read_settings(settings_file());
    Application application(settings ? *settings : Settings());
    Editor& editor = application.interface.editor;
    if (!settings) editor.workspace.say("Using default settings. " + settings.error().message, true);
    if (!file.empty()) application.interface.files.open(file);
    if (!screenshot.empty()) return take_screenshot(application, screenshot);
    application.interface.files.keep_safe_in(state_folder());
    application.run();
    return write_settings(editor.settings, settings_file());
}

}  // namespace
}  // namespace trowel

int main(int argc, char** argv) {
    CLI::App app("Trowel, a level editor for Godot.", "trowel");
    std::string file, screenshot;
    app.add_option("FILE", file, "The map to open");
    app.add_option("--screenshot", screenshot, "Draw one settled frame into this PNG file, and exit")
        ->type_name("OUT.png");
    app.set_version_flag("--version", "trowel " TROWEL_VERSION);
    try {
        app.parse(argc, argv);
        const trowel::Status status = trowel::run_editor(file, screenshot);
        if (!status) std::cerr << "trowel: " << status.error().message << '\n';
        return status ? 0 : 1;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        std::cerr << "trowel: " << error.what() << '\n';
        return 1;
    }
}
