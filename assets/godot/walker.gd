extends CharacterBody3D
## A first-person player for trying a level. Its origin is at its feet.
## W, A, S and D walk, Space jumps, Shift runs, V flies through walls, and Esc frees the mouse.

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

var pitch := 0.0
var flying := false

var _yaw := 0.0
var _camera := Camera3D.new()
var _last_footing := Vector3.ZERO


func _ready() -> void:
	# An upright box that never turns stands on the very edge of a step, where a capsule slides off.
	_yaw = rotation.y
	rotation = Vector3.ZERO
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
	_last_footing = position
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


func _process(delta: float) -> void:
	_camera.rotation = Vector3(pitch, _yaw, 0)
	_camera.position.y = lerpf(EYE_HEIGHT, _camera.position.y, exp(-14 * delta))


func _physics_process(delta: float) -> void:
	var keys := Vector3(_held(KEY_D) - _held(KEY_A), 0, _held(KEY_S) - _held(KEY_W)).normalized()
	keys *= RUN_SPEED if _held(KEY_SHIFT) else WALK_SPEED
	if flying:
		velocity = Vector3.ZERO
		position += _camera.basis * keys * 2 * delta
		_last_footing = position
		return
	var wish := keys.rotated(Vector3.UP, _yaw)
	velocity = Vector3(wish.x, velocity.y - GRAVITY * delta, wish.z)
	if is_on_floor():
		_last_footing = position
		velocity.y = JUMP_SPEED * _held(KEY_SPACE)
	move_and_slide()
	if is_on_floor():
		_climb(wish)
	elif position.y < _last_footing.y - DEEPEST_FALL:
		position = _last_footing
		flying = true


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
