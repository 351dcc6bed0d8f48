#include <glad/gl.h>

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "editor/render/windowless.h"

namespace trowel {
namespace {

std::vector<EGLDeviceEXT> egl_devices() {
    const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    const auto describe =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    EGLint count = 0;
    if (!list || !describe || !list(0, nullptr, &count) || count == 0) return {};
    std::vector<EGLDeviceEXT> devices(count);
    list(count, devices.data(), &count);
    std::ranges::stable_partition(devices, [&](EGLDeviceEXT device) {
        const char* extensions = describe(device, EGL_EXTENSIONS);
        return std::string_view(extensions ? extensions : "").find("EGL_MESA_device_software") ==
               std::string_view::npos;
    });
    return devices;
}

}  // namespace

WindowlessContext::WindowlessContext() {
    constexpr EGLint wanted[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 1, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    for (EGLDeviceEXT device : egl_devices()) {
        display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (!eglInitialize(display_, nullptr, nullptr)) continue;
        eglBindAPI(EGL_OPENGL_API);
        EGLContext context = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
        if (context && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
            gladLoadGL(eglGetProcAddress))
            return;
        eglTerminate(display_);
    }
    throw std::runtime_error("EGL offers no device with OpenGL 4.1");
}

WindowlessContext::~WindowlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
}

std::string WindowlessContext::device_name() const {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace trowel
