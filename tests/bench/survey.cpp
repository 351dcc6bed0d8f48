#include "tests/bench/survey.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <ctime>

#include "editor/app/application.h"
#include "engine/core/long_work.h"
#include "engine/core/process.h"
#include "engine/core/text.h"
#include "engine/export/godot/new_project.h"
#include "engine/project/any_map.h"
#include "tests/bench/city.h"
#include "tests/bench/mixed_scene.h"
#include "tests/bench/specimens.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

/// Work that has lasted this long is cancelled, as a user would.
constexpr double survey_patience = 3;

/// Their cost has to follow the map, whatever is selected.
constexpr std::string_view whole_map_commands[] = {
    "select.all", "select.invert", "select.siblings", "select.material", "select.class",     "isolate",
    "show_all",   "unlock_all",    "layer.isolate",   "replace",         "material.replace", "problems.",
    "cordon.",    "tool.cordon",   "script.",         "entity.reload",   "material.reload",  "view.displacement_bases"};

/// The time that it takes, or if that is less its processor time, so that other programs disturb the survey little.
double undisturbed_milliseconds(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    const double time = milliseconds(work, {}, 1);
    return std::min(time, 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
}

bool is_among(const std::string& name, std::span<const std::string> rows) {
    return rows.empty() ||
           std::ranges::any_of(rows, [&](const std::string& text) { return name.find(text) != name.npos; });
}

struct Cost {
    double headless = 0, in_editor = 0;
    double blocked = 0;  ///< The longest that the window would not have answered.
    bool is_large = false, cancelled = false;
};
using Costs = std::map<std::string, Cost>;

/// The editor on one map, with real frames but for drawing the views.
class Surveyor {
public:
    /// `base` has the costs on the small map, which also tell what each command applies to. It is empty for that map.
    Surveyor(const Path& file, const Costs& base, std::vector<std::string> rows) : base_(base), rows_(std::move(rows)) {
        auto document = std::make_unique<Document>(checked(load_map(file)).map, file);
        specimens_ = add_specimens(*document);
        headless_ = document->scratch_copy();
        editor_.replace_document(std::move(document));
        state_ = editor_.document().state();
        layer_ = editor_.document().current_layer();
        look_at(specimens_[0]);
        application_.settle();
        const ImVec2 inside = ImFloor(ImGui::GetIO().DisplaySize / 2);
        for (int k = 0; k < 3; ++k) frame([&] { ImGui::GetIO().AddMousePosEvent(inside.x, inside.y); });
        view_corner_ = Vec2(inside.x, inside.y) - editor_.input.pointer().at;
    }

    Costs take() {
        for (const Command& command : editor_.commands.all()) time_command(command);
        for (const auto& [id, glyph] : editor_.tools) time_tool(*editor_.commands.find(id));
        time_panels();
        return std::move(costs_);
    }

    std::vector<std::string> untimed;

private:
    bool note_answer(double seconds = 0) {
        const auto now = std::chrono::steady_clock::now();
        blocked_ =
            std::max(blocked_, std::chrono::duration<double, std::milli>(now - std::exchange(answered_, now)).count());
        cancelled_ |= seconds > survey_patience;
        return cancelled_;
    }

    void frame(const std::function<void()>& first = {}) {
        attendant_.note_frame();
        answered_ = std::chrono::steady_clock::now();
        if (first) first();
        ImGui::NewFrame();  // Not the window's, which would read the real pointer.
        application_.interface.build_frame();
        ImGui::EndFrame();
        editor_.chunks->sync(editor_.document());
        glFinish();
        note_answer();
    }

    /// Keeps the worst of several under one name.
    double time_frame(const std::string& name, const Specimen& specimen, const std::function<void()>& first) {
        blocked_ = 0;
        cancelled_ = false;
        const double time = undisturbed_milliseconds([&] { frame(first); });
        Cost& cost = costs_[name];
        cost.is_large = specimen.is_large;
        cost.blocked = std::max(cost.blocked, blocked_);
        cost.cancelled |= std::exchange(cancelled_, false) && time > 1000 * survey_patience;
        return time;
    }

    bool is_wanted(const std::string& name, const Specimen& specimen) const {
        return is_among(name, rows_) &&
               (base_.empty() ? !specimen.is_large : specimen.is_large || base_.contains(name));
    }

    void look_at(const Specimen& specimen) {
        const Vec3 top(specimen.bounds.center().x, specimen.bounds.max.y, specimen.bounds.center().z);
        editor_.workspace.camera = {.position = top + Vec3(0, 320, 320), .yaw = 0, .pitch = -0.785};
    }

    void take_back(Document& document, uint64_t state, const Specimen& specimen) {
        while (document.state() != state && !document.undo_label().empty()) document.undo();
        document.select(specimen.selection);
        document.choose_layer(layer_);
    }

    /// Puts back all that a command or a gesture may have changed.
    void restore(const Specimen& specimen) {
        editor_.input.reset();
        editor_.input.choose_tool(nullptr);
        editor_.settings = settings_;
        editor_.document().options = {};
        take_back(editor_.document(), state_, specimen);
        look_at(specimen);
        frame();
        for (int tries = 0; tries < 3 && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup); ++tries)
            for (const bool down : {true, false}) frame([&] { ImGui::GetIO().AddKeyEvent(ImGuiKey_Escape, down); });
        editor_.document().select(specimen.selection);
        frame();
    }

    void point_at(const Vec3& place) {
        const Pointer& pointer = editor_.input.pointer();
        const Vec2 at = view_corner_ + pointer.view.project(place).value_or(pointer.at);
        ImGui::GetIO().AddMousePosEvent(static_cast<float>(at.x), static_cast<float>(at.y));
    }

    /// The slowest of a few frames of moving the pointer on.
    double time_moves(const std::string& name, const Specimen& specimen, const Vec3& from) {
        double worst = 0;
        for (int step = 1; step <= 3; ++step)
            worst =
                std::max(worst, time_frame(name, specimen, [&] { point_at(from + Vec3(12, 4, 6) * double(step)); }));
        return worst;
    }

    /// Says whether it could be done to the specimen.
    bool time_command(const Command& command, const Specimen& specimen, const std::string& name) {
        Document& document = editor_.document();
        const Args args = arguments_for(command, specimen, document);
        double in_editor = infinity, headless = infinity;
        for (int run = 0; run < (specimen.is_large ? 1 : 3); ++run) {
            restore(specimen);
            if (command.id.starts_with("paste")) (void)editor_.commands.run("copy", document);
            Status done;
            double time = time_frame(name, specimen, [&] { done = editor_.commands.run(command.id, document, args); });
            if (!done && !was_cancelled(done.error())) return costs_.erase(name), false;
            if (editor_.input.drag()) time = std::max(time, time_moves(name, specimen, specimen.bounds.max));
            in_editor = std::min(in_editor, time);
            if (command.checked) (void)editor_.commands.run(command.id, document, args);
            if (!headless_commands_.find(command.id) || !done) continue;
            take_back(*headless_, 0, specimen);
            headless_->options = {};
            // On a thread that nobody attends to, as in trowel-cli.
            std::jthread([&] {
                const auto work = [&] { (void)headless_commands_.run(command.id, *headless_, args); };
                headless = std::min(headless, undisturbed_milliseconds(work));
            }).join();
            take_back(*headless_, 0, specimen);
        }
        costs_[name].in_editor = in_editor;
        costs_[name].headless = headless == infinity ? 0 : headless;
        return true;
    }

    void time_command(const Command& command) {
        // These write files, start programs, replace the document or act on the history. Other parts time them.
        const auto is_in = [&](const char* menu) { return command.menu.starts_with(menu); };
        if (!is_offered(command, editor_.document()) ||
            std::ranges::any_of(std::array{"File", "Godot", "Scripts", "Tools"}, is_in) ||
            command.needs == Needs::undo || command.needs == Needs::redo || command.id == "view.fly")
            return;
        bool is_timed = false;
        for (const Specimen& specimen : specimens_) {
            const std::string name = fmt::format("{} with {}", command.id, specimen.name);
            const bool is_apt = specimen.name == "everything"
                                    ? command.needs != Needs::nothing || is_in("Select") || is_in("Object")
                                : specimen.is_large ? is_in("Mesh") || command.id.starts_with("corners.")
                                                    : !is_timed;
            if (!is_apt || !is_wanted(name, specimen)) continue;
            take_back(editor_.document(), state_, specimen);
            if (precondition(command, editor_.document())) is_timed |= time_command(command, specimen, name);
        }
        if (!is_timed && rows_.empty()) untimed.push_back(command.id);
    }

    /// Hovers, presses, drags and lets go, from each place where a tool may have a handle, and keeps the slowest frame.
    void time_tool(const Command& tool) {
        if (!is_offered(tool, editor_.document())) return;
        ImGuiIO& io = ImGui::GetIO();
        for (const Specimen& specimen : specimens_) {
            constexpr std::string_view tried[] = {"a brush", "a face",        "a displacement",
                                                  "a mesh",  "a scatter set", "an entity"};
            const std::string name = fmt::format("{}'s drag with {}", tool.id, specimen.name);
            if ((!specimen.is_large && std::ranges::count(tried, specimen.name) == 0) || !is_wanted(name, specimen))
                continue;
            const Box& box = specimen.bounds;
            const Vec3 top(box.center().x, box.max.y, box.center().z);
            double worst = 0;
            for (const auto& [place, key] : {std::pair(top, ImGuiKey_None),
                                             {box.max, ImGuiKey_None},
                                             {top, ImGuiMod_Shift},
                                             {top, ImGuiMod_Ctrl}}) {
                if (specimen.name == "everything" && place != top) continue;
                double best = infinity;
                for (int run = 0; run < (specimen.is_large ? 1 : 2); ++run) {
                    restore(specimen);
                    double slowest = 0;
                    const auto step = [&](const std::function<void()>& act) {
                        slowest = std::max(slowest, time_frame(name, specimen, act));
                    };
                    const auto hold = [&, held = key](bool down) {
                        if (held == ImGuiKey_None) return;
                        io.AddKeyEvent(held, down);
                        io.AddKeyEvent(held == ImGuiMod_Shift ? ImGuiKey_LeftShift : ImGuiKey_LeftCtrl, down);
                    };
                    if (editor_.input.tool_id() != tool.id)
                        step([&] { (void)editor_.commands.run(tool.id, editor_.document()); });
                    step([&, at = place] { hold(true), point_at(at); });
                    io.MouseClickedTime[0] = -1e9;  // Or it would be a double click.
                    step([&] { io.AddMouseButtonEvent(0, true); });
                    slowest = std::max(slowest, time_moves(name, specimen, place));
                    step([&] { io.AddMouseButtonEvent(0, false); });
                    frame([&] { hold(false); });
                    best = std::min(best, slowest);
                }
                worst = std::max(worst, best);
            }
            costs_[name].in_editor = worst;
        }
    }

    /// What each panel spends on the frame after the selection changes, and on the one after an edit.
    void time_panels() {
        settings_.show_uv_editor = settings_.show_console = true;
        restore(specimens_[0]);
        for (const char* id : {"view.problems", "find"}) checked(editor_.commands.run(id, editor_.document()));
        for (Panel& panel : editor_.panels) {
            if (!(panel.documents & map_document)) continue;
            const Panel original = panel;
            double spent = 0;
            for (std::function<void()>* part : {&panel.draw, &panel.update})
                if (*part) *part = [&spent, own = *part] { spent += undisturbed_milliseconds(own); };
            for (const Specimen& specimen : specimens_) {
                const std::string name = fmt::format("{} panel with {}", panel.title, specimen.name);
                if (panel.dock == Dock::dialog || !is_wanted(name, specimen)) continue;
                double best = infinity;
                for (int run = 0; run < (specimen.is_large ? 1 : 3); ++run) {
                    take_back(editor_.document(), state_, {});
                    frame();
                    spent = 0;
                    time_frame(name, specimen, [&] { editor_.document().select(specimen.selection); });
                    time_frame(name, specimen, [&] { editor_.raised_panel = panel.title; });
                    const double selecting = std::exchange(spent, 0);
                    time_frame(name, specimen,
                               [&] { (void)editor_.commands.run("material.no_draw", editor_.document()); });
                    best = std::min(best, std::max(selecting, spent));
                }
                costs_[name].in_editor = best;
            }
            panel = original;
        }
    }

    const Costs& base_;
    const std::vector<std::string> rows_;
    Settings settings_;
    Application application_{settings_};
    Editor& editor_ = application_.interface.editor;
    const CommandTable headless_commands_ = headless_commands();
    std::unique_ptr<Document> headless_;
    std::vector<Specimen> specimens_;
    uint64_t state_ = 0;
    NodeRef layer_ = root;
    Vec2 view_corner_{0};
    Costs costs_;
    std::chrono::steady_clock::time_point answered_;
    double blocked_ = 0;
    bool cancelled_ = false;
    Attendant attendant_{[this](const WorkReport& work) { return note_answer(work.seconds); }};
};

