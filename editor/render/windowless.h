#pragma once

#include <string>

namespace trowel {

/// An OpenGL context through EGL, with no window and no display, for drawing into a RenderTarget. It is current on the
/// thread that makes it, which must have no other.
class WindowlessContext {
public:
    /// Takes the first device that has OpenGL 4.1, and a software renderer last. Throws std::runtime_error if none has.
    WindowlessContext();
    WindowlessContext(const WindowlessContext&) = delete;
    ~WindowlessContext();

    std::string device_name() const;

private:
    void* display_ = nullptr;
};

}  // namespace trowel
