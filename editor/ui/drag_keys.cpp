#include "editor/ui/drag_keys.h"

#include "editor/tools/uv/canvas.h"
#include "editor/ui/keyboard.h"
#include "editor/ui/widgets.h"

namespace trowel {

template <class Input>
void handle_drag_keys(const Editor& editor, Input& input) {
    for (int axis = 0; axis < 3; ++axis)
        if (was_pressed(editor, std::string("drag.") + "xyz"[axis])) input.lock_axis(axis);
    // By key rather than by character, since the drag may be holding Shift or Ctrl.
    const auto type_on = [&](int key, int keypad_key, char character) {
        if (ImGui::IsKeyPressed(static_cast<ImGuiKey>(key)) || ImGui::IsKeyPressed(static_cast<ImGuiKey>(keypad_key)))
            input.type(character);
    };
    for (int digit = 0; digit < 10; ++digit)
        type_on(ImGuiKey_0 + digit, ImGuiKey_Keypad0 + digit, static_cast<char>('0' + digit));
    type_on(ImGuiKey_Minus, ImGuiKey_KeypadSubtract, '-');
    type_on(ImGuiKey_Period, ImGuiKey_KeypadDecimal, '.');
    type_on(ImGuiKey_Slash, ImGuiKey_KeypadDivide, '/');
    type_on(ImGuiKey_Tab, ImGuiKey_Tab, '\t');
    type_on(ImGuiKey_Backspace, ImGuiKey_Backspace, '\b');
    if (!input.typed().empty()) type_on(ImGuiKey_M, ImGuiKey_M, 'm');
    if (enter_pressed()) input.finish_drag();
}

template void handle_drag_keys(const Editor&, ViewInput&);
template void handle_drag_keys(const Editor&, CanvasInput&);

}  // namespace trowel
