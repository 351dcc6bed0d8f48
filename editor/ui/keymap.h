#pragma once

// Which keys do what: conflicts, rebinding and the presets. keyboard.h reads the keys themselves.

#include "editor/ui/editor.h"

namespace trowel {

/// Keys that shape a gesture rather than run something: "fly.…", "drag.…" and "mouse.…". They are bound as commands
/// are, but to one plain key each, and have no `run`. A fly key is named by its place on a US keyboard.
const std::vector<Command>& held_keys();
/// The key that is bound to the one of those with this id, or nothing.
std::string_view held_key(const Editor& editor, std::string_view id);
bool is_fly_key(const Command& command);
bool is_mouse_modifier(const Command& command);

/// Every command, and then the held keys.
std::vector<const Command*> bindables(const Editor& editor);

/// A key that one command has, or had until `to` took it.
struct Claim {
    std::string chord;
    const Command *owner, *to;
};

/// Who else answers to `chord` where `command` applies.
std::vector<Claim> rivals(const Editor& editor, const Command& command, const std::string& chord);
/// Every key that is bound twice in one context, from both sides.
std::vector<Claim> conflicts(const Editor& editor);

/// Makes `chord` the first of a command's keys, or a held key's only one, and takes it from its rivals. Two mouse
/// modifiers change places instead.
void bind_key(Editor& editor, const Command& command, const std::string& chord);
void unbind_key(Editor& editor, const Command& command, const std::string& chord);

using Keymap = decltype(Settings::keys);

struct Preset {
    Keymap keys;
    std::vector<Claim> displaced;

    const std::vector<std::string>& keys_of(const Command& command) const;
};

/// The one that goes with the user's habits.
Preset current_preset(const Editor& editor);
/// Takes up another editor's keys and mouse habits. What the user has bound or unbound stays so.
void apply_preset(Editor& editor, Habits habits);

/// A mouse gesture's description, with Shift, Ctrl and Alt replaced by the keys that stand for them.
std::string with_own_modifiers(const Editor& editor, std::string_view text);

}  // namespace trowel
