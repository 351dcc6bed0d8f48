#include "place.glsl"

uniform vec4 edge_color;
uniform float fade_distance;  // 0 never fades.
uniform vec3 layer_colors[32];
uniform float layer_share;  // How much of its layer's colour an edge takes on.

out vec4 ink;

void main() {
    uint flags = own_flags();
    gl_Position = clip_position(flags);
    ink = edge_color;
    ink.rgb *= mix(vec3(1.0), layer_colors[flags >> layer_shift & 31u], layer_share);
    if (fade_distance > 0.0) ink.a *= clamp(2.0 - 2.0 * distance(placed(vec4(position, 1.0)) + shift, origin) / fade_distance, 0.0, 1.0);
    if ((flags & dimmed_bit) != 0u) ink.a *= 0.3;
}
