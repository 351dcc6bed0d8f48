#include "place.glsl"

layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;

uniform vec4 uv_transform;  // Scale, then offset.
uniform vec3 grid_origin;
uniform mat3 grid_axes;
uniform float shading;       // 0 shows the materials' own colours.

out vec3 world;
out vec3 world_normal;
out vec3 on_grid;  // The position in the workplane's axes.
out vec3 grid_facing;
out vec2 repeats;
out vec4 paint;
out vec3 light;
flat out vec2 state;  // Selected, dimmed.

#ifdef POOLED
layout(location = 6) in uvec4 normal_and_layer;

uniform samplerBuffer pool_rows;  // Three for each material, as in material_pool.cpp.
uniform ivec2 pool_start;         // The number of the page's first material, and a layer to add to each vertex's.
uniform bool uv_in_texels;

flat out vec4 pooled_tint;    // With the strength of the paint.
flat out vec4 pooled_finish;  // With the layer.
#endif

#ifdef CHARTED
#include "charts.glsl"
#endif

void main() {
    uint flags = own_flags();
    gl_Position = clip_position(flags);
    world = placed(vec4(position, 1.0)) + shift;
    vec3 normal = placed(vec4(own_normal, 0.0));
#ifdef INSTANCED
    normal = normalize(normal);
#endif
    world_normal = normal;
    on_grid = (world - grid_origin) * grid_axes;
    grid_facing = normal * grid_axes;
#ifdef POOLED
    int layer = pool_start.y + int(normal_and_layer.w), row = 3 * (pool_start.x + layer);
    vec4 transform = texelFetch(pool_rows, row), tint = texelFetch(pool_rows, row + 1), rest = texelFetch(pool_rows, row + 2);
    repeats = uv * (uv_in_texels ? transform.xy * rest.zw : transform.xy) + transform.zw;
    pooled_tint = vec4(tint.rgb, mod(tint.a, 2.0));
    pooled_finish = vec4(rest.xy, step(2.0, tint.a), layer);
#else
    repeats = uv * uv_transform.xy + uv_transform.zw;
#endif
#ifdef CHARTED
    find_baked_light(flags, normal);
#endif
    paint = color;
    state = vec2((flags & selected_bit) != 0u, (flags & dimmed_bit) != 0u);
    // A fixed sun and sky, so that each of a box's six sides has a shade of its own and none is dark.
    float sun = max(dot(normal, normalize(vec3(0.35, 0.75, 0.56))), 0.0);
    light = vec3(0.47, 0.50, 0.56) * (1.0 + 0.25 * normal.y + 0.14 * normal.x) + vec3(0.62, 0.57, 0.48) * sun;
    light = mix(vec3(1.0), light, shading);
}
