#include "tests/engine/export/workshop.h"

#include "engine/map/edit_builder.h"
#include "engine/project/image.h"

namespace trowel::test {

Workshop::Workshop() {
    folder.write("project.godot", "config_version=5\n");
    folder.write("textures/glass.tres",
                 "[gd_resource type=\"StandardMaterial3D\" format=3]\n[resource]\ntransparency = 1\n"
                 "albedo_color = Color(1, 1, 1, 0.5)\n");
    folder.write("textures/water.tres", "[gd_resource type=\"ShaderMaterial\" format=3]\n[resource]\n");
    write_image("textures/wall.png", {128, 32}, {200, 60, 40});
    write_image("textures/floor.png", {64, 64}, {40, 60, 200});
    std::filesystem::create_directory(map_file().parent_path());
}

Path Workshop::write_image(const Path& name, const glm::ivec2& size, const glm::ivec3& color) const {
    Image image{.size = size};
    for (int pixel = 0; pixel < size.x * size.y; ++pixel)
        for (const int channel : {color.r, color.g, color.b, 255}) image.pixels.push_back(channel);
    must(write_png(image, folder / name));
    return folder / name;
}

NodeRef Workshop::entity(std::string_view classname, Properties properties, const Vec3& origin) {
    return add(document, Entity{.classname = Name(classname), .origin = origin, .properties = std::move(properties)});
}

NodeRef Workshop::layer(Layer content) {
    EditBuilder builder(document.map());
    const NodeRef ref = builder.add({.content = std::move(content)}, root);
    document.commit({"Add", builder.finish()});
    return ref;
}

void Workshop::change_header(const std::function<void(MapHeader&)>& change) {
    auto header = std::make_shared<MapHeader>(document.map().header());
    change(*header);
    document.commit({"Change", {.header = std::move(header)}});
}

Path Workshop::save() const {
    must(save_map(document.map(), map_file(), Encoding::binary, Backup::none));
    return map_file();
}

Level Workshop::level(LevelOptions options) const {
    std::vector<Problem> found;
    auto made = make_level(document.map(), map_file(), MaterialCatalog(find_project(map_file())), options, found);
    if (!made) FAIL(found.back().message);
    return std::move(*made);
}

std::vector<Problem> Workshop::problems() const {
    std::vector<Problem> found;
    const auto made = make_level(document.map(), map_file(), MaterialCatalog(find_project(map_file())), {}, found);
    CHECK(made.has_value() != has_error(found));
    return found;
}

double area_of(std::span<const GameBatch> batches) {
    double area = 0;
    for (const GameBatch& batch : batches) {
        const auto corner = [&](size_t at) { return Vec3(batch.vertices[batch.indices[at]].position) * 32.0; };
        for (size_t at = 0; at < batch.indices.size(); at += 3)
            area += glm::length(glm::cross(corner(at + 1) - corner(at), corner(at + 2) - corner(at))) / 2;
    }
    return area;
}

double drawn_area(const Level& level) {
    double area = 0;
    for (const PlainObject& object : plain_objects(level)) area += area_of(object.batches);
    return area;
}

}  // namespace trowel::test
