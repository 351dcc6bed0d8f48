#include <fmt/format.h>

#include <ctime>

#include "editor/app/application.h"
#include "editor/render/gpu_geometry.h"
#include "editor/render/windowless.h"
#include "tests/bench/city.h"
#include "tests/bench/mixed_scene.h"
#include "tests/bench/workloads.h"
#include "tests/gui/easel.h"

namespace trowel::bench {
namespace {

/// Of processor time, on this thread alone.
double thread_milliseconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
}

const Camera in_the_street = {.position = {8, 56, 464}, .yaw = -1.45, .pitch = 0};

/// While it lives, the time spent in this function of OpenGL is added to `sum`.
template <auto& Function>
class CallTimer {
public:
    explicit CallTimer(double& sum) {
        sum_ = &sum;
        real_ = std::exchange(Function, [](auto... arguments) {
            const double start = thread_milliseconds();
            real_(arguments...);
            *sum_ += thread_milliseconds() - start;
        });
    }
    CallTimer(const CallTimer&) = delete;
    ~CallTimer() { Function = real_; }

private:
    static inline std::remove_reference_t<decltype(Function)> real_;
    static inline double* sum_;
};

/// A whole frame of the editor, without the calls in which a software renderer does a GPU's work. All other calls
/// count.
double frame_outside_opengl(Application& application) {
    std::vector<double> times;
    for (int frame = 0; frame < 15; ++frame) {
        application.interface.editor.workspace.camera.position.x += 4;
        double inside = 0;
        const std::tuple<CallTimer<glMultiDrawElementsBaseVertex>, CallTimer<glDrawElementsInstanced>,
                         CallTimer<glDrawArrays>, CallTimer<glReadPixels>, CallTimer<glClear>,
                         CallTimer<glBlitFramebuffer>, CallTimer<glBindFramebuffer>>
            timers(inside, inside, inside, inside, inside, inside, inside);
        const double start = thread_milliseconds();
        application.window.begin_frame(1);
        application.interface.build_frame();
        application.interface.render_views();
        ImGui::Render();
        times.push_back(thread_milliseconds() - start - inside);
        glFinish();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void time_processor(const Table& table, const Map& small, const Map& large) {
    Application application(
        Settings{.window_size = {1280, 720}, .quality = Quality::fast, .show_uv_editor = true, .show_console = true});
    Editor& editor = application.interface.editor;
    const auto time = [&](const Map& map) {
        editor.replace_document(std::make_unique<Document>(map));
        editor.workspace.camera = in_the_street;
        application.settle();
        return frame_outside_opengl(application);
    };
    const char* work = "A frame outside OpenGL, all panels open";
    const double few = time(small), many = time(large);
    table.for_city(10000).add(work, few);
    const Table city = table.for_city(100000);
    city.add(work, many, {.limit = 2});
    city.add("The same, as a multiple of 10,000 brushes", many / few, {.is_time = false, .limit = 2, .unit = "x"});
}

struct Scenario {
    const char* name;
    Picture picture;
    bool selects_all = false;
    enum { moving, zooming, editing } between = moving;  ///< What changes from one frame to the next.
};

std::vector<Scenario> scenarios(const Box& map, const Vec2& size) {
    const View street{.camera = in_the_street, .size = size};
    const Camera over = framing({}, map, size), near{.zoom = size.x / 2048}, far{.zoom = size.x / 32768};
    return {{"from the street", {street}},
            {"with everything selected", {street}, true},
            {"dragging everything", {street, {{64, 0, 32}}}, true},
            {"zooming a top view of a few blocks", {{ViewKind::top, near, size}}, false, Scenario::zooming},
            {"panning a front view of them", {{ViewKind::front, near, size}}},
            {"zooming it", {{ViewKind::front, near, size}}, false, Scenario::zooming},
            {"flying over the whole map", {{ViewKind::perspective, over, size}}},
            {"moving a brush in that view", {{ViewKind::perspective, over, size}}, false, Scenario::editing},
            {"panning a top view that the city fills", {{ViewKind::top, far, size}}},
            {"moving a brush in that view", {{ViewKind::top, far, size}}, false, Scenario::editing},
            {"zooming it", {{ViewKind::top, far, size}}, false, Scenario::zooming}};
}

void time_frames(const Table& table, const std::string& name, Document& document) {
    const WindowlessContext context;
    const bool has_gpu = !is_software_renderer();
    test::Easel easel(document);
    easel.materials.set_anisotropic(has_gpu);
    const Box bounds = document.scene().index().bounds();
    Selection all;
    document.map().for_each_below(root, [&](NodeRef ref) {
        if (document.map().kind(ref) != NodeKind::layer) all.objects.push_back(ref);
        return document.map().kind(ref) == NodeKind::layer;
    });
    std::ranges::sort(all.objects);
    size_t most_calls = 0;
    const auto time = [&](Scenario scenario) {
        Camera& camera = scenario.picture.view.camera;
        document.select(scenario.selects_all ? all : Selection());
        easel.load_for(scenario.picture);
        easel.draw(scenario.picture);
        // As each picture does, which packs a few chunks again for the materials that have loaded.
        for (int k = 0; k < 40; ++k)
            easel.chunks.geometry().prepare(scenario.picture.view, scenario.picture.view.volume(), easel.materials);
        DrawCounts counts;
        const auto change = [&] {
            if (scenario.between == Scenario::editing) {
                const NodeRef ref = all.objects[all.objects.size() / 3];
                const Node moved =
                    transformed(document.map().node(ref), Transform::move({16, 0, 0}), Alignment::locked);
                document.commit({"Move", {{{ref, seal(moved)}}}});
            } else if (scenario.between == Scenario::zooming) {
                camera.zoom *= 1.01;
            } else {
                scenario.picture.view.is_3d() ? camera.position.x += 4 : camera.center.x += 8 / camera.zoom;
            }
        };
        const double figure =
            milliseconds([&] { change(), counts = easel.draw(scenario.picture), glFinish(); }, {}, has_gpu ? 51 : 5);
        most_calls = std::max(most_calls, counts.calls);
        return figure;
    };
    for (const Scenario& scenario : scenarios(bounds, {500, 338}))
        table.add(fmt::format("{}: a frame at 500 x 338, {}", name, scenario.name), time(scenario));
    table.add(name + ": draw calls in any of those", static_cast<double>(most_calls),
              {.is_time = false, .limit = 1000, .unit = " calls"});

    const std::string work = fmt::format("{}: a frame at 1920 x 1080 on a GPU", name);
    easel.samples = has_gpu ? 4 : 0;
    for (const Scenario& scenario : scenarios(bounds, {1920, 1080})) {
        if (!has_gpu) {
            table.add(fmt::format("{}: a frame at 1920 x 1080 in software, {}", name, scenario.name), time(scenario));
            return table.unmeasured(work, "EGL offers only " + context.device_name(), 8);
        }
        table.add(fmt::format("{}, {}", work, scenario.name), time(scenario), {.limit = 8});
    }
    fmt::print("The GPU is {}.\n", context.device_name());
}

}  // namespace

void time_drawing(const Table& table, const Path& folder, uint64_t seed) {
    Document city(make_city(100000, seed));
    time_frames(table, "City", city);
    time_processor(table, make_city(10000, seed), city.map());
    const Path file = make_mixed_scene(folder / "drawing", 100000, seed);
    Document mixed(checked(load_map(file)).map, file);
    time_frames(table, "Mixed scene", mixed);
}

}  // namespace trowel::bench
