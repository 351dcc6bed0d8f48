// The lit view's sky, fog and tone mapping, as Godot makes them from a built map.

uniform vec3 sky_top, sky_horizon, sky_ground;
uniform vec3 to_sun, sun_color;
uniform vec3 sun_in_sky;
uniform vec4 fog;  // Its colour, and its density for each metre.
uniform bool filmic;
// Godot's Compatibility renderer mixes the sky in sRGB, takes its light after tone mapping, and adds a light that has
// shadows to the finished picture.
uniform bool compatibility;

vec3 painted_sky(vec3 direction) {
    float low = max(1.0 - abs(direction.y), 1e-6);
    if (direction.y < 0.0) return mix(sky_ground, sky_horizon, pow(low, 30.0));
    float halo = clamp((dot(direction, to_sun) - 0.8660254) / 0.1339746, 1e-6, 1.0);  // It reaches 30 degrees.
    return mix(mix(sky_top, sky_horizon, low * low * low * low), sun_in_sky, pow(halo, 22.78));
}

vec3 sky_color(vec3 direction) {
    vec3 color = painted_sky(direction);
    return compatibility ? pow((color + 0.055) / 1.055, vec3(2.4)) : color;
}

// John Hable's curve, with Godot's constants.
vec3 film_response(vec3 light) {
    return (light * (0.88 * light + 0.06) + 0.002) / (light * (0.88 * light + 0.6) + 0.06) - 1.0 / 30.0;
}

vec3 tone_mapped(vec3 light) {
    light = max(light, 0.0);
    return filmic ? film_response(light) / film_response(vec3(1.0)) : light;
}

vec3 displayed(vec3 light) {
    return to_srgb(tone_mapped(light));
}
