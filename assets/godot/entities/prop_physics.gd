extends RigidBody3D
## A model that falls, can be pushed and can break.

const Wiring := preload("wiring.gd")
const Inputs := preload("inputs.gd")
## Metres a second that an explosion gives to a loose body at its centre.
const BLAST_SPEED := 8.0

## It has been hurt, and has this much health left.
signal damaged(hp: float)
## It has broken.
signal broken

## The damage that breaks it. 0: none does.
@export var health := 30.0
## It explodes when it breaks. Damage that would break it lights its fuse.
@export var explosive := false
## Map units.
@export var explosion_radius := 192.0
## At the centre. It falls to nothing at the radius.
@export var explosion_damage := 40.0
## Seconds from being lit to breaking.
@export_range(0, 10, 0.1, "or_greater") var fuse := 0.6
## It breaks when it hits something at this many metres a second. 0: never.
@export_range(0, 50, 0.1, "or_greater") var impact_speed := 0.0
## What is left in its place.
@export var debris_scene: PackedScene

var _lit := false
var _last_velocity := Vector3.ZERO

@onready var _unit := 1.0 / Wiring.of(self).units_per_meter


func _ready() -> void:
	# The model's own still bodies would be in this one's way.
	for body: Node in find_children("*", "StaticBody3D", true, false):
		(body as StaticBody3D).collision_layer = 0
	set_physics_process(impact_speed > 0)
	if impact_speed > 0:
		contact_monitor = true
		max_contacts_reported = 4
		body_entered.connect(_on_hit)


func _physics_process(_delta: float) -> void:
	_last_velocity = linear_velocity


## Breaks it now.
func smash() -> void:
	if is_queued_for_deletion():
		return
	queue_free()
	if debris_scene:
		var debris := debris_scene.instantiate()
		debris.set(&"transform", transform)
		get_parent().add_child.call_deferred(debris)
	if explosive:
		_explode()
	broken.emit()


## Lights its fuse, at the end of which it breaks.
func ignite() -> void:
	if not _lit:
		_lit = true
		get_tree().create_timer(fuse, false, true).timeout.connect(smash)


## Adds this speed, in map units a second.
func push(direction: Vector3) -> void:
	apply_central_impulse(direction * _unit * mass)


## Takes from its health.
func take_damage(amount: float) -> void:
	if health <= 0:
		return
	health = maxf(health - amount, 0)
	damaged.emit(health)
	if health == 0 and explosive:
		ignite()
	elif health == 0:
		smash()


func _on_hit(_body: Node) -> void:
	if _last_velocity.length() >= impact_speed:
		smash()


func _explode() -> void:
	var blast := SphereShape3D.new()
	blast.radius = maxf(explosion_radius * _unit, 0.01)
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = blast
	query.transform.origin = global_position
	query.exclude = [get_rid()]
	var bodies := {}
	for hit: Dictionary in get_world_3d().direct_space_state.intersect_shape(query, 1024):
		bodies[hit.collider] = true
	for body: Node3D in bodies.keys().filter(func(hit: Variant) -> bool: return hit is Node3D):
		var away := body.global_position - global_position
		var share := 1 - away.length() / blast.radius
		if share <= 0:
			continue
		if body is RigidBody3D:
			(body as RigidBody3D).linear_velocity += away.normalized() * BLAST_SPEED * share
		Wiring.credit(body, Wiring.activator_of(self))
		Inputs.new(body, self).give("take_damage", "", [explosion_damage * share])
