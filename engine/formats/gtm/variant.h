#pragma once

// The container's value encoding, a subset of Godot's binary Variant format. Text maps pass through it too, so that the
// map's schema is written once for reading (decode.cpp) and once for writing (encode.cpp).

#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trowel::gtm {

enum class Type : uint8_t {
    null = 0,
    boolean = 1,
    integer = 2,
    real = 3,
    string = 4,
    dictionary = 27,
    array = 28,
    bytes = 29,
    int32_array = 30,
    int64_array = 31,
    float32_array = 32,
    float64_array = 33,
};

constexpr uint32_t wide_flag = 1u << 16;

/// Thrown within this folder only. `path` grows as it passes up through the values, to `faces[2].uv`.
struct FormatError {
    std::string reason;
    std::string path;

    std::string message() const { return path.empty() ? reason : path.substr(path[0] == '.') + ": " + reason; }
};

/// The format has no room for infinities or NaN, so they are neither read nor written.
inline double checked_finite(double value) {
    if (!std::isfinite(value)) throw FormatError{"a number is not finite"};
    return value;
}

/// A cursor over encoded values. Whatever does not match what is asked for throws a FormatError.
class VariantReader {
public:
    explicit VariantReader(std::string_view bytes) : at_(bytes.data()), end_(bytes.data() + bytes.size()) {}

    Type type() const { return packed_ != Type::null ? packed_element_type() : static_cast<Type>(peek_header()); }
    bool boolean();
    int64_t integer();
    /// An integer or a finite float.
    double number() {
        if (packed_ != Type::null || peek_header() != (wide_flag | static_cast<uint32_t>(Type::real)))
            return checked_finite(any_number());
        at_ += 4;
        return checked_finite(take<double>());
    }
    double any_number();
    /// Valid UTF-8.
    std::string_view string();
    /// A byte array, or base64 text.
    std::string blob();
    /// Passes over one value and returns its encoding.
    std::string_view skip() { return pass(true, 0); }
    /// The same for one that will be written again, which leaves room for the levels around it in either encoding.
    std::string_view skip_to_keep() { return pass(true, 8); }
    /// The same, letting numbers that are not finite through.
    std::string_view skip_leniently() { return pass(false, 0); }

    /// Starts a dictionary and returns the number of keys, each to be read with `key` and followed by its value.
    uint32_t begin_dictionary() { return begin(Type::dictionary); }
    std::string_view key() { return padded(begin(Type::string)); }

    /// The length of the array at the cursor, plain or packed.
    uint32_t array_size() const;
    /// Calls `read(index)` with the cursor at each element of an array, plain or packed.
    template <class Read>
    void elements(const Read& read) {
        const Type array_type = type();
        const bool is_packed = array_type >= Type::int32_array && array_type <= Type::float64_array;
        const uint32_t count = begin(is_packed ? array_type : Type::array);
        if (is_packed) packed_ = array_type;
        uint32_t index = 0;
        try {
            for (; index < count; ++index) read(index);
        } catch (FormatError& error) {
            error.path.insert(0, "[" + std::to_string(index) + "]");
            throw;
        }
        packed_ = Type::null;
    }

    /// Calls `read(key)` with the cursor at each value of a dictionary.
    template <class Read>
    void members(const Read& read) {
        for (uint32_t left = begin_dictionary(); left > 0; --left) {
            const std::string_view name = key();
            try {
                read(name);
            } catch (FormatError& error) {
                error.path.insert(0, "." + std::string(name));
                throw;
            }
        }
    }

private:
    [[noreturn]] static void cut_short();
    [[noreturn]] void mismatch(Type wanted) const;
    Type packed_element_type() const { return packed_ <= Type::int64_array ? Type::integer : Type::real; }
    std::string_view pass(bool finite, int depth);

