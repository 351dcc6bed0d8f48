#include "editor/render/gl.h"

#include <algorithm>
#include <stdexcept>

#include "engine/core/text.h"

namespace trowel {
namespace {

/// With each `#include "file"` line replaced by that file.
std::string shader_source(std::string_view file) {
    const Result<std::string> text = read_file(data_folder() / "shaders" / file);
    if (!text) throw std::runtime_error(text.error().message);
    std::string source;
    for (const std::string_view line : split(*text, "\n"))
        source += line.starts_with("#include") ? shader_source(split(line, "\"").at(1)) : std::string(line) + "\n";
    return source;
}

void attach_shader(GLuint program, GLenum stage, std::string_view file, const std::string& defines) {
    const std::string source = "#version 410 core\n" + defines + shader_source(file);
    const char* text = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[2048] = "";
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (!compiled) throw std::runtime_error(std::string(file) + ": " + log);
}

}  // namespace

void BufferTexture::fill(GLenum format, std::span<const std::byte> bytes) {
    glBindBuffer(GL_TEXTURE_BUFFER, buffer_.id());
    glBufferData(GL_TEXTURE_BUFFER, std::ssize(bytes), bytes.data(), GL_STREAM_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, texture_.id());
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer_.id());
}

Program::Program(const std::string& name, const std::string& defines) : id_(glCreateProgram()) {
    attach_shader(id_, GL_VERTEX_SHADER, name + ".vert", defines);
    attach_shader(id_, GL_FRAGMENT_SHADER, name + ".frag", defines);
    glLinkProgram(id_);
    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    char log[2048] = "";
    glGetProgramInfoLog(id_, sizeof log, nullptr, log);
    if (!linked) throw std::runtime_error(name + ": " + log);
}

GLint Program::location(const char* name) {
    const auto [entry, is_new] = locations_.try_emplace(name);
    if (is_new) entry->second = glGetUniformLocation(id_, name);
    return entry->second;
}

void RenderTarget::begin(glm::ivec2 size, int samples) {
    if (size != size_ || samples != samples_) {
        size_ = size;
        samples_ = samples;
        GLint most_samples = 0;
        glGetIntegerv(GL_MAX_DEPTH_TEXTURE_SAMPLES, &most_samples);
        samples = std::min(samples, most_samples);
        glBindFramebuffer(GL_FRAMEBUFFER, drawn_.id());
        glBindRenderbuffer(GL_RENDERBUFFER, color_.id());
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, GL_RGBA8, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color_.id());
        depth_ = {};  // A texture keeps its first target for life.
        const GLenum kind = samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
        glBindTexture(kind, depth_.id());
        if (samples > 0) {
            glTexImage2DMultisample(kind, samples, GL_DEPTH_COMPONENT24, size.x, size.y, GL_TRUE);
        } else {
            glTexImage2D(kind, 0, GL_DEPTH_COMPONENT24, size.x, size.y, 0, GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
            glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
            glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        }
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, kind, depth_.id(), 0);

        glBindTexture(GL_TEXTURE_2D, texture_.id());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.x, size.y, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_A, GL_ONE);  // Blending leaves other values there.
        glBindFramebuffer(GL_FRAMEBUFFER, resolved_.id());
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.id(), 0);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, drawn_.id());
    glViewport(0, 0, size.x, size.y);
}

void RenderTarget::end() {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved_.id());
    glBlitFramebuffer(0, 0, size_.x, size_.y, 0, 0, size_.x, size_.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void set_filters(GLenum target, bool nearest, bool anisotropic) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    if (!GLAD_GL_EXT_texture_filter_anisotropic) return;
    float most = 1;
    if (anisotropic) glGetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &most);
    glTexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY_EXT, most);
}

Image read_pixels(glm::ivec2 size) {
    const size_t row = size_t{4} * size.x;
    Image image{size, std::vector<uint8_t>(row * size.y)};
    glReadPixels(0, 0, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    for (int y = 0; y < size.y / 2; ++y)
        std::swap_ranges(&image.pixels[y * row], &image.pixels[y * row] + row, &image.pixels[(size.y - 1 - y) * row]);
    for (size_t alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels[alpha] = 255;
    return image;
}

bool is_software_renderer() {
    return matches_search(reinterpret_cast<const char*>(glGetString(GL_RENDERER)), "llvmpipe");
}

}  // namespace trowel
