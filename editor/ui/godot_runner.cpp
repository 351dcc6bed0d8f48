#include "editor/ui/godot_runner.h"

#include <fmt/format.h>

#include "editor/ui/widgets.h"

namespace trowel {

void GodotRunner::add_commands() {
    const auto asking_for = [this](Wish wish) {
        return [this, wish](Document&, const Args&) { return request(wish); };
    };
    CommandTable& table = editor_.commands;
    table.add(
        {.id = "godot.build", .label = "Build Scene", .menu = "Godot", .keys = {"F9"}, .run = asking_for(Wish::build)});
    table.add({.id = "godot.play",
               .label = "Play from the Camera",
               .menu = "Godot",
               .keys = {"Shift+F9"},
               .run = asking_for(Wish::play)});
    table.add({.id = "godot.stop", .label = "Stop Playing", .menu = "Godot", .run = simply([this] { game_.reset(); })});
    bool& on_save = editor_.settings.build_on_save;
    table.add({.id = "godot.build_on_save",
               .label = "Build on Save",
               .menu = "Godot",
               .starts_section = true,
               .checked = [&on_save](const Document&) { return on_save; },
               .run = simply([&on_save] { on_save = !on_save; })});
}

void GodotRunner::note_save() {
    if (editor_.settings.build_on_save && !editor_.document().project().is_starter)
        editor_.workspace.report(request(Wish::build));
}

Status GodotRunner::request(Wish wish) {
    if (editor_.document().project().is_starter)
        return Error{"Save the map inside a Godot project first. File > New Project makes one."};
    const Camera& camera = editor_.workspace.camera;
    if (wish == Wish::play) viewpoint_ = {camera.position, camera.yaw, camera.pitch};
    wanted_ = std::max(wanted_, wish);
    editor_.redraw_in(0);
    return {};
}

void GodotRunner::update() {
    if (job_.finished()) finish_job();
    if (wanted_ != Wish::nothing && !job_.started() && !editor_.document().previewing()) start_job();
    if (job_.started()) editor_.redraw_in(0.1);
    if (game_) listen_to_game();
}

void GodotRunner::start_job() {
    under_way_ = std::exchange(wanted_, Wish::nothing);
    if (under_way_ == Wish::play) game_.reset();
    problems_.clear_reported();
    generation_ = editor_.generation;
    progress_ = 0;
    const Document& document = editor_.document();
    const auto work = [this, map = document.map(), file = document.file(), project = document.project(),
                       setting = editor_.settings.godot, needs_godot = game_ || under_way_ == Wish::play]() -> Outcome {
        // Images first, since a running game loads the scene as soon as it is written.
        importing_ = needs_godot;
        const Result<Path> program = needs_godot ? godot::find_godot(setting) : Path();
        Status ready = program ? Status() : program.error();
        if (needs_godot && ready) ready = godot::import_assets(*program, project, stop_.get_token());
        importing_ = false;
        if (!ready) return {{.problems = {{true, root, ready.error().message}}}};
        return {godot::build_scene(map, file, {.progress = [this](double done) { progress_ = done; }}), *program};
    };
    job_.start(work, editor_.wake);
}

void GodotRunner::finish_job() {
    auto [report, program] = job_.take();
    const bool failed = has_error(report.problems);
    if (!failed) editor_.workspace.say(report.summary() + ".");
    for (Problem& problem : report.problems) {
        if (generation_ != editor_.generation) problem.node = root;
        pass_on(problem);
    }
    if (failed || under_way_ != Wish::play) return;
    auto started = godot::Game::start(program, find_project(report.scene), report.scene, viewpoint_);
    if (!started) return pass_on({true, root, started.error().message});
    game_ = std::move(*started);
    editor_.workspace.say(
        "Playing. W, A, S and D walk, V flies, and Esc frees the mouse. F9 updates the running game.");
}

void GodotRunner::listen_to_game() {
    const bool running = game_->running();
    for (const Problem& problem : game_->take_problems()) pass_on(problem);
    running ? editor_.redraw_in(0.5) : game_.reset();
}

void GodotRunner::pass_on(const Problem& problem) {
    if (problems_.report(problem) && problem.is_error) editor_.workspace.say(problem.message, true);
}

void GodotRunner::draw_progress(float width) const {
    if (importing_) return label("Godot is importing the project's images…");
    label("Building…");
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(progress_), {std::min(width / 2, px(200)), ImGui::GetTextLineHeight()}, "");
}

}  // namespace trowel
