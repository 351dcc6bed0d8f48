extends "mover.gd"
## A button that the player or an output presses.

## It has been pressed.
signal pressed
## It comes out again.
signal released
## Somebody used it while it was locked.
signal locked_use

## How far it moves when pressed, in map units.
@export var travel := Vector3(0, -2, 0)
## Seconds until it comes out again, or -1 for never.
@export var wait := 1.0
## It cannot be pressed until it is unlocked.
@export var locked := false
## The player can press it.
@export var interact := true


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


## Keeps it from being pressed.
func lock() -> void:
	locked = true


## Lets it be pressed again.
func unlock() -> void:
	locked = false


## Does what the player's use key does.
func use(activator: Node = null) -> void:
	if not interact:
		return
	Wiring.credit(self, activator)
	if locked:
		locked_use.emit()
	else:
		press()


func _offset() -> Vector3:
	return travel


func _arrived() -> void:
	if _goal == 1:
		_wait(wait)


func _waited() -> void:
	release()
