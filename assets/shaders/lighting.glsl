// The lit view: a surface under the sun, the sky and the lights near it. Places are in metres from the eye.
#include "sky.glsl"

uniform vec3 origin;
uniform float meters_a_unit;
uniform float shading;  // 0 shows the material's own colours.

uniform vec3 sky_light[9];  // The mean of the sky over a surface, from one that faces down to one that faces up.
uniform vec4 ambient;       // A constant light, and the share of the sky's.

uniform sampler2DArrayShadow shadow_maps;
uniform int cascade_count;
uniform vec4 cascades[4];  // Each is a cube: its centre in the sun's axes, and 1 over half its width.
uniform mat3 sun_axes;
uniform float shadow_distance;

// As in scene_lights.cpp.
const ivec3 cluster_counts = ivec3(24, 14, 24);
uniform samplerBuffer lights;
uniform usamplerBuffer clusters;  // Where each cluster's list starts, and then the lists.
uniform mat3 to_screen;           // Divided by its Z, which is the depth, X and Y run from -1 to 1.

#ifdef BAKED
uniform sampler2D light_map, shadow_mask;
uniform int sun_mode;  // A BakeMode.

// Lights whose direct light is in the light map do not shine on it again.
bool is_light_mapped() {
    return baking.x > 0.0;
}

bool has_baked_sun() {
    return is_light_mapped() && sun_mode == 1;
}

// Beyond the reach of the shadow maps.
float far_sunshine() {
    return sun_mode == 2 && in_atlas.z > 0.5 ? textureLod(shadow_mask, in_atlas.xy, 0.0).r : 1.0;
}

vec3 indirect_light(vec3 from_sky) {
    return in_atlas.z > 0.5 ? textureLod(light_map, in_atlas.xy, 0.0).rgb : mix(from_sky, other_light.rgb, other_light.a);
}
#else
#define is_light_mapped() false
#define has_baked_sun() false
#define far_sunshine() 1.0
#define indirect_light(from_sky) (from_sky)
#endif

struct Spot {
    vec3 normal, to_eye, diffuse, specular;
    float facing;
};

float fifth(float x) {
    return x * x * x * x * x;
}

// What the eye gets of a light of strength 1.
vec3 reflected(Spot spot, vec3 to_light) {
    float lit = dot(spot.normal, to_light);
    if (lit <= 0.0) return vec3(0.0);
    vec3 halfway = normalize(to_light + spot.to_eye);
    float spread = max(dot(to_light, halfway), 0.0), aligned = dot(spot.normal, halfway);
    float grazing = (2.0 * spread * spread * finish.x - 0.5) * finish.z;
    float diffuse = (1.0 + grazing * fifth(1.0 - spot.facing)) * (1.0 + grazing * fifth(1.0 - lit));
    // GGX, with Hammon's approximation of its visibility.
    float alpha = max(finish.x * finish.x, 0.002), peak = alpha / (1.0 + aligned * aligned * (alpha * alpha - 1.0));
    float glint = peak * peak * 0.5 / mix(2.0 * lit * spot.facing, lit + spot.facing, alpha);
    return lit * (spot.diffuse * diffuse + mix(spot.specular, vec3(1.0), fifth(1.0 - spread)) * glint);
}

float sunshine(vec3 place, vec3 normal) {
    float far = far_sunshine(), texel = 1.0 / float(textureSize(shadow_maps, 0).x);
    for (int k = 0; k < cascade_count; k++) {
        vec3 at = ((place * sun_axes - cascades[k].xyz) * cascades[k].w + normal * sun_axes * 3.0 * texel) * vec3(0.5, 0.5, -0.5);
        if (any(greaterThan(abs(at), vec3(0.495)))) continue;
        float sum = 0.0;
        for (int tap = 0; tap < 4; tap++)
            sum += texture(shadow_maps, vec4(at.xy + 0.5 + (vec2(tap % 2, tap / 2) - 0.5) * texel, float(k), at.z + 0.5));
        return mix(sum / 4.0, far, smoothstep(0.8, 1.0, length(place) / shadow_distance));
    }
    return far;
}

