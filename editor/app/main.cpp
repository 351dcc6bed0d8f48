#include <CLI/CLI.hpp>

#include "editor/app/application.h"
#include "engine/core/os.h"

namespace trowel {
namespace {

Status take_screenshot(Application& application, const Path& file) {
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_NoMouse;  // Wherever the pointer happens to be, it hovers nothing.
    application.settle();
    if (const std::string error = application.interface.files.error(); !error.empty()) return Error{error};
    return write_png(application.window.read_picture(), file);
}

Status run_editor(const Path& file, bool demo, const Path& screenshot) {
    std::error_code unknown;
    const bool is_first_run = screenshot.empty() && !std::filesystem::exists(settings_file(), unknown);
    const Result<Settings> settings = read_settings(settings_file());
    Application application(settings ? *settings : Settings());
    Editor& editor = application.interface.editor;
    if (!settings) editor.workspace.say("Using default settings. " + settings.error().message, true);
    editor.settings.show_first_steps |= is_first_run;
    if (!file.empty()) {
        application.interface.files.open(file);
    } else if (demo || is_first_run) {
        editor.workspace.report(editor.commands.run("file.demo", editor.document()));
    }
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
    bool demo = false;
    CLI::Option* named = app.add_option("FILE", file, "The map to open");
    app.add_flag("--demo", demo, "Open the demo level, as the first start does")->excludes(named);
    app.add_option("--screenshot", screenshot, "Draw one settled frame into this PNG file, and exit")
        ->type_name("OUT.png");
    app.set_version_flag("--version", "trowel " TROWEL_VERSION);
    try {
        app.parse(argc, argv);
        const trowel::Status status = trowel::run_editor(file, demo, screenshot);
        if (!status) trowel::os::show_failure(status.error().message);
        return status ? 0 : 1;
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    } catch (const std::exception& error) {
        trowel::os::show_failure(error.what());
        return 1;
    }
}
