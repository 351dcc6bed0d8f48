extends "trigger.gd"
## Gives bodies a speed: a jump pad, or a current.

## A body has been pushed.
signal pushed

## Map units a second.
@export var push := Vector3(0, 384, 0)
## One push as a body comes in. Off: for as long as it is inside.
@export var once := true


func _physics_process(_delta: float) -> void:
	set_physics_process(not once and not _inside.is_empty())
	if not once:
		for body: Node3D in _inside:
			_push(body)


func _fire(body: Node3D) -> void:
	super(body)
	set_physics_process(true)
	_push(body)
	pushed.emit()


## Its speed across the push stays.
func _push(body: Node3D) -> void:
	var speed := global_basis * push / _wiring.units_per_meter
	var property := &"linear_velocity" if body is RigidBody3D else &"velocity"
	if body.get(property) is Vector3 and not speed.is_zero_approx():
		var velocity: Vector3 = body.get(property)
		body.set(property, velocity.slide(speed.normalized()) + speed)
