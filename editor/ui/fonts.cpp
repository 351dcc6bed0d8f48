#include "editor/ui/fonts.h"

#include <cmath>
#include <stdexcept>

#include "engine/core/files.h"

namespace trowel {
namespace {

void add_font(ImFontAtlas& atlas, const char* name, float size, ImFontConfig config, const ImWchar* ranges) {
    const Path file = data_folder() / "fonts" / name;
    if (!std::filesystem::exists(file)) throw std::runtime_error(file.string() + " is missing");
    atlas.AddFontFromFileTTF(file.string().c_str(), size, &config, ranges);
}

}  // namespace

void load_fonts(ImFontAtlas& atlas, float scale, float density) {
    const float letter_size = std::round(16 * scale), icon_size = std::round(17 * scale);
    if (const ImVector<ImFontConfig>& loaded = atlas.ConfigData;
        loaded.Size > 1 && loaded[0].SizePixels == letter_size && loaded[1].SizePixels == icon_size &&
        loaded[0].RasterizerDensity == density)
        return;
    // Latin, Greek, Cyrillic, punctuation and arrows; not Inter's private glyphs, which would replace the icons.
    static constexpr ImWchar letters[] = {0x20, 0x24F, 0x370, 0x52F, 0x1E00, 0x1EFF, 0x2010, 0x2027, 0x2190, 0x2193, 0};
    static constexpr ImWchar icons[] = {0xE000, 0xF23B, 0};
    atlas.Clear();
    ImFontConfig config;
    config.RasterizerDensity = density;
    config.RasterizerMultiply = 1.15f;
    add_font(atlas, "regular.otf", letter_size, config, letters);

    ImFontConfig icon_config = config;
    icon_config.MergeMode = true;
    icon_config.OversampleH = 1;
    icon_config.PixelSnapH = true;
    icon_config.GlyphOffset.y = std::round(4 * scale);
    add_font(atlas, "icons.ttf", icon_size, icon_config, icons);
    add_font(atlas, "bold.otf", letter_size, config, letters);
    unsigned char* pixels = nullptr;
    atlas.GetTexDataAsRGBA32(&pixels, nullptr, nullptr);
}

}  // namespace trowel
