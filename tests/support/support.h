#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/catch_tostring.hpp>

#include "engine/document/document.h"
#include "engine/project/image.h"

namespace trowel::test {

/// The value of a result that has to have one. Otherwise the test fails with its message.
template <class T>
T must(Result<T> result) {  // NOLINT(performance-unnecessary-value-param): it is moved from unless T is void.
    if (!result) FAIL(result.error().message);
    if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// The message of a result that has to be an error.
template <class T>
std::string refusal(const Result<T>& result) {
    REQUIRE_FALSE(static_cast<bool>(result));
    return result.error().message;
}

/// An empty folder that is removed afterwards.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    ~Scratch();

    Path operator/(const Path& name) const { return path_ / name; }
    /// Makes the folders on the way too.
    Path write(const Path& name, std::string_view content) const;

private:
    Path path_;
};

/// The folder of other people's sample files in this format. Skips the test, saying so, where there is none.
Path samples(std::string_view format);

struct Finished {
    int status = 0;
    std::string out, err;
};

/// Runs a program that was built beside the tests.
Finished run_program(std::string_view name, const std::vector<std::string>& arguments);

/// Our own, since the distributions of <random> differ between standard libraries.
class Rng {
public:
    explicit Rng(uint64_t seed) : state_(seed) {}

    double uniform(double low, double high);
    /// Both ends included.
    int between(int low, int high) { return static_cast<int>(std::floor(uniform(low, high + 1))); }

private:
    uint64_t state_;
};

Vec3 random_vector(Rng& rng, double reach);

/// Red, green and blue, from 0 to 255.
Vec3 color_at(const Image& image, const glm::ivec2& at);

/// Adds a node to the first layer, or to `parent`, as one step.
NodeRef add(Document& document, Node::Content content, NodeRef parent = root);
NodeRef add_box(Document& document, const Box& box, std::string_view material = "proto/grey", NodeRef parent = root);

/// What a save would write.
std::string saved_text(const Map& map);

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

bool near(const Vec3& a, const Vec3& b, double tolerance = 1e-9);
bool near(const Vec2& a, const Vec2& b, double tolerance = 1e-9);

}  // namespace trowel::test

template <glm::length_t Size, class T>
struct Catch::StringMaker<glm::vec<Size, T>> {
    static std::string convert(const glm::vec<Size, T>& v) {
        std::string text;
        for (glm::length_t k = 0; k < Size; ++k) text += (k ? ", " : "(") + Catch::Detail::stringify(v[k]);
        return text + ")";
    }
};

template <>
struct Catch::StringMaker<trowel::Box> {
    static std::string convert(const trowel::Box& box) {
        return Catch::Detail::stringify(box.min) + " to " + Catch::Detail::stringify(box.max);
    }
};
