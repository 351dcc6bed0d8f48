#include "tests/support/support.h"

#include <fmt/format.h>

#include <random>

#include "engine/core/process.h"
#include "engine/geometry/brush.h"
#include "engine/map/edit_builder.h"

namespace trowel::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
    do path_ = fs::canonical(fs::temp_directory_path()) / fmt::format("trowel-test-{:08x}", std::random_device()());
    while (!fs::create_directory(path_));
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

Path Scratch::write(const Path& name, std::string_view content) const {
    fs::create_directories((path_ / name).parent_path());
    must(write_file(path_ / name, content));
    return path_ / name;
}

Path samples(std::string_view format) {
    Path folder = (Path(TROWEL_SOURCE_DIR) / ".." / "shared" / "samples" / format).lexically_normal();
    if (!fs::is_directory(folder)) SKIP("Skipped: there are no sample files in " << folder.string());
    return folder;
}

Finished run_program(std::string_view name, const std::vector<std::string>& arguments) {
    const Scratch scratch;
    std::vector<std::string> command = {installed_program(name).string()};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const int status = Process(command, {}, scratch / "out", scratch / "err").wait();
    return {status, must(read_file(scratch / "out")), must(read_file(scratch / "err"))};
}

double Rng::uniform(double low, double high) {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;  // SplitMix64.
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return low + (high - low) * static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

Vec3 random_vector(Rng& rng, double reach) {
    return {rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(-reach, reach)};
}

Vec3 color_at(const Image& image, const glm::ivec2& at) {
    const uint8_t* pixel = &image.pixels.at(4 * (static_cast<size_t>(at.y) * image.size.x + at.x));
    return {pixel[0], pixel[1], pixel[2]};
}

NodeRef add(Document& document, Node::Content content, NodeRef parent) {
    EditBuilder builder(document.map());
    const NodeRef ref =
        builder.add({.content = std::move(content)}, parent != root ? parent : document.map().first_child(root));
    document.commit({"Add", builder.finish()});
    return ref;
}

NodeRef add_box(Document& document, const Box& box, std::string_view material, NodeRef parent) {
    return add(document, Brush{box_brush(box, Name(material))}, parent);
}

std::string saved_text(const Map& map) {
    return must(write_map(map, Encoding::text));
}

bool near(const Vec3& a, const Vec3& b, double tolerance) {
    return glm::distance(a, b) <= tolerance;
}

bool near(const Vec2& a, const Vec2& b, double tolerance) {
    return glm::distance(a, b) <= tolerance;
}

}  // namespace trowel::test
