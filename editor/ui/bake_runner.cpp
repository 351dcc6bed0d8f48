#include "editor/ui/bake_runner.h"

#include <imgui_internal.h>

#include "engine/formats/gtm/light_map.h"
#include "engine/light/settings.h"

namespace trowel {

void BakeRunner::start() {
    cancel();
    wanted_ = true;
    editor_.settings.lit = true;
    editor_.view_mode = ViewMode::materials;
}

void BakeRunner::cancel() {
    wanted_ = false;
    stop_.request_stop();
    editor_.chunks->bake_in_progress = nullptr;
    editor_.redraw_in(0);
}

void BakeRunner::update() {
    if (const std::scoped_lock lock(pass_mutex_); pass_ && !stop_.stop_requested())
        editor_.chunks->bake_in_progress = std::exchange(pass_, nullptr);
    // A step would end the user's drag, or outdate what a dialog or a script is working on.
    if (editor_.document().previewing() || editor_.input.drag() || ImGui::GetTopMostPopupModal() || held()) return;
    if (job_.finished()) store();
    if (wanted_ && !job_.started()) start_job();
    if (job_.started()) editor_.redraw_in(0.2);
}

bool BakeRunner::held() const {
    const Document& document = editor_.document();
    return job_.finished() && !stop_.stop_requested() && !document.redo_label().empty() &&
           document.state() != started_on_;
}

void BakeRunner::start_job() {
    const Document& document = editor_.document();
    wanted_ = false;
    started_on_ = document.state();
    stop_ = {};
    progress_ = 0;
    pass_ = nullptr;
    settings_ = filled_in(document.map().header().bake);
    problems_.clear_reported();
    const auto show = [this](LightMapPtr pass) {
        const std::scoped_lock lock(pass_mutex_);
        pass_ = std::move(pass);
    };
    const BakeJob job{stop_.get_token(), [this](double done) { progress_ = done; }, show};
    job_.start([job, map = document.map(), file = document.file(),
                settings = settings_] { return bake_light(map, file, settings, job); },
               editor_.wake);
}

void BakeRunner::store() {
    const BakeReport report = job_.take();
    pass_ = nullptr;
    if (stop_.stop_requested()) return;
    editor_.chunks->bake_in_progress = nullptr;
    for (const Problem& problem : report.problems) {
        problems_.report(problem);
        if (problem.is_error) editor_.workspace.say("Not baked: " + problem.message + ".", true);
    }
    if (!report.light_map) return;
    Document& document = editor_.document();
    document.commit({.label = "Bake Light",
                     .edit = gtm::store_bake(document.map(), *report.light_map, settings_),
                     .remark = report.summary() + "."});
}

}  // namespace trowel