void time_verbs(const Path& file, std::span<const std::string> rows, Costs& costs) {
    const Path folder = file.parent_path(), script = folder / "move.lua", moved = folder / "moved.gtm",
               log = folder / "log";
    checked(write_file(script, "cmd('brush.box', {min = {0, 0, 0}, max = {64, 64, 64}})\n"));
    std::vector<std::pair<std::string, std::vector<std::string>>> verbs = {
        {"run", {"run", script, "--map", file, "--out", moved}},
        {"info", {"info", file}},
        {"check", {"check", file}},
        {"build", {"build", file}},
        {"diff", {"diff", file, moved}},
        {"merge", {"merge", file, moved, file}}};
    for (const std::string extension : {".gtm", ".json", ".map", ".glb", ".obj"})
        verbs.push_back({"convert to " + extension, {"convert", file, folder / ("converted" + extension)}});
    for (auto& [verb, command] : verbs) {
        const std::string name = "trowel-cli " + verb;
        if (!is_among(name, rows)) continue;
        command.insert(command.begin(), installed_program("trowel-cli"));
        int status = 0;
        const double time =
            milliseconds([&, &words = command] { status = Process(words, {}, "/dev/null", log).wait(); }, {}, 1);
        // A check that finds errors has done its work.
        if (status == 0 || verb == "check")
            costs[name] = {.headless = time, .is_large = true};
        else
            fmt::print("{} failed: {}", name, checked(read_file(log)));
    }
}

