// What lies behind everything: with SKY, a gradient and the ground's grid; otherwise a 2D view's grid.
// With LIT the gradient is the map's sky.
#include "grid.glsl"
#ifdef LIT
#include "srgb.glsl"
#include "sky.glsl"

uniform mat3 workplane_axes;
uniform vec4 veil_over_sky;  // Fog, or the plain colour where there is no sky.
#endif

in vec2 screen;

uniform vec3 origin, forward, half_width, half_height, zenith;  // In the workplane's axes.
uniform vec3 across_color, along_color;  // Of the two axes that the grid shows.
uniform vec3 paper;
uniform float grid_step;  // 0 hides it.

out vec4 result;

void main() {
    vec3 offset = half_width * screen.x + half_height * screen.y;
#ifdef SKY
    vec3 ray = forward + offset;
#ifdef LIT
    vec3 shown = displayed(mix(sky_color(workplane_axes * normalize(ray)), veil_over_sky.rgb, veil_over_sky.a));
#else
    float height = dot(normalize(ray), zenith);
    vec3 horizon = vec3(0.56, 0.63, 0.71);
    vec3 shown = mix(horizon, height > 0.0 ? vec3(0.24, 0.36, 0.55) : vec3(0.17, 0.18, 0.21), sqrt(min(abs(height) * (height > 0.0 ? 1.8 : 6.0), 1.0)));
#endif
    float reach = -origin.y / ray.y;
    vec2 at = origin.xz + ray.xz * reach;
    float strength = reach > 0.0 ? min(abs(normalize(ray).y) * 5.0, 1.0) : 0.0;
#else
    vec3 shown = paper;
    vec2 at = vec2(dot(origin + offset, abs(normalize(half_width))), dot(origin + offset, abs(normalize(half_height))));
    float strength = 0.7;
#endif
    vec2 pixel = max(fwidth(at), 1e-6);
    if (grid_step > 0.0 && strength > 0.0) {
        shown = mix(shown, vec3(1.0), 0.13 * strength * max(grid_cover(at, pixel, grid_step), grid_lines(at, pixel, 64.0 * grid_step)));
        vec2 on_axis = clamp(1.2 - abs(at) / pixel, 0.0, 1.0) * 0.7 * strength;
        shown = mix(mix(shown, across_color, on_axis.y), along_color, on_axis.x);
    }
    result = vec4(shown, 1.0);
}
