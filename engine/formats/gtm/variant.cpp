#include "engine/formats/gtm/variant.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "engine/core/limits.h"
#include "engine/core/text.h"

namespace trowel::gtm {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string_view describe(Type type) {
    switch (type) {
        case Type::null: return "null";
        case Type::boolean: return "true or false";
        case Type::integer: return "a whole number";
        case Type::real: return "a decimal number";
        case Type::string: return "text";
        case Type::dictionary: return "an object";
        case Type::bytes: return "bytes";
        case Type::array:
        case Type::int32_array:
        case Type::int64_array:
        case Type::float32_array:
        case Type::float64_array: return "an array";
    }
    return "a value of an unknown type";
}

std::string from_base64(std::string_view text) {
    static constexpr auto values = [] {
        std::array<int8_t, 256> table{};
        table.fill(-1);
        for (int8_t value = 0; value < 64; ++value) table[base64_digits[value]] = value;
        return table;
    }();
    std::string bytes;
    bytes.reserve(text.size() / 4 * 3);
    uint32_t pending = 0;
    int bits = 0;
    for (const char digit : text.substr(0, text.find_last_not_of('=') + 1)) {
        const int8_t value = values[static_cast<uint8_t>(digit)];
        if (value < 0) throw FormatError{"is not valid base64"};
        pending = pending << 6 | value;
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        bytes += static_cast<char>(pending >> bits);
    }
    return bytes;
}

}  // namespace

void append_base64(std::string& text, std::string_view bytes) {
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const size_t size = std::min<size_t>(3, bytes.size() - at);
        uint32_t group = 0;
        for (size_t k = 0; k < size; ++k) group |= uint32_t{static_cast<uint8_t>(bytes[at + k])} << (16 - 8 * k);
        for (size_t k = 0; k < 4; ++k) text += k <= size ? base64_digits[group >> (18 - 6 * k) & 63] : '=';
    }
}

std::string_view checked_utf8(std::string_view text) {
    if (!is_utf8(text)) throw FormatError{"is not valid UTF-8"};
    return text;
}

void VariantReader::cut_short() {
    throw FormatError{"runs past the end of its chunk"};
}

void VariantReader::mismatch(Type wanted) const {
    throw FormatError{
        fmt::format("should be {}, but is {}", wanted == Type::real ? "a number" : describe(wanted), describe(type()))};
}

bool VariantReader::boolean() {
    if (type() != Type::boolean) mismatch(Type::boolean);
    return take<uint64_t>() >> 32 != 0;
}

int64_t VariantReader::integer() {
    if (type() != Type::integer) mismatch(Type::integer);
    const bool wide = packed_ != Type::null ? packed_ == Type::int64_array : take<uint32_t>() & wide_flag;
    return wide ? take<int64_t>() : take<int32_t>();
}

double VariantReader::any_number() {
    if (type() == Type::integer) return static_cast<double>(integer());
    if (type() != Type::real) mismatch(Type::real);
    const bool wide = packed_ != Type::null ? packed_ == Type::float64_array : take<uint32_t>() & wide_flag;
    return wide ? take<double>() : take<float>();
}

std::string_view VariantReader::string() {
    return checked_utf8(key());
}

std::string VariantReader::blob() {
    if (type() == Type::string) return from_base64(key());
    return std::string(padded(begin(Type::bytes)));
}

uint32_t VariantReader::array_size() const {
    VariantReader copy = *this;
    return copy.begin(type() >= Type::int32_array ? type() : Type::array);
}

std::string_view VariantReader::pass(bool finite, int depth) {
    if (depth > limits::json_depth)
        throw FormatError{fmt::format("is nested more than {} levels deep", limits::json_depth)};
    // An element of a packed array has no header, and so no encoding of its own.
    if (packed_ != Type::null) mismatch(Type::dictionary);
    const char* start = at_;
    switch (type()) {
        case Type::null: at_ += 4; break;
        case Type::boolean: boolean(); break;
        case Type::integer:
        case Type::real: finite ? number() : any_number(); break;
        case Type::string: string(); break;
        case Type::bytes: padded(begin(Type::bytes)); break;
        case Type::dictionary:
            for (uint32_t left = begin_dictionary(); left > 0; --left) {
                string();
                pass(finite, depth + 1);
            }
            break;
        case Type::array:
            for (uint32_t left = begin(Type::array); left > 0; --left) pass(finite, depth + 1);
            break;
        case Type::int32_array:
        case Type::int64_array:
        case Type::float32_array:
        case Type::float64_array: elements([&](uint32_t) { finite ? number() : any_number(); }); break;
        default: throw FormatError{fmt::format("has the unknown value type {}", static_cast<int>(type()))};
    }
    return {start, at_};
}

void VariantWriter::grow(size_t by) {
    buffer_.resize(std::max(size_ + by, std::max<size_t>(2 * buffer_.size(), 256)));
}

}  // namespace trowel::gtm
