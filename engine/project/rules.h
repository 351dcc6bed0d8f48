#pragma once

#include "engine/map/entity_rules.h"
#include "engine/project/project.h"

namespace trowel {

inline std::shared_ptr<EntityRules> entity_rules(const Project& project) {
    return std::make_shared<EntityRules>(
        [project](Name classname) -> const EntityClass& { return project.entity_class(classname); },
        [settings = project.settings](Name name) { return tool_material(settings, name) == ToolMaterial::origin; });
}

}  // namespace trowel
