extends "job.gd"
## Unpacks the chunks of the binary map in "file" with Godot's own decoders.

const FILE_HEADER_SIZE := 12
const CHUNK_HEADER_SIZE := 24


func _answer(request: Dictionary) -> Dictionary:
	var bytes := FileAccess.get_file_as_bytes(str(request.file))
	var chunks := {}
	var at := FILE_HEADER_SIZE
	while at < bytes.size():
		var tag := bytes.slice(at + 4, at + 8).get_string_from_ascii()
		var end := at + CHUNK_HEADER_SIZE + bytes.decode_u32(at + 16)
		var payload := bytes.slice(at + CHUNK_HEADER_SIZE, end)
		if bytes.decode_u32(at + 8) & 1:
			payload = payload.decompress(bytes.decode_u32(at + 12), FileAccess.COMPRESSION_ZSTD)
		var alike: Array = chunks.get_or_add(tag, [])
		alike.append(bytes_to_var(payload))
		at = end
	return chunks
