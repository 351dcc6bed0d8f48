extends CharacterBody3D
## A first-person player for trying a level. Its origin is at its feet.
## W, A, S and D walk, Space jumps, Shift runs, E uses, V flies through walls, and Esc frees the mouse.

const Inputs := preload("entities/inputs.gd")
const SIZE := Vector3(0.75, 1.75, 0.75)
const EYE_HEIGHT := 1.6
const STEP_HEIGHT := 0.57
## How far onto a step one climb takes it.
const STEP_REACH := 0.04
const WALK_SPEED := 5.0
const RUN_SPEED := 10.0
const JUMP_SPEED := 7.0
const GRAVITY := 22.0
const DEEPEST_FALL := 200.0
const RADIANS_PER_PIXEL := 0.0025
const REACH := 2.5
const FULL_HEALTH := 100.0
const MASS := 70.0
## Metres a second of a push that the floor takes away each second.
const FRICTION := 25.0

var pitch := 0.0
var flying := false
var health := FULL_HEALTH

var _yaw := 0.0
var _camera := Camera3D.new()
var _last_footing := Vector3.ZERO
var _start := Transform3D()
## As its own last move left them. Any difference is the level's doing.
var _own_position := Vector3.ZERO
var _own_velocity := Vector3.ZERO
## Level speed that it has been given.
var _shove := Vector3.ZERO
var _usable: Node
var _sight := Label.new()
var _wound := ColorRect.new()
var _health_label := Label.new()


func _ready() -> void:
	_start = transform
	_take_yaw()
	var box := BoxShape3D.new()
	box.size = SIZE
	var shape := CollisionShape3D.new()
	shape.shape = box
	shape.position.y = SIZE.y / 2
	add_child(shape)
	_camera.position.y = EYE_HEIGHT
	add_child(_camera)
	_camera.make_current()
	add_to_group("player")
	floor_snap_length = STEP_HEIGHT
	floor_max_angle = deg_to_rad(46)
	_add_display()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_yaw -= motion.screen_relative.x * RADIANS_PER_PIXEL
		pitch = clampf(pitch - motion.screen_relative.y * RADIANS_PER_PIXEL, -PI / 2, PI / 2)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif key and key.pressed and not key.echo:
		if key.physical_keycode == KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		elif key.physical_keycode == KEY_V:
			flying = not flying
		elif key.physical_keycode == KEY_E and is_instance_valid(_usable):
			Inputs.new(_usable, self).give("use", "")


func _process(delta: float) -> void:
	_camera.rotation = Vector3(pitch, _yaw, 0)
	_camera.position.y = lerpf(EYE_HEIGHT, _camera.position.y, exp(-14 * delta))
	_sight.text = "[E]" if is_instance_valid(_usable) else "·"
	_wound.color.a = move_toward(_wound.color.a, 0, delta)
	_health_label.text = "Health %d" % ceili(health) if health < FULL_HEALTH else ""


func _physics_process(delta: float) -> void:
	if position != _own_position:
		var old_yaw := _yaw
		_take_yaw()
		_shove = _shove.rotated(Vector3.UP, _yaw - old_yaw) if velocity else Vector3.ZERO
		_own_velocity = velocity
	var keys := Vector3(_held(KEY_D) - _held(KEY_A), 0, _held(KEY_S) - _held(KEY_W)).normalized()
	keys *= RUN_SPEED if _held(KEY_SHIFT) else WALK_SPEED
	if flying:
		velocity = Vector3.ZERO
		position += _camera.basis * keys * 2 * delta
		_last_footing = position
	else:
		_walk(keys.rotated(Vector3.UP, _yaw), delta)
	_own_position = position
	_own_velocity = velocity
	_usable = _look_for_use()


## With no health left it starts again.
func take_damage(amount: float) -> void:
	health = minf(health - amount, FULL_HEALTH)
	_wound.color.a = 0.35 if amount > 0 else 0.0
	if health <= 0:
		health = FULL_HEALTH
		transform = _start
		velocity = Vector3.ZERO


