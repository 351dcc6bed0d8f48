#include "engine/formats/import/json_check.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "engine/core/text.h"
#include "engine/formats/import/source_text.h"

namespace trowel {
namespace {

/// Takes the parser's events.
struct JsonCounter {
    const JsonLimits& most;
    size_t depth = 0, keys = 0, values = 0;
    Status status;

    bool fail(std::string why) { return status = Error{std::move(why)}, false; }
    bool value() { return ++values <= most.values || fail("it has more than " + counted(most.values, "value")); }
    bool open() {
        return ++depth <= most.depth ? value() : fail(fmt::format("it is nested more than {} deep", most.depth));
    }

    bool null() { return value(); }
    bool boolean(bool) { return value(); }
    bool number_integer(int64_t) { return value(); }
    bool number_unsigned(uint64_t) { return value(); }
    bool number_float(double, const std::string&) { return value(); }
    bool string(std::string&) { return value(); }
    bool binary(nlohmann::json::binary_t&) { return value(); }
    bool key(std::string&) { return ++keys <= most.keys || fail("it has more than " + counted(most.keys, "key")); }
    bool start_object(size_t) { return open(); }
    bool start_array(size_t) { return open(); }
    bool end_object() { return --depth, true; }
    bool end_array() { return --depth, true; }
    bool parse_error(size_t, const std::string&, const nlohmann::json::exception& error) {
        const std::string_view what = error.what();
        return fail("invalid JSON: " + as_utf8(what.substr(what.find("] ") + 2, 300)));
    }
};

}  // namespace

Status check_json(std::string_view text, const JsonLimits& most) {
    JsonCounter counter{most};
    nlohmann::json::sax_parse(text, &counter, nlohmann::json::input_format_t::json, true, most.allows_comments);
    return counter.status;
}

}  // namespace trowel
