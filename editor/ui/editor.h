#pragma once

#include "editor/render/view_renderer.h"
#include "editor/tools/view_input.h"
#include "editor/ui/settings.h"
#include "engine/commands/command.h"

namespace trowel {

/// What all the panels share.
struct Editor {
    /// `wake_up` makes the main loop draw a frame, from any thread.
    Editor(Settings saved, std::function<void()> wake_up);

    Document& document() const { return *workspace.document; }
    void replace_document(std::unique_ptr<Document> next);
    /// Follows the document with the materials and the GPU's geometry. Call before the views are drawn.
    void sync();

    /// Runs a command at the end of the frame, when no panel is in the middle of reading the map. One that has
    /// parameters and is given no arguments asks for them.
    void invoke(std::string id, Args args = {}) { invoked.emplace_back(std::move(id), std::move(args)); }
    /// The user's keys for the command, or else its own.
    const std::vector<std::string>& keys_of(const Command& command) const;
    /// The first of them, or nothing.
    std::string_view key_of(const Command& command) const;
    /// Asks for another frame within this many seconds, even if nothing happens.
    void redraw_in(double seconds) { next_frame_in = std::min(next_frame_in, seconds); }

    Settings settings;
    const std::function<void()> wake;
    Workspace workspace;
    ViewInput input{workspace};
    CommandTable commands;
    std::unique_ptr<GpuMaterials> materials;
    std::unique_ptr<Chunks> chunks;
    std::vector<std::pair<std::string, Args>> invoked;
    /// Rises when the document is replaced or its project is read again. Whatever caches something starts afresh.
    uint64_t generation = 0;
    double next_frame_in = infinity;

private:
    std::optional<uint64_t> surroundings_revision_;
};

/// For a command that cannot fail and takes no arguments.
inline auto simply(std::function<void()> action) {
    return [act = std::move(action)](Document&, const Args&) { return act(), Status(); };
}

/// Tells a panel when what it has worked out from the document is out of date.
class Watch {
public:
    bool changed(const Editor& editor, uint64_t revision) {
        const std::pair now(editor.generation, revision);
        return std::exchange(seen_, now) != now;
    }

private:
    std::optional<std::pair<uint64_t, uint64_t>> seen_;
};

}  // namespace trowel
