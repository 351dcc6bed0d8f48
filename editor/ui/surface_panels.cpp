#include "editor/ui/surface_panels.h"

#include <fmt/format.h>

#include "editor/ui/bars.h"
#include "editor/ui/material_browser.h"
#include "editor/ui/widgets.h"
#include "engine/commands/painting.h"
#include "engine/commands/surfaces.h"
#include "engine/core/long_work.h"
#include "engine/core/text.h"
#include "engine/map/edit_builder.h"

namespace trowel {
namespace {

constexpr float surface_titles = 98;

/// A sheet of this size about the origin: plain, then fading, then all the second material.
Mesh blend_strip(Name material, const Blend& blend, const Vec2& size) {
    constexpr std::array<double, 4> stops = {-0.5, -0.35, -0.05, 0.5};
    constexpr double repeats_high = 2;
    Mesh strip;
    for (size_t k = 0; k + 1 < stops.size(); ++k) {
        FaceExtras extras;
        std::vector<uint32_t> ring;
        for (const auto& [stop, y] :
             {std::pair(k, -0.5), std::pair(k + 1, -0.5), std::pair(k + 1, 0.5), std::pair(k, 0.5)}) {
            const Vec2 at = Vec2(stops[stop], y) * size;
            ring.push_back(static_cast<uint32_t>(strip.shape.vertices.size()));
            strip.shape.vertices.emplace_back(at, 0);
            extras.uvs.emplace_back(Vec2(at.x, -at.y) / size.y * repeats_high);
            extras.colors.emplace_back(1, 1, 1, stop >= 2);
        }
        const Face plain{.material = material, .extras = std::make_shared<FaceExtras>(std::move(extras))};
        strip.shape.add_face(blended(plain, [&](Blend& own) { own = blend; }), ring);
    }
    return strip;
}

}  // namespace

void begin_row(const char* title, bool lit) {
    ImGui::AlignTextToFramePadding();
    label(title, lit ? theme::accent : theme::muted);
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x + px(surface_titles));
}

void SteppingField::draw(Document& document, const char* id, std::optional<double> value, float width, double step,
                         const MakeStep& make_step, ImU32 mark) {
    const NumberChange change = number_field(id, value, width, step, document.project().settings.units_per_meter, mark);
    if (change.kind == NumberChange::none) return;
    if (change.kind == NumberChange::scrubbing && std::exchange(scrubbed_, change.value) == change.value) return;
    document.cancel_preview();
    const auto next = [&](double old) {
        return change.kind == NumberChange::typed ? change.value : std::round((old + change.value) * 1e6) / 1e6;
    };
    if (change.kind != NumberChange::scrubbing) scrubbed_.reset();
    if (change.kind == NumberChange::cancelled) return;
    // If the user cancels, the field shows that nothing has changed.
    (void)try_long_work(id, [&] { scrubbed_ ? document.preview(make_step(next)) : document.commit(make_step(next)); });
}

void BlendPreview::draw(Editor& editor, Name material, const Blend& blend, const glm::vec2& size) {
    const std::tuple state(material, blend, size, editor.generation, editor.materials->revision(),
                           editor.document().state());
    if (std::exchange(rendered_, state) != state) {
        strip_.cancel_preview();
        EditBuilder builder(strip_.map());
        builder.add({.content = blend_strip(material, blend, size)}, strip_.map().first_child(root));
        strip_.preview({.edit = builder.finish()});
        chunks_.sync(strip_);
        View view{.camera = {.yaw = 0, .pitch = 0}, .size = size};
        view.camera.position = {0, 0, view.focal_length()};
        target_.begin(size * ImGui::GetIO().DisplayFramebufferScale.x, 0);
        renderer_.draw({.view = view, .grid_step = 0, .edges = false, .shaded = false}, chunks_, *editor.materials,
                       editor.document().map().header());
        target_.end();
    }
    ImGui::Dummy({size.x, size.y});
    ImGui::GetWindowDrawList()->AddImageRounded(texture_id(target_.texture()), ImGui::GetItemRectMin(),
                                                ImGui::GetItemRectMax(), {0, 1}, {1, 0}, IM_COL32_WHITE, px(5));
}

void BlendPanel::draw_material_row() {
    const FaceSummary::Blends& blends = summary_->blends;
    begin_row("Second");
    const float width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(6);
    if (const std::optional<Name> chosen =
            picker_.draw("##second material", blends.mixed_materials ? Name() : blends.first.material,
                         blends.mixed_materials ? "mixed" : "Choose…", width))
        editor_.invoke("blend.set", {{"material", chosen->str()}});
    ImGui::SameLine(0, px(4));
    ImGui::BeginDisabled(blends.count == 0);
    command_button(editor_, "blend.clear", icon::remove);
    ImGui::EndDisabled();
}

void BlendPanel::draw_number(const char* title, size_t index, double step, const char* help) {
    Document& document = editor_.document();
    const FaceSummary::Blends& blends = summary_->blends;
    float Blend::* const member = blend_numbers[index].second;
    begin_row(title, blends.first.*member != Blend().*member);
    field_.draw(document, title,
                blends.mixed_numbers[index] ? std::nullopt : std::optional<double>(blends.first.*member),
                ImGui::GetContentRegionAvail().x, step, [&](const auto& next) {
                    return blend_step(document.map(), affected_faces(document.map(), document.selection()),
                                      [&](Blend& blend) { blend.*member = static_cast<float>(next(blend.*member)); });
                });
    tooltip(help);
}

