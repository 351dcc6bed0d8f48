#pragma once

#include "editor/ui/viewports.h"

namespace trowel {

struct NudgeKey {
    const char *name, *key;
    Vec3 direction;  ///< For `nudge_direction`.
};
inline const std::array<NudgeKey, 6> nudge_keys = {{{"Left", "Left", {-1, 0, 0}},
                                                    {"Right", "Right", {1, 0, 0}},
                                                    {"Forward", "Up", {0, 1, 0}},
                                                    {"Back", "Down", {0, -1, 0}},
                                                    {"Up", "PgUp", {0, 0, 1}},
                                                    {"Down", "PgDn", {0, 0, -1}}}};

// The commands that need a window, by feature.
void add_clipboard_commands(Editor& editor, Viewports& viewports);
void add_pointer_commands(Editor& editor, Viewports& viewports);
void add_view_commands(Editor& editor, Viewports& viewports);

}  // namespace trowel
