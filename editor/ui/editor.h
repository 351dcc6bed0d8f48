#pragma once

#include "editor/render/view_renderer.h"
#include "editor/tools/view_input.h"
#include "editor/ui/settings.h"
#include "engine/commands/command.h"

namespace trowel {

/// Where a panel goes. Those that share a place are its tabs.
enum class Dock {
    left,
    inspector,  ///< At the top right, as tall as it needs.
    browser,    ///< Below that.
    beside,     ///< Between the views and the inspector.
    below,      ///< Under the views.
    dialog,     ///< It makes its own window.
};

struct Panel {
    Dock dock;
    std::string title;
    std::function<void()> draw;
    // These may be empty.
    std::function<bool()> shown;
    std::function<void()> update;      ///< At the start of every frame, shown or not.
    std::function<bool()> idle;        ///< False while it has work in the background.
    uint8_t documents = map_document;  ///< The kinds that it is shown in. Dialogs are shown in all.
};

/// What something that is being dragged from a panel does over a view: shows where it would land, or lands.
using ViewDrop = std::function<void(const Pointer& pointer, Overlay& overlay, bool released)>;

/// What a file dialog asks for.
struct FileRequest {
    std::string title, button;
    std::vector<std::string> extensions;  ///< The first is added to a name that has none of them.
    bool saving = false;
    std::string name;  ///< To start with.
    Path folder;       ///< Empty: the document's.
};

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
    void invoke(std::string id, Args args = {});
    /// The user's keys for the command, or else its own.
    const std::vector<std::string>& keys_of(const Command& command) const;
    /// The first of them, or nothing.
    std::string_view key_of(const Command& command) const;
    /// Asks for another frame within this many seconds, even if nothing happens.
    void redraw_in(double seconds) { next_frame_in = std::min(next_frame_in, seconds); }

    /// Adds `command` to the Tools menu and the tool bar. It chooses the tool that `make` makes, or leaves it again.
    void add_tool(Command command, const char* glyph, std::function<std::unique_ptr<Tool>(Workspace&)> make);
    /// Adds a command that turns `value` on and off.
    void add_switch(Command command, bool& value);
    /// Shows the panels with these titles in another kind of document too.
    void share_panels(DocumentKind kind, std::initializer_list<std::string_view> titles);
    /// Makes a part of the interface that lives as long as the editor.
    template <class Part>
    Part& own(auto&&... arguments) {
        auto part = std::make_shared<Part>(std::forward<decltype(arguments)>(arguments)...);
        parts_.push_back(part);
        return *part;
    }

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
    /// Shows this map as an untitled document, once the user has saved the present one or let it go.
    std::function<void(Map)> start_document;
    /// Shows a file dialog, and unless it is cancelled calls back with the path.
    std::function<void(FileRequest, std::function<void(const Path&)>)> choose_file;
    ViewMode view_mode = ViewMode::materials;
    std::vector<Hint> panel_hints;  ///< The gestures of the panel under the pointer in this frame.

    // What features add to the window.
    std::vector<Panel> panels;
    std::string raised_panel;                                       ///< Set to a title to bring that tab to the front.
    std::vector<std::pair<std::string, const char*>> tools;         ///< Command ids and glyphs.
    std::multimap<std::string, std::function<void()>> menu_extras;  ///< Drawn at the end of the menu with that path.
    std::vector<std::function<void(const std::optional<Hit>&)>> context_menu_extras;
    std::vector<std::function<void(Overlay&, const View&)>> annotators;
    /// For each kind of model: the id of the tool that stands in for the default one, if any.
    std::map<DocumentKind, std::string> home_tools;
    /// Each is offered a file that is dropped on the window, and says whether it took it.
    std::vector<std::function<bool(const Path&)>> file_takers;
    /// Called before the document is replaced, to drop whatever refers to it.
    std::vector<std::function<void()>> before_replacing;
    ViewDrop view_drop;  ///< See `offer_to_views`.

private:
    std::vector<std::shared_ptr<void>> parts_;
    std::map<DocumentKind, EditOptions> options_;  ///< As they were when each kind was last left.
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