void BlendPanel::draw() {
    const Document& document = editor_.document();
    summary_.follow(editor_);
    const FaceSummary::Blends& blends = summary_->blends;
    Blend shown = blends.first;
    if (!picker_.hovered().empty()) shown.material = picker_.hovered();
    preview_.draw(editor_, summary_->count == 0 ? document.options.material : blends.base, shown,
                  {std::max(std::floor(ImGui::GetContentRegionAvail().x), 1.0f), std::floor(px(72))});
    if (summary_->count == 0) {
        // As tall as the rows, so that the browser stays where it is when something is selected.
        ImGui::BeginChild("advice", {0, 5 * ImGui::GetFrameHeightWithSpacing() - ImGui::GetStyle().ItemSpacing.y});
        wrapped("Select faces to give them a second material.\n\nOr choose a material below, press P and paint it on.",
                theme::muted);
        return ImGui::EndChild();
    }

    draw_material_row();
    // A scrub starts the summary afresh, and must outlast that.
    ImGui::BeginDisabled(blends.count == 0 && summary_->complete());
    draw_number("Repeats", 0, 0.01, "Of the second material: 2 makes it half as large.");
    draw_number("De-tile", 1, 0.01, "0 to 1: how much each repeat of the second material is turned and shifted.");
    draw_number("Sharpness", 2, 0.01, "0 to 1: how narrow the fades between de-tiled repeats are.");
    ImGui::EndDisabled();
    ImGui::AlignTextToFramePadding();
    const std::string share =
        fmt::format("{} of {}{}", blends.count, counted(summary_->count, "face"), summary_->complete() ? "" : "…");
    label(elided(share, px(surface_titles)), theme::muted);
    tooltip("How many of the selected faces are blends", {}, share);
    const float width = std::floor((ImGui::GetContentRegionAvail().x - px(surface_titles) - px(6)) / 2);
    for (const auto& [text, id] : {std::pair("Paint", "tool.paint"), std::pair("Subdivide…", "paint.subdivide")}) {
        const Command& command = *editor_.commands.find(id);
        ImGui::SameLine(ImGui::GetContentRegionMax().x - (asks_first(command) ? width : 2 * width + px(6)));
        if (ImGui::Button(text, {width, 0}) && editor_.input.tool_id() != id) editor_.invoke(id);
        tooltip(command.label, editor_.key_of(command), command.help);
    }
}

void MaterialPanel::draw() {
    Document& document = editor_.document();
    const Name name = document.options.material;
    const GpuMaterial& loaded = editor_.materials->get(name, ImageDetail::thumbnail);
    const Material& material = loaded.material;
    const TextureSettings* stored = document.map().header().settings_of(name);
    static const TextureSettings usual;
    const TextureSettings settings = *(stored ? stored : &usual);
    const auto step_for = [&](const std::function<void(TextureSettings&)>& change) {
        return texture_settings_step(document.map(), name, material.texture_size, change);
    };

    const ImVec2 corner = ImGui::GetCursorScreenPos(), side(px(44), px(44));
    ImGui::Dummy(side);
    paint_material(editor_, name, corner, corner + side);
    ImGui::SameLine(0, px(10));
    ImGui::BeginGroup();
    const float text_width = ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - px(8);
    label(elided(name.str(), text_width, true));
    const Path& file = material.file.empty() ? material.albedo_image : material.file;
    label(material.problem.empty() ? "For all its faces in this map" : "It cannot be shown",
          material.problem.empty() ? theme::muted : theme::warning);
    ImGui::EndGroup();
    if (!material.problem.empty() || !file.empty())
        tooltip(material.problem.empty() ? file.string() : material.problem);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight() - px(2));
    ImGui::BeginDisabled(!stored);
    command_button(editor_, "material.reset_settings", icon::reset);
    ImGui::EndDisabled();

    ImGui::BeginDisabled(!loaded.loaded);
    begin_row("Size", settings.size.has_value());
    const float half = std::floor((ImGui::GetContentRegionAvail().x - px(6)) / 2);
    for (int axis = 0; axis < 2; ++axis) {
        if (axis == 1) ImGui::SameLine(0, px(6));
        const auto resize = [&](const auto& next) {
            return step_for([&](TextureSettings& changed) {
                changed.size = changed.size.value_or(material.texture_size);
                (*changed.size)[axis] = next((*changed.size)[axis]);
            });
        };
        field_.draw(document, axis == 0 ? "width" : "height", settings.size.value_or(material.texture_size)[axis], half,
                    1, resize, theme::axis_color(axis));
        tooltip("Map units that one repeat covers at scale 1", {},
                fmt::format("The material's own size is {} × {}.", short_number(material.texture_size.x),
                            short_number(material.texture_size.y)));
    }
    const auto flag = [&](const char* text, bool TextureSettings::* member, const char* help) {
        if (bool on = settings.*member; ImGui::Checkbox(text, &on))
            document.commit(step_for([&](TextureSettings& changed) { changed.*member = on; }));
        tooltip(help);
    };
    begin_row("Projection", settings.world_projection);
    flag("From the world", &TextureSettings::world_projection,
         "Brush faces disregard their own alignment, and so always line up with each other.");
    begin_row("Light bake", !settings.bake || !settings.casts);
    flag("Is lit", &TextureSettings::bake, "Off: its faces get no room in a baked light map.");
    ImGui::SameLine(0, px(14));
    flag("Casts", &TextureSettings::casts, "Off: its faces do not block light in a bake.");
    begin_row("Texel scale", settings.texel_scale != 1);
    field_.draw(document, "texel scale", settings.texel_scale, half, 0.125, [&](const auto& next) {
        return step_for([&](TextureSettings& changed) { changed.texel_scale = next(changed.texel_scale); });
    });
    tooltip("0.125 to 16: how large its light map texels are, against the rest. Less is sharper.");
    ImGui::EndDisabled();
}

}  // namespace trowel
