extends Node
## Carries the outputs of a level's entities, which are its siblings or in groups beside it, to their targets.
## Everything goes through one queue, of which each physics frame takes a bounded share, so no loop can hang the game.

const Inputs := preload("inputs.gd")
const Wiring := preload("wiring.gd")
## Hops without a delay that a chain makes in one frame. A longer one goes on in the next.
const ROUNDS_PER_FRAME := 32
const DELIVERIES_PER_FRAME := 2048
const MOST_WAITING := 100_000


class Event:
	var source: Node
	var activator: Node
	var target: String
	var input: String
	var parameter: String
	## What the signal passed.
	var values: Array
	## Gets what the input returns.
	var answer: Callable


@export var units_per_meter := 32.0

var _named: Dictionary = {}
var _by_prefix: Dictionary = {}
var _due: Array[Event] = []
var _waiting := 0
var _warned: Dictionary = {}
var _wired := false


static func of(entity: Node) -> Wiring:
	var above := entity.get_parent()
	while above.has_meta(&"holds_entities"):
		above = above.get_parent()
	return above.get_node("Wiring")


## Outputs that `entity` fires from now on have this `!activator`.
static func credit(entity: Node, activator: Node) -> void:
	entity.set_meta(&"_activator", activator.get_instance_id() if activator else 0)


static func activator_of(entity: Node) -> Node:
	var id: int = entity.get_meta(&"_activator", 0)
	return instance_from_id(id)


func _enter_tree() -> void:
	if _wired:
		return
	_wired = true
	process_physics_priority = 1000
	_wire_below(get_parent())


func _wire_below(parent: Node) -> void:
	for entity: Node in parent.get_children():
		if entity.has_meta(&"holds_entities"):
			_wire_below(entity)
		var properties: Dictionary = entity.get_meta(&"properties", {})
		if properties.get("targetname"):
			var namesakes: Array = _named.get_or_add(properties.targetname, [])
			namesakes.append(entity)
		for output: Dictionary in entity.get_meta(&"outputs", []):
			_wire(entity, output)


func _physics_process(_delta: float) -> void:
	var budget := DELIVERIES_PER_FRAME
	for hop: int in ROUNDS_PER_FRAME:
		var count := _due.size()
		var done := 0
		while done < count and budget > 0 and is_inside_tree():
			budget -= maxi(_deliver(_due[done]), 1)
			done += 1
		if done == 0:
			return
		_waiting -= done
		_due = _due.slice(done)


## The nodes that `target` selects, for an output of `source`.
func find(target: String, source: Node = null, activator: Node = null) -> Array:
	var found: Array = []
	if target == "!self":
		found = [source]
	elif target == "!activator" or target == "!caller":
		found = [activator]
	elif target == "!player":
		found = [get_tree().get_first_node_in_group(&"player")]
	elif target.begins_with("@"):
		found = get_tree().get_nodes_in_group(target.substr(1))
	elif target.begins_with("/"):
		found = [get_node_or_null(target)]
	else:
		found = _starting_with(target.left(-1)) if target.ends_with("*") else _named.get(target, [])
	return found.filter(is_instance_valid)


## The first of those that has a place in the world, or null.
func find_place(target: String, source: Node = null, activator: Node = null) -> Node3D:
	for node: Node in find(target, source, activator):
		if node is Node3D:
			return node
	return null


## Does what an output of `source` would.
func send(source: Node, target: String, input: String, parameter := "", answer := Callable()) -> void:
	var event := _event(source, {"target": target, "input": input, "parameter": parameter}, [])
	event.answer = answer
	_post(event, 0)


func _starting_with(prefix: String) -> Array:
	if not _by_prefix.has(prefix):
		var found := []
		for targetname: String in _named:
			if targetname.begins_with(prefix):
				found.append_array(_named[targetname])
		_by_prefix[prefix] = found
	return _by_prefix[prefix]


func _wire(entity: Node, output: Dictionary) -> void:
	for spelling: String in Inputs.spellings(str(output.output)):
		if entity.has_signal(spelling):
			entity.connect(spelling, _listener(entity, output))
			return
	if entity.get_script():
		_warn("%s has no output \"%s\"" % [entity.name, output.output])


## Takes however many values the signal has.
func _listener(entity: Node, output: Dictionary) -> Callable:
	var left: Array[int] = [output.times]
	return func(
		a: Variant = null, b: Variant = null, c: Variant = null, d: Variant = null,
		e: Variant = null, f: Variant = null, g: Variant = null, h: Variant = null
	) -> void:
		if left[0] == 0:
			return
		left[0] = maxi(left[0] - 1, -1)
		var values := [a, b, c, d, e, f, g, h]
		while values and values.back() == null:
			values.pop_back()
		var delay: float = output.delay
		_post(_event(entity, output, values), delay)


func _event(source: Node, output: Dictionary, values: Array) -> Event:
	var event := Event.new()
	event.source = source
	event.activator = values[0] if values and values[0] is CollisionObject3D else activator_of(source)
	event.target = output.target
	event.input = output.input
	event.parameter = output.parameter
	event.values = values
	return event


func _post(event: Event, delay: float) -> void:
	if _waiting >= MOST_WAITING:
		_warn("outputs multiply in a loop, so some are dropped")
	elif is_inside_tree():
		_waiting += 1
		if delay > 0:
			get_tree().create_timer(delay, false, true).timeout.connect(_come_due.bind(event))
		else:
			_come_due(event)


func _come_due(event: Event) -> void:
	_due.append(event)


## Returns the number of receivers.
func _deliver(event: Event) -> int:
	var source: Node = event.source if is_instance_valid(event.source) else null
	var activator: Node = event.activator if is_instance_valid(event.activator) else null
	var receivers := find(event.target, source, activator)
	for candidate: Variant in receivers:
		if not is_instance_valid(candidate) or candidate is Wiring:
			continue
		var receiver: Node = candidate
		credit(receiver, activator)
		var delivery := Inputs.new(receiver, activator if is_instance_valid(activator) else null)
		var result: Variant = delivery.give(event.input, event.parameter, event.values)
		if delivery.problem:
			_warn(delivery.problem)
		elif event.answer.is_valid():
			event.answer.call(result)
	return receivers.size()


func _warn(message: String) -> void:
	if not _warned.has(message):
		_warned[message] = true
		push_warning("%s: %s" % [get_parent().name, message])
