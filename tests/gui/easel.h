#pragma once

#include <thread>

#include "editor/render/gpu_models.h"
#include "editor/render/view_renderer.h"

namespace trowel::test {

/// Draws a document without the editor. An OpenGL context has to outlast it.
struct Easel {
    explicit Easel(Document& shown) : document(shown), materials(shown.project(), [] {}) {}

    DrawCounts draw(const Picture& picture) {
        chunks.sync(document);
        target.begin(picture.view.size, samples);
        const DrawCounts counts = renderer.draw(picture, chunks, materials, document.map().header());
        target.end();
        return counts;
    }

    /// Draws until all that the picture asks for has loaded.
    void load_for(Picture picture) {
        picture.view.size /= 8.0;
        do {
            draw(picture);
            for (; !materials.loader().idle(); materials.update())
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
        } while (chunks.models().is_loading());
    }

    /// Of the last picture drawn.
    Image pixels(glm::ivec2 size) const {
        Image image{size, std::vector<uint8_t>(size_t{4} * size.x * size.y)};
        glBindTexture(GL_TEXTURE_2D, target.texture());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
        return image;
    }

    /// Its rows run upward.
    Image image_of(const Picture& picture) {
        draw(picture);
        return pixels(picture.view.size);
    }

    Document& document;
    Chunks chunks;
    GpuMaterials materials;
    ViewRenderer renderer;
    RenderTarget target;
    int samples = 0;
};

}  // namespace trowel::test
