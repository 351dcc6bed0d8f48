#pragma once

#include "editor/app/application.h"
#include "tests/engine/export/workshop.h"
#include "tests/gui/screen.h"

namespace trowel::test {

/// The editor in this process, where its buffers and pictures can be read.
struct InProcess : Workshop {
    InProcess() {
        setenv("DISPLAY", screen.display().c_str(), 1);
        unsetenv("WAYLAND_DISPLAY");
        application.emplace(Settings{
            .window_size = {700, 900}, .quality = Quality::fast, .show_outliner = false, .thumbnail_size = 32});
    }

    Editor& open() {
        Editor& editor = application->interface.editor;
        editor.replace_document(std::make_unique<Document>(document.map(), map_file()));
        application->settle();
        return editor;
    }

    /// Its rows run upward.
    Image render(const Picture& picture) {
        Editor& editor = application->interface.editor;
        const glm::ivec2 size = picture.view.size;
        target.begin(size, 0);
        renderer.draw(picture, *editor.chunks, *editor.materials, editor.document().map().header());
        target.end();
        Image image{size, std::vector<uint8_t>(size_t{4} * size.x * size.y)};
        glBindTexture(GL_TEXTURE_2D, target.texture());
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
        return image;
    }

    /// Looking down -Z from the origin, with a unit a pixel at Z = -100.
    Image draw(Picture picture) {
        picture.view.size = {120, 120};
        picture.view.camera = {.position = Vec3(0), .yaw = 0, .pitch = 0, .workplane = picture.view.camera.workplane};
        picture.edges = picture.shaded = false;
        return render(picture);
    }

    const Screen screen{folder / "display"};
    std::optional<Application> application;
    ViewRenderer renderer;
    RenderTarget target;
};

}  // namespace trowel::test
