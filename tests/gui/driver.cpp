#include "tests/gui/driver.h"

#include <fmt/format.h>

#include <csignal>
#include <fstream>

#include "engine/core/text.h"

namespace trowel::test {
namespace {

bool all_threads_asleep(int process) {
    std::error_code gone;
    for (const auto& thread : std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process), gone)) {
        std::string stat;
        std::getline(std::ifstream(thread.path() / "stat"), stat);
        if (contains(stat, ") R ") || contains(stat, ") D ")) return false;
    }
    return true;
}

}  // namespace

Driver::Driver() {
    settings.window_size = {1200, 700};
    settings.quality = Quality::fast;
}

std::vector<std::string> Driver::prepare(const Path& file) {
    if (!file.empty()) settings.touch(file).camera = camera;
    must(write_settings(settings, settings_file_));
    return {"DISPLAY=" + screen_.display(),
            "WAYLAND_DISPLAY=",
            "XDG_SESSION_TYPE=x11",
            "TROWEL_WIDGET_LOG=" + (folder / "widgets").string(),
            "XDG_CONFIG_HOME=" + (folder / "config").string(),
            "XDG_STATE_HOME=" + (folder / "state").string(),
            "XDG_DATA_HOME=" + (folder / "data").string()};
}

void Driver::start(const Path& file) {
    std::vector<std::string> command = {installed_program("trowel")};
    if (!file.empty()) command.push_back(file);
    editor_.emplace(command, prepare(file));
    find_window(file.empty() ? "Untitled" : file.filename().string());
}

void Driver::start_for_the_first_time(const std::string& name) {
    const std::vector<std::string> environment = prepare({});
    std::filesystem::remove(settings_file_);
    editor_.emplace(std::vector<std::string>{installed_program("trowel")}, environment);
    find_window(name);
}

void Driver::find_window(const std::string& name) {
    const std::string title = fmt::format("^{} - Trowel", name);
    REQUIRE(eventually([&] { return !(window_ = xdotool({"search", "--onlyvisible", "--name", title})).empty(); }));
    act({"windowmove", window_, "0", "0", "windowfocus", window_});
}

Finished Driver::screenshot(const Path& file, const Path& picture) {
    xdotool({"mousemove", "1599", "999"});
    const int status =
        Process({installed_program("trowel"), file, "--screenshot", picture}, prepare(file), {}, folder / "errors")
            .wait();
    return {status, "", must(read_file(folder / "errors"))};
}

int Driver::finish() {
    REQUIRE(eventually([&] { return !editor_->running(); }));
    return editor_->wait();
}

void Driver::kill() {
    ::kill(editor_->id(), SIGKILL);
    editor_->wait();
}

std::string Driver::xdotool(const std::vector<std::string>& words) {
    std::vector<std::string> command = {"xdotool"};
    command.insert(command.end(), words.begin(), words.end());
    Process(command, {"DISPLAY=" + screen_.display()}, folder / "xdotool", "/dev/null").wait();
    return std::string(trim(must(read_file(folder / "xdotool"))));
}

void Driver::wait_until_at_rest() {
    // Going by what the threads are doing, not by a pause, keeps the tests true on a slow or busy machine.
    int calm_looks = 0;
    REQUIRE(eventually([&] {
        calm_looks = all_threads_asleep(editor_->id()) && all_threads_asleep(screen_.server_id()) ? calm_looks + 1 : 0;
        return calm_looks == 4;
    }));
}

void Driver::act(const std::vector<std::string>& words) {
    xdotool(words);
    wait_until_at_rest();
}

void Driver::while_frozen(const std::vector<std::string>& words) {
    ::kill(editor_->id(), SIGSTOP);
    xdotool(words);
    ::kill(editor_->id(), SIGCONT);
    wait_until_at_rest();
}

void Driver::enter(const std::string& text) {
    xdotool({"type", "--delay", "2", "--", text});
    key("Return");
}

void Driver::point_at(const Vec2& pixel) {
    act({"mousemove", short_number(pixel.x, 0), short_number(pixel.y, 0)});
}

void Driver::click(const Vec2& pixel, const std::string& held) {
    point_at(pixel);
    held.empty() ? act({"click", "1"}) : act({"keydown", held, "click", "1", "keyup", held});
}

void Driver::drag(const Vec2& from, const Vec2& to, const std::string& held) {
    point_at(from);
    if (!held.empty()) act({"keydown", held});
    act({"mousedown", "1"});
    point_at((from + to) / 2.0);
    point_at(to);
    act({"mouseup", "1"});
    if (!held.empty()) act({"keyup", held});
}

void Driver::take_focus_away() {
    act({"search", "--maxdepth", "0", "--name", "", "windowfocus"});
}

std::vector<Area> Driver::areas_of(std::string_view name) const {
    std::vector<Area> areas;
    std::ifstream log(folder / "widgets");
    Vec2 min, max;
    for (std::string label; log >> min.x >> min.y >> max.x >> max.y && log.ignore() && std::getline(log, label);) {
        const size_t marks = label.find("##");
        const bool named = label == name || label.substr(0, marks) == name ||
                           (marks != std::string::npos && label.substr(label.rfind('#') + 1) == name);
        if (named && (areas.empty() || areas.back().corner != min)) areas.push_back({min, max - min});
    }
    return areas;
}

Area Driver::area_of(std::string_view name, int nth) const {
    std::vector<Area> areas;
    if (!eventually([&] { return std::ssize(areas = areas_of(name)) > (nth < 0 ? -1 - nth : nth); }))
        FAIL("No widget is named " << name << ". There are:\n" << must(read_file(folder / "widgets")));
    return areas[nth < 0 ? std::ssize(areas) + nth : nth];
}

void Driver::command(const std::string& label) {
    key("F3");
    enter(label);
}

Vec2 Driver::pixel_of(const Vec3& point, ViewKind kind) const {
    const Area view = area_of("view");
    return view.corner + View{kind, camera, view.size}.project(point).value();
}

Map Driver::save(const Path& file) {
    key("ctrl+s");
    REQUIRE(eventually([&] { return !title().starts_with('*'); }));
    return must(load_map(file)).map;
}

}  // namespace trowel::test
