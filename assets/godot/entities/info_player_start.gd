extends Marker3D
## Where the player's feet start, and the way that they face.

## It moves the first node of the group "player" here when the level starts. Of several, the first does.
@export var place_player := true


func _ready() -> void:
	_place.call_deferred()


func _place() -> void:
	var level := owner if owner else get_parent()
	if not is_inside_tree() or get_tree().has_meta(&"player_is_placed") or level.has_meta(&"_has_started"):
		return
	var player := get_tree().get_first_node_in_group(&"player") as Node3D
	if place_player and player:
		level.set_meta(&"_has_started", true)
		player.global_position = global_position
		player.global_rotation.y = global_rotation.y
		player.reset_physics_interpolation()
