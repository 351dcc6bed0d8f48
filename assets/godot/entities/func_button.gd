extends "usable.gd"
## A button that the player or an output presses.

## It has been pressed.
signal pressed
## It comes out again.
signal released

## How far it moves when pressed, in map units.
@export var travel := Vector3(0, -2, 0)
## Seconds until it comes out again, or -1 for never.
@export var wait := 1.0


## Presses it, unless it is locked or in.
func press() -> void:
	if _goal == 0 and not locked:
		_move_to(1)
		pressed.emit()


## Lets it out.
func release() -> void:
	if _goal == 1:
		_move_to(0)
		released.emit()


func _used() -> void:
	press()


func _offset() -> Vector3:
	return travel


func _arrived() -> void:
	if _goal == 1:
		_wait(wait)


func _waited() -> void:
	release()
