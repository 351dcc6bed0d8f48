#pragma once

#include <functional>
#include <utility>
#include <variant>

#include "engine/geometry/polygons.h"
#include "engine/geometry/terrain.h"

namespace trowel {

/// The number that a node has in the file, and keeps through every save.
using NodeId = int64_t;

struct Layer {
    std::string name;
    uint32_t color = 0x7e67e6ff;  ///< 0xRRGGBBAA.
    bool omit_from_export = false;
};

struct Group {
    std::string name;
    std::optional<uint64_t> link_id;  ///< Groups with the same value are linked copies.
    std::vector<double> transform;    ///< Column-major 4 x 4, or empty for identity. Bookkeeping: never applied.
};

struct Output {
    std::string output, target, input, parameter;
    double delay = 0;
    int32_t times = -1;
    UnknownKeys unknown;
};

/// A point entity, or with children a brush entity, whose origin and angles are unused.
struct Entity {
    Name classname;
    Vec3 origin{0};
    Vec3 angles{0};
    Properties properties;
    std::vector<Output> outputs;
};

/// Places the content of another map file.
struct Instance {
    std::string path;
    Vec3 origin{0};
    Vec3 angles{0};
    std::string fixup;
};

/// Meant to be convex, but holds whatever the file held: see find_flaw.
struct Brush {
    Polygons shape;
};

struct Mesh {
    Polygons shape;
    float smooth_angle = 0;
    bool decal = false;
};

struct ScatterItem {
    std::string source;
    double weight = 1;
    Vec2 scale{0.8, 1.2};
    double spacing = 48;
    double align = 0;
    bool random_yaw = true;
    double tilt = 0;
    double sink = 0;
    std::optional<std::string> material;
    bool enabled = true;
    UnknownKeys unknown;
};

/// Laid out as the file's eight numbers.
struct Placement {
    double item = 0;
    Vec3 position{0};
    Vec3 angles{0};
    double scale = 1;
};

struct Scatter {
    enum class Kind : uint8_t { props, foliage };
    enum class Collision : uint8_t { none, convex, trimesh };

    Name name;
    Kind kind = Kind::props;
    Collision collision = Collision::convex;
    bool cast_shadows = true;
    bool static_props_multimesh = false;
    double visibility_range = 0;
    double chunk_size = 2048;
    std::optional<Name> material;
    std::vector<NodeId> targets;
    std::vector<ScatterItem> items;
    TiledArray<Placement, 256> placements;
};

/// A node of a type that Trowel only keeps. Its keys are among the node's unknown ones.
struct Foreign {
    std::string type;
};

/// In the order of Node::Content.
enum class NodeKind : uint8_t { layer, group, entity, instance, brush, mesh, terrain, scatter, foreign };

/// What few nodes have.
struct NodeExtras {
    std::string label;
    std::optional<glm::vec2> graph;  ///< Place in the logic graph.
    UnknownKeys unknown;
};

/// One object of a map, without its place in the tree. All coordinates are world coordinates.
struct Node {
    using Content = std::variant<Layer, Group, Entity, Instance, Brush, Mesh, Terrain, Scatter, Foreign>;

    NodeId id = 0;
    Content content;
    bool hidden = false;
    bool locked = false;
    std::shared_ptr<const NodeExtras> extras;  ///< May be null.
    Box bounds;  ///< Of a brush, mesh, terrain or scatter set's own geometry. `seal` fills it in.

    NodeKind kind() const { return static_cast<NodeKind>(content.index()); }
    template <class T>
    const T* as() const {
        return std::get_if<T>(&content);
    }
    /// The shape of a brush or mesh, else null.
    const Polygons* polygons() const;
    Polygons* polygons() { return const_cast<Polygons*>(std::as_const(*this).polygons()); }
};

/// Nodes in a map are immutable and shared between its versions.
using NodePtr = std::shared_ptr<const Node>;

NodePtr seal(Node node);

/// The node's `type` in the file.
std::string_view type_name(const Node& node);

/// What people know the node by: its label or name, else its class, file or type.
std::string display_name(const Node& node);

/// The materials that the node's own faces and layers name, blend materials included, possibly with repeats.
void for_each_material(const Node& node, const std::function<void(Name)>& visit);

/// The angles that the game uses: Quake-style `angles`, `mangle` and `angle` properties override the node's own.
Vec3 effective_angles(const Entity& entity);

/// `node` under a rigid `transform`. Terrain only moves, with its centre.
Node transformed(Node node, const Transform& transform, Alignment alignment);

}  // namespace trowel
