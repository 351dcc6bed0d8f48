extends SceneTree
## What the tests' scripts share: a request in one JSON file, and an answer in another.


func _initialize() -> void:
	await process_frame
	var files := OS.get_cmdline_user_args()
	var request: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(files[0]))
	@warning_ignore("redundant_await")
	var answer: Dictionary = await _answer(request)
	# Godot leaves control characters in JSON as they are.
	var text := JSON.stringify(answer, "", true, true)
	for code: int in range(1, 32):
		text = text.replace(char(code), "\\u%04x" % code)
	FileAccess.open(files[1], FileAccess.WRITE).store_string(text)
	quit()


func _answer(_request: Dictionary) -> Dictionary:
	return {}


func add_scene(path: String) -> Node3D:
	var scene: PackedScene = load(path)
	var node: Node3D = scene.instantiate()
	root.add_child(node)
	return node


## The request's "walker" script, at its "start".
func add_walker(request: Dictionary) -> CharacterBody3D:
	var script: GDScript = load(str(request.walker))
	var walker: CharacterBody3D = script.new()
	var start: Array = request.start
	walker.position = vector(start)
	root.add_child(walker)
	return walker


func set_key(letter: String, pressed: bool) -> void:
	var key := InputEventKey.new()
	key.physical_keycode = OS.find_keycode_from_string(letter)
	key.pressed = pressed
	Input.parse_input_event(key)


func vector(list: Array) -> Vector3:
	var parts := PackedFloat32Array(list)
	return Vector3(parts[0], parts[1], parts[2])


func list_of(v: Vector3) -> Array:
	return [v.x, v.y, v.z]
