// From linear light within 0.4%, by square roots alone: a software renderer pays dearly for pow.
vec3 to_srgb(vec3 light) {
    vec3 root2 = sqrt(clamp(light, 0.0, 1.0)), root4 = sqrt(root2);
    return max(0.585122 * root2 + 0.783140 * root4 - 0.368262 * sqrt(root4), 0.0);
}
