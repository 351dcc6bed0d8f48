#include "engine/project/wireframe_document.h"

#include "engine/map/edit_builder.h"
#include "engine/map/model_value.h"

namespace trowel {
namespace {

struct WireframeValue : ModelValue {
    explicit WireframeValue(Wireframe value) : wireframe(std::move(value)) {}

    DocumentKind kind() const override { return wireframe_document; }
    std::vector<std::string> extensions() const override { return {std::string(wireframe_extension)}; }
    Result<std::string> bytes(const Path&) const override { return write_cfmesh(wireframe); }
    size_t footprint() const override {
        return sizeof(glm::ivec3) * (wireframe.points.size() + wireframe.lines.size());
    }
    std::vector<Problem> problems() const override {
        std::vector<Problem> found;
        for (const Note& note : wireframe_warnings(wireframe)) found.push_back({.message = note.text});
        return found;
    }
    Result<Edit> follow(const Map&, const Map&, const Edit&) const override {
        return Error{"A wireframe holds only points and lines."};
    }

    const Wireframe wireframe;
};

}  // namespace

Map wireframe_map(Wireframe wireframe) {
    Map map = new_map();
    EditBuilder builder(map);
    builder.add({.content = Mesh()}, map.first_child(root));
    map.apply(builder.finish());
    map.apply(wireframe_edit(map, std::move(wireframe)));
    return map;
}

Result<OpenedMap> open_wireframe(const Path& file) {
    const Result<Wireframe> wireframe = load_cfmesh(file);
    if (!wireframe) return wireframe.error();
    return OpenedMap{wireframe_map(*wireframe), Encoding::text, {}, wireframe_warnings(*wireframe)};
}

const Wireframe* wireframe_of(const Map& map) {
    const auto* value = dynamic_cast<const WireframeValue*>(map.header().model.get());
    return value ? &value->wireframe : nullptr;
}

NodeRef wireframe_node(const Map& map) {
    return map.first_child(map.first_child(root));
}

Edit wireframe_edit(const Map& map, Wireframe wireframe) {
    Mesh mesh;
    std::ranges::transform(wireframe.points, std::back_inserter(mesh.shape.vertices), shown_at);
    if (wireframe.points.empty()) mesh.shape.vertices = {Vec3(-12), Vec3(12)};  // About what the screen shows.
    const NodeRef ref = wireframe_node(map);
    MapHeader header = map.header();
    header.model = std::make_shared<WireframeValue>(std::move(wireframe));
    return {{{ref, seal({.id = map.node(ref).id, .content = std::move(mesh)})}},
            std::make_shared<MapHeader>(std::move(header))};
}

}  // namespace trowel
