#include "engine/export/godot/shapes.h"

namespace trowel::godot {
namespace {

Value surfaces_value(const CollisionShape& shape) {
    const SurfaceTable& table = shape.surfaces;
    if (table.names.size() == 1) return string_value(table.names[0].str());
    std::vector<Value> names;
    names.reserve(table.names.size());
    for (const Name name : table.names) names.push_back(string_value(name.str()));
    const std::span mixes(reinterpret_cast<const float*>(table.mixes.data()),
                          table.mixes.size() * sizeof(SurfaceTable::Mix) / sizeof(float));
    Fields fields = {
        {"names", array_value(names)}, {"faces", packed_value(table.faces)}, {"mixes", packed_value(mixes)}};
    if (!shape.points.empty()) fields.emplace_back("corners", packed_value(shape.triangles));
    return dictionary_value(fields);
}

}  // namespace

Value add_shape(BinaryResource& file, const CollisionShape& shape, Fields fields) {
    const bool is_hull = !shape.points.empty();
    fields.emplace_back(is_hull ? "points" : "data", packed_value(is_hull ? shape.points : shape.triangles));
    fields.emplace_back("metadata/surfaces", surfaces_value(shape));
    return file.add(is_hull ? "ConvexPolygonShape3D" : "ConcavePolygonShape3D", fields);
}

}  // namespace trowel::godot