vec3 lamplight(Spot spot, vec3 place) {
    vec3 seen = place * to_screen;
    vec3 within = vec3((seen.xy / seen.z * 0.5 + 0.5) * vec2(cluster_counts.xy), 2.0 * log2(max(seen.z, 1.0)));
    ivec3 cell = clamp(ivec3(within), ivec3(0), cluster_counts - 1);
    int cluster = (cell.z * cluster_counts.y + cell.y) * cluster_counts.x + cell.x;
    vec3 sum = vec3(0.0);
    for (int k = int(texelFetch(clusters, cluster).r), end = int(texelFetch(clusters, cluster + 1).r); k < end; k++) {
        int first = 4 * int(texelFetch(clusters, k).r);
        vec4 sphere = texelFetch(lights, first);
        vec3 to_light = sphere.xyz - place;
        float squared = max(dot(to_light, to_light), 1e-8), used = squared / (sphere.w * sphere.w);
        vec2 more = texelFetch(lights, first + 3).xy;  // The cone's falloff, and whether it is baked.
        if (used >= 1.0 || (is_light_mapped() && more.y > 0.0)) continue;
        vec4 color = texelFetch(lights, first + 1), cone = texelFetch(lights, first + 2);
        float strength = (1.0 - used * used) * (1.0 - used * used) * pow(squared, -0.5 * color.w);
        to_light *= inversesqrt(squared);
        if (cone.w > 0.0) strength *= 1.0 - pow(clamp((1.0 + dot(to_light, cone.xyz)) / cone.w, 1e-4, 1.0), more.x);
        sum += strength * color.rgb * reflected(spot, to_light);
    }
    return sum;
}

vec3 mean_sky(vec3 direction) {
    float at = clamp(direction.y * 4.0 + 4.0, 0.0, 7.999);
    vec3 mean = mix(sky_light[int(at)], sky_light[int(at) + 1], fract(at));
    return compatibility ? tone_mapped(mean) : mean;
}

vec3 skylight(Spot spot) {
    // Lazarov's fit of how much of its surroundings a rough surface mirrors.
    vec4 fit = finish.x * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    vec2 mirrored = vec2(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * spot.facing)) * fit.x + fit.y) + fit.zw;
    vec3 bounce = normalize(mix(reflect(-spot.to_eye, spot.normal), spot.normal, finish.x * finish.x));
    vec3 surroundings = finish.x < 1.0 ? mix(sky_color(bounce), mean_sky(bounce), finish.x) : mean_sky(bounce);
    vec3 around = indirect_light(ambient.rgb + ambient.a * mean_sky(spot.normal));
    // Godot mirrors less of the sky where it is dark, and more again on polished metal.
    float open = clamp(8.0 * dot(around, vec3(0.3, 0.59, 0.11)), 0.0, 1.0);
    open = max(open, min(10.0 * (1.0 - finish.x) * finish.y * open, 1.0));
    return spot.diffuse * around + open * surroundings * (spot.specular * mirrored.x + mirrored.y);
}

// In sRGB.
vec3 lit_color(vec3 albedo, vec3 glow, vec3 world, vec3 normal) {
    vec3 place = (world - origin) * meters_a_unit, to_eye = -normalize(place);
    vec3 light = albedo, sun = vec3(0.0);
    if (shading > 0.0) {
        Spot spot = Spot(normal, to_eye, albedo * (1.0 - finish.y), mix(vec3(0.04), albedo, finish.y), max(dot(normal, to_eye), 1e-4));
        light = glow + skylight(spot) + lamplight(spot, place);
        if (dot(normal, to_sun) > 0.0 && !has_baked_sun()) sun = sun_color * reflected(spot, to_sun) * sunshine(place, normal);
    }
    float clear = exp(-length(place) * fog.a);
    light = mix(fog.rgb, light, clear);
    return compatibility ? min(displayed(light) + displayed(sun * clear), 1.0) : displayed(light + sun * clear);
}
