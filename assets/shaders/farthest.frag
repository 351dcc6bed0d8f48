// The farthest depth in a square of TILE pixels of the picture, among all their SAMPLES if that is not 0.

#if SAMPLES > 0
uniform sampler2DMS depths;
#define SIZE textureSize(depths)
#else
uniform sampler2D depths;
#define SIZE textureSize(depths, 0)
#endif

out float farthest;

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * TILE, last = SIZE - 1;
    farthest = 0.0;
    for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++)
            for (int k = 0; k < max(SAMPLES, 1); k++)
                farthest = max(farthest, texelFetch(depths, min(first + ivec2(x, y), last), k).r);
}
