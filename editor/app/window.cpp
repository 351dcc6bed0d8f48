#include "editor/app/window.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <future>

#include "editor/render/gl.h"
#include "editor/ui/fonts.h"
#include "editor/ui/theme.h"

namespace trowel {
namespace {

[[noreturn]] void give_up(const std::string& what) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = what + (cause ? std::string(": ") + cause : "");
    glfwTerminate();
    throw std::runtime_error(message);
}

/// ImGui keeps one state of the modifiers for a whole frame, so on a slow frame a quick Ctrl+S would arrive as a plain
/// S. This takes out of the queue all that follows a key press or wheel step from the next change of a modifier on.
std::vector<ImGuiInputEvent> hold_back_later_modifiers(ImVector<ImGuiInputEvent>& queue) {
    const auto is_modifier = [](const ImGuiInputEvent& event) {
        return event.Type == ImGuiInputEventType_Key && (event.Key.Key & ImGuiMod_Mask_);
    };
    const auto is_stroke = [&](const ImGuiInputEvent& event) {
        return event.Type == ImGuiInputEventType_MouseWheel ||
               (event.Type == ImGuiInputEventType_Key && event.Key.Down && !is_modifier(event));
    };
    ImGuiInputEvent* const later = std::find_if(std::ranges::find_if(queue, is_stroke), queue.end(), is_modifier);
    std::vector<ImGuiInputEvent> held(later, queue.end());
    queue.shrink(static_cast<int>(later - queue.begin()));
    return held;
}

}  // namespace

Window::Window(glm::ivec2 size, float scale) {
    if (!glfwInit()) give_up("no window can be opened");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 1);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);  // The views have their own.
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "Trowel");
    glm::vec2 screen_scale(1);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glm::ivec2 room(0);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.x, &room.y);
        glfwGetMonitorContentScale(monitor, &screen_scale.x, &screen_scale.y);
        if (room.x > 0) size = glm::min(size, glm::ivec2(glm::vec2(room) / screen_scale));
    }
    // Drawn while the driver loads, at the size that they most likely need.
    std::future<void> fonts = std::async(std::launch::async, [&] { load_fonts(fonts_, screen_scale.x * scale, 1); });
    window_ = glfwCreateWindow(size.x, size.y, "Trowel", nullptr, nullptr);
    if (!window_) give_up("Trowel needs OpenGL 4.1");
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    if (!gladLoadGL(glfwGetProcAddress)) give_up("OpenGL cannot be loaded");
    glfwSetWindowUserPointer(window_, this);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    });

    fonts.get();
    ImGui::CreateContext(&fonts_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.MouseDoubleClickTime = 0.4f;
    io.KeyRepeatDelay = 0.4f;
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
    ImGui_ImplOpenGL3_Init("#version 410 core");
    restyle(scale);
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

void Window::wake() {
    glfwPostEmptyEvent();
}

bool Window::wait(double seconds) {
    const double start = glfwGetTime();
    seconds <= 0 ? glfwPollEvents() : glfwWaitEventsTimeout(std::min(seconds, 3600.0));
    return glfwGetTime() - start < seconds;
}

glm::vec2 Window::scale_and_density() const {
    float content_scale = 1;
    int width = 0, pixels = 0;
    glfwGetWindowContentScale(window_, &content_scale, nullptr);
    glfwGetWindowSize(window_, &width, nullptr);
    glfwGetFramebufferSize(window_, &pixels, nullptr);
    const float density = width > 0 && pixels > 0 ? static_cast<float>(pixels) / static_cast<float>(width) : 1;
    return {content_scale / density, density};
}

bool Window::restyle(float scale) {
    const glm::vec2 wanted = scale_and_density() * glm::vec2(scale, 1);
    if (std::exchange(styled_for_, wanted) == wanted) return false;
    theme::apply(wanted.x, wanted.y);
    return true;
}

void Window::begin_frame(float scale) {
    if (restyle(scale)) {
        ImGui_ImplOpenGL3_DestroyFontsTexture();
        ImGui_ImplOpenGL3_CreateFontsTexture();
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImVector<ImGuiInputEvent>& queue = GImGui->InputEventsQueue;
    const std::vector<ImGuiInputEvent> held = hold_back_later_modifiers(queue);
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : held) queue.push_back(event);
}

void Window::draw_interface() {
    ImGui::Render();
    const ImVec4 backdrop = ImGui::ColorConvertU32ToFloat4(theme::backdrop);
    glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::present() {
    glfwSwapBuffers(window_);
}

Image Window::read_picture() const {
    glm::ivec2 size(0);
    glfwGetFramebufferSize(window_, &size.x, &size.y);
    return read_pixels(size);
}

glm::ivec2 Window::nominal_size() const {
    glm::ivec2 size(0);
    glfwGetWindowSize(window_, &size.x, &size.y);
    return glm::vec2(size) / scale_and_density().x;
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::capture_pointer(bool captured) {
    if (captured == (glfwGetInputMode(window_, GLFW_CURSOR) == GLFW_CURSOR_DISABLED)) return;
    glfwSetInputMode(window_, GLFW_CURSOR, captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    // While captured, the position wanders off without limit, and nothing must take it for hovering.
    ImGuiIO& io = ImGui::GetIO();
    io.ConfigFlags = captured ? io.ConfigFlags | ImGuiConfigFlags_NoMouse : io.ConfigFlags & ~ImGuiConfigFlags_NoMouse;
    if (captured) return;
    glm::dvec2 restored(0);
    glfwGetCursorPos(window_, &restored.x, &restored.y);
    io.AddMousePosEvent(static_cast<float>(restored.x), static_cast<float>(restored.y));
}

bool Window::take_close_request() {
    const bool requested = glfwWindowShouldClose(window_);
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return requested;
}

}  // namespace trowel
