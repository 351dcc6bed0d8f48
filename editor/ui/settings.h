#pragma once

#include <map>

#include "editor/tools/workspace.h"
#include "engine/core/files.h"

namespace trowel {

enum class Quality { automatic, high, fast };

struct RecentFile {
    Path path;
    Camera camera;
};

/// One user's preferences and window layout. Sizes are nominal pixels.
struct Settings {
    glm::ivec2 window_size{1500, 900};
    float scale = 1;  ///< On top of the screen's own.
    Quality quality = Quality::automatic;
    int pane_count = 1;
    std::array<ViewKind, 4> panes = {ViewKind::perspective, ViewKind::top, ViewKind::front, ViewKind::side};
    float pane_split_x = 0.5f, pane_split_y = 0.5f;
    float outliner_width = 250, inspector_width = 320;
    bool show_outliner = true, show_inspector = true;
    bool show_uv_editor = false, show_console = false, show_first_steps = false;
    float uv_editor_share = 0.45f, console_height = 200, thumbnail_size = 88;
    bool show_grid = true, show_edges = true, textured_2d = true, shaded = true, lit = false, metres = false;
    Habits habits = Habits::trenchbroom;
    double fly_speed = 400;
    std::string godot;  ///< The program. Empty: the environment's GODOT, or else PATH.
    bool build_on_save = false;
    double backup_minutes = 5;                             ///< Between backups of a document that is being edited.
    std::map<std::string, std::vector<std::string>> keys;  ///< By command id, in place of its own keys.
    std::vector<RecentFile> recent;                        ///< The latest first.

    /// Moves `path` to the top of the recent files.
    RecentFile& touch(const Path& path);
    const RecentFile* find_recent(const Path& path) const;
};

/// In the user's configuration folder.
Path settings_file();
/// Where the user's journals and backups are.
Path state_folder();
/// The defaults if there is no file yet.
Result<Settings> read_settings(const Path& file);
/// Keeps keys that this version does not know. A file that cannot be read is kept as a .bak.
Status write_settings(const Settings& settings, const Path& file);

}  // namespace trowel
