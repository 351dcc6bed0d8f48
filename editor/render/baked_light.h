#pragma once

#include "editor/render/chunks.h"

namespace trowel {

class BakedLight {
public:
    const StaleNodes& stale() const { return stale_; }

private:
    StaleNodes stale_;
};

}  // namespace trowel
