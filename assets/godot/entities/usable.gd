extends "mover.gd"

## Somebody used it while it was locked.
signal locked_use

## It does not move until it is unlocked.
@export var locked := false
## The player can use it.
@export var interact := true


## Keeps it from being opened or pressed.
func lock() -> void:
	locked = true


## Frees it again.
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
		_used()


func _used() -> void:
	pass
