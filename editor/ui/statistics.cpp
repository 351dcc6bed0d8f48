#include "editor/ui/statistics.h"

#include <fmt/format.h>
#include <imgui_internal.h>

#include "editor/render/baked_light.h"
#include "editor/render/gpu_geometry.h"
#include "editor/ui/widget_log.h"
#include "editor/ui/widgets.h"
#include "engine/core/os.h"

namespace trowel {

void draw_statistics(const Editor& editor, const Viewports::Cost& cost) {
    const auto mebibytes = [](size_t bytes) {
        return fmt::format("{:.0f} MiB", static_cast<double>(bytes) / (1 << 20));
    };
    const size_t on_gpu =
        editor.chunks->geometry().store().arena().bytes() + editor.chunks->baked().bytes() + editor.materials->bytes();
    const std::vector<std::pair<const char*, std::string>> rows = {
        {"Frame", fmt::format("{:.1f} ms", cost.milliseconds)},
        {"Draw calls", std::to_string(cost.counts.calls)},
        {"Triangles", std::to_string(cost.counts.triangles)},
        {"Lines", std::to_string(cost.counts.lines)},
        {"GPU memory", mebibytes(on_gpu)},
        {"Memory", mebibytes(os::resident_bytes())}};

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const float line = ImGui::GetTextLineHeight() + px(2);
    const ImVec2 padding(px(8), px(5)), size(px(160), line * static_cast<float>(rows.size()));
    ImVec2 at = ImFloor({draw.GetClipRectMax().x - size.x - px(16), draw.GetClipRectMin().y + px(46)});
    draw.AddRectFilled(at - padding, at + size + padding, theme::plate, px(5));
    for (const auto& [name, figure] : rows) {
        draw.AddText(at, theme::muted, name);
        draw.AddText({std::floor(at.x + size.x - ImGui::CalcTextSize(figure.c_str()).x), at.y}, theme::text,
                     figure.c_str());
        list_widget(at, at + ImVec2(size.x, line), fmt::format("{}: {}", name, figure));
        at.y += line;
    }
}

void add_statistics(Editor& editor, Viewports& viewports) {
    bool& shown = editor.own<bool>(false);
    editor.add_switch(
        {.id = "view.statistics",
         .label = "Frame Statistics",
         .help = "Shows the time, draw calls and triangles of the last frame that drew a view, and memory.",
         .menu = "View"},
        shown);
    editor.panels.push_back({.dock = Dock::dialog,
                             .draw = [] {},
                             .update =
                                 [&] {
                                     if (shown) viewports.measure_from = std::chrono::steady_clock::now();
                                 }});
}

}  // namespace trowel
