// Where a vertex is in the light map, and with BAKED, the light of one that has no place there.

centroid out vec3 in_atlas;  // Z is 1 on a chart. At the centroid, so that no sample reads past its chart.
out vec4 other_light;  // Its alpha is how much of the sky's light it takes the place of.
flat out vec2 baking;  // Whether the node is light-mapped, and whether it has changed since.

#ifndef INSTANCED
layout(location = 5) in vec2 chart_place;
#endif

#ifdef BAKED
uniform vec3 fallback_light;
uniform samplerBuffer probe_rows;  // Nine spherical harmonics for each node. Alpha is 0 where no probe reaches.
uniform bool shares_probe;
uniform vec4 shared_probe[9];
#endif

void find_baked_light(uint flags, vec3 n) {
#ifdef INSTANCED
    in_atlas = vec3(0.0);
#else
    in_atlas = vec3(chart_place, chart_place.x < 0.999992);
#endif
#ifdef BAKED
    int row = int(flags >> probe_shift) - 1;
    baking = vec2(row < 0, (flags & stale_bit) != 0u);
    in_atlas.z *= baking.x * (1.0 - baking.y);
    other_light = vec4(fallback_light, 1.0);
    if (row < 0) return;
    // As probe_weights in light_map.cpp.
    float weights[9] = float[](0.886227, 1.023328 * n.y, 1.023328 * n.z, 1.023328 * n.x, 0.858086 * n.x * n.y, 0.858086 * n.y * n.z,
                               0.743125 * n.z * n.z - 0.247708, 0.858086 * n.x * n.z, 0.429043 * (n.x * n.x - n.y * n.y));
    other_light = vec4(0.0);
    for (int k = 0; k < 9; k++) {
        vec4 harmonic = texelFetch(probe_rows, 9 * row + k);
#ifdef INSTANCED
        if (shares_probe) harmonic = shared_probe[k];
#endif
        other_light = vec4(other_light.rgb + weights[k] * harmonic.rgb, harmonic.a);
    }
#endif
}
