extends SceneTree
## Prints the milliseconds that it takes to load a scene, add it to the tree and cast a ray into it.


func _initialize() -> void:
	await process_frame
	var start := Time.get_ticks_usec()
	var scene: PackedScene = load(OS.get_cmdline_user_args()[0])
	if not scene:
		quit(1)
		return
	root.add_child(scene.instantiate())
	root.world_3d.direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(Vector3.ONE * 99, -Vector3.ONE))
	print((Time.get_ticks_usec() - start) / 1000.0)
	quit()