void print_costs(const std::string& title, const Costs& costs, const Costs& base, size_t most,
                 const std::function<double(const std::string&, const Cost&, const Cost& small)>& rank) {
    std::vector<std::pair<double, std::string>> rows;
    for (const auto& [name, cost] : costs) {
        const Cost small = base.contains(name) ? base.at(name) : Cost();
        const auto shown = [](double figure) { return figure > 0 ? rounded(figure) : ""; };
        if (const double score = rank(name, cost, small); score > 0)
            rows.emplace_back(-score, fmt::format("| {:56} | {:>8} | {:>8} | {:>8} | {:>12} | {:>14} |\n",
                                                  name + (cost.cancelled ? " (cancelled)" : ""), shown(cost.headless),
                                                  shown(cost.in_editor), shown(cost.blocked), shown(small.headless),
                                                  shown(small.in_editor)));
    }
    std::ranges::sort(rows);
    fmt::print("\n{}: {}\n", title,
               rows.empty()         ? "none"
               : rows.size() > most ? fmt::format("{} of {}", most, rows.size())
                                    : std::to_string(rows.size()));
    if (rows.empty()) return;
    fmt::print(
        "\n| {:56} | Headless |   Editor |  Blocked | Headless, 100 | Editor, 100 |\n|---|--:|--:|--:|--:|--:|\n",
        "Work, in ms");
    for (size_t k = 0; k < std::min(most, rows.size()); ++k) fmt::print("{}", rows[k].second);
    std::fflush(stdout);
}

