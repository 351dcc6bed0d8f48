// What scripts can call. docs/scripting.md describes it, and people's scripts rely on every name here.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/commands/node_search.h"
#include "engine/commands/subtrees.h"
#include "engine/core/text.h"
#include "engine/geometry/brush.h"
#include "engine/scripting/host.h"
#include "engine/scripting/reference.h"

namespace trowel {
namespace {

/// Far outside any map, and small enough that products of such numbers stay finite.
constexpr double largest_number = 1e15;

// Reading Lua's values. `what` names the value in an error.

double read_number(lua_State* lua, int index, std::string_view what, std::string_view wanted = "a number") {
    if (lua_type(lua, index) != LUA_TNUMBER) fail(lua, fmt::format("{} should be {}.", what, wanted));
    const double number = lua_tonumber(lua, index);
    if (std::isnan(number)) fail(lua, fmt::format("{} holds NaN, which 0/0 gives.", what));
    if (std::abs(number) > largest_number)
        fail(lua, fmt::format("{} holds {}. Numbers may be at most {} either way.", what, number, largest_number));
    return number;
}

Vec3 read_vector(lua_State* lua, int index, std::string_view what) {
    constexpr std::string_view wanted = "three numbers, such as {0, 16, 0}";
    const bool listed = lua_istable(lua, index) && lua_rawlen(lua, index) == 3;
    if (!listed && !(lua_istable(lua, index) && lua_rawlen(lua, index) == 0))
        fail(lua, fmt::format("{} should be {}.", what, wanted));
    Vec3 vector;
    for (int axis = 0; axis < 3; ++axis) {
        listed ? lua_rawgeti(lua, index, axis + 1) : lua_getfield(lua, index, std::array{"x", "y", "z"}[axis]);
        vector[axis] = read_number(lua, -1, what, wanted);
        lua_pop(lua, 1);
    }
    return vector;
}

NodeId read_id(lua_State* lua, int index, std::string_view what) {
    int whole = 0;
    const NodeId id = lua_type(lua, index) == LUA_TNUMBER ? lua_tointegerx(lua, index, &whole) : 0;
    if (!whole) fail(lua, fmt::format("{} needs whole numbers, and has a {} value.", what, luaL_typename(lua, index)));
    return id;
}

/// One alone stands for a list of one.
std::vector<NodeId> read_ids(lua_State* lua, int index, std::string_view what) {
    if (!lua_istable(lua, index)) return {read_id(lua, index, what)};
    std::vector<NodeId> ids;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 2)) {
        if (lua_rawgeti(lua, index, std::ssize(ids) + 1) == LUA_TNIL)
            fail(lua, fmt::format("{} should be a plain list, such as {{2, 3}}.", what));
        ids.push_back(read_id(lua, -1, what));
    }
    return ids;
}

Value read_value(lua_State* lua, int index, const Param& param, std::string_view what) {
    if (std::holds_alternative<double>(param.fallback)) return read_number(lua, index, what);
    if (std::holds_alternative<Vec3>(param.fallback)) return read_vector(lua, index, what);
    if (std::holds_alternative<std::vector<NodeId>>(param.fallback)) return read_ids(lua, index, what);
    if (std::holds_alternative<bool>(param.fallback)) {
        if (!lua_isboolean(lua, index)) fail(lua, fmt::format("{} should be true or false.", what));
        return lua_toboolean(lua, index) != 0;
    }
    if (!lua_isstring(lua, index)) fail(lua, fmt::format("{} should be text.", what));
    const std::string_view text = text_at(lua, index);
    if (!is_utf8(text) || text.find('\0') != std::string_view::npos)
        fail(lua, fmt::format("{} should be UTF-8 text with no zero byte.", what));
    return std::string(text);
}

Document& document_of(lua_State* lua) {
    return *host_of(lua).document;
}

NodeRef ref_of(lua_State* lua, NodeId id) {
    const NodeRef ref = document_of(lua).find(id);
    if (ref == root) fail(lua, fmt::format("There is no node {}.", id));
    return ref;
}

