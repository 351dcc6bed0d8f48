#pragma once

// Where a .gtm map keeps what only a .map has, so that exporting gives it back.

#include <string_view>

namespace trowel::quake {

// On worldspawn.
inline constexpr std::string_view game_key = "trowel_map_game";
inline constexpr std::string_view format_key = "trowel_map_format";
/// Then a group's or layer's id, an underscore, and a key that its func_group had.
inline constexpr std::string_view container_key_prefix = "trowel_keys_";

// On faces.
inline constexpr std::string_view surface_flags_key = "trowel_surface_flags";
inline constexpr std::string_view patch_key = "trowel_patch";

// In the .map.
/// On worldspawn: the name of the first layer, which TrenchBroom cannot rename.
inline constexpr std::string_view first_layer_key = "trowel_layer_name";
inline constexpr std::string_view no_material = "__TB_empty";
/// A comment at the top, which says that strings follow the rules of `quoted`.
inline constexpr std::string_view escapes_comment = "// Strings: padded by Trowel";

}  // namespace trowel::quake
