extends "job.gd"
## Puts Trowel's "walker" at "start" in "scene". Says where the node "watched" is after the walker has stood for a
## while, and after it has held W for "frames".


func _answer(request: Dictionary) -> Dictionary:
	var watched: Node3D = add_scene(str(request.scene)).find_child(str(request.watched))
	var walker := add_walker(request)
	for frame: int in 20:
		await physics_frame
	var before := watched.global_position

	set_key("W", true)
	var frames: int = request.frames
	for frame: int in frames:
		await physics_frame
	return {"before": list_of(before), "after": list_of(watched.global_position), "walker": list_of(walker.position)}
