extends LightmapGI
## Godot gives probe light only to meshes whose GI mode is dynamic, which those inside models and scenes seldom are.


func _ready() -> void:
	var mapped := {}
	for user: int in light_data.get_user_count():
		mapped[get_node_or_null(light_data.get_user_path(user))] = true
	for part: GeometryInstance3D in get_parent().find_children("*", "GeometryInstance3D", true, false):
		if part.gi_mode == GeometryInstance3D.GI_MODE_STATIC and not mapped.has(part):
			part.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
