#pragma once

#include <glad/gl.h>

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <bit>
#include <map>
#include <span>
#include <utility>

#include "engine/project/image.h"

namespace trowel {

/// Owns one OpenGL object, which is made on first use.
template <auto& Generate, auto& Delete>
class GlObject {
public:
    GlObject() = default;
    GlObject(GlObject&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept { return std::swap(id_, other.id_), *this; }
    ~GlObject() {
        if (id_ != 0) Delete(1, &id_);
    }

    bool exists() const { return id_ != 0; }
    GLuint id() const {
        if (id_ == 0) Generate(1, &id_);
        return id_;
    }

private:
    mutable GLuint id_ = 0;
};

using Buffer = GlObject<glGenBuffers, glDeleteBuffers>;
using VertexArray = GlObject<glGenVertexArrays, glDeleteVertexArrays>;
using Texture = GlObject<glGenTextures, glDeleteTextures>;
using Framebuffer = GlObject<glGenFramebuffers, glDeleteFramebuffers>;
using Renderbuffer = GlObject<glGenRenderbuffers, glDeleteRenderbuffers>;

/// OpenGL takes offsets into a buffer as pointers.
inline const void* buffer_offset(size_t bytes) {
    return std::bit_cast<const void*>(bytes);
}

inline void bind(int unit, const Texture& texture, GLenum target = GL_TEXTURE_2D) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, texture.id());
}

/// An array that shaders read through a `samplerBuffer`.
class BufferTexture {
public:
    /// There has to be at least one value.
    template <class T>
    void fill(GLenum format, const std::vector<T>& values) {
        fill(format, std::as_bytes(std::span(values)));
    }
    void bind(int unit) const { trowel::bind(unit, texture_, GL_TEXTURE_BUFFER); }

private:
    void fill(GLenum format, std::span<const std::byte> bytes);

    Buffer buffer_;
    Texture texture_;
};

class Program {
public:
    /// From `name`.vert and `name`.frag in the shader folder. Throws std::runtime_error if they cannot be read or
    /// compiled.
    Program(const std::string& name, const std::string& defines);
    Program(const Program&) = delete;
    ~Program() { glDeleteProgram(id_); }

    void use() const { glUseProgram(id_); }
    // For the program in use. `name` must be a literal, since its address is the key to its location.
    void set(const char* name, int value) { glUniform1i(location(name), value); }
    void set(const char* name, float value) { glUniform1f(location(name), value); }
    void set(const char* name, glm::ivec2 value) { glUniform2i(location(name), value.x, value.y); }
    void set(const char* name, glm::vec2 value) { glUniform2f(location(name), value.x, value.y); }
    void set(const char* name, glm::vec3 value) { glUniform3fv(location(name), 1, &value.x); }
    void set(const char* name, glm::vec4 value) { glUniform4fv(location(name), 1, &value.x); }
    void set(const char* name, std::span<const glm::vec3> values) {
        glUniform3fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void set(const char* name, std::span<const glm::vec4> values) {
        glUniform4fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void set(const char* name, const glm::mat3& value) { glUniformMatrix3fv(location(name), 1, GL_FALSE, &value[0].x); }
    void set(const char* name, const glm::mat4& value) { glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x); }

private:
    GLint location(const char* name);

    GLuint id_;
    std::map<const char*, GLint> locations_;
};

/// A picture to draw a view into, whose depth is a texture, and the texture that shows it.
class RenderTarget {
public:
    void begin(glm::ivec2 size, int samples);
    void end();
    GLuint texture() const { return texture_.id(); }

private:
    glm::ivec2 size_{0};
    int samples_ = 0;
    Framebuffer drawn_, resolved_;
    Renderbuffer color_;
    Texture depth_, texture_;
};

/// Sets how the texture that is bound to `target`, which has mipmaps, is sampled.
void set_filters(GLenum target, bool nearest, bool anisotropic);

/// The framebuffer that is bound for reading.
Image read_pixels(glm::ivec2 size);

/// Whether OpenGL is running on the processor.
bool is_software_renderer();

}  // namespace trowel
