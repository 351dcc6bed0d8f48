#pragma once

#include "editor/tools/tool.h"

namespace trowel {

/// As `footing_under`, but through triggers, entities that are only boxes, and what `passed` covers.
Footing solid_footing(const Workspace& workspace, const Pointer& pointer, const Selection& passed = {});

/// Outlines the entity that `place_entity` would make.
void show_placement(Overlay& overlay, const Workspace& workspace, const Pointer& pointer, Name classname);
/// Rests a new entity on the surface under the pointer. A spot light or decal faces the way that the surface asks for.
Status place_entity(Workspace& workspace, const Pointer& pointer, Name classname);

/// `classname` has to outlive the tool.
std::unique_ptr<Tool> make_place_tool(Workspace& workspace, const Name& classname);
std::unique_ptr<Tool> make_link_tool(Workspace& workspace);

}  // namespace trowel
