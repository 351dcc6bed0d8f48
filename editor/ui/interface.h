#pragma once

#include "editor/ui/godot_runner.h"
#include "editor/ui/map_files.h"
#include "editor/ui/palette.h"
#include "editor/ui/viewports.h"

namespace trowel {

/// The whole editor: its panels, and how they share the window. Needs an OpenGL context and an ImGui context for life.
class Interface {
public:
    Interface(Settings settings, std::function<void()> wake);

    /// Call between ImGui::NewFrame and ImGui::Render.
    void build_frame();
    /// Draws the views' pictures. Call next, before ImGui's draw data is rendered.
    void render_views();
    /// Takes files that were dropped on the window.
    void drop(std::span<const Path> dropped);
    /// Whether nothing is still loading or being checked.
    bool settled() const;

    Editor editor;
    MapFiles files{editor};

private:
    void add_commands();
    void draw_panels();
    bool has_panels(Dock dock) const;
    void draw_dock(Dock dock);
    void draw_status_bar();
    void run_invoked();

    Viewports viewports_{editor};
    Problems problems_{editor};
    GodotRunner godot_{editor, problems_};
    Palette palette_{editor};
    std::map<const Panel*, uint64_t> chosen_at_;  ///< What `choices_` was when each tab was last chosen.
    uint64_t choices_ = 0;
    std::vector<std::string> menus_;
    Watch menus_watch_;
};

}  // namespace trowel
