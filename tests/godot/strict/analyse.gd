extends SceneTree
## Compiles each script that the arguments name, and fails if any has an error.


func _initialize() -> void:
	var failed := false
	for path: String in OS.get_cmdline_user_args():
		var script: GDScript = load(path)
		failed = failed or not script or not script.can_instantiate()
	quit(int(failed))
