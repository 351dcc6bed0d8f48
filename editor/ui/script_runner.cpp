#include "editor/ui/script_runner.h"

#include <fmt/format.h>

#include "editor/ui/widgets.h"
#include "engine/core/long_work.h"

namespace trowel {
namespace {

/// A script that is done by then shows no dialog.
constexpr std::chrono::milliseconds patience{200};

}  // namespace

void ScriptRunner::run(Script script) {
    note(Line::typed, script.echoes ? script.source : script.name);
    waiting_ = std::move(script);
    editor_.redraw_in(0);
}

Status ScriptRunner::run_file(const Path& file) {
    Result<Script> script = read_script(file);
    if (!script) return script.error();
    last_file_ = file;
    run(std::move(*script));
    return {};
}

Status ScriptRunner::run_last_file() {
    return last_file_.empty() ? Error{"No script has been run yet."} : run_file(last_file_);
}

void ScriptRunner::clear() {
    log.clear();
    console_lua_.reset();
}

void ScriptRunner::start(Script script) {
    if (!console_lua_) console_lua_ = std::make_shared<Interpreter>();
    std::shared_ptr<Interpreter> lua = script.echoes ? console_lua_ : std::make_shared<Interpreter>();
    editor_.input.reset();
    label_ = script.label;
    started_on_ = {editor_.generation, editor_.document().state()};
    started_at_ = std::chrono::steady_clock::now();
    job_.emplace(std::move(lua), std::move(script), editor_.document(), editor_.wake);
}

void ScriptRunner::update() {
    const bool starts = waiting_ && !job_;
    if (starts) start(*std::exchange(waiting_, {}));
    if (!job_) return;
    while (starts && std::chrono::steady_clock::now() < started_at_ + patience &&
           !job_->finishes_within(Attendant::interval / 3))
        checkpoint();
    const bool finished = job_->finishes_within({});
    for (std::string& line : job_->take_output()) note(Line::printed, std::move(line));
    if (!finished) return editor_.redraw_in(0.25);
    const bool outdated = started_on_ != std::pair(editor_.generation, editor_.document().state());
    finish(outdated ? Error{"The map changed while the script ran, so its work was dropped."} : job_->take_outcome());
}

void ScriptRunner::cancel() {
    if (!job_->stop()) console_lua_.reset();
    finish(Error{"The script was cancelled, and changed nothing."});
}

void ScriptRunner::finish(Result<ScriptOutcome> outcome) {
    job_.reset();
    editor_.redraw_in(0);
    if (outcome) return unstoppable_work(label_, [&] { std::move(*outcome).commit_to(editor_.document()); });
    editor_.workspace.say(outcome.error().message.substr(0, outcome.error().message.find('\n')), true);
    note(Line::error, outcome.error().message);
}

void ScriptRunner::note(Line::Kind kind, std::string text) {
    if (log.size() == ScriptJob::most_lines) log.pop_front();
    log.push_back({kind, std::move(text)});
    log_grew = true;
    if (kind != Line::typed) editor_.settings.show_console = true;
}

void ScriptRunner::draw_progress() {
    if (!job_ || !begin_dialog("##script", 380)) return;
    heading(elided("Running " + label_, px(340)));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - started_at_;
    label(fmt::format("{:.0f} s. The map changes only once it has finished.", time.count()), theme::muted);
    if (ImGui::Button("Cancel", {px(96), 0}) || escape_pressed()) cancel();
    ImGui::EndPopup();
}

}  // namespace trowel
