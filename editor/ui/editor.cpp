#include "editor/ui/editor.h"

#include "engine/core/long_work.h"

namespace trowel {

Editor::Editor(Settings saved, std::function<void()> wake_up) : settings(std::move(saved)), wake(std::move(wake_up)) {
    input.navigator.fly_speed = settings.fly_speed;
    replace_document(std::make_unique<Document>());
}

void Editor::replace_document(std::unique_ptr<Document> next) {
    for (const auto& drop : before_replacing) drop();
    input.reset();
    input.choose_tool(nullptr);
    options_[document().kind()] = document().options;
    const bool is_model = next->kind() != map_document;
    next->options = options_.try_emplace(next->kind(), is_model ? EditOptions{.grid = 1} : EditOptions()).first->second;
    input.navigator.pace = is_model ? 0.125 : 1;
    std::swap(workspace.document, next);
    chunks = std::make_unique<Chunks>();  // First, so that the nodes are freed as long work.
    unstoppable_work("Closing", [&] { next.reset(); });
    workspace.camera.workplane = {};
    workspace.last_selection = Workspace().last_selection;
    surroundings_revision_.reset();
    sync();
}

void Editor::sync() {
    // A long upload shows the last frame again, with the textures that it had.
    std::unique_ptr<GpuMaterials> shown_last;
    if (std::exchange(surroundings_revision_, document().surroundings_revision()) !=
        document().surroundings_revision()) {
        shown_last = std::exchange(materials, std::make_unique<GpuMaterials>(document().project(), wake));
        ++generation;
    }
    chunks->sync(document());
}

void Editor::invoke(std::string id, Args args) {
    invoked.emplace_back(std::move(id), std::move(args));
}

void Editor::add_tool(Command command, const char* glyph, std::function<std::unique_ptr<Tool>(Workspace&)> make) {
    tools.emplace_back(command.id, glyph);
    command.menu = "Tools";
    command.checked = [this, id = command.id](const Document&) { return input.tool_id() == id; };
    command.run = simply([this, id = command.id, make_tool = std::move(make)] {
        input.tool_id() == id ? input.choose_tool(nullptr) : input.choose_tool(make_tool(workspace), id);
    });
    commands.add(std::move(command));
}

void Editor::add_switch(Command command, bool& value) {
    command.checked = [&value](const Document&) { return value; };
    command.run = simply([&value] { value = !value; });
    commands.add(std::move(command));
}

void Editor::share_panels(DocumentKind kind, std::initializer_list<std::string_view> titles) {
    for (Panel& panel : panels)
        if (std::ranges::count(titles, panel.title) > 0) panel.documents |= kind;
}

const std::vector<std::string>& Editor::keys_of(const Command& command) const {
    const auto found = settings.keys.find(command.id);
    return found == settings.keys.end() ? command.keys : found->second;
}

std::string_view Editor::key_of(const Command& command) const {
    return keys_of(command).empty() ? std::string_view() : keys_of(command).front();
}

}  // namespace trowel
