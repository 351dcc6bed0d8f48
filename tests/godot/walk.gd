extends "job.gd"
## Puts Trowel's "walker" at "start" in "scene", holds W for "frames", and says where it got to. A plain capsule that
## cannot climb goes the same way from "capsule_start", and says how far it got in its slowest frame.


func _answer(request: Dictionary) -> Dictionary:
	add_scene(str(request.scene))
	var walker := add_walker(request)

	var capsule := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.position.y = 1
	capsule.add_child(shape)
	var start: Array = request.capsule_start
	capsule.position = vector(start)
	root.add_child(capsule)

	set_key("W", true)
	var slowest := INF
	var frames: int = request.frames
	for frame: int in frames:
		await physics_frame
		var before := capsule.position.z
		capsule.velocity = Vector3(0, -1, -5)
		capsule.move_and_slide()
		slowest = minf(slowest, before - capsule.position.z)
	return {"walker": list_of(walker.position), "capsule": list_of(capsule.position), "slowest": slowest}