NodeRef read_ref(lua_State* lua, int index) {
    return ref_of(lua, luaL_checkinteger(lua, index));
}

std::vector<NodeRef> read_refs(lua_State* lua, int index) {
    std::vector<NodeRef> refs;
    for (const NodeId id : read_ids(lua, index, "The list of ids")) refs.push_back(ref_of(lua, id));
    return refs;
}

// Making Lua's values.

template <class T>
void push(lua_State* lua, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        lua_pushboolean(lua, value);
    } else if constexpr (std::is_integral_v<T>) {
        lua_pushinteger(lua, static_cast<lua_Integer>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        lua_pushnumber(lua, value);
    } else if constexpr (std::is_same_v<T, Name>) {
        push_text(lua, value.str());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        push_text(lua, value);
    } else if constexpr (std::is_same_v<T, Properties>) {
        lua_newtable(lua);
        for (const auto& [key, text] : value) {
            push_text(lua, key);
            push_text(lua, text);
            lua_rawset(lua, -3);
        }
    } else if constexpr (std::is_same_v<T, Vec2> || std::is_same_v<T, Vec3>) {
        lua_createtable(lua, T::length(), 0);
        for (int axis = 0; axis < T::length(); ++axis) {
            lua_pushnumber(lua, value[axis]);
            lua_rawseti(lua, -2, axis + 1);
        }
        if (T::length() == 3) luaL_setmetatable(lua, vector_type);
    } else {
        lua_createtable(lua, static_cast<int>(value.size()), 0);
        for (lua_Integer count = 0; const auto& item : value) {
            push(lua, item);
            lua_rawseti(lua, -2, ++count);
        }
    }
}

/// In the table on top of the stack.
void set(lua_State* lua, const char* key, const auto& value) {
    push(lua, value);
    lua_setfield(lua, -2, key);
}

int push_ids(lua_State* lua, std::span<const NodeRef> refs) {
    std::vector<NodeId> ids;
    ids.reserve(refs.size());
    for (const NodeRef ref : refs) ids.push_back(document_of(lua).map().node(ref).id);
    push(lua, ids);
    return 1;
}

int push_bounds(lua_State* lua, const Box& box) {
    if (box.empty()) return lua_pushnil(lua), 1;
    push(lua, box.min);
    push(lua, box.max);
    return 2;
}

void push_face(lua_State* lua, const Node& node, uint32_t index) {
    const Polygons& shape = *node.polygons();
    const Face& face = shape.faces[index];
    const Vec3 area_normal = shape.area_normal(face);
    lua_createtable(lua, 0, 10);
    set(lua, "id", node.id);
    set(lua, "face", index + 1);
    set(lua, "material", face.material);
    set(lua, "corners", shape.corners(face));
    set(lua, "center", shape.center(face));
    set(lua, "normal", has_area(area_normal) ? glm::normalize(area_normal) : Vec3(0));
    set(lua, "area", glm::length(area_normal) / 2);
    set(lua, "offset", face.uv.offset);
    set(lua, "scale", face.uv.scale);
    set(lua, "rotation", face.uv.rotation);
}

// The functions themselves.

const Command& read_command(lua_State* lua) {
    const std::string_view id = text_at(lua, 1);
    const Command* command = host_of(lua).commands.find(id);
    if (!command) fail(lua, fmt::format("There is no command \"{}\". help() lists those that scripts can run.", id));
    return *command;
}