void print_findings(const std::string& map, const Costs& costs, const Costs& base, bool prints_all) {
    fmt::print("\n## {}\n", map);
    const auto longest = [](const Cost& cost) { return std::max(cost.headless, cost.in_editor); };
    if (prints_all)
        return print_costs("Rows", costs, base, SIZE_MAX,
                           [&](auto&, const Cost& cost, auto&) { return longest(cost); });
    print_costs("Grows with the map, with a small selection", costs, base, 40,
                [&](const std::string& name, const Cost& cost, const Cost& small) {
                    const bool grows =
                        cost.headless > 2 * small.headless + 0.2 || cost.in_editor > 2 * small.in_editor + 1;
                    const auto names = [&](std::string_view start) { return name.starts_with(start); };
                    return grows && !cost.is_large && std::ranges::none_of(whole_map_commands, names)
                               ? longest(cost) - longest(small)
                               : 0;
                });
    print_costs("Slowest in the editor", costs, base, 30,
                [](auto&, const Cost& cost, auto&) { return cost.in_editor; });
    print_costs("Blocks the interface for over 100 ms", costs, base, 30,
                [](auto&, const Cost& cost, auto&) { return cost.blocked - 100; });
    print_costs("The command line", costs, base, SIZE_MAX, [](const std::string& name, const Cost& cost, auto&) {
        return name.starts_with("trowel-cli") ? cost.headless : 0;
    });
}

}  // namespace

void survey(const SurveyPlan& plan) {
    // Each map is copied into a project of its own, since some commands write files.
    const auto in_project = [&](const Map& map) {
        const Path file = checked(godot::create_project(plan.folder));
        checked(save_map(map, file, Encoding::binary, Backup::none));
        return file;
    };
    Costs base;
    const auto measure = [&](const std::string& title, const Path& file) {
        Costs costs;
        {
            Surveyor surveyor(file, base, plan.rows);
            costs = surveyor.take();
            if (base.empty() && !surveyor.untimed.empty())
                fmt::print("Refused with every selection tried, and so not timed: {}.\n",
                           fmt::join(surveyor.untimed, ", "));
        }
        time_verbs(file, plan.rows, costs);
        std::filesystem::remove_all(plan.folder);
        if (title.empty()) return void((base = std::move(costs)).try_emplace({}));
        print_findings(title, costs, base, !plan.rows.empty());
    };
    measure({}, in_project(make_city(100, plan.seed)));
    for (const std::string& file : plan.maps)
        measure(Path(file).filename(), in_project(checked(load_any_map(file)).map));
    if (!plan.maps.empty()) return;
    const std::string size = counted(plan.brushes, "brush", "brushes");
    measure(fmt::format("A city of {}, seed {}", size, plan.seed + 1),
            in_project(make_city(plan.brushes, plan.seed + 1)));
    measure("A mixed scene with " + size, make_mixed_scene(plan.folder, plan.brushes, plan.seed));
}

}  // namespace trowel::bench
