extends Node3D
## Fires when the level starts.

## The level has started.
signal map_spawn


func _ready() -> void:
	map_spawn.emit()
