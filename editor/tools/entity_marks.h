#pragma once

#include "editor/tools/overlay.h"

namespace trowel {

/// The icon for entities of this class.
const char* class_glyph(Name classname, const EntityClass& definition);

/// Otherwise it is a box with an icon.
bool shows_model(const Entity& entity, const Project& project);

/// Where arrows start and end.
Vec3 entity_anchor(const Map& map, NodeRef entity);

/// Draws the links of the selected entities, and with `all`, fainter, those of the nearer ones that `view` shows.
void add_link_arrows(Overlay& overlay, const Workspace& workspace, const View& view, bool all);

}  // namespace trowel
