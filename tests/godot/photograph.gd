extends "job.gd"
## Draws "scene" unlit from "eye" with "angles" and "fov", into the PNG "file" of "width" and "height".
## With "lit" it is drawn as the game would draw it, and with "smooth" anti-aliased.


func _answer(request: Dictionary) -> Dictionary:
	var view := SubViewport.new()
	view.size.x = request.width
	view.size.y = request.height
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if request.has("smooth"):
		view.msaa_3d = Viewport.MSAA_4X
	root.add_child(view)
	add_scene(str(request.scene))

	var camera := Camera3D.new()
	var eye: Array = request.eye
	var angles: Array = request.angles
	camera.position = vector(eye)
	camera.rotation = vector(angles)
	camera.fov = request.fov
	if not request.has("lit"):
		# No sky and no tone mapping, over a colour that the test can tell from the level's.
		view.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
		camera.environment = Environment.new()
		camera.environment.background_mode = Environment.BG_COLOR
		camera.environment.background_color = Color.MAGENTA
	view.add_child(camera)
	for frame: int in 2:
		await RenderingServer.frame_post_draw
	var error := view.get_texture().get_image().save_png(str(request.file))
	return {"error": error, "renderer": RenderingServer.get_current_rendering_method()}