int cmd(lua_State* lua) {
    const Command& command = read_command(lua);
    const auto misused = [&](const std::string& how) {
        fail(lua, fmt::format("\"{}\" {}. It is called as {}", command.id, how, example_call(command)));
    };
    if (lua_gettop(lua) > 2 || !(lua_isnoneornil(lua, 2) || lua_istable(lua, 2)))
        misused("takes its values in a table");
    lua_settop(lua, 2);
    Args args;
    for (lua_pushnil(lua); lua_istable(lua, 2) && lua_next(lua, 2); lua_pop(lua, 1)) {
        if (lua_type(lua, 3) != LUA_TSTRING) misused("takes its values by name");
        const std::string_view name = text_at(lua, 3);
        const auto param = std::ranges::find(command.params, name, &Param::name);
        if (param == command.params.end()) misused(fmt::format("has no parameter \"{}\"", name));
        args[param->name] = read_value(lua, 4, *param, fmt::format(R"("{}" of "{}")", name, command.id));
    }
    ScriptHost& host = host_of(lua);
    if (const Status done = host.run(command.id, std::move(args)); !done) fail(lua, done.error().message);
    std::string remark = host.document->take_remark();
    if (remark.empty()) return 0;
    push_text(lua, host.remark = std::move(remark));
    return 1;
}

int help(lua_State* lua) {
    const ScriptHost& host = host_of(lua);
    const std::string_view query = lua_isnoneornil(lua, 1) ? "" : text_at(lua, 1);
    std::vector<const Command*> found;
    for (const Command& command : host.commands.all())
        if (matches_search(command.id + " " + command.label, query)) found.push_back(&command);
    if (found.empty()) host.print("No command matches.");
    if (!query.empty()) {
        for (const Command* command : found) host.print(example_call(*command) + "    " + summary(*command));
        return 0;
    }
    std::string ids;
    for (const Command* command : found) ids += command->id + "  ";
    host.print("Commands, for cmd(id, args) and help(id):  " + ids);
    host.print(
        "map.nodes([id])  map.children([id])  map.find(words)  map.node(id)  map.faces(id)  map.vertices(id)  "
        "map.bounds([ids])  map.properties()  map.raycast(from, direction, [ignored ids])");
    host.print(
        "selection.objects()  selection.faces()  selection.vertices()  selection.bounds()  options()  vec(x, y, z)");
    return 0;
}

int options(lua_State* lua) {
    const Document& document = document_of(lua);
    lua_newtable(lua);
    set(lua, "grid", document.options.grid);
    set(lua, "snap", document.options.snap);
    set(lua, "material", document.options.material);
    set(lua, "alignment_lock", document.options.alignment == Alignment::locked);
    set(lua, "uv_lock", document.options.uv_lock);
    set(lua, "units_per_meter", document.project().settings.units_per_meter);
    return 1;
}

int map_nodes(lua_State* lua) {
    std::vector<NodeRef> refs;
    document_of(lua).map().for_each_below(lua_isnoneornil(lua, 1) ? root : read_ref(lua, 1),
                                          [&](NodeRef ref) { refs.push_back(ref); });
    return push_ids(lua, refs);
}

int map_children(lua_State* lua) {
    return push_ids(lua, children_of(document_of(lua).map(), lua_isnoneornil(lua, 1) ? root : read_ref(lua, 1)));
}

int map_find(lua_State* lua) {
    const Map& map = document_of(lua).map();
    NodeSearch search(text_at(lua, 1));
    std::vector<NodeRef> refs;
    map.for_each_below(root, [&](NodeRef ref) {
        if (search.matches(map.node(ref))) refs.push_back(ref);
    });
    return push_ids(lua, refs);
}

int map_node(lua_State* lua) {
    const Document& document = document_of(lua);
    const Map& map = document.map();
    const NodeRef ref = document.find(luaL_checkinteger(lua, 1));
    if (ref == root) return lua_pushnil(lua), 1;
    const Node& node = map.node(ref);
    lua_createtable(lua, 0, 8);
    set(lua, "id", node.id);
    set(lua, "type", type_name(node));
    set(lua, "name", display_name(node));
    set(lua, "hidden", node.hidden);
    set(lua, "locked", node.locked);
    if (map.parent(ref) != root) set(lua, "parent", map.node(map.parent(ref)).id);
    if (const auto* brush = node.as<Brush>()) set(lua, "volume", volume(brush->shape));
    if (const auto* entity = node.as<Entity>()) {
        set(lua, "classname", entity->classname);
        set(lua, "properties", entity->properties);
        if (map.has_children(ref)) return 1;
        set(lua, "origin", entity->origin);
        set(lua, "angles", effective_angles(*entity));
    } else if (const auto* instance = node.as<Instance>()) {
        set(lua, "path", instance->path);
        set(lua, "origin", instance->origin);
        set(lua, "angles", instance->angles);
    }
    return 1;
}

