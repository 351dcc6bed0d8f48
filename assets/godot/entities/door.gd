extends "usable.gd"

## It is fully open.
signal opened
## It is fully closed.
signal closed
## It begins to open.
signal started_opening
## It begins to close.
signal started_closing

## Seconds until it closes by itself, or -1 for never.
@export var wait := -1.0
## It is open when the level starts.
@export var start_open := false


func _ready() -> void:
	if start_open:
		_goal = 1
		_progress = 1
		transform = _pose()


## Opens it, unless it is locked.
func open() -> void:
	if locked:
		return
	if _goal == 0:
		_move_to(1)
		started_opening.emit()
	elif not _moving:
		_wait(wait)


## Closes it.
func close() -> void:
	if _goal == 1:
		_move_to(0)
		started_closing.emit()


## Opens or closes it.
func toggle() -> void:
	if _goal == 0:
		open()
	else:
		close()


func _used() -> void:
	toggle()


func _arrived() -> void:
	if _goal == 1:
		_wait(wait)
		opened.emit()
	else:
		closed.emit()


func _waited() -> void:
	close()