## An upright box that never turns stands on the very edge of a step, where a capsule slides off.
func _take_yaw() -> void:
	_yaw = rotation.y
	rotation = Vector3.ZERO
	_own_position = position
	_last_footing = position


func _walk(wish: Vector3, delta: float) -> void:
	var kick := velocity - _own_velocity
	_shove += kick.slide(Vector3.UP)
	velocity.y -= GRAVITY * delta
	if is_on_floor() and kick.y <= 0:
		_last_footing = position
		_shove = _shove.move_toward(Vector3.ZERO, FRICTION * delta)
		velocity.y = JUMP_SPEED * _held(KEY_SPACE)
	velocity = wish + _shove + Vector3.UP * velocity.y
	move_and_slide()
	if is_on_wall():
		_shove = _shove.slide(get_wall_normal()).slide(Vector3.UP)
		_push_loose_bodies(wish)
	if is_on_floor():
		_climb(wish)
	elif position.y < _last_footing.y - DEEPEST_FALL:
		position = _last_footing
		flying = true


func _push_loose_bodies(wish: Vector3) -> void:
	for slide: int in get_slide_collision_count():
		var collision := get_slide_collision(slide)
		var body := collision.get_collider() as RigidBody3D
		if body and not _is_floor(collision.get_normal()):
			var away := -collision.get_normal().slide(Vector3.UP).normalized()
			var closing := maxf((wish / 2 - body.linear_velocity).dot(away), 0)
			body.apply_central_impulse(away * closing * minf(body.mass, MASS / 4))


## What it is looking at, or a node above that, if it has the method `use`.
func _look_for_use() -> Node:
	var eye := global_position + Vector3.UP * EYE_HEIGHT
	var ahead := Basis.from_euler(Vector3(pitch, _yaw, 0)) * Vector3.FORWARD
	var ray := PhysicsRayQueryParameters3D.create(eye, eye + ahead * REACH)
	var node: Node = get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
	while node and not node.has_method("use"):
		node = node.get_parent()
	return node if node and str(node.get("interact")) != "false" else null


func _add_display() -> void:
	var layer := CanvasLayer.new()
	add_child(layer)
	_wound.color = Color(0.8, 0, 0, 0)
	_sight.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_sight.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	_health_label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	for part: Control in [_wound, _sight, _health_label]:
		layer.add_child(part)
		part.set_anchors_and_offsets_preset(Control.PRESET_FULL_RECT, Control.PRESET_MODE_MINSIZE, 16 * int(part is Label))
		part.mouse_filter = Control.MOUSE_FILTER_IGNORE
		part.add_theme_font_size_override("font_size", 22)
		part.add_theme_constant_override("outline_size", 5)


func _held(key: Key) -> float:
	return float(Input.is_physical_key_pressed(key))


func _climb(wish: Vector3) -> void:
	for slide: int in get_slide_collision_count():
		var collision := get_slide_collision(slide)
		for contact: int in collision.get_collision_count():
			var normal := collision.get_normal(contact)
			if not _is_floor(normal) and normal.dot(wish) < 0 and _step_onto(-normal.slide(Vector3.UP).normalized()):
				return


## Up, forward and down again, if that ends on a higher floor.
func _step_onto(direction: Vector3) -> bool:
	var hit := KinematicCollision3D.new()
	var place := global_transform
	var rise := hit.get_travel().y if test_move(place, Vector3.UP * STEP_HEIGHT, hit) else STEP_HEIGHT
	place.origin.y += rise
	if test_move(place, direction * STEP_REACH):
		return false
	place.origin += direction * STEP_REACH
	if not test_move(place, Vector3.DOWN * rise, hit) or not _is_floor(hit.get_normal()):
		return false
	place.origin += hit.get_travel()
	_camera.position.y -= place.origin.y - global_position.y
	global_transform = place
	return true


func _is_floor(normal: Vector3) -> bool:
	return normal.y >= cos(floor_max_angle)