int map_faces(lua_State* lua) {
    const Node& node = document_of(lua).map().node(read_ref(lua, 1));
    lua_newtable(lua);
    for (uint32_t face = 0; node.polygons() && face < node.polygons()->faces.size(); ++face) {
        push_face(lua, node, face);
        lua_rawseti(lua, -2, face + 1);
    }
    return 1;
}

int map_vertices(lua_State* lua) {
    const Polygons* shape = document_of(lua).map().node(read_ref(lua, 1)).polygons();
    shape ? push(lua, shape->vertices) : lua_newtable(lua);
    return 1;
}

int map_bounds(lua_State* lua) {
    const Document& document = document_of(lua);
    return push_bounds(
        lua, document.scene().bounds(lua_isnoneornil(lua, 1) ? children_of(document.map(), root) : read_refs(lua, 1)));
}

int map_properties(lua_State* lua) {
    push(lua, document_of(lua).map().header().properties);
    return 1;
}

int map_raycast(lua_State* lua) {
    Document& document = document_of(lua);
    const Vec3 from = read_vector(lua, 1, "The ray's start"), direction = read_vector(lua, 2, "The ray's direction");
    if (!has_area(direction)) fail(lua, "The ray's direction has no length.");
    const Selection ignored = lua_isnoneornil(lua, 3) ? Selection() : Selection().of_objects(read_refs(lua, 3));
    const std::optional<Hit> hit = document.picker().nearest({from, glm::normalize(direction)}, [&](NodeRef ref) {
        return is_visible(document.map(), ref) && !ignored.covers(document.map(), ref);
    });
    if (!hit) return lua_pushnil(lua), 1;
    lua_newtable(lua);
    set(lua, "id", document.map().node(hit->node).id);
    if (hit->face) set(lua, "face", *hit->face + 1);
    set(lua, "point", tidy(hit->point));
    set(lua, "normal", hit->normal);
    set(lua, "distance", hit->distance);
    return 1;
}

int selection_objects(lua_State* lua) {
    return push_ids(lua, document_of(lua).selection().objects);
}

int selection_faces(lua_State* lua) {
    const Document& document = document_of(lua);
    lua_newtable(lua);
    for (lua_Integer count = 0; const FaceRef& ref : document.selection().faces) {
        push_face(lua, document.map().node(ref.node), ref.face);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

int selection_vertices(lua_State* lua) {
    push(lua, document_of(lua).selection().corners);
    return 1;
}

int selection_bounds(lua_State* lua) {
    return push_bounds(lua, document_of(lua).selection_bounds());
}

}  // namespace

void open_trowel_library(lua_State* lua) {
    constexpr luaL_Reg globals[] = {{"cmd", guarded<cmd>}, {"help", guarded<help>}, {"options", guarded<options>}, {}};
    constexpr luaL_Reg map[] = {{"nodes", guarded<map_nodes>},     {"children", guarded<map_children>},
                                {"find", guarded<map_find>},       {"node", guarded<map_node>},
                                {"faces", guarded<map_faces>},     {"vertices", guarded<map_vertices>},
                                {"bounds", guarded<map_bounds>},   {"properties", guarded<map_properties>},
                                {"raycast", guarded<map_raycast>}, {}};
    constexpr luaL_Reg selection[] = {{"objects", guarded<selection_objects>},
                                      {"faces", guarded<selection_faces>},
                                      {"vertices", guarded<selection_vertices>},
                                      {"bounds", guarded<selection_bounds>},
                                      {}};
    lua_pushglobaltable(lua);
    luaL_setfuncs(lua, globals, 0);
    luaL_newlib(lua, map);
    lua_setglobal(lua, "map");
    luaL_newlib(lua, selection);
    lua_setglobal(lua, "selection");
}

}  // namespace trowel
