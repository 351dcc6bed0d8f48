#include <fmt/format.h>

#include <chrono>
#include <ctime>
#include <thread>

#include "editor/app/application.h"
#include "engine/core/process.h"
#include "engine/core/text.h"
#include "tests/bench/workloads.h"

namespace trowel::bench {
namespace {

double steady_milliseconds() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// In milliseconds, of all its threads.
double processor_time_of(const Process& process) {
    clockid_t clock{};
    timespec time{};
    if (clock_getcpuclockid(process.id(), &clock) != 0 || clock_gettime(clock, &time) != 0)
        throw std::runtime_error("the editor's processor time cannot be read");
    return 1e3 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e6;
}

}  // namespace

void print_time_of_first_picture(const Path& file) {
    Application application({});
    application.interface.files.open(file);
    while (application.interface.editor.document().file().empty()) {
        if (!application.interface.files.error().empty()) throw std::runtime_error(application.interface.files.error());
        application.draw_frame();
        application.window.present();
    }
    glFinish();
    fmt::print("{}\n", steady_milliseconds());
}

void time_starting(const Table& table, const Path& folder, uint64_t) {
    std::filesystem::copy(data_folder() / "demo", folder / "demo", std::filesystem::copy_options::recursive);
    std::array<double, 5> times{};
    for (double& time : times) {
        const double start = steady_milliseconds();
        const Path map = folder / "demo/maps/villa.gtm", note = folder / "shown";
        if (Process({installed_program("trowel-bench"), "--show", map}, {}, note).wait() != 0)
            throw std::runtime_error("the editor did not start");
        time = parse_number(trim(checked(read_file(note)))).value() - start;
    }
    std::ranges::sort(times);
    table.add("From starting to a window that shows the demo map, software", times[2], {.limit = 300});
}

void time_resting(const Table& table, const Path& file) {
    {
        Process editor({installed_program("trowel"), file});
        const auto percent_over = [&](int milliseconds) {
            const double before = processor_time_of(editor);
            std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
            if (!editor.running()) throw std::runtime_error("the editor did not stay open");
            return 100 * (processor_time_of(editor) - before) / milliseconds;
        };
        for (int waits = 0; waits < 60 && percent_over(500) > 10; ++waits) continue;
        table.add("Processor use while idle", percent_over(4000), {.limit = 1, .unit = "%"});
    }

    Application application({});
    Editor& editor = application.interface.editor;
    editor.replace_document(std::make_unique<Document>(checked(load_map(file)).map, file));
    application.settle();
    double longest = 0;
    editor.invoke("file.save");
    do {
        const auto frame = [&] {
            application.window.begin_frame(1);
            application.interface.build_frame();
            ImGui::EndFrame();
        };
        longest = std::max(longest, milliseconds(frame, {}, 1));
        application.window.wait(0.016);
    } while (!application.interface.files.idle());
    table.add("Save, binary: the interface's longest frame meanwhile", longest, {.limit = 16});
}

}  // namespace trowel::bench
