#include "engine/core/name.h"

#include <mutex>
#include <unordered_set>

namespace trowel {

Name::Name(std::string_view text) {
    if (text.empty()) return;
    // Neighbouring faces nearly always share a material, which spares readers the lock.
    thread_local const std::string* latest = nullptr;
    if (!latest || *latest != text) {
        static std::mutex mutex;
        static auto& table = *new std::unordered_set<std::string>;  // Never freed: worker threads may outlive main.
        const std::lock_guard lock(mutex);
        latest = &*table.insert(std::string(text)).first;
    }
    text_ = latest;
}

const std::string& Name::str() const {
    static const std::string none;
    return text_ ? *text_ : none;
}

}  // namespace trowel
