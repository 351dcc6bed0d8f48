#include "editor/tools/uv/sheet_modes.h"

#include <fmt/format.h>

#include "editor/tools/uv/regions.h"

namespace trowel {

std::optional<UvBackdrop> SheetMode::backdrop() const {
    return UvBackdrop{open_.material(), TexelMap::stretch(Vec2(0), 1.0 / open_.pixels()), true};
}

void SheetMode::draw(Overlay& overlay, const View&, double) const {
    const std::vector<TexelBox> regions = open_.regions();
    for (size_t k = 0; k < regions.size(); ++k)
        add_outline(overlay, corners_of(regions[k]), open_.hotspots()[k].alternate ? Ink::y : Ink::ghost);
}

std::optional<size_t> SheetMode::show_hovered(const Pointer& pointer, Overlay& overlay) const {
    const std::vector<TexelBox> regions = open_.regions();
    const std::optional<size_t> index = region_at(regions, canvas_point(pointer));
    if (!index) return index;
    add_outline(overlay, corners_of(regions[*index]), Ink::hot);
    overlay.labels.push_back({in_view({regions[*index].center().x, regions[*index].min.y}),
                              fmt::format("{}:  {}", *index + 1, size_text(regions[*index])), Ink::name});
    return index;
}

std::string TrimMode::notice() const {
    if (!open_.file()) return open_.file().error().message;
    if (open_.hotspots().empty())
        return fmt::format("\"{}\" has no hotspots. Choose a trim sheet in the browser, or draw some under Hotspots.",
                           open_.material().str());
    return shown_->faces.empty() ? "Select faces with Shift+click, then click a strip." : "";
}

void TrimMode::draw(Overlay& overlay, const View& view, double pixel) const {
    SheetMode::draw(overlay, view, pixel);
    if (open_.hotspots().empty()) return;
    const HotspotSheet sheet = open_.sheet(shown_->map.header());
    const std::vector<TexelBox> regions = open_.regions();
    std::vector<bool> used(regions.size());
    for (const TexturedFace& on : shown_->faces)
        if (on.face.material == open_.material())
            if (const std::optional<size_t> index = sheet.under(on)) used[*index] = true;
    for (size_t k = 0; k < regions.size(); ++k)
        if (used[k]) add_filled(overlay, regions[k], Ink::handle);
}

std::vector<Hint> TrimMode::hover(const Pointer& pointer, Overlay& overlay) const {
    return show_hovered(pointer, overlay) ? gestures() : std::vector<Hint>();
}

std::vector<Hint> TrimMode::gestures() const {
    return {{"Click", "lay it on the selected faces"}, {"Click again", "lay it the other way"}};
}

bool TrimMode::click(const Pointer& pointer) {
    if (const std::optional<size_t> index = region_at(open_.regions(), canvas_point(pointer)))
        workspace_.report(commit(document(), trim_step(document(), open_.material(), *index)));
    return true;
}

std::string HotspotMode::notice() const {
    if (const Status allowed = open_.writable(document()); !allowed) return allowed.error().message;
    return open_.hotspots().empty() ? "Drag to draw a hotspot." : "";
}

void HotspotMode::refresh() {
    if (std::exchange(material_, open_.material()) != open_.material() || !chosen()) chosen_.reset();
}

std::optional<Hotspot> HotspotMode::chosen() const {
    return chosen_ && *chosen_ < open_.hotspots().size() ? std::optional(open_.hotspots()[*chosen_]) : std::nullopt;
}

void HotspotMode::draw(Overlay& overlay, const View& view, double pixel) const {
    SheetMode::draw(overlay, view, pixel);
    if (!chosen()) return;
    const TexelBox region = open_.regions()[*chosen_];
    add_filled(overlay, region, Ink::chosen);
    for (const Vec2& corner : corners_of(region)) overlay.dots.push_back({in_view(corner), Ink::chosen});
}

std::optional<glm::ivec2> HotspotMode::grip_at(const Pointer& pointer) const {
    if (!chosen() || pointer.keys.shift) return std::nullopt;
    return grip_region(open_.regions()[*chosen_], canvas_point(pointer), canvas_reach(pointer));
}

std::vector<Hint> HotspotMode::hover(const Pointer& pointer, Overlay& overlay) const {
    const std::optional<glm::ivec2> sides = grip_at(pointer);
    if (!sides) return show_hovered(pointer, overlay), gestures();
    add_gripped(overlay, open_.regions()[*chosen_], *sides);
    return {
        {"Drag", *sides == glm::ivec2(0) ? "move" : "resize"}, {"Shift+drag", "draw another"}, {"Delete", "remove"}};
}

std::vector<Hint> HotspotMode::gestures() const {
    return {{"Drag", "draw a hotspot"}, {"Click", "select one to move, resize or flag"}};
}

bool HotspotMode::click(const Pointer& pointer) {
    chosen_ = region_at(open_.regions(), canvas_point(pointer));
    return true;
}

std::unique_ptr<Drag> HotspotMode::start_drag(const Pointer& press) {
    if (const Status allowed = open_.writable(document()); !allowed) return workspace_.report(allowed), nullptr;
    RegionSnap snap{.image = open_.pixels(), .step = step, .others = open_.regions()};
    std::optional<HeldRegion> held;
    if (const std::optional<glm::ivec2> sides = grip_at(press)) {
        held = {snap.others[*chosen_], *sides};
        snap.others.erase(snap.others.begin() + static_cast<ptrdiff_t>(*chosen_));
    }
    const auto drop = [this, is_new = !held](const TexelBox& region) {
        Hotspot hotspot = is_new ? Hotspot() : *chosen();
        hotspot.min = region.min / open_.pixels();
        hotspot.max = region.max / open_.pixels();
        // What is drawn from edge to edge is meant as a strip, unless it is the whole image.
        if (is_new) hotspot.tile = hotspot.strip_axis() && region.size() != open_.pixels();
        store(is_new ? open_.hotspots().size() : *chosen_, hotspot);
    };
    return start_dragging_region(workspace_, press, std::move(snap), held, drop);
}

void HotspotMode::change_chosen(const std::optional<Hotspot>& hotspot) {
    if (chosen()) store(*chosen_, hotspot);
}

void HotspotMode::store(size_t index, const std::optional<Hotspot>& hotspot) {
    const Status stored = open_.change(document(), index, hotspot);
    workspace_.report(stored);
    if (stored) chosen_ = hotspot ? std::optional(index) : std::nullopt;
}

}  // namespace trowel
