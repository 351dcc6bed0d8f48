extends "job.gd"
## Puts Trowel's "walker" at "start" in "scene". Says where the node "watched" is after the walker has stood for a
## while, and after it has held W for "frames".


func _answer(request: Dictionary) -> Dictionary:
	var watched: Node3D = add_scene(str(request.scene)).find_child(str(request.watched))
	var script: GDScript = load(str(request.walker))
	var walker: CharacterBody3D = script.new()
	var start: Array = request.start
	walker.position = vector(start)
	root.add_child(walker)
	for frame: int in 20:
		await physics_frame
	var before := watched.global_position

	var key := InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	var frames: int = request.frames
	for frame: int in frames:
		await physics_frame
	return {"before": list_of(before), "after": list_of(watched.global_position), "walker": list_of(walker.position)}
