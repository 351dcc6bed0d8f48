extends "job.gd"
## Puts Trowel's "walker" at "start" in "scene", and holds each "key" of "steps" for its "frames". Says where the walker
## is after each.


func _answer(request: Dictionary) -> Dictionary:
	add_scene(str(request.scene))
	var walker := add_walker(request)

	var places := []
	for step: Dictionary in request.steps:
		var frames: int = step.frames
		set_key(str(step.key), true)
		for frame: int in frames:
			await physics_frame
		set_key(str(step.key), false)
		places.append(list_of(walker.position))
	return {"places": places}
