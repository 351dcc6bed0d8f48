// How much of a pixel the lines of a square grid cover. `pixel` is a pixel's size in the units of `at`.
// Lines fade out before they get close enough to shimmer.
float grid_lines(vec2 at, vec2 pixel, float spacing) {
    vec2 gap = abs(fract(at / spacing + 0.5) - 0.5) * spacing / pixel;
    vec2 cover = clamp(1.0 - gap, 0.0, 1.0) * clamp((spacing / max(pixel.x, pixel.y) - 4.0) / 10.0, 0.0, 1.0);
    return max(cover.x, cover.y);
}

// The grid with every eighth line stronger.
float grid_cover(vec2 at, vec2 pixel, float spacing) {
    return max(0.5 * grid_lines(at, pixel, spacing), grid_lines(at, pixel, 8.0 * spacing));
}
