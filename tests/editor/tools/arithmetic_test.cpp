#include "editor/tools/arithmetic.h"

#include <catch2/catch_test_macros.hpp>

#include <cmath>

namespace trowel::test {

TEST_CASE("number fields take arithmetic, units and a decimal comma") {
    const std::pair<const char*, double> cases[] = {
        {"128/3", 128.0 / 3}, {" (1 + 2) * 16 ", 48}, {"8-2*3-1", 1}, {"8/4/2", 1}, {"1--2", 3}, {"-(2+3)", -5},
        {"2m", 64},           {"50 cm + 1", 17},      {"(1+1)m", 64}, {"1,5", 1.5}, {".5", 0.5}, {"1e3", 1000}};
    for (const auto& [text, value] : cases) {
        CAPTURE(text);
        CHECK(evaluate(text, 32) == value);
    }
    CHECK_FALSE(std::signbit(evaluate("-0", 32).value()));
}

TEST_CASE("number fields refuse what is no finite number") {
    for (const char* text :
         {"", " ", "1+", "(1", "1)", "2 3", "1/0", "0/0", "nan", "inf", "1e999", "2mm", "m", "1.2.3"}) {
        CAPTURE(text);
        CHECK_FALSE(evaluate(text, 32));
    }
    CHECK_FALSE(evaluate(std::string(100000, '('), 32));
}

}  // namespace trowel::test
