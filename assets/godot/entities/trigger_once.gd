extends "trigger.gd"
## Fires when a body comes in, and then turns itself off.

## Off: it fires every time.
@export var once := true


func _fire(body: Node3D) -> void:
	if once:
		disable()
	super(body)
