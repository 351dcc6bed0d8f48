#pragma once

#include "engine/document/document.h"

namespace trowel {

/// Lets `change` alter what the map says about a material whose own size is `own_size`. Values are kept within the
/// format's ranges, and only those that differ from the default are stored.
Step texture_settings_step(const Map& map, Name material, const Vec2& own_size,
                           const std::function<void(TextureSettings&)>& change);

/// Puts `to` wherever `from`, in any letter case, is a face's first or second material or a terrain's layer: in
/// `selection`, or if that is null in all of the map that is not locked. Alignment is kept.
Result<Step> replace_material_step(const Map& map, const Selection* selection, Name from, Name to);

}  // namespace trowel
