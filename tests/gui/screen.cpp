#include "tests/gui/screen.h"

#include <stdexcept>
#include <thread>

#include "engine/core/text.h"

namespace trowel::test {

Screen::Screen(const Path& note_file)
    : server_({"Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"}, {},
              note_file, "/dev/null") {
    const bool started = eventually([&] {
        const Result<std::string> note = read_file(note_file);
        if (note && note->ends_with('\n')) display_ = ":" + std::string(trim(*note));
        return !display_.empty() || !server_.running();
    });
    if (!started || display_.empty()) throw std::runtime_error("Xvfb did not start");
}

bool eventually(const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!done()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(8));
    }
    return true;
}

}  // namespace trowel::test
