// Where a vertex goes, and what state its node is in. Shared by faces and edges.

const uint selected_bit = 1u;
const uint hidden_bit = 2u;
const uint dimmed_bit = 4u;
const uint layer_shift = 3u;
const uint stale_bit = 256u;
const uint probe_shift = 9u;

layout(location = 0) in vec3 position;
layout(location = 4) in uint node;

#ifdef INSTANCED
layout(location = 5) in mat3x4 placement;  // Its columns are the rows of the matrix into the map.

vec3 placed(vec4 own) {
    return own * placement;
}
#else
vec3 placed(vec4 own) {
    return own.xyz;
}
#endif

uniform mat4 clip_matrix;
uniform vec3 origin;  // Of the view. Subtracted first, which keeps precision far from the world's origin.
uniform vec3 shift;
uniform usampler2D node_flags;
uniform ivec2 wanted_flags;  // A mask, and what a node's flags must be under it to be drawn in this pass.

uint own_flags() {
    return texelFetch(node_flags, ivec2(node & 1023u, node >> 10), 0).r;
}

vec4 clip_position(uint flags) {
    bool wanted = (int(flags) & wanted_flags.x) == wanted_flags.y;
    return wanted ? clip_matrix * vec4(placed(vec4(position, 1.0)) + shift - origin, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
