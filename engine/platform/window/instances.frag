// The same colours as `draw::raster` gives on the CPU.
uniform sampler2D image;
// In the pixels of its file, which the texture may have fewer of.
uniform vec2 image_size;
uniform float last_level;
uniform bool is_smooth;
uniform vec3 screen;
// Its left, bottom, width and height in pixels.
uniform vec4 viewport;
// A figure either covers a pixel or does not.
uniform bool is_hard;

in vec2 texel;
flat in vec4 bounds;
flat in vec4 tint;
flat in vec4 manner;
flat in vec4 pose;
flat in vec4 outline;

out vec4 color;

float edge_coverage(vec2 from, vec2 to, int is_outer, vec2 point) {
    bool is_swapped = from.y > to.y || from.y == to.y && from.x > to.x;
    vec2 first = is_swapped ? to : from;
    vec2 along = (is_swapped ? from : to) - first;
    float side = along.x * (point.y - first.y) - along.y * (point.x - first.x);
    if (is_outer == 0) {
        return (side >= 0.0) != is_swapped ? 1.0 : 0.0;
    }
    return clamp(0.5 + (is_swapped ? -side : side) / length(along) * screen.z, 0.0, 1.0);
}

// As `draw::figure` has it. It goes by the pixel's own place, which every triangle sees alike.
float coverage() {
    vec2 pixel = vec2(gl_FragCoord.x - viewport.x, viewport.y + viewport.w - gl_FragCoord.y);
    vec2 point = pixel / (viewport.zw / screen.xy) - pose.xy;
    if (outline.z < 0.0) {
        vec2 local = vec2(dot(point, pose.zw), pose.z * point.y - pose.w * point.x);
        vec2 beyond = abs(local) - outline.xy + bounds.x;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0);
        float within = 0.5 - (outside - bounds.x) * screen.z;
        return clamp(within, 0.0, 1.0) - clamp(within - bounds.y * screen.z, 0.0, 1.0);
    }
    int outer = int(outline.z);
    return edge_coverage(outline.xy, bounds.xy, outer & 1, point)
        * edge_coverage(bounds.xy, bounds.zw, outer & 2, point)
        * edge_coverage(bounds.zw, outline.xy, outer & 4, point);
}

void main() {
    if (outline.w > 0.0) {
        float covered = is_hard ? step(0.5, coverage()) : coverage();
        color = vec4(tint.rgb, 1.0 - manner.y) * tint.a * covered;
        return;
    }
    vec2 at = texel;
    if (!is_smooth) {
        // Pixel art blends only across the edges of its pixels, so it neither blurs nor shimmers.
        vec2 edge = floor(at + 0.5);
        at = edge + clamp((at - edge + 0.001) * manner.w, -0.5, 0.5);
    }
    at = clamp(at, bounds.xy, bounds.zw);
    vec4 found = textureLod(image, at / image_size, manner.z);
    bool is_ink = last_level > 0.0;
    vec3 light = is_ink ? tint.rgb * found.r + found.g : tint.rgb * found.rgb;
    light += max(found.a - light, 0.0) * manner.x;
    color = vec4(light, found.a * (1.0 - manner.y)) * tint.a;
}
