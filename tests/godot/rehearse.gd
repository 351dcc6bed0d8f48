extends "job.gd"
## Plays "scene" with Trowel's "walker", goes through "steps", and answers with what those that read have read.

var _level: Node3D
var _walker: CharacterBody3D
var _fired := {}
var _readings := []
var _sounds: Array[WeakRef] = []


func _answer(request: Dictionary) -> Dictionary:
	var script: GDScript = load(str(request.walker))
	_walker = script.new()
	_walker.name = "Walker"
	root.add_child(_walker)
	node_added.connect(_count_signals)
	_level = add_scene(str(request.scene))
	for step: Array in request.steps:
		await callv(str(step[0]), step.slice(1))
	# The mixer lets go of a sound in real time, and Godot reports one that it still holds as a leak.
	while _sounds.any(func(sound: WeakRef) -> bool: return sound.get_ref() != null):
		OS.delay_msec(10)
		await process_frame
	return {"readings": _readings}


func wait(seconds: float) -> void:
	for frame: int in ceili(seconds * 60):
		await physics_frame


func put(feet: Array, yaw: float) -> void:
	_walker.global_transform = Transform3D(Basis(Vector3.UP, deg_to_rad(yaw)), vector(feet))
	_walker.velocity = Vector3.ZERO
	await wait(0.05)


func hold(key: String, seconds: float) -> void:
	for pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = OS.find_keycode_from_string(key)
		event.pressed = pressed
		Input.parse_input_event(event)
		await wait(seconds if pressed else 0.03)


func send(target: String, input: String, parameter: String) -> void:
	_level.get_node("Wiring").call("send", _level, target, input, parameter)
	await wait(0.01)


## `what` is a property with colons between its parts, a method with brackets, or "#" and a signal to count.
func read(path: String, what: String) -> void:
	var node := _walker if path == "player" else _level.get_node_or_null(path)
	var value: Variant = null
	if what.begins_with("#"):
		value = _fired.get(path + what, 0)
	elif node:
		value = node.call(what.trim_suffix("()")) if what.ends_with("()") else node.get_indexed(what)
	if what == "playing" and value:
		_sounds.append(weakref((node as AudioStreamPlayer3D).get_stream_playback()))
	_readings.append(list_of(value) if value is Vector3 else value)


## The height of what is below a point.
func ray(start: Array) -> void:
	var query := PhysicsRayQueryParameters3D.create(vector(start), vector(start) + Vector3.DOWN * 100)
	_readings.append(root.world_3d.direct_space_state.intersect_ray(query).get("position", Vector3.INF).y)


func _count_signals(node: Node) -> void:
	if not node.has_meta("classname"):
		return
	for facts: Dictionary in node.get_signal_list():
		var count := _count.bind("%s#%s" % [node.name, facts.name])
		var arguments: Array = facts.args
		node.connect(str(facts.name), count.unbind(arguments.size()) if arguments else count)


func _count(key: String) -> void:
	_fired[key] = _fired.get(key, 0) + 1
