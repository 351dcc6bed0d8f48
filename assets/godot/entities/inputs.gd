extends RefCounted
## Gives one input to one node. A map's text must never become code, so it reaches only what the node's script makes
## public and the engine's own members that `OPEN_CLASSES` lists, and never `call`, `set`, `set_script` or their kind.

## Members of these classes and of their descendants. Those of Node and Object stay out of reach.
const OPEN_CLASSES: Array[StringName] = [&"Node3D", &"AnimationMixer", &"AudioStreamPlayer", &"Timer", &"CanvasLayer"]
const NUMBERS: Array[int] = [TYPE_BOOL, TYPE_INT, TYPE_FLOAT]
const TEXTS: Array[int] = [TYPE_STRING, TYPE_STRING_NAME]

## Methods and properties by name, for each engine class and script.
static var _known_members: Dictionary = {}

## Why the input was not given, if it was not.
var problem := ""

var _receiver: Node
var _activator: Node


static func spellings(name: String) -> PackedStringArray:
	return [name, name.to_pascal_case(), name.to_camel_case(), name.to_snake_case()]


func _init(receiver: Node, activator: Node) -> void:
	_receiver = receiver
	_activator = activator


## `values` are those of the event, for an empty `parameter`. Returns what the input does.
func give(input: String, parameter: String, values: Array = []) -> Variant:
	var members := _members()
	var member: Dictionary = members.get(input, {})
	if not member:
		for spelling: String in spellings(input):
			member = member if member else members.get(spelling, {})
	if not member:
		_give_common(input)
		return null
	var is_method := member.has("args")
	var wanted: Array = member.args if is_method else [member]
	var optional: Array = member.get("default_args", [])
	var arguments := _from_text(parameter, wanted) if parameter else _from_event(values, wanted, optional)
	if not problem and arguments.size() < wanted.size() - optional.size():
		problem = "it needs a parameter"
	if problem:
		problem = "%s cannot take the input \"%s\": %s" % [_receiver.name, input, problem]
		return null
	var name: StringName = member.name
	if is_method:
		return _receiver.callv(name, arguments)
	_receiver.set(name, arguments[0])
	return null


func _members() -> Dictionary:
	var script: Script = _receiver.get_script()
	var type := _receiver.get_class()
	var key := [script.get_instance_id() if script else 0, type]
	if _known_members.has(key):
		return _known_members[key]
	var listed: Array[Dictionary] = []
	if script:
		listed += script.get_script_method_list() + script.get_script_property_list()
	while OPEN_CLASSES.any(func(open: StringName) -> bool: return ClassDB.is_parent_class(type, open)):
		listed += ClassDB.class_get_method_list(type, true) + ClassDB.class_get_property_list(type, true)
		type = ClassDB.get_parent_class(type)
	var members := {}
	for member: Dictionary in listed:
		var name: String = member.name
		var is_heading: bool = member.get("usage", 0) & (
			PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP
		)
		if name.is_valid_identifier() and not name.begins_with("_") and not is_heading:
			members.get_or_add(name, member)
	_known_members[key] = members
	return members


## The inputs that every node has.
func _give_common(input: String) -> void:
	var was_enabled := _receiver.process_mode != Node.PROCESS_MODE_DISABLED
	match input.to_snake_case() if _receiver is not Window else "":
		"kill", "queue_free":
			_receiver.queue_free()
		"show":
			_receiver.set(&"visible", true)
		"hide":
			_receiver.set(&"visible", false)
		"enable", "disable", "toggle":
			var enabled := not was_enabled if input.to_lower() == "toggle" else input.to_lower() == "enable"
			_receiver.process_mode = Node.PROCESS_MODE_INHERIT if enabled else Node.PROCESS_MODE_DISABLED
			_receiver.set(&"visible", enabled)
		_:
			problem = "%s has no input \"%s\"" % [_receiver.name, input]


## The event's objects and then the activator go where an object is wanted, and its other values fill the rest in order.
func _from_event(values: Array, wanted: Array, defaults: Array) -> Array:
	var objects := values.filter(is_instance_valid)
	var others := values.filter(func(value: Variant) -> bool: return typeof(value) != TYPE_OBJECT)
	var arguments := []
	for slot: Dictionary in wanted:
		var default := arguments.size() + defaults.size() - wanted.size()
		var value: Variant
		if slot.type == TYPE_OBJECT or (slot.type == TYPE_NIL and not others):
			if default >= 0 and defaults[default] != null:
				break
			value = objects.pop_front() if objects else _activator
		elif others:
			value = others.pop_front()
		else:
			break
		value = _fitted(value, slot)
		if problem and default >= 0:
			problem = ""
			break
		arguments.append(value)
	return arguments


func _from_text(parameter: String, wanted: Array) -> Array:
	var json := JSON.new()
	var is_list := parameter.strip_edges().begins_with("[") and json.parse(parameter) == OK
	var given: Array = json.data if is_list else [parameter]
	var arguments := []
	for index: int in mini(given.size(), wanted.size()):
		var slot: Dictionary = wanted[index]
		var value: Variant = given[index]
		if value is String:
			value = _read(str(value), not is_list and slot.type not in TEXTS)
		elif value is float and slot.type in [TYPE_NIL] + TEXTS and value == floorf(value):
			value = type_convert(value, TYPE_INT)
		arguments.append(_fitted(value, slot))
	return arguments


func _read(text: String, may_be_typed: bool) -> Variant:
	match text:
		"$activator":
			return _activator
		"$self", "$caller":
			return _receiver
		"$position":
			return (_receiver as Node3D).global_position if _receiver is Node3D else Vector3.ZERO
		"$caller_name":
			var properties: Dictionary = _receiver.get_meta(&"properties", {})
			return properties.get("targetname", str(_receiver.name))
	var word := text.strip_edges()
	if not may_be_typed:
		return text
	if word.is_valid_int():
		return word.to_int()
	if word.is_valid_float():
		return word.to_float()
	if word == "true" or word == "false":
		return word == "true"
	var parts := Array(word.split(" ", false))
	if parts.size() == 3 and parts.all(func(part: String) -> bool: return part.is_valid_float()):
		return _vector(parts)
	return text


## `value` in the type that `slot` wants. No text ever turns into an object.
func _fitted(value: Variant, slot: Dictionary) -> Variant:
	var type: int = slot.type
	if type == TYPE_OBJECT:
		if value == null or (value is Object and _is_of_class(value, str(slot.class_name))):
			return value
	elif type == TYPE_NIL or type == typeof(value):
		return value
	elif type in TEXTS or (type in NUMBERS and typeof(value) in NUMBERS):
		return type_convert(value, type)
	elif type == TYPE_VECTOR3 and value is Array and len(value) == 3:
		return _vector(value)
	elif type == TYPE_COLOR and value is Vector3:
		var parts: Vector3 = value
		parts /= 255.0 if parts[parts.max_axis_index()] > 1 else 1.0
		return Color(parts.x, parts.y, parts.z)
	problem = "%s is not of the type %s" % [value, slot.class_name if type == TYPE_OBJECT else type_string(type)]
	return null


func _is_of_class(object: Object, wanted: String) -> bool:
	var script: Script = object.get_script()
	while script and script.get_global_name() != wanted:
		script = script.get_base_script()
	return script or not wanted or object.is_class(wanted)


func _vector(parts: Array) -> Vector3:
	return Vector3(str(parts[0]).to_float(), str(parts[1]).to_float(), str(parts[2]).to_float())
