#pragma once

// Reads the keys as the user has bound them. Shortcuts go by what a key types, and fly keys by where it is.

#include "editor/ui/editor.h"

namespace trowel {

/// A key that went down this frame.
struct Stroke {
    std::string modifiers;  ///< Such as "Ctrl+Alt+Shift+".
    std::string key;        ///< Such as "V", "[" or "PgUp". One that types no Latin letter, digit or sign is `place`.
    std::string place;      ///< What that key is on a US keyboard.

    /// As commands spell their keys.
    std::string chord() const { return modifiers + key; }
};

std::vector<Stroke> pressed_strokes(bool with_repeats = false);
/// The `key` of the stroke with this `place`, in the layout in use.
std::string key_at(std::string_view place);
/// The other way round. Empty if no key of this layout is `key`.
std::string place_of(std::string_view key);

/// What the keys that are down mean to a mouse gesture.
Modifiers mouse_modifiers(const Editor& editor);
FlyKeys fly_keys_down(const Editor& editor);
/// For the other ids of `held_keys`, such as "drag.x".
bool is_held(const Editor& editor, std::string_view id);
bool was_pressed(const Editor& editor, std::string_view id);

}  // namespace trowel
