extends Node3D
## Passes a trigger on to many targets, and can be turned off.

## It was triggered while enabled.
signal triggered

## It passes nothing on until it is enabled.
@export var start_disabled := false

@onready var _enabled := not start_disabled


## Fires its output, if it is enabled.
func trigger() -> void:
	if _enabled:
		triggered.emit()


## Turns it on.
func enable() -> void:
	_enabled = true


## Turns it off.
func disable() -> void:
	_enabled = false


## Turns it on or off.
func toggle() -> void:
	_enabled = not _enabled
