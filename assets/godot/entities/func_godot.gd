@tool
extends Node
## Gives the scripts of a FuncGodot game their properties and calls, as that add-on does when it builds a map.
## It comes before the entities' parent. So it is ready when they are all in the tree and none of them is ready, and
## they are free to add siblings and to change parents.

const APPLY := &"_func_godot_apply_properties"
const COMPLETE := &"_func_godot_build_complete"

## A level that is duplicated or saved in the game is not set up again.
@export_storage var is_built := false
## Godot sets this last when it instantiates the level.
@export var entities: Array[Node]:
	set(value):
		entities = value
		if not Engine.is_editor_hint() and not is_built:
			for entity: Node in _remaining():
				_set_properties(entity)

## Node, property, stored value and shown value, for what the preview in Godot's editor has changed.
var _previewed: Array[Array] = []


func _ready() -> void:
	if Engine.is_editor_hint():
		_preview.call_deferred()
		return
	if is_built:
		return
	is_built = true
	for entity: Variant in _remaining():
		if is_instance_valid(entity):
			_apply(entity)
	for entity: Variant in _remaining():
		if not is_instance_valid(entity) or not (entity as Node).has_method(COMPLETE):
			continue
		# What a @tool script did in the editor was there when the game's _ready ran.
		if _is_tool(entity):
			_hook(entity, COMPLETE).call()
		else:
			_hook(entity, COMPLETE).call_deferred()


## The preview is never saved: the game would apply it twice, and it would outlast the next build.
func _notification(what: int) -> void:
	if what != NOTIFICATION_EDITOR_PRE_SAVE and what != NOTIFICATION_EDITOR_POST_SAVE:
		return
	var from := 3 if what == NOTIFICATION_EDITOR_PRE_SAVE else 2
	for change: Array in _previewed:
		var node: Node = change[0] if is_instance_valid(change[0]) else null
		if node and is_same(node.get(change[1]), change[from]):
			node.set(change[1], change[5 - from])


func _remaining() -> Array:
	return entities.filter(func(entity: Variant) -> bool: return is_instance_valid(entity))


func _is_tool(entity: Node) -> bool:
	var script: Script = entity.get_script()
	return script != null and script.is_tool()


## The build adds a copy of a function that would otherwise work only in the editor.
func _hook(entity: Node, method: String) -> Callable:
	return Callable(entity, "_as_in_editor_" + method if entity.has_method("_as_in_editor_" + method) else method)


func _set_properties(entity: Node) -> void:
	var properties: Dictionary[String, Variant] = {}
	properties.assign(entity.get_meta(&"func_godot_properties", {}))
	entity.set_meta(&"func_godot_properties", properties)
	if entity.has_meta(&"func_godot_mesh_data") and not Engine.is_editor_hint():
		_give_types(entity.get_meta(&"func_godot_mesh_data"))
	for key: String in entity.get_meta(&"func_godot_applies", []):
		if key not in entity:
			continue
		var type := typeof(entity.get(key))
		var value: Variant = properties[key]
		if type == typeof(value) or (value is String and type in [TYPE_STRING_NAME, TYPE_NODE_PATH]):
			entity.set(key, type_convert(value, type))
		else:
			push_warning("%s: the key \"%s\" is not applied, since its property is a %s" % [entity.name, key, type_string(type)])
	entity.set(&"func_godot_properties", properties)


## Binary scenes do not store the types of containers.
func _give_types(data: Dictionary) -> void:
	if data.has("texture_names"):
		var names: Array[StringName] = []
		names.assign(data.texture_names)
		data.texture_names = names
	if data.has("collision_shape_to_face_indices_map"):
		var faces: Dictionary[String, PackedInt32Array] = {}
		faces.assign(data.collision_shape_to_face_indices_map)
		data.collision_shape_to_face_indices_map = faces


func _apply(entity: Node) -> void:
	var properties: Dictionary = entity.get_meta(&"func_godot_properties", {})
	var setter := _hook(entity, "func_godot_properties")
	if not entity.is_node_ready() and (setter.is_valid() or entity.has_method(APPLY) or entity.has_method(COMPLETE)):
		# Scripts count on their @onready variables here. Godot sets those on any call of _ready, even on one that it
		# then refuses for its arguments.
		var refused := Expression.new()
		refused.parse("_ready(0)")
		refused.execute([], entity, false)
	if setter.is_valid() and not Engine.is_editor_hint():
		setter.call(properties)
	if entity.has_method(APPLY):
		_hook(entity, APPLY).call(properties)


## Lights and the like have to look in Godot's editor as they do in the game, if only for baking.
func _preview() -> void:
	var level := get_parent()
	var known := {}
	for node: Node in level.find_children("*", "", true, false):
		known[node] = true
	for entity: Variant in _remaining():
		if not is_instance_valid(entity):
			continue
		var node: Node = entity
		var stored := _stored(node)
		for key: String in stored:
			# Scripts change these in place.
			if stored[key] is Array or (stored[key] is Dictionary and key != "func_godot_properties"):
				@warning_ignore("unsafe_method_access")
				node.set(key, stored[key].duplicate(true))
		_set_properties(node)
		if _is_tool(node):
			_apply(node)
		for key: String in stored:
			if not is_same(node.get(key), stored[key]):
				_previewed.append([node, key, stored[key], node.get(key)])
	for node: Node in level.find_children("*", "", true, false):
		if not known.has(node):
			node.owner = null


func _stored(node: Node) -> Dictionary:
	var values := {"name": node.name}
	for property: Dictionary in node.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			values[property.name] = node.get(property.name)
	return values
