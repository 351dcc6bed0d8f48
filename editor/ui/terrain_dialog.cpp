#include "editor/ui/terrain_dialog.h"

#include <fmt/format.h>

#include "editor/ui/surface_panels.h"
#include "editor/ui/widgets.h"
#include "engine/core/long_work.h"

namespace trowel {
namespace {

constexpr int sketch_cells = 64;
constexpr float relief_side = 192;

}  // namespace

void TerrainDialog::open() {
    open_ = true;
    complaint_.clear();
    plan_.material = editor_.document().options.material;
}

void TerrainDialog::take_image(const Path& file) {
    open();
    Result<HeightImage> image = read_height_image(file);
    if (!image) return void(complaint_ = image.error().message);
    image_name_ = file.filename().string();
    plan_.cells = image->size - 1;
    plan_.cells =
        glm::ceil(plan_.cells * std::min(1.0, most_terrain_cells / std::max(plan_.cells.x, plan_.cells.y)) - 1e-6);
    plan_.heights = std::make_shared<HeightImage>(std::move(*image));
}

void TerrainDialog::draw_number(const char* id, double& value, float width, double step, const char* help, bool whole) {
    const NumberChange change =
        number_field(id, value, width, step, editor_.document().project().settings.units_per_meter);
    if (ImGui::IsItemActivated()) at_press_ = value;
    tooltip(help);
    if (change.kind == NumberChange::none) return;
    value = change.kind == NumberChange::typed ? change.value : at_press_ + change.value;
    if (whole) value = std::round(value);
    complaint_.clear();
}

void TerrainDialog::draw_fields() {
    begin_row("From");
    int source = 0;
    for (const char* name : {"Flat", "Noise", "Image"}) {
        if (source > 0) ImGui::SameLine(0, px(12));
        if (ImGui::RadioButton(name, &plan_.source, source++)) complaint_.clear();
    }
    begin_row("Cells");
    const float width = ImGui::GetContentRegionAvail().x, half = std::floor((width - px(6)) / 2);
    draw_number("Cells along X", plan_.cells.x, half, 1, "Along X", true);
    ImGui::SameLine(0, px(6));
    draw_number("Cells along Z", plan_.cells.y, half, 1, "Along Z", true);
    begin_row("Cell size");
    draw_number("Cell size", plan_.cell_size, width, 1, "Map units from one point to the next");
    if (plan_.source == TerrainPlan::flat) return;
    begin_row("Height");
    draw_number(
        "Height", plan_.height, width, 8,
        plan_.source == TerrainPlan::noise ? "From the lowest valley to the highest hill" : "Of white over black");
    if (plan_.source == TerrainPlan::noise) {
        begin_row("Hill size");
        draw_number("Hill size", plan_.hill_size, width, 16, "How wide the largest hills are");
        begin_row("Seed");
        return draw_number("Seed", plan_.seed, width, 1, "Each gives other hills", true);
    }
    begin_row("Image");
    const std::string text = plan_.heights ? elided(image_name_, width - px(20)) : "Choose…";
    if (ImGui::Button((text + "###Choose image").c_str(), {width, 0})) {
        open_ = false;
        editor_.choose_file({"Height Image", "Open", {".png", ".r16", ".raw"}},
                            [this](const Path& file) { take_image(file); });
    }
    tooltip("A 16-bit grey PNG, or a square of raw 16-bit heights");
}

void TerrainDialog::draw_relief(bool sound) {
    const ImVec2 corner = ImGui::GetCursorScreenPos(), size(px(relief_side), px(relief_side));
    ImGui::Dummy(size);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, corner + size, theme::field, px(5));
    if (!sound) return;
    if (std::exchange(sketched_, plan_) != plan_) {
        const double longest = std::max(plan_.cells.x, plan_.cells.y);
        const glm::ivec2 cells(glm::ceil(plan_.cells / longest * double{sketch_cells}));
        sketch_ = {.resolution = cells + 1,
                   .cell_size = longest * plan_.cell_size / sketch_cells,
                   .heights = planned_heights(plan_, cells)};
    }
    const auto shade = [&](int i, int j) {
        const double level = sketch_.heights[sketch_.index(i, j)] / std::max(plan_.height, 1.0);
        const double light = 0.25 + 0.85 * std::max(glm::dot(sketch_.normal(i, j), Vec3(-0.57, 0.59, -0.57)), 0.0);
        const glm::vec3 color(glm::mix(Vec3(0.36, 0.55, 0.33), Vec3(0.93, 0.87, 0.74), level) * light);
        return ImGui::GetColorU32({color.r, color.g, color.b, 1});
    };
    const auto pixel = [&](int i, int j) {
        const glm::vec2 at = (glm::vec2(i, j) - glm::vec2(sketch_.resolution - 1) / 2.0f) / float{sketch_cells} + 0.5f;
        return corner + ImVec2(at.x, at.y) * size;
    };
    for (int j = 0; j + 1 < sketch_.resolution.y; ++j)
        for (int i = 0; i + 1 < sketch_.resolution.x; ++i)
            draw.AddRectFilledMultiColor(pixel(i, j), pixel(i + 1, j + 1), shade(i, j), shade(i + 1, j),
                                         shade(i + 1, j + 1), shade(i, j + 1));
}

void TerrainDialog::draw() {
    if (!open_ || !begin_dialog("New Terrain", 580)) return;
    const bool has_keys = !ImGui::GetIO().WantTextInput;
    ImGui::BeginChild("fields", {ImGui::GetContentRegionAvail().x - px(relief_side + 16), px(relief_side)});
    draw_fields();
    ImGui::EndChild();
    const Status sound = check_plan(plan_);
    ImGui::SameLine(0, px(16));
    draw_relief(static_cast<bool>(sound));
    if (!complaint_.empty() || !sound) {
        wrapped(complaint_.empty() ? sound.error().message : complaint_, theme::warning);
    } else {
        const Workspace& workspace = editor_.workspace;
        wrapped(fmt::format("{} × {} about the origin, in {}.", workspace.length_text(plan_.cells.x * plan_.cell_size),
                            workspace.length_text(plan_.cells.y * plan_.cell_size), plan_.material.str()),
                theme::muted);
    }
    ImGui::BeginDisabled(!sound);
    if (primary_button("Create") || (sound && has_keys && enter_pressed())) {
        const Status made = long_work(
            "New Terrain", [&] { return commit(editor_.document(), terrain_step(editor_.document(), plan_)); });
        made ? editor_.invoke("view.focus") : void(complaint_ = made.error().message);
        open_ = !made;
        if (made) ImGui::CloseCurrentPopup();  // At once, since an open dialog would stop the camera.
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Cancel", {px(96), 0}) || (has_keys && escape_pressed())) open_ = false;
    ImGui::EndPopup();
}

}  // namespace trowel