    template <class T>
    T peek() const {
        if (static_cast<size_t>(end_ - at_) < sizeof(T)) cut_short();
        T value;
        std::memcpy(&value, at_, sizeof value);
        return value;
    }
    template <class T>
    T take() {
        const T value = peek<T>();
        at_ += sizeof value;
        return value;
    }
    uint32_t peek_header() const { return peek<uint32_t>(); }
    /// Takes the header and count of a counted value. The count cannot be more than the bytes that are left.
    uint32_t begin(Type wanted) {
        if (type() != wanted) mismatch(wanted);
        const uint32_t count = static_cast<uint32_t>(take<uint64_t>() >> 32) & 0x7fffffff;
        if (count > static_cast<size_t>(end_ - at_)) cut_short();
        return count;
    }
    std::string_view padded(size_t size) {
        const size_t whole = (size + 3) & ~size_t{3};
        if (whole > static_cast<size_t>(end_ - at_)) cut_short();
        at_ += whole;
        return {at_ - whole, size};
    }

    const char* at_;
    const char* end_;
    Type packed_ = Type::null;  ///< Inside a packed array, whose elements have no headers: its type.
};

class VariantWriter {
public:
    std::string_view view() const { return {buffer_.data(), size_}; }
    size_t size() const { return size_; }
    void clear() { size_ = 0; }

    void null() { put(uint32_t{0}); }
    void boolean(bool value) { header(Type::boolean, value); }
    void integer(int64_t value) {
        if (value == static_cast<int32_t>(value)) return header(Type::integer, static_cast<uint32_t>(value));
        put(wide_flag | static_cast<uint32_t>(Type::integer));
        put(value);
    }
    void number(double value) {
        checked_finite(value);
        char* at = extend(12);
        constexpr uint32_t tag = wide_flag | static_cast<uint32_t>(Type::real);
        std::memcpy(at, &tag, 4);
        std::memcpy(at + 4, &value, 8);
    }
    void string(std::string_view text) { counted_bytes(Type::string, text.size(), text); }
    void bytes(std::string_view data) { counted_bytes(Type::bytes, data.size(), data); }
    template <class T>
    void packed(Type type, std::span<const T> values) {
        counted_bytes(type, values.size(), {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    }
    /// Appends values that are encoded already.
    void raw(std::string_view encoded) {
        if (!encoded.empty()) std::memcpy(extend(encoded.size()), encoded.data(), encoded.size());
    }

    /// Starts an array or dictionary. Returns a mark for `set_count`, if the count is not known yet.
    size_t begin(Type type, size_t count = 0) {
        header(type, static_cast<uint32_t>(count));
        return size_ - 4;
    }
    void set_count(size_t mark, uint32_t count) { std::memcpy(&buffer_[mark], &count, 4); }

private:
    char* extend(size_t by) {
        if (size_ + by > buffer_.size()) grow(by);
        size_ += by;
        return &buffer_[size_ - by];
    }
    void grow(size_t by);
    template <class T>
    void put(T value) {
        std::memcpy(extend(sizeof value), &value, sizeof value);
    }
    void header(Type type, uint32_t word) { put(uint64_t{word} << 32 | static_cast<uint32_t>(type)); }
    void counted_bytes(Type type, size_t count, std::string_view data) {
        header(type, static_cast<uint32_t>(count));
        if (data.empty()) return;
        const size_t whole = (data.size() + 3) & ~size_t{3};
        char* at = extend(whole);
        std::memset(at + whole - 4, 0, 4);
        std::memcpy(at, data.data(), data.size());
    }

    std::string buffer_;
    size_t size_ = 0;
};

/// Writes a dictionary whose size is known when this goes out of scope.
class DictionaryWriter {
public:
    explicit DictionaryWriter(VariantWriter& out) : out_(out), mark_(out.begin(Type::dictionary)) {}
    DictionaryWriter(const DictionaryWriter&) = delete;
    ~DictionaryWriter() { out_.set_count(mark_, count_); }

    /// Writes the key. The caller then writes one value.
    VariantWriter& operator[](std::string_view key) {
        ++count_;
        out_.string(key);
        return out_;
    }

private:
    VariantWriter& out_;
    size_t mark_;
    uint32_t count_ = 0;
};

/// `text`, if it is valid UTF-8.
std::string_view checked_utf8(std::string_view text);

void append_base64(std::string& text, std::string_view bytes);

}  // namespace trowel::gtm
