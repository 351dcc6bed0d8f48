#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace trowel {

/// An interned string: one pointer to copy, compare and hash. The text lives until the program ends.
/// Safe to make on any thread.
class Name {
public:
    Name() = default;
    explicit Name(std::string_view text);

    const std::string& str() const;
    const char* c_str() const { return str().c_str(); }
    bool empty() const { return text_ == nullptr; }
    bool operator==(const Name&) const = default;
    /// By bytes, so that sorted output is the same in every run.
    bool operator<(const Name& other) const { return str() < other.str(); }

private:
    friend struct std::hash<Name>;
    const std::string* text_ = nullptr;
};

}  // namespace trowel

template <>
struct std::hash<trowel::Name> {
    size_t operator()(trowel::Name name) const noexcept { return std::hash<const void*>()(name.text_); }
};
