#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "engine/core/result.h"

// Work that may outlast a frame. In the editor it runs on another thread while the interface's thread waits for it and,
// if that takes long, shows its progress and offers Cancel. Nothing else in the editor runs meanwhile, so the work may
// use the document and the tools freely, but not OpenGL, ImGui or GLFW. On any other thread it is a plain call.
namespace trowel {

/// How long work ends when it is cancelled.
inline const Error cancelled_error{"Cancelled. Nothing was changed."};
inline bool was_cancelled(const Error& error) {
    return error.message == cancelled_error.message;
}

/// Returns false if the user cancelled, which unwinds `work` from its next `checkpoint`. `title` is what the user
/// reads, such as "Exporting city.glb". Within other long work it is a part of that.
[[nodiscard]] bool try_long_work(std::string_view title, const std::function<void()>& work);

/// The same for work that returns a `Result` or a `Status`.
template <class Work>
auto long_work(std::string_view title, Work&& work) {
    std::optional<decltype(work())> result;
    if (!try_long_work(title, [&] { result.emplace(work()); })) result.emplace(cancelled_error);
    return std::move(*result);
}

/// The same for work that cannot be left half done, and so offers no Cancel.
void unstoppable_work(std::string_view title, const std::function<void()>& work);

/// Throws if this thread's long work has been cancelled. What it throws is no std::exception. `parallel_for` calls it.
/// In a slow loop on the interface's own thread it never throws, but lets the window show that it is busy.
void checkpoint();
/// A checkpoint that also moves the progress bar.
void note_progress(size_t done, size_t total);
/// The last checkpoint, before the work changes what the user would miss: the document, or a file.
void point_of_no_return();

/// No checkpoint of this thread throws while one of these lives. For filling a cache, and the like.
class Unstoppable {
public:
    Unstoppable();
    Unstoppable(const Unstoppable&) = delete;
    ~Unstoppable();
};

/// What the user is waiting for.
struct WorkReport {
    std::string_view title;  ///< May be empty.
    double seconds = 0;
    std::optional<double> fraction;  ///< Of the stage that it is in.
    bool cancellable = false, cancelling = false;
};

/// Makes the thread that creates it the interface's, for as long as it lives.
class Attendant {
public:
    /// Called on that thread, about every `interval`, once it has been held up for `patience`. True cancels the work.
    using Show = std::function<bool(const WorkReport&)>;
    static constexpr std::chrono::milliseconds patience{60}, interval{30};

    explicit Attendant(Show show);
    Attendant(const Attendant&) = delete;
    ~Attendant();

    /// Starts the patience afresh. Call as each frame starts.
    void note_frame();

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace trowel
