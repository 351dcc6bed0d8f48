#include "editor/ui/keymap.h"

#include <algorithm>
#include <cassert>

#include "engine/core/text.h"

namespace trowel {
namespace {

/// Command ids and chords.
using PresetKeys = std::vector<std::pair<const char*, const char*>>;

PresetKeys preset_keys(Habits habits) {
    switch (habits) {
        case Habits::trenchbroom: break;
        case Habits::hammer:
            return {{"tool.select", "Shift+S"},     {"tool.draw", "Shift+B"},        {"tool.clip", "Shift+X"},
                    {"tool.vertex", "Shift+V"},     {"tool.texture", "Shift+A"},     {"transform", "Ctrl+M"},
                    {"mouse.pan", "Space"},         {"view.inspector", "Alt+Enter"}, {"tool.place", "Shift+E"},
                    {"entity.tie_search", "Ctrl+T"}};
        case Habits::blender:
            return {{"modal.move", "G"},    {"modal.rotate", "R"}, {"modal.scale", "S"},
                    {"tool.vertex", "1"},   {"tool.edge", "2"},    {"tool.face", "3"},
                    {"modal.extrude", "E"}, {"bevel", "Ctrl+B"},   {"modal.duplicate", "Shift+D"},
                    {"loop_cut", "Ctrl+R"}, {"repeat", "Shift+R"}};
    }
    return {};
}

const std::vector<std::string>& keys_in(const Keymap& keymap, const Command& command) {
    const auto found = keymap.find(command.id);
    return found == keymap.end() ? command.keys : found->second;
}

void set_keys(Keymap& keymap, const Command& command, std::vector<std::string> keys) {
    if (keys == command.keys) {
        keymap.erase(command.id);
    } else {
        keymap[command.id] = std::move(keys);
    }
}

void remove_key(Keymap& keymap, const Command& command, const std::string& chord) {
    std::vector<std::string> keys = keys_in(keymap, command);
    std::erase(keys, chord);
    set_keys(keymap, command, std::move(keys));
}

std::vector<Claim> rivals_in(const Editor& editor, const Keymap& keymap, const Command& command,
                             const std::string& chord) {
    std::vector<Claim> claims;
    const bool flies = is_fly_key(command);
    for (const Command* other : bindables(editor)) {
        const bool alike = flies == is_fly_key(*other);
        // Where flying needs no button, its keys act in every tool, and with Shift too.
        const bool against_flying = !alike && editor.settings.habits == Habits::trenchbroom &&
                                    command.context != Context::drag && other->context != Context::drag;
        const bool meet = !command.run || !other->run || (command.documents & other->documents);
        if (other == &command || !meet || !(against_flying || (alike && command.context == other->context))) continue;
        for (const std::string& key : keys_in(keymap, *other))
            if (key == chord || (against_flying && (flies ? key == "Shift+" + chord : chord == "Shift+" + key)))
                claims.push_back({key, other, &command});
    }
    return claims;
}

std::vector<Claim> add_key(const Editor& editor, Keymap& keymap, const Command& command, const std::string& chord) {
    std::vector<std::string> keys = keys_in(keymap, command);
    std::vector<Claim> taken = rivals_in(editor, keymap, command, chord);
    for (const Claim& claim : taken)
        is_mouse_modifier(command) ? set_keys(keymap, *claim.owner, keys)
                                   : remove_key(keymap, *claim.owner, claim.chord);
    if (!command.run) keys.clear();
    std::erase(keys, chord);
    keys.insert(keys.begin(), chord);
    set_keys(keymap, command, std::move(keys));
    return taken;
}

}  // namespace

const std::vector<Command>& held_keys() {
    const auto key = [](const char* id, const char* label, const char* group, std::vector<std::string> keys) {
        const Context context = std::string_view(id).starts_with("drag.") ? Context::drag : Context::global;
        return Command{.id = id, .label = label, .menu = group, .keys = std::move(keys), .context = context};
    };
    static const std::vector<Command> keys = {
        key("fly.forward", "Fly Forward", "Flying", {"W"}),  // In the order of FlyKeys.
        key("fly.back", "Fly Back", "Flying", {"S"}),
        key("fly.left", "Fly Left", "Flying", {"A"}),
        key("fly.right", "Fly Right", "Flying", {"D"}),
        key("fly.up", "Fly Up", "Flying", {"Q"}),
        key("fly.down", "Fly Down", "Flying", {"X"}),
        key("drag.x", "Lock to X", "Dragging", {"X"}),
        key("drag.y", "Lock to Y", "Dragging", {"Y"}),
        key("drag.z", "Lock to Z", "Dragging", {"Z"}),
        key("drag.to_geometry", "Snap to Corners and Edges", "Dragging", {"V"}),
        key("drag.unsnapped", "Do Not Snap", "Dragging", {"Space"}),
        key("mouse.shift", "Shift with the Mouse", "Mouse", {"Shift"}),
        key("mouse.ctrl", "Ctrl with the Mouse", "Mouse", {"Ctrl"}),
        key("mouse.alt", "Alt with the Mouse", "Mouse", {"Alt"}),
        key("mouse.pan", "Pan with the Left Button", "Mouse", {}),
    };
    return keys;
}

std::string_view held_key(const Editor& editor, std::string_view id) {
    const auto found = std::ranges::find(held_keys(), id, &Command::id);
    assert(found != held_keys().end());
    return editor.key_of(*found);
}

bool is_fly_key(const Command& command) {
    return !command.run && command.id.starts_with("fly.");
}

bool is_mouse_modifier(const Command& command) {
    return command.id == "mouse.shift" || command.id == "mouse.ctrl" || command.id == "mouse.alt";
}

std::vector<const Command*> bindables(const Editor& editor) {
    std::vector<const Command*> all;
    for (const Command& command : editor.commands.all()) all.push_back(&command);
    for (const Command& command : held_keys()) all.push_back(&command);
    return all;
}

std::vector<Claim> rivals(const Editor& editor, const Command& command, const std::string& chord) {
    return rivals_in(editor, editor.settings.keys, command, chord);
}

std::vector<Claim> conflicts(const Editor& editor) {
    std::vector<Claim> all;
    for (const Command* command : bindables(editor))
        for (const std::string& chord : editor.keys_of(*command))
            std::ranges::move(rivals(editor, *command, chord), std::back_inserter(all));
    return all;
}

void bind_key(Editor& editor, const Command& command, const std::string& chord) {
    add_key(editor, editor.settings.keys, command, chord);
}

void unbind_key(Editor& editor, const Command& command, const std::string& chord) {
    remove_key(editor.settings.keys, command, chord);
}

const std::vector<std::string>& Preset::keys_of(const Command& command) const {
    return keys_in(keys, command);
}

Preset current_preset(const Editor& editor) {
    Preset preset;
    const std::vector<const Command*> all = bindables(editor);
    for (const auto& [id, chord] : preset_keys(editor.settings.habits)) {
        const auto command = std::ranges::find(all, id, &Command::id);
        assert(command != all.end());
        std::ranges::move(add_key(editor, preset.keys, **command, chord), std::back_inserter(preset.displaced));
    }
    return preset;
}

void apply_preset(Editor& editor, Habits habits) {
    Settings& settings = editor.settings;
    const Preset old = current_preset(editor);
    const Keymap own = settings.keys;
    settings.habits = habits;
    if (habits == Habits::hammer) settings.pane_count = 4;
    const Preset next = current_preset(editor);
    const std::vector<const Command*> all = bindables(editor);
    for (const Command* command : all)
        if (!is_mouse_modifier(*command)) set_keys(settings.keys, *command, next.keys_of(*command));
    for (const Command* command : all) {
        if (is_mouse_modifier(*command)) continue;
        const std::vector<std::string>&had = keys_in(own, *command), &given = old.keys_of(*command);
        for (const std::string& chord : given)
            if (std::ranges::count(had, chord) == 0) unbind_key(editor, *command, chord);
        for (size_t k = had.size(); k-- > 0;)
            if (std::ranges::count(given, had[k]) == 0) bind_key(editor, *command, had[k]);
    }
}

std::string with_own_modifiers(const Editor& editor, std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const size_t size = std::max<size_t>(std::min(text.find_first_of(" +,.;:()"), text.size()), 1);
        const std::string_view word = text.substr(0, size);
        result +=
            word == "Shift" || word == "Ctrl" || word == "Alt" ? held_key(editor, "mouse." + fold_case(word)) : word;
        text.remove_prefix(size);
    }
    return result;
}

}  // namespace trowel
