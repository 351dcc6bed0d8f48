extends AnimatableBody3D
## Moves its centre from one path_corner to the next, starting from where it was built.

const Wiring := preload("wiring.gd")
const PathCorner := preload("path_corner.gd")

## It has come to a corner.
signal arrived(corner: Node)
## It has come to the last corner, and does not loop.
signal finished

## The first corner.
@export var target := ""
## Metres a second.
@export_range(0, 20, 0.1, "or_greater") var speed := 3.0
## After the last corner it goes to the first.
@export var loop := true
## It starts with the level.
@export var start_active := true
## It turns so that its -Z side leads.
@export var orient := false

var _wait_left := 0.0

@onready var _wiring := Wiring.of(self)
@onready var _next := target


func _ready() -> void:
	set_physics_process(start_active)


func _physics_process(delta: float) -> void:
	if _wait_left > 0:
		_wait_left -= delta
		return
	var corner := _wiring.find_place(_next, self)
	if not corner:
		stop()
		return
	var way := corner.global_position - global_position
	var heading := way.slide(Vector3.UP)
	if orient and heading.length() > 0.001:
		global_rotation.y = rotate_toward(global_rotation.y, atan2(-heading.x, -heading.z), PI * delta)
	global_position += way.limit_length(speed * delta)
	if way.length() <= speed * delta:
		_reach(corner)


## Sets it going.
func start() -> void:
	set_physics_process(true)


## Stops it where it is.
func stop() -> void:
	set_physics_process(false)


## Stops or starts it.
func toggle() -> void:
	set_physics_process(not is_physics_processing())


func _reach(place: Node3D) -> void:
	var corner := place as PathCorner
	_next = corner.target if corner else ""
	if corner:
		speed = corner.speed if corner.speed > 0 else speed
		_wait_left = corner.wait
		if corner.wait < 0:
			stop()
		corner.reached.emit(self)
	arrived.emit(place)
	if not _wiring.find_place(_next, self):
		_next = target
		if not loop or _wiring.find_place(target, self) == place:
			stop()
			finished.emit()
