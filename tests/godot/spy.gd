extends Node
## An autoload that keeps spy.json up to date with where the player is and what the level holds.


func _physics_process(_delta: float) -> void:
	var player := get_tree().get_first_node_in_group("player") as Node3D
	if not player or Engine.get_physics_frames() % 6 != 0:
		return
	var width := 0.0
	for mesh: MeshInstance3D in get_tree().root.find_children("*", "MeshInstance3D", true, false):
		width += mesh.get_aabb().size.x
	var at := player.global_position
	var facts := {"player": [at.x, at.y, at.z], "name": player.name, "width": width}
	FileAccess.open("res://spy.tmp", FileAccess.WRITE).store_string(JSON.stringify(facts))
	DirAccess.rename_absolute("res://spy.tmp", "res://spy.json")
