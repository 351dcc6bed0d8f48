extends "trigger.gd"
## Hurts the bodies that are in it.

const Inputs := preload("inputs.gd")

## A body has been hurt.
signal hurt

## Each second.
@export var damage := 10.0
## The body's method that takes the amount. A body without it is not hurt.
@export var damage_method := "take_damage"
## Seconds between blows.
@export_range(0, 10, 0.1, "or_greater") var interval := 0.5

var _until_blow := 0.0


func _physics_process(delta: float) -> void:
	_until_blow -= delta
	if _until_blow > 0.0001:
		return
	set_physics_process(not _inside.is_empty())
	_until_blow = interval if _inside else 0.0
	for body: Node3D in _inside.duplicate():
		var blow := Inputs.new(body, self)
		blow.give(damage_method, "", [damage * maxf(interval, delta)])
		if not blow.problem:
			Wiring.credit(self, body)
			hurt.emit()


func _fire(body: Node3D) -> void:
	set_physics_process(true)
	super(body)
